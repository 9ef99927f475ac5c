// HTTP requests to the workbench's server, with JSON bodies.

const meta = document.querySelector('meta[name="csrf"]');
const TIMEOUT_MS = 20000;

/** The name of the workspace's `cookie`, the id of the page's `author`, and the URL of its `project`. */
export const session = meta.dataset;

/** The result of the last request: `trouble` is "" (no problem), "lost" or "signed out". */
export const connection = { trouble: "", onchange() {} };

/** A failed request. `status` is the HTTP status, or 0 if there was no answer. `data` is the server's answer. */
export class Refusal extends Error {
  constructor(status, data) {
    super(data?.error ?? gettext("The workbench could not do that."));
    this.status = status;
    this.data = data;
  }
}

/** Return a random id for a change (an idempotency key). The server applies each id only once. */
export function changeId() {
  // Browsers do not offer crypto.randomUUID on a local network without HTTPS.
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Send a GET request. Parameters that are `null` or `undefined` are left out. */
export function get(url, parameters = {}) {
  const address = new URL(url, location.href);
  for (const [name, value] of Object.entries(parameters)) {
    if (value != null) address.searchParams.set(name, value);
  }
  return request(address);
}

/** Send a POST request once. To save a user's work, use `save` in outbox.js, which retries. */
export function post(url, body = {}) {
  // Read the CSRF token from the cookie each time, because signing in again in another tab changes it.
  const cookie = document.cookie.split("; ").find((entry) => entry.startsWith(`${session.cookie}=`));
  return request(url, {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-CSRFToken": cookie?.split("=")[1] ?? meta.content },
    body: JSON.stringify(body),
  });
}

async function request(url, options = {}) {
  let response, data;
  try {
    // Another person may sign in from another tab. The server then refuses this page's requests.
    const headers = { ...options.headers, "X-Author": session.author };
    response = await fetch(url, { ...options, headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
    const isJson = response.headers.get("Content-Type")?.includes("json");
    // The sign-in page of a Wi-Fi network also answers 200. It is not JSON, so it counts as a lost connection.
    data = isJson || response.ok ? await response.json() : null;
  } catch {
    setConnectionTrouble("lost");
    throw new Refusal(0, { error: gettext("The workbench cannot be reached.") });
  }
  setConnectionTrouble(response.status === 401 ? "signed out" : response.status > 500 ? "lost" : "");
  if (!response.ok) throw new Refusal(response.status, data);
  return data;
}

function setConnectionTrouble(trouble) {
  connection.trouble = trouble;
  connection.onchange();
}
