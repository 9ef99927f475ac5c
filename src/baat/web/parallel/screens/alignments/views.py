"""The list of sentence alignments, and the editor in which people correct them."""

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
from baat.web.core.pages.access import (
    Request,
    checked,
    json_body,
    malformed,
    query_integer,
    requires,
)
from baat.web.core.pages.languages import translated
from baat.web.models import Role
from baat.web.parallel.core import linking, pivots
from baat.web.parallel.core.forms import SourceField
from baat.web.parallel.models import Alignment, Bead
from baat.web.parallel.screens.alignments import aligning

PAGE_SIZE = 20
CONTEXT_BEADS = 12  # How many beads the editor shows before and after the current one.
SCREEN = "alignments"


class AlignmentForm(forms.Form):
    """Chooses the two documents to align."""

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
    alignments = request.project.alignments
    return alignments.select_related("project", "source__language", "target__language")


def _start_job(request: Request, alignment: Alignment, job: str, **options: Any) -> None:
    arguments = {"alignment": alignment.pk, "user": request.user.pk}
    jobs.enqueue(request.project, job, alignment.source.title, **arguments, **options)


@requires(Role.VIEWER, write=Role.MANAGER)
def listing(request: Request) -> HttpResponse:
    """List the alignments. A POST starts aligning two documents."""
    project = request.project
    form = AlignmentForm(request)
    if form.is_valid():
        documents = list(form.cleaned_data.values())
        with history.locked(project):
            alignment = project.alignments.filter(
                source__in=documents, target__in=documents
            ).first()
            if not alignment:
                alignment = Alignment(project=project, **form.cleaned_data)
                actions.save(request, alignment, {}, screen=SCREEN, kind="add_alignment")
            if not alignment.ready:
                _start_job(request, alignment, "align_sources")
        return redirect("alignment", project.pk, alignment.pk)
    page = Paginator(_alignments(request).order_by("-pk"), PAGE_SIZE).get_page(
        request.GET.get("page")
    )
    context = {
        "form": form,
        "page": page,
        "rows": [aligning.counts(row) | {"alignment": row} for row in page],
        **actions.reversible(request, SCREEN),
    }
    return render(request, "alignments/alignments.html", context)


@requires(Role.MANAGER)
@require_POST
def remove(request: Request, alignment: int) -> HttpResponse:
    alignments = Alignment.objects.filter(project=request.project)
    actions.set_removed(request, alignments, alignment, screen=SCREEN, kind="remove_alignment")
    return redirect("alignments", request.project.pk)


@requires(Role.VIEWER, write=Role.ANNOTATOR)
def editor(request: Request, alignment: int) -> HttpResponse:
    """Show the editor. A POST starts a job that aligns again, or that confirms the sure beads."""
    project = request.project
    current = get_object_or_404(_alignments(request), pk=alignment)
    if request.method == "POST":
        if "sure" not in request.POST:
            _start_job(request, current, "align_sources", discard="discard" in request.POST)
        elif request.role >= Role.MANAGER:
            _start_job(request, current, "confirm_sure")
        else:
            raise PermissionDenied
        return redirect(request.get_full_path())  # The query string keeps the user's position.
    data = {
        "url": reverse("api-beads", args=[project.pk, alignment]),
        "title": current.label(),
        "languages": [current.source.language.code, current.target.language.code],
        "screen": aligning.screen_of(current),
        "readonly": request.role < Role.ANNOTATOR,
    }
    context = {"alignment": current, "data": data, "busy": aligning.is_busy(current)}
    return render(request, "alignments/alignment.html", context)


@requires(Role.VIEWER)
@require_http_methods(["GET", "POST"])
def beads(request: Request, alignment: int) -> HttpResponse:
    """Return the beads around one bead, as JSON. A POST makes an edit first.

    That bead is the edited one, the one ``at`` a position, or the next to check ``after`` one.
    """
    current = get_object_or_404(_alignments(request), pk=alignment)
    at = query_integer(request, "at")
    after = query_integer(request, "after")
    if request.method == "POST":
        payload = json_body(request)
        try:
            at = _edit(request, current, payload)
        except aligning.NoChange as error:
            # An error status would store this as a refused edit, but no work was lost.
            return JsonResponse({"notice": translated(error)})
        if payload.get("op") == "confirm":
            after = at
    if at is None or after is not None:
        following = aligning.next_to_check(current, -1 if after is None else after)
        at = following.position if following else after or 0
    return JsonResponse(_beads_around(current, at))


def _beads_around(alignment: Alignment, position: int) -> dict[str, Any]:
    """Describe the beads near a position, and count those that are not shown."""
    rows = linking.beads_of(alignment)
    before = list(rows.filter(position__lte=position).reverse()[: CONTEXT_BEADS + 1])[::-1]
    shown = [*before, *rows.filter(position__gt=position)[:CONTEXT_BEADS]]
    ids = [pk for bead in shown for pk in (*bead.source, *bead.target)]
    texts = dict(pivots.live_segments().filter(pk__in=ids).values_list("pk", "text"))
    counts = aligning.counts(alignment)
    earlier = rows.filter(position__lt=shown[0].position).count() if shown else 0
    return {
        "beads": [_describe(bead, texts) for bead in shown],
        "current": max(len(before) - 1, 0),
        "earlier": earlier,
        "later": counts["total"] - earlier - len(shown),
        "counts": counts,
    }


def _describe(bead: Bead, texts: dict[int, str]) -> dict[str, Any]:
    if bead.confirmed:
        state = "confirmed"
    elif bead.confidence > CONFIDENT:
        state = "sure"
    else:
        state = "doubtful"
    source = [texts[pk] for pk in bead.source if pk in texts]
    target = [texts[pk] for pk in bead.target if pk in texts]
    return {
        "id": bead.pk,
        "version": bead.version,
        "position": bead.position,
        "sides": [source, target],
        "percent": int(100 * bead.confidence),
        "state": state,
    }


def _edit(request: Request, alignment: Alignment, payload: dict[str, Any]) -> int:
    """Make the edit that the request describes. Return the position of the edited bead."""
    op = payload.get("op")

    def unchanged_bead(name: str) -> Bead:
        """Return the bead that ``payload[name]`` names. Raise a ``Conflict`` if it has changed."""
        reference = checked(payload.get(name), dict)
        row = get_object_or_404(alignment.beads, pk=checked(reference.get("id"), int))
        history.expect_version(row, checked(reference.get("version"), int))
        return row

    def neighbour(bead: Bead, down: bool) -> Bead | None:
        """Return the next or the previous bead, which must be the one that the user saw."""
        rows = linking.beads_of(alignment)
        after = rows.filter(position__gt=bead.position)
        before = rows.filter(position__lt=bead.position)
        row = after.first() if down else before.last()
        if row and (payload.get("other") is None or row != unchanged_bead("other")):
            raise history.Conflict(row)
        return row

    def edit(recorder: history.Recorder) -> None:
        if aligning.is_busy(alignment):
            raise InputError(_("Wait until the work in the background has ended."))
        bead = unchanged_bead("bead")
        side = 1 if checked(payload.get("side", 0), int) > 0 else 0
        if op in ("confirm", "reopen"):
            if bead.confirmed == (op == "confirm"):
                raise aligning.NoChange(_("That would change nothing here."))
            recorder.save(bead, confirmed=op == "confirm")
        elif op == "split":
            bead = aligning.split(recorder, bead)
        elif op == "merge":
            bead = aligning.merge(recorder, bead, neighbour(bead, down=True))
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
