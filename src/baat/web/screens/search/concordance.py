"""A project's sentences as one corpus in memory, for searching."""

import threading
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from baat.annotation.suggestions import best_tags
from baat.corpus import Corpus, Layer, offsets_of
from baat.corpus.search import Matches, search
from baat.jit import Array
from baat.tagging import Tagger
from baat.web.core.background import caching
from baat.web.core.changes import history
from baat.web.core.project import batches, corpora, taggers
from baat.web.models import Project

PATIENCE, AT_ONCE = 3.0, 2000
COLUMNS = ("pk", "position", "held_out", "words")
SEARCHED = {"tag", "lemma", "feats", "deprel", "upos", "xpos"}


class Text(NamedTuple):
    """People's tags are in the layer ``tag``, and any suggestions in ``guess``."""

    corpus: Corpus
    rows: Array
    """For each sentence, its id, its position, and whether it is held out."""

    @staticmethod
    def of(rows: list[tuple[Any, ...]]) -> "Text":
        words = [word for row in rows for word in row[-1]]
        names = set[str]().union(*words) & SEARCHED
        corpus = Corpus(
            Layer.of(word["form"] for word in words),
            offsets_of([len(row[-1]) for row in rows]),
            {name: Layer.of(word.get(name, "") for word in words) for name in sorted(names)},
        )
        return Text(corpus, np.array([row[:-1] for row in rows], np.int64).reshape(-1, 3))

    @staticmethod
    def joined(texts: list["Text"]) -> "Text":
        corpus = Corpus.concatenate([text.corpus for text in texts])
        return Text(corpus, np.concatenate([text.rows for text in texts]))


class Found(NamedTuple):
    matches: Matches
    ids: Array
    """Of each sentence."""
    given: Layer
    """People's tags."""
    blind: Array
    """The words that were searched by their spelling alone."""


class Index:
    """Follows the changes made after ``seen``."""

    def __init__(self, text: Text, seen: int, tagger: Tagger | None) -> None:
        self._lock, self._tagger = threading.Lock(), tagger
        self._text, self._seen = self._guessed(text), seen

    def current(self, project: Project) -> tuple[Text, int]:
        with self._lock:
            changed, seen = history.changed_since(project, self._seen)
            if changed:
                rows = [tuple(getattr(it, c) for c in COLUMNS) for it in changed if not it.removed]
                added = [self._guessed(Text.of(rows))] if rows else []
                old, both = self._text.rows, Text.joined([self._text, *added])
                stale = np.flatnonzero(np.isin(old[:, 0], [it.pk for it in changed]))
                kept = np.delete(np.arange(len(both.rows)), stale)
                order = kept[np.argsort(both.rows[kept, 1], kind="stable")]
                self._text = Text(both.corpus.select(order), both.rows[order])
            self._seen = seen
            return self._text, seen

    def _guessed(self, text: Text) -> Text:
        if not self._tagger or not text.corpus.size:
            return text
        guesses = best_tags(self._tagger, text.corpus)
        return text._replace(corpus=text.corpus.with_layers(guess=guesses))


_indexes: caching.BackgroundCache[Index] = caching.BackgroundCache()


def _index(project: Project, suggested: bool, patience: float | None) -> Index | None:
    def read() -> Index:
        seen, rows = history.last_change(project), corpora.rows_of(project.sentences, *COLUMNS)
        parts = iter(lambda: list(islice(rows, AT_ONCE)), [])
        return Index(Text.joined([Text.of([]), *map(Text.of, parts)]), seen, None)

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


def find(project: Project, pattern: str, *, suggested: bool) -> Found | None:
    """None while the project is being read. Blind sentences show no annotation at all."""
    if not (index := _index(project, suggested, PATIENCE)):
        return None
    (corpus, rows), _seen = index.current(project)
    hidden = (rows[:, 2] > 0) | np.isin(rows[:, 0], list(batches.assigned(project, blind=True)))
    blind = np.repeat(hidden, corpus.lengths)
    given = corpus.layer("tag")
    tags = _either(given.where(bool), given, corpus.layer("guess"))
    layers = {name: it for name, it in corpus.layers.items() if name in SEARCHED - {"tag"}}
    layers[project.tagset.layer] = tags
    nothing = Layer.filled("", corpus.size)
    shown = {name: _either(blind, nothing, layer) for name, layer in layers.items()}
    matches = search(replace(corpus, layers=shown), pattern, project.tagset)
    return Found(matches, rows[:, 0], given, blind)


def _either(mask: Array, chosen: Layer, other: Layer) -> Layer:
    merged = Layer.of([*chosen.values, *other.values])
    ids = np.where(mask, chosen.ids, other.ids + np.int32(len(chosen.values)))
    return merged.take(ids).compact()
