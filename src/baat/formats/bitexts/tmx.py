"""Translation Memory eXchange: versions 1.1 to 1.4 are read, and 1.4 is written."""

from collections.abc import Iterable, Iterator
from importlib.metadata import version

from baat.corpus.bitext import Languages, Pair
from baat.formats import xml
from baat.formats.bitexts.controls import xml_text, xml_value
from baat.formats.bitexts.segments import text_of
from baat.formats.bitexts.units import SOURCE, TARGET, Unit, language_tag
from baat.storage import InputFile

_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def read(file: InputFile) -> Iterator[Unit]:
    root = xml.parse(file)
    header = root.find("header")
    usual = "" if header is None else header.get("srclang", "")
    for unit in root.iter("tu"):
        texts: dict[str, str] = {}
        for variant in unit.iterchildren("tuv"):
            if not (language := variant.get(_LANG) or variant.get("lang")):
                raise file.error("this <tuv> names no language.", xml.line(variant))
            for segment in variant.iterchildren("seg"):
                texts.setdefault(language_tag(language), text_of(segment))
        source = language_tag(unit.get("srclang", usual))
        first = {source: texts[source]} if source in texts else {}
        properties = {it.get("type"): it.text or "" for it in unit.iterchildren("prop")}
        yield Unit(xml.line(unit), first | texts, reference=properties.get("x-reference", ""))


def write(pairs: Iterable[Pair], languages: Languages) -> Iterator[str]:
    source, target = xml_value(languages[0] or SOURCE), xml_value(languages[1] or TARGET)
    yield (
        '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
        f'<header creationtool="baat" creationtoolversion="{version("baat")}" segtype="sentence" '
        f'o-tmf="baat" adminlang="en" srclang={source} datatype="plaintext"/>\n<body>\n'
    )
    for pair in pairs:
        label = pair.reference and f'  <prop type="x-reference">{xml_text(pair.reference)}</prop>\n'
        yield (
            f"<tu>\n{label}"
            f"  <tuv xml:lang={source}><seg>{xml_text(pair.source)}</seg></tuv>\n"
            f"  <tuv xml:lang={target}><seg>{xml_text(pair.target)}</seg></tuv>\n</tu>\n"
        )
    yield "</body>\n</tmx>\n"
