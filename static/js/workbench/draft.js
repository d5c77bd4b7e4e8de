// Keeps one editor's text: in the browser at each keystroke, and on the server soon after.
import { handOver, ownersSettled } from "../site/storage.js";
import { request } from "./http.js";
import { UnsentRecords } from "./unsent.js";

const PAUSE_MS = 700;
const LONGEST_WAIT_MS = 5000;
const RETRY_MS = 10_000;
const REQUEST_MS = 15_000;
// A browser sends at most 64 KB for a page that is closing.
const KEEPALIVE_CHARACTERS = 15_000;
const MOST_CHARACTERS = 200_000;

/** The server cannot store a NUL or half of a surrogate pair. */
const asStored = (text) => text.replace(/[\0\p{Surrogate}]/gu, "\ufffd");

export class Draft {
  #view;
  #url;
  #records;
  #starter;
  #owner;
  #version;
  #text;
  #unsent = false;
  // On their way to the server, one of each with every save: texts that a button replaced, and other tabs' texts.
  #replaced = [];
  #rivals = [];
  // The texts of writes whose reply has not come. If the server turns out to hold one, that is no conflict.
  #unconfirmed = new Set();
  #ownerChanged = false;
  #turn = Promise.resolve();
  #timer = null;
  #dueAt = Infinity;

