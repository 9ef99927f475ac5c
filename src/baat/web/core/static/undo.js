// Undo and redo on a screen. The change is looked up first, so that a late request undoes no other.

import { get, Refusal, session } from "./api.js";
import { flushed, outbox, queue, save } from "./outbox.js";

const PATIENCE = 4000;

/**
 * `action` is "undo" or "redo". Resolves to the change's `id` and `details`, a `message` that says what
 * happened, whether anything `changed`, and the `sentences` that did. Rejects with a Refusal.
 */
export async function reverse(screen, action) {
  await settled();
  const { [action]: id } = await get(`${session.project}api/history`, { screen });
  const error = action === "undo" ? gettext("There is nothing to undo.") : gettext("There is nothing to redo.");
  if (!id) throw new Refusal(400, { error });
  return reverseChange(id, action);
}

/** The same, for the change with that `id`. */
export const reverseChange = (id, action) => save(`${session.project}history/${id}/${action}/`, {}, { summary: null });

/** "undo" for Ctrl+Z, "redo" for Ctrl+Y or Ctrl+Shift+Z, and otherwise `null`. */
export function reversalKey({ key, code, ctrlKey, metaKey, altKey, shiftKey }) {
  if (!(ctrlKey || metaKey) || altKey) return null;
  // The letter decides where the layout has Latin ones, and elsewhere the key's place.
  const letter = /^[a-z]$/i.test(key) ? key.toUpperCase() : code.replace("Key", "");
  if (letter === "Z") return shiftKey ? "redo" : "undo";
  return letter === "Y" ? "redo" : null;
}

/** If the last edit is still on its way or is refused, an undo would take back the one before it. */
function settled() {
  if (!queue.length) return Promise.resolve();
  return new Promise((resolve, reject) => {
    const refuse = (error) => reject(new Refusal(0, { error }));
    outbox.addEventListener("refusal", () => refuse(gettext("Your last change was not saved.")), { once: true });
    setTimeout(refuse, PATIENCE, gettext("The workbench has not answered yet."));
    flushed().then(resolve);
  });
}
