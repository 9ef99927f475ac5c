"""The Interview screen: asking a speaker about one word at a time."""

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path, reverse
from django.views.decorators.http import require_GET, require_POST

from baat.web.core.pages.access import Request, checked, json_body, query_integer, requires
from baat.web.core.pages.words import SeenWord, TokenRef, describe_tags
from baat.web.core.project import corpora, tagsets
from baat.web.core.project.editing import Editor
from baat.web.models import Role
from baat.web.screens.interview import interviews

SCREEN = "interview"


@requires(Role.ANNOTATOR)
@require_GET
def interview(request: Request) -> HttpResponse:
    project = request.project
    names = ("question", "answer", "tags")
    data = {
        "urls": {name: reverse(f"api-{name}", args=[project.pk]) for name in names},
        "tags": describe_tags(project.tagset),
        "tagset": tagsets.stamp(project),
        "compositional": bool(project.tagset.subtags),
    }
    return render(request, "interview/interview.html", {"data": data})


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
]
