// Fetches the panel of Be the model and Watch a model when it is first opened, so that a lesson pays nothing for it.
import { notice } from "../workbench/activity.js";
import { request } from "../workbench/http.js";

/** `page` has the `activity` and the `editor`. */
export function offerToolUse(page) {
  const details = document.getElementById("practice-model");
  let isFetched = false;
  const load = async () => {
    if (!details?.open || isFetched) return;
    isFetched = true;
    const body = details.querySelector("[data-panel]");
    try {
      body.innerHTML = await request(details.dataset.url);
      body.inert = true;
      const { Panel } = await import("./panel.js");
      new Panel(body.querySelector(".tool-use"), page);
    } catch (error) {
      isFetched = false;
      body.replaceChildren(notice(page.activity.explain(error)));
    }
    body.inert = false;
  };
  details?.addEventListener("toggle", load);
  const link = document.querySelector("a[href='#practice-model']");
  link?.addEventListener("click", () => details?.toggleAttribute("open", true));
  load();
}
