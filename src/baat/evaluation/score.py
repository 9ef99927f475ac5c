"""Scoring a tagger against gold tags: accuracy, with precision, recall and F1 for each tag."""

import hashlib
from collections.abc import Callable
from dataclasses import asdict, astuple, dataclass, field, replace
from functools import partial
from importlib.metadata import version
from typing import Any

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus, Layer, Tagset, at_level, held_out
from baat.corpus.aligned_tags import aligned_tag_layers
from baat.corpus.guesses import without_guesses
from baat.corpus.morphemes import GLOSSES
from baat.corpus.tagsets.levels import is_other_layer
from baat.errors import InputError, notes
from baat.evaluation.confusions import Confusion, confusion_table, find_confusions
from baat.evaluation.overlap import Overlap, overlap_rows, overlap_table
from baat.evaluation.spans import SpanScore, score_spans
from baat.evaluation.statistics import interval
from baat.formats import read, read_gold
from baat.formats.arguments import CorpusLike, TagsetLike, corpus_of, tagset_of
from baat.formats.tables.writing import Cell
from baat.messages import Message
from baat.reporting import Block, Figure, Footer, Report, Result, Table, Text, headlines, percent
from baat.storage import PathLike
from baat.tagging import Tagger
from baat.tagging.tagless import has_only_analyses

MAX_MISSING_TAGS = 0.05
"""We warn if a larger proportion of the gold words have a tag that the tagger cannot give."""
MIN_WORDS_FOR_WARNING = 200
"""If the tagger knows every word of a text this long, it was probably trained on that text."""


@dataclass(frozen=True)
class SubsetScore:
    """The accuracy on some of the words. It is ``None`` if there are no such words."""

    words: int
    accuracy: float | None

    @classmethod
    def of(cls, correct: Array) -> "SubsetScore":
        return cls(len(correct), float(correct.mean()) if len(correct) else None)


@dataclass(frozen=True)
class AnalysisScore:
    """The accuracy in a layer such as ``lemma``, on the words that have a value in the gold."""

    accuracy: float
    words: int
    known: SubsetScore
    unknown: SubsetScore


@dataclass(frozen=True)
class TagScore:
    """The scores of one tag. ``words`` is how many words have it in the gold."""

    words: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Score(Result):
    """A tagger's scores on a gold corpus. Each is a proportion, from 0 to 1.

    ``signature`` identifies what was scored. Two scores are comparable if their signatures agree.
    """

    accuracy: float
    interval: tuple[float, float]
    """The 95% confidence interval of the accuracy."""
    words: int
    known: SubsetScore
    """The score on the words that the tagger saw in training."""
    unknown: SubsetScore
    """The score on the other (out-of-vocabulary) words."""
    layers: dict[str, float]
    """Accuracy in each layer that the tagger and the gold have, and in ``all`` tags at once."""
    tags: dict[str, TagScore]
    confusions: list[Confusion]
    signature: str
    spans: SpanScore | None = None
    """Precision, recall and F1 of spans, if the gold has BIO tags."""
    analyses: dict[str, AnalysisScore] = field(default_factory=dict)
    """The scores of the lemmas, morphemes and glosses, by layer."""

    def report(self) -> Report:
        """The main table has a row for each tag, or for each type of span if there are spans."""
        blocks: list[Block] = [self._headlines(), Text(self._summary())]
        if self.spans:
            blocks.append(overlap_table("By type of span", "type", self.spans.by_name()))
        if self.tags:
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
        main = next(iter(self.layers))
        heading = f"Accuracy of {main}" if main in self.analyses else "Accuracy"
        lines = [
            f"{heading} {percent(self.accuracy, 2)} on {self.words:,} words "
            f"(95% interval {low} to {high})"
        ]
        for name, subset in ("known", self.known), ("unknown", self.unknown):
            lines.append(f"  {name} words: {percent(subset.accuracy)} of {subset.words:,}")
        for name, accuracy in list(self.layers.items())[1:]:
            line = f"  {name}: {percent(accuracy, 2)}"
            if analysis := self.analyses.get(name):
                known, unknown = analysis.known.accuracy, analysis.unknown.accuracy
                line += f" (known words {percent(known)}, unknown words {percent(unknown)})"
            lines.append(line)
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
        if not self.tags:
            rows: list[list[Cell]] = [[name, value] for name, value in self.layers.items()]
            return [["layer", "accuracy"], *rows]
        header: list[Cell] = ["tag", "words", "precision", "recall", "f1"]
        return [header, *([tag, *astuple(score)] for tag, score in self.tags.items())]


def plain_values(result: Any) -> dict[str, Any]:
    """A dataclass as data for JSON. A score has ``spans`` and ``analyses`` only if it has any."""

    def as_dict(fields: list[tuple[str, Any]]) -> dict[str, Any]:
        return {name: value for name, value in fields if value or name not in ("spans", "analyses")}

    return asdict(result, dict_factory=as_dict)


