// The behaviour that all forms share when they are submitted.
//
// A form with `data-confirm` asks that question first. A form with `data-save` contains a user's work, so it is
// sent through the outbox. If the server refuses it, the user sees the value of `data-save` as a heading, and below
// it `data-summary` (or the button's label) and the typed text. An empty `data-save` means that the form has no
// text worth keeping.

import { notify } from "./notices.js";
import { save } from "./outbox.js";
import { reversalKey } from "./undo.js";

const DOUBLE_CLICK_MS = 2000;
const submitted = new WeakSet();

/**
 * Return the heading and the text to show if the server refuses the form, or `null` if there is nothing to show.
 */
function summaryOf(form, submitter) {
  if (!form.dataset.save) return null;
  const typed = [...form.querySelectorAll("textarea, input:not([type]), input[type=text]")].map(({ value }) => value);
  const ticked = [...form.querySelectorAll("[type=checkbox][name]:checked")].map(
    (box) => box.getAttribute("aria-label") ?? box.labels[0]?.textContent,
  );
  const parts = [form.dataset.summary ?? submitter?.textContent, ...typed, ...ticked];
  return { place: form.dataset.save, text: parts.filter(Boolean).join(" · ") };
}

async function saveForm(form, submitter) {
  const data = new FormData(form);
  data.delete("csrfmiddlewaretoken");
  if (submitter?.name) data.append(submitter.name, submitter.value);
  const fields = Object.fromEntries([...data.keys()].map((name) => [name, data.getAll(name)]));
  // A field named "action" would hide the form's property of that name.
  const url =
    submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? location.pathname + location.search;
  const summary = summaryOf(form, submitter);
  try {
    location.assign((await save(url, { form: fields }, { summary })).location);
  } catch (refusal) {
    submitted.delete(form);
    (summary ? document.getElementById("refused") : notify(refusal.message, "error")).scrollIntoView({
      block: "nearest",
    });
  }
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
  if (submitted.has(form) || (form.dataset.confirm && !confirm(form.dataset.confirm))) return event.preventDefault();
  submitted.add(form);
  if ("save" in form.dataset) {
    event.preventDefault();
    saveForm(form, event.submitter);
  } else {
    // Ignore a double click. The server would act only once, but after a sign-in its second answer would
    // not have the new cookie.
    setTimeout(() => submitted.delete(form), DOUBLE_CLICK_MS);
  }
});

// Outside text fields, Ctrl+Z and Ctrl+Y press the screen's own Undo and Redo buttons.
document.addEventListener("keydown", (event) => {
  const action = !event.repeat && !event.target.closest("input, textarea") && reversalKey(event);
  const button = action && document.querySelector(`[data-key=${action}]`);
  if (!button) return;
  event.preventDefault();
  button.click();
});

// Refuse an upload that is too large before it is sent. `data-limit` is in bytes.
for (const input of document.querySelectorAll("input[data-limit]")) {
  input.addEventListener("change", () => {
    const size = [...input.files].reduce((sum, file) => sum + file.size, 0);
    const message = interpolate(gettext("Upload at most %s MB at a time."), [input.dataset.limit >> 20]);
    input.setCustomValidity(size > input.dataset.limit ? message : "");
    input.reportValidity();
  });
}
