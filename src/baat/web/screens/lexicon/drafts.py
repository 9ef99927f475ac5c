"""A project's draft dictionary. It holds only guesses, and is stored as the result of a job."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from baat.corpus import Bitext, Corpus
from baat.errors import InputError, without_notes
from baat.formats.arguments import bible_of
from baat.messages import Message
from baat.sharing.dictionary.building import draft
from baat.sharing.dictionary.entries import Entry
from baat.sharing.dictionary.texts import own_side
from baat.tagging import Tagger
from baat.text import fold
from baat.web.core.background import jobs
from baat.web.core.project import corpora, taggers, tagsets
from baat.web.models import Document, Job, Project
from baat.web.parallel.core.exporting import Selection

TASK = "draft_dictionary"


class StoredDraft(NamedTuple):
    stamp: list[Any]
    """The ``stamp`` of the project when the draft was made."""
    languages: list[str]
    """Those in which it may have glosses. The first is that of glosses that state no language."""
    glossed_languages: list[str]
    """Those in which it has glosses."""
    entries: dict[str, Entry]
    """By folded word, the commonest first."""


def stamp(project: Project) -> list[Any]:
    """Changes when a draft must be made again: after a change to the files or to the tagset."""
    files = [
        list(rows.filter(ready=True, removed=False).order_by("pk").values_list("pk", flat=True))
        for rows in (project.documents, project.sources)
    ]
    return [*files, tagsets.stamp(project)]


def latest(project: Project) -> StoredDraft | None:
    """The newest draft. If it is missing or out of date, the job that makes one is queued."""
    attempts = project.jobs.filter(task=TASK).order_by("pk")
    done = attempts.filter(state=Job.State.DONE).values_list("pk", "due").last()
    stored = _load(*done) if done else None
    if (not stored or stored.stamp != stamp(project)) and project.latest_model:
        has_failed = attempts.filter(state=Job.State.FAILED, dismissed=False).exists()
        if not has_failed and not jobs.is_busy(project, task=TASK):
            jobs.enqueue(project, TASK)
    # Guessed tags of an earlier tagset would be wrong.
    return stored if stored and stored.stamp[-1] == tagsets.stamp(project) else None


@lru_cache(maxsize=4)
def _load(job: int, _due: object) -> StoredDraft | None:
    result = Job.objects.filter(pk=job).values_list("result", flat=True).first()
    if not result:  # A newer job has just replaced this one.
        return None
    entries = list(map(Entry.from_state, result["entries"]))
    words = fold([entry.word for entry in entries])
    by_word = dict(zip(words, entries, strict=True))
    return StoredDraft(result["stamp"], result["languages"], result["glossed_languages"], by_word)


def make(project: Project) -> dict[str, Any]:
    """Draft the dictionary from all the project's texts and sentence pairs."""
    made_from = stamp(project)
    tagger = taggers.model(project, wait=True)
    if not tagger:
        raise InputError(Message("Make a tagger first, from a Bible or from reviewed sentences."))
    with without_notes():  # The notes about each file were shown when it was added.
        texts: list[Corpus | Bitext] = [*_texts(project), *_pairs(project, tagger)]
        guessed = draft(tagger, texts)
    return {
        "stamp": made_from,
        "languages": guessed.wanted_languages,
        "glossed_languages": guessed.languages,
        "entries": [entry.state() for entry in guessed.entries],
    }


def _texts(project: Project) -> Iterator[Corpus]:
    for document in project.documents.filter(ready=True, removed=False).order_by("pk"):
        if document.kind == Document.Kind.BIBLE and document.path.exists():
            yield bible_of(document.path, project.tokeniser)
        else:
            yield corpora.corpus_of(project.sentences.filter(document=document))


def _pairs(project: Project, tagger: Tagger) -> Iterator[Bitext]:
    """The pairs of the tagger's language with each other language of the parallel corpus."""
    languages = list(project.languages.all())
    for number, source in enumerate(languages):
        for target in languages[number + 1 :]:
            bitext = Selection(project, source, target).bitext()
            if bitext and own_side(tagger, bitext) is not None:
                yield bitext
