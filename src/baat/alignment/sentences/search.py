"""Coarse-to-fine search for the beads of a segment.

A long segment is first aligned in blocks of sentences, recursively. Each finer level is searched
only in a band around the path of the coarser level.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from baat.alignment.sentences import lattice, scoring
from baat.alignment.sentences.band import Band
from baat.alignment.sentences.bead_model import LONGEST, SHAPES, BeadModel
from baat.alignment.sentences.segments import Segment
from baat.alignment.sentences.texts import Text
from baat.alignment.sentences.translation_model import Expectations
from baat.array_types import Array
from baat.threads import in_threads

BLOCK = 6
"""The number of sentences in a block, and of blocks in a block of the next coarser level."""
FULL_SEARCH_SIZE = 100
"""The whole lattice is searched if the shorter side has at most this many sentences or blocks."""
PAIRING_BONUS = 1.0
"""This is added to the log odds of a paired bead in the first round, and of a pair of blocks.

The evidence is weak in both cases. Without the bonus, a whole text could be taken for a missing
section.
"""
LONG_SEGMENT = 2_000
"""With more sentences than this, the band is drawn around the previous round's confident nodes."""
NARROW_MARGIN = 3
"""The margin of a band around a path of the same level."""
MARGIN = 6
"""The margin of a band around a path of the coarser level."""
WIDER_MARGINS = (16, 48)
"""The margins that are tried in turn where a path touches the edge of its band."""


@dataclass(frozen=True)
class Search:
    """The search of one round. Each tuple or list has the source first and the target second."""

    texts: tuple[Text, Text]
    expected: list[Expectations]
    model: BeadModel
    unpaired: list[Array]
    """Whether a person confirmed that each sentence has no translation."""
    confident_nodes: Array
    """The nodes between confident beads of the previous round."""
    is_first_round: bool
    """Whether this is the first round, in which nothing is yet learned from the documents."""
    threads: int | None

    @cached_property
    def _runs(self) -> list[Array]:
        """The run statistics of each whole side, as one segment may have too few sentences."""
        runs = []
        for side, (text, unpaired) in enumerate(zip(self.texts, self.unpaired, strict=True)):
            letters = text.letters[text.side.offsets][: len(unpaired) + 1]
            runs.append(self.model.run_statistics(side, letters, self.model.joins[side], unpaired))
        return runs

    def beads(self, segment: Segment) -> tuple[Array, Array]:
        """Return the segment's beads, of shape (beads, 4), and the confidence of each."""
        size = segment.stop - segment.start
        if segment.fixed:
            nodes = np.stack([0 * size, size])
            confidence = np.ones(1)
        elif size.all():
            nodes, confidence = self._best_path(segment, 1)
            confidence *= self.model.in_order_rate
        else:
            # One side is empty, so each sentence of the other is an unpaired bead.
            nodes = np.minimum(np.arange(size.max() + 1)[:, None], size)
            confidence = np.ones(size.max())
        nodes = nodes + segment.start
        return np.stack([nodes[:-1], nodes[1:]], 2).reshape(-1, 4), confidence

    def _best_path(self, segment: Segment, block: int) -> lattice.Path:
        """Return the best path through blocks of ``block`` sentences. Widen the band if needed."""
        band = self._band(segment, block)
        path = self._search_band(band, segment, block)
        for margin in WIDER_MARGINS:
            rows = band.rows_at_edge(path.nodes)
            if not len(rows):
                break
            wide = Band.around(path.nodes, margin)
            band = Band.around(path.nodes, NARROW_MARGIN).widened(wide, rows, 4 * margin)
            path = self._search_band(band, segment, block)
        return path

    def _band(self, segment: Segment, block: int) -> Band:
        """Choose the band in which to search at this level."""
        size = -((segment.start - segment.stop) // block)  # In blocks, rounded up.
        corners = np.stack([0 * size, size])
        if size.min() <= FULL_SEARCH_SIZE:
            return Band.around(corners, 0)
        if block == 1 and size.min() > LONG_SEGMENT:
            nodes = self.confident_nodes - segment.start
            inside = nodes[((nodes > 0) & (nodes < size)).all(1)]
            band = Band.around(np.insert(corners, 1, inside, 0), NARROW_MARGIN)
            if band.size < 2 * MARGIN * size.sum():
                return band
        coarse = self._best_path(segment, block * BLOCK).nodes
        return Band.around(np.minimum(coarse * BLOCK, size), MARGIN)

    def _search_band(self, band: Band, segment: Segment, block: int) -> lattice.Path:
        """Score every bead in the band, and return the best path."""
        model = self.model
        single = block == 1
        if not single:
            longest = 2
        elif self.is_first_round:
            longest = 3
        else:
            longest = LONGEST
        # For each side, the sentence at which each block starts, and then the end of the last.
        cuts = [
            np.append(np.arange(start, stop, block), stop)
            for start, stop in zip(segment.start, segment.stop, strict=True)
        ]
        tokens = [text.side.offsets[cut] for text, cut in zip(self.texts, cuts, strict=True)]
        bands = band, band.transposed()

        def score_words(side: int) -> tuple[Array, Array]:
            expected = self.expected[side]
            offsets = tokens[side]
            other = self.texts[1 - side]
            if not single:
                expected = scoring.without_common_classes(expected, offsets, other, block)
                offsets = offsets - offsets[0]
            return scoring.word_scores(
                expected, offsets, tokens[1 - side], other, bands[side], longest
            )

        threads = self.threads if band.size > FULL_SEARCH_SIZE * MARGIN else 1
        (source_words, source_origin), (target_words, target_origin) = in_threads(
            score_words, (0, 1), threads
        )
        # The statistics of joins and endings apply to single sentences, and not to blocks.
        runs = []
        endings = []
        skips = []
        for side, (text, cut) in enumerate(zip(self.texts, cuts, strict=True)):
            last = cut[1:] - 1
            letters = text.letters[tokens[side]]
            zeros = np.zeros(len(last))
            if single:
                runs.append(self._runs[side][cut])
            else:
                runs.append(model.run_statistics(side, letters, zeros, zeros))
            endings.append(text.endings[last])
            skips.append(np.where(self.unpaired[side][last], 0, model.skips[side][last]))
        shapes = SHAPES[SHAPES.max(1) <= longest]
        scores = np.full((band.size, len(shapes)), lattice.NEVER, np.float32)
        bonus = PAIRING_BONUS if self.is_first_round else 0.0
        if not single:
            bonus += PAIRING_BONUS
        priors = model.shapes + bonus * SHAPES.min(1)
        ending_odds = model.endings if single else np.zeros_like(model.endings)
        scoring.score_beads(
            band.low,
            band.high,
            band.origin,
            shapes,
            priors,
            source_words,
            source_origin,
            target_words,
            target_origin,
            runs[0],
            runs[1],
            endings[0],
            endings[1],
            ending_odds,
            scores,
        )
        del source_words, target_words  # This frees their memory for the lattice.
        return lattice.search(band, shapes, scores, (skips[0], skips[1]))
