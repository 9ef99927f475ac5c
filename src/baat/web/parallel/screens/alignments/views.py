"""The alignment editor."""

from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_http_methods, require_POST

from baat.corpus.beads import CONFIDENT
from baat.errors import InputError
from baat.web.core.background import jobs
from baat.web.core.changes import history
from baat.web.core.pages import actions
from baat.web.core.pages.access import Request, body, checked, malformed, number, requires
from baat.web.core.pages.languages import translated
from baat.web.models import Role
from baat.web.parallel.core import linking, pivots
from baat.web.parallel.core.forms import SourceField
from baat.web.parallel.models import Alignment, Bead
from baat.web.parallel.screens.alignments import aligning

PAGE, AROUND = 20, 12
SCREEN = "alignments"


class AlignmentForm(forms.Form):
    LABELS = (("source", gettext_lazy("Original")), ("target", gettext_lazy("Translation")))

    def __init__(self, request: Request) -> None:
        super().__init__(request.POST or None, initial=request.GET.dict())
        for name, label in self.LABELS:
            self.fields[name] = SourceField(request.project, label, target=None)

    def clean(self) -> None:
        source, target = (self.cleaned_data.get(name) for name, _label in self.LABELS)
        if source and target and source.language == target.language:
            raise forms.ValidationError(_("Choose documents in two different languages."))


def _alignments(request: Request) -> QuerySet[Alignment]:
    found = request.project.alignments
    return found.select_related("project", "source__language", "target__language")


def _start(request: Request, alignment: Alignment, job: str, **options: Any) -> None:
    who = {"alignment": alignment.pk, "user": request.user.pk}
    jobs.enqueue(request.project, job, alignment.source.title, **who, **options)


@requires(Role.VIEWER, write=Role.MANAGER)
def listing(request: Request) -> HttpResponse:
    project, form = request.project, AlignmentForm(request)
    if form.is_valid():
        both = list(form.cleaned_data.values())
        with history.locked(project):
            if not (found := project.alignments.filter(source__in=both, target__in=both).first()):
                found = Alignment(project=project, **form.cleaned_data)
                actions.save(request, found, {}, screen=SCREEN, kind="add_alignment")
            if not found.ready:
                _start(request, found, "align_sources")
        return redirect("alignment", project.pk, found.pk)
    page = Paginator(_alignments(request).order_by("-pk"), PAGE).get_page(request.GET.get("page"))
    context = {
        "form": form,
        "page": page,
        "rows": [aligning.counts(it) | {"alignment": it} for it in page],
        **actions.reversible(request, SCREEN),
    }
    return render(request, "alignments/alignments.html", context)


@requires(Role.MANAGER)
@require_POST
def remove(request: Request, alignment: int) -> HttpResponse:
    every = Alignment.objects.filter(project=request.project)
    actions.set_removed(request, every, alignment, screen=SCREEN, kind="remove_alignment")
    return redirect("alignments", request.project.pk)


@requires(Role.VIEWER, write=Role.ANNOTATOR)
def editor(request: Request, alignment: int) -> HttpResponse:
    project, found = request.project, get_object_or_404(_alignments(request), pk=alignment)
    if request.method == "POST":
        if "sure" not in request.POST:
            _start(request, found, "align_sources", discard="discard" in request.POST)
        elif request.role >= Role.MANAGER:
            _start(request, found, "confirm_sure")
        else:
            raise PermissionDenied
        return redirect(request.get_full_path())  # Its query has the reader's place.
    data = {
        "url": reverse("api-beads", args=[project.pk, alignment]),
        "title": found.label(),
        "languages": [found.source.language.code, found.target.language.code],
        "screen": aligning.screen_of(found),
        "readonly": request.role < Role.ANNOTATOR,
    }
    context = {"alignment": found, "data": data, "busy": aligning.is_busy(found)}
    return render(request, "alignments/alignment.html", context)


