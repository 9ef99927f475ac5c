// The Review screen, where a user corrects the tagger's suggestions. This file has the cursor and the commands.
//
// store.js holds the sentences and saves the edits. sentence.js and panel.js draw them.

import { get, Refusal } from "../core/api.js";
import { fill, isolated } from "../core/dom.js";
import { announce, notify } from "../core/notices.js";
import { flushed, outbox, reload } from "../core/outbox.js";
import { askLike, askSplit } from "./dialogs.js";
import { seen } from "./edits.js";
import { commandFor } from "../core/keys.js";
import { likeEdit } from "./like.js";
import {
  alternativesOf,
  cellOf,
  doubtsOf,
  groupOf,
  hasLetters,
  isSuggested,
  joined,
  takesDigits,
  valuesOf,
  withoutUnknown,
} from "./lines.js";
import { Panel } from "./panel.js";
import { lineNames, SentenceView } from "./sentence.js";
import { Store } from "./store.js";
import { reverse } from "../core/undo.js";

/** More sentences are loaded when the cursor is this near to the end of the list. */
const PREFETCH_SENTENCES = 5;
const TIMEOUT_MS = 4000;
const POLL_INTERVAL_MS = 3000;
/** After the suggestions of a sentence change, it cannot be accepted for this time. */
const READING_TIME_MS = 2000;

const $ = (selector) => document.querySelector(selector);
const pageData = JSON.parse($("#review-data").textContent);
const { urls, tags, tagset, compositional, letters, direction, readonly } = pageData;
const urlParameters = new URLSearchParams(location.search);
const store = new Store(urls, { onchange: draw, onrefusal: ({ message }) => showMessage(message, "danger") });
const panel = new Panel($("#panel"), {
  tags,
  complete: compositional ? (q) => get(urls.tags, { q }) : null,
  onpick: (tag) => {
    focus();
    run("tag", tag);
  },
  oncancel: focus,
  onchoose: (rank) => {
    focus();
    run("likely", rank);
  },
  online: (line) => moveCursor(cursor.id, cursor.word, line),
  field: {
    letters,
    onsave: (place, typed, alternative) => run("typed", { place, typed, alternative }),
    onleave: (key) => {
      focus();
      if (key === "Escape") draw();
      else run(key === "Enter" ? "afterTyping" : "nextField", key === "Tab" ? 1 : -1);
    },
  },
});
const views = new Map();
let cursor = { id: null, word: 0, line: "tag" };
let lastTagged = null;
/** The word that the user last typed a value for, as it was before. */
let typedOver = null;
// Counts the dialogs and sentences that appeared after a wait for the server. `run` uses it to ignore keys
// that were pressed before they appeared.
let delayedUpdates = 0;
let taggerVersion = pageData.tagger;
let suggestionsChanged = { id: null, when: 0 };

const current = () => store.sentence(cursor.id);
const currentWord = () => current().words[cursor.word];

function draw() {
  const container = $("#sentences");
  const focused = container.contains(document.activeElement);
  if (!store.ids.includes(cursor.id)) cursor = { ...cursor, id: store.ids[0] ?? null, word: 0 };
  if (current()) cursor.word = Math.min(cursor.word, current().words.length - 1);
  if (current() && !current().lines.includes(cursor.line)) cursor.line = current().lines[0];
  for (const [id, view] of views) {
    if (store.ids.includes(id)) continue;
    view.element.remove();
    views.delete(id);
  }
  store.ids.forEach((id, index) => {
    if (!views.has(id)) views.set(id, new SentenceView(id, direction));
    const view = views.get(id);
    view.draw(store.sentence(id), ...(id === cursor.id ? [cursor.word, cursor.line] : [null, null]));
    if (container.children[index] !== view.element)
      container.insertBefore(view.element, container.children[index] ?? null);
  });
  if (current()) panel.draw(current(), cursor.word, cursor.line);
  if (focused && !container.contains(document.activeElement)) focus();
  drawControls();
}

