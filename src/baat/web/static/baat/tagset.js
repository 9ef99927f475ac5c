document.getElementById("add")?.addEventListener("click", () => {
  const rows = document.getElementById("tags");
  const row = rows.lastElementChild.cloneNode(true);
  for (const input of row.querySelectorAll("input")) input.value = "";
  rows.append(row);
  row.querySelector('[name="tag"]').focus();
});
