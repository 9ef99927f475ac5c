"""What a word says about its tag, whatever its neighbours are."""

from dataclasses import asdict, dataclass

import numpy as np

from baat.corpus import Corpus, Layer
from baat.corpus.word_types import word_types
from baat.jit import Array
from baat.storage.container import State
from baat.tagging.classic.base import require
from baat.tagging.classic.counts import TagCounts, shares
from baat.tagging.evidence import Evidence
from baat.text import fold, has_letters

RARE = 10  # Unknown words behave like words seen at most this often (Brants 2000).
IMPOSSIBLE = 1e-30  # Keeps logarithms finite.


@dataclass(frozen=True)
class BackOff:
    """Each doubt is how many observations the more general estimate is worth at that step."""

    longest_suffix: int | None = 10
    """With ``None``, spelling says nothing about an unknown word."""
    suffix_doubt: float = 12.0
    word_doubt: float = 1.0
    case_doubt: float = 1.0

    def steps(self) -> list[tuple[int | str, float]]:
        """From the most general to the most specific: a suffix's length or a view of the word."""
        lengths = range(0 if self.longest_suffix is None else self.longest_suffix + 1)
        suffixes = [(length, self.suffix_doubt) for length in lengths]
        return [*suffixes, ("word", self.word_doubt), ("case", self.case_doubt)]


@dataclass(frozen=True, eq=False)
class Emissions:
    """P(tag | word) by successive abstraction: from ever longer suffixes to the word itself."""

    back_off: BackOff
    prior: Array  # float32 (tags,)
    tables: list[TagCounts]  # One for each step.

    @classmethod
    def learn(cls, evidence: Evidence, back_off: BackOff) -> "Emissions":
        size, labels, weights = len(evidence.tags), evidence.labels, evidence.weights
        folded = word_types(evidence.corpus)
        types = folded.ids[evidence.words]
        met = np.bincount(folded.ids[np.unique(evidence.words)])[types]
        spellings = _spellings(evidence.corpus).take(evidence.words)
        tables = []
        for step, _ in back_off.steps():
            keys = spellings.recode(_keys(spellings, step))
            used = keys.where(bool) & ((met <= RARE) | isinstance(step, str))
            tables.append(TagCounts.of(keys.take(used), labels[used], weights[used], size))
        return cls(back_off, shares(np.bincount(labels, weights, size)), tables)

    def scores(self, corpus: Corpus) -> Array:
        """Log P(tag | word) for each word."""
        spellings = _spellings(corpus)
        estimate = self.prior
        for table, (step, doubt) in zip(self.tables, self.back_off.steps(), strict=True):
            estimate = table.refine(estimate, _keys(spellings, step), doubt)
        return np.log(np.maximum(estimate, IMPOSSIBLE))[spellings.ids]

    def state(self) -> State:
        tables = [table.state() for table in self.tables]
        return {"back_off": asdict(self.back_off), "prior": self.prior, "tables": tables}

    @classmethod
    def from_state(cls, state: State, size: int) -> "Emissions":
        back_off = BackOff(**state["back_off"])
        tables = [TagCounts(size=size, **table) for table in state["tables"]]
        require(state["prior"].shape == (size,), "priors")
        require(len(tables) == len(back_off.steps()), "suffixes")
        return cls(back_off, state["prior"], tables)


def _spellings(corpus: Corpus) -> Layer:
    """Each word folded, after one character for its case."""
    forms = corpus.forms
    first = np.zeros(corpus.size, np.int32)
    first[corpus.offsets[:-1][corpus.lengths > 0]] = 1
    values = []
    for form, folded in zip(forms.values, fold(forms.values), strict=True):
        case = _case(form)
        # A capital that opens a sentence is far weaker evidence of a name.
        values += [case + folded, ("^" if case == "A" else case) + folded]
    return Layer(values, 2 * forms.ids + first).recode(values).compact()


def _case(form: str) -> str:
    if form[:1].isupper():
        return "A"
    if any(map(str.isdigit, form)):
        return "0"
    return "a" if has_letters(form) else "."


def _keys(spellings: Layer, step: int | str) -> list[str]:
    if isinstance(step, str):
        return [word[step == "word" :] for word in spellings.values]
    # A word too short for this suffix gets no key, or it would be counted again at each step.
    return [
        word[0] + word[len(word) - step :] if len(word) > step else "" for word in spellings.values
    ]
