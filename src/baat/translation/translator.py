"""The base class of all translators, and the preparation of their sentence pairs."""

import re
import textwrap
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from importlib.metadata import version
from math import ceil
from typing import Any, ClassVar, Self

import numpy as np

from baat.alignment.direction import fix_reversed_pairs
from baat.alignment.misalignment import check_pairs
from baat.corpus import Bitext, Corpus
from baat.corpus.bitext import Languages, Pair
from baat.distribution.language_check import SpellingCheck
from baat.errors import InputError, notes
from baat.messages import Message
from baat.storage import PathLike, container
from baat.storage.container import State
from baat.text import fold, has_letters

KIND = "translator"
MAX_CHARACTERS = 2000  # The longest segment that is translated, even if it has no spaces.
_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


class Translator(ABC):
    """A translation model. Each method is a subclass, which implements the abstract methods.

    The constructor takes the settings. ``fit`` trains a new model and returns ``self``.
    """

    method: str
    max_words: ClassVar[int] = 80
    """A line of more words than this is translated in several segments."""

    languages: Languages = ("", "")
    provenance: dict[str, Any]
    commonest: Sequence[Sequence[str]]
    """The most frequent words of the source and of the target language, to tell the two apart."""

    def __init__(self, *, seed: int = 0) -> None:
        self.seed = seed

    def fit(
        self, bitexts: Sequence[Bitext], dev: Bitext | None = None, text: Sequence[str] = ()
    ) -> Self:
        """Train on bitexts, one for each domain, and on monolingual lines of target ``text``.

        ``dev`` is used only for tuning. Without it, some of the training pairs are held out.
        """
        if not bitexts:
            raise InputError("give at least one file of sentence pairs.")
        bitexts = list(map(clean_pairs, bitexts))
        self.commonest = _commonest_words(bitexts[0])
        self.__dict__.pop("language", None)  # Forget the cached property of an earlier training.
        self.languages = "", ""
        for number in range(len(bitexts)):
            bitext = self.oriented(bitexts[number])
            bitexts[number] = bitext
            if number > 0:
                _check_same_languages(bitexts[0], bitext)
            if all(bitext.languages) and not all(self.languages):
                self.languages = bitext.languages
        self.provenance = {"baat": version("baat"), "made by": "mt train", "seed": self.seed}
        self.provenance["pairs"] = sum(map(len, bitexts))
        if dev is not None:
            dev = _without_training_pairs(self.oriented(clean_pairs(dev)), bitexts)
        self._fit(bitexts, dev, [line for line in normalise_spaces(text) if line])
        return self

    @cached_property
    def language(self) -> SpellingCheck:
        """A check of whether a text is in the source language."""
        return SpellingCheck(self._source_words(), fold(self.commonest[0]))

    def oriented(self, bitext: Bitext) -> Bitext:
        """Return the bitext, with its sides swapped if it has the languages the other way round.

        The most frequent words decide. If they are not clear, the names of the languages decide.
        """
        model_source, model_target = map(set, self.commonest)
        source, target = map(set, _commonest_words(bitext))
        # The numbers of frequent words that the model's two languages share with the two sides.
        as_given = len(model_source & source), len(model_target & target)
        if_swapped = len(model_target & source), len(model_source & target)
        model_names = [name.casefold() for name in self.languages]
        names = [name.casefold() for name in bitext.languages]
        names_are_swapped = names != model_names and names[::-1] == model_names
        if _clearly_more(as_given, if_swapped):
            return bitext
        if not names_are_swapped and not _clearly_more(if_swapped, as_given):
            return bitext
        notes.warning(
            Message(
                "{file} has the languages the other way round, so its columns were changed over.",
                file=bitext.name or Message("A bitext"),
            )
        )
        return swap_sides(bitext)

    def translate(self, lines: Iterable[str], *, name: str = "") -> list[str]:
        """Return exactly one translation for each line. An empty line stays empty.

        ``name`` is the name of the text, for the warning that it is in another language.
        """
        if isinstance(lines, str):
            raise TypeError("translate takes a list of lines, not one string")
        line_segments = [list(self._segments(line)) for line in normalise_spaces(lines)]
        distinct = list(dict.fromkeys(segment for line in line_segments for segment in line))
        self.language.note(distinct, name)
        # A heading is translated in lower case, because its capitals would be taken for names.
        inputs = [segment.capitalize() if _is_heading(segment) else segment for segment in distinct]
        outputs = self._translate(inputs) if inputs else []
        translations = {
            segment: output.upper() if _is_heading(segment) else output
            for segment, output in zip(distinct, outputs, strict=True)
        }
        return normalise_spaces(
            " ".join(translations[segment] for segment in line) for line in line_segments
        )

    def figures(self, pairs: Bitext) -> dict[str, float]:
        """Return the percentages that only this method has, such as ``token accuracy``."""
        return {}

    def save(self, path: PathLike) -> None:
        container.save(path, KIND, self.state())

    def state(self) -> State:
        return {
            "method": self.method,
            "provenance": self.provenance,
            "languages": self.languages,
            "commonest": self.commonest,
            "model": self._state(),
        }

    def restore(self, state: State) -> Self:
        """Take over the trained model from a saved ``state``, and return ``self``."""
        self.provenance = state["provenance"]
        self.languages = tuple(state["languages"])
        self.commonest = state["commonest"]
        self._restore(state["model"])
        return self

    @abstractmethod
    def _fit(self, bitexts: Sequence[Bitext], dev: Bitext | None, text: Sequence[str]) -> None:
        """Train the model. No bitext is empty, and every pair has text on both sides."""

    @abstractmethod
    def _translate(self, lines: Sequence[str]) -> list[str]:
        """Translate one or more lines. None is empty or has more than ``max_words`` words."""

    @abstractmethod
    def _state(self) -> State: ...

    @abstractmethod
    def _restore(self, state: State) -> None: ...

    def _source_words(self) -> Sequence[str]:
        """Return all the folded words of the source language that the model holds."""
        return fold(self.commonest[0])

    def _segments(self, line: str) -> Iterator[str]:
        """Split a long line into sentences, and a long sentence into parts of equal length."""
        if line.count(" ") < self.max_words and len(line) <= MAX_CHARACTERS:
            if line:
                yield line
            return
        for words in map(str.split, Corpus.from_text(line).texts()):
            n_parts = ceil(len(words) / self.max_words)
            size = ceil(len(words) / n_parts)
            for start in range(0, len(words), size):
                part = " ".join(words[start : start + size])
                yield from textwrap.wrap(part, MAX_CHARACTERS, break_on_hyphens=False)


