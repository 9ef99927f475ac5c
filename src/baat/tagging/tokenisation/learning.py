"""Learning from a gold corpus how it cuts text into tokens, words and sentences."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace

import numpy as np
import regex
from numpy.typing import NDArray

from baat.corpus.corpus import Corpus
from baat.corpus.layer import Layer
from baat.tagging.tokenisation.exceptions import exceptions, multiword_rules
from baat.text import has_letters
from baat.text.joints import DOTTED_INITIAL, JOINT, MARKED, joint_keys
from baat.text.letters import MODIFIER_APOSTROPHE
from baat.text.shapes import CLOSING, LOWER, NUMBER, OPENING, QUOTE, STOP, UPPER, WORD, shape_of
from baat.text.splitter import neighbours
from baat.text.tokeniser import ALPHABETIC, APOSTROPHES, HYPHENS, Joint, Tokeniser, keys_of

MIN_CASES = 5
"""Fewer cases than this change no default."""
RARELY = 4
"""One usage is rare beside another that is this many times as common."""

_JOINTS: dict[tuple[str, str], Joint] = {
    ("", ""): "whole",
    ("", "\t"): "left",
    ("\t", ""): "right",
    ("\t", "\t"): "apart",
}
# Dots and apostrophes at the edge of a word have rules of their own.
_MARK = rf"(?!{ALPHABETIC}|[.{APOSTROPHES}])[\p{{P}}\p{{S}}]"
_MARKS_IN_CONTEXT = regex.compile(
    rf"(?={_MARK})(?<=({ALPHABETIC}*)(\t?))((?:{_MARK})+)(?=(\t?)({ALPHABETIC}*)(\n?))"
)
_FIRST, _INNER, _LAST = _PLACES = "{}a", "a{}a", "a{}"
_ENDS_IN_LETTER = regex.compile(r"(?r)[\p{L}\p{M}]")
_ELISION = regex.compile(r"['-][\p{L}\p{M}]+|[\p{L}\p{M}]+['-]")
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
    bounds: NDArray[np.int64]
    """The word at which each token begins, and where the last ends."""

    @classmethod
    def of(cls, gold: Corpus) -> "_Text":
        bounds = gold.token_offsets()
        forms, spaces = gold.surface()
        tight = ~spaces.where(bool)
        spaced = bool(tight.any())
        tight[gold.offsets - 1] = False
        if not gold.has("token"):
            forms, bounds = _rejoined(forms, tight)
        forms = forms.take(bounds[:-1])
        known = Layer.of(["", *keys_of(forms.values)])
        ids = known.ids[1:][forms.ids]
        around = neighbours(ids, np.searchsorted(bounds, gold.offsets))
        keys, before, after = (Layer(known.values, it) for it in (ids, *around))
        shapes = np.fromiter(map(shape_of, forms.values), np.int64)[forms.ids]
        tight = tight[bounds[1:] - 1] if spaced else after.ids > 0
        return cls(forms, keys, before, after, shapes, tight, spaced, bounds)


def _rejoined(forms: Layer, tight: NDArray[np.bool_]) -> tuple[Layer, NDArray[np.int64]]:
    """Tokens cut between two letters, as in ``do n't``, spelt as one at the first of them."""
    leaning = np.roll(tight & forms.where(_ENDS_IN_LETTER.match), 1)
    leaning &= forms.where(lambda form: form[:1].isalpha())
    bounds = np.append(np.flatnonzero(~leaning), len(forms))
    firsts, spellings = _several(forms, bounds, "")
    ids = forms.ids.copy()
    ids[bounds[firsts]] = len(forms.values) + np.arange(len(firsts))
    return Layer([*forms.values, *spellings], ids), bounds


def _several(forms: Layer, bounds: NDArray[np.int64], gap: str) -> tuple[list[int], list[str]]:
    """The tokens that have several words, and those words with a gap between them."""
    tokens = np.flatnonzero(np.diff(bounds) > 1)
    words = forms.tolist() if len(tokens) else []
    spans = zip(bounds[tokens].tolist(), bounds[tokens + 1].tolist(), strict=True)
    return tokens.tolist(), [gap.join(words[start:stop]) for start, stop in spans]


def learn_tokeniser(gold: Corpus) -> Tokeniser:
    """The tokeniser that cuts raw text most nearly as ``gold`` is cut."""
    if not gold.size:
        return Tokeniser()
    modifier_is_letter = _modifier_is_letter(gold)
    if not modifier_is_letter:
        straight = (form.replace(MODIFIER_APOSTROPHE, "'") for form in gold.forms.values)
        gold = replace(gold, forms=gold.forms.recode(straight))
    text = _Text.of(gold)
    joints = _joints(text)
    apostrophe, hyphen = joints.pop("'", "whole"), joints.pop("-", "whole")
    multiwords = _multiwords(text, gold)
    return Tokeniser(
        abbreviations=(*_abbreviations(text), *_elisions(text)),
        apostrophe=apostrophe,
        hyphen=hyphen,
        joints=joints,
        initials=_initials(text),
        stops=_stops(text),
        multiwords=multiwords,
        ranges=gold.has("token") or not multiwords,
        letters=[*_letters(text), MODIFIER_APOSTROPHE if modifier_is_letter else ""],
    )


