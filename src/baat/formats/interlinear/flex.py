"""Reading FLEx's interlinear export, ``.flextext``, and writing tags and analyses into it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from baat.corpus.morphemes import (
    GLOSSES,
    LEMMA,
    SEGMENTS,
    WORD_GLOSS,
    Morpheme,
    is_placeholder,
)
from baat.errors import notes
from baat.formats import xml
from baat.formats.interlinear import flex_guesses
from baat.formats.interlinear.flex_guesses import NOTE_PREFIXES, TAG
from baat.formats.interlinear.import_summary import Use, UseCounts, log_summary
from baat.formats.interlinear.morphemes import analysis_of, stem_lemma, stem_tag
from baat.formats.interlinear.phrases import UNKNOWN_LANGUAGE, Phrase, Word, clean_tag
from baat.formats.interlinear.xml_editing import append, insert, text_content
from baat.messages import Message
from baat.storage import InputFile

_STATUS = "analysisStatus"
_APPROVED = "humanApproved"
_STATISTICAL = "guessByStatisticalAnalysis"
_ITEM_PATH = ".//item[@type='%s']"
_USES = {
    SEGMENTS: (Use.MORPHEMES, "morph"),
    GLOSSES: (Use.GLOSSES, "morph/gls"),
    WORD_GLOSS: (Use.GLOSSES, "word/gls"),
    LEMMA: (Use.LEMMAS, "cf"),
}


def phrases(root: xml.Element, file: InputFile) -> Iterator[Phrase]:
    # Some versions of FLEx call a phrase <word>, so any child of <phrases> is a phrase.
    all_phrases = [_read_phrase(node) for node in root.iterfind(".//phrases/*")]
    log_summary(_count_uses(all_phrases), file.name)
    return iter(all_phrases)


def _read_phrase(node: xml.Element) -> Phrase:
    """Build a phrase from its element, with the guessed tags that its notes hold."""
    all_words = [_read_word(child) for child in node.iterfind("words/word")]
    words = [word for word in all_words if word.form]
    first = node.find(_ITEM_PATH % "txt")
    language = UNKNOWN_LANGUAGE if first is None else first.get("lang", UNKNOWN_LANGUAGE)
    phrase = Phrase(
        xml.line(node), text_content(_find_item(node, "txt")), words, language, node=node
    )
    phrase.label = text_content(_find_item(node, "segnum"))
    for item in node.iterfind("item[@type='gls']"):
        phrase.translate(item.get("lang", UNKNOWN_LANGUAGE), text_content(item))
    phrase.speaker = node.get("speaker", "")
    phrase.start_ms, phrase.end_ms = (
        int(time) if (time := node.get(f"{edge}-time-offset", "")[:15]).isdecimal() else None
        for edge in ("begin", "end")
    )
    flex_guesses.read_notes(phrase)
    return phrase


def _find_item(node: xml.Element, item_type: str) -> "xml.Element | None":
    """Return the first non-empty ``item`` of a type. There is one for each writing system."""
    items = node.iterchildren("item")
    return next(
        (item for item in items if item.get("type") == item_type and text_content(item)), None
    )


def _read_word(node: xml.Element) -> Word:
    """Build a word. Its tag is its own category, or else comes from its morphemes."""
    morph_nodes = node.findall("morphemes/morph")
    morphs = [
        Morpheme(*(text_content(_find_item(morph, item)) for item in ("txt", "gls", "msa")))
        for morph in morph_nodes
    ]
    form = text_content(_find_item(node, "txt")) or text_content(_find_item(node, "punct"))
    form = form or "".join(morph.form.strip("-=") for morph in morphs)
    category = _find_item(node, "pos")
    tag = text_content(category)
    if not clean_tag(tag):
        tag = stem_tag(morphs)
        category = None
    # A category with no status of its own is as certain as the analysis that it belongs to.
    analysis = node.find("morphemes")
    guessed = _is_guess(_find_item(node, "gls") if analysis is None else analysis)
    if category is not None and category.get(_STATUS):
        guessed = _is_guess(category)
    word = Word(form, xml.line(node), tag, guessed, node)
    values = analysis_of(morphs)
    headwords = [text_content(_find_item(morph, "cf")) for morph in morph_nodes]
    if lemma := stem_lemma(morphs, headwords):
        values[LEMMA] = lemma
    if _is_guess(analysis):
        word.add_guesses(values)
    else:
        word.analysis = values
    gloss = _find_item(node, "gls")
    if not (_is_guess(gloss) or _is_guess(analysis) or is_placeholder(text_content(gloss))):
        word.analysis[WORD_GLOSS] = text_content(gloss)
    return word


def _is_guess(node: "xml.Element | None") -> bool:
    return node is not None and node.get(_STATUS, _APPROVED) != _APPROVED


def _count_uses(all_phrases: list[Phrase]) -> UseCounts:
    counts: UseCounts = Counter()
    for phrase in all_phrases:
        has_text = bool(phrase.text or phrase.words)
        counts[Use.TEXT, "txt"] += has_text
        if has_text:
            counts[Use.TRANSLATIONS, "gls"] += len(phrase.translations)
        else:
            counts[Use.UNMATCHED, "gls"] += len(phrase.translations)
        for word in phrase.words:
            counts[Use.GUESSES if word.guessed else Use.TAGS, "pos"] += bool(word.tag)
            counts[Use.GUESSES, "morph"] += bool(word.guessed_layers)
            for layer, use in _USES.items():
                counts[use] += layer in word.analysis.keys() - word.guessed_layers
        items = phrase.node.xpath("item[@type!='gls'] | words/word//item")
        for item in items:
            item_type, text = item.get("type", ""), text_content(item)
            is_used = item_type in ("txt", "punct", "segnum", "pos", "msa", "gls", "cf")
            if text and not is_used and not text.startswith(tuple(NOTE_PREFIXES.values())):
                counts[Use.OTHER, item_type] += 1
    return counts


def write_tags(root: xml.Element, changed: Sequence[tuple[Phrase, list[Word]]]) -> None:
    """Write a person's tags as the words' categories, and guesses as ``flex_guesses`` does."""
    # New items get the analysis language that the file already uses.
    examples = (root.find(_ITEM_PATH % item_type) for item_type in ("pos", "gls", "note", "segnum"))
    language = next((item.get("lang", "en") for item in examples if item is not None), "en")
    _move_guesses_to_notes(root, language)
    known_categories = {
        text_content(item)
        for item_type in ("pos", "msa")
        for item in root.iterfind(_ITEM_PATH % item_type)
    }
    corrected = []
    for phrase, words in changed:
        if phrase.words[0].node is None:
            _add_words(phrase)
        for word in words:
            if word.corrected and _find_item(word.node, "punct") is None:
                _set_category(word, language)
                corrected.append(word)
            flex_guesses.write_morphemes(word, phrase.language, language)
        _write_notes(phrase, language)
    if any(word.guessed for _, words in changed for word in words):
        notes.info("FLEx cannot import a guessed category, so guesses are in each sentence's note.")
    _warn_about_import(corrected, known_categories)


def _move_guesses_to_notes(root: xml.Element, language: str) -> None:
    """Move a tagger's guesses from categories to notes, or FLEx would import them as approved."""
    for node in root.findall(".//phrases/*"):
        guesses = [
            (word, item)
            for word in node.iterfind("words/word")
            for item in word.iterfind(f"item[@type='pos'][@{_STATUS}='{_STATISTICAL}']")
        ]
        if guesses:
            phrase = _read_phrase(node)
            for word, item in guesses:
                word.remove(item)
            _write_notes(phrase, language)


