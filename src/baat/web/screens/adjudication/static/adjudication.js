// The Adjudication screen, where a user chooses between the tags of several annotators.
//
// When all its disagreements are resolved, a sentence can be saved as gold.

import { get } from "../core/api.js";
import { element, fill, isolated } from "../core/dom.js";
import { announce, notify } from "../core/notices.js";
import { flushed, save } from "../core/outbox.js";
import { commandFor } from "../core/keys.js";
import { TagPicker } from "../core/tag-picker.js";
import { reverse } from "../core/undo.js";

const $ = (id) => document.getElementById(id);
const data = JSON.parse($("adjudication-data").textContent);
const descriptions = new Map(data.tags.map(({ tag, description }) => [tag, description]));
let sentence = null;
/** The chosen tag of each word, or "" for a word that is not decided yet. */
let gold = [];
/** The index of the current word. */
let current = 0;
/** The ids of the sentences on which all annotators agree. */
let unanimous = [];
let busy = false;
let notice = null;

const isDisputed = ({ tags }) => new Set(tags).size > 1;

const picker = new TagPicker({
  tags: data.tags,
  label: gettext("Another tag"),
  complete: data.completions && ((q) => get(data.completions, { q })),
  onpick: choose,
  oncancel: () => move(current),
});
$("picker").append(picker.element);

function wordButton(word, index) {
  const isDecided = gold[index] && word.tags.some((tag) => tag !== gold[index]);
  const annotatorTags = word.tags
    .map((tag, annotator) => `${isolated(sentence.annotators[annotator])} ${tag}`)
    .join(", ");
  const label = fill(gettext("%(form)s: %(theirs)s. Gold: %(gold)s"), {
    ...word,
    theirs: annotatorTags,
    gold: gold[index] || gettext("undecided"),
  });
  const tags = (isDisputed(word) || isDecided ? word.tags : [gold[index]]).map((tag) =>
    element(!isDecided ? "span" : tag === gold[index] ? "b" : "s", { class: "tag" }, tag),
  );
  return element(
    "button",
    {
      class: isDecided ? "decided" : isDisputed(word) && "disputed",
      tabindex: index === current ? 0 : -1,
      "aria-current": index === current && "true",
      "aria-label": isDisputed(word) || isDecided ? label : `${word.form} ${gold[index]}`,
      onclick: () => move(index),
    },
    element("span", { class: "language" }, word.form),
    ...tags,
    isDecided && !word.tags.includes(gold[index]) && element("b", { class: "tag" }, gold[index]),
  );
}

function choiceButton(tag, annotator) {
  return element(
    "button",
    { "aria-pressed": String(tag === gold[current]), onclick: () => choose(tag) },
    element("span", {}, element("kbd", {}, annotator + 1), " ", element("bdi", {}, sentence.annotators[annotator])),
    element("b", {}, tag),
    element("span", { class: "muted" }, descriptions.get(tag)),
  );
}

/** Go to the word at `index`. If the user is `typing` a tag, the focus stays in the tag field. */
function move(index, typing = false) {
  current = Math.min(Math.max(index, 0), gold.length - 1);
  $("words").replaceChildren(...sentence.words.map(wordButton));
  $("form").textContent = sentence.words[current].form;
  $("choices").replaceChildren(...sentence.words[current].tags.map(choiceButton));
  if (!typing) $("words").children[current].focus();
  $("words").children[current].scrollIntoView({ block: "nearest" });
}

/** Return the index of the next word that passes `test`. After the last word, continue from the first. */
function nearest(test, step = 1) {
  const indexes = gold.map((_, distance) => (current + step * (distance + 1) + gold.length) % gold.length);
  return indexes.find(test) ?? current;
}

function choose(tag) {
  if (busy || !tag) return;
  gold[current] = tag;
  move(nearest((index) => !gold[index]));
  if (gold.every(Boolean)) announce(gettext("Every word is decided. Press Enter to make the sentence gold."));
}

