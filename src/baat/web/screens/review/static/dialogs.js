// The questions that Review asks before it splits a word or tags its like occurrences.

import { element, fill, isolated } from "../core/dom.js";
import { palette } from "../core/palette.js";

/** Show `dialog`, and resolve to whether it was confirmed. */
function confirmed(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    // Submitting is heard at once, whereas keys typed straight after it could come before `close`.
    dialog.querySelector("form").onsubmit = () => resolve(true);
    dialog.onclose = () => dialog.open || resolve(false);
  });
}

/** Resolves to the `parts` of `form` and whether they make a `multiword` token, or to `null`. */
export async function askSplit(form, letters) {
  const dialog = document.querySelector("#split");
  const { parts: field, multiword } = dialog.querySelector("form").elements;
  const parts = () => field.value.split(/\s+/).filter(Boolean);
  let wanted = false;
  multiword.onchange = () => (wanted = multiword.checked);
  field.oninput = () => {
    // Parts that are spelled otherwise than the text can only stand under a multiword token.
    multiword.disabled = parts().join("").normalize() !== form.replace(/\s/g, "").normalize();
    multiword.checked = wanted || multiword.disabled;
    field.setCustomValidity(parts().length > 1 ? "" : gettext("Put a space between the parts."));
    dialog.querySelector("output").replaceChildren(...parts().map((part) => element("bdi", {}, part)));
  };
  dialog.querySelector("h2").textContent = fill(gettext("Split “%(word)s”"), { word: isolated(form) });
  dialog.querySelector(".palette").replaceWith(palette(letters, field));
  field.value = form;
  field.oninput();
  return (await confirmed(dialog)) ? { parts: parts(), multiword: multiword.checked } : null;
}

/** Resolves to those of the `occurrences` that the user wants tagged `tag`. */
export async function askLike(form, tag, { total, occurrences }) {
  const dialog = document.querySelector("#like");
  const submit = dialog.querySelector("[type=submit]");
  // A tag that a person gave is changed only on request.
  const boxes = occurrences.map(({ source }) => element("input", { type: "checkbox", checked: !source }));
  const ticked = () => occurrences.filter((_, index) => boxes[index].checked);
  const rows = occurrences.map((found, index) =>
    element(
      "label",
      { class: found.source || "unseen" },
      boxes[index],
      element("span", { class: "before" }, element("bdi", {}, found.before)),
      element("b", {}, element("bdi", {}, found.form)),
      element("span", { class: "after" }, element("bdi", {}, found.after)),
      element("span", { class: "tag", dir: "ltr" }, found.tag),
    ),
  );
  dialog.onchange = () => {
    const count = ticked().length;
    submit.textContent = fill(ngettext("Tag %(count)s word", "Tag %(count)s words", count), { count });
  };
  dialog.onchange();
  dialog.querySelector("h2").textContent = fill(gettext("Tag every “%(word)s” as %(tag)s"), { word: isolated(form), tag });
  const some = fill(gettext("These are the first %(shown)s of %(total)s."), { shown: rows.length, total });
  dialog.querySelector(".some").textContent = total > rows.length ? some : "";
  dialog.querySelector(".occurrences").replaceChildren(...rows);
  return (await confirmed(dialog)) ? ticked() : [];
}
