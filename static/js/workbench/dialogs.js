// The toolbar's dialogs, for past attempts, the history and the solution. The server writes what they say.
import { createComparison } from "../../vendor/editor.js";
import { request } from "./http.js";

export function listenForDialogs(root, { editor, reopen, fail }) {
  const dialog = root.querySelector(".workbench-dialog");
  let comparison = null;

  async function open({ dataset }) {
    const html = await request(dataset.dialog, "post" in dataset ? { owner: editor.draft.owner } : null);
    comparison?.destroy();
    dialog.innerHTML = html;
    if (dialog.open) dialog.querySelector("button").focus();
    else dialog.showModal();
    const view = dialog.querySelector("[data-solution]");
    comparison = view && createComparison(view, editor.text(), view.dataset.solution, { label: view.dataset.label });
  }

  root.addEventListener("click", async ({ target }) => {
    const button = target.closest("[data-dialog], [data-reopen]");
    try {
      if (button?.dataset.dialog) await open(button);
      if (button?.dataset.reopen) {
        const reply = await request(button.dataset.reopen);
        dialog.close();
        reopen(reply);
      }
    } catch (error) {
      dialog.close();
      fail(error);
    }
  });
}