def _write_notes(phrase: Phrase, language: str) -> None:
    """Write the phrase's guesses into its notes, except those that the words' elements hold."""
    values: dict[str, dict[int, str]] = {layer: {} for layer in NOTE_PREFIXES}
    for index, word in enumerate(phrase.words):
        if _find_item(word.node, "punct") is not None:
            continue
        written = _read_word(word.node)
        if word.guessed and word.tag not in ("", written.tag):
            values[TAG][index] = "_".join(word.tag.split())
        for layer, value in word.guesses().items():
            if value != written.analysis.get(layer):
                values[layer][index] = value
    for layer, guesses in values.items():
        flex_guesses.write_note(phrase, layer, guesses, language)


def _set_category(word: Word, language: str) -> None:
    # The old category may be given in several languages. All of those items are removed.
    old_items = word.node.findall("item[@type='pos']")
    item = append(word.node, "item", type="pos", lang=language, **{_STATUS: _APPROVED})
    item.text = word.tag
    for stale in old_items:
        word.node.remove(stale)


def _warn_about_import(corrected: list[Word], known_categories: set[str]) -> None:
    """Warn about categories that FLEx will add to the project, or may not import."""
    if new_categories := sorted({word.tag for word in corrected} - known_categories):
        message = Message(
            "The text did not have these categories, and FLEx adds to the project any that it "
            "lacks: {tags}.",
            tags=new_categories,
        )
        notes.warning(message)
    if unanalysed := sum(not _has_approved_gloss(word.node) for word in corrected):
        message = Message(
            "Words with no approved gloss, whose category FLEx may not import: {count}.",
            count=unanalysed,
        )
        notes.warning(message)


def _has_approved_gloss(word: xml.Element) -> bool:
    gloss = _find_item(word, "gls")
    return gloss is not None and not _is_guess(gloss) and not _is_guess(word.find("morphemes"))


def _add_words(phrase: Phrase) -> None:
    """Add ``word`` elements to a phrase that the file has only as running text."""
    node = phrase.node
    if (words_node := node.find("words")) is None:
        words_node = insert(node, node.index(_find_item(node, "txt")) + 1, "words")
    for word in phrase.words:
        word.node = append(words_node, "word")
        item_type = "punct" if word.is_punctuation else "txt"
        append(word.node, "item", type=item_type, lang=phrase.language).text = word.form