@requires(Role.VIEWER)
@require_http_methods(["GET", "POST"])
def beads(request: Request, alignment: int) -> HttpResponse:
    """The beads around one: that ``at`` a position, the next to check ``after`` it, or an edit."""
    found = get_object_or_404(_alignments(request), pk=alignment)
    at, after = number(request, "at"), number(request, "after")
    if request.method == "POST":
        given = body(request)
        try:
            at = _edit(request, found, given)
        except aligning.NoChange as error:  # There is no work in it to keep as refused.
            return JsonResponse({"notice": translated(error)})
        if given.get("op") == "confirm":
            after = at
    if at is None or after is not None:
        following = aligning.next_to_check(found, -1 if after is None else after)
        at = following.position if following else after or 0
    rows = linking.beads_of(found)
    before = list(rows.filter(position__lte=at).reverse()[: AROUND + 1])[::-1]
    shown = [*before, *rows.filter(position__gt=at)[:AROUND]]
    ids = [pk for bead in shown for pk in (*bead.source, *bead.target)]
    texts = dict(pivots.live().filter(pk__in=ids).values_list("pk", "text"))
    described = [
        {
            "id": it.pk,
            "version": it.version,
            "position": it.position,
            "sides": [[texts[pk] for pk in side if pk in texts] for side in (it.source, it.target)],
            "percent": int(100 * it.confidence),
            "state": "confirmed"
            if it.confirmed
            else ("sure" if it.confidence > CONFIDENT else "doubtful"),
        }
        for it in shown
    ]
    answer = {"beads": described, "current": max(len(before) - 1, 0)}
    counts = aligning.counts(found)
    earlier = rows.filter(position__lt=shown[0].position).count() if shown else 0
    hidden = {"earlier": earlier, "later": counts["total"] - earlier - len(shown)}
    return JsonResponse(answer | hidden | {"counts": counts})


def _edit(request: Request, alignment: Alignment, given: dict[str, Any]) -> int:
    """Gives the position to go on from."""
    op = given.get("op")

    def seen(name: str) -> Bead:
        place = checked(given.get(name), dict)
        row = get_object_or_404(alignment.beads, pk=checked(place.get("id"), int))
        history.expect(row, checked(place.get("version"), int))
        return row

    def neighbour(bead: Bead, down: bool) -> Bead | None:
        rows = linking.beads_of(alignment)
        after, before = (
            rows.filter(position__gt=bead.position),
            rows.filter(position__lt=bead.position),
        )
        row = after.first() if down else before.last()
        if row and (given.get("other") is None or row != seen("other")):
            raise history.Conflict(row)
        return row

    def edit(recorder: history.Recorder) -> None:
        if aligning.is_busy(alignment):
            raise InputError(_("Wait until the work in the background has ended."))
        bead, side = seen("bead"), int(checked(given.get("side", 0), int) > 0)
        if op in ("confirm", "reopen"):
            if bead.confirmed == (op == "confirm"):
                raise aligning.NoChange(_("That would change nothing here."))
            recorder.save(bead, confirmed=op == "confirm")
        elif op == "split":
            bead = aligning.split(recorder, bead)
        elif op == "merge":
            bead = aligning.merge(recorder, bead, neighbour(bead, True))
        elif op in ("down", "up"):
            down = op == "down"
            bead = aligning.shift(recorder, bead, neighbour(bead, down), side, down=down)
        else:
            raise malformed()
        recorder.change.details = {"position": bead.position}

    kind = "confirm_beads" if op == "confirm" else "edit_beads"
    change = history.record(request, edit, screen=aligning.screen_of(alignment), kind=kind)
    return int(change.details["position"])


urlpatterns = [
    path("alignments/", listing, name="alignments"),
    path("alignments/<int:alignment>/", editor, name="alignment"),
    path("alignments/<int:alignment>/remove/", remove, name="remove-alignment"),
    path("api/alignments/<int:alignment>", beads, name="api-beads"),
]
