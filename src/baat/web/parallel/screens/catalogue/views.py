"""The catalogue screen: listing, adding, describing and removing documents and languages."""

from collections.abc import Iterable
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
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
from baat.web.core.pages.access import Request, checked, integers, query_integer, requires
from baat.web.core.pages.forms import cleaned
from baat.web.models import Project, Role, Tracked
from baat.web.parallel.core import catalogue, forms
from baat.web.parallel.core.catalogue import SCREEN
from baat.web.parallel.core.permissions import source_of
from baat.web.parallel.core.searching import folded
from baat.web.parallel.models import Language, Source

PAGE_SIZE = 50


def suggestions(project: Project) -> dict[str, Any]:
    """Return the values that the form suggests, so that people spell each domain the same way."""
    used = {column: forms.values_of(project, column) for column in ("domain", "genre", "licence")}
    used["licence"] = list(dict.fromkeys([*used["licence"], *licences.COMMON]))
    return {"suggestions": used, "languages": project.languages.all()}


@requires(Role.VIEWER)
@require_GET
def listing(request: Request) -> HttpResponse:
    """List the documents that match the filters in the query string."""
    project = request.project
    filters = _filters(request)
    page = Paginator(_matching_sources(request, filters), PAGE_SIZE).get_page(
        request.GET.get("page")
    )
    sizes = catalogue.sentence_counts(list(page))
    context = {
        "page": page,
        "rows": [(source, sizes.get(source.pk, 0)) for source in page],
        "filters": filters,
        "any": catalogue.sources(project).exists(),
        "busy": jobs.is_busy(project),
        "languages": project.languages.all(),
        "language_form": forms.LanguageForm(),
        **actions.reversible(request, SCREEN),
    }
    return render(request, "catalogue/catalogue.html", context)


def _filters(request: Request) -> list[dict[str, Any]]:
    """Return the name, label, choices and chosen value of each filter above the list."""
    project = request.project

    def choices_of(column: str, empty_label: Any) -> list[tuple[str, Any]]:
        values = forms.values_of(project, column)
        return [(value or forms.NONE, value or empty_label) for value in values]

    languages = [(language.code, language) for language in project.languages.all()]
    filters = []
    for name, label, choices in (
        ("language", _("Language"), languages),
        ("domain", _("Domain"), choices_of("domain", _("No domain"))),
        ("genre", _("Genre"), choices_of("genre", _("No genre"))),
        ("status", _("Status"), Source.Status.choices),
        ("licence", _("Licence"), choices_of("licence", _("Unknown"))),
    ):
        value = checked(request.GET.get(name, ""), str)
        filters.append({"name": name, "label": label, "choices": choices, "value": value})
    return filters


def _matching_sources(request: Request, filters: list[dict[str, Any]]) -> QuerySet[Source]:
    """Return the documents that match the filters and the search text, newest first."""
    sources = catalogue.sources(request.project).select_related("language", "target")
    for chosen in filters:
        name, value = chosen["name"], chosen["value"]
        if value and name == "language":
            sources = sources.filter(Q(language__code=value) | Q(target__code=value))
        elif value:
            sources = sources.filter(**{name: "" if value == forms.NONE else value})
    if request.GET.get("ocr"):
        sources = sources.filter(ocr=True)
    if text := folded(checked(request.GET.get("q", ""), str).strip()):
        descriptions = sources.values_list("pk", "title", "origin", "translator")
        ids = [pk for pk, *fields in descriptions if text in folded("\n".join(fields))]
        sources = sources.filter(pk__in=ids)
    return sources.order_by("-pk")


@requires(Role.MANAGER)
def add(request: Request) -> HttpResponse:
    """Upload documents, or sentence pairs if the query string has ``pairs=1``."""
    project = request.project
    pairs = bool(query_integer(request, "pairs"))
    form_class = forms.PairsForm if pairs else forms.DocumentsForm
    form = form_class(initial={"status": Source.Status.DONE} if pairs else {})
    if request.method == "POST" and (form := form_class(request.POST, request.FILES)).is_valid():
        values = dict(form.cleaned_data)
        files = values.pop("uploads")
        second = values.pop("second", [])
        values["language"] = catalogue.language(project, values["language"])
        if pairs:
            values["target"] = catalogue.language(project, values["target"])
        if len(files) > 1:  # Each document then gets the name of its file as its title.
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
    project = request.project
    values = cleaned(forms.LanguageForm(request.POST))

    def edit(recorder: history.Recorder) -> None:
        language = project.languages.filter(code=values["code"]).first() or Language(
            project=project
        )
        recorder.save(language, code=values["code"], name=values["name"] or language.name)

    history.record(request, edit, screen=SCREEN, kind="edit_language", name=values["code"])
    return redirect("catalogue", project.pk)


