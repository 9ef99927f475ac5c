"""Turning the arguments of library functions into corpora, lexicons and tagsets.

Such an argument may be an object in memory, the path of a file, or a list of either.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

from baat.corpus import Corpus, Tagset
from baat.formats.bibles import paratext, read_bible
from baat.formats.lexicons.reading import LexiconLike as LexiconLike
from baat.formats.reading import items_of as items_of
from baat.formats.reading import read, read_tagged
from baat.formats.tagsets import read_tagset
from baat.storage import InputFile, PathLike
from baat.text import Tokeniser
from baat.text.settings import Abbreviations as Abbreviations
from baat.text.settings import Letters as Letters
from baat.text.settings import tokeniser_of as tokeniser_of

CorpusLike = Corpus | PathLike | Sequence[Corpus | PathLike]
"""A corpus, a path to read one from, or a list of these."""
TagsetLike = Tagset | PathLike | None
"""A tagset, its file, its built-in name, or None."""


def corpora_of(texts: CorpusLike, reader: Callable[[PathLike], Corpus] = read) -> list[Corpus]:
    """Return one corpus for each item. Paths are read with ``reader``."""
    return [item if isinstance(item, Corpus) else reader(item) for item in items_of(texts)]


def corpus_of(texts: CorpusLike, reader: Callable[[PathLike], Corpus] = read) -> Corpus:
    """Return all the items joined into one corpus. Paths are read with ``reader``."""
    return Corpus.concatenate(corpora_of(texts, reader))


def tagged_files_of(texts: CorpusLike, encoding: str | None = None) -> list[Corpus]:
    """Read tagged text as one corpus per file, so that a message can name the line of any word."""
    corpora = []
    for item in items_of(texts):
        corpora += [item] if isinstance(item, Corpus) else read_tagged(item, encoding=encoding)
    return corpora


def bible_of(
    bible: CorpusLike, tokeniser: Tokeniser | None = None, encoding: str | None = None
) -> Corpus:
    """Return the items as one corpus of verses. Paths are read as Bibles."""
    return corpus_of(bible, lambda path: read_bible(InputFile.at(path, encoding), None, tokeniser))


def bible_tokeniser(bible: CorpusLike | None, tokeniser: Tokeniser) -> Tokeniser:
    """Return the tokeniser with which ``bible_of`` reads this Bible.

    A Paratext project lists the letters of its language, and they are added to ``tokeniser``.
    """
    if bible is None:
        return tokeniser
    for item in items_of(bible):
        if isinstance(item, Corpus):
            continue
        if Path(item).is_dir() or Path(item).is_file():  # A pipe can be read only once.
            tokeniser = paratext.add_project_letters(InputFile.at(item), tokeniser)
    return tokeniser


def tagset_of(tagset: TagsetLike) -> Tagset | None:
    """Return the tagset, which is first read if it is a file or a built-in name."""
    return None if tagset is None else read_tagset(tagset)
