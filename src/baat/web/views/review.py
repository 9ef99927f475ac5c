"""Reviewing sentences that arrive pre-tagged."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path, reverse
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from baat.annotation import editing
from baat.annotation.suggestions import completions
from baat.web import history
from baat.web.access import Request, body, checked, malformed, number, requires
from baat.web.editing import MAX_BULK, Editor, Place, sentences_of, source_of
from baat.web.models import Change, Role, Sentence, delimited
from baat.web.words import described

PAGE, MAX_PAGE, CONTEXT_WORDS, PREVIEWED = 10, 50, 6, 500


@requires(Role.VIEWER)
@require_GET
def review(request: Request) -> HttpResponse:
    project, tagset = request.project, request.project.tagset
    names = ("sentences", "undo", "like", "tags")
    data = {
        "urls": {name: reverse(f"api-{name}", args=[project.pk]) for name in names}
        | {"home": reverse("home", args=[project.pk])},
        "tags": described(tagset),
        "compositional": bool(tagset.subtags),
        "letters": project.letters,
        "direction": project.direction,
        "readonly": request.role < Role.ANNOTATOR,
    }
    return render(request, "baat/review.html", {"data": data})


@requires(Role.VIEWER)
@require_GET
def sentences(request: Request) -> HttpResponse:
    """``at`` begins with that sentence, even if the filter would leave it out."""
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
    if (at := position("at")) is not None:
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
def save(request: Request, sentence: int) -> HttpResponse:
    posted, editor = body(request), Editor.of(request)
    key, version = checked(posted.get("change"), str), checked(posted.get("version"), int)
    op = checked(posted.get("op"), dict)
    kind = op.get("kind")

    def strings(name: str) -> list[str]:
        return [checked(item, str) for item in checked(op.get(name), list)]

    def change() -> Change:
        if kind == "accept":
            return editor.accept(key, sentence, version, strings("tags"))
        if kind == "merge_sentences":
            return editor.merge_sentences(key, sentence, version)
        word = checked(op.get("word"), int)
        if kind == "tag":
            return editor.tag(key, [Place(sentence, version, word)], checked(op.get("tag"), str))
        if kind == "split_sentence":
            return editor.split_sentence(key, sentence, version, word)
        if kind == "merge_words":
            new = partial(editing.merge_words, at=word)
        elif kind == "split_word":
            multiword = bool(op.get("multiword"))
            new = partial(editing.split_word, at=word, parts=strings("parts"), multiword=multiword)
        else:
            raise malformed()
        return editor.resegment(key, kind, sentence, version, new)

    return outcome(editor, change)


@requires(Role.ANNOTATOR)
@require_POST
def undo(request: Request) -> HttpResponse:
    editor = Editor.of(request)
    return outcome(editor, partial(editor.undo, checked(body(request).get("change"), str)))


@requires(Role.VIEWER)
@require_http_methods(["GET", "POST"])
def like(request: Request) -> HttpResponse:
    editor = Editor.of(request)
    if request.method == "GET":
        return JsonResponse(_like(editor, number(request, "sentence"), number(request, "word")))
    posted = body(request)
    key, tag = checked(posted.get("change"), str), checked(posted.get("tag"), str)
    places = [
        Place(*(checked(checked(item, dict).get(name), int) for name in Place._fields))
        for item in checked(posted.get("occurrences"), list)[: MAX_BULK + 1]
    ]
    return outcome(editor, partial(editor.tag, key, places, tag, "tag_like"))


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
            "sentence": sheet.sentence.pk,
            "version": sheet.row.version,
            "word": at,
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


def outcome(editor: Editor, change: Callable[[], Change]) -> HttpResponse:
    """Make a change, and answer with the sentences that it touched or that stood in its way."""
    answer: dict[str, Any] = {}
    try:
        rows = history.rows_of(change())
    except history.Conflict as conflict:
        rows, answer = [conflict.row], {"error": str(conflict), "by": conflict.by}
    touched = sentences_of(rows)
    shown = editor.show(it for it in touched if not it.removed)
    removed = [it.pk for it in touched if it.removed]
    status = 409 if answer else 200
    return JsonResponse(answer | {"sentences": shown, "removed": removed}, status=status)


urlpatterns = [
    path("review/", review, name="review"),
    path("api/sentences", sentences, name="api-sentences"),
    path("api/sentences/<int:sentence>", save, name="api-sentence"),
    path("api/undo", undo, name="api-undo"),
    path("api/like", like, name="api-like"),
    path("api/tags", tags, name="api-tags"),
]
