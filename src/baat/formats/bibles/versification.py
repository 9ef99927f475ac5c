"""Mapping New Testament references to the English versification.

A versification is a tradition of numbering chapters and verses. This module handles the
differences that a project declares or that its verse numbers show. Differences that only the text
can show are handled by ``baat.alignment.verses.repair``.
"""

from collections.abc import Mapping

from baat.corpus.verses import CHAPTER, in_new_testament, parse
from baat.formats.bibles.verses import Verse

VerseMapping = Mapping[int, tuple[int, int]]
"""Maps each reference that differs from English to its first and last English reference."""


def parse_mapping(table: str) -> VerseMapping:
    """Parse the New Testament lines of a ``.vrs`` file, such as ``ROM 14:24-26 = ROM 16:25-27``."""
    mapping = {}
    for line in table.splitlines():
        left, _, right = line.removeprefix("#!").partition("#")[0].lstrip(" &").partition("=")
        old, new = parse(left), parse(right)
        if old and new and in_new_testament([*old, *new]).all():
            same_length = old[1] - old[0] == new[1] - new[0]
            for step in range(old[1] - old[0] + 1):
                mapping[old[0] + step] = (new[0] + step, new[0] + step) if same_length else new
    return mapping


def to_english(verses: list[Verse], mapping_table: str = "") -> list[Verse]:
    """Renumber verses by the text of a project's ``.vrs`` file, and by the known differences."""
    present = {verse.last for verse in verses if verse.text.strip()}
    mapping = dict(parse_mapping(mapping_table))
    # The doxology of Romans ends chapter 14 in the Byzantine and Slavic traditions.
    doxology = parse_mapping("ROM 14:24-26 = ROM 16:25-27")
    if present.isdisjoint(first for first, _ in doxology.values()):
        mapping |= doxology
    return [_renumbered(verse, mapping) for verse in verses]


def _renumbered(verse: Verse, mapping: VerseMapping) -> Verse:
    if verse.first not in mapping and verse.last not in mapping:
        return verse
    ends = [end for old in (verse.first, verse.last) for end in mapping.get(old, (old,))]
    # A verse bridge is left as it is if its ends would move to distant chapters.
    if max(ends) // CHAPTER - min(ends) // CHAPTER > 1:
        return verse
    return verse._replace(first=min(ends), last=max(ends), part=True)
