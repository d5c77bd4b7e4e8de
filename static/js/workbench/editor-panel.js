// The editor with everything around it that a lesson and the playground share: its draft, count, reset and notices.
import { createComparison, createEditor } from "../../vendor/editor.js";
import { Draft } from "./draft.js";
import { download, request } from "./http.js";

/** The same interface over a bare textarea, for a browser that cannot run CodeMirror. */
function plainEditor(textarea, { onChange }) {
  const changed = () => onChange(textarea.value);
  textarea.addEventListener("input", changed);
  return {
    text: () => textarea.value,
    setText: (text) => ((textarea.value = text), changed()),
    insert: (text) => (textarea.setRangeText(text, textarea.selectionStart, textarea.selectionEnd, "end"), changed()),
    command() {},
    markFaults() {},
    focus: () => textarea.focus(),
  };
}

export class EditorPanel {
  #root;
  #textarea;
  #editor;
  #previous = "";
  #repaired = "";
  #rivalIds = [];
  #comparisons = [];

  constructor(root, { onSubmit }) {
    this.#root = root;
    const textarea = (this.#textarea = root.querySelector("#source"));
    const { draftUrl: url, draftName: name, starter } = textarea.dataset;
    const { owner, version } = textarea.form.elements;
    // Or a reload could put the last person's text back, after they have signed out.
    textarea.autocomplete = "off";
    // A copy that was kept for reading offline has the starter, and an edit of that would replace the learner's draft.
    textarea.readOnly = "offlineCopy" in document.documentElement.dataset;

    const options = { onSubmit, onChange: (text) => this.#changed(text) };
    try {
      this.#editor = createEditor(textarea, options);
    } catch {
      this.#editor = plainEditor(textarea, options);
    }
    this.draft = new Draft(
      { url, name, starter, owner: owner.value, version: Number(version.value), text: textarea.defaultValue },
      {
        replace: (text) => this.#editor.setText(text, { forget: true }),
        saving: (state, reason) => this.#showSaving(state, reason),
        rivals: (rivals) => this.#showRivals(rivals),
        sessionChanged: (flag) => (this.#notice("session").hidden = !flag),
      },
    );
    // It may have been typed in while this script was loading.
    this.#changed(this.text());
    if (textarea.readOnly) return;
    this.draft.start();
    this.#listen(starter);
  }

  text() {
    return this.#editor.text();
  }

  get tooLarge() {
    const [text, most] = [this.text(), Number(this.#textarea.dataset.maxBytes)];
    return text.length * 3 > most && new TextEncoder().encode(text).length > most;
  }

  /** Replaces the text, which goes to the history, and offers to take that back. */
  replace(text) {
    if (text === this.text()) return;
    // After several replacements in a row, Undo leads back to what the learner last wrote.
    if (this.#notice("undo").hidden) this.#previous = this.text();
    this.draft.keepInHistory();
    this.#editor.setText(text);
    this.#notice("undo").hidden = text === this.#previous;
  }

  /** Marks what a run of `source` found wrong, unless the text has changed since. */
  mark(source, { faults = [], repaired }) {
    if (source !== this.text()) return;
    this.#editor.markFaults(faults);
    this.#repaired = repaired;
    this.#notice("repair").hidden = !repaired;
  }

  #notice(name) {
    return this.#root.querySelector(`[data-${name}-notice]`);
  }

  #listen(starter) {
    const on = (element, action) => element.addEventListener("click", action);
    const answer = (name, action, selector = "button") =>
      on(this.#notice(name).querySelector(selector), () => (action(), this.#editor.focus()));
    on(this.#root.querySelector("[data-reset]"), () => this.replace(starter));
    for (const button of this.#root.querySelectorAll("[data-download]")) {
      const url = button.getAttribute("formaction") ?? button.form.action;
      on(button, (event) => (event.preventDefault(), download(url, { source: this.text() })));
    }
    answer("undo", () => this.replace(this.#previous));
    answer("repair", () => this.replace(this.#repaired));
    answer("session", () => this.draft.carryOver());
    answer("conflict", () => this.draft.settle(this.#rivalIds), "[data-keep]");

    const keys = this.#root.querySelector(".editor-keys");
    // The editor keeps the focus, and so a phone keeps its keyboard open.
    keys.addEventListener("mousedown", (event) => event.preventDefault());
    on(keys, ({ target: { dataset } }) => {
      if (dataset.insert) this.#editor.insert(dataset.insert);
      if (dataset.command) this.#editor.command(dataset.command);
      this.#editor.focus();
    });
  }

  #changed(text) {
    this.draft.changed(text);
    this.#notice("undo").hidden = this.#notice("repair").hidden = true;
    const counter = this.#root.querySelector("[data-count]");
    const count = [...text].length;
    const words = count === 1 ? counter.dataset.one : counter.dataset.many;
    counter.textContent = words.replace("{count}", count.toLocaleString(document.documentElement.lang));
    counter.toggleAttribute("data-warning", this.tooLarge);
  }

  #showSaving(state, reason = "") {
    const label = this.#root.querySelector("[data-saving]");
    label.dataset.saving = state;
    label.textContent = label.dataset[state];
    label.toggleAttribute("data-warning", state === "local" || state === "unsaved");
    // The server's reason for a refusal stays up while the save is tried again.
    const notice = this.#notice("refused");
    if (state === "pending" || notice.textContent === reason) return;
    notice.textContent = reason;
    notice.hidden = !reason;
  }

  #showRivals(rivals) {
    const ids = rivals.map(({ id }) => id);
    if (String(ids) === String(this.#rivalIds)) return;
    this.#rivalIds = ids;
    const notice = this.#notice("conflict");
    notice.hidden = !rivals.length;
    for (const comparison of this.#comparisons.splice(0)) comparison.destroy();
    notice.querySelector("[data-rivals]").replaceChildren();
    for (const rival of rivals) this.#addRival(rival, notice);
  }

  #addRival({ id, source, savedAt }, notice) {
    const item = notice.querySelector("template").content.firstElementChild.cloneNode(true);
    const [view, showButton] = [item.querySelector(".code-view"), item.querySelector("[data-show-rival]")];
    const compare = () => {
      showButton.remove();
      view.hidden = false;
      this.#comparisons.push(createComparison(view, this.text(), source, { label: view.dataset.label }));
    };
    // A long version does not come with the list.
    const withSource = (action) => async () => {
      try {
        source ??= (await request(`${this.#textarea.dataset.draftUrl}rivals/${id}/`)).source;
      } catch (error) {
        return window.academy.showFailure(error.status, error.detail);
      }
      action();
    };
    const use = () => {
      this.replace(source);
      this.draft.settle(this.#rivalIds);
      this.#editor.focus();
    };
    item.querySelector("[data-saved-at]").textContent = savedAt;
    item.querySelector("[data-use-rival]").addEventListener("click", withSource(use));
    showButton.addEventListener("click", withSource(compare));
    notice.querySelector("[data-rivals]").append(item);
    if (source !== null) compare();
  }
}
