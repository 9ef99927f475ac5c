"""The documents of a parallel corpus, and what is known about each."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET, require_POST

from baat.collection import licences
from baat.errors import InputError
from baat.web import history, jobs
from baat.web.access import Request, checked, integers, number, requires
from baat.web.models import Project, Role
from baat.web.parallel import catalogue, forms
from baat.web.parallel.models import Source

PAGE = 50


def source_of(request: Request, source: int) -> Source:
    found = catalogue.sources(request.project).select_related("language", "target")
    return get_object_or_404(found, pk=source)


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
    if text := checked(request.GET.get("q", ""), str).strip().casefold():
        described = found.values_list("pk", "title", "origin", "translator")
        found = found.filter(
            pk__in=[it[0] for it in described if text in "\n".join(it[1:]).casefold()]
        )
    context = {
        "page": Paginator(found, PAGE).get_page(request.GET.get("page")),
        "filters": filters,
        "any": every.exists(),
        "busy": jobs.is_busy(project),
        "languages": project.languages.all(),
        "language_form": forms.LanguageForm(),
    }
    return render(request, "parallel/catalogue.html", context)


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
    return render(request, "parallel/add.html", context)


@requires(Role.MANAGER)
@require_POST
def name_language(request: Request) -> HttpResponse:
    if (form := forms.LanguageForm(request.POST)).is_valid():
        language = catalogue.language(request.project, form.cleaned_data["code"])
        language.name = form.cleaned_data["name"]
        language.save(update_fields=["name"])
    for errors in form.errors.values():
        messages.error(request, str(errors[0]))
    return redirect("catalogue", request.project.pk)


@requires(Role.MANAGER)
def describe(request: Request, source: int) -> HttpResponse:
    project, found = request.project, source_of(request, source)
    form = forms.DescriptionForm(request.POST or None, initial=found.state())
    if form.is_valid():
        (version,) = integers(request.POST.get("version", ""), 1)
        values = form.cleaned_data | {"title": form.cleaned_data["title"] or found.title}

        def edit(recorder: history.Recorder) -> None:
            found.refresh_from_db()
            history.expect(found, version)
            recorder.save(found, **values)

        try:
            _apply(request, edit, "describe_source", found)
            return redirect("source", project.pk, found.pk)
        except history.Conflict as conflict:  # What was typed stays, to be sent again.
            form.add_error(None, str(conflict))
    context = {"form": form, "source": found} | suggestions(project)
    return render(request, "parallel/describe.html", context)


@requires(Role.MANAGER)
@require_POST
def remove(request: Request, source: int) -> HttpResponse:
    found = source_of(request, source)
    try:
        _apply(request, lambda it: catalogue.remove(it, found), "remove_source", found)
        messages.success(request, _("%s was removed. You can undo that under History.") % found)
    except InputError as error:
        messages.error(request, str(error))
    return redirect("catalogue", request.project.pk)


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


def _apply(request: Request, edit: Any, kind: str, source: Source) -> None:
    history.apply(
        request.project, request.user, edit, screen="catalogue", kind=kind, name=source.title
    )


urlpatterns = [
    path("catalogue/", listing, name="catalogue"),
    path("catalogue/add/", add, name="add-source"),
    path("catalogue/languages/", name_language, name="name-language"),
    path("catalogue/languages/<int:language>/tagger/", bootstrap, name="bootstrap-from-pairs"),
    path("catalogue/<int:source>/describe/", describe, name="describe-source"),
    path("catalogue/<int:source>/remove/", remove, name="remove-source"),
    path("catalogue/<int:source>/tag/", tag, name="tag-source"),
]
