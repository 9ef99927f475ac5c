"""Detecting whether a text's lines are wrapped, and whether its sentences start with capitals.

Both are decided once, from the start of the text, so that all of it is split in the same way.
"""

from dataclasses import dataclass
from itertools import pairwise

import regex

SAMPLE_CHARACTERS = 1 << 16
"""The layout is detected from this many characters at the start of the text."""
MAX_WIDTH = 200
"""Text with longer lines than this is not treated as wrapped."""

_SENTENCE_END = regex.compile(
    r"(?r)(?:[\p{Sentence_Terminal}…]|፡፡|::)[\s\p{Pe}\p{Quotation_Mark}]*$"
)
_STOP = regex.compile(r"\p{Sentence_Terminal}|፡፡")
_FIRST_LETTER = regex.compile(r"(?:^|[.!?]\s)\W{0,9}(?:(\p{Lu})|\p{Ll})")
"""Matches the first letter of a sentence. The group is empty unless it is a capital."""


@dataclass(frozen=True)
class Layout:
    """The properties of a text that affect how it is split into sentences."""

    width: int
    """The length at which paragraphs are wrapped, or 0 if every line break ends a sentence."""
    capitals: bool
    """Whether sentences begin with a capital, so that a lower-case word cannot begin one."""

    @classmethod
    def of(cls, text: str) -> "Layout":
        sample = text[:SAMPLE_CHARACTERS]
        first_letters = _FIRST_LETTER.findall(sample)
        # It is enough that a quarter of the sentences start with a capital.
        capitals = 4 * sum(map(bool, first_letters)) >= max(len(first_letters), 1)
        return cls(_wrap_width(sample, capitals) if _STOP.search(sample) else 0, capitals)


def _wrap_width(sample: str, capitals: bool) -> int:
    """Return the width at which the text is wrapped, or 0 if it is not wrapped.

    Text is wrapped if most lines end in the middle of a sentence, and either the next line starts
    in lower case or its first word would not have fitted.
    """
    lines = [line.strip() for line in sample.split("\n")]
    breaks = [(line, next_line) for line, next_line in pairwise(lines) if line and next_line]
    mid_sentence = [
        (line, next_line) for line, next_line in breaks if not _SENTENCE_END.search(line)
    ]
    if not mid_sentence or 2 * len(mid_sentence) < len(breaks):
        return 0
    lengths = sorted(len(line) for line in lines if line)
    width = lengths[len(lengths) * 9 // 10]
    # A line counts as full at 80% of the width, because letters may have had different widths.
    n_full = sum(
        len(line) + len(next_line.split()[0]) >= 0.8 * width for line, next_line in mid_sentence
    )
    n_continued = sum(next_line[0].islower() for _, next_line in mid_sentence) if capitals else 0
    # If every line begins with a capital and most other words do not, the lines are separate
    # sentences that happen to have similar lengths.
    words = sample.split()
    all_capitalised = len(mid_sentence) > 2 and all(
        next_line[0].isupper() for _, next_line in mid_sentence
    )
    are_sentences = all_capitalised and 2 * sum(word[0].islower() for word in words) > len(words)
    lines_are_full = width >= 20 and not are_sentences and n_full >= 0.7 * len(mid_sentence)
    wrapped = n_continued >= 0.5 * len(mid_sentence) or lines_are_full
    return width if wrapped and width <= MAX_WIDTH else 0
