// Printing, copying a link, and asking before something is removed.
import "../site/copy.js";

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-print]")) window.print();
});

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !window.confirm(question)) event.preventDefault();
});
