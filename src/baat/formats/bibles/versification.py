"""New Testament references moved to English versification, where the numbers show how.

The differences that only the text can show are left to ``baat.alignment.verses.repair``.
"""

from collections.abc import Mapping

from baat.corpus.verses import CHAPTER, in_new_testament, parse
from baat.formats.bibles.collect import Verse

Moves = Mapping[int, tuple[int, int]]
"""The first and last English reference for each reference that differs."""


def parse_moves(table: str) -> Moves:
    """The New Testament's lines of a ``.vrs`` table, such as ``ROM 14:24-26 = ROM 16:25-27``."""
    moves = {}
    for line in table.splitlines():
        left, _, right = line.removeprefix("#!").partition("#")[0].lstrip(" &").partition("=")
        old, new = parse(left), parse(right)
        if old and new and in_new_testament([*old, *new]).all():
            alike = old[1] - old[0] == new[1] - new[0]
            for step in range(old[1] - old[0] + 1):
                moves[old[0] + step] = (new[0] + step, new[0] + step) if alike else new
    return moves


def to_english(verses: list[Verse], declared: str = "") -> list[Verse]:
    """Apply the moves that a project declares, and those that its verse numbers make certain."""
    present = {verse.last for verse in verses if verse.text.strip()}
    moves = dict(parse_moves(declared))
    # The doxology of Romans ends chapter 14 in the Byzantine and Slavic traditions.
    doxology = parse_moves("ROM 14:24-26 = ROM 16:25-27")
    if present.isdisjoint(first for first, _ in doxology.values()):
        moves |= doxology
    return [_moved(verse, moves) for verse in verses]


def _moved(verse: Verse, moves: Moves) -> Verse:
    if verse.first not in moves and verse.last not in moves:
        return verse
    ends = [end for old in (verse.first, verse.last) for end in moves.get(old, (old,))]
    if max(ends) // CHAPTER - min(ends) // CHAPTER > 1:  # A bridge whose halves would part company.
        return verse
    return verse._replace(first=min(ends), last=max(ends), part=True)
