"""Edit scripts: how a word differs from its lemma at its start, inside it and at its end."""

from difflib import SequenceMatcher
from typing import NamedTuple

MAX_INNER_LETTERS = 3
"""A change inside a word removes or adds at most this many letters."""


class Change(NamedTuple):
    removed: str = ""
    added: str = ""


class EditScript(NamedTuple):
    start: Change
    inner: Change
    end: Change


def edit_script(word: str, lemma: str) -> EditScript | None:
    """Find the changes around the longest common substring. Return None if there is none.

    >>> [tuple(change) for change in edit_script("gesungen", "singen")]
    [('ge', ''), ('u', 'i'), ('', '')]
    """
    if word.startswith(lemma):
        return EditScript(Change(), Change(), Change(word[len(lemma) :]))
    blocks = SequenceMatcher(None, word, lemma, autojunk=False).get_matching_blocks()[:-1]
    if not blocks:
        return None
    longest = max(range(len(blocks)), key=lambda index: blocks[index].size)
    first = last = blocks[longest]
    inner = Change()
    # The stem may continue, after a short change, in the next or the previous common substring.
    for index in longest, longest - 1:
        if not 0 <= index < len(blocks) - 1:
            continue
        left, right = blocks[index : index + 2]
        change = Change(word[left.a + left.size : right.a], lemma[left.b + left.size : right.b])
        if index == longest:
            is_stem = right.size > 1 or (right.a, right.b) == (len(word) - 1, len(lemma) - 1)
        else:
            is_stem = left.size > 1 or left.b == 0
        if is_stem and change.removed and max(map(len, change)) <= MAX_INNER_LETTERS:
            first, last, inner = left, right, change
            break
    start = Change(word[: first.a], lemma[: first.b])
    return EditScript(start, inner, Change(word[last.a + last.size :], lemma[last.b + last.size :]))
