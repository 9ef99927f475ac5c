"""The texts in what a user gives: files, `# newdoc`s of CoNLL-U, and chapters of a Bible."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from baat.corpus import Corpus, Layer
from baat.corpus.verses import CHAPTER, chapter_label
from baat.formats.given import Given, items_of
from baat.formats.reading import by_file, stream
from baat.text import Tokeniser

_NEWDOC = re.compile(r"^# ?newdoc\b(?: id ?= ?(.*))?", re.MULTILINE)


def files_of(text: Given, tokeniser: Tokeniser | None, encoding: str | None) -> Iterator[Corpus]:
    for item in items_of(text):
        if isinstance(item, Corpus):
            yield item
        else:
            yield from by_file(stream(item, tokeniser=tokeniser, encoding=encoding))


def texts_of(parts: Sequence[Corpus]) -> Layer:
    """The text that each sentence belongs to. Two texts may have one name."""
    names, lengths = [], []
    for number, part in enumerate(parts, 1):
        name = part.name or f"text {number}"
        starts = {0: name}
        if part.verses is not None:
            firsts = np.flatnonzero(np.diff(part.verses[:, 0] // CHAPTER, prepend=-1)).tolist()
            starts |= {at: f"{name}, {chapter_label(part.verses[at, 0])}" for at in firsts}
        for at, comment in enumerate(part.comments or ()):
            if found := _NEWDOC.search(comment):
                starts[at] = f"{name}, {found[1] or f'from sentence {at + 1}'}"
        for start, stop in pairwise([*sorted(starts), len(part)] if len(part) else []):
            names.append(starts[start])
            lengths.append(stop - start)
    return Layer(names, np.repeat(np.arange(len(names), dtype=np.int32), lengths))
