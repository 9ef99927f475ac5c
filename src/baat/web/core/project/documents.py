"""Reading uploaded files into sentences in the database.

When a document is removed, its sentences are hidden with it. They return when it is put back.
"""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.core.files import File
from django.dispatch import receiver
from django.utils.translation import gettext_lazy as _

from baat.annotation import editing, interlinear, suggestions
from baat.annotation.editing import EditableSentence, Word
from baat.corpus import Corpus, Tagset, guesses, held_out, morphemes
from baat.corpus.verses import label
from baat.errors import InputError, notes
from baat.formats import read
from baat.formats.arguments import bible_of, bible_tokeniser
from baat.formats.reading import read_tagged
from baat.messages import Message
from baat.progress import track
from baat.text import Tokeniser
from baat.web.core.background import jobs
from baat.web.core.changes import history
from baat.web.core.changes.history import locked
from baat.web.core.pages import uploads
from baat.web.core.project import lines, tagsets
from baat.web.core.project.corpora import UNREVIEWED
from baat.web.models import (
    DOCUMENT_ROOM,
    FIRST_BIBLE_POSITION,
    GAP,
    Document,
    Project,
    Sentence,
    User,
)

SCREEN = "documents"
MAX_WORDS = 4_000_000
"""The most words in one document."""
MAX_SENTENCE = 2000
"""The most words in one sentence."""
SENTENCES_AT_ONCE = 200
"""How many sentences are saved in one transaction. Other people's saves wait for it."""


def add(
    project: Project,
    kind: str,
    files: Sequence["File[bytes]"],
    user: User | None = None,
    column: str = "",
) -> Document:
    """Keep uploaded files as one document, and queue the job that reads it.

    History names ``user``, if a person added it. A project that has no tagset yet takes the tags
    in ``column`` of a tagged text.
    """
    names = [file.name or "" for file in files]
    stored_path, digest = uploads.store_uploads(files)
    with locked(project):
        document = project.documents.create(
            kind=kind,
            name=(names[0] if len(names) == 1 else f"{names[0][:200]} +{len(names) - 1}"),
            file=stored_path,
            digest=digest,
            removed=True,
        )
        arguments: dict[str, Any] = {"user": user and user.pk, "column": column}
        jobs.enqueue(project, "read_document", document.name, document=document.pk, **arguments)
    return document


def read_in(document: Document, user: User | None = None, column: str = "") -> None:
    """Add a document's sentences. None of them appears before all have been saved."""
    project = document.project
    _refuse_duplicate(document)
    corpus = _read(document, column)
    if not project.sentences.exists():
        Project.objects.filter(pk=project.pk).update(
            direction=suggestions.direction(corpus), letters=suggestions.special_letters(corpus)
        )
    if document.kind == Document.Kind.BIBLE:
        _adopt_paratext_letters(document)
    document.conllu = "misc" in corpus.layers
    start = project.documents.filter(pk__lte=document.pk).count() * DOCUMENT_ROOM
    if document.kind == Document.Kind.BIBLE:
        start += FIRST_BIBLE_POSITION
    names = _sentence_ids(document, corpus)
    has_sample_marks = bool(held_out.held_out_mask(corpus).any())
    has_features = corpus.has(interlinear.FEATURES)
    for first in track(range(document.sentence_count, len(corpus), SENTENCES_AT_ONCE), "Saving"):
        numbers = range(first, min(first + SENTENCES_AT_ONCE, len(corpus)))
        drafts = list(editing.from_corpus(corpus.select(numbers)))
        for word in (word for draft in drafts for word in draft.words):
            _import_word(word, has_features)
        rows = [
            _sentence_row(document, draft, names[number], start + number * GAP, has_sample_marks)
            for number, draft in zip(numbers, drafts, strict=True)
        ]
        document.sentence_count = numbers.stop
        document.word_count += sum(row.size for row in rows)
        with locked(project):
            Sentence.objects.bulk_create(rows)
            document.save(update_fields=["conllu", "sentence_count", "word_count"])
    with locked(project):
        lines.adopt(project, corpus)
        uploads.finish(project, document, user, screen=SCREEN, kind="add_document")
        _show_sentences(document)


