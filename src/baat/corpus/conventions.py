"""Learning from a gold corpus how it cuts text into tokens, words and sentences."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import regex
from numpy.typing import NDArray

from baat.corpus.corpus import Corpus
from baat.corpus.layer import Layer
from baat.corpus.rules import exceptions, multiword_rules
from baat.text.joints import DOTTED_INITIAL, JOINT, MARKED, joint_keys
from baat.text.shapes import CLOSING, LOWER, NUMBER, OPENING, QUOTE, STOP, UPPER, WORD, shape_of
from baat.text.splitter import neighbours
from baat.text.tokeniser import Joint, Tokeniser, keys_of

MIN_CASES = 5
"""Fewer cases than this change no default."""

_JOINTS: dict[tuple[str, str], Joint] = {
    ("", ""): "whole",
    ("", "\t"): "left",
    ("\t", ""): "right",
    ("\t", "\t"): "apart",
}
_ABBREVIATION = regex.compile(r"\p{L}[\p{L}\p{M}.'-]{0,11}(?<!\.)\.")


@dataclass(frozen=True)
class _Text:
    """A gold corpus as the tokens of its running text."""

    forms: Layer
    keys: Layer
    """Value 0 is the empty string, which ``before`` and ``after`` have at a sentence's edges."""
    before: Layer
    after: Layer
    shapes: NDArray[np.int64]
    tight: NDArray[np.bool_]
    """Whether the next token may follow without a space. If spacing is not given, any may."""
    spaced: bool

    @classmethod
    def of(cls, gold: Corpus) -> "_Text":
        bounds = gold.token_offsets()
        forms, spaces = gold.surface()
        forms, tight = forms.take(bounds[:-1]), ~spaces.take(bounds[1:] - 1).where(bool)
        known = Layer.of(["", *keys_of(forms.values)])
        ids = known.ids[1:][forms.ids]
        before, after = neighbours(ids, np.searchsorted(bounds, gold.offsets))
        shapes = np.fromiter(map(shape_of, forms.values), np.int64)[forms.ids]
        spaced = bool(tight.any())
        keys = (Layer(known.values, it) for it in (ids, before, after))
        return cls(forms, *keys, shapes, (tight | (not spaced)) & (after > 0), spaced)  # type: ignore


def learn_tokeniser(gold: Corpus) -> Tokeniser:
    """The tokeniser that cuts raw text most nearly as ``gold`` is cut."""
    if not gold.size:
        return Tokeniser()
    text = _Text.of(gold)
    joints = _joints(text)
    apostrophe, hyphen = joints.pop("'", "whole"), joints.pop("-", "whole")
    return Tokeniser(
        abbreviations=(*_abbreviations(text), *_elisions(text, apostrophe)),
        apostrophe=apostrophe,
        hyphen=hyphen,
        joints=joints,
        clitics=_clitics(text),
        initials=_initials(text),
        stops=_stops(text),
        multiwords=_multiwords(text, gold),
    )


def _counts(layer: Layer, chosen: NDArray[np.bool_]) -> Counter[str]:
    return Counter(layer.take(chosen).tolist())


def _joints(text: _Text) -> dict[str, Joint]:
    marked = text.keys.where(MARKED.search)
    near = marked | np.roll(marked, 1) | np.roll(marked, -1)
    gaps = np.where(text.tight & np.roll(near, -1), "\t", " ")[near].tolist()
    written = "".join(map(str.__add__, text.keys.take(near).tolist(), gaps))
    seen: Counter[tuple[tuple[str, ...], Joint]] = Counter()
    for (left, before, mark, after, right), count in Counter(JOINT.findall(written)).items():
        seen[tuple(joint_keys(left, mark, right)), _JOINTS[before, after]] += count

    # Without spacing, a mark at the edge of a token may be a letter, a dash or a quotation mark.
    # It shows a cut only if the same spelling is hardly ever found inside a token.
    def sure(keys: tuple[str, ...], joint: Joint, level: int) -> bool:
        side = {"whole": level, "left": 1, "right": 2, "apart": 0}[joint]
        return text.spaced or joint == "whole" or (level in (0, side) and rarely_whole[keys[level]])

    balance: Counter[str] = Counter()
    for keys, joint in seen:
        for key in keys:
            balance[key] += -RARELY if joint == "whole" else 1
    rarely_whole = {key: count > 0 for key, count in balance.items()}

    rules: dict[str, Joint] = {}
    guesses: dict[tuple[str, ...], Joint] = {keys: "whole" for keys, _ in seen}
    # An affix rule is for new words, so it is judged on distinct ones; a word's own on every use.
    for level, (cases, gain) in enumerate([(seen, 2), (seen, 2), (seen, 2), (seen.elements(), 1)]):
        judged = ((k[level], joint, guesses[k]) for k, joint in cases if sure(k, joint, level))
        rules |= exceptions(judged, gain)
        guesses = {keys: rules.get(keys[level], guess) for keys, guess in guesses.items()}
    return rules


