// The Undo and Redo buttons of reversing.html, and their shortcuts. In a text field, Ctrl+Z works as usual.

import { isolated } from "../core/dom.js";
import { notify } from "../core/notices.js";
import { reload } from "../core/outbox.js";
import { reversalKey, reverse } from "../core/undo.js";

const buttons = document.getElementById("reversing");
/** Set if the page was reloaded after an undo or redo. It has a `message`, and the changed element's `anchor`. */
export const outcome = history.state?.outcome;
let notice = outcome && notify(outcome.message);
let busy = false;
if (outcome) history.replaceState(null, "");

/** Activate the buttons. `saveTyped` is called before an undo, so that the text typed last is what is undone. */
export function offerReversing(saveTyped) {
  async function run(action) {
    if (busy) return;
    busy = true;
    saveTyped();
    try {
      const { message, details } = await reverse(buttons.dataset.screen, action);
      const outcome = { message: `${message} ${isolated(details.name ?? "")}`, anchor: details.anchor };
      history.replaceState({ outcome }, "");
      reload();
    } catch (refusal) {
      notice?.remove();
      notice = notify(refusal.message, "error");
      notice.scrollIntoView({ block: "nearest" });
      busy = false;
    }
  }

  if (!buttons) return;
  for (const button of buttons.children) button.addEventListener("click", () => run(button.value));
  document.addEventListener("keydown", (event) => {
    const action = reversalKey(event);
    if (!action || event.target.matches("textarea:not([readonly]), input")) return;
    event.preventDefault();
    run(action);
  });
  // The message goes beside the sentence, which may be far down the page.
  const changedElement = outcome && document.getElementById(outcome.anchor);
  if (changedElement) {
    changedElement.after(notice);
    history.scrollRestoration = "manual";
    notice.scrollIntoView({ block: "center" });
  }
}
