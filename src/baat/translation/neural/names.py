"""Keeping the names of a sentence in its translation.

A network trained on little text leaves out names that it has not seen, or misspells them. Here a
name is a capitalised word that the training pairs do not translate.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

import regex

from baat.text import fold

LEAST_COPIED = 0.2
"""If fewer rare names than this are copied, the target language writes names in its own way."""
ALIKE = 0.5  # The share of letters that a misspelled name has in common with the right one.

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_OPENING = regex.compile(r"(?:^|[\p{Sentence_Terminal}:…«“\"—–])[^\p{L}\p{N}]*$")


class Name(NamedTuple):
    text: str
    start: int
    sure: bool
    """False at the start of a sentence, where any word has a capital."""


class Names:
    """``translated`` holds the folded source words that are usually not copied."""

    def __init__(self, translated: Iterable[str] = (), *, copied: bool = False) -> None:
        self.translated, self.copied = frozenset(translated), copied

    @classmethod
    def learn(cls, sources: Sequence[str], targets: Sequence[str]) -> "Names":
        counts, copies, capitalised = Counter[str](), Counter[str](), set[str]()
        for source, target in zip(sources, fold(targets), strict=True):
            words = fold(_WORD.findall(source))
            counts.update(words)
            copies.update(word for word in words if word in target)
            capitalised.update(fold([name.text for name in _capitalised(source) if name.sure]))
        # Words that were seen once show what happens to those that were never seen.
        rare = [copies[word] for word in capitalised if counts[word] == 1]
        translated = (
            word for word in counts if word not in capitalised or 2 * copies[word] < counts[word]
        )
        return cls(translated, copied=sum(rare) >= LEAST_COPIED * len(rare))

    def missing(self, source: str, translation: str) -> list[Name]:
        """The names that the translation lacks. A name may have gained a prefix or an ending."""
        names = _capitalised(source) if self.copied else []
        written, *words = fold([translation, *(name.text for name in names)])
        return [
            name
            for name, word in zip(names, words, strict=True)
            if word not in self.translated and word not in written
        ]

    def restored(self, source: str, translation: str) -> str:
        """With each missing name in place of its misspelling, or else added where it stood."""
        for name in self.missing(source, translation):
            if name not in self.missing(source, translation):  # It occurs twice, and is back.
                continue
            if misspelled := _misspelling(name, source, translation):
                start, stop = misspelled
                translation = translation[:start] + name.text + translation[stop:]
            elif name.sure:
                translation = _inserted(name, source, translation)
        return translation


def _capitalised(text: str) -> list[Name]:
    return [
        Name(word[0], word.start(), not _OPENING.search(text, 0, word.start()))
        for word in _WORD.finditer(text)
        if word[0].istitle() and len(word[0]) > 1
    ]


def _misspelling(name: Name, source: str, translation: str) -> tuple[int, int] | None:
    """The span of the capitalised word that is most like the name, if any is like it."""
    copied = set(_WORD.findall(source))
    likeness = {
        word.span(): SequenceMatcher(None, name.text.lower(), word[0].lower()).ratio()
        for word in _WORD.finditer(translation)
        if word[0][0].isupper() and word[0] not in copied
    }
    best = max(likeness, key=likeness.__getitem__, default=None)
    return best if best and likeness[best] >= ALIKE else None


def _inserted(name: Name, source: str, translation: str) -> str:
    """After the source's previous word if that was copied, and otherwise equally far along."""
    words = list(_WORD.finditer(translation))
    if not words:
        return f"{name.text} {translation}".strip()
    before = _WORD.findall(source[: name.start])
    share = (len(before) + 1) / len(_WORD.findall(source))
    equally_far = words[max(round(share * len(words)) - 1, 0)]
    end = next((word for word in words if [word[0]] == before[-1:]), equally_far).end()
    return f"{translation[:end]} {name.text}{translation[end:]}"
