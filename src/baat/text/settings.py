"""Building a tokeniser from the options that a user gives."""

import os
from collections.abc import Sequence
from dataclasses import replace

from baat.storage import InputFile, PathLike
from baat.text.tokeniser import Tokeniser

Letters = str | Sequence[str]
"""Punctuation marks that are used as letters or to mark tone, such as ``"= :"``."""
Abbreviations = Sequence[str] | PathLike | None
"""Words to keep whole, or the path of a list of them."""


def tokeniser_of(
    base: Tokeniser | None = None,
    *,
    pretokenized: bool = False,
    letters: Letters = (),
    abbreviations: Abbreviations = (),
) -> Tokeniser:
    """Return ``base``, such as a tagger's tokeniser, with the user's settings added.

    In a file of abbreviations, white space separates the words and ``#`` starts a comment line.
    """
    if isinstance(abbreviations, str | os.PathLike):
        lines = InputFile.at(abbreviations).read_text().splitlines()
        abbreviations = [word for line in lines if line[:1] != "#" for word in line.split()]
    added = Tokeniser(abbreviations=tuple(abbreviations or ()), letters=letters)
    tokeniser = (base or Tokeniser()).including(added)
    return replace(tokeniser, pretokenized=True) if pretokenized else tokeniser
