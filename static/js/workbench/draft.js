// Keeps one editor's text: in the browser at each keystroke, and on the server soon after.
import { request } from "./http.js";
import { claimReadersUnsent, dropUnsent, keepUnsent, readUnsent } from "./unsent.js";

const PAUSE_MS = 700;
const LONGEST_WAIT_MS = 5000;
const RETRY_MS = 10_000;
const REQUEST_MS = 15_000;
// A browser sends at most 64 KB for a page that is closing.
const KEEPALIVE_CHARACTERS = 15_000;

/** The server cannot store a NUL or half of a surrogate pair. */
const asStored = (text) => text.replace(/[\0\p{Surrogate}]/gu, "\ufffd");

export class Draft {
  #view;
  #url;
  #name;
  #starter;
  #owner;
  #version;
  #text;
  #unsent = false;
  // The text of a write whose reply never came. If the server turns out to hold it, that is no conflict.
  #unconfirmed = null;
  #ownerChanged = false;
  #turn = Promise.resolve();
  #timer = null;
  #dueAt = Infinity;

  /** `view` is told what happens: `replace(text)`, `saving(state)`, `rivals(list)` and `sessionChanged(flag)`. */
  constructor({ url, name, starter, owner, version, text }, view) {
    [this.#url, this.#name, this.#starter, this.#view] = [url, name, starter, view];
    [this.#owner, this.#version, this.#text] = [owner, version, text];
  }

  get owner() {
    return this.#owner;
  }

  start() {
    if (!this.#unsent) this.#restoreUnsent();
    this.refresh({ arriving: true });
    // Back, another tab or another device may each have left this page with an old text.
    addEventListener("pageshow", ({ persisted }) => persisted && this.refresh({ arriving: true }));
    addEventListener("focus", () => this.refresh());
    addEventListener("online", () => this.refresh());
    addEventListener("pagehide", () => this.flush());
    document.addEventListener("visibilitychange", () => (document.hidden ? this.flush() : this.refresh()));
  }

  changed(text) {
    if (text === this.#text) return;
    // A reader's first save goes at once: until it is answered, their text has no owner.
    const first = !this.#owner && !this.#unsent;
    [this.#text, this.#unsent] = [text, true];
    this.#keep("pending");
    this.#dueAt = Math.min(this.#dueAt, Date.now() + LONGEST_WAIT_MS);
    this.#flushIn(first ? 0 : Math.min(PAUSE_MS, this.#dueAt - Date.now()));
  }

  flush() {
    return this.#quietly(() => this.#unsent && this.#save());
  }

  /** Catches up with the server. On `arriving`, a page that belongs to someone else gives way to this visitor's. */
  refresh({ arriving = false } = {}) {
    return this.#quietly(async () => {
      await this.#catchUp(arriving);
      if (this.#unsent && !this.#timer) await this.#save();
    });
  }

  /** Saves through a request of the caller's: `send(fields)` resolves to a reply whose `draft` is the new state. */
  submit(send) {
    const source = this.#text;
    return this.#inTurn(() => this.#write(send, source));
  }

  /** Ends a conflict with the editor's text as the winner. */
  settle(rivalIds) {
    return this.#quietly(() => this.#save({ seen: rivalIds }));
  }

  /** Takes the text into whatever session the browser has now. A draft already there becomes a rival. */
  carryOver() {
    return this.#quietly(async () => {
      const { owner } = await this.#fetchState();
      dropUnsent(this.#owner, this.#name, this.#text);
      [this.#owner, this.#version, this.#unconfirmed, this.#unsent] = [owner, 0, null, true];
      this.#setOwnerChanged(false);
      await this.#save();
    });
  }

  #inTurn(action) {
    const result = this.#turn.then(action);
    this.#turn = result.catch(() => {});
    return result;
  }

  #quietly(action) {
    return this.#inTurn(action).catch(() => this.#failed());
  }

  #failed() {
    if (!this.#unsent) return;
    this.#keep("local");
    if (!this.#ownerChanged) this.#flushIn(RETRY_MS);
  }

  #flushIn(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => ((this.#timer = null), this.flush()), delay);
  }

  #keep(state) {
    const record = { source: this.#text, version: this.#version, unconfirmed: this.#unconfirmed };
    const stored = keepUnsent(this.#owner, this.#name, record);
    this.#view.saving(state === "local" && !stored ? "unsaved" : state);
  }

  #show(text) {
    if (text === this.#text) return;
    this.#text = text;
    this.#view.replace(text);
  }

  #restoreUnsent() {
    if (this.#owner) claimReadersUnsent(this.#owner);
    const record = readUnsent(this.#owner, this.#name);
    if (!record) return;
    [this.#version, this.#unconfirmed, this.#unsent] = [record.version, record.unconfirmed, true];
    this.#show(record.source);
  }

  #setOwnerChanged(flag) {
    this.#ownerChanged = flag;
    this.#view.sessionChanged(flag);
  }

  #fetchState() {
    return request(this.#url, null, { signal: AbortSignal.timeout(REQUEST_MS) });
  }

  async #catchUp(arriving) {
    const state = await this.#fetchState();
    const stranger = this.#owner && state.owner !== this.#owner;
    this.#setOwnerChanged(Boolean(stranger) && !arriving);
    if (this.#ownerChanged) return;
    if (stranger) [this.#unsent, this.#unconfirmed] = [false, null];
    if (state.owner !== this.#owner) this.#become(state.owner);
    if (!this.#unsent) this.#show(state.source ?? this.#starter);
    if (!this.#unsent || state.source === this.#unconfirmed) this.#version = state.version;
    this.#unconfirmed = null;
    this.#view.rivals(state.rivals);
  }

  #become(owner) {
    if (this.#unsent) dropUnsent(this.#owner, this.#name, this.#text);
    this.#owner = owner;
    if (!this.#unsent) return this.#restoreUnsent();
    claimReadersUnsent(owner);
    this.#keep("pending");
  }

  #save(more = {}) {
    const send = async (fields) => {
      const options = {
        keepalive: fields.source.length < KEEPALIVE_CHARACTERS,
        signal: AbortSignal.timeout(REQUEST_MS),
      };
      return { draft: await request(this.#url, { ...fields, ...more }, options) };
    };
    return this.#write(send, this.#text);
  }

  async #write(send, source) {
    if (this.#unconfirmed !== null) await this.#catchUp(false);
    [this.#unconfirmed, this.#dueAt] = [source, Infinity];
    if (this.#unsent) this.#keep("pending");
    try {
      const reply = await send({ source, owner: this.#owner, version: this.#version });
      this.#confirm(source, reply.draft);
      return reply;
    } catch (error) {
      if (error.status === 409) this.#setOwnerChanged(true);
      // A browser that has lost its cookies is refused before the server can say that the session is gone.
      if (error.status === 403) await this.#catchUp(false).catch(() => {});
      if (this.#ownerChanged) error.status = 409;
      this.#failed();
      throw error;
    }
  }

  #confirm(source, state) {
    this.#unconfirmed = null;
    this.#setOwnerChanged(false);
    if (state.owner !== this.#owner) this.#become(state.owner);
    this.#view.rivals(state.rivals);
    // A replayed Check saves nothing, and then the server holds a text that this editor has not seen.
    const saved = state.source === asStored(source);
    if (saved) this.#version = state.version;
    this.#unsent = !saved || this.#text !== source;
    if (this.#unsent) {
      this.#keep("pending");
      this.#flushIn(PAUSE_MS);
    } else {
      dropUnsent(this.#owner, this.#name, source);
      this.#view.saving("saved");
    }
  }
}
