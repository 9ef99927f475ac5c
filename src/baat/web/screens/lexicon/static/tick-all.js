// A checkbox with the attribute data-all ticks or unticks all the other checkboxes of its form.

document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-all]")) return;
  for (const box of target.form.querySelectorAll("[type=checkbox]")) box.checked = target.checked;
});
