"""The Review screen: correcting suggested tags and analyses, and the segmentation of sentences."""

from functools import partial
from typing import Any

from django.db.models import BooleanField, ExpressionWrapper, QuerySet
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path, reverse
from django.views.decorators.http import require_GET, require_POST

from baat.annotation import editing
from baat.annotation.suggestions import completions
from baat.web.core.background import jobs
from baat.web.core.changes import history
from baat.web.core.pages.access import (
    Request,
    checked,
    integers,
    json_body,
    malformed,
    query_integer,
    requires,
)
from baat.web.core.pages.words import (
    SeenSentence,
    SeenWord,
    describe_tags,
    given,
    line_values,
    strings,
)
from baat.web.core.project import lines, taggers, tagsets, verses
from baat.web.core.project.editing import Editor, SentenceView, sentences_of, source_of
from baat.web.models import TAG_LINE, Annotation, Change, Project, Role, Sentence, delimited

PAGE_SIZE = 10
MAX_PAGE_SIZE = 50
CONTEXT_WORDS = 6
"""How many words are shown on each side of another occurrence of a word."""
MAX_OCCURRENCES = 500
"""The most occurrences of a word that are offered for tagging together."""
MAX_IDS = 200
"""The most sentences that a page may request by their ids."""
TAGGING_KINDS = ("tag", "tag_like", "analyse", "analyse_like", "accept")
"""The kinds of edit that leave the words as they are."""


@requires(Role.VIEWER)
@require_GET
def review(request: Request) -> HttpResponse:
    project = request.project
    verses.prepare(project)
    tagset = request.project.tagset
    names = ("sentences", "edit", "like", "tags", "tagger")
    data = {
        "urls": {name: reverse(f"api-{name}", args=[project.pk]) for name in names}
        | {"home": reverse("home", args=[project.pk])},
        "tags": describe_tags(tagset),
        "tagset": tagsets.stamp(project),
        "tagger": taggers.loaded_version(project),
        "compositional": bool(tagset.subtags),
        "lineNames": {line: str(name) for line, name in lines.NAMES.items()},
        "letters": project.letters,
        "direction": project.direction,
        "readonly": request.role < Role.ANNOTATOR,
    }
    return render(request, "review/review.html", {"data": data})


@requires(Role.VIEWER)
@require_GET
def sentences(request: Request) -> HttpResponse:
    """Return a page of sentences as JSON.

    The page comes ``after`` or ``before`` a sentence, or begins ``at`` one, even if the filter
    would leave that sentence out. ``ids`` requests particular sentences instead of a page.
    """
    editor = Editor.of(request)
    in_scope = request.project.sentences
    batch = query_integer(request, "batch")
    if batch is not None:
        in_scope = in_scope.filter(batches=get_object_or_404(editor.project.batches, pk=batch))
    if request.GET.get("sample"):
        in_scope = in_scope.filter(held_out=True)
    todo = editor.todo(in_scope)
    wanted = todo if request.GET.get("filter") == "todo" else in_scope
    limit = min(query_integer(request, "limit") or PAGE_SIZE, MAX_PAGE_SIZE)

    def position(name: str) -> int | None:
        pk = query_integer(request, name)
        if pk is None:
            return None
        places = Sentence.objects.only("position")
        return get_object_or_404(places, project=editor.project, pk=pk).position

    page: list[Sentence] = []
    if ids := request.GET.get("ids"):
        pks = [integers(pk, 1)[0] for pk in ids.split(",")[:MAX_IDS]]
        wanted = editor.project.sentences.filter(pk__in=pks)
        limit = MAX_IDS
    elif (at := position("at")) is not None:
        page = list(in_scope.filter(position__lte=at).reverse()[:1])
        wanted = wanted.filter(position__gt=at)
    elif (after := position("after")) is not None:
        wanted = wanted.filter(position__gt=after)
    elif (before := position("before")) is not None:
        wanted = wanted.filter(position__lt=before).reverse()
    page += wanted[: limit - len(page)]
    total = in_scope.count()
    remaining = (in_scope.filter(editor.project.unfinished) if batch is None else todo).count()
    return JsonResponse(
        {"sentences": _show(editor, page), "done": total - remaining, "total": total}
    )


def _show(editor: Editor, page: list[Sentence]) -> list[dict[str, Any]]:
    """The sentences as JSON, with the English or French of Bible verses."""
    translations = verses.translations(page)
    return [shown | {"translation": translations[shown["id"]]} for shown in editor.show(page)]


@requires(Role.ANNOTATOR)
@require_POST
def edit(request: Request) -> HttpResponse:
    """Make one edit, and answer with the sentences that it touched.

    If the words stay, the page keeps its suggestions, so the answer has only people's values.
    """
    editor = Editor.of(request)
    change = _apply_edit(editor, json_body(request))
    rows = history.rows_of(change)
    if change.kind in TAGGING_KINDS:
        edited = [row for row in rows if isinstance(row, Sentence | Annotation)]
        return JsonResponse({"tagged": [_annotation_of(editor.project, row) for row in edited]})
    touched = sentences_of(rows)
    return JsonResponse(
        {
            "sentences": _show(editor, [sentence for sentence in touched if not sentence.removed]),
            "removed": [sentence.pk for sentence in touched if sentence.removed],
        }
    )


def _annotation_of(project: Project, row: Sentence | Annotation) -> dict[str, Any]:
    sentence, copy = (row.sentence_id, row.pk) if isinstance(row, Annotation) else (row.pk, 0)
    words = [
        {"form": word["form"], "tag": word.get("tag", ""), "source": source_of(word)}
        for word in row.words
    ]
    shown_lines = [TAG_LINE] if copy else lines.in_order(project.lines)
    if shown_lines != [TAG_LINE]:
        for word, stored in zip(words, row.words, strict=True):
            word["given"] = given(stored)
    reviewed = lines.are_finished(row.words, shown_lines)
    return {
        "id": sentence,
        "copy": copy,
        "reviewed": reviewed,
        "lines": shown_lines,
        "words": words,
    }


