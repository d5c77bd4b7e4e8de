// The conversation as the panel shows it. The server renders and sanitises each step.
import { notice } from "../workbench/activity.js";

export class Log {
  #root;
  #element;

  constructor(root) {
    this.#root = root;
    this.#element = root.querySelector("[data-log]");
  }

  begin(request) {
    this.#element.replaceChildren();
    this.#element.removeAttribute("data-revealed");
    this.say("request", request);
  }

  /** Lets each call show what the model did not see. */
  reveal() {
    this.#element.toggleAttribute("data-revealed", true);
  }

  /** Adds one of the panel's templates, with the learner's own words in it. */
  say(template, text) {
    const content = this.#root.querySelector(`[data-template=${template}]`).content.cloneNode(true);
    content.querySelector("[data-text]").textContent = text;
    this.#append(content);
  }

  /** Adds a step, in place of the one that was pending. */
  add(html) {
    const template = document.createElement("template");
    template.innerHTML = html;
    this.#element.querySelector("[data-pending]")?.remove();
    this.#element.querySelector("[data-asking]")?.closest(".step").remove();
    this.#append(template.content);
  }

  /** Keeps what had arrived of a pending step, and says why no more will. */
  warn(text, tone) {
    const pending = this.#element.querySelector("[data-pending]");
    pending?.querySelector(".step-working").remove();
    pending?.removeAttribute("data-pending");
    if (!pending?.querySelector(":scope > :not(.step-author)")) pending?.remove();
    this.#append(notice(text, tone));
  }

  focus() {
    const field = this.#element.querySelector("[data-asking] :is([data-field], button)");
    (field ?? this.#element).focus({ preventScroll: !field });
  }

  #append(content) {
    this.#element.append(content);
    const last = this.#element.lastElementChild;
    if (last.hasAttribute("data-pending")) return;
    this.#root.querySelector("[data-status]").textContent = last.innerText;
    // A learner who has gone back to the editor is not pulled away from it.
    if (this.#root.contains(document.activeElement)) last.scrollIntoView({ block: "nearest" });
  }
}
