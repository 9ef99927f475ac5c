// The Interview screen: one question at a time, and one key to answer it.

import { changeId, get } from "../core/api.js";
import { element, fill, isolated } from "../core/dom.js";
import { announce, notify } from "../core/notices.js";
import { flushed, reload, save } from "../core/outbox.js";
import { commandFor } from "../core/keys.js";
import { TagPicker } from "../core/tag-picker.js";
import { reverse } from "../core/undo.js";

const RETRY = 1000;

const $ = (id) => document.getElementById(id);
const { urls, tags, tagset, compositional } = JSON.parse($("interview-data").textContent);
const seat = tabName();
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

/** A reloaded tab gets its own question back. */
function tabName() {
  try {
    return (sessionStorage.seat ??= changeId());
  } catch {
    return changeId();
  }
}

const marked = (before, word, after) => [before, element("mark", {}, word), after];

function choice({ tag, description, examples, answered }, index) {
  const like = [...answered.map((it) => element("bdi", { class: "language" }, it)), ...examples.map((it) => element("bdi", {}, it))];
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
      like.length > 0 && element("small", {}, ...like.flatMap((it) => [" · ", it]).slice(1)),
    ),
  );
}

function show(state) {
  // The page came with its list of tags, and some of them may have been renamed since.
  if (state.tagset !== tagset) return reload();
  question = state.question;
  $("answers").textContent = interpolate(ngettext("%s answer", "%s answers", state.answers), [state.answers]);
  $("preparing").hidden = !state.preparing;
  $("finished").hidden = Boolean(state.preparing || question);
  $("question").hidden = !question;
  if (state.preparing) return setTimeout(load, RETRY);
  wait(false);
  if (!question) return announce($("finished").textContent);
  const { before, form, after, gloss, others, likely } = question;
  $("word").textContent = form;
  $("gloss").textContent = gloss && fill(gettext("perhaps “%(gloss)s”"), { gloss: isolated(gloss) });
  $("sentence").replaceChildren(...marked(before, form, after));
  $("others").replaceChildren(...others.map((it) => element("li", {}, ...marked(...it))));
  $("elsewhere").hidden = !others.length;
  $("likely").replaceChildren(...likely.map(choice));
  if (!picker.interrupt()) focus();
  if ($("asked").getBoundingClientRect().top < 0) $("asked").scrollIntoView();
  const choices = likely.map(({ tag }, index) => `${index + 1}: ${tag}`).join(", ");
  announce([form, $("sentence").textContent, $("gloss").textContent, choices].filter(Boolean).join(". "));
}

function wait(on) {
  busy = picker.paused = on;
  $("question").setAttribute("aria-busy", String(on));
}

function complain({ message }) {
  notice?.remove();
  notice = notify(message, "warning");
}

/** After an undo, `again` is the id of the answer whose word is asked about again. */
async function load(again) {
  await flushed();
  try {
    show(await get(urls.question, { seat, again }));
  } catch (refusal) {
    if (refusal.status && refusal.status < 500 && refusal.status !== 401) complain(refusal);
    else setTimeout(load, RETRY, again);
  }
}

/** Keys are ignored until the next word is shown, so that none is answered unseen. */
async function answer(tag) {
  if (busy || !question) return;
  wait(true);
  notice?.remove();
  const { sentence, word, form, size, before, after } = question;
  const given = tag || gettext("skipped");
  const summary = { place: `${before}${form}${after}`, text: `${form} ${given}` };
  try {
    const state = await save(urls.answer, { seat, tag, words: [{ sentence, word, form, size }] }, { summary });
    $("last").replaceChildren(element("bdi", { class: "language" }, form), " ", element("span", { class: tag ? "tag" : "badge" }, given));
    show(state);
  } catch {
    load(); // The refused answer is shown at the top of the page.
  }
}

/** `action` is "undo" or "redo". */
async function takeBack(action) {
  if (busy) return;
  wait(true);
  notice?.remove();
  try {
    const { id, details, changed, message } = await reverse("interview", action);
    const done = action === "undo" ? gettext("Undone") : gettext("Redone");
    if (changed) $("last").replaceChildren(`${done} · `, element("bdi", { class: "language" }, details.form));
    else complain({ message });
    load(changed && action === "undo" ? id : null);
  } catch (refusal) {
    complain(refusal);
    wait(false);
  }
}

document.addEventListener("keydown", (event) => {
  if (event.target === picker.input) return;
  const [command, index] = commandFor(event, "ltr") ?? [];
  const plain = !event.ctrlKey && !event.metaKey && !event.altKey;
  let action;
  if (command === "undo" || command === "redo") action = () => takeBack(command);
  else if (plain && event.key === "Backspace") action = () => takeBack("undo");
  else if (plain && (event.key === "0" || event.code === "Digit0")) action = () => answer("");
  else if (command === "likely") action = () => question?.likely[index] && answer(question.likely[index].tag);
  else if (command === "type") return picker.input.focus();
  else return;
  event.preventDefault();
  if (!event.repeat) action();
});
$("picker").append(picker.element);
$("skip").addEventListener("click", () => answer(""));
for (const action of ["undo", "redo"]) $(action).addEventListener("click", () => takeBack(action));
load();
