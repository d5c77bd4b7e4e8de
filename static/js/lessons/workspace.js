// A lesson beside its editor: the dividers, the links to its parts, and a narrow screen's three tabs.
import { makeMovable } from "./dividers.js";

const root = document.documentElement;
const code = document.getElementById("code");
const results = document.getElementById("results");
const tabList = document.querySelector(".workspace-tabs");
const tabs = [...tabList.children];
const targetOf = (link) => document.getElementById(link.hash.slice(1));
const parts = [...document.querySelectorAll("[data-part]")].filter(targetOf);
const isNarrow = () => tabList.offsetWidth > 0;

// How far down the text the reader was when a link took them to the task or the hints.
let placeInText = 0;

function showTab(name) {
  root.dataset.tab = name;
  for (const tab of tabs) {
    tab.ariaSelected = tab.dataset.tab === name;
    tab.tabIndex = tab.dataset.tab === name ? 0 : -1;
  }
}

function currentPart() {
  const line = document.querySelector(".lesson-bar").getBoundingClientRect().bottom + 80;
  return parts.findLast((link) => targetOf(link).getBoundingClientRect().top < line) ?? parts[0];
}

function markCurrentPart() {
  const current = currentPart();
  for (const link of parts) link.ariaCurrent = link === current ? "true" : null;
}

function focusEditor() {
  showTab("code");
  code.querySelector(".editor .cm-content, #source:not([hidden])").focus();
}

function followLink(event) {
  const link = event.target.closest("a[href^='#']");
  if (!link) return;
  if (link.hash === "#code") return event.preventDefault(), focusEditor();
  showTab("read");
  link.closest("details.menu")?.removeAttribute("open");
  if (currentPart() === parts[0]) {
    placeInText = scrollY;
  } else if (link === parts[0]) {
    // After the browser's own jump, which also moves the keyboard's place.
    requestAnimationFrame(() => scrollTo(0, placeInText));
  }
}

tabList.addEventListener("click", ({ target }) => showTab(target.closest("[role=tab]")?.dataset.tab ?? "read"));
tabList.addEventListener("keydown", ({ key, target }) => {
  const place = tabs.indexOf(target);
  const next = { ArrowLeft: place - 1, ArrowRight: (place + 1) % tabs.length, Home: 0, End: -1 }[key];
  if (next === undefined) return;
  tabs.at(next).focus();
  tabs.at(next).click();
});

results.addEventListener("academy:result", () => {
  // Someone who went back to the text while they waited is left there. The tab shows the verdict.
  if (root.dataset.tab !== "code") return;
  const wasTyping = document.activeElement.closest(".cm-editor, textarea");
  showTab("result");
  if (isNarrow() && wasTyping) results.focus();
});

document.addEventListener("click", followLink);
addEventListener("scroll", markCurrentPart, { passive: true });

makeMovable(document.querySelector(".divider-columns"), ({ clientX }) => (100 * clientX) / root.clientWidth);
makeMovable(document.querySelector(".divider-rows"), ({ clientY }) => {
  const { top, height } = code.getBoundingClientRect();
  return (100 * (clientY - top)) / height;
});
tabList.hidden = false;
showTab("read");
markCurrentPart();
