// A text field for choosing a tag, with autocompletion and the description of each tag (an ARIA combobox).

import { element } from "./dom.js";

const MAX_OPTIONS = 60;
let pickerCount = 0;

/** Remove diacritics and case, for matching. */
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** Return the tags that match `typed`, best first: the exact tag, tags that start with it, then descriptions. */
function matchingTags(tags, typed) {
  const query = fold(typed);
  const tests = [
    ({ tag }) => tag === typed,
    ({ tag }) => fold(tag) === query,
    ({ tag }) => fold(tag).startsWith(query),
    ({ description }) => ` ${fold(description ?? "")}`.includes(` ${query}`),
  ];
  return [...new Set(tests.flatMap((test) => tags.filter(test)))];
}

export class TagPicker {
  #options = [];
  #active = -1;
  /** The pending request for completions, if there is one. */
  #completing = null;
  /** True if the current word changed while the user was typing. */
  #unconfirmed = false;
  /** Set this while the next word is loading. No tag can be chosen then, but typed text stays in the field. */
  paused = false;

  /**
   * `tags` is a list of `{tag, description, examples}`. The optional function `complete(typed)` resolves to more
   * tags; among these, `complete: false` marks a prefix that is not yet a whole tag. `onpick(tag)` is called when
   * the user chooses a tag, and `oncancel()` when the user presses Escape.
   */
  constructor({ tags, label, complete = null, onpick, oncancel = () => {} }) {
    Object.assign(this, { tags, complete, onpick, oncancel });
    const id = `tag-picker-${++pickerCount}`;
    this.input = element("input", {
      type: "text",
      role: "combobox",
      dir: "ltr",
      placeholder: label,
      autocomplete: "off",
      autocapitalize: "none",
      spellcheck: "false",
      "aria-label": label,
      "aria-autocomplete": "list",
      "aria-controls": id,
      "aria-expanded": "false",
      oninput: () => this.#search(),
      onkeydown: (event) => this.#onKeydown(event),
    });
    this.list = element("ul", { id, role: "listbox", tabindex: -1, hidden: true, "aria-label": gettext("Tags") });
    this.empty = element("p", { class: "tag-picker-empty", role: "status" });
    // This button opens the list without focusing the field, so that a phone's keyboard does not cover it.
    const browse = element("button", { type: "button", onclick: () => this.#toggle() }, gettext("All tags"));
    const field = element("div", { class: "tag-picker-field" }, this.input, browse);
    this.element = element("div", { class: "tag-picker" }, field, this.empty, this.list);
  }

  /** Empty the field and close the list. */
  reset() {
    this.input.value = "";
    this.#completing = null;
    this.#unconfirmed = false;
    this.#show(null);
  }

  /**
   * Call this when the page moves to another word automatically. Return true if the user is typing.
   *
   * The focus must then stay in the field, or the remaining letters would start another tag. The user must press
   * Enter twice to give the typed tag to the new word.
   */
  interrupt() {
    const typing = document.activeElement === this.input && this.input.value !== "";
    if (typing) this.#unconfirmed = true;
    else this.reset();
    return typing;
  }

  #toggle() {
    if (!this.list.hidden) return this.reset();
    this.#show(this.tags);
  }

  #search() {
    const typed = this.input.value.trim();
    const listed = matchingTags(this.tags, typed);
    this.#show(listed, typed ? 0 : -1);
    this.#completing = null;
    if (!this.complete || !typed) return;
    // When offline, offer the typed text as a tag. The server checks it when it is saved.
    const offlineOptions = () => (listed.length ? [] : [{ tag: typed, description: gettext("Checked when saved") }]);
    const completing = this.complete(typed)
      .catch(offlineOptions)
      .then((completions) => {
        if (this.#completing !== completing) return;
        this.#completing = null;
        const newOptions = completions.filter(({ tag }) => !listed.some((known) => known.tag === tag));
        const options = [...new Set([...matchingTags([...listed, ...newOptions], typed), ...newOptions])];
        const activeIndex = this.#active > 0 ? options.indexOf(this.#options[this.#active]) : 0;
        this.#show(options, activeIndex);
      });
    this.#completing = completing;
  }

  #show(options, active = -1) {
    this.#options = options === this.tags ? options : (options ?? []).slice(0, MAX_OPTIONS);
    this.list.replaceChildren(...this.#options.map((option, index) => this.#row(option, index)));
    this.list.hidden = !this.#options.length;
    this.empty.textContent = options?.length === 0 ? gettext("No tag matches.") : "";
    this.input.setAttribute("aria-expanded", String(!this.list.hidden));
    this.#activate(active);
  }

  #row(option, index) {
    const examples = (option.examples ?? []).slice(0, 3).join(", ");
    return element(
      "li",
      {
        id: `${this.list.id}-${index}`,
        role: "option",
        onmousedown: (event) => event.preventDefault(),
        onclick: () => this.#choose(option),
      },
      element("b", {}, option.tag, option.complete === false && "…"),
      element("span", {}, option.description, " ", examples && element("bdi", {}, examples)),
    );
  }

  #activate(index) {
    this.#active = index;
    const rows = [...this.list.children];
    rows.forEach((row, rowIndex) => row.setAttribute("aria-selected", String(rowIndex === index)));
    if (!rows[index]) return this.input.removeAttribute("aria-activedescendant");
    this.input.setAttribute("aria-activedescendant", rows[index].id);
    rows[index].scrollIntoView({ block: "nearest" });
  }

  #choose(option) {
    if (option.complete === false) return this.#fillInput(option);
    if (this.paused) return;
    if (this.#unconfirmed) {
      this.#unconfirmed = false;
      this.empty.textContent = gettext("The word changed while you typed. Choose again to give it this tag.");
      return;
    }
    this.reset();
    this.onpick(option.tag);
  }

  #fillInput(option) {
    this.input.value = option.tag;
    this.input.focus();
    this.#search();
  }

  async #onEnter() {
    const typed = this.input.value;
    const isTypedInFull = this.#options[0]?.tag.toLowerCase() === typed.trim().toLowerCase();
    // The server's completions may change the first option, so wait for them unless the tag is typed in full.
    if (!isTypedInFull && this.#active <= 0 && this.#completing) await this.#completing;
    const option = this.#options[this.#active];
    if (option && this.input.value === typed) this.#choose(option);
  }

  #onKeydown(event) {
    if (event.isComposing) return;
    const count = this.#options.length;
    const active = this.#options[this.#active];
    const atEnd = this.input.selectionStart === this.input.value.length;
    if (event.key === "Enter") this.#onEnter();
    else if (event.key === "Escape") {
      this.reset();
      this.oncancel();
    } else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      if (!count) this.#show(this.tags, 0);
      else this.#activate(event.key === "ArrowDown" ? (this.#active + 1) % count : Math.max(this.#active - 1, 0));
    } else if (event.key === "ArrowRight" && atEnd && active) this.#fillInput(active);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
}