RARELY = 4


def _clitics(text: _Text) -> tuple[str, ...]:
    words = text.shapes & WORD > 0
    chosen = text.keys.where(lambda key: MARKED.search(key) and JOINT.match(key))
    leaning = chosen & np.roll(text.tight & words & text.keys.where(str.isalpha), 1) & text.spaced
    counts = _counts(text.keys, leaning)
    counts.subtract(_counts(text.keys, chosen & ~leaning))
    return tuple(sorted(key for key, count in counts.items() if count >= 2))


def _abbreviations(text: _Text) -> list[str]:
    dotted = text.keys.where(lambda key: key.endswith(".") and _ABBREVIATION.fullmatch(key))
    # At the end of a sentence the dot may have been left on by mistake.
    whole = _counts(text.keys, dotted & (text.after.ids > 0))
    cut = _counts(text.keys, text.after.where(".".__eq__) & text.tight)
    uses = dict(zip(text.keys.values, text.keys.counts().tolist(), strict=True))
    return [
        key
        for key, count in whole.items()
        if count > cut[key[:-1]] and RARELY * count > uses.get(key[:-1], 0)
    ]


def _elisions(text: _Text, apostrophe: Joint) -> list[str]:
    """Words with an apostrophe on the side where, by default, it would be cut off."""
    leading, trailing = apostrophe in ("left", "apart"), apostrophe in ("right", "apart")

    def elided(key: str) -> bool:
        start, end = leading and key.startswith("'"), trailing and key.endswith("'")
        return (start or end) and key.strip("'").isalpha()

    counts = _counts(text.keys, text.keys.where(elided))
    return [key for key, count in counts.items() if count >= 2]


def _initials(text: _Text) -> bool:
    inner = text.after.ids > 0
    whole = text.forms.where(lambda form: form.endswith(".") and DOTTED_INITIAL.fullmatch(form))
    dots = text.after.where(".".__eq__) & text.tight & np.roll(inner, -1)
    cut = sum(bool(DOTTED_INITIAL.fullmatch(f"{it}.")) for it in text.forms.take(dots).tolist())
    return cut < max(MIN_CASES, int((whole & inner).sum()))


def _stops(text: _Text) -> dict[str, bool]:
    """The marks that do or do not end a sentence when a new one could begin after them."""
    following = np.roll(text.shapes, -1)
    could_begin = following & WORD > 0
    starts = text.shapes[text.before.ids == 0]
    if (starts & UPPER > 0).sum() > (starts & LOWER > 0).sum():
        could_begin &= following & LOWER == 0
    marks = could_begin & (text.shapes & (WORD | NUMBER | QUOTE | OPENING | CLOSING) == 0)
    ends = _counts(text.forms, marks & (text.after.ids == 0))
    stops = {}
    for mark, count in _counts(text.forms, marks).items():
        usual = bool(shape_of(mark) & STOP)
        against = count - ends[mark] if usual else ends[mark]
        # Verses and paragraphs hold several sentences, which is no reason to stop splitting them.
        if against >= MIN_CASES and against > (0.9 if usual else 0.6) * count:
            stops[mark] = not usual
    return stops


def _multiwords(text: _Text, gold: Corpus) -> dict[str, str]:
    bounds = gold.token_offsets()
    several = np.flatnonzero(np.diff(bounds) > 1)
    if not len(several):
        return {}
    tokens, forms = text.keys.tolist(), gold.forms.tolist()
    words = tokens.copy()
    spans = zip(bounds[several].tolist(), bounds[several + 1].tolist(), strict=True)
    spelt = keys_of([" ".join(forms[start:stop]) for start, stop in spans])
    for token, truth in zip(several.tolist(), spelt, strict=True):
        words[token] = truth
    return multiword_rules(tokens, words, text.before.tolist(), text.after.tolist())
