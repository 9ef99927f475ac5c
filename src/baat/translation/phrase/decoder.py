"""The stack decoder: a beam search for the best way to cover a sentence with phrases (Koehn 2004).

A hypothesis is a translation of some of the source words. Hypotheses that cover the same number of
words compete in one stack. Those that can be continued in the same ways are recombined. All the
arcs into a hypothesis are kept, so the result is a lattice from which translations can be sampled.
"""

from typing import NamedTuple

import numpy as np

from baat.array_types import Array
from baat.distribution.ngrams import Scorer, score_word
from baat.jit import kernel

BEAM = 12  # The number of hypotheses in a stack.
DISTORTION_LIMIT = 5
"""A phrase that skips words must end within this many words of the first untranslated word."""
ARCS_PER_SLOT = 40  # Memory is reserved for this many arcs into a hypothesis, on average.
CONTEXT_MARGIN = 0.5
"""Early pruning assumes that a phrase scores at most this much better in context than alone."""


class SearchOptions(NamedTuple):
    """Translation options, sorted by ``start`` and then by ``stop``.

    Option ``i`` translates the source tokens from ``start[i]`` up to ``stop[i]`` as
    ``words[offsets[i]:offsets[i + 1]]``. Every token must have an option that covers only that
    token.
    """

    start: Array
    stop: Array
    words: Array
    offsets: Array


def decode(
    sentences: Array,
    options: SearchOptions,
    scores: Array,
    distortion_weight: float,
    scorer: Scorer,
    random_numbers: Array,
) -> Array:
    """Find the best translation of each sentence, and sample others from the lattice.

    Args:
        sentences: (sentences + 1,) The offset of each sentence in the source tokens.
        options: The translation options of all the sentences.
        scores: (options,) The score of each option, without language models and distortion.
        distortion_weight: The score for each source word that is jumped over.
        scorer: The weighted language models.
        random_numbers: (paths, tokens) Numbers in [0, 1) for the sampling.

    Returns:
        An array (paths, tokens). The columns of a sentence hold its options in target order,
        and -1 in the unused places. Row 0 is the best path, and the other rows are samples.
    """
    paths = np.full(random_numbers.shape, -1, np.int32)
    first_options = np.searchsorted(options.start, np.arange(sentences[-1] + 1))
    estimates = scores.astype(np.float64)
    _add_language_model_scores(options, scorer, estimates)
    # Future cost estimation: each token is expected to add the best score per token of any option
    # that covers it. Scores are taken relative to that, so that hypotheses that cover different
    # tokens can be compared.
    token_estimates = np.full(sentences[-1], -np.inf)
    lengths = options.stop - options.start
    for shift in range(lengths.max(initial=0)):
        covering = np.flatnonzero(lengths > shift)
        np.maximum.at(
            token_estimates,
            options.start[covering] + shift,
            estimates[covering] / lengths[covering],
        )
    cumulative = np.append(0, np.cumsum(token_estimates))
    expected = cumulative[options.stop] - cumulative[options.start]
    gains = scores - expected
    optimistic_gains = estimates - expected + CONTEXT_MARGIN
    _search(
        sentences,
        options,
        first_options,
        gains,
        optimistic_gains,
        float(distortion_weight),
        scorer,
        random_numbers,
        paths,
    )
    return paths


@kernel
def _add_language_model_scores(options: SearchOptions, scorer: Scorer, estimates: Array) -> None:
    """Add to ``estimates`` (options,) the language model score of each option without context."""
    for option in range(len(estimates)):
        state = np.int64(0)
        for position in range(options.offsets[option], options.offsets[option + 1]):
            log_probability, state = score_word(scorer, state, np.int64(options.words[position]))  # type: ignore
            estimates[option] += log_probability


