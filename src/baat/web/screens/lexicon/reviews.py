"""What people have confirmed about a project's words, and saving their reviews of the draft."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from functools import partial

from django.db.models import Count, QuerySet, Sum

from baat.corpus import Tagset
from baat.corpus.lexicon import Entry as TagEntry
from baat.errors import without_notes
from baat.formats.lexicons.drafts import Correction
from baat.progress import track
from baat.sharing.dictionary import corrections
from baat.sharing.dictionary.draft import DraftDictionary
from baat.text import fold
from baat.web.core.background import caching
from baat.web.core.changes import history
from baat.web.core.project import corpora, lexicons
from baat.web.core.project.lexicons import Status
from baat.web.models import TAG_LINE, LexiconFile, Project, User, WordReview
from baat.web.screens.lexicon import drafts
from baat.web.screens.lexicon.drafts import StoredDraft

KIND = "review_words"
WORDS_AT_ONCE = 50
"""How many words of a sheet are saved in one transaction. Other people's saves wait for it."""
ByWord = dict[str, list[Correction]]
_slow_sources: caching.BackgroundCache[list[ByWord]] = caching.BackgroundCache()


def present(project: Project) -> QuerySet[WordReview]:
    return project.word_reviews.filter(removed=False)


def tagset_of(project: Project) -> Tagset | None:
    """The tags that a word of the dictionary may have, or None for a project without tags.

    There, a word has the category of its stem. That is free text, and is not in the lexicon.
    """
    return project.tagset if TAG_LINE in project.lines else None


def reviewed_words(project: Project, language: str) -> set[str]:
    rows = present(project).values_list("word", "languages", "omitted")
    return {word for word, languages, omitted in rows if omitted or language in languages}


def corrected(
    project: Project, stored: StoredDraft, words: Collection[str] | None = None
) -> DraftDictionary:
    """The draft with people's corrections, for these folded words or else for all.

    The gold counts least, then the files of the lexicon, its entries, and the reviews. Only the
    whole dictionary uses the held-out sample, because tags that people tick on a page teach the
    tagger.
    """
    entries, reviews = lexicons.accepted(project), present(project)
    gold, *files = _gold_and_files(project, stored.languages[0], may_be_stale=words is not None)
    if not (tagset := tagset_of(project)):
        entries = entries.none()
    if words is not None:
        entries, reviews = entries.filter(word__in=words), reviews.filter(word__in=words)

    def about_words(source: ByWord) -> list[Correction]:
        return [
            row for word in (source if words is None else words) for row in source.get(word, ())
        ]

    tags = [
        Correction(*pair)
        for pair in entries.order_by("word", "-weight", "tag").values_list("word", "tag")
    ]
    accepted = {(row.word, row.tag) for row in tags}

    def with_current_tags(rows: Sequence[Correction]) -> list[Correction]:
        """People may have renamed or removed a tag in the lexicon since."""
        if not tagset:
            return list(rows)
        pairs = zip(fold([row.word for row in rows]), rows, strict=True)
        return [row if (word, row.tag) in accepted else row._replace(tag="") for word, row in pairs]

    reviewed = with_current_tags([row for review in reviews for row in review.corrections])
    by_word = corrections.by_word(reviewed)
    # A tag that was added to the lexicon after a review gives the word a further sense.
    for word, rows in corrections.by_word(tags).items():
        senses = by_word.get(word, [])
        if senses and not senses[0].omitted:
            reviewed += [row for row in rows if row.tag not in {sense.tag for sense in senses}]
    guessed = stored.entries
    sources = [
        _held_out_gold(project, stored.languages[0]) if words is None else [],
        about_words(gold),
        *map(with_current_tags, map(about_words, files)),
        [row for row in tags if row.word in guessed or corrections.is_word(row.word)],
        reviewed,
    ]
    chosen = guessed.values() if words is None else [guessed[w] for w in words if w in guessed]
    return DraftDictionary(list(chosen), stored.languages).with_corrections(*sources)