@receiver(history.changed)
def _sync_sentences_with_documents(recorder: history.Recorder, **_others: Any) -> None:
    """Hide or show the sentences of each document that a change has removed or put back.

    The history records only the document's own row, and not each of its sentences.
    """
    for row, revision in zip(recorder.rows, recorder.revisions, strict=True):
        if not isinstance(row, Document) or revision.before["removed"] == row.removed:
            continue
        if row.removed:
            row.sentences.filter(removed=False).update(removed=True, removed_with_document=True)
            row.project.jobs.filter(arguments__document=row.pk).update(dismissed=True)
            continue
        _refuse_duplicate(row)
        if recorder.change.kind != "add_document":  # Reading it has checked its tags.
            hidden = row.sentences.filter(removed_with_document=True)
            tagsets.check_fit(recorder.change.project.tagset, hidden)
        _show_sentences(row)


def _adopt_paratext_letters(bible: Document) -> None:
    """Add a Paratext project's letters to the project, so that later texts are tokenised alike."""
    project = bible.project
    declared = bible_tokeniser(bible.path, Tokeniser())
    with locked(project):
        project.marks = list(project.tokeniser.including(declared).letters)
        project.save(update_fields=["marks"])


def _show_sentences(document: Document) -> None:
    hidden = document.sentences.filter(removed_with_document=True)
    hidden.update(removed=False, removed_with_document=False)


def _refuse_duplicate(document: Document) -> None:
    alike = document.project.documents.filter(kind=document.kind, digest=document.digest)
    uploads.refuse_duplicate(document, alike)


def takes_tagset_from_gold(project: Project) -> bool:
    """Whether the next tagged text will decide the project's tagset."""
    return not project.tagset_json and not project.sentences.filter(tagged__gt=0).exists()


def _read(document: Document, column: str) -> Corpus:
    """Read and check a document. If it is a tagged text, its tags go in the layer ``tag``."""
    project = document.project
    if document.kind == Document.Kind.GOLD:
        parts = read_tagged(document.path)
        tagged = [part for part in parts if part.has(part.tag_layer)]
        sets_tagset = tagged and takes_tagset_from_gold(project)
        tagset = _infer_tagset(tagged, column) if sets_tagset else project.tagset
        corpus = Corpus.concatenate(
            [_with_tag_layer(tagset, _without_layers(part, *editing.TAGGING)) for part in parts]
        )
    else:
        reader = bible_of if document.kind == Document.Kind.BIBLE else read
        corpus = reader(document.path, tokeniser=project.tokeniser)
        corpus.check_word_separators()
        layer = project.tagset.layer
        if corpus.has(layer):
            notes.warning(
                Message("This file's tags were left out. To keep them, add it as tagged text.")
            )
        corpus = _without_layers(corpus, layer, *editing.TAGGING)
    if corpus.size > MAX_WORDS or corpus.lengths.max() > MAX_SENTENCE:
        message = Message(
            "A document may have {words:,} words, and a sentence {length:,}. Divide this one.",
            words=MAX_WORDS,
            length=MAX_SENTENCE,
        )
        raise InputError(message, corpus.name)
    if corpus.has("tag"):
        _adopt_tagset(project, tagset)
    # A line that stands only in CoNLL-U's MISC, as ``Gloss`` may, becomes a layer too.
    in_text = {line: corpus.layer(line) for line in interlinear.LINES if corpus.has(line)}
    return corpus.with_layers(**in_text).select(corpus.lengths > 0)


def _without_layers(corpus: Corpus, *names: str) -> Corpus:
    """Drop those layers. Their names would clash with the keys that the workbench gives a word."""
    layers = {name: layer for name, layer in corpus.layers.items() if name not in names}
    return replace(corpus, layers=layers)


def _infer_tagset(parts: list[Corpus], column: str) -> Tagset:
    """The tags in that column if the file has it, and otherwise those of its only column."""
    corpus = Corpus.concatenate(parts)
    return Tagset.infer(corpus, column if column and corpus.has(column) else None)


