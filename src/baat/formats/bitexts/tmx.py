"""Translation Memory eXchange: versions 1.1 to 1.4 are read, and 1.4 is written."""

from collections.abc import Iterable, Iterator
from importlib.metadata import version

from baat.corpus.bitext import Languages, Pair
from baat.formats import xml
from baat.formats.bibles.verses import warn_once
from baat.formats.bitexts.control_characters import xml_text, xml_value
from baat.formats.bitexts.segments import text_of
from baat.formats.bitexts.units import Unit, language_tag, notes_of, unit_with_notes
from baat.messages import Message, at_line
from baat.storage import InputFile

_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def read(file: InputFile) -> Iterator[Unit]:
    """Yield each <tu> as a translation unit, with the text in the source language first."""
    root = xml.parse(file)
    header = root.find("header")
    default_source = "" if header is None else header.get("srclang", "")
    repeated = []
    for unit in root.iter("tu"):
        texts: dict[str, str] = {}
        for variant in unit.iterchildren("tuv"):
            if not (language := variant.get(_LANG) or variant.get("lang")):
                raise file.error("this <tuv> names no language.", xml.line(variant))
            language = language_tag(language)
            text = _text(variant)
            if not texts.get(language):
                texts[language] = text
            elif text not in ("", texts[language]):
                repeated.append(at_line(file.name, xml.line(variant)))
        source = language_tag(unit.get("srclang", default_source))
        source_first = {source: texts[source]} if source in texts else {}
        properties = {prop.get("type", ""): prop.text or "" for prop in unit.iterchildren("prop")}
        yield unit_with_notes(xml.line(unit), source_first | texts, properties)
    warn_once(repeated, Message("left out, as its unit already has a text in that language."))


def _text(variant: xml.Element) -> str:
    """Return the text of a <tuv>. The standard asks for one <seg> in it, but some programs write
    none and some write several.
    """
    segments = [text_of(segment) for segment in variant.iterchildren("seg")]
    return " ".join(segments) if segments else text_of(variant).strip()


def write(pairs: Iterable[Pair], languages: Languages) -> Iterator[str]:
    source, target = map(xml_value, languages)
    yield (
        '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
        f'<header creationtool="baat" creationtoolversion="{version("baat")}" segtype="sentence" '
        f'o-tmf="baat" adminlang="en" srclang={source} datatype="plaintext"/>\n<body>\n'
    )
    for pair in pairs:
        properties = "".join(
            f'  <prop type="{name}">{xml_text(text)}</prop>\n'
            for name, text in notes_of(pair).items()
        )
        yield (
            f"<tu>\n{properties}"
            f"  <tuv xml:lang={source}><seg>{xml_text(pair.source)}</seg></tuv>\n"
            f"  <tuv xml:lang={target}><seg>{xml_text(pair.target)}</seg></tuv>\n</tu>\n"
        )
    yield "</body>\n</tmx>\n"
