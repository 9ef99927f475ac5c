"""``Lexicon``, a tag dictionary: the tags that each word can have, with weights and glosses."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baat.corpus.corpus import Corpus
from baat.corpus.layer import Layer
from baat.corpus.previews import table_html, to_data_frame
from baat.corpus.word_types import word_types
from baat.text import fold

if TYPE_CHECKING:
    from pandas import DataFrame

Kind = Literal["complete", "example", "name"]
KINDS: tuple[Kind, ...] = ("complete", "example", "name")
Words = Mapping[str, Mapping[str, float]]
"""For each word, the weight of each of its tags."""
Gloss = tuple[str, str]
"""A language's code, or ``und`` if it is not known, and a meaning in that language."""


class Entry(NamedTuple):
    """One tag that a word can have. ``kind`` names the part of the ``Lexicon`` that holds it."""

    word: str
    tag: str
    weight: float = 1.0
    kind: Kind = "complete"


class Sense(NamedTuple):
    """One sense of a word or morpheme in a dictionary, spelled as the dictionary spells it."""

    form: str
    """An affix has its hyphen, as in ``-oon``, and a clitic has its ``=``."""
    headword: str
    """The citation form, if the entry has one. ``form`` may be a variant of it."""
    category: str = ""
    glosses: tuple[Gloss, ...] = ()
    spelling: str = ""
    """The right spelling, if people have said that ``form`` is misspelled."""


