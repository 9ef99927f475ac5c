"""The headwords, categories and glosses of LIFT and Toolbox dictionaries, and lexicons as LIFT."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from baat.corpus.lexicon import KINDS, Gloss, Kind, Lexicon
from baat.errors import InputError, notes
from baat.formats import sfm, xml
from baat.messages import Message
from baat.storage import InputFile

_KIND = "baat-kind"
_BOUND = ("fix", "bound")
# The Multi-Dictionary Formatter names only the first of its three languages.
_TOOLBOX_GLOSSES = {"ge": "en", "gn": "x-national", "gr": "x-regional"}


class Listed(NamedTuple):
    """An entry as its file has it."""

    line: int
    word: str
    category: str
    weight: float = 1.0
    kind: Kind | None = None
    """If the file says."""
    glosses: tuple[Gloss, ...] = ()


def glosses_in(texts: Iterable[tuple[str, str]]) -> tuple[Gloss, ...]:
    """From languages and texts, in which semicolons part the meanings."""
    parts = ((language, part.split()) for language, text in texts for part in text.split(";"))
    return tuple((language, " ".join(words)) for language, words in parts if words)


def lift_entries(file: InputFile) -> Iterator[Listed]:
    entries = xml.parse(file).findall("entry")
    kept = [entry for entry in entries if not entry.get("dateDeleted") and not _is_bound(entry)]
    targets = {
        node.get(attribute, ""): node
        for entry in kept
        for node in entry.iter("entry", "sense", "subsense")
        for attribute in ("guid", "id")
        if node.get(attribute)
    }
    left_out = len(entries) - len(kept)
    for entry in kept:
        places = ("lexical-unit", "citation", "variant")
        words = [_text(form) for place in places for form in entry.iterfind(f"{place}/form")]
        senses = [_sense(sense) for sense in _senses(entry, targets)]
        listed = [
            sense._replace(word=word)
            for sense in senses or [Listed(xml.line(entry), "", "")]
            for word in words
            if is_free(word) or sense.kind
        ]
        left_out += not listed
        yield from listed
    _report_bound(file, left_out)


def _is_bound(entry: xml.Element) -> bool:
    types = [trait.get("value", "") for trait in entry.iterfind("trait[@name='morph-type']")]
    return any(part in morph_type for morph_type in types for part in _BOUND)


def _text(form: xml.Element) -> str:
    return str(form.xpath("string(text)")).strip()


def _senses(entry: xml.Element, targets: Mapping[str, xml.Element]) -> Iterator[xml.Element]:
    """An entry's own senses, and those of the entries or senses that it is a variant of.

    FLEx links compounds to their parts by the same relation, but a compound has its own category.
    """
    reached = [entry]
    for node in reached:
        yield from node.iter("sense", "subsense")
        for relation in node.iterfind("relation[@type='_component-lexeme']"):
            target = targets.get(relation.get("ref", ""))
            is_variant = relation.find("trait[@name='complex-form-type']") is None
            if is_variant and target is not None and target not in reached:
                reached.append(target)


def _sense(sense: xml.Element) -> Listed:
    """All of a listed entry but its word."""
    info = sense.find("grammatical-info")
    category = "" if info is None else info.get("value", "").strip()
    stated = {trait.get("value") for trait in sense.iterfind(f"trait[@name='{_KIND}']")}
    kind = next((kind for kind in KINDS if kind in stated), None)
    texts = ((gloss.get("lang", "und"), _text(gloss)) for gloss in sense.iterfind("gloss"))
    return Listed(xml.line(sense), "", category, kind=kind, glosses=glosses_in(texts))


def _report_bound(file: InputFile, count: int) -> None:
    if count:
        message = Message(
            "entries that are affixes, bound stems, empty or deleted were left out: {count:,}.",
            count=count,
        )
        notes.info(file.error(message).located)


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
                for code, meaning in lexicon.glosses_of(listed).items():
                    SubElement(SubElement(sense, "gloss", lang=code), "text").text = meaning
                SubElement(sense, "trait", name=_KIND, value=listed.kind)
        except ValueError:
            raise InputError(
                Message("the entry {word!r} has a character that XML cannot hold.", word=word)
            ) from None
    return tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def toolbox_entries(file: InputFile) -> Iterator[Listed]:
    """With the markers of the Multi-Dictionary Formatter. A subentry has its own categories."""
    found = sfm.records(sfm.fields(file), "lx", "se")
    if not found:
        raise file.error("this Toolbox file is not a dictionary: it has no \\lx fields.")
    bound = 0
    for record in found:
        words = [it.value.strip() for it in record if it.marker in ("lx", "se", "lc", "va")]
        words = list(filter(is_free, words))
        bound += not words
        # \pn repeats \ps in the national language.
        senses = sfm.records(record, "ps") or sfm.records(record, "pn")
        if not senses:
            yield from (Listed(record[0].line, word, "") for word in words)
        for sense in senses:
            fields = record if len(senses) == 1 else sense  # A gloss may stand above the only \ps.
            glosses = glosses_in(
                (_TOOLBOX_GLOSSES[marker], value)
                for _line, marker, value in fields
                if marker in _TOOLBOX_GLOSSES
            )
            line, _marker, category = sense[0]
            yield from (Listed(line, word, category.strip(), glosses=glosses) for word in words)
    _report_bound(file, bound)


def is_free(form: str) -> bool:
    return bool(form) and form[0] not in "-*" and form[-1] != "-"
