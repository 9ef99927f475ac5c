// What every screen shares: requests, saves that outlast a lost connection, and announcements.

import { element } from "./dom.js";

const meta = document.querySelector('meta[name="csrf"]');
// The cookie's name is the workspace's own, and one browser may serve several people.
const PREFIX = `outbox ${meta.dataset.cookie} ${meta.dataset.user} `;
const TIMEOUT = 20000;
const LONGEST_PAUSE = 5000;
const TRIES = 3;

/** The server said no. `data` is its answer, such as the current sentence with a 409. */
export class Refusal extends Error {
  constructor(status, data) {
    super(data?.error ?? gettext("The workbench could not do that."));
    this.status = status;
    this.data = data;
  }
}

/** Tell a screen reader. */
export function announce(text) {
  const region = document.getElementById("announcer");
  region.textContent = region.textContent === text ? `${text}\u00a0` : text;
}

/** Show a message at the top of the page. `level` is "", "warning" or "error". */
export function notify(text, level = "") {
  const notice = element("p", { class: `notice ${level}` }, text);
  document.getElementById("notices").append(notice);
  return notice;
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
  const cookie = document.cookie.split("; ").find((it) => it.startsWith(`${meta.dataset.cookie}=`));
  return request(url, {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-CSRFToken": cookie?.split("=")[1] ?? meta.content },
    body: JSON.stringify(body),
  });
}

async function request(url, options = {}) {
  let response, data;
  try {
    response = await fetch(url, { ...options, signal: AbortSignal.timeout(TIMEOUT) });
    const json = response.headers.get("Content-Type")?.includes("json");
    // A network's sign-in page answers 200 too, but not in JSON.
    data = json || response.ok ? await response.json() : null;
  } catch {
    show("lost");
    throw new Refusal(0, { error: gettext("The workbench cannot be reached.") });
  }
  show(response.status === 401 ? "signed out" : response.status > 500 ? "lost" : "");
  if (!response.ok) throw new Refusal(response.status, data);
  return data;
}

// The outbox. Each save has a key of its own in localStorage, so tabs cannot undo each other's.

const queue = [];
const failed = new Map();
let failure = null;
let trouble = "";
let sending = null;
let wake = () => {};
let lastStamp = 0;

/**
 * Post `body`, with a `change` id unless it has one, after all earlier saves. It is kept in the
 * browser and sent again until the server answers, even by a later page. Resolves with the answer,
 * or rejects with a Refusal. Waiting saves to the same URL were built on a refused one, so they are
 * refused with it. One that keeps making the server fail is rejected too, but stays in the browser
 * until it is tried again or discarded. So does a refused `text` that no page can put right.
 */
export function save(url, body = {}) {
  body = { change: changeId(), ...body };
  lastStamp = Math.max(Date.now(), lastStamp + 1);
  return new Promise((resolve, reject) => {
    // A screen that takes up its work after a reload saves again what the outbox has already.
    const waiting = queue.find((it) => it.body.change === body.change);
    if (waiting) Object.assign(waiting, { resolve, reject });
    else enqueue(keep({ key: `${PREFIX}${lastStamp} ${body.change}`, url, body, resolve, reject }));
  });
}

function keep(entry, failed = false) {
  try {
    localStorage.setItem(entry.key, JSON.stringify({ url: entry.url, body: entry.body, failed }));
  } catch {
    entry.unstored = true;
  }
  return entry;
}

/** How many saves the server has yet to acknowledge. */
export function pending() {
  return queue.length;
}

/** Resolves when nothing is waiting. Await it before loading what earlier saves may change. */
export async function flushed() {
  while (sending) await sending;
}

function enqueue(entry) {
  queue.push(entry);
  show(trouble);
  sending ??= drain();
}

