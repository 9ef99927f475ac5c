"""Whether a hyphen at the end of a line belongs to its word, judged from the document itself."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import regex

_LETTERS = r"[\p{L}\p{M}]+"
_WORD = regex.compile(rf"{_LETTERS}(?:[-‐]{_LETTERS})*")
_HEAD = regex.compile(rf"(?r)({_LETTERS})[-‐]$")
_TAIL = regex.compile(_LETTERS)
_HYPHEN = regex.compile("[-‐]")


class Hyphens:
    def __init__(self, lines: Sequence[str]) -> None:
        breaks = [_halves(line, after) for line, after in pairwise(lines)]
        spellings = Counter(_WORD.findall("\n".join(lines).lower()))
        self.words: Counter[str] = Counter()
        self.compounds: Counter[tuple[str, str]] = Counter()
        for spelling, count in spellings.items():
            parts = _HYPHEN.split(spelling)
            self.words.update(dict.fromkeys(parts, count))
            self.compounds.update(dict.fromkeys(pairwise(parts), count))
        broken = [halves for halves in breaks if halves]
        self.words.subtract(half for halves in broken for half in halves)
        # For each ending: the words that have it after a hyphen, less those that have it without.
        self.endings = Counter(tail for _, tail in self.compounds)
        whole = (word for word, count in self.words.items() if count > 0)
        self.endings.subtract(word[-n:] for word in whole for n in range(2, min(len(word), 20)))
        # Most word processors break a line only at a hyphen that is already there. Then a
        # word's own hyphens end lines as often as its spaces do; typesetters add many more.
        words_a_line = spellings.total() / max(len(lines), 1)
        expected = self.compounds.total() / max(words_a_line - 1, 1)
        self.typeset = len(broken) > 2 * expected

    def join(self, lines: Sequence[str]) -> str:
        parts = []
        for line, after in pairwise(lines):
            if halves := _halves(line, after):
                is_name = after[0].isupper() and line[-2].islower()
                parts.append(line if is_name or self._belongs(*halves) else line[:-1])
            else:
                glued = line.endswith("\u00ad") or (line[-1] in "-‐" and line[-2:-1].strip())
                parts.append(line if glued else f"{line} ")
        return "".join([*parts, lines[-1]])

    def _belongs(self, head: str, tail: str) -> bool:
        hyphenated, solid = self.compounds[head, tail], self.words[head + tail]
        if hyphenated or solid > 0:
            return hyphenated >= solid
        if not self.typeset or (head == tail and len(head) > 2) or min(len(head), len(tail)) < 2:
            return True
        return self.endings[tail] > 0


def _halves(line: str, after: str) -> tuple[str, str] | None:
    head = _HEAD.search(line) if line[-1] in "-‐" else None
    tail = head and _TAIL.match(after)
    return (head[1].lower(), tail[0].lower()) if head and tail else None
