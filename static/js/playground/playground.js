// The playground: Run, the forms that call the server, and the list of messages.
import { offerToolUse } from "../tool-use/opener.js";
import { Activity, notice } from "../workbench/activity.js";
import { listenForDialogs } from "../workbench/dialogs.js";
import { EditorPanel } from "../workbench/editor-panel.js";
import { Session, replaceOffers, submittedFields } from "./session.js";

const root = document.getElementById("playground");
const offers = root.querySelector("[data-offers]");
const results = document.getElementById("results");
const traffic = results.querySelector("[data-results]");
const connection = document.getElementById("connection");
const urls = { job: root.dataset.jobUrl + location.search, turn: root.dataset.turnUrl + location.search };
const activity = new Activity(root);
const editor = new EditorPanel(root, { onSubmit: () => press(start) });

// Null while no server is running.
let session = null;

function setup() {
  const { handshake, token } = connection.elements;
  return { source: editor.text(), handshake: handshake.value, token: token.value };
}

async function takeTurn(current, fields, signal) {
  const reply = await current.turn(fields, signal);
  editor.mark(current.source, reply);
  results.dataset.ranOn = reply.ranOn;
  return reply;
}

async function start(signal) {
  const fresh = new Session(activity, urls, setup());
  const reply = await takeTurn(fresh, {}, signal);
  session = reply.alive ? fresh : null;
  if (session) root.querySelector("[data-restart]").hidden = false;
  // A slip in the code must not cost what was typed in the forms. Sending one of them tries the code again.
  if (session || !offers.querySelector(".offer")) showOffers(reply.offers);
  traffic.replaceChildren();
  const gist = add(reply.html);
  // On a phone both are below the editor, and the press would seem to have done nothing.
  ((session && offers.querySelector("summary")) || gist).scrollIntoView({ block: "nearest" });
}

async function call(fields, signal) {
  if (!session?.matches(setup())) {
    const changed = session && (session.source === editor.text() ? "reconnected" : "restarted");
    await start(signal);
    if (!session) return;
    if (changed) traffic.prepend(notice(root.dataset[changed], "info"));
    // The new server has asked nothing.
    if (fields.envelope) return results.focus();
  }
  const reply = await takeTurn(session, fields, signal);
  add(reply.html).scrollIntoView({ block: "nearest" });
  const question = traffic.querySelector("[data-asking] :is([data-field], button)");
  (question ?? (fields.envelope && results))?.focus();
}

async function press(action) {
  if (activity.busy) return;
  if (editor.tooLarge) return report(activity.words.tooLarge);
  traffic.ariaBusy = "true";
  try {
    await activity.during(activity.words.running, action);
  } catch (error) {
    report(activity.explain(error));
  } finally {
    traffic.ariaBusy = null;
  }
}

function report(text) {
  traffic.querySelector(".results-empty")?.remove();
  traffic.prepend(notice(text));
  traffic.firstElementChild.scrollIntoView({ block: "nearest" });
  activity.announce(text);
}

function add(html) {
  for (const raw of traffic.querySelectorAll(".wire-raw[open]")) raw.open = false;
  traffic.querySelector("[data-asking]")?.remove();
  traffic.insertAdjacentHTML("afterbegin", html);
  const turn = traffic.firstElementChild;
  const gist = turn.querySelector("[data-announce], [data-asking], .facts") ?? turn;
  activity.announce(gist.innerText);
  return gist;
}

function showOffers(html) {
  const hadFocus = offers.contains(document.activeElement);
  const offer = replaceOffers(offers, html);
  if (hadFocus) (offer?.querySelector("button") ?? results).focus();
}

for (const button of root.querySelectorAll("[data-start]")) button.addEventListener("click", () => press(start));

root.addEventListener("submit", (event) => {
  if (!event.target.hasAttribute("data-call")) return;
  event.preventDefault();
  const fields = submittedFields(event);
  press((signal) => call(fields, signal));
});

connection.addEventListener("submit", (event) => {
  event.preventDefault();
  press(start);
});

document.getElementById("raw-example").addEventListener("change", ({ target }) => {
  document.getElementById("raw-line").value = target.value;
});

listenForDialogs(root, {
  editor,
  reopen: ({ source }) => editor.replace(source),
  fail: (error) => window.academy.showFailure(error.status, activity.explain(error)),
});
offerToolUse({ activity, editor });
window.academyWorkbench = { source: () => editor.text() };
