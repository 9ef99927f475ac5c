"""A tagger's guesses in a FLEx file.

FLEx's importer (``BIRDInterlinearImporter.cs`` in FieldWorks) has no way to take a category as a
guess. It ignores ``analysisStatus`` on a ``pos`` item: the category is lost, or else it joins an
approved analysis and the project's list of categories. So such guesses go into notes on the
sentence, which FLEx imports and exports unchanged.

Morphemes can be marked as a guess. But the importer may then drop the word's approved gloss and
category too, so they are written only on a word that has neither.
"""

import re
import unicodedata
from collections.abc import Mapping

from baat.corpus.morphemes import CATEGORIES, GLOSSES, LEMMA, SEGMENTS
from baat.formats import xml
from baat.formats.interlinear.morphemes import is_affix, with_hyphens
from baat.formats.interlinear.phrases import Phrase, Word
from baat.formats.interlinear.xml_editing import append, text_content

TAG = "tag"
# These prefixes are stored in users' files, so they are never translated.
NOTE_PREFIXES = {
    TAG: "Guessed by baat:",
    LEMMA: "Lemmas guessed by baat:",
    SEGMENTS: "Morphemes guessed by baat:",
    GLOSSES: "Glosses guessed by baat:",
    CATEGORIES: "Morpheme categories guessed by baat:",
}
_GUESS = re.compile(r"\((\d{1,9})\) (.{1,200}?) = ([^ \t\n]+)")
"""One guess in a note: the word's number, its form and its value, as in ``(2) xale = NOUN``."""


def read_notes(phrase: Phrase) -> None:
    """Add the guesses in the phrase's notes to its words."""
    guesses: list[dict[str, str]] = [{} for _ in phrase.words]
    for layer in NOTE_PREFIXES:
        # Each import into FLEx adds its note at the end, so the last note is the newest.
        for note in _notes(phrase.node, layer):
            for number, form, value in _GUESS.findall(text_content(note)):
                # The sentence may have been edited in FLEx, so the word must be the same.
                index = int(number) - 1
                if 0 <= index < len(guesses) and _nfc(phrase.words[index].form) == _nfc(form):
                    guesses[index][layer] = value.replace("\u00a0", " ")
    for word, values in zip(phrase.words, guesses, strict=True):
        if (tag := values.pop(TAG, "")) and (word.guessed or not word.tag):
            word.tag, word.guessed = tag, True
        word.add_guesses(values)


def write_note(phrase: Phrase, layer: str, values: Mapping[int, str], language: str) -> None:
    """Write the note for one layer. ``values`` has the guesses by the index of their word."""
    guesses = [
        f"({index + 1}) {phrase.words[index].form} = " + "\u00a0".join(value.split())
        for index, value in values.items()
    ]
    old_notes = _notes(phrase.node, layer)
    if guesses:
        note = (
            old_notes.pop()
            if old_notes
            else append(phrase.node, "item", type="note", lang=language)
        )
        note.text = " ".join([NOTE_PREFIXES[layer], *guesses])
    for note in old_notes:
        phrase.node.remove(note)


def write_morphemes(word: Word, vernacular: str, language: str) -> None:
    """Add the word's guessed morphemes, unless it already has any analysis in FLEx."""
    if word.node.xpath("morphemes | item[@type!='txt']"):
        return
    if not (morphemes := with_hyphens(word.guesses())):
        return
    analysis = append(word.node, "morphemes", analysisStatus="guess")
    for form, gloss, category in morphemes:
        morph = append(analysis, "morph", type=_morph_type(form))
        items = [
            ("txt", vernacular, form),
            ("cf", vernacular, "" if is_affix(form) else word.analysis.get(LEMMA, "")),
            ("gls", language, gloss),
            ("msa", language, category),
        ]
        for item_type, item_language, text in items:
            if text:
                append(morph, "item", type=item_type, lang=item_language).text = text


def _morph_type(form: str) -> str:
    before_stem = {"-": "prefix", "=": "proclitic"}
    after_stem = {"-": "suffix", "=": "enclitic"}
    return after_stem.get(form[:1]) or before_stem.get(form[-1:], "stem")


def _nfc(form: str) -> str:
    return unicodedata.normalize("NFC", form)


def _notes(phrase: xml.Element, layer: str) -> list[xml.Element]:
    items = phrase.iterfind("item[@type='note']")
    return [item for item in items if text_content(item).startswith(NOTE_PREFIXES[layer])]
