// What every page does: the theme toggle, the remembered language, menus, and safe htmx requests.
import "./storage.js";

const root = document.documentElement;
const prompt = document.querySelector("body > #prompt");

/** The current CSRF token. Signing in from another tab replaces it, so it is never kept. */
function csrfToken() {
  const cookie = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/);
  return cookie?.[1] ?? document.querySelector("[name=csrfmiddlewaretoken]")?.value ?? "";
}

/** Tell the learner that a request failed. `status` is the HTTP status, or 0 for a dropped connection. */
function showFailure(status, detail = "") {
  const kind = { 0: "offline", 401: "session", 403: "session", 404: "gone", 429: "busy" }[status] ?? "error";
  prompt.hidden = false;
  prompt.querySelector("p").textContent = detail || prompt.dataset[kind];
}

/** Fire the events that a reply to `fetch` names, as htmx does for its own. */
function announce(response) {
  const events = Object.entries(JSON.parse(response.headers.get("HX-Trigger") ?? "{}"));
  for (const [name, detail] of events) document.dispatchEvent(new CustomEvent(name, { detail }));
}

function toggleTheme() {
  const current = root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  root.dataset.theme = current === "dark" ? "light" : "dark";
  try {
    localStorage.setItem("theme", root.dataset.theme);
  } catch {
    // Storage is blocked, so the choice lasts for this page only.
  }
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(except)) menu.open = false;
  }
}

document.addEventListener("click", ({ target }) => {
  closeMenus(target);
  if (target.closest("[data-toggle-theme]")) toggleTheme();
  if (target.closest("[data-close-prompt]")) prompt.hidden = true;
  if (target.closest("[data-reload]")) location.reload();
  const language = target.closest("a[data-language]");
  if (language) {
    document.cookie = `django_language=${language.hreflang}; path=/; max-age=31536000; samesite=lax`;
    language.hash = location.hash;
  }
});

// The second click of a double click lands on whatever has come under the pointer, such as Stop.
document.addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("[data-one-press], form[method=post] button:not([type=button])")) return;
  event.preventDefault();
  event.stopPropagation();
}, true);

document.addEventListener("keydown", ({ key, target }) => {
  if (key !== "Escape") return;
  target.closest?.("details.menu[open]")?.querySelector("summary").focus();
  closeMenus(null);
});

document.addEventListener("submit", ({ target }) => {
  const field = target.elements.csrfmiddlewaretoken;
  if (field) field.value = csrfToken();
}, true);

document.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["X-CSRFToken"] = csrfToken();
  // Django prefers the form's field to the header, and the field may be stale.
  delete detail.parameters.csrfmiddlewaretoken;
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const { status, responseText } = detail.xhr;
  const wholePage = /^\s*<(!doctype|html)/i.test(responseText);
  const selected = detail.requestConfig.elt.closest("[hx-select]");
  if (wholePage && (status >= 300 || !selected)) {
    detail.shouldSwap = false;
    // A whole page in place of a fragment is an error page, or the sign-in page after a redirect.
    const reason = new DOMParser().parseFromString(responseText, "text/html").querySelector("[data-reason]");
    showFailure(status < 300 ? 401 : status, reason?.textContent);
  } else if (status >= 400 && !detail.shouldSwap) {
    const plain = detail.xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
    showFailure(status, plain && (status < 500 || status === 503) ? responseText : "");
  } else {
    prompt.hidden = true;
  }
});

for (const name of ["htmx:sendError", "htmx:timeout"]) document.addEventListener(name, () => showFailure(0));

// The server says so when a reader's first write has made them a guest.
document.addEventListener("academy:guest", ({ detail }) => {
  document.getElementById("guest-banner")?.removeAttribute("hidden");
  // From here on the page is theirs, and its forms must not act for whoever comes next.
  for (const field of document.querySelectorAll("input[name=learner]")) field.value = detail.key;
});

// Static files have hashed names, so other modules reach these through the window instead of an import.
window.academy = { announce, csrfToken, showFailure };
