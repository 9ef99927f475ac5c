// The Audit screen: correcting or keeping each tag that may be wrong, directly in the list.

import { fill } from "../core/dom.js";
import { announce } from "../core/notices.js";
import { save } from "../core/outbox.js";
import { reverseChange } from "../core/undo.js";

const list = document.getElementById("suspects");

/** Show the result for an item. If it is `done`, an Undo button for the `change` replaces its form. */
function showOutcome(item, message, { done, change = "" }) {
  item.dataset.change = change;
  item.querySelector(".outcome").textContent = message;
  item.querySelector("form").hidden = done;
  item.querySelector("[data-undo]").hidden = !done;
  announce(message);
}

/** Run `action` unless another one is running for this item, and show its error if it fails. */
async function runExclusively(item, action) {
  if (item.ariaBusy === "true") return;
  item.ariaBusy = "true";
  try {
    await action();
  } catch ({ message }) {
    item.querySelector(".outcome").textContent = message;
    announce(message);
  }
  item.ariaBusy = "false";
}

function saveTag(item, tag) {
  const seen = JSON.parse(item.dataset.seen);
  const summary = { place: item.querySelector("p").textContent, text: `${seen.form} ${tag}` };
  runExclusively(item, async () => {
    const saved = await save(list.dataset.url, { words: [seen], tag }, { summary, field: item });
    const message = saved.tag === seen.tag ? gettext("Kept as %(tag)s.") : gettext("Changed to %(tag)s.");
    showOutcome(item, fill(message, saved), { done: true, change: saved.id });
    (item.nextElementSibling?.querySelector("form:not([hidden]) button") ?? item.querySelector("[data-undo]")).focus();
  });
}

list.addEventListener("submit", (event) => {
  event.preventDefault();
  saveTag(event.target.closest("li"), event.target.elements.tag.value);
});
list.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  const item = target.closest("li");
  if (button?.dataset.tag) saveTag(item, button.dataset.tag);
  else if (button?.matches("[data-undo]")) {
    runExclusively(item, async () => {
      const { changed, message } = await reverseChange(item.dataset.change, "undo");
      showOutcome(item, message, { done: !changed, change: item.dataset.change });
      item.querySelector("form button").focus();
    });
  }
});
