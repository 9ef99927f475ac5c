"""Text as the words that the model knows, and those words as text again."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from baat.corpus import Corpus, Layer
from baat.jit import Array
from baat.text import Tokeniser, fold

# Where an apostrophe is a letter this cuts words in two, but phrases put them together again.
TOKENISER = Tokeniser(apostrophe="left", initials=False)
SPECIAL = 3
UNKNOWN, NUMBER, NAME = range(SPECIAL)
"""The id of any word that a vocabulary lacks, and two that only language models use."""
_DOUBLED = re.compile(r"(?<=\w)''(?=\w)")  # As a database exports one apostrophe.
# The groups of 3 500 000 are held together by a private-use character, which counts as a letter.
_GROUPED, _HELD = re.compile(r"(?<=\d) (?=\d{3}\b)"), re.compile(r"(?<=\d)\ue000(?=\d{3})")
_STOPS = ".!?…"


def words_of(lines: Iterable[str], letters: Sequence[str] = ()) -> Corpus:
    held = (_GROUPED.sub("\ue000", _DOUBLED.sub("'", line)) for line in lines)
    return Corpus.from_lines(held, replace(TOKENISER, letters=letters))


def types_of(text: Corpus) -> Layer:
    """The folded words, in alphabetical order after the three special ids."""
    folded = text.forms.recode(fold(text.forms.values))
    values = [""] * SPECIAL + sorted(folded.values)
    return Layer(values, folded.index_in(values))


def opening(text: Corpus) -> Array:
    """The words whose capital may only mark the start of a sentence or a quotation."""
    marks = text.forms.where(lambda form: form[0] in f'{_STOPS}:«“"-—–')
    return np.roll(marks, 1) | np.isin(np.arange(text.size), text.offsets)


def is_capital(form: str) -> bool:
    return form[:1] != form[:1].lower()


@dataclass(frozen=True, eq=False)
class Spelling:
    """How the target language writes its words, and the spaces and capitals around them."""

    forms: Sequence[str]
    """The usual spelling of each word type."""
    before: Sequence[str]
    after: Sequence[str]
    """The forms that have no space before them, and those that have none after."""
    capitals: bool
    """Whether a sentence begins with one."""

    @classmethod
    def of(cls, text: Corpus, types: Layer, common: Array | None = None) -> "Spelling":
        """``common`` marks words that are thought not to be names."""
        starts = opening(text)
        votes = np.bincount(text.forms.ids, np.where(starts, 1e-6, 1))
        kinds = np.zeros(len(votes), np.int64)
        kinds[text.forms.ids] = types.ids
        forms = list(types.values)
        for form in np.argsort(votes, kind="stable").tolist():
            forms[kinds[form]] = text.forms.values[form]
        if common is not None:
            inside = np.bincount(types.ids[~starts], minlength=len(forms)) > 0
            for word in np.unique(types.ids[common & ~inside[types.ids]]).tolist():
                forms[word] = forms[word].lower() if forms[word].istitle() else forms[word]

        tight = ~text.layer("space").where(bool)
        begins = text.forms.where(lambda form: form[0].isalnum())
        ends = text.forms.where(lambda form: form[-1].isalnum())

        def mostly(sign: Array, among: Array) -> list[str]:
            lead = np.bincount(types.ids[among], sign[among] - 0.5, len(forms))
            return [forms[word] for word in np.flatnonzero(lead > 0).tolist()]

        before = mostly(np.roll(tight, 1), ~begins & np.roll(ends, 1))
        after = mostly(tight, ~ends & np.roll(begins, -1))
        firsts = text.forms.where(is_capital)[text.offsets[:-1][text.lengths > 0]]
        return cls(forms, before, after, bool(firsts.mean() > 0.5))

    def line(self, forms: Sequence[str], joined: Sequence[bool], *, capital: bool) -> str:
        """``joined`` marks forms that surely have no space after them."""
        before, after = self._tight
        parts: list[str] = []
        tight, quoted, capital = True, False, capital and self.capitals
        for form, sure in zip(forms, joined, strict=True):
            left, right = form in before, form in after
            if form == '"':
                left, right, quoted = quoted, not quoted, not quoted
            if form[0].isalnum():
                form = form[0].title() + form[1:] if capital and form.islower() else form
                capital = False
            capital |= self.capitals and form in _STOPS
            parts.append(form if tight or left else f" {form}")
            tight = right or sure
        return _HELD.sub(" ", "".join(parts))

    @cached_property
    def _tight(self) -> tuple[frozenset[str], frozenset[str]]:
        """With the commonest habits for marks that the training text never had."""
        unseen = set(".,…)]}([{") - set(self.forms)
        opens = unseen & set("([{")
        return frozenset({*self.before, *unseen - opens}), frozenset({*self.after, *opens})
