"""Single words: showing one in its sentence, and changing it whatever became of the others."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from baat.annotation.editing import Word
from baat.corpus import Tagset
from baat.errors import InputError
from baat.web import history
from baat.web.access import checked
from baat.web.editing import Editor
from baat.web.languages import explained
from baat.web.models import Change

CONTEXT = 8


class Spot(NamedTuple):
    sentence: int
    word: int
    form: str

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> "Spot":
        sentence, word, form = map(values.get, cls._fields)
        return cls(checked(sentence, int), checked(word, int), checked(form, str))

    def within(self, words: Sequence[Word]) -> Word | None:
        """The word, unless a split or a merge has moved it."""
        found = words[self.word] if self.word < len(words) else None
        return found if found and found["form"] == self.form else None


def change_word(
    editor: Editor,
    key: str,
    kind: str,
    spot: Spot,
    new: Callable[[Word], Word | None],
    undoes: Change | None = None,
    **details: Any,
) -> Change:
    """``new`` gives None for a word that is no longer as the person saw it."""

    def edit(recorder: history.Recorder) -> None:
        sheet = editor.sheet(spot.sentence)
        row = sheet.sentence
        if row.held_out:
            raise InputError(_("The held-out sample is tagged only under Review."))
        if sheet.blind or sheet.row is not row or not editor.may_edit(sheet):
            raise InputError(_("This sentence is in a batch. Tag it under Review."))
        if row.removed or not (word := spot.within(row.words)) or not (word := new(word)):
            raise history.Conflict(row)
        recorder.change.undoes = undoes
        recorder.save(row, words=[*row.words[: spot.word], word, *row.words[spot.word + 1 :]])

    details |= spot._asdict()
    return history.apply(
        editor.project, editor.user, edit, screen=editor.screen, kind=kind, key=key, **details
    )


def in_context(words: Sequence[Word], at: int) -> dict[str, str]:
    forms = [word["form"] for word in words]
    before, after = forms[max(0, at - CONTEXT) : at], forms[at + 1 : at + 1 + CONTEXT]
    return {"before": " ".join(before), "match": forms[at], "after": " ".join(after)}


def described(tagset: Tagset) -> list[dict[str, Any]]:
    """The listed tags, as pickers show them."""
    return [explained(tagset, tag) for tag in tagset]
