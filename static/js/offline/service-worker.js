// Keeps the lessons that were opened, for reading offline. The script that imports this defines STATIC_URL,
// LANGUAGES and SHARED_HEADER.
//
// No page that the learner asked for is ever stored. A lesson is fetched again without cookies, and kept only if the
// server says that the result is nobody's. The Python runtime is left to the browser's own cache.
const CACHE = `academy:${STATIC_URL}`;
const MEDIA_URL = "/media/lessons/";

const offlinePage = (language) => `/${language}/offline/`;
const isOffered = (language) => LANGUAGES.includes(language);
const isStatic = (path) => path.startsWith(STATIC_URL);
const isAsset = (path) => isStatic(path) || path.startsWith(MEDIA_URL);
const fetchAsNobody = (path) => fetch(path, { credentials: "omit", cache: isStatic(path) ? "default" : "no-store" });

async function keepAssets(cache, paths) {
  await Promise.all([...new Set(paths)].filter(isAsset).map(async (path) => {
    if (isStatic(path) && (await cache.match(path, { ignoreVary: true }))) return;
    const response = await fetchAsNobody(path);
    if (response.ok) await cache.put(path, response);
  }));
}

async function keepPage(path, alsoUsed = []) {
  const cache = await caches.open(CACHE);
  const response = await fetchAsNobody(path);
  if (response.status >= 500) return;
  if (response.redirected || !response.headers.has(SHARED_HEADER)) {
    // It has moved, gone or been locked.
    await cache.delete(path, { ignoreVary: true });
    return;
  }
  const html = await response.text();
  const linked = [...html.matchAll(/(?:href|src)="(\/[^"#?]+)/g)].map((match) => match[1]);
  await keepAssets(cache, [...linked, ...alsoUsed]);
  // The mark tells the page to say that it is a copy, and to take no work.
  await cache.put(path, new Response(html.replace("<html ", "<html data-offline-copy "), response));
}

/** An earlier release's pages name static files that are gone, so they are fetched anew. */
async function install() {
  await Promise.all(LANGUAGES.map((language) => keepPage(offlinePage(language))));
  for (const name of await earlierCaches()) {
    for (const { url } of await (await caches.open(name)).keys()) {
      const { pathname } = new URL(url);
      if (pathname.includes("/courses/")) await keepPage(pathname);
    }
  }
  await skipWaiting();
}

async function activate() {
  await Promise.all((await earlierCaches()).map((name) => caches.delete(name)));
  await registration.navigationPreload?.enable();
  await clients.claim();
}

async function earlierCaches() {
  return (await caches.keys()).filter((name) => name.startsWith("academy:") && name !== CACHE);
}

const kept = (path) => caches.match(path, { cacheName: CACHE, ignoreVary: true });

/** A permanent link, `l/<id>/`, is a redirect that only the server knows, so the lesson is looked for by its id. */
async function redirectToKept(path) {
  const [, language, id] = path.match(/^\/([^/]+)\/l\/([^/]+)\/?$/) ?? [];
  const isLesson = ({ url }) => {
    const [, prefix, section, , lesson] = new URL(url).pathname.split("/");
    return prefix === language && section === "courses" && lesson === id;
  };
  const found = id && (await (await caches.open(CACHE)).keys()).find(isLesson);
  return found ? Response.redirect(found.url) : null;
}

async function navigate(event, path) {
  try {
    return (await event.preloadResponse) ?? (await fetch(event.request));
  } catch {
    const browser = navigator.language.toLowerCase();
    const language = [path.split("/")[1], browser, browser.split("-")[0], LANGUAGES[0]].find(isOffered);
    const page = (await kept(path)) ?? (await redirectToKept(path)) ?? (await kept(offlinePage(language)));
    return page ?? Response.error();
  }
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(activate()));

addEventListener("message", (event) => {
  // With no connection there is nothing to refresh, and the copy that is kept stays.
  event.waitUntil(keepPage(event.data.path, event.data.assets).catch(() => {}));
});

addEventListener("fetch", (event) => {
  const { request } = event;
  const { origin, pathname } = new URL(request.url);
  if (request.method !== "GET" || origin !== location.origin) return;
  if (request.mode === "navigate") event.respondWith(navigate(event, pathname));
  else if (isAsset(pathname)) event.respondWith(fetch(request).catch(async () => (await kept(pathname)) ?? Response.error()));
});
