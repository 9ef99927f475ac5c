"""Library functions take what is in memory, a path, or a list of either."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from baat.corpus import Corpus, Lexicon, Tagset
from baat.formats.bibles import paratext, read_bible
from baat.formats.lexicons.reading import GivenLexicon as GivenLexicon
from baat.formats.lexicons.reading import read_lexicon
from baat.formats.reading import items_of as items_of
from baat.formats.reading import read
from baat.formats.tagsets import read_tagset
from baat.storage import InputFile, PathLike
from baat.text import Tokeniser

Given = Corpus | PathLike | Sequence[Corpus | PathLike]
GivenTagset = Tagset | PathLike | None
Letters = str | Sequence[str]
"""Marks that are letters or tone, such as ``"= :"``."""
Abbreviations = Sequence[str] | PathLike | None
"""Words to keep whole, or the path of a list of them."""


def corpora_of(given: Given, reader: Callable[[PathLike], Corpus] = read) -> list[Corpus]:
    return [item if isinstance(item, Corpus) else reader(item) for item in items_of(given)]


def corpus_of(given: Given, reader: Callable[[PathLike], Corpus] = read) -> Corpus:
    return Corpus.concatenate(corpora_of(given, reader))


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


def tokeniser_of(
    base: Tokeniser | None = None,
    *,
    pretokenized: bool = False,
    letters: Letters = (),
    abbreviations: Abbreviations = (),
) -> Tokeniser:
    """``base``, such as a tagger's tokeniser, with the user's settings added."""
    if isinstance(abbreviations, str | os.PathLike):
        lines = InputFile.at(abbreviations).read_text().splitlines()
        abbreviations = [word for line in lines if line[:1] != "#" for word in line.split()]
    added = Tokeniser(abbreviations=tuple(abbreviations or ()), letters=letters)
    tokeniser = (base or Tokeniser()).including(added)
    return replace(tokeniser, pretokenized=True) if pretokenized else tokeniser
