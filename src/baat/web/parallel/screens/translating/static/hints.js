// The panel of hints for the current sentence: a machine draft, glosses and similar translations.

import { get } from "../core/api.js";
import { element, fill } from "../core/dom.js";

const LOAD_DELAY_MS = 150;
const RETRY_DELAY_MS = 1500;

/**
 * Return the panel's `node`, and a function `show(url)` that fills it. `languages` has the source and target codes.
 *
 * The panel calls `insert(text, fromMachine)` to insert a text at the cursor, and `useDraft(text)` to replace the
 * translation with a machine draft.
 */
export function hints(languages, insert, useDraft) {
  const node = element("div", { class: "hints" });
  const paragraph = (side, ...text) => element("p", { class: "language", dir: "auto", lang: languages[side] }, ...text);
  let timer;

  const gloss = ([word, meaning]) =>
    element(
      "button",
      { type: "button", tabindex: -1, class: "language", onclick: () => insert(`${meaning.split(", ")[0]} `) },
      element("bdi", { class: "muted", lang: languages[0] }, word),
      element("bdi", { lang: languages[1] }, meaning),
    );

  function similar({ percent, source, target, accepted, machine }) {
    const pieces = source.map(([text, differs]) => (differs ? element("mark", {}, text) : text));
    const facts = element(
      "div",
      { class: "row" },
      element("span", { class: "badge" }, fill(gettext("Alike: %(percent)s%"), { percent })),
      !accepted && element("span", { class: "badge" }, gettext("Not reviewed")),
      machine && element("span", { class: "badge" }, gettext("From a machine draft")),
      element("button", { type: "button", class: "quiet", onclick: () => insert(target, machine) }, gettext("Insert")),
    );
    return element(
      "div",
      { class: "similar" },
      paragraph(0, ...pieces),
      element("div", {}, paragraph(1, target), facts),
    );
  }

  function draft(text) {
    const use = element("button", { type: "button", onclick: () => useDraft(text) }, gettext("Use this draft"));
    return element("div", { class: "machine" }, paragraph(1, text), use);
  }

  function load(url, delay) {
    const ownTimer = (timer = setTimeout(async () => {
      // Ignore a failure: hints are optional, and a banner already shows a lost connection.
      const answer = await get(url).catch(() => null);
      if (!answer || timer !== ownTimer) return;
      node.replaceChildren();
      if (answer.draft) node.append(element("h2", {}, gettext("Machine draft: check every word")), draft(answer.draft));
      if (answer.glosses.length) {
        const words = element("div", { class: "glosses" }, ...answer.glosses.map(gloss));
        node.append(element("h2", {}, gettext("Words, as guessed from earlier translations")), words);
      }
      if (answer.similar.length)
        node.append(element("h2", {}, gettext("Similar sentences")), ...answer.similar.map(similar));
      if (!answer.complete) load(url, RETRY_DELAY_MS);
    }, delay));
  }

  function show(url) {
    clearTimeout(timer);
    node.replaceChildren();
    load(url, LOAD_DELAY_MS);
  }

  return { node, show };
}
