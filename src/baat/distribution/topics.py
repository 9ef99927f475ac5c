"""Topic modelling by latent Dirichlet allocation (LDA; Blei, Ng and Jordan, 2003).

The texts are cut into passages, function words are left out, and tomotopy's collapsed Gibbs sampler
fits the model.
"""

import warnings
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from html import escape
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from baat.array_types import Array
from baat.corpus import Corpus, Layer
from baat.distribution.function_words import MAX_FUNCTION_WORDS, function_words
from baat.distribution.words import check_size, merged_words
from baat.errors import InputError
from baat.extras import optional
from baat.formats.arguments import CorpusLike
from baat.formats.divisions import files_of, texts_of
from baat.messages import Message, Technical, either
from baat.progress import track
from baat.reporting import Figure, Heading, Report, Result, Table, Text, percent
from baat.reporting.plots import bar_chart
from baat.text import has_letters

MIN_WORDS = 2_000
"""A text with fewer words is rejected."""
WORDS_PER_TOPIC = 500
"""The text also needs this many words for each topic."""
MIN_PASSAGES = 3
"""A word that occurs in fewer passages is left out."""
PASSAGE_WORDS = 200
"""The approximate number of words in a passage. With passages, even a single file has topics."""
TERM_WEIGHT = "PMI"
"""A token counts by its pointwise mutual information with its passage.

Without weights, a frequent word would be among the first words of most topics.
"""
SWEEPS = 400
"""The number of Gibbs sampling passes over the text."""
SWEEPS_AT_ONCE = 20
"""The number of passes between two updates of the progress bar."""
TOP_WORDS = 10
"""The number of words that are shown for a topic, and that its coherence is measured on."""


@dataclass(frozen=True)
class Topic:
    """One topic of the model."""

    share: float
    """The proportion of the content words that belong to this topic."""
    coherence: float
    """The mean normalised pointwise mutual information (NPMI) of the top words.

    It is -1 if they never occur in the same passage, and 1 if they always do.
    """
    words: dict[str, float]
    """The main words, with their shares of the topic's weighted tokens."""


@dataclass(frozen=True)
class Document:
    """A text or a passage, with its mixture of topics."""

    name: str
    shares: list[float]
    """The proportion of the document that belongs to each topic."""

    def main_topics(self) -> str:
        """The largest topic, and up to two others that each cover a tenth of the document."""
        ranked = sorted(enumerate(self.shares, 1), key=lambda topic: -topic[1])
        main = [ranked[0], *((number, share) for number, share in ranked[1:3] if share >= 0.1)]
        return ", ".join(f"{number} ({percent(share, 0)})" for number, share in main)


@dataclass(frozen=True, repr=False)
class Topics(Result):
    """The result of ``find_topics``."""

    topics: list[Topic]
    """The topics, with the largest first."""
    documents: list[Document]
    """The texts or, if there is only one, its passages."""
    coherence: float
    words: int
    """The number of tokens that the model was trained on."""
    dropped: list[str]
    """The most frequent of the words that were left out."""

    def typical(self, topic: int, most: int = 3) -> list[Document]:
        """Return the ``most`` documents that have the highest proportion of a topic."""
        return sorted(self.documents, key=lambda document: -document.shares[topic])[:most]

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
    text: CorpusLike,
    topics: int = 10,
    *,
    tags: Collection[str] = (),
    drop: int | None = None,
    seed: int = 0,
) -> Topics:
    """Find the topics of a text by LDA.

    ``text`` is a corpus, a file or a folder, or a list of these, and ``topics`` is the number of
    topics. With ``tags``, only the words that have one of these tags are used. The ``drop`` most
    frequent words are left out. If neither is given, function words are recognised from the text.
    """
    parts = list(files_of(text, None, None))
    corpus = Corpus.concatenate(parts)
    texts = texts_of(parts)
    words = merged_words(corpus)
    goal = Message("{topics} topics", topics=topics)
    check_size(words, max(MIN_WORDS, WORDS_PER_TOPIC * topics), goal, corpus.name)
    starts = _passage_starts(corpus, texts)
    passages = np.searchsorted(starts, corpus.sentence_ids, "right") - 1
    is_content = _content_mask(corpus, words, passages, tags, drop)
    dropped = words.take(words.where(has_letters) & ~is_content).counts()

    passage_frequency = (_counts(passages, words) > 0).sum(axis=0)
    is_content &= (passage_frequency >= MIN_PASSAGES)[words.ids]
    content = words.take(is_content).compact()
    used_passages, passages = np.unique(passages[is_content], return_inverse=True)
    min_types = max(TOP_WORDS, 2 * topics)
    if len(content.values) < min_types:
        message = Message(
            "{topics} topics need {least} content words that recur. This text has {count}.",
            topics=topics,
            least=min_types,
            count=len(content.values),
        )
        raise InputError(message, corpus.name)

    word_probabilities, mixtures = _fit_lda(content, passages, topics, seed)
    counts = _counts(passages, content)
    topic_tokens = mixtures * counts.sum(axis=1)[:, None]  # Tokens, by passage and topic.
    order = np.argsort(-topic_tokens.sum(axis=0), kind="stable")
    topic_list = [
        _topic(
            word_probabilities[index],
            topic_tokens[:, index].sum() / topic_tokens.sum(),
            content.values,
            counts,
        )
        for index in order
    ]
    passage_documents = texts.take(starts[used_passages])
    if len(texts.values) == 1:
        spans = pairwise([*starts.tolist(), len(corpus)])
        names = [f"{texts[0]}, {start + 1}–{stop}" for start, stop in spans]
        passage_documents = Layer(names, used_passages.astype(np.int32))
    commonest = np.argsort(-dropped, kind="stable")[:MAX_FUNCTION_WORDS]
    return Topics(
        topic_list,
        _documents(passage_documents.compact(), topic_tokens[:, order]),
        round(float(np.mean([topic.coherence for topic in topic_list])), 4),
        len(content),
        [words.values[index] for index in commonest.tolist() if dropped[index]],
    )


