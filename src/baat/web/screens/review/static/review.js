// The Review screen: where the cursor is, and what each command does there.

import { get, Refusal } from "../core/api.js";
import { fill, isolated } from "../core/dom.js";
import { announce, notify } from "../core/notices.js";
import { flushed, outbox, reload } from "../core/outbox.js";
import { askLike, askSplit } from "./dialogs.js";
import { seen } from "./edits.js";
import { commandFor } from "../core/keys.js";
import { Panel } from "./panel.js";
import { needsLook, SentenceView } from "./sentence.js";
import { Store } from "./store.js";
import { reverse } from "../core/undo.js";

const PREFETCH = 5;
const PATIENCE = 4000;
const POLL = 3000;
const TIME_TO_LOOK = 2000;

const $ = (selector) => document.querySelector(selector);
const { urls, tags, tagset, compositional, letters, direction, readonly } = JSON.parse($("#review-data").textContent);
const address = new URLSearchParams(location.search);
const store = new Store(urls, { onchange: draw, onrefusal: ({ message }) => say(message, "danger") });
const panel = new Panel($("#panel"), {
  tags,
  complete: compositional ? (q) => get(urls.tags, { q }) : null,
  onpick: (tag) => {
    focus();
    run("tag", tag);
  },
  oncancel: focus,
});
const views = new Map();
let cursor = { id: null, word: 0 };
let lastTagged = null;
// Counts the dialogs and the sentences that appeared after a wait for the server.
let lateArrivals = 0;
let taggerVersion = null;
let suggestionsChanged = { id: null, when: 0 };

const current = () => store.sentence(cursor.id);
const currentWord = () => current().words[cursor.word];

function draw() {
  const sheet = $("#sentences");
  const focused = sheet.contains(document.activeElement);
  if (!store.ids.includes(cursor.id)) cursor = { id: store.ids[0] ?? null, word: 0 };
  if (current()) cursor.word = Math.min(cursor.word, current().words.length - 1);
  for (const [id, view] of views) {
    if (store.ids.includes(id)) continue;
    view.element.remove();
    views.delete(id);
  }
  store.ids.forEach((id, place) => {
    if (!views.has(id)) views.set(id, new SentenceView(id, direction));
    const view = views.get(id);
    view.draw(store.sentence(id), id === cursor.id ? cursor.word : null);
    if (sheet.children[place] !== view.element) sheet.insertBefore(view.element, sheet.children[place] ?? null);
  });
  if (current()) panel.draw(current(), cursor.word);
  if (focused && !sheet.contains(document.activeElement)) focus();
  drawFrame();
}

function drawFrame() {
  $("#panel").hidden = !current();
  $("#earlier").hidden = !store.more.before;
  $("#later").hidden = !store.more.after;
  const noText = store.query && !store.total && !store.query.batch && !store.query.sample;
  $("#empty").hidden = !noText;
  $("#finished").hidden = !store.query || noText || store.more.after || store.ids.some((id) => !store.sentence(id).reviewed);
  Object.assign($("#progress"), { max: store.total || 1, value: store.done });
  const [done, total] = [store.done, store.total].map((count) => count.toLocaleString(document.documentElement.lang));
  $("#done").textContent = store.total ? fill(gettext("%(done)s of %(total)s reviewed"), { done, total }) : "";
}

function focus() {
  views.get(cursor.id)?.words.children[cursor.word].focus({ preventScroll: true });
}

function say(text, level = "") {
  Object.assign($("#said"), { textContent: text, className: level });
  announce(text);
}

function go(id, word) {
  const arriving = id !== cursor.id;
  cursor = { id, word };
  draw();
  if (!current()) return;
  if (!panel.picker.interrupt()) focus();
  // The whole sentence if there is room for it, and in any case the word.
  if (arriving) views.get(cursor.id).element.scrollIntoView({ block: "nearest" });
  views.get(cursor.id).words.children[cursor.word].scrollIntoView({ block: "nearest" });
  if (arriving || address.get("at") !== String(cursor.id)) {
    address.set("at", cursor.id);
    address.delete("word");
    history.replaceState(null, "", `?${address}`);
  }
  // The banner tells of a lost connection, and the next move tries again.
  if (store.ids.length - store.ids.indexOf(cursor.id) <= PREFETCH) store.extend("after").catch(() => {});
}

