"""Converting a project's sentences to the library's corpora, and counting them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby, islice
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Sum

from baat.annotation import editing
from baat.annotation.editing import EditableSentence
from baat.annotation.interlinear import FEATURES
from baat.annotation.retraining import TrainingData
from baat.annotation.suggestions import first_analysis
from baat.corpus import Corpus
from baat.corpus.guesses import GUESSED_LAYERS, TAG
from baat.corpus.held_out import with_held_out_comment
from baat.corpus.morphemes import ANALYSIS_LAYERS, GLOSSES, LEMMA
from baat.corpus.tagsets.columns import with_implied_columns
from baat.formats.corpora.identifiers import as_document
from baat.web.core.project import lexicons, taggers
from baat.web.models import FIRST_BIBLE_POSITION, TAG_LINE, Change, Project, Revision, Sentence

ROWS_AT_ONCE = 200
"""How many sentences are fetched from the database at a time."""
TEXT_WORDS = 100_000
"""About how many words of raw text the interview and the training use."""
TEXT_SENTENCES = TEXT_WORDS // 4
"""The most sentences to read for that text. Few sentences have under four words."""
UNREVIEWED = "Reviewed=No"
"""In CoNLL-U's MISC column, beside a tag that is only the tagger's guess."""

ENOUGH_WORDS = 200
"""The held-out sample needs this many tagged words. With fewer, the interval is too wide."""
ENOUGH_SENTENCES = 10
"""The held-out sample also needs this many tagged sentences."""


def is_gold(project: Project) -> Q:
    """Selects the fully tagged sentences, and those in which people have analysed any word."""
    return Q(reviewed=True) | Q(pk__in=project.analysed.values("pk"))


def totals(sentences: QuerySet[Sentence], is_gold: Q | None = None) -> dict[str, int]:
    """Count the sentences and the words, in all and with tags.

    ``done`` counts gold sentences: those that ``is_gold`` selects, or else the fully tagged ones.
    """
    done = is_gold or Q(reviewed=True)
    return sentences.aggregate(
        total=Count("position"),
        done=Count("position", filter=done),
        words=Sum("size", default=0),
        tagged_words=Sum("tagged", default=0),
        gold_words=Sum("size", filter=done, default=0),
    )


def rows_of(sentences: QuerySet[Sentence], *columns: str) -> Iterator[tuple[Any, ...]]:
    """Iterate over some columns of sentences. One query reads them, in bounded memory."""
    return sentences.values_list(*columns).iterator(ROWS_AT_ONCE)


def corpus_of(sentences: QuerySet[Sentence], layer: str = "") -> Corpus:
    """The sentences as a corpus, with people's tags in ``layer`` and no suggestions."""
    editable = (EditableSentence(*row) for row in rows_of(sentences, "words", "comments"))
    parts = [editing.to_corpus(batch, layer) for batch in _chunks(editable)]
    return Corpus.concatenate(parts or [editing.to_corpus([], layer)])


def gold(project: Project, *, held_out: bool = False) -> Corpus:
    """The gold that trains the tagger, or the ``held_out`` sample that measures it."""
    sentences = project.sentences.filter(reviewed=True, held_out=held_out)
    if not held_out:
        sentences |= project.partly_tagged | project.analysed.filter(held_out=False)
    return corpus_of(sentences, project.tagset.layer)


def training_data(project: Project) -> TrainingData:
    """Everything that the project's tagger is trained on."""
    text = interview_text(project)
    raw = editing.to_corpus([sentence.draft for sentence in text])
    lexicon = lexicons.lexicon(project)
    if GLOSSES in project.lines:
        lexicon = replace(lexicon, senses=lexicons.senses(project))
    features = FEATURES in project.lines
    return TrainingData(
        project.tagset, raw, answers_in(text), gold(project), lexicon, project.marks, features
    )


