"""Finding the same sentence in the files of several annotators.

Sentences match if they have the same folded words, in whatever order the files have them.
If a sentence is repeated, its copies are matched by their ids, or else by the sentences next to it.
"""

import re
from collections import defaultdict, deque
from collections.abc import Hashable, Mapping, Sequence

import numpy as np

from baat.annotation.agreement.coefficients import MISSING
from baat.annotation.tagged import folded_sentences, unspaced_texts
from baat.array_types import Array
from baat.corpus import Corpus, offsets_of, spans

Match = dict[int, int]
"""One sentence: its index in the corpus of each annotator who has it, by annotator."""

_SENTENCE_ID = re.compile(r"^# ?sent_id ?= ?(.*)", re.MULTILINE)


def match_sentences(corpora: Sequence[Corpus], by_id: bool) -> Array:
    """An array (sentence, annotator) of indices in ``corpora``, or ``MISSING``.

    With ``by_id``, sentences that have different ids never match.
    """
    copies: dict[Hashable, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    tie_breakers: list[list[Sequence[Hashable]]] = []
    for annotator, corpus in enumerate(corpora):
        keys, ids = folded_sentences(corpus), _sentence_ids(corpus)
        before, after = [None, *keys[:-1]], [*keys[1:], None]
        both_sides = list(zip(before, after, strict=False))
        # The most reliable comes first. The last is constant, so it matches the rest in order.
        tie_breakers.append([ids, both_sides, before, after, [0] * len(keys)])
        for sentence, key in enumerate(keys):
            if key:
                copies[key, ids[sentence] if by_id else None][annotator].append(sentence)
    matches = [match for same in copies.values() for match in _match_copies(same, tie_breakers)]
    matches.sort(key=lambda match: min(match.items()))
    annotators = range(len(corpora))
    table = [[match.get(annotator, MISSING) for annotator in annotators] for match in matches]
    return np.array(table, np.int64).reshape(-1, len(corpora))


def match_words(corpora: Sequence[Corpus], sentences: Array) -> tuple[Array, Array]:
    """For matched sentences: an array (word, annotator) of indices, and the sentence offsets."""
    columns = list(zip(corpora, sentences.T, strict=True))
    # The index MISSING is -1, so it takes the length 0 that is appended.
    lengths = np.max([np.append(corpus.lengths, 0)[column] for corpus, column in columns], axis=0)
    offsets = offsets_of(lengths)
    words = np.full((offsets[-1], len(corpora)), MISSING)
    for annotator, (corpus, column) in enumerate(columns):
        present = column != MISSING
        rows = spans(offsets[:-1][present], offsets[1:][present])
        words[rows, annotator] = corpus.words_of(column[present])
    return words, offsets


def unmatched_sentences(
    corpora: Sequence[Corpus], sentences: Array
) -> tuple[list[Match], list[Match]]:
    """The sentences that annotators tokenised differently, and those that only one of them has."""
    incomplete = sentences[(sentences == MISSING).any(axis=1)]
    if not len(incomplete):
        return [], []
    texts = [unspaced_texts(corpus) for corpus in corpora]
    groups: list[Match] = []
    groups_by_text: dict[str, list[int]] = defaultdict(list)
    retokenised: set[int] = set()
    for row in incomplete.tolist():
        match = {annotator: index for annotator, index in enumerate(row) if index != MISSING}
        keys = sorted({key for owner, index in match.items() for key in texts[owner][index]})
        same_text = (number for key in keys for number in groups_by_text[key])
        number = next((n for n in same_text if match.keys().isdisjoint(groups[n])), None)
        if number is None:
            for key in keys:
                groups_by_text[key].append(len(groups))
            groups.append(match)
        else:
            groups[number] |= match
            retokenised.add(number)
    unshared = [group for group in groups if len(group) == 1]
    return [groups[number] for number in sorted(retokenised)], unshared


def _sentence_ids(corpus: Corpus) -> list[str | None]:
    found = map(_SENTENCE_ID.search, corpus.comments or [""] * len(corpus))
    return [match[1].strip() if match else None for match in found]


def _match_copies(
    copies: Mapping[int, list[int]], tie_breakers: Sequence[Sequence[Sequence[Hashable]]]
) -> list[Match]:
    """Match sentences that all have the same words. ``copies`` lists them by annotator.

    ``tie_breakers[annotator][kind][sentence]`` is a value that may differ between the copies,
    or ``None``. Each annotator is matched with the one who has the most copies.
    """
    if all(len(sentences) == 1 for sentences in copies.values()):
        return [{annotator: sentences[0] for annotator, sentences in copies.items()}]
    reference, *others = sorted(copies, key=lambda annotator: -len(copies[annotator]))
    matches = [{reference: sentence} for sentence in copies[reference]]
    for annotator in others:
        unmatched = dict.fromkeys(copies[annotator])
        kinds = zip(tie_breakers[reference], tie_breakers[annotator], strict=True)
        for reference_values, values in kinds:
            free: dict[Hashable, deque[Match]] = defaultdict(deque)
            for match in matches:
                value = reference_values[match[reference]]
                if annotator not in match and value is not None:
                    free[value].append(match)
            for sentence in list(unmatched):
                if free[values[sentence]]:
                    free[values[sentence]].popleft()[annotator] = sentence
                    del unmatched[sentence]
    return matches