/** The sentence `step` away, or nothing at either end. */
async function neighbour(step) {
  const id = () => store.ids[store.ids.indexOf(cursor.id) + step];
  if (!id()) {
    await patiently(store.extend(step < 0 ? "before" : "after"));
    if (id()) lateArrivals += 1;
  }
  return store.sentence(id());
}

function enter(sentence) {
  if (sentence) go(sentence.id, Math.max(sentence.words.findIndex(needsLook), 0));
}

/** The nearest word of this sentence that needs a look, going round from the cursor; or -1. */
function doubt(step) {
  const { words } = current();
  const places = words.map((_, away) => (cursor.word + step * (away + 1) + words.length) % words.length);
  return places.find((place) => needsLook(words[place])) ?? -1;
}

function jump(step) {
  if (doubt(step) < 0) say(gettext("No doubtful word is left in this sentence."));
  else go(cursor.id, doubt(step));
}

/** For what must be answered before the next command means anything. Without an answer, work goes on. */
function patiently(promise) {
  const error = gettext("The workbench has not answered yet.");
  const late = new Promise((_, reject) => setTimeout(reject, PATIENCE, new Refusal(0, { error })));
  return Promise.race([promise, late]);
}

/** After retraining, the sentences on the page get the new suggestions. */
async function followTagger() {
  const { version, behind, tagset: present } = await get(urls.tagger, { behind: !$("#behind").hidden });
  // The page came with its list of tags, and some of them may have been renamed since.
  if (present !== tagset && !$("dialog[open]")) {
    address.set("word", cursor.word);
    history.replaceState(null, "", `?${address}`);
    return reload();
  }
  $("#behind").hidden = !behind;
  if (version === taggerVersion || !store.query) return;
  const before = current();
  await store.refresh();
  taggerVersion = version;
  // Their document may have been removed, or put back.
  if (!store.ids.length) return open();
  const changed = (word, at) => !word.source && word.tag !== before.words[at]?.tag;
  if (before?.id !== cursor.id || !current().words.some(changed)) return;
  suggestionsChanged = { id: cursor.id, when: Date.now() };
  say(gettext("The tagger has learned more, and its suggestions for this sentence have changed."));
}

async function pollTagger() {
  // The banner tells of a lost connection.
  if (!document.hidden) await followTagger().catch(() => {});
  setTimeout(pollTagger, POLL);
}

/** `action` is "undo" or "redo". The cursor goes to what changed, unless that was in many places. */
async function takeBack(action) {
  const { message, sentences, details } = await reverse("review", action);
  const place = details.words > 1 ? null : sentences.map(({ id }) => id).at(-1);
  const before = store.sentence(place)?.words ?? [];
  // A split or a join adds or removes a sentence, so the page begins again there.
  if (place && (sentences.length > 1 || !before.length)) {
    await store.open(store.query, sentences.toSorted((a, b) => a.position - b.position)[0].id);
    enter(store.sentence(store.ids[0]));
  } else {
    await store.refresh();
    const differs = (word, at) => ["form", "source", "tag"].some((name) => word[name] !== before[at]?.[name]);
    if (place) go(place, Math.max(store.sentence(place).words.findIndex(differs), 0));
  }
  say(message);
}

/** The sentence that follows in the text. If the filter hides it, it is shown and the answer is `null`. */
async function shownNext() {
  const next = store.sentence(store.ids[store.ids.indexOf(cursor.id) + 1]);
  if (next?.number === current().number + 1) return next;
  const [hidden] = (await get(urls.sentences, { after: cursor.id, limit: 1 })).sentences;
  if (!hidden) say(gettext("This is the last sentence of its document."));
  else {
    await patiently(store.refresh(hidden.id));
    say(gettext("The next sentence was hidden, and is shown now. To join it, ask again."));
  }
  return null;
}

