"""Finding patterns, counting them, and tagging what was found."""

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

from baat.errors import InputError
from baat.web.core.pages import actions
from baat.web.core.pages.access import Request, checked, malformed, requires
from baat.web.core.pages.languages import translated
from baat.web.core.pages.words import CONTEXT, SeenWord, TokenRef, described, in_context
from baat.web.core.project import taggers
from baat.web.core.project.editing import Editor
from baat.web.models import Role
from baat.web.screens.search import concordance
from baat.web.screens.search.concordance import Found

PAGE, PREVIEWED = 50, 300


@requires(Role.VIEWER)
@require_GET
def search(request: Request) -> HttpResponse:
    project, asked = request.project, request.GET
    pattern, has_tagger = checked(asked.get("q", ""), str).strip(), bool(project.tagger)
    context: dict[str, Any] = {
        "pattern": pattern,
        "has_tagger": has_tagger,
        "tagger_status": taggers.status(project),
        "suggested": has_tagger and asked.get("tags") != "reviewed",
        "by": asked.get("by", ""),
        "tags": described(project.tagset),
        **actions.reversible(request, "search"),
    }
    try:
        if not pattern:
            concordance.prepare(project)
        elif found := concordance.find(project, pattern, suggested=context["suggested"]):
            hints = [translated(hint) for hint in found.matches.hints]
            context |= {"count": len(found.matches), "hints": hints}
            context |= _results(request, found)
        else:
            context["preparing"] = True
    except InputError as error:
        context["error"] = translated(error)
    response = render(request, "search/search.html", context)
    if "preparing" in context:
        response["Refresh"] = "1"
    return response


def _results(request: Request, found: Found) -> dict[str, Any]:
    asked, matches = request.GET, found.matches
    if asked.get("tag") and request.role >= Role.ANNOTATOR:
        return _preview(Editor.of(request, "search"), found, asked["tag"])
    if by := asked.get("by"):
        counts = matches.frequencies(by)
        page = Paginator(counts, PAGE).get_page(asked.get("page"))
        return {"page": page, "counts": list(page), "most": counts[0][1] if counts else 0}
    numbers = Paginator(range(len(matches)), PAGE).get_page(asked.get("page"))
    shown = slice((numbers.number - 1) * PAGE, numbers.number * PAGE)
    tags, lines = matches.corpus.layer(request.project.tagset.layer), []
    spans = zip(matches.starts[shown].tolist(), matches.stops[shown].tolist(), strict=True)
    for line, span in zip(matches.concordance(CONTEXT, shown), spans, strict=True):
        marks = [(tags[word], not found.given[word]) for word in range(*span) if tags[word]]
        lines.append(line._asdict() | {"id": found.ids[line.sentence - 1].item(), "tags": marks})
    return {"page": numbers, "lines": lines}


def _preview(editor: Editor, found: Found, typed: str) -> dict[str, Any]:
    """The first words that would change. Once they have, the same search brings the next."""
    tag, corpus, words = editor.valid(typed), found.matches.corpus, found.matches.words
    words, matched = words[~found.blind[words]], len(words)
    unlisted = {"blind": matched - len(words)}
    words = words[found.given.take(words).where(tag.__ne__)]
    unlisted["same"] = matched - unlisted["blind"] - len(words)
    first = words[:PREVIEWED]
    numbers = np.searchsorted(corpus.offsets, first, "right") - 1
    places = found.ids[numbers].tolist(), (first - corpus.offsets[numbers]).tolist()
    spots = list(map(TokenRef, *places, corpus.forms.take(first).tolist()))
    rows = editor.project.sentences.in_bulk({spot.sentence for spot in spots})
    allowed = {it.sentence.pk for it in editor.sheets(rows.values()) if editor.may_edit(it)}
    lines = []
    for spot in spots:
        if spot.sentence in allowed and spot.within(sentence := rows[spot.sentence].words):
            seen = SeenWord.at(spot.sentence, sentence, spot.word)
            facts = {"id": spot.sentence, "seen": json.dumps(seen._asdict()), "given": seen.tag}
            lines.append(in_context(sentence, spot.word) | facts)
    return {"new_tag": tag, "lines": lines, "left": len(words) - len(lines)} | unlisted


@requires(Role.ANNOTATOR)
@require_POST
def edit(request: Request) -> HttpResponse:
    """Tag the words that were ticked in a preview."""
    editor, posted = Editor.of(request, "search"), request.POST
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
