"""The tokeniser that a user's settings describe."""

import os
from collections.abc import Sequence
from dataclasses import replace

from baat.storage import InputFile, PathLike
from baat.text.tokeniser import Tokeniser

Letters = str | Sequence[str]
"""Marks that are letters or tone, such as ``"= :"``."""
Abbreviations = Sequence[str] | PathLike | None
"""Words to keep whole, or the path of a list of them."""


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
