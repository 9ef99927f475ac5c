"""What a revision did, in a form that people can read."""

from difflib import SequenceMatcher
from typing import Any, NamedTuple

from baat.web.models import Revision

CONTEXT, MAX_WORDS = 4, 60


class WordDifference(NamedTuple):
    form: str
    state: str = ""
    """``retagged``, ``removed`` or ``added``. It is empty for context."""
    before: str = ""
    after: str = ""


GAP = WordDifference("…")


def words(revision: Revision) -> list[WordDifference]:
    """The words that changed, with a few on each side."""
    old, new = _words(revision.before), _words(revision.after)
    forms = [[word["form"] for word in side] for side in (old, new)]
    steps = [("equal", 0, len(old), 0, len(new))]
    if forms[0] != forms[1]:
        steps = list(SequenceMatcher(None, forms[0], forms[1]).get_opcodes())
    found: list[WordDifference] = []
    for step, start, stop, new_start, new_stop in steps:
        was, now = old[start:stop], new[new_start:new_stop]
        if step == "equal":
            found += map(_compared, was, now)
        else:
            found += (WordDifference(it["form"], "removed", before=it.get("tag", "")) for it in was)
            found += (WordDifference(it["form"], "added", after=it.get("tag", "")) for it in now)
    changed = [at for at, word in enumerate(found) if word.state] or [0]
    near = {at + step for at in changed for step in range(-CONTEXT, CONTEXT + 1)}
    kept = [
        word if at in near else GAP
        for at, word in enumerate(found)
        if at in near or at - 1 in near or at == 0
    ]
    return kept[:MAX_WORDS] + [GAP] * (len(kept) > MAX_WORDS)


def _words(state: dict[str, Any]) -> list[dict[str, Any]]:
    return [] if state["removed"] else state["words"]


def _compared(old: dict[str, Any], new: dict[str, Any]) -> WordDifference:
    before, after = old.get("tag", ""), new.get("tag", "")
    return (
        WordDifference(new["form"], "retagged", before, after)
        if before != after
        else WordDifference(new["form"])
    )
