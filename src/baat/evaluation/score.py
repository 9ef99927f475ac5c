"""Scoring a tagger against gold tags."""

import hashlib
from collections.abc import Callable
from dataclasses import asdict, astuple, dataclass, replace
from functools import partial
from importlib.metadata import version
from typing import Any

import numpy as np

from baat.corpus import Corpus, Layer, Tagset, at_level, held_out
from baat.corpus.aligned_tags import clue_layers
from baat.corpus.tagsets.levels import is_other_layer
from baat.errors import InputError, notes
from baat.evaluation.overlap import overlap_rows, overlap_table
from baat.evaluation.spans import SpanScore, score_spans
from baat.evaluation.statistics import interval
from baat.evaluation.tables import Confusion, confusion_table, find_confusions
from baat.formats import read, read_gold
from baat.formats.arguments import Given, GivenTagset, corpus_of, tagset_of
from baat.formats.tables.writing import Cell
from baat.jit import Array
from baat.messages import Message
from baat.reporting import Block, Figure, Footer, Report, Result, Table, Text, headlines, percent
from baat.storage import PathLike
from baat.tagging import Tagger

ALL_KNOWN = 200
"""A new text of so many words nearly always has some that the tagger has not seen."""


@dataclass(frozen=True)
class Share:
    words: int
    accuracy: float | None

    @classmethod
    def of(cls, correct: Array) -> "Share":
        return cls(len(correct), float(correct.mean()) if len(correct) else None)


@dataclass(frozen=True)
class TagScore:
    words: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Score(Result):
    """Shares run from 0 to 1. ``signature`` says what was scored, for comparing with others."""

    accuracy: float
    interval: tuple[float, float]
    words: int
    known: Share
    unknown: Share
    layers: dict[str, float]
    """Accuracy in each layer that both the tagger and the gold have, and in ``all`` at once."""
    tags: dict[str, TagScore]
    confusions: list[Confusion]
    signature: str
    spans: SpanScore | None = None
    """Precision, recall and F1 of spans, if the gold has BIO tags."""

    def report(self) -> Report:
        """The main table has a row for each tag, or for each type of span if there are spans."""
        blocks: list[Block] = [self._headlines(), Text(self._summary())]
        if self.spans:
            blocks.append(overlap_table("By type of span", "type", self.spans.by_name()))
        blocks.append(self._tag_table())
        if self.confusions:
            blocks.append(confusion_table("Commonest confusions", self.confusions))
        blocks.append(Footer(self.signature))
        return Report("Score of a tagger", blocks, plain_values(self), self._rows())

    def __repr__(self) -> str:
        low, high = self.interval
        return f"<Score {self.accuracy:.2%} ({low:.2%} to {high:.2%}) {self.signature}>"

    def _headlines(self) -> Figure:
        figures = [
            ("Accuracy", percent(self.accuracy), f"of {self.words:,} words"),
            ("Known words", percent(self.known.accuracy), f"of {self.known.words:,}"),
            ("Unknown words", percent(self.unknown.accuracy), f"of {self.unknown.words:,}"),
        ]
        if self.spans:
            total = self.spans.total
            figures.insert(0, ("Span F1", percent(total.f1), f"on {total.gold:,} spans"))
        return headlines(figures)

    def _summary(self) -> str:
        low, high = map(percent, self.interval)
        lines = [
            f"Accuracy {percent(self.accuracy, 2)} on {self.words:,} words "
            f"(95% interval {low} to {high})"
        ]
        for name, share in ("known", self.known), ("unknown", self.unknown):
            lines.append(f"  {name} words: {percent(share.accuracy)} of {share.words:,}")
        for name, accuracy in list(self.layers.items())[1:]:
            lines.append(f"  {name}: {percent(accuracy, 2)}")
        if self.spans:
            precision, recall, f1 = self.spans.total.percentages()
            lines.append(
                f"Span F1 {f1} on {self.spans.total.gold:,} spans "
                f"(precision {precision}, recall {recall})"
            )
        return "\n".join(lines)

    def _tag_table(self) -> Table:
        rows = [
            [tag, f"{score.words:,}", *map(percent, (score.precision, score.recall, score.f1))]
            for tag, score in self.tags.items()
        ]
        return Table("By tag", ["tag", "words", "precision", "recall", "F1"], rows)

    def _rows(self) -> list[list[Cell]]:
        if self.spans:
            return overlap_rows("type", self.spans.by_name())
        header: list[Cell] = ["tag", "words", "precision", "recall", "f1"]
        return [header, *([tag, *astuple(score)] for tag, score in self.tags.items())]


def plain_values(result: Any) -> dict[str, Any]:
    """A dataclass as data for JSON. A score in it has the key ``spans`` only if it has spans."""

    def as_dict(fields: list[tuple[str, Any]]) -> dict[str, Any]:
        return {name: value for name, value in fields if name != "spans" or value}

    return asdict(result, dict_factory=as_dict)