/** Update everything around the sentences: the buttons, the progress bar and the messages for an empty list. */
function drawControls() {
  $("#panel").hidden = !current();
  $("#earlier").hidden = !store.more.before;
  $("#later").hidden = !store.more.after;
  const noText = store.query && !store.total && !store.query.batch && !store.query.sample;
  $("#empty").hidden = !noText;
  $("#finished").hidden =
    !store.query || noText || store.more.after || store.ids.some((id) => !store.sentence(id).reviewed);
  Object.assign($("#progress"), { max: store.total || 1, value: store.done });
  const [done, total] = [store.done, store.total].map((count) => count.toLocaleString(document.documentElement.lang));
  $("#done").textContent = store.total ? fill(gettext("%(done)s of %(total)s reviewed"), { done, total }) : "";
}

function focus() {
  views.get(cursor.id)?.words.children[cursor.word].focus({ preventScroll: true });
}

function showMessage(text, level = "") {
  Object.assign($("#said"), { textContent: text, className: level });
  announce(text);
}

/** Move the cursor to the word with index `word` in the sentence `id`, and keep that position in the URL. */
function moveCursor(id, word, line = cursor.line) {
  const isNewSentence = id !== cursor.id;
  cursor = { id, word, line };
  draw();
  if (!current()) return;
  if (!panel.picker.interrupt()) focus();
  // Scroll to the whole sentence, and then to the word, in case the sentence does not fit on the screen.
  if (isNewSentence) views.get(cursor.id).element.scrollIntoView({ block: "nearest" });
  views.get(cursor.id).words.children[cursor.word].scrollIntoView({ block: "nearest" });
  if (isNewSentence || urlParameters.get("at") !== String(cursor.id)) {
    urlParameters.set("at", cursor.id);
    urlParameters.delete("word");
    history.replaceState(null, "", `?${urlParameters}`);
  }
  // Ignore a failure: a banner shows a lost connection, and the next move tries again.
  if (store.ids.length - store.ids.indexOf(cursor.id) <= PREFETCH_SENTENCES) store.extend("after").catch(() => {});
}

/** Resolve to the next (1) or previous (-1) sentence, and load it if needed. At an end there is none. */
async function neighbour(step) {
  const id = () => store.ids[store.ids.indexOf(cursor.id) + step];
  if (!id()) {
    await withTimeout(store.extend(step < 0 ? "before" : "after"));
    if (id()) delayedUpdates += 1;
  }
  return store.sentence(id());
}

/** Go to the first place in the sentence that needs checking, or else to its first word. */
function goToSentence(sentence) {
  if (!sentence) return;
  const [doubt] = doubtsOf(sentence);
  moveCursor(sentence.id, doubt?.word ?? 0, doubt?.line);
}

/** Return the next (1) or previous (-1) place that needs checking, if any. After the last, continue from the first. */
function findDoubt(step) {
  const { lines } = current();
  const doubts = step > 0 ? doubtsOf(current()) : doubtsOf(current()).reverse();
  const offset = ({ word, line }) => word - cursor.word || lines.indexOf(line) - lines.indexOf(cursor.line);
  return doubts.find((doubt) => step * offset(doubt) > 0) ?? doubts[0];
}

function goToDoubt(step) {
  const doubt = findDoubt(step);
  if (doubt) moveCursor(cursor.id, doubt.word, doubt.line);
  else showMessage(gettext("No doubtful word is left in this sentence."));
}

/** Move on after the current word was changed. `before` is the word as it was. */
function moveOn(before) {
  const from = cursor;
  // A user who corrects a word that was not doubtful is reading every word, so go to the very next one.
  const wasDoubtful = ["doubtful", "untagged"].includes(cellOf(before, cursor.line).state);
  const unfilled = doubtsOf(current()).find(({ word }) => word === cursor.word && !wasDoubtful);
  const next = wasDoubtful ? findDoubt(1) : (unfilled ?? { word: cursor.word + 1 });
  moveCursor(cursor.id, next?.word ?? cursor.word, next?.line);
  lastTagged = { from, to: cursor };
}

