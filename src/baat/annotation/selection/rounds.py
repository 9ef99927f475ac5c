"""Scoring a tagger on a batch that a person has corrected (Jaimai and Chimeddorj 2009)."""

from dataclasses import asdict, dataclass

import numpy as np

from baat.annotation.tagged import tagged_corpora
from baat.corpus import Corpus
from baat.corpus.word_types import word_types
from baat.errors import notes
from baat.evaluation.score import evaluate_tags
from baat.formats.arguments import CorpusLike
from baat.formats.divisions import texts_of
from baat.reporting import Report, Result, Table, percent
from baat.reporting.plurals import counted
from baat.storage import PathLike
from baat.tagging import Tagger, tagger_of


@dataclass(frozen=True)
class Round(Result):
    """A tagger's result on a batch. Each word is ``unknown``, ``mistagged`` or ``correct``."""

    texts: int
    words: int
    types: int
    tags: int
    unknown: int
    unknown_types: int
    mistagged: int
    correct: int
    guessed: int
    """How many of the unknown words got the right tag."""
    accuracy: float
    """Over all words, known and unknown."""

    def __repr__(self) -> str:
        return f"<Round: {percent(self.accuracy)} of {counted(self.words, 'word')}>"

    def report(self) -> Report:
        sizes = {"text": self.texts, "word": self.words, "type": self.types, "tag": self.tags}
        title = ", ".join(counted(size, noun) for noun, size in sizes.items())
        counts = {"correct": self.correct, "mistagged": self.mistagged, "unknown": self.unknown}
        rows = [(name, count, count / self.words) for name, count in counts.items()]
        cells = [[name, f"{count:,}", percent(share)] for name, count, share in rows]
        note = (
            f"The unknown words are of {counted(self.unknown_types, 'type')}. The model guessed "
            f"{self.guessed:,} of those words rightly, which makes {percent(self.accuracy)} in all."
        )
        table = Table(title, ["", "words", "share"], cells, note=note)
        return Report(
            "A corrected batch", [table], asdict(self), [("outcome", "words", "share"), *rows]
        )


def report_round(
    model: Tagger | PathLike, corrected: CorpusLike, *, encoding: str | None = None
) -> Round:
    """Compare the tags of the model that pre-tagged a batch with the corrected batch."""
    tagger = tagger_of(model)
    files = list(tagged_corpora(corrected, encoding))
    corpus = Corpus.concatenate(files)
    score = evaluate_tags(tagger, corpus)
    tagged = corpus.tags.where(bool)
    types, known = word_types(corpus).ids[tagged], tagger.knows(corpus)[tagged]
    correct = round(score.known.words * (score.known.accuracy or 0))
    guessed = round(score.unknown.words * (score.unknown.accuracy or 0))
    if known.all():
        notes.warning(
            "The model knows every word. If it has learned this batch, use the one before."
        )
    return Round(
        texts=len(set(texts_of(files).values)),
        words=score.words,
        types=len(np.unique(types)),
        tags=sum(tag.words > 0 for tag in score.tags.values()),
        unknown=score.unknown.words,
        unknown_types=len(np.unique(types[~known])),
        mistagged=score.known.words - correct,
        correct=correct,
        guessed=guessed,
        accuracy=score.accuracy,
    )
