"""How well tagged text keeps to a tagset."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, astuple, dataclass, fields

from baat.corpus.arrays import place_of
from baat.corpus.corpus import Corpus
from baat.corpus.tagsets.codes import MAX_LENGTH
from baat.corpus.tagsets.tagset import Tagset
from baat.errors import InputError
from baat.reporting import Report, Result, Text

LISTED = 50
"""How many faults are described. A wrong column would otherwise give thousands."""


@dataclass(frozen=True)
class Fault:
    """A tag outside the tagset, or the empty one, with the first place where it stands."""

    tag: str
    words: int
    file: str
    line: int | None
    word: str
    nearest: str | None
    message: str


@dataclass(frozen=True, repr=False)
class Conformity(Result):
    """Which tags of a text are outside the tagset, and which tags of the tagset it lacks."""

    tagset: str
    words: int
    faulty_words: int
    faulty_tags: int
    faults: list[Fault]
    """The commonest, first."""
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
        rows = [tuple(field.name for field in fields(Fault)), *map(astuple, self.faults)]
        return Report("Tags outside the tagset", [Text("\n".join(lines))], asdict(self), rows)

    def __repr__(self) -> str:
        return f"<Conformity: {self.faulty_words:,} of {self.words:,} words outside {self.tagset}>"


def conformity(files: Sequence[Corpus], tagset: Tagset) -> Conformity:
    counts: Counter[str] = Counter()
    firsts: dict[str, tuple[Corpus, int]] = {}
    used: set[str] = set()
    for corpus in files:
        layer = tagset.layer_in(corpus)
        tags = corpus.layer(layer).compact()
        used.update(tags.values)
        for tag, words, first in tagset.strays(corpus, layer, empty=True):
            counts[tag] += words
            firsts.setdefault(tag, (corpus, first))
    used.update([tagset.parts(tag)[0] for tag in used - counts.keys()])

    def fault(tag: str, words: int) -> Fault:
        corpus, first = firsts[tag]
        word, nearest = corpus.forms[first], tagset.nearest(tag) if tag else None
        message = str(tagset.refusal(tag)) if tag else f"{word!r} has no tag."
        return Fault(tag[:MAX_LENGTH], words, *place_of(corpus, first), word, nearest, message)

    return Conformity(
        tagset.name,
        sum(corpus.size for corpus in files),
        counts.total(),
        len(counts),
        [fault(*it) for it in counts.most_common(LISTED)],
        [tag for tag in tagset if tag not in used and not tagset.tags[tag].main],
    )
