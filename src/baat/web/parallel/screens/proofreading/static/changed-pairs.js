// The buttons with which a manager confirms that a corrected sentence still matches its translations.

import { save } from "../core/outbox.js";
import { commit } from "../parallel/segments.js";

for (const button of document.querySelectorAll("#changed-pairs button[data-url]")) {
  button.addEventListener("click", () => {
    const entry = button.closest("li");
    const fields = [...entry.querySelectorAll("textarea")];
    fields.forEach(commit);
    const seen = Object.fromEntries(fields.map((field) => [field.dataset.id, field.value]));
    const summary = { place: button.textContent, text: Object.values(seen).join(" · ") };
    button.disabled = true;
    save(button.dataset.url, { seen }, { summary }).then(
      () => (button.textContent = gettext("Confirmed")),
      () => (button.disabled = false),
    );
  });
}
