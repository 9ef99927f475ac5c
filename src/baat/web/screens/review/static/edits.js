// Functions for an edit of a sentence: its request, its expected result, and its description.
//
// An edit (`op`) is an object with a `kind`, such as `{kind: "tag", word: 3, tag: "NOUN"}`. The `source` of a word
// is "chosen" or "accepted" if a person gave its tag, and "" if the tag is the tagger's suggestion.

import { fill, isolated } from "../core/dom.js";
import { isFinished, joined, valuesOf } from "./lines.js";

const UNTAGGED = { tag: "", source: "", token: "", doubtful: false, likely: [], given: {}, analyses: [] };

const spliced = (list, index, count, ...items) => [...list.slice(0, index), ...items, ...list.slice(index + count)];
const humanTag = ({ tag, source }) => (source ? tag : "");
const withGiven = (word, values) => (values ? { ...word, given: { ...word.given, ...values } } : word);

/** For each kind of edit whose result the page can compute, a function that returns the new words. */
const EFFECTS = {
  tag: (words, { word, tag }) => spliced(words, word, 1, { ...words[word], tag, source: "chosen" }),
  analyse: (words, { word, values }) => spliced(words, word, 1, withGiven(words[word], values)),
  accept: (words, { tags, analyses }) =>
    words
      .map((old, index) => (old.source || !tags ? old : { ...old, tag: tags[index], source: "accepted" }))
      .map((old, index) => withGiven(old, analyses?.[index])),
  split_word: (words, { word, parts }) =>
    spliced(words, word, 1, ...parts.map((form, index) => ({ ...words[word], ...(index && UNTAGGED), form }))),
  merge_words: (words, { word }) => {
    const [first, second] = words.slice(word);
    const form = first.form + (first.space ? " " : "") + second.form;
    return spliced(words, word, 2, { ...(!first.source && second.source ? second : first), form, space: second.space });
  },
};

/** Return `sentence` as it will be after `op`. If only the server can compute that, mark it as `waiting`. */
export function edited(sentence, op) {
  const words = EFFECTS[op.kind]?.(sentence.words, op);
  if (!words) return { ...sentence, waiting: true };
  // Only the server knows what a split or a join does to the morphemes.
  const waiting = words.length !== sentence.words.length && sentence.lines.join() !== "tag";
  return { ...sentence, words, reviewed: isFinished(words, sentence.lines), ...(waiting && { waiting }) };
}

export const sameWords = (words, otherWords) =>
  words.length === otherWords.length && words.every(({ form }, index) => form === otherWords[index].form);

/** Return the sentence `old` with people's tags and analyses from `saved`, or `null` if anything else has changed. */
export function withTags(old, saved) {
  if (old.copy !== saved.copy || !sameWords(old.words, saved.words)) return null;
  if (old.lines.join() !== saved.lines.join()) return null;
  if (old.words.some(({ source }, index) => source && !saved.words[index].source)) return null;
  return {
    ...old,
    ...saved,
    words: saved.words.map((word, index) => ({ ...old.words[index], ...(word.source && word), given: word.given })),
  };
}

/** Describe a sentence as the page shows it, so that the server can detect a conflict. */
export const seen = ({ id, copy, words }) => ({
  sentence: id,
  copy,
  forms: words.map(({ form }) => form),
  tags: words.map(humanTag),
  given: words[0].given && words.map(({ given }) => given),
});

/** Return the request for `op`. An edit of one word describes only that word, so edits of other words do not conflict. */
export function requestFor(sentence, op) {
  if (op.kind !== "tag" && op.kind !== "analyse") return { ...op, seen: seen(sentence) };
  const { id, copy, words } = sentence;
  const { form, given } = words[op.word];
  return {
    ...op,
    words: [{ sentence: id, copy, word: op.word, form, size: words.length, tag: humanTag(words[op.word]), given }],
  };
}

/** Return the description of `op` that the user sees if it is refused. */
export function summaryFor(sentence, op) {
  const messages = {
    tag: gettext("Tag “%(word)s” as %(tag)s"),
    analyse: gettext("Analyse “%(word)s” as %(analysis)s"),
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
    tagged: isolated(sentence.words.map((word) => `${word.form}/${joined(valuesOf(word, sentence.lines))}`).join(" ")),
    analysis: isolated(joined(op.values ?? {})),
  };
  return { place: fill(gettext("Sentence %(number)s"), sentence), text: fill(messages[op.kind], values) };
}
