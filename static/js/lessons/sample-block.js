// A sample's code, or one of its requests. It is plain text until someone edits it, and only then loads the editor.
import { attempt } from "../site/storage.js";

const keys = document.getElementById("sample-keys");
const owner = () => document.querySelector("#sample-runner [name=learner]").value;

export class SampleBlock {
  #pre;
  #textarea;
  #editor;
  #opening;
  #storageKey;
  #listeners;

  /** `listeners` has `onChange()` and `onSubmit()`. */
  constructor(element, name, listeners) {
    this.element = element;
    this.buttons = element.querySelector(".sample-buttons");
    this.isCode = element.matches(".sample");
    this.#pre = element.querySelector("pre");
    this.original = this.#pre.textContent.replace(/\n$/, "");
    this.#storageKey = `sample:${location.pathname}:${name}`;
    this.#listeners = listeners;

    this.buttons.querySelector("[data-edit-sample]").addEventListener("click", () => this.#edit(1, 1));
    this.#pre.addEventListener("click", (event) => {
      // A finger may only be scrolling, and a drag is for copying.
      if (event.pointerType === "mouse" && getSelection().isCollapsed) this.#edit(...this.#placeOfCaret());
    });
    // By then a reader may have become a guest, who is another owner.
    addEventListener("pagehide", () => this.#textarea && this.#keep());
    const kept = attempt(() => JSON.parse(sessionStorage.getItem(this.#storageKey)));
    if (kept?.owner === owner() && kept.original === this.original) this.#open(kept.text);
  }

  get text() {
    return this.#textarea?.value ?? this.original;
  }

  get isChanged() {
    return this.text !== this.original;
  }

  /** The editor stays, so that Ctrl+Z can take this back. */
  restore() {
    if (!this.isChanged) return;
    if (this.#editor) return this.#editor.setText(this.original);
    this.#textarea.value = this.original;
    this.#textarea.dispatchEvent(new Event("input"));
  }

  markFaults(faults) {
    this.#editor?.markFaults(faults);
  }

  async #edit(line, column) {
    await this.#open(this.original);
    if (this.#editor) this.#editor.goToLine(line, column);
    else this.#textarea.focus();
  }

  #open(text) {
    return (this.#opening ??= this.#makeEditor(text));
  }

  async #makeEditor(text) {
    const label = this.isCode ? keys.dataset.codeLabel : keys.dataset.requestLabel;
    const plain = { value: text, rows: text.split("\n").length, ariaLabel: label, wrap: "off" };
    const literal = { spellcheck: false, translate: false, autocapitalize: "off" };
    const textarea = (this.#textarea = Object.assign(document.createElement("textarea"), plain, literal));
    textarea.addEventListener("input", () => (this.#keep(), this.#listeners.onChange()));
    // A browser that cannot load or run the editor keeps the textarea.
    const editors = await import("../../vendor/editor.js").catch(() => null);
    this.#pre.after(textarea);
    this.#pre.hidden = this.buttons.querySelector("[data-edit-sample]").hidden = true;
    const options = { label, language: this.isCode ? "python" : "text", describedBy: keys.id };
    this.#editor = attempt(() => editors.createEditor(textarea, { ...options, onSubmit: this.#listeners.onSubmit }));
    const help = Object.assign(document.createElement("span"), { className: "sample-keys", ariaHidden: "true" });
    help.append(...keys.cloneNode(true).childNodes);
    if (this.#editor) this.buttons.append(help);
    this.#listeners.onChange();
  }

  /** For as long as the tab is open, so that a reload or Back loses nothing. */
  #keep() {
    const record = JSON.stringify({ owner: owner(), original: this.original, text: this.text });
    attempt(() =>
      this.isChanged ? sessionStorage.setItem(this.#storageKey, record) : sessionStorage.removeItem(this.#storageKey)
    );
  }

  #placeOfCaret() {
    const { focusNode, focusOffset } = getSelection();
    const before = new Range();
    before.setStart(this.#pre, 0);
    if (this.#pre.contains(focusNode)) before.setEnd(focusNode, focusOffset);
    const lines = before.toString().split("\n");
    return [lines.length, lines.at(-1).length + 1];
  }
}
