"""The English and French New Testaments of the source pack, in which words are glossed."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np
from scipy import sparse

from baat.alignment.glosses import Vocabulary
from baat.array_types import Array
from baat.corpus import Corpus, Layer, offsets_of
from baat.projection.source import Source, to_smallest_dtype
from baat.storage.container import State

STEPS = 255  # A probability is saved as one byte.


@dataclass(frozen=True, eq=False)
class GlossBible:
    """A New Testament in a gloss language, with what is known about its words."""

    source: Source
    text: Corpus
    """The words of ``source``, with their spellings."""
    vocabulary: Vocabulary
    pivots: Mapping[Source, sparse.csr_array]
    """For some other sources: the probability that each of their words has each gloss.

    A row is a word id of that source, and a column is a word type of ``text``.
    """

    def with_pivots(self, sources: Collection[Source]) -> "GlossBible":
        """Keep only the pivots that are among these sources."""
        pivots = {pivot: table for pivot, table in self.pivots.items() if pivot in sources}
        return replace(self, pivots=pivots)

    def state(self) -> State:
        return {
            "forms": _layer_state(self.text.forms),
            "layers": {name: _layer_state(layer) for name, layer in self.text.layers.items()},
            "vocabulary": asdict(self.vocabulary),
            "pivots": {pivot.name: _table_state(table) for pivot, table in self.pivots.items()},
        }

    @classmethod
    def from_state(cls, state: State, name: str, sources: Sequence[Source]) -> "GlossBible":
        """``name`` is the gloss language, and ``sources`` are those of the same pack."""
        by_name = {source.name: source for source in sources}
        source = by_name[name]
        layers = {layer: _layer(**values) for layer, values in state["layers"].items()}
        text = Corpus(_layer(**state["forms"]), source.side.offsets, layers, verses=source.verses)
        pivots = {by_name[pivot]: _table(**table) for pivot, table in state["pivots"].items()}
        return cls(source, text, Vocabulary(**state["vocabulary"]), pivots)


def sources_of(bibles: Iterable[GlossBible]) -> list[Source]:
    """The sources that a Bible is aligned with to gloss it in these languages."""
    sources = (source for bible in bibles for source in (bible.source, *bible.pivots))
    return list(dict.fromkeys(sources))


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
