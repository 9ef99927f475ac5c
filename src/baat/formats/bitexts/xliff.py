"""XLIFF: versions 1.0 to 2.x are read, and 1.2 and 2.0 are written."""

import re
from collections.abc import Iterable, Iterator

from baat.corpus.bitext import Languages, Pair
from baat.formats import xml
from baat.formats.bibles.collect import warn
from baat.formats.bitexts.controls import xml_text, xml_value
from baat.formats.bitexts.segments import text_of
from baat.formats.bitexts.units import SOURCE, TARGET, Unit, language_tag
from baat.messages import Message, at_line
from baat.storage import InputFile

_XML = "{http://www.w3.org/XML/1998/namespace}"
_INDENT = re.compile(r"(?<![ \t])[ \t]*+\n[ \t\n]*")
_NOT_BEGUN = {"new", "initial", "needs-l10n", "needs-adaptation"}
_REFERENCE = "x-reference"
_START = '<?xml version="1.0" encoding="UTF-8"?>\n<xliff xmlns="urn:oasis:names:tc:xliff:document:'


def read(file: InputFile) -> Iterator[Unit]:
    """A sentence that is not translated yet has an empty target."""
    root = xml.parse(file)
    barred, untranslated = [], []
    for part in root.iter("file"):
        source = language_tag(root.get("srcLang") or part.get("source-language") or SOURCE)
        target = language_tag(root.get("trgLang") or part.get("target-language") or TARGET)
        target = TARGET if target == source else target
        for unit in part.iter("trans-unit", "segment"):
            if _inherited(unit, "translate") == "no":
                barred.append(at_line(file.name, xml.line(unit)))
                continue
            for ours, theirs in _segments(unit):
                texts = {source: _text(ours), target: _text(theirs)}
                if theirs is not None and texts[target] and _is_filler(theirs, texts[source]):
                    untranslated.append(at_line(file.name, xml.line(unit)))
                    texts[target] = ""
                yield Unit(xml.line(unit), texts, reference=_reference(unit))
    warn(untranslated, Message("the target was left out, as it is marked as not translated."))
    warn(barred, Message("left out, as it is marked as not to be translated."))


def _is_filler(target: xml.Element, source: str) -> bool:
    """Whether a target only holds the place of a translation.

    Tools fill a new target with a copy of the source. People then often translate it and leave the
    state as it was, so only ``needs-translation`` is believed whatever the text is.
    """
    state = _inherited(target, "state")
    is_copy = _text(target).split() == source.split()
    return state == "needs-translation" or (is_copy and state in _NOT_BEGUN)


def _reference(unit: xml.Element) -> str:
    """Version 2 has its notes beside the segments."""
    notes = unit.findall("note") if unit.tag == "trans-unit" else unit.findall("../notes/note")
    return next((note.text or "" for note in notes if _REFERENCE in note.values()), "")


def _segments(unit: xml.Element) -> list[tuple["xml.Element | None", "xml.Element | None"]]:
    """Version 1.2 may mark the sentences inside a unit."""
    ours, theirs = (
        {mark.get("mid"): mark for mark in side.iter("mrk") if mark.get("mtype") == "seg"}
        if (side := unit.find(name)) is not None
        else {}
        for name in ("seg-source", "target")
    )
    if ours and theirs and theirs.keys() <= ours.keys():
        return [(mark, theirs.get(name)) for name, mark in ours.items()]
    return [(unit.find("source"), unit.find("target"))]


def _inherited(element: xml.Element, name: str) -> str:
    values = (holder.get(name) for holder in (element, *element.iterancestors()))
    return next(filter(None, values), "")


def _text(element: "xml.Element | None") -> str:
    if element is None:
        return ""
    text = text_of(element)
    if "\n" not in text or _inherited(element, f"{_XML}space") == "preserve":
        return text
    return _INDENT.sub(" ", text).strip(" ")


def _sides(pair: Pair) -> str:
    target = pair.target and f"\n  <target>{xml_text(pair.target)}</target>"
    return f"\n  <source>{xml_text(pair.source)}</source>{target}\n"


def write(pairs: Iterable[Pair], languages: Languages) -> Iterator[str]:
    source, target = map(xml_value, languages)
    yield (
        f'{_START}1.2" version="1.2">\n<file original="baat" datatype="plaintext" '
        f"source-language={source} target-language={target}>\n<body>\n"
    )
    for number, pair in enumerate(pairs, 1):
        note = pair.reference and f'  <note from="{_REFERENCE}">{xml_text(pair.reference)}</note>\n'
        yield f'<trans-unit id="{number}" xml:space="preserve">{_sides(pair)}{note}</trans-unit>\n'
    yield "</body>\n</file>\n</xliff>\n"


def write_version_2(pairs: Iterable[Pair], languages: Languages) -> Iterator[str]:
    source, target = map(xml_value, languages)
    yield f'{_START}2.0" version="2.0" srcLang={source} trgLang={target}>\n<file id="1">\n'
    number = 0
    for number, pair in enumerate(pairs, 1):
        note = f'<notes><note category="{_REFERENCE}">{xml_text(pair.reference)}</note></notes>'
        yield (
            f'<unit id="{number}" xml:space="preserve">{note if pair.reference else ""}'
            f"<segment>{_sides(pair)}</segment></unit>\n"
        )
    if not number:  # The schema asks for a unit or a group in every file.
        yield '<group id="1"/>\n'
    yield "</file>\n</xliff>\n"
