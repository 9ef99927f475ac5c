"""A project's spelling checker. The Download screen makes it, and proofreading uses it too."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from baat.corpus import Corpus, Lexicon
from baat.errors import InputError
from baat.messages import Message
from baat.sharing.speller.building import speller
from baat.sharing.speller.saving import Speller, bcp47
from baat.storage import container
from baat.text import fold
from baat.web.core.project import corpora, lexicons
from baat.web.models import Project
from baat.web.parallel.core import catalogue
from baat.web.parallel.models import Language, Source
from baat.web.workspace import Workspace

KIND = "spelling checker"


def make(
    project: Project,
    language: str,
    documents: Sequence[int],
    sources: Sequence[int],
    accept: Sequence[str],
    reject: Sequence[str],
) -> None:
    """Make and store the checker. ``documents`` are texts to tag, and not in the catalogue."""
    sentences = project.sentences.filter(document__in=documents)
    texts = [corpora.corpus_of(sentences, project.tagset.layer)] if sentences.exists() else []
    texts += [_text(row, language) for row in catalogue.sources(project).filter(pk__in=sources)]
    checker = speller(
        texts,
        lexicon=_lexicon(project),
        affixes=lexicons.affixes(project),
        accept=accept,
        reject=reject,
        language=language,
        letters=project.marks,
    )
    container.save(_path(project), KIND, checker.state())


def of_project(project: Project) -> Speller | None:
    path = _path(project)
    return _load(path, path.stat().st_mtime_ns) if path.is_file() else None


def of_language(language: Language) -> Speller | None:
    """The project's checker, if it is for this language of the catalogue."""
    checker = of_project(language.project)
    return checker if checker and _is_same(checker.language or "", language.code) else None


def _lexicon(project: Project) -> Lexicon:
    """The project's lexicon, with the words that people confirmed in its files or its pages."""
    lexicon = lexicons.lexicon(project)
    reviews = list(project.word_reviews.filter(removed=False))
    # A file still has the words that people later left out, or removed from the lexicon.
    declined = lexicons.own(project).filter(status__in=lexicons.DECLINED)
    overruled = set(declined.values_list("word", flat=True)) - set(lexicon.words)
    overruled |= {row.word for row in reviews if row.omitted}
    from_files = lexicons.senses(project)
    words = fold([sense.form for sense in from_files])
    senses = [sense for sense, word in zip(from_files, words, strict=True) if word not in overruled]
    senses += [sense.sense() for row in reviews if not row.omitted for sense in row.corrections]
    return replace(lexicon, senses=senses)


def _text(source: Source, code: str) -> Corpus:
    """A document's sentences in a language, or its translations into it."""
    lines = [
        line
        for language in source.project.languages.all()
        if _is_same(code, language.code)
        for line in catalogue.text_in(source, language).values_list("text", flat=True)
    ]
    if not lines:
        raise InputError(Message("this has no sentence in {code}.", code=code), source.title)
    return Corpus.from_lines(lines, source.project.tokeniser)


def _is_same(*codes: str) -> bool:
    """Whether the codes have one language and script. Their countries may differ."""
    return len({re.sub(r"-[A-Z]{2}\b", "", bcp47(code) or code) for code in codes}) == 1


def _path(project: Project) -> Path:
    # The id alone is not unique, because a new database uses the same ids again.
    name = f"speller-{project.created:%Y%m%d%H%M%S%f}-{project.pk}.baat"
    return Workspace.current().taggers / name


@lru_cache(maxsize=2)
def _load(path: Path, modified: int) -> Speller:
    """``modified`` is part of the cache key, so a new file is read."""
    with container.opened(path, KIND) as state:
        return Speller.from_state(state)
