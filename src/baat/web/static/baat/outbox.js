// Saves that outlast a lost connection. Each has a key of its own in localStorage, so tabs cannot undo each other's.

import { changeId, connection, post, session } from "./api.js";
import { notify, showConnection, showFailed } from "./notices.js";

// The cookie's name is the workspace's own, and one browser may serve several people.
const WORKSPACE = `outbox ${session.cookie} `;
const PREFIX = `${WORKSPACE}${session.user} `;
const LAST_SAVED = "last saved";
const LONGEST_PAUSE = 5000;
const TRIES = 3;
const CLOCK_ERROR = 5;

const queue = [];
const failed = [];
const lastSaves = [];
let sending = null;
let wake = () => {};
let lastStamp = 0;
let outdated = false;

/**
 * Post `body`, with a `change` id unless it has one, after all earlier saves. It is kept in the
 * browser and sent again until the server answers, even by a later page. Resolves with the answer,
 * or rejects with a Refusal. Waiting saves to the same URL were built on a refused one, so they are
 * refused with it. One that keeps making the server fail is rejected too, but stays in the browser
 * until it is tried again or discarded. So does a refused `text` that translates an `original`, or
 * that no page can put right.
 */
export function save(url, body = {}, original = "") {
  body = { change: changeId(), ...body };
  lastStamp = Math.max(Date.now(), lastStamp + 1);
  return new Promise((resolve, reject) => {
    // A screen that takes up its work after a reload saves again what the outbox has already.
    const waiting = queue.find((it) => it.body.change === body.change);
    if (waiting) Object.assign(waiting, { resolve, reject });
    else enqueue(keep({ key: `${PREFIX}${lastStamp} ${body.change}`, url, body, original, resolve, reject }));
  });
}

/** Resolves when nothing is waiting. Await it before loading what earlier saves may change. */
export async function flushed() {
  while (sending) await sending;
}

/**
 * For a page that comes with texts in its `fields`. `saveTyped` is called whenever it may be about to go.
 * If it was made before the saves of an earlier page, it is locked and loaded again, and the answer is false.
 */
export function guardTyping(fields, saveTyped) {
  lastSaves.push(saveTyped);
  if (!outdated) return true;
  for (const field of fields) field.readOnly = true;
  flushed().then(() => location.reload());
  return false;
}

function keep(entry) {
  const { key, url, body, original, reason } = entry;
  try {
    localStorage.setItem(key, JSON.stringify({ url, body, original, reason, failed: failed.includes(entry) }));
  } catch {
    entry.unstored = true;
  }
  return entry;
}

function forget(entry) {
  if (!entry.unstored) localStorage.removeItem(entry.key);
}

function enqueue(entry) {
  queue.push(entry);
  show();
  sending ??= drain();
}

async function drain() {
  for (let pause = 500; queue.length; ) {
    const [entry] = queue;
    const samePlace = () => queue.filter(({ url }) => url === entry.url);
    try {
      acknowledge(entry, await post(entry.url, entry.body));
      pause = 500;
    } catch (refusal) {
      const { status } = refusal;
      if (status === 500 && (entry.failures = (entry.failures ?? 0) + 1) >= TRIES) {
        for (const it of samePlace().filter(({ body }) => body.sentence === entry.body.sentence)) refuse(it, refusal, true);
        pause = 500;
      } else if ([0, 401, 408, 429].includes(status) || status >= 500) {
        await new Promise((resolve) => setTimeout((wake = resolve), pause));
        pause = Math.min(2 * pause, LONGEST_PAUSE);
      } else {
        // With 410 the server has put the text aside, and wants the later ones too.
        for (const it of status === 410 ? [entry] : samePlace()) {
          refuse(it, refusal, it.body.text && (it.original || it.reject === report || [403, 404].includes(status)));
        }
      }
    }
  }
  sending = null;
}

function acknowledge(entry, answer) {
  queue.splice(queue.indexOf(entry), 1);
  forget(entry);
  if (!entry.unstored) sessionStorage.setItem(LAST_SAVED, Date.now());
  show();
  entry.resolve(answer);
}

function refuse(entry, refusal, kept) {
  queue.splice(queue.indexOf(entry), 1);
  if (kept) {
    failed.push(Object.assign(entry, { reason: refusal.message }));
    keep(entry);
    showFailed(failed, decisions);
  } else forget(entry);
  show();
  if (!kept || entry.reject !== report) entry.reject(refusal);
}

function decide(action) {
  failed.splice(0).forEach(action);
  showFailed(failed, decisions);
  show();
}

const saved = () => notifyOnce(gettext("The change was saved. Reload the page to see it."));
const decisions = {
  retry: () => decide((it) => enqueue(keep({ ...it, failures: 0, resolve: saved, reject: report }))),
  discard: () => decide(forget),
};

function show() {
  showConnection(connection.trouble, queue);
  const status = document.getElementById("saving");
  if (queue.length) status.textContent = gettext("Saving…");
  else if (failed.length) status.textContent = gettext("Not all saved");
  else if (status.textContent) status.textContent = gettext("Saved");
}

function notifyOnce(message, level) {
  if (!document.getElementById("notices").textContent.includes(message)) notify(message, level);
}

function report(refusal) {
  notifyOnce(interpolate(gettext("A change that you made earlier could not be saved. %s"), [refusal.message]), "error");
}

function resume() {
  const keys = Object.keys(localStorage).filter((it) => it.startsWith(WORKSPACE));
  if (keys.length && !session.user) {
    notify(gettext("This browser holds work that is not saved yet. It is sent when its author signs in here."), "warning");
  }
  for (const key of keys.filter((it) => it.startsWith(PREFIX)).sort()) {
    const entry = { ...JSON.parse(localStorage.getItem(key)), key, resolve() {}, reject: report };
    if (entry.failed) failed.push(entry);
    else enqueue(entry);
  }
  showFailed(failed, decisions);
  show();
  // The last page lives on while this one is being made, and may have finished a save meanwhile.
  outdated = queue.length > 0 || sessionStorage.getItem(LAST_SAVED) > performance.timeOrigin + CLOCK_ERROR;
  sessionStorage.removeItem(LAST_SAVED);
}

const saveTyping = () => lastSaves.forEach((it) => it());
connection.onchange = show;
addEventListener("online", () => wake());
// Phones may give only the first two. Only the third is sure to come before the next page reads the outbox.
addEventListener("pagehide", saveTyping);
document.addEventListener("visibilitychange", saveTyping);
addEventListener("beforeunload", (event) => {
  saveTyping();
  if ([...queue, ...failed].some((entry) => entry.unstored)) event.preventDefault();
});
try {
  resume();
} catch {
  // Storage is switched off, so nothing was kept.
}