const moves = {
  async step(step) {
    if (current().words[cursor.word + step]) return go(cursor.id, cursor.word + step);
    const next = await neighbour(step);
    if (next) go(next.id, step < 0 ? next.words.length - 1 : 0);
  },
  firstWord: () => go(cursor.id, 0),
  lastWord: () => go(cursor.id, current().words.length - 1),
  previousSentence: async () => enter(await neighbour(-1)),
  nextSentence: async () => enter(await neighbour(1)),
  previousDoubt: () => jump(-1),
  nextDoubt: () => jump(1),
  help: () => $("#help").showModal(),
};

const edits = {
  likely(rank) {
    const [tag] = currentWord().likely[rank] ?? [];
    if (tag) edits.tag(tag);
  },
  tag(tag) {
    const word = currentWord();
    if (word.tag !== tag || word.source !== "chosen") store.edit(cursor.id, { kind: "tag", word: cursor.word, tag });
    const from = cursor;
    // Someone who corrects a word that was not marked is reading along, and would not want to jump.
    const next = needsLook(word) ? doubt(1) : cursor.word + 1;
    go(cursor.id, next < 0 ? cursor.word : next);
    lastTagged = { from, to: cursor };
    say(`${isolated(word.form)} ${tag}`);
  },
  async accept() {
    const { id, words, reviewed } = current();
    const untagged = words.findIndex(({ tag }) => !tag);
    if (untagged >= 0) {
      go(id, untagged);
      return say(gettext("Every word needs a tag before the sentence can be accepted."));
    }
    // Nobody should accept suggestions that changed under their hand.
    if (suggestionsChanged.id === id && Date.now() - suggestionsChanged.when < TIME_TO_LOOK) {
      return say(gettext("The tagger has learned more, and its suggestions for this sentence have changed."));
    }
    if (!reviewed) store.edit(id, { kind: "accept", tags: words.map(({ tag }) => tag) });
    say(fill(gettext("Sentence %(number)s accepted."), current()));
    enter(await neighbour(1));
  },
  async like() {
    // Tagging a word moves on, so straight afterwards it is still that word which is meant.
    const place = lastTagged?.to === cursor ? lastTagged.from : cursor;
    const { form, tag } = current().words[place.word];
    if (!tag) return say(gettext("Give this word a tag first."));
    await patiently(flushed());
    const found = await get(urls.like, { sentence: place.id, word: place.word });
    const occurrences = found.occurrences.filter((it) => !it.source || it.tag !== tag);
    if (!occurrences.length) return say(fill(gettext("There is no other “%(word)s” to tag."), { word: isolated(form) }));
    const total = found.total - found.occurrences.length + occurrences.length;
    lateArrivals += 1;
    const ticked = await askLike(form, tag, { total, occurrences });
    focus();
    if (!ticked.length) return;
    const count = ticked.length;
    const done = fill(ngettext("%(count)s word tagged %(tag)s.", "%(count)s words tagged %(tag)s.", count), { count, tag });
    const title = fill(gettext("Tag every “%(word)s” as %(tag)s"), { word: isolated(form), tag });
    const summary = { place: title, text: ticked.map((found) => `${found.before} [${found.form}] ${found.after}`).join(" · ") };
    await patiently(store.tagAll(tag, ticked.map((found) => found.seen), summary).then((saved) => saved && say(done)));
  },
  async splitWord() {
    const { id, word } = cursor;
    const split = await askSplit(currentWord().form, letters);
    if (split) store.edit(id, { kind: "split_word", word, ...split });
    go(id, word);
  },
  mergeWords() {
    if (!current().words[cursor.word + 1]) return say(gettext("This is the last word of its sentence."));
    store.edit(cursor.id, { kind: "merge_words", word: cursor.word });
    go(cursor.id, cursor.word);
  },
  async splitSentence() {
    if (!cursor.word) return say(gettext("A sentence already starts here."));
    if (!(await patiently(store.edit(cursor.id, { kind: "split_sentence", word: cursor.word })))) return;
    say(gettext("The sentence was split."));
    enter(current());
  },
  async mergeSentences() {
    const [first, next] = [current(), await shownNext()];
    if (!next) return;
    const losses = [
      first.reviewed !== next.reviewed && gettext("One of the two is gold, and the joined sentence is not until it is reviewed."),
      first.sample !== next.sample && gettext("One of the two is in the held-out sample, and the joined sentence is not."),
    ].filter(Boolean);
    if (losses.length && !confirm([...losses, gettext("Join them?")].join("\n"))) return;
    if (!(await patiently(store.edit(first.id, { kind: "merge_sentences", next: seen(next) })))) return;
    say(gettext("The sentences were joined."));
    go(first.id, first.words.length);
  },
  undo: () => takeBack("undo"),
  redo: () => takeBack("redo"),
};

