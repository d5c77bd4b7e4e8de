// Printing, copying a link, and asking before something is removed.
document.addEventListener("click", async ({ target }) => {
  if (target.closest("[data-print]")) window.print();
  const button = target.closest("[data-copy-from]");
  if (!button) return;
  const source = document.getElementById(button.dataset.copyFrom);
  getSelection().selectAllChildren(source);
  // Browsers withhold the clipboard API from a site on plain HTTP.
  const copied = await navigator.clipboard?.writeText(source.textContent).then(() => true, () => false);
  if (copied || document.execCommand("copy")) button.querySelector("span").textContent = button.dataset.copied;
});

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !window.confirm(question)) event.preventDefault();
});
