"""Jobs that analyse raw text: nearest neighbours of words, induced word classes, and topics."""

from typing import Any

import numpy as np
from django.utils.translation import gettext_lazy as _

import baat
from baat.corpus import Corpus
from baat.distribution.embedding import MIN_WORDS, train_vectors
from baat.distribution.topics import find_topics
from baat.distribution.words import merged_words
from baat.errors import InputError
from baat.messages import Message
from baat.progress import track
from baat.text import has_letters
from baat.web.core.background import jobs
from baat.web.core.project import batches, corpora
from baat.web.models import Project

MAX_WORDS = 1_000_000
"""Only this many words from the beginning of the project are analysed."""
MAX_TYPES = 10_000
"""Neighbours are stored for this many word types."""
CLASSES = 30
"""How many word classes are induced."""
EXAMPLES = 15
"""How many of the most frequent words of each class are shown."""


@jobs.task(_("Finding words that are used alike"), shown_on=["explore-neighbours"])
def find_neighbours(project: Project) -> dict[str, Any]:
    text = _texts(project)
    vectors = train_vectors(text)
    words = track(vectors.words[:MAX_TYPES], "Finding neighbours")
    # Lists, as PostgreSQL does not keep the order of keys.
    return _result(text, [[word, vectors.near(word)] for word in words])


@jobs.task(_("Finding word classes"), shown_on=["explore-classes"])
def find_classes(project: Project) -> dict[str, Any]:
    text = _texts(project)
    tagged = baat.induce(text, CLASSES).tag(Corpus.concatenate(text), threads=1)
    words = merged_words(tagged)
    tags = tagged.layer("xpos").compact()
    classes = []
    for name in sorted(tags.values):
        counts = words.take(tags.where(name.__eq__)).counts()
        most_frequent = np.argsort(-counts, kind="stable")[:EXAMPLES].tolist()
        examples = [words.values[word_id] for word_id in most_frequent if counts[word_id]]
        classes.append({"share": int(counts.sum()) / len(words), "words": examples})
    return _result(text, classes)


@jobs.task(_("Finding topics"), shown_on=["explore-topics"])
def find_project_topics(project: Project) -> dict[str, Any]:
    text = _texts(project)
    topics = find_topics(text).topics
    return _result(text, [{"share": topic.share, "words": list(topic.words)} for topic in topics])


def _texts(project: Project) -> list[Corpus]:
    """One corpus for each document, up to ``MAX_WORDS``. Too little text is an error."""
    ids = batches.first_ids(project.sentences, MAX_WORDS)
    by_document: dict[int, list[list[str]]] = {}
    for document, words in corpora.rows_of(project.sentences[: len(ids)], "document", "words"):
        by_document.setdefault(document, []).append([word["form"] for word in words])
    texts = list(map(Corpus.from_sentences, by_document.values()))
    size = _count_words(texts)
    if size < MIN_WORDS:
        message = Message(
            "Add more text first: this needs {least:,} words, and there are {size:,}.",
            least=MIN_WORDS,
            size=size,
        )
        raise InputError(message)
    return texts


def _count_words(texts: list[Corpus]) -> int:
    return sum(int(text.forms.where(has_letters).sum()) for text in texts)


def _result(texts: list[Corpus], items: list[Any]) -> dict[str, Any]:
    return {"words": _count_words(texts), "items": items}
