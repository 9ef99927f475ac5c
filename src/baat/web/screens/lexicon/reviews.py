"""What people have confirmed about a project's words, and saving their reviews of the draft."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from django.db.models import Count, QuerySet, Sum

from baat.corpus.lexicon import Entry as TagEntry
from baat.errors import without_notes
from baat.formats.lexicons.drafts import Correction
from baat.sharing.dictionary import corrections
from baat.sharing.dictionary.draft import DraftDictionary
from baat.text import fold
from baat.web.core.background import caching
from baat.web.core.changes import history
from baat.web.core.project import corpora, lexicons
from baat.web.core.project.lexicons import Status
from baat.web.models import LexiconFile, Project, WordReview
from baat.web.screens.lexicon.drafts import StoredDraft

ByWord = dict[str, list[Correction]]
_slow_sources: caching.BackgroundCache[list[ByWord]] = caching.BackgroundCache()


class Decision(NamedTuple):
    """What a person says about a folded word. The glosses are in one language."""

    word: str
    tags: Sequence[str]
    lemma: str
    glosses: Sequence[str]
    omitted: bool


def present(project: Project) -> QuerySet[WordReview]:
    return project.word_reviews.filter(removed=False)


def reviewed_words(project: Project, language: str) -> set[str]:
    rows = present(project).values_list("word", "languages", "omitted")
    return {word for word, languages, omitted in rows if omitted or language in languages}


def corrected(
    project: Project, stored: StoredDraft, words: Collection[str] | None = None
) -> DraftDictionary:
    """The draft with people's corrections, for these folded words or else for all.

    The gold counts least, then the files of the lexicon, its entries, and the reviews.
    """
    entries, reviews = lexicons.accepted(project), present(project)
    gold, *files = _gold_and_files(project, stored.languages[0], may_be_stale=words is not None)
    if words is not None:
        entries, reviews = entries.filter(word__in=words), reviews.filter(word__in=words)

    def about_words(source: ByWord) -> list[Correction]:
        return [
            row for word in (source if words is None else words) for row in source.get(word, ())
        ]

    tags = list(entries.order_by("word", "-weight", "tag").values_list("word", "tag"))
    accepted = set(tags)
    sources = [about_words(gold)]
    for rows in map(about_words, files):
        # People may have renamed or removed a tag since the file was imported.
        pairs = zip(fold([row.word for row in rows]), rows, strict=True)
        sources.append(
            [r if (word, r.tag) in accepted else r._replace(tag="") for word, r in pairs]
        )
    # A word that a sheet leaves out may still have tags in the lexicon.
    omitted = set(fold([row.word for source in sources for row in source if row.omitted]))
    omitted -= {row.word for row in reviews}
    sources.append([Correction(word, tag) for word, tag in tags if word not in omitted])
    sources.append(
        [Correction(row.word, "", row.lemma, row.glosses, omitted=row.omitted) for row in reviews]
    )
    guessed = stored.entries
    chosen = guessed.values() if words is None else [guessed[w] for w in words if w in guessed]
    return DraftDictionary(list(chosen), stored.languages).with_corrections(*sources)


def _gold_and_files(project: Project, language: str, *, may_be_stale: bool) -> list[ByWord]:
    """These are slow to read. So a page may show an earlier version, but a download may not."""
    files = lexicons.files(project, LexiconFile.Kind.LEXICON).filter(removed=False)
    gold = project.sentences.filter(corpora.is_gold(project)) | project.partly_tagged
    key = project.pk, project.created, language, project.tagset_json, tuple(files)
    version: Hashable = tuple(gold.aggregate(Count("pk"), Sum("pk"), Sum("version")).values())
    make = partial(_read_gold_and_files, project, list(files), language)
    if may_be_stale:
        return _slow_sources.get(key, version, make, None) or []
    return _slow_sources.latest(key, version, make)


def _read_gold_and_files(project: Project, files: list[LexiconFile], language: str) -> list[ByWord]:
    with without_notes():
        gold = corpora.gold(project)
        sources = [corrections.from_gold(gold, project.tagset.layer, project.tokeniser, language)]
        sources += [
            corrections.from_lexicon(file.path, project.tagset, language, checks_tags=False)
            for file in files
            if file.file and file.path.exists()
        ]
    return list(map(corrections.by_word, sources))


def save(
    project: Project,
    recorder: history.Recorder,
    row: WordReview,
    decision: Decision,
    language: str,
    *,
    keeps_glosses: bool,
) -> None:
    """Save a decision. With ``keeps_glosses``, the word's confirmed glosses stay as they are."""
    if decision.omitted:
        recorder.save(row, omitted=True)
        return
    glosses = {} if keeps_glosses else {language: list(decision.glosses)}
    recorder.save(
        row,
        lemma=decision.lemma,
        glosses=row.glosses | glosses,
        languages=sorted({*row.languages, language}),
        omitted=False,
    )
    if decision.tags:
        _save_tags(project, recorder, decision.word, decision.tags)


def _save_tags(
    project: Project, recorder: history.Recorder, word: str, tags: Iterable[str]
) -> None:
    """Make these the word's tags in the lexicon, from which the tagger learns them too."""
    old = {row.tag: row.entry for row in lexicons.accepted(project).filter(word=word)}
    for tag in tags:
        if not old.pop(tag, None):
            lexicons.decide(project, recorder, TagEntry(word, tag, kind="example"), Status.ACCEPTED)
    for entry in old.values():
        lexicons.decide(project, recorder, entry, Status.WITHDRAWN)
