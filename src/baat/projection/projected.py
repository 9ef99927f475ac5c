"""A text with projected tags, and the training of a tagger on it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus, Layer
from baat.corpus.word_types import word_types
from baat.distribution.language_check import SpellingCheck
from baat.formats.arguments import CorpusLike, corpora_of
from baat.formats.tables.writing import Cell, write_table
from baat.projection import labels
from baat.projection.dictionary import voted_entries
from baat.projection.estimate import expected_accuracy
from baat.projection.glosses import LANGUAGE_TAGS
from baat.reporting import Report, Result, Text
from baat.storage import PathLike
from baat.tagging import Crf, Evidence, Tagger
from baat.tagging.crf.linear_chain import Schedule
from baat.tagging.features import released
from baat.tagging.features.spelling import DIGIT
from baat.tagging.training import provenance, train_tagger
from baat.text import Tokeniser, fold, mixed_script_words

TRAINING_WORDS = 400_000  # The number of epochs is chosen so that about this many words are seen.
SELF_TRAINING_WORDS = 60_000  # With more of the user's text, it would outweigh the votes.
SELF_TRAINING_WEIGHT = 5.0  # The weight of a self-training label, relative to a projected label.
FEATURES = tuple(released.SALTS)  # The features of related words gain nothing on projected tags.
SHOWN_CHANGES = 8  # The summary lists at most this many renumbered passages.


@dataclass(frozen=True, eq=False, repr=False)
class Projection(Result):
    """A text with projected tag probabilities. Printing it shows the summary of a bootstrap."""

    bible: Corpus
    """The verses that could be matched with the sources, then the sentences of any bitexts."""
    rest: Corpus
    """The Old Testament and the verses that were left out. They are used as raw text."""
    tags: Sequence[str]
    probabilities: Array
    """The tag probabilities of the words of ``bible``, with the shape (words, tags)."""
    sources: Sequence[str]
    """The names of the source languages that voted."""
    changes: Sequence[str]
    """A line for each chapter that was renumbered or left out."""
    glosses: Mapping[str, Mapping[str, str]]
    """The likely translations of the words, by gloss language and then by word."""
    tokeniser: Tokeniser
    source_tagger: Tagger | None = None
    """The user's source tagger, if its tagset is used in place of UPOS."""
    pairs: int = 0
    """How many of the sentences come from bitexts."""
    acknowledgement: Mapping[str, Any] = field(default_factory=dict)
    """The licence and credits of the pack's sources that voted, and of the user's taggers."""

    @property
    def layer(self) -> str:
        return "upos" if labels.is_universal(self.tags) else "xpos"

    def evidence(self) -> Evidence:
        """Return the weighted projected tags, as training data for a tagger."""
        return self._evidence(self.bible, labels.weights(self.bible, self.probabilities))

    def train(self, text: CorpusLike = (), *, seed: int = 0) -> Tagger:
        """Train a CRF on the projected tags.

        ``text`` is raw text of the kind that the tagger will tag. It is used for one round of
        self-training: the first CRF tags a sample of it, and a second CRF also learns those tags.
        """
        texts = corpora_of(text)
        language = SpellingCheck(word_types(self.bible).values)
        for corpus in texts:
            language.note(corpus)
        evidence = self.evidence()
        user_text = Corpus.concatenate(texts)
        # Raw text is used for context vectors. For a few left-out chapters, those are not worth
        # their time and space.
        raw_text = None
        if user_text.size or self.rest.size > self.bible.size / 4:
            raw_text = Corpus.concatenate([self.rest, user_text])
        tagger = self._fit(evidence, raw_text, seed)
        if user_text.size:
            step = 1 + user_text.size // SELF_TRAINING_WORDS
            in_sample = np.arange(len(user_text)) % step == 0
            sample = user_text.select(in_sample).untagged()
            probabilities = tagger.probabilities(sample)
            predicted = labels.self_training_labels(sample, probabilities, tagger.tags)
            self_labelled = self._evidence(
                sample, SELF_TRAINING_WEIGHT * labels.weights(sample, predicted)
            )
            raw_text = Corpus.concatenate([self.rest, user_text.select(~in_sample)])
            tagger = self._fit(Evidence.concatenate([evidence, self_labelled]), raw_text, seed)
        return tagger

    def summary(self) -> dict[str, Any]:
        return self._size_and_sources() | {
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
        """Return the Bible with each word's most probable tag and its probability."""
        confidence = self.probabilities.max(axis=1)
        best_tags = np.where(confidence > 0, self.probabilities.argmax(axis=1), len(self.tags))
        tags = Layer([*self.tags, ""], best_tags.astype(np.int32))
        return replace(self.bible.with_layers(**{self.layer: tags}), confidence=confidence)

    def dictionary(self, least: float = 0.1) -> list[tuple[str, str, float, int]]:
        """Return the tag dictionary, as rows of a word, a tag, its share of the votes, and a count.

        Frequent words come first. A tag is left out if its share is below ``least``.
        """
        return voted_entries(self.bible, self.tags, self.probabilities, least)

    def write_dictionary(self, path: PathLike) -> None:
        """Write the tag dictionary, with a column of glosses for each language.

        The heading of such a column is not ``gloss``, so a lexicon does not take these guesses.
        """
        rows = self.dictionary()
        words = fold([word for word, *_ in rows])
        tags = map(LANGUAGE_TAGS.get, self.glosses)
        headings = [f"guessed gloss ({tag})" if tag else "guessed gloss" for tag in tags]
        glossed: list[Sequence[Cell]] = [
            (*row, *(glosses.get(word, "") for glosses in self.glosses.values()))
            for row, word in zip(rows, words, strict=True)
        ]
        write_table(path, [("word", "tag", "share", "count", *headings), *glossed])

    def _size_and_sources(self) -> dict[str, Any]:
        return {
            "verses": len(self.bible) - self.pairs,
            "pairs": self.pairs,
            "sources": self.sources,
        }

    def _accuracy(self) -> tuple[float, float] | None:
        """Return the accuracy to expect. The estimate holds for UPOS only."""
        return None if self.source_tagger else expected_accuracy(self.bible)

    def _evidence(self, text: Corpus, weights: Array) -> Evidence:
        return Evidence.soft(text, self.tags, self.layer, weights)

    def _fit(self, evidence: Evidence, text: Corpus | None, seed: int) -> Tagger:
        """Train one CRF on ``evidence``. ``text`` is raw text for the context vectors."""
        epochs = int(np.clip(round(TRAINING_WORDS / self.bible.size), 2, 6))
        fixed_tags = labels.FIXED_TAGS
        if self.source_tagger:
            # Another tagset may have several tags for punctuation, so only numbers get a fixed tag.
            number_tag = int(self.source_tagger.probabilities(["12"]).argmax())
            fixed_tags = {DIGIT: self.source_tagger.tags[number_tag]}
        schedule = Schedule(epochs, rate=0.12, dropout=0.2, word_dropout=0.1)
        details = {
            **self._size_and_sources(),
            "expected accuracy": self._accuracy(),
            **self.acknowledgement,
        }
        return train_tagger(
            Crf(schedule=schedule, fixed_tags=fixed_tags, features=FEATURES, seed=seed),
            evidence,
            text=text,
            tagset=self.source_tagger.tagset if self.source_tagger else None,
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
