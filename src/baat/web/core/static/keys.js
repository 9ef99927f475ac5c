// The keyboard shortcuts that work while a word has the focus.

import { reversalKey } from "./undo.js";

const PLAIN_KEYS = {
  ArrowUp: "previousSentence",
  ArrowDown: "nextSentence",
  Home: "firstWord",
  End: "lastWord",
  " ": "nextDoubt",
  Enter: "accept",
  F2: "editValue",
  Delete: "clear",
};
const SHIFTED_KEYS = { " ": "previousDoubt", Enter: "splitSentence", Backspace: "mergeSentences" };
const SYMBOL_KEYS = { "=": "like", "/": "splitWord", "+": "mergeWords", "?": "help" };

/**
 * Return `[name, argument]` for the command of a key press, or `null` if the browser should handle the key.
 * `direction` is the direction of the text, "ltr" or "rtl".
 */
export function commandFor(event, direction) {
  const { key, code, shiftKey } = event;
  if (event.isComposing) return null;
  if ((event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph")) {
    const undoOrRedo = reversalKey(event);
    return undoOrRedo && [undoOrRedo];
  }
  // The keys of the top row always count as digits, because on an AZERTY keyboard digits need Shift.
  const digit = /^[1-9]$/.test(key) ? key : !shiftKey && /^Digit([1-9])$/.exec(code)?.[1];
  if (digit) return ["likely", Number(digit) - 1];
  if (key === "ArrowLeft" || key === "ArrowRight")
    return ["step", (key === "ArrowLeft") === (direction === "rtl") ? 1 : -1];
  if (key === "PageUp" || key === "PageDown") return ["sentence", key === "PageUp" ? -1 : 1];
  const name = SYMBOL_KEYS[key] ?? (shiftKey ? SHIFTED_KEYS : PLAIN_KEYS)[key];
  if (name) return [name];
  return [...key].length === 1 || key === "Dead" ? ["type"] : null;
}
