"""The protocol that every translation method follows: ``fit``, ``translate``, ``save``."""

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

from baat.alignment.correspondence import check_pairs
from baat.alignment.direction import straightened
from baat.corpus import Bitext, Corpus
from baat.corpus.bitext import Languages, Pair
from baat.distribution.foreign import SpellingCheck
from baat.errors import InputError, notes
from baat.jit import Array
from baat.messages import Message
from baat.storage import PathLike, container
from baat.storage.container import State
from baat.text import fold, has_letters

KIND = "translator"
MOST_CHARACTERS = 2000  # In a piece, even if it has no spaces.
_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


class Translator(ABC):
    """A method's constructor takes its settings; ``fit`` starts afresh and returns the model."""

    method: str
    longest: ClassVar[int] = 80
    """A line of more words than this is translated in pieces."""

    languages: Languages = ("", "")
    provenance: dict[str, Any]
    commonest: Sequence[Sequence[str]]
    """Words of the source and of the target language, by which to tell the two apart."""

    def __init__(self, *, seed: int = 0) -> None:
        self.seed = seed

    def fit(
        self, bitexts: Sequence[Bitext], dev: Bitext | None = None, text: Sequence[str] = ()
    ) -> Self:
        """Learn from bitexts, one for each kind of text, and from lines of target ``text``.

        ``dev`` is for tuning only. Without it, a method holds out pairs of its own.
        """
        if not bitexts:
            raise InputError("give at least one file of sentence pairs.")
        bitexts = list(map(usable, bitexts))
        self.commonest = _commonest(bitexts[0])
        self.__dict__.pop("language", None)
        self.languages = "", ""
        for number, bitext in enumerate(bitexts):
            bitexts[number] = bitext = self.oriented(bitext)
            if number:
                _check_same_languages(bitexts[0], bitext)
            if all(bitext.languages) and not all(self.languages):
                self.languages = bitext.languages
        self.provenance = {"baat": version("baat"), "made by": "mt train", "seed": self.seed}
        self.provenance["pairs"] = sum(map(len, bitexts))
        dev = None if dev is None else _unseen(self.oriented(usable(dev)), bitexts)
        self._fit(bitexts, dev, list(filter(None, tidied(text))))
        return self

    @cached_property
    def language(self) -> SpellingCheck:
        """Tells whether a text is in the source language."""
        return SpellingCheck(self._source_words(), fold(self.commonest[0]))

    def oriented(self, bitext: Bitext) -> Bitext:
        """With its sides changed over, if each is in the other's language.

        The words decide where they are clear, and otherwise the names of the languages.
        """
        found = _commonest(bitext)
        shared = np.array([[len({*a} & {*b}) for b in found] for a in self.commonest])
        straight, crossed = shared.diagonal(), shared[::-1].diagonal()
        ours, theirs = ([name.casefold() for name in it.languages] for it in (self, bitext))
        named = theirs != ours == theirs[::-1]
        if _clear(straight, crossed) or not (named or _clear(crossed, straight)):
            return bitext
        notes.warning(
            Message(
                "{file} has the languages the other way round, so its columns were changed over.",
                file=bitext.name or Message("A bitext"),
            )
        )
        return turned(bitext)

    def translate(self, lines: Iterable[str], *, name: str = "") -> list[str]:
        """Exactly one line for each of ``lines``: an empty one for an empty one.

        ``name`` is what the text is called in a note that it is in another language.
        """
        if isinstance(lines, str):
            raise TypeError("translate takes a list of lines, not one string")
        pieces = [list(self._pieces(line)) for line in tidied(lines)]
        distinct = list(dict.fromkeys(piece for line in pieces for piece in line))
        self.language.note(distinct, name)
        # In a heading, capitals do not mark names.
        calm = [it.capitalize() if _is_heading(it) else it for it in distinct]
        found = zip(distinct, self._translate(calm) if calm else [], strict=True)
        done = {piece: it.upper() if _is_heading(piece) else it for piece, it in found}
        return tidied(" ".join(done[piece] for piece in line) for line in pieces)

    def figures(self, pairs: Bitext) -> dict[str, float]:
        """Percentages that only this method can give, such as ``token accuracy``."""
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
        self.provenance, self.languages = state["provenance"], tuple(state["languages"])
        self.commonest = state["commonest"]
        self._restore(state["model"])
        return self

    @abstractmethod
    def _fit(self, bitexts: Sequence[Bitext], dev: Bitext | None, text: Sequence[str]) -> None:
        """Every bitext has pairs, and every pair has text on both sides."""

    @abstractmethod
    def _translate(self, lines: Sequence[str]) -> list[str]:
        """There is at least one line. None is empty or has more than ``longest`` words."""

    @abstractmethod
    def _state(self) -> State: ...

    @abstractmethod
    def _restore(self, state: State) -> None: ...

    def _source_words(self) -> Sequence[str]:
        """Folded words of the source language: as many as the model holds."""
        return fold(self.commonest[0])

    def _pieces(self, line: str) -> Iterator[str]:
        """A long line as its sentences, and a long sentence in equal parts."""
        if line.count(" ") < self.longest and len(line) <= MOST_CHARACTERS:
            yield from filter(None, [line])
            return
        for words in map(str.split, Corpus.from_text(line).texts()):
            size = ceil(len(words) / ceil(len(words) / self.longest))
            for at in range(0, len(words), size):
                part = " ".join(words[at : at + size])
                yield from textwrap.wrap(part, MOST_CHARACTERS, break_on_hyphens=False)


