// Shows the edits that the server refused. They appear on every page until their author retries or discards them.

import { get, post, session } from "./api.js";
import { element } from "./dom.js";
import { fileButton, summaryOf } from "./notices.js";
import { flushed, forget, outbox, queue, reload, save, stuck } from "./outbox.js";

const region = document.getElementById("refused");
const button = (label, onclick, style) => element("button", { type: "button", class: style, onclick }, label);
let serverEdits = [];
let drawnKeys = "";
let latestRequest = 0;

const refusedEdits = () => [...serverEdits, ...stuck];

/** Fetch the refused edits that the server has stored. Only the latest request is used. */
async function load() {
  const request = ++latestRequest;
  await flushed();
  if (request !== latestRequest) return;
  // If this fails, the server still has them, and the next page shows them.
  const answer = await get(region.dataset.url).catch(() => null);
  if (answer && request === latestRequest) serverEdits = answer.edits;
  draw();
}

async function applyAgain(group) {
  const requests = group.map(({ url, body }) => save(url, body, { summary: body.summary }));
  group.filter((edit) => stuck.includes(edit)).forEach(forget);
  serverEdits = serverEdits.filter((edit) => !group.includes(edit));
  draw();
  if ((await Promise.allSettled(requests)).some(({ status }) => status === "fulfilled")) updatePage();
}

async function discard(group) {
  const keys = group.filter((edit) => serverEdits.includes(edit)).map(({ key }) => key);
  // If the request fails, the cards stay. The connection banner already shows the error.
  const answer = keys.length
    ? await post(region.dataset.url, { discard: keys }).catch(() => null)
    : { edits: serverEdits };
  if (!answer) return;
  serverEdits = answer.edits;
  group.filter((edit) => stuck.includes(edit)).forEach(forget);
  draw();
  updatePage();
}

/** Reload the page, unless the screen cancels the event "decided" and updates itself. */
function updatePage() {
  if (outbox.dispatchEvent(new Event("decided", { cancelable: true }))) reload();
}

/**
 * Return the card for a group of edits to one place, such as a sentence. They are retried or discarded together.
 */
function card(group) {
  const distinct = (name) => [...new Set(group.map((edit) => edit[name]).filter(Boolean))];
  const paragraph = (content) => element("p", { class: "language", dir: "auto" }, content);
  const current = distinct("current");
  const retryLabel = group.some(({ overrides }) => overrides) ? gettext("Apply my change") : gettext("Try again");
  const isStale = group.every(({ stale }) => stale);
  const isFromOtherProject = !session.project || !group[0].url.startsWith(session.project);
  const place = [isFromOtherProject && group[0].project, summaryOf(group[0]).place].filter(Boolean).join(" · ");
  return element(
    "section",
    { class: "notice error stack refused-edit", "aria-label": gettext("Not saved") },
    element("h2", {}, gettext("Not saved"), place && " · ", element("bdi", {}, place)),
    ...distinct("reason").map((reason) => element("p", {}, reason)),
    element(
      "div",
      {},
      element("strong", {}, gettext("Your change")),
      ...group.map((edit) => paragraph(summaryOf(edit).text)),
    ),
    current.length > 0 &&
      element("div", {}, element("strong", {}, gettext("The other version")), ...current.map(paragraph)),
    isStale && element("p", {}, gettext("If you still want this change, make it again on the new version.")),
    element(
      "div",
      { class: "row" },
      !isStale && button(retryLabel, () => applyAgain(group), "primary"),
      button(gettext("Discard my change"), () => discard(group)),
      fileButton(refusedEdits),
    ),
  );
}

function draw() {
  const status = document.getElementById("saving");
  if (queue.length) status.textContent = gettext("Saving…");
  else if (refusedEdits().length) status.textContent = gettext("Not all saved");
  else if (status.textContent) status.textContent = gettext("Saved");
  // Do not redraw unchanged cards, because that would replace a button that is pressed or has the focus.
  const keys = refusedEdits()
    .map(({ key }) => key)
    .join();
  if (keys === drawnKeys) return;
  drawnKeys = keys;
  const places = new Map();
  for (const edit of refusedEdits()) {
    const place = `${edit.url} ${summaryOf(edit).place}`;
    places.set(place, [...(places.get(place) ?? []), edit]);
  }
  const discardAll = () => confirm(gettext("Discard these changes for good?")) && discard(refusedEdits());
  region.replaceChildren(...[...places.values()].map(card));
  if (places.size > 1) region.append(button(gettext("Discard all"), discardAll));
}

outbox.addEventListener("refusal", load);
outbox.addEventListener("change", draw);
// A later edit may have replaced a refused one.
outbox.addEventListener("saved", () => serverEdits.length && load());
draw();
if ("any" in region.dataset) load();
