// Messages to the user: announcements for screen readers, notices, and the banner for a lost connection.

import { element } from "./dom.js";

const $ = (id) => document.getElementById(id);
const button = (label, onclick) => element("button", { type: "button", onclick }, label);

/** Make screen readers say `text`. A space is added to a repeated text, because they only announce changes. */
export function announce(text) {
  $("announcer").textContent = $("announcer").textContent === text ? `${text}\u00a0` : text;
}

/** Show a message at the top of the page. `level` is "", "warning" or "error". */
export function notify(text, level = "") {
  const notice = element("p", { class: `notice ${level}` }, text);
  $("notices").append(notice);
  return notice;
}

/** Return the `place` and `text` that describe an edit of the outbox. Without a summary, show its raw content. */
export const summaryOf = ({ body }) => body.summary ?? { place: "", text: body.text ?? JSON.stringify(body) };

/** Return a button that downloads unsaved edits as a text file. The function `edits` returns the current list. */
export function fileButton(edits) {
  return button(gettext("Save as a file"), () => {
    const replaced = new Set(edits().map(({ body }) => body.replaces));
    const latest = edits().filter(({ key, body }) => body.replaces === key || !replaced.has(body.change));
    const texts = latest.map(summaryOf).map(({ place, text }) => [place, text].filter(Boolean).join("\r\n"));
    const href = URL.createObjectURL(new Blob(["\ufeff", texts.join("\r\n\r\n")], { type: "text/plain" }));
    element("a", { href, download: "baat.txt" }).click();
  });
}

/** Update the connection banner. `trouble` is "", "lost" or "signed out". `queue` has the unsent edits. */
export function showConnection(trouble, queue) {
  const parts = [];
  if (trouble === "lost") parts.push(gettext("The connection to the workbench is lost."));
  if (trouble === "signed out")
    parts.push(gettext("You are signed out, or someone else has signed in. Reload the page to sign in again."));
  if (trouble && queue.length) {
    const message = ngettext(
      "%s change is kept in this browser, and will be saved as soon as possible.",
      "%s changes are kept in this browser, and will be saved as soon as possible.",
      queue.length,
    );
    parts.push(interpolate(message, [queue.length]));
  }
  const banner = $("connection");
  const text = parts.join(" ");
  banner.hidden = !trouble;
  if (banner.firstChild?.textContent === text) return;
  banner.replaceChildren(element("span", {}, text));
  if (trouble && queue.length)
    banner.append(
      " ",
      fileButton(() => queue),
    );
}
