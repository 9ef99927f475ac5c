// The editor for sentence alignments. A bead is a group of sentences that translate each other.
//
// Commands are queued, so each one acts on the result of the one before it.

import { get } from "../core/api.js";
import { assign, element, fill } from "../core/dom.js";
import { announce } from "../core/notices.js";
import { flushed, save } from "../core/outbox.js";
import { reversalKey, reverse } from "../core/undo.js";

const data = JSON.parse(document.getElementById("data").textContent);
const list = document.getElementById("beads");
const errorBox = document.getElementById("refusal");
const STATES = { confirmed: gettext("Confirmed"), sure: gettext("Sure"), doubtful: gettext("Doubtful") };
const SIDES = [gettext("Original"), gettext("Translation")];
let beads = [];
let current = 0;
let side = 1;
let commandQueue = flushed();

/** Run `action` after the earlier commands. After a conflict (status 409), load the beads again. */
function enqueue(action) {
  commandQueue = commandQueue.then(async () => {
    errorBox.hidden = true;
    try {
      await action();
    } catch (error) {
      showError(error.message);
      if (error.status === 409) await load({ at: beads[current].position }).catch(() => {});
    }
  });
}

const showError = (message) => (assign(errorBox, { hidden: false }).textContent = message);
const load = async (query) => show(await get(data.url, query));

function show(answer) {
  beads = answer.beads;
  list.replaceChildren(...beads.map(beadRow));
  const summary = gettext("Confirmed: %(done)s of %(total)s. Doubtful: %(doubtful)s.");
  document.getElementById("counts").textContent = fill(summary, answer.counts);
  showMore("earlier", answer.earlier, ngettext("%s earlier pair", "%s earlier pairs", answer.earlier), beads[0]);
  showMore("later", answer.later, ngettext("%s more pair", "%s more pairs", answer.later), beads.at(-1));
  document.getElementById("discard")?.toggleAttribute("hidden", !answer.counts.mended);
  select(answer.current, "center");
}

/** Update the button at one end of the list. It loads the beads around `bead`, which is at that end. */
function showMore(id, count, label, bead) {
  const button = document.getElementById(id);
  button.hidden = !count;
  button.textContent = interpolate(label, [count.toLocaleString(document.documentElement.lang)]);
  button.onclick = () => enqueue(() => load({ at: bead.position }));
}

function beadRow(bead) {
  const cell = (sentences, sideIndex) =>
    element(
      "div",
      { class: "side", onclick: () => (side = sideIndex) },
      element("span", { class: "visually-hidden" }, SIDES[sideIndex]),
      ...sentences.map((sentence) =>
        element("p", { class: "language", dir: "auto", lang: data.languages[sideIndex] }, sentence),
      ),
      !sentences.length && element("p", { class: "muted" }, gettext("No counterpart")),
    );
  const state = bead.state === "doubtful" && bead.percent ? `${STATES.doubtful} ${bead.percent}%` : STATES[bead.state];
  const onclick = () => enqueue(() => load({ at: bead.position }));
  return element(
    "li",
    { class: bead.state, onclick },
    element("span", { class: "place" }, state),
    ...bead.sides.map(cell),
  );
}

function select(index, block = "nearest") {
  current = index;
  [...list.children].forEach((node, number) => {
    assign(node, { "aria-current": number === index && "true", tabindex: number === index ? 0 : -1 });
    node.querySelectorAll(".side").forEach((cell, sideIndex) => cell.classList.toggle("chosen", sideIndex === side));
  });
  list.children[index]?.focus({ preventScroll: true });
  list.children[index]?.scrollIntoView({ block });
  // Keep the position in the URL, so that it is restored after a reload.
  if (beads[index]) history.replaceState(null, "", `?at=${beads[index].position}`);
}

/** Select the next or the previous bead. Near an end of the list, load more beads. */
function move(step) {
  const bead = beads[current + step];
  if (!bead) return;
  return beads[current + 3 * step] ? select(current + step) : load({ at: bead.position });
}

function chooseSide(rightward) {
  side = Number(rightward !== (document.dir === "rtl"));
  select(current);
  announce(SIDES[side]);
}

/** Send the operation `op` on the current bead. `label` describes the operation if it is refused. */
async function edit(op, label) {
  const reference = (bead) => bead && { id: bead.id, version: bead.version };
  const bead = beads[current];
  if (op === "confirm" && bead.state === "confirmed") return load({ after: bead.position });
  if (op === "reopen" && bead.state !== "confirmed") return;
  const body = { op, side, bead: reference(bead), other: reference(beads[current + (op === "up" ? -1 : 1)]) };
  const text = `${label}: ${bead.sides.map((sentences) => sentences.join(" ")).join(" · ")}`;
  const answer = await save(data.url, body, { summary: { place: data.title, text } });
  if (answer.notice) showError(answer.notice);
  else show(answer);
}

/** Undo or redo, and show the changed bead. If the whole alignment changed, keep the current position. */
async function undoOrRedo(action) {
  const { details, message } = await reverse(data.screen, action);
  await load({ at: details.position ?? beads[current].position });
  announce(message);
}

// Each command is [key, name of the key on the button, label, action].
const COMMANDS = [["n", "N", gettext("Next to check"), () => load({ after: beads[current].position })]];
if (!data.readonly) {
  const editCommand = (key, name, label, op) => [key, name, label, () => edit(op, label)];
  COMMANDS.unshift(editCommand("enter", gettext("Enter"), gettext("Confirm"), "confirm"));
  COMMANDS.push(
    editCommand("m", "M", gettext("Merge with next"), "merge"),
    editCommand("s", "S", gettext("Split"), "split"),
    editCommand("shift+arrowup", "⇧↑", gettext("Shift up"), "up"),
    editCommand("shift+arrowdown", "⇧↓", gettext("Shift down"), "down"),
    editCommand("o", "O", gettext("Reopen"), "reopen"),
    ["u", "U", gettext("Undo"), () => undoOrRedo("undo")],
    ["shift+u", "⇧U", gettext("Redo"), () => undoOrRedo("redo")],
  );
}
const KEYS = {
  ...Object.fromEntries(COMMANDS.map(([key, , , action]) => [key, action])),
  arrowup: () => move(-1),
  arrowdown: () => move(1),
  arrowleft: () => chooseSide(false),
  arrowright: () => chooseSide(true),
  home: () => load({ at: 0 }),
  end: () => load({ at: Number.MAX_SAFE_INTEGER }),
  r: () => document.getElementById("whole")?.requestSubmit(),
};
const REVERSALS = { undo: KEYS.u, redo: KEYS["shift+u"] };

// The listener is on the list only, so that letter keys are not shortcuts elsewhere on the page.
list.addEventListener("keydown", (event) => {
  const modifier = event.ctrlKey || event.metaKey ? "control+" : event.shiftKey ? "shift+" : "";
  const action = REVERSALS[reversalKey(event)] ?? (!event.altKey && KEYS[modifier + event.key.toLowerCase()]);
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || event.key.startsWith("Arrow")) enqueue(action);
});
document
  .getElementById("tools")
  .append(
    ...COMMANDS.map(([key, name, label, action]) =>
      element(
        "button",
        {
          type: "button",
          class: key === "enter" && "primary",
          "aria-keyshortcuts": key,
          onclick: () => enqueue(action),
        },
        label,
        element("kbd", { "aria-hidden": "true" }, name),
      ),
    ),
  );
enqueue(() => load({ at: new URLSearchParams(location.search).get("at") }));
