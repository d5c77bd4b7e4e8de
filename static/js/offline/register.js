// Browsers offer service workers only on HTTPS and localhost. Elsewhere the site works, but only online.
async function register() {
  try {
    if (!(await navigator.serviceWorker?.register("/service-worker.js"))) return;
  } catch {
    // A private window or a policy refused it.
    return;
  }
  if (!document.querySelector("[data-keep-offline]")) return;
  // The modules that other modules import are not named in the page's HTML.
  const assets = performance.getEntriesByType("resource").map(({ name }) => new URL(name).pathname);
  (await navigator.serviceWorker.ready).active.postMessage({ path: location.pathname, assets });
}

addEventListener("load", register);
