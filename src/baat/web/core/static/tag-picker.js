// A field in which a tag is typed, with completion and each tag's description: an ARIA combobox.

import { element } from "./dom.js";

const SHOWN = 60;
let pickers = 0;

const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** The tags that `typed` may mean, best first: the tag itself, longer tags, then tags it describes. */
function matching(tags, typed) {
  const wanted = fold(typed);
  const tests = [
    ({ tag }) => tag === typed,
    ({ tag }) => fold(tag) === wanted,
    ({ tag }) => fold(tag).startsWith(wanted),
    ({ description }) => ` ${fold(description ?? "")}`.includes(` ${wanted}`),
  ];
  return [...new Set(tests.flatMap((test) => tags.filter(test)))];
}

export class TagPicker {
  #options = [];
  #active = -1;
  #completing = null;
  #unconfirmed = false;
  /** While the next word is on its way, no tag can be picked. What is typed stays in the field. */
  paused = false;

  /**
   * `tags` are `{tag, description, examples}`. `complete(typed)`, if given, resolves to more of them, where
   * `complete: false` marks the beginning of a tag. `onpick(tag)` and `oncancel()` tell what the user did.
   */
  constructor({ tags, label, complete = null, onpick, oncancel = () => {} }) {
    Object.assign(this, { tags, complete, onpick, oncancel });
    const id = `tag-picker-${++pickers}`;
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
      onkeydown: (event) => this.#press(event),
    });
    this.list = element("ul", { id, role: "listbox", tabindex: -1, hidden: true, "aria-label": gettext("Tags") });
    this.empty = element("p", { class: "tag-picker-empty", role: "status" });
    // The list opens without the field, which on a phone would bring up a keyboard over it.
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
   * Call this when the page moves to another word by itself. True if someone is typing: the focus must then
   * stay in the field, or the rest of their letters would spell another tag. That tag needs a second Enter.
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
    const listed = matching(this.tags, typed);
    this.#show(listed, typed ? 0 : -1);
    this.#completing = null;
    if (!this.complete || !typed) return;
    // Offline, a combination is taken as typed; the server checks it when it is saved.
    const unchecked = () => (listed.length ? [] : [{ tag: typed, description: gettext("Checked when saved") }]);
    const completing = this.complete(typed)
      .catch(unchecked)
      .then((found) => {
        if (this.#completing !== completing) return;
        this.#completing = null;
        const more = found.filter(({ tag }) => !listed.some((known) => known.tag === tag));
        const options = [...new Set([...matching([...listed, ...more], typed), ...more])];
        const movedTo = this.#active > 0 ? options.indexOf(this.#options[this.#active]) : 0;
        this.#show(options, movedTo);
      });
    this.#completing = completing;
  }

  #show(options, active = -1) {
    this.#options = options === this.tags ? options : (options ?? []).slice(0, SHOWN);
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
        onclick: () => this.#take(option),
      },
      element("b", {}, option.tag, option.complete === false && "…"),
      element("span", {}, option.description, " ", examples && element("bdi", {}, examples)),
    );
  }

  #activate(index) {
    this.#active = index;
    const rows = [...this.list.children];
    rows.forEach((row, at) => row.setAttribute("aria-selected", String(at === index)));
    if (!rows[index]) return this.input.removeAttribute("aria-activedescendant");
    this.input.setAttribute("aria-activedescendant", rows[index].id);
    rows[index].scrollIntoView({ block: "nearest" });
  }

  #take(option) {
    if (option.complete === false) return this.#fill(option);
    if (this.paused) return;
    if (this.#unconfirmed) {
      this.#unconfirmed = false;
      this.empty.textContent = gettext("The word changed while you typed. Choose again to give it this tag.");
      return;
    }
    this.reset();
    this.onpick(option.tag);
  }

  #fill(option) {
    this.input.value = option.tag;
    this.input.focus();
    this.#search();
  }

  async #enter() {
    const typed = this.input.value;
    const spelled = this.#options[0]?.tag.toLowerCase() === typed.trim().toLowerCase();
    // Only a tag spelled in full is sure to stay first once the server has answered.
    if (!spelled && this.#active <= 0 && this.#completing) await this.#completing;
    const option = this.#options[this.#active];
    if (option && this.input.value === typed) this.#take(option);
  }

  #press(event) {
    if (event.isComposing) return;
    const count = this.#options.length;
    const active = this.#options[this.#active];
    const atEnd = this.input.selectionStart === this.input.value.length;
    if (event.key === "Enter") this.#enter();
    else if (event.key === "Escape") {
      this.reset();
      this.oncancel();
    } else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      if (!count) this.#show(this.tags, 0);
      else this.#activate(event.key === "ArrowDown" ? (this.#active + 1) % count : Math.max(this.#active - 1, 0));
    } else if (event.key === "ArrowRight" && atEnd && active) this.#fill(active);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
}
