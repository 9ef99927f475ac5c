"""Scoring translations with BLEU and chrF from sacreBLEU. The baseline copies the source."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from baat.corpus import Bitext
from baat.reporting import Report, Result, Table, Text
from baat.translation.translator import Translator, clean_pairs


class Metrics(NamedTuple):
    """The BLEU and chrF scores against the reference translations, each from 0 to 100."""

    bleu: float
    chrf: float


@dataclass(frozen=True, repr=False)
class Score(Result):
    """The scores of a translator (``model``) and of copying the source (``copy``) on a test set."""

    method: str
    pairs: int  # The number of test pairs.
    model: Metrics
    copy: Metrics
    signatures: dict[str, str]
    """The sacreBLEU signature of each metric, which records its settings."""
    figures: dict[str, float]
    """Percentages that only this method has, such as the token accuracy of a neural model."""

    def __repr__(self) -> str:
        bleu, chrf = self.model
        return f"<Score on {self.pairs:,} pairs: BLEU {bleu:.1f}, chrF {chrf:.1f}>"

    def as_dict(self) -> dict[str, object]:
        return {
            "method": self.method,
            "pairs": self.pairs,
            **self.model._asdict(),
            "copy": self.copy._asdict(),
            **{name.replace(" ", "_"): figure for name, figure in self.figures.items()},
            "signatures": self.signatures,
        }

    def text(self) -> str:
        return self.report().text()

    def report(self) -> Report:
        systems = [(self.method, *self.model), ("copying the source", *self.copy)]
        cells = [[name, f"{bleu:.1f}", f"{chrf:.1f}"] for name, bleu, chrf in systems]
        table = Table(f"Scores on {self.pairs:,} pairs", ["", "BLEU", "chrF"], cells)
        lines = [f"{name.capitalize()}: {figure:.1f}%" for name, figure in self.figures.items()]
        lines += [f"{metric}|{signature}" for metric, signature in self.signatures.items()]
        rows: list[Sequence[str | float]] = [("system", *Metrics._fields), *systems]
        return Report("Translation scores", [table, Text("\n".join(lines))], self.as_dict(), rows)


def score_pairs(translator: Translator, bitext: Bitext) -> Score:
    """Translate the first side of each complete pair, and compare that with the second."""
    from sacrebleu.metrics.bleu import BLEU
    from sacrebleu.metrics.chrf import CHRF

    pairs = translator.oriented(clean_pairs(bitext))
    references = [pairs.target]
    bleu = BLEU(references=references, force=True)
    chrf = CHRF(references=references)

    def measure(lines: Sequence[str]) -> Metrics:
        return Metrics(bleu.corpus_score(lines, None).score, chrf.corpus_score(lines, None).score)

    model = measure(translator.translate(pairs.source, name=pairs.name))
    copy = measure(pairs.source)
    signatures = {"BLEU": str(bleu.get_signature()), "chrF2": str(chrf.get_signature())}
    return Score(translator.method, len(pairs), model, copy, signatures, translator.figures(pairs))
