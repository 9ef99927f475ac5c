"""Two translations of a text in verses, paired by reference."""

from collections.abc import Callable, Sequence

from baat.corpus.bitext import Bitext
from baat.corpus.verses import label, pair
from baat.errors import InputError, notes
from baat.formats import bibles, documents, folders, interlinear, tables
from baat.formats.bibles.collect import labelled
from baat.formats.bitexts import quran
from baat.messages import Message
from baat.storage import InputFile

Passage = tuple[int, int, str]


def kind_of(file: InputFile) -> str | None:
    """``quran``, a Bible format, or None."""
    return "quran" if is_quran(file) else bibles.detect(file)


def is_quran(file: InputFile) -> bool:
    """Whether this is keyed by sura and verse."""
    if folders.is_folder(file) or documents.format_of(file) or interlinear.detect(file):
        return False
    return (tables.is_workbook(file) or not file.is_collection) and quran.matches(file)


def read(source: InputFile, target: InputFile, kinds: Sequence[str]) -> Bitext:
    """Where one joins verses, so does the other. Verses that only one has are left out."""
    files = source, target
    sides = [_verses(file, kind) for file, kind in zip(files, kinds, strict=True)]
    passages = pair(*([(first, last) for first, last, _ in side] for side in sides))
    if not (count := int(passages[0].max()) + 1):
        raise InputError(
            Message("none of these verses is in {target}.", target=target.name), source.name
        )
    name: Callable[[int, int], str] = quran.label if kinds[0] == "quran" else label
    groups: list[list[list[Passage]]] = []
    for file, side, numbers in zip(files, sides, passages, strict=True):
        groups.append([[] for _ in range(count + 1)])
        for verse, number in zip(side, numbers.tolist(), strict=True):
            groups[-1][number].append(verse)
        if alone := groups[-1].pop():
            notes.warning(
                Message(
                    "{file}: verses left out, as the other text lacks them: {count}, the first "
                    "{verse}.",
                    file=file.name,
                    count=len(alone),
                    verse=name(*alone[0][:2]),
                )
            )
    ours, theirs = ([" ".join(text for *_, text in it) for it in side] for side in groups)
    references = [
        name(min(a[0][0], b[0][0]), max(a[-1][1], b[-1][1])) for a, b in zip(*groups, strict=True)
    ]
    return Bitext(ours, theirs, references=references)


def _verses(file: InputFile, kind: str) -> list[Passage]:
    if kind == "quran":
        return [(verse.first, verse.last, verse.text) for verse in quran.read(file)]
    return list(labelled(bibles.read_bible(file, kind)))
