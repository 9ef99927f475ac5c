// Shows background work as it goes, and reloads the page when it has ended.

import { get, post } from "./api.js";
import { element } from "./dom.js";
import { announce } from "./notices.js";

const POLL = 700;
const LIKELY_ENCODINGS = 3;
const region = document.getElementById("jobs");
const cards = new Map();
let busy = "busy" in region.dataset;
let touched = false;
let timer;

const isActive = (job) => job.state === "queued" || job.state === "running";

// The same lines of a file in each encoding. The first is baat's guess, and the rarer ones are folded away.
function encodingChoices(job) {
  const buttons = job.encodings.map(({ encoding, name, lines }, place) =>
    element(
      "button",
      { class: "encoding", onclick: () => update({ job: job.id, retry: true, encoding }) },
      element("strong", {}, name, ...(place ? [] : [" ", element("span", { class: "badge" }, gettext("Most likely"))])),
      ...lines.map((line) => element("span", { class: "language", dir: "auto" }, line)),
    ),
  );
  const others = buttons.splice(LIKELY_ENCODINGS);
  const summary = element("summary", {}, gettext("Other encodings"));
  return element(
    "div",
    { class: "stack" },
    element("p", {}, gettext("Choose the lines whose letters are right. If none are, save the file as UTF-8 and add it again.")),
    ...buttons,
    ...(others.length ? [element("details", {}, summary, element("div", { class: "stack" }, ...others))] : []),
  );
}

function card(job, manager) {
  const title = element("strong", {}, job.label, " ", element("bdi", {}, job.subject));
  if (!isActive(job)) title.append(" ", element("span", { class: "badge" }, job.status));
  const head = element("div", { class: "row spread" }, title);
  const node = element("div", { class: "card job" }, head);
  if (isActive(job)) {
    const bar = element("progress", job.total ? { max: job.total, value: job.done } : {});
    bar.setAttribute("aria-label", job.label);
    head.append(element("span", { class: "muted" }, job.step || job.status));
    node.append(bar);
  } else if (manager) {
    const button = (label, retry) =>
      element("button", { class: "quiet", onclick: () => update({ job: job.id, retry }) }, label);
    const retry = job.error && !job.encodings ? [button(gettext("Try again"), true)] : [];
    head.append(element("span", {}, ...retry, button(gettext("Dismiss"), false)));
  }
  if (job.error) node.append(element("p", { class: job.encodings ? "notice" : "notice error", role: "alert" }, job.error));
  if (job.encodings && manager) node.append(encodingChoices(job));
  if (job.notes.length) node.append(element("ul", {}, ...job.notes.map((it) => element("li", {}, it))));
  return node;
}

function render({ jobs, manager }) {
  // A card that has not changed stays, and so does the focus in it.
  for (const job of jobs) {
    const [state, old] = [JSON.stringify(job), cards.get(job.id)];
    if (old?.state === state) continue;
    const node = card(job, manager);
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
    if (!touched) location.replace(location.pathname + location.search);
  }
}

async function update(action) {
  clearTimeout(timer);
  try {
    render(await (action ? post(region.dataset.url, action) : get(region.dataset.url)));
    if (!busy) return;
  } catch (refusal) {
    if (refusal.status === 404 && !action) return;
  }
  timer = setTimeout(update, POLL);
}

// A reload must not empty a form that someone has begun to fill, nor cancel a page that is slow to come.
for (const event of ["input", "beforeunload"]) addEventListener(event, () => (touched = true));
update();
