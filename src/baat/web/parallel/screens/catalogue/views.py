"""The documents of a parallel corpus, and what is known about each."""

from collections.abc import Iterable
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from baat.collection import licences
from baat.errors import InputError
from baat.web.core.background import jobs
from baat.web.core.changes import history
from baat.web.core.pages import actions
from baat.web.core.pages.access import Request, checked, integers, number, requires
from baat.web.core.pages.forms import cleaned
from baat.web.models import Project, Role, Tracked
from baat.web.parallel.core import catalogue, forms
from baat.web.parallel.core.catalogue import SCREEN
from baat.web.parallel.core.permissions import source_of
from baat.web.parallel.core.searching import folded
from baat.web.parallel.models import Language, Source

PAGE = 50


def suggestions(project: Project) -> dict[str, Any]:
    """What the fields of a description offer, so that one domain has one spelling."""
    used = {it: forms.values_of(project, it) for it in ("domain", "genre", "licence")}
    used["licence"] = list(dict.fromkeys([*used["licence"], *licences.COMMON]))
    return {"suggestions": used, "languages": project.languages.all()}


@requires(Role.VIEWER)
@require_GET
def listing(request: Request) -> HttpResponse:
    project, every = request.project, catalogue.sources(request.project)
    found, filters = every.select_related("language", "target").order_by("-pk"), []

    def used(column: str, empty: Any) -> list[tuple[str, Any]]:
        return [(it or forms.NONE, it or empty) for it in forms.values_of(project, column)]

    for name, label, choices in (
        ("language", _("Language"), [(it.code, it) for it in project.languages.all()]),
        ("domain", _("Domain"), used("domain", _("No domain"))),
        ("genre", _("Genre"), used("genre", _("No genre"))),
        ("status", _("Status"), Source.Status.choices),
        ("licence", _("Licence"), used("licence", _("Unknown"))),
    ):
        value = checked(request.GET.get(name, ""), str)
        filters.append({"name": name, "label": label, "choices": choices, "value": value})
        if value and name == "language":
            found = found.filter(Q(language__code=value) | Q(target__code=value))
        elif value:
            found = found.filter(**{name: "" if value == forms.NONE else value})
    if request.GET.get("ocr"):
        found = found.filter(ocr=True)
    if text := folded(checked(request.GET.get("q", ""), str).strip()):
        described = found.values_list("pk", "title", "origin", "translator")
        found = found.filter(
            pk__in=[pk for pk, *fields in described if text in folded("\n".join(fields))]
        )
    page = Paginator(found, PAGE).get_page(request.GET.get("page"))
    sizes = catalogue.sentence_counts(list(page))
    context = {
        "page": page,
        "rows": [(source, sizes.get(source.pk, 0)) for source in page],
        "filters": filters,
        "any": every.exists(),
        "busy": jobs.is_busy(project),
        "languages": project.languages.all(),
        "language_form": forms.LanguageForm(),
        **actions.reversible(request, SCREEN),
    }
    return render(request, "catalogue/catalogue.html", context)


@requires(Role.MANAGER)
def add(request: Request) -> HttpResponse:
    project, pairs = request.project, bool(number(request, "pairs"))
    kind = forms.PairsForm if pairs else forms.DocumentsForm
    form = kind(initial={"status": Source.Status.DONE} if pairs else {})
    if request.method == "POST" and (form := kind(request.POST, request.FILES)).is_valid():
        values = dict(form.cleaned_data)
        files, second = values.pop("uploads"), values.pop("second", [])
        for side in ("language", "target")[: 1 + pairs]:
            values[side] = catalogue.language(project, values[side])
        if len(files) > 1:
            values["title"] = ""
        for file in files:
            catalogue.add(project, request.user, [file, *second], **values)
        return redirect("catalogue", project.pk)
    context = {"form": form, "pairs": pairs} | suggestions(project)
    return render(request, "catalogue/add.html", context)


@requires(Role.MANAGER)
@require_POST
def name_language(request: Request) -> HttpResponse:
    """Add a language, or give a name to the one with that code."""
    project, values = request.project, cleaned(forms.LanguageForm(request.POST))

    def edit(recorder: history.Recorder) -> None:
        found = project.languages.filter(code=values["code"]).first() or Language(project=project)
        recorder.save(found, code=values["code"], name=values["name"] or found.name)

    history.record(request, edit, screen=SCREEN, kind="edit_language", name=values["code"])
    return redirect("catalogue", project.pk)


