// What an edit will do to a sentence, so that the page can show it before the server answers.

import { fill, isolated } from "./dom.js";

const UNTAGGED = { tag: "", source: "", token: "", doubtful: false, likely: [] };

const spliced = (list, at, count, ...items) => [...list.slice(0, at), ...items, ...list.slice(at + count)];

const EFFECTS = {
  tag: (words, { word, tag }) => spliced(words, word, 1, { ...words[word], tag, source: "chosen" }),
  accept: (words, { tags }) => words.map((old, at) => ({ ...old, tag: tags[at], source: old.source || "accepted" })),
  split_word: (words, { word, parts }) =>
    spliced(words, word, 1, ...parts.map((form, at) => ({ ...words[word], ...(at && UNTAGGED), form }))),
  merge_words: (words, { word }) => {
    const [first, second] = words.slice(word);
    const form = first.form + (first.space ? " " : "") + second.form;
    return spliced(words, word, 2, { ...first, form, space: second.space });
  },
};

/** `sentence` after `op`. Only the server can foresee the other edits, so they leave it `waiting`. */
export function edited(sentence, op) {
  const words = EFFECTS[op.kind]?.(sentence.words, op);
  if (!words) return { ...sentence, waiting: true };
  return { ...sentence, words, version: sentence.version + 1, reviewed: words.every(({ source }) => source) };
}

export const sameWords = (some, others) =>
  some.length === others.length && some.every(({ form }, at) => form === others[at].form);

/** `op` as it should be made on `words`, which someone else has changed: accepting overrules nobody. */
export function rebased(op, words) {
  if (op.kind !== "accept") return op;
  return { ...op, tags: words.map((word, at) => (word.source ? word.tag : op.tags[at])) };
}

/** What `op` does, in words; `words` are those of the sentence it was made on. */
export function describe(op, words) {
  const messages = {
    tag: gettext("Tag “%(word)s” as %(tag)s"),
    accept: gettext("Accept the sentence"),
    split_word: gettext("Split “%(word)s” into %(parts)s"),
    merge_words: gettext("Join “%(word)s” to the next word"),
    split_sentence: gettext("Start a new sentence at “%(word)s”"),
    merge_sentences: gettext("Join the next sentence to this one"),
  };
  const parts = isolated(op.parts?.join(" + "));
  return fill(messages[op.kind], { word: isolated(words[op.word]?.form), tag: op.tag, parts });
}
