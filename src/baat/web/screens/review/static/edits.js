// An edit of a sentence: what it sends, what it will do, and how it is described.

import { fill, isolated } from "../core/dom.js";

const UNTAGGED = { tag: "", source: "", token: "", doubtful: false, likely: [] };

const spliced = (list, at, count, ...items) => [...list.slice(0, at), ...items, ...list.slice(at + count)];
const personsTag = ({ tag, source }) => (source ? tag : "");

const EFFECTS = {
  tag: (words, { word, tag }) => spliced(words, word, 1, { ...words[word], tag, source: "chosen" }),
  accept: (words, { tags }) => words.map((old, at) => (old.source ? old : { ...old, tag: tags[at], source: "accepted" })),
  split_word: (words, { word, parts }) =>
    spliced(words, word, 1, ...parts.map((form, at) => ({ ...words[word], ...(at && UNTAGGED), form }))),
  merge_words: (words, { word }) => {
    const [first, second] = words.slice(word);
    const form = first.form + (first.space ? " " : "") + second.form;
    return spliced(words, word, 2, { ...(!first.source && second.source ? second : first), form, space: second.space });
  },
};

/** `sentence` after `op`. Only the server can foresee the other edits, so they leave it `waiting`. */
export function edited(sentence, op) {
  const words = EFFECTS[op.kind]?.(sentence.words, op);
  if (!words) return { ...sentence, waiting: true };
  return { ...sentence, words, reviewed: words.every(({ source }) => source) };
}

export const sameWords = (some, others) =>
  some.length === others.length && some.every(({ form }, at) => form === others[at].form);

/** The `old` sentence with people's tags as they were `saved`, or `null` if more than that has changed. */
export function withTags(old, saved) {
  if (old.copy !== saved.copy || !sameWords(old.words, saved.words)) return null;
  if (old.words.some(({ source }, at) => source && !saved.words[at].source)) return null;
  return { ...old, ...saved, words: saved.words.map((word, at) => ({ ...old.words[at], ...(word.source && word) })) };
}

/** A sentence as the page shows it, so that the server can tell whether it has changed. */
export const seen = ({ id, copy, words }) => ({
  sentence: id,
  copy,
  forms: words.map(({ form }) => form),
  tags: words.map(personsTag),
});

/** What is sent for `op`. A tag names one word only, so that edits to the other words do not conflict with it. */
export function requestFor(sentence, op) {
  if (op.kind !== "tag") return { ...op, seen: seen(sentence) };
  const { id, copy, words } = sentence;
  const { form } = words[op.word];
  return { ...op, words: [{ sentence: id, copy, word: op.word, form, size: words.length, tag: personsTag(words[op.word]) }] };
}

/** `op` in words, for the case that it is refused. */
export function summaryFor(sentence, op) {
  const messages = {
    tag: gettext("Tag “%(word)s” as %(tag)s"),
    accept: gettext("Accept the sentence: %(tagged)s"),
    split_word: gettext("Split “%(word)s” into %(parts)s"),
    merge_words: gettext("Join “%(word)s” to the next word"),
    split_sentence: gettext("Start a new sentence at “%(word)s”"),
    merge_sentences: gettext("Join the next sentence to this one"),
  };
  const values = {
    word: isolated(sentence.words[op.word]?.form),
    tag: op.tag,
    parts: isolated(op.parts?.join(" + ")),
    tagged: isolated(sentence.words.map(({ form, tag }) => `${form}/${tag}`).join(" ")),
  };
  return { place: fill(gettext("Sentence %(number)s"), sentence), text: fill(messages[op.kind], values) };
}