/** Give a word `values` in some interlinear lines, unless a person has given it just these. */
function analyse({ id, word }, values) {
  const { form, given } = store.sentence(id).words[word];
  if (Object.entries(values).some(([line, value]) => given[line] !== value))
    store.edit(id, { kind: "analyse", word, values });
  showMessage(`${isolated(form)} ${isolated(joined(values) || "–")}`);
}

/** Go to the next (1) or previous (-1) line of the word. Beyond its lines, go to the neighbouring sentence. */
async function changeLine(step) {
  const line = current().lines[current().lines.indexOf(cursor.line) + step];
  if (!line) return moveCommands.sentence(step);
  moveCursor(cursor.id, cursor.word, line);
  announce(`${lineNames[line]} ${cellOf(currentWord(), line).value}`);
}

/** Reject if `promise` takes too long, so that a slow server does not block the queued commands. */
function withTimeout(promise) {
  const error = gettext("The workbench has not answered yet.");
  const timeout = new Promise((_, reject) => setTimeout(reject, TIMEOUT_MS, new Refusal(0, { error })));
  return Promise.race([promise, timeout]);
}

/** If the tagger has been trained again, load its new suggestions for the sentences on the page. */
async function updateSuggestions() {
  const { version, behind, tagset: currentTagset } = await get(urls.tagger, { behind: !$("#behind").hidden });
  // Reload if the tagset has changed since the page was loaded, because tags may have been renamed.
  if (currentTagset !== tagset && !$("dialog[open]")) {
    urlParameters.set("word", cursor.word);
    history.replaceState(null, "", `?${urlParameters}`);
    return reload();
  }
  $("#behind").hidden = !behind;
  if (version === taggerVersion || !store.query) return;
  const before = current();
  await store.refresh();
  taggerVersion = version;
  // The list can be empty because its document was removed, or was only just restored.
  if (!store.ids.length) return open();
  const changed = (word, index) =>
    Object.entries(valuesOf(word, current().lines, isSuggested)).some(
      ([line, value]) =>
        !before.lines.includes(line) || !before.words[index] || value !== cellOf(before.words[index], line).value,
    );
  if (before?.id !== cursor.id || !current().words.some(changed)) return;
  suggestionsChanged = { id: cursor.id, when: Date.now() };
  showMessage(gettext("The tagger has learned more, and its suggestions for this sentence have changed."));
}

async function pollTagger() {
  // Ignore a failure: a banner already shows a lost connection.
  if (!document.hidden) await updateSuggestions().catch(() => {});
  setTimeout(pollTagger, POLL_INTERVAL_MS);
}

/** `action` is "undo" or "redo". The cursor moves to the change, unless the change affected several words. */
async function undoOrRedo(action) {
  const { message, sentences, details } = await reverse("review", action);
  const sentenceId = details.words > 1 ? null : sentences.map(({ id }) => id).at(-1);
  const before = store.sentence(sentenceId)?.words ?? [];
  // A split or a join adds or removes a sentence, so the list is loaded again from that point.
  if (sentenceId && (sentences.length > 1 || !before.length)) {
    await store.open(store.query, sentences.toSorted((a, b) => a.position - b.position)[0].id);
    goToSentence(store.sentence(store.ids[0]));
  } else {
    await store.refresh();
    const stored = (word) => JSON.stringify([word?.form, word?.source, word?.tag, word?.given]);
    const differs = (word, index) => stored(word) !== stored(before[index]);
    if (sentenceId) moveCursor(sentenceId, Math.max(store.sentence(sentenceId).words.findIndex(differs), 0));
  }
  showMessage(message);
}