@kernel
def _search(
    sentences: Array,
    options: SearchOptions,
    first_options: Array,
    gains: Array,
    optimistic_gains: Array,
    distortion_weight: float,
    scorer: Scorer,
    random_numbers: Array,
    paths: Array,
) -> None:
    """Decode every sentence, and write the result into ``paths``.

    ``first_options`` (tokens + 1,) holds the first option that starts at each token. ``gains``
    (options,) holds the scores relative to the future cost estimate. ``optimistic_gains``
    (options,) adds a generous estimate of the language model score. The other arguments are as for
    ``decode``.

    Each hypothesis is stored in a slot. Stack ``n``, for the hypotheses that cover ``n`` words,
    consists of the ``BEAM`` slots from ``n * BEAM`` on.
    """
    longest = 0
    for sentence in range(len(sentences) - 1):
        longest = max(longest, sentences[sentence + 1] - sentences[sentence])
    slots = (longest + 1) * BEAM
    # The hypothesis in each slot:
    scores = np.empty(slots)  # The score of the best path to it.
    states = np.empty(slots, np.int64)  # The state of the language model, or -1 in an empty slot.
    gaps = np.empty(slots, np.int64)  # The first token that is not yet translated.
    masks = np.empty(slots, np.int64)  # The coverage vector: bit k is set if gap + k is translated.
    ends = np.empty(slots, np.int64)  # The token after the last phrase that was translated.
    newest = np.empty(slots, np.int64)  # The newest arc into it.
    worst = np.empty(longest + 1, np.int64)  # For each stack, the slot with the lowest score.
    # An arc holds the slot that it comes from, its option, and the previous arc into the same slot.
    arcs = np.empty((slots * ARCS_PER_SLOT, 3), np.int64)
    arc_scores = np.empty(slots * ARCS_PER_SLOT)

    for sentence in range(len(sentences) - 1):
        first, last = sentences[sentence], sentences[sentence + 1]
        size = last - first
        n_arcs = 0
        for slot in range((size + 1) * BEAM):
            scores[slot] = -np.inf
            states[slot] = -1
            worst[slot // BEAM] = slot
        # Slot 0 holds the empty hypothesis.
        scores[0] = 0
        states[0] = scorer.start
        gaps[0] = first
        masks[0] = 0
        ends[0] = first

        for slot in range(size * BEAM):
            if states[slot] < 0:
                continue
            gap, mask = gaps[slot], masks[slot]
            for option in range(
                first_options[gap], first_options[min(gap + DISTORTION_LIMIT, last)]
            ):
                start, stop = options.start[option], options.stop[option]
                option_mask = ((1 << (stop - start)) - 1) << (start - gap)
                if mask & option_mask or (start > gap and stop - gap > DISTORTION_LIMIT):
                    continue
                stack = slot // BEAM + stop - start
                threshold = scores[worst[stack]]
                new_gap = gap
                new_mask = mask | option_mask
                while new_mask & 1:
                    new_gap += 1
                    new_mask >>= 1
                # The distortion includes the future jump back to the gap, and no longer includes
                # that of the previous hypothesis (Moore and Quirk 2007).
                distortion = abs(start - ends[slot]) + abs(stop - new_gap) - abs(ends[slot] - gap)
                score = scores[slot] + distortion_weight * distortion
                if score + optimistic_gains[option] <= threshold:
                    continue
                score += gains[option]
                state = states[slot]
                for position in range(options.offsets[option], options.offsets[option + 1]):
                    word = np.int64(options.words[position])
                    log_probability, state = score_word(scorer, state, word)  # type: ignore
                    score += log_probability
                if stack == size:
                    score += score_word(scorer, state, scorer.end)[0]
                    # All complete hypotheses are recombined into one.
                    state = 0
                    stop = last
                if score <= threshold:
                    continue

                # Recombine with an equivalent hypothesis, or else replace the worst of the stack.
                new_slot = worst[stack]
                recombined = False
                for other in range(stack * BEAM, (stack + 1) * BEAM):
                    if states[other] == state and gaps[other] == new_gap:  # noqa: SIM102
                        if masks[other] == new_mask and ends[other] == stop:
                            new_slot = other
                            recombined = True
                # Room is reserved for the first arc into every slot, so a complete path exists.
                if n_arcs >= len(arcs) - slots and states[new_slot] >= 0:
                    continue
                if not recombined:
                    scores[new_slot] = -np.inf
                    newest[new_slot] = -1
                    states[new_slot] = state
                    gaps[new_slot] = new_gap
                    masks[new_slot] = new_mask
                    ends[new_slot] = stop
                arcs[n_arcs, 0] = slot
                arcs[n_arcs, 1] = option
                arcs[n_arcs, 2] = newest[new_slot]
                arc_scores[n_arcs] = score
                newest[new_slot] = n_arcs
                n_arcs += 1
                scores[new_slot] = max(scores[new_slot], score)
                for other in range(stack * BEAM, (stack + 1) * BEAM):
                    if scores[other] < scores[worst[stack]]:
                        worst[stack] = other

        if size == 0:
            continue
        # Follow the arcs back from the complete hypothesis, once for each path.
        final = size * BEAM
        while states[final] < 0:
            final += 1
        for row in range(len(paths)):
            slot = final
            while slot:
                column = first + slot // BEAM - 1
                random_number = random_numbers[row, column]
                arc = _choose_arc(arcs, arc_scores, newest[slot], scores[slot], random_number, row)
                slot = arcs[arc, 0]
                paths[row, column] = arcs[arc, 1]


@kernel
def _choose_arc(
    arcs: Array, scores: Array, newest: int, best: float, random_number: float, row: int
) -> int:
    """Choose one of the arcs into a hypothesis, which form a linked list from ``newest``.

    Row 0 takes the arc with the score ``best``. Other rows sample an arc in proportion to
    exp(score).
    """
    arc = newest
    total = 0.0
    while arc >= 0:
        if row == 0 and scores[arc] == best:
            return arc
        total += np.exp(scores[arc] - best)
        arc = arcs[arc, 2]
    arc = newest
    remaining = random_number * total
    while True:
        remaining -= np.exp(scores[arc] - best)
        if remaining < 0 or arcs[arc, 2] < 0:
            return arc
        arc = arcs[arc, 2]
