"""The sentence pairs of two languages in memory, with their words aligned, for searching."""

from collections.abc import Hashable
from typing import NamedTuple

from baat.concordance.counterparts import align_translations
from baat.corpus import Corpus, Layer
from baat.corpus.search.translations import Translations
from baat.web.core.background import caching
from baat.web.core.changes import history
from baat.web.parallel.core import catalogue
from baat.web.parallel.core.exporting import Selection

PATIENCE: float | None = 3.0
"""How many seconds a search waits for the alignment, before the page says that it is not ready."""


class AlignedPairs(NamedTuple):
    """The searched side of some sentence pairs, and the other side."""

    corpus: Corpus
    translations: Translations
    sources: list[int]
    """The id of each sentence's document."""
    version: Hashable


_aligned: caching.BackgroundCache[AlignedPairs] = caching.BackgroundCache()


def version_of(selection: Selection) -> Hashable:
    """A value that changes whenever the pairs may have changed."""
    sources = catalogue.sources(selection.project).order_by("pk").values_list("pk", flat=True)
    return history.last_change(selection.project), tuple(sources)


def aligned_pairs(selection: Selection) -> AlignedPairs | None:
    """The newest alignment that is ready, or ``None`` while the first one is being made."""
    project = selection.project
    version = version_of(selection)

    def align() -> AlignedPairs:
        rows = list(selection.rows("source"))
        corpus = Corpus.from_lines([row[1] for row in rows], project.tokeniser)
        translations = align_translations(corpus, [row[2] for row in rows], project.tokeniser)
        return AlignedPairs(corpus, translations, [row[0] for row in rows], version)

    key = project.pk, project.created, selection.source.pk, selection.target.pk
    return _aligned.get(key, version, align, PATIENCE)


def parts(selection: Selection, pairs: AlignedPairs, per: str) -> Layer:
    """The domain or the title of each sentence's document, as the catalogue has it now."""
    names = dict(
        selection.project.sources.values_list("pk", "domain" if per == "domain" else "title")
    )
    return Layer.of(names.get(source, "") for source in pairs.sources)
