"""Writing candidates out as text, with their unknown stems filled in."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from baat.array_types import Array
from baat.corpus.morphemes import UNKNOWN, join
from baat.tagging.analysis.glossing.candidates import NONE, Candidates
from baat.tagging.analysis.glossing.inventory import UNKNOWN_STEM, Inventory, Values
from baat.tagging.analysis.glossing.translations import TranslationTable
from baat.tagging.analysis.glossing.unknown_stems import stem_glosses
from baat.tagging.analysis.glossing.words import Words
from baat.text import has_letters

Option = tuple[Values, float]
"""One way to complete a candidate, and its probability if the candidate is right."""


@dataclass(frozen=True)
class Writer:
    words: Words
    candidates: Candidates
    inventory: Inventory
    table: TranslationTable
    weights: Array

    def options(self, chosen: Array, analyses: Array, limit: int) -> list[list[Option]]:
        """The best options for each of the words ``chosen``, with its candidate in ``analyses``."""
        words, candidates = self.words, self.candidates
        is_none = candidates.analyses[analyses] == NONE
        has_stem = (candidates.stem_lengths[analyses] > 0) & ~is_none
        guesses = stem_glosses(
            words, chosen[has_stem], analyses[has_stem], candidates, self.inventory, self.table
        )
        probabilities = guesses.choices.probabilities(self.weights).tolist()
        stems = zip(guesses.stems, pairwise(guesses.choices.offsets.tolist()), strict=True)
        options = []
        for index, (word, row) in enumerate(zip(chosen.tolist(), analyses.tolist(), strict=True)):
            if is_none[index]:
                options.append([self._unsegmented(words.spellings[word])])
            elif not has_stem[index]:
                options.append([(self.values(row), 1.0)])
            else:
                stem, bounds = next(stems)
                totals: Counter[str] = Counter()
                for guess in range(*bounds):
                    totals[guesses.glosses[guess]] += probabilities[guess]
                # The first word of a sentence keeps its capital only if it is glossed as a name.
                common = stem.lower() if word == words.offsets[words.sentence_ids[word]] else stem
                options.append(
                    [
                        (self.values(row, stem if gloss[:1].isupper() else common, gloss), total)
                        for gloss, total in totals.most_common(limit)
                    ]
                )
        return options

    def values(self, row: int, stem: str = "", gloss: str = "") -> Values:
        """Write out a candidate. ``stem`` and ``gloss`` are those of its unknown stem."""
        inventory, offsets = self.inventory, self.candidates.paths.offsets
        if (analysis := self.candidates.analyses[row]) >= 0:
            segments, glosses, categories = inventory.values[analysis]
            return segments, glosses, categories
        ids = self._morphemes[offsets[row] : offsets[row + 1]]
        joins = inventory.joins
        signs = ["=" if joins[left][1] or joins[right][0] else "-" for left, right in pairwise(ids)]
        forms = [inventory.forms[morpheme] for morpheme in ids]
        parts = [inventory.glosses[morpheme] for morpheme in ids]
        kinds = [inventory.categories[morpheme] or UNKNOWN for morpheme in ids]
        if stem:
            at = ids.index(UNKNOWN_STEM)
            before, _, after = ["", *parts, ""][at : at + 3]
            forms[at], parts[at] = stem, gloss or UNKNOWN
            kinds[at] = inventory.stem_category(before, after) or UNKNOWN
        return join(forms, signs), join(parts, signs), join(kinds, signs)

    def _unsegmented(self, spelling: str) -> Option:
        """The analysis of a word that has no candidates. A number is its own gloss.

        So is a punctuation mark, if the gold glosses punctuation.
        """
        if has_letters(spelling):
            return (spelling, UNKNOWN, UNKNOWN), 0.0
        if self.inventory.has_marks or any(map(str.isalnum, spelling)):
            return (spelling, spelling, ""), 1.0
        return ("", "", ""), 1.0

    @cached_property
    def _morphemes(self) -> list[int]:
        morphemes: list[int] = self.inventory.morphemes[self.candidates.paths.allomorphs].tolist()
        return morphemes
