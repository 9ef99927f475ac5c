"""What is known of words apart from any sentence: the tags that they can have."""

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
Gloss = tuple[str, str]
"""A language's code, or ``und`` if it is not known, and a meaning in that language."""


class Entry(NamedTuple):
    word: str
    tag: str
    weight: float = 1.0
    kind: Kind = "complete"


@dataclass(frozen=True, repr=False)
class Lexicon:
    """Folded words with their tags. A word's likeliest tag has the weight 1, and comes first."""

    complete: Words = field(default_factory=dict)
    """Words with all the tags they can have, as in a tag dictionary or a closed-class list."""
    examples: Words = field(default_factory=dict)
    """Words that can have these tags, and perhaps others."""
    names: Words = field(default_factory=dict)
    """Examples that hold only where the word is capitalised."""
    glosses: Mapping[tuple[str, str], Sequence[Gloss]] = field(default_factory=dict, compare=False)
    """By word and tag. They go from file to file, and no model stores them."""

    @classmethod
    def of(cls, entries: Iterable[Entry | tuple[str, str]]) -> "Lexicon":
        """From entries, or pairs of a word and a tag. Of repeated ones the heaviest counts."""
        listed = [entry for it in entries if (entry := Entry(*it)).weight > 0]
        parts: dict[Kind, dict[str, dict[str, float]]] = {kind: {} for kind in KINDS}
        for word, entry in zip(fold([it.word for it in listed]), listed, strict=True):
            tags = parts[entry.kind].setdefault(word, {})
            tags[entry.tag] = max(entry.weight, tags.get(entry.tag, 0))
        complete, examples, names = (
            {word: _ranked(tags) for word, tags in part.items()} for part in parts.values()
        )
        return cls(complete, examples, names)

    @classmethod
    def from_corpus(cls, gold: Corpus) -> "Lexicon":
        """The tag dictionary of a tagged corpus, weighted by frequency."""
        counts = Counter(zip(word_types(gold).tolist(), gold.tags.tolist(), strict=True))
        return cls.of(Entry(word, tag, count) for (word, tag), count in counts.items() if tag)

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> "Lexicon":
        return cls.of(cls(*(state[kind] for kind in KINDS)))

    def state(self) -> dict[str, Any]:
        return dict(zip(KINDS, self._parts, strict=True))

    def __or__(self, other: "Lexicon") -> "Lexicon":
        """Each word with the tags and glosses that it has in either."""
        return Lexicon.merge([self, other])

    @classmethod
    def merge(cls, parts: Sequence["Lexicon"]) -> "Lexicon":
        merged = cls.of(entry for part in parts for entry in part)
        return merged.with_glosses(glossed for part in parts for glossed in part.glosses.items())

    def with_glosses(self, glosses: Iterable[tuple[tuple[str, str], Sequence[Gloss]]]) -> "Lexicon":
        """With these glosses, each under its word and tag, in place of any others."""
        listed = [(sense, meanings) for sense, meanings in glosses if meanings]
        words = fold([word for (word, _tag), _meanings in listed])
        found: dict[tuple[str, str], dict[Gloss, None]] = {}
        for word, ((_word, tag), meanings) in zip(words, listed, strict=True):
            found.setdefault((word, tag), {}).update(dict.fromkeys(meanings))
        return replace(self, glosses={sense: tuple(meanings) for sense, meanings in found.items()})

    def glosses_of(self, entry: Entry) -> dict[str, str]:
        """By language. Semicolons part the meanings."""
        meanings: dict[str, list[str]] = {}
        for language, meaning in self.glosses.get((entry.word, entry.tag), ()):
            meanings.setdefault(language, []).append(meaning)
        return {language: "; ".join(texts) for language, texts in meanings.items()}

    def overruled_by(self, newer: "Lexicon") -> "Lexicon":
        """Both, but where the newer one has a complete entry, only that."""
        return Lexicon.of([*(it for it in self if it.word not in newer.complete), *newer])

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
        """With a capital if the word is only a name."""
        common = folded in self.complete or folded in self.examples
        return folded if common else folded.capitalize()

    def arrays(
        self, forms: Layer, tags: Sequence[str]
    ) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """For each of ``forms.values``, the share of each tag, and whether there is no other.

        A row sums to 1, or to 0 if the word has none of ``tags``. Index both with ``forms.ids``.
        """
        columns = {tag: column for column, tag in enumerate(tags)}
        shares = np.zeros((len(forms.values), len(tags)), np.float32)
        folded = fold(forms.values)
        for row, (form, word) in enumerate(zip(forms.values, folded, strict=True)):
            for tag, weight in self._weights(form, word).items():
                if tag in columns:
                    shares[row, columns[tag]] = weight
        totals = shares.sum(axis=1)
        complete = np.array([word in self.complete for word in folded], np.bool_)
        shares /= np.where(totals, totals, 1)[:, None]
        return shares, complete & (totals > 0)

    @property
    def _parts(self) -> tuple[Words, Words, Words]:
        return self.complete, self.examples, self.names

    def _weights(self, form: str, word: str) -> dict[str, float]:
        # A script without capitals has no form in lower case, so names hold everywhere in it.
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
    top = max(tags.values(), default=1)
    return {tag: tags[tag] / top for tag in sorted(tags, key=lambda tag: (-tags[tag], tag))}
