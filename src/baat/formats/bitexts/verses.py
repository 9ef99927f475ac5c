"""Pairing two translations of a text in verses by their references."""

from collections.abc import Callable, Sequence

from baat.corpus.bitext import Bitext
from baat.corpus.verses import label, pair
from baat.errors import InputError, notes
from baat.formats import bibles, documents, folders, interlinear, tables
from baat.formats.bibles.verses import verse_rows
from baat.formats.bitexts import quran
from baat.messages import Message
from baat.storage import InputFile

Passage = tuple[int, int, str]
"""The first and last verse reference of a piece of text, and the text."""


def kind_of(file: InputFile) -> str | None:
    """Return ``quran``, the name of a Bible format, or None if the file has no verses."""
    return "quran" if is_quran(file) else bibles.detect(file)


def is_quran(file: InputFile) -> bool:
    """Return whether the file's text is numbered by sura and verse."""
    if folders.is_folder(file) or documents.format_of(file) or interlinear.detect(file):
        return False
    return (tables.is_workbook(file) or not file.is_collection) and quran.matches(file)


def read(source: InputFile, target: InputFile, kinds: Sequence[str]) -> Bitext:
    """Pair the verses of two files whose formats are ``kinds``.

    Where one file joins several verses, they are joined in the other too. Verses that only one file
    has are left out.
    """
    files = source, target
    sides = [_read_passages(file, kind) for file, kind in zip(files, kinds, strict=True)]
    ranges = [[(first, last) for first, last, _ in side] for side in sides]
    # For each verse of each side: the number of its sentence pair, or -1 if it has none.
    pair_numbers = pair(ranges[0], ranges[1])
    n_pairs = int(pair_numbers[0].max()) + 1
    if not n_pairs:
        raise InputError(
            Message("none of these verses is in {target}.", target=target.name), source.name
        )
    format_reference: Callable[[int, int], str] = quran.label if kinds[0] == "quran" else label
    groups_by_side = []
    for file, side, numbers in zip(files, sides, pair_numbers, strict=True):
        # The extra group at the end collects the verses with the number -1.
        groups: list[list[Passage]] = [[] for _ in range(n_pairs + 1)]
        for verse, number in zip(side, numbers.tolist(), strict=True):
            groups[number].append(verse)
        unpaired = groups.pop()
        groups_by_side.append(groups)
        if unpaired:
            first, last, _ = unpaired[0]
            notes.warning(
                Message(
                    "{file}: verses left out, as the other text lacks them: {count}, the first "
                    "{verse}.",
                    file=file.name,
                    count=len(unpaired),
                    verse=format_reference(first, last),
                )
            )
    source_texts, target_texts, references = [], [], []
    for source_group, target_group in zip(*groups_by_side, strict=True):
        source_texts.append(" ".join(text for _, _, text in source_group))
        target_texts.append(" ".join(text for _, _, text in target_group))
        first = min(source_group[0][0], target_group[0][0])
        last = max(source_group[-1][1], target_group[-1][1])
        references.append(format_reference(first, last))
    return Bitext(source_texts, target_texts, references=references)


def _read_passages(file: InputFile, kind: str) -> list[Passage]:
    if kind == "quran":
        return [(verse.first, verse.last, verse.text) for verse in quran.read(file)]
    return list(verse_rows(bibles.read_bible(file, kind)))
