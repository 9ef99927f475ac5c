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
import { Panel } from "./panel.js";
import { needsLook, SentenceView } from "./sentence.js";
import { Store } from "./store.js";
import { reverse } from "../core/undo.js";

/** More sentences are loaded when the cursor is this near to the end of the list. */
const PREFETCH_SENTENCES = 5;
const TIMEOUT_MS = 4000;
const POLL_INTERVAL_MS = 3000;
/** After the suggestions of a sentence change, it cannot be accepted for this time. */
const READING_TIME_MS = 2000;

const $ = (selector) => document.querySelector(selector);
const { urls, tags, tagset, compositional, letters, direction, readonly } = JSON.parse($("#review-data").textContent);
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
});
const views = new Map();
let cursor = { id: null, word: 0 };
let lastTagged = null;
// Counts the dialogs and sentences that appeared after a wait for the server. `run` uses it to ignore keys
// that were pressed before they appeared.
let delayedUpdates = 0;
let taggerVersion = null;
let suggestionsChanged = { id: null, when: 0 };

const current = () => store.sentence(cursor.id);
const currentWord = () => current().words[cursor.word];

function draw() {
  const container = $("#sentences");
  const focused = container.contains(document.activeElement);
  if (!store.ids.includes(cursor.id)) cursor = { id: store.ids[0] ?? null, word: 0 };
  if (current()) cursor.word = Math.min(cursor.word, current().words.length - 1);
  for (const [id, view] of views) {
    if (store.ids.includes(id)) continue;
    view.element.remove();
    views.delete(id);
  }
  store.ids.forEach((id, index) => {
    if (!views.has(id)) views.set(id, new SentenceView(id, direction));
    const view = views.get(id);
    view.draw(store.sentence(id), id === cursor.id ? cursor.word : null);
    if (container.children[index] !== view.element)
      container.insertBefore(view.element, container.children[index] ?? null);
  });
  if (current()) panel.draw(current(), cursor.word);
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
function moveCursor(id, word) {
  const isNewSentence = id !== cursor.id;
  cursor = { id, word };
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

/** Go to the first word of the sentence that needs checking, or else to its first word. */
function goToSentence(sentence) {
  if (sentence) moveCursor(sentence.id, Math.max(sentence.words.findIndex(needsLook), 0));
}

/** Return the index of the next word that needs checking, or -1. After the last word, continue from the first. */
function findDoubtfulWord(step) {
  const { words } = current();
  const indexes = words.map((_, distance) => (cursor.word + step * (distance + 1) + words.length) % words.length);
  return indexes.find((index) => needsLook(words[index])) ?? -1;
}

function goToDoubtfulWord(step) {
  if (findDoubtfulWord(step) < 0) showMessage(gettext("No doubtful word is left in this sentence."));
  else moveCursor(cursor.id, findDoubtfulWord(step));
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
  const changed = (word, index) => !word.source && word.tag !== before.words[index]?.tag;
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
    const differs = (word, index) => ["form", "source", "tag"].some((name) => word[name] !== before[index]?.[name]);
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
  previousSentence: async () => goToSentence(await neighbour(-1)),
  nextSentence: async () => goToSentence(await neighbour(1)),
  previousDoubt: () => goToDoubtfulWord(-1),
  nextDoubt: () => goToDoubtfulWord(1),
  help: () => $("#help").showModal(),
};

/** The commands that change the text or its tags. */
const editCommands = {
  likely(rank) {
    const [tag] = currentWord().likely[rank] ?? [];
    if (tag) editCommands.tag(tag);
  },
  tag(tag) {
    const word = currentWord();
    if (word.tag !== tag || word.source !== "chosen") store.edit(cursor.id, { kind: "tag", word: cursor.word, tag });
    const from = cursor;
    // A user who corrects a word that was not doubtful is reading every word, so go to the very next one.
    const next = needsLook(word) ? findDoubtfulWord(1) : cursor.word + 1;
    moveCursor(cursor.id, next < 0 ? cursor.word : next);
    lastTagged = { from, to: cursor };
    showMessage(`${isolated(word.form)} ${tag}`);
  },
  async accept() {
    const { id, words, reviewed } = current();
    const untagged = words.findIndex(({ tag }) => !tag);
    if (untagged >= 0) {
      moveCursor(id, untagged);
      return showMessage(gettext("Every word needs a tag before the sentence can be accepted."));
    }
    // The user has not had time to read suggestions that have only just changed.
    if (suggestionsChanged.id === id && Date.now() - suggestionsChanged.when < READING_TIME_MS) {
      return showMessage(gettext("The tagger has learned more, and its suggestions for this sentence have changed."));
    }
    if (!reviewed) store.edit(id, { kind: "accept", tags: words.map(({ tag }) => tag) });
    showMessage(fill(gettext("Sentence %(number)s accepted."), current()));
    goToSentence(await neighbour(1));
  },
  /** Give the tag of the current word to other occurrences of the same word. */
  async like() {
    // Tagging a word moves the cursor. Directly after that, the user still means the word that was tagged.
    const position = lastTagged?.to === cursor ? lastTagged.from : cursor;
    const { form, tag } = current().words[position.word];
    if (!tag) return showMessage(gettext("Give this word a tag first."));
    await withTimeout(flushed());
    const answer = await get(urls.like, { sentence: position.id, word: position.word });
    const occurrences = answer.occurrences.filter((occurrence) => !occurrence.source || occurrence.tag !== tag);
    if (!occurrences.length)
      return showMessage(fill(gettext("There is no other “%(word)s” to tag."), { word: isolated(form) }));
    const total = answer.total - answer.occurrences.length + occurrences.length;
    delayedUpdates += 1;
    const ticked = await askLike(form, tag, { total, occurrences });
    focus();
    if (!ticked.length) return;
    const count = ticked.length;
    const done = fill(ngettext("%(count)s word tagged %(tag)s.", "%(count)s words tagged %(tag)s.", count), {
      count,
      tag,
    });
    const title = fill(gettext("Tag every “%(word)s” as %(tag)s"), { word: isolated(form), tag });
    const summary = {
      place: title,
      text: ticked.map((occurrence) => `${occurrence.before} [${occurrence.form}] ${occurrence.after}`).join(" · "),
    };
    await withTimeout(
      store
        .tagAll(
          tag,
          ticked.map((occurrence) => occurrence.seen),
          summary,
        )
        .then((saved) => saved && showMessage(done)),
    );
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
    $("#said").textContent = "";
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
  if (name === "type") {
    // The field gets the focus before the browser handles the key, so the letter is typed into it.
    panel.picker.reset();
    return panel.picker.input.focus({ preventScroll: true });
  }
  event.preventDefault();
  // A key that is held down must not tag or accept what nobody has read.
  if (!event.repeat || name in moveCommands) run(name, argument);
});

function select({ type, target }) {
  const word = target.closest("[data-word]");
  if (!word || (type === "focusin" && word.getAttribute("aria-selected") === "true")) return;
  panel.picker.reset();
  moveCursor(Number(word.closest("[data-sentence]").dataset.sentence), Number(word.dataset.word));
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
