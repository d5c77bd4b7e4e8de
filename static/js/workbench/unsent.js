// Text that the server does not have yet, in the browser's storage. Each record belongs to one owner, and is removed
// once the server has it. The owner "" is a reader who has saved nothing, whose records go to whoever they become.

const prefix = (owner) => `draft:${owner}:`;

function attempt(action) {
  try {
    return action();
  } catch {
    return null; // Storage is blocked or full, or a record is damaged.
  }
}

export function readUnsent(owner, name) {
  const record = attempt(() => JSON.parse(localStorage.getItem(prefix(owner) + name)));
  return typeof record?.source === "string" ? record : null;
}

/** Returns whether it was stored. */
export function keepUnsent(owner, name, record) {
  return attempt(() => (localStorage.setItem(prefix(owner) + name, JSON.stringify(record)), true)) ?? false;
}

/** Removes the record only if it holds `source`, since another tab may have written its own there. */
export function dropUnsent(owner, name, source) {
  if (readUnsent(owner, name)?.source === source) localStorage.removeItem(prefix(owner) + name);
}

export function claimReadersUnsent(owner) {
  for (const key of attempt(() => Object.keys(localStorage)) ?? []) {
    const name = key.startsWith(prefix("")) && key.slice(prefix("").length);
    const record = name && !readUnsent(owner, name) && readUnsent("", name);
    if (record && keepUnsent(owner, name, record)) localStorage.removeItem(key);
  }
}
