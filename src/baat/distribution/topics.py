"""Topics by latent Dirichlet allocation, with tomotopy's collapsed Gibbs sampler."""

import warnings
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from html import escape
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from baat.corpus import Corpus, Layer
from baat.distribution.words import check_size, merged_words
from baat.errors import InputError
from baat.extras import optional
from baat.formats.arguments import Given
from baat.formats.divisions import files_of, texts_of
from baat.jit import Array
from baat.messages import Message, Technical, either
from baat.progress import track
from baat.reporting import Figure, Heading, Report, Result, Table, Text, percent
from baat.reporting.plots import bar_chart
from baat.text import has_letters

LEAST_WORDS, WORDS_A_TOPIC, LEAST_PASSAGES = 2_000, 500, 3
PASSAGE = 200
"""Words. Longer texts are cut at sentence ends, so that even a single file has topics."""
FUNCTION_SHARE, MOST_FUNCTION_WORDS = 0.6, 150
"""Function words are the commonest, up to this share of the text or this number."""
SWEEPS, SWEEPS_AT_ONCE, TOP_WORDS = 400, 20, 10


@dataclass(frozen=True)
class Topic:
    share: float
    coherence: float
    """The mean NPMI of its top words: -1 if they never share a passage, 1 if they always do."""
    words: dict[str, float]
    """The likeliest, with their probabilities."""


@dataclass(frozen=True)
class Document:
    name: str
    shares: list[float]
    """Of each topic."""

    def main_topics(self) -> str:
        """The largest topic, and up to two others that each cover a tenth of the document."""
        ranked = sorted(enumerate(self.shares, 1), key=lambda topic: -topic[1])
        main = [ranked[0], *((number, share) for number, share in ranked[1:3] if share >= 0.1)]
        return ", ".join(f"{number} ({percent(share, 0)})" for number, share in main)


@dataclass(frozen=True, repr=False)
class Topics(Result):
    topics: list[Topic]
    """The largest first."""
    documents: list[Document]
    """The texts or, if there is only one, its passages."""
    coherence: float
    words: int
    """How many running words were learned from."""
    dropped: list[str]
    """The commonest of those that were left out."""

    def typical(self, topic: int, most: int = 3) -> list[Document]:
        return sorted(self.documents, key=lambda it: -it.shares[topic])[:most]

    def __repr__(self) -> str:
        return f"<{len(self.topics)} topics in {len(self.documents):,} documents>"

    def report(self) -> Report:
        """A table of the topics. A page adds a chart for each, and the list of documents."""
        header = "topic", "top words", "share", "coherence"
        rows = [
            (number, " ".join(topic.words), topic.share, topic.coherence)
            for number, topic in enumerate(self.topics, 1)
        ]
        cells = [
            [str(number), words, percent(share), f"{coherence:.2f}"]
            for number, words, share, coherence in rows
        ]
        note = (
            "Coherence runs from -1 to 1; at 0 the words share passages only by chance. "
            f"The mean is {self.coherence:.2f}."
        )
        summary = Text(
            f"{len(self.topics)} topics in {len(self.documents):,} documents, "
            f"learned from {self.words:,} content words."
        )
        blocks: list[Figure | Table] = [
            Figure(summary.html()),
            Table("Topics", header, cells, 2, note),
            *map(self._chart, range(len(self.topics))),
            Figure(Heading("Documents").html() + self.documents_table().html()),
            Figure(Heading("Common words left out").html() + Text(" ".join(self.dropped)).html()),
        ]
        return Report("Topics", blocks, asdict(self), [header, *rows])

    def documents_table(self) -> Table:
        rows = [[document.name, document.main_topics()] for document in self.documents]
        return Table("Topics of each document", ["document", "main topics"], rows, 2)

    def _chart(self, topic: int) -> Figure:
        words = self.topics[topic].words
        # <bdi> keeps the number in its place beside words that are written from right to left.
        heading = f"<h2>{topic + 1}. <bdi>{escape(', '.join(list(words)[:3]))}</bdi></h2>"
        bars = {word: {"": 100 * probability} for word, probability in words.items()}
        chart = bar_chart(bars, title="Share of the topic, in %")
        typical = "; ".join(
            f"{document.name} ({percent(document.shares[topic], 0)})"
            for document in self.typical(topic)
        )
        return Figure(heading + chart + Text(f"Strongest in: {typical}").html())


