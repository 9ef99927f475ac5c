"""The catalogue of documents: importing uploaded files as segments, and listing them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.core.files import File
from django.core.files.base import ContentFile
from django.db.models import Count, F, Q, QuerySet
from django.utils.translation import gettext as _

from baat.corpus import Bitext, Corpus
from baat.errors import InputError, notes
from baat.formats.bitexts import read_bitext
from baat.formats.bitexts.units import language_tag
from baat.formats.documents import extract
from baat.messages import Message
from baat.progress import track
from baat.storage import InputFile
from baat.web.core.background import jobs
from baat.web.core.changes import history
from baat.web.core.pages import uploads
from baat.web.core.project import documents
from baat.web.models import Document, Project, User
from baat.web.parallel.core import linking, pivots
from baat.web.parallel.models import Alignment, Language, Pivot, Segment, Source

SCREEN = "catalogue"
MAX_SENTENCES = 500_000  # In one document.
MAX_TEXT = 20_000  # Characters in one sentence.
LANGUAGES_WITH_TAGGER = ("en", "eng", "fr", "fra", "fre")
"""The codes of the languages that the source pack has a tagger for."""

Row = tuple[int, Sequence[str]]
"""A paragraph's number, and a sentence in each of the document's languages."""


def sources(project: Project) -> QuerySet[Source]:
    """Return the documents that are fully imported and not removed."""
    return project.sources.filter(removed=False, ready=True)


def language(project: Project, code: str) -> Language:
    """Return the project's language with this code. Create it if it does not exist."""
    return project.languages.get_or_create(code=language_tag(code))[0]


def add(
    project: Project,
    user: User,
    files: Sequence["File[bytes]"],
    *,
    tie: bool = True,
    **description: Any,
) -> Source:
    """Store an uploaded document, and start a background job that imports it.

    If ``description`` has a ``target`` language, the file has sentence pairs. Two files are the two
    sides of the pairs. If ``tie`` is true and the corpus already has one sentence of a pair, the
    pair is linked to that sentence.
    """
    title = description.pop("title", "") or (files[0].name or "")[:255]
    if len(files) > 1:  # The files are read in the order of their names.
        for side, file in enumerate(files, 1):
            file.name = f"{side}-{(file.name or '')[-30:]}"
    stored_name, digest = uploads.store_uploads(files)
    with history.locked(project):
        source = project.sources.create(title=title, file=stored_name, digest=digest, **description)
        jobs.enqueue(project, "read_source", title, source=source.pk, tie=tie, user=user.pk)
    return source


def import_source(source: Source, user: User | None = None, *, tie: bool) -> None:
    """Import a stored document as segments. Nothing is added unless the whole file is readable."""
    duplicate_fields = {name: getattr(source, name) for name in ("digest", "language", "target")}
    uploads.refuse_duplicate(source, source.project.sources.filter(**duplicate_fields))
    languages = [source.language_id]
    if source.target_id:
        languages.append(source.target_id)
    rows = _pairs(source) if source.target else _sentences(source)
    has_long_sentence = any(len(text) > MAX_TEXT for _paragraph, texts in rows for text in texts)
    if len(rows) > MAX_SENTENCES or has_long_sentence:
        message = Message(
            "A document may have {sentences:,} sentences, and a sentence {length:,} characters.",
            sentences=MAX_SENTENCES,
            length=MAX_TEXT,
        )
        raise InputError(message, source.title)
    untranslated = _index_untranslated(source, languages) if tie and source.target else {}
    step = documents.SENTENCES_AT_ONCE
    n_linked = 0
    for first in track(range(source.sentence_count, len(rows), step), "Saving"):
        batch = [
            _segments(source, languages, number, row)
            for number, row in enumerate(rows[first : first + step], first)
        ]
        source.sentence_count = first + len(batch)
        with history.locked(source.project):
            n_linked += _save(source, batch, untranslated)
            source.save(update_fields=["sentence_count"])
    uploads.finish(source.project, source, user, screen=SCREEN, kind="add_source", ocr=source.ocr)
    if n_linked:
        notes.info(
            Message(
                "Translations added to sentences that the corpus already had: {count:,}.",
                count=n_linked,
            )
        )


def _sentences(source: Source) -> list[Row]:
    """Read a document in one language, and split it into sentences. Also set ``source.ocr``."""
    document = extract(InputFile.at(source.path))
    source.ocr = document.ocr
    return [
        (number, [sentence])
        for number, paragraph in enumerate(document.paragraphs + document.footnotes)
        for sentence in Corpus.from_text(paragraph).texts()
        if sentence.strip()
    ]


def _pairs(source: Source) -> list[Row]:
    return [(number, pair[:2]) for number, pair in enumerate(read_pairs(source))]


