"""``Inventory``: the morphemes, allomorphs and analyses that the gold and a dictionary contain."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from baat.array_types import Array
from baat.corpus import Layer
from baat.corpus.arrays import offsets_of
from baat.corpus.morphemes import BOUNDARIES, UNKNOWN, Morpheme, boundaries, morphemes_of
from baat.storage.container import State
from baat.tagging.analysis.glossing.allomorphs import align, apply_rules, learn_rules
from baat.tagging.analysis.glossing.ranker import combine, keys_of
from baat.tagging.analysis.glossing.translations import Texts
from baat.text import fold, has_letters

PREFIX, STEM, SUFFIX = range(3)
UNKNOWN_STEM = 0
"""The id of the morpheme, and of the allomorph, that stands for any stem that is not known."""
MAX_LETTERS = 60
"""A longer word, such as a web address, is not segmented."""

Values = tuple[str, str, str]
"""The segmentation, the gloss and the categories of a word."""


@dataclass(frozen=True)
class Inventory:
    """Three tables. Each field is a column, and a row's number is its id.

    A morpheme is a form with one gloss, so homonyms are different morphemes.
    """

    # Morphemes
    forms: Sequence[str]
    glosses: Sequence[str]
    categories: Sequence[str]
    roles: Array
    """``PREFIX``, ``STEM`` or ``SUFFIX``."""
    is_clitic: Array
    in_dictionary: Array

    # Allomorphs
    spellings: Sequence[str]
    morphemes: Array
    rule_probabilities: Array
    """How likely the spelling is before it is seen: 1 if it is the morpheme's own form."""

    # The analyses of the gold
    words: Sequence[str]
    """The word type that has the analysis."""
    values: Sequence[Sequence[str]]
    counts: Array
    allomorphs: Array
    offsets: Array
    """Analysis ``a`` consists of ``allomorphs[offsets[a]:offsets[a + 1]]``."""

    @classmethod
    def of(
        cls, analyses: dict[tuple[str, Values], int], entries: Sequence[Morpheme]
    ) -> "Inventory":
        """Collect the counted analyses of word types, and the entries of a dictionary."""
        parts = [_morphemes(word, values) for word, values in analyses]
        table = _MorphemeTable(parts, [values[0] for _, values in analyses], entries)
        folded = [form.strip("*") for form in fold([form for form, _ in table.ids])]
        pieces = []
        for (word, _), morphemes in zip(analyses, parts, strict=True):
            ids = [table.ids[morpheme[:2]] for morpheme in morphemes]
            spellings = align(word[:MAX_LETTERS], [folded[index][:MAX_LETTERS] for index in ids])
            pieces.append(list(zip(spellings, ids, strict=True)))
        allomorphs = dict.fromkeys(
            [("", UNKNOWN_STEM), *(piece for row in pieces for piece in row)], 0.0
        )
        rules = learn_rules((folded[morpheme], spelling) for spelling, morpheme in allomorphs)
        for morpheme, form in enumerate(folded):
            for spelling, probability in apply_rules(form, rules) if has_letters(form) else ():
                allomorphs[spelling, morpheme] = max(
                    probability, allomorphs.get((spelling, morpheme), 0)
                )
        allomorph_ids = {allomorph: row for row, allomorph in enumerate(allomorphs)}
        return cls(
            forms=[form for form, _ in table.ids],
            glosses=[gloss for _, gloss in table.ids],
            categories=[_commonest(votes, "") for votes in table.categories],
            roles=np.array([_commonest(votes, STEM) for votes in table.roles], np.int8),
            is_clitic=np.array([_commonest(votes, "-") == "=" for votes in table.signs]),
            in_dictionary=np.isin(np.arange(len(table.ids)), table.listed),
            spellings=[spelling for spelling, _ in allomorphs],
            morphemes=np.array([morpheme for _, morpheme in allomorphs], np.int32),
            rule_probabilities=np.array(list(allomorphs.values()), np.float32),
            words=[word for word, _ in analyses],
            values=[values for _, values in analyses],
            counts=np.array(list(analyses.values()), np.int32),
            allomorphs=np.array(
                [allomorph_ids[piece] for row in pieces for piece in row], np.int32
            ),
            offsets=offsets_of(list(map(len, pieces))),
        )

    def analyses(self) -> Iterator[tuple[tuple[str, Values], int]]:
        """The counted analyses that it was made from."""
        for word, (segments, gloss, categories), count in zip(
            self.words, self.values, self.counts.tolist(), strict=True
        ):
            yield (word, (segments, gloss, categories)), count

    def entries(self) -> Iterator[Morpheme]:
        """The entries of the dictionary that it was made from."""
        for row in np.flatnonzero(self.in_dictionary).tolist():
            sign, role = "=" if self.is_clitic[row] else "-", self.roles[row]
            form = sign * int(role == SUFFIX) + self.forms[row] + sign * int(role == PREFIX)
            yield Morpheme(form, self.glosses[row], self.categories[row])

    def state(self) -> State:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def gloss_layer(self) -> Layer:
        """The gloss of each morpheme."""
        return Layer.of(self.glosses)

    @cached_property
    def is_single(self) -> Array:
        """Which morphemes can be part of a new word: not those that are really several."""
        pairs = zip(self.forms, self.glosses, strict=True)
        return np.array([bool(form) and not boundaries(f"{form} {gloss}") for form, gloss in pairs])

    def stem_category(self, before: str, after: str) -> str:
        """The usual category of a stem between two glosses. The edge of the word is ""."""
        categories = self._stem_categories
        return categories.get((before, after)) or categories.get(("", ""), "")

    @cached_property
    def _stem_categories(self) -> dict[tuple[str, str], str]:
        if not any(self.categories):
            return {}
        morphemes = self.morphemes[self.allomorphs]
        glosses = np.insert(np.array(self.glosses, object)[morphemes], self.offsets, "")
        morphemes = np.insert(morphemes, self.offsets, UNKNOWN_STEM)
        categories = np.array(self.categories, object)[morphemes]
        stems = np.flatnonzero((self.roles[morphemes] == STEM) & (categories != ""))
        counts = Counter(
            zip(glosses[stems - 1], glosses[stems + 1], categories[stems], strict=True)
        )
        return {key[:2]: key[2] for key, _ in reversed(counts.most_common())}

    @cached_property
    def has_marks(self) -> bool:
        """Whether the gold analyses punctuation."""
        return any(not any(map(str.isalnum, word)) for word in self.words)

    @cached_property
    def has_capital(self) -> Array:
        """Which morphemes have a gloss like a name, such as ``Baku`` but not ``PST``."""
        return self.gloss_layer.where(lambda gloss: gloss[:1].isupper() and gloss[1:].islower())

    @cached_property
    def gloss_texts(self) -> Texts:
        """The words of each of ``gloss_layer.values``."""
        return Texts.of(self.gloss_layer.values)

    @cached_property
    def gloss_keys(self) -> Array:
        return keys_of(self.glosses)

    @cached_property
    def morpheme_keys(self) -> Array:
        return combine(keys_of(self.forms), self.gloss_keys)

    @cached_property
    def allomorph_keys(self) -> Array:
        return combine(keys_of(self.spellings), self.morpheme_keys[self.morphemes])

    @cached_property
    def category_keys(self) -> Array:
        """An affix's gloss says more than its category, and a stem's says too much."""
        return np.where(self.roles == STEM, keys_of(self.categories), self.gloss_keys)

    @cached_property
    def joins(self) -> list[tuple[bool, bool]]:
        """For each morpheme, whether it has ``=`` before it, and whether after it."""
        before, after = (self.is_clitic & (self.roles == role) for role in (SUFFIX, PREFIX))
        return list(zip(before.tolist(), after.tolist(), strict=True))

    @cached_property
    def word_layer(self) -> Layer:
        """The word type of each analysis."""
        return Layer.of(self.words)

    @cached_property
    def word_ids(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.word_layer.values)}

    @cached_property
    def spelling_lengths(self) -> Array:
        return np.array(list(map(len, self.spellings)), np.int64)


