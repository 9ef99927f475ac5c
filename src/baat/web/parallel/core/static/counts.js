// Fetches the counts of sentence pairs after the page has loaded, because counting is slow.

import { get } from "../core/api.js";

const formatCount = (count) => count.toLocaleString(document.documentElement.lang);
const form = document.getElementById("export");
let latestRequest = 0;

async function recount() {
  const request = ++latestRequest;
  const text = await get(`${form.dataset.url}?${new URLSearchParams(new FormData(form))}`).then(
    ({ pairs }) => interpolate(ngettext("%s pair", "%s pairs", pairs), [formatCount(pairs)]),
    (refusal) => refusal.message,
  );
  if (request === latestRequest) document.getElementById("selected").textContent = text;
}

if (form) {
  form.addEventListener("change", recount);
  recount();
}
for (const cell of document.querySelectorAll("[data-count]")) {
  cell.textContent = await get(cell.dataset.count).then(
    ({ pairs }) => formatCount(pairs),
    () => "?",
  );
}
