// Sends the editor's form, one request at a time, and keeps a copy in the browser until the server has the text.
const PAUSE = 700;
const RETRY = 4000;
const RETRY_REFUSED = 30_000;
const SAVE_TIMEOUT = 30_000;
// Linting runs the exercise, and an image may be crossing a slow link.
const ACTION_TIMEOUT = 300_000;

/** A failed request. `state` is "session", "refused" or "offline", and the message is the server's, if it gave one. */
class Failure extends Error {
  constructor(state, message = "") {
    super(message);
    this.state = state;
  }
}

/** Posts `body` and returns the JSON. Throws a Failure. */
export async function post(address, body, timeout = ACTION_TIMEOUT) {
  const headers = { Accept: "application/json", "X-CSRFToken": window.academy.csrfToken() };
  body.delete("csrfmiddlewaretoken");
  const options = { method: "POST", body, headers, redirect: "manual", signal: AbortSignal.timeout(timeout) };
  const response = await fetch(address, options).catch(() => null);
  if (!response) throw new Failure("offline");
  if (response.type === "opaqueredirect" || [401, 403].includes(response.status)) throw new Failure("session");
  if (response.headers.get("Content-Type")?.startsWith("text/plain")) {
    throw new Failure("refused", await response.text().catch(() => ""));
  }
  const reply = await response.json().catch(() => null);
  if (reply?.error) throw new Failure("refused", reply.error);
  if (!reply) throw new Failure(response.status >= 400 && response.status < 500 ? "refused" : "offline");
  return reply;
}

/** The texts of one file that the server has not got, in localStorage. Each tab has a key of its own. */
class Copies {
  constructor(prefix) {
    this.prefix = prefix;
  }

  keyOf(tab) {
    return `${this.prefix}#${tab}`;
  }

  /** Pairs of key and copy. Release 1.0.0 kept one copy, under the prefix itself. */
  all() {
    try {
      const keys = Object.keys(localStorage).filter((key) => key === this.prefix || key.startsWith(this.keyOf("")));
      return keys.map((key) => [key, JSON.parse(localStorage.getItem(key))]);
    } catch {
      return [];
    }
  }

  /** Returns whether the browser has kept it. */
  keep(copy) {
    try {
      localStorage.setItem(this.keyOf(copy.tab), JSON.stringify(copy));
      return true;
    } catch {
      return false;
    }
  }

  /** With `text`, the copy stays if its tab has typed something else since. */
  forget(key, text) {
    try {
      if (text === undefined || JSON.parse(localStorage.getItem(key))?.text === text) localStorage.removeItem(key);
    } catch {
      // Storage is blocked, so there is nothing to forget.
    }
  }
}

export class Saver {
  #queue = Promise.resolve();
  #timer;
  #kept = true;
  #serial = 0;
  // A save got no reply, so the server may have text that has been undone here since.
  #unanswered = false;

  /**
   * `onState(state, detail)` follows the saving. `onReply(reply, current, action)` gets each answer, and whether the
   * text is still the one sent. `onFailure(failure)` tells of an action that got no answer.
   * `onRecovered(text)` must put that text in the editor.
   */
  constructor(form, handlers) {
    // The form's `action` property is hidden by its buttons of that name.
    this.address = form.getAttribute("action");
    this.copies = new Copies(`studio:${form.dataset.owner}:${this.address.replace(/^\/[^/]+/, "")}`);
    Object.assign(this, handlers, { form, field: form.querySelector("[name=text]") });
    this.saved = this.field?.value;
    addEventListener("online", () => this.flush());
    addEventListener("beforeunload", (event) => this.unsaved && !this.#kept && event.preventDefault());
  }

  get unsaved() {
    return this.field?.value !== this.saved;
  }

  get #owing() {
    return this.unsaved || this.#unanswered;
  }

  changed() {
    this.#serial += 1;
    this.#keepCopy();
    this.onState(this.#owing ? "pending" : "saved");
    this.#retryIn(PAUSE);
  }

  /** Resolves when whatever can be saved has been. */
  flush() {
    return this.#enqueue(() => this.#owing && this.#send("save"));
  }

  /** Saves what other tabs and earlier visits could not, each text as its own tab would have. */
  recover() {
    return this.#enqueue(async () => {
      const others = this.copies.all().filter(([, copy]) => copy.tab !== this.form.elements.tab.value);
      if (!this.field || !others.length) return;
      let conflict = false;
      for (const [key, copy] of others) {
        const body = this.#body({ ...copy, action: "save" });
        const reply = await post(this.address, body, SAVE_TIMEOUT).catch(() => ({}));
        conflict ||= reply.conflict;
        if (reply.saved || this.#adopt(copy)) this.copies.forget(key, copy.text);
      }
      await this.#send("save");
      if (!this.unsaved) this.onState(conflict ? "conflict" : "saved");
    });
  }

  act(action) {
    return this.#enqueue(() => this.#send(action));
  }

  #enqueue(task) {
    this.#queue = this.#queue.then(task, task);
    return this.#queue;
  }

  #retryIn(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush(), delay);
  }

  async #send(action) {
    clearTimeout(this.#timer);
    const text = this.field?.value;
    const body = this.#body({ action, serial: this.#serial });
    // A tab that has typed nothing has nothing to say about the file, however stale it is.
    if (!this.#owing) body.delete("text");
    if (action !== "save") this.onState("working");
    let reply;
    try {
      reply = await post(this.address, body, action === "save" ? SAVE_TIMEOUT : ACTION_TIMEOUT);
    } catch (failure) {
      this.#unanswered = body.has("text");
      this.#report(failure);
      if (action !== "save") this.onFailure(failure);
      return;
    }
    const current = this.field?.value === text;
    this.#unanswered = false;
    if (reply.saved) this.saved = text;
    // Text that was typed meanwhile is not based on what the server rewrote, so `seen` stays behind with it.
    if (reply.rewritten === null ? reply.saved : current) this.form.elements.seen.value = reply.seen;
    if (reply.rewritten !== null && current && this.field) this.saved = reply.rewritten;
    this.onReply(reply, current, action);
    this.#keepCopy();
    if (!current) this.changed();
    else if (this.unsaved) this.#report(new Failure("refused"));
    else if (reply.conflict) this.onState("conflict");
    else this.onState(reply.merged ? "merged" : reply.saved ? "saved" : "idle");
  }

  /** Puts a copy that could not be saved in the editor, if that is free. Returns whether this tab now keeps it. */
  #adopt(copy) {
    if (this.unsaved) return false;
    this.form.elements.seen.value = copy.seen;
    this.onRecovered(copy.text);
    return this.#kept;
  }

  #body(fields) {
    return new URLSearchParams({ ...Object.fromEntries(new FormData(this.form)), ...fields });
  }

  #report({ state, message }) {
    if (!this.#owing) return this.onState("idle");
    this.onState(this.#kept ? state : "unkept", message);
    this.#retryIn(state === "refused" ? RETRY_REFUSED : RETRY);
  }

  #keepCopy() {
    const { seen, tab } = this.form.elements;
    if (!this.unsaved) return this.copies.forget(this.copies.keyOf(tab.value));
    this.#kept = this.copies.keep({ text: this.field.value, seen: seen.value, tab: tab.value, serial: this.#serial });
  }
}
