// The outbox: a queue through which all edits reach the server, so that no work is lost when offline.
//
// Edits are sent in order. Each stays in localStorage until the server has saved it, or has stored it as a refused
// edit (see refused.js).

import { changeId, connection, post, session } from "./api.js";
import { notify, showConnection } from "./notices.js";

// Each edit has its own storage key, so that one tab never overwrites the edits of another.
const PREFIX = `outbox ${session.author} `;
// The previous release of baat stored unsent edits under this prefix.
const OLD_PREFIX = `outbox ${session.cookie} ${session.author.split("-")[0]} `;
const LAST_SAVED = "last saved";
const MAX_RETRY_DELAY_MS = 5000;
const CLOCK_TOLERANCE_MS = 5;

/** The edits that wait to be sent. */
export const queue = [];
/** Refused edits that the server could not store, for example if too large. They stay until they are discarded. */
export const stuck = [];
/** Fires "change" whenever one of the two lists changes, and "saved" or "refusal" after each answer. */
export const outbox = new EventTarget();

const lastEditOfField = new Map();
const saveCallbacks = [];
let sending = null;
let retryNow = () => {};
let lastTimestamp = 0;
let pageIsOutdated = false;

/**
 * Post `body` after all earlier edits. Retry until the server answers, even after the user opens another page.
 * Resolve with the answer, or reject with a Refusal. `body` must include what the user saw, so that the server can
 * detect a conflict.
 *
 * `summary` is `{place, text}`, which the user sees if the edit is refused. It is `null` for an action that has no
 * text worth keeping. `field` is any object that identifies one input of this page. A later edit of a field
 * includes the earlier ones, so only its last refused edit is shown.
 */
export function save(url, body, { summary, field }) {
  body = { replaces: lastEditOfField.get(field), ...body, summary, change: changeId() };
  if (field) lastEditOfField.set(field, body.change);
  lastTimestamp = Math.max(Date.now(), lastTimestamp + 1);
  return new Promise((resolve, reject) => {
    const entry = { key: `${PREFIX}${lastTimestamp} ${body.change}`, url, body, resolve, reject };
    try {
      localStorage.setItem(entry.key, JSON.stringify({ url, body }));
    } catch {
      entry.unstored = true;
    }
    enqueue(entry);
  });
}

/** Resolve when the queue is empty. Await this before loading data that the queued edits may change. */
export async function flushed() {
  while (sending) await sending;
}

/** Reload the page, after all queued edits are sent. */
export async function reload() {
  await flushed();
  location.reload();
}

/**
 * Protect the text that a user types into `fields`. `saveTyped` is called whenever the page may be about to close.
 *
 * If the server rendered this page before the edits of an earlier page were saved, the fields show old text. They
 * are then made read-only, the page is reloaded, and the result is false.
 */
export function guardTyping(fields, saveTyped) {
  saveCallbacks.push(saveTyped);
  if (!pageIsOutdated) return true;
  for (const field of fields) field.readOnly = true;
  reload();
  return false;
}

/** Remove an edit from the browser's storage, and from `stuck` if it is there. */
export function forget(entry) {
  if (stuck.includes(entry)) stuck.splice(stuck.indexOf(entry), 1);
  if (!entry.unstored) localStorage.removeItem(entry.key);
  notifyListeners();
}

function enqueue(entry) {
  queue.push(entry);
  notifyListeners();
  sending ??= sendAll();
}

/** Send the queued edits in order. After a failure, wait and retry with exponential backoff. */
async function sendAll() {
  for (let delay = 500; queue.length;) {
    if (await send(queue[0])) delay = 500;
    else {
      await new Promise((resolve) => setTimeout((retryNow = resolve), delay));
      delay = Math.min(2 * delay, MAX_RETRY_DELAY_MS);
    }
  }
  sending = null;
}

/** Send one edit. Resolve to false if it must be sent again later. */
async function send(entry) {
  try {
    const answer = await post(entry.url, entry.body);
    if (!entry.unstored) sessionStorage.setItem(LAST_SAVED, Date.now());
    forget(queue.shift());
    outbox.dispatchEvent(new Event("saved"));
    if (answer.outdated) reload();
    else entry.resolve(answer);
  } catch (refusal) {
    const storedOnServer = refusal.data?.refused;
    if (!storedOnServer && ([0, 401, 408, 429].includes(refusal.status) || refusal.status >= 500)) return false;
    queue.shift();
    if (storedOnServer) forget(entry);
    else stuck.push(Object.assign(entry, { reason: refusal.message }));
    notifyListeners();
    outbox.dispatchEvent(new Event("refusal"));
    entry.reject(refusal);
  }
  return true;
}

function notifyListeners() {
  showConnection(connection.trouble, queue);
  outbox.dispatchEvent(new Event("change"));
}

/** Queue the edits that earlier pages left in localStorage. */
function resumeStoredEdits() {
  const keys = Object.keys(localStorage).sort();
  if (!session.author && keys.some((key) => key.startsWith("outbox "))) {
    notify(
      gettext("This browser holds work that is not saved yet. It is sent when its author signs in here."),
      "warning",
    );
  }
  for (const prefix of [OLD_PREFIX, PREFIX]) {
    for (const key of keys.filter((name) => name.startsWith(prefix))) {
      const stored = JSON.parse(localStorage.getItem(key));
      if (stored) enqueue({ ...stored, key, resolve() {}, reject() {} });
    }
  }
  // The previous page still runs while the server renders this one, so it may have saved an edit meanwhile.
  pageIsOutdated = queue.length > 0 || sessionStorage.getItem(LAST_SAVED) > performance.timeOrigin + CLOCK_TOLERANCE_MS;
  sessionStorage.removeItem(LAST_SAVED);
}

const saveAllTyped = () => saveCallbacks.forEach((saveTyped) => saveTyped());
connection.onchange = notifyListeners;
addEventListener("online", () => retryNow());
// All three events are needed. Phones may fire only "pagehide" and "visibilitychange". Only "beforeunload" is
// sure to fire before the next page reads the outbox.
addEventListener("pagehide", saveAllTyped);
document.addEventListener("visibilitychange", saveAllTyped);
addEventListener("beforeunload", (event) => {
  saveAllTyped();
  if ([...queue, ...stuck].some((entry) => entry.unstored)) event.preventDefault();
});
try {
  resumeStoredEdits();
} catch {
  // The browser's storage is disabled, so there are no stored edits.
}
