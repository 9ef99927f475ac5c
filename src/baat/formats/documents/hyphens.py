"""Dehyphenation: joining the two parts of a word that was broken at the end of a line.

The hyphen may belong to the word, or may have been added by the typesetter. No dictionary is used:
the decision depends on how words are spelled in the rest of the document.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import regex

_LETTERS = r"[\p{L}\p{M}]+"
_WORD = regex.compile(rf"{_LETTERS}(?:[-‐]{_LETTERS})*")
_HEAD = regex.compile(rf"(?r)({_LETTERS})[-‐]$")
_TAIL = regex.compile(_LETTERS)
_HYPHEN = regex.compile("[-‐]")


class Dehyphenator:
    """Counts the spellings in all the lines of a document, and uses them to join lines."""

    def __init__(self, lines: Sequence[str]) -> None:
        breaks = [_broken_word(line, next_line) for line, next_line in pairwise(lines)]
        spellings = Counter(_WORD.findall("\n".join(lines).lower()))
        self.words: Counter[str] = Counter()
        """How often each word occurs, counting the parts of hyphenated words separately."""
        self.compounds: Counter[tuple[str, str]] = Counter()
        """How often each pair of parts occurs with a hyphen between them, inside a line."""
        for spelling, count in spellings.items():
            parts = _HYPHEN.split(spelling)
            self.words.update(dict.fromkeys(parts, count))
            self.compounds.update(dict.fromkeys(pairwise(parts), count))
        broken = [halves for halves in breaks if halves]
        # The halves of broken words were counted above, but they are not words.
        self.words.subtract(half for halves in broken for half in halves)
        # An ending scores a point for each word that has it after a hyphen, and loses one for each
        # word that has it without a hyphen.
        self.ending_scores = Counter(tail for _, tail in self.compounds)
        whole_words = (word for word, count in self.words.items() if count > 0)
        self.ending_scores.subtract(
            word[-length:] for word in whole_words for length in range(2, min(len(word), 20))
        )
        # Most word processors break a word only at a hyphen that it already has. Such a hyphen
        # then ends a line about as often as a space does. Many more broken words than that
        # show that a typesetter added hyphens.
        words_per_line = spellings.total() / max(len(lines), 1)
        expected_breaks = self.compounds.total() / max(words_per_line - 1, 1)
        self.is_hyphenated_by_typesetter = len(broken) > 2 * expected_breaks

    def join(self, lines: Sequence[str]) -> str:
        """Join the lines of one paragraph into a single line."""
        parts = []
        for line, next_line in pairwise(lines):
            if halves := _broken_word(line, next_line):
                is_name = next_line[0].isupper() and line[-2].islower()
                parts.append(line if is_name or self._keeps_hyphen(*halves) else line[:-1])
            else:
                # A soft hyphen, or a hyphen that is attached to a word or number, joins the lines.
                needs_no_space = line.endswith("\u00ad") or (
                    line[-1] in "-‐" and line[-2:-1].strip()
                )
                parts.append(line if needs_no_space else f"{line} ")
        return "".join([*parts, lines[-1]])

    def _keeps_hyphen(self, head: str, tail: str) -> bool:
        """Return whether the hyphen between the two parts of a broken word belongs to the word."""
        with_hyphen = self.compounds[head, tail]
        without_hyphen = self.words[head + tail]
        if with_hyphen or without_hyphen > 0:
            return with_hyphen >= without_hyphen
        is_reduplication = head == tail and len(head) > 2
        has_single_letter = (
            min(len(head), len(tail)) < 2
        )  # Typesetters do not break off one letter.
        if not self.is_hyphenated_by_typesetter or is_reduplication or has_single_letter:
            return True
        return self.ending_scores[tail] > 0


def _broken_word(line: str, next_line: str) -> tuple[str, str] | None:
    """If a word is broken between two lines, return its two parts in lower case."""
    head = _HEAD.search(line) if line[-1] in "-‐" else None
    tail = head and _TAIL.match(next_line)
    return (head[1].lower(), tail[0].lower()) if head and tail else None
