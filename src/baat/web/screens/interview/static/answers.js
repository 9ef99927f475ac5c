// The page of all answers. An answer is corrected in its row, and keeps its place until the page is loaded again.

import { get } from "../core/api.js";
import { fill } from "../core/dom.js";
import { announce } from "../core/notices.js";
import { guardTyping, reload, save } from "../core/outbox.js";
import { TagPicker } from "../core/tag-picker.js";
import { reverseChange } from "../core/undo.js";

const RETRY_DELAY_MS = 1000;

const { urls, tags, compositional, preparing } = JSON.parse(document.getElementById("answers-data").textContent);
const picker = new TagPicker({
  tags,
  label: gettext("Another tag"),
  complete: compositional ? (q) => get(urls.tags, { q }) : null,
  onpick: (tag) => correct(closePicker(), tag),
  oncancel: closePicker,
});
/** For each corrected row, the id and the new tag of its changes, the latest last. */
const changesByRow = new Map();

const rowOf = (node) => node.closest("[data-seen]");

function openPicker(row) {
  row.append(picker.element);
  row.querySelector("[data-change]").ariaExpanded = "true";
  // A phone's keyboard would cover the sentence, so a phone gets the list of tags.
  if (matchMedia("(pointer: coarse)").matches) picker.element.querySelector("button").click();
  else picker.input.focus();
  row.scrollIntoView({ block: "nearest" });
}

/** Return the row that had the picker, if one did. */
function closePicker() {
  const row = rowOf(picker.element);
  picker.reset();
  picker.element.remove();
  const button = row?.querySelector("[data-change]");
  button?.setAttribute("aria-expanded", "false");
  button?.focus({ preventScroll: true });
  return row;
}

/** Run `edit` on the row's list of changes, unless another edit is running, and show the message that it returns. */
async function editRow(row, edit) {
  if (row.ariaBusy === "true") return;
  row.ariaBusy = "true";
  const changes = changesByRow.get(row) ?? [];
  changesByRow.set(row, changes);
  const message = await edit(changes).catch((refusal) => refusal.message);
  row.querySelector(".outcome").textContent = message;
  row.querySelector("[data-undo]").hidden = !changes.length;
  row.querySelector("[data-change]").focus({ preventScroll: true });
  row.ariaBusy = "false";
  announce(message);
}

const changedTo = (change) => fill(gettext("Changed to %(tag)s."), change);

function correct(row, tag) {
  editRow(row, async (changes) => {
    const seen = JSON.parse(row.dataset.seen);
    seen.tag = changes.at(-1)?.tag ?? seen.tag;
    if (tag === seen.tag) return fill(gettext("Kept as %(tag)s."), seen);
    const summary = { place: row.querySelector("p").textContent, text: `${seen.form} ${tag}` };
    changes.push(await save(urls.correction, { words: [seen], tag }, { summary, field: row }));
    return changedTo(changes.at(-1));
  });
}

function undo(row) {
  editRow(row, async (changes) => {
    const { changed, message } = await reverseChange(changes.at(-1).id, "undo");
    if (changed) changes.pop();
    return changed && changes.length ? changedTo(changes.at(-1)) : message;
  });
}

document.addEventListener("click", ({ target }) => {
  const row = rowOf(target);
  if (target.closest("[data-undo]") && row) undo(row);
  else if (target.closest("[data-change]") && row && closePicker() !== row && row.ariaBusy !== "true") openPicker(row);
});
// This reloads the page if it was made before the last answers were saved.
guardTyping([picker.input], () => {});
if (preparing) setTimeout(reload, RETRY_DELAY_MS);
