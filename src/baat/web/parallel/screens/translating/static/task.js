// Translating and reviewing the sentences of a task. Each save names the text that it replaces.

import { assign, element, fill, isolated } from "../core/dom.js";
import { announce } from "../core/notices.js";
import { flushed, guardTyping, save } from "../core/outbox.js";
import { palette } from "../core/palette.js";
import { hints } from "./hints.js";
import { offerReversing, outcome } from "../parallel/reversing.js";

const PAUSE = 1000;
const data = JSON.parse(document.getElementById("data").textContent);
const panel = hints(data.languages, (text, fromMachine) => current.insert(text, fromMachine), (text) => current.useDraft(text));
const button = (label, onclick, style) => element("button", { type: "button", class: style, onclick }, label);
const written = (text, side) => element("p", { class: "language", dir: "auto", lang: data.languages[side] }, text);
const note = (level, label, ...rest) => element("div", { class: `notice stack ${level}` }, element("strong", {}, label), ...rest);
let current = null;

class Row {
  waiting = 0;
  edited = false;
  typing = {};

  constructor(item) {
    this.source = assign(written(item.source, 0), { id: `source-${item.id}` });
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
      onfocus: () => this.enter(),
      oninput: () => this.typed(),
      onkeydown: (event) => this.pressed(event),
    });
    const work = element("div", { class: "stack" }, this.field, this.tools, this.notes);
    this.node = element("li", {}, element("span", { class: "place" }, item.position), this.source, work);
    this.take(item);
    this.show(item);
  }

  /** `saved` is the text that the server is known to have, and `base` what it will have once the outbox is empty. */
  take({ text, comment }) {
    if (this.field.value !== text) this.setText(text);
    this.saved = this.base = text;
    this.comment = comment;
  }

  /** Later saves no longer contain what was typed before, so they must not replace a refused one. */
  setText(text) {
    this.field.value = text;
    this.typing = {};
  }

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
      item.marked && (data.reviewer || !accepted) && button(gettext("Take the mark off"), () => this.act("unmark", gettext("Take the mark off")), "quiet"),
      ...(begun || this.skipped ? item.warnings : []).map((warning) => element("span", { class: "badge warned" }, warning)),
    );
    const rival = ([name, text]) =>
      note(
        "warning",
        fill(gettext("From %(name)s. It was kept aside, as this sentence had changed in the meantime."), { name: isolated(name) }),
        written(text, 1),
        element(
          "div",
          { class: "row" },
          !accepted && button(gettext("Use this one"), () => this.replace(text, "resubmit")),
          button(gettext("Discard"), () => this.act("dismiss", gettext("Discard"), text)),
        ),
      );
    const unchanged = data.translator && item.as_returned && button(gettext("Send it again unchanged"), () => this.write("resubmit"));
    const waiting = accepted && element("a", { href: data.changedPairs }, gettext("This pair is not exported until a manager confirms it."));
    const notes = [
      badges.children.length && badges,
      item.earlier_source && note("warning", gettext("Check the translation. It was made for this wording of the original:"), written(item.earlier_source, 0), waiting),
      item.comment && note("error", gettext("The reviewer's comment"), element("p", { dir: "auto" }, item.comment), unchanged && element("div", {}, unchanged)),
      item.note && note("", gettext("A comment from the sheet"), element("p", { dir: "auto" }, item.note)),
      item.existing && note("", gettext("The corpus already has this translation"), written(item.existing, 1)),
      ...Object.entries(item.rivals).map(rival),
    ];
    // Drawing the same notes again would take a button from under a finger.
    const drawn = JSON.stringify(notes.map((node) => node?.outerHTML));
    if (drawn !== this.drawn) this.notes.replaceChildren(...notes.filter(Boolean));
    this.drawn = drawn;
  }

  enter() {
    if (current === this) return;
    current?.leave();
    current = this;
    assign(this.node, { "aria-current": "true" }).append(panel.node);
    this.tools.append(palette(this.field.readOnly ? [] : data.letters, this.field));
    if (data.reviewer) this.tools.append((this.verdicts ??= this.makeVerdicts()));
    panel.show(this.url);
  }

  leave() {
    this.finish();
    assign(this.node, { "aria-current": null });
    this.tools.replaceChildren();
  }

  makeVerdicts() {
    const label = gettext("What should change?");
    const comment = element("input", { required: true, dir: "auto", placeholder: label, "aria-label": label });
    const onsubmit = (event) => {
      event.preventDefault();
      this.judge("return", comment.value);
    };
    const accept = button(gettext("Accept"), () => this.judge("accept"), "primary");
    return element("form", { class: "row verdicts", onsubmit }, accept, comment, element("button", {}, gettext("Return")));
  }

  typed() {
    this.edited = true;
    // Not put off by further typing, so that a long sentence is saved as it grows.
    this.timer ??= setTimeout(() => this.write("draft"), PAUSE);
  }

  insert(text, fromMachine) {
    if (this.field.readOnly) return;
    if (fromMachine) this.saveTyped();
    this.field.setRangeText(text, this.field.selectionStart, this.field.selectionEnd, "end");
    this.field.focus();
    if (!fromMachine) return this.typed();
    this.draft = text;
    this.write("machine");
  }

  useDraft(draft) {
    if (this.field.readOnly || (this.field.value === draft && (this.draft || this.item.marked))) return this.field.focus();
    this.saveTyped();
    this.draft = draft;
    this.replace(draft, "machine");
  }

  /** Undo brings back what was typed before. */
  replace(text, op) {
    this.saveTyped();
    this.setText(text);
    this.field.focus();
    this.write(op);
  }

  saveTyped() {
    if (this.timer) this.write("draft");
  }

  finish() {
    if (this.edited) this.write("finish");
  }

  /** Each save carries the machine's text until one is saved, so that no conflict can lose the mark. */
  async write(op) {
    clearTimeout(this.timer);
    this.timer = null;
    this.edited = ["draft", "machine"].includes(op);
    const [text, draft] = [this.field.value, this.draft];
    const saving = this.send({ op, text, draft }, text, this.typing);
    this.base = text;
    if ((await saving) && this.draft === draft) this.draft = undefined;
  }

  /** `label` names the action if it is refused. */
  act(op, label, text = "") {
    this.finish();
    this.send({ op, text, comment: this.comment }, `${label}: ${text || this.field.value}`);
  }

  judge(op, comment = "") {
    this.act(op, op === "accept" ? gettext("Accept") : gettext("Return"), comment);
    this.comment = comment;
    this.move(1);
  }

  /** Resolves with whether it was saved. If not, the page shows it with the other refused edits. */
  async send(body, text, field) {
    const seen = { base: this.base, original: this.item.source };
    this.waiting++;
    const answer = await save(this.url, { ...body, ...seen }, { summary: { place: this.item.source, text }, field }).catch(() => null);
    const last = --this.waiting === 0;
    if (!answer) {
      if (last) this.base = this.saved;
      return false;
    }
    const { item } = answer;
    if (field) this.saved = body.text;
    if (last && !this.timer) this.take(item);
    if (last) this.show(item);
    showProgress(answer);
    if (!["draft", "machine"].includes(body.op)) announce([item.position, item.label, ...item.warnings].join(". "));
    return true;
  }

  /** Only its translator finishes a sentence without typing, and not one that is still as it was returned. */
  get unfinished() {
    const { status, text, as_returned, earlier_source } = this.item;
    return data.translator && text && !as_returned && status !== "accepted" && (status !== "translated" || earlier_source);
  }

  pressed(event) {
    if (event.isComposing) return;
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && data.reviewer) {
      this.judge("accept");
    } else if (event.key === "Enter") {
      this.skipped = true;
      if (this.edited || (this.unfinished && !this.waiting)) this.write("finish");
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
    // A filtered list shrinks as it is worked through, so its next page would skip sentences.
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
const fresh = guardTyping(rows.map((row) => row.field), () => current?.saveTyped());
offerReversing(() => {
  current?.finish();
  // Without its number, the page would open again wherever there is something to do.
  const address = new URL(location);
  address.searchParams.set("page", data.page);
  history.replaceState(null, "", address);
});
if (fresh && rows.length && !outcome) {
  const first = rows.find((row) => row.item.id === data.start) ?? rows[0];
  if (first === rows[0] || document.querySelector("#notices .notice")) first.field.focus({ preventScroll: true });
  else first.focus();
}
