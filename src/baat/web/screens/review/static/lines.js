// What each line under a word shows: its tag, morphemes, glosses, categories, word gloss, lemma or features.
//
// `word.given` has people's values in the interlinear lines. `word.analyses` lists the tagger's suggestions. Each
// has `values` for one line, or for all the lines of morphemes together.

const MORPHEME_LINES = ["mseg", "mgloss", "mpos"];
/** Many words have nothing in these lines, so an empty one does not stop a sentence from being accepted. */
const OPTIONAL_LINES = ["mpos", "feats"];
export const UNKNOWN = "???";

export const hasLetters = ({ form }) => /[\p{L}\p{N}]/u.test(form);
const partCount = (value) => value.split(/[-=]/).length;

/** Return those of `lines` that are chosen together with `line`. */
export const groupOf = (line, lines) =>
  MORPHEME_LINES.includes(line) ? lines.filter((other) => MORPHEME_LINES.includes(other)) : [line];

/** Whether a value may begin with a digit, as 3SG does. A digit is then typed, and does not choose. */
export const takesDigits = (line) => ["mgloss", "mpos", "gloss"].includes(line);

/** Return the suggestions for a line, the best first. Features must fit the word's tag. */
export function alternativesOf(word, line) {
  return (word.analyses ?? [])
    .filter(({ values }) => line in values && (values.tag ?? word.tag) === word.tag)
    .map(({ values: { tag, ...values }, ...rest }) => ({ values, ...rest }));
}

/** Return the suggestion that agrees best with what people have given the word. */
function bestAnalysis(word, line) {
  const alternatives = alternativesOf(word, line);
  const fits = (test) => (analysis) =>
    Object.entries(analysis.values).every(([name, value]) => !word.given[name] || test(name, value, word.given[name]));
  const same = alternatives.find(fits((_, value, given) => value === given));
  // A corrected gloss leaves the morphemes possible, but other morphemes need other glosses.
  const similar = fits((name, value, given) =>
    name === "mseg" ? value === given : partCount(value) === partCount(given),
  );
  return same ?? alternatives.filter(similar).map((analysis) => ({ ...analysis, doubtful: true }))[0];
}

/**
 * Return the `value` that a line shows, and its `state`. That is "chosen" or "accepted" for a person's value,
 * "doubtful" or "unseen" for a suggestion, "untagged" if a person must give the value, or "blank" if none is needed.
 */
export function cellOf(word, line) {
  if (line === "tag")
    return { value: word.tag, state: word.tag ? word.source || (word.doubtful ? "doubtful" : "unseen") : "untagged" };
  if (line in word.given) return { value: word.given[line], state: "chosen" };
  if (!hasLetters(word) || line === "gloss") return { value: "", state: "blank" };
  const best = bestAnalysis(word, line);
  const value = best?.values[line] ?? "";
  if (OPTIONAL_LINES.includes(line) && (!value || value.includes(UNKNOWN))) return { value: "", state: "unseen" };
  if (!value || value.includes(UNKNOWN)) return { value, state: "untagged" };
  return { value, state: best.doubtful ? "doubtful" : "unseen" };
}

export const isSuggested = ({ state }) => state === "unseen" || state === "doubtful";

/** Return the values of these lines as an object, for the cells that pass `test`. */
export const valuesOf = (word, lines, test = () => true) =>
  Object.fromEntries(lines.filter((line) => test(cellOf(word, line))).map((line) => [line, cellOf(word, line).value]));

/** Leave out the lines with an unknown stem, so that choosing an analysis does not mark them as filled. */
export const withoutUnknown = (values) =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => !value.includes(UNKNOWN)));

export const joined = (values) => Object.values(values).filter(Boolean).join(" · ");

/** Whether people have filled every line of every word. */
export const isFinished = (words, lines) =>
  words.every((word) => lines.every((line) => ["chosen", "accepted", "blank"].includes(cellOf(word, line).state)));

/** Whether a line of glosses or categories has another number of parts than the morphemes. */
export function isUneven(word, line, lines) {
  if (!MORPHEME_LINES.includes(line) || !lines.includes("mseg") || !hasLetters(word)) return false;
  const [value, morphemes] = [line, "mseg"].map((name) => cellOf(word, name).value);
  return Boolean(value && morphemes) && partCount(value) !== partCount(morphemes);
}

/** Return `{word, line}` for each place that the user should check, in order. A word's morphemes count once. */
export function doubtsOf({ words, lines }) {
  const groups = lines.map((line) => groupOf(line, lines)).filter(([first], index) => first === lines[index]);
  return words.flatMap((word, index) =>
    groups.flatMap((group) => {
      const withState = (state) => group.find((line) => cellOf(word, line).state === state);
      const line = withState("untagged") ?? withState("doubtful");
      return line ? [{ word: index, line }] : [];
    }),
  );
}
