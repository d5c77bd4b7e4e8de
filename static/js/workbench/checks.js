// Names each Check, so that one whose reply was lost counts once, and its verdict can be shown after a reload.
import { attempt, randomId } from "../site/storage.js";
import { pause, request } from "./http.js";

// A Check that was running when the page was left may still be. These are the waits between asking, in seconds.
const WAITS = [1, 1, 2, 2, 4, 8, 16];

export class Checks {
  #draft;
  #name;
  #key;

  /** `firstKey` tells the server that this page has seen no attempt yet. */
  constructor(draft, name, firstKey) {
    [this.#draft, this.#name] = [draft, name];
    this.#key = this.#unanswered() ?? `${firstKey}-${randomId()}`;
  }

  /** Calls `send(key)`. The key stays the same until a verdict has come. */
  async send(send) {
    const stored = this.#storageKey();
    attempt(() => localStorage.setItem(stored, this.#key));
    const reply = await send(this.#key);
    if (reply.status !== "unavailable") this.#key = randomId();
    // A reader may have become a guest meanwhile.
    for (const key of [stored, this.#storageKey()]) attempt(() => localStorage.removeItem(key));
    return reply;
  }

  /** Resolves to the reply that an earlier visit never got, or to null. */
  async lostReply(url, signal) {
    if (!this.#unanswered()) return null;
    for (const seconds of WAITS) {
      const reply = await request(`${url}?key=${this.#key}`, null, { signal });
      if (reply) return this.#forget(reply);
      await pause(1000 * seconds, signal);
    }
    return this.#forget(null);
  }

  #forget(reply) {
    attempt(() => localStorage.removeItem(this.#storageKey()));
    return reply;
  }

  #unanswered() {
    return attempt(() => localStorage.getItem(this.#storageKey()));
  }

  #storageKey() {
    return `check:${this.#draft.owner}:${this.#name}`;
  }
}