def _commonest_words(bitext: Bitext) -> list[list[str]]:
    """Return the 100 most frequent words of each side, from a sample of the pairs."""
    step = len(bitext) // 2000 + 1
    sides = (" ".join(lines[::step]).lower().split() for lines in (bitext.source, bitext.target))
    return [[word for word, _ in Counter(words).most_common(100)] for words in sides]


def _is_heading(line: str) -> bool:
    """Return whether a line has three or more words, and only capital letters."""
    return line.isupper() and sum(map(has_letters, line.split())) > 2


def _check_same_languages(first: Bitext, other: Bitext) -> None:
    """Raise an error if a side of ``other`` is not in the same language as in ``first``.

    Two running texts in one language always share some of their most frequent words. Short texts
    and word lists may not, so they are not checked.
    """
    first_words, other_words = _commonest_words(first), _commonest_words(other)
    sides = [
        (Message("source"), first.source, other.source),
        (Message("target"), first.target, other.target),
    ]
    for side, (side_name, first_lines, other_lines) in enumerate(sides):
        if not (_is_running_text(first_lines) and _is_running_text(other_lines)):
            continue
        expected = set(filter(has_letters, first_words[side]))
        if len(expected.intersection(other_words[side])) < min(3, len(expected)):
            cause = Message(
                "its {side} side is not in the language of {first}.",
                side=side_name,
                first=first.name or Message("the first bitext"),
            )
            raise InputError(
                cause + Message("Train a model for each pair of languages."), other.name
            )


