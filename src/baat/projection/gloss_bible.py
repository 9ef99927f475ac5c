"""The English and French New Testaments of the source pack, in which words are glossed."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from baat.alignment.glosses import Vocabulary
from baat.corpus import Corpus, Layer, offsets_of
from baat.jit import Array
from baat.projection.source import to_smallest_dtype
from baat.storage.container import State

STEPS = 255  # A probability is saved as one byte.


@dataclass(frozen=True, eq=False)
class GlossBible:
    """A New Testament in a gloss language, with what is known about its words."""

    text: Corpus
    vocabulary: Vocabulary
    pivots: Mapping[str, sparse.csr_array]
    """For some other sources, by name: the probability that each word has each gloss.

    A row is a word id of that source, and a column is a word type of ``text``.
    """

    @cached_property
    def _verse_texts(self) -> list[str]:
        return self.text.texts()

    def passage(self, first: int, last: int) -> str:
        """The text of the verses from one reference to another, or "" if this Bible lacks them."""
        assert self.text.verses is not None
        starts, ends = self.text.verses.T
        verses = np.flatnonzero((starts <= last) & (ends >= first))
        return " ".join(self._verse_texts[verse] for verse in verses.tolist())

    def state(self) -> State:
        assert self.text.verses is not None
        return {
            "forms": _layer_state(self.text.forms),
            "layers": {name: _layer_state(layer) for name, layer in self.text.layers.items()},
            "lengths": to_smallest_dtype(self.text.lengths),
            "verses": np.diff(self.text.verses, axis=0, prepend=0).astype(np.int32),
            "vocabulary": asdict(self.vocabulary),
            "pivots": {name: _table_state(table) for name, table in self.pivots.items()},
        }

    @classmethod
    def from_state(cls, state: State) -> "GlossBible":
        text = Corpus(
            _layer(**state["forms"]),
            offsets_of(state["lengths"]),
            {name: _layer(**layer) for name, layer in state["layers"].items()},
            verses=np.cumsum(state["verses"], axis=0, dtype=np.int32),
        )
        pivots = {name: _table(**table) for name, table in state["pivots"].items()}
        return cls(text, Vocabulary(**state["vocabulary"]), pivots)


def _layer_state(layer: Layer) -> State:
    return {"values": list(layer.values), "ids": to_smallest_dtype(layer.ids)}


def _layer(values: list[str], ids: Array) -> Layer:
    if ids.max(initial=0) >= len(values):
        raise ValueError("an id has no value")
    return Layer(values, ids.astype(np.int32))


def _table_state(table: sparse.csr_array) -> State:
    return {
        "sizes": to_smallest_dtype(np.diff(table.indptr)),
        "columns": to_smallest_dtype(table.indices),
        "steps": np.round(table.data * STEPS).astype(np.uint8),
        "width": table.shape[1],
    }


def _table(sizes: Array, columns: Array, steps: Array, width: int) -> sparse.csr_array:
    table = sparse.csr_array((steps / STEPS, columns, offsets_of(sizes)), (len(sizes), width))
    table.check_format()
    return table
