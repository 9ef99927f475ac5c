"""From uploaded files to segments on pivots, and from those on to tagging."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.core.files import File
from django.core.files.base import ContentFile
from django.db.models import Count, F, Q, QuerySet
from django.utils.translation import gettext as _

from baat.corpus import Corpus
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
MAX_SENTENCES, MAX_TEXT = 500_000, 20_000
"""In one document, and characters in one sentence."""
TAGGED = ("en", "eng", "fr", "fra", "fre")
"""The codes of the languages that the source pack has a tagger for."""

Row = tuple[int, Sequence[str]]
"""A paragraph's number, and a sentence in each of the document's languages."""


def sources(project: Project) -> QuerySet[Source]:
    """A document appears once it has been read. Until then, or if that fails, its job is shown."""
    return project.sources.filter(removed=False, ready=True)


def language(project: Project, code: str) -> Language:
    return project.languages.get_or_create(code=language_tag(code))[0]


def add(
    project: Project,
    user: User,
    files: Sequence["File[bytes]"],
    *,
    tie: bool = True,
    **description: Any,
) -> Source:
    """Keep a document, or sentence pairs if there is a ``target``, and queue the reading.

    Two files are the two sides of the pairs. With ``tie``, a pair of which the corpus has one
    sentence already is tied to that sentence.
    """
    title = description.pop("title", "") or (files[0].name or "")[:255]
    for side, file in enumerate(files if len(files) > 1 else (), 1):
        file.name = f"{side}-{(file.name or '')[-30:]}"
    kept, digest = uploads.keep(files)
    with history.locked(project):
        source = project.sources.create(title=title, file=kept, digest=digest, **description)
        jobs.enqueue(project, "read_source", title, source=source.pk, tie=tie, user=user.pk)
    return source


def read_in(source: Source, user: User | None = None, *, tie: bool) -> None:
    """Nothing is added unless the whole of it can be read."""
    same = {name: getattr(source, name) for name in ("digest", "language", "target")}
    uploads.refuse_twin(source, source.project.sources.filter(**same))
    languages = [source.language_id, *filter(None, [source.target_id])]
    rows = _pairs(source) if source.target else _sentences(source)
    if len(rows) > MAX_SENTENCES or any(len(it) > MAX_TEXT for row in rows for it in row[1]):
        message = Message(
            "A document may have {sentences:,} sentences, and a sentence {length:,} characters.",
            sentences=MAX_SENTENCES,
            length=MAX_TEXT,
        )
        raise InputError(message, source.title)
    known = _untranslated(source, languages) if tie and source.target else {}
    step, tied = documents.SENTENCES_AT_ONCE, 0
    for first in track(range(source.sentence_count, len(rows), step), "Saving"):
        batch = [
            _segments(source, languages, number, row)
            for number, row in enumerate(rows[first : first + step], first)
        ]
        source.sentence_count = first + len(batch)
        with history.locked(source.project):
            tied += _save(source, batch, known)
            source.save(update_fields=["sentence_count"])
    uploads.finish(source.project, source, user, screen=SCREEN, kind="add_source", ocr=source.ocr)
    if tied:
        notes.info(
            Message(
                "Translations added to sentences that the corpus already had: {count:,}.",
                count=tied,
            )
        )


def _sentences(source: Source) -> list[Row]:
    document = extract(InputFile.at(source.path))
    source.ocr = document.ocr
    return [
        (number, [sentence])
        for number, paragraph in enumerate(document.paragraphs + document.footnotes)
        for sentence in Corpus.from_text(paragraph).texts()
        if sentence.strip()
    ]


def _pairs(source: Source) -> list[Row]:
    paths = sorted(source.path.iterdir()) if source.path.is_dir() else [source.path]
    codes = source.language.code, source.target.code if source.target else ""
    bitext = read_bitext(*paths, languages=codes)
    return [(number, pair[:2]) for number, pair in enumerate(bitext)]


def _segments(source: Source, languages: Sequence[int], number: int, row: Row) -> list[Segment]:
    place = {"project_id": source.project_id, "source_id": source.pk, "paragraph": row[0]}
    found = [
        Segment(**place, position=number * pivots.GAP, language_id=language, text=text)
        for language, written in zip(languages, row[1], strict=True)
        if (text := written.replace("\0", "").strip())
    ]
    return [segment.derived() for segment in found]


Known = dict[tuple[int, int], list[int]]
"""By a language and the hash of a text, the segments that say exactly that, the first last."""


def _untranslated(source: Source, languages: Sequence[int]) -> Known:
    known: Known = defaultdict(list)
    for own, other in languages, languages[::-1]:
        done = pivots.live().filter(language=other).values("pivot")
        open_ = pivots.live().filter(language=own, joined=False).exclude(pivot__in=done)
        seen = set()
        for pk, pivot, text in open_.order_by("pk").values_list("pk", "pivot", "text").iterator():
            if (pivot, hash(text)) not in seen:
                seen.add((pivot, hash(text)))
                known[own, hash(text)].append(pk)
    return {key: ids[::-1] for key, ids in known.items()}


def _save(source: Source, batch: list[list[Segment]], known: Known) -> int:
    """Gives how many of the rows were tied to a sentence of the corpus."""
    rows = [_tie(row, known) for row in batch if row]
    made = Pivot.objects.bulk_create(Pivot(project_id=source.project_id) for _row in rows)
    for pivot, row in zip(made, rows, strict=True):
        for segment in row:
            segment.pivot_id = pivot.pk
    Segment.objects.bulk_create(row[0] for row in rows)
    pairs = [row for row in rows if len(row) == 2]
    for first, second in pairs:
        second.original_id = first.pk
    Segment.objects.bulk_create(second for _first, second in pairs)
    tied = [first.pk for first, _second in pairs if first.original_id]
    linking.relink(source.project_id, tied)
    return len(tied)


def _tie(row: list[Segment], known: Known) -> list[Segment]:
    """If the corpus has one sentence of a pair, point that one at it and put it first."""
    for own, other in (row, row[::-1]) if len(row) == 2 else ():
        if same := known.get((own.language_id, hash(own.text))):
            own.original_id = same.pop()
            return [own, other]
    return row


def sentence_counts(among: Sequence[Source]) -> dict[int, int]:
    """By document, how many sentences it has now in its first language."""
    own = Segment.objects.filter(source__in=among, language=F("source__language"))
    present = own.filter(removed=False, position__isnull=False)
    return dict(present.values_list("source").annotate(Count("pk")))


def is_aligned(source: Source) -> bool:
    return Alignment.present.filter(Q(source=source) | Q(target=source)).exists()


def text_in(source: Source, language: Language) -> QuerySet[Segment]:
    """A document's sentences, or their translations, in reading order."""
    found = source.segments.filter(language=language, removed=False, joined=False)
    return found.order_by("place")


def teachers(language: Language) -> list[Language]:
    """The languages whose pairs with this one can give it a first tagger. A Bible does better."""
    known = [it for it in language.project.languages.all() if it.code.split("-")[0] in TAGGED]
    return [] if language in known or language.project.bibles.exists() else known


def send_to_tagging(source: Source, language: Language, user: User) -> Document:
    """As it reads now: later corrections on either side do not reach the other."""
    if not (text := "\n\n".join(text_in(source, language).values_list("text", flat=True))):
        raise InputError(_("This document has no sentence in that language."))
    file = ContentFile(text.encode(), uploads.safe_name(f"{source.title} ({language.code}).txt"))
    return documents.add(source.project, Document.Kind.TEXT, [file], user)