def _apply_edit(editor: Editor, posted: dict[str, Any]) -> Change:
    """Check the JSON of an edit, and call the method of the editor that its ``kind`` needs."""
    kind = checked(posted.get("kind"), str)
    if kind in ("tag", "tag_like"):
        return editor.tag(
            SeenWord.all_of(posted.get("words")), checked(posted.get("tag"), str), kind
        )
    if kind in ("analyse", "analyse_like"):
        values = line_values(posted.get("values"))
        return editor.analyse(SeenWord.all_of(posted.get("words")), values, kind)
    seen = SeenSentence.of(posted.get("seen"))
    if kind == "accept":
        analyses = list(map(line_values, checked(posted.get("analyses", []), list)))
        tags = None if analyses and "tags" not in posted else strings(posted.get("tags"))
        return editor.accept(seen, tags, analyses)
    if kind == "merge_sentences":
        return editor.merge_sentences(seen, SeenSentence.of(posted.get("next")))
    word = checked(posted.get("word"), int)
    if kind == "split_sentence":
        return editor.split_sentence(seen, word)
    if kind == "merge_words":
        return editor.resegment(kind, seen, partial(editing.merge_words, at=word))
    if kind == "split_word":
        parts = strings(posted.get("parts"))
        multiword = bool(posted.get("multiword"))
        split = partial(editing.split_word, at=word, parts=parts, multiword=multiword)
        return editor.resegment(kind, seen, split)
    raise malformed()


@requires(Role.VIEWER)
@require_GET
def like(request: Request) -> HttpResponse:
    """List the occurrences of a word, so that a person can tag many of them together."""
    sentence = query_integer(request, "sentence")
    word = query_integer(request, "word")
    return JsonResponse(_occurrences(Editor.of(request), sentence, word))


@requires(Role.VIEWER)
@require_GET
def tagger(request: Request) -> HttpResponse:
    """Report the tagger's version. Pages poll this, and fetch new suggestions when it changes."""
    project = request.project
    # If the page already knows that the tagger is out of date, skip the slow check during training.
    still_behind = request.GET.get("behind") == "true" and jobs.is_busy(project, task="retrain")
    behind = still_behind or taggers.status(project).behind
    version = taggers.loaded_version(project)
    tagset = tagsets.stamp(project)
    return JsonResponse({"version": version, "behind": behind, "tagset": tagset})


def _occurrences(editor: Editor, sentence: int | None, word: int | None) -> dict[str, Any]:
    """The occurrences of a word in the project, in any letter case.

    The held-out sample is left out, because its words are tagged one by one, in their sentence.
    """
    if sentence is None or word is None:
        raise malformed()
    words = editor.view_of(sentence).row.words
    if word >= len(words):
        raise malformed()
    delimited_form = delimited([words[word]["form"]])
    folded_form = delimited_form[1:-1]
    candidates: QuerySet[Sentence] = editor.project.sentences.filter(held_out=False)
    matching = candidates.filter(folded__contains=delimited_form)
    # Unreviewed sentences come first, so that a very frequent word can be tagged in several rounds.
    is_finished = ExpressionWrapper(~editor.project.unfinished, BooleanField())
    texts = sorted(matching.values_list("pk", "folded", is_finished), key=lambda row: row[2])
    indices = {pk: _indices_of(folded_form, folded) for pk, folded, _finished in texts}

    shown_ids = list(indices)[:MAX_OCCURRENCES]
    rows = candidates.in_bulk(shown_ids)
    occurrences = []
    for view in editor.views_of(rows[pk] for pk in shown_ids if pk in rows):
        if editor.role == Role.VIEWER or editor.may_edit(view):
            # Find the word again, since the sentence may have changed after the first query.
            for index in _indices_of(folded_form, view.sentence.folded):
                occurrences.append(_occurrence(view, index))
    return {"total": sum(map(len, indices.values())), "occurrences": occurrences[:MAX_OCCURRENCES]}


def _indices_of(folded_form: str, folded_sentence: str) -> list[int]:
    """The indices of the words with that form, in a value of ``Sentence.folded``."""
    forms = folded_sentence.split("\t")[1:-1]
    return [index for index, form in enumerate(forms) if form == folded_form]


def _occurrence(view: SentenceView, index: int) -> dict[str, Any]:
    words = view.row.words
    before = words[max(0, index - CONTEXT_WORDS) : index]
    after = words[index + 1 : index + 1 + CONTEXT_WORDS]
    return {
        "seen": SeenWord.at(view.sentence.pk, words, index, view.copy)._asdict(),
        "before": " ".join(word["form"] for word in before),
        "form": words[index]["form"],
        "after": " ".join(word["form"] for word in after),
        "tag": words[index].get("tag", ""),
        "source": source_of(words[index]),
    }


@requires(Role.VIEWER)
@require_GET
def tags(request: Request) -> HttpResponse:
    """Complete the tag that a person has begun to type."""
    matches = completions(request.project.tagset, request.GET.get("q", ""))
    return JsonResponse([completion._asdict() for completion in matches], safe=False)


urlpatterns = [
    path("review/", review, name="review"),
    path("api/sentences", sentences, name="api-sentences"),
    path("api/edit", edit, name="api-edit"),
    path("api/tagger", tagger, name="api-tagger"),
    path("api/like", like, name="api-like"),
    path("api/tags", tags, name="api-tags"),
]