@requires(Role.MANAGER)
def correct_language(request: Request, language: int) -> HttpResponse:
    project, found = request.project, get_object_or_404(request.project.languages, pk=language)
    if request.method != "POST":
        context = {"form": forms.LanguageForm(initial=found.state()), "row": found}
        return render(request, "catalogue/language.html", context)
    values = cleaned(forms.LanguageForm(request.POST))

    def edit(recorder: history.Recorder) -> None:
        _expect_unchanged(request, found, ("code", "name"))
        if project.languages.filter(code=values["code"]).exclude(pk=found.pk).exists():
            message = _(
                "The project already has the language %(new)s. Give the documents in %(old)s that "
                "language in their descriptions, and then remove %(old)s."
            )
            raise InputError(message % {"new": values["code"], "old": found.code})
        recorder.save(found, **values)

    history.record(request, edit, screen=SCREEN, kind="edit_language", name=found.code)
    return redirect("catalogue", project.pk)


@requires(Role.MANAGER)
@require_POST
def remove_language(request: Request, language: int) -> HttpResponse:
    every = Language.objects.filter(project=request.project)
    actions.set_removed(request, every, language, screen=SCREEN, kind="remove_language")
    return redirect("catalogue", request.project.pk)


@requires(Role.MANAGER)
def describe(request: Request, source: int) -> HttpResponse:
    project, found = request.project, source_of(request, source)
    if request.method != "POST":
        context = {"form": forms.CorrectionForm(found), "source": found} | suggestions(project)
        return render(request, "catalogue/describe.html", context)
    given = cleaned(forms.CorrectionForm(found, request.POST))

    def edit(recorder: history.Recorder) -> None:
        _expect_unchanged(request, found, forms.DescriptionForm.base_fields)
        values = given | {"title": given["title"] or found.title}
        for side in "language", "target":
            if code := values.pop(side, ""):
                values[f"{side}_id"] = catalogue.language(project, code).pk
        recorder.save(found, **values)
        if found.language_id == found.target_id:
            raise InputError(_("Choose two different languages."))

    history.record(request, edit, screen=SCREEN, kind="describe_source", name=found.title)
    return redirect("source", project.pk, found.pk)


@requires(Role.MANAGER)
@require_POST
def remove(request: Request, source: int) -> HttpResponse:
    """Its alignments, tasks and pairs go out of sight with it."""
    ready = request.project.sources.filter(ready=True)
    actions.set_removed(request, ready, source, screen=SCREEN, kind="remove_source")
    return redirect("catalogue", request.project.pk)


def _expect_unchanged(request: Request, row: Tracked, shown: Iterable[str]) -> None:
    """Refuse a form that was filled in before somebody else changed the row."""
    row.refresh_from_db()
    (version,) = integers(request.POST.get("version", ""), 1)
    current = " · ".join(filter(None, (getattr(row, name) for name in shown)))
    history.expect(row, version, current=current, override={"version": row.version})


@requires(Role.MANAGER)
@require_POST
def tag(request: Request, source: int) -> HttpResponse:
    language = get_object_or_404(request.project.languages, pk=number(request, "language"))
    catalogue.send_to_tagging(source_of(request, source), language, request.user)
    return redirect("documents", request.project.pk)


@requires(Role.MANAGER)
@require_POST
def bootstrap(request: Request, language: int) -> HttpResponse:
    found = get_object_or_404(request.project.languages, pk=language)
    jobs.enqueue(request.project, "bootstrap_from_pairs", str(found), language=language)
    return redirect("home", request.project.pk)


urlpatterns = [
    path("catalogue/", listing, name="catalogue"),
    path("catalogue/add/", add, name="add-source"),
    path("catalogue/languages/", name_language, name="name-language"),
    path("catalogue/languages/<int:language>/", correct_language, name="correct-language"),
    path("catalogue/languages/<int:language>/remove/", remove_language, name="remove-language"),
    path("catalogue/languages/<int:language>/tagger/", bootstrap, name="bootstrap-from-pairs"),
    path("catalogue/<int:source>/describe/", describe, name="describe-source"),
    path("catalogue/<int:source>/remove/", remove, name="remove-source"),
    path("catalogue/<int:source>/tag/", tag, name="tag-source"),
]
