"""The sentence aligner, which needs no dictionary and learns by self-training.

A bead is a run of source sentences with the run of target sentences that translates it (Gale and
Church, 1993). The first round finds beads from lengths, spellings and any known translations. Each
later round learns word translations (``translation_model``) and the statistics of beads
(``bead_model``) from the previous round, and then searches again (``search``).

Inside this package, beads are arrays of shape (beads, 4). The columns are source start, source
stop, target start and target stop, in sentences counted through all documents.
"""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from baat.alignment.sentences.bead_model import BeadModel, guess_ratio
from baat.alignment.sentences.search import Search
from baat.alignment.sentences.segments import DocumentPair, Segment
from baat.alignment.sentences.texts import Text, prepare
from baat.alignment.sentences.translation_model import (
    BestLinks,
    Expectations,
    expected_translations,
    link_words,
)
from baat.array_types import Array
from baat.corpus.arrays import offsets_of
from baat.corpus.beads import CONFIDENT, Bead
from baat.progress import silence, track
from baat.threads import in_threads

TRAINING_CONFIDENCE = 0.5
"""Word translations are learned only from beads with a higher confidence than this."""
MAX_ROUNDS = 6
"""The greatest number of rounds."""
MANY_PAIRS = 3_000
"""At least three rounds are run, or two if there are more training pairs than this."""
MIN_GROWTH = 1.1
"""The rounds end when the number of paired beads grows by no more than this factor."""


def align_sentences(
    source: Sequence[str],
    target: Sequence[str],
    *,
    anchors: Iterable[Bead] = (),
    known: Iterable[Sequence[str]] = (),
    threads: int | None = None,
) -> list[Bead]:
    """Return beads in reading order. Every sentence is in exactly one bead.

    ``anchors`` are beads that a person confirmed. They are returned with confidence 1, and the rest
    is aligned around them. ``known`` has pairs of words or sentences that translate each other,
    with the source language first.
    """
    return align_documents([(source, target)], anchors=[anchors], known=known, threads=threads)[0]


def align_documents(
    documents: Sequence[tuple[Sequence[str], Sequence[str]]],
    *,
    anchors: Sequence[Iterable[Bead]] | None = None,
    known: Iterable[Sequence[str]] = (),
    threads: int | None = None,
) -> list[list[Bead]]:
    """Do what ``align_sentences`` does for many pairs of documents, and learn from all together."""
    if not documents:
        return []
    anchors = anchors or [()] * len(documents)
    document_pairs = [
        DocumentPair(sides, beads) for sides, beads in zip(documents, anchors, strict=True)
    ]
    # The documents of each language are joined into one text. Row d of `origins` has the first
    # source and target sentence of document d, and the last row has the numbers of sentences.
    source_origins = offsets_of([len(pair.numbers[0]) for pair in document_pairs])
    target_origins = offsets_of([len(pair.numbers[1]) for pair in document_pairs])
    origins = np.stack([source_origins, target_origins], 1)
    segments = [
        pair.segments(origin) for pair, origin in zip(document_pairs, origins, strict=False)
    ]
    unpaired = [
        np.array([flag for pair in document_pairs for flag in pair.unpaired[0]], bool),
        np.array([flag for pair in document_pairs for flag in pair.unpaired[1]], bool),
    ]
    source = [line for pair in document_pairs for line in pair.sentences(0)]
    target = [line for pair in document_pairs for line in pair.sentences(1)]
    known = list(known)
    texts = prepare(source, target, known)
    all_segments = list(chain.from_iterable(segments))
    results = _self_train(texts, origins[-1], unpaired, all_segments, threads)

    beads, confidence = _concatenated(results)
    first_beads = offsets_of([len(rows) for rows, _ in results])  # For each segment.
    first_segments = offsets_of(list(map(len, segments)))  # For each document.
    bounds = first_beads[first_segments]
    alignments = []
    for number, pair in enumerate(document_pairs):
        rows = slice(bounds[number], bounds[number + 1])
        alignments.append(pair.beads(beads[rows] - origins[number].repeat(2), confidence[rows]))
    return alignments


def _self_train(
    texts: tuple[Text, Text],
    sentence_counts: Array,
    unpaired: list[Array],
    segments: Sequence[Segment],
    threads: int | None,
) -> list[tuple[Array, Array]]:
    """Learn and search in turn. Return each segment's beads and confidences from the last round.

    ``sentence_counts`` has the number of sentences to align on each side.
    """
    best_links = BestLinks.none(texts[0]), BestLinks.none(texts[1])
    # The known translations follow the documents in each text. They are the first training pairs.
    known_count = len(texts[0].side) - sentence_counts[0]
    training_pairs = sentence_counts.repeat(2) + np.arange(known_count)[:, None] + [0, 1, 0, 1]
    beads = training_pairs[:0]
    confidence = np.zeros(0)
    ratio = guess_ratio(texts, sentence_counts)
    previous_count = 0

    def translations_of(side: int) -> Expectations:
        return expected_translations(texts[side], texts[1 - side], best_links[side])

    for round_number in track(range(MAX_ROUNDS), "Aligning sentences"):
        with silence():
            link_words(texts, training_pairs, best_links, threads)
        expected = list(in_threads(translations_of, (0, 1), threads))
        model = BeadModel.of(texts, beads, confidence, ratio)
        confident_nodes = _confident_nodes(beads, confidence)
        is_first_round = round_number == 0
        search = Search(texts, expected, model, unpaired, confident_nodes, is_first_round, threads)
        results = [search.beads(segment) for segment in segments]
        beads, confidence = _concatenated(results)
        paired = _is_paired(beads)
        min_rounds = 2 if len(training_pairs) > MANY_PAIRS else 3
        if round_number + 1 >= min_rounds and paired.sum() <= MIN_GROWTH * previous_count:
            break
        training_pairs = beads[paired & (confidence > TRAINING_CONFIDENCE)]
        previous_count = paired.sum()
    return results


def _concatenated(results: Sequence[tuple[Array, Array]]) -> tuple[Array, Array]:
    """Join the beads of all segments into one array, and their confidences into another."""
    beads, confidences = zip(*results, strict=True)
    return np.concatenate(beads), np.concatenate(confidences)


def _confident_nodes(beads: Array, confidence: Array) -> Array:
    """Return the lattice nodes, of shape (nodes, 2), between two confident paired beads."""
    confident = _is_paired(beads) & (confidence > CONFIDENT)
    return beads[1:, ::2][confident[1:] & confident[:-1]]


def _is_paired(beads: Array) -> Array:
    """Return whether each bead has sentences on both sides."""
    return (beads[:, 1] > beads[:, 0]) & (beads[:, 3] > beads[:, 2])
