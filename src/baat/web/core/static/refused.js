// Edits that were not saved. Every page shows them, with their content, until their author decides.

import { get, post, session } from "./api.js";
import { element } from "./dom.js";
import { fileButton, summaryOf } from "./notices.js";
import { flushed, forget, outbox, queue, reload, save, stuck } from "./outbox.js";

const region = document.getElementById("refused");
const button = (label, onclick, style) => element("button", { type: "button", class: style, onclick }, label);
let onServer = [];
let drawn = "";
let loading = 0;

const edits = () => [...onServer, ...stuck];

async function load() {
  const turn = ++loading;
  await flushed();
  if (turn !== loading) return;
  // If this fails, the server still has them, and the next page shows them.
  const answer = await get(region.dataset.url).catch(() => null);
  if (answer && turn === loading) onServer = answer.edits;
  draw();
}

async function applyAgain(some) {
  const sent = some.map(({ url, body }) => save(url, body, { summary: body.summary }));
  some.filter((edit) => stuck.includes(edit)).forEach(forget);
  onServer = onServer.filter((edit) => !some.includes(edit));
  draw();
  if ((await Promise.allSettled(sent)).some(({ status }) => status === "fulfilled")) decided();
}

async function discard(some) {
  const keys = some.filter((edit) => onServer.includes(edit)).map(({ key }) => key);
  // The banner tells of a lost connection, and the cards stay.
  const answer = keys.length ? await post(region.dataset.url, { discard: keys }).catch(() => null) : { edits: onServer };
  if (!answer) return;
  onServer = answer.edits;
  some.filter((edit) => stuck.includes(edit)).forEach(forget);
  draw();
  decided();
}

/** The page is loaded again, unless a screen cancels the event "decided" and updates itself. */
function decided() {
  if (outbox.dispatchEvent(new Event("decided", { cancelable: true }))) reload();
}

/** The edits of one place, such as a sentence, are decided together. */
function card(some) {
  const distinct = (name) => [...new Set(some.map((edit) => edit[name]).filter(Boolean))];
  const text = (content) => element("p", { class: "language", dir: "auto" }, content);
  const current = distinct("current");
  const again = some.some(({ overrides }) => overrides) ? gettext("Apply my change") : gettext("Try again");
  const elsewhere = !session.project || !some[0].url.startsWith(session.project);
  const place = [elsewhere && some[0].project, summaryOf(some[0]).place].filter(Boolean).join(" · ");
  return element(
    "section",
    { class: "notice error stack refused-edit", "aria-label": gettext("Not saved") },
    element("h2", {}, gettext("Not saved"), place && " · ", element("bdi", {}, place)),
    ...distinct("reason").map((reason) => element("p", {}, reason)),
    element("div", {}, element("strong", {}, gettext("Your change")), ...some.map((edit) => text(summaryOf(edit).text))),
    current.length > 0 && element("div", {}, element("strong", {}, gettext("The other version")), ...current.map(text)),
    element(
      "div",
      { class: "row" },
      button(again, () => applyAgain(some), "primary"),
      button(gettext("Discard my change"), () => discard(some)),
      fileButton(edits),
    ),
  );
}

function draw() {
  const status = document.getElementById("saving");
  if (queue.length) status.textContent = gettext("Saving…");
  else if (edits().length) status.textContent = gettext("Not all saved");
  else if (status.textContent) status.textContent = gettext("Saved");
  // Drawing the same cards again would take a button from under a finger or the focus.
  const keys = edits().map(({ key }) => key).join();
  if (keys === drawn) return;
  drawn = keys;
  const places = new Map();
  for (const edit of edits()) {
    const place = `${edit.url} ${summaryOf(edit).place}`;
    places.set(place, [...(places.get(place) ?? []), edit]);
  }
  const discardAll = () => confirm(gettext("Discard these changes for good?")) && discard(edits());
  region.replaceChildren(...[...places.values()].map(card));
  if (places.size > 1) region.append(button(gettext("Discard all"), discardAll));
}

outbox.addEventListener("refusal", load);
outbox.addEventListener("change", draw);
// A later edit may have replaced a refused one.
outbox.addEventListener("saved", () => onServer.length && load());
draw();
if ("any" in region.dataset) load();