def _held_out_gold(project: Project, language: str) -> list[Correction]:
    layer = project.tagset.layer
    sample = project.sentences.filter(corpora.is_gold(project), held_out=True)
    with without_notes():
        gold = corpora.corpus_of(sample, layer)
        return corrections.from_gold(gold, layer, project.tokeniser, language)


def _gold_and_files(project: Project, language: str, *, may_be_stale: bool) -> list[ByWord]:
    """These are slow to read. So a page may show an earlier version, but a download may not."""
    files = lexicons.files(project, LexiconFile.Kind.LEXICON).filter(removed=False)
    gold = project.sentences.filter(corpora.is_gold(project)) | project.partly_tagged
    tags = project.tagset_json, TAG_LINE in project.lines
    key = project.pk, project.created, language, tags, tuple(files)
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
            corrections.from_lexicon(file.path, tagset_of(project), language)
            for file in files
            if file.file and file.path.exists()
        ]
    return list(map(corrections.by_word, sources))


def save(
    project: Project, recorder: history.Recorder, word: str, senses: Sequence[Correction]
) -> None:
    """Save what a person says about a folded word. Earlier glosses in other languages are kept."""
    row = present(project).filter(word=word).first() or WordReview(project=project, word=word)
    kept = [sense for sense in senses if not sense.omitted]
    if not kept:
        recorder.save(row, omitted=True)
        return
    earlier = list(map(Correction.from_state, row.senses))
    kept = [_with_earlier(sense, _earlier_sense(sense, kept, earlier)) for sense in kept]
    recorder.save(row, senses=[sense.state() for sense in kept], omitted=False)
    tags = dict.fromkeys(sense.tag for sense in kept if sense.tag)
    if tagset_of(project) and (tags or any(sense.has_no_tag for sense in kept)):
        _save_tags(project, recorder, word, tags)


def _earlier_sense(
    sense: Correction, senses: Sequence[Correction], earlier: Sequence[Correction]
) -> Correction:
    """The earlier sense with the same tag, or else one whose tag none of the ``senses`` has."""
    by_tag = {old.shown_tag: old for old in earlier}
    tags = {new.shown_tag for new in senses}
    retagged = (old for tag, old in by_tag.items() if tag not in tags)
    return by_tag.get(sense.shown_tag) or next(retagged, Correction(sense.word))


def _with_earlier(sense: Correction, old: Correction) -> Correction:
    """Fill the gaps in a new sense from the earlier one."""
    says_tag = sense.shown_tag or sense.has_no_tag
    is_spelled_as_before = fold([sense.lemma]) == fold([sense.word])
    return sense._replace(
        tag=sense.tag if says_tag else old.tag,
        lemma=sense.lemma or old.lemma,
        spelling=sense.spelling or ("" if is_spelled_as_before else old.spelling),
        glosses={**old.glosses, **sense.glosses},
        example=sense.example or old.example,
    )


def import_sheet(project: Project, user: User, rows: Sequence[Correction]) -> int:
    """Save the corrections of a sheet as reviews. Return the number of words that they change."""
    before = corrected(project, drafts.latest(project) or StoredDraft([], ["en"], [], {}))
    after = before.with_corrections(rows)
    old, new = corrections.by_word(before.entries), corrections.by_word(after.entries)
    # A sheet also repeats what was already confirmed when it was downloaded.
    omitted = set(fold(after.omitted)) - set(fold(before.omitted))
    by_word = corrections.by_word(rows)
    words = [word for word in by_word if old.get(word) != new.get(word) or word in omitted]
    change = None
    for start in track(range(0, len(words), WORDS_AT_ONCE), "Saving"):

        def edit(recorder: history.Recorder, start: int = start) -> None:
            for word in words[start : start + WORDS_AT_ONCE]:
                save(project, recorder, word, by_word[word])

        if change:
            history.extend(change, edit)
        else:
            change = history.apply(project, user, edit, screen=lexicons.SCREEN, kind=KIND)
    return len(words)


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
