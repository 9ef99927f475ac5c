// Editing sentences directly in the page. A sentence is saved when typing pauses, and when it loses the focus.

import { element } from "../core/dom.js";
import { guardTyping, save } from "../core/outbox.js";
import { offerReversing } from "./reversing.js";

const AUTOSAVE_DELAY_MS = 1500;
const { screen, changedPairs } = document.getElementById("reversing")?.dataset ?? {};
export const fields = [...document.querySelectorAll("textarea.segment")];
// The state of each field. `sent` is the last text that was sent, and `saved` is the last that the server accepted.
// `base` is the text that the server will have when the outbox is empty. All three start from `defaultValue`,
// because the user may have typed before this script runs.
const states = new Map(
  fields.map((field) => [field, { sent: field.defaultValue, saved: field.defaultValue, base: field.defaultValue }]),
);

/** Make each field as high as its text. */
function fitHeights(textareas) {
  // All the heights are reset, then read, then set, so that the browser computes the layout only once.
  for (const field of textareas) field.rows = 1;
  for (const field of textareas) field.style.height = "auto";
  const heights = textareas.map((field) => field.scrollHeight + 2);
  textareas.forEach((field, index) => (field.style.height = `${heights[index]}px`));
}

/**
 * Send a change of a field's sentence. Resolve with the answer, or with `null` if the change is refused. `text` is
 * shown to the user in that case.
 */
export function send(field, body, text) {
  const place = `${document.querySelector("h1").textContent} · ${field.getAttribute("aria-label")}`;
  const seen = { base: states.get(field).base, screen: screen.split(" ")[1] };
  const options = { summary: { place, text }, field: body.kind === "correct" && field };
  return save(field.dataset.url, { ...body, ...seen }, options).catch(() => null);
}

/** Save the text of a field, if it has changed. */
export async function commit(field) {
  const state = states.get(field);
  const text = field.value;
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

/** Replace the text of a field, and save it. */
export function replace(field, text) {
  field.value = text;
  fitHeights([field]);
  commit(field);
}

fields.forEach((field, index) => {
  field.addEventListener("input", () => {
    fitHeights([field]);
    const state = states.get(field);
    clearTimeout(state.timer);
    if (field.value.trim()) state.timer = setTimeout(commit, AUTOSAVE_DELAY_MS, field);
  });
  field.addEventListener("blur", () => commit(field));
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    fields[index + (event.shiftKey ? -1 : 1)]?.focus();
  });
});
const commitAll = () => fields.forEach(commit);
guardTyping(fields, commitAll);
addEventListener("resize", () => fitHeights(fields));
fitHeights(fields);
offerReversing(commitAll);
