"""Between files, sentences in the database, and the library's corpora."""

import hashlib
import os
import re
import secrets
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice
from typing import Any

from django.core.files import File
from django.db.models import Count, Q, QuerySet, Sum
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
from baat.web import jobs, taggers
from baat.web.history import locked
from baat.web.models import Document, Project, Sentence
from baat.web.workspace import Workspace

GAP = 1 << 24
"""Between the positions of sentences as they are read in."""
DOCUMENT_ROOM, BIBLES = GAP << 22, 1 << 62
"""Each document has its own range of positions. Bibles come after the texts."""
MAX_WORDS, MAX_SENTENCE = 4_000_000, 2000
SENTENCES_AT_ONCE = 200  # Few enough that a save which waits for them is not felt.
TEXT_WORDS = 100_000
UNREVIEWED = "Reviewed=No"
"""In CoNLL-U's MISC column, beside a tag that is only the tagger's guess."""

_UNSAFE = re.compile(r'(?i)[\x00-\x1f<>:"/\\|?*]|^(?=(?:con|prn|aux|nul|com\d|lpt\d)\b)|^\.|[. ]$')


def safe_name(name: str) -> str:
    """As near to a file's name as every system allows, since readers go by names."""
    return _UNSAFE.sub("_", name.encode()[-150:].decode(errors="ignore")) or "_"


def keep(files: Sequence["File[bytes]"]) -> tuple[str, str]:
    """Put uploads on disk. Gives the file, or the folder of several, and their digest."""
    folder = Workspace.current().uploads / secrets.token_hex(8)
    folder.mkdir()
    digest = hashlib.sha256()
    for file in files:
        path = folder / safe_name(file.name or "")
        while path.exists():
            path = path.with_name(f"_{path.name}")
        with path.open("xb") as stream:
            for chunk in file.chunks():
                stream.write(chunk)
                digest.update(chunk)
            stream.flush()
            os.fsync(stream.fileno())
    return f"{folder.name}/{path.name}" if len(files) == 1 else folder.name, digest.hexdigest()


def add(project: Project, kind: str, files: Sequence["File[bytes]"]) -> Document:
    """Keep uploaded files as one document, and queue the job that reads it."""
    names, (kept, digest) = [file.name or "" for file in files], keep(files)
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
    for column, value in row.derive().items():
        setattr(row, column, value)
    # Drawn by its words, so that a repeated sentence is never both measured and trained on.
    row.held_out = zlib.crc32(row.folded.encode()) % 100 < project.held_out_percent
    return row


def totals(sentences: QuerySet[Sentence]) -> dict[str, int]:
    done = Q(reviewed=True)
    return sentences.aggregate(
        total=Count("position"),
        done=Count("position", filter=done),
        words=Sum("size", default=0),
        tagged_words=Sum("tagged", default=0),
        gold_words=Sum("size", filter=done, default=0),
    )


def rows_of(sentences: QuerySet[Sentence], *columns: str) -> Iterator[tuple[Any, ...]]:
    """Some columns of any number of sentences, in bounded memory, as they were at one moment."""
    return sentences.values_list(*columns).iterator(SENTENCES_AT_ONCE)


def corpus_of(sentences: QuerySet[Sentence], layer: str = "") -> Corpus:
    """With people's tags in ``layer``. A word that nobody has tagged has none."""
    drafts = (Draft(*row) for row in rows_of(sentences, "words", "comments"))
    parts = [editing.to_corpus(batch, layer) for batch in _batches(drafts)]
    return Corpus.concatenate(parts or [editing.to_corpus([], layer)])


def interview_text(project: Project, among: QuerySet[Sentence] | None = None) -> list[Sentence]:
    """What is asked about and learned from: the project's beginning, and all that has an answer.

    It never has a sentence of the held-out sample.
    """
    open_ = (project.sentences if among is None else among).filter(held_out=False)
    words, last = 0, -1
    for position, size in open_.values_list("position", "size")[: TEXT_WORDS // 4]:
        if words >= TEXT_WORDS or (position >= BIBLES > last and 10 * words >= TEXT_WORDS):
            break
        words, last = words + size, position
    return [*open_.filter(position__lte=last), *open_.filter(asked=True, position__gt=last)]


def answers_in(sentences: Iterable[Sentence]) -> dict[int, str]:
    """By each word's place in them all, the speaker's answer. It is empty where they skipped."""
    words = (word for sentence in sentences for word in sentence.words)
    return {at: word.get("tag", "") for at, word in enumerate(words) if "asked" in word}


def export(project: Project, sentences: QuerySet[Sentence], *, guesses: bool) -> Iterator[Corpus]:
    """With ``guesses``, words that nobody has tagged are as the tagger would tag them."""
    layer, verbatim = project.tagset.layer, dict(project.documents.values_list("pk", "conllu"))
    rows = rows_of(sentences, "document", "words", "comments", "held_out")
    for document, group in groupby(rows, lambda row: row[0]):
        for batch in _batches(group):
            drafts = [Draft(words, comments) for _, words, comments, _ in batch]
            if guesses:
                open_ = [draft for draft, row in zip(drafts, batch, strict=True) if not row[3]]
                words = (word for draft in open_ for word in draft.words)
                for word, likely in zip(words, taggers.suggest(project, open_), strict=True):
                    _guess(word, likely)
            corpus = editing.to_corpus(drafts, layer)
            if verbatim.get(document) or "misc" in corpus.layers:
                corpus = corpus.with_layers(misc=corpus.layer("misc"))
                if not verbatim.get(document):
                    texts = zip(drafts, corpus.texts(), strict=True)
                    comments = [f"{draft.comments}# text = {text}\n" for draft, text in texts]
                    corpus = replace(corpus, comments=comments)
            yield corpus


def _guess(word: Word, likely: suggestions.Likely) -> None:
    if likely and "tag" not in word:
        word["tag"] = likely[0][0]
        word["misc"] = "|".join(filter(None, [UNREVIEWED, word.get("misc")]))


def _batches(items: Iterator[Any]) -> Iterator[list[Any]]:
    while batch := list(islice(items, 5 * SENTENCES_AT_ONCE)):
        yield batch
