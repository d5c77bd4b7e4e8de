// The playground. The page holds the session, which is the code and the lines sent to it, and the server holds nothing.
import { Activity, notice } from "../workbench/activity.js";
import { listenForDialogs } from "../workbench/dialogs.js";
import { EditorPanel } from "../workbench/editor-panel.js";
import { request } from "../workbench/http.js";

const root = document.getElementById("playground");
const offers = root.querySelector("[data-offers]");
const results = document.getElementById("results");
const traffic = results.querySelector("[data-results]");
const activity = new Activity(root);
const editor = new EditorPanel(root, { onSubmit: () => press(start) });

// Null while no server is running.
let session = null;

async function takeTurn(current, call, signal) {
  const post = (url, more) => request(url + location.search, { ...current, ...call, ...more }, { signal });
  const reply = await activity.run(
    () => post(root.dataset.jobUrl),
    (more) => post(root.dataset.turnUrl, more),
    signal,
  );
  editor.mark(current.source, reply);
  results.dataset.ranOn = reply.ranOn;
  return reply;
}

async function start(signal) {
  const [entropy] = crypto.getRandomValues(new Uint32Array(1));
  const fresh = { source: editor.text(), history: [], entropy, epoch: Math.floor(Date.now() / 1000) };
  const reply = await takeTurn(fresh, {}, signal);
  session = reply.alive ? fresh : null;
  if (session) root.querySelector("[data-restart]").hidden = false;
  showOffers(reply.offers);
  traffic.replaceChildren();
  const gist = add(reply.html);
  // On a phone both are below the editor, and the press would seem to have done nothing.
  (offers.querySelector("summary") ?? gist).scrollIntoView({ block: "nearest" });
}

async function call(fields, signal) {
  if (session?.source !== editor.text()) {
    const changed = session !== null;
    await start(signal);
    if (!session) return;
    if (changed) traffic.prepend(notice(root.dataset.restarted, "info"));
  }
  const reply = await takeTurn(session, fields, signal);
  if (reply.alive) session.history.push(reply.line);
  add(reply.html).scrollIntoView({ block: "nearest" });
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
  traffic.insertAdjacentHTML("afterbegin", html);
  const turn = traffic.firstElementChild;
  const gist = turn.querySelector("[data-announce], .facts") ?? turn;
  activity.announce(gist.innerText);
  return gist;
}

/** What was typed, and the form that was open, outlive a restart: the next step is often the same call again. */
function showOffers(html) {
  const keyOf = (field) => `${field.closest(".offer").dataset.offer} ${field.dataset.field}`;
  const typed = new Map([...offers.querySelectorAll("[data-field]")].map((field) => [keyOf(field), field.value]));
  const opened = offers.querySelector(".offer[open]")?.dataset.offer;
  const hadFocus = offers.contains(document.activeElement);
  offers.innerHTML = html;
  for (const field of offers.querySelectorAll("[data-field]")) field.value = typed.get(keyOf(field)) || field.value;
  const all = [...offers.querySelectorAll(".offer")];
  const offer =
    all.find(({ dataset }) => dataset.offer === opened) ?? (root.querySelector(".offer[open]") ? null : all[0]);
  if (offer) offer.open = true;
  if (hadFocus) (offer?.querySelector("button") ?? results).focus();
}

for (const button of root.querySelectorAll("[data-start]")) button.addEventListener("click", () => press(start));

root.addEventListener("submit", (event) => {
  if (!event.target.hasAttribute("data-call")) return;
  event.preventDefault();
  const data = new FormData(event.target);
  const fields = Object.fromEntries([...data.keys()].map((name) => [name, data.getAll(name)]));
  press((signal) => call(fields, signal));
});

document.getElementById("raw-example").addEventListener("change", ({ target }) => {
  document.getElementById("raw-line").value = target.value;
});

listenForDialogs(root, {
  editor,
  reopen: ({ source }) => editor.replace(source),
  fail: (error) => window.academy.showFailure(error.status, activity.explain(error)),
});
window.academyWorkbench = { source: () => editor.text() };
