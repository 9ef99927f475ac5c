"""A project's sentences as the library's corpora."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby, islice
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Sum

from baat.annotation import editing, suggestions
from baat.annotation.editing import Draft, Word
from baat.annotation.retraining import TrainingData
from baat.corpus import Corpus
from baat.corpus.held_out import with_mark
from baat.web.core.project import lexicons, taggers
from baat.web.models import BIBLES, Change, Project, Revision, Sentence

ROWS_AT_ONCE = 200
TEXT_WORDS = 100_000
UNREVIEWED = "Reviewed=No"
"""In CoNLL-U's MISC column, beside a tag that is only the tagger's guess."""

ENOUGH_WORDS, ENOUGH_SENTENCES = 200, 10
"""Of the held-out sample. With fewer, the interval is too wide to compare taggers."""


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
    return sentences.values_list(*columns).iterator(ROWS_AT_ONCE)


def corpus_of(sentences: QuerySet[Sentence], layer: str = "") -> Corpus:
    """With people's tags in ``layer``. A word that nobody has tagged has none."""
    drafts = (Draft(*row) for row in rows_of(sentences, "words", "comments"))
    parts = [editing.to_corpus(batch, layer) for batch in _batches(drafts)]
    return Corpus.concatenate(parts or [editing.to_corpus([], layer)])


def gold(project: Project, *, held_out: bool = False) -> Corpus:
    """The gold that trains the tagger, or the ``held_out`` sample that measures it."""
    sentences = project.sentences.filter(reviewed=True, held_out=held_out)
    return corpus_of(sentences, project.tagset.layer)


def training_data(project: Project) -> TrainingData:
    text = interview_text(project)
    raw = editing.to_corpus([sentence.draft for sentence in text])
    lexicon = lexicons.lexicon(project)
    return TrainingData(
        project.tagset, raw, answers_in(text), gold(project), lexicon, project.marks
    )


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
    """By each word's place in them all, the speaker's answer."""
    words = (word for sentence in sentences for word in sentence.words)
    return {at: word["tag"] for at, word in enumerate(words) if word.keys() >= {"asked", "tag"}}


def export(project: Project, sentences: QuerySet[Sentence], *, guesses: bool) -> Iterator[Corpus]:
    """With ``guesses``, words that nobody has tagged are as the tagger would tag them.

    A comment marks each sentence of the held-out sample.
    """
    layer, verbatim = project.tagset.layer, dict(project.documents.values_list("pk", "conllu"))
    rows = rows_of(sentences, "document", "words", "comments", "held_out")
    for document, group in groupby(rows, lambda row: row[0]):
        for batch in _batches(group):
            drafts = [Draft(words, with_mark(comments, held)) for _, words, comments, held in batch]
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
    while batch := list(islice(items, 5 * ROWS_AT_ONCE)):
        yield batch


def sample_progress(project: Project) -> dict[str, int]:
    """The ``totals`` of the held-out sample, and how near it is to being enough to measure on."""
    counts = totals(project.sentences.filter(held_out=True))
    return counts | {
        "least_words": ENOUGH_WORDS,
        "least_sentences": ENOUGH_SENTENCES,
        "reached_words": min(counts["gold_words"], ENOUGH_WORDS),
        "reached_sentences": min(counts["done"], ENOUGH_SENTENCES),
        "possible": counts["words"] >= ENOUGH_WORDS and counts["total"] >= ENOUGH_SENTENCES,
        "enough": counts["gold_words"] >= ENOUGH_WORDS and counts["done"] >= ENOUGH_SENTENCES,
    }


def count_answers(project: Project) -> int:
    """How many answers were given in the interview, and not undone or removed since."""
    answers = project.changes.filter(screen="interview", kind="answer")
    if removed := list(project.documents.filter(removed=True, ready=True)):
        sentence = Sentence.objects.filter(pk=OuterRef("row"), document__in=removed)
        revisions = Revision.objects.filter(Exists(sentence), change=OuterRef("pk"))
        answers = answers.exclude(Exists(revisions))
    return answers.exclude(state=Change.State.UNDONE).count()