/** Resolve to the sentence that follows in the text. If the filter hides it, show it and resolve to `null`. */
async function visibleNextSentence() {
  const next = store.sentence(store.ids[store.ids.indexOf(cursor.id) + 1]);
  if (next?.number === current().number + 1) return next;
  const [hidden] = (await get(urls.sentences, { after: cursor.id, limit: 1 })).sentences;
  if (!hidden) showMessage(gettext("This is the last sentence of its document."));
  else {
    await withTimeout(store.refresh(hidden.id));
    showMessage(gettext("The next sentence was hidden, and is shown now. To join it, ask again."));
  }
  return null;
}

/** The commands of keys.js that change nothing. They also work for a user who may only read. */
const moveCommands = {
  async step(step) {
    if (current().words[cursor.word + step]) return moveCursor(cursor.id, cursor.word + step);
    const next = await neighbour(step);
    if (next) moveCursor(next.id, step < 0 ? next.words.length - 1 : 0);
  },
  firstWord: () => moveCursor(cursor.id, 0),
  lastWord: () => moveCursor(cursor.id, current().words.length - 1),
  sentence: async (step) => goToSentence(await neighbour(step)),
  previousSentence: () => changeLine(-1),
  nextSentence: () => changeLine(1),
  previousDoubt: () => goToDoubt(-1),
  nextDoubt: () => goToDoubt(1),
  help: () => $("#help").showModal(),
};

