// Counts of sentence pairs, which take longer than a page should wait for.

import { get } from "../core/api.js";

const written = (count) => count.toLocaleString(document.documentElement.lang);
const form = document.getElementById("export");
let latest = 0;

async function recount() {
  const turn = ++latest;
  const text = await get(`${form.dataset.url}?${new URLSearchParams(new FormData(form))}`).then(
    ({ pairs }) => interpolate(ngettext("%s pair", "%s pairs", pairs), [written(pairs)]),
    (refusal) => refusal.message,
  );
  if (turn === latest) document.getElementById("selected").textContent = text;
}

if (form) {
  form.addEventListener("change", recount);
  recount();
}
for (const cell of document.querySelectorAll("[data-count]")) {
  cell.textContent = await get(cell.dataset.count).then(({ pairs }) => written(pairs), () => "?");
}