async function drain() {
  for (let pause = 500; queue.length; ) {
    const [entry] = queue;
    try {
      const answer = await post(entry.url, entry.body);
      settle(entry).resolve(answer);
      pause = 500;
    } catch (refusal) {
      if (refusal.status === 500 && (entry.failures = (entry.failures ?? 0) + 1) >= TRIES) {
        const builtOnIt = ({ url, body }) => url === entry.url && body.sentence === entry.body.sentence;
        for (const it of queue.filter(builtOnIt)) setAside(keep(settle(it), true)).reject(refusal);
        pause = 500;
      } else if ([0, 401, 408, 429].includes(refusal.status) || refusal.status >= 500) {
        await new Promise((resolve) => setTimeout((wake = resolve), pause));
        pause = Math.min(2 * pause, LONGEST_PAUSE);
      } else {
        for (const it of queue.filter(({ url }) => url === entry.url)) {
          settle(it);
          const stranded = it.reject === report || [403, 404].includes(refusal.status);
          if (it.body.text && stranded) setAside(keep(it, true));
          it.reject(refusal);
        }
      }
    }
  }
  sending = null;
}

function settle(entry) {
  queue.splice(queue.indexOf(entry), 1);
  forget(entry);
  show(trouble);
  return entry;
}

function forget(entry) {
  if (!entry.unstored) localStorage.removeItem(entry.key);
}

/** Show a save that did not go through, until its author has decided what becomes of it. */
function setAside(entry) {
  failed.set(entry.key, entry);
  const decide = (action) => {
    const entries = [...failed.values()];
    failed.clear();
    failure.remove();
    entries.forEach(action);
    show(trouble);
  };
  const saved = () => notify(gettext("The change was saved. Reload the page to see it."));
  const again = () => decide((it) => enqueue(keep({ ...it, failures: 0, resolve: saved, reject: report })));
  const discard = () => confirm(gettext("Discard these changes for good?")) && decide(forget);
  const message = ngettext(
    "baat failed to save %s change. It is kept in this browser, and your other work is saved as usual.",
    "baat failed to save %s changes. They are kept in this browser, and your other work is saved as usual.",
    failed.size,
  );
  const listed = [...failed.values()].map(({ url, body }) => element("p", {}, `${url} ${JSON.stringify(body, null, 1)}`));
  const typed = new Map([...failed.values()].filter((it) => it.body.text).map((it) => [it.url, it.body.text]));
  failure?.remove();
  failure = element(
    "div",
    { id: "failed", class: "notice error stack" },
    element("p", {}, interpolate(message, [failed.size])),
    ...[...typed.values()].map((text) => element("p", { class: "language", dir: "auto" }, text)),
    element("details", {}, element("summary", {}, gettext("Details")), ...listed),
    element(
      "div",
      { class: "row" },
      element("button", { type: "button", onclick: again }, gettext("Try again")),
      element("button", { type: "button", onclick: discard }, gettext("Discard")),
    ),
  );
  document.getElementById("notices").append(failure);
  show(trouble);
  return entry;
}

function show(state) {
  trouble = state;
  const banner = document.getElementById("connection");
  const parts = [];
  if (state === "lost") parts.push(gettext("The connection to the workbench is lost."));
  if (state === "signed out") parts.push(gettext("You are signed out. Reload the page to sign in again."));
  if (state && queue.length) {
    const kept = ngettext(
      "%s change is kept in this browser, and will be saved as soon as possible.",
      "%s changes are kept in this browser, and will be saved as soon as possible.",
      queue.length,
    );
    parts.push(interpolate(kept, [queue.length]));
  }
  banner.hidden = !state;
  if (banner.textContent !== parts.join(" ")) banner.textContent = parts.join(" ");
  const status = document.getElementById("saving");
  if (queue.length) status.textContent = gettext("Saving…");
  else if (failed.size) status.textContent = gettext("Not all saved");
  else if (status.textContent) status.textContent = gettext("Saved");
}

function report(refusal) {
  const message = interpolate(gettext("A change that you made earlier could not be saved. %s"), [refusal.message]);
  const said = document.getElementById("notices").textContent.includes(message);
  if (refusal.status !== 500 && !said) notify(message, "error");
}

function resume() {
  for (const key of Object.keys(localStorage).filter((it) => it.startsWith(PREFIX)).sort()) {
    const entry = { ...JSON.parse(localStorage.getItem(key)), key, resolve() {}, reject: report };
    (entry.failed ? setAside : enqueue)(entry);
  }
}

addEventListener("online", () => wake());
addEventListener("beforeunload", (event) => {
  if ([...queue, ...failed.values()].some((entry) => entry.unstored)) event.preventDefault();
});
try {
  resume();
} catch {
  // Storage is switched off, so nothing was kept.
}
