"""Context rules in the style of Constraint Grammar, such as ``keep ICF if PW @la``.

A reading is one possible tag of a word, and a rule removes readings. Rules are careful, as Dione
et al. (2010) advise: a word in the context matches only if all its remaining readings match, and
the last reading of a word is never removed.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatchcase
from glob import escape

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus, Layer, Tagset, offsets_of
from baat.corpus.search import PatternError
from baat.corpus.search.attributes import Attributes
from baat.corpus.search.automaton import Automaton
from baat.corpus.search.syntax import parse
from baat.errors import InputError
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
    """Whether the rule keeps only ``tags``, or removes them."""
    tags: tuple[str, ...]
    """In these, ``.*`` stands for any letters."""
    pattern: Automaton
    place: tuple[str, int]
    """The file and line, for messages."""
    column: int
    """Where the pattern begins in that line."""

    def removes(self, tag: str) -> bool:
        is_listed = bool(tag) and any(_tag_matches(tag, name) for name in self.tags)
        return is_listed != self.keep


def read_rules(path: PathLike, encoding: str | None = None) -> list[Rule]:
    """The rules in a text file, as ``parse_rules`` reads them."""
    file = InputFile.at(path, encoding)
    return parse_rules(file.read_text(), file.name)


def parse_rules(text: str, name: str = "rules") -> list[Rule]:
    """Each line has one rule. A line that begins with ``#`` is a comment."""
    rules: list[Rule] = []
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        if len(rules) == MAX_RULES:
            raise InputError(f"a file may have {MAX_RULES:,} rules at most.", name, number)
        if not (head := _RULE.match(line)):
            example = "`keep ICF if PW @la` or `remove VERB if DET @[]`"
            raise InputError(f"this is not a rule. Write one like {example}.", name, number)
        with _located((name, number), head.end()):
            pattern = Automaton(parse(line[head.end() :]))
        if not pattern.marked:
            raise InputError("put @ before the word that this rule decides.", name, number)
        tags = tuple(tag.strip() for tag in head[2].split("|"))
        rules.append(Rule(bool(head[1]), tags, pattern, (name, number), head.end()))
    return rules


def apply_rules(
    corpus: Corpus,
    possible: Array,
    tags: Sequence[str],
    rules: Sequence[Rule],
    tagset: Tagset | None = None,
) -> set[str]:
    """Remove readings from ``possible`` (word, tag), in which every word has at least one.

    The rules are applied in order, and again until nothing changes. Returns a warning for each
    name in a rule that matches nothing in this corpus.
    """
    # Each reading is searched as a word of its own.
    words, columns = np.nonzero(possible)
    layer = {tagset.layer if tagset else "xpos": Layer(tags, columns.astype(np.int32))}
    bounds = offsets_of(possible.sum(axis=1))
    attributes = Attributes(Corpus(corpus.forms.take(words), bounds[corpus.offsets], layer), tagset)
    removed_tags = [np.array([rule.removes(tag) for tag in tags]) for rule in rules]
    warnings: set[str] = set()
    for _ in range(MAX_PASSES):
        readings_before = np.count_nonzero(possible)
        for rule, removed in zip(rules, removed_tags, strict=True):
            with _located(rule.place, rule.column):
                # For each reading, a bit for each slot of the pattern that it matches.
                slots = attributes.word_masks(rule.pattern.slots)
            for warning in _warnings(rule, tags, attributes):
                warnings.add(str(InputError(warning, *rule.place)))
            remaining = possible[words, columns] * ~np.uint64(0)  # All bits are set, or none.
            all_match = np.bitwise_and.reduceat(slots | ~remaining, bounds[:-1])
            any_match = np.bitwise_or.reduceat(slots & remaining, bounds[:-1])
            # For the word marked with @, one matching reading is enough.
            word_slots = all_match | (any_match & rule.pattern.marked)
            targets = rule.pattern.marked_words(word_slots, corpus.offsets)
            kept = possible[targets] & ~removed
            has_reading = kept.any(axis=1)
            possible[targets[has_reading]] = kept[has_reading]
        if np.count_nonzero(possible) == readings_before:
            break
    return warnings


def _warnings(rule: Rule, tags: Sequence[str], attributes: Attributes) -> Iterator[Message]:
    yield from attributes.hints
    attributes.hints.clear()
    for name in rule.tags:
        if not any(_tag_matches(tag, name) for tag in tags):
            yield Message("No word can have the tag {tag!r}.", tag=name[:40])


def _tag_matches(tag: str, name: str) -> bool:
    return fnmatchcase(tag, "*".join(map(escape, name.split(".*"))))


@contextmanager
def _located(place: tuple[str, int], column: int) -> Iterator[None]:
    """Give an error in a pattern the file, line and column of its rule."""
    try:
        yield
    except PatternError as error:
        message = Message(
            "at character {column}: {problem}",
            column=column + error.column + 1,
            problem=error.problem,
        )
        raise InputError(message, *place) from None
