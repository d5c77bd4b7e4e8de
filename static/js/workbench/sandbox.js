// The browser's sandbox: a worker that is replaced whenever it has had to be killed.
import { request } from "./http.js";

// Before the first plan begins, the worker may still have pytest to fetch.
const FIRST_PLAN_MS = 60_000;

export class BrowserSandbox {
  /** "idle", "loading", "ready" or "failed". */
  state = "idle";
  #runtimeUrl;
  #onChange;
  #runtime;
  #worker;
  #loaded;

  /** `onChange(fraction)` is called as it loads, and when `state` changes. */
  constructor(runtimeUrl, onChange) {
    this.#runtimeUrl = runtimeUrl;
    this.#onChange = onChange;
  }

  /** Resolves, and never rejects, once the state is "ready" or "failed". */
  load() {
    this.#loaded ??= this.#start().then(
      () => this.#become("ready"),
      () => (this.#worker?.terminate(), this.#become("failed")),
    );
    return this.#loaded;
  }

  /** Resolves to the job's events, or to null if it could not begin. Aborting kills the worker and rejects. */
  run(job, signal) {
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const events = [];
      let timer;
      const end = (reusable) => {
        clearTimeout(timer);
        signal.removeEventListener("abort", abort);
        this.#worker.onmessage = this.#worker.onerror = null;
        if (!reusable) this.#replace();
      };
      const finish = (reusable) => (end(reusable), resolve(events.length ? events : null));
      const abort = () => (end(false), reject(signal.reason));
      const allow = (milliseconds) => {
        clearTimeout(timer);
        timer = setTimeout(() => (events.length && events.push({ kind: "end", text: "time" }), finish(false)), milliseconds);
      };
      this.#worker.onerror = () => finish(false);
      this.#worker.onmessage = ({ data }) => {
        if (data.type !== "event") return finish(data.type === "done" && data.reusable);
        events.push(data.event);
        if (data.event.kind === "begin") allow(1000 * this.#runtime.planSeconds);
      };
      signal.addEventListener("abort", abort);
      allow(FIRST_PLAN_MS);
      this.#worker.postMessage(job);
    });
  }

  async #start() {
    this.#become("loading");
    this.#runtime ??= await request(this.#runtimeUrl);
    await new Promise((resolve, reject) => {
      this.#worker = new Worker(this.#runtime.worker, { type: "module" });
      this.#worker.onerror = reject;
      this.#worker.onmessage = ({ data }) => {
        if (data.type === "progress") this.#onChange(data.loaded / data.total);
        else (data.type === "ready" ? resolve : reject)();
      };
    });
  }

  #replace() {
    this.#worker.terminate();
    this.#loaded = null;
    this.load();
  }

  #become(state) {
    this.state = state;
    this.#onChange(0);
  }
}
