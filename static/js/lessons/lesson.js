// The lesson page: copying samples, ticking the outline, and following the reader down the contents.

/** Works on plain HTTP too, where browsers withhold the clipboard API. */
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    const field = Object.assign(document.createElement("textarea"), { value: text, className: "visually-hidden", readOnly: true });
    document.activeElement.after(field);
    field.select();
    const copied = document.execCommand("copy");
    field.remove();
    return copied;
  }
}

async function copySample(button) {
  const sample = button.closest(".sample");
  const code = sample.querySelector(".cm-content") ?? sample.querySelector("pre");
  const text = sample.querySelector("textarea")?.value ?? code.textContent;
  const label = button.querySelector("span");
  button.dataset.label ??= label.textContent;
  button.focus();
  // Python refuses a non-breaking space as indentation.
  const copied = await copy(text.replaceAll("\u00a0", " "));
  button.focus();
  if (!copied) getSelection().selectAllChildren(code);
  label.textContent = copied ? button.dataset.copied : button.dataset.failed;
  setTimeout(() => (label.textContent = button.dataset.label), 2500);
}

function tickThisLesson() {
  for (const entry of document.querySelectorAll(".outline [aria-current]")) entry.dataset.done = "";
  for (const element of document.querySelectorAll("[data-when-done]")) element.hidden = false;
}

function followReader() {
  const links = [...document.querySelectorAll(".lesson-contents a")];
  const targets = links.map((link) => document.getElementById(decodeURIComponent(link.hash.slice(1))));
  const mark = () => {
    const current = targets.findLastIndex((target) => target?.getBoundingClientRect().top < innerHeight / 3);
    links.forEach((link, index) => link.classList.toggle("is-current", index === current));
  };
  addEventListener("scroll", mark, { passive: true });
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-copy-sample]");
  if (button) copySample(button);
});
document.addEventListener("academy:completed", tickThisLesson);
document.addEventListener("academy:verdict", ({ detail }) => {
  if (detail.mode === "check" && detail.status === "passed") tickThisLesson();
});
followReader();
