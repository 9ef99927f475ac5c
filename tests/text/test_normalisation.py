"""Saved models depend on ``fold`` and ``plain``, so their results must never change."""

import sys
import unicodedata

import pytest

from baat.text import fold, plain


@pytest.mark.parametrize(
    ("word", "folded", "without_diacritics"),
    [
        ("İyi", "iyi", "iyi"),
        ("İ\u0323", "ị\u0307", "i"),
        ("L’Été", "l'été", "l'ete"),
        ("bέ", "bɛ\u0301", "be"),
        ("e\u0329\u0301ko\u0329\u0300", "ẹ\u0301kọ\u0300", "eko"),
        ("e\u00ad\u0301", "é", "e"),
        ("किताब", "किताब", "किताब"),
    ],
)
def test_spellings_are_folded(word, folded, without_diacritics):
    assert fold([word]) == [folded]
    assert plain([folded]) == [without_diacritics]


def test_every_character_is_folded_as_its_decomposition_is():
    characters = map(chr, range(sys.maxunicode + 1))
    for character in filter(unicodedata.decomposition, characters):
        decomposed = unicodedata.normalize("NFD", character)
        assert fold([character]) == fold([decomposed]), hex(ord(character))
