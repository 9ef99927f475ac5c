"""Finding the file and the words that the rows of a correction sheet name."""

import re
from collections.abc import Collection, Sequence
from itertools import takewhile
from operator import eq

from baat.corpus import Corpus
from baat.formats import tables
from baat.formats.corrections.sheets import Correction, Place
from baat.messages import Message


def names_in_sheet(files: Sequence[Corpus], names: Collection[str]) -> list[list[str]]:
    """For each file, the ``names`` of the sheet that may stand for it.

    A folder may have moved since the sheet was made, so paths are compared from their ends. A
    single file may also have a new name, as the corrected copy has.
    """
    shared = [{name: _shared_parts(file.name, name) for name in names} for file in files]
    best_for_name = {name: max(parts[name] for parts in shared) for name in names}
    least = 0 if len(files) == 1 else 1
    result = []
    for parts in shared:
        best = max(least, *parts.values())
        result.append([name for name in names if parts[name] == best_for_name[name] == best])
    return result


def _shared_parts(path: str, other: str) -> int:
    """How many parts two paths share at their ends. One more if the paths are the same."""
    ends = [re.split(r"[\\/]", name.casefold())[::-1] for name in (path, other)]
    return sum(takewhile(bool, map(eq, *ends))) + (ends[0] == ends[1])


def find_words(corpus: Corpus, row: Correction, place: Place) -> range:
    """The indices of the words that a row names, after checking them and their context.

    There are several if the row is a match of several words.
    """
    found = "no such word"
    if 0 < place.sentence <= len(corpus):
        start, stop = corpus.offsets[place.sentence - 1 : place.sentence + 1].tolist()
        first = start + place.position - 1
        last = first + (1 if " " not in row.word else max(len(place.current.split()), 1))
        if start <= first < last <= stop:
            n_before, n_after = len(row.before.split()), len(row.after.split())
            if place != row.places[0]:  # Another annotator may have divided the context otherwise.
                n_before = n_after = 0
            # A word may have a space in it, so the context is cut after it is joined.
            before = _text(corpus, max(start, first - n_before), first).split()[-n_before:]
            after = _text(corpus, last, min(stop, last + n_after)).split()[:n_after]
            word = _text(corpus, first, last)
            pairs = [(row.word, word)]
            pairs += [(row.before, " ".join(before))] if n_before else []
            pairs += [(row.after, " ".join(after))] if n_after else []
            if _all_match(pairs):
                return range(first, last)
            found = repr(" ".join([*before, f"[{word}]", *after]))
    raise row.error(
        Message(
            "this row has {seen!r} at sentence {sentence}, position {position}, where {file} has "
            "{found}. Give the file that the sheet was made from, or make a new sheet.",
            seen=f"{row.before} [{row.word}] {row.after}".strip(),
            sentence=place.sentence,
            position=place.position,
            file=corpus.name,
            found=found,
        )
    )


def _text(corpus: Corpus, start: int, stop: int) -> str:
    return " ".join(corpus.forms.take(slice(start, stop)).tolist())


def _all_match(pairs: Sequence[tuple[str, str]]) -> bool:
    """Whether some cell shows its text, and a spreadsheet may have converted all the others."""
    different = [(cell, text) for cell, text in pairs if not tables.cell_matches(cell, text)]
    return len(different) < len(pairs) and all(
        tables.may_be_converted(cell, text) for cell, text in different
    )
