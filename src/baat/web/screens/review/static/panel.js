// The panel beside the text. It shows the current word, its likely tags, and a field for any other tag.

import { element } from "../core/dom.js";
import { stateName, stateOf } from "./sentence.js";
import { TagPicker } from "../core/tag-picker.js";

const percent = new Intl.NumberFormat(document.documentElement.lang || undefined, { style: "percent" });

export class Panel {
  #drawn = "";

  constructor(root, { tags, complete, onpick, oncancel }) {
    Object.assign(this, { root, tags, onpick });
    this.descriptions = new Map(tags.map(({ tag, description }) => [tag, description]));
    this.picker = new TagPicker({ tags, complete, onpick, oncancel, label: gettext("Type a tag") });
    root.querySelector("#choices").before(this.picker.element);
  }

  draw(sentence, index) {
    const word = sentence.words[index];
    // Do not redraw an unchanged word, because that would replace a button that is pressed or has the focus.
    const drawn = JSON.stringify([sentence.id, index, word]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    this.root.querySelector("#word-form").textContent = word.form;
    const state = this.root.querySelector("#word-state");
    state.className = stateOf(word);
    state.replaceChildren(element("span", { class: "tag" }, word.tag), " ", stateName(word));
    const likely = word.likely
      .slice(0, 9)
      .map(([tag, probability], rank) => this.#likelyTagButton(word, tag, probability, rank + 1));
    const choices = this.root.querySelector("#choices");
    choices.className = likely.length ? "likely" : "every";
    choices.replaceChildren(...(likely.length ? likely : this.tags.map(({ tag }) => this.#button(word, tag, {}, tag))));
  }

  #likelyTagButton(word, tag, probability, key) {
    return this.#button(
      word,
      tag,
      { "aria-keyshortcuts": key },
      element("kbd", {}, key),
      element("b", {}, tag),
      element("span", {}, this.descriptions.get(tag)),
      element("small", {}, percent.format(probability)),
    );
  }

  #button(word, tag, attributes, ...children) {
    const shared = { type: "button", title: this.descriptions.get(tag), "aria-pressed": String(tag === word.tag) };
    return element("button", { ...shared, ...attributes, onclick: () => this.onpick(tag) }, ...children);
  }
}
