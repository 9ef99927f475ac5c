"""A project's sentences as one corpus in memory, for searching."""

import re
import threading
from dataclasses import replace
from itertools import islice
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from baat.annotation.interlinear import FEATURES, LINES
from baat.annotation.suggestions import best_tags
from baat.array_types import Array
from baat.corpus import Corpus, Layer, offsets_of
from baat.corpus.search import Matches, search
from baat.tagging import Tagger
from baat.web.core.background import caching
from baat.web.core.changes import history
from baat.web.core.project import batches, corpora, taggers
from baat.web.models import Project

PATIENCE = 3.0
"""How many seconds a search waits for the index, before the page says that it is not ready."""
SENTENCES_AT_ONCE = 2000
"""How many sentences are converted at a time, which bounds the memory for their JSON."""
COLUMNS = ("pk", "position", "held_out", "document_id", "comments", "words")
SEARCHED_LAYERS = {"tag", "deprel", "upos", "xpos", *LINES}
ANALYSES = set(LINES) - {FEATURES}
"""These layers do not reveal a tag."""
SEARCHED_COMMENTS = re.compile(r"^# ?(?:text_|speaker).*\n", re.MULTILINE)
"""The translations and the speaker. Other comments would only fill the memory."""


class IndexedText(NamedTuple):
    """A corpus with people's tags in the layer ``tag``, and any suggestions in ``guess``."""

    corpus: Corpus
    rows: Array
    """Shape (sentences, 4): each sentence's id, position, whether it is held out, and document."""

    @staticmethod
    def of(rows: list[tuple[Any, ...]]) -> "IndexedText":
        """Build the corpus from database rows that have the ``COLUMNS``."""
        words = [word for row in rows for word in row[-1]]
        names = set[str]().union(*words) & SEARCHED_LAYERS
        corpus = Corpus(
            Layer.of(word["form"] for word in words),
            offsets_of([len(row[-1]) for row in rows]),
            {name: Layer.of(word.get(name, "") for word in words) for name in sorted(names)},
            ["".join(SEARCHED_COMMENTS.findall(row[-2])) for row in rows],
        )
        return IndexedText(corpus, np.array([row[:-2] for row in rows], np.int64).reshape(-1, 4))

    @staticmethod
    def joined(texts: list["IndexedText"]) -> "IndexedText":
        corpus = Corpus.concatenate([text.corpus for text in texts])
        return IndexedText(corpus, np.concatenate([text.rows for text in texts]))


class SearchResult(NamedTuple):
    """The matches of a pattern, with what the page needs to show and to edit them."""

    matches: Matches
    ids: Array
    """The database id of each sentence of the corpus."""
    people_tags: Layer
    """For each word, the tag that a person gave it, or an empty string."""
    blind: Array
    """For each word, whether its annotation was hidden, so that only its form was searched."""
    documents: Array
    """The database id of each sentence's document."""


class Index:
    """A project's text in memory. It is updated with the changes after ``last_change``."""

    def __init__(self, text: IndexedText, last_change: int, tagger: Tagger | None) -> None:
        self._lock = threading.Lock()
        self._tagger = tagger
        self._text = self._with_suggestions(text)
        self._last_change = last_change

    def current(self, project: Project) -> tuple[IndexedText, int]:
        """Update the changed sentences. Return the text and the id of the last change."""
        with self._lock:
            changed, last_change = history.changed_since(project, self._last_change)
            if changed:
                present = [sentence for sentence in changed if not sentence.removed]
                rows = list(map(attrgetter(*COLUMNS), present))
                added = [self._with_suggestions(IndexedText.of(rows))] if rows else []
                old = self._text.rows
                both = IndexedText.joined([self._text, *added])
                stale = np.flatnonzero(np.isin(old[:, 0], [sentence.pk for sentence in changed]))
                current_rows = np.delete(np.arange(len(both.rows)), stale)
                order = current_rows[np.argsort(both.rows[current_rows, 1], kind="stable")]
                self._text = IndexedText(both.corpus.select(order), both.rows[order])
            self._last_change = last_change
            return self._text, last_change

    def _with_suggestions(self, text: IndexedText) -> IndexedText:
        if not self._tagger or not text.corpus.size:
            return text
        guesses = best_tags(self._tagger, text.corpus)
        return text._replace(corpus=text.corpus.with_layers(guess=guesses))


_indexes: caching.BackgroundCache[Index] = caching.BackgroundCache()


def _index(project: Project, suggested: bool, patience: float | None) -> Index | None:
    """The cached index of a project, or ``None`` if it is not ready within ``patience`` seconds.

    The index with suggestions is built from the index without them.
    """

    def read() -> Index:
        last_change = history.last_change(project)
        rows = corpora.rows_of(project.sentences, *COLUMNS)
        parts = iter(lambda: list(islice(rows, SENTENCES_AT_ONCE)), [])
        return Index(
            IndexedText.joined([IndexedText.of([]), *map(IndexedText.of, parts)]), last_change, None
        )

    def guess() -> Index:
        plain = _index(project, False, None) or read()
        return Index(*plain.current(project), taggers.current(project, wait=True))

    if suggested and (version := project.tagger):
        key = history.files_version(project), project.tagset_json
        return _indexes.get(key, version.file, guess, patience)
    return _indexes.get(history.files_version(project), None, read, patience)


def prepare(project: Project) -> None:
    """Begin reading and tagging the project while someone types their first pattern."""
    _index(project, True, 0)


def find(project: Project, pattern: str, *, suggested: bool) -> SearchResult | None:
    """Search a project, or return ``None`` while its index is being built.

    With ``suggested``, untagged words are searched by the tagger's suggestions. Sentences that are
    tagged blind are searched by their forms only, and those that are held out without their tags.
    """
    index = _index(project, suggested, PATIENCE)
    if not index:
        return None
    (corpus, rows), _last_change = index.current(project)
    in_batch = np.isin(rows[:, 0], list(batches.assigned_ids(project, blind=True)))
    in_blind_batch = np.repeat(in_batch, corpus.lengths)
    blind = np.repeat((rows[:, 2] > 0) | in_batch, corpus.lengths)
    people_tags = corpus.layer("tag")
    nothing = Layer.filled("", corpus.size)
    # `corpus.layer` would also look for a key `Guess` in MISC, which belongs to the user.
    suggestions = corpus.layers.get("guess", nothing)
    tags = _where(people_tags.where(bool), people_tags, suggestions)
    layers = {
        name: layer for name, layer in corpus.layers.items() if name in SEARCHED_LAYERS - {"tag"}
    }
    layers[project.tagset.layer] = tags
    visible_layers = {
        name: _where(in_blind_batch if name in ANALYSES else blind, nothing, layer)
        for name, layer in layers.items()
    }
    matches = search(replace(corpus, layers=visible_layers), pattern, project.tagset)
    return SearchResult(matches, rows[:, 0], people_tags, blind, rows[:, 3])


def document_names(project: Project, result: SearchResult) -> Layer:
    """The name of each sentence's document."""
    names = dict(project.documents.values_list("pk", "name"))
    return Layer.of(names.get(document, "") for document in result.documents.tolist())


def _where(mask: Array, chosen: Layer, other: Layer) -> Layer:
    """Like ``np.where`` for layers: take ``chosen`` where the mask is true, and else ``other``."""
    merged = Layer.of([*chosen.values, *other.values])
    ids = np.where(mask, chosen.ids, other.ids + np.int32(len(chosen.values)))
    return merged.take(ids).compact()
