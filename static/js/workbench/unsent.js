// What one editor holds that the server does not have yet. Each tab writes a record of its own, so that two tabs with
// no connection cannot overwrite each other.
import { attempt, randomId } from "../site/storage.js";

export class UnsentRecords {
  #name;
  #tab = randomId();

  constructor(name) {
    this.#name = name;
  }

  /** Returns whether it was stored. */
  keep(owner, record) {
    const text = JSON.stringify({ ...record, at: Date.now() });
    return attempt(() => (localStorage.setItem(this.#key(owner), text), true)) ?? false;
  }

  /** Leaves this tab's record where it is, for a later visit to find. */
  startAnew() {
    this.#tab = randomId();
  }

  drop(owner) {
    attempt(() => localStorage.removeItem(this.#key(owner)));
  }

  /** The records of other tabs and earlier visits, newest first. `release()` removes one that has been taken over. */
  others(owner) {
    const keys = (attempt(() => Object.keys(localStorage)) ?? []).filter(
      (key) => key !== this.#key(owner) && key.split("#")[0] === `draft:${owner}:${this.#name}`,
    );
    return keys
      .map((key) => ({
        // Release 1.0.0 stored none of these.
        at: 0,
        replaced: [],
        rivals: [],
        ...attempt(() => JSON.parse(localStorage.getItem(key))),
        release: () => localStorage.removeItem(key),
      }))
      .filter(({ source }) => typeof source === "string")
      .sort((one, other) => other.at - one.at);
  }

  #key(owner) {
    return `draft:${owner}:${this.#name}#${this.#tab}`;
  }
}
