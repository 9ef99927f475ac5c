"""Concatenative morphology with vowel harmony, from affixes that the user declares.

Affix stripping guesses the tags of a word, and the same affixes generate the forms of a stem
(Dione et al. 2010).
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from baat.corpus import Lexicon
from baat.corpus.lexicon import Entry
from baat.text import fold

SHORTEST_STEM = 3  # A shorter stem is usually found by chance, so it must be in the lexicon.


@dataclass(frozen=True)
class Affix:
    form: str
    """Folded, with a hyphen where the stem goes: ``-oon`` or ``ma-``."""
    tags: tuple[str, ...]
    """The possible tags of a word that has this affix."""
    stem: tuple[str, ...]
    """The possible tags of its stem."""
    harmony: tuple[str, ...] = ()
    """The vowels of the stems that take this form. If it is empty, all stems take it."""
    vowel: str = "nearest"
    """Which of the stem's vowels decides: the ``first``, the ``last`` or the ``nearest``."""
    beside: tuple[str, ...] = ()
    """If it is not empty, the stem must have one of these letters next to the affix."""
    not_beside: tuple[str, ...] = ()
    """The stem must not have one of these letters next to the affix."""
    meaning: str = ""

    @property
    def is_suffix(self) -> bool:
        return self.form.startswith("-")

    def attach(self, stem: str) -> str:
        return stem + self.form[1:] if self.is_suffix else self.form[:-1] + stem


class Analysis(NamedTuple):
    stem: str
    affix: Affix


@dataclass(frozen=True)
class Morphology:
    affixes: Sequence[Affix] = ()
    vowels: tuple[str, ...] = ()
    """The vowels of the harmony classes. A vowel is neutral unless it is here or in an affix."""

    def guess(self, word: str) -> tuple[str, ...]:
        """The tags that the word's affixes mark, those of the longest affix first."""
        found = self.analyses(fold([word])[0])
        likely = (affix for stem, affix in found if len(stem) >= SHORTEST_STEM)
        return tuple(dict.fromkeys(tag for affix in likely for tag in affix.tags))

    def analyses(self, folded: str) -> Iterator[Analysis]:
        """Each way to strip one affix from a folded word, the longest affix first."""
        for size in range(min(self._longest_affix, len(folded) - 1), 0, -1):
            cuts = ("-" + folded[-size:], folded[:-size]), (folded[:size] + "-", folded[size:])
            for form, stem in cuts:
                for affix in self._by_form.get(form, ()):
                    if self.can_attach(stem, affix):
                        yield Analysis(stem, affix)

    def can_attach(self, stem: str, affix: Affix) -> bool:
        """Whether the sounds of a folded stem allow this form of the affix."""
        has_at_edge = stem.endswith if affix.is_suffix else stem.startswith
        if has_at_edge(affix.not_beside) or (affix.beside and not has_at_edge(affix.beside)):
            return False
        if not affix.harmony or not (vowels := self._vowel_pattern.findall(stem)):
            return True
        last = affix.vowel == "last" or (affix.vowel == "nearest" and affix.is_suffix)
        return vowels[-1 if last else 0] in affix.harmony

    def generate(self, lexicon: Lexicon, refused: Collection[tuple[str, str]] = ()) -> Lexicon:
        """The lexicon, with every form that one affix makes from one of its words.

        ``refused`` has pairs of a folded word and a tag, which are not added.
        """
        forms = (
            Entry(affix.attach(entry.word), tag, kind="example")
            for entry in lexicon
            for affix in self.affixes
            if entry.kind != "name" and entry.tag in affix.stem
            if self.can_attach(entry.word, affix)
            for tag in affix.tags
        )
        refusals = {(word, tag.upper()) for word, tag in refused}
        # A generated form must not add a tag to a word whose tags are all known.
        new = (
            form
            for form in forms
            if form.word not in lexicon.complete and (form.word, form.tag.upper()) not in refusals
        )
        return Lexicon.of([*lexicon, *new])

    def state(self) -> dict[str, Any]:
        return {"affixes": [dict(vars(affix)) for affix in self.affixes], "vowels": self.vowels}

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> "Morphology":
        def frozen(value: Any) -> Any:
            return value if isinstance(value, str) else tuple(value)

        affixes = (Affix(**{key: frozen(row[key]) for key in row}) for row in state["affixes"])
        return cls(tuple(affixes), tuple(state["vowels"]))

    @cached_property
    def _by_form(self) -> dict[str, list[Affix]]:
        found: dict[str, list[Affix]] = {}
        for affix in self.affixes:
            found.setdefault(affix.form, []).append(affix)
        return found

    @cached_property
    def _longest_affix(self) -> int:
        return max(map(len, self._by_form), default=1) - 1

    @cached_property
    def _vowel_pattern(self) -> re.Pattern[str]:
        vowels = {*self.vowels, *(vowel for affix in self.affixes for vowel in affix.harmony)}
        return re.compile("|".join(map(re.escape, sorted(vowels, key=len, reverse=True))))
