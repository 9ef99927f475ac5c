// What any page can tell its reader: announcements, notices, and work that is not saved.

import { element } from "./dom.js";

const $ = (id) => document.getElementById(id);
const button = (label, onclick) => element("button", { type: "button", onclick }, label);

/** Tell a screen reader. */
export function announce(text) {
  $("announcer").textContent = $("announcer").textContent === text ? `${text}\u00a0` : text;
}

/** Show a message at the top of the page. `level` is "", "warning" or "error". */
export function notify(text, level = "") {
  const notice = element("p", { class: `notice ${level}` }, text);
  $("notices").append(notice);
  return notice;
}

/** Of the outbox's entries, the last one with something typed in it for each place. */
const typed = (entries) => [...new Map(entries.filter((it) => it.body.text).map((it) => [it.url, it])).values()];

/** A copy that outlasts the browser's storage. `entries` gives them as they are by then. */
function fileButton(entries) {
  return button(gettext("Save the text as a file"), () => {
    const texts = typed(entries()).map(({ original, body }) => [original, body.text].filter(Boolean).join("\r\n"));
    const href = URL.createObjectURL(new Blob(["\ufeff", texts.join("\r\n\r\n")], { type: "text/plain" }));
    element("a", { href, download: "baat.txt" }).click();
  });
}

/** `trouble` is "", "lost" or "signed out", and `queue` the saves that wait. */
export function showConnection(trouble, queue) {
  const parts = [];
  if (trouble === "lost") parts.push(gettext("The connection to the workbench is lost."));
  if (trouble === "signed out") parts.push(gettext("You are signed out. Reload the page to sign in again."));
  if (trouble && queue.length) {
    const kept = ngettext(
      "%s change is kept in this browser, and will be saved as soon as possible.",
      "%s changes are kept in this browser, and will be saved as soon as possible.",
      queue.length,
    );
    parts.push(interpolate(kept, [queue.length]));
  }
  const [banner, text] = [$("connection"), parts.join(" ")];
  banner.hidden = !trouble;
  if (banner.firstChild?.textContent === text) return;
  banner.replaceChildren(element("span", {}, text));
  if (trouble && typed(queue).length) banner.append(" ", fileButton(() => queue));
}

/** Saves that did not go through, until their author has decided what becomes of them. */
export function showFailed(entries, { retry, discard }) {
  $("failed")?.remove();
  if (!entries.length) return;
  const texts = typed(entries);
  const count = texts.length + entries.filter(({ url }) => !texts.some((it) => it.url === url)).length;
  const message = ngettext(
    "baat failed to save %s change. It is kept in this browser, and your other work is saved as usual.",
    "baat failed to save %s changes. They are kept in this browser, and your other work is saved as usual.",
    count,
  );
  const text = ({ original, body, reason }) =>
    element(
      "div",
      {},
      original && element("p", { class: "muted", dir: "auto" }, original),
      element("p", { class: "language", dir: "auto" }, body.text),
      reason && element("p", { class: "helptext" }, reason),
    );
  const listed = entries.map(({ url, body }) => element("p", {}, `${url} ${JSON.stringify(body, null, 1)}`));
  $("notices").append(
    element(
      "div",
      { id: "failed", class: "notice error stack" },
      element("p", {}, interpolate(message, [count])),
      ...texts.map(text),
      element("details", {}, element("summary", {}, gettext("Details")), ...listed),
      element(
        "div",
        { class: "row" },
        texts.length > 0 && fileButton(() => entries),
        button(gettext("Try again"), retry),
        button(gettext("Discard"), () => confirm(gettext("Discard these changes for good?")) && discard()),
      ),
    ),
  );
}
