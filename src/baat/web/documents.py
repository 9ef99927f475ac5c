"""From uploaded files to sentences in the database."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import replace

from django.core.files import File
from django.utils.translation import gettext as _

from baat.annotation import editing, suggestions
from baat.annotation.editing import Draft, Word
from baat.corpus import Corpus, Tagset
from baat.corpus.verses import label
from baat.errors import InputError, notes
from baat.formats import read
from baat.formats.given import bible_of
from baat.formats.reading import read_tagged
from baat.progress import track
from baat.web import jobs, uploads
from baat.web.corpora import UNREVIEWED
from baat.web.history import locked
from baat.web.models import BIBLES, DOCUMENT_ROOM, GAP, Document, Project, Sentence

MAX_WORDS, MAX_SENTENCE = 4_000_000, 2000
SENTENCES_AT_ONCE = 200  # Few enough that a save which waits for them is not felt.


def add(project: Project, kind: str, files: Sequence["File[bytes]"]) -> Document:
    """Keep uploaded files as one document, and queue the job that reads it."""
    names, (kept, digest) = [file.name or "" for file in files], uploads.keep(files)
    with locked(project):
        document = project.documents.create(
            kind=kind,
            name=(names[0] if len(names) == 1 else f"{names[0][:200]} +{len(names) - 1}"),
            file=kept,
            digest=digest,
        )
        jobs.enqueue(project, "read_document", document.name, document=document.pk)
    return document


def read_in(document: Document) -> None:
    """Add a document's sentences. Nothing is added unless the whole of it can be read."""
    project = document.project
    refuse_twin(document)
    corpus = _read(document)
    if not project.sentences.exists():
        Project.objects.filter(pk=project.pk).update(
            direction=suggestions.direction(corpus), letters=suggestions.special_letters(corpus)
        )
    document.conllu = "misc" in corpus.layers
    start = project.documents.filter(pk__lte=document.pk).count() * DOCUMENT_ROOM
    start += BIBLES * (document.kind == Document.Kind.BIBLE)
    names = _names(document, corpus)
    for first in track(range(document.sentence_count, len(corpus), SENTENCES_AT_ONCE), _("Saving")):
        numbers = range(first, min(first + SENTENCES_AT_ONCE, len(corpus)))
        drafts = editing.from_corpus(corpus.select(numbers))
        rows = [
            _sentence(document, draft, names[number], start + number * GAP)
            for number, draft in zip(numbers, drafts, strict=True)
        ]
        document.sentence_count = numbers.stop
        document.word_count += sum(row.size for row in rows)
        with locked(project):
            Sentence.objects.bulk_create(rows)
            document.save(update_fields=["conllu", "sentence_count", "word_count"])
    document.ready = True
    document.save(update_fields=["ready"])


def refuse_twin(document: Document) -> None:
    alike = document.project.documents.filter(kind=document.kind, digest=document.digest)
    if twin := alike.filter(ready=True, removed=False).exclude(pk=document.pk).first():
        raise InputError(_("The project already has this, as %s.") % twin.name)


def check_fit(tagset: Tagset, sentences: Iterable[list[Word]], tags: Iterable[str] = ()) -> None:
    """Refuse a tagset that lacks a tag in use, or whose column holds other tags already."""
    used = set(tags)
    for words in sentences:
        used.update(word["tag"] for word in words if "tag" in word)
        if any(tagset.layer in word for word in words):
            message = _("These tags would replace the %s column that your files came with.")
            raise InputError(message % tagset.layer.upper())
    if lost := sorted(tag for tag in used if tag not in tagset):
        message = _("Words still have these tags: %s. The tagset must have them all.")
        raise InputError(message % ", ".join(lost[:20]))


def _read(document: Document) -> Corpus:
    """With people's tags, if it has any, in the layer ``tag``."""
    if document.kind == Document.Kind.GOLD:
        corpus = Corpus.concatenate(_gold(document.project, read_tagged(document.path)))
    else:
        corpus = (bible_of if document.kind == Document.Kind.BIBLE else read)(document.path)
        corpus.check_word_separators()
        if corpus.has(layer := document.project.tagset.layer):
            notes.warning(_("This file's tags were left out. To keep them, add it as tagged text."))
        corpus = replace(corpus, layers={n: it for n, it in corpus.layers.items() if n != layer})
    if corpus.size > MAX_WORDS or corpus.lengths.max() > MAX_SENTENCE:
        message = _("A document may have %(all)d words, and a sentence %(one)d. Divide this one.")
        raise InputError(message % {"all": MAX_WORDS, "one": MAX_SENTENCE}, corpus.name)
    return corpus.select(corpus.lengths > 0)


def _gold(project: Project, parts: list[Corpus]) -> list[Corpus]:
    with locked(project):
        if not project.tagset_json and not project.sentences.filter(tagged__gt=0).exists():
            project.tagset = Tagset.infer(Corpus.concatenate(parts))
            project.save(update_fields=["tagset_json"])
    tagset, result = project.tagset, []
    for part in parts:
        layers, held = dict(part.layers), tagset.layer_in(part)
        tagset.check(part, held)
        layers["tag"] = layers.pop(held)
        if tagset.layer in layers:  # The project's column must be free for the project's tags.
            layers[held] = layers.pop(tagset.layer)
        result.append(replace(part, layers=layers))
    return result


def _names(document: Document, corpus: Corpus) -> list[str]:
    """Sentence ids, for those that come without one."""
    if corpus.verses is not None:
        return [label(first, last).replace(" ", "_") for first, last in corpus.verses.tolist()]
    return [f"d{document.pk}-s{number + 1}" for number in range(len(corpus))]


def _sentence(document: Document, draft: Draft, name: str, position: int) -> Sentence:
    for word in draft.words:
        if UNREVIEWED in (items := word.get("misc", "").split("|")):
            word["misc"] = "|".join(item for item in items if item != UNREVIEWED)
            word.pop("tag", None)
        if "tag" in word:
            word["source"] = editing.IMPORTED
    if not document.conllu and "sent_id" not in draft.comments:
        draft = draft._replace(comments=f"{draft.comments}# sent_id = {name}\n")
    project = document.project
    row = Sentence(project=project, document=document, position=position, **draft._asdict())
    # Drawn by its words, so that a repeated sentence is never both measured and trained on.
    row.held_out = zlib.crc32(row.derived().folded.encode()) % 100 < project.held_out_percent
    return row
