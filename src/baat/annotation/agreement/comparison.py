"""Comparing the tags of several annotators: match their words, then measure the agreement."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from baat.annotation.agreement.coefficients import (
    MISSING,
    cohen_kappa,
    coincidence_matrix,
    fleiss_kappa,
    krippendorff_alpha,
)
from baat.annotation.agreement.matching import (
    Match,
    match_sentences,
    match_words,
    unmatched_sentences,
)
from baat.annotation.agreement.results import (
    Agreement,
    Disagreement,
    PairAgreement,
    TagAgreement,
    Tokenisation,
)
from baat.annotation.tagged import TaggedFiles, read_groups
from baat.array_types import Array
from baat.corpus import Corpus
from baat.errors import InputError
from baat.formats.arguments import CorpusLike, TagsetLike, items_of
from baat.messages import Message


def agree(
    annotations: Sequence[CorpusLike],
    *,
    names: Sequence[str] | None = None,
    tagset: TagsetLike = None,
    level: str | None = None,
    encoding: str | None = None,
    by_id: bool = False,
) -> Agreement:
    """Measure the agreement between annotators, and list the words on which they disagree.

    Sentences are matched by their words, in any order. An annotator may skip words and sentences.

    Args:
        annotations: The work of each annotator: a corpus, a file, a folder, or a list of these.
        names: The name of each annotator. By default, the names of their files.
        tagset: Allow only these tags: a tagset, its file, or the name of a built-in one.
        level: Which tags to compare: upos, xpos, feats, universal, or a level of the tagset.
        encoding: As for baat.read.
        by_id: Never match sentences that have different ids.

    Returns:
        The coefficients and the disagreements. ``baat.write(result, "disagreements.xlsx")``
        writes them as a sheet to fill in, which ``baat.convert`` takes as ``corrections``.

    Example:
        >>> agreement = baat.agree(["awa.conllu", "moussa.conllu"], names=["Awa", "Moussa"])
        >>> agreement.observed, agreement.disagreements
        (1.0, [])
    """
    annotations = items_of(annotations)
    if len(annotations) < 2:
        raise InputError("agreement needs the work of two annotators or more.")
    annotators = read_groups(annotations, tagset, level, encoding)
    names = names or _default_names(annotations)
    if len(names) != len(annotators):
        raise InputError("each annotator needs one name.")

    corpora = [annotator.corpus for annotator in annotators]
    sentences = match_sentences(corpora, by_id)
    # Sentences that were divided into different words, and those that only one annotator has.
    retokenised, unshared = unmatched_sentences(corpora, sentences)
    # ``words`` is (word, annotator): the index of each word in each annotator's corpus.
    words, offsets = match_words(corpora, sentences[_has_at_least_two(sentences)])
    tags, labels = _labels(annotators, words)
    compared = np.flatnonzero(_has_at_least_two(labels))
    if not len(compared):
        message = Message(
            "no word was tagged by two annotators. Sentences are matched by their words."
        )
        if count := len(retokenised):
            message += Message("Sentences divided into different words: {count:,}.", count=count)
        raise InputError(message)

    words, labels = words[compared], labels[compared]
    coincidences = coincidence_matrix(labels, len(tags))
    observed, fleiss = fleiss_kappa(labels)
    disputed = ((labels != labels.max(axis=1, keepdims=True)) & (labels != MISSING)).any(axis=1)
    return Agreement(
        annotators=list(names),
        sentences=len(np.unique(np.searchsorted(offsets, compared, "right"))),
        words=len(compared),
        observed=observed,
        fleiss=fleiss,
        alpha=krippendorff_alpha(coincidences),
        pairs=_by_pair(names, labels),
        tags=_by_tag(tags, coincidences),
        disagreements=[_disagreement(annotators, row) for row in words[disputed].tolist()],
        untagged=int(offsets[-1]) - len(compared),
        retokenised=[_tokenisations(annotators, names, match) for match in retokenised],
        unshared=[_tokenisations(annotators, names, match)[0] for match in unshared],
        level=annotators[0].level,
    )


def _default_names(annotations: Sequence[CorpusLike]) -> list[str]:
    """The names of the files if they all differ, or else numbers."""
    names = [
        ", ".join(item.name if isinstance(item, Corpus) else str(item) for item in items_of(files))
        for files in annotations
    ]
    if len(set(names) - {""}) == len(names):
        return names
    return [f"annotator {number}" for number in range(1, len(names) + 1)]


def _has_at_least_two(table: Array) -> Array:
    """Which rows have a value from two annotators or more."""
    return (table != MISSING).sum(axis=1) > 1


def _labels(annotators: Sequence[TaggedFiles], words: Array) -> tuple[list[str], Array]:
    """All the tags, and an array (word, annotator) of their ids."""
    tags = sorted({tag for annotator in annotators for tag in annotator.tags.values} - {""})
    # The index MISSING is -1, so it takes the value that is appended.
    columns = [
        np.append(annotator.tags.index_in(tags), MISSING)[indices]
        for annotator, indices in zip(annotators, words.T, strict=True)
    ]
    return tags, np.column_stack(columns)


def _by_pair(names: Sequence[str], labels: Array) -> list[PairAgreement]:
    pairs = []
    for first, second in combinations(range(len(names)), 2):
        columns = labels[:, [first, second]]
        one, other = columns[_has_at_least_two(columns)].T
        if len(one):
            observed, kappa = float(np.mean(one == other)), cohen_kappa(one, other)
            pairs.append(PairAgreement(names[first], names[second], len(one), observed, kappa))
    return pairs


def _by_tag(tags: Sequence[str], coincidences: Array) -> dict[str, TagAgreement]:
    """The agreement on each tag that was used, the most frequent first."""
    uses, total = coincidences.sum(axis=1).round(), coincidences.sum()
    result = {}
    for tag in np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)]:
        confusions = np.where(np.arange(len(tags)) == tag, 0, coincidences[tag])
        same, different = coincidences[tag, tag], confusions.sum()
        # The coincidence matrix for two values: this tag, and all the other tags together.
        one_against_rest = [[same, different], [different, total - same - 2 * different]]
        result[tags[tag]] = TagAgreement(
            uses=int(uses[tag]),
            agreement=float(same / uses[tag]),
            alpha=krippendorff_alpha(np.array(one_against_rest)),
            confused_with=tags[int(confusions.argmax())] if different else "",
        )
    return result


def _disagreement(annotators: Sequence[TaggedFiles], words: list[int]) -> Disagreement:
    """``words`` has the index of one word in each annotator's corpus."""
    pairs = list(zip(annotators, words, strict=True))
    tags = ["" if word == MISSING else annotator.tags[word] for annotator, word in pairs]
    places = [None if word == MISSING else annotator.locate(word) for annotator, word in pairs]
    (best_tag, best_votes), (_, second_votes) = Counter(filter(None, tags)).most_common(2)
    return Disagreement(tags, places, majority=best_tag if best_votes > second_votes else "")


def _tokenisations(
    annotators: Sequence[TaggedFiles], names: Sequence[str], match: Match
) -> list[Tokenisation]:
    result = []
    for number, index in sorted(match.items()):
        sentence = annotators[number].corpus[index]
        place = annotators[number].locate(sentence.span.start)
        result.append(Tokenisation(names[number], place, sentence.words))
    return result
