// The panel beside the text. For one line of the current word, it shows the likely values and a field for any other.

import { element } from "../core/dom.js";
import { alternativesOf, cellOf, isUneven, takesDigits } from "./lines.js";
import { lineNames, stateName } from "./sentence.js";
import { TagPicker } from "../core/tag-picker.js";
import { ValueField } from "./value-field.js";

const percent = new Intl.NumberFormat(document.documentElement.lang || undefined, { style: "percent" });

export class Panel {
  #drawn = "";

  /** `onchoose(rank)` chooses an alternative, and `online(line)` goes to a line. `field` is for the ValueField. */
  constructor(root, { tags, complete, onpick, oncancel, onchoose, online, field }) {
    Object.assign(this, { root, tags, onpick, onchoose, online });
    this.descriptions = new Map(tags.map(({ tag, description }) => [tag, description]));
    this.picker = new TagPicker({ tags, complete, onpick, oncancel, label: gettext("Type a tag") });
    this.field = new ValueField({ ...field, onbrowse: (rank) => this.#highlight(rank) });
    root.querySelector("#choices").before(this.picker.element, this.field.element);
  }

  draw({ id, words, lines }, index, line) {
    const word = words[index];
    const { value, state } = cellOf(word, line);
    const alternatives = alternativesOf(word, line);
    this.root.dataset.line = line;
    if (line !== "tag")
      this.field.show({ place: { id, word: index, line, form: word.form }, value, alternatives }, lineNames[line]);
    // Do not redraw an unchanged word, because that would replace a button that is pressed or has the focus.
    const drawn = JSON.stringify([id, index, word, line, lines]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    const $ = (selector) => this.root.querySelector(selector);
    $("#word-form").textContent = word.form;
    $("#word-state").className = state;
    $("#word-state").replaceChildren(
      line === "tag" ? element("span", { class: "tag" }, value) : "",
      " ",
      stateName(state, line),
    );
    this.#drawLines($("#lines"), lines, line);
    $("#uneven").hidden = !lines.some((name) => isUneven(word, name, lines));
    if (line === "tag") return this.#drawTags($("#choices"), word);
    $("#choices").className = "analyses";
    $("#choices").ariaLabel = gettext("Choose an analysis");
    $("#choices").replaceChildren(
      ...alternatives.slice(0, 9).map((analysis, rank) => this.#analysisButton(word, line, analysis, rank)),
    );
  }

  #highlight(rank) {
    const buttons = [...this.root.querySelector("#choices").children];
    buttons.forEach((button, index) => button.setAttribute("aria-pressed", index === rank));
    buttons[rank]?.scrollIntoView({ block: "nearest" });
    this.#drawn = "";
  }

  /** The buttons are reused. Leaving the field saves its value and draws the panel, in the middle of a click. */
  #drawLines(group, lines, current) {
    const button = (line) => element("button", { type: "button", onclick: () => this.online(line) }, lineNames[line]);
    if (group.dataset.lines !== lines.join()) group.replaceChildren(...lines.map(button));
    group.dataset.lines = lines.join();
    group.hidden = lines.length < 2;
    lines.forEach((line, index) => group.children[index].setAttribute("aria-pressed", line === current));
  }

  #analysisButton(word, line, { values, confidence }, rank) {
    const key = !takesDigits(line) && rank + 1;
    const isShown = Object.entries(values).every(([name, value]) => cellOf(word, name).value === value);
    const rows = Object.entries(values).map(([name, value]) => element("bdi", { "data-line": name }, value || "–"));
    return element(
      "button",
      { type: "button", "aria-pressed": String(isShown), "aria-keyshortcuts": key, onclick: () => this.onchoose(rank) },
      key && element("kbd", {}, key),
      element("span", {}, ...rows),
      element("small", {}, percent.format(confidence)),
    );
  }

  #drawTags(choices, word) {
    const likely = word.likely
      .slice(0, 9)
      .map(([tag, probability], rank) => this.#likelyTagButton(word, tag, probability, rank + 1));
    choices.className = likely.length ? "likely" : "every";
    choices.ariaLabel = gettext("Choose a tag");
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
