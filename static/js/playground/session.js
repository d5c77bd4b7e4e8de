// A run of the learner's server. The page holds its code and the lines sent to it, and the site holds nothing.
import { request } from "../workbench/http.js";

export class Session {
  #activity;
  #urls;
  #fields;

  /** `urls` has `job` and `turn`. `setup` is the `source`, and whatever else a change of which needs a new run. */
  constructor(activity, urls, setup) {
    const [entropy] = crypto.getRandomValues(new Uint32Array(1));
    this.#activity = activity;
    this.#urls = urls;
    this.#fields = { ...setup, history: [], entropy, epoch: Math.floor(Date.now() / 1000) };
  }

  get source() {
    return this.#fields.source;
  }

  matches(setup) {
    return Object.entries(setup).every(([name, value]) => this.#fields[name] === value);
  }

  /** Sends the call that `fields` describe. With none, it starts the server and lists what it offers. */
  async turn(fields, signal) {
    const post = (url, more) => request(url, { ...this.#fields, ...fields, ...more }, { signal });
    const reply = await this.#activity.run(
      () => post(this.#urls.job),
      (more) => post(this.#urls.turn, more),
      signal,
    );
    if (reply.line === null) this.#fields.over_http = Boolean(reply.overHttp);
    else if (reply.kept) this.#fields.history.push(reply.line);
    return reply;
  }
}

/** The fields of a submitted form, with the button that was pressed. */
export function submittedFields({ target, submitter }) {
  const data = new FormData(target, submitter);
  return Object.fromEntries([...data.keys()].map((name) => [name, data.getAll(name)]));
}

/** Replaces the forms. What was typed, and the form that was open, stay: the next step is often the same call. */
export function replaceOffers(container, html) {
  const keyOf = (field) => `${field.closest(".offer").dataset.offer} ${field.dataset.field}`;
  const fields = () => [...container.querySelectorAll("[data-field]")];
  const typed = new Map(fields().map((field) => [keyOf(field), field.value]));
  const opened = container.querySelector(".offer[open]")?.dataset.offer;
  container.innerHTML = html;
  for (const field of fields()) field.value = typed.get(keyOf(field)) || field.value;
  const all = [...container.querySelectorAll(".offer")];
  // Forms that share a name open one at a time, and one of them may be outside the container.
  const anotherIsOpen = all[0] && document.querySelector(`.offer[name="${all[0].getAttribute("name")}"][open]`);
  const offer = all.find(({ dataset }) => dataset.offer === opened) ?? (anotherIsOpen ? null : all[0]);
  if (offer) offer.open = true;
  return offer;
}
