// Requests that never put an error page, or a sign-in page, where a result belongs.

export class RequestError extends Error {
  /** `status` is 0 when nothing came back. `detail` is the server's own explanation, if it gave one. */
  constructor(status, detail = "") {
    super(detail || `The request failed with status ${status}.`);
    this.status = status;
    this.detail = detail;
  }
}

/** A GET, or a POST of `fields`, in which an array is a repeated field. Resolves to JSON, or else to HTML. */
export async function request(url, fields, options = {}) {
  const headers = { Accept: "application/json" };
  let body;
  if (fields) {
    headers["X-CSRFToken"] = window.academy.csrfToken();
    body = new FormData();
    for (const [name, value] of Object.entries(fields)) for (const item of [value].flat()) body.append(name, item);
  }
  let response, text;
  try {
    response = await fetch(url, { method: body ? "POST" : "GET", headers, body, ...options });
    text = await response.text();
  } catch (error) {
    throw error.name === "AbortError" ? error : new RequestError(0);
  }
  window.academy.announce(response);
  const type = response.headers.get("Content-Type") ?? "";
  if (response.redirected) throw new RequestError(403);
  if (!response.ok) {
    const explained = type.startsWith("text/plain") && (response.status < 500 || response.status === 503);
    throw new RequestError(response.status, explained ? text : "");
  }
  // A whole page with status 200 comes from a proxy or a captive portal.
  if (/^\s*<(!doctype|html)/i.test(text)) throw new RequestError(0);
  return type.startsWith("application/json") ? JSON.parse(text) : text;
}

/** `crypto.randomUUID` is withheld over plain HTTP, and this is not. */
export function randomId() {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(16).padStart(8, "0")).join("");
}
