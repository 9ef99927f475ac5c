"""A word-level diff of a sentence before and after a revision."""

from difflib import SequenceMatcher
from typing import Any, NamedTuple

from baat.annotation.interlinear import LINES
from baat.web.models import Revision

CONTEXT = 4
"""How many unchanged words are shown on each side of a changed word."""
MAX_WORDS = 60
"""The most words that are shown for one revision."""


class WordDifference(NamedTuple):
    form: str
    state: str = ""
    """``retagged``, ``removed`` or ``added``. It is empty for context."""
    before: str = ""
    after: str = ""


ELLIPSIS = WordDifference("…")


def words(revision: Revision) -> list[WordDifference]:
    """The words that changed, with a few on each side. An ellipsis replaces the others."""
    differences = _diff(_words(revision.before), _words(revision.after))
    changed = [index for index, word in enumerate(differences) if word.state] or [0]
    near = {index + offset for index in changed for offset in range(-CONTEXT, CONTEXT + 1)}
    shown = []
    for index, word in enumerate(differences):
        if index in near:
            shown.append(word)
        elif index == 0 or index - 1 in near:
            shown.append(ELLIPSIS)
    if len(shown) > MAX_WORDS:
        return [*shown[:MAX_WORDS], ELLIPSIS]
    return shown


def _diff(old: list[dict[str, Any]], new: list[dict[str, Any]]) -> list[WordDifference]:
    """Align two versions of a sentence by their forms, and say what happened to each word."""
    old_forms = [word["form"] for word in old]
    new_forms = [word["form"] for word in new]
    if old_forms == new_forms:
        return list(map(_compared, old, new))
    differences: list[WordDifference] = []
    matcher = SequenceMatcher(None, old_forms, new_forms)
    for operation, old_start, old_stop, new_start, new_stop in matcher.get_opcodes():
        old_words, new_words = old[old_start:old_stop], new[new_start:new_stop]
        if operation == "equal":
            differences += map(_compared, old_words, new_words)
            continue
        for word in old_words:
            differences.append(WordDifference(word["form"], "removed", before=word.get("tag", "")))
        for word in new_words:
            differences.append(WordDifference(word["form"], "added", after=word.get("tag", "")))
    return differences


def _words(state: dict[str, Any]) -> list[dict[str, Any]]:
    return [] if state["removed"] else state["words"]


def _compared(old: dict[str, Any], new: dict[str, Any]) -> WordDifference:
    changed = [line for line in ("tag", *LINES) if old.get(line, "") != new.get(line, "")]
    if not changed:
        return WordDifference(new["form"])
    before, after = (" ".join(filter(None, map(word.get, changed))) for word in (old, new))
    return WordDifference(new["form"], "retagged", before, after)
