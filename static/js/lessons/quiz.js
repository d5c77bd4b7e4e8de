// Quick checks: reordering by button, so that a keyboard and a finger work alike, and showing a chosen pair in full.
// The pixels of a closed list that its padding and its arrow take.
const LIST_MARGINS = 48;
const announcer = Object.assign(document.createElement("div"), { className: "visually-hidden", ariaLive: "polite" });
document.querySelector("main").append(announcer);

function move(button) {
  const item = button.closest("li");
  const list = item.parentElement;
  // The neighbour moves instead of the item, which would lose the focus.
  if (button.dataset.move === "up") item.previousElementSibling && item.after(item.previousElementSibling);
  else item.nextElementSibling && item.before(item.nextElementSibling);
  [...list.children].forEach((each, index) => {
    each.querySelector("select").selectedIndex = index;
    each.dataset.state = "";
    each.querySelector(".quiz-mark")?.remove();
  });
  announcer.textContent = `${list.dataset.moved} ${item.querySelector("select").value}`;
}

/** Repeats each choice that its list is too narrow for. A screen reader has the list's own text. */
function spellOutPairs() {
  for (const select of document.querySelectorAll(".quiz-pair select")) {
    select.parentElement.querySelector(".quiz-chosen")?.remove();
    const { text } = select.selectedOptions[0];
    const ruler = document.createElement("canvas").getContext("2d");
    ruler.font = getComputedStyle(select).font;
    if (!select.value || ruler.measureText(text).width < select.clientWidth - LIST_MARGINS) continue;
    const repeat = { className: "quiz-chosen", ariaHidden: "true", textContent: text };
    select.after(Object.assign(document.createElement("p"), repeat));
  }
}

for (const name of ["change", "htmx:afterSwap", "resize"]) addEventListener(name, spellOutPairs);
spellOutPairs();

document.addEventListener("click", ({ target }) => {
  const button = target.closest(".quiz-item [data-move]");
  if (button) move(button);
});
