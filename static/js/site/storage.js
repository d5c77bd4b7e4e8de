// What the editors keep in the browser until the server has it. A key is `kind:owner:name#tab`, and the owner "" is a
// reader who has saved nothing. These records follow a guest into an account, and go when their owner is deleted.
const KEY = /^(draft|check|studio):([0-9a-f]*):(.*)$/;
const MOST_OWNERS = 100;

/** The result of `action`, or null where storage is blocked or full, or a record is damaged. */
export function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

/** `crypto.randomUUID` is withheld over plain HTTP, and this is not. */
export function randomId() {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(16).padStart(8, "0")).join("");
}

function storedKeys() {
  const matches = (attempt(() => Object.keys(localStorage)) ?? []).map((key) => key.match(KEY)).filter(Boolean);
  return matches.map(([key, kind, owner, name]) => ({ key, kind, owner, name }));
}

export function handOver(from, to) {
  for (const { key, kind, name } of storedKeys().filter(({ owner }) => owner === from)) {
    // Release 1.0.0 named no tab, so the new owner may have a text under the same name.
    const tab = kind === "check" || name.includes("#") ? "" : `#${randomId()}`;
    attempt(() => {
      localStorage.setItem(`${kind}:${to}:${name}${tab}`, localStorage.getItem(key));
      localStorage.removeItem(key);
    });
  }
}

async function settleOwners() {
  const owners = [...new Set(storedKeys().map(({ owner }) => owner))].filter(Boolean).slice(0, MOST_OWNERS);
  const url = document.querySelector("[data-owners-url]")?.dataset.ownersUrl;
  if (!owners.length || !url) return;
  const response = await fetch(`${url}?${new URLSearchParams(owners.map((owner) => ["key", owner]))}`);
  const { owner, merged, gone } = await response.json();
  for (const guest of merged) handOver(guest, owner);
  for (const { key } of storedKeys().filter(({ owner }) => gone.includes(owner))) localStorage.removeItem(key);
}

/** Resolves once each record is under its owner's current key. Without a connection, the next page sees to it. */
export const ownersSettled = settleOwners().catch(() => {});