def evaluate_tags(
    tagger: Tagger, gold: CorpusLike, *, tagset: TagsetLike = None, level: str | None = None
) -> Score:
    """Tag the words of ``gold`` and compare, at a coarser ``level`` if one is named.

    If some sentences are marked as held out, only those are scored.
    """
    tagset = tagset_of(tagset)
    reader = gold_reader(tagger.layers[0], tagset, needs_tags=not tagger.analysers)
    corpus = corpus_of(gold, reader)
    scores_tags = tagger.gives_tags and not has_only_analyses(corpus, tagger.analysis_layers)
    corpus = comparable(corpus, tagger, tagset) if scores_tags else _without_tags(corpus, tagger)
    # The tagger gets the words and any aligned tags, but none of the gold annotation.
    tagged = tagger.tag(replace(corpus, layers=_aligned_tag_layers(corpus)))
    layers = tagger.layers if scores_tags else _analysis_layers(corpus, tagger)[:1]
    if level:
        tagged = replace(tagged, name="the tagger's output", lines=None)
        tagged = at_level(tagged, level, tagset or tagger.tagset)[0]
        corpus, layers = at_level(corpus, level, tagset or tagger.tagset)
    known = tagger.knows(corpus)
    has_gold = corpus.layer(layers[0]).where(bool)
    if has_gold.sum() >= MIN_WORDS_FOR_WARNING and known[has_gold].all():
        notes.warning(
            "The tagger has seen every word here. If it was trained on this text, "
            "the score is too high."
        )
    result = score(corpus, tagged, layers, known)
    analyses = score_analyses(corpus, tagged, tagger.analysis_layers, known)
    accuracies = {name: analysis.accuracy for name, analysis in analyses.items()}
    tags = result.tags if scores_tags else {}  # There are far too many glosses to list.
    return replace(result, layers=result.layers | accuracies, analyses=analyses, tags=tags)


def _analysis_layers(gold: Corpus, tagger: Tagger) -> tuple[str, ...]:
    """The layers of analyses that both have. The glosses come first, as the main score."""
    shared = filter(gold.has, tagger.analysis_layers)
    return tuple(sorted(shared, key=lambda name: name != GLOSSES))


def _without_tags(gold: Corpus, tagger: Tagger) -> Corpus:
    """Like ``comparable``, for scoring only analyses."""
    gold = sentences_to_score(gold, tagger)
    if not _analysis_layers(gold, tagger):
        message = Message(
            "this has none of the layers that the model gives: {layers}.",
            layers=tagger.analysis_layers,
        )
        raise InputError(message, gold.name)
    return gold


def score_analyses(
    gold: Corpus, tagged: Corpus, layers: tuple[str, ...], known: Array
) -> dict[str, AnalysisScore]:
    """Score each of the ``layers`` that the gold has. Only the same string counts as correct."""
    scores = {}
    for name in filter(gold.has, layers):
        has_gold = gold.layer(name).where(bool)
        gold_values, predicted_values = with_shared_ids(gold.layer(name), tagged.layer(name))
        correct = gold_values.ids == predicted_values.ids
        scores[name] = AnalysisScore(
            accuracy=float(correct[has_gold].mean()),
            words=int(has_gold.sum()),
            known=SubsetScore.of(correct[has_gold & known]),
            unknown=SubsetScore.of(correct[has_gold & ~known]),
        )
    return scores


def gold_reader(
    level: str | None,
    tagset: Tagset | None = None,
    encoding: str | None = None,
    needs_tags: bool = True,
) -> Callable[[PathLike], Corpus]:
    """A function that reads a file with gold tags at this level."""
    if level and is_other_layer(level, tagset):
        # A file of named entities, for example, need not have parts of speech.
        return partial(read, encoding=encoding)
    return partial(
        read_gold, tagset=tagset, encoding=encoding, layer=level or "", needs_tags=needs_tags
    )


def sentences_to_score(gold: Corpus, *taggers: Tagger) -> Corpus:
    """The sentences that are marked as held out, or all of them if none is marked.

    A tagger may have been trained on the unmarked sentences, so they must not be scored.
    """
    gold = without_guesses(gold)
    is_held_out = held_out.held_out_mask(gold)
    if not is_held_out.any():
        return gold
    if any(tagger.provenance.get("held out") == "included" for tagger in taggers):
        notes.warning("The tagger was trained on held-out sentences too, so its score is too high.")
    if not is_held_out.all():
        notes.warning(
            Message(
                "Only the sentences marked as held out are scored: {count:,} of {total:,}.",
                count=int(is_held_out.sum()),
                total=len(gold),
            )
        )
    return gold.select(is_held_out)


def _aligned_tag_layers(corpus: Corpus) -> dict[str, Layer]:
    return {name: corpus.layers[name] for name in aligned_tag_layers(corpus)}


