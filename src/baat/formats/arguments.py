"""Library functions take what is in memory, a path, or a list of either."""

from collections.abc import Callable, Sequence
from pathlib import Path

from baat.corpus import Corpus, Lexicon, Tagset
from baat.formats.bibles import paratext, read_bible
from baat.formats.lexicons.reading import GivenLexicon as GivenLexicon
from baat.formats.lexicons.reading import read_lexicon
from baat.formats.reading import items_of as items_of
from baat.formats.reading import read, read_tagged
from baat.formats.tagsets import read_tagset
from baat.storage import InputFile, PathLike
from baat.text import Tokeniser
from baat.text.settings import Abbreviations as Abbreviations
from baat.text.settings import Letters as Letters
from baat.text.settings import tokeniser_of as tokeniser_of

Given = Corpus | PathLike | Sequence[Corpus | PathLike]
GivenTagset = Tagset | PathLike | None


def corpora_of(given: Given, reader: Callable[[PathLike], Corpus] = read) -> list[Corpus]:
    return [item if isinstance(item, Corpus) else reader(item) for item in items_of(given)]


def corpus_of(given: Given, reader: Callable[[PathLike], Corpus] = read) -> Corpus:
    return Corpus.concatenate(corpora_of(given, reader))


def tagged_files_of(given: Given, encoding: str | None = None) -> list[Corpus]:
    """Tagged text with each file apart, so that a message can name the line of any word."""
    corpora = []
    for item in items_of(given):
        corpora += [item] if isinstance(item, Corpus) else read_tagged(item, encoding=encoding)
    return corpora


def bible_of(
    given: Given, tokeniser: Tokeniser | None = None, encoding: str | None = None
) -> Corpus:
    return corpus_of(given, lambda path: read_bible(InputFile.at(path, encoding), None, tokeniser))


def bible_tokeniser(given: Given | None, tokeniser: Tokeniser) -> Tokeniser:
    """The tokeniser with which ``bible_of`` reads this: a Paratext project adds its letters."""
    for item in () if given is None else items_of(given):
        if isinstance(item, Corpus):
            continue
        if Path(item).is_dir() or Path(item).is_file():  # A pipe can be read only once.
            tokeniser = paratext.with_its_letters(InputFile.at(item), tokeniser)
    return tokeniser


def lexicon_of(
    given: GivenLexicon | None, tagset: GivenTagset = None, encoding: str | None = None
) -> Lexicon:
    """All the given lexicons and files as one lexicon, which is empty if none is given."""
    return read_lexicon(() if given is None else given, tagset, encoding)


def tagset_of(given: GivenTagset) -> Tagset | None:
    """A tagset from its built-in name or its file."""
    return None if given is None else read_tagset(given)