@requires(Role.MANAGER)
def correct_language(request: Request, language: int) -> HttpResponse:
    """Change the code or the name of a language."""
    project = request.project
    row = get_object_or_404(request.project.languages, pk=language)
    if request.method != "POST":
        context = {"form": forms.LanguageForm(initial=row.state()), "row": row}
        return render(request, "catalogue/language.html", context)
    values = cleaned(forms.LanguageForm(request.POST))

    def edit(recorder: history.Recorder) -> None:
        _expect_unchanged(request, row, ("code", "name"))
        if project.languages.filter(code=values["code"]).exclude(pk=row.pk).exists():
            message = _(
                "The project already has the language %(new)s. Give the documents in %(old)s that "
                "language in their descriptions, and then remove %(old)s."
            )
            raise InputError(message % {"new": values["code"], "old": row.code})
        recorder.save(row, **values)

    history.record(request, edit, screen=SCREEN, kind="edit_language", name=row.code)
    return redirect("catalogue", project.pk)


@requires(Role.MANAGER)
@require_POST
def remove_language(request: Request, language: int) -> HttpResponse:
    languages = Language.objects.filter(project=request.project)
    actions.set_removed(request, languages, language, screen=SCREEN, kind="remove_language")
    return redirect("catalogue", request.project.pk)


@requires(Role.MANAGER)
def describe(request: Request, source: int) -> HttpResponse:
    """Edit the metadata and the languages of a document."""
    project = request.project
    document = source_of(request, source)
    if request.method != "POST":
        context = {"form": forms.CorrectionForm(document), "source": document} | suggestions(
            project
        )
        return render(request, "catalogue/describe.html", context)
    submitted = cleaned(forms.CorrectionForm(document, request.POST))

    def edit(recorder: history.Recorder) -> None:
        _expect_unchanged(request, document, forms.DescriptionForm.base_fields)
        values = submitted | {"title": submitted["title"] or document.title}
        for side in "language", "target":
            if code := values.pop(side, ""):
                values[f"{side}_id"] = catalogue.language(project, code).pk
        recorder.save(document, **values)
        if document.language_id == document.target_id:
            raise InputError(_("Choose two different languages."))

    history.record(request, edit, screen=SCREEN, kind="describe_source", name=document.title)
    return redirect("source", project.pk, document.pk)


@requires(Role.MANAGER)
@require_POST
def remove(request: Request, source: int) -> HttpResponse:
    """Remove a document. This also hides its alignments, tasks and pairs."""
    ready = request.project.sources.filter(ready=True)
    actions.set_removed(request, ready, source, screen=SCREEN, kind="remove_source")
    return redirect("catalogue", request.project.pk)


def _expect_unchanged(request: Request, row: Tracked, field_names: Iterable[str]) -> None:
    """Refuse a form that was filled in before somebody else changed the row."""
    row.refresh_from_db()
    (version,) = integers(request.POST.get("version", ""), 1)
    current = " · ".join(filter(None, (getattr(row, name) for name in field_names)))
    history.expect_version(row, version, current=current, override={"version": row.version})


@requires(Role.MANAGER)
@require_POST
def tag(request: Request, source: int) -> HttpResponse:
    """Copy a document into the project's texts to tag."""
    language = get_object_or_404(request.project.languages, pk=query_integer(request, "language"))
    catalogue.send_to_tagging(source_of(request, source), language, request.user)
    return redirect("documents", request.project.pk)


@requires(Role.MANAGER)
@require_POST
def bootstrap(request: Request, language: int) -> HttpResponse:
    """Start a job that makes a first tagger from the sentence pairs of a language."""
    row = get_object_or_404(request.project.languages, pk=language)
    jobs.enqueue(request.project, "bootstrap_from_pairs", str(row), language=language)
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
