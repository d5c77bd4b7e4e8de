// Sends a question with the editor's code, and shows the reply as it arrives. The server sanitises all of its HTML.
import { randomId } from "../site/storage.js";
import { isQueueFull, untilFree } from "../workbench/http.js";
import { eventsOf } from "./events.js";

const form = document.getElementById("tutor-form");
const box = form.elements.question;
const log = document.getElementById("tutor-log");
const status = document.getElementById("tutor-status");
const error = document.getElementById("tutor-error");
const waiting = document.getElementById("tutor-waiting");
const stopButton = form.querySelector("[data-stop-reply]");
const reviewButton = form.querySelector("[data-review]");

/** Aborts the reply in progress. Null between replies. */
let request = null;
/** Stays the same until the server shows the question, so that sending it again makes no second turn. */
let submission = randomId();

function withToken(fields = {}) {
  const learner = form.elements.learner.value;
  return new URLSearchParams({ ...fields, learner, submission, csrfmiddlewaretoken: window.academy.csrfToken() });
}

function setBusy(busy) {
  if (!busy && document.activeElement === stopButton) box.focus();
  stopButton.hidden = !busy;
  // A button that is really disabled would lose the keyboard's focus.
  for (const button of form.querySelectorAll("[data-send]")) button.setAttribute("aria-disabled", busy);
}

/** Put the turn in the log, and follow it unless the learner has scrolled away to read. */
function showTurn(html, previous) {
  const template = document.createElement("template");
  template.innerHTML = html;
  const turn = template.content.firstElementChild;
  const following = !previous || log.scrollHeight - log.scrollTop - log.clientHeight < 40;
  if (previous) previous.replaceWith(turn);
  else log.append(turn);
  if (following) log.scrollTop = turn.offsetTop;
  return turn;
}

function showHints(html) {
  const hints = document.getElementById("tutor-hint-list");
  if (!hints) return;
  hints.innerHTML = html;
  window.htmx.process(hints);
}

function endEarly(turn, message) {
  const state = turn?.querySelector(".tutor-working");
  state?.classList.remove("tutor-working");
  if (state) state.textContent = message;
  status.textContent = message;
}

async function showRefusal(response) {
  const plain = response.headers.get("Content-Type")?.startsWith("text/plain");
  const explained = plain && (response.status < 500 || response.status === 503);
  if (explained && response.status !== 403) error.textContent = await response.text();
  else window.academy.showFailure(response.status);
}

async function send(url, question) {
  if (request) return;
  request = new AbortController();
  const { signal } = request;
  const source = window.academyWorkbench?.source() ?? document.getElementById("source")?.value;
  const post = (last) => {
    const body = withToken({ question, ...(source !== undefined && { source }), ...(!last && { retries: 1 }) });
    return fetch(url, { method: "POST", body, signal, headers: { Accept: "text/event-stream" } });
  };
  const typed = box.value === question;
  let turn = null;
  let done = false;
  error.textContent = status.textContent = "";
  setBusy(true);
  try {
    const isBusy = (response) => (window.academy.announce(response), isQueueFull(response));
    const response = await untilFree(post, { isBusy, signal, onBusy: () => (waiting.hidden = false) });
    waiting.hidden = true;
    if (!response.ok) return await showRefusal(response);
    for await (const event of eventsOf(response)) {
      // The box is emptied only once the server has the question, so that a failure loses nothing.
      if (!turn && box.value === question) box.value = "";
      turn = showTurn(event.turn, turn);
      done = event.done;
      if (done) {
        showHints(event.hints);
        status.textContent = turn.querySelector(".tutor-reply").innerText;
      }
    }
  } catch {
    if (!turn && !signal.aborted) window.academy.showFailure(0);
  } finally {
    if (turn && !done) {
      endEarly(turn, signal.aborted ? form.dataset.stopped : form.dataset.dropped);
      if (typed && !signal.aborted && !box.value) box.value = question;
    }
    if (turn) submission = randomId();
    waiting.hidden = true;
    request = null;
    setBusy(false);
  }
}

function stop() {
  if (!request) return;
  // A proxy may keep its side of an aborted request open, so the server is told as well.
  navigator.sendBeacon(form.dataset.stop, withToken());
  request.abort();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (reviewButton && event.submitter === reviewButton) send(reviewButton.formAction, "");
  else send(form.action, box.value);
});

form.addEventListener("click", ({ target }) => {
  const question = target.closest("[data-question]")?.dataset.question;
  if (question) send(form.action, question);
});

box.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  form.requestSubmit();
});

stopButton.addEventListener("click", stop);
window.addEventListener("pagehide", stop);

document.addEventListener("academy:verdict", ({ detail }) => {
  if (reviewButton && detail.mode === "check" && ["passed", "failed"].includes(detail.status)) reviewButton.hidden = false;
});

// A turn that another tab has added since is not cleared unseen.
document.querySelector(".tutor-clear").addEventListener("htmx:configRequest", ({ detail }) => {
  detail.parameters.last_turn = [...log.querySelectorAll(".tutor-turn")].at(-1)?.id.replace("turn-", "") ?? 0;
});

// htmx fills the log with the stored conversation, and empties it on Clear.
log.addEventListener("htmx:afterSettle", () => {
  if (log.lastElementChild) log.scrollTop = log.lastElementChild.offsetTop;
  else box.focus();
});
