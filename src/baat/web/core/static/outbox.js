// The one way that edits reach the server. They are sent in order, and kept in localStorage until
// the server has either saved them or kept them as refused (see refused.js).

import { changeId, connection, post, session } from "./api.js";
import { notify, showConnection } from "./notices.js";

// Each edit has a key of its own, so that tabs never overwrite each other's.
const PREFIX = `outbox ${session.author} `;
// What the previous release left unsent is stored under the name of the workspace's cookie.
const OLD_PREFIX = `outbox ${session.cookie} ${session.author.split("-")[0]} `;
const LAST_SAVED = "last saved";
const LONGEST_PAUSE = 5000;
const CLOCK_ERROR = 5;

/** The edits that wait to be sent. */
export const queue = [];
/** Those that the server would not even keep, such as one that is too large. They stay here until discarded. */
export const stuck = [];
/** Fires "change" whenever one of the two lists changes, and "saved" or "refusal" after each answer. */
export const outbox = new EventTarget();

const lastEditIn = new Map();
const lastSaves = [];
let sending = null;
let wake = () => {};
let lastStamp = 0;
let outdated = false;

/**
 * Post `body` after all earlier edits, and again until the server answers, even from a later page.
 * Resolves with the answer, or rejects with a Refusal. The body must name what the person saw.
 *
 * `summary` is `{place, text}`: what the person is shown if the edit is refused. It is `null` for an
 * action with no content to keep. `field` is anything that stands for one input of this page: its
 * later edits contain its earlier ones, so only the last refused one is shown.
 */
export function save(url, body, { summary, field }) {
  body = { replaces: lastEditIn.get(field), ...body, summary, change: changeId() };
  if (field) lastEditIn.set(field, body.change);
  lastStamp = Math.max(Date.now(), lastStamp + 1);
  return new Promise((resolve, reject) => {
    const entry = { key: `${PREFIX}${lastStamp} ${body.change}`, url, body, resolve, reject };
    try {
      localStorage.setItem(entry.key, JSON.stringify({ url, body }));
    } catch {
      entry.unstored = true;
    }
    enqueue(entry);
  });
}

/** Resolves when nothing is waiting. Await it before loading what earlier edits may change. */
export async function flushed() {
  while (sending) await sending;
}

/** Show the page as it is on the server, once nothing is waiting. */
export async function reload() {
  await flushed();
  location.reload();
}

/**
 * For a page that comes with texts in its `fields`. `saveTyped` is called whenever it may be about to go.
 * If it was made before the saves of an earlier page, it is locked and loaded again, and the answer is false.
 */
export function guardTyping(fields, saveTyped) {
  lastSaves.push(saveTyped);
  if (!outdated) return true;
  for (const field of fields) field.readOnly = true;
  reload();
  return false;
}

/** Forget an edit that is `stuck`. */
export function forget(entry) {
  if (stuck.includes(entry)) stuck.splice(stuck.indexOf(entry), 1);
  if (!entry.unstored) localStorage.removeItem(entry.key);
  changed();
}

function enqueue(entry) {
  queue.push(entry);
  changed();
  sending ??= drain();
}

async function drain() {
  for (let pause = 500; queue.length; ) {
    if (await send(queue[0])) pause = 500;
    else {
      await new Promise((resolve) => setTimeout((wake = resolve), pause));
      pause = Math.min(2 * pause, LONGEST_PAUSE);
    }
  }
  sending = null;
}

/** Resolves to false if the edit must be sent again later. */
async function send(entry) {
  try {
    const answer = await post(entry.url, entry.body);
    if (!entry.unstored) sessionStorage.setItem(LAST_SAVED, Date.now());
    forget(queue.shift());
    outbox.dispatchEvent(new Event("saved"));
    if (answer.outdated) reload();
    else entry.resolve(answer);
  } catch (refusal) {
    const kept = refusal.data?.refused;
    if (!kept && ([0, 401, 408, 429].includes(refusal.status) || refusal.status >= 500)) return false;
    queue.shift();
    if (kept) forget(entry);
    else stuck.push(Object.assign(entry, { reason: refusal.message }));
    changed();
    outbox.dispatchEvent(new Event("refusal"));
    entry.reject(refusal);
  }
  return true;
}

function changed() {
  showConnection(connection.trouble, queue);
  outbox.dispatchEvent(new Event("change"));
}

function resume() {
  const keys = Object.keys(localStorage).sort();
  if (!session.author && keys.some((key) => key.startsWith("outbox "))) {
    notify(gettext("This browser holds work that is not saved yet. It is sent when its author signs in here."), "warning");
  }
  for (const prefix of [OLD_PREFIX, PREFIX]) {
    for (const key of keys.filter((name) => name.startsWith(prefix))) {
      const stored = JSON.parse(localStorage.getItem(key));
      if (stored) enqueue({ ...stored, key, resolve() {}, reject() {} });
    }
  }
  // The last page lives on while this one is being made, and may have finished a save meanwhile.
  outdated = queue.length > 0 || sessionStorage.getItem(LAST_SAVED) > performance.timeOrigin + CLOCK_ERROR;
  sessionStorage.removeItem(LAST_SAVED);
}

const saveTyping = () => lastSaves.forEach((saveTyped) => saveTyped());
connection.onchange = changed;
addEventListener("online", () => wake());
// Phones may give only the first two. Only the third is sure to come before the next page reads the outbox.
addEventListener("pagehide", saveTyping);
document.addEventListener("visibilitychange", saveTyping);
addEventListener("beforeunload", (event) => {
  saveTyping();
  if ([...queue, ...stuck].some((entry) => entry.unstored)) event.preventDefault();
});
try {
  resume();
} catch {
  // Storage is switched off, so nothing was kept.
}
