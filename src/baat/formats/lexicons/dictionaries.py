"""Reading the headwords, categories and glosses of LIFT and Toolbox files, and writing LIFT."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from baat.corpus.lexicon import KINDS, Gloss, Kind, Lexicon
from baat.errors import InputError, notes
from baat.formats import sfm, xml
from baat.formats.lexicons import guesses
from baat.messages import Message
from baat.storage import InputFile

_KIND_TRAIT = "baat-kind"
"""The name of the LIFT trait in which baat stores the kind of an entry."""
_BOUND_MORPH_TYPES = ("fix", "bound")
"""A morph type with one of these, such as "prefix" or "bound stem", is not a word."""
# The language of each gloss marker. The Multi-Dictionary Formatter has markers for English, a
# national language and a regional language, and does not say which the last two are.
_TOOLBOX_GLOSSES = {"ge": "en", "gn": "x-national", "gr": "x-regional"}


class RawEntry(NamedTuple):
    """An entry as it is written in a file, before its category is converted to a tag."""

    line: int
    word: str
    category: str
    weight: float = 1.0
    kind: Kind | None = None
    """The kind of entry, if the file states it."""
    glosses: tuple[Gloss, ...] = ()


def glosses_in(texts: Iterable[tuple[str, str]]) -> tuple[Gloss, ...]:
    """Make glosses from pairs of a language and a text. Semicolons separate the meanings."""
    parts = ((language, part.split()) for language, text in texts for part in text.split(";"))
    return tuple((language, " ".join(words)) for language, words in parts if words)


def lift_entries(file: InputFile, root: "xml.Element | None" = None) -> Iterator[RawEntry]:
    """Yield an entry for each form and sense in a LIFT file, except affixes and deleted entries.

    ``root`` is the file's XML, if it has been parsed already.
    """
    entries = (xml.parse(file) if root is None else root).findall("entry")
    word_entries = [
        entry for entry in entries if not entry.get("dateDeleted") and not _is_bound(entry)
    ]
    nodes = nodes_by_id(word_entries)
    n_left_out = len(entries) - len(word_entries)
    for entry in word_entries:
        forms = [*entry.iterfind("lexical-unit/form"), *entry.iterfind("citation/form")]
        words = list(map(form_text, [*forms, *variant_forms(entry)]))
        senses = [read_sense(sense) for sense in lift_senses(entry, nodes)]
        raw_entries = [
            sense._replace(word=word)
            for sense in senses or [RawEntry(xml.line(entry), "", "")]
            for word in words
            if is_free_form(word) or sense.kind
        ]
        if not raw_entries:
            n_left_out += 1
        yield from raw_entries
        yield from (form for form, _spelling in confirmed_forms(entry))
    _note_left_out(file, n_left_out)


def nodes_by_id(entries: Iterable[xml.Element]) -> dict[str, xml.Element]:
    return {
        node.get(attribute, ""): node
        for entry in entries
        for node in entry.iter("entry", "sense", "subsense")
        for attribute in ("guid", "id")
        if node.get(attribute)
    }


def _is_bound(entry: xml.Element) -> bool:
    types = [trait.get("value", "") for trait in entry.iterfind("trait[@name='morph-type']")]
    return any(part in morph_type for morph_type in types for part in _BOUND_MORPH_TYPES)


def variant_forms(entry: xml.Element) -> Iterator[xml.Element]:
    """The other forms of an entry, which share its senses. Those of a draft dictionary do not."""
    for variant in entry.iterfind("variant"):
        if not _traits(variant).keys() & {guesses.TRAIT, guesses.FORM_TRAIT}:
            yield from variant.iterfind("form")


def confirmed_forms(entry: xml.Element) -> Iterator[tuple[RawEntry, str]]:
    """The forms in a draft dictionary's entry that people have confirmed, with their own values.

    Each comes with its right spelling, or with "" if people did not correct that.
    """
    for variant in entry.iterfind("variant"):
        values = guesses.from_marks(_traits(variant).get(guesses.FORM_TRAIT, ""))
        others = guesses.TAG, guesses.LEMMA, guesses.SPELLING
        glosses = glosses_in(item for item in values.items() if item[0] not in others)
        sense = RawEntry(xml.line(variant), "", values.get(guesses.TAG, ""), glosses=glosses)
        for form in variant.iterfind("form") if values else ():
            yield sense._replace(word=form_text(form)), values.get(guesses.SPELLING, "")


def _traits(node: xml.Element) -> dict[str, str]:
    return {trait.get("name", ""): trait.get("value", "") for trait in node.iterfind("trait")}


def guesses_in(node: xml.Element) -> dict[str, str]:
    """What a draft dictionary guessed in a sense, unless people have confirmed it."""
    traits = _traits(node)
    is_confirmed = traits.get("status") == guesses.CONFIRMED
    return {} if is_confirmed else guesses.from_marks(traits.get(guesses.TRAIT, ""))


def form_text(form: xml.Element) -> str:
    return str(form.xpath("string(text)")).strip()


def lift_senses(entry: xml.Element, nodes: Mapping[str, xml.Element]) -> Iterator[xml.Element]:
    """Yield an entry's own senses, and those of the entries or senses that it is a variant of.

    FLEx links compounds to their parts by the same relation, but a compound has its own category.
    """
    reached = [entry]
    for node in reached:
        yield from node.iter("sense", "subsense")
        for relation in node.iterfind("relation[@type='_component-lexeme']"):
            target = nodes.get(relation.get("ref", ""))
            is_variant = relation.find("trait[@name='complex-form-type']") is None
            if is_variant and target is not None and target not in reached:
                reached.append(target)


def read_sense(sense: xml.Element) -> RawEntry:
    """Return the category, kind and glosses of a sense, as an entry whose word is still empty.

    The guesses of a draft dictionary are left out.
    """
    info = sense.find("grammatical-info")
    category = "" if info is None else info.get("value", "").strip()
    stated_kinds = {trait.get("value") for trait in sense.iterfind(f"trait[@name='{_KIND_TRAIT}']")}
    kind = next((kind for kind in KINDS if kind in stated_kinds), None)
    texts = ((gloss.get("lang", "und"), form_text(gloss)) for gloss in sense.iterfind("gloss"))
    guessed = guesses_in(sense)
    if category.casefold() == guessed.get(guesses.TAG, "").casefold():  # FLEx may change the case.
        category = ""
    glosses = glosses_in((code, text) for code, text in texts if text != guessed.get(code))
    return RawEntry(xml.line(sense), "", category, kind=kind, glosses=glosses)


def _note_left_out(file: InputFile, count: int) -> None:
    if count:
        message = Message(
            "entries that are affixes, bound stems, empty or deleted give no tags: {count:,}.",
            count=count,
        )
        notes.info(file.error(message).located)


def to_lift(lexicon: Lexicon, language: str = "und") -> bytes:
    """Return a lexicon as LIFT 0.13, with a sense for each tag. LIFT cannot store the weights."""
    from lxml.etree import Element, SubElement, tostring

    root = Element("lift", version="0.13", producer="baat")
    for word, senses in groupby(sorted(lexicon), lambda lexicon_entry: lexicon_entry.word):
        entry = SubElement(root, "entry")
        try:
            form = SubElement(SubElement(entry, "lexical-unit"), "form", lang=language)
            SubElement(form, "text").text = lexicon.spelling(word)
            for reading in senses:
                sense = SubElement(entry, "sense")
                SubElement(sense, "grammatical-info", value=reading.tag)
                for code, meaning in lexicon.glosses_of(reading).items():
                    SubElement(SubElement(sense, "gloss", lang=code), "text").text = meaning
                SubElement(sense, "trait", name=_KIND_TRAIT, value=reading.kind)
        except ValueError:
            raise InputError(
                Message("the entry {word!r} has a character that XML cannot hold.", word=word)
            ) from None
    return tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def toolbox_records(file: InputFile) -> list[list[sfm.Field]]:
    """Return the fields of each entry and subentry."""
    if records := sfm.records(sfm.fields(file), "lx", "se"):
        return records
    raise file.error("this Toolbox file is not a dictionary: it has no \\lx fields.")


def toolbox_entries(file: InputFile) -> Iterator[RawEntry]:
    """Yield the entries of a Toolbox file that uses the Multi-Dictionary Formatter's markers.

    A subentry has its own categories.
    """
    n_left_out = 0
    for record in toolbox_records(file):
        words = [
            field.value.strip() for field in record if field.marker in ("lx", "se", "lc", "va")
        ]
        words = list(filter(is_free_form, words))
        if not words:
            n_left_out += 1
        yield from (sense._replace(word=word) for sense in toolbox_senses(record) for word in words)
    _note_left_out(file, n_left_out)


def toolbox_senses(record: list[sfm.Field]) -> Iterator[RawEntry]:
    """Yield the category and glosses of each sense, as an entry whose word is still empty."""
    # \pn repeats \ps in the national language.
    senses = sfm.records(record, "ps") or sfm.records(record, "pn")
    for sense in senses or [[sfm.Field(record[0].line, "ps", "")]]:
        fields = sense if len(senses) > 1 else record  # A gloss may stand above the only \ps.
        glosses = glosses_in(
            (_TOOLBOX_GLOSSES[marker], value)
            for _line, marker, value in fields
            if marker in _TOOLBOX_GLOSSES
        )
        line, _marker, category = sense[0]
        yield RawEntry(line, "", category.strip(), glosses=glosses)


def is_free_form(form: str) -> bool:
    """Return whether a form is a free word, not marked as bound by a hyphen or an asterisk."""
    return bool(form) and form[0] not in "-*" and form[-1] != "-"
