"""The model that restores diacritics.

Each letter is classified from left to right by logistic regression (``classifier``), whose scores
are added to those of smoothed letter n-grams (``windows``).
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from baat.array_types import Array
from baat.collection import standins
from baat.collection.changes import Change, pieces_of
from baat.collection.diacritics import classifier, sample, windows
from baat.collection.diacritics.classifier import MAX_CHOICES, Context
from baat.collection.diacritics.letters import LINE, Letters, parts_of
from baat.distribution.language_check import CoverageCheck
from baat.errors import InputError, notes
from baat.messages import Message
from baat.progress import track
from baat.storage import PathLike, container

KIND = "diacritics model"
MAX_CHARACTERS = 12_000_000
"""The most to train on. From a longer text, lines are sampled evenly."""
SETTINGS = classifier.Settings()
MAX_ACRONYM_LENGTH = 4
EPOCHS, MAX_STEPS = 6, 5_000_000
MIN_SPELLING_PROPORTION = (
    2e-5  # Relative to its base letter. A rarer spelling is a typo or is foreign.
)
FORBIDDEN_COST = 1e6
WRITER_WEIGHT = 5.0
"""The weight of the writer's own marks. It is high because the classifier is overconfident."""


@dataclass(frozen=True, eq=False, repr=False)
class Restorer:
    """Adds diacritics and special letters to a text that was typed without them."""

    spellings: dict[str, list[str]]
    """The possible spellings of each base letter. The first is the base letter itself."""
    vocabulary: Array
    """The sorted hashes of the training words, without their diacritics."""
    counts: Array
    """The counts of those words, with shape (word, style)."""
    weights: Array
    windows: Array
    tallies: Array
    """How many words have each of those windows of letters."""
    _weights_by_style: dict[int, Array] = field(default_factory=dict)

    @classmethod
    def train(cls, texts: Sequence[str], *, seed: int = 0) -> "Restorer":
        """Train on whole texts that are written with their diacritics."""
        if (step := sum(map(len, texts)) // MAX_CHARACTERS + 1) > 1:
            notes.info(
                Message("There is more text than needed, so one line in {step} is used.", step=step)
            )
            texts = ["\n".join(text.split("\n")[::step]) for text in texts]
        letters = Letters.of("\n".join(texts))
        if not (spellings := _spellings_in(letters)):
            raise InputError("this text has no diacritics or special letters to learn from.")
        known = {
            spelling: n for choices in spellings.values() for n, spelling in enumerate(choices)
        }
        choices = np.array([known.get(spelling, -1) for spelling in letters.spellings])[
            letters.written
        ]
        word_ids, words = classifier.find_words(letters.symbols, letters.capitals)
        starts, real = words[2:-2, 1], slice(2, -2)
        vocabulary, types = np.unique(words[real, 0], return_inverse=True)
        rare = np.pad(np.bincount(types)[types] == 1, 2)
        context = Context(
            letters.symbols, _choice_counts(letters, spellings), word_ids, words, rare
        )

        ends = np.cumsum([len(text) + 1 for text in texts])
        chunks = sample.chunks_of(np.searchsorted(ends, letters.starts[starts], "right"))
        marks = np.bincount(word_ids, (choices > 0) & (context.sizes > 1), len(words))[real]
        left_out = sample.lacks_marks(types, marks, chunks)
        left_out |= sample.lacks_marks(types, marks, letters.lines[starts])
        if left_out.mean() > 0.01:
            share = 100 * left_out.mean()
            notes.warning(
                Message(
                    "{share:.0f}% of the text seems to lack diacritics, and was left out.",
                    share=share,
                )
            )
        styles = sample.styles_of(types, chunks, len(texts))
        counts = np.zeros((len(vocabulary), styles.max() + 1), np.int32)
        np.add.at(counts, (types, styles), ~left_out)

        positions = np.flatnonzero(
            (context.sizes > 1) & (choices >= 0) & np.pad(~left_out, 2)[word_ids]
        )
        size = 1 << int(np.clip(np.log2(40 * len(positions) + 1), 18, 22))
        cells = np.full((size + MAX_CHOICES, 2), (0, 0.1), np.float32)
        average, random = np.zeros(len(cells), np.float32), np.random.default_rng(seed)
        pasts = classifier.pasts_of(context, choices)
        gold = context, choices, pasts, np.pad(styles, 2)
        groups = sample.letter_groups(context, types * counts.shape[1] + styles, positions)
        rates = sample.sampling_rates(groups, choices[positions], MAX_STEPS // EPOCHS)
        for _ in track(range(EPOCHS), "Learning diacritics"):
            order = random.permutation(positions[random.random(len(rates)) < rates])
            classifier.learn(*gold, order, cells, random, SETTINGS)
            average += cells[:, 0] / EPOCHS
        window_counts = windows.count(context, choices, pasts, positions)
        return cls(spellings, vocabulary, counts, average.astype(np.float16), *window_counts)

    @property
    def special_letters(self) -> list[str]:
        """The letters that this model can restore."""
        return [letter for _, choices in sorted(self.spellings.items()) for letter in choices[1:]]

    def __repr__(self) -> str:
        return f"<Restorer: {' '.join(self.special_letters)}>"

    def save(self, path: PathLike) -> None:
        names = "spellings", "vocabulary", "counts", "weights", "windows", "tallies"
        container.save(path, KIND, {name: getattr(self, name) for name in names})

    @classmethod
    def load(cls, path: PathLike) -> "Restorer":
        with container.opened(path, KIND) as state:
            model = cls(**state)
            # The kernels check no bounds.
            (cells,), (words, _) = model.weights.shape, model.counts.shape
            sizes = [len(choices) for key, choices in model.spellings.items() if ord(key) > LINE]
            if (
                cells <= MAX_CHOICES
                or max(sizes) > MAX_CHOICES
                or model.vocabulary.shape != (words,)
                or model.windows.shape != (len(model.tallies),)
                or model.tallies.ndim != 1
                or np.any(model.windows[1:] <= model.windows[:-1])
            ):
                raise ValueError("the parts do not fit")
            return model

    @cached_property
    def language(self) -> CoverageCheck:
        """Tells whether a text is in the language that the model learned."""
        return CoverageCheck(self._knows, self.counts.sum(axis=1))

    def restore(self, text: str) -> str:
        """The text with marks added, and stand-ins and stray capitals corrected."""
        return "".join(self.stream([text]))

    def stream(self, blocks: Iterable[str], name: str = "") -> Iterator[str]:
        """Restore a text that comes in blocks of whole lines. Notes call it ``name``."""
        for text in (piece for block in blocks for piece in pieces_of(block)):
            self.language.note([text], name)
            starts, stops, letters, _ = self._edits(text)
            yield _spliced(text, 0, len(text), zip(starts, stops, letters, strict=True))

    def changes(self, text: str) -> list[Change]:
        """What ``restore`` would do, word by word."""
        changes, offset = [], 0
        for piece in pieces_of(text):
            *edits, spans = self._edits(piece)
            by_word = defaultdict(list)
            for span, edit in zip(spans.tolist(), zip(*edits, strict=True), strict=True):
                by_word[tuple(span)].append(edit)
            for (start, stop), own in by_word.items():
                old, new = piece[start:stop], _spliced(piece, start, stop, own)
                changes.append(Change(offset + start, offset + stop, old, new, "diacritics"))
            offset += len(piece)
        return changes

    def _edits(self, text: str) -> tuple[list[int], list[int], list[str], Array]:
        """For each letter to change: its start, its stop, its new spelling and its word's span."""
        letters = Letters.of(text)
        word_ids, words = classifier.find_words(letters.symbols, letters.capitals)
        types, seen = self._look_up(words)
        context = Context(
            letters.symbols, _choice_counts(letters, self.spellings), word_ids, words, ~seen
        )
        options = [self.spellings.get(parts_of(spelling)[0], []) for spelling in letters.spellings]
        start = windows.scores(context, self.windows, self.tallies)
        choices, changed = _choose(
            letters, options, context, self._style_weights(types[seen]), start
        )
        changed |= _choose_for_stand_ins(letters, options, choices)
        is_option = np.array(list(map(list.__contains__, options, letters.spellings)))
        stray = np.isin(letters.starts, standins.stray_capitals(text, self._knows))
        stray &= (changed | is_option[letters.written]) & (context.sizes > 1)
        changed |= stray

        positions = np.flatnonzero(changed & ~_in_acronyms(letters, context))
        keys = (letters.written[positions] * MAX_CHOICES + choices[positions]) * 2
        keys, inverse = np.unique(
            keys + (letters.capitals & ~stray)[positions], return_inverse=True
        )
        decomposed = unicodedata.is_normalized("NFD", text)
        form = "NFD" if decomposed and not unicodedata.is_normalized("NFC", text) else "NFC"
        new = []
        for key, capital in (divmod(key, 2) for key in keys.tolist()):
            letter = options[key // MAX_CHOICES][key % MAX_CHOICES]
            letter = letter.upper() if capital else letter.replace("i\u0307", "i")
            new.append(unicodedata.normalize(form, letter))  # type: ignore[arg-type]
        bounds = words[word_ids[positions], 1:3]
        spans = np.stack([letters.starts[bounds[:, 0]], letters.stops[bounds[:, 1] - 1]], 1)
        starts, stops = letters.starts[positions].tolist(), letters.stops[positions].tolist()
        return starts, stops, np.array(new, object)[inverse].tolist(), spans

    def _look_up(self, words: Array) -> tuple[Array, Array]:
        """Each word's index in the vocabulary, and whether the word is known."""
        types = np.searchsorted(self.vocabulary, words[:, 0]) % len(self.vocabulary)
        return types, self.vocabulary[types] == words[:, 0]

    def _knows(self, forms: Sequence[str]) -> list[bool]:
        letters = Letters.of("\n".join(forms))
        word_ids, words = classifier.find_words(letters.symbols, letters.capitals)
        starts = np.cumsum([0, *(len(form) + 1 for form in forms[:-1])])
        firsts = np.searchsorted(letters.starts, starts, "right") - 1
        return list(self._look_up(words)[1][word_ids[firsts]])

    def _style_weights(self, types: Array) -> Array:
        """The weights for the style in which these words are likeliest."""
        totals = self.counts.sum(0)
        overall = (self.counts[types].sum(1, keepdims=True) + 1) / (totals.sum() + 1)
        fit = np.log(self.counts[types] / np.maximum(totals, 1) + overall).sum(0)
        # A style that was left out for lack of marks has learned nothing.
        style = int(np.where(totals > 0, fit, -np.inf).argmax())
        if style not in self._weights_by_style:
            self._weights_by_style[style] = classifier.in_style(self.weights, style)
        return self._weights_by_style[style]


def _choose(
    letters: Letters, options: list[list[str]], context: Context, weights: Array, start: Array
) -> tuple[Array, Array]:
    """Choose for each letter a spelling that keeps its marks. Also return which letters change."""
    marks = sorted(
        {mark for choices in options for spelling in choices for mark in parts_of(spelling)[1]}
    )
    width = max(1, *map(len, options))
    present = np.zeros((len(options), len(marks)), np.float32)  # (written, mark)
    added = np.zeros((len(options), width, len(marks)), np.float32)  # (written, choice, mark)
    costs = np.full((len(options), width), FORBIDDEN_COST, np.float32)
    for kind, spellings in enumerate(options):
        has = parts_of(letters.spellings[kind])[1]
        present[kind] = [mark in has for mark in marks]
        for choice, spelling in enumerate(spellings):
            if has <= (needs := parts_of(spelling)[1]):
                costs[kind, choice] = 0
                added[kind, choice] = [mark in needs - has for mark in marks]
    written, ambiguous = letters.written, context.sizes > 1
    choices = classifier.choose(context, weights, start, written, costs)

    # If the writer often types a mark, its absence is evidence too. So choose a second time.
    if present.any():
        pairs = letters.lines[ambiguous] * len(options) + written[ambiguous]
        pairs, inverse = np.unique(pairs, return_inverse=True)
        lines, kinds = np.divmod(pairs, len(options))
        typed, omitted = np.zeros((2, letters.lines[-1] + 1, len(marks)), np.float32)
        np.add.at(typed, lines, present[kinds] * np.bincount(inverse)[:, None])
        np.add.at(omitted, lines[inverse], added[written[ambiguous], choices[ambiguous]])
        overall_rate = typed.sum(0) / ((typed + omitted).sum(0) + 1)
        rate = (typed + 2 * overall_rate) / (typed + omitted + 2)
        penalty = -WRITER_WEIGHT * np.log1p(-(np.minimum(rate, 0.999) ** 3))
        cases = np.zeros_like(written)
        cases[ambiguous] = inverse
        costs = costs[kinds] + np.einsum("pcm,pm->pc", added[kinds], penalty[lines])
        choices = classifier.choose(context, weights, start, cases, costs.astype(np.float32))
    return choices, ambiguous & (added.sum(2)[written, choices] > 0)


def _choose_for_stand_ins(letters: Letters, options: list[list[str]], choices: Array) -> Array:
    """Give each stand-in its most frequent choice, and return a mask of the stand-ins.

    No choice keeps the marks of such a letter, so ``_choose`` could take any of them.
    """
    stand_ins = np.zeros(len(choices), np.bool_)
    for kind, (typed, spellings) in enumerate(zip(letters.spellings, options, strict=True)):
        marks = parts_of(typed)[1]
        if len(spellings) < 2 or any(marks <= parts_of(option)[1] for option in spellings):
            continue
        uses = (letters.written == kind) & (letters.symbols > LINE)
        choice_counts = Counter(choices[uses].tolist())
        votes = [(typed, spellings[choice], count) for choice, count in choice_counts.items()]
        if meant := standins.majority_letters(votes).get(typed):
            choices[uses] = spellings.index(meant)
            stand_ins |= uses
    return stand_ins


def _in_acronyms(letters: Letters, context: Context) -> Array:
    """The letters of short new words in capitals, such as UN, unless the line is in capitals."""
    _, starts, stops, capitals = context.words.T
    likely = context.rare & (capitals > 1) & (stops - starts <= MAX_ACRONYM_LENGTH)
    small = np.bincount(letters.lines, (letters.symbols > LINE) & ~letters.capitals)
    running = small > np.bincount(letters.lines, letters.capitals)
    return likely[context.word_ids] & running[letters.lines]


def _spellings_in(letters: Letters) -> dict[str, list[str]]:
    counts = np.bincount(letters.written[letters.symbols > LINE], minlength=len(letters.spellings))
    totals, spellings = np.bincount(letters.symbols), dict[str, list[str]]()
    for written in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist():
        base, marks = parts_of(letter := letters.spellings[written])
        if marks and counts[written] > MIN_SPELLING_PROPORTION * totals[ord(base)]:
            spellings.setdefault(base, [base]).append(letter)
    return {base: choices[:MAX_CHOICES] for base, choices in spellings.items()}


def _choice_counts(letters: Letters, spellings: dict[str, list[str]]) -> Array:
    sizes = np.array(
        [len(spellings.get(parts_of(spelling)[0], "-")) for spelling in letters.spellings]
    )
    return np.where(letters.symbols > LINE, sizes[letters.written], 1).astype(np.int32)


def _spliced(text: str, start: int, stop: int, edits: Iterable[tuple[int, int, str]]) -> str:
    pieces: list[str] = []
    for begin, end, new in edits:
        pieces += text[start:begin], new
        start = end
    return "".join([*pieces, text[start:stop]])