function show(answer) {
  sentence = answer.sentence;
  unanimous = answer.unanimous ?? unanimous;
  $("left").textContent = interpolate(ngettext("%s sentence left", "%s sentences left", answer.left), [answer.left]);
  Object.assign($("progress"), { max: answer.gold + answer.left || 1, value: answer.gold });
  const buttonLabel = ngettext("Accept %s agreed sentence", "Accept %s agreed sentences", unanimous.length);
  Object.assign($("unanimous"), {
    textContent: interpolate(buttonLabel, [unanimous.length]),
    hidden: !sentence || !unanimous.length,
  });
  $("work").hidden = !sentence;
  $("finished").hidden = Boolean(sentence);
  if (!sentence) return $("finished").querySelector("h2").focus();
  gold = sentence.words.map((word) => (isDisputed(word) ? "" : word.tags[0]));
  $("number").textContent = fill(gettext("Sentence %(number)s"), sentence);
  $("translation").textContent = sentence.translation;
  announce(`${$("number").textContent}. ${sentence.words.map(({ form }) => form).join(" ")}`);
  move(gold.indexOf(""), picker.interrupt());
}

/** Run `request` and show its answer. After an error the user's choices stay, unless it is a conflict (409). */
async function showResult(request) {
  if (busy) return;
  busy = picker.paused = true;
  notice?.remove();
  try {
    show(await request());
  } catch (refusal) {
    notice = notify(refusal.message, "error");
    notice.scrollIntoView({ block: "nearest" });
    if (refusal.status === 409) await get(data.url, { at: sentence?.position }).then(show, () => {});
  } finally {
    busy = picker.paused = false;
  }
}

async function undoOrRedo(action) {
  const { message, sentences } = await reverse(data.screen, action);
  notice = notify(message);
  return get(data.url, {
    at: sentences.length ? Math.min(...sentences.map(({ position }) => position)) : sentence?.position,
  });
}

async function acceptUnanimous() {
  const summary = { place: document.title, text: $("unanimous").textContent };
  return { ...(await save(data.url, { kind: "unanimous", sentences: unanimous }, { summary })), unanimous: [] };
}

/** The functions for the command names of keys.js. */
const commands = {
  likely: (annotator) => choose(sentence.words[current].tags[annotator]),
  step: (offset) => move(current + offset),
  firstWord: () => move(0),
  lastWord: () => move(Infinity),
  nextDoubt: () => move(nearest((index) => isDisputed(sentence.words[index]))),
  previousDoubt: () => move(nearest((index) => isDisputed(sentence.words[index]), -1)),
  nextSentence: () => showResult(() => get(data.url, { at: sentence.position + 1 })),
  undo: () => showResult(() => undoOrRedo("undo")),
  redo: () => showResult(() => undoOrRedo("redo")),
  accept() {
    if (gold.includes("")) {
      announce(gettext("Decide this word first."));
      return move(gold.indexOf(""));
    }
    const { id, versions, words } = sentence;
    const summary = {
      place: $("number").textContent,
      text: words.map(({ form }, index) => `${form}/${gold[index]}`).join(" "),
    };
    showResult(async () => {
      const answer = await save(data.url, { kind: "decide", sentence: id, versions, tags: gold }, { summary });
      return { ...answer, unanimous: unanimous.filter((other) => other !== id) };
    });
  },
};

$("adjudication").addEventListener("keydown", (event) => {
  const [name, argument] = commandFor(event, data.direction) ?? [];
  if (event.target === picker.input || (name !== "undo" && name !== "redo" && !$("words").contains(event.target)))
    return;
  if (name === "type") return picker.input.focus();
  if (!commands[name]) return;
  event.preventDefault();
  // Ignore key repeat. Otherwise holding Enter would save sentences as gold that nobody has read.
  if (!event.repeat || name === "step") commands[name](argument);
});
$("accept").addEventListener("click", commands.accept);
$("skip").addEventListener("click", commands.nextSentence);
$("undo").addEventListener("click", commands.undo);
$("redo").addEventListener("click", commands.redo);
$("unanimous").addEventListener("click", () => showResult(acceptUnanimous));

showResult(() => flushed().then(() => get(data.url)));
