"""Bibles as people hold them, read into a corpus with one sentence for each verse."""

from collections.abc import Callable, Iterator

from baat.corpus import Corpus
from baat.formats.bibles import osis, table, usfm, usfx
from baat.formats.bibles.reading import detect, read_bible

WRITERS: dict[str, Callable[[Corpus], Iterator[str]]] = {
    "tsv": table.write,
    "usfm": usfm.write,
    "usfx": usfx.write,
    "osis": osis.write,
}

__all__ = ["WRITERS", "detect", "read_bible"]
