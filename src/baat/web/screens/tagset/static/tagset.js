// The button that adds an empty row to the table of tags.

document.getElementById("add")?.addEventListener("click", () => {
  const rows = document.getElementById("tags");
  const row = rows.lastElementChild.cloneNode(true);
  for (const field of row.querySelectorAll("input, textarea")) field.value = "";
  rows.append(row);
  row.querySelector('[name="tag"]').focus();
});
