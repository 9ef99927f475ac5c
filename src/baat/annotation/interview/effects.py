"""How many tokens of the text each answer settled."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from baat.annotation.interview.learner import Posterior
from baat.annotation.interview.occurrences import Occurrences

# For a frequent word the count is estimated from a sample, so that the speaker does not wait.
SAMPLE_WORDS = 4_000  # The size of the sample for all the types together.
MIN_PER_TYPE, MAX_PER_TYPE = 5, 500


def settled_counts(
    occurrences: Occurrences, posterior: Posterior, answers: Mapping[int, str], words: Sequence[int]
) -> dict[int, int]:
    """Return the count for each answer whose word has the same type as one of ``words``."""
    types, counts = occurrences.types.ids, occurrences.counts
    wanted = set(types[list(words)].tolist())
    groups = defaultdict(list)
    for word, tag in answers.items():
        if types[word] in wanted:
            groups[int(types[word]), tag].append(word)

    per_type = np.clip(SAMPLE_WORDS // max(1, len(wanted)), MIN_PER_TYPE, MAX_PER_TYPE)
    quotas = np.zeros_like(counts)
    quotas[list(wanted)] = counts[list(wanted)].clip(max=per_type)
    sample = np.setdiff1d(occurrences.spread(quotas), list(answers))
    sample_types, predicted = types[sample], posterior.probabilities(sample).argmax(axis=1)
    unanswered = counts - np.bincount(types[list(answers)], minlength=len(counts))

    result = {}
    for (word_type, tag), group in groups.items():
        agrees = predicted[sample_types == word_type] == posterior.tags.index(tag)
        settled = round(unanswered[word_type] * agrees.mean()) if len(agrees) else 0
        share, remainder = divmod(settled, len(group))
        for rank, word in enumerate(group):
            result[word] = 1 + share + int(rank < remainder)
    return result