/** The commands that change the text or its annotation. */
const editCommands = {
  likely(rank) {
    const word = currentWord();
    if (cursor.line === "tag") return word.likely[rank] && editCommands.tag(word.likely[rank][0]);
    const alternative = alternativesOf(word, cursor.line)[rank];
    if (!alternative) return;
    analyse(cursor, withoutUnknown(alternative.values));
    moveOn(word);
  },
  /** Save what the user typed for the word at `place`, or the `alternative` that they picked in the field. */
  typed({ place, typed, alternative }) {
    const sentence = store.sentence(place.id);
    typedOver = sentence?.words[place.word];
    if (typedOver?.form !== place.form) return showMessage(gettext("The word changed while you typed."), "danger");
    // Confirming a suggested line confirms the whole analysis that it is part of.
    const confirms = typed === cellOf(typedOver, place.line).value;
    const others = confirms ? valuesOf(typedOver, groupOf(place.line, sentence.lines), isSuggested) : {};
    analyse(place, alternative ? withoutUnknown(alternative.values) : { ...others, [place.line]: typed });
  },
  afterTyping: () => typedOver && moveOn(typedOver),
  /** Type in the next (1) or previous (-1) interlinear line, which may be of another word. Skip punctuation. */
  nextField(step) {
    const { words, lines } = current();
    const typedLines = (word) => (hasLetters(words[word]) || word === cursor.word ? lines : []);
    const places = words
      .flatMap((_, word) => typedLines(word).map((line) => ({ word, line })))
      .filter(({ line }) => line !== "tag");
    const index = places.findIndex(({ word, line }) => word === cursor.word && line === cursor.line);
    const next = places[index + step];
    if (!next) return;
    moveCursor(cursor.id, next.word, next.line);
    panel.field.edit(true);
  },
  editValue: () => (cursor.line === "tag" ? panel.picker.input.focus() : panel.field.edit(false)),
  clear: () => cursor.line !== "tag" && analyse(cursor, { [cursor.line]: "" }),
  tag(tag) {
    const word = currentWord();
    if (word.tag !== tag || word.source !== "chosen") store.edit(cursor.id, { kind: "tag", word: cursor.word, tag });
    // The page has the features of only the likeliest tags.
    const lacksFeatures = alternativesOf(word, "feats").length && !alternativesOf({ ...word, tag }, "feats").length;
    if (lacksFeatures) store.refresh().catch(() => {});
    moveOn(word);
    showMessage(`${isolated(word.form)} ${tag}`);
  },
  async accept() {
    const { id, words, lines, reviewed } = current();
    const gap = doubtsOf(current()).find(({ word, line }) => cellOf(words[word], line).state === "untagged");
    if (gap) {
      moveCursor(id, gap.word, gap.line);
      if (gap.line === "tag")
        return showMessage(gettext("Every word needs a tag before the sentence can be accepted."));
      return showMessage(gettext("Fill in this line first. To leave it as it is, press Enter in its field."));
    }
    // The user has not had time to read suggestions that have only just changed.
    if (suggestionsChanged.id === id && Date.now() - suggestionsChanged.when < READING_TIME_MS) {
      return showMessage(gettext("The tagger has learned more, and its suggestions for this sentence have changed."));
    }
    const interlinear = lines.filter((line) => line !== "tag");
    const tags = lines.includes("tag") ? words.map(({ tag }) => tag) : undefined;
    const analyses = interlinear.length ? words.map((word) => valuesOf(word, interlinear, isSuggested)) : undefined;
    if (!reviewed) store.edit(id, { kind: "accept", tags, analyses });
    showMessage(fill(gettext("Sentence %(number)s accepted."), current()));
    goToSentence(await neighbour(1));
  },
  /** Give the tag or the analysis of the current word to other occurrences of the same word. */
  async like() {
    // Tagging a word moves the cursor. Directly after that, the user still means the word that was tagged.
    const position = lastTagged?.to === cursor ? lastTagged.from : cursor;
    const like = likeEdit(current().words[position.word], position.line, current().lines);
    if (like.refusal) return showMessage(like.refusal);
    await withTimeout(flushed());
    const answer = await get(urls.like, { sentence: position.id, word: position.word });
    const occurrences = like.toChange(answer.occurrences);
    if (!occurrences.length) return showMessage(like.none);
    const total = answer.total - answer.occurrences.length + occurrences.length;
    delayedUpdates += 1;
    const ticked = await askLike(like, { total, occurrences });
    focus();
    if (!ticked.length) return;
    const summary = {
      place: like.title,
      text: ticked.map((occurrence) => `${occurrence.before} [${occurrence.form}] ${occurrence.after}`).join(" · "),
    };
    const words = ticked.map((occurrence) => occurrence.seen);
    const saving = store.editAll(like.op, words, summary);
    await withTimeout(saving.then((saved) => saved && showMessage(like.done(words.length))));
  },
  async splitWord() {
    const { id, word } = cursor;
    const split = await askSplit(currentWord().form, letters);
    if (split) store.edit(id, { kind: "split_word", word, ...split });
    moveCursor(id, word);
  },
  mergeWords() {
    if (!current().words[cursor.word + 1]) return showMessage(gettext("This is the last word of its sentence."));
    store.edit(cursor.id, { kind: "merge_words", word: cursor.word });
    moveCursor(cursor.id, cursor.word);
  },
  async splitSentence() {
    if (!cursor.word) return showMessage(gettext("A sentence already starts here."));
    if (!(await withTimeout(store.edit(cursor.id, { kind: "split_sentence", word: cursor.word })))) return;
    showMessage(gettext("The sentence was split."));
    goToSentence(current());
  },
  async mergeSentences() {
    const first = current();
    const next = await visibleNextSentence();
    if (!next) return;
    const warnings = [
      first.reviewed !== next.reviewed &&
        gettext("One of the two is gold, and the joined sentence is not until it is reviewed."),
      first.sample !== next.sample &&
        gettext("One of the two is in the held-out sample, and the joined sentence is not."),
    ].filter(Boolean);
    if (warnings.length && !confirm([...warnings, gettext("Join them?")].join("\n"))) return;
    if (!(await withTimeout(store.edit(first.id, { kind: "merge_sentences", next: seen(next) })))) return;
    showMessage(gettext("The sentences were joined."));
    moveCursor(first.id, first.words.length);
  },
  undo: () => undoOrRedo("undo"),
  redo: () => undoOrRedo("redo"),
};

function showError(error) {
  if (error instanceof Refusal) showMessage(error.message, "danger");
  else reportError(error);
}

let running = null;

/** Run `task` after the earlier commands, so that keys pressed during a wait for the server act in order. */
function enqueue(task) {
  const promise = (running ? running.then(task) : (async () => task())()).catch(showError).then(() => {
    if (running === promise) running = null;
  });
  running = promise;
}