def interview_text(project: Project, among: QuerySet[Sentence] | None = None) -> list[Sentence]:
    """The raw text for the interview and for training.

    It is the first ``TEXT_WORDS`` words of the project, and every later sentence that the interview
    has asked about. Bible verses are left out if the other texts give at least a tenth of that
    size. The held-out sample is always left out. ``among`` limits the choice of sentences.
    """
    candidates = (project.sentences if among is None else among).filter(held_out=False)
    words = 0
    last_position = -1
    for position, size in candidates.values_list("position", "size")[:TEXT_SENTENCES]:
        is_first_verse = last_position < FIRST_BIBLE_POSITION <= position
        if words >= TEXT_WORDS or (is_first_verse and 10 * words >= TEXT_WORDS):
            break
        words = words + size
        last_position = position
    return [
        *candidates.filter(position__lte=last_position),
        *candidates.filter(asked=True, position__gt=last_position),
    ]


def answers_in(sentences: Iterable[Sentence]) -> dict[int, str]:
    """The tags from the interview, by the index of the word in all the sentences together."""
    words = (word for sentence in sentences for word in sentence.words)
    return {
        index: word["tag"] for index, word in enumerate(words) if word.keys() >= {"asked", "tag"}
    }


def export(project: Project, sentences: QuerySet[Sentence], *, guesses: bool) -> Iterator[Corpus]:
    """Yield the sentences as small corpora. With ``guesses``, the tagger fills the gaps.

    A comment marks each sentence of the held-out sample. If the sentences are from several
    documents, a comment names each of these where it begins.
    """
    layer = project.tagset.layer
    came_as_conllu = dict(project.documents.values_list("pk", "conllu"))
    names = dict(
        project.documents.filter(pk__in=sentences.values("document")).values_list("pk", "name")
    )
    rows = rows_of(sentences, "document", "words", "comments", "held_out")
    for document, group in groupby(rows, lambda row: row[0]):
        for number, batch in enumerate(_chunks(group)):
            editable = [
                EditableSentence(words, with_held_out_comment(comments, is_held_out))
                for _, words, comments, is_held_out in batch
            ]
            if guesses:
                pairs = zip(editable, batch, strict=True)
                _add_guesses(project, [draft for draft, (*_, held_out) in pairs if not held_out])
            corpus = with_implied_columns(editing.to_corpus(editable, layer), project.tagset)
            if came_as_conllu.get(document) or "misc" in corpus.layers:
                # A corpus with the layer "misc" is written as it is: the CoNLL-U writer adds no
                # comments to it. So this makes that layer, even if it is empty.
                corpus = corpus.with_layers(misc=corpus.layer("misc"))
                if not came_as_conllu.get(document):
                    texts = zip(editable, corpus.texts(), strict=True)
                    comments = [f"{draft.comments}# text = {text}\n" for draft, text in texts]
                    corpus = replace(corpus, comments=comments)
            yield as_document(corpus, names[document]) if len(names) > 1 and not number else corpus


def _add_guesses(project: Project, editable: list[EditableSentence]) -> None:
    """Fill the gaps in the project's lines with the tagger's guesses, and mark them."""
    words = [word for draft in editable for word in draft.words]
    if lines := [line for line in ANALYSIS_LAYERS if line in project.lines]:
        suggestions = taggers.suggest_analyses(project, editable, lines)
        for word, analyses in zip(words, suggestions, strict=True):
            if guess := first_analysis(word, analyses):
                word |= guess | {GUESSED_LAYERS: ",".join(guess)}
    if TAG_LINE not in project.lines:
        return
    for word, likely in zip(words, taggers.suggest(project, editable), strict=True):
        if likely and "tag" not in word:
            best_tag, _probability = likely[0]
            word["tag"] = best_tag
            if word.get(LEMMA):  # Otherwise the mark of the tag would cover a person's lemma too.
                word[GUESSED_LAYERS] = ",".join(filter(None, [word.get(GUESSED_LAYERS), TAG]))
            word["misc"] = "|".join(filter(None, [UNREVIEWED, word.get("misc")]))


def _chunks(items: Iterator[Any]) -> Iterator[list[Any]]:
    while batch := list(islice(items, 5 * ROWS_AT_ONCE)):
        yield batch


def sample_progress(project: Project) -> dict[str, int]:
    """The ``totals`` of the held-out sample, and whether enough is tagged to measure accuracy."""
    counts = totals(project.sentences.filter(held_out=True), project.is_gold)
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
