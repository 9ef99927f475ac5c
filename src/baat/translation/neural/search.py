"""Beam search with length normalisation and n-gram blocking, for a batch of sentences."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from baat.translation.neural.batches import padded
from baat.translation.neural.network import EPSILON, Network
from baat.translation.neural.subwords import END, MAIN, OTHER, PAD, SYNTHETIC, UNKNOWN

FORBIDDEN_PIECES = [PAD, UNKNOWN, MAIN, OTHER, SYNTHETIC]  # These are never generated.
NO_REPEAT_NGRAM = 4
"""A translation may not repeat an n-gram of this many pieces, unless its source repeats one."""


class Hypothesis(NamedTuple):
    """A finished translation."""

    pieces: list[int]
    score: float
    """The mean log probability of a piece."""


def search(network: Network, sources: Sequence[Sequence[int]], beam: int) -> list[list[Hypothesis]]:
    """Return the finished translations of each source, the best first."""
    device = network.embedding.weight.device
    memory, cache = network.encode(padded(sources, max(map(len, sources))).to(device))
    finished: list[list[Hypothesis]] = [[] for _ in sources]
    active = list(range(len(sources)))  # The sentences whose search is not finished.
    max_lengths = torch.tensor([2 * len(source) + 10 for source in sources], device=device)
    blocks_repeats = torch.tensor(
        [not _has_repeated_ngram(source) for source in sources], device=device
    )
    prefixes = torch.full((len(sources), 1, 1), MAIN, device=device)  # (sentence, beam, piece)
    scores = torch.zeros(len(sources), 1, device=device)
    while active:
        _, width, length = prefixes.shape
        prediction, cache = network.decode(prefixes[..., -1].reshape(-1, 1), memory, cache)
        log_probabilities = prediction.probabilities(memory[0]).add_(EPSILON).log_()
        totals = log_probabilities.add_(scores[..., None])
        # `totals` (sentence, beam, vocabulary) holds the log probability of every continuation.
        end_scores = totals[..., END].clone()
        totals[..., [*FORBIDDEN_PIECES, END]] = -torch.inf
        _block_repeated_ngrams(totals, prefixes, blocks_repeats[active])
        scores, choices = totals.flatten(1).topk(beam)
        # A hypothesis is finished if ending it is at least as probable as the worst continuation
        # that stays in the beam, or if it has reached the length limit.
        at_limit = max_lengths[active] <= length
        ended = ((end_scores >= scores[:, -1:]) & (length > 1)) | at_limit[:, None]
        for row, pieces, score in zip(
            ended.nonzero()[:, 0].tolist(),
            prefixes[ended].tolist(),
            end_scores[ended].tolist(),
            strict=True,
        ):
            finished[active[row]].append(Hypothesis(pieces[1:], score / length))
        best_open_scores = (scores[:, 0] / length).masked_fill(at_limit, -torch.inf).tolist()
        rows = [
            row
            for row, best_open_score in enumerate(best_open_scores)
            if _should_continue(finished[active[row]], best_open_score, beam)
        ]
        if len(rows) < len(active):
            active = [active[row] for row in rows]
            memory = [part[rows] for part in memory]
            scores, choices = scores[rows], choices[rows]
        # A choice is an index into (beam, vocabulary), which gives the parent and the new piece.
        parents = choices // totals.shape[2] + choices.new_tensor(rows)[:, None] * width
        cache = [part.index_select(0, parents.flatten()) for part in cache]
        new_pieces = choices[..., None] % totals.shape[2]
        prefixes = torch.cat([prefixes.flatten(0, 1)[parents], new_pieces], 2)
    return [sorted(hypotheses, key=lambda hypothesis: -hypothesis.score) for hypotheses in finished]


def _should_continue(finished: Sequence[Hypothesis], best_open_score: float, beam: int) -> bool:
    """Return whether too few hypotheses are finished, or an open one is better than all of them."""
    if best_open_score == -torch.inf:
        return False
    if len(finished) < beam:
        return True
    return best_open_score > max(hypothesis.score for hypothesis in finished)


def _has_repeated_ngram(pieces: Sequence[int]) -> bool:
    ngrams = [
        tuple(pieces[start : start + NO_REPEAT_NGRAM])
        for start in range(len(pieces) - NO_REPEAT_NGRAM + 1)
    ]
    return len(set(ngrams)) < len(ngrams)


def _block_repeated_ngrams(totals: Tensor, prefixes: Tensor, blocks_repeats: Tensor) -> None:
    """Set to minus infinity, in ``totals``, the continuations that would repeat an n-gram."""
    if prefixes.shape[2] >= NO_REPEAT_NGRAM:
        ngrams = prefixes.unfold(2, NO_REPEAT_NGRAM, 1)
        last_pieces = prefixes[:, :, None, 1 - NO_REPEAT_NGRAM :]
        would_repeat = (ngrams[..., :-1] == last_pieces).all(3) & blocks_repeats[:, None, None]
        # For the other n-grams, PAD is blocked instead. It is forbidden in any case.
        totals.scatter_(2, torch.where(would_repeat, ngrams[..., -1], PAD), -torch.inf)
