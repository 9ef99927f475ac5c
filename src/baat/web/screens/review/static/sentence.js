// Draws one sentence as an ARIA list box of words, each with its tag below it.

import { assign, element, fill } from "../core/dom.js";

/** Return "chosen" or "accepted" for a person's tag, "doubtful" or "unseen" for a suggestion, or "untagged". */
export function stateOf({ tag, source, doubtful }) {
  if (!tag) return "untagged";
  return source || (doubtful ? "doubtful" : "unseen");
}

/** Whether the user should check this word. */
export const needsLook = (word) => ["doubtful", "untagged"].includes(stateOf(word));

export const stateName = (word) =>
  ({
    chosen: gettext("chosen"),
    accepted: gettext("accepted"),
    doubtful: gettext("doubtful"),
    unseen: gettext("suggested"),
    untagged: gettext("no tag"),
  })[stateOf(word)];

function drawWord(node, word, index) {
  // In a multiword token, `token` is the token's spelling for the first part, and a tab for the other parts.
  const spelling = word.token.trim();
  const token = spelling ? fill(gettext("first part of %(token)s"), word) : word.token && gettext("next part");
  assign(node, {
    class: `word ${stateOf(word)}`,
    "data-word": index,
    "data-token": word.token ? spelling : null,
    "aria-label": [word.form, token, word.tag, stateName(word)].filter(Boolean).join(", "),
  });
  // A word takes its direction from its letters. Punctuation keeps the direction of the sentence, because
  // a bracket would otherwise be mirrored.
  const form = element("span", { class: "form", dir: /[\p{L}\p{N}]/u.test(word.form) && "auto" }, word.form);
  node.replaceChildren(form, element("span", { class: "tag", dir: "ltr" }, word.tag));
  return node;
}

export class SentenceView {
  #sentence = null;
  #current = null;

  constructor(id, direction) {
    this.heading = element("header");
    this.words = element("div", { class: "words", role: "listbox", dir: direction, "aria-orientation": "horizontal" });
    this.translation = element("p", { class: "translation", dir: "auto" });
    this.element = element(
      "article",
      { class: "sentence", "data-sentence": id },
      this.heading,
      this.words,
      this.translation,
    );
  }

  /** Show `sentence`, with the word at `current` (or `null`) selected. */
  draw(sentence, current) {
    if (sentence === this.#sentence && current === this.#current) return;
    if (sentence !== this.#sentence) this.#redraw(sentence);
    [this.#sentence, this.#current] = [sentence, current];
    this.element.classList.toggle("current", current !== null);
    [...this.words.children].forEach((node, index) =>
      assign(node, { tabindex: index === current ? 0 : -1, "aria-selected": String(index === current) }),
    );
  }

  #redraw(sentence) {
    const name = fill(gettext("Sentence %(number)s"), sentence);
    const badges = [
      sentence.blind && element("span", { class: "badge" }, gettext("Without suggestions")),
      sentence.reviewed && element("span", { class: "badge done" }, gettext("Reviewed")),
      sentence.waiting && element("span", { class: "badge" }, gettext("Saving…")),
    ].filter(Boolean);
    this.heading.replaceChildren(element("h2", {}, name), element("bdi", {}, sentence.document), ...badges);
    this.words.setAttribute("aria-label", [name, ...badges.map((badge) => badge.textContent)].join(", "));
    assign(this.element, { "data-reviewed": sentence.reviewed, "data-blind": sentence.blind });
    // Reuse the elements of the words. If the focused one were replaced, a screen reader would start again.
    sentence.words.forEach((word, index) =>
      drawWord(this.words.children[index] ?? this.words.appendChild(element("div", { role: "option" })), word, index),
    );
    while (this.words.children.length > sentence.words.length) this.words.lastChild.remove();
    this.translation.textContent = sentence.translation;
    this.translation.hidden = !sentence.translation;
  }
}
