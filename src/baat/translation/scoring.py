"""BLEU and chrF, always beside what copying the source would score."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from baat.corpus import Bitext
from baat.reporting import Table
from baat.translation.translator import Translator, usable


class Overlap(NamedTuple):
    """With the reference translations, from 0 to 100."""

    bleu: float
    chrf: float


@dataclass(frozen=True)
class Score:
    method: str
    pairs: int
    model: Overlap
    copy: Overlap
    signatures: dict[str, str]
    figures: dict[str, float]
    """Those of the method's own."""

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
        systems = {self.method: self.model, "copying the source": self.copy}
        rows = [[name, f"{it.bleu:.1f}", f"{it.chrf:.1f}"] for name, it in systems.items()]
        lines = [Table(f"Scores on {self.pairs:,} pairs", ["", "BLEU", "chrF"], rows).text(), ""]
        lines += [f"{name.capitalize()}: {figure:.1f}%" for name, figure in self.figures.items()]
        return "\n".join(lines + [f"{name}|{it}" for name, it in self.signatures.items()])


def score(translator: Translator, bitext: Bitext) -> Score:
    """Translate the first side of each complete pair, and compare that with the second."""
    from sacrebleu.metrics.bleu import BLEU
    from sacrebleu.metrics.chrf import CHRF

    pairs = translator.oriented(usable(bitext))
    references = [pairs.target]
    bleu, chrf = BLEU(references=references, force=True), CHRF(references=references)

    def overlap(lines: Sequence[str]) -> Overlap:
        return Overlap(bleu.corpus_score(lines, None).score, chrf.corpus_score(lines, None).score)

    model, copy = (
        overlap(translator.translate(pairs.source, name=pairs.name)),
        overlap(pairs.source),
    )
    signatures = {"BLEU": str(bleu.get_signature()), "chrF2": str(chrf.get_signature())}
    return Score(translator.method, len(pairs), model, copy, signatures, translator.figures(pairs))
