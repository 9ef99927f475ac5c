// The Interview screen. It asks for the tag of one word at a time, and one key press answers the question.

import { changeId, get } from "../core/api.js";
import { element, fill, isolated } from "../core/dom.js";
import { announce, notify } from "../core/notices.js";
import { flushed, reload, save } from "../core/outbox.js";
import { commandFor } from "../core/keys.js";
import { TagPicker } from "../core/tag-picker.js";
import { reverse } from "../core/undo.js";

const RETRY_DELAY_MS = 1000;

const $ = (id) => document.getElementById(id);
const { urls, tags, tagset, compositional } = JSON.parse($("interview-data").textContent);
/** Identifies this browser tab. The server reserves a different question for each tab. */
const seat = browserTabId();
const focus = () => $("asked").focus({ preventScroll: true });
const picker = new TagPicker({
  tags,
  label: gettext("Another tag"),
  complete: compositional ? (q) => get(urls.tags, { q }) : null,
  onpick: answer,
  oncancel: focus,
});
let question = null;
let busy = true;
let notice = null;

/** Return an id that stays the same when the tab is reloaded, so that the tab gets the same question again. */
function browserTabId() {
  try {
    return (sessionStorage.seat ??= changeId());
  } catch {
    return changeId();
  }
}

const highlighted = (before, word, after) => [before, element("mark", {}, word), after];

function choiceButton({ tag, description, examples, answered }, index) {
  const exampleNodes = [
    ...answered.map((word) => element("bdi", { class: "language" }, word)),
    ...examples.map((word) => element("bdi", {}, word)),
  ];
  return element(
    "button",
    { type: "button", class: "choice", "aria-keyshortcuts": index + 1, onclick: () => answer(tag) },
    element("kbd", { "aria-hidden": "true" }, index + 1),
    element(
      "span",
      {},
      element("b", {}, tag),
      " ",
      description,
      exampleNodes.length > 0 && element("small", {}, ...exampleNodes.flatMap((node) => [" · ", node]).slice(1)),
    ),
  );
}

function show(state) {
  // Reload if the tagset has changed since the page was loaded, because tags may have been renamed.
  if (state.tagset !== tagset) return reload();
  question = state.question;
  $("answers").textContent = interpolate(ngettext("%s answer", "%s answers", state.answers), [state.answers]);
  $("preparing").hidden = !state.preparing;
  $("finished").hidden = Boolean(state.preparing || question);
  $("question").hidden = !question;
  if (state.preparing) return setTimeout(load, RETRY_DELAY_MS);
  setBusy(false);
  if (!question) return announce($("finished").textContent);
  const { before, form, after, gloss, translation, others, likely, again } = question;
  $("again").hidden = !again;
  $("word").textContent = form;
  $("gloss").textContent = gloss && fill(gettext("perhaps “%(gloss)s”"), { gloss: isolated(gloss) });
  $("sentence").replaceChildren(...highlighted(before, form, after));
  $("translation").textContent = translation;
  $("translation").hidden = !translation;
  $("translation").scrollTop = 0;
  $("others").replaceChildren(...others.map((occurrence) => element("li", {}, ...highlighted(...occurrence))));
  $("elsewhere").hidden = !others.length;
  $("likely").replaceChildren(...likely.map(choiceButton));
  if (!picker.interrupt()) focus();
  if ($("asked").getBoundingClientRect().top < 0) $("asked").scrollIntoView();
  const choices = likely.map(({ tag }, index) => `${index + 1}: ${tag}`).join(", ");
  const note = again && $("again").textContent;
  const parts = [form, note, $("sentence").textContent, translation, $("gloss").textContent, choices];
  announce(parts.filter(Boolean).join(". "));
}

function setBusy(isBusy) {
  busy = picker.paused = isBusy;
  $("question").setAttribute("aria-busy", String(isBusy));
}

function showWarning({ message }) {
  notice?.remove();
  notice = notify(message, "warning");
}

/** Load the next question. After an undo, `again` is the id of the undone answer, whose word is asked again. */
async function load(again) {
  await flushed();
  try {
    show(await get(urls.question, { seat, again }));
  } catch (refusal) {
    if (refusal.status && refusal.status < 500 && refusal.status !== 401) showWarning(refusal);
    else setTimeout(load, RETRY_DELAY_MS, again);
  }
}

/**
 * Save an answer; "" skips the word. Keys are ignored until the next word is shown, so that the user has seen it.
 */
async function answer(tag) {
  if (busy || !question) return;
  setBusy(true);
  notice?.remove();
  const { sentence, word, form, size, before, after } = question;
  const answerLabel = tag || gettext("skipped");
  const summary = { place: `${before}${form}${after}`, text: `${form} ${answerLabel}` };
  try {
    const state = await save(urls.answer, { seat, tag, words: [{ sentence, word, form, size }] }, { summary });
    $("last").replaceChildren(
      element("bdi", { class: "language" }, form),
      " ",
      element("span", { class: tag ? "tag" : "badge" }, answerLabel),
    );
    show(state);
    if (tag) showEffect(sentence, word);
  } catch {
    load(); // The refused answer is shown at the top of the page.
  }
}

/** Add to the last answer how many words it settled. The speaker can go on answering meanwhile. */
async function showEffect(sentence, word) {
  const effect = element("b");
  $("last").append(" ", effect);
  const { settled } = await get(urls.effect, { sentence, word }).catch(() => ({}));
  if (!settled) return;
  const count = settled.toLocaleString(document.documentElement.lang);
  effect.textContent = interpolate(ngettext("settled %s word", "settled %s words", settled), [count]);
}

/** `action` is "undo" or "redo". */
async function undoOrRedo(action) {
  if (busy) return;
  setBusy(true);
  notice?.remove();
  try {
    const { id, details, changed, message } = await reverse("interview", action);
    const done = action === "undo" ? gettext("Undone") : gettext("Redone");
    if (changed) $("last").replaceChildren(`${done} · `, element("bdi", { class: "language" }, details.form));
    else showWarning({ message });
    load(changed && action === "undo" ? id : null);
  } catch (refusal) {
    showWarning(refusal);
    setBusy(false);
  }
}

document.addEventListener("keydown", (event) => {
  if (event.target === picker.input) return;
  const [command, index] = commandFor(event, "ltr") ?? [];
  const hasNoModifier = !event.ctrlKey && !event.metaKey && !event.altKey;
  let action;
  if (command === "undo" || command === "redo") action = () => undoOrRedo(command);
  else if (hasNoModifier && event.key === "Backspace") action = () => undoOrRedo("undo");
  else if (hasNoModifier && (event.key === "0" || event.code === "Digit0")) action = () => answer("");
  else if (command === "likely") action = () => question?.likely[index] && answer(question.likely[index].tag);
  else if (command === "type") return picker.input.focus();
  else return;
  event.preventDefault();
  if (!event.repeat) action();
});
$("picker").append(picker.element);
$("skip").addEventListener("click", () => answer(""));
for (const action of ["undo", "redo"]) $(action).addEventListener("click", () => undoOrRedo(action));
load();
