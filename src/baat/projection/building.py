"""Building a source pack: a tagger is trained on each treebank, and tags that language's Bible."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from baat.corpus import CONTINUED, UPOS, Corpus, learn_tokeniser, offsets_of
from baat.corpus.word_types import word_types
from baat.errors import InputError
from baat.formats import read_gold, tables
from baat.formats.arguments import bible_of
from baat.progress import track
from baat.projection.gloss_building import gloss_bible
from baat.projection.matching import match
from baat.projection.pack import SourcePack
from baat.projection.source import Source
from baat.projection.votes import CONTENT_TAGS
from baat.storage import InputFile, PathLike
from baat.tagging import Crf
from baat.tagging.training import train_tagger
from baat.text import fold, plain

GLOSS_LANGUAGES = ("eng", "fra")
"""For these languages, the pack also holds a tagger and the text."""
TAGGER_FEATURES = 30_000
"""The number of features that those taggers keep.

It makes them four times smaller, and costs a tenth of a point of accuracy.
"""
CERTAINTY_POWER = 10
"""The weight of a source is its tagger's mean confidence raised to this power.

A Bible in old-fashioned language is tagged less confidently, so it gets a lower weight.
"""
MIN_COVERAGE_GAIN = 0.2
"""Diacritics are removed if the treebank then covers this much more of the Bible's words."""


def build_sources(folder: PathLike, *, credits: PathLike | None = None) -> SourcePack:
    """Build a source pack for ``baat.bootstrap`` from Bibles and treebanks.

    Args:
        folder: Holds ``bibles/NAME.*`` and ``treebanks/NAME.*`` for each language.
        credits: A table with the columns ``file``, ``repository``, ``licence`` and ``credit``.
            By default it is ``SOURCES.tsv`` beside the folder, if that exists.

    Returns:
        The pack.

    Example:
        >>> pack = baat.build_sources("data/sources")
        >>> [source.name for source in pack.sources]
        ['spa']
        >>> pack.save("sources.baat")
    """
    default_credits = Path(folder).resolve().parent / "SOURCES.tsv"
    if not credits and default_credits.exists():
        credits = default_credits
    bibles, treebanks = (_files_by_language(Path(folder, part)) for part in ("bibles", "treebanks"))
    if incomplete := sorted(bibles.keys() ^ treebanks.keys()):
        raise InputError(f"{incomplete[0]} needs both a Bible and a treebank.", str(folder))
    credit_rows = _read_credits(credits, Path(folder).resolve().name) if credits else []
    golds: dict[str, Corpus] = {}
    texts: dict[str, Corpus] = {}
    for name in track(bibles, "Reading sources"):
        golds[name] = _merge_multiword_tokens(read_gold(treebanks[name]))
        texts[name] = _single_apostrophes(bible_of(bibles[name], learn_tokeniser(golds[name])))
    verse_lengths = [
        (text.verses, text.lengths) for text in texts.values() if text.verses is not None
    ]
    sources = []
    gloss_texts = {}
    taggers = {}
    for name in track(bibles, "Tagging sources"):
        bible = match(texts[name], verse_lengths).verses
        if name in GLOSS_LANGUAGES:
            gloss_texts[name] = bible
            taggers[name] = _small_tagger(golds[name]).state()
        gold, bible = _match_diacritics(golds[name], bible)
        source = Source.tagged(name, 1, bible, Crf().fit(gold, bible), UPOS)
        sources.append(replace(source, weight=round(source.certainty**CERTAINTY_POWER, 2)))
    glosses = {name: gloss_bible(name, gloss_texts[name], golds[name], sources) for name in taggers}
    return SourcePack(sources, glosses, credit_rows, taggers)


def _single_apostrophes(bible: Corpus) -> Corpus:
    """A Bible that was exported from an SQL database may have ``qu''il`` for ``qu'il``."""
    forms = (re.sub(r"(?<=\w)''", "'", form) for form in bible.forms.values)
    return replace(bible, forms=bible.forms.recode(forms))


def _small_tagger(gold: Corpus) -> Crf:
    tagger = train_tagger(Crf(), gold, tokeniser=learn_tokeniser(gold))
    tagger.prune(TAGGER_FEATURES)
    return tagger


def _files_by_language(folder: Path) -> dict[str, Path]:
    """Return the files of a folder, by their lower-case name up to the first dot."""
    files = {path.name.partition(".")[0].lower(): path for path in sorted(folder.glob("[!.]*"))}
    if not files:
        raise InputError("there are no files here.", str(folder))
    return files


def _merge_multiword_tokens(gold: Corpus) -> Corpus:
    """Turn each multiword token into one word, as it is written in a Bible.

    The word gets the tag of its first content word, or of its first word if it has no content word.
    """
    starts = ~gold.layer("token").where(lambda token: token == CONTINUED)
    is_content = gold.tags.where(lambda tag: tag in CONTENT_TAGS)
    # Within each token, the content words are sorted first.
    heads = np.lexsort((~is_content, np.cumsum(starts)))[starts]
    ends = np.roll(starts, -1)
    return Corpus(
        gold.surface()[0].take(starts).compact(),
        offsets_of(np.bincount(gold.sentence_ids, starts)),
        {"upos": gold.tags.take(heads), "space": gold.layer("space").take(ends)},
    )


def _match_diacritics(gold: Corpus, bible: Corpus) -> tuple[Corpus, Corpus]:
    """Remove the diacritics from both texts if only one of them uses diacritics.

    An example is an Arabic Bible with vowel marks and a newspaper treebank without them.
    """

    def coverage(gold: Corpus, bible: Corpus) -> float:
        known = set(fold(gold.forms.values))
        return float(word_types(bible).where(known.__contains__).mean())

    bare_gold, bare_bible = (
        replace(text, forms=text.forms.recode(plain(text.forms.values))) for text in (gold, bible)
    )
    better = coverage(bare_gold, bare_bible) > coverage(gold, bible) + MIN_COVERAGE_GAIN
    return (bare_gold, bare_bible) if better else (gold, bible)


def _read_credits(path: PathLike, folder: str) -> list[dict[str, str]]:
    """Return the distinct rows of the credits table that are about files in ``folder``."""
    file = InputFile.at(path)
    rows = list(tables.rows(file))
    headings = {name: [name] for name in ("file", "repository", "licence")}
    headings["credit"] = ["credit", "credit or translation"]
    header = tables.find_header(rows, headings, headings)
    if header is None:
        raise file.error(f"the header needs these columns: {', '.join(headings)}.")
    credits = [
        {name: row.cells[column] for name, column in header.columns.items()}
        for row in rows[header.row_index + 1 :]
        if len(row.cells) > max(header.columns.values())
    ]
    relevant = [row for row in credits if row["file"].startswith(f"{folder}/")]
    return list({tuple(row.values()): row for row in relevant}.values())
