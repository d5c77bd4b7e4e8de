// Be the model, in which the learner makes the calls, and Watch a model, in which a real one does.
import { Session, replaceOffers, submittedFields } from "../playground/session.js";
import { Log } from "./log.js";
import { watch } from "./watch.js";

export class Panel {
  #root;
  #words;
  #activity;
  #editor;
  #log;
  #form;
  #request = "";
  #session = null;
  // Ends whatever the panel is waiting for. Null while it waits for nothing.
  #halt = null;

  constructor(root, { activity, editor }) {
    this.#root = root;
    this.#words = root.dataset;
    this.#activity = activity;
    this.#editor = editor;
    this.#log = new Log(root);
    this.#form = this.#part("begin");

    root.addEventListener("submit", (event) => {
      // The playground listens for forms like these too.
      event.stopPropagation();
      event.preventDefault();
      if (!this.#halt) this.#submitted(event);
    });
    root.addEventListener("click", ({ target }) => {
      if (target.dataset.request) this.#form.elements.request.value = target.dataset.request;
      this.#markChosenRequest();
    });
    this.#form.addEventListener("input", () => this.#markChosenRequest());
    this.#part("halt").addEventListener("click", () => this.#halt?.());
    addEventListener("pagehide", () => this.#halt?.());
    this.#markChosenRequest();
  }

  #part(name) {
    return this.#root.querySelector(`[data-${name}]`);
  }

  #markChosenRequest() {
    for (const button of this.#root.querySelectorAll("[data-request]"))
      button.ariaPressed = String(button.dataset.request === this.#form.elements.request.value);
  }

  #submitted(event) {
    if (event.target === this.#part("answer")) return this.#answer(event.target);
    if (this.#editor.tooLarge) return this.#log.warn(this.#activity.words.tooLarge);
    if (event.target !== this.#form) {
      const fields = submittedFields(event);
      return this.#inSandbox((signal) => this.#call(fields, signal));
    }
    this.#request = this.#form.elements.request.value;
    if (event.submitter?.value === "watch") return this.#watch();
    return this.#inSandbox(async (signal) => {
      if (await this.#start(signal)) this.#part("tools").querySelector("[open] :is([data-field], button)").focus();
    });
  }

  /** Shows Stop while `work` lasts, and explains its failure in the log. */
  async #waitFor(work, halt) {
    const [button, opener] = [this.#part("halt"), document.activeElement];
    this.#halt = halt;
    button.hidden = false;
    try {
      await work();
    } catch (error) {
      this.#log.warn(error.name === "AbortError" ? this.#words.stopped : this.#activity.explain(error));
    } finally {
      if (document.activeElement === button) opener.focus({ preventScroll: true });
      button.hidden = true;
      this.#halt = null;
    }
  }

  /** The page has one sandbox, which this shares with Run. */
  async #inSandbox(action) {
    if (this.#activity.busy) return;
    const work = () => this.#activity.during(this.#activity.words.running, action);
    await this.#waitFor(work, () => this.#activity.stop());
  }

  #begin() {
    this.#session = null;
    this.#log.begin(this.#request);
    this.#log.add(this.#root.querySelector("[data-template=starting]").innerHTML);
  }

  /** Resolves to whether the server has tools. */
  async #start(signal) {
    this.#begin();
    const urls = { job: this.#words.jobUrl, turn: this.#words.turnUrl };
    const session = new Session(this.#activity, urls, { source: this.#editor.text() });
    const reply = await session.turn({}, signal);
    this.#editor.mark(session.source, reply);
    this.#part("seat").hidden = !reply.hasTools;
    if (!reply.hasTools) return void this.#log.add(reply.html);
    this.#log.begin(this.#request);
    const tools = this.#part("tools");
    (replaceOffers(tools, reply.html) ?? tools.querySelector(".offer")).open = true;
    this.#session = session;
    return true;
  }

  async #call(fields, signal) {
    if (this.#session?.source !== this.#editor.text()) {
      const hasChanged = Boolean(this.#session);
      if (!(await this.#start(signal))) return this.#log.focus();
      if (hasChanged) this.#log.warn(this.#words.restarted, "info");
      // The new server has asked nothing.
      if (fields.envelope) return this.#log.focus();
    }
    this.#log.add((await this.#session.turn(fields, signal)).html);
    if (this.#part("asking") || !this.#root.contains(document.activeElement)) this.#log.focus();
  }

  #answer(form) {
    this.#log.focus();
    this.#part("asking")?.remove();
    this.#part("seat").hidden = true;
    this.#log.reveal();
    this.#log.say("answer", form.elements.answer.value);
    form.reset();
  }

  async #watch() {
    const [abort, source] = [new AbortController(), this.#editor.text()];
    const fields = { request: this.#request, source, learner: this.#form.elements.learner.value };
    const work = async () => {
      this.#part("halt").focus();
      const onStep = (html) => this.#log.add(html);
      const last = await watch(this.#words, fields, { signal: abort.signal, onStep });
      if (last.done) return;
      if (!last.html) return this.#log.warn(this.#words.dropped);
      this.#editor.mark(source, last);
      this.#log.add(last.html);
    };
    this.#part("seat").hidden = true;
    this.#begin();
    this.#log.reveal();
    await this.#waitFor(work, () => abort.abort());
  }
}
