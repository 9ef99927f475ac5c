"""Reviewing sentences that arrive pre-tagged."""

from functools import partial
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path, reverse
from django.views.decorators.http import require_GET, require_POST

from baat.annotation import editing
from baat.annotation.suggestions import completions
from baat.web.core.background import jobs
from baat.web.core.changes import history
from baat.web.core.pages.access import Request, body, checked, integers, malformed, number, requires
from baat.web.core.pages.words import SeenSentence, SeenWord, described, strings
from baat.web.core.project import taggers, tagsets
from baat.web.core.project.editing import Editor, sentences_of, source_of
from baat.web.models import Annotation, Change, Role, Sentence, delimited

PAGE, MAX_PAGE, CONTEXT_WORDS, PREVIEWED = 10, 50, 6, 500
MAX_IDS = 200
TAGGING = ("tag", "tag_like", "accept")
"""The kinds of edit that leave the words as they are."""


@requires(Role.VIEWER)
@require_GET
def review(request: Request) -> HttpResponse:
    project, tagset = request.project, request.project.tagset
    names = ("sentences", "edit", "like", "tags", "tagger")
    data = {
        "urls": {name: reverse(f"api-{name}", args=[project.pk]) for name in names}
        | {"home": reverse("home", args=[project.pk])},
        "tags": described(tagset),
        "tagset": tagsets.stamp(project),
        "compositional": bool(tagset.subtags),
        "letters": project.letters,
        "direction": project.direction,
        "readonly": request.role < Role.ANNOTATOR,
    }
    return render(request, "review/review.html", {"data": data})


@requires(Role.VIEWER)
@require_GET
def sentences(request: Request) -> HttpResponse:
    """``at`` begins with that sentence, even if the filter would leave it out.

    ``ids`` asks for those sentences instead of a page.
    """
    editor, everything = Editor.of(request), request.project.sentences
    if (batch := number(request, "batch")) is not None:
        everything = everything.filter(batches=get_object_or_404(editor.project.batches, pk=batch))
    if request.GET.get("sample"):
        everything = everything.filter(held_out=True)
    todo = editor.todo(everything)
    wanted = todo if request.GET.get("filter") == "todo" else everything
    limit = min(number(request, "limit") or PAGE, MAX_PAGE)

    def position(name: str) -> int | None:
        if (pk := number(request, name)) is None:
            return None
        places = Sentence.objects.only("position")
        return get_object_or_404(places, project=editor.project, pk=pk).position

    found: list[Sentence] = []
    if ids := request.GET.get("ids"):
        pks = [integers(pk, 1)[0] for pk in ids.split(",")[:MAX_IDS]]
        wanted, limit = editor.project.sentences.filter(pk__in=pks), MAX_IDS
    elif (at := position("at")) is not None:
        found = list(everything.filter(position__lte=at).reverse()[:1])
        wanted = wanted.filter(position__gt=at)
    elif (after := position("after")) is not None:
        wanted = wanted.filter(position__gt=after)
    elif (before := position("before")) is not None:
        wanted = wanted.filter(position__lt=before).reverse()
    found += wanted[: limit - len(found)]
    total = everything.count()
    left = (everything.filter(reviewed=False) if batch is None else todo).count()
    return JsonResponse({"sentences": editor.show(found), "done": total - left, "total": total})


@requires(Role.ANNOTATOR)
@require_POST
def edit(request: Request) -> HttpResponse:
    """Make one edit, and answer with the sentences that it touched.

    After a change of tags, the page keeps its suggestions, so the answer has only people's tags.
    """
    editor = Editor.of(request)
    change = _change(editor, body(request))
    rows = history.rows_of(change)
    if change.kind in TAGGING:
        tagged = [_tags_of(row) for row in rows if isinstance(row, Sentence | Annotation)]
        return JsonResponse({"tagged": tagged})
    touched = sentences_of(rows)
    return JsonResponse(
        {
            "sentences": editor.show(sentence for sentence in touched if not sentence.removed),
            "removed": [sentence.pk for sentence in touched if sentence.removed],
        }
    )


def _tags_of(row: Sentence | Annotation) -> dict[str, Any]:
    sentence, copy = (row.sentence_id, row.pk) if isinstance(row, Annotation) else (row.pk, 0)
    words = [
        {"form": word["form"], "tag": word.get("tag", ""), "source": source_of(word)}
        for word in row.words
    ]
    return {"id": sentence, "copy": copy, "reviewed": row.reviewed, "words": words}


