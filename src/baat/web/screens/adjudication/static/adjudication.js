// Deciding between annotators. A sentence is saved, and becomes gold, once every disagreement in it is settled.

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
let gold = [];
let current = 0;
let unanimous = [];
let busy = false;
let notice = null;

const disputed = ({ tags }) => new Set(tags).size > 1;

const picker = new TagPicker({
  tags: data.tags,
  label: gettext("Another tag"),
  complete: data.completions && ((q) => get(data.completions, { q })),
  onpick: choose,
  oncancel: () => move(current),
});
$("picker").append(picker.element);

function wordButton(word, at) {
  const decided = gold[at] && word.tags.some((tag) => tag !== gold[at]);
  const theirs = word.tags.map((tag, who) => `${isolated(sentence.annotators[who])} ${tag}`).join(", ");
  const label = fill(gettext("%(form)s: %(theirs)s. Gold: %(gold)s"), { ...word, theirs, gold: gold[at] || gettext("undecided") });
  const tags = (disputed(word) || decided ? word.tags : [gold[at]]).map((tag) =>
    element(!decided ? "span" : tag === gold[at] ? "b" : "s", { class: "tag" }, tag),
  );
  return element(
    "button",
    {
      class: decided ? "decided" : disputed(word) && "disputed",
      tabindex: at === current ? 0 : -1,
      "aria-current": at === current && "true",
      "aria-label": disputed(word) || decided ? label : `${word.form} ${gold[at]}`,
      onclick: () => move(at),
    },
    element("span", { class: "language" }, word.form),
    ...tags,
    decided && !word.tags.includes(gold[at]) && element("b", { class: "tag" }, gold[at]),
  );
}

function choiceButton(tag, who) {
  return element(
    "button",
    { "aria-pressed": String(tag === gold[current]), onclick: () => choose(tag) },
    element("span", {}, element("kbd", {}, who + 1), " ", element("bdi", {}, sentence.annotators[who])),
    element("b", {}, tag),
    element("span", { class: "muted" }, descriptions.get(tag)),
  );
}

function move(at, typing = false) {
  current = Math.min(Math.max(at, 0), gold.length - 1);
  $("words").replaceChildren(...sentence.words.map(wordButton));
  $("form").textContent = sentence.words[current].form;
  $("choices").replaceChildren(...sentence.words[current].tags.map(choiceButton));
  if (!typing) $("words").children[current].focus();
  $("words").children[current].scrollIntoView({ block: "nearest" });
}

/** The nearest word that passes `test`, going round from the current one. */
function nearest(test, step = 1) {
  const places = gold.map((_, n) => (current + step * (n + 1) + gold.length) % gold.length);
  return places.find(test) ?? current;
}

function choose(tag) {
  if (busy || !tag) return;
  gold[current] = tag;
  move(nearest((at) => !gold[at]));
  if (gold.every(Boolean)) announce(gettext("Every word is decided. Press Enter to make the sentence gold."));
}

function show(answer) {
  sentence = answer.sentence;
  unanimous = answer.unanimous ?? unanimous;
  $("left").textContent = interpolate(ngettext("%s sentence left", "%s sentences left", answer.left), [answer.left]);
  Object.assign($("progress"), { max: answer.gold + answer.left || 1, value: answer.gold });
  const offer = ngettext("Accept %s agreed sentence", "Accept %s agreed sentences", unanimous.length);
  Object.assign($("unanimous"), { textContent: interpolate(offer, [unanimous.length]), hidden: !sentence || !unanimous.length });
  $("work").hidden = !sentence;
  $("finished").hidden = Boolean(sentence);
  if (!sentence) return $("finished").querySelector("h2").focus();
  gold = sentence.words.map((word) => (disputed(word) ? "" : word.tags[0]));
  $("number").textContent = fill(gettext("Sentence %(number)s"), sentence);
  $("translation").textContent = sentence.translation;
  announce(`${$("number").textContent}. ${sentence.words.map(({ form }) => form).join(" ")}`);
  move(gold.indexOf(""), picker.interrupt());
}

/** Show what a request answers. Decisions stay on the page unless it is out of date. */
async function ask(request) {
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

async function takeBack(action) {
  const { message, sentences } = await reverse(data.screen, action);
  notice = notify(message);
  return get(data.url, { at: sentences.length ? Math.min(...sentences.map(({ position }) => position)) : sentence?.position });
}

async function acceptUnanimous() {
  const summary = { place: document.title, text: $("unanimous").textContent };
  return { ...(await save(data.url, { kind: "unanimous", sentences: unanimous }, { summary })), unanimous: [] };
}

const commands = {
  likely: (who) => choose(sentence.words[current].tags[who]),
  step: (by) => move(current + by),
  firstWord: () => move(0),
  lastWord: () => move(Infinity),
  nextDoubt: () => move(nearest((at) => disputed(sentence.words[at]))),
  previousDoubt: () => move(nearest((at) => disputed(sentence.words[at]), -1)),
  nextSentence: () => ask(() => get(data.url, { at: sentence.position + 1 })),
  undo: () => ask(() => takeBack("undo")),
  redo: () => ask(() => takeBack("redo")),
  accept() {
    if (gold.includes("")) {
      announce(gettext("Decide this word first."));
      return move(gold.indexOf(""));
    }
    const { id, versions, words } = sentence;
    const summary = { place: $("number").textContent, text: words.map(({ form }, at) => `${form}/${gold[at]}`).join(" ") };
    ask(async () => {
      const answer = await save(data.url, { kind: "decide", sentence: id, versions, tags: gold }, { summary });
      return { ...answer, unanimous: unanimous.filter((other) => other !== id) };
    });
  },
};

$("adjudication").addEventListener("keydown", (event) => {
  const [name, argument] = commandFor(event, data.direction) ?? [];
  if (event.target === picker.input || (name !== "undo" && name !== "redo" && !$("words").contains(event.target))) return;
  if (name === "type") return picker.input.focus();
  if (!commands[name]) return;
  event.preventDefault();
  // A held Enter would otherwise make gold of sentences that nobody read.
  if (!event.repeat || name === "step") commands[name](argument);
});
$("accept").addEventListener("click", commands.accept);
$("skip").addEventListener("click", commands.nextSentence);
$("undo").addEventListener("click", commands.undo);
$("redo").addEventListener("click", commands.redo);
$("unanimous").addEventListener("click", () => ask(acceptUnanimous));

ask(() => flushed().then(() => get(data.url)));
