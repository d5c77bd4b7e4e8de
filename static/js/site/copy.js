// A button with `data-copy-from` copies the text of the element that it names.
document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy-from]");
  if (!button) return;
  const source = document.getElementById(button.dataset.copyFrom);
  getSelection().selectAllChildren(source);
  // Browsers withhold the clipboard API from a site on plain HTTP.
  const copied = await navigator.clipboard?.writeText(source.textContent).then(() => true, () => false);
  if (copied || document.execCommand("copy")) button.querySelector("span").textContent = button.dataset.copied;
});
