// Translating and reviewing the sentences of a task.
//
// Each save includes the text that it replaces (`base`), so that the server can detect a conflict.

import { assign, element, fill, isolated } from "../core/dom.js";
import { announce } from "../core/notices.js";
import { flushed, guardTyping, save } from "../core/outbox.js";
import { palette } from "../core/palette.js";
import { hints } from "./hints.js";
import { offerReversing, outcome } from "../parallel/reversing.js";

const AUTOSAVE_DELAY_MS = 1000;
const data = JSON.parse(document.getElementById("data").textContent);
const panel = hints(
  data.languages,
  (text, fromMachine) => current.insert(text, fromMachine),
  (text) => current.useDraft(text),
);
const button = (label, onclick, style) => element("button", { type: "button", class: style, onclick }, label);
const paragraph = (text, side) => element("p", { class: "language", dir: "auto", lang: data.languages[side] }, text);
const note = (level, label, ...rest) =>
  element("div", { class: `notice stack ${level}` }, element("strong", {}, label), ...rest);
let current = null;

/** One sentence of the task: its original, the field for its translation, and the notes below it. */
class Row {
  pendingSaves = 0;
  /** True if the text has changed since the sentence was last marked as translated. */
  edited = false;
  /** Identifies this field in the outbox. See `field` in `save`. */
  fieldKey = {};

  constructor(item) {
    this.source = assign(paragraph(item.source, 0), { id: `source-${item.id}` });
    this.url = data.url + item.id;
    this.notes = element("div", { class: "stack", id: `notes-${item.id}` });
    this.tools = element("div", { class: "stack" });
    this.field = element("textarea", {
      id: `item-${item.id}`,
      autocomplete: "off",
      class: "language",
      dir: "auto",
      lang: data.languages[1],
      spellcheck: "false",
      enterkeyhint: "next",
      maxlength: 20000,
      "aria-labelledby": this.source.id,
      "aria-describedby": this.notes.id,
      onfocus: () => this.onFocus(),
      oninput: () => this.onInput(),
      onkeydown: (event) => this.onKeydown(event),
    });
    const work = element("div", { class: "stack" }, this.field, this.tools, this.notes);
    this.node = element("li", {}, element("span", { class: "place" }, item.position), this.source, work);
    this.setSaved(item);
    this.show(item);
  }

  /**
   * Show the server's text. `saved` is the text that the server is known to have, and `base` is the text that it
   * will have when the outbox is empty.
   */
  setSaved({ text, comment }) {
    if (this.field.value !== text) this.setText(text);
    this.saved = this.base = text;
    this.comment = comment;
  }

  /** Replace the text. Later saves get a new key, so that they do not replace a refused save of the old text. */
  setText(text) {
    this.field.value = text;
    this.fieldKey = {};
  }

