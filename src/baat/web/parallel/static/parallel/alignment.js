// The alignment editor. Keys wait their turn, so each acts on what the one before it left.

import { get } from "../baat/api.js";
import { assign, element, fill } from "../baat/dom.js";
import { announce } from "../baat/notices.js";
import { flushed, save } from "../baat/outbox.js";
import { reverse } from "../baat/undo.js";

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
      assign(refusal, { hidden: false }).textContent = error.message;
      if (error.status === 409) await load({ at: beads[current].position }).catch(() => {});
    }
  });
}

const load = async (where) => show(await get(data.url, where));

function show(answer) {
  beads = answer.beads;
  list.replaceChildren(...beads.map(row));
  const summary = gettext("Confirmed: %(done)s of %(total)s. Doubtful: %(doubtful)s.");
  document.getElementById("counts").textContent = fill(summary, answer.counts);
  select(answer.current, "center");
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

async function edit(op) {
  const place = (bead) => bead && { id: bead.id, version: bead.version };
  const bead = beads[current];
  if (op === "confirm" && bead.state === "confirmed") return load({ after: bead.position });
  if (op === "reopen" && bead.state !== "confirmed") return;
  show(await save(data.url, { op, side, bead: place(bead), other: place(beads[current + (op === "up" ? -1 : 1)]) }, { summary: null }));
}

// Each has its key, what the key is called, its label and what it does.
const COMMANDS = [["n", "N", gettext("Next to check"), () => load({ after: beads[current].position })]];
if (!data.readonly) {
  COMMANDS.unshift(["enter", gettext("Enter"), gettext("Confirm"), () => edit("confirm")]);
  COMMANDS.push(
    ["m", "M", gettext("Merge with next"), () => edit("merge")],
    ["s", "S", gettext("Split"), () => edit("split")],
    ["shift+arrowup", "⇧↑", gettext("Shift up"), () => edit("up")],
    ["shift+arrowdown", "⇧↓", gettext("Shift down"), () => edit("down")],
    ["o", "O", gettext("Reopen"), () => edit("reopen")],
    ["u", "U", gettext("Undo"), () => reverse(data.screen, "undo").then(() => load({ at: beads[current].position }))],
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
KEYS["control+z"] = KEYS.u;

// Heard on the list alone, so that single letters mean nothing elsewhere on the page.
list.addEventListener("keydown", (event) => {
  const held = event.ctrlKey || event.metaKey ? "control+" : event.shiftKey ? "shift+" : "";
  const action = !event.altKey && KEYS[held + event.key.toLowerCase()];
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
inTurn(() => load({}));
