// The dialogs of the Review screen: splitting a word, and changing all the occurrences of a word.

import { element, fill, isolated } from "../core/dom.js";
import { palette } from "../core/palette.js";

/** Show `dialog`, and resolve to whether it was confirmed. */
function confirmed(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    // Resolve on "submit", which fires at once. Keys that are typed next could arrive before "close".
    dialog.querySelector("form").onsubmit = () => resolve(true);
    dialog.onclose = () => dialog.open || resolve(false);
  });
}

/** Ask how to split `form`. Resolve to the `parts` and whether they are a `multiword` token, or to `null`. */
export async function askSplit(form, letters) {
  const dialog = document.querySelector("#split");
  const { parts: field, multiword } = dialog.querySelector("form").elements;
  const parts = () => field.value.split(/\s+/).filter(Boolean);
  let userWantsMultiword = false;
  multiword.onchange = () => (userWantsMultiword = multiword.checked);
  field.oninput = () => {
    // If the parts together do not spell the word (as in "du" = "de le"), they must be a multiword token.
    multiword.disabled = parts().join("").normalize() !== form.replace(/\s/g, "").normalize();
    multiword.checked = userWantsMultiword || multiword.disabled;
    field.setCustomValidity(parts().length > 1 ? "" : gettext("Put a space between the parts."));
    dialog.querySelector("output").replaceChildren(...parts().map((part) => element("bdi", {}, part)));
  };
  dialog.querySelector("h2").textContent = fill(gettext("Split “%(word)s”"), { word: isolated(form) });
  dialog.querySelector(".palette").replaceWith(palette(letters, field));
  field.value = form;
  field.oninput();
  return (await confirmed(dialog)) ? { parts: parts(), multiword: multiword.checked } : null;
}

/** Ask which `occurrences` of a word should change, and resolve to those. `action(count)` labels the button. */
export async function askLike({ title, action }, { total, occurrences }) {
  const dialog = document.querySelector("#like");
  const submit = dialog.querySelector("[type=submit]");
  // A word that a person has already tagged is not ticked by default.
  const boxes = occurrences.map(({ source }) => element("input", { type: "checkbox", checked: !source }));
  const ticked = () => occurrences.filter((_, index) => boxes[index].checked);
  const rows = occurrences.map((occurrence, index) =>
    element(
      "label",
      { class: occurrence.source || "unseen" },
      boxes[index],
      element("span", { class: "before" }, element("bdi", {}, occurrence.before)),
      element("b", {}, element("bdi", {}, occurrence.form)),
      element("span", { class: "after" }, element("bdi", {}, occurrence.after)),
      element("span", { class: "tag", dir: "ltr" }, occurrence.tag),
    ),
  );
  dialog.onchange = () => (submit.textContent = action(ticked().length));
  dialog.onchange();
  dialog.querySelector("h2").textContent = title;
  const limitMessage = fill(gettext("These are the first %(shown)s of %(total)s."), { shown: rows.length, total });
  dialog.querySelector(".some").textContent = total > rows.length ? limitMessage : "";
  dialog.querySelector(".occurrences").replaceChildren(...rows);
  return (await confirmed(dialog)) ? ticked() : [];
}
