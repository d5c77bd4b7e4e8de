// Lists the lessons that the service worker has kept.
const list = document.getElementById("saved-lessons");

for (const name of (await window.caches?.keys()) ?? []) {
  const cache = await caches.open(name);
  for (const request of await cache.keys()) {
    if (!new URL(request.url).pathname.includes("/courses/")) continue;
    const html = await (await cache.match(request, { ignoreVary: true })).text();
    const heading = new DOMParser().parseFromString(html, "text/html").querySelector("h1");
    const item = document.createElement("li");
    item.append(Object.assign(document.createElement("a"), { href: request.url, textContent: heading.textContent }));
    list.append(item);
  }
}
list.parentElement.hidden = !list.children.length;