  /** Show the status, the warnings and the comments of the item. */
  show(item) {
    this.item = item;
    this.source.textContent = item.source;
    const accepted = item.status === "accepted";
    this.field.readOnly = accepted;
    this.node.className = item.status;
    const begun = item.status !== "open";
    const badges = element(
      "div",
      { class: "row" },
      (begun || item.text) && element("span", { class: "badge" }, begun ? item.label : gettext("Draft")),
      item.marked && element("span", { class: "badge" }, gettext("From a machine draft")),
      item.marked &&
        (data.reviewer || !accepted) &&
        button(gettext("Take the mark off"), () => this.sendAction("unmark", gettext("Take the mark off")), "quiet"),
      ...(begun || this.showWarnings ? item.warnings : []).map((warning) =>
        element("span", { class: "badge warned" }, warning),
      ),
    );
    const conflictNote = ([name, text]) =>
      note(
        "warning",
        fill(gettext("From %(name)s. It was kept aside, as this sentence had changed in the meantime."), {
          name: isolated(name),
        }),
        paragraph(text, 1),
        element(
          "div",
          { class: "row" },
          !accepted && button(gettext("Use this one"), () => this.replace(text, "resubmit")),
          button(gettext("Discard"), () => this.sendAction("dismiss", gettext("Discard"), text)),
        ),
      );
    const resubmitButton =
      data.translator && item.as_returned && button(gettext("Send it again unchanged"), () => this.write("resubmit"));
    const confirmLink =
      accepted &&
      element("a", { href: data.changedPairs }, gettext("This pair is not exported until a manager confirms it."));
    const notes = [
      badges.children.length && badges,
      item.earlier_source &&
        note(
          "warning",
          gettext("Check the translation. It was made for this wording of the original:"),
          paragraph(item.earlier_source, 0),
          confirmLink,
        ),
      item.comment &&
        note(
          "error",
          gettext("The reviewer's comment"),
          element("p", { dir: "auto" }, item.comment),
          resubmitButton && element("div", {}, resubmitButton),
        ),
      item.note && note("", gettext("A comment from the sheet"), element("p", { dir: "auto" }, item.note)),
      item.existing && note("", gettext("The corpus already has this translation"), paragraph(item.existing, 1)),
      ...Object.entries(item.rivals).map(conflictNote),
    ];
    // Do not redraw unchanged notes, because that would replace a button while it is pressed.
    const drawn = JSON.stringify(notes.map((node) => node?.outerHTML));
    if (drawn !== this.drawn) this.notes.replaceChildren(...notes.filter(Boolean));
    this.drawn = drawn;
  }

  onFocus() {
    if (current === this) return;
    current?.leave();
    current = this;
    assign(this.node, { "aria-current": "true" }).append(panel.node);
    this.tools.append(palette(this.field.readOnly ? [] : data.letters, this.field));
    if (data.reviewer) this.tools.append((this.reviewForm ??= this.createReviewForm()));
    panel.show(this.url);
  }

  leave() {
    this.finish();
    assign(this.node, { "aria-current": null });
    this.tools.replaceChildren();
  }

  createReviewForm() {
    const label = gettext("What should change?");
    const comment = element("input", { required: true, dir: "auto", placeholder: label, "aria-label": label });
    const onsubmit = (event) => {
      event.preventDefault();
      this.review("return", comment.value);
    };
    const accept = button(gettext("Accept"), () => this.review("accept"), "primary");
    return element(
      "form",
      { class: "row verdicts", onsubmit },
      accept,
      comment,
      element("button", {}, gettext("Return")),
    );
  }

  onInput() {
    this.edited = true;
    // More typing does not restart the timer, so a long sentence is saved while it is typed.
    this.timer ??= setTimeout(() => this.write("draft"), AUTOSAVE_DELAY_MS);
  }

  insert(text, fromMachine) {
    if (this.field.readOnly) return;
    if (fromMachine) this.saveTyped();
    this.field.setRangeText(text, this.field.selectionStart, this.field.selectionEnd, "end");
    this.field.focus();
    if (!fromMachine) return this.onInput();
    this.draft = text;
    this.write("machine");
  }

  useDraft(draft) {
    if (this.field.readOnly || (this.field.value === draft && (this.draft || this.item.marked)))
      return this.field.focus();
    this.saveTyped();
    this.draft = draft;
    this.replace(draft, "machine");
  }

  /** Replace the translation. The typed text is saved first, so that Undo can restore it. */
  replace(text, op) {
    this.saveTyped();
    this.setText(text);
    this.field.focus();
    this.write(op);
  }

  /** Save the draft now, if an autosave is waiting. */
  saveTyped() {
    if (this.timer) this.write("draft");
  }

  /** Mark the sentence as translated, if its text was edited. */
  finish() {
    if (this.edited) this.write("finish");
  }

  /**
   * Save the translation. The machine draft is sent with every save until one succeeds, so that the translation is
   * marked as post-edited even after a conflict.
   */
  async write(op) {
    clearTimeout(this.timer);
    this.timer = null;
    this.edited = ["draft", "machine"].includes(op);
    const text = this.field.value;
    const draft = this.draft;
    const saving = this.send({ op, text, draft }, text, this.fieldKey);
    this.base = text;
    if ((await saving) && this.draft === draft) this.draft = undefined;
  }

