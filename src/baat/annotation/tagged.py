"""Tagged text under scrutiny: one column of tags, and the way back to each word's file and line."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from baat.corpus import UPOS, Corpus, Layer, at_level, offsets_of
from baat.corpus.tagsets.tagset import place_of
from baat.corpus.word_types import word_types
from baat.errors import InputError
from baat.formats.arguments import Given, GivenTagset, items_of, tagset_of
from baat.formats.reading import read_tagged
from baat.jit import Array
from baat.messages import Message, Technical
from baat.tagging.evidence import SEPARATOR, joined
from baat.text import fold

CONTEXT = 6  # Words shown on each side.


class Report:
    """A dataclass of results. Fields left out of its ``repr`` are left out of its JSON too."""

    def to_json(self: Any) -> str:
        kept = {it.name: getattr(self, it.name) for it in fields(self) if it.repr}
        return json.dumps(kept, default=asdict, ensure_ascii=False, indent=2)


@dataclass(frozen=True)
class Place:
    """A word in its file. ``sentence`` and ``position`` count from 1."""

    file: str
    line: int | None
    sentence: int
    position: int
    before: str
    word: str
    after: str

    @property
    def where(self) -> str:
        within = f"line {self.line}" if self.line else f"sentence {self.sentence}"
        return f"{self.file}, {within}" if self.file else within

    @property
    def context(self) -> str:
        return f"{self.before} [{self.word}] {self.after}".strip()


@dataclass(frozen=True, eq=False)
class Tagged:
    """Files of tagged text, each with its tags at one level as its layer ``tag``."""

    parts: list[Corpus]

    @cached_property
    def corpus(self) -> Corpus:
        return Corpus.concatenate(self.parts)

    @property
    def tags(self) -> Layer:
        return self.corpus.layer("tag")

    def place(self, word: int) -> Place:
        number = int(np.searchsorted(self._starts, word, "right")) - 1
        part, word = self.parts[number], int(word - self._starts[number])
        file, line = place_of(part, word)
        return Place(file, line, *part.context(word, CONTEXT))

    @cached_property
    def _starts(self) -> Array:
        return offsets_of([part.size for part in self.parts])


def tagged_parts(given: Given, encoding: str | None) -> Iterator[Corpus]:
    """Each corpus, and each file apart."""
    for item in items_of(given):
        yield from [item] if isinstance(item, Corpus) else read_tagged(item, encoding=encoding)


def read_groups(
    groups: Sequence[Given], tagset: GivenTagset, level: str | None, encoding: str | None
) -> list[Tagged]:
    """Each group of files or corpora, with tags of one kind throughout. Words may lack a tag."""
    scheme = tagset_of(tagset)
    firsts: dict[str, Corpus] = {}  # By the column that the tags came from.

    def levelled(part: Corpus) -> Corpus:
        if not (part.has("upos") or part.has("xpos")):
            return part
        if scheme:
            scheme.check(part)
        mapped, layers = at_level(part, level, scheme)
        tags = joined(mapped, layers if level else layers[:1])
        tags = tags.recode(tag.replace(SEPARATOR, "|").strip("|") for tag in tags.values)
        part = part.with_layers(tag=tags.compact())
        firsts.setdefault(layers[0], part)
        return part

    found = [Tagged(list(map(levelled, tagged_parts(group, encoding)))) for group in groups]
    # A few slips make UPOS look like a tagset of the user's own, so the column alone is no proof.
    if len(firsts) > 1 and firsts["xpos"].layer("tag").where(UPOS.__contains__).mean() < 0.5:
        other = firsts["upos"].name or Message("the others")
        message = Message("these tags are not of the same kind as those of {other}.", other=other)
        raise InputError(message + Technical("Choose with --level."), firsts["xpos"].name)
    return found


def sentence_keys(corpus: Corpus) -> list[tuple[str, ...]]:
    """What a sentence is matched by: its words, however they were typed."""
    words = word_types(corpus).tolist()
    return [tuple(words[start:stop]) for start, stop in pairwise(corpus.offsets.tolist())]


def letters(corpus: Corpus) -> list[set[str]]:
    """Each sentence without its spaces, as written and as its words spell it.

    These stay the same when a sentence is divided into other words.
    """
    spelled = map("".join, sentence_keys(corpus))
    pairs = zip(fold(corpus.texts()), spelled, strict=True)
    return [{"".join(text.split()) for text in pair} for pair in pairs]