function complain(error) {
  if (error instanceof Refusal) say(error.message, "danger");
  else reportError(error);
}

let running = null;

/** Keys pressed while a command waits for the server act after it, in their order. */
function queue(task) {
  const turn = (running ? running.then(task) : (async () => task())()).catch(complain).then(() => {
    if (running === turn) running = null;
  });
  running = turn;
}

function run(name, argument) {
  const pressed = { id: cursor.id, lateArrivals };
  const anywhere = ["help", "undo", "redo"].includes(name);
  queue(() => {
    if (!current() && !anywhere) return;
    // A key that had to wait must not act on what came after it was pressed, nor accept another sentence.
    if (pressed.lateArrivals !== lateArrivals || (name === "accept" && pressed.id !== cursor.id)) return;
    $("#said").textContent = "";
    if (name in moves) return moves[name](argument);
    if (readonly) return say(gettext("You may read this project, but not change it."));
    if (!anywhere && current().waiting) return say(gettext("This sentence can be changed again once it is saved."));
    return edits[name](argument);
  });
}

async function open(at, word) {
  const query = { filter: $("#filter").value, batch: address.get("batch"), sample: address.get("sample") };
  try {
    await store.open(query, at);
  } catch (refusal) {
    if (refusal.status === 404 && at != null) return open();
    if (refusal.status) return notify(refusal.message, "error");
    return setTimeout(open, PATIENCE, at, word);
  }
  if (word == null) enter(store.sentence(store.ids[0]));
  else go(store.ids[0], word);
}

document.addEventListener("keydown", (event) => {
  if (event.target.closest("dialog, input, select")) return;
  const [name, argument] = commandFor(event, direction) ?? [];
  const onControl = event.target.closest("button, a, summary");
  if (!name || (onControl && name !== "undo" && name !== "redo")) return;
  if (name === "type") {
    // The field takes the focus before the key acts, and so receives the letter.
    panel.picker.reset();
    return panel.picker.input.focus({ preventScroll: true });
  }
  event.preventDefault();
  // A key that is held down must not tag or accept what nobody has read.
  if (!event.repeat || name in moves) run(name, argument);
});

function select({ type, target }) {
  const word = target.closest("[data-word]");
  if (!word || (type === "focusin" && word.getAttribute("aria-selected") === "true")) return;
  panel.picker.reset();
  go(Number(word.closest("[data-sentence]").dataset.sentence), Number(word.dataset.word));
}

$("#sentences").addEventListener("click", select);
// A screen reader can move the focus to any word.
$("#sentences").addEventListener("focusin", select);
for (const button of document.querySelectorAll("[data-command]")) {
  button.addEventListener("click", () => {
    $("#more").open = false;
    focus();
    run(button.dataset.command);
  });
}
for (const button of document.querySelectorAll("[data-close]")) {
  button.addEventListener("click", () => button.closest("dialog").close());
}
$("#earlier").addEventListener("click", () => store.extend("before").catch(complain));
$("#later").addEventListener("click", () => store.extend("after").catch(complain));
$("#filter").addEventListener("change", ({ target }) => {
  address.set("filter", target.value);
  open(target.value === "all" ? cursor.id : null);
});
// These lie over the text, and the current word has to stay clear of them.
for (const name of ["panel", "refused"]) {
  new ResizeObserver(([{ target }]) => {
    $("#review").style.setProperty(`--${name}`, `${target.offsetHeight}px`);
    $(".word:focus")?.scrollIntoView({ block: "nearest" });
  }).observe($(`#${name}`));
}

const natural = (name) => (/^\d{1,15}$/.test(address.get(name)) ? Number(address.get(name)) : null);
$("#filter").value = address.get("filter") === "all" ? "all" : "todo";
outbox.addEventListener("decided", (event) => {
  event.preventDefault();
  store.refresh().then(focus, complain);
});
open(natural("at"), natural("word")).then(pollTagger);
