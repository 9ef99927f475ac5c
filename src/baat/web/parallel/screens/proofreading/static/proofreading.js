// The changes that are offered for a document's sentences, and splitting, joining and dropping them.

import { get } from "../core/api.js";
import { element, fill, isolated } from "../core/dom.js";
import { announce } from "../core/notices.js";
import { reload } from "../core/outbox.js";
import { palette } from "../core/palette.js";
import { commit, fields, replace, send } from "../parallel/segments.js";

const REASONS = {
  "look-alikes": gettext("look-alike letter"),
  normalisation: gettext("Unicode form"),
  apostrophes: gettext("apostrophe"),
  diacritics: gettext("diacritics"),
};
const root = document.getElementById("proofreading");
const acceptAll = document.getElementById("accept-all");
const summary = document.getElementById("offer-count");
const advice = summary.textContent;
const letters = JSON.parse(document.getElementById("letters").textContent);
const offers = new Map(fields.map((it) => [it, { changes: [], node: element("div", { class: "offers" }) }]));
let tools;
let reshaping = false;

async function fetchOffers(some) {
  const ids = some.map((it) => it.dataset.id).join();
  // Without them the text can still be corrected, and a lost connection is shown anyway.
  const { sentences } = await get(root.dataset.offered, { ids }).catch(() => ({ sentences: [] }));
  for (const { id, text, changes } of sentences) {
    const field = document.getElementById(`segment-${id}`);
    if (field.value === text) show(field, changes);
  }
}

function show(field, changes) {
  const offer = offers.get(field);
  if (JSON.stringify(changes) === JSON.stringify(offer.changes)) return;
  const focused = offer.node.contains(document.activeElement);
  offer.changes = changes;
  offer.node.replaceChildren(...changes.map((change) => button(field, change)));
  if (focused) (offer.node.firstChild ?? field).focus();
  const count = [...offers.values()].reduce((sum, it) => sum + it.changes.length, 0);
  const message = ngettext("%s change is offered on this page.", "%s changes are offered on this page.", count);
  summary.textContent = count ? interpolate(message, [count]) : advice;
  acceptAll.hidden = !count;
}

function button(field, change) {
  const reason = REASONS[change.kind] ?? "";
  const values = { old: isolated(change.old), new: isolated(change.new), reason };
  const label = fill(gettext("Change %(old)s to %(new)s (%(reason)s)"), values);
  return element(
    "button",
    { type: "button", "aria-label": label, onclick: () => accept(field, [change]) },
    element("del", { class: "language" }, change.old),
    element("ins", { class: "language" }, change.new),
    element("small", {}, reason),
  );
}

function accept(field, accepted) {
  const text = [...field.value]; // The server counts code points.
  const left = [];
  let shift = 0;
  for (const change of offers.get(field).changes) {
    const [start, stop] = [change.start + shift, change.stop + shift];
    if (accepted.includes(change)) {
      const removed = text.splice(start, stop - start, ...change.new);
      shift += [...change.new].length - removed.length;
    } else left.push({ ...change, start, stop });
  }
  replace(field, text.join(""));
  show(field, left);
}

/** `describe` gives the request, and the text that is shown if it is refused. */
async function reshape(field, describe) {
  if (reshaping) return;
  reshaping = true;
  const [body, text] = describe();
  if (await send(field, body, text)) {
    history.replaceState(null, "", `#${field.id}`);
    reload();
  } else reshaping = false;
}

function showTools(field) {
  const tool = (label, describe) =>
    element("button", { type: "button", class: "quiet", onclick: () => reshape(field, describe), onmousedown: (event) => event.preventDefault() }, label);
  const next = fields[fields.indexOf(field) + 1] ?? document.getElementById("following");
  const split = () => {
    commit(field);
    const [text, rest] = [field.value.slice(0, field.selectionStart), field.value.slice(field.selectionStart)];
    return [{ kind: "split", text, rest }, `${text} | ${rest}`];
  };
  const join = () => {
    commit(field);
    const text = next.value ?? next.textContent;
    return [{ kind: "merge", next: Number(next.dataset.id), next_text: text }, `${field.value} ${text}`];
  };
  const shapes = [
    tool(gettext("Split at the cursor"), split),
    next && tool(gettext("Join with the next"), join),
    tool(gettext("Remove"), () => [{ kind: "drop" }, `${gettext("Remove")}: ${field.value}`]),
  ];
  tools?.remove();
  tools = element("div", { class: "tools" }, letters.length > 0 && palette(letters, field), ...("reshapable" in root.dataset ? shapes : []));
  if (tools.hasChildNodes()) field.parentNode.append(tools);
}

for (const field of fields) {
  field.after(offers.get(field).node);
  field.addEventListener("input", () => show(field, []));
  field.addEventListener("saved", () => fetchOffers([field]));
  // Moving the tools shifts the text, which must not happen under a pressed button.
  for (const event of ["click", "keyup"]) {
    field.addEventListener(event, () => field.parentNode.contains(tools ?? null) || showTools(field));
  }
}
acceptAll.addEventListener("click", () => {
  for (const [field, { changes }] of offers) if (changes.length) accept(field, changes);
  announce(gettext("The changes were accepted."));
  fields[0].focus({ preventScroll: true });
});
if (fields.length) fetchOffers(fields);
