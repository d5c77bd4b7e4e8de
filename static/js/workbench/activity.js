// One thing at a time: what the editor's buttons are waiting for, where it runs, and what to say when it fails.
import { randomId } from "../site/storage.js";
import { RequestError, request, untilFree } from "./http.js";
import { BrowserSandbox } from "./sandbox.js";

// How long a press waits for Python to finish loading before the server takes over.
const PATIENCE_MS = 20_000;
const QUEUE_POLL_MS = 600;
// How long a request that is in no queue may go unanswered before its connection is taken for dead.
const SILENCE_MS = 90_000;

// A page has one worker, which its editor loads and its samples borrow.
let sandbox = null;
let isSandboxTaken = false;

export class Activity {
  #root;
  #borrows;
  #label;
  #bar;
  #stop;
  #doing = "";
  #abort;
  #waiting = false;
  #slow = false;
  #announcements = 0;

  /** One that `borrows` loads nothing, and uses the server unless the page's worker is ready. */
  constructor(root, { borrows = false } = {}) {
    const element = root.querySelector("[data-activity]");
    this.words = element.dataset;
    this.#root = root;
    this.#label = element.querySelector("[role=status]");
    this.#bar = element.querySelector("progress");
    this.#stop = root.querySelector("[data-stop]");
    this.#stop.addEventListener("click", () => this.stop());
    this.#borrows = borrows;
    if (borrows) return;
    sandbox = new BrowserSandbox(this.words.runtimeUrl, (fraction) => ((this.#bar.value = fraction), this.#show()));

    // The runtime is large, so it waits for the page, and for a press where data is being saved.
    const load = () => navigator.connection?.saveData || sandbox.load();
    if (document.readyState === "complete") load();
    else addEventListener("load", () => setTimeout(load, 200));
  }

  get busy() {
    return Boolean(this.#doing);
  }

  stop() {
    this.#abort.abort();
  }

  /** Marks the buttons busy while `action(signal)` lasts. They stay focusable, so that the keyboard keeps its place. */
  async during(doing, action) {
    const opener = document.activeElement;
    this.#abort = new AbortController();
    this.#setDoing(doing);
    this.#stop.hidden = false;
    try {
      return await action(this.#abort.signal);
    } finally {
      if (document.activeElement === this.#stop) opener.focus();
      this.#stop.hidden = true;
      this.#setDoing("");
    }
  }

  /** Runs `await getJob()` in the browser and posts its events, or else posts a ticket for the server's queue. */
  async run(getJob, post, signal) {
    const mayUseWorker = !isSandboxTaken && (!this.#borrows || sandbox?.state === "ready");
    const events = mayUseWorker && (await this.#runInWorker(getJob, signal));
    return events ? post({ events: JSON.stringify(events) }) : this.queued((ticket) => post({ ticket }));
  }

  async #runInWorker(getJob, signal) {
    isSandboxTaken = this.#waiting = true;
    this.#show();
    try {
      const free = await this.#waitForSandbox(signal).finally(() => ((this.#waiting = false), this.#show()));
      return free && (await sandbox.run(await getJob(), signal));
    } finally {
      isSandboxTaken = false;
    }
  }

  /** Calls `send(ticket)`, and again by itself for as long as the server's queue is full. */
  queued(send) {
    const doing = this.#doing;
    const sendOnce = (last) =>
      this.#showingPlace(send, doing).catch((error) => (error.busy && !last ? error : Promise.reject(error)));
    return untilFree(sendOnce, {
      isBusy: (reply) => reply.busy,
      onBusy: () => this.#setDoing(this.words.retrying),
      signal: this.#abort.signal,
    });
  }

  async #showingPlace(send, doing) {
    const ticket = randomId();
    const giveUp = () => this.#abort.abort(new RequestError(0));
    let [timer, deadline] = [null, setTimeout(giveUp, SILENCE_MS)];
    const poll = async () => {
      const reply = await request(`${this.words.queueUrl}?ticket=${ticket}`).catch(() => null);
      if (!timer) return;
      this.#setDoing(reply?.message || doing);
      if (reply?.place) {
        clearTimeout(deadline);
        deadline = setTimeout(giveUp, SILENCE_MS);
      }
      timer = setTimeout(poll, QUEUE_POLL_MS);
    };
    timer = setTimeout(poll, QUEUE_POLL_MS);
    try {
      return await send(ticket);
    } finally {
      clearTimeout(timer);
      clearTimeout(deadline);
      timer = null;
    }
  }

  explain(error) {
    if (error.name === "AbortError") return this.words.stopped;
    if (!(error instanceof RequestError)) console.error(error);
    const kind = { 0: "offline", 401: "forbidden", 403: "forbidden", 404: "gone", 409: "session" }[error.status];
    return error.detail || this.words[kind ?? "error"];
  }

  /** Says `text` to a screen reader. The number makes a repeated message a change, and so heard again. */
  announce(text) {
    const announcer = this.#root.querySelector("[data-announcer]");
    announcer.textContent = `${announcer.dataset.announcer} ${++this.#announcements}: ${text.replace(/\s+/g, " ").trim()}`;
  }

  async #waitForSandbox(signal) {
    const claimed = await new Promise((resolve, reject) => {
      const timer = setTimeout(resolve, this.#slow ? 0 : PATIENCE_MS);
      signal.addEventListener("abort", () => (clearTimeout(timer), reject(signal.reason)));
      sandbox.claim().then(() => (clearTimeout(timer), resolve(true)));
    });
    this.#slow = sandbox.state === "loading";
    return claimed && sandbox.state === "ready";
  }

  #setDoing(doing) {
    this.#doing = doing;
    for (const button of this.#root.querySelectorAll("[data-waits]")) button.ariaDisabled = doing ? "true" : null;
    this.#show();
  }

  #show() {
    const state = this.#borrows ? "idle" : sandbox.state;
    if (state !== "loading") this.#slow = false;
    const loading = this.#slow ? this.words.slow : this.words.loading;
    const doing = this.#waiting && state === "loading" ? this.words.waiting : this.#doing;
    const text = doing || ({ loading, ready: this.words.ready, failed: this.words.fallback }[state] ?? "");
    if (this.#label.textContent !== text) this.#label.textContent = text;
    this.#bar.hidden = state !== "loading";
    this.#root.dataset.runtime = state;
  }
}

export function notice(text, tone = "warning") {
  return Object.assign(document.createElement("p"), { className: `notice notice-${tone}`, textContent: text });
}
