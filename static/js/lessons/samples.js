// Samples that run where they stand. A press runs a sample's code with all of its requests, and renews every reply.
import { Activity, notice } from "../workbench/activity.js";
import { request } from "../workbench/http.js";
import { SampleBlock } from "./sample-block.js";

const shared = document.getElementById("sample-runner");
const staleWords = document.getElementById("sample-keys").dataset.stale;
// One sample runs at a time, and this follows the button that was pressed.
const status = shared.querySelector("template").content.firstElementChild.cloneNode(true);
const activity = new Activity(status, { borrows: true });

class LiveSample {
  #query;
  #blocks;
  // For each block that has a reply: the figure that the lesson prints, and the one from the latest run.
  #replies;
  #notes;
  // The texts to which the replies on the page belong.
  #answered;

  constructor(index) {
    const { lesson } = shared.dataset;
    this.#query = lesson ? `?${new URLSearchParams({ lesson, sample: index })}` : "";
    this.#blocks = [];
    const printed = new Map();
    for (const part of document.querySelectorAll(`[data-sample="${index}"]`)) {
      if (part.matches(".rpc-reply, .rpc-output")) printed.set(this.#blocks.at(-1), part);
      else this.#addBlock(part, `${index}:${this.#blocks.length}`);
    }
    // A script's output answers its code.
    const asking = this.#blocks.length > 1 ? this.#blocks.slice(1) : this.#blocks;
    this.#replies = asking.map((block) => ({ block, printed: printed.get(block), live: null }));
    this.#answered = this.#blocks.map(({ original }) => original);
  }

  #addBlock(element, name) {
    const block = new SampleBlock(element, name, { onChange: () => this.#changed(), onSubmit: () => this.#run(block) });
    const runButton = block.buttons.querySelector("[data-run-sample]");
    runButton.addEventListener("click", () => this.#run(block));
    block.buttons.querySelector("[data-restore-sample]").addEventListener("click", () => {
      runButton.focus();
      this.#restore(block);
    });
    this.#blocks.push(block);
  }

  #changed() {
    const isStale = this.#blocks.some(({ text }, place) => text !== this.#answered[place]);
    for (const { printed, live } of this.#replies) {
      const caption = (live ?? printed)?.querySelector("figcaption");
      if (isStale) caption?.setAttribute("data-stale", staleWords);
      else caption?.removeAttribute("data-stale");
    }
    for (const block of this.#blocks) block.buttons.querySelector("[data-restore-sample]").hidden = !block.isChanged;
  }

  #restore(block) {
    block.restore();
    if (this.#blocks.some(({ isChanged }) => isChanged)) return;
    this.#notes?.remove();
    this.#showReplies([]);
  }

  async #run(block) {
    if (activity.busy) return;
    const texts = this.#blocks.map(({ text }) => text);
    const fields = { source: texts[0], request: texts.slice(1) };
    const button = block.buttons.querySelector("[data-run-sample]");
    const post = (url, more, signal) => request(url + this.#query, { ...fields, ...more }, { signal });
    const { jobUrl, runUrl } = shared.dataset;
    block.buttons.append(status);
    button.ariaDisabled = "true";
    try {
      const reply = await activity.during(activity.words.running, (signal) =>
        activity.run(() => post(jobUrl, {}, signal), (more) => post(runUrl, more, signal), signal));
      this.#show(block, reply, texts);
    } catch (error) {
      const notes = Object.assign(document.createElement("div"), { className: "sample-notes" });
      notes.append(notice(activity.explain(error)));
      this.#showNotes(block, notes);
      activity.announce(notes.textContent);
    } finally {
      button.ariaDisabled = null;
    }
  }

  #show(block, reply, texts) {
    const { content } = Object.assign(document.createElement("template"), { innerHTML: reply.html });
    const notes = content.querySelector(".sample-notes");
    const before = block.buttons.getBoundingClientRect().top;
    this.#showNotes(block, notes);
    this.#showReplies([...content.querySelectorAll("figure")], texts);
    // Replies further up may have changed in length, and the button must stay under the pointer.
    scrollBy(0, block.buttons.getBoundingClientRect().top - before);
    if (this.#blocks[0].text === texts[0]) this.#blocks[0].markFaults(reply.faults);

    const { live } = this.#replies.find((each) => each.block === block) ?? this.#replies[0];
    const told = notes.querySelector(".notice") ?? live;
    activity.announce(told.textContent.slice(0, 600));
    if (told.getBoundingClientRect().top - before < innerHeight / 2) return this.#reveal(block, told);
    const link = notes.querySelector("[data-see-reply]");
    link.hidden = false;
    link.addEventListener("click", () => live.focus());
  }

  /** As much of `element` as fits while the pressed button stays in view. */
  #reveal(block, element) {
    const [top, bottom] = [block.buttons.getBoundingClientRect().top, element.getBoundingClientRect().bottom];
    scrollBy(0, Math.max(0, Math.min(bottom - 0.9 * innerHeight, top - 0.3 * innerHeight)));
  }

  #showNotes(block, notes) {
    this.#notes?.remove();
    block.buttons.after((this.#notes = notes));
  }

  /** With no figures, the lesson's own replies come back. */
  #showReplies(figures, texts) {
    this.#replies.forEach((reply, place) => {
      reply.live?.remove();
      reply.live = figures[place] ?? null;
      if (reply.live) (reply.printed ?? reply.block.element).after(reply.live);
      if (reply.printed) reply.printed.hidden = Boolean(reply.live);
    });
    this.#answered = figures.length ? texts : this.#blocks.map(({ original }) => original);
    this.#changed();
  }
}

for (const buttons of document.querySelectorAll(".sample > .sample-buttons")) {
  new LiveSample(buttons.parentElement.dataset.sample);
}
