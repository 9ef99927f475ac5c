// The proofreading screen: suggested corrections, and tools that split, join or remove a sentence.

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
  spelling: gettext("unknown word"),
};
const root = document.getElementById("proofreading");
const acceptAll = document.getElementById("accept-all");
const summary = document.getElementById("offer-count");
const defaultSummary = summary.textContent;
const letters = JSON.parse(document.getElementById("letters").textContent);
/** For each field, its suggested `changes` and the element (`node`) that shows them. */
const suggestions = new Map(fields.map((field) => [field, { changes: [], node: element("div", { class: "offers" }) }]));
let tools;
let busy = false;

/** An unknown word may be a right word that the texts lack, so "Accept all" leaves it alone. */
const isSure = (change) => change.kind !== "spelling";

async function fetchSuggestions(textareas) {
  const ids = textareas.map((field) => field.dataset.id).join();
  // Ignore a failure: the user can correct the text without suggestions, and a banner shows a lost connection.
  const { sentences } = await get(root.dataset.offered, { ids }).catch(() => ({ sentences: [] }));
  for (const { id, text, changes } of sentences) {
    const field = document.getElementById(`segment-${id}`);
    if (field.value === text) showSuggestions(field, changes);
  }
}

function showSuggestions(field, changes) {
  const entry = suggestions.get(field);
  if (JSON.stringify(changes) === JSON.stringify(entry.changes)) return;
  const focused = entry.node.contains(document.activeElement);
  entry.changes = changes;
  entry.node.replaceChildren(...changes.map((change) => changeButton(field, change)));
  if (focused) (entry.node.firstChild ?? field).focus();
  const all = [...suggestions.values()].flatMap((suggestion) => suggestion.changes);
  const count = all.filter(isSure).length;
  const message = ngettext("%s change is offered on this page.", "%s changes are offered on this page.", count);
  summary.textContent = count ? interpolate(message, [count]) : defaultSummary;
  acceptAll.hidden = !count;
}

function changeButton(field, change) {
  const reason = REASONS[change.kind] ?? "";
  if (change.new === change.old) {
    const word = element("span", { class: "language" }, change.old);
    return element("button", { type: "button", onclick: () => select(field, change) }, word, element("small", {}, reason));
  }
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

/** Select a word that has no suggestion, so that the user can type over it. */
function select(field, { start, old }) {
  const offset = [...field.value].slice(0, start).join("").length;
  field.focus();
  field.setSelectionRange(offset, offset + old.length);
}

/** Apply the `accepted` changes to a field, and adjust the offsets of the other suggestions. */
function accept(field, accepted) {
  const text = [...field.value]; // The server's offsets count code points, not UTF-16 units.
  const remaining = [];
  let shift = 0;
  for (const change of suggestions.get(field).changes) {
    const start = change.start + shift;
    const stop = change.stop + shift;
    if (accepted.includes(change)) {
      const removed = text.splice(start, stop - start, ...change.new);
      shift += [...change.new].length - removed.length;
    } else remaining.push({ ...change, start, stop });
  }
  replace(field, text.join(""));
  showSuggestions(field, remaining);
}

/** Split, join or remove a sentence. `describe` returns the request, and the text to show if it is refused. */
async function changeBoundaries(field, describe) {
  if (busy) return;
  busy = true;
  const [body, text] = describe();
  if (await send(field, body, text)) {
    history.replaceState(null, "", `#${field.id}`);
    reload();
  } else busy = false;
}

/** Move the toolbar below this field. */
function showTools(field) {
  const tool = (label, describe) =>
    element(
      "button",
      {
        type: "button",
        class: "quiet",
        onclick: () => changeBoundaries(field, describe),
        onmousedown: (event) => event.preventDefault(),
      },
      label,
    );
  const next = fields[fields.indexOf(field) + 1] ?? document.getElementById("following");
  const split = () => {
    commit(field);
    const text = field.value.slice(0, field.selectionStart);
    const rest = field.value.slice(field.selectionStart);
    return [{ kind: "split", text, rest }, `${text} | ${rest}`];
  };
  const join = () => {
    commit(field);
    const text = next.value ?? next.textContent;
    return [{ kind: "merge", next: Number(next.dataset.id), next_text: text }, `${field.value} ${text}`];
  };
  const buttons = [
    tool(gettext("Split at the cursor"), split),
    next && tool(gettext("Join with the next"), join),
    tool(gettext("Remove"), () => [{ kind: "drop" }, `${gettext("Remove")}: ${field.value}`]),
  ];
  tools?.remove();
  tools = element(
    "div",
    { class: "tools" },
    letters.length > 0 && palette(letters, field),
    ...("reshapable" in root.dataset ? buttons : []),
  );
  if (tools.hasChildNodes()) field.parentNode.append(tools);
}

for (const field of fields) {
  field.after(suggestions.get(field).node);
  field.addEventListener("input", () => showSuggestions(field, []));
  field.addEventListener("saved", () => fetchSuggestions([field]));
  // Moving the toolbar moves the text below it. So this is done after a click, and not on focus.
  for (const event of ["click", "keyup"]) {
    field.addEventListener(event, () => field.parentNode.contains(tools ?? null) || showTools(field));
  }
}
acceptAll.addEventListener("click", () => {
  for (const [field, { changes }] of suggestions) if (changes.some(isSure)) accept(field, changes.filter(isSure));
  announce(gettext("The changes were accepted."));
  fields[0].focus({ preventScroll: true });
});
if (fields.length) fetchSuggestions(fields);
