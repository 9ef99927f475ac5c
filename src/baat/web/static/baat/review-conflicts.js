// Edits that the server refused, shown until their author has decided what becomes of them.

import { element, fill } from "./dom.js";
import { describe, edited, sameWords } from "./review-edits.js";
import { excerpt } from "./review-sentence.js";

/** One card for each sentence among the `refused` edits. */
export function conflictCards(refused, options) {
  const ids = new Set(refused.map(({ sentence }) => sentence.id));
  return [...ids].map((id) => card(refused.filter(({ sentence }) => sentence.id === id), options));
}

function card(edits, { direction, onredo, ondismiss }) {
  const { sentence, op, theirs, by, message } = edits.at(-1);
  const version = (name, words, others) => {
    const differs = (at) => {
      const other = sameWords(words, others) ? others[at] : others.find(({ form }) => form === words[at].form);
      return other?.tag !== words[at].tag;
    };
    return element("div", { class: "version" }, element("h3", {}, element("bdi", {}, name)), excerpt(words, direction, differs));
  };
  const mine = edited(sentence, op).words;
  // Without a conflict the first edit was itself at fault, and the others only came after it.
  const again = theirs ? edits : edits.slice(1);
  const possible = again.some((edit) => !theirs || sameWords(edit.sentence.words, theirs.words));
  const button = (label, onclick, style) => element("button", { type: "button", class: style, onclick }, label);
  const title = fill(gettext("Sentence %(number)s: not saved"), sentence);
  return element(
    "section",
    { class: "conflict", "aria-label": title },
    element("h2", {}, title),
    element("p", {}, message),
    theirs && version(by || gettext("Saved"), theirs.words, mine),
    theirs && version(gettext("You"), mine, theirs.words),
    element("ul", {}, ...edits.map((edit) => element("li", {}, describe(edit.op, edit.sentence.words)))),
    theirs && !possible && element("p", {}, gettext("The words are no longer the same, so make your changes again.")),
    element(
      "div",
      { class: "row decision" },
      possible && button(theirs ? gettext("Apply my changes") : gettext("Apply the others"), () => onredo(edits, again), "primary"),
      button(theirs ? gettext("Keep theirs") : gettext("Dismiss"), () => ondismiss(edits)),
    ),
  );
}
