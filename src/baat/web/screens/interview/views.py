"""The Interview screen: asking a speaker about one word at a time, and checking the answers."""

from collections import Counter
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path, reverse
from django.views.decorators.http import require_GET, require_POST

from baat.web.core.pages.access import Request, checked, json_body, query_integer, requires
from baat.web.core.pages.words import SeenWord, TokenRef, describe_tags
from baat.web.core.project import corpora, tagsets, verses
from baat.web.core.project.editing import Editor
from baat.web.models import Role
from baat.web.screens.interview import interviews

SCREEN = "interview"
ANSWERS_SCREEN = "answers"
"""Corrections have their own screen, so that a speaker's Undo reverses only answers."""
PAGE_SIZE = 100


@requires(Role.ANNOTATOR)
@require_GET
def interview(request: Request) -> HttpResponse:
    verses.prepare(request.project)
    data = _page_data(request, "question", "answer", "effect")
    return render(request, "interview/interview.html", {"data": data})


def _page_data(request: Request, *api_names: str) -> dict[str, Any]:
    """What the script of a page needs: the addresses that it calls, and the tags."""
    project = request.project
    names = (*api_names, "tags")
    return {
        "urls": {name: reverse(f"api-{name}", args=[project.pk]) for name in names},
        "tags": describe_tags(project.tagset),
        "tagset": tagsets.stamp(project),
        "compositional": bool(project.tagset.subtags),
    }


@requires(Role.ANNOTATOR)
@require_GET
def question(request: Request) -> HttpResponse:
    """Return the next question. ``seat`` distinguishes speakers who share an account.

    After an undo, ``again`` is the id of the answer whose word is to be asked about again.
    """
    again = None
    change = query_integer(request, "again")
    if change is not None:
        answers = request.project.changes.filter(screen=SCREEN, undoes=None)
        again = TokenRef.of(get_object_or_404(answers, pk=change).details)
    return _next_question(request, request.GET.get("seat", ""), interviews.PATIENCE, again)


@requires(Role.ANNOTATOR)
@require_POST
def answer(request: Request) -> HttpResponse:
    """Save an answer, and return the next question."""
    posted = json_body(request)
    seat, tag = (checked(posted.get(name), str) for name in ("seat", "tag"))
    interviews.answer(Editor.of(request, SCREEN), SeenWord.only(posted.get("words")), tag)
    return _next_question(request, seat)


@requires(Role.ANNOTATOR)
@require_GET
def effect(request: Request) -> HttpResponse:
    """Return how many words an answer settled.

    This needs training, so it is not part of the answer's own request.
    """
    sentence, word = (query_integer(request, name) or 0 for name in ("sentence", "word"))
    session = interviews.session(request.project, 0)
    return JsonResponse({"settled": session.settled_by(sentence, word) if session else 0})


@requires(Role.ANNOTATOR)
@require_GET
def answers(request: Request) -> HttpResponse:
    """List the answers by tag. ``tag`` and ``slips`` choose some of them."""
    session = interviews.session(request.project)
    context: dict[str, Any] = {
        "data": _page_data(request, "correction") | {"preparing": not session}
    }
    if session:
        review = session.answers()
        slips = [answer for answer in review if answer.is_likely_slip]
        chosen, only_slips = request.GET.get("tag", ""), "slips" in request.GET
        listed = (
            slips if only_slips else [answer for answer in review if chosen in ("", answer.tag)]
        )
        page: Any = Paginator(listed, PAGE_SIZE).get_page(request.GET.get("page"))
        page.object_list = list(map(session.describe, page.object_list))
        context |= {
            "page": page,
            "chosen": chosen,
            "only_slips": only_slips,
            "total": len(review),
            "slips": len(slips),
            "settled": sum(answer.settled for answer in review),
            "counts": Counter(answer.tag for answer in review).items(),
        }
    return render(request, "interview/answers.html", context)


@requires(Role.ANNOTATOR)
@require_POST
def correction(request: Request) -> HttpResponse:
    """Give an answered word another tag."""
    posted = json_body(request)
    editor = Editor.of(request, ANSWERS_SCREEN)
    word = SeenWord.only(posted.get("words"))
    tag = editor.resolve_tag(checked(posted.get("tag"), str))
    change = editor.tag([word], tag, "correct_answer", **word.token_ref._asdict())
    return JsonResponse({"id": change.pk, "tag": tag})


def _next_question(
    request: Request, seat: str, patience: float = 0, again: TokenRef | None = None
) -> HttpResponse:
    state = {
        "answers": corpora.count_answers(request.project),
        "tagset": tagsets.stamp(request.project),
    }
    session = interviews.session(request.project, patience)
    if not session:
        return JsonResponse(state | {"preparing": True})
    speaker = request.user.pk, seat[:64]
    asked = session.ask_again(speaker, again) if again else session.ask(speaker)
    return JsonResponse({**state, "question": asked})


urlpatterns = [
    path("interview/", interview, name="interview"),
    path("api/interview", question, name="api-question"),
    path("api/interview/answer", answer, name="api-answer"),
    path("api/interview/effect", effect, name="api-effect"),
    path("interview/answers/", answers, name="answers"),
    path("api/interview/correction", correction, name="api-correction"),
]
