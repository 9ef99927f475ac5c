// The text field in which the user types a word's morphemes, glosses, lemma or features.

import { element } from "../core/dom.js";
import { palette } from "../core/palette.js";
import { UNKNOWN } from "./lines.js";

export class ValueField {
  /** What is being edited: the `place` of the word, the `value` that it had, and its `alternatives`. */
  #target = { value: "", alternatives: [] };
  /** The index of the alternative that the arrow keys have put in the field. */
  #picked = -1;
  #isChanged = false;

  /**
   * `onsave(place, typed, alternative)` stores a value. `onleave(key)` is called afterwards, with "Enter", "Tab",
   * "Shift+Tab" or "Escape". `onbrowse(rank)` is called when an arrow key picks an alternative.
   */
  constructor({ letters, onsave, onleave, onbrowse }) {
    Object.assign(this, { onsave, onleave, onbrowse });
    this.input = element("input", {
      id: "value",
      type: "text",
      class: "language",
      dir: "auto",
      maxlength: 500,
      autocomplete: "off",
      autocapitalize: "none",
      autocorrect: "off",
      spellcheck: "false",
      enterkeyhint: "next",
      oninput: () => (this.#isChanged = true),
      onkeydown: (event) => this.#onKeydown(event),
    });
    // A click elsewhere must not lose what was typed.
    const onfocusout = ({ relatedTarget }) => {
      if (this.#isChanged && document.hasFocus() && !this.element.contains(relatedTarget)) this.#save();
    };
    this.element = element("div", { class: "value-field", onfocusout }, this.input, palette(letters, this.input));
  }

  /** Show another value, unless the user is typing one. */
  show(target, label) {
    if (this.#isChanged && this.element.contains(document.activeElement)) return;
    this.#target = target;
    if (this.input.value !== target.value) this.input.value = target.value;
    [this.#picked, this.#isChanged] = [-1, false];
    this.input.placeholder = this.input.ariaLabel = label;
  }

  /** Put the focus in the field. With `replace`, typing replaces the value, or only its unknown stem. */
  edit(replace) {
    this.input.focus({ preventScroll: true });
    const { value } = this.input;
    const unknown = value.indexOf(UNKNOWN);
    if (replace && unknown >= 0) this.input.setSelectionRange(unknown, unknown + UNKNOWN.length);
    else this.input.setSelectionRange(replace ? 0 : value.length, value.length);
  }

  /** Save the value, and return whether it is valid. */
  #save() {
    const { place, alternatives } = this.#target;
    const typed = this.input.value;
    const isValid = place.line !== "feats" || /^[\s|]*([^\s=|]+=[^\s=|]+([\s|]+|$))*$/.test(typed);
    this.input.setCustomValidity(isValid ? "" : gettext("Write features as in Case=Gen|Number=Plur."));
    if (!this.input.reportValidity()) return false;
    const picked = alternatives[this.#picked];
    this.#isChanged = false;
    this.onsave(place, typed.trim(), picked?.values[place.line] === typed ? picked : null);
    return true;
  }

  #onKeydown(event) {
    const { key, shiftKey, isComposing } = event;
    if (isComposing) return;
    this.input.setCustomValidity("");
    const { place, value, alternatives } = this.#target;
    if ((key === "ArrowDown" || key === "ArrowUp") && alternatives.length) {
      // The best alternative is usually in the field already.
      const shown = alternatives.findIndex(({ values }) => values[place.line] === this.input.value);
      const next = (this.#picked < 0 ? shown : this.#picked) + (key === "ArrowDown" ? 1 : -1);
      this.#picked = Math.min(Math.max(next, 0), alternatives.length - 1);
      this.input.value = alternatives[this.#picked].values[place.line];
      this.#isChanged = true;
      this.onbrowse(this.#picked);
    } else if (key === "Escape") {
      [this.input.value, this.#isChanged] = [value, false];
      this.onleave(key);
    } else if (key === "Enter" || key === "Tab") {
      // Tab passes over a suggestion without accepting it.
      const isSaved = (key === "Tab" && !this.#isChanged) || (!event.repeat && this.#save());
      if (isSaved) this.onleave(shiftKey && key === "Tab" ? "Shift+Tab" : key);
    } else return;
    event.preventDefault();
    event.stopPropagation();
  }
}
