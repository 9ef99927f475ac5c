// Sentences that are corrected in place. Each is saved after a pause, and on leaving it.

import { element } from "../baat/dom.js";
import { guardTyping, save } from "../baat/outbox.js";

const PAUSE = 1500;
export const fields = [...document.querySelectorAll("textarea.segment")];
const states = new Map(fields.map((it) => [it, { text: it.value, version: Number(it.dataset.version) }]));

function fit(some) {
  // Written, read and written again in bulk, so that the page is laid out once.
  for (const field of some) field.rows = 1;
  for (const field of some) field.style.height = "auto";
  const heights = some.map((field) => field.scrollHeight + 2);
  some.forEach((field, at) => (field.style.height = `${heights[at]}px`));
}

/** Send a change to a field's sentence. Resolves with whether it was saved. */
export async function send(field, body) {
  const state = states.get(field);
  const version = state.version++;
  try {
    await save(field.dataset.url, { ...body, version }, { summary: { place: document.title, text: body.text ?? field.value }, field });
    complain(field);
    return true;
  } catch (refusal) {
    state.version = Math.min(state.version, version);
    if (body.kind === "correct") state.text = null;
    complain(field, refusal);
    return false;
  }
}

/** Save what was typed, if anything was. */
export async function commit(field) {
  const state = states.get(field);
  clearTimeout(state.timer);
  if (state.disputed) return false;
  if (field.value === state.text) return true;
  state.text = field.value;
  const saved = await send(field, { kind: "correct", text: field.value });
  if (saved) field.dispatchEvent(new Event("saved"));
  return saved;
}

function complain(field, refusal) {
  const state = states.get(field);
  state.notice?.remove();
  field.setAttribute("aria-invalid", Boolean(refusal));
  if (!refusal) return;
  state.notice = element("div", { class: "notice error refusal", role: "alert" }, refusal.message);
  field.after(state.notice);
  state.disputed = refusal.status === 409;
  if (!state.disputed) return;
  const theirs = refusal.data;
  const choice = (label, text) => {
    const onclick = () => {
      Object.assign(state, { text: theirs.text, version: theirs.version, disputed: false });
      complain(field);
      replace(field, text());
      field.focus();
    };
    return element("button", { type: "button", onclick }, label);
  };
  state.notice.append(
    element("p", { class: "language", dir: "auto" }, theirs.text),
    element("div", { class: "row" }, choice(gettext("Keep theirs"), () => theirs.text), choice(gettext("Keep mine"), () => field.value)),
  );
}

export function replace(field, text) {
  field.value = text;
  fit([field]);
  return commit(field);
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
guardTyping(fields, () => fields.forEach(commit));
// A disputed text is nowhere but in its field.
addEventListener("beforeunload", (event) => [...states.values()].some((it) => it.disputed) && event.preventDefault());
addEventListener("resize", () => fit(fields));
fit(fields);