def _adopt_tagset(project: Project, tagset: Tagset) -> None:
    """Give the project this tagset if it has none. Call this only after the file has been read."""
    with locked(project):
        if takes_tagset_from_gold(project):
            project.tagset = tagset
            project.save(update_fields=["tagset_json"])
        elif project.tagset != tagset:
            raise InputError(Message("Tagging began while this file was being read. Try again."))


def _with_tag_layer(tagset: Tagset, part: Corpus) -> Corpus:
    """Check the corpus's tags against the tagset, and move them to the layer ``tag``."""
    if not part.has(part.tag_layer):
        return part
    layers = dict(part.layers)
    source_layer = tagset.layer_in(part)
    try:
        tagset.check(part, source_layer)
    except InputError as error:
        if not any(map(part.has, morphemes.LAYERS)):
            raise
        # Texts from FLEx, ELAN and Toolbox nearly always have tags of their own.
        advice = Message("To keep its own tags, create a project that takes its tags from a text.")
        raise InputError(error.message + advice, error.file, error.line) from None
    layers["tag"] = layers.pop(source_layer)
    if tagset.layer in layers:  # The project's column must be free for the project's tags.
        layers[source_layer] = layers.pop(tagset.layer)
    return replace(part, layers=layers)


def _sentence_ids(document: Document, corpus: Corpus) -> list[str]:
    """A ``sent_id`` for each sentence. It is used only if the file gives the sentence none."""
    if corpus.verses is not None:
        return [label(first, last).replace(" ", "_") for first, last in corpus.verses.tolist()]
    return [f"d{document.pk}-s{number + 1}" for number in range(len(corpus))]


def _import_word(word: Word, has_features: bool) -> None:
    """Remove what a program has guessed for a word of a file, and mark the rest as imported."""
    items = word.get("misc", "").split("|")
    others = [item for item in items if item.lower() != UNREVIEWED.lower()]
    if others != items:
        word["misc"] = "|".join(others)
    named = word.get(guesses.GUESSED_LAYERS, "").split(",")
    guessed = [guesses.GUESSED_LAYERS, *(line for line in named if line in interlinear.LINES)]
    if word.get(guesses.LAYER, "").lower() == guesses.GUESSED.lower() or others != items:
        guessed += [guesses.LAYER, "tag", interlinear.FEATURES]
        if guesses.TAG not in named:
            guessed.append(morphemes.LEMMA)
    interlinear.remove_lines(word, guessed)
    if "tag" in word:
        word["source"] = editing.IMPORTED
        if has_features:  # In such a file, a tagged word without features rightly has none.
            word.setdefault(interlinear.FEATURES, "")


def _sentence_row(
    document: Document, draft: EditableSentence, sent_id: str, position: int, has_sample_marks: bool
) -> Sentence:
    """Make the database row of a sentence, and decide whether it is in the held-out sample.

    With ``has_sample_marks``, the file's own comments decide that.
    """
    if not document.conllu and "sent_id" not in draft.comments:
        draft = draft._replace(comments=f"{draft.comments}# sent_id = {sent_id}\n")
    project = document.project
    row = Sentence(project=project, document=document, position=position, **draft._asdict())
    row.removed = row.removed_with_document = document.removed
    # A hash of the words decides, so that a repeated sentence is never in both test and training.
    row.held_out = zlib.crc32(row.derived().folded.encode()) % 100 < project.held_out_percent
    if has_sample_marks:
        row.held_out = held_out.has_mark(row.comments)
        row.comments = held_out.with_held_out_comment(row.comments, False)
    return row


@jobs.task(_("Reading"), shown_on=["home", "documents"])
def read_document(
    project: Project, document: int, user: int | None = None, column: str = ""
) -> None:
    """The job that reads a document. ``document`` and ``user`` are ids."""
    row = project.documents.get(pk=document)
    if not row.ready:
        read_in(row, User.objects.get(pk=user) if user else None, column)
    # Raw text trains a tagger too.
    if project.latest_model or row.kind == Document.Kind.GOLD or project.analysed.exists():
        jobs.enqueue(project, "retrain")
