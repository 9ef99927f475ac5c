"""Beam search over a batch of sentences, a piece at a time from the decoder's cached state."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from baat.translation.neural.batches import padded
from baat.translation.neural.network import TINY, Network
from baat.translation.neural.subwords import END, MAIN, OTHER, PAD, SYNTHETIC, UNKNOWN

UNWRITTEN = [PAD, UNKNOWN, MAIN, OTHER, SYNTHETIC]
RUN = 4
"""So many pieces in a row may not come twice, unless the source repeats itself too."""


class Hypothesis(NamedTuple):
    pieces: list[int]
    score: float
    """The mean log probability of a piece."""


def search(network: Network, sources: Sequence[Sequence[int]], beam: int) -> list[list[Hypothesis]]:
    """For each source, the translations that were finished, best first."""
    device = network.embedding.weight.device
    memory, cache = network.encode(padded(sources, max(map(len, sources))).to(device))
    finished: list[list[Hypothesis]] = [[] for _ in sources]
    active = list(range(len(sources)))
    limits = torch.tensor([2 * len(source) + 10 for source in sources], device=device)
    varied = torch.tensor([not _repeats(source) for source in sources], device=device)
    written = torch.full((len(sources), 1, 1), MAIN, device=device)  # (sentence, beam, piece)
    scores = torch.zeros(len(sources), 1, device=device)
    while active:
        _, width, length = written.shape
        prediction, cache = network.decode(written[..., -1].reshape(-1, 1), memory, cache)
        gains = prediction.probabilities(memory[0]).add_(TINY).log_()
        totals = gains.add_(scores[..., None])
        ends = totals[..., END].clone()
        totals[..., [*UNWRITTEN, END]] = -torch.inf
        _forbid_repeats(totals, written, varied[active])
        scores, choices = totals.flatten(1).topk(beam)
        # A translation ends where that is as likely as a continuation that is kept.
        cut = limits[active] <= length
        ended = ((ends >= scores[:, -1:]) & (length > 1)) | cut[:, None]
        for row, pieces, score in zip(
            ended.nonzero()[:, 0].tolist(),
            written[ended].tolist(),
            ends[ended].tolist(),
            strict=True,
        ):
            finished[active[row]].append(Hypothesis(pieces[1:], score / length))
        hopes = (scores[:, 0] / length).masked_fill(cut, -torch.inf).tolist()
        rows = [
            row for row, hope in enumerate(hopes) if _goes_on(finished[active[row]], hope, beam)
        ]
        if len(rows) < len(active):
            active, memory = [active[row] for row in rows], [part[rows] for part in memory]
            scores, choices = scores[rows], choices[rows]
        parents = choices // totals.shape[2] + choices.new_tensor(rows)[:, None] * width
        cache = [part.index_select(0, parents.flatten()) for part in cache]
        written = torch.cat(
            [written.flatten(0, 1)[parents], choices[..., None] % totals.shape[2]], 2
        )
    return [sorted(found, key=lambda it: -it.score) for found in finished]


def _goes_on(finished: Sequence[Hypothesis], hope: float, beam: int) -> bool:
    """Until enough have ended, and the best that goes on is no better so far than they are."""
    if hope == -torch.inf:
        return False
    return len(finished) < beam or hope > max(it.score for it in finished)


def _repeats(pieces: Sequence[int]) -> bool:
    runs = [tuple(pieces[start : start + RUN]) for start in range(len(pieces) - RUN + 1)]
    return len(set(runs)) < len(runs)


def _forbid_repeats(totals: Tensor, written: Tensor, varied: Tensor) -> None:
    if written.shape[2] >= RUN:
        runs = written.unfold(2, RUN, 1)
        again = (runs[..., :-1] == written[:, :, None, 1 - RUN :]).all(3) & varied[:, None, None]
        totals.scatter_(2, torch.where(again, runs[..., -1], PAD), -torch.inf)