def evaluate(
    tagger: Tagger, gold: Given, *, tagset: GivenTagset = None, level: str | None = None
) -> Score:
    """Tag the words of ``gold`` and compare, at a coarser ``level`` if one is named.

    If some sentences are marked as held out, only those are scored.
    """
    scheme = tagset_of(tagset)
    corpus = comparable(corpus_of(gold, gold_reader(tagger.layers[0], scheme)), tagger, scheme)
    tagged, layers = tagger.tag(replace(corpus, layers=_clues(corpus))), tagger.layers
    if level:
        tagged = replace(tagged, name="the tagger's output", lines=None)
        tagged = at_level(tagged, level, scheme or tagger.tagset)[0]
        corpus, layers = at_level(corpus, level, scheme or tagger.tagset)
    known = tagger.knows(corpus)
    if corpus.size >= ALL_KNOWN and known.all():
        notes.warning(
            "The tagger has seen every word here. If it was trained on this text, "
            "the score is too high."
        )
    return score(corpus, tagged, layers, known)


def gold_reader(
    level: str | None, tagset: Tagset | None = None, encoding: str | None = None
) -> Callable[[PathLike], Corpus]:
    """Reads files that have gold tags at that level."""
    if level and is_other_layer(level, tagset):
        # A file of named entities, for example, need not have parts of speech.
        return partial(read, encoding=encoding)
    return partial(read_gold, tagset=tagset, encoding=encoding, layer=level or "")


def sentences_to_score(gold: Corpus, *taggers: Tagger) -> Corpus:
    """The held-out sample if ``gold`` marks one, as a tagger may have learned from the rest."""
    if not (sample := held_out.marked(gold)).any():
        return gold
    if any(tagger.provenance.get("held out") == "included" for tagger in taggers):
        notes.warning("The tagger was trained on held-out sentences too, so its score is too high.")
    if not sample.all():
        notes.warning(
            Message(
                "Only the sentences marked as held out are scored: {count:,} of {total:,}.",
                count=int(sample.sum()),
                total=len(gold),
            )
        )
    return gold.select(sample)


def _clues(corpus: Corpus) -> dict[str, Layer]:
    return {name: corpus.layers[name] for name in clue_layers(corpus)}


def comparable(corpus: Corpus, tagger: Tagger, tagset: Tagset | None = None) -> Corpus:
    """The gold in the tagger's terms: mapped as its training data was, and in its main layer."""
    main, made = tagger.layers[0], tagger.provenance
    corpus = sentences_to_score(corpus, tagger)
    if mapping := made.get("mapped from"):
        corpus = at_level(corpus, made["level"], Tagset.from_state(mapping))[0]
    if main == "upos" and tagset and main in tagset.levels:
        corpus = at_level(corpus, main, tagset)[0]
    if is_other_layer(main) and (corpus.has(main) or "misc" in corpus.layers):
        corpus = at_level(corpus, main)[0]
    if not corpus.has(main):  # Most formats do not say which kind their tags are.
        corpus = corpus.with_layers(**{main: corpus.tags})
    tags = corpus.layer(main).compact().values
    if not set(tags) & set(tagger.tags):
        theirs, ours = list(filter(None, tags[:5])) or Message("none"), tagger.tags[:5]
        message = Message(
            "the tags here ({theirs}) are not the tagger's ({ours}, ...).", theirs=theirs, ours=ours
        )
        raise InputError(message, corpus.name)
    foreign = corpus.layer(main).where(lambda tag: tag and tag not in tagger.tags)
    if foreign.mean() > 0.05:
        example = corpus.layer(main)[int(foreign.argmax())]
        notes.warning(
            Message(
                "{percent:.0f}% of the words have tags that the tagger lacks, such as {example}.",
                percent=100 * foreign.mean(),
                example=example,
            )
        )
    return corpus


def score(gold: Corpus, tagged: Corpus, layers: tuple[str, ...], known: Array) -> Score:
    """Compare two taggings of the same words. Words without a gold tag are not counted."""
    counted = gold.layer(layers[0]).where(bool)
    pairs = {
        name: Layer.concatenate([gold.layer(name).take(counted), tagged.layer(name).take(counted)])
        for name in layers
        if gold.has(name)
    }
    main = pairs[layers[0]]
    truth, guess = main.ids.reshape(2, -1)
    correct, known, sentences = truth == guess, known[counted], gold.sentence_ids[counted]
    right = {name: np.equal(*pair.ids.reshape(2, -1)) for name, pair in pairs.items()}
    if len(right) > 1:
        right["all"] = np.logical_and.reduce(list(right.values()))
    digest = hashlib.sha256(
        "\0".join(gold.forms.tolist() + gold.layer(layers[0]).tolist()).encode()
    )
    return Score(
        float(correct.mean()),
        interval(np.bincount(sentences, correct), np.bincount(sentences)),
        len(correct),
        Share.of(correct[known]),
        Share.of(correct[~known]),
        {name: float(words.mean()) for name, words in right.items()},
        _by_tag(main, truth, guess),
        find_confusions(main, truth, guess),
        f"{layers[0]}|gold:{digest.hexdigest()[:6]}|words:{len(correct)}|v:{version('baat')}",
        score_spans(Layer(main.values, truth), Layer(main.values, guess), sentences),
    )


def _by_tag(tags: Layer, truth: Array, guess: Array) -> dict[str, TagScore]:
    wanted, given, right = (
        np.bincount(ids, minlength=len(tags.values)).tolist()
        for ids in (truth, guess, truth[truth == guess])
    )
    rows = sorted(zip(tags.values, wanted, given, right, strict=True), key=lambda r: (-r[1], r[0]))
    return {
        tag: TagScore(gold, hits / max(made, 1), hits / max(gold, 1), 2 * hits / (gold + made))
        for tag, gold, made, hits in rows
        if gold + made
    }
