"""Words and their translations, from a bilingual dictionary."""

import re
from collections.abc import Iterator

from baat.corpus.bitext import Bitext
from baat.formats import sfm, xml
from baat.formats.bitexts import read_bitext
from baat.formats.folders import opened
from baat.storage import InputFile, PathLike

_GLOSSES = (
    "ge",
    "gn",
    "gr",
    "re",
    "rn",
    "rr",
)  # In English, the national and the regional language.


def read_glossary(path: PathLike, encoding: str | None = None) -> Bitext:
    """From LIFT, Toolbox or any file of pairs. Translations in a list each make their own pair."""
    file = opened(path, encoding)
    is_text = file.head and not file.is_collection and file.suffix != ".xls"
    if is_text and xml.root_name(file) == "lift":
        entries = _lift(file)
    elif is_text and sfm.is_toolbox(file):
        entries = _toolbox(file)
    else:
        entries = ((pair.source, pair.target) for pair in read_bitext(file))
    pairs = [
        (word, gloss) for left, right in entries for word in _list(left) for gloss in _list(right)
    ]
    if not pairs:
        raise file.error("no words with translations were found in here.")
    return Bitext([word for word, _ in pairs], [gloss for _, gloss in pairs], name=file.name)


def _list(cell: str) -> list[str]:
    # Glosses join their words with underscores, to keep interlinear text in step.
    return [item for part in re.split("[;,]", cell) if (item := part.replace("_", " ").strip())]


def _lift(file: InputFile) -> Iterator[tuple[str, str]]:
    for entry in xml.parse(file).iterfind("entry"):
        for word in entry.iterfind("lexical-unit/form/text"):
            for gloss in entry.iterfind(".//gloss/text"):
                yield "".join(map(str, word.itertext())), "".join(map(str, gloss.itertext()))


def _toolbox(file: InputFile) -> Iterator[tuple[str, str]]:
    for head, *fields in sfm.records(sfm.fields(file), "lx", "se"):
        yield from ((head.value, field.value) for field in fields if field.marker in _GLOSSES)
