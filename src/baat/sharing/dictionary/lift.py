"""Writing a draft dictionary as LIFT 0.13, which FLEx imports."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from lxml.etree import Element, SubElement, fromstring, tostring

from baat.errors import InputError
from baat.formats import xml
from baat.formats.bitexts.control_characters import xml_characters
from baat.formats.lexicons.drafts import split_glosses
from baat.formats.lexicons.guesses import CONFIRMED, FORM_TRAIT, LEMMA, SPELLING, TRAIT, to_marks
from baat.formats.lexicons.senses import of_lift
from baat.messages import Message
from baat.sharing.dictionary.entries import Article, Entry
from baat.storage import InputFile, atomic_write


def write_lift(path: Path, articles: Sequence[Article], language: str) -> None:
    """Write the file, unless that would replace people's work that the new one does not have."""
    content = to_lift(articles, language)
    old = None
    with suppress(InputError):  # An unreadable file needs no protection.
        old = xml.parse(InputFile.at(path)) if path.is_file() else None
    if old is not None and (
        old.get("producer") != "baat" or _facts(old) - _facts(fromstring(content))
    ):
        cause = Message("this dictionary has people's work, which would be lost.")
        raise InputError(cause + Message("Choose another name."), str(path))
    with atomic_write(path) as stream:
        stream.write(content)


def _facts(root: xml.Element) -> set[tuple[str, str]]:
    """Each form with each category and gloss that people have given it."""
    return {
        (sense.form, value)
        for sense in of_lift(root)
        for value in [sense.category, *split_glosses(",".join(text for _, text in sense.glosses))]
        if value
    }


def to_lift(articles: Sequence[Article], language: str) -> bytes:
    """A headword is an entry, and its forms are variants. Each of its tags is a sense."""
    root = Element("lift", version="0.13", producer="baat")
    headwords: dict[str, list[Article]] = {}
    for article in articles:
        headwords.setdefault(article.entry.word, []).append(article)
    for headword, senses in headwords.items():
        # FLEx finds an entry by its id, so that a second import does not repeat it.
        node = SubElement(root, "entry", id=xml_characters(headword))
        _add_forms(SubElement(node, "lexical-unit"), {language: headword})
        for form in (form for sense in senses for form in sense.forms):
            _add_variant(SubElement(node, "variant"), form, language)
        for number, (entry, *_) in enumerate(senses, 1):
            _add_sense(
                SubElement(node, "sense", id=xml_characters(f"{headword} {number}")),
                entry,
                language,
            )
    return tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _add_variant(variant: xml.Element, form: Entry, language: str) -> None:
    """A form has its own tag and glosses, for which LIFT has no place but a trait."""
    _add_forms(variant, {language: form.word})
    confirmed = {name: value for name, value in form.values().items() if name in form.confirmed}
    if form.spelling:
        confirmed[SPELLING] = form.spelling
    name, values = (FORM_TRAIT, confirmed) if confirmed else (TRAIT, {LEMMA: form.lemma})
    SubElement(variant, "trait", name=name, value=xml_characters(to_marks(values)))


def _add_sense(sense: xml.Element, entry: Entry, language: str) -> None:
    if entry.tag:
        SubElement(sense, "grammatical-info", value=xml_characters(entry.tag))
    glosses = {name: entry.gloss(name) for name in entry.glosses if entry.gloss(name)}
    _add_forms(sense, glosses, "gloss")
    for text, translations, reference in entry.examples:
        example = SubElement(sense, "example", {"source": reference} if reference else {})
        _add_forms(example, {language: text})
        if translations:
            _add_forms(SubElement(example, "translation", type="Free translation"), translations)
    guesses = {
        name: xml_characters(guess) for name, guess in entry.guesses().items() if name != LEMMA
    }
    facts = [f"Count: {entry.count}."]
    facts += [
        f"Confidence ({name}): {confidence:.2f}."
        for name in glosses
        if name in guesses and (confidence := entry.confidence(name)) is not None
    ]
    _add_forms(SubElement(sense, "note"), {"en": " ".join(facts)})
    SubElement(
        sense,
        "trait",
        name="status",
        value=CONFIRMED if entry.confirmed and not guesses else "Tentative",
    )
    if guesses:
        SubElement(sense, "trait", name=TRAIT, value=to_marks(guesses))


def _add_forms(parent: xml.Element, texts: Mapping[str, str], name: str = "form") -> None:
    for language, text in texts.items():
        SubElement(
            SubElement(parent, name, lang=xml_characters(language)), "text"
        ).text = xml_characters(text)