  /** `view` is told what happens: `replace(text)`, `saving(state, reason)`, `rivals(list)` and `sessionChanged(flag)`. */
  constructor({ url, name, starter, owner, version, text }, view) {
    [this.#url, this.#records, this.#starter, this.#view] = [url, new UnsentRecords(name), starter, view];
    [this.#owner, this.#version, this.#text] = [owner, version, text];
  }

  get owner() {
    return this.#owner;
  }

  start() {
    this.#takeOverUnsent();
    this.refresh({ arriving: true });
    // A guest who has joined this account may have left a text too.
    ownersSettled.then(() => this.#quietly(() => this.#takeOverUnsent() && this.#save()));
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

  /** Puts the editor's text in the history. Call it just before replacing that text. */
  keepInHistory() {
    if (this.#text !== this.#starter) this.#replaced.push(this.#text);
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

  /**
   * Sends `source` through a request of the caller's: `send(fields)` resolves to a reply whose `draft` is the new
   * state. Saves do not wait for it, since it may take long or never end.
   */
  async submit(source, send) {
    if (this.#unsent) this.#expectOnServer(source);
    const fields = { source, owner: this.#owner, version: this.#version, autosaves: 1 };
    const reply = await this.#explained(send(fields)).catch((error) => (this.flush(), Promise.reject(error)));
    this.#quietly(() => {
      const overtaken = reply.draft.owner === this.#owner && reply.draft.version < this.#version;
      if (!overtaken) this.#confirm(source, reply.draft);
    });
    return reply;
  }

  /** Ends a conflict with the editor's text as the winner. */
  settle(rivalIds) {
    return this.#quietly(() => this.#save({ seen: rivalIds }));
  }

  /** Takes the text into whatever session the browser has now. A draft already there becomes a rival. */
  carryOver() {
    return this.#quietly(async () => {
      const { owner } = await this.#fetchState();
      this.#records.drop(this.#owner);
      [this.#owner, this.#version, this.#unsent] = [owner, 0, true];
      this.#unconfirmed.clear();
      this.#setOwnerChanged(false);
      await this.#save();
    });
  }

  /** Runs `action` after those before it. If it fails, the text stays in the browser and is sent again later. */
  #quietly(action) {
    return (this.#turn = this.#turn.then(action).catch((error) => this.#failed(error)));
  }

  #failed(error) {
    if (!this.#unsent) return;
    // A changed session has a notice of its own.
    this.#keep("local", this.#ownerChanged ? "" : error?.detail);
    if (!this.#ownerChanged) this.#flushIn(RETRY_MS);
  }

  #flushIn(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => ((this.#timer = null), this.flush()), delay);
  }

  #keep(state, reason = "") {
    const stored = this.#records.keep(this.#owner, {
      source: this.#text,
      version: this.#version,
      unconfirmed: [...this.#unconfirmed],
      replaced: this.#replaced,
      rivals: this.#rivals,
    });
    this.#view.saving(state === "local" && !stored ? "unsaved" : state, reason);
    return stored;
  }

  #show(text) {
    if (text === this.#text) return;
    this.#text = text;
    this.#view.replace(text);
  }

  /** The newest text that was left unsent goes in the editor, unless that has its own. Returns whether any was. */
  #takeOverUnsent() {
    if (this.#owner) handOver("", this.#owner);
    const records = this.#records.others(this.#owner);
    for (const { source, version, unconfirmed, replaced, rivals } of records) {
      this.#replaced.push(...replaced);
      this.#rivals.push(...rivals);
      if (this.#unsent) {
        if (source !== this.#text) this.#rivals.push(source);
      } else {
        [this.#version, this.#unconfirmed, this.#unsent] = [version, new Set([unconfirmed ?? []].flat()), true];
        this.#show(source);
      }
    }
    if (records.length && this.#keep("pending")) for (const record of records) record.release();
    return records.length > 0;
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
    if (stranger) {
      // The last person's record stays under their key, and this page begins one of its own.
      [this.#unsent, this.#unconfirmed, this.#replaced, this.#rivals] = [false, new Set(), [], []];
      this.#records.startAnew();
    }
    if (state.owner !== this.#owner) this.#become(state.owner);
    if (!this.#unsent) this.#show(state.source ?? this.#starter);
    if (!this.#unsent || this.#unconfirmed.has(state.source)) this.#version = state.version;
    this.#view.rivals(state.rivals);
  }

  #become(owner) {
    this.#records.drop(this.#owner);
    this.#owner = owner;
    if (this.#unsent) this.#keep("pending");
    this.#takeOverUnsent();
  }

  #expectOnServer(source) {
    // The latest few are enough, since each save first asks the server which one it holds.
    this.#unconfirmed = new Set([...this.#unconfirmed.add(asStored(source))].slice(-3));
    this.#keep("pending");
  }

  async #save(more = {}) {
    if (this.#unconfirmed.size) await this.#catchUp(false);
    const [source, [replaced], [rival]] = [this.#text, this.#replaced, this.#rivals];
    const fitted = (text = "") => text.slice(0, MOST_CHARACTERS);
    const texts = { source, replaced: fitted(replaced), rival: fitted(rival) };
    const options = {
      keepalive: Object.values(texts).join("").length < KEEPALIVE_CHARACTERS,
      signal: AbortSignal.timeout(REQUEST_MS),
    };
    this.#dueAt = Infinity;
    if (this.#unsent) this.#expectOnServer(source);
    const fields = { ...texts, ...more, owner: this.#owner, version: this.#version };
    const state = await this.#explained(request(this.#url, fields, options));
    if (replaced !== undefined) this.#replaced.shift();
    if (rival !== undefined) this.#rivals.shift();
    this.#unconfirmed.clear();
    this.#confirm(source, state);
  }

  /** Awaits a write, and where it is refused because the session has changed, says so with status 409. */
  async #explained(write) {
    try {
      return await write;
    } catch (error) {
      if (error.status === 409) this.#setOwnerChanged(true);
      // A browser that has lost its cookies is refused before the server can say that the session is gone.
      if (error.status === 403) await this.#catchUp(false).catch(() => {});
      if (this.#ownerChanged && error.name !== "AbortError") error.status = 409;
      throw error;
    }
  }

  #confirm(source, state) {
    this.#setOwnerChanged(false);
    this.#view.rivals(state.rivals);
    // A Check that is a repeat, or comes from an old version, saves nothing. The server then holds an unseen text.
    const saved = state.source === asStored(source);
    if (saved) this.#version = state.version;
    this.#unsent = !saved || this.#text !== source || this.#replaced.length + this.#rivals.length > 0;
    if (state.owner !== this.#owner) this.#become(state.owner);
    if (this.#unsent) {
      this.#keep("pending");
      this.#flushIn(PAUSE_MS);
    } else {
      this.#unconfirmed.clear();
      this.#records.drop(this.#owner);
      this.#view.saving("saved");
    }
  }
}
