"""The English or French that is shown under a Bible verse.

It is not stored with the sentence, so it never reaches a download or the training data.
"""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

from baat.corpus.verses import in_new_testament, parse
from baat.errors import InputError, capture_warnings
from baat.formats.arguments import bible_of
from baat.web.core.background import caching
from baat.web.core.pages.languages import gloss_language
from baat.web.models import Document, Project, Sentence

PATIENCE = 3.0
"""How many seconds a request waits while a Bible is read. After that it shows no translation."""
_IDS = re.compile(r"^# ?(?:merged_)?sent_id ?= ?(.*)", re.MULTILINE)

Verse = tuple[int, int]
"""The first and the last reference, as the user's Bible numbers them."""
Translations = Mapping[str, Mapping[Verse, str]]
"""By language, and then by verse."""

_bibles: caching.BackgroundCache[Translations] = caching.BackgroundCache()


def prepare(project: Project) -> None:
    """Begin to read the project's Bible, so that a later request need not wait for it."""
    bibles = project.documents.filter(kind=Document.Kind.BIBLE, ready=True, removed=False)
    if bible := bibles.order_by("pk").first():
        _translations(bible, 0)


def translations(sentences: list[Sentence]) -> dict[int, str]:
    """The translation of each sentence, by its id.

    It is the sentence's own, or else that of its New Testament verses in the reader's language.
    """
    result = {sentence.pk: sentence.draft.translation for sentence in sentences}
    untranslated = (sentence for sentence in sentences if not result[sentence.pk])
    verses = {sentence: found for sentence in untranslated if (found := _verses_in(sentence))}
    documents = Document.objects.in_bulk({sentence.document_id for sentence in verses})
    by_document = {
        pk: _translations(document, PATIENCE).get(gloss_language(), {})
        for pk, document in documents.items()
    }
    for sentence, its_verses in verses.items():
        known = by_document[sentence.document_id]
        texts = dict.fromkeys(known[verse] for verse in its_verses if known.get(verse))
        result[sentence.pk] = " ".join(texts)
    return result


def _verses_in(sentence: Sentence) -> list[Verse]:
    """The verses that the ids of a sentence may name. A merged sentence has several ids."""
    verses = (verse for name in _IDS.findall(sentence.comments) for verse in _readings(name))
    return [verse for verse in verses if in_new_testament(verse[0])]


def _readings(sentence_id: str) -> Iterator[Verse]:
    """A split adds a number to an id. So ``MRK_1:1-2`` is a bridge, or else a part of verse 1.

    A Bible has only one of the two.
    """
    while sentence_id:
        if verse := parse(sentence_id.replace("_", " ")):
            yield verse
        sentence_id = sentence_id.rpartition("-")[0]


def _translations(document: Document, patience: float) -> Translations:
    return _bibles.get(document.path, None, partial(_read, document.path), patience) or {}


def _read(path: Path) -> Translations:
    """Read the uploaded file again, since its verses are not changed by splits and merges."""
    from baat.projection.verse_translations import verse_translations  # It is slow to import.

    try:
        with capture_warnings():  # They were shown when the file was added.
            bible = bible_of(path)
    except (InputError, OSError):  # The file is no Bible, or is no longer there.
        return {}
    assert bible.verses is not None
    verses = [(first, last) for first, last in bible.verses.tolist()]
    return {
        language: dict(zip(verses, texts, strict=True))
        for language, texts in verse_translations(bible).items()
    }
