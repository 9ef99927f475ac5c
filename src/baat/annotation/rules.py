"""Context rules, which narrow a word's possible tags: ``keep ICF if PW @la``.

They are cautious, as Dione et al. (2010) advise. A word of the context fits only if every
reading that it has left does, and no word loses its last reading.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatchcase
from glob import escape

import numpy as np

from baat.corpus import Corpus, Layer, Tagset, offsets_of
from baat.corpus.search import PatternError
from baat.corpus.search.attributes import Attributes
from baat.corpus.search.automaton import Automaton
from baat.corpus.search.syntax import parse
from baat.errors import InputError
from baat.jit import Array
from baat.messages import Message
from baat.storage import InputFile, PathLike

MAX_RULES = 2000
MAX_PASSES = 10

_RULE = re.compile(
    r"(?i)\s*(?:(keep|garder)|remove|supprimer)\s+([^\s|]++(?:\s*+\|\s*+[^\s|]++)*+)\s+(?:if|si)\s"
)


@dataclass(frozen=True, eq=False)
class Rule:
    keep: bool
    tags: tuple[str, ...]
    """In these, ``.*`` stands for any letters."""
    pattern: Automaton
    place: tuple[str, int]
    """The file and line, for messages."""
    column: int

    def names(self, tag: str) -> bool:
        return bool(tag) and any(_fits(tag, name) for name in self.tags)


def read_rules(path: PathLike, encoding: str | None = None) -> list[Rule]:
    file = InputFile.at(path, encoding)
    return parse_rules(file.read_text(), file.name)


def parse_rules(text: str, name: str = "rules") -> list[Rule]:
    """A rule on each line. A line that begins with ``#`` is a comment."""
    rules: list[Rule] = []
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        if len(rules) == MAX_RULES:
            raise InputError(f"a file may have {MAX_RULES:,} rules at most.", name, number)
        if not (head := _RULE.match(line)):
            example = "`keep ICF if PW @la` or `remove VERB if DET @[]`"
            raise InputError(f"this is no rule. Write one like {example}.", name, number)
        with _located((name, number), head.end()):
            pattern = Automaton(parse(line[head.end() :]))
        if not pattern.marked:
            raise InputError("put @ before the word that this rule decides.", name, number)
        tags = tuple(tag.strip() for tag in head[2].split("|"))
        rules.append(Rule(bool(head[1]), tags, pattern, (name, number), head.end()))
    return rules


def narrow(
    corpus: Corpus,
    possible: Array,
    tags: Sequence[str],
    rules: Sequence[Rule],
    tagset: Tagset | None = None,
) -> set[str]:
    """Strike readings out of ``possible`` (word, tag), in which every word has at least one.

    The rules apply in order, and again while they change anything. Returns a note on each name
    in them that stands for nothing here.
    """
    # Each reading is searched as a word of its own.
    words, columns = np.nonzero(possible)
    layer = {tagset.layer if tagset else "xpos": Layer(tags, columns.astype(np.int32))}
    bounds = offsets_of(possible.sum(axis=1))
    attributes = Attributes(Corpus(corpus.forms.take(words), bounds[corpus.offsets], layer), tagset)
    doomed = [np.array([rule.names(tag) != rule.keep for tag in tags]) for rule in rules]
    notes: set[str] = set()
    for _ in range(MAX_PASSES):
        left = np.count_nonzero(possible)
        for rule, struck in zip(rules, doomed, strict=True):
            with _located(rule.place, rule.column):
                fits = attributes.fits(rule.pattern.slots)
            notes.update(str(InputError(it, *rule.place)) for it in _notes(rule, tags, attributes))
            alive = possible[words, columns] * ~np.uint64(0)
            every = np.bitwise_and.reduceat(fits | ~alive, bounds[:-1])
            some = np.bitwise_or.reduceat(fits & alive, bounds[:-1])
            targets = rule.pattern.marked_words(every | some & rule.pattern.marked, corpus.offsets)
            kept = possible[targets] & ~struck
            spared = kept.any(axis=1)
            possible[targets[spared]] = kept[spared]
        if np.count_nonzero(possible) == left:
            break
    return notes


def _notes(rule: Rule, tags: Sequence[str], attributes: Attributes) -> Iterator[Message]:
    yield from attributes.hints
    attributes.hints.clear()
    for name in rule.tags:
        if not any(_fits(tag, name) for tag in tags):
            yield Message("No word can have the tag {tag!r}.", tag=name[:40])


def _fits(tag: str, name: str) -> bool:
    return fnmatchcase(tag, "*".join(map(escape, name.split(".*"))))


@contextmanager
def _located(place: tuple[str, int], column: int) -> Iterator[None]:
    try:
        yield
    except PatternError as error:
        message = Message(
            "at character {column}: {problem}",
            column=column + error.column + 1,
            problem=error.problem,
        )
        raise InputError(message, *place) from None