def comparable(corpus: Corpus, tagger: Tagger, tagset: Tagset | None = None) -> Corpus:
    """Prepare a gold corpus for comparison with the tagger's output.

    Its tags are mapped in the same way as the tagger's training data was, and are put into the
    layer that the tagger fills.
    """
    main = tagger.layers[0]
    corpus = sentences_to_score(corpus, tagger)
    if original_tagset := tagger.provenance.get("mapped from"):
        level = tagger.provenance["level"]
        corpus, _ = at_level(corpus, level, Tagset.from_state(original_tagset))
    if main == "upos" and tagset and main in tagset.levels:
        corpus, _ = at_level(corpus, main, tagset)
    if is_other_layer(main) and (corpus.has(main) or "misc" in corpus.layers):
        corpus, _ = at_level(corpus, main)
    if not corpus.has(main):  # Most formats do not say which kind their tags are.
        corpus = corpus.with_layers(**{main: corpus.tags})
    _check_gold_tags(corpus.layer(main), tagger, corpus.name)
    return corpus


def _check_gold_tags(gold: Layer, tagger: Tagger, file: str) -> None:
    """Raise an error if the tagger has none of the gold tags, and warn if it lacks many."""
    gold = gold.take(gold.where(bool))
    gold_tags = gold.compact().values
    if not set(gold_tags) & set(tagger.tags):
        message = Message(
            "the tags here ({theirs}) are not the tagger's ({ours}, ...).",
            theirs=list(gold_tags[:5]) or Message("none"),
            ours=tagger.tags[:5],
        )
        raise InputError(message, file)
    is_missing = gold.where(lambda tag: tag not in tagger.tags)
    if is_missing.mean() > MAX_MISSING_TAGS:
        notes.warning(
            Message(
                "{percent:.0f}% of the words have tags that the tagger lacks, such as {example}.",
                percent=100 * is_missing.mean(),
                example=gold[int(is_missing.argmax())],
            )
        )


def score(gold: Corpus, tagged: Corpus, layers: tuple[str, ...], known: Array) -> Score:
    """Compare two taggings of the same words. Words without a gold tag are not counted.

    The first of ``layers`` holds the main tags. ``known`` says for each word whether the tagger
    saw it in training.
    """
    main = layers[0]
    has_gold = gold.layer(main).where(bool)
    known = known[has_gold]
    sentence_ids = gold.sentence_ids[has_gold]

    def gold_and_predicted(name: str) -> tuple[Layer, Layer]:
        return with_shared_ids(gold.layer(name).take(has_gold), tagged.layer(name).take(has_gold))

    correct_by_layer = {}
    all_correct = np.ones(len(known), np.bool_)
    for name in filter(gold.has, layers):
        gold_values, predicted_values = gold_and_predicted(name)
        is_correct = gold_values.ids == predicted_values.ids
        is_scored = annotated(gold, name)[has_gold]
        all_correct &= is_correct | ~is_scored
        if is_scored.any():
            correct_by_layer[name] = is_correct[is_scored]
    correct = correct_by_layer[main]
    if len(correct_by_layer) > 1:
        correct_by_layer["all"] = all_correct
    # A span must not continue across an untagged word.
    stretches = sentence_ids + np.cumsum(~has_gold)[has_gold]

    gold_tags, predicted_tags = gold_and_predicted(main)
    digest = hashlib.sha256("\0".join(gold.forms.tolist() + gold.layer(main).tolist()).encode())
    return Score(
        accuracy=float(correct.mean()),
        interval=interval(np.bincount(sentence_ids, correct), np.bincount(sentence_ids)),
        words=len(correct),
        known=SubsetScore.of(correct[known]),
        unknown=SubsetScore.of(correct[~known]),
        layers={name: float(words.mean()) for name, words in correct_by_layer.items()},
        tags=_scores_by_tag(gold_tags, predicted_tags),
        confusions=find_confusions(gold_tags, predicted_tags),
        signature=f"{main}|gold:{digest.hexdigest()[:6]}|words:{len(correct)}|v:{version('baat')}",
        spans=score_spans(gold_tags, predicted_tags, stretches),
    )


def annotated(gold: Corpus, layer: str) -> Array:
    """Which words have a gold value in the layer. A word with a UPOS may truly have no features."""
    has_value: Array = gold.layer(layer).where(bool)
    if layer == "feats":
        has_value = has_value | gold.layer("upos" if gold.has("upos") else "xpos").where(bool)
    return has_value


def with_shared_ids(gold: Layer, predicted: Layer) -> tuple[Layer, Layer]:
    """The two layers with one list of values, so that equal tags have equal ids."""
    both = Layer.concatenate([gold, predicted])
    return both.take(slice(len(gold))), both.take(slice(len(gold), None))


def _scores_by_tag(gold: Layer, predicted: Layer) -> dict[str, TagScore]:
    """The score of each tag, with the most frequent first. The layers must share their ids."""
    gold_counts = gold.counts().tolist()
    predicted_counts = predicted.counts().tolist()
    correct_counts = gold.take(gold.ids == predicted.ids).counts().tolist()
    scores = {}
    for tag_id, tag in enumerate(gold.values):
        if gold_counts[tag_id] or predicted_counts[tag_id]:
            overlap = Overlap.of(
                gold_counts[tag_id], predicted_counts[tag_id], correct_counts[tag_id]
            )
            scores[tag] = TagScore(overlap.gold, overlap.precision, overlap.recall, overlap.f1)
    return dict(sorted(scores.items(), key=lambda item: (-item[1].words, item[0])))
