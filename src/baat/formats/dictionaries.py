"""The headwords and categories of LIFT and Toolbox dictionaries, and lexicons as LIFT."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from baat.corpus.lexicon import KINDS, Kind, Lexicon
from baat.errors import InputError
from baat.formats import toolbox, xml
from baat.messages import Message
from baat.storage import InputFile

_KIND = "baat-kind"
_BOUND = ("fix", "bound")


class Listed(NamedTuple):
    """An entry as its file has it."""

    line: int
    word: str
    category: str
    weight: float = 1.0
    kind: Kind | None = None
    """If the file says."""


def lift_entries(file: InputFile) -> Iterator[Listed]:
    for entry in xml.parse(file).iterfind("entry"):
        types = [it.get("value", "") for it in entry.iterfind("trait[@name='morph-type']")]
        if entry.get("dateDeleted") or any(part in it for it in types for part in _BOUND):
            continue
        places = ("lexical-unit", "citation", "variant")
        texts = (text for place in places for text in entry.iterfind(f"{place}/form/text"))
        words = ["".join(map(str, text.itertext())).strip() for text in texts]
        for sense in entry.iter("sense", "subsense"):
            info = sense.find("grammatical-info")
            category = "" if info is None else info.get("value", "").strip()
            stated = {it.get("value") for it in sense.iterfind(f"trait[@name='{_KIND}']")}
            kind = next((kind for kind in KINDS if kind in stated), None)
            free = (it for it in words if is_free(it) or kind)
            yield from (Listed(xml.line(sense), it, category, kind=kind) for it in free)


def to_lift(lexicon: Lexicon, language: str = "und") -> bytes:
    """LIFT 0.13, with a sense for each tag. It has no place for weights."""
    from lxml.etree import Element, SubElement, tostring

    root = Element("lift", version="0.13", producer="baat")
    for word, senses in groupby(sorted(lexicon), lambda it: it.word):
        entry = SubElement(root, "entry")
        try:
            form = SubElement(SubElement(entry, "lexical-unit"), "form", lang=language)
            SubElement(form, "text").text = lexicon.spelling(word)
            for listed in senses:
                sense = SubElement(entry, "sense")
                SubElement(sense, "grammatical-info", value=listed.tag)
                SubElement(sense, "trait", name=_KIND, value=listed.kind)
        except ValueError:
            raise InputError(
                Message("the entry {word!r} has a character that XML cannot hold.", word=word)
            ) from None
    return tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def toolbox_entries(file: InputFile) -> Iterator[Listed]:
    """With the markers of the Multi-Dictionary Formatter. A subentry has its own categories."""
    found = toolbox.records(toolbox.fields(file), "lx", "se")
    if not found:
        raise file.error("this Toolbox file is not a dictionary: it has no \\lx fields.")
    for record in found:
        words = [it.value.strip() for it in record if it.marker in ("lx", "se", "lc", "va")]
        # \pn repeats \ps in the national language.
        senses = [it for it in record if it.marker == "ps"]
        for sense in senses or [it for it in record if it.marker == "pn"]:
            yield from (Listed(sense.line, it, sense.value.strip()) for it in words if is_free(it))


def is_free(form: str) -> bool:
    return bool(form) and form[0] not in "-*" and form[-1] != "-"
