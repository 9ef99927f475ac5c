"""Learning the settings of a ``Tokeniser`` from the way that a gold corpus is tokenised.

Each setting is learned by one function, which counts how the gold treats the relevant cases: marks
that are used as letters, apostrophes and hyphens, abbreviations, initials, sentence-final marks,
and multiword tokens.

A *key* is a token in the normalised form that the tokeniser's rules use. A *joint* is an apostrophe
or hyphen between letters. To use regular expressions, some functions rebuild the running text, with
a tab wherever the gold splits two tokens that have no space between them.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from operator import add

import numpy as np
import regex
from numpy.typing import NDArray

from baat.corpus import morphemes
from baat.corpus.corpus import Corpus
from baat.corpus.layer import Layer
from baat.corpus.tokenisation.edges import PUNCTUATION, edge_letters
from baat.corpus.tokenisation.rule_learning import multiword_rules, select_rules
from baat.text import has_letters
from baat.text.joints import DOTTED_INITIAL, JOINT, MARKED, joint_keys
from baat.text.letters import MODIFIER_APOSTROPHE
from baat.text.shapes import CLOSING, LOWER, NUMBER, OPENING, QUOTE, STOP, UPPER, WORD, shape_of
from baat.text.splitter import neighbours
from baat.text.tokeniser import ALPHABETIC, APOSTROPHES, HYPHENS, Joint, Tokeniser, rule_keys

MIN_CASES = 5
"""A default setting is changed only if there are at least this many examples."""
DOMINANCE_RATIO = 4
"""One usage is preferred to another if it is more than this many times as frequent."""

_JOINTS: dict[tuple[str, str], Joint] = {
    ("", ""): "whole",
    ("", "\t"): "left",
    ("\t", ""): "right",
    ("\t", "\t"): "apart",
}
"""The kind of joint, by whether there is a split (a tab) before the mark and after it."""
# Dots and apostrophes at the edge of a word have rules of their own.
_MARK = rf"(?!{ALPHABETIC}|[.{APOSTROPHES}])[\p{{P}}\p{{S}}]"
_MARKS_IN_CONTEXT = regex.compile(
    rf"(?={_MARK})(?<=({ALPHABETIC}*)(\t?))((?:{_MARK})+)(?=(\t?)({ALPHABETIC}*)(\n?))"
)
"""Captures letters, a split, a run of marks, a split, letters, and the end of a sentence."""
# The positions of a mark in a word, in the notation of ``Tokeniser.letters``.
_FIRST = "{}a"
_INNER = "a{}a"
_LAST = "a{}"
_POSITIONS = (_FIRST, _INNER, _LAST)
_ENDS_IN_LETTER = regex.compile(r"(?r)[\p{L}\p{M}]")
_ELISION = regex.compile(r"['-][\p{L}\p{M}]+|[\p{L}\p{M}]+['-]")
_ABBREVIATION = regex.compile(r"\p{L}[\p{L}\p{M}.'-]{0,11}(?<!\.)\.")


@dataclass(frozen=True)
class _GoldTokens:
    """The surface tokens of a gold corpus. A multiword token is one item here."""

    forms: Layer
    keys: Layer
    """The key of each token. ``before`` and ``after`` have the keys of its neighbours.

    At the edge of a sentence, the neighbour is the empty string, which has the id 0.
    """
    before: Layer
    after: Layer
    shapes: NDArray[np.int64]
    """The bit flags of each token, from ``baat.text.shapes``."""
    no_space_after: NDArray[np.bool_]
    """Whether the next token follows without a space.

    If the gold does not record spaces, this is true of all but the last token of a sentence.
    """
    records_spaces: bool
    """Whether the gold records spaces, as CoNLL-U does with ``SpaceAfter=No``."""
    bounds: NDArray[np.int64]
    """The index of the first word of each token, and then the total number of words."""

    @classmethod
    def of(cls, gold: Corpus) -> "_GoldTokens":
        bounds = gold.token_offsets()
        forms, spaces = gold.surface()
        no_space_after = ~spaces.where(bool)
        records_spaces = bool(no_space_after.any())
        no_space_after[gold.offsets - 1] = False
        if not gold.has("token"):
            forms, bounds = _join_multiword_tokens(forms, no_space_after)
        forms = forms.take(bounds[:-1])
        distinct_keys = Layer.of(["", *rule_keys(forms.values)])
        ids = distinct_keys.ids[1:][forms.ids]
        before_ids, after_ids = neighbours(ids, np.searchsorted(bounds, gold.offsets))
        keys = Layer(distinct_keys.values, ids)
        before = Layer(distinct_keys.values, before_ids)
        after = Layer(distinct_keys.values, after_ids)
        shapes = np.fromiter(map(shape_of, forms.values), np.int64)[forms.ids]
        no_space_after = no_space_after[bounds[1:] - 1] if records_spaces else after.ids > 0
        return cls(forms, keys, before, after, shapes, no_space_after, records_spaces, bounds)


def _join_multiword_tokens(
    forms: Layer, no_space_after: NDArray[np.bool_]
) -> tuple[Layer, NDArray[np.int64]]:
    """Find multiword tokens in gold that does not mark them, such as ``do n't``.

    They are words that are split between two letters. Return the forms, with the spelling of each
    such token in place of its first word, and the index of the first word of every token.
    """
    continues_token = np.roll(no_space_after & forms.where(_ENDS_IN_LETTER.match), 1)
    continues_token &= forms.where(lambda form: form[:1].isalpha())
    bounds = np.append(np.flatnonzero(~continues_token), len(forms))
    multiword_indices, spellings = _multiword_tokens(forms, bounds, "")
    ids = forms.ids.copy()
    ids[bounds[multiword_indices]] = len(forms.values) + np.arange(len(multiword_indices))
    return Layer([*forms.values, *spellings], ids), bounds


def _multiword_tokens(
    forms: Layer, bounds: NDArray[np.int64], separator: str
) -> tuple[list[int], list[str]]:
    """Return the indices of the multiword tokens, and their words joined by ``separator``."""
    tokens = np.flatnonzero(np.diff(bounds) > 1)
    words = forms.tolist() if len(tokens) else []
    spans = zip(bounds[tokens].tolist(), bounds[tokens + 1].tolist(), strict=True)
    return tokens.tolist(), [separator.join(words[start:stop]) for start, stop in spans]


def learn_tokeniser(gold: Corpus) -> Tokeniser:
    """Return a tokeniser that splits raw text, as nearly as possible, as ``gold`` is split."""
    if not gold.size:
        return Tokeniser()
    gold = _without_unanalysed_punctuation(gold)
    modifier_is_letter = _modifier_is_letter(gold)
    if not modifier_is_letter:
        straight = (form.replace(MODIFIER_APOSTROPHE, "'") for form in gold.forms.values)
        gold = replace(gold, forms=gold.forms.recode(straight))
    text = _GoldTokens.of(gold)
    joints = _joints(text)
    apostrophe = joints.pop("'", "whole")
    hyphen = joints.pop("-", "whole")
    multiwords = _multiwords(text, gold)
    return Tokeniser(
        abbreviations=(*_abbreviations(text), *_elisions(text)),
        apostrophe=apostrophe,
        hyphen=hyphen,
        joints=joints,
        initials=_initials_keep_dot(text),
        stops=_stops(text),
        multiwords=multiwords,
        ranges=gold.has("token") or not multiwords,
        letters=[*_letters(text), MODIFIER_APOSTROPHE if modifier_is_letter else ""],
    )


def _without_unanalysed_punctuation(gold: Corpus) -> Corpus:
    """A glossed text may be split only at spaces. A mark that its morphemes lack is no letter."""
    if not gold.has(morphemes.SEGMENTS):
        return gold
    # A dot may end an abbreviation, and a colon may mark a vowel that the morphemes show as short.
    marks = "".join(set(PUNCTUATION) - set(".:" + edge_letters(gold)))
    if not marks:
        return gold
    edges = regex.compile(f"^[{marks}]+|[{marks}][{marks}.]*$")
    bare = (edges.sub("", form) or form for form in gold.forms.values)
    return replace(gold, forms=gold.forms.recode(bare))


def _modifier_is_letter(gold: Corpus) -> bool:
    """Whether the gold uses ``ʼ`` as a letter: inside words, and rarely beside a split."""
    forms = gold.forms
    _, spaces = gold.surface()
    inside = forms.where(lambda form: MODIFIER_APOSTROPHE in form[1:-1]).sum()
    if inside < MIN_CASES:
        return False
    ends = forms.where(lambda form: form.endswith(MODIFIER_APOSTROPHE))
    starts = forms.where(lambda form: form.startswith(MODIFIER_APOSTROPHE))
    words = forms.where(lambda form: form[:1].isalpha())
    cuts = ~spaces.where(bool) & words & np.roll(words, -1) & (ends | np.roll(starts, -1))
    return bool(inside > DOMINANCE_RATIO * cuts.sum())


def _running_text(text: _GoldTokens) -> str:
    """Rebuild the text, with a tab at each split without a space, and a line for each sentence."""
    default = Tokeniser().pattern

    def is_whole(form: str) -> bool:
        """Whether the default tokeniser keeps its marks, as in a web address. Those are ignored."""
        return not form.isalpha() and has_letters(form) and len(default.findall(form)) == 1

    forms = text.forms.recode("a" if is_whole(form) else form for form in text.forms.values)
    gaps = np.where(
        text.after.ids == 0, "\n", np.where(text.no_space_after & text.records_spaces, "\t", " ")
    )
    return "".join(map(add, forms.tolist(), gaps.tolist()))


def _letters(text: _GoldTokens) -> list[str]:
    """Find the punctuation marks and symbols that the gold uses as letters, such as tone marks.

    A mark must occur in several different words. It is a letter at those positions (first, inner
    or last) where the gold rarely splits it from the word.
    """
    written = _running_text(text)
    # These count how often a (mark, position) is kept in its word, and how often it is split off.
    kept_counts = Counter[tuple[str, str]]()
    split_counts = Counter[tuple[str, str]]()
    words = defaultdict[str, set[tuple[str, str]]](set)
    for left, split_before, marks, split_after, right, end in _MARKS_IN_CONTEXT.findall(written):
        if left and right:
            position = _INNER
        elif left:
            position = _LAST
        else:
            position = _FIRST
        for mark in set(marks):
            if not (left or right):
                # If spaces are not recorded, a lone mark may have been split from any position.
                if not text.records_spaces:
                    split_counts.update((mark, any_position) for any_position in _POSITIONS)
            elif (left and split_before) or (right and split_after):
                split_counts[mark, position] += 1
            elif end and not right and shape_of(mark) & STOP:
                continue  # The annotator may have forgotten to split off the sentence's final mark.
            else:
                kept_counts[mark, position] += 1
                words[mark].add((left.lower(), right.lower()))

    letters = []
    for mark, spellings in words.items():
        if len(spellings) < MIN_CASES:
            continue
        # A mark that is declared as a letter is never split from the middle of a word, so such
        # splits must be rare. If spaces are not recorded, "il-" may show a split or a tone.
        stays_inside = (
            sum(kept_counts[mark, position] for position in _POSITIONS)
            > DOMINANCE_RATIO * split_counts[mark, _INNER]
        )
        if stays_inside and (text.records_spaces or mark not in HYPHENS):
            positions = [
                position
                for position in _POSITIONS
                if kept_counts[mark, position] > DOMINANCE_RATIO * split_counts[mark, position]
            ]
            letters += [position.format(mark) for position in positions]
    return letters


def _counts(layer: Layer, selected: NDArray[np.bool_]) -> Counter[str]:
    """Count the values of the layer at the selected tokens."""
    return Counter(layer.take(selected).tolist())


def _count_joints(text: _GoldTokens) -> Counter[tuple[tuple[str, ...], Joint]]:
    """Count how the gold splits each joint. A joint is identified by its four ``joint_keys``."""
    marked = text.forms.where(MARKED.search)
    # If the gold still has ʼ here, it is a letter, so it must not match as an apostrophe.
    spellings = rule_keys([form.replace(MODIFIER_APOSTROPHE, "a") for form in text.forms.values])
    near = marked | np.roll(marked, 1) | np.roll(marked, -1)
    gaps = np.where(text.no_space_after & np.roll(near, -1), "\t", " ")[near].tolist()
    written = "".join(map(add, text.forms.recode(spellings).take(near).tolist(), gaps))
    joint_counts: Counter[tuple[tuple[str, ...], Joint]] = Counter()
    for (left, before, mark, after, right), count in Counter(JOINT.findall(written)).items():
        joint_counts[tuple(joint_keys(left, mark, right)), _JOINTS[before, after]] += count
    return joint_counts


def _joints(text: _GoldTokens) -> dict[str, Joint]:
    """Learn where to split at apostrophes and hyphens.

    There are four levels of rules, from general to specific: the mark alone (``-``), with the
    letters before it (``il-``), with the letters after it (``-ktieb``), and with both.
    """
    joint_counts = _count_joints(text)
    # The balance of a key is positive if it is split much more often than it is kept whole.
    balance: Counter[str] = Counter()
    for keys, joint in joint_counts:
        for key in keys:
            balance[key] += -DOMINANCE_RATIO if joint == "whole" else 1

    def is_reliable(keys: tuple[str, ...], joint: Joint, level: int) -> bool:
        # If spaces are not recorded, a mark at the edge of a token may be a letter, a dash or a
        # quotation mark. It shows a split only if that spelling is rare inside a token.
        if text.records_spaces or joint == "whole":
            return True
        level_of_marked_side = {"left": 1, "right": 2}.get(joint)
        return level in (0, level_of_marked_side) and balance[keys[level]] > 0

    rules: dict[str, Joint] = {}
    predictions: dict[tuple[str, ...], Joint] = {keys: "whole" for keys, _ in joint_counts}
    for level in range(4):
        # The general rules are for new words, so they must correct two word types. A rule for
        # one word is evaluated on all its tokens, and must correct one.
        is_word_rule = level == 3
        examples = joint_counts.elements() if is_word_rule else joint_counts
        cases = (
            (keys[level], joint, predictions[keys])
            for keys, joint in examples
            if is_reliable(keys, joint, level)
        )
        rules |= select_rules(cases, min_gain=1 if is_word_rule else 2)
        predictions = {
            keys: rules.get(keys[level], predicted) for keys, predicted in predictions.items()
        }
    return rules


def _abbreviations(text: _GoldTokens) -> list[str]:
    """Find the words that usually keep a final dot in the gold."""
    dotted = text.keys.where(lambda key: key.endswith(".") and _ABBREVIATION.fullmatch(key))
    # At the end of a sentence the dot may have been left on by mistake.
    with_dot = _counts(text.keys, dotted & (text.after.ids > 0))
    split_counts = _counts(
        text.keys, text.after.where(lambda key: key == ".") & text.no_space_after
    )
    frequencies = dict(zip(text.keys.values, text.keys.counts().tolist(), strict=True))
    return [
        key
        for key, count in with_dot.items()
        if count > split_counts[key[:-1]] and DOMINANCE_RATIO * count > frequencies.get(key[:-1], 0)
    ]


def _elisions(text: _GoldTokens) -> list[str]:
    """Find the words that keep an apostrophe or hyphen at their edge, even beside a space."""
    has_edge_mark = text.keys.where(lambda key: not key.isalpha() and _ELISION.fullmatch(key))
    has_edge_mark &= text.forms.where(MARKED.search)
    if text.records_spaces:
        starts_with_mark = text.keys.where(MARKED.match)
        has_edge_mark &= ~np.where(
            starts_with_mark, np.roll(text.no_space_after, 1), text.no_space_after
        )
    return [key for key, count in _counts(text.keys, has_edge_mark).items() if count >= 2]


def _initials_keep_dot(text: _GoldTokens) -> bool:
    """Whether an initial keeps its dot, as in "J. Smith". It does unless the gold splits them."""
    not_last = text.after.ids > 0
    with_dot = text.forms.where(lambda form: form.endswith(".") and DOTTED_INITIAL.fullmatch(form))
    before_dot = (
        text.after.where(lambda key: key == ".") & text.no_space_after & np.roll(not_last, -1)
    )
    n_split = sum(
        1 for form in text.forms.take(before_dot).tolist() if DOTTED_INITIAL.fullmatch(f"{form}.")
    )
    return n_split < max(MIN_CASES, int((with_dot & not_last).sum()))


def _stops(text: _GoldTokens) -> dict[str, bool]:
    """Find the marks that end sentences, or do not, contrary to the default.

    A mark is counted only where the next token could begin a sentence.
    """
    following = np.roll(text.shapes, -1)
    could_begin = (following & WORD) > 0
    starts = text.shapes[text.before.ids == 0]
    if np.count_nonzero(starts & UPPER) > np.count_nonzero(starts & LOWER):
        # Sentences usually begin with a capital in this corpus.
        could_begin &= (following & LOWER) == 0
    marks = could_begin & ((text.shapes & (WORD | NUMBER | QUOTE | OPENING | CLOSING)) == 0)
    ends = _counts(text.forms, marks & (text.after.ids == 0))
    stops = {}
    for mark, count in _counts(text.forms, marks).items():
        is_default_stop = bool(shape_of(mark) & STOP)
        counterexamples = count - ends[mark] if is_default_stop else ends[mark]
        # Removing a default mark needs more evidence, because a "sentence" of the gold may be a
        # verse or a paragraph, with full stops inside it.
        if (
            counterexamples >= MIN_CASES
            and counterexamples > (0.9 if is_default_stop else 0.7) * count
        ):
            stops[mark] = not is_default_stop
    return stops


def _multiwords(text: _GoldTokens, gold: Corpus) -> dict[str, str]:
    """Learn the rules that split a token into several words."""
    multiword_indices, spellings = _multiword_tokens(gold.forms, text.bounds, " ")
    if not multiword_indices:
        return {}
    tokens = text.keys.tolist()
    words = list(tokens)
    for token, correct in zip(multiword_indices, rule_keys(spellings), strict=True):
        words[token] = correct
    return multiword_rules(tokens, words, text.before.tolist(), text.after.tolist())
