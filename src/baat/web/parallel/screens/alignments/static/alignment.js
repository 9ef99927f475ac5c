// The alignment editor. Keys wait their turn, so each acts on what the one before it left.

import { get } from "../core/api.js";
import { assign, element, fill } from "../core/dom.js";
import { announce } from "../core/notices.js";
import { flushed, save } from "../core/outbox.js";
import { reversalKey, reverse } from "../core/undo.js";

const data = JSON.parse(document.getElementById("data").textContent);
const list = document.getElementById("beads");
const refusal = document.getElementById("refusal");
const STATES = { confirmed: gettext("Confirmed"), sure: gettext("Sure"), doubtful: gettext("Doubtful") };
const SIDES = [gettext("Original"), gettext("Translation")];
let [beads, current, side, turn] = [[], 0, 1, flushed()];

function inTurn(action) {
  turn = turn.then(async () => {
    refusal.hidden = true;
    try {
      await action();
    } catch (error) {
      explain(error.message);
      if (error.status === 409) await load({ at: beads[current].position }).catch(() => {});
    }
  });
}

const explain = (message) => (assign(refusal, { hidden: false }).textContent = message);
const load = async (where) => show(await get(data.url, where));

function show(answer) {
  beads = answer.beads;
  list.replaceChildren(...beads.map(row));
  const summary = gettext("Confirmed: %(done)s of %(total)s. Doubtful: %(doubtful)s.");
  document.getElementById("counts").textContent = fill(summary, answer.counts);
  showMore("earlier", answer.earlier, ngettext("%s earlier pair", "%s earlier pairs", answer.earlier), beads[0]);
  showMore("later", answer.later, ngettext("%s more pair", "%s more pairs", answer.later), beads.at(-1));
  document.getElementById("discard")?.toggleAttribute("hidden", !answer.counts.mended);
  select(answer.current, "center");
}

/** The button at one end of the list, which leads on from the bead at that end. */
function showMore(id, count, label, bead) {
  const button = document.getElementById(id);
  button.hidden = !count;
  button.textContent = interpolate(label, [count.toLocaleString(document.documentElement.lang)]);
  button.onclick = () => inTurn(() => load({ at: bead.position }));
}

function row(bead) {
  const cell = (sentences, number) =>
    element(
      "div",
      { class: "side", onclick: () => (side = number) },
      element("span", { class: "visually-hidden" }, SIDES[number]),
      ...sentences.map((it) => element("p", { class: "language", dir: "auto", lang: data.languages[number] }, it)),
      !sentences.length && element("p", { class: "muted" }, gettext("No counterpart")),
    );
  const state = bead.state === "doubtful" && bead.percent ? `${STATES.doubtful} ${bead.percent}%` : STATES[bead.state];
  const onclick = () => inTurn(() => load({ at: bead.position }));
  return element("li", { class: bead.state, onclick }, element("span", { class: "place" }, state), ...bead.sides.map(cell));
}

function select(index, block = "nearest") {
  current = index;
  [...list.children].forEach((node, number) => {
    assign(node, { "aria-current": number === index && "true", tabindex: number === index ? 0 : -1 });
    node.querySelectorAll(".side").forEach((it, place) => it.classList.toggle("chosen", place === side));
  });
  list.children[index]?.focus({ preventScroll: true });
  list.children[index]?.scrollIntoView({ block });
  // So that the reader's place outlasts a reload, such as the one after realigning.
  if (beads[index]) history.replaceState(null, "", `?at=${beads[index].position}`);
}

function move(step) {
  const bead = beads[current + step];
  if (!bead) return;
  return beads[current + 3 * step] ? select(current + step) : load({ at: bead.position });
}

function choose(rightward) {
  side = Number(rightward !== (document.dir === "rtl"));
  select(current);
  announce(SIDES[side]);
}

async function edit(op, label) {
  const place = (bead) => bead && { id: bead.id, version: bead.version };
  const bead = beads[current];
  if (op === "confirm" && bead.state === "confirmed") return load({ after: bead.position });
  if (op === "reopen" && bead.state !== "confirmed") return;
  const body = { op, side, bead: place(bead), other: place(beads[current + (op === "up" ? -1 : 1)]) };
  const text = `${label}: ${bead.sides.map((sentences) => sentences.join(" ")).join(" · ")}`;
  const answer = await save(data.url, body, { summary: { place: data.title, text } });
  if (answer.notice) explain(answer.notice);
  else show(answer);
}

/** Shows the pair that changed. After a change to the whole alignment, the reader stays in place. */
async function reverseLast(action) {
  const { details, message } = await reverse(data.screen, action);
  await load({ at: details.position ?? beads[current].position });
  announce(message);
}

// Each has its key, what the key is called, its label and what it does.
const COMMANDS = [["n", "N", gettext("Next to check"), () => load({ after: beads[current].position })]];
if (!data.readonly) {
  const editing = (key, name, label, op) => [key, name, label, () => edit(op, label)];
  COMMANDS.unshift(editing("enter", gettext("Enter"), gettext("Confirm"), "confirm"));
  COMMANDS.push(
    editing("m", "M", gettext("Merge with next"), "merge"),
    editing("s", "S", gettext("Split"), "split"),
    editing("shift+arrowup", "⇧↑", gettext("Shift up"), "up"),
    editing("shift+arrowdown", "⇧↓", gettext("Shift down"), "down"),
    editing("o", "O", gettext("Reopen"), "reopen"),
    ["u", "U", gettext("Undo"), () => reverseLast("undo")],
    ["shift+u", "⇧U", gettext("Redo"), () => reverseLast("redo")],
  );
}
const KEYS = {
  ...Object.fromEntries(COMMANDS.map(([key, , , action]) => [key, action])),
  arrowup: () => move(-1),
  arrowdown: () => move(1),
  arrowleft: () => choose(false),
  arrowright: () => choose(true),
  home: () => load({ at: 0 }),
  end: () => load({ at: Number.MAX_SAFE_INTEGER }),
  r: () => document.getElementById("whole")?.requestSubmit(),
};
const REVERSALS = { undo: KEYS.u, redo: KEYS["shift+u"] };

// Heard on the list alone, so that single letters mean nothing elsewhere on the page.
list.addEventListener("keydown", (event) => {
  const held = event.ctrlKey || event.metaKey ? "control+" : event.shiftKey ? "shift+" : "";
  const action = REVERSALS[reversalKey(event)] ?? (!event.altKey && KEYS[held + event.key.toLowerCase()]);
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || event.key.startsWith("Arrow")) inTurn(action);
});
document.getElementById("tools").append(
  ...COMMANDS.map(([key, name, label, action]) =>
    element(
      "button",
      { type: "button", class: key === "enter" && "primary", "aria-keyshortcuts": key, onclick: () => inTurn(action) },
      label,
      element("kbd", { "aria-hidden": "true" }, name),
    ),
  ),
);
inTurn(() => load({ at: new URLSearchParams(location.search).get("at") }));
