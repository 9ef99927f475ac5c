"""Declared affixes: the tags that they mark, and the stems that they join (Dione et al. 2010)."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from baat.corpus import Lexicon
from baat.corpus.lexicon import Entry
from baat.text import fold

SHORTEST_STEM = 3  # Shorter ones mostly arise by chance, so only a lexicon can vouch for them.


@dataclass(frozen=True)
class Affix:
    form: str
    """Folded, with a hyphen where the stem goes: ``-oon`` or ``ma-``."""
    tags: tuple[str, ...]
    """What a word with this affix can be."""
    stem: tuple[str, ...]
    """What its stem can be."""
    harmony: tuple[str, ...] = ()
    """The vowels of the stems that take this form. Without any, all stems do."""
    vowel: str = "nearest"
    """Which of the stem's vowels decides: the ``first``, the ``last`` or the ``nearest``."""
    beside: tuple[str, ...] = ()
    """The letters of the stem that it may touch, if only some."""
    not_beside: tuple[str, ...] = ()
    meaning: str = ""

    @property
    def is_suffix(self) -> bool:
        return self.form.startswith("-")

    def joined(self, stem: str) -> str:
        return stem + self.form[1:] if self.is_suffix else self.form[:-1] + stem


class Analysis(NamedTuple):
    stem: str
    affix: Affix


@dataclass(frozen=True)
class Morphology:
    affixes: Sequence[Affix] = ()
    vowels: tuple[str, ...] = ()
    """Those that have a harmony class, besides any that affixes name. Others are passed over."""

    def guess(self, word: str) -> tuple[str, ...]:
        """The tags that the word's affixes mark, those of the longest affix first."""
        found = self.analyses(fold([word])[0])
        likely = (affix for stem, affix in found if len(stem) >= SHORTEST_STEM)
        return tuple(dict.fromkeys(tag for affix in likely for tag in affix.tags))

    def analyses(self, folded: str) -> Iterator[Analysis]:
        """Each way to cut one affix off a folded word, the longest first."""
        for size in range(min(self._longest, len(folded) - 1), 0, -1):
            cuts = ("-" + folded[-size:], folded[:-size]), (folded[:size] + "-", folded[size:])
            for form, stem in cuts:
                for affix in self._by_form.get(form, ()):
                    if self.joins(stem, affix):
                        yield Analysis(stem, affix)

    def joins(self, stem: str, affix: Affix) -> bool:
        """Whether the sounds of a folded stem allow this form of the affix."""
        touches = stem.endswith if affix.is_suffix else stem.startswith
        if touches(affix.not_beside) or (affix.beside and not touches(affix.beside)):
            return False
        if not affix.harmony or not (vowels := self._vowel.findall(stem)):
            return True
        last = affix.vowel == "last" or (affix.vowel == "nearest" and affix.is_suffix)
        return vowels[-1 if last else 0] in affix.harmony

    def generate(self, lexicon: Lexicon, refused: Collection[tuple[str, str]] = ()) -> Lexicon:
        """The lexicon, with each word that one affix makes from one of its words as an example."""
        forms = (
            Entry(affix.joined(entry.word), tag, kind="example")
            for entry in lexicon
            for affix in self.affixes
            if entry.kind != "name" and entry.tag in affix.stem and self.joins(entry.word, affix)
            for tag in affix.tags
        )
        # A made-up form must not add readings to a word whose readings are all known.
        wrong = {(word, tag.upper()) for word, tag in refused}
        new = (
            it
            for it in forms
            if it.word not in lexicon.complete and (it.word, it.tag.upper()) not in wrong
        )
        return Lexicon.of([*lexicon, *new])

    def state(self) -> dict[str, Any]:
        return {"affixes": [dict(vars(affix)) for affix in self.affixes], "vowels": self.vowels}

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> "Morphology":
        def frozen(value: Any) -> Any:
            return value if isinstance(value, str) else tuple(value)

        affixes = (Affix(**{key: frozen(it[key]) for key in it}) for it in state["affixes"])
        return cls(tuple(affixes), tuple(state["vowels"]))

    @cached_property
    def _by_form(self) -> dict[str, list[Affix]]:
        found: dict[str, list[Affix]] = {}
        for affix in self.affixes:
            found.setdefault(affix.form, []).append(affix)
        return found

    @cached_property
    def _longest(self) -> int:
        return max(map(len, self._by_form), default=1) - 1

    @cached_property
    def _vowel(self) -> re.Pattern[str]:
        vowels = {*self.vowels, *(vowel for affix in self.affixes for vowel in affix.harmony)}
        return re.compile("|".join(map(re.escape, sorted(vowels, key=len, reverse=True))))
