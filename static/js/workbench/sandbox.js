// The browser's sandbox: a worker that is replaced whenever it has had to be killed.
import { request } from "./http.js";

// Before the first plan begins, the worker may still have pytest to fetch.
const FIRST_PLAN_MS = 60_000;
const WARM_UP_ROUNDS = 30;
const WARM_UP_MS = 5000;
// A module with one empty struct type. It is valid only with WebAssembly's garbage collection, which Python needs.
const NEEDS_GC = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, 1, 3, 1, 95, 0);

export class BrowserSandbox {
  /** "idle", "loading", "ready" or "failed". */
  state = "idle";
  #runtimeUrl;
  #onChange;
  #runtime;
  #worker;
  #loaded;
  #warming;
  #needed = false;
  #roundsAllowed = WARM_UP_ROUNDS;

  /** `onChange(fraction)` is called as it loads, and when `state` changes. */
  constructor(runtimeUrl, onChange) {
    this.#runtimeUrl = runtimeUrl;
    this.#onChange = onChange;
  }

  /** Resolves, and never rejects, once the state is "ready" or "failed". */
  load() {
    this.#loaded ??= this.#start().then(
      () => (this.#become("ready"), void (this.#warming = this.#warmUp())),
      () => (this.#worker?.terminate(), this.#become("failed")),
    );
    return this.#loaded;
  }

  /** As `load`, but also ends the warm-up, so that the worker is free for `run`. */
  async claim() {
    this.#needed = true;
    await this.load();
    await this.#warming;
    await this.load();
    this.#needed = false;
  }

  /** Resolves to the job's events, or to null if the server should run it. Aborting kills the worker and rejects. */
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
      // A browser's stack can overflow before Python's limit. The server's is deeper, and so names the faulty line.
      const crashed = () => events.some(({ kind, text }) => kind === "end" && text === "crashed");
      const finish = (reusable) => (end(reusable), resolve(events.length && !crashed() ? events : null));
      const abort = () => (end(false), reject(signal.reason));
      const allow = (milliseconds) => {
        clearTimeout(timer);
        timer = setTimeout(
          () => (events.length && events.push({ kind: "end", text: "time" }), finish(false)),
          milliseconds,
        );
      };
      this.#worker.onerror = () => (end(false), resolve(null));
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
    if (!globalThis.WebAssembly?.validate(NEEDS_GC)) throw new Error("This browser cannot run Python.");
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

  /** Runs a small job of ours, never the learner's code, so that their first Run is as fast as their tenth. */
  async #warmUp() {
    const deadline = Date.now() + WARM_UP_MS;
    for (let round = 0; round < this.#roundsAllowed && !this.#needed && Date.now() < deadline; round++) {
      await this.run(this.#runtime.warmUp, new AbortController().signal);
      // A warm-up that kills the worker would otherwise start, and kill, one after another.
      if (this.state !== "ready") this.#roundsAllowed = 0;
    }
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