class _MorphemeTable:
    """Numbers the morphemes, and counts the category, role and sign of each occurrence."""

    def __init__(
        self, words: list[list[Morpheme]], segmentations: list[str], entries: Sequence[Morpheme]
    ) -> None:
        self.ids: dict[tuple[str, ...], int] = {}
        self.categories: list[list[str]] = []
        self.roles: list[list[int]] = []
        self.signs: list[list[str]] = []
        self._add(Morpheme("", UNKNOWN), STEM, "-")
        counts = Counter(morpheme.gloss for word in words for morpheme in word)
        for word, segments in zip(words, segmentations, strict=True):
            # Affixes recur in many words, so the stem is the morpheme with the rarest gloss.
            ranks = [
                (counts[part.gloss] * (part.gloss != UNKNOWN), -len(part.form)) for part in word
            ]
            stem = ranks.index(min(ranks))
            signs = [*boundaries(segments), "-"]
            signs.insert(stem, "-")  # An affix has the sign that is on the side of the stem.
            for position, morpheme in enumerate(word):
                role = PREFIX if position < stem else SUFFIX if position > stem else STEM
                self._add(morpheme, role, signs[position])
        self.listed = []
        names = self._category_names(entries)
        for form, gloss, category in entries:
            role = SUFFIX if form[0] in BOUNDARIES else PREFIX if form[-1] in BOUNDARIES else STEM
            bare = Morpheme(form.strip(BOUNDARIES), gloss, names.get(category, ""))
            self.listed.append(self._add(bare, role, "=" if "=" in form else "-"))

    def _category_names(self, entries: Sequence[Morpheme]) -> dict[str, str]:
        """The gold's name for each category of the dictionary, such as ``n`` for ``Noun``."""
        own = {category for votes in self.categories for category in votes}
        shared: dict[str, list[str]] = {entry.category: [] for entry in entries}
        for form, gloss, category in entries:
            shared[category] += self.categories[self.ids.get((form.strip(BOUNDARIES), gloss), 0)]
        return {
            name: name if name in own or not own or not name else _commonest(votes, "")
            for name, votes in shared.items()
        }

    def _add(self, morpheme: Morpheme, role: int, sign: str) -> int:
        row = self.ids.setdefault(morpheme[:2], len(self.ids))
        if row == len(self.roles):
            self.categories.append([])
            self.roles.append([])
            self.signs.append([])
        self.categories[row] += [morpheme.category] if morpheme.category else []
        self.roles[row].append(role)
        self.signs[row].append(sign)
        return row


def _morphemes(word: str, values: Values) -> list[Morpheme]:
    """The morphemes of an analysis. If its glosses do not match its parts, the word is one part."""
    segments, gloss, categories = values
    morphemes = morphemes_of(segments, gloss, categories)
    if not gloss:  # Without glosses, the models of glosses count the morphemes themselves.
        return [morpheme._replace(gloss=morpheme.form) for morpheme in morphemes]
    if not any(morpheme.gloss for morpheme in morphemes):
        return [Morpheme(segments or word, gloss, categories)]
    return morphemes


def _commonest(votes: list[Any], default: Any) -> Any:
    return Counter(votes).most_common(1)[0][0] if len(votes) > 1 else votes[0] if votes else default
