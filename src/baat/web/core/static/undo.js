// Undo and redo. The id of the change is fetched first, so that a delayed request cannot undo another change.

import { get, Refusal, session } from "./api.js";
import { flushed, outbox, queue, save } from "./outbox.js";

const TIMEOUT_MS = 4000;

/**
 * Undo or redo the user's last change on `screen`. `action` is "undo" or "redo".
 *
 * Resolve to the `id` and `details` of the change, a `message` for the user, whether anything `changed`, and the
 * changed `sentences`. Reject with a Refusal.
 */
export async function reverse(screen, action) {
  await waitForOutbox();
  const { [action]: id } = await get(`${session.project}api/history`, { screen });
  const error = action === "undo" ? gettext("There is nothing to undo.") : gettext("There is nothing to redo.");
  if (!id) throw new Refusal(400, { error });
  return reverseChange(id, action);
}

/** Undo or redo the change with this `id`. The result is the same as for `reverse`. */
export const reverseChange = (id, action) => save(`${session.project}history/${id}/${action}/`, {}, { summary: null });

/** Return "undo" for Ctrl+Z, "redo" for Ctrl+Y or Ctrl+Shift+Z, and otherwise `null`. */
export function reversalKey({ key, code, ctrlKey, metaKey, altKey, shiftKey }) {
  if (!(ctrlKey || metaKey) || altKey) return null;
  // Use the typed letter on a Latin keyboard layout, and the position of the key on other layouts.
  const letter = /^[a-z]$/i.test(key) ? key.toUpperCase() : code.replace("Key", "");
  if (letter === "Z") return shiftKey ? "redo" : "undo";
  return letter === "Y" ? "redo" : null;
}

/** Wait until the last edit is saved, or reject. Otherwise Undo would undo the edit before that one. */
function waitForOutbox() {
  if (!queue.length) return Promise.resolve();
  return new Promise((resolve, reject) => {
    const refuse = (error) => reject(new Refusal(0, { error }));
    outbox.addEventListener("refusal", () => refuse(gettext("Your last change was not saved.")), { once: true });
    setTimeout(refuse, TIMEOUT_MS, gettext("The workbench has not answered yet."));
    flushed().then(resolve);
  });
}