def _modifier_is_letter(gold: Corpus) -> bool:
    """Whether gold keeps ``ʼ`` inside its words, and rarely cuts a word beside it."""
    forms, spaces = gold.forms, gold.surface()[1]
    inside = forms.where(lambda form: MODIFIER_APOSTROPHE in form[1:-1]).sum()
    if inside < MIN_CASES:
        return False
    ends = forms.where(lambda form: form.endswith(MODIFIER_APOSTROPHE))
    starts = forms.where(lambda form: form.startswith(MODIFIER_APOSTROPHE))
    words = forms.where(lambda form: form[:1].isalpha())
    cuts = ~spaces.where(bool) & words & np.roll(words, -1) & (ends | np.roll(starts, -1))
    return bool(inside > RARELY * cuts.sum())


def _letters(text: _Text) -> list[str]:
    """The marks that gold keeps in several words, in the places where it rarely cuts them off."""
    default = Tokeniser().pattern

    def is_whole(form: str) -> bool:
        """Addresses and the like need no setting, so their marks are no evidence."""
        return not form.isalpha() and has_letters(form) and len(default.findall(form)) == 1

    forms = text.forms.recode("a" if is_whole(form) else form for form in text.forms.values)
    gaps = np.where(text.after.ids == 0, "\n", np.where(text.tight & text.spaced, "\t", " "))
    written = "".join(map(str.__add__, forms.tolist(), gaps.tolist()))
    kept, cut = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    words = defaultdict[str, set[tuple[str, str]]](set)
    for left, before, marks, after, right, end in _MARKS_IN_CONTEXT.findall(written):
        place = _INNER if left and right else _LAST if left else _FIRST
        for mark in set(marks):
            if not (left or right):
                # Without spacing, a mark that stands alone may have been cut off anywhere.
                cut.update((mark, each) for each in _PLACES if not text.spaced)
            elif (left and before) or (right and after):
                cut[mark, place] += 1
            elif not (end and not right and shape_of(mark) & STOP):  # That may be a slip.
                kept[mark, place] += 1
                words[mark].add((left.lower(), right.lower()))

    letters = []
    for mark in (mark for mark, spellings in words.items() if len(spellings) >= MIN_CASES):
        # Every declared mark joins letters. Without spacing, "il-" may be a cut or a tone.
        joins = sum(kept[mark, place] for place in _PLACES) > RARELY * cut[mark, _INNER]
        if joins and (text.spaced or mark not in HYPHENS):
            places = [place for place in _PLACES if kept[mark, place] > RARELY * cut[mark, place]]
            letters += [place.format(mark) for place in places]
    return letters


def _counts(layer: Layer, chosen: NDArray[np.bool_]) -> Counter[str]:
    return Counter(layer.take(chosen).tolist())


def _joints(text: _Text) -> dict[str, Joint]:
    # Where gold still has ʼ, it is a letter, and says nothing about apostrophes.
    marked = text.forms.where(MARKED.search)
    spellings = keys_of([form.replace(MODIFIER_APOSTROPHE, "a") for form in text.forms.values])
    near = marked | np.roll(marked, 1) | np.roll(marked, -1)
    gaps = np.where(text.tight & np.roll(near, -1), "\t", " ")[near].tolist()
    written = "".join(map(str.__add__, text.forms.recode(spellings).take(near).tolist(), gaps))
    seen: Counter[tuple[tuple[str, ...], Joint]] = Counter()
    for (left, before, mark, after, right), count in Counter(JOINT.findall(written)).items():
        seen[tuple(joint_keys(left, mark, right)), _JOINTS[before, after]] += count

    balance: Counter[str] = Counter()
    for keys, joint in seen:
        for key in keys:
            balance[key] += -RARELY if joint == "whole" else 1

    def sure(keys: tuple[str, ...], joint: Joint, level: int) -> bool:
        # Without spacing, a mark at the edge of a token may be a letter, a dash or a quotation
        # mark. It shows a cut only if the same spelling is rarely found inside a token.
        if text.spaced or joint == "whole":
            return True
        return level in (0, {"left": 1, "right": 2}.get(joint)) and balance[keys[level]] > 0

    rules: dict[str, Joint] = {}
    guesses: dict[tuple[str, ...], Joint] = {keys: "whole" for keys, _ in seen}
    # An affix rule is for new words, so it is judged on distinct ones; a word's own on every use.
    for level, (cases, gain) in enumerate([(seen, 2), (seen, 2), (seen, 2), (seen.elements(), 1)]):
        judged = ((k[level], joint, guesses[k]) for k, joint in cases if sure(k, joint, level))
        rules |= exceptions(judged, gain)
        guesses = {keys: rules.get(keys[level], guess) for keys, guess in guesses.items()}
    return rules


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


def _elisions(text: _Text) -> list[str]:
    """Words that keep an apostrophe or hyphen at their edge even beside a space."""
    edged = text.keys.where(lambda key: not key.isalpha() and _ELISION.fullmatch(key))
    edged &= text.forms.where(MARKED.search)
    if text.spaced:
        leads = text.keys.where(MARKED.match)
        edged &= ~np.where(leads, np.roll(text.tight, 1), text.tight)
    return [key for key, count in _counts(text.keys, edged).items() if count >= 2]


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
        if against >= MIN_CASES and against > (0.9 if usual else 0.7) * count:
            stops[mark] = not usual
    return stops


def _multiwords(text: _Text, gold: Corpus) -> dict[str, str]:
    several, spellings = _several(gold.forms, text.bounds, " ")
    if not several:
        return {}
    tokens, words = text.keys.tolist(), text.keys.tolist()
    for token, truth in zip(several, keys_of(spellings), strict=True):
        words[token] = truth
    return multiword_rules(tokens, words, text.before.tolist(), text.after.tolist())
