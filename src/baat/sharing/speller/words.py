"""The words of a text, each in the spelling that a spelling dictionary should list."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np
import regex

from baat.corpus import Corpus, Layer
from baat.corpus.lexicon import Sense
from baat.text import fold, has_letters
from baat.text.tokeniser import ALPHABETIC, APOSTROPHES, HYPHENS, LETTER

MAX_LENGTH = 60
"""Hunspell does not check much longer words."""
SALTILLO = "ꞌ"
"""Unicode calls this apostrophe a small letter, but people also write it among capitals."""


def word_pattern(marks: str) -> "regex.Pattern[str]":
    """Match a token that is checked: not a number, an address or punctuation.

    ``marks`` are the punctuation marks that the user has declared as letters.
    """
    signs = f"[{regex.escape(APOSTROPHES + HYPHENS + marks)}·\u200c\u200d]"
    return regex.compile(f"{signs}{{0,3}}{ALPHABETIC}(?:{LETTER}|{signs}){{0,{MAX_LENGTH}}}")


def without_final_dot(token: str, marks: str) -> str:
    """An abbreviation is listed and checked without its dot, as Hunspell does."""
    return token if "." in marks else token.removesuffix(".")


def character_counts(words: Mapping[str, int]) -> Counter[str]:
    counts = Counter[str]()
    for word, count in words.items():
        for character in word:
            counts[character] += count
    return counts


class Orthography:
    """The characters that a text prefers, such as its apostrophe, or ``ɛ`` and not Greek ``ε``."""

    def __init__(self, text: Corpus, marks: str) -> None:
        counts = character_counts(
            dict(zip(text.forms.values, text.forms.counts().tolist(), strict=True))
        )
        # The rare characters come first, so that the commonest overwrites them.
        characters = [char for char, _ in reversed(counts.most_common()) if char == char.lower()]
        keys = {char: fold([char])[0] for char in characters if char not in "\0" + marks}
        usual = {key: char for char, key in keys.items()} | {"": "", "-": "-"}
        variants = {char: usual[key] for char, key in keys.items()}
        table = {key: usual[key] for key in usual if len(key) == 1} | variants
        self._table = str.maketrans(table | {mark: mark for mark in marks})
        self._marks = marks
        self._word = word_pattern(marks)

    def usual_characters(self, text: str) -> str:
        return unicodedata.normalize("NFC", text.translate(self._table))

    def spelling(self, token: str) -> str:
        """The token in NFC and with the usual characters, or "" if it is not a word."""
        word = self.usual_characters(without_final_dot(token, self._marks))
        return word if self._word.fullmatch(word) else ""

    def listed(self, phrases: Iterable[str]) -> set[str]:
        """The words of a list, whose entries may have several words."""
        return {self.spelling(word) for phrase in phrases for word in phrase.split()} - {""}

    def of_senses(self, senses: Iterable[Sense]) -> set[str]:
        """The words of a lexicon and their headwords, without its affixes."""
        words = (
            word
            for sense in senses
            if not self._is_affix(sense.form)  # Its citation form may lack the hyphen.
            for word in (sense.spelling or sense.form, sense.headword)
        )
        return self.listed(word for word in words if not self._is_affix(word))

    def misspellings(self, senses: Iterable[Sense]) -> set[str]:
        """The spellings that people have corrected. A change of case does not make one wrong."""
        corrected = [sense for sense in senses if sense.spelling]
        right = {word.lower() for word in self.listed(sense.spelling for sense in corrected)}
        wrong = self.listed(sense.form for sense in corrected if " " not in sense.form)
        return {word for word in wrong if word.lower() not in right}

    def words(self, text: Corpus) -> Layer:
        """The spelling to list for each token, or "".

        This is truecasing: a word in capitals, or at the start of a sentence or a quotation, is
        given the case that it has elsewhere.
        """
        words = text.forms.recode(map(self.spelling, text.forms.values))
        continues = text.forms.where(lambda token: has_letters(token) or token == ",")
        is_first = ~np.roll(continues, 1)
        is_first[text.offsets[text.offsets < text.size]] = True
        is_unsure = words.where(is_in_capitals) | (is_first & words.where(is_capitalised))
        counts = words.take(~is_unsure).counts()
        order = np.argsort(counts, kind="stable").tolist()
        usual = {words.values[row].lower(): words.values[row] for row in order if counts[row]}
        truecased = (usual.get(word.lower(), uncapitalised(word)) for word in words.values)
        return words.replaced(is_unsure, words.recode(truecased))

    def _is_affix(self, word: str) -> bool:
        return not {word[:1], word[-1:]}.isdisjoint(set("-=") - set(self._marks))


def is_in_capitals(word: str) -> bool:
    return word.replace(SALTILLO, "").isupper()


def is_capitalised(word: str) -> bool:
    first = _first_letter(word)
    return first != first.lower()


def capitalised(word: str) -> str:
    first = _first_letter(word)
    return word.replace(first, first.title(), 1)


def uncapitalised(word: str) -> str:
    """The word with a small first letter. An acronym stays as it is."""
    if is_in_capitals(word) and len(word) > 1:
        return word
    first = _first_letter(word)
    return word.replace(first, first.lower()[:1], 1)


def _first_letter(word: str) -> str:
    """The first letter that has a case, such as the y of ``ʼyan``, or ""."""
    return next((char for char in word if char.lower() != char.upper() and char != SALTILLO), "")
