"""A text with the sources' verdict on its words, and the tagger that is learned from it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from baat.corpus import Corpus, Layer
from baat.corpus.word_types import word_types
from baat.distribution.foreign import SpellingCheck
from baat.formats.arguments import Given, corpora_of
from baat.formats.tables.writing import write_table
from baat.jit import Array
from baat.projection import labels
from baat.projection.dictionary import voted_entries
from baat.projection.estimate import expected_accuracy
from baat.reporting import Report, Result, Text
from baat.storage import PathLike
from baat.tagging import Crf, Evidence, Tagger
from baat.tagging.crf.linear_chain import Schedule
from baat.tagging.features.spelling import DIGIT
from baat.tagging.training import provenance, train_tagger
from baat.text import Tokeniser, mixed_script_words

TRAINING_WORDS = 400_000  # Passes over a large Bible are few; a small one gets more.
GUESSED_WORDS = 60_000  # Of the user's text, to learn from again. More would drown the votes.
GUESS_WEIGHT = 5.0
SHOWN_CHANGES = 8


@dataclass(frozen=True, eq=False, repr=False)
class Projection(Result):
    """A text with the votes on its words. As a result, it shows the summary of a bootstrap."""

    bible: Corpus
    """The verses that could be matched with the sources, then the sentences of any bitexts."""
    rest: Corpus
    """The Old Testament and whatever was left out, which still serve as raw text."""
    tags: Sequence[str]
    probabilities: Array
    sources: Sequence[str]
    changes: Sequence[str]
    """A line for each chapter that was renumbered or left out."""
    glosses: Mapping[str, Mapping[str, str]]
    tokeniser: Tokeniser
    teacher: Tagger | None = None
    """The source's tagger, if its own tagset is used."""
    pairs: int = 0
    """How many of the sentences come from bitexts."""
    acknowledgement: Mapping[str, Any] = field(default_factory=dict)
    """The licence and credits of the pack's sources that voted, and of the user's taggers."""

    @property
    def layer(self) -> str:
        return "upos" if labels.is_universal(self.tags) else "xpos"

    def evidence(self) -> Evidence:
        return self._evidence(self.bible, labels.weights(self.bible, self.probabilities))

    def train(self, text: Given = (), *, seed: int = 0) -> Tagger:
        """A CRF trained on the votes. ``text`` is raw text of the kind that it will tag."""
        texts = corpora_of(text)
        language = SpellingCheck(word_types(self.bible).values)
        for corpus in texts:
            language.note(corpus)
        evidence, own = self.evidence(), Corpus.concatenate(texts)
        # A few chapters left out are not worth the time and room that context vectors take.
        useful = own.size or self.rest.size > self.bible.size / 4
        tagger = self._fit(evidence, Corpus.concatenate([self.rest, own]) if useful else None, seed)
        if own.size:
            guessed = np.arange(len(own)) % (1 + own.size // GUESSED_WORDS) == 0
            sample = own.select(guessed).untagged()
            guesses = labels.guesses(sample, tagger.probabilities(sample))
            learned = self._evidence(sample, GUESS_WEIGHT * labels.weights(sample, guesses))
            others = Corpus.concatenate([self.rest, own.select(~guessed)])
            tagger = self._fit(Evidence.concatenate([evidence, learned]), others, seed)
        return tagger

    def summary(self) -> dict[str, Any]:
        return self._extent() | {
            "words": self.bible.size,
            "confidence": float(self.probabilities.max(axis=1).mean()),
            "accuracy": self._accuracy(),
            "changes": self.changes,
            "mixed_script_words": mixed_script_words(self.bible.forms.values),
        }

    def report(self) -> Report:
        summary = self.summary()
        low, high = summary["accuracy"] or (None, None)
        figures = {name: summary[name] for name in ("verses", "pairs", "words", "confidence")}
        figures |= {"sources": len(self.sources), "estimate low": low, "estimate high": high}
        text = Text("\n".join(_summary_lines(summary)))
        return Report("Projected tags", [text], summary, [list(figures), list(figures.values())])

    def __repr__(self) -> str:
        return f"<Projection: {self.bible.size:,} words, {len(self.sources)} sources>"

    def tagged(self) -> Corpus:
        """The Bible with each word's winning tag, and that tag's share of the vote."""
        confidence = self.probabilities.max(axis=1)
        winners = np.where(confidence > 0, self.probabilities.argmax(axis=1), len(self.tags))
        tags = Layer([*self.tags, ""], winners.astype(np.int32))
        return replace(self.bible.with_layers(**{self.layer: tags}), confidence=confidence)

    def dictionary(self, least: float = 0.1) -> list[tuple[str, str, float, int]]:
        """Each word, commonest first, with each tag that has at least that share of its votes."""
        return voted_entries(self.bible, self.tags, self.probabilities, least)

    def write_dictionary(self, path: PathLike) -> None:
        write_table(path, [("word", "tag", "share", "count"), *self.dictionary()])

    def _extent(self) -> dict[str, Any]:
        return {
            "verses": len(self.bible) - self.pairs,
            "pairs": self.pairs,
            "sources": self.sources,
        }

    def _accuracy(self) -> tuple[float, float] | None:
        return None if self.teacher else expected_accuracy(self.bible)

    def _evidence(self, text: Corpus, weights: Array) -> Evidence:
        return Evidence.soft(text, self.tags, self.layer, weights)

    def _fit(self, evidence: Evidence, text: Corpus | None, seed: int) -> Tagger:
        epochs = int(np.clip(round(TRAINING_WORDS / self.bible.size), 2, 6))
        # In another tagset only numbers are settled: it may have several tags for punctuation.
        settled = (
            {DIGIT: self.teacher.tags[int(self.teacher.probabilities(["12"]).argmax())]}
            if self.teacher
            else labels.SETTLED
        )
        schedule = Schedule(epochs, rate=0.12, dropout=0.2, word_dropout=0.1)
        details = {**self._extent(), "expected accuracy": self._accuracy(), **self.acknowledgement}
        return train_tagger(
            Crf(schedule=schedule, settled=settled, seed=seed),
            evidence,
            text=text,
            tagset=self.teacher.tagset if self.teacher else None,
            tokeniser=self.tokeniser,
            glosses=self.glosses,
            provenance=provenance("bootstrap", self.bible, seed=seed, **details),
        )


def _summary_lines(summary: Mapping[str, Any]) -> Iterator[str]:
    units = {"verses": summary["verses"], "sentence pairs": summary["pairs"]}
    extent = ", ".join(f"{number:,} {unit}" for unit, number in units.items() if number)
    count = len(summary["sources"])
    voters = "1 source language" if count == 1 else f"{count} source languages"
    yield f"Learned from {extent} ({summary['words']:,} words) and {voters}."
    if summary["accuracy"]:
        low, high = summary["accuracy"]
        yield (
            f"Expect {low:.0%} to {high:.0%} of tags to be right. "
            "This is an estimate: `baat.evaluate` measures it on gold."
        )
    if changes := summary["changes"]:
        yield "Verses numbered unlike the sources':"
        yield from (f"  {change}" for change in changes[:SHOWN_CHANGES])
        if len(changes) > SHOWN_CHANGES:
            yield f"  and {len(changes) - SHOWN_CHANGES} more: to_json() lists all"
    if mixed := summary["mixed_script_words"]:
        yield f"{len(mixed):,} words mix two scripts, such as {', '.join(mixed[:3])}."
