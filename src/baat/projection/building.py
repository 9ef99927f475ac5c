"""Making a source pack from Bibles and treebanks."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from baat.corpus import CONTINUED, UPOS, Corpus, offsets_of
from baat.corpus.word_types import word_types
from baat.errors import InputError
from baat.formats import read_gold, tables
from baat.formats.arguments import bible_of
from baat.progress import track
from baat.projection.glosses import GlossIndex
from baat.projection.matching import match
from baat.projection.pack import SourcePack
from baat.projection.source import Source
from baat.projection.votes import CONTENT
from baat.storage import InputFile, PathLike
from baat.tagging import Crf
from baat.tagging.tokenisation.learning import learn_tokeniser
from baat.tagging.training import train_tagger
from baat.text import fold, plain

GLOSSED = ("eng", "fra")
TAGGER_FEATURES = 30_000  # A quarter of the room, for a tenth of a point of accuracy.
CERTAINTY_POWER = 10
"""A source weighs its tagger's mean certainty to this power, which archaic text brings down."""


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
    beside = Path(folder).resolve().parent / "SOURCES.tsv"
    if not credits and beside.exists():
        credits = beside
    bibles, treebanks = (_by_name(Path(folder, part)) for part in ("bibles", "treebanks"))
    if odd := sorted(bibles.keys() ^ treebanks.keys()):
        raise InputError(f"{odd[0]} needs both a Bible and a treebank.", str(folder))
    rows = _credits(credits, Path(folder).resolve().name) if credits else []
    golds, texts = {}, {}
    for name in track(bibles, "Reading sources"):
        golds[name] = _as_written(read_gold(treebanks[name]))
        texts[name] = bible_of(bibles[name], learn_tokeniser(golds[name]))
    yardstick = [(text.verses, text.lengths) for text in texts.values() if text.verses is not None]
    sources, glosses, taggers = [], {}, {}
    for name in track(bibles, "Tagging sources"):
        bible = match(texts[name], yardstick).verses
        if name in GLOSSED:
            glosses[name] = GlossIndex.of(bible)
            taggers[name] = _slim_tagger(golds[name]).state()
        gold, bible = _spelled_alike(golds[name], bible)
        source = Source.tagged(name, 1, bible, Crf().fit(gold, bible), UPOS)
        sources.append(replace(source, weight=round(source.certainty**CERTAINTY_POWER, 2)))
    return SourcePack(sources, glosses, rows, taggers)


def _slim_tagger(gold: Corpus) -> Crf:
    tagger = train_tagger(Crf(), gold, tokeniser=learn_tokeniser(gold))
    tagger.slim(TAGGER_FEATURES)
    return tagger


def _by_name(folder: Path) -> dict[str, Path]:
    found = {path.name.partition(".")[0].lower(): path for path in sorted(folder.glob("[!.]*"))}
    if not found:
        raise InputError("there are no files here.", str(folder))
    return found


def _as_written(gold: Corpus) -> Corpus:
    """Each multiword token as one word, with its content word's tag or else its first word's."""
    starts = ~gold.layer("token").where(CONTINUED.__eq__)
    heads = np.lexsort((~gold.tags.where(CONTENT.__contains__), np.cumsum(starts)))[starts]
    ends = np.roll(starts, -1)
    return Corpus(
        gold.surface()[0].take(starts).compact(),
        offsets_of(np.bincount(gold.sentence_ids, starts)),
        {"upos": gold.tags.take(heads), "space": gold.layer("space").take(ends)},
    )


def _spelled_alike(gold: Corpus, bible: Corpus) -> tuple[Corpus, Corpus]:
    """Both without diacritics if only one has them, as a vowelled Bible beside newspaper text."""

    def coverage(gold: Corpus, bible: Corpus) -> float:
        known = set(fold(gold.forms.values))
        return float(word_types(bible).where(known.__contains__).mean())

    bare_gold, bare_bible = (
        replace(text, forms=text.forms.recode(plain(text.forms.values))) for text in (gold, bible)
    )
    better = coverage(bare_gold, bare_bible) > coverage(gold, bible) + 0.2
    return (bare_gold, bare_bible) if better else (gold, bible)


def _credits(path: PathLike, folder: str) -> list[dict[str, str]]:
    file = InputFile.at(path)
    rows = list(tables.rows(file))
    names = {name: [name] for name in ("file", "repository", "licence")}
    names["credit"] = ["credit", "credit or translation"]
    header = tables.find_header(rows, names, names)
    if header is None:
        raise file.error(f"the header needs these columns: {', '.join(names)}.")
    found = [
        {name: row.cells[place] for name, place in header.columns.items()}
        for row in rows[header.place + 1 :]
        if len(row.cells) > max(header.columns.values())
    ]
    ours = [row for row in found if row["file"].startswith(f"{folder}/")]
    return list({tuple(row.values()): row for row in ours}.values())