def _is_running_text(lines: Sequence[str]) -> bool:
    """Return whether there are at least 100 lines, with more than five words on average."""
    return len(lines) >= 100 and " ".join(lines).count(" ") > 5 * len(lines)


def _clearly_more(counts: Sequence[int], other_counts: Sequence[int]) -> bool:
    """Return whether each of ``counts`` is much larger than all of ``other_counts``."""
    return min(counts) >= 2 * max(other_counts) + 3


def _without_training_pairs(dev: Bitext, bitexts: Sequence[Bitext]) -> Bitext | None:
    """Remove the training pairs from ``dev``, with a warning. Return None if nothing is left.

    Tuning on pairs that were also trained on would reward overfitting.
    """
    new = without_pairs_of(dev, bitexts)
    if repeated := len(dev) - len(new):
        notes.warning(
            Message(
                "Pairs of {file} that are also learned from, and so are not tuned on: {count} "
                "of {total}.",
                file=dev.name or Message("the dev set"),
                count=repeated,
                total=len(dev),
            )
        )
    return new or None


def without_pairs_of(pairs: Bitext, bitexts: Sequence[Bitext]) -> Bitext:
    """Return the pairs that none of ``bitexts`` has, ignoring case."""
    known = {_key(pair) for bitext in bitexts for pair in bitext}
    return pairs.select(number for number, pair in enumerate(pairs) if _key(pair) not in known)


def distinct_pairs(bitext: Bitext) -> Bitext:
    """Return one copy of each pair, ignoring case."""
    first_rows: dict[tuple[str, str], int] = {}
    for row, pair in enumerate(bitext):
        first_rows.setdefault(_key(pair), row)
    return bitext.select(first_rows.values())


def _key(pair: Pair) -> tuple[str, str]:
    return pair.source.casefold(), pair.target.casefold()


def swap_sides(bitext: Bitext) -> Bitext:
    """Return the bitext with its source and target swapped."""
    languages = bitext.languages[1], bitext.languages[0]
    return replace(bitext, source=bitext.target, target=bitext.source, languages=languages)


def normalise_spaces(lines: Iterable[str]) -> list[str]:
    """Replace each run of spaces, line breaks and control characters with one space."""
    return [_BLANKS.sub(" ", line).strip() for line in lines]


def clean_pairs(bitext: Bitext) -> Bitext:
    """Return the pairs that have text on both sides, with normalised spaces.

    Single pairs whose languages are swapped are corrected. A misaligned bitext is an error.
    """
    source, target = normalise_spaces(bitext.source), normalise_spaces(bitext.target)
    pairs = replace(bitext, source=source, target=target).complete()
    if not len(pairs):
        raise InputError("no pair has text in both languages.", bitext.name)
    pairs = fix_reversed_pairs(pairs)
    check_pairs(pairs)
    return pairs


def hold_out(bitext: Bitext, limit: int, seed: int) -> tuple[Bitext, Bitext]:
    """Split a bitext into training pairs and held-out pairs.

    At most ``limit`` pairs are held out, and at most a tenth. They are taken in blocks of
    consecutive pairs. Scattered sentences would share names and topics with the training sentences
    next to them, and would be easier than new text.
    """
    size = min(limit, len(bitext) // 10)
    block_size = max(1, size // 10)
    blocks = np.random.default_rng(seed).permutation(len(bitext) // block_size)[
        : size // block_size
    ]
    is_held_out = np.isin(np.arange(len(bitext)) // block_size, blocks)
    training = bitext.select(np.flatnonzero(~is_held_out).tolist())
    return training, bitext.select(np.flatnonzero(is_held_out).tolist())
