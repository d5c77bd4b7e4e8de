// The studio's editor: saving as you type, the live preview, problems by line, and images.
import { createEditor } from "../../vendor/editor.js";
import { Saver, post } from "./saving.js";

const desk = document.querySelector(".desk");
const form = desk.querySelector("#draft");
const field = form.querySelector("textarea");
const status = desk.querySelector("[data-saving]");
const preview = desk.querySelector("#preview");
const report = desk.querySelector("#report");
const upload = desk.querySelector("#upload");
const actions = desk.querySelectorAll("[form=draft]");
const shown = {};

status.dataset.idle = status.textContent;
const saver = new Saver(form, { onState, onReply, onFailure, onRecovered: (text) => editor.setText(text) });
const editor = field && createEditor(field, {
  language: form.dataset.syntax,
  label: form.dataset.file,
  onChange: () => saver.changed(),
  onSubmit: () => saver.act("check"),
});

function onState(state, detail = "") {
  const words = `${status.dataset[state]} ${detail}`.trim();
  status.dataset.saving = state;
  if (status.textContent !== words) status.textContent = words;
}

/** Only saves are sent again by themselves, so the author is told to press the button again. */
function onFailure({ state, message }) {
  const words = message || report.dataset[state === "session" ? "session" : "unanswered"];
  const notice = Object.assign(document.createElement("p"), { className: "notice notice-danger", textContent: words });
  notice.dataset.outcome = "unanswered";
  report.replaceChildren(notice);
  delete shown.report;
  report.focus();
}

function onReply(reply, current, action) {
  for (const [id, html] of Object.entries(reply.parts)) {
    if (shown[id] !== html) document.getElementById(id).innerHTML = shown[id] = html;
  }
  if (current && reply.rewritten !== null) editor[action === "replies" ? "setText" : "mergeText"](reply.rewritten);
  if (current) editor?.markFaults(reply.faults);
  // With the focus on it, a screen reader reads the outcome.
  if (action !== "save" && !form.contains(document.activeElement)) report.focus({ preventScroll: true });
}

function show(pane) {
  desk.dataset.pane = pane;
  for (const button of desk.querySelectorAll("[data-show]")) button.ariaCurrent = button.dataset.show === pane ? "true" : null;
}

async function act(action) {
  for (const button of actions) button.ariaDisabled = "true";
  await saver.act(action);
  for (const button of actions) button.ariaDisabled = null;
}

async function addImage(file) {
  const body = new FormData(upload);
  body.set("image", file);
  upload.closest("details").open = false;
  upload.reset();
  try {
    const reply = await post(upload.action, body);
    if (form.dataset.syntax === "markdown") {
      show("write");
      editor.insert(`\n![${form.dataset.imageText}](${reply.name})\n`);
      editor.focus();
    } else {
      await saver.flush();
      location.assign(reply.address);
    }
  } catch ({ state, message }) {
    window.academy.showFailure({ session: 401, offline: 0 }[state] ?? 500, message);
  }
}

/** An image pasted or dropped on the text is uploaded. */
function takeImage(event) {
  const file = [...((event.clipboardData ?? event.dataTransfer)?.files ?? [])].find(({ type }) => type.startsWith("image/"));
  if (!file || !upload || form.dataset.syntax !== "markdown") return;
  event.preventDefault();
  event.stopPropagation();
  addImage(file);
}

/** The preview keeps to about the same place in the lesson as the text. */
function followScroll({ target }) {
  if (form.dataset.syntax !== "markdown" || !target.matches(".cm-scroller")) return;
  const share = target.scrollTop / Math.max(1, target.scrollHeight - target.clientHeight);
  preview.scrollTop = share * (preview.scrollHeight - preview.clientHeight);
}

document.addEventListener("submit", async (event) => {
  const { target, submitter } = event;
  if (!desk.contains(target) || preview.contains(target)) return;
  if (target.dataset.confirm && !confirm(target.dataset.confirm)) return event.preventDefault();
  if (target !== form && target !== upload && !saver.unsaved) return;
  event.preventDefault();
  if (target === upload) return addImage(upload.elements.image.files[0]);
  if (target === form) return submitter.ariaDisabled || act(submitter.value);
  await saver.flush();
  // Saving may have redrawn the part of the page that this form was in.
  if (submitter?.name) target.append(Object.assign(document.createElement("input"), { type: "hidden", name: submitter.name, value: submitter.value }));
  if (!target.isConnected) desk.append(target);
  target.submit();
});

document.addEventListener("click", async (event) => {
  // The second half of a double click must not answer a warning that the first has just brought.
  if (event.detail > 1 && event.target.closest("[form=draft]")) event.preventDefault();
  const pane = event.target.closest("[data-show]");
  if (pane) show(pane.dataset.show);
  const link = event.target.closest("main a[href]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (editor && link.dataset.file === form.dataset.file) {
    event.preventDefault();
    show("write");
    editor.goToLine(Number(link.dataset.line));
  } else if (saver.unsaved) {
    event.preventDefault();
    await saver.flush();
    location.assign(link.href);
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  saver.flush();
});

form.addEventListener("paste", takeImage, true);
form.addEventListener("drop", takeImage, true);
form.addEventListener("scroll", followScroll, true);

editor?.markFaults(JSON.parse(desk.querySelector("#faults").textContent));
saver.recover();
const line = location.hash.match(/^#line-(\d+)$/);
if (line) editor?.goToLine(Number(line[1]));
