"""FLEx's interlinear export, ``.flextext``.

FLEx's importer (``BIRDInterlinearImporter.cs`` in FieldWorks) has no way to take a category as a
guess. It ignores ``analysisStatus`` on a ``pos`` item: the category is lost, or else it joins an
approved analysis and the project's list of categories. So guesses go into a note on the sentence,
which FLEx imports and exports unchanged.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence

from baat.errors import notes
from baat.formats import xml
from baat.formats.interlinear.account import Account, Use, report
from baat.formats.interlinear.editing import append, content, insert
from baat.formats.interlinear.morphemes import stem_tag
from baat.formats.interlinear.phrases import UNKNOWN, Phrase, Word
from baat.messages import Message
from baat.storage import InputFile

_STATUS, _APPROVED = "analysisStatus", "humanApproved"
_STATISTICAL = "guessByStatisticalAnalysis"
_NOTE_START = "Guessed by baat:"  # Users' files hold these words, so they are never translated.
_ITEMS = ".//item[@type='%s']"
_GUESS = re.compile(r"\((\d{1,9})\) (.{1,200}?) = (\S+)")


def phrases(root: xml.Element, file: InputFile) -> Iterator[Phrase]:
    # Some versions of FLEx call a phrase <word>, so it is known by its place.
    found = [_phrase(node) for node in root.iterfind(".//phrases/*")]
    report(_account(found), file.name)
    return iter(found)


def _phrase(node: xml.Element) -> Phrase:
    words = [word for child in node.iterfind("words/word") if (word := _word(child)).form]
    first = node.find(_ITEMS % "txt")
    language = UNKNOWN if first is None else first.get("lang", UNKNOWN)
    phrase = Phrase(xml.line(node), content(_item(node, "txt")), words, language, node=node)
    phrase.label = content(_item(node, "segnum"))
    for item in node.iterfind("item[@type='gls']"):
        phrase.translate(item.get("lang", UNKNOWN), content(item))
    for note in reversed(_guess_notes(node)):  # Each import into FLEx adds its note at the end.
        for number, form, tag in _GUESS.findall(content(note)):
            # The sentence may have been edited in FLEx since.
            for word in words[int(number) - 1 : int(number)]:
                if not word.tag and _composed(word.form) == _composed(form):
                    word.tag, word.guessed = tag, True
    return phrase


def _composed(form: str) -> str:
    return unicodedata.normalize("NFC", form)


def _guess_notes(phrase: xml.Element) -> list[xml.Element]:
    items = phrase.iterfind("item[@type='note']")
    return [item for item in items if content(item).startswith(_NOTE_START)]


def _item(node: xml.Element, kind: str) -> "xml.Element | None":
    """In the first writing system that has one."""
    items = node.iterchildren("item")
    return next((item for item in items if item.get("type") == kind and content(item)), None)


def _word(node: xml.Element) -> Word:
    morphs = [
        (content(_item(morph, "txt")), content(_item(morph, "msa")))
        for morph in node.iterfind("morphemes/morph")
    ]
    form = content(_item(node, "txt")) or content(_item(node, "punct"))
    form = form or "".join(morph.strip("-=") for morph, _ in morphs)
    tag = content(category := _item(node, "pos"))
    if not Word(form, 0, tag).tag:
        tag, category = stem_tag(morphs), None
    # A category with no status of its own is as certain as the analysis that it belongs to.
    analysis = node.find("morphemes")
    guessed = _is_guess(_item(node, "gls") if analysis is None else analysis)
    if category is not None and category.get(_STATUS):
        guessed = _is_guess(category)
    return Word(form, xml.line(node), tag, guessed, node)


def _is_guess(node: "xml.Element | None") -> bool:
    return node is not None and node.get(_STATUS, _APPROVED) != _APPROVED


def _account(found: list[Phrase]) -> Account:
    counts: Account = Counter()
    for phrase in found:
        has_text = bool(phrase.text or phrase.words)
        counts[Use.TEXT, "txt"] += has_text
        if has_text:
            counts[Use.TRANSLATIONS, "gls"] += len(phrase.translations)
        else:
            counts[Use.UNMATCHED, "gls"] += len(phrase.translations)
        for word in phrase.words:
            counts[Use.GUESSES if word.guessed else Use.TAGS, "pos"] += bool(word.tag)
        others = phrase.node.xpath("item[@type!='gls'] | words/word//item")
        for item in others:
            kind, text = item.get("type", ""), content(item)
            is_used = kind in ("txt", "punct", "segnum", "pos", "msa")
            if text and not is_used and not text.startswith(_NOTE_START):
                counts[Use.OTHER, kind] += 1
    return counts


def put_tags(root: xml.Element, changed: Sequence[tuple[Phrase, list[Word]]]) -> None:
    """Write a person's tags as the words' categories, and guesses as notes."""
    models = (root.find(_ITEMS % kind) for kind in ("pos", "gls", "note", "segnum"))
    language = next((item.get("lang", "en") for item in models if item is not None), "en")
    _move_guesses_to_notes(root, language)
    known = {content(item) for kind in ("pos", "msa") for item in root.iterfind(_ITEMS % kind)}
    corrected = []
    for phrase, words in changed:
        if phrase.words[0].node is None:
            _add_words(phrase)
        for word in words:
            if not word.guessed and _item(word.node, "punct") is None:
                _set_category(word, language)
                corrected.append(word)
        _write_note(phrase, language)
    if any(word.guessed for _, words in changed for word in words):
        notes.info("FLEx cannot import a guessed category, so guesses are in each sentence's note.")
    _foretell_import(corrected, known)


def _move_guesses_to_notes(root: xml.Element, language: str) -> None:
    """A file may have a tagger's guesses as categories, which FLEx would approve."""
    for node in root.findall(".//phrases/*"):
        guesses = [
            (word, item)
            for word in node.iterfind("words/word")
            for item in word.iterfind(f"item[@type='pos'][@{_STATUS}='{_STATISTICAL}']")
        ]
        if guesses:
            phrase = _phrase(node)
            for word, item in guesses:
                word.remove(item)
            _write_note(phrase, language)


