"""Library functions take a corpus, a path, or a list of either."""

import os
from collections.abc import Callable, Sequence

from baat.corpus import Corpus
from baat.formats.reading import read
from baat.storage import PathLike

Given = Corpus | PathLike | Sequence[Corpus | PathLike]


def corpora_of(given: Given, reader: Callable[[PathLike], Corpus] = read) -> list[Corpus]:
    items = [given] if isinstance(given, Corpus | str | os.PathLike) else given
    return [item if isinstance(item, Corpus) else reader(item) for item in items]


def corpus_of(given: Given, reader: Callable[[PathLike], Corpus] = read) -> Corpus:
    return Corpus.concatenate(corpora_of(given, reader))
