// What each key means while a word has the focus.

import { reversalKey } from "./undo.js";

const PLAIN = {
  ArrowUp: "previousSentence",
  ArrowDown: "nextSentence",
  Home: "firstWord",
  End: "lastWord",
  " ": "nextDoubt",
  Enter: "accept",
};
const SHIFTED = { " ": "previousDoubt", Enter: "splitSentence", Backspace: "mergeSentences" };
const SIGNS = { "=": "like", "/": "splitWord", "+": "mergeWords", "?": "help" };

/** The name of the command that a key press asks for and its argument, or `null` to leave it to the browser. */
export function commandFor(event, direction) {
  const { key, code, shiftKey } = event;
  if (event.isComposing) return null;
  if ((event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph")) {
    const reversal = reversalKey(event);
    return reversal && [reversal];
  }
  // The top row counts as digits whatever it types: on AZERTY they would need Shift.
  const digit = /^[1-9]$/.test(key) ? key : !shiftKey && /^Digit([1-9])$/.exec(code)?.[1];
  if (digit) return ["likely", Number(digit) - 1];
  if (key === "ArrowLeft" || key === "ArrowRight") return ["step", (key === "ArrowLeft") === (direction === "rtl") ? 1 : -1];
  const name = SIGNS[key] ?? (shiftKey ? SHIFTED : PLAIN)[key];
  if (name) return [name];
  return [...key].length === 1 || key === "Dead" ? ["type"] : null;
}
