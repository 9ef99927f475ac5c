"""Writing a draft dictionary as LIFT 0.13, which FLEx imports."""

from collections.abc import Mapping, Sequence

from lxml.etree import Element, SubElement, tostring

from baat.formats import xml
from baat.formats.bitexts.control_characters import xml_characters
from baat.formats.lexicons.guesses import CONFIRMED, LEMMA, TRAIT, to_marks
from baat.sharing.dictionary.entries import Article, Entry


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
        forms = {form: sure for sense in senses for form, sure in sense.forms.items()}
        for form, is_confirmed in forms.items():
            variant = SubElement(node, "variant")
            _add_forms(variant, {language: form})
            if not is_confirmed:
                SubElement(
                    variant, "trait", name=TRAIT, value=xml_characters(to_marks({LEMMA: headword}))
                )
        for number, (entry, _forms) in enumerate(senses, 1):
            _add_sense(
                SubElement(node, "sense", id=xml_characters(f"{headword} {number}")),
                entry,
                language,
            )
    return tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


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
