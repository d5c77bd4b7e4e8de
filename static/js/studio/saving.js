// Sends the editor's form, one request at a time, and keeps a copy in the browser until the server has the text.
const PAUSE = 700;
const RETRY = 4000;

/** Posts `body` and returns the JSON. Throws an Error whose message is "session" or "offline". */
export async function post(address, body) {
  const headers = { Accept: "application/json", "X-CSRFToken": window.academy.csrfToken() };
  body.delete("csrfmiddlewaretoken");
  const response = await fetch(address, { method: "POST", body, headers, redirect: "manual" }).catch(() => null);
  if (response?.type === "opaqueredirect" || [401, 403].includes(response?.status)) throw new Error("session");
  // Django or a proxy refuses an oversized body before the studio can say why.
  if ([400, 404, 413].includes(response?.status)) throw new Error("refused");
  const reply = await response?.json().catch(() => null);
  if (!reply) throw new Error("offline");
  return reply;
}

export class Saver {
  #queue = Promise.resolve();
  #timer;
  #kept = true;

  /** `onState(name)` follows the saving, and `onReply(reply, current, action)` gets each answer, and whether the text is still the one sent. */
  constructor(form, { onState, onReply }) {
    // The form's `action` property is hidden by its buttons of that name.
    this.address = form.getAttribute("action");
    this.key = `studio:${form.dataset.owner}:${this.address.replace(/^\/\w+/, "")}`;
    Object.assign(this, { form, onState, onReply, field: form.querySelector("[name=text]") });
    this.saved = this.field?.value;
    addEventListener("online", () => this.flush());
    addEventListener("beforeunload", (event) => this.unsaved && !this.#kept && event.preventDefault());
  }

  get unsaved() {
    return this.field?.value !== this.saved;
  }

  /** Text that an earlier visit could not save, or null. Saving it is compared with what that visit had seen. */
  recover() {
    const copy = this.field && this.#copy();
    if (!copy) return null;
    this.#store(null);
    if (copy.text === this.saved) return null;
    this.form.elements.seen.value = copy.seen;
    return copy.text;
  }

  changed() {
    clearTimeout(this.#timer);
    this.#keepCopy();
    this.onState(this.unsaved ? "pending" : "saved");
    this.#timer = setTimeout(() => this.flush(), PAUSE);
  }

  /** Resolves when whatever can be saved has been. */
  flush() {
    return this.#enqueue(() => this.unsaved && this.#send("save"));
  }

  act(action) {
    return this.#enqueue(() => this.#send(action));
  }

  #enqueue(task) {
    this.#queue = this.#queue.then(task, task);
    return this.#queue;
  }

  async #send(action) {
    clearTimeout(this.#timer);
    const text = this.field?.value;
    const body = new URLSearchParams(new FormData(this.form));
    body.set("action", action);
    // A tab that has typed nothing has nothing to say about the file, however stale it is.
    if (!this.unsaved) body.delete("text");
    if (action !== "save") this.onState("working");
    let reply;
    try {
      reply = await post(this.address, body);
      if (reply.error) throw new Error("refused");
    } catch ({ message }) {
      this.onState(this.#kept ? message : "unkept");
      if (message !== "refused") this.#timer = setTimeout(() => this.flush(), RETRY);
      return;
    }
    const current = this.field?.value === text;
    if (reply.saved) this.saved = text;
    if (reply.rewritten === null ? reply.saved : current) this.form.elements.seen.value = reply.seen;
    if (reply.rewritten !== null && current) this.saved = reply.rewritten;
    this.onReply(reply, current, action);
    this.#keepCopy();
    if (!current) this.changed();
    else this.onState(reply.conflict ? "conflict" : this.unsaved ? "refused" : reply.saved ? "saved" : "idle");
  }

  #keepCopy() {
    const { seen, tab } = this.form.elements;
    if (this.unsaved) this.#store({ text: this.field.value, seen: seen.value, tab: tab.value });
    else if (this.#copy()?.tab === tab.value) this.#store(null);
  }

  #copy() {
    try {
      return JSON.parse(localStorage.getItem(this.key));
    } catch {
      return null;
    }
  }

  #store(copy) {
    try {
      if (copy) localStorage.setItem(this.key, JSON.stringify(copy));
      else localStorage.removeItem(this.key);
      this.#kept = true;
    } catch {
      this.#kept = false;
    }
  }
}