def find_topics(
    text: Given,
    topics: int = 10,
    *,
    tags: Collection[str] = (),
    drop: int | None = None,
    seed: int = 0,
) -> Topics:
    """Learn from all but the ``drop`` commonest words. With ``tags``, only from words so tagged."""
    parts = list(files_of(text, None, None))
    corpus, texts = Corpus.concatenate(parts), texts_of(parts)
    words = merged_words(corpus)
    goal = Message("{topics} topics", topics=topics)
    check_size(words, max(LEAST_WORDS, WORDS_A_TOPIC * topics), goal, corpus.name)
    kept = _content(corpus, words, tags, drop)
    dropped = words.take(words.where(has_letters) & ~kept).counts()

    starts = _passages(corpus, texts)
    passages = np.searchsorted(starts, corpus.sentence_ids, "right") - 1
    spread = (_counts(passages, words) > 0).sum(axis=0)
    kept &= (spread >= LEAST_PASSAGES)[words.ids]
    content = words.take(kept).compact()
    used, passages = np.unique(passages[kept], return_inverse=True)
    if len(content.values) < (least := max(TOP_WORDS, 2 * topics)):
        message = Message(
            "{topics} topics need {least} content words that recur. This text has {count}.",
            topics=topics,
            least=least,
            count=len(content.values),
        )
        raise InputError(message, corpus.name)

    chances, mixtures = _sample(content, passages, topics, seed)
    counts = _counts(passages, content)
    masses = mixtures * counts.sum(axis=1)[:, None]  # (passage, topic)
    order = np.argsort(-masses.sum(axis=0), kind="stable")
    found = [
        _topic(chances[at], masses[:, at].sum() / masses.sum(), content.values, counts)
        for at in order
    ]
    owners = texts.take(starts[used])
    if len(texts.values) == 1:
        spans = pairwise([*starts.tolist(), len(corpus)])
        names = [f"{texts[0]}, {start + 1}–{stop}" for start, stop in spans]
        owners = Layer(names, used.astype(np.int32))
    commonest = np.argsort(-dropped, kind="stable")[:MOST_FUNCTION_WORDS]
    return Topics(
        found,
        _documents(owners.compact(), masses[:, order]),
        round(float(np.mean([it.coherence for it in found])), 4),
        len(content),
        [words.values[at] for at in commonest.tolist() if dropped[at]],
    )


def coherence(present: Array) -> float:
    """The mean normalised pointwise mutual information of the columns of (passage, word)."""
    joint = present.T.astype(float) @ present / len(present)
    first, second = np.triu_indices(len(joint), 1)
    both, chance = joint[first, second], joint[first, first] * joint[second, second]
    with np.errstate(divide="ignore", invalid="ignore"):
        scores = np.log(both / chance) / -np.log(both)
    return float(np.select([both == 0, both == 1], [-1, 1], scores).mean())


def _content(corpus: Corpus, words: Layer, tags: Collection[str], drop: int | None) -> Array:
    kept = words.where(has_letters)
    counts = words.take(kept).counts()
    if tags:
        kept &= corpus.tags.where(tags.__contains__)
        if not kept.any():
            present = sorted(filter(None, corpus.tags.compact().values))[:30] or Message("none")
            message = Message(
                "no word is tagged {tags}. The tags here are: {present}.",
                tags=either(tags),
                present=present,
            )
            raise InputError(
                message + Technical("Name those of content words with `tags=`."), corpus.name
            )
    elif drop is None:
        within = np.cumsum(counts[counts > 0]) <= FUNCTION_SHARE * counts.sum()
        drop = min(int(within.sum()), MOST_FUNCTION_WORDS)
    return kept & ~np.isin(words.ids, np.flatnonzero(counts)[: drop or 0])


def _passages(corpus: Corpus, texts: Layer) -> Array:
    """The sentence at which each passage starts. Those of one text are of about one length."""
    sizes = np.bincount(texts.ids, corpus.lengths)
    before = corpus.offsets[:-1] - (np.cumsum(sizes) - sizes)[texts.ids]
    last = np.maximum(np.round(sizes / PASSAGE), 1)[texts.ids] - 1
    places = np.minimum(before * (last + 1) // np.maximum(sizes, 1)[texts.ids], last)
    return np.flatnonzero(np.diff(texts.ids, prepend=-1) | (np.diff(places, prepend=0) != 0))


def _counts(passages: Array, words: Layer) -> Any:
    return sparse.csr_array((np.ones(len(words)), (passages, words.ids)))


def _sample(words: Layer, passages: Array, topics: int, seed: int) -> tuple[Array, Array]:
    """The probabilities of (topic, word) and of (passage, topic)."""
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        tomotopy = optional("tomotopy", "topics")
    model = tomotopy.LDAModel(k=topics, alpha=0.1, eta=0.01, seed=seed)
    model.optim_interval = 0  # Learned priors let one topic swallow most of a small text.
    for passage in np.split(words.ids, np.flatnonzero(np.diff(passages)) + 1):
        model.add_doc(list(map(str, passage.tolist())))
    for _ in track(range(SWEEPS // SWEEPS_AT_ONCE), "Finding topics"):
        # The result depends on the number of workers.
        model.train(SWEEPS_AT_ONCE, workers=1, parallel=tomotopy.ParallelScheme.NONE)
    chances = np.array([model.get_topic_word_dist(topic) for topic in range(topics)], float)
    mixtures = np.array([passage.get_topic_dist() for passage in model.docs], float)
    return chances[:, np.argsort(list(map(int, model.used_vocabs)))], mixtures


def _topic(chances: Array, share: float, words: Sequence[str], counts: Any) -> Topic:
    top = np.argsort(-chances, kind="stable")[:TOP_WORDS]
    return Topic(
        round(float(share), 4),
        round(coherence(counts[:, top].toarray() > 0), 4),
        {words[at]: round(float(chances[at]), 5) for at in top.tolist()},
    )


def _documents(owners: Layer, masses: Array) -> list[Document]:
    totals = np.zeros((len(owners.values), masses.shape[1]))
    np.add.at(totals, owners.ids, masses)
    shares = (totals / totals.sum(axis=1, keepdims=True)).round(4).tolist()
    return list(map(Document, owners.values, shares))