@dataclass(frozen=True, repr=False)
class Lexicon:
    """Words with their possible tags.

    Words are stored folded (see ``baat.text.fold``), so letter case does not matter. A word's most
    likely tag comes first and has the weight 1.
    """

    complete: Words = field(default_factory=dict)
    """Words with all the tags they can have, as in a tag dictionary or a closed-class list."""
    examples: Words = field(default_factory=dict)
    """Words that can have these tags, and perhaps others."""
    names: Words = field(default_factory=dict)
    """Entries like ``examples``, which apply only where the word is capitalised."""
    glosses: Mapping[tuple[str, str], Sequence[Gloss]] = field(default_factory=dict, compare=False)
    """The meanings of each word and tag. Lexicon files keep them, but models do not."""
    senses: Sequence[Sense] = field(default=(), compare=False)
    """All that a LIFT or Toolbox dictionary has, with its affixes. Models do not keep this."""

    @classmethod
    def of(cls, entries: Iterable[Entry | tuple[str, str]]) -> "Lexicon":
        """Make a lexicon from entries, or from pairs of a word and a tag.

        If an entry is repeated, its highest weight is used.
        """
        all_entries = (Entry(*fields) for fields in entries)
        weighted = [entry for entry in all_entries if entry.weight > 0]
        words = fold([entry.word for entry in weighted])
        parts: dict[Kind, dict[str, dict[str, float]]] = {kind: {} for kind in KINDS}
        for word, entry in zip(words, weighted, strict=True):
            tags = parts[entry.kind].setdefault(word, {})
            tags[entry.tag] = max(entry.weight, tags.get(entry.tag, 0))
        for kind in KINDS:
            parts[kind] = {word: _ranked(tags) for word, tags in parts[kind].items()}
        return cls(parts["complete"], parts["example"], parts["name"])

    @classmethod
    def from_corpus(cls, gold: Corpus) -> "Lexicon":
        """The tag dictionary of a tagged corpus, weighted by frequency."""
        counts = Counter(zip(word_types(gold).tolist(), gold.tags.tolist(), strict=True))
        return cls.of(Entry(word, tag, count) for (word, tag), count in counts.items() if tag)

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> "Lexicon":
        """The reverse of ``state``."""
        return cls.of(cls(*(state[kind] for kind in KINDS)))

    def state(self) -> dict[str, Any]:
        """The entries as JSON values, to be stored in a model."""
        return dict(zip(KINDS, self._parts, strict=True))

    def __or__(self, other: "Lexicon") -> "Lexicon":
        """Each word with the tags and glosses that it has in either."""
        return Lexicon.merge([self, other])

    @classmethod
    def merge(cls, parts: Sequence["Lexicon"]) -> "Lexicon":
        """One lexicon with the entries and glosses of all the parts."""
        merged = cls.of(entry for part in parts for entry in part)
        merged = replace(merged, senses=[sense for part in parts for sense in part.senses])
        return merged.with_glosses(glossed for part in parts for glossed in part.glosses.items())

    def with_glosses(self, glosses: Iterable[tuple[tuple[str, str], Sequence[Gloss]]]) -> "Lexicon":
        """A copy that has only these glosses. Each is given as ``((word, tag), meanings)``."""
        senses = [(sense, meanings) for sense, meanings in glosses if meanings]
        words = fold([word for (word, _tag), _meanings in senses])
        merged: dict[tuple[str, str], dict[Gloss, None]] = {}
        for word, ((_word, tag), meanings) in zip(words, senses, strict=True):
            merged.setdefault((word, tag), {}).update(dict.fromkeys(meanings))
        return replace(self, glosses={sense: tuple(meanings) for sense, meanings in merged.items()})

    def glosses_of(self, entry: Entry) -> dict[str, str]:
        """The entry's meanings in each language, separated by semicolons."""
        meanings: dict[str, list[str]] = {}
        for language, meaning in self.glosses.get((entry.word, entry.tag), ()):
            meanings.setdefault(language, []).append(meaning)
        return {language: "; ".join(texts) for language, texts in meanings.items()}

    def overruled_by(self, newer: "Lexicon") -> "Lexicon":
        """Merge with a newer lexicon, whose complete entries replace those for the same word."""
        older = [entry for entry in self if entry.word not in newer.complete]
        return Lexicon.of([*older, *newer])

    def __iter__(self) -> Iterator[Entry]:
        for kind, part in zip(KINDS, self._parts, strict=True):
            for word, tags in part.items():
                yield from (Entry(word, tag, weight, kind) for tag, weight in tags.items())

    def __len__(self) -> int:
        return len(self.words)

    def __repr__(self) -> str:
        return f"<Lexicon of {len(self):,} words>"

    def _repr_html_(self) -> str:
        return table_html(f"Lexicon of {len(self):,} words", lexicon_rows(self))

    def to_pandas(self) -> "DataFrame":
        """A row for each word and tag, with its ``weight``, ``kind`` and glosses."""
        return to_data_frame(lexicon_rows(self))

    @cached_property
    def words(self) -> Sequence[str]:
        return sorted({word for part in self._parts for word in part})

    @cached_property
    def tags(self) -> Sequence[str]:
        return sorted({tag for part in self._parts for tags in part.values() for tag in tags})

    def readings(self, word: str) -> tuple[str, ...]:
        """The tags of a word as it is written in a text, the likeliest first."""
        return tuple(_ranked(self._weights(word, fold([word])[0])))

    def spelling(self, folded: str) -> str:
        """How to show a folded word: it gets a capital if it is listed only as a name."""
        common = folded in self.complete or folded in self.examples
        return folded if common else folded.capitalize()

    def arrays(
        self, forms: Layer, tags: Sequence[str]
    ) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """The lexicon as arrays, with a row for each of ``forms.values``.

        The first array has the probability of each tag, and its shape is (forms, tags). A row sums
        to 1, or to 0 if the word has none of ``tags``. The second array says whether the word's
        entry is complete. Index both with ``forms.ids`` to get a row for each word.
        """
        columns = {tag: column for column, tag in enumerate(tags)}
        probabilities = np.zeros((len(forms.values), len(tags)), np.float32)
        folded = fold(forms.values)
        for row, (form, word) in enumerate(zip(forms.values, folded, strict=True)):
            for tag, weight in self._weights(form, word).items():
                if tag in columns:
                    probabilities[row, columns[tag]] = weight
        totals = probabilities.sum(axis=1)
        is_complete = np.array([word in self.complete for word in folded], np.bool_)
        probabilities /= np.where(totals, totals, 1)[:, None]
        return probabilities, is_complete & (totals > 0)

    @property
    def _parts(self) -> tuple[Words, Words, Words]:
        return self.complete, self.examples, self.names

    def _weights(self, form: str, word: str) -> dict[str, float]:
        """The weight of each tag of a word. ``form`` is as written, and ``word`` is folded."""
        # A script without capitals has no form in lower case, so names always apply in it.
        names = {} if form[:1].islower() else self.names.get(word, {})
        return {**self.examples.get(word, {}), **names, **self.complete.get(word, {})}


def lexicon_rows(lexicon: Lexicon) -> list[tuple[str | float, ...]]:
    """A header and the entries, with a column for each language that there are glosses in."""
    codes = sorted({code for glosses in lexicon.glosses.values() for code, _meaning in glosses})
    headings = ["gloss" if code == "und" else f"gloss ({code})" for code in codes]
    rows: list[tuple[str | float, ...]] = [("word", "tag", "weight", "kind", *headings)]
    for entry in sorted(lexicon):
        glosses = lexicon.glosses_of(entry)
        cells = (glosses.get(code, "") for code in codes)
        rows.append((entry.word, entry.tag, float(f"{entry.weight:.3g}"), entry.kind, *cells))
    return rows


def _ranked(tags: Mapping[str, float]) -> dict[str, float]:
    """The tags in order of falling weight, scaled so that the highest weight is 1."""
    top = max(tags.values(), default=1)
    return {tag: tags[tag] / top for tag in sorted(tags, key=lambda tag: (-tags[tag], tag))}