def coherence(present: Array) -> float:
    """Return the mean NPMI of all pairs of words, from a boolean (passage, word) matrix."""
    joint = present.T.astype(float) @ present / len(present)
    first, second = np.triu_indices(len(joint), 1)
    both = joint[first, second]
    chance = joint[first, first] * joint[second, second]
    with np.errstate(divide="ignore", invalid="ignore"):
        scores = np.log(both / chance) / -np.log(both)
    return float(np.select([both == 0, both == 1], [-1, 1], scores).mean())


def _content_mask(
    corpus: Corpus, words: Layer, passages: Array, tags: Collection[str], drop: int | None
) -> Array:
    """Return whether each token is a content word. ``words`` is from ``merged_words``."""
    is_content = words.where(has_letters)
    counts = words.take(is_content).counts()
    if tags:
        is_content &= corpus.tags.where(tags.__contains__)
        if not is_content.any():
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
        return is_content & ~np.isin(words.ids, function_words(corpus, words, passages))
    return is_content & ~np.isin(words.ids, np.flatnonzero(counts)[: drop or 0])


def _passage_starts(corpus: Corpus, texts: Layer) -> Array:
    """Return the first sentence of each passage. A text's passages are about equally long."""
    sizes = np.bincount(texts.ids, corpus.lengths)
    position_in_text = corpus.offsets[:-1] - (np.cumsum(sizes) - sizes)[texts.ids]
    last_passage = np.maximum(np.round(sizes / PASSAGE_WORDS), 1)[texts.ids] - 1
    passage_numbers = np.minimum(
        position_in_text * (last_passage + 1) // np.maximum(sizes, 1)[texts.ids], last_passage
    )
    return np.flatnonzero(
        np.diff(texts.ids, prepend=-1) | (np.diff(passage_numbers, prepend=0) != 0)
    )


def _counts(passages: Array, words: Layer) -> Any:
    """Return a sparse (passage, word) matrix of counts. ``passages`` has each token's passage."""
    return sparse.csr_array((np.ones(len(words)), (passages, words.ids)))


def _fit_lda(words: Layer, passages: Array, topics: int, seed: int) -> tuple[Array, Array]:
    """Fit LDA, and return the probabilities of shape (topics, words) and (passages, topics)."""
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        tomotopy = optional("tomotopy", "topics")
    weighting = getattr(tomotopy.TermWeight, TERM_WEIGHT)
    model = tomotopy.LDAModel(tw=weighting, k=topics, alpha=0.1, eta=0.01, seed=seed)
    model.optim_interval = 0  # With learned priors, one topic takes most of a small text.
    for passage in np.split(words.ids, np.flatnonzero(np.diff(passages)) + 1):
        model.add_doc(list(map(str, passage.tolist())))
    for _ in track(range(SWEEPS // SWEEPS_AT_ONCE), "Finding topics"):
        # The result depends on the number of workers.
        model.train(SWEEPS_AT_ONCE, workers=1, parallel=tomotopy.ParallelScheme.NONE)
    word_probabilities = np.array(
        [model.get_topic_word_dist(topic) for topic in range(topics)], float
    )
    mixtures = np.array([passage.get_topic_dist() for passage in model.docs], float)
    return word_probabilities[:, np.argsort(list(map(int, model.used_vocabs)))], mixtures


def _topic(word_probabilities: Array, share: float, words: Sequence[str], counts: Any) -> Topic:
    top = np.argsort(-word_probabilities, kind="stable")[:TOP_WORDS]
    return Topic(
        round(float(share), 4),
        round(coherence(counts[:, top].toarray() > 0), 4),
        {words[index]: round(float(word_probabilities[index]), 5) for index in top.tolist()},
    )


def _documents(passage_documents: Layer, topic_tokens: Array) -> list[Document]:
    """Sum the topics' token counts over the passages of each document, and normalise them."""
    totals = np.zeros((len(passage_documents.values), topic_tokens.shape[1]))
    np.add.at(totals, passage_documents.ids, topic_tokens)
    shares = (totals / totals.sum(axis=1, keepdims=True)).round(4).tolist()
    return list(map(Document, passage_documents.values, shares))
