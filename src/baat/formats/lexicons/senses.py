"""Reading every sense of a LIFT or Toolbox dictionary, with the affixes and bound stems.

A tag dictionary needs only free words. Lemmas and glosses need the headwords and morphemes too.
"""

from collections.abc import Iterator

from baat.corpus.lexicon import Sense
from baat.formats import sfm, xml
from baat.formats.lexicons.dictionaries import (
    confirmed_forms,
    form_text,
    guesses_in,
    lift_senses,
    nodes_by_id,
    read_sense,
    toolbox_records,
    toolbox_senses,
    variant_forms,
)
from baat.storage import InputFile

_HYPHENS = {
    "prefix": "{}-",
    "suffix": "-{}",
    "infix": "-{}-",
    "proclitic": "{}=",
    "enclitic": "={}",
}
"""How each morph type of FLEx is written. Some files give the type and leave out the hyphen."""


def of_lift(root: xml.Element) -> Iterator[Sense]:
    entries = [entry for entry in root.iterfind("entry") if not entry.get("dateDeleted")]
    nodes = nodes_by_id(entries)
    for entry in entries:
        lexemes = [_spelled(form, entry) for form in entry.iterfind("lexical-unit/form")]
        variants = [_spelled(form, entry) for form in variant_forms(entry)]
        citations = [form_text(form) for form in entry.iterfind("citation/form")]
        headword = next(filter(None, [*citations, *lexemes]), "")
        for own, spelling in confirmed_forms(entry):
            yield Sense(own.word, headword, own.category, own.glosses, spelling)
        all_senses = list(lift_senses(entry, nodes))
        senses = list(map(read_sense, all_senses))
        is_empty = not any(sense.category or sense.glosses for sense in senses)
        if is_empty and any(map(guesses_in, all_senses)):
            continue  # Nobody has checked this entry of a draft dictionary.
        for form in dict.fromkeys(filter(None, [*lexemes, *variants])):
            if not senses:
                yield Sense(form, headword)
            yield from (Sense(form, headword, sense.category, sense.glosses) for sense in senses)


def _spelled(form: xml.Element, entry: xml.Element) -> str:
    """Return a form with the hyphens of its morph type. A variant may have a type of its own."""
    text = form_text(form).lstrip("*")
    types = form.xpath("../trait[@name='morph-type']/@value") or entry.xpath(
        "trait[@name='morph-type']/@value"
    )
    if not text or not types or text != text.strip("-="):
        return text
    assert isinstance(types, list)
    return _HYPHENS.get(str(types[0]), "{}").format(text)


def of_toolbox(file: InputFile) -> Iterator[Sense]:
    """Yield the senses of each record. ``\\a`` and ``\\va`` give other forms of the morpheme."""
    for record in toolbox_records(file):
        forms = [_bare(field) for field in record if field.marker in ("lx", "se", "a", "va")]
        citations = [_bare(field) for field in record if field.marker == "lc"]
        headword = next(filter(None, [*citations, *forms]), "")
        for sense in toolbox_senses(record):
            for form in dict.fromkeys(filter(None, forms)):
                yield Sense(form, headword, sense.category, sense.glosses)


def _bare(field: sfm.Field) -> str:
    return " ".join(field.value.split()).lstrip("*")
