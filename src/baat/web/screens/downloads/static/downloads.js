// Waits until the tagger has been trained on the latest edits, and then reloads the page to show the download.

import { get } from "../core/api.js";

const POLL_INTERVAL_MS = 1000;
const { url } = document.getElementById("training").dataset;

async function poll() {
  const status = await get(url).catch(() => null);
  if (status && (!status.behind || status.failed)) location.reload();
  else setTimeout(poll, POLL_INTERVAL_MS);
}

poll();
