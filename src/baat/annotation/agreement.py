"""How far annotators agree, and where they do not."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from baat.annotation.tagged import Place, Report, Tagged, letters, read_groups, sentence_keys
from baat.corpus import Corpus, offsets_of, spans
from baat.errors import InputError
from baat.formats.arguments import Given, GivenTagset, items_of
from baat.formats.tables.writing import Cell
from baat.jit import Array
from baat.messages import Message

MISSING = -1
_SENTENCE_ID = re.compile(r"^# ?sent_id ?= ?(.*)", re.MULTILINE)


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    words: int
    observed: float
    cohen: float | None


@dataclass(frozen=True)
class TagAgreement:
    uses: int
    agreement: float
    """When one annotator gave this tag, how often another did too. For two, this is F1."""
    alpha: float | None
    """For this tag against all the others together."""
    confused_with: str


@dataclass(frozen=True)
class Disagreement:
    tags: list[str]
    """One for each annotator; empty for those who gave none."""
    places: list[Place | None]
    """One for each annotator; ``None`` for those who lack the sentence."""
    majority: str
    """The tag given more often than any other, if there is one."""

    @property
    def place(self) -> Place:
        return next(filter(None, self.places))


@dataclass(frozen=True)
class Version:
    """A sentence as one annotator divided it. ``place`` is its first word."""

    annotator: str
    place: Place
    words: list[str]


@dataclass(frozen=True)
class Agreement(Report):
    """A coefficient is ``None`` where it is undefined: when only one tag was ever used."""

    annotators: list[str]
    sentences: int
    words: int
    """The words with two tags or more, over which every figure is taken."""
    observed: float
    fleiss: float | None
    alpha: float | None
    pairs: list[Pair]
    tags: dict[str, TagAgreement]
    disagreements: list[Disagreement]
    untagged: int
    """The words of shared sentences that have fewer than two tags."""
    retokenised: list[list[Version]]
    """The sentences that annotators divided into different words."""
    unshared: list[Version]
    """The other sentences that only one annotator has."""

    def rows(self) -> list[list[Cell]]:
        """The disagreements as a sheet with a header, and an empty column for the decision."""
        header: list[Cell] = ["sentence", "position", "before", "word", "after"]
        header += [*(f"tag of {name}" for name in self.annotators), "guess", "tag"]
        rows = [[*header, *(f"line in {name}" for name in self.annotators)]]
        for it in self.disagreements:
            at = it.place
            row: list[Cell] = [at.sentence, at.position, at.before, at.word, at.after, *it.tags]
            rows.append([*row, it.majority, "", *((p and p.line) or "" for p in it.places)])
        return rows


def agree(
    annotations: Sequence[Given],
    *,
    names: Sequence[str] | None = None,
    tagset: GivenTagset = None,
    level: str | None = None,
    encoding: str | None = None,
    by_id: bool = False,
) -> Agreement:
    """Compare annotators' work: for each, a corpus, a file, a folder, or a list of them.

    Sentences are matched by their words, in any order. Words and sentences may be missing.
    The repeats of a sentence are told apart by their ids, or else by their neighbours. With
    ``by_id``, sentences that have different ids never match.
    """
    if len(annotations) < 2:
        raise InputError("agreement needs the work of two annotators or more.")
    works = read_groups(annotations, tagset, level, encoding)
    names = names or _names(annotations)
    if len(names) != len(works):
        raise ValueError("each annotator needs one name")
    sentences = _matched(works, by_id)
    shared = sentences[(sentences != MISSING).sum(axis=1) > 1]
    words, offsets = _aligned(works, shared)
    tags = sorted({tag for work in works for tag in work.tags.values} - {""})
    columns = [np.append(work.tags.index_in(tags), MISSING) for work in works]
    labels = np.column_stack([ids[at] for ids, at in zip(columns, words.T, strict=True)])
    twice = np.flatnonzero((labels != MISSING).sum(axis=1) > 1)
    retokenised, unshared = _leftovers(works, names, sentences)
    if not len(twice):
        message = Message(
            "no word was tagged by two annotators. Sentences are matched by their words."
        )
        if count := len(retokenised):
            message += Message("Sentences divided into different words: {count:,}.", count=count)
        raise InputError(message)
    words, labels = words[twice], labels[twice]
    matrix = coincidences(labels, len(tags))
    observed, fleiss = fleiss_kappa(labels)
    disputed = ((labels != labels.max(axis=1, keepdims=True)) & (labels != MISSING)).any(axis=1)
    return Agreement(
        list(names),
        len(np.unique(np.searchsorted(offsets, twice, "right"))),
        len(twice),
        observed,
        fleiss,
        krippendorff_alpha(matrix),
        _pairs(names, labels),
        _by_tag(tags, matrix),
        [_disagreement(works, row) for row in words[disputed].tolist()],
        int(offsets[-1]) - len(twice),
        retokenised,
        unshared,
    )


def cohen_kappa(first: Array, second: Array) -> float | None:
    size = max(first.max(), second.max()) + 1
    chance = np.bincount(first, minlength=size) @ np.bincount(second, minlength=size)
    return _above_chance(np.mean(first == second), float(chance) / len(first) ** 2)


def fleiss_kappa(labels: Array) -> tuple[float, float | None]:
    """Observed agreement and kappa. Each word counts once, however many annotators tagged it."""
    given = labels != MISSING
    raters = given.sum(axis=1)
    same = sum((one == other) & (one != MISSING) for one, other in combinations(labels.T, 2))
    observed = float(np.mean(2 * same / (raters * (raters - 1))))
    shares = np.bincount(labels[given], np.repeat(1 / raters, raters))
    return observed, _above_chance(observed, float(shares @ shares / shares.sum() ** 2))


def coincidences(labels: Array, tags: int) -> Array:
    """How often each tag met each other on a word, every tag given counting once in all."""
    weights = 1 / ((labels != MISSING).sum(axis=1) - 1)
    matrix = np.zeros((tags, tags))
    for one, other in combinations(labels.T, 2):
        both = (one != MISSING) & (other != MISSING)
        np.add.at(matrix, (one[both], other[both]), weights[both])
    return matrix + matrix.T


def krippendorff_alpha(matrix: Array) -> float | None:
    """For nominal data, from a matrix of coincidences."""
    uses, total = matrix.sum(axis=1), matrix.sum()
    return _above_chance(matrix.trace() / total, uses @ (uses - 1) / (total * (total - 1)))


def _above_chance(observed: float, chance: float) -> float | None:
    return float((observed - chance) / (1 - chance)) if chance < 1 - 1e-12 else None


def _names(annotations: Sequence[Given]) -> list[str]:
    """Those of the files, if they tell the annotators apart."""
    names = [
        ", ".join(it.name if isinstance(it, Corpus) else str(it) for it in items_of(work))
        for work in annotations
    ]
    if len(set(names) - {""}) == len(names):
        return names
    return [f"annotator {number}" for number in range(1, len(names) + 1)]


def _pairs(names: Sequence[str], labels: Array) -> list[Pair]:
    pairs = []
    for a, b in combinations(range(len(names)), 2):
        one, other = labels[(labels[:, [a, b]] != MISSING).all(axis=1)].T[[a, b]]
        if len(one):
            observed = float(np.mean(one == other))
            pairs.append(Pair(names[a], names[b], len(one), observed, cohen_kappa(one, other)))
    return pairs


def _by_tag(tags: Sequence[str], matrix: Array) -> dict[str, TagAgreement]:
    uses, total, found = matrix.sum(axis=1).round(), matrix.sum(), {}
    for tag in np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)]:
        same, others = matrix[tag, tag], np.where(np.arange(len(tags)) == tag, 0, matrix[tag])
        split = others.sum()
        alpha = krippendorff_alpha(np.array([[same, split], [split, total - same - 2 * split]]))
        rival = tags[int(others.argmax())] if split else ""
        found[tags[tag]] = TagAgreement(int(uses[tag]), float(same / uses[tag]), alpha, rival)
    return found


def _disagreement(works: Sequence[Tagged], words: list[int]) -> Disagreement:
    pairs = list(zip(works, words, strict=True))
    tags = ["" if word == MISSING else work.tags[word] for work, word in pairs]
    (tag, most), (_, next_most) = Counter(filter(None, tags)).most_common(2)
    places = [None if word == MISSING else work.place(word) for work, word in pairs]
    return Disagreement(tags, places, tag if most > next_most else "")


def _matched(works: Sequence[Tagged], by_id: bool) -> Array:
    """A row for each sentence, with its index for each annotator."""
    alike: dict[Hashable, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    clues: list[list[Sequence[Hashable]]] = []
    for annotator, work in enumerate(works):
        keys, ids = sentence_keys(work.corpus), _ids(work.corpus)
        before, after = [None, *keys[:-1]], [*keys[1:], None]
        # From the surest clue to none at all, which pairs what is left in its order.
        clues.append([ids, list(zip(before, after, strict=False)), before, after, [0] * len(keys)])
        for sentence, key in enumerate(keys):
            if key:
                alike[key, by_id and ids[sentence]][annotator].append(sentence)
    rows = [row for repeats in alike.values() for row in _paired(repeats, clues)]
    rows.sort(key=lambda row: min(row.items()))
    table = [[row.get(annotator, MISSING) for annotator in range(len(works))] for row in rows]
    return np.array(table, np.int64).reshape(-1, len(works))


def _ids(corpus: Corpus) -> list[str | None]:
    found = map(_SENTENCE_ID.search, corpus.comments or [""] * len(corpus))
    return [match[1].strip() if match else None for match in found]


def _paired(
    repeats: Mapping[int, list[int]], clues: Sequence[Sequence[Sequence[Hashable]]]
) -> list[dict[int, int]]:
    """Match each annotator's sentences that have the same words. A row maps annotator to sentence.

    ``clues[annotator][kind][sentence]`` is something that tells repeats apart, or ``None``.
    """
    if all(len(sentences) == 1 for sentences in repeats.values()):
        return [{annotator: sentences[0] for annotator, sentences in repeats.items()}]
    fullest, *others = sorted(repeats, key=lambda annotator: -len(repeats[annotator]))
    rows = [{fullest: sentence} for sentence in repeats[fullest]]
    for annotator in others:
        unmatched = dict.fromkeys(repeats[annotator])
        for theirs, own in zip(clues[fullest], clues[annotator], strict=True):
            free: dict[Hashable, deque[dict[int, int]]] = defaultdict(deque)
            for row in rows:
                if annotator not in row and theirs[row[fullest]] is not None:
                    free[theirs[row[fullest]]].append(row)
            for sentence in list(unmatched):
                if free[own[sentence]]:
                    free[own[sentence]].popleft()[annotator] = sentence
                    del unmatched[sentence]
    return rows


def _aligned(works: Sequence[Tagged], sentences: Array) -> tuple[Array, Array]:
    """A row for each word of those sentences, and where each sentence begins among the rows."""
    columns = list(zip(works, sentences.T, strict=True))
    lengths = np.max([np.append(work.corpus.lengths, 0)[own] for work, own in columns], axis=0)
    offsets = offsets_of(lengths)
    words = np.full((offsets[-1], len(works)), MISSING)
    for annotator, (work, own) in enumerate(columns):
        has = own != MISSING
        words[spans(offsets[:-1][has], offsets[1:][has]), annotator] = work.corpus.words_of(
            own[has]
        )
    return words, offsets


def _leftovers(
    works: Sequence[Tagged], names: Sequence[str], sentences: Array
) -> tuple[list[list[Version]], list[Version]]:
    """Of the sentences that not everyone has: those divided differently, and those alone."""
    partial = sentences[(sentences == MISSING).any(axis=1)]
    texts = [letters(work.corpus) for work in works] if len(partial) else []
    groups: list[dict[int, int]] = []  # From annotator to sentence.
    mixed: set[int] = set()
    waiting: dict[str, list[int]] = defaultdict(list)
    for row in partial.tolist():
        own = {annotator: it for annotator, it in enumerate(row) if it != MISSING}
        keys = sorted({key for annotator, it in own.items() for key in texts[annotator][it]})
        fits = (n for key in keys for n in waiting[key] if own.keys().isdisjoint(groups[n]))
        if (group := next(fits, None)) is None:
            for key in keys:
                waiting[key].append(len(groups))
            groups.append(own)
        else:
            groups[group] |= own
            mixed.add(group)

    def versions(group: dict[int, int]) -> list[Version]:
        found = [(n, works[n].corpus[sentence]) for n, sentence in sorted(group.items())]
        return [Version(names[n], works[n].place(it.span.start), it.words) for n, it in found]

    alone = [versions(group)[0] for group in groups if len(group) == 1]
    return [versions(groups[n]) for n in sorted(mixed)], alone
