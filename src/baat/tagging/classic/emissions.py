"""The word model of the HMM taggers: P(tag | word), with a suffix model for unknown words.

It uses successive abstraction, as TnT does (Brants 2000). It starts from the prior P(tag), and then
conditions on more and more of the word: its case, longer and longer suffixes, the folded word, and
the word with its case. The estimate of each step is smoothed with the one before.
"""

from dataclasses import dataclass

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus, Layer
from baat.corpus.word_types import word_types
from baat.storage.container import State
from baat.tagging.classic.base import require
from baat.tagging.classic.counts import TagCounts, to_probabilities
from baat.tagging.evidence import Evidence
from baat.text import fold, has_letters

MAX_RARE_COUNT = 10
"""Suffixes are counted only on words with at most this frequency, which resemble unknown words."""
MIN_PROBABILITY = 1e-30
"""The smallest probability, which keeps logarithms finite."""


@dataclass(frozen=True)
class BackOff:
    """The smoothing settings of the word model.

    Each pseudo-count is the weight, in observations, that one step gives to the estimate before it.
    """

    longest_suffix: int | None = 10
    """In letters. With ``None``, the spelling of an unknown word is not used at all."""
    suffix_pseudo_count: float = 12.0
    word_pseudo_count: float = 1.0
    case_pseudo_count: float = 1.0

    def steps(self) -> list[tuple[int | str, float]]:
        """List each step with its pseudo-count, from the most general to the most specific.

        A step is a suffix length, ``"word"`` (the folded word) or ``"case"`` (the word with its
        case). Every suffix step also conditions on the case, so the length 0 is the case alone.
        """
        lengths = [] if self.longest_suffix is None else range(self.longest_suffix + 1)
        suffixes = [(length, self.suffix_pseudo_count) for length in lengths]
        return [*suffixes, ("word", self.word_pseudo_count), ("case", self.case_pseudo_count)]

    def state(self) -> State:
        """Return the settings under the names that model files use."""
        return {
            "longest_suffix": self.longest_suffix,
            "suffix_doubt": self.suffix_pseudo_count,
            "word_doubt": self.word_pseudo_count,
            "case_doubt": self.case_pseudo_count,
        }

    @classmethod
    def from_state(cls, state: State) -> "BackOff":
        return cls(
            state["longest_suffix"], state["suffix_doubt"], state["word_doubt"], state["case_doubt"]
        )


@dataclass(frozen=True, eq=False)
class Emissions:
    """The prior of the tags, and a table of tag counts for each step of ``back_off``."""

    back_off: BackOff
    prior: Array  # float32 (tags,)
    tables: list[TagCounts]

    @classmethod
    def learn(cls, evidence: Evidence, back_off: BackOff) -> "Emissions":
        n_tags = len(evidence.tags)
        labels, weights = evidence.labels, evidence.weights
        folded = word_types(evidence.corpus)
        types = folded.ids[evidence.words]
        frequencies = np.bincount(folded.ids[np.unique(evidence.words)])[types]
        spellings = _spellings(evidence.corpus).take(evidence.words)
        tables = []
        for step, _ in back_off.steps():
            keys = spellings.recode(_keys(spellings, step))
            used = keys.where(bool)
            if isinstance(step, int):  # This is a suffix step.
                used = used & (frequencies <= MAX_RARE_COUNT)
            tables.append(TagCounts.of(keys.take(used), labels[used], weights[used], n_tags))
        return cls(back_off, to_probabilities(np.bincount(labels, weights, n_tags)), tables)

    def scores(self, corpus: Corpus) -> Array:
        """Return log P(tag | word) for each word."""
        spellings = _spellings(corpus)
        estimate = self.prior
        for table, (step, pseudo_count) in zip(self.tables, self.back_off.steps(), strict=True):
            estimate = table.smoothed(estimate, _keys(spellings, step), pseudo_count)
        return np.log(np.maximum(estimate, MIN_PROBABILITY))[spellings.ids]

    def state(self) -> State:
        tables = [table.state() for table in self.tables]
        return {"back_off": self.back_off.state(), "prior": self.prior, "tables": tables}

    @classmethod
    def from_state(cls, state: State, n_tags: int) -> "Emissions":
        back_off = BackOff.from_state(state["back_off"])
        tables = [TagCounts(n_tags=n_tags, **table) for table in state["tables"]]
        require(state["prior"].shape == (n_tags,), "priors")
        require(len(tables) == len(back_off.steps()), "suffixes")
        return cls(back_off, state["prior"], tables)


def _spellings(corpus: Corpus) -> Layer:
    """Return each word in folded form, after one character that stands for its case."""
    forms = corpus.forms
    starts_sentence = np.zeros(corpus.size, np.int32)
    starts_sentence[corpus.offsets[:-1][corpus.lengths > 0]] = 1
    values = []
    for form, folded in zip(forms.values, fold(forms.values), strict=True):
        case = _case(form)
        # Each form gets two values. The second is for the start of a sentence, where a capital
        # does not show that the word is a name.
        values += [case + folded, ("^" if case == "A" else case) + folded]
    return Layer(values, 2 * forms.ids + starts_sentence).recode(values).compact()


def _case(form: str) -> str:
    """Return the case: "A" if capitalised, "0" with a digit, "a" with letters, or else "."."""
    if form[:1].isupper():
        return "A"
    if any(map(str.isdigit, form)):
        return "0"
    return "a" if has_letters(form) else "."


def _keys(spellings: Layer, step: int | str) -> list[str]:
    """Return the key under which each spelling is counted at this step."""
    if isinstance(step, str):
        start = 1 if step == "word" else 0  # The first character stands for the case.
        return [word[start:] for word in spellings.values]
    # A word too short for this suffix gets no key, or it would be counted again at each step.
    return [
        word[0] + word[len(word) - step :] if len(word) > step else "" for word in spellings.values
    ]
