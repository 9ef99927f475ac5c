// Drawing one sentence: a list box of words, each with its tag beneath.

import { assign, element, fill } from "../core/dom.js";

/** One of `chosen`, `accepted`, `doubtful`, `unseen` and `untagged`. */
export function stateOf({ tag, source, doubtful }) {
  if (!tag) return "untagged";
  return source || (doubtful ? "doubtful" : "unseen");
}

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
  // The first part of a multiword token has the token's spelling, and the others a tab.
  const spelling = word.token.trim();
  const token = spelling ? fill(gettext("first part of %(token)s"), word) : word.token && gettext("next part");
  assign(node, {
    class: `word ${stateOf(word)}`,
    "data-word": index,
    "data-token": word.token ? spelling : null,
    "aria-label": [word.form, token, word.tag, stateName(word)].filter(Boolean).join(", "),
  });
  // A word has the direction of its letters. A bracket has the sentence's, or it would face the wrong way.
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
    this.element = element("article", { class: "sentence", "data-sentence": id }, this.heading, this.words, this.translation);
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
    // Words are redrawn in place: replacing the focused one would make a screen reader start over.
    sentence.words.forEach((word, index) =>
      drawWord(this.words.children[index] ?? this.words.appendChild(element("div", { role: "option" })), word, index),
    );
    while (this.words.children.length > sentence.words.length) this.words.lastChild.remove();
    this.translation.textContent = sentence.translation;
    this.translation.hidden = !sentence.translation;
  }
}
