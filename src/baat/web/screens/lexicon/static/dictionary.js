// Marks a word as right when it is corrected, and warns before unsaved marks are lost.

import { palette } from "../core/palette.js";

const letters = JSON.parse(document.getElementById("letters")?.textContent ?? "[]");
const form = document.getElementById("words");
let isUnsaved = false;

form?.addEventListener("input", ({ target }) => {
  const [right, omit] = target.closest("fieldset").querySelectorAll("[type=checkbox]");
  if (target === omit) right.checked = false;
  else {
    if (target !== right) right.checked = true;
    omit.checked = false;
  }
  isUnsaved = true;
});
// The buttons for special letters appear under a headword when it is first edited.
for (const field of document.querySelectorAll("#words input.language")) {
  field.addEventListener("focus", () => field.closest(".row").after(palette(letters, field)), { once: true });
}
form?.addEventListener("submit", () => (isUnsaved = false));
addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());
