// Shows the progress of background jobs, and reloads the page when they have ended.

import { get, post } from "./api.js";
import { element } from "./dom.js";
import { announce } from "./notices.js";

const POLL_INTERVAL_MS = 700;
const VISIBLE_ENCODINGS = 3;
const region = document.getElementById("jobs");
const cards = new Map();
let busy = "busy" in region.dataset;
let mustNotReload = false;
let timer;

const isActive = (job) => job.state === "queued" || job.state === "running";

/**
 * Return a button for each encoding, with the same lines of the file decoded in it. The first is baat's guess. The
 * less likely ones are in a collapsed section.
 */
function encodingChoices(job) {
  const buttons = job.encodings.map(({ encoding, name, lines }, rank) =>
    element(
      "button",
      { class: "encoding", onclick: () => update({ job: job.id, retry: true, encoding }) },
      element("strong", {}, name, ...(rank ? [] : [" ", element("span", { class: "badge" }, gettext("Most likely"))])),
      ...lines.map((line) => element("span", { class: "language", dir: "auto" }, line)),
    ),
  );
  const others = buttons.splice(VISIBLE_ENCODINGS);
  const summary = element("summary", {}, gettext("Other encodings"));
  return element(
    "div",
    { class: "stack" },
    element(
      "p",
      {},
      gettext("Choose the lines whose letters are right. If none are, save the file as UTF-8 and add it again."),
    ),
    ...buttons,
    ...(others.length ? [element("details", {}, summary, element("div", { class: "stack" }, ...others))] : []),
  );
}

/** Return the element that shows one job. Only a `manager` gets the buttons to retry or dismiss it. */
function jobCard(job, manager) {
  const title = element("strong", {}, job.label, " ", element("bdi", {}, job.subject));
  if (!isActive(job)) title.append(" ", element("span", { class: "badge" }, job.status));
  const header = element("div", { class: "row spread" }, title);
  const node = element("div", { class: "card job" }, header);
  if (isActive(job)) {
    const bar = element("progress", job.total ? { max: job.total, value: job.done } : {});
    bar.setAttribute("aria-label", job.label);
    header.append(element("span", { class: "muted" }, job.step || job.status));
    node.append(bar);
  } else if (manager) {
    const button = (label, retry) =>
      element("button", { class: "quiet", onclick: () => update({ job: job.id, retry }) }, label);
    const retry = job.error && !job.encodings ? [button(gettext("Try again"), true)] : [];
    header.append(element("span", {}, ...retry, button(gettext("Dismiss"), false)));
  }
  if (job.error)
    node.append(element("p", { class: job.encodings ? "notice" : "notice error", role: "alert" }, job.error));
  if (job.encodings && manager) node.append(encodingChoices(job));
  if (job.notes.length) node.append(element("ul", {}, ...job.notes.map((note) => element("li", {}, note))));
  return node;
}

function render({ jobs, manager }) {
  // Only the cards that have changed are replaced, so the others keep the keyboard focus.
  for (const job of jobs) {
    const state = JSON.stringify(job);
    const old = cards.get(job.id);
    if (old?.state === state) continue;
    const node = jobCard(job, manager);
    if (old) old.node.replaceWith(node);
    else region.append(node);
    cards.set(job.id, { state, node });
  }
  for (const [id, { node }] of cards) {
    if (jobs.some((job) => job.id === id)) continue;
    node.remove();
    cards.delete(id);
  }
  const wasBusy = busy;
  busy = jobs.some(isActive);
  if (wasBusy && !busy) {
    announce(gettext("The work in the background has ended."));
    if (!mustNotReload) location.replace(location.pathname + location.search);
  }
}

/** Send `action` if there is one, show the state of the jobs, and poll again while a job is active. */
async function update(action) {
  clearTimeout(timer);
  try {
    render(await (action ? post(region.dataset.url, action) : get(region.dataset.url)));
    if (!busy) return;
  } catch (refusal) {
    if (refusal.status === 404 && !action) return;
  }
  timer = setTimeout(update, POLL_INTERVAL_MS);
}

// An automatic reload must not empty a form that the user is filling in, or cancel a link that is still loading.
for (const event of ["input", "beforeunload"]) addEventListener(event, () => (mustNotReload = true));
update();
