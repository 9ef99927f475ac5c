// While the tagger is behind, waits for its training and then shows the download.

import { get } from "../core/api.js";

const POLL = 1000;
const { url } = document.getElementById("training").dataset;

async function poll() {
  const status = await get(url).catch(() => null);
  if (status && (!status.behind || status.failed)) location.reload();
  else setTimeout(poll, POLL);
}

poll();
