"""The Lexicon's tab for the draft dictionary: reviewing its words, and downloading it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count, takewhile
from typing import Any, NamedTuple

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from baat.annotation.editing import MAX_FORM
from baat.errors import InputError
from baat.formats.bitexts.units import language_code
from baat.formats.lexicons.drafts import Correction, split_glosses
from baat.sharing.dictionary.corrections import by_word
from baat.sharing.dictionary.entries import Entry
from baat.sharing.dictionary.wording import language_name
from baat.text import fold, has_letters
from baat.web.core.background import jobs
from baat.web.core.changes import history
from baat.web.core.pages import uploads
from baat.web.core.pages.access import Request, checked, integers, malformed, requires
from baat.web.core.pages.languages import translated
from baat.web.core.pages.words import describe_tags
from baat.web.core.project.editing import Editor
from baat.web.core.project.lexicons import SCREEN
from baat.web.core.project.visibility import Visibility
from baat.web.models import Project, Role
from baat.web.screens.lexicon import drafts, reviews
from baat.web.screens.lexicon.drafts import StoredDraft
from baat.web.screens.lexicon.tabs import render_tab

PAGE_SIZE = 20
MAX_FIELD = 500
"""The most characters in the glosses of a word."""
FORMATS = ("html", "docx", "xlsx", "lift")


class Fields(NamedTuple):
    """The text in the fields of one sense of a word."""

    tags: str
    lemma: str
    gloss: str

    @staticmethod
    def posted(form: QueryDict, prefix: str) -> "Fields":
        texts = (checked(form.get(f"{prefix}-{name}", ""), str) for name in Fields._fields)
        return Fields(*(" ".join(text.split()) for text in texts))


def _is_blind(request: Request) -> bool:
    """The dictionary shows the tags of words, which a blind batch hides."""
    return Visibility(Editor.of(request)).blind_sentences().exists()


@requires(Role.VIEWER)
@require_GET
def words(request: Request) -> HttpResponse:
    """List the words, the commonest first. ``q`` searches, and ``reviewed`` lists those words."""
    project = request.project
    is_blind = _is_blind(request)
    stored = None if is_blind else drafts.latest(project)
    if not stored:
        return render_tab(request, "dictionary", blind=is_blind, has_tagger=project.latest_model)
    languages = stored.glossed_languages
    asked = request.GET.get("gloss") or get_language()
    language = asked if asked in languages else languages[0]
    reviewed = reviews.reviewed_words(project, language)
    typed = checked(request.GET.get("q", ""), str).strip()
    all_words = [*stored.entries, *sorted(reviewed - stored.entries.keys())]
    if typed:
        listed = _matching(all_words, fold([typed])[0])
    else:
        listed = [word for word in all_words if (word in reviewed) == ("reviewed" in request.GET)]
    page = Paginator(listed, PAGE_SIZE).get_page(request.GET.get("page"))
    return render_tab(
        request,
        "dictionary",
        page=page,
        rows=_rows(project, stored, list(page), language, typed),
        typed=typed,
        language=language,
        languages=[(name, language_name(name, get_language())) for name in languages],
        reviewed=len(reviewed),
        waiting=len(all_words) - len(reviewed),
        tags=describe_tags(project.tagset) if reviews.tagset_of(project) else [],
    )


def _matching(all_words: Sequence[str], query: str) -> list[str]:
    """The word itself comes first, even if no text has it. So people can add it."""
    is_word = has_letters(query) and len(query) <= MAX_FORM
    others = [word for word in all_words if query in word and word != query]
    return [query, *others] if is_word else others


def _rows(
    project: Project, stored: StoredDraft, listed: list[str], language: str, typed: str
) -> list[dict[str, Any]]:
    found = by_word(reviews.corrected(project, stored, listed).entries)
    saved = {row.word: row for row in reviews.present(project).filter(word__in=listed)}
    rows = []
    for word in listed:
        new = Entry(typed if fold([typed]) == [word] else word)
        # A word that was left out is shown with its guesses, so that people can bring it back.
        entries = found.get(word, [stored.entries.get(word, new)])
        entry = entries[0]
        example = entry.examples[0] if entry.examples else None
        guessed_confidence = language not in entry.confirmed and entry.confidence(language)
        rows.append(
            {
                "entry": entry,
                "senses": [
                    (entry, Fields(entry.tag, entry.lemma, entry.gloss(language)))
                    for entry in entries
                ],
                "confidence": round(100 * (guessed_confidence or 0)),
                "example": example,
                "translation": example and example.translations.get(language, ""),
                "review": saved.get(word),
            }
        )
    return rows


@requires(Role.ANNOTATOR)
@require_POST
def review(request: Request) -> HttpResponse:
    """Save the words that were marked or changed.

    The field ``3-word`` has the fourth word, and ``3-0-gloss`` the glosses of its first sense.
    """
    project = request.project
    form = request.POST
    language = language_code(checked(form.get("language", ""), str)).lower()
    decided = {
        number: senses
        for number in range(PAGE_SIZE)
        if (senses := _senses(request, number, language))
    }
    if not decided:
        raise InputError(_("Mark or correct some words first."))

    def edit(recorder: history.Recorder) -> None:
        for number, senses in decided.items():
            (word,) = fold([senses[0].word])
            row = reviews.present(project).filter(word=word).first()
            (version,) = integers(form.get(f"{number}-version", ""), 1)
            if row and row.version != version:
                glosses = (
                    text for old in row.corrections for text in old.glosses.get(language, ())
                )
                override = {f"{number}-version": str(row.version)}
                raise history.Conflict(row, current=", ".join(glosses), override=override)
            reviews.save(project, recorder, word, senses)
        messages.success(request, _("Words saved: %d.") % len(decided))

    history.record(request, edit, screen=SCREEN, kind=reviews.KIND)
    return redirect(f"{reverse('dictionary', args=[project.pk])}?{request.GET.urlencode()}")


def _senses(request: Request, number: int, language: str) -> list[Correction]:
    """What the person said about a word of the page. It is empty if they did not touch the word."""
    form = request.POST
    prefixes = takewhile(lambda name: f"{name}-tags" in form, (f"{number}-{n}" for n in count()))
    lines = [(Fields.posted(form, name), Fields.posted(form, f"{name}-was")) for name in prefixes]
    choice = form.get(f"{number}-choice", "")
    if not choice and all(fields == was for fields, was in lines):
        return []
    word = checked(form.get(f"{number}-word", ""), str)
    if not 0 < len(word) <= MAX_FORM or not lines:
        raise malformed()
    if choice == "omit":
        return [Correction(word, omitted=True)]
    senses = []
    # A sense whose tag and glosses were both deleted is removed, unless no other is left.
    for fields, was in [line for line in lines if line[0].tags or line[0].gloss] or lines[:1]:
        if len(fields.lemma) > MAX_FORM or len(fields.gloss) > MAX_FIELD:
            raise InputError(_("The headword or the glosses of %s are too long.") % word)
        # A word whose headword was deleted is its own headword.
        lemma = fields.lemma or (word if was.lemma else "")
        glosses = {language: split_glosses(fields.gloss)}
        for tag in _tags(request, fields.tags) or [""]:
            senses.append(
                Correction(word, tag, lemma, glosses, has_no_tag=bool(was.tags and not tag))
            )
    return senses


def _tags(request: Request, typed: str) -> list[str]:
    if not reviews.tagset_of(request.project):
        return list(dict.fromkeys(typed[:MAX_FORM].replace(",", " ").split()))
    is_one_tag = request.project.tagset.resolve(typed[:MAX_FORM])
    parts = [typed] if is_one_tag else typed.replace(",", " ").split()
    return list(dict.fromkeys(map(Editor.of(request).resolve_tag, parts)))


@requires(Role.ANNOTATOR)
@require_POST
def draft_again(request: Request) -> HttpResponse:
    jobs.enqueue(request.project, drafts.TASK)
    return redirect("dictionary", request.project.pk)


@requires(Role.VIEWER)
@require_GET
def download(request: Request) -> HttpResponse:
    """Download the dictionary in a ``format``. ``language`` names the language of its words."""
    project = request.project
    format = request.GET.get("format", "html")
    if format not in FORMATS:
        raise malformed()
    stored = None if _is_blind(request) else drafts.latest(project)
    if not stored:
        return redirect("dictionary", project.pk)  # That page gives the reason.
    try:
        code = language_code(checked(request.GET.get("language", ""), str).strip() or "und")
    except InputError as error:
        messages.error(request, translated(error))
        return redirect("dictionary", project.pk)
    whole = reviews.corrected(project, stored).with_first_language(request.GET.get("gloss", ""))
    whole = replace(whole, title=project.name, alphabet=project.alphabet, language=code)
    name = f"dictionary.{format}"
    headers = uploads.attachment(f"{project.name}-{name}")
    content = uploads.written(name, whole.save)
    return HttpResponse(content, "application/octet-stream", headers=headers)
