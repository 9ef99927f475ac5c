// "All like words": the edit that gives other occurrences of a word its tag or its analysis, and its messages.

import { fill, isolated } from "../core/dom.js";
import { cellOf, groupOf, joined, valuesOf } from "./lines.js";

/**
 * Describe the edit that copies a `line` of `word`. `toChange` picks from the server's occurrences those that differ.
 * If the line is not filled yet, the result has only a `refusal`.
 */
export function likeEdit(word, line, lines) {
  return line === "tag" ? likeTag(word) : likeAnalysis(word, groupOf(line, lines));
}

function likeTag({ form, tag }) {
  if (!tag) return { refusal: gettext("Give this word a tag first.") };
  return {
    op: { kind: "tag_like", tag },
    toChange: (occurrences) => occurrences.filter((occurrence) => !occurrence.source || occurrence.tag !== tag),
    title: fill(gettext("Tag every “%(word)s” as %(tag)s"), { word: isolated(form), tag }),
    none: fill(gettext("There is no other “%(word)s” to tag."), { word: isolated(form) }),
    action: (count) => fill(ngettext("Tag %(count)s word", "Tag %(count)s words", count), { count }),
    done: (count) =>
      fill(ngettext("%(count)s word tagged %(tag)s.", "%(count)s words tagged %(tag)s.", count), { count, tag }),
  };
}

function likeAnalysis(word, lines) {
  if (lines.some((line) => ["untagged", "blank"].includes(cellOf(word, line).state)))
    return { refusal: gettext("Complete the analysis of this word first.") };
  const values = valuesOf(word, lines);
  const names = { word: isolated(word.form), analysis: isolated(joined(values) || "–") };
  // The dialog shows `tag`, and does not tick an occurrence that has a `source`.
  const asShown = (occurrence) => {
    const { given } = occurrence.seen;
    const differs = lines.some((line) => line in given && given[line] !== values[line]);
    return { ...occurrence, tag: joined(lines.map((line) => given[line])), source: differs ? "chosen" : "" };
  };
  return {
    op: { kind: "analyse_like", values },
    toChange: (occurrences) =>
      occurrences
        .filter(({ seen }) => !seen.copy && lines.some((line) => seen.given[line] !== values[line]))
        .map(asShown),
    title: fill(gettext("Analyse every “%(word)s” as %(analysis)s"), names),
    none: fill(gettext("There is no other “%(word)s” to analyse."), names),
    action: (count) => fill(ngettext("Analyse %(count)s word", "Analyse %(count)s words", count), { count }),
    done: (count) => fill(ngettext("%(count)s word analysed.", "%(count)s words analysed.", count), { count }),
  };
}