  /** Send an operation that does not change the text. `label` describes it if it is refused. */
  sendAction(op, label, text = "") {
    this.finish();
    this.send({ op, text, comment: this.comment }, `${label}: ${text || this.field.value}`);
  }

  /** Accept or return the translation, and go to the next sentence. */
  review(op, comment = "") {
    this.sendAction(op, op === "accept" ? gettext("Accept") : gettext("Return"), comment);
    this.comment = comment;
    this.move(1);
  }

  /** Send an edit, and resolve to whether it was saved. If it was not, refused.js shows it. */
  async send(body, text, field) {
    const seen = { base: this.base, original: this.item.source };
    this.pendingSaves++;
    const answer = await save(
      this.url,
      { ...body, ...seen },
      { summary: { place: this.item.source, text }, field },
    ).catch(() => null);
    const isLastSave = --this.pendingSaves === 0;
    if (!answer) {
      if (isLastSave) this.base = this.saved;
      return false;
    }
    const { item } = answer;
    if (field) this.saved = body.text;
    if (isLastSave && !this.timer) this.setSaved(item);
    if (isLastSave) this.show(item);
    showProgress(answer);
    if (!["draft", "machine"].includes(body.op)) announce([item.position, item.label, ...item.warnings].join(". "));
    return true;
  }

  /**
   * Whether Enter should mark the sentence as translated although nothing was typed. This is true only for its
   * translator, and never for a returned translation that is still unchanged.
   */
  get unfinished() {
    const { status, text, as_returned, earlier_source } = this.item;
    return (
      data.translator && text && !as_returned && status !== "accepted" && (status !== "translated" || earlier_source)
    );
  }

  onKeydown(event) {
    if (event.isComposing) return;
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && data.reviewer) {
      this.review("accept");
    } else if (event.key === "Enter") {
      this.showWarnings = true;
      if (this.edited || (this.unfinished && !this.pendingSaves)) this.write("finish");
      else this.show(this.item);
      this.move(1);
    } else if (event.altKey && ["ArrowUp", "ArrowDown"].includes(event.key)) {
      this.move(event.key === "ArrowUp" ? -1 : 1);
    } else return;
    event.preventDefault();
  }

  move(step) {
    const next = rows[rows.indexOf(this) + step];
    if (next) return next.focus();
    const link = document.querySelector(`a[rel=${step > 0 ? "next" : "prev"}]`);
    // Finished sentences leave a filtered list, so going to its next page would skip some. Reload it instead.
    const filtered = new URLSearchParams(location.search).get("show");
    if (link) flushed().then(() => (filtered && step > 0 ? location.reload() : link.click()));
  }

  focus() {
    this.field.focus({ preventScroll: true });
    this.node.scrollIntoView({ block: "center" });
  }
}

function showProgress({ done, accepted, total }) {
  document.querySelectorAll(".task-progress .meter").forEach((meter, index) => {
    const count = index ? accepted : done;
    assign(meter.querySelector("progress"), { value: count, max: total });
    meter.lastElementChild.textContent = fill(gettext("%(done)s of %(total)s"), { done: count, total });
  });
}

const rows = data.items.map((item) => new Row(item));
document.getElementById("items")?.append(...rows.map((row) => row.node));
const isUpToDate = guardTyping(
  rows.map((row) => row.field),
  () => current?.saveTyped(),
);
offerReversing(() => {
  current?.finish();
  // Put the page number in the URL. Otherwise the reload would open the first page that has work to do.
  const address = new URL(location);
  address.searchParams.set("page", data.page);
  history.replaceState(null, "", address);
});
if (isUpToDate && rows.length && !outcome) {
  const first = rows.find((row) => row.item.id === data.start) ?? rows[0];
  if (first === rows[0] || document.querySelector("#notices .notice")) first.field.focus({ preventScroll: true });
  else first.focus();
}
