"""Tokenising text for the phrase-based model, and recasing and detokenising its output."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus, Layer
from baat.text import Tokeniser, fold

# In a language where the apostrophe is a letter, this splits words in two. That does little harm,
# because a phrase can cover both halves.
TOKENISER = Tokeniser(apostrophe="left", initials=False)
N_SPECIAL_IDS = 3
UNKNOWN, NUMBER, NAME = range(N_SPECIAL_IDS)
"""The first ids of a vocabulary. ``NUMBER`` and ``NAME`` are word classes for the language model.
"""
_DOUBLED_APOSTROPHE = re.compile(r"(?<=\w)''(?=\w)")  # Databases export an apostrophe like this.
# A number such as 3 500 000 must stay one word. Its spaces are replaced with a private-use
# character, which the tokeniser treats as a letter, and are put back in the translation.
_SPACE_IN_NUMBER = re.compile(r"(?<=\d) (?=\d{3}\b)")
_PROTECTED_SPACE = re.compile(r"(?<=\d)\ue000(?=\d{3})")
_STOPS = ".!?…"


def tokenise(lines: Iterable[str], letters: Sequence[str] = ()) -> Corpus:
    """Tokenise each line as one sentence. ``letters`` are marks that belong to words."""
    protected = (
        _SPACE_IN_NUMBER.sub("\ue000", _DOUBLED_APOSTROPHE.sub("'", line)) for line in lines
    )
    return Corpus.from_lines(protected, replace(TOKENISER, letters=letters))


def types_of(text: Corpus) -> Layer:
    """Return the folded words. They are numbered in alphabetical order, after the special ids."""
    folded = text.forms.recode(fold(text.forms.values))
    values = [""] * N_SPECIAL_IDS + sorted(folded.values)
    return Layer(values, folded.index_in(values))


def sentence_initial(text: Corpus) -> Array:
    """Return a mask of the words that start a sentence or a quotation."""
    marks = text.forms.where(lambda form: form[0] in f'{_STOPS}:«“"-—–')
    return np.roll(marks, 1) | np.isin(np.arange(text.size), text.offsets)


def is_capitalised(form: str) -> bool:
    return form[:1] != form[:1].lower()


@dataclass(frozen=True, eq=False)
class Spelling:
    """A truecaser and detokeniser: the usual capitals and spacing of a language."""

    forms: Sequence[str]
    """The usual spelling of each word type."""
    before: Sequence[str]
    """The forms that have no space before them."""
    after: Sequence[str]
    """The forms that have no space after them."""
    capitals: bool
    """Whether sentences begin with a capital letter."""

    @classmethod
    def of(cls, text: Corpus, types: Layer, not_names: Array | None = None) -> "Spelling":
        """Learn from a text. ``not_names`` is a mask of the words that are probably not names."""
        forms = _usual_forms(text, types, not_names)
        no_space_after = ~text.layer("space").where(bool)
        starts_alnum = text.forms.where(lambda form: form[0].isalnum())
        ends_alnum = text.forms.where(lambda form: form[-1].isalnum())

        def forms_where_usual(condition: Array, tokens: Array) -> list[str]:
            """Return the forms for which ``condition`` holds at most of their ``tokens``."""
            majority = np.bincount(types.ids[tokens], condition[tokens] - 0.5, len(forms))
            return [forms[word] for word in np.flatnonzero(majority > 0).tolist()]

        # Spacing is learned only from punctuation that stands next to a word.
        before = forms_where_usual(
            np.roll(no_space_after, 1), ~starts_alnum & np.roll(ends_alnum, 1)
        )
        after = forms_where_usual(no_space_after, ~ends_alnum & np.roll(starts_alnum, -1))
        first_capitals = text.forms.where(is_capitalised)[text.offsets[:-1][text.lengths > 0]]
        return cls(forms, before, after, bool(first_capitals.mean() > 0.5))

    def detokenise(self, forms: Sequence[str], joined: Sequence[bool], *, capital: bool) -> str:
        """Join words into a line, with the spaces and capitals of the language.

        ``joined`` marks the forms that must have no space after them. ``capital`` says whether the
        line may start with a capital letter.
        """
        no_space_before, no_space_after = self._unspaced_forms
        parts: list[str] = []
        previous_joins = True
        in_quotation = False
        needs_capital = capital and self.capitals
        for form, is_joined in zip(forms, joined, strict=True):
            joins_left = form in no_space_before
            joins_right = form in no_space_after
            if form == '"':  # The same mark opens and closes a quotation.
                joins_left = in_quotation
                joins_right = not in_quotation
                in_quotation = not in_quotation
            if form[0].isalnum():
                if needs_capital and form.islower():
                    form = form[0].title() + form[1:]
                needs_capital = False
            if self.capitals and form in _STOPS:
                needs_capital = True
            parts.append(form if previous_joins or joins_left else f" {form}")
            previous_joins = joins_right or is_joined
        return _PROTECTED_SPACE.sub(" ", "".join(parts))

    @cached_property
    def _unspaced_forms(self) -> tuple[frozenset[str], frozenset[str]]:
        """``before`` and ``after``, with defaults for the marks that the training text lacked."""
        unseen = set(".,…)]}([{") - set(self.forms)
        opening = unseen & set("([{")
        closing = unseen - opening
        return frozenset(closing.union(self.before)), frozenset(opening.union(self.after))


def _usual_forms(text: Corpus, types: Layer, not_names: Array | None) -> list[str]:
    """Return the most frequent form of each word type."""
    is_initial = sentence_initial(text)
    # A form at the start of a sentence counts only if the type occurs nowhere else.
    form_counts = np.bincount(text.forms.ids, np.where(is_initial, 1e-6, 1))
    type_of_form = np.zeros(len(form_counts), np.int64)
    type_of_form[text.forms.ids] = types.ids
    forms = list(types.values)
    for form in np.argsort(form_counts, kind="stable").tolist():  # The most frequent comes last.
        forms[type_of_form[form]] = text.forms.values[form]
    if not_names is not None:
        # A word that only starts sentences, and is no name, loses its capital.
        seen_mid_sentence = np.bincount(types.ids[~is_initial], minlength=len(forms)) > 0
        for word in np.unique(types.ids[not_names & ~seen_mid_sentence[types.ids]]).tolist():
            if forms[word].istitle():
                forms[word] = forms[word].lower()
    return forms
