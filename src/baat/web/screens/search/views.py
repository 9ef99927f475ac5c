"""The Search screen: finding patterns, counting the matches, and tagging them together."""

import json
from typing import Any

import numpy as np
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.translation import ngettext
from django.views.decorators.http import require_GET, require_POST

from baat.array_types import Array
from baat.corpus.morphemes import GLOSSES, LEMMA, SEGMENTS
from baat.errors import InputError
from baat.web.core.pages import actions, counts
from baat.web.core.pages.access import Request, checked, malformed, requires
from baat.web.core.pages.languages import translated
from baat.web.core.pages.words import CONTEXT, SeenWord, TokenRef, describe_tags, in_context
from baat.web.core.project import taggers
from baat.web.core.project.editing import Editor
from baat.web.models import Role
from baat.web.screens.search import concordance
from baat.web.screens.search.concordance import SearchResult

PAGE_SIZE = 50
MAX_PREVIEWED = 300
"""The most words that one preview offers for tagging."""


@requires(Role.VIEWER)
@require_GET
def search(request: Request) -> HttpResponse:
    project = request.project
    query = request.GET
    pattern = checked(query.get("q", ""), str).strip()
    has_tagger = bool(project.tagger)
    context: dict[str, Any] = {
        "pattern": pattern,
        "has_tagger": has_tagger,
        "tagger_status": taggers.status(project),
        "suggested": has_tagger and query.get("tags") != "reviewed",
        "by": query.get("by", ""),
        "per": "document" if query.get("per") else "",
        "has_subtags": bool(project.tagset.subtags),
        "tags": describe_tags(project.tagset),
        **actions.reversible(request, "search"),
    }
    try:
        if not pattern:
            concordance.prepare(project)
        elif result := concordance.find(project, pattern, suggested=context["suggested"]):
            hints = [translated(hint) for hint in result.matches.hints]
            context |= {"count": len(result.matches), "hints": hints}
            context |= _results(request, result)
        else:
            context["preparing"] = True
    except InputError as error:
        context["error"] = translated(error)
    response = render(request, "search/search.html", context)
    if "preparing" in context:
        response["Refresh"] = "1"
    return response


def _results(request: Request, result: SearchResult) -> dict[str, Any]:
    """The matches as a preview of a new tag, as a frequency list, or as a concordance."""
    query = request.GET
    matches = result.matches
    if query.get("tag") and request.role >= Role.ANNOTATOR:
        return _preview(Editor.of(request, "search"), result, query["tag"])
    if query.get("by") or query.get("per"):
        documents = (
            concordance.document_names(request.project, result) if query.get("per") else None
        )
        return counts.counts_page(request, matches, documents)
    match_page = Paginator(range(len(matches)), PAGE_SIZE).get_page(query.get("page"))
    shown = slice((match_page.number - 1) * PAGE_SIZE, match_page.number * PAGE_SIZE)
    tags = matches.corpus.layer(request.project.tagset.layer)
    shown_lines = [line for line in (SEGMENTS, GLOSSES, LEMMA) if line in request.project.lines]
    interlinear = list(map(matches.corpus.layer, shown_lines))
    lines = []
    spans = zip(matches.starts[shown].tolist(), matches.stops[shown].tolist(), strict=True)
    for line, span in zip(matches.concordance(CONTEXT, shown), spans, strict=True):
        match_tags = [
            (tags[word], not result.people_tags[word]) for word in range(*span) if tags[word]
        ]
        analyses = [" ".join(layer[word] for word in range(*span)).strip() for layer in interlinear]
        details = {"tags": match_tags, "analyses": list(filter(None, analyses))}
        lines.append(line._asdict() | details | {"id": result.ids[line.sentence - 1].item()})
    return {"page": match_page, "lines": lines}


def _preview(editor: Editor, result: SearchResult, typed: str) -> dict[str, Any]:
    """List the first matched words that would get the typed tag.

    Words that already have it are left out. So after an edit, the same search lists the next ones.
    """
    tag = editor.resolve_tag(typed)
    matched = result.matches.words
    visible = matched[~result.blind[matched]]
    to_change = visible[result.people_tags.take(visible).where(tag.__ne__)]
    references = _references(result, to_change[:MAX_PREVIEWED])
    rows = editor.project.sentences.in_bulk({reference.sentence for reference in references})
    views = editor.views_of(rows.values())
    editable = {view.sentence.pk: view.sentence.words for view in views if editor.may_edit(view)}
    lines = []
    for reference in references:
        words = editable.get(reference.sentence, [])
        if reference.within(words):
            seen = SeenWord.at(reference.sentence, words, reference.word)
            details = {"id": seen.sentence, "seen": json.dumps(seen._asdict()), "given": seen.tag}
            lines.append(in_context(words, reference.word) | details)
    return {
        "new_tag": tag,
        "lines": lines,
        "left": len(to_change) - len(lines),
        "blind": len(matched) - len(visible),
        "same": len(visible) - len(to_change),
    }


def _references(result: SearchResult, words: Array) -> list[TokenRef]:
    """Convert indices of words in the searched corpus to references into the database."""
    corpus = result.matches.corpus
    sentences = np.searchsorted(corpus.offsets, words, "right") - 1
    ids = result.ids[sentences].tolist()
    indices = (words - corpus.offsets[sentences]).tolist()
    return list(map(TokenRef, ids, indices, corpus.forms.take(words).tolist()))


@requires(Role.ANNOTATOR)
@require_POST
def edit(request: Request) -> HttpResponse:
    """Tag the words that were ticked in a preview."""
    editor = Editor.of(request, "search")
    posted = request.POST
    try:
        words = [SeenWord.of(json.loads(word)) for word in posted.getlist("words")]
    except (ValueError, RecursionError):
        raise malformed() from None
    editor.tag(words, checked(posted.get("tag", ""), str), "bulk_edit")
    done = ngettext("%d word was tagged.", "%d words were tagged.", len(words))
    messages.success(request, done % len(words))
    return redirect(f"{reverse('search', args=[editor.project.pk])}?{request.GET.urlencode()}")


urlpatterns = [
    path("search/", search, name="search"),
    path("search/edit/", edit, name="search-edit"),
]
