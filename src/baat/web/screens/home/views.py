"""A project's first page, which says what to do next."""

from typing import Any, NamedTuple

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from baat.web.core.background import jobs
from baat.web.core.pages.access import Request, requires
from baat.web.core.project import corpora, taggers
from baat.web.models import TAG_LINE, Project, Role

ENOUGH_ANSWERS = 200
"""With that many words tagged, reviewing becomes the next step. The interview stays open."""


class Step(NamedTuple):
    """A step of the work, as the home page shows it."""

    title: str
    text: str
    action: str
    view: str
    """The name of the URL that the action leads to."""
    role: Role
    done: bool
    possible: bool = True
    post: bool = False
    """Whether the action is a form that starts a job, and not a link."""


def steps(project: Project, totals: dict[str, int]) -> list[Step]:
    """The steps in order. The page recommends the first that is possible and not done."""
    files = project.documents.filter(removed=False, ready=True)
    has_bible = project.bibles.exists()
    has_tagger = bool(project.tagger)
    all_steps = [
        Step(
            _("Add a Bible or some texts"),
            _("One Gospel is enough to begin. Add the texts that you want tagged, too."),
            _("Add files"),
            "documents",
            Role.MANAGER,
            done=files.exists(),
        ),
        Step(
            _("Make a first tagger"),
            _("baat compares your Bible with Bibles that are already tagged. It needs no labels.")
            if has_bible
            else _(
                "This takes a Bible, or sentence pairs with English or French: add those under "
                "Translate, and open them in your language."
            ),
            _("Make a tagger"),
            "bootstrap",
            Role.MANAGER,
            done=bool(project.first_tagger) if has_bible else has_tagger,
            possible=has_bible,
            post=True,
        ),
        Step(
            _("Answer questions about words"),
            _("baat asks about the words that teach it most. A few minutes make a difference."),
            _("Start the interview"),
            "interview",
            Role.ANNOTATOR,
            done=totals["tagged_words"] >= ENOUGH_ANSWERS or 0 < totals["done"] == totals["total"],
            possible=has_tagger and totals["total"] > 0,
        ),
        Step(
            _("Review sentences"),
            _("Correct the suggested analyses. The tagger learns as you go.")
            if project.interlinear_lines
            else _("Correct the suggested tags. The tagger learns as you go."),
            _("Review"),
            "review",
            Role.ANNOTATOR,
            done=0 < totals["done"] == totals["total"],
            possible=totals["total"] > 0,
        ),
        Step(
            _("Download your corpus and tagger"),
            _("Only sentences that a person has reviewed count as gold."),
            _("Download"),
            "downloads",
            Role.VIEWER,
            done=False,
            possible=totals["done"] > 0 or bool(project.latest_model),
        ),
    ]
    only_for_tags = () if TAG_LINE in project.lines else ("bootstrap", "interview")
    return [step for step in all_steps if step.view not in only_for_tags]


@requires(Role.VIEWER)
@require_GET
def home(request: Request) -> HttpResponse:
    project = request.project
    totals = corpora.totals(project.sentences, project.is_gold)
    busy = jobs.is_busy(project)
    cards: list[dict[str, Any]] = [
        step._asdict()
        | {
            "url": reverse(step.view, args=[project.pk]),
            "open": step.possible and request.role >= step.role and not (step.post and busy),
        }
        for step in steps(project, totals)
    ]
    upcoming = next((step for step in cards if step["open"] and not step["done"]), None)
    context = {
        "steps": cards,
        "next": None if busy else upcoming,
        "totals": totals,
        "busy": busy,
        "tagger_status": taggers.status(project),
        "sample": corpora.sample_progress(project),
    }
    return render(request, "home/home.html", context)


@requires(Role.MANAGER)
@require_POST
def bootstrap(request: Request) -> HttpResponse:
    if request.project.bibles.exists():
        jobs.enqueue(request.project, "bootstrap")
    else:
        messages.error(request, _("Add a Bible first."))
    return redirect("home", request.project.pk)


urlpatterns = [path("", home, name="home"), path("bootstrap/", bootstrap, name="bootstrap")]
