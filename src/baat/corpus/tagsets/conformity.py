"""Validating tagged text against a tagset."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, astuple, dataclass, fields
from typing import TYPE_CHECKING

from baat.corpus.arrays import file_and_line
from baat.corpus.corpus import Corpus
from baat.corpus.previews import to_data_frame
from baat.corpus.tagsets.codes import MAX_LENGTH
from baat.corpus.tagsets.tagset import Tagset
from baat.errors import InputError
from baat.reporting import Report, Result, Text

if TYPE_CHECKING:
    from pandas import DataFrame

MAX_LISTED = 50
"""How many invalid tags are described. A wrong column would otherwise give thousands."""


@dataclass(frozen=True)
class Fault:
    """A tag that is not in the tagset, with its first occurrence. A missing tag is ""."""

    tag: str
    words: int
    file: str
    line: int | None
    word: str
    nearest: str | None
    message: str
    layer: str


@dataclass(frozen=True, repr=False)
class Conformity(Result):
    """Which tags of a text are outside the tagset, and which tags of the tagset it lacks."""

    tagset: str
    words: int
    faulty_words: int
    faulty_tags: int
    faults: list[Fault]
    """The most frequent invalid tags, in order of falling frequency."""
    unused: list[str]
    """Main tags that no word has, alone or with sub-tags."""

    def report(self) -> Report:
        lines = [
            f"{InputError(fault.message, fault.file, fault.line)} Words: {fault.words:,}."
            for fault in self.faults
        ]
        if unlisted := self.faulty_tags - len(self.faults):
            question = "Is this the right tagset and column?"
            lines.append(f"Rarer tags, not listed: {unlisted:,}. {question}")
        valid = self.words - self.faulty_words
        lines.append(f"{valid:,} of {self.words:,} words have a tag of the tagset {self.tagset}.")
        if self.unused:
            lines.append(f"Not used: {' '.join(self.unused)}")
        # The table is a correction sheet: a person writes the right tag in the column ``tag``.
        rows: list[Sequence[str | int]] = [("current", "words", "example", "guess", "tag", "level")]
        rows += [
            (fault.tag or "_", fault.words, fault.word, fault.nearest or "", "", fault.layer)
            for fault in self.faults
        ]
        return Report("Tags outside the tagset", [Text("\n".join(lines))], asdict(self), rows)

    def to_pandas(self) -> "DataFrame":
        """A row for each of the ``faults``."""
        return to_data_frame([[field.name for field in fields(Fault)], *map(astuple, self.faults)])

    def __repr__(self) -> str:
        return f"<Conformity: {self.faulty_words:,} of {self.words:,} words outside {self.tagset}>"


def conformity(files: Sequence[Corpus], tagset: Tagset) -> Conformity:
    """Check the tags of all these files against the tagset."""
    invalid_counts: Counter[str] = Counter()
    first_occurrences: dict[str, tuple[Corpus, int]] = {}
    used_tags: set[str] = set()
    for corpus in files:
        layer = tagset.layer_in(corpus)
        tags = corpus.layer(layer).compact()
        used_tags.update(tags.values)
        for tag, words, first in tagset.unknown_tags(corpus, layer, empty=True):
            invalid_counts[tag] += words
            first_occurrences.setdefault(tag, (corpus, first))
    used_tags.update([tagset.parts(tag)[0] for tag in used_tags - invalid_counts.keys()])

    def fault(tag: str, words: int) -> Fault:
        corpus, first = first_occurrences[tag]
        word = corpus.forms[first]
        nearest = tagset.nearest(tag) if tag else None
        message = str(tagset.unknown_tag_message(tag)) if tag else f"{word!r} has no tag."
        file, line = file_and_line(corpus, first)
        layer = tagset.layer_in(corpus)
        return Fault(tag[:MAX_LENGTH], words, file, line, word, nearest, message, layer)

    return Conformity(
        tagset=tagset.name,
        words=sum(corpus.size for corpus in files),
        faulty_words=invalid_counts.total(),
        faulty_tags=len(invalid_counts),
        faults=[fault(tag, words) for tag, words in invalid_counts.most_common(MAX_LISTED)],
        unused=[tag for tag in tagset if tag not in used_tags and not tagset.tags[tag].main],
    )