def read_pairs(source: Source) -> Bitext:
    """Read a file of sentence pairs, or a folder that has one file for each language."""
    paths = sorted(source.path.iterdir()) if source.path.is_dir() else [source.path]
    codes = source.language.code, source.target.code if source.target else ""
    return read_bitext(*paths, languages=codes)


def _segments(source: Source, languages: Sequence[int], number: int, row: Row) -> list[Segment]:
    """Return an unsaved segment for each text of the row that is not empty."""
    paragraph, texts = row
    fields = {"project_id": source.project_id, "source_id": source.pk, "paragraph": paragraph}
    segments = []
    for language, raw_text in zip(languages, texts, strict=True):
        if text := raw_text.replace("\0", "").strip():
            position = number * pivots.POSITION_GAP
            segment = Segment(**fields, position=position, language_id=language, text=text)
            segments.append(segment.derived())
    return segments


SegmentIndex = dict[tuple[int, int], list[int]]
"""Maps (language id, hash of a text) to the ids of the segments with that text, oldest last."""


def _index_untranslated(source: Source, languages: Sequence[int]) -> SegmentIndex:
    """Index the segments in either of two languages that lack a translation into the other."""
    index: SegmentIndex = defaultdict(list)
    for language, other in languages, languages[::-1]:
        translated_pivots = pivots.live_segments().filter(language=other).values("pivot")
        untranslated = (
            pivots.live_segments()
            .filter(language=language, joined=False)
            .exclude(pivot__in=translated_pivots)
        )
        indexed = set()
        for pk, pivot, text in (
            untranslated.order_by("pk").values_list("pk", "pivot", "text").iterator()
        ):
            if (pivot, hash(text)) not in indexed:
                indexed.add((pivot, hash(text)))
                index[language, hash(text)].append(pk)
    return {key: ids[::-1] for key, ids in index.items()}


def _save(source: Source, batch: list[list[Segment]], untranslated: SegmentIndex) -> int:
    """Save a batch of rows. Return how many were linked to a sentence of the corpus."""
    rows = [_link_to_corpus(row, untranslated) for row in batch if row]
    new_pivots = Pivot.objects.bulk_create(Pivot(project_id=source.project_id) for _row in rows)
    for pivot, row in zip(new_pivots, rows, strict=True):
        for segment in row:
            segment.pivot_id = pivot.pk
    Segment.objects.bulk_create(row[0] for row in rows)
    pairs = [row for row in rows if len(row) == 2]
    for first, second in pairs:
        second.original_id = first.pk
    Segment.objects.bulk_create(second for _first, second in pairs)
    linked_ids = [first.pk for first, _second in pairs if first.original_id]
    linking.relink(source.project_id, linked_ids)
    return len(linked_ids)


def _link_to_corpus(row: list[Segment], untranslated: SegmentIndex) -> list[Segment]:
    """Link a sentence of a pair to an identical sentence of the corpus, if there is one.

    Return the row, with the linked sentence first.
    """
    if len(row) != 2:
        return row
    for segment, translation in row, row[::-1]:
        if identical_ids := untranslated.get((segment.language_id, hash(segment.text))):
            segment.original_id = identical_ids.pop()
            return [segment, translation]
    return row


def sentence_counts(catalogue_sources: Sequence[Source]) -> dict[int, int]:
    """Return the number of sentences in each document's first language, by document id."""
    segments = Segment.objects.filter(source__in=catalogue_sources, language=F("source__language"))
    sentences = segments.filter(removed=False, position__isnull=False)
    return dict(sentences.values_list("source").annotate(Count("pk")))


def is_aligned(source: Source) -> bool:
    return Alignment.present.filter(Q(source=source) | Q(target=source)).exists()


def text_in(source: Source, language: Language) -> QuerySet[Segment]:
    """Return a document's sentences, or their translations, in reading order."""
    segments = source.segments.filter(language=language, removed=False, joined=False)
    return segments.order_by("place")


def bootstrap_languages(language: Language) -> list[Language]:
    """Return the languages from whose sentence pairs ``language`` can get a first tagger.

    The list is empty if the project has a Bible, because a Bible gives a better tagger.
    """
    with_tagger = [
        other
        for other in language.project.languages.all()
        if other.code.split("-")[0] in LANGUAGES_WITH_TAGGER
    ]
    if language in with_tagger or language.project.bibles.exists():
        return []
    return with_tagger


def send_to_tagging(source: Source, language: Language, user: User) -> Document:
    """Copy a document's text into the texts to tag. Later corrections affect only one copy."""
    if not (text := "\n\n".join(text_in(source, language).values_list("text", flat=True))):
        raise InputError(_("This document has no sentence in that language."))
    file = ContentFile(text.encode(), uploads.safe_name(f"{source.title} ({language.code}).txt"))
    return documents.add(source.project, Document.Kind.TEXT, [file], user)
