// Reordering the items of a quick check, by button so that a keyboard and a finger work alike.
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

document.addEventListener("click", ({ target }) => {
  const button = target.closest(".quiz-item [data-move]");
  if (button) move(button);
});
