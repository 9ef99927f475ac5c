// Sentences that are corrected in place. Each is saved after a pause, and on leaving it.

import { element } from "../core/dom.js";
import { guardTyping, save } from "../core/outbox.js";
import { offerReversing } from "./reversing.js";

const PAUSE = 1500;
const { screen, changedPairs } = document.getElementById("reversing")?.dataset ?? {};
export const fields = [...document.querySelectorAll("textarea.segment")];
// `sent` is the last text that was sent, `saved` the last that the server took, and `base` what it will have
// once the outbox is empty. They start as the page came, since a person may type before this script runs.
const states = new Map(fields.map((field) => [field, { sent: field.defaultValue, saved: field.defaultValue, base: field.defaultValue }]));

function fit(some) {
  // Written, read and written again in bulk, so that the page is laid out once.
  for (const field of some) field.rows = 1;
  for (const field of some) field.style.height = "auto";
  const heights = some.map((field) => field.scrollHeight + 2);
  some.forEach((field, at) => (field.style.height = `${heights[at]}px`));
}

/** Send a change to a field's sentence. `text` describes it. Resolves with the answer, or `null` if it is refused. */
export function send(field, body, text) {
  const place = `${document.querySelector("h1").textContent} · ${field.getAttribute("aria-label")}`;
  const seen = { base: states.get(field).base, screen: screen.split(" ")[1] };
  const options = { summary: { place, text }, field: body.kind === "correct" && field };
  return save(field.dataset.url, { ...body, ...seen }, options).catch(() => null);
}

/** Save what was typed, if anything was. */
export async function commit(field) {
  const [state, text] = [states.get(field), field.value];
  clearTimeout(state.timer);
  if (text === state.sent) return;
  const sending = send(field, { kind: "correct", text }, text);
  state.sent = state.base = text;
  const answer = await sending;
  if (answer) state.saved = text;
  if (state.sent === text) state.base = state.saved;
  if (!answer) return;
  field.parentNode.querySelector(".to-check")?.remove();
  if (answer.to_check && location.pathname !== changedPairs) {
    const label = gettext("Changed after it was translated: a manager must confirm the pair");
    field.after(element("a", { class: "badge caution to-check", href: changedPairs }, label));
  }
  field.dispatchEvent(new Event("saved"));
}

export function replace(field, text) {
  field.value = text;
  fit([field]);
  commit(field);
}

fields.forEach((field, at) => {
  field.addEventListener("input", () => {
    fit([field]);
    const state = states.get(field);
    clearTimeout(state.timer);
    if (field.value.trim()) state.timer = setTimeout(commit, PAUSE, field);
  });
  field.addEventListener("blur", () => commit(field));
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    fields[at + (event.shiftKey ? -1 : 1)]?.focus();
  });
});
const commitAll = () => fields.forEach(commit);
guardTyping(fields, commitAll);
addEventListener("resize", () => fit(fields));
fit(fields);
offerReversing(commitAll);
