// Draws one sentence as an ARIA list box of words, each with its lines below it.

import { assign, element, fill } from "../core/dom.js";
import { cellOf, hasLetters, isUneven } from "./lines.js";

export const { lineNames } = JSON.parse(document.querySelector("#review-data").textContent);

export const stateName = (state, line) =>
  ({
    chosen: gettext("chosen"),
    accepted: gettext("accepted"),
    doubtful: gettext("doubtful"),
    unseen: gettext("suggested"),
    untagged: line === "tag" ? gettext("no tag") : gettext("to fill in"),
    blank: "",
  })[state];

function drawLine(word, line, lines) {
  const { value, state } = cellOf(word, line);
  // The values of the features are enough to read them, and their names would make the word too wide.
  const text = line === "feats" ? value.replace(/[^|=]*=/g, "").replaceAll("|", " ") : value;
  const attributes = { class: `line ${state}`, "data-line": line, "data-uneven": isUneven(word, line, lines) };
  return element("span", { ...attributes, title: `${lineNames[line]} ${value}` }, text && element("bdi", {}, text));
}

/** What a screen reader says for a line. */
function describeLine(word, line) {
  const { value, state } = cellOf(word, line);
  return state === "blank" ? [] : [line !== "tag" && lineNames[line], value, stateName(state, line)];
}

function drawWord(node, word, index, lines) {
  // In a multiword token, `token` is the token's spelling for the first part, and a tab for the other parts.
  const spelling = word.token.trim();
  const token = spelling ? fill(gettext("first part of %(token)s"), word) : word.token && gettext("next part");
  assign(node, {
    class: lines.includes("tag") ? `word ${cellOf(word, "tag").state}` : "word",
    "data-word": index,
    "data-token": word.token ? spelling : null,
    "aria-label": [word.form, token, ...lines.flatMap((line) => describeLine(word, line))].filter(Boolean).join(", "),
  });
  // A word takes its direction from its letters. Punctuation keeps the direction of the sentence, because
  // a bracket would otherwise be mirrored.
  const form = element("span", { class: "form", dir: hasLetters(word) && "auto" }, word.form);
  const tag = element("span", { class: "tag", dir: "ltr", "data-line": "tag" }, word.tag);
  node.replaceChildren(form, ...lines.map((line) => (line === "tag" ? tag : drawLine(word, line, lines))));
  return node;
}

export class SentenceView {
  #sentence = null;
  #current = null;
  #line = null;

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

  /** Show `sentence`, with the word at `current` (or `null`) and its `line` selected. */
  draw(sentence, current, line) {
    if (sentence === this.#sentence && current === this.#current && line === this.#line) return;
    if (sentence !== this.#sentence) this.#redraw(sentence);
    [this.#sentence, this.#current, this.#line] = [sentence, current, line];
    this.words.querySelector(".active")?.classList.remove("active");
    if (sentence.lines.length > 1)
      this.words.children[current]?.querySelector(`[data-line=${line}]`).classList.add("active");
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
    sentence.words.forEach((word, index) => {
      const node = this.words.children[index] ?? this.words.appendChild(element("div", { role: "option" }));
      drawWord(node, word, index, sentence.lines);
    });
    this.words.classList.toggle("analysed", sentence.lines.join() !== "tag");
    while (this.words.children.length > sentence.words.length) this.words.lastChild.remove();
    this.translation.textContent = sentence.translation;
    this.translation.hidden = !sentence.translation;
  }
}
