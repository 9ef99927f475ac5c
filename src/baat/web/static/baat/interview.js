// The Interview screen: one question at a time, and one key to answer it.

import { changeId, get } from "./api.js";
import { element, fill, isolated } from "./dom.js";
import { announce, notify } from "./notices.js";
import { flushed, save } from "./outbox.js";
import { commandFor } from "./review-keys.js";
import { TagPicker } from "./tag-picker.js";

const RETRY = 1000;

const $ = (id) => document.getElementById(id);
const { urls, tags, compositional } = JSON.parse($("interview-data").textContent);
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
  picker.reset();
  focus();
  if ($("asked").getBoundingClientRect().top < 0) $("asked").scrollIntoView();
  const choices = likely.map(({ tag }, index) => `${index + 1}: ${tag}`).join(", ");
  announce([form, $("sentence").textContent, $("gloss").textContent, choices].filter(Boolean).join(". "));
}

function wait(on) {
  busy = on;
  $("question").setAttribute("aria-busy", String(on));
}

function complain({ message }) {
  notice?.remove();
  notice = notify(message, "warning");
}

async function load() {
  await flushed();
  try {
    show(await get(urls.question, { seat }));
  } catch (refusal) {
    if (refusal.status && refusal.status < 500) complain(refusal);
    else setTimeout(load, RETRY);
  }
}

/** Keys are ignored until the next word is shown, so that none is answered unseen. */
async function send(url, body, ...summary) {
  if (busy) return;
  wait(true);
  notice?.remove();
  try {
    const state = await save(url, { seat, ...body });
    $("last").replaceChildren(...summary);
    show(state);
  } catch (refusal) {
    complain(refusal);
    load();
  }
}

function answer(tag) {
  if (!question) return;
  const { sentence, word, form } = question;
  const given = element("span", { class: tag ? "tag" : "badge" }, tag || gettext("skipped"));
  send(urls.answer, { sentence, word, form, tag }, element("bdi", { class: "language" }, form), " ", given);
}

const undo = () => send(urls.retract, {}, gettext("Undone"));

document.addEventListener("keydown", (event) => {
  if (event.target === picker.input) return;
  const [command, index] = commandFor(event, "ltr") ?? [];
  const plain = !event.ctrlKey && !event.metaKey && !event.altKey;
  let action;
  if (command === "undo" || (plain && event.key === "Backspace")) action = undo;
  else if (plain && (event.key === "0" || event.code === "Digit0")) action = () => answer("");
  else if (command === "likely") action = () => question?.likely[index] && answer(question.likely[index].tag);
  else if (command === "type") return picker.input.focus();
  else return;
  event.preventDefault();
  if (!event.repeat) action();
});
$("picker").append(picker.element);
$("skip").addEventListener("click", () => answer(""));
$("undo").addEventListener("click", undo);
load();