def _write_note(phrase: Phrase, language: str) -> None:
    """The guesses by the numbers of their words, apart from those in FLEx's own analyses."""
    guesses = [
        f"({number}) {word.form} = {'_'.join(word.tag.split())}"
        for number, word in enumerate(phrase.words, 1)
        if word.guessed
        and word.tag not in ("", _word(word.node).tag)
        and _item(word.node, "punct") is None
    ]
    old = _guess_notes(phrase.node)
    if guesses:
        note = old.pop() if old else append(phrase.node, "item", type="note", lang=language)
        note.text = " ".join([_NOTE_START, *guesses])
    for note in old:
        phrase.node.remove(note)


def _set_category(word: Word, language: str) -> None:
    # The category may stand in several languages, and all but the new one would be wrong.
    old = word.node.findall("item[@type='pos']")
    item = append(word.node, "item", type="pos", lang=language, **{_STATUS: _APPROVED})
    item.text = word.tag
    for stale in old:
        word.node.remove(stale)


def _foretell_import(corrected: list[Word], known: set[str]) -> None:
    if new := sorted({word.tag for word in corrected} - known):
        message = Message(
            "The text did not have these categories, and FLEx adds to the project any that it "
            "lacks: {tags}.",
            tags=new,
        )
        notes.warning(message)
    if unanalysed := sum(not _has_approved_gloss(word.node) for word in corrected):
        message = Message(
            "Words with no approved gloss, whose category FLEx may not import: {count}.",
            count=unanalysed,
        )
        notes.warning(message)


def _has_approved_gloss(word: xml.Element) -> bool:
    gloss = _item(word, "gls")
    return gloss is not None and not _is_guess(gloss) and not _is_guess(word.find("morphemes"))


def _add_words(phrase: Phrase) -> None:
    node = phrase.node
    if (holder := node.find("words")) is None:
        holder = insert(node, node.index(_item(node, "txt")) + 1, "words")
    for word in phrase.words:
        word.node = append(holder, "word")
        kind = "punct" if word.is_punctuation else "txt"
        append(word.node, "item", type=kind, lang=phrase.language).text = word.form
