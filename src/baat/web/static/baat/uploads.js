// Refuses a large upload before it is sent, and asks before a form with data-confirm is.

for (const input of document.querySelectorAll("input[data-limit]")) {
  input.addEventListener("change", () => {
    const size = [...input.files].reduce((sum, file) => sum + file.size, 0);
    const message = interpolate(gettext("Upload at most %s MB at a time."), [input.dataset.limit >> 20]);
    input.setCustomValidity(size > input.dataset.limit ? message : "");
    input.reportValidity();
  });
}

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