/** Queue the command with this name. */
function run(name, argument) {
  const pressed = { id: cursor.id, delayedUpdates };
  const needsNoSentence = ["help", "undo", "redo"].includes(name);
  enqueue(() => {
    if (!current() && !needsNoSentence) return;
    // A queued key must not act on something that appeared after it was pressed, or accept another sentence.
    if (pressed.delayedUpdates !== delayedUpdates || (name === "accept" && pressed.id !== cursor.id)) return;
    if (name !== "afterTyping") $("#said").textContent = "";
    if (name in moveCommands) return moveCommands[name](argument);
    if (readonly) return showMessage(gettext("You may read this project, but not change it."));
    if (!needsNoSentence && current().waiting)
      return showMessage(gettext("This sentence can be changed again once it is saved."));
    return editCommands[name](argument);
  });
}

/** Load the sentences, starting at the sentence with the id `at`, and put the cursor on its word `word`. */
async function open(at, word) {
  const query = { filter: $("#filter").value, batch: urlParameters.get("batch"), sample: urlParameters.get("sample") };
  try {
    await store.open(query, at);
  } catch (refusal) {
    if (refusal.status === 404 && at != null) return open();
    if (refusal.status) return notify(refusal.message, "error");
    return setTimeout(open, TIMEOUT_MS, at, word);
  }
  if (word == null) goToSentence(store.sentence(store.ids[0]));
  else moveCursor(store.ids[0], word);
}

document.addEventListener("keydown", (event) => {
  if (event.target.closest("dialog, input, select")) return;
  const [name, argument] = commandFor(event, direction) ?? [];
  const onControl = event.target.closest("button, a, summary");
  if (!name || (onControl && name !== "undo" && name !== "redo")) return;
  // On an AZERTY keyboard, the keys of the digits also have letters, with which a word may begin.
  const isLetter = cursor.line !== "tag" && /\p{L}/u.test(event.key);
  if (name === "type" || (name === "likely" && (isLetter || takesDigits(cursor.line)))) {
    // The field gets the focus before the browser handles the key, so the letter is typed into it.
    if (cursor.line !== "tag") return panel.field.edit(true);
    panel.picker.reset();
    return panel.picker.input.focus({ preventScroll: true });
  }
  event.preventDefault();
  // A key that is held down must not tag or accept what nobody has read.
  if (!event.repeat || name in moveCommands) run(name, argument);
});

function select({ type, target }) {
  const word = target.closest("[data-word]");
  const line = target.closest("[data-line]")?.dataset.line;
  if (!word || (type === "focusin" && word.getAttribute("aria-selected") === "true")) return;
  panel.picker.reset();
  moveCursor(Number(word.closest("[data-sentence]").dataset.sentence), Number(word.dataset.word), line);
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
$("#earlier").addEventListener("click", () => store.extend("before").catch(showError));
$("#later").addEventListener("click", () => store.extend("after").catch(showError));
$("#filter").addEventListener("change", ({ target }) => {
  urlParameters.set("filter", target.value);
  open(target.value === "all" ? cursor.id : null);
});
// These elements can cover the text. The CSS uses their heights to keep the current word visible.
for (const name of ["panel", "refused"]) {
  new ResizeObserver(([{ target }]) => {
    $("#review").style.setProperty(`--${name}`, `${target.offsetHeight}px`);
    $(".word:focus")?.scrollIntoView({ block: "nearest" });
  }).observe($(`#${name}`));
}

const integerParameter = (name) =>
  /^\d{1,15}$/.test(urlParameters.get(name)) ? Number(urlParameters.get(name)) : null;
$("#filter").value = urlParameters.get("filter") === "all" ? "all" : "todo";
outbox.addEventListener("decided", (event) => {
  event.preventDefault();
  store.refresh().then(focus, showError);
});
open(integerParameter("at"), integerParameter("word")).then(pollTagger);
