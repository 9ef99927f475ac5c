"""XLIFF: versions 1.0 to 2.x are read, and 1.2 and 2.0 are written."""

import re
from collections.abc import Iterable, Iterator

from baat.corpus.bitext import Languages, Pair
from baat.formats import xml
from baat.formats.bibles.verses import warn_once
from baat.formats.bitexts.control_characters import xml_text, xml_value
from baat.formats.bitexts.segments import text_of
from baat.formats.bitexts.units import SOURCE, TARGET, Unit, language_tag, notes_of, unit_with_notes
from baat.messages import Message, at_line
from baat.storage import InputFile

_XML = "{http://www.w3.org/XML/1998/namespace}"
_INDENT = re.compile(r"(?<![ \t])[ \t]*+\n[ \t\n]*")
_UNTRANSLATED_STATES = {"new", "initial", "needs-l10n", "needs-adaptation"}
_START = '<?xml version="1.0" encoding="UTF-8"?>\n<xliff xmlns="urn:oasis:names:tc:xliff:document:'


def read(file: InputFile) -> Iterator[Unit]:
    """Yield a translation unit for each segment. An untranslated one has an empty target."""
    root = xml.parse(file)
    not_to_translate, untranslated = [], []
    for file_element in root.iter("file"):
        source = language_tag(root.get("srcLang") or file_element.get("source-language") or SOURCE)
        target = language_tag(root.get("trgLang") or file_element.get("target-language") or TARGET)
        target = TARGET if target == source else target
        for unit in file_element.iter("trans-unit", "segment"):
            if _inherited(unit, "translate") == "no":
                not_to_translate.append(at_line(file.name, xml.line(unit)))
                continue
            for source_element, target_element in _segments(unit):
                texts = {source: _text(source_element), target: _text(target_element)}
                if (
                    target_element is not None
                    and texts[target]
                    and _is_placeholder(target_element, texts[source])
                ):
                    untranslated.append(at_line(file.name, xml.line(unit)))
                    texts[target] = ""
                yield unit_with_notes(xml.line(unit), texts, _notes(unit))
    warn_once(untranslated, Message("the target was left out, as it is marked as not translated."))
    warn_once(not_to_translate, Message("left out, as it is marked as not to be translated."))


def _is_placeholder(target: xml.Element, source: str) -> bool:
    """Return whether a target is only a placeholder for a translation.

    Tools fill a new target with a copy of the source. People often translate it and leave its state
    unchanged. So a target that differs from the source is kept, unless its state is
    ``needs-translation``.
    """
    state = _inherited(target, "state")
    is_copy = _text(target).split() == source.split()
    return state == "needs-translation" or (is_copy and state in _UNTRANSLATED_STATES)


def _notes(unit: xml.Element) -> dict[str, str]:
    """Return a unit's notes by their kind. In XLIFF 2, the notes are siblings of the segment."""
    notes = unit.findall("note") if unit.tag == "trans-unit" else unit.findall("../notes/note")
    return {note.get("from") or note.get("category", ""): note.text or "" for note in notes}


def _segments(unit: xml.Element) -> list[tuple["xml.Element | None", "xml.Element | None"]]:
    """Return the source and target elements of each sentence in a unit.

    XLIFF 1.2 may mark several sentences inside one unit.
    """
    sources = _marked_segments(unit.find("seg-source"))
    targets = _marked_segments(unit.find("target"))
    if sources and targets and targets.keys() <= sources.keys():
        return [(mark, targets.get(segment_id)) for segment_id, mark in sources.items()]
    return [(unit.find("source"), unit.find("target"))]


def _marked_segments(side: "xml.Element | None") -> dict[str | None, xml.Element]:
    """Return the <mrk> elements that mark sentences, by their ids."""
    if side is None:
        return {}
    return {mark.get("mid"): mark for mark in side.iter("mrk") if mark.get("mtype") == "seg"}


def _inherited(element: xml.Element, name: str) -> str:
    """Return an attribute of the element or of its nearest ancestor that has it, or else ""."""
    values = (holder.get(name) for holder in (element, *element.iterancestors()))
    return next(filter(None, values), "")


def _text(element: "xml.Element | None") -> str:
    """Return an element's text. Line breaks become spaces unless ``xml:space`` preserves them."""
    if element is None:
        return ""
    text = text_of(element)
    if "\n" not in text or _inherited(element, f"{_XML}space") == "preserve":
        return text
    return _INDENT.sub(" ", text).strip(" ")


def _source_and_target_xml(pair: Pair) -> str:
    target = f"\n  <target>{xml_text(pair.target)}</target>" if pair.target else ""
    return f"\n  <source>{xml_text(pair.source)}</source>{target}\n"


def write(pairs: Iterable[Pair], languages: Languages) -> Iterator[str]:
    source, target = map(xml_value, languages)
    yield (
        f'{_START}1.2" version="1.2">\n<file original="baat" datatype="plaintext" '
        f"source-language={source} target-language={target}>\n<body>\n"
    )
    for number, pair in enumerate(pairs, 1):
        content = _source_and_target_xml(pair) + "".join(
            f'  <note from="{name}">{xml_text(text)}</note>\n'
            for name, text in notes_of(pair).items()
        )
        yield f'<trans-unit id="{number}" xml:space="preserve">{content}</trans-unit>\n'
    yield "</body>\n</file>\n</xliff>\n"


def write_version_2(pairs: Iterable[Pair], languages: Languages) -> Iterator[str]:
    source, target = map(xml_value, languages)
    yield f'{_START}2.0" version="2.0" srcLang={source} trgLang={target}>\n<file id="1">\n'
    number = 0
    for number, pair in enumerate(pairs, 1):
        notes = "".join(
            f'<note category="{name}">{xml_text(text)}</note>'
            for name, text in notes_of(pair).items()
        )
        notes = f"<notes>{notes}</notes>" if notes else ""
        yield (
            f'<unit id="{number}" xml:space="preserve">{notes}'
            f"<segment>{_source_and_target_xml(pair)}</segment></unit>\n"
        )
    if not number:  # The schema asks for a unit or a group in every file.
        yield '<group id="1"/>\n'
    yield "</file>\n</xliff>\n"
