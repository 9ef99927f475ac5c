"""``Checker``: words and affix rules. It accepts the same words as Hunspell does with its files."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Self

from baat.collection.changes import Change, verbatim_spans
from baat.collection.standins import LETTER
from baat.corpus import Corpus
from baat.sharing.speller.neighbours import Neighbours, bare
from baat.sharing.speller.outliers import Outlier
from baat.sharing.speller.rules import AffixClass, RuleIndex, Rules
from baat.sharing.speller.words import (
    capitalised,
    character_counts,
    is_capitalised,
    is_in_capitals,
    uncapitalised,
    without_final_dot,
    word_pattern,
)
from baat.text import Tokeniser
from baat.text.normalisation import APOSTROPHES
from baat.text.tokeniser import HYPHENS

MAX_SUGGESTIONS = 5
# What people type for a letter that their keyboard lacks, besides the plain letter.
_DIGRAPHS = {"ŋ": ["ng"], "ɲ": ["ny", "gn"], "ñ": ["ny", "gn"], "ɣ": ["gh"], "ʃ": ["sh"]}


@dataclass(frozen=True, repr=False)
class Checker:
    """Checks words and suggests corrections. Its subclass ``Speller`` can be saved."""

    words: Mapping[str, int]
    """The listed words with their counts in the text, the commonest first."""
    rules: Rules = field(default_factory=list)
    forbidden: frozenset[str] = frozenset()
    """Wrong words that the rules would accept."""
    letters: Sequence[str] = ()
    """The punctuation marks that are letters, as for a ``Tokeniser``."""
    language: str | None = None
    left_out: Sequence[Outlier] = ()
    """The words of the text that are not accepted, the commonest first."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self.words):,} words>"

    def summary(self) -> str:
        rules = sum(len(affixes.adds) for affixes, _ in self.rules)
        return f"Words: {len(self.words):,}. Rules: {rules:,}. Left out: {len(self.left_out):,}."

    def accepts(self, word: str) -> bool:
        """Whether a word is right. A listed word may also be capitalised, or in capitals."""
        word = unicodedata.normalize("NFC", word).translate(self._conversion_table)
        spellings = [word, uncapitalised(word)]
        if is_in_capitals(word):
            spellings += [capitalised(word.lower()), word.lower(), *self._by_capitals.get(word, ())]
        for spelling in dict.fromkeys(spellings):
            if spelling in self.forbidden:
                return False
            if spelling in self.words or self.rule_index.derives(spelling):
                return True
        parts = word.split("-") if "-" in self.separators else [word]
        parts = [part.strip(self.separators) for part in parts]
        return parts != [word] and any(parts) and all(map(self.accepts, filter(None, parts)))

    def suggest(self, word: str) -> list[str]:
        """Corrections of a word. Those that restore diacritics or special letters come first."""
        word = unicodedata.normalize("NFC", word)
        found = [
            *self.neighbours.with_other_marks(word),
            *filter(self.accepts, self._with_one_other_mark(word)),
            *self.neighbours.one_edit_from(word),
        ]
        if is_in_capitals(word) and len(word) > 1:
            found = [other.upper() for other in found]
        elif is_capitalised(word):
            found = list(map(capitalised, found))
        return [other for other in dict.fromkeys(found) if other != word][:MAX_SUGGESTIONS]

    def changes(self, text: str) -> list[Change]:
        """A change for each wrong word of a text. Without a suggestion, ``new`` is the old word."""
        marks = self.tokeniser.marks.inner
        pattern, verbatim = word_pattern(marks), list(verbatim_spans(text))
        changes, stop = [], 0
        for token in Corpus.from_lines([text], self.tokeniser).forms.tolist():
            start = text.index(token, stop)
            word = without_final_dot(token, marks)
            stop = start + len(word)
            is_verbatim = any(first < stop and start < last for first, last in verbatim)
            if pattern.fullmatch(word) and not is_verbatim and not self.accepts(word):
                best = next(iter(self.suggest(word)), word)
                changes.append(Change(start, stop, word, best, "spelling"))
        return changes

    def state(self) -> dict[str, Any]:
        """The spelling checker as JSON values."""
        values = {part.name: getattr(self, part.name) for part in fields(self)}
        return values | {"forbidden": sorted(self.forbidden)}

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        converted: dict[str, Any] = {
            "rules": [(AffixClass(*affixes), members) for affixes, members in state["rules"]],
            "letters": tuple(state["letters"]),
            "forbidden": frozenset(state["forbidden"]),
            "left_out": list(map(Outlier._make, state["left_out"])),
        }
        return cls(**{**state, **converted})

    @cached_property
    def tokeniser(self) -> Tokeniser:
        return Tokeniser(letters=self.letters)

    @cached_property
    def rule_index(self) -> RuleIndex:
        return RuleIndex(self.rules)

    @cached_property
    def neighbours(self) -> Neighbours:
        return Neighbours(self.words)

    @cached_property
    def alphabet(self) -> str:
        """The characters of the words, the commonest first."""
        counts = character_counts(dict.fromkeys(self.words, 1))
        return "".join(character for character, _ in counts.most_common())

    @cached_property
    def related_letters(self) -> Mapping[str, list[str]]:
        """For a plain letter, the special letters and letters with diacritics that words have."""
        related = defaultdict(list)
        for letter in dict.fromkeys(LETTER.findall(" ".join(self.words).lower())):
            if (base := bare(letter)).isalpha() and base != letter:
                related[base].append(letter)
        return dict(related)

    @cached_property
    def digraphs(self) -> list[tuple[str, str]]:
        """Pairs of letters that people type for a special letter, each with that letter."""
        return [(typed, char) for char in self.alphabet for typed in _DIGRAPHS.get(char, ())]

    @cached_property
    def apostrophe(self) -> str:
        """The commonest apostrophe of the words."""
        return next((char for char in self.alphabet if char in APOSTROPHES), "'")

    @cached_property
    def conversions(self) -> Mapping[str, str]:
        """For each apostrophe and hyphen that the words do not have, the one that they have."""
        usual = dict.fromkeys(APOSTROPHES, self.apostrophe) | dict.fromkeys(HYPHENS, "-")
        own = f"{self.alphabet}{self.apostrophe}-"
        return {other: usual[other] for other in usual if other not in own}

    @cached_property
    def separators(self) -> str:
        """The hyphen, which joins any two words, and the apostrophe, which may be a quote."""
        signs = "-", self.apostrophe
        return "".join(sign for sign in signs if sign not in self.tokeniser.marks.inner)

    def _with_one_other_mark(self, word: str) -> Iterator[str]:
        yield from (word.replace(typed, letter) for typed, letter in self.digraphs)
        for letter in LETTER.finditer(word):
            for other in self.related_letters.get(bare(letter[0]), ()):
                yield word[: letter.start()] + other + word[letter.end() :]

    @cached_property
    def _by_capitals(self) -> Mapping[str, list[str]]:
        """The words with a capital inside, such as ``uJesu``, under their spelling in capitals."""
        return {word.upper(): [word] for word in self.words if word[1:] != word[1:].lower()}

    @cached_property
    def _conversion_table(self) -> dict[int, str]:
        return str.maketrans(dict(self.conversions))
