// The workbench of a lesson: Run, Check and their results.
import { createViewer } from "../../vendor/editor.js";
import { offerToolUse } from "../tool-use/opener.js";
import { Activity, notice } from "./activity.js";
import { Checks } from "./checks.js";
import { EditorPanel } from "./editor-panel.js";
import { listenForDialogs } from "./dialogs.js";
import { request } from "./http.js";

const CAUSE = ".verdict-fault, [open] .scenario-message";

const root = document.getElementById("workbench");
const form = root.querySelector("form.editor");
const runButton = form.querySelector("[data-run]");
const results = document.getElementById("results");
const body = results.querySelector("[data-results]");
const activity = new Activity(root);
const editor = new EditorPanel(root, { onSubmit: ({ shift }) => press(shift ? "check" : "run") });

// The visible scenarios, and the version of the exercise that they come from.
let scenarios = null;
const checks = new Checks(editor.draft, form.elements.source.dataset.draftName, form.elements.key.value);
// A press ends the wait for an earlier visit's verdict.
const recovery = new AbortController();

async function loadScenarios(signal) {
  return (scenarios ??= await request(root.dataset.jobUrl, null, { signal }));
}

async function run(source, signal) {
  const getJob = async () => ({ ...(await loadScenarios(signal)).job, source });
  const post = (fields) =>
    request(runButton.formAction, { source, digest: scenarios?.digest ?? "", ...fields }, { signal });
  const reply = await activity.run(getJob, post, signal);
  if (reply.digest !== scenarios?.digest) scenarios = null;
  return reply;
}

function check(source, signal) {
  const send = (fields) => activity.queued((ticket) => request(form.action, { ...fields, ticket }, { signal }));
  return checks.send((key) => editor.draft.submit(source, (fields) => send({ ...fields, key })));
}

async function showLostVerdict() {
  const reply = await checks.lostReply(root.dataset.outcomeUrl, recovery.signal).catch(() => null);
  if (reply) showVerdict("check", reply, reply.source);
}

function showVerdict(mode, reply, source) {
  if (mode === "check" && reply.status === "passed") retireStakes();
  show(reply, source);
  document.dispatchEvent(new CustomEvent("academy:verdict", { detail: { mode, status: reply.status } }));
}

async function press(mode) {
  if (activity.busy) return;
  if (editor.tooLarge) return showMessage(activity.words.tooLarge, "failed");
  recovery.abort();
  const source = editor.text();
  results.dataset.verdict = "pending";
  delete results.dataset.ranOn;
  body.ariaBusy = "true";
  try {
    const reply = await (mode === "run"
      ? activity.during(activity.words.running, (signal) => run(source, signal))
      : activity.during(activity.words.checking, (signal) => check(source, signal)));
    showVerdict(mode, reply, source);
  } catch (error) {
    const stoppedCheck = mode === "check" && error.name === "AbortError";
    showMessage(stoppedCheck ? activity.words.stoppedCheck : activity.explain(error), "unavailable");
  }
}

function show(reply, source) {
  // What the learner had opened stays open, since they are likely to be watching it change.
  const opened = [...body.querySelectorAll("[data-scenario]:has(.wire-raw[open])")].map(
    ({ dataset }) => dataset.scenario,
  );
  // By hand, because htmx takes several times as long over a fragment of this size.
  body.innerHTML = reply.html;
  for (const part of body.querySelectorAll("[hx-swap-oob]")) {
    part.remove();
    part.removeAttribute("hx-swap-oob");
    document.getElementById(part.id)?.replaceWith(part);
  }
  for (const lives of body.querySelectorAll("#out-of-lives")) window.htmx.process(lives);
  for (const scenario of body.querySelectorAll("[data-scenario]")) {
    if (opened.includes(scenario.dataset.scenario))
      scenario.open = scenario.querySelector(".wire-raw")?.toggleAttribute("open");
  }
  editor.mark(source, reply);
  results.dataset.ranOn = reply.ranOn;
  const cause = body.querySelector(CAUSE);
  conclude(reply.status, `${body.querySelector("[data-announce]").textContent} ${cause?.textContent ?? ""}`);
}

function showMessage(text, verdict) {
  body.replaceChildren(notice(text));
  conclude(verdict, text);
}

function conclude(verdict, announcement) {
  body.ariaBusy = null;
  results.dataset.verdict = verdict;
  activity.announce(announcement);
  results.dispatchEvent(new Event("academy:result"));
  revealCause();
}

/** Brings the first failure's reason into view, and otherwise the headline. Only the results' own pane scrolls. */
function revealCause() {
  results.scrollTop = 0;
  const cause = body.querySelector(CAUSE);
  // With no lives left, the way to win one back matters more.
  if (!cause || body.querySelector("#out-of-lives")) return;
  const bottomOf = (element) => element.getBoundingClientRect().bottom;
  if (bottomOf(cause) <= bottomOf(results)) return;
  const top = (cause.closest("[data-scenario]") ?? cause).getBoundingClientRect().top;
  results.scrollTop = top - bottomOf(body.firstElementChild);
}

function retireStakes() {
  document.getElementById("stakes")?.remove();
  form.querySelector("[data-check]").removeAttribute("aria-describedby");
}

function reopen(reply) {
  editor.replace(reply.source);
  // A text from the history has no results.
  if (reply.html) show(reply, reply.source);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  press(event.submitter === runButton ? "run" : "check");
});

document.addEventListener("academy:life-restored", () => body.querySelector("[data-obstacle=no-lives]")?.remove());

// Ahead of the first Run, which asks again if this fails.
form.addEventListener("focusin", () => loadScenarios().catch(() => {}), { once: true });

for (const pane of root.querySelectorAll("details.pane")) {
  const highlight = () => {
    const plain = pane.querySelector("pre");
    const { label } = plain.dataset;
    createViewer(pane, plain.textContent, { label, language: /\.(md|txt|csv)$/.test(label) ? "text" : "python" });
    plain.remove();
  };
  pane.addEventListener("toggle", highlight, { once: true });
}

listenForDialogs(root, {
  editor,
  reopen,
  fail: (error) => window.academy.showFailure(error.status, activity.explain(error)),
});
offerToolUse({ activity, editor });
window.academyWorkbench = { source: () => editor.text() };
showLostVerdict();
