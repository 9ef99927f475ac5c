"""What the project's raw text shows by itself: neighbours, word classes and topics."""

from typing import Any

import numpy as np
from django.utils.translation import gettext_lazy as _

import baat
from baat.corpus import Corpus
from baat.distribution.embedding import LEAST_WORDS, train_vectors
from baat.distribution.topics import find_topics
from baat.distribution.words import merged_words
from baat.errors import InputError
from baat.messages import Message
from baat.progress import track
from baat.text import has_letters
from baat.web.core.background import jobs
from baat.web.core.project import batches, corpora
from baat.web.models import Project

MOST_WORDS, MOST_TYPES = 1_000_000, 10_000
CLASSES, EXAMPLES = 30, 15


@jobs.task(_("Finding words that are used alike"), shown_on=["explore-neighbours"])
def find_neighbours(project: Project) -> dict[str, Any]:
    text = _texts(project)
    vectors = train_vectors(text)
    words = track(vectors.words[:MOST_TYPES], "Finding neighbours")
    # Lists, as PostgreSQL does not keep the order of keys.
    return _found(text, [[word, vectors.near(word)] for word in words])


@jobs.task(_("Finding word classes"), shown_on=["explore-classes"])
def find_classes(project: Project) -> dict[str, Any]:
    text = _texts(project)
    tagged = baat.induce(text, CLASSES).tag(Corpus.concatenate(text), threads=1)
    words, tags = merged_words(tagged), tagged.layer("xpos").compact()
    classes = []
    for name in sorted(tags.values):
        counts = words.take(tags.where(name.__eq__)).counts()
        commonest = np.argsort(-counts, kind="stable")[:EXAMPLES].tolist()
        examples = [words.values[at] for at in commonest if counts[at]]
        classes.append({"share": int(counts.sum()) / len(words), "words": examples})
    return _found(text, classes)


@jobs.task(_("Finding topics"), shown_on=["explore-topics"])
def find_project_topics(project: Project) -> dict[str, Any]:
    found = find_topics(text := _texts(project))
    return _found(text, [{"share": it.share, "words": [*it.words]} for it in found.topics])


def _texts(project: Project) -> list[Corpus]:
    """The words of each document, from the project's beginning."""
    ids = batches.first(project.sentences, MOST_WORDS)
    by_document: dict[int, list[list[str]]] = {}
    for document, words in corpora.rows_of(project.sentences[: len(ids)], "document", "words"):
        by_document.setdefault(document, []).append([word["form"] for word in words])
    texts = list(map(Corpus.from_sentences, by_document.values()))
    if (size := _size(texts)) < LEAST_WORDS:
        message = Message(
            "Add more text first: this needs {least:,} words, and there are {size:,}.",
            least=LEAST_WORDS,
            size=size,
        )
        raise InputError(message)
    return texts


def _size(texts: list[Corpus]) -> int:
    return sum(int(text.forms.where(has_letters).sum()) for text in texts)


def _found(texts: list[Corpus], items: list[Any]) -> dict[str, Any]:
    return {"words": _size(texts), "items": items}
