// Fixing or dismissing a suspect where it stands.

import { fill } from "../core/dom.js";
import { announce } from "../core/notices.js";
import { save } from "../core/outbox.js";
import { reverseChange } from "../core/undo.js";

const list = document.getElementById("suspects");

function settle(item, message, { done, change = "" }) {
  item.dataset.change = change;
  item.querySelector(".outcome").textContent = message;
  item.querySelector("form").hidden = done;
  item.querySelector("[data-undo]").hidden = !done;
  announce(message);
}

async function attempt(item, work) {
  if (item.ariaBusy === "true") return;
  item.ariaBusy = "true";
  try {
    await work();
  } catch ({ message }) {
    item.querySelector(".outcome").textContent = message;
    announce(message);
  }
  item.ariaBusy = "false";
}

function decide(item, tag) {
  const seen = JSON.parse(item.dataset.seen);
  const summary = { place: item.querySelector("p").textContent, text: `${seen.form} ${tag}` };
  attempt(item, async () => {
    const saved = await save(list.dataset.url, { words: [seen], tag }, { summary, field: item });
    const message = saved.tag === seen.tag ? gettext("Kept as %(tag)s.") : gettext("Changed to %(tag)s.");
    settle(item, fill(message, saved), { done: true, change: saved.id });
    (item.nextElementSibling?.querySelector("form:not([hidden]) button") ?? item.querySelector("[data-undo]")).focus();
  });
}

list.addEventListener("submit", (event) => {
  event.preventDefault();
  decide(event.target.closest("li"), event.target.elements.tag.value);
});
list.addEventListener("click", ({ target }) => {
  const [button, item] = [target.closest("button"), target.closest("li")];
  if (button?.dataset.tag) decide(item, button.dataset.tag);
  else if (button?.matches("[data-undo]")) {
    attempt(item, async () => {
      const { changed, message } = await reverseChange(item.dataset.change, "undo");
      settle(item, message, { done: !changed, change: item.dataset.change });
      item.querySelector("form button").focus();
    });
  }
});
