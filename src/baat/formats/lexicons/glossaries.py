"""Reading words and their translations from a bilingual dictionary."""

import re
from collections.abc import Iterator
from itertools import product

from baat.corpus.bitext import Bitext
from baat.formats import sfm, xml
from baat.formats.bitexts import read_bitext
from baat.formats.folders import open_input
from baat.formats.lexicons.dictionaries import read_sense
from baat.formats.lexicons.drafts import read_draft
from baat.storage import InputFile, PathLike

_GLOSS_MARKERS = ("ge", "gn", "gr", "re", "rn", "rr")
"""Toolbox's glosses and reversal forms in English, the national and the regional language."""


def read_glossary(path: PathLike, encoding: str | None = None) -> Bitext:
    """Read word pairs from LIFT, Toolbox or any file of pairs.

    If an entry lists several words or translations, each combination becomes a pair.
    """
    file = open_input(path, encoding)
    is_text = file.head and not file.is_collection and file.suffix != ".xls"
    if is_text and xml.root_name(file) == "lift":
        entries = _lift_pairs(file)
    elif is_text and sfm.is_toolbox(file):
        entries = _toolbox_pairs(file)
    elif (corrections := read_draft(file)) is not None:
        entries = ((row.word, text) for row in corrections for _, text in row.sense().glosses)
    else:
        entries = ((pair.source, pair.target) for pair in read_bitext(file))
    pairs: list[tuple[str, str]] = []
    for words, glosses in entries:
        pairs += product(_split_list(words), _split_list(glosses))
    if not pairs:
        raise file.error("no words with translations were found in here.")
    return Bitext([word for word, _ in pairs], [gloss for _, gloss in pairs], name=file.name)


def _split_list(cell: str) -> list[str]:
    # A gloss of several words has underscores between them, to keep interlinear text aligned.
    items = [part.replace("_", " ").strip() for part in re.split("[;,]", cell)]
    return [item for item in items if item]


def _lift_pairs(file: InputFile) -> Iterator[tuple[str, str]]:
    for entry in xml.parse(file).iterfind("entry"):
        for word in entry.iterfind("lexical-unit/form/text"):
            for sense in entry.iter("sense", "subsense"):
                for _language, gloss in read_sense(sense).glosses:
                    yield "".join(map(str, word.itertext())), gloss


def _toolbox_pairs(file: InputFile) -> Iterator[tuple[str, str]]:
    for headword, *fields in sfm.records(sfm.fields(file), "lx", "se"):
        yield from (
            (headword.value, field.value) for field in fields if field.marker in _GLOSS_MARKERS
        )