def _commonest(bitext: Bitext) -> list[list[str]]:
    step = len(bitext) // 2000 + 1
    sides = (" ".join(it[::step]).lower().split() for it in (bitext.source, bitext.target))
    return [[word for word, _ in Counter(words).most_common(100)] for words in sides]


def _is_heading(line: str) -> bool:
    return line.isupper() and sum(map(has_letters, line.split())) > 2


def _check_same_languages(first: Bitext, other: Bitext) -> None:
    """Any two running texts in one language share some of their commonest words."""
    for name, *words in zip(
        ("source", "target"), _commonest(first), _commonest(other), strict=True
    ):
        texts = [getattr(it, name) for it in (first, other)]
        if all(len(it) >= 100 and " ".join(it).count(" ") > 5 * len(it) for it in texts):
            ours, theirs = (set(filter(has_letters, it)) for it in words)
            if len(ours & theirs) < min(3, len(ours)):
                side = Message("source") if name == "source" else Message("target")
                cause = Message(
                    "its {side} side is not in the language of {first}.",
                    side=side,
                    first=first.name or Message("the first bitext"),
                )
                raise InputError(
                    cause + Message("Train a model for each pair of languages."), other.name
                )


def _clear(shared: Array, otherwise: Array) -> bool:
    """Whether both sides share far more words with the model's when read in the first way."""
    return bool(shared.min() >= 2 * otherwise.max() + 3)


def _unseen(dev: Bitext, bitexts: Sequence[Bitext]) -> Bitext | None:
    """Tuning on pairs that were learned from would favour learning by heart."""
    new = not_among(dev, bitexts)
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


def not_among(pairs: Bitext, bitexts: Sequence[Bitext]) -> Bitext:
    """The pairs that none of ``bitexts`` has, whatever the capitals."""
    known = {_key(pair) for bitext in bitexts for pair in bitext}
    return pairs.select(number for number, pair in enumerate(pairs) if _key(pair) not in known)


def distinct_pairs(bitext: Bitext) -> Bitext:
    """Each pair once, whatever its capitals."""
    first_rows: dict[tuple[str, str], int] = {}
    for row, pair in enumerate(bitext):
        first_rows.setdefault(_key(pair), row)
    return bitext.select(first_rows.values())


def _key(pair: Pair) -> tuple[str, str]:
    return pair.source.casefold(), pair.target.casefold()


def turned(bitext: Bitext) -> Bitext:
    languages = bitext.languages[1], bitext.languages[0]
    return replace(bitext, source=bitext.target, target=bitext.source, languages=languages)


def tidied(lines: Iterable[str]) -> list[str]:
    """With single spaces, and nothing that could be read as the end of a line."""
    return [_BLANKS.sub(" ", line).strip() for line in lines]


def usable(bitext: Bitext) -> Bitext:
    """The pairs with text on both sides, tidied and in one direction. Refuses misaligned ones."""
    source, target = tidied(bitext.source), tidied(bitext.target)
    pairs = replace(bitext, source=source, target=target).complete()
    if not len(pairs):
        raise InputError("no pair has text in both languages.", bitext.name)
    pairs = straightened(pairs)
    check_pairs(pairs)
    return pairs


def hold_out(bitext: Bitext, most: int, seed: int) -> tuple[Bitext, Bitext]:
    """Pairs to learn from, and up to ``most`` others, a tenth at most, to tune on.

    These come in runs, since scattered sentences would share their names and topics with their
    neighbours and be easier than new text.
    """
    size = min(most, len(bitext) // 10)
    run = max(1, size // 10)
    runs = np.random.default_rng(seed).permutation(len(bitext) // run)[: size // run]
    held = np.isin(np.arange(len(bitext)) // run, runs)
    rest, chosen = (bitext.select(np.flatnonzero(mask).tolist()) for mask in (~held, held))
    return rest, chosen
