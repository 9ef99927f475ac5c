// What the project's earlier translations say about the sentence in hand.

import { get } from "../core/api.js";
import { element, fill } from "../core/dom.js";

const WAIT = 150;
const RETRY = 1500;

/**
 * A panel, and `show(url)` to fill it. `languages` are the two codes. `insert(text, fromMachine)`
 * types a text, and `useDraft(text)` makes a machine draft the translation.
 */
export function hints(languages, insert, useDraft) {
  const node = element("div", { class: "hints" });
  const said = (side, ...text) => element("p", { class: "language", dir: "auto", lang: languages[side] }, ...text);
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
    return element("div", { class: "similar" }, said(0, ...pieces), element("div", {}, said(1, target), facts));
  }

  function draft(text) {
    const use = element("button", { type: "button", onclick: () => useDraft(text) }, gettext("Use this draft"));
    return element("div", { class: "machine" }, said(1, text), use);
  }

  function load(url, delay) {
    const mine = (timer = setTimeout(async () => {
      // Hints are no reason to interrupt, and the banner tells of a lost connection.
      const found = await get(url).catch(() => null);
      if (!found || timer !== mine) return;
      node.replaceChildren();
      if (found.draft) node.append(element("h2", {}, gettext("Machine draft: check every word")), draft(found.draft));
      if (found.glosses.length) {
        const words = element("div", { class: "glosses" }, ...found.glosses.map(gloss));
        node.append(element("h2", {}, gettext("Words, as guessed from earlier translations")), words);
      }
      if (found.similar.length) node.append(element("h2", {}, gettext("Similar sentences")), ...found.similar.map(similar));
      if (!found.complete) load(url, RETRY);
    }, delay));
  }

  function show(url) {
    clearTimeout(timer);
    node.replaceChildren();
    load(url, WAIT);
  }

  return { node, show };
}
