"""Post-editing that puts the names of a sentence back into its translation.

A network that is trained on little text leaves out unseen names, or misspells them. Here a name is
a capitalised word that the training pairs do not translate.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

import regex

from baat.text import fold

MIN_COPIED = 0.2
"""If the training pairs copy a smaller proportion of their rare names, no names are restored.

The target language then writes names in its own way, for example in another script.
"""
MIN_SIMILARITY = 0.5  # A word with this proportion of a name's letters is taken for a misspelling.

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_SENTENCE_START = regex.compile(r"(?:^|[\p{Sentence_Terminal}:…«“\"—–])[^\p{L}\p{N}]*$")


class Name(NamedTuple):
    """A capitalised word, and its character offset in the source."""

    text: str
    start: int
    mid_sentence: bool
    """False at the start of a sentence, where any word has a capital."""


class Names:
    """Finds and restores the names that a translation lacks.

    ``translated`` holds the folded source words that are usually not copied. ``copied`` says
    whether the target language copies names at all.
    """

    def __init__(self, translated: Iterable[str] = (), *, copied: bool = False) -> None:
        self.translated = frozenset(translated)
        self.copied = copied

    @classmethod
    def learn(cls, sources: Sequence[str], targets: Sequence[str]) -> "Names":
        """Learn which words the training pairs translate, and whether they copy names."""
        counts: Counter[str] = Counter()
        copies: Counter[str] = Counter()
        capitalised: set[str] = set()
        for source, target in zip(sources, fold(targets), strict=True):
            words = fold(_WORD.findall(source))
            counts.update(words)
            copies.update(word for word in words if word in target)
            capitalised.update(
                fold([name.text for name in _capitalised_words(source) if name.mid_sentence])
            )
        # Words that were seen once show what happens to those that were never seen.
        rare = [copies[word] for word in capitalised if counts[word] == 1]
        translated = (
            word for word in counts if word not in capitalised or 2 * copies[word] < counts[word]
        )
        return cls(translated, copied=sum(rare) >= MIN_COPIED * len(rare))

    def missing(self, source: str, translation: str) -> list[Name]:
        """Return the names that the translation lacks, even with a prefix or a suffix."""
        names = _capitalised_words(source) if self.copied else []
        folded_translation = fold([translation])[0]
        words = fold([name.text for name in names])
        return [
            name
            for name, word in zip(names, words, strict=True)
            if word not in self.translated and word not in folded_translation
        ]

    def restore_names(self, source: str, translation: str) -> str:
        """Return the translation with each missing name put back.

        The name replaces its misspelling if there is one, and is inserted otherwise.
        """
        for name in self.missing(source, translation):
            # A name that occurs twice in the source may already have been restored.
            if name not in self.missing(source, translation):
                continue
            if misspelled := _find_misspelling(name, source, translation):
                start, stop = misspelled
                translation = translation[:start] + name.text + translation[stop:]
            elif name.mid_sentence:
                translation = _insert_name(name, source, translation)
        return translation


def _capitalised_words(text: str) -> list[Name]:
    return [
        Name(word[0], word.start(), not _SENTENCE_START.search(text, 0, word.start()))
        for word in _WORD.finditer(text)
        if word[0].istitle() and len(word[0]) > 1
    ]


def _find_misspelling(name: Name, source: str, translation: str) -> tuple[int, int] | None:
    """Return the span of the capitalised word that is most similar to the name, or None."""
    source_words = set(_WORD.findall(source))
    similarities = {
        word.span(): SequenceMatcher(None, name.text.lower(), word[0].lower()).ratio()
        for word in _WORD.finditer(translation)
        if word[0][0].isupper() and word[0] not in source_words
    }
    best = max(similarities, key=similarities.__getitem__, default=None)
    return best if best and similarities[best] >= MIN_SIMILARITY else None


def _insert_name(name: Name, source: str, translation: str) -> str:
    """Insert the name into the translation, after the word that precedes it in the source.

    If the translation lacks that word, the name gets the same relative position as in the source.
    """
    words = list(_WORD.finditer(translation))
    if not words:
        return f"{name.text} {translation}".strip()
    before = _WORD.findall(source[: name.start])
    relative_position = (len(before) + 1) / len(_WORD.findall(source))
    at_same_position = words[max(round(relative_position * len(words)) - 1, 0)]
    end = next((word for word in words if [word[0]] == before[-1:]), at_same_position).end()
    return f"{translation[:end]} {name.text}{translation[end:]}"
