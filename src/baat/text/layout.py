"""How a text is laid out, judged once from its start so that every part is split alike."""

from dataclasses import dataclass
from itertools import pairwise

import regex

SAMPLE = 1 << 16
"""Characters from which the layout is judged."""
MAX_WIDTH = 200

_ENDED = regex.compile(r"(?r)(?:[\p{Sentence_Terminal}…]|፡፡|::)[\s\p{Pe}\p{Quotation_Mark}]*$")
_STOP = regex.compile(r"\p{Sentence_Terminal}|፡፡")
_FIRST_LETTER = regex.compile(r"(?:^|[.!?]\s)\W{0,9}(?:(\p{Lu})|\p{Ll})")


@dataclass(frozen=True)
class Layout:
    width: int
    """The length at which paragraphs are wrapped, or 0 if every line break ends a sentence."""
    capitals: bool
    """Whether sentences begin with a capital, so that a small letter continues one."""

    @classmethod
    def of(cls, text: str) -> "Layout":
        sample = text[:SAMPLE]
        firsts = _FIRST_LETTER.findall(sample)
        capitals = 4 * sum(map(bool, firsts)) >= max(len(firsts), 1)
        return cls(_width(sample, capitals) if _STOP.search(sample) else 0, capitals)


def _width(sample: str, capitals: bool) -> int:
    """Text is wrapped if most lines stop short of a sentence's end, having run out of room."""
    lines = [line.strip() for line in sample.split("\n")]
    breaks = [(line, after) for line, after in pairwise(lines) if line and after]
    unended = [(line, after) for line, after in breaks if not _ENDED.search(line)]
    if not unended or 2 * len(unended) < len(breaks):
        return 0
    lengths = sorted(len(line) for line in lines if line)
    width = lengths[len(lengths) * 9 // 10]
    # A fifth is allowed for proportional type.
    full = sum(len(line) + len(after.split()[0]) >= 0.8 * width for line, after in unended)
    continued = sum(after[0].islower() for _, after in unended) if capitals else 0
    # Lines that all begin with a capital, where few other words do, are sentences of equal length.
    words = sample.split()
    headed = all(after[0].isupper() for _, after in unended) and len(unended) > 2
    filled = width >= 20 and not (
        headed and 2 * sum(word[0].islower() for word in words) > len(words)
    )
    wrapped = continued >= 0.5 * len(unended) or (filled and full >= 0.7 * len(unended))
    return width if wrapped and width <= MAX_WIDTH else 0
