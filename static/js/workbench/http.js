// Requests that never put an error page, or a sign-in page, where a result belongs.

const BUSY_TRIES = 100;

export class RequestError extends Error {
  /** `status` is 0 when nothing came back. `detail` is the server's own explanation, if it gave one. */
  constructor(status, detail = "") {
    super(detail || `The request failed with status ${status}.`);
    this.status = status;
    this.detail = detail;
  }
}

/** A GET, or a POST of `fields`, in which an array is a repeated field. Resolves to JSON, or else to HTML. */
export async function request(url, fields, options = {}) {
  const headers = { Accept: "application/json" };
  let body;
  if (fields) {
    headers["X-CSRFToken"] = window.academy.csrfToken();
    body = new FormData();
    for (const [name, value] of Object.entries(fields)) for (const item of [value].flat()) body.append(name, item);
  }
  let response, text;
  try {
    response = await fetch(url, { method: body ? "POST" : "GET", headers, body, ...options });
    text = await response.text();
  } catch (error) {
    throw error.name === "AbortError" ? error : new RequestError(0);
  }
  window.academy.announce(response);
  const type = response.headers.get("Content-Type") ?? "";
  if (response.redirected) throw new RequestError(403);
  if (!response.ok) {
    const explained = type.startsWith("text/plain") && (response.status < 500 || response.status === 503);
    throw Object.assign(new RequestError(response.status, explained ? text : ""), { busy: isQueueFull(response) });
  }
  // A whole page with status 200 comes from a proxy or a captive portal.
  if (/^\s*<(!doctype|html)/i.test(text)) throw new RequestError(0);
  return type.startsWith("application/json") ? JSON.parse(text) : text;
}

/** Posts `fields` and saves the file that comes back. Unlike a form's own post, a failure does not leave the page. */
export async function download(url, fields) {
  let response, file;
  try {
    const headers = { "X-CSRFToken": window.academy.csrfToken() };
    response = await fetch(url, { method: "POST", headers, body: new URLSearchParams(fields) });
    file = await response.blob();
  } catch {
    return window.academy.showFailure(0);
  }
  const name = response.headers.get("Content-Disposition")?.match(/filename="(.+)"/)?.[1];
  if (!name) {
    return window.academy.showFailure(response.status, file.type.startsWith("text/plain") ? await file.text() : "");
  }
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Resolves after that long, or rejects as soon as `signal` is aborted. */
export function pause(milliseconds, signal) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    setTimeout(resolve, milliseconds);
    signal.addEventListener("abort", () => reject(signal.reason));
  });
}

/**
 * Calls `send(last)` until `isBusy(reply)` is false, or for about five minutes. `onBusy` is called before each wait,
 * whose length is drawn so that a class which was refused together does not come back together.
 */
export async function untilFree(send, { isBusy, onBusy, signal }) {
  for (let tries = 1; tries < BUSY_TRIES; tries++) {
    const reply = await send(false);
    if (!isBusy(reply)) return reply;
    onBusy();
    await pause(2000 + 2000 * Math.random(), signal);
  }
  return send(true);
}

/** Whether the sandbox's queue had no room. Other outages ask for a longer wait. */
export function isQueueFull(response) {
  return response.status === 503 && Number(response.headers.get("Retry-After") ?? Infinity) < 5;
}
