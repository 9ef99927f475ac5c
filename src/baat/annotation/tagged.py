"""Reading tagged files for checking, so that each word can be traced to its file and line."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from baat.array_types import Array
from baat.corpus import UPOS, Corpus, Layer, at_level, offsets_of
from baat.corpus.arrays import file_and_line
from baat.corpus.word_types import word_types
from baat.errors import InputError
from baat.formats.arguments import CorpusLike, TagsetLike, items_of, tagset_of
from baat.formats.reading import read_tagged
from baat.formats.tables.writing import Cell
from baat.messages import Message, Technical
from baat.tagging.evidence import SEPARATOR, join_layers
from baat.text import fold

CONTEXT_WORDS = 6  # How many are shown on each side of a word.


@dataclass(frozen=True)
class Location:
    """A word in its file, with the words around it. ``sentence`` and ``position`` count from 1."""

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

    def cells(self, tag: str) -> list[Cell]:
        """The ``PLACE_COLUMNS`` of a correction sheet, for this word with its present tag."""
        return [self.file, self.sentence, self.position, self.before, self.word, self.after, tag]

    @property
    def context(self) -> str:
        return f"{self.before} [{self.word}] {self.after}".strip()


@dataclass(frozen=True, eq=False)
class TaggedFiles:
    """Several files read as one corpus. The tags to check are in the layer ``tag`` of each."""

    files: list[Corpus]
    level: str = ""
    """Where the tags come from, as the column ``level`` of a correction sheet names it."""

    @cached_property
    def corpus(self) -> Corpus:
        return Corpus.concatenate(self.files)

    @property
    def tags(self) -> Layer:
        return self.corpus.layer("tag")

    def locate(self, word: int) -> Location:
        """Where the word with this index in ``corpus`` is."""
        number = int(np.searchsorted(self._starts, word, "right")) - 1
        file, index = self.files[number], int(word - self._starts[number])
        name, line = file_and_line(file, index)
        return Location(name, line, *file.context(index, CONTEXT_WORDS))

    @cached_property
    def _starts(self) -> Array:
        return offsets_of([file.size for file in self.files])


def tagged_corpora(given: CorpusLike, encoding: str | None) -> Iterator[Corpus]:
    """One corpus for each file. A corpus that is already in memory is passed on as it is."""
    for item in items_of(given):
        if isinstance(item, Corpus):
            yield item
        else:
            yield from read_tagged(item, encoding=encoding)


def read_groups(
    groups: Sequence[CorpusLike], tagset: TagsetLike, level: str | None, encoding: str | None
) -> list[TaggedFiles]:
    """Read each group of files, and check that all have the same kind of tags.

    Some words may have no tag.
    """
    scheme = tagset_of(tagset)
    first_by_column: dict[str, Corpus] = {}  # The first file with tags from UPOS, and from XPOS.

    def with_tag_layer(file: Corpus) -> Corpus:
        if not (file.has("upos") or file.has("xpos")):
            return file
        if scheme:
            scheme.check(file)
        mapped, layers = at_level(file, level, scheme)
        tags = join_layers(mapped, layers if level else layers[:1])
        tags = tags.recode(tag.replace(SEPARATOR, "|").strip("|") for tag in tags.values)
        file = file.with_layers(tag=tags.compact())
        first_by_column.setdefault(layers[0], file)
        return file

    result = [list(map(with_tag_layer, tagged_corpora(group, encoding))) for group in groups]
    if len(first_by_column) > 1:
        # Universal tags with a few typing errors are read as XPOS, so we look at the tags too.
        xpos_file = first_by_column["xpos"]
        if xpos_file.layer("tag").where(UPOS.__contains__).mean() < 0.5:
            other = first_by_column["upos"].name or Message("the others")
            message = Message(
                "these tags are not of the same kind as those of {other}.", other=other
            )
            raise InputError(message + Technical("Choose with `level=`."), xpos_file.name)
    source = "upos|feats" if level == "feats" else level or next(iter(first_by_column), "")
    return [TaggedFiles(files, source) for files in result]


def folded_sentences(corpus: Corpus) -> list[tuple[str, ...]]:
    """The folded words of each sentence, which ignore case and differences in typing."""
    words = word_types(corpus).tolist()
    return [tuple(words[start:stop]) for start, stop in pairwise(corpus.offsets.tolist())]


def unspaced_texts(corpus: Corpus) -> list[set[str]]:
    """For each sentence, its folded text without spaces. Another tokenisation gives the same text.

    There are two texts if the sentence has a multiword token: one with *du* and one with *de le*.
    """
    from_words = map("".join, folded_sentences(corpus))
    pairs = zip(fold(corpus.texts()), from_words, strict=True)
    return [{"".join(text.split()) for text in pair} for pair in pairs]