def _change(editor: Editor, posted: dict[str, Any]) -> Change:
    kind = checked(posted.get("kind"), str)
    if kind in ("tag", "tag_like"):
        return editor.tag(
            SeenWord.all_of(posted.get("words")), checked(posted.get("tag"), str), kind
        )
    seen = SeenSentence.of(posted.get("seen"))
    if kind == "accept":
        return editor.accept(seen, strings(posted.get("tags")))
    if kind == "merge_sentences":
        return editor.merge_sentences(seen, SeenSentence.of(posted.get("next")))
    word = checked(posted.get("word"), int)
    if kind == "split_sentence":
        return editor.split_sentence(seen, word)
    if kind == "merge_words":
        return editor.resegment(kind, seen, partial(editing.merge_words, at=word))
    if kind == "split_word":
        parts, multiword = strings(posted.get("parts")), bool(posted.get("multiword"))
        split = partial(editing.split_word, at=word, parts=parts, multiword=multiword)
        return editor.resegment(kind, seen, split)
    raise malformed()


@requires(Role.VIEWER)
@require_GET
def like(request: Request) -> HttpResponse:
    sentence, word = number(request, "sentence"), number(request, "word")
    return JsonResponse(_like(Editor.of(request), sentence, word))


@requires(Role.VIEWER)
@require_GET
def tagger(request: Request) -> HttpResponse:
    """Pages ask this now and then, and fetch their suggestions again when the version differs."""
    project = request.project
    # A page that already says so is spared the slower check, until the training has ended.
    still_behind = request.GET.get("behind") == "true" and jobs.is_busy(project, task="retrain")
    behind = still_behind or taggers.status(project).behind
    version, tagset = taggers.loaded_version(project), tagsets.stamp(project)
    return JsonResponse({"version": version, "behind": behind, "tagset": tagset})


def _like(editor: Editor, sentence: int | None, word: int | None) -> dict[str, Any]:
    """The held-out sample is left out: its words are tagged one by one, in their sentence."""
    if sentence is None or word is None:
        raise malformed()
    if word >= len(words := editor.sheet(sentence).row.words):
        raise malformed()
    wanted = delimited([words[word]["form"]])
    others: QuerySet[Sentence] = editor.project.sentences.filter(held_out=False)
    matching = others.filter(folded__contains=wanted)
    # Sentences that are still to do come first, so that a very common word can be done in turns.
    texts = sorted(matching.values_list("pk", "folded", "reviewed"), key=lambda row: row[2])
    places = {
        pk: [at for at, it in enumerate(folded.split("\t")[1:-1]) if it == wanted[1:-1]]
        for pk, folded, _ in texts
    }
    rows = others.in_bulk(shown := list(places)[:PREVIEWED])
    occurrences = [
        {
            "seen": SeenWord.at(sheet.sentence.pk, words, at, sheet.copy)._asdict(),
            "before": " ".join(it["form"] for it in words[max(0, at - CONTEXT_WORDS) : at]),
            "form": words[at]["form"],
            "after": " ".join(it["form"] for it in words[at + 1 : at + 1 + CONTEXT_WORDS]),
            "tag": words[at].get("tag", ""),
            "source": source_of(words[at]),
        }
        for sheet in editor.sheets(rows[pk] for pk in shown if pk in rows)
        if (editor.role == Role.VIEWER or editor.may_edit(sheet)) and (words := sheet.row.words)
        for at in places[sheet.sentence.pk]
        if sheet.sentence.folded.split("\t")[at + 1 : at + 2] == [wanted[1:-1]]
    ]
    return {"total": sum(map(len, places.values())), "occurrences": occurrences[:PREVIEWED]}


@requires(Role.VIEWER)
@require_GET
def tags(request: Request) -> HttpResponse:
    found = completions(request.project.tagset, request.GET.get("q", ""))
    return JsonResponse([completion._asdict() for completion in found], safe=False)


urlpatterns = [
    path("review/", review, name="review"),
    path("api/sentences", sentences, name="api-sentences"),
    path("api/edit", edit, name="api-edit"),
    path("api/tagger", tagger, name="api-tagger"),
    path("api/like", like, name="api-like"),
    path("api/tags", tags, name="api-tags"),
]
