// One run of a real model against the learner's server.
import { randomId } from "../site/storage.js";
import { eventsOf } from "../tutor/events.js";
import { RequestError, isQueueFull, untilFree } from "../workbench/http.js";

/**
 * Calls `onStep(html)` for each step. Resolves to the last event, which has `done` unless the stream broke off, or to
 * the reply for a server that has no tools. Aborting `signal` stops the model and rejects.
 */
export async function watch({ watchUrl, stopUrl }, fields, { signal, onStep }) {
  const run = randomId();
  const body = (more) => new URLSearchParams({ ...more, run, csrfmiddlewaretoken: window.academy.csrfToken() });
  // A proxy may keep its side of an aborted request open, so the server is told as well.
  signal.addEventListener("abort", () => navigator.sendBeacon(stopUrl, body()));
  const session = { entropy: crypto.getRandomValues(new Uint32Array(1))[0], epoch: Math.floor(Date.now() / 1000) };
  const post = () => fetch(watchUrl, { method: "POST", body: body({ ...fields, ...session }), signal });
  const isBusy = (response) => (window.academy.announce(response), isQueueFull(response));
  const response = await untilFree(post, { isBusy, signal, onBusy() {} }).catch((error) => {
    throw signal.aborted ? error : new RequestError(0);
  });

  const type = response.headers.get("Content-Type") ?? "";
  if (response.redirected) throw new RequestError(403);
  if (!response.ok) {
    const explained = type.startsWith("text/plain") && (response.status < 500 || response.status === 503);
    throw new RequestError(response.status, explained ? await response.text() : "");
  }
  if (type.startsWith("application/json")) return response.json();
  try {
    for await (const event of eventsOf(response)) {
      if (event.done) return event;
      onStep(event.html);
    }
  } catch {
    signal.throwIfAborted();
  }
  return {};
}
