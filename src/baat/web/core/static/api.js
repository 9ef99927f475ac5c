// Requests to the workbench.

const meta = document.querySelector('meta[name="csrf"]');
const TIMEOUT = 20000;

/** The name of the workspace's `cookie`, the id of the page's `author`, and the URL of its `project`. */
export const session = meta.dataset;

/** `trouble` is "", "lost" or "signed out", as the last request found it. */
export const connection = { trouble: "", onchange() {} };

/** The server said no. `data` is its answer. */
export class Refusal extends Error {
  constructor(status, data) {
    super(data?.error ?? gettext("The workbench could not do that."));
    this.status = status;
    this.data = data;
  }
}

/** Names a change, so that the server applies it once however often it is sent. */
export function changeId() {
  // randomUUID is missing on a local network without TLS.
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function get(url, parameters = {}) {
  const address = new URL(url, location.href);
  for (const [name, value] of Object.entries(parameters)) {
    if (value != null) address.searchParams.set(name, value);
  }
  return request(address);
}

/** Sent once. People's work goes through `save` instead. */
export function post(url, body = {}) {
  // Signing in again in another tab changes the token.
  const cookie = document.cookie.split("; ").find((it) => it.startsWith(`${session.cookie}=`));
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
    response = await fetch(url, { ...options, headers, signal: AbortSignal.timeout(TIMEOUT) });
    const json = response.headers.get("Content-Type")?.includes("json");
    // A network's sign-in page answers 200 too, but not in JSON.
    data = json || response.ok ? await response.json() : null;
  } catch {
    found("lost");
    throw new Refusal(0, { error: gettext("The workbench cannot be reached.") });
  }
  found(response.status === 401 ? "signed out" : response.status > 500 ? "lost" : "");
  if (!response.ok) throw new Refusal(response.status, data);
  return data;
}

function found(trouble) {
  connection.trouble = trouble;
  connection.onchange();
}
