// Translating and reviewing the sentences of a task. Each save names the text that it replaces.

import { assign, element, fill, isolated } from "../baat/dom.js";
import { announce } from "../baat/notices.js";
import { flushed, guardTyping, save } from "../baat/outbox.js";
import { palette } from "../baat/palette.js";
import { hints } from "./hints.js";

const PAUSE = 1000;
const data = JSON.parse(document.getElementById("data").textContent);
const panel = hints(data.languages, (text) => current.insert(text), (text) => current.useDraft(text));
const button = (label, onclick) => element("button", { type: "button", onclick }, label);
const written = (text, side) => element("p", { class: "language", dir: "auto", lang: data.languages[side] }, text);
let current = null;

class Row {
  waiting = 0;
  edited = false;

  constructor(item) {
    const source = assign(written(item.source, 0), { id: `source-${item.id}` });
    this.url = data.url + item.id;
    this.notes = element("div", { class: "stack", id: `notes-${item.id}` });
    this.tools = element("div", { class: "stack" });
    this.field = element("textarea", {
      class: "language",
      dir: "auto",
      lang: data.languages[1],
      spellcheck: "false",
      enterkeyhint: "next",
      maxlength: 20000,
      "aria-labelledby": source.id,
      "aria-describedby": this.notes.id,
      onfocus: () => this.enter(),
      oninput: () => this.typed(),
      onkeydown: (event) => this.pressed(event),
    });
    const work = element("div", { class: "stack" }, this.field, this.tools, this.notes);
    this.node = element("li", {}, element("span", { class: "place" }, item.position), source, work);
    this.show(item);
  }

  show(item) {
    this.item = item;
    if (this.field.value !== item.text) this.field.value = item.text;
    this.sent = this.field.value;
    this.field.readOnly = item.status === "accepted";
    this.node.className = item.status;
    const begun = item.status !== "open";
    const badges = element(
      "div",
      { class: "row" },
      (begun || item.text) && element("span", { class: "badge" }, begun ? item.label : gettext("Draft")),
      item.machine_draft && element("span", { class: "badge" }, gettext("From a machine draft")),
      ...(begun || this.skipped ? item.warnings : []).map((it) => element("span", { class: "badge warned" }, it)),
    );
    const note = (level, label, ...rest) => element("div", { class: `notice stack ${level}` }, element("strong", {}, label), ...rest);
    const rival = ([by, text]) =>
      note(
        "warning",
        fill(gettext("From %(name)s. It was kept aside, as this sentence had changed in the meantime."), { name: isolated(by) }),
        written(text, 1),
        element(
          "div",
          { class: "row" },
          !this.field.readOnly && button(gettext("Use this one"), () => this.replace(text)),
          button(gettext("Discard"), () => this.send("dismiss", by)),
        ),
      );
    const notes = [
      badges.children.length && badges,
      item.comment && note("error", gettext("The reviewer's comment"), element("p", { dir: "auto" }, item.comment)),
      item.existing && note("", gettext("Accepting would replace this translation in the corpus"), written(item.existing, 1)),
      ...Object.entries(item.rivals).map(rival),
    ];
    this.notes.replaceChildren(...notes.filter(Boolean));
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
    if (this.edited) this.write("finish");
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
    const accept = assign(button(gettext("Accept"), () => this.judge("accept")), { class: "primary" });
    return element("form", { class: "row verdicts", onsubmit }, accept, comment, element("button", {}, gettext("Return")));
  }

  typed() {
    this.edited = true;
    // Not put off by further typing, so that a long sentence is saved as it grows.
    this.timer ??= setTimeout(() => this.write("draft"), PAUSE);
  }

  insert(text) {
    if (this.field.readOnly) return;
    this.field.setRangeText(text, this.field.selectionStart, this.field.selectionEnd, "end");
    this.field.focus();
    this.typed();
  }

  useDraft(draft) {
    if (this.field.readOnly) return;
    this.insert(draft);
    this.write("machine", { draft });
  }

  replace(text) {
    this.field.value = text;
    this.field.focus();
    this.write("finish");
  }

  write(op, more) {
    clearTimeout(this.timer);
    this.timer = null;
    if (op === "finish") this.edited = false;
    this.send(op, this.field.value, more, this.item.source);
    this.sent = this.field.value;
  }

  judge(op, comment = "") {
    if (this.edited) this.write("finish");
    this.send(op, comment);
    this.move(1);
  }

  async send(op, text, more, original) {
    this.waiting++;
    try {
      const answer = await save(this.url, { op, text, base: this.sent, ...more }, { summary: { place: this.item.source, text }, field: original && this });
      showProgress(answer);
      if (this.waiting > 1 || this.timer) return;
      const { item } = answer;
      const refused = Object.values(item.rivals).includes(text);
      if (refused) this.edited = false;
      this.show(item);
      if (refused) announce(this.notes.textContent);
      else if (!["draft", "machine"].includes(op)) announce([item.position, item.label, ...item.warnings].join(". "));
    } catch (refusal) {
      const advice = {
        404: gettext("This sentence is no longer in your task, so this was not saved."),
        409: `${refusal.message} ${gettext("Reload the page to see it.")}`,
      }[refusal.status];
      this.refusal?.remove();
      this.refusal = element("p", { class: "notice error", role: "alert" }, advice ?? refusal.message);
      this.notes.prepend(this.refusal);
    } finally {
      this.waiting--;
    }
  }

  pressed(event) {
    if (event.isComposing) return;
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && data.reviewer) {
      this.judge("accept");
    } else if (event.key === "Enter") {
      this.skipped = true;
      if (this.edited || ["open", "returned"].includes(this.item.status)) this.write("finish");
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
const fresh = guardTyping(rows.map((row) => row.field), () => current?.timer && current.write("draft"));
if (fresh && rows.length) {
  const first = rows.find((row) => row.item.id === data.start) ?? rows[0];
  if (first === rows[0] || document.querySelector("#notices .notice")) first.field.focus({ preventScroll: true });
  else first.focus();
}
