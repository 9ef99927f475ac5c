"""From a Bible to a tagger (after Agić, Hovy and Søgaard 2015)."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from baat.corpus import UPOS, Corpus, Layer
from baat.corpus.verses import in_new_testament
from baat.errors import InputError, notes
from baat.formats.given import Given, bible_of, corpora_of
from baat.kernels import Array
from baat.projection import labels, votes
from baat.projection.dictionary import voted_entries
from baat.projection.glosses import GlossIndex
from baat.projection.matching import match
from baat.projection.pack import LICENCE, SHIPPED, SourcePack
from baat.projection.source import Source
from baat.storage import PathLike
from baat.tagging import Crf, Evidence, Tagger
from baat.tagging.chain import Schedule
from baat.tagging.methods import provenance
from baat.tagging.spelling import DIGIT
from baat.text import Tokeniser, mixed_script_words

MIN_VERSES, ENOUGH_VERSES = 20, 600  # The shortest Gospel has 678.
OWN_SOURCE_WEIGHT = 6.0
"""A user picks a related language, so it counts as much as about half the pack."""
TRAINING_WORDS = 400_000  # Passes over a large Bible are few; a small one gets more.

OwnSource = tuple[Given, Tagger]
"""Another language's Bible, and a tagger for that language."""


@dataclass(frozen=True, eq=False)
class Projection:
    """The sources' verdict on each word of a Bible."""

    bible: Corpus
    """The verses that could be matched with the sources."""
    rest: Corpus
    """The Old Testament and whatever was left out, which still serve as raw text."""
    tags: Sequence[str]
    probabilities: Array
    sources: Sequence[str]
    changes: Sequence[str]
    """A line for each chapter that was renumbered or left out."""
    glosses: Mapping[str, Mapping[str, str]]
    tokeniser: Tokeniser
    teacher: Tagger | None = None
    """The source's tagger, if its own tagset is used."""

    @property
    def layer(self) -> str:
        return "upos" if labels.is_universal(self.tags) else "xpos"

    def evidence(self) -> Evidence:
        weights = self.probabilities * labels.trust(self.bible)[:, None]
        weights[self.probabilities < 0.02] = 0
        return Evidence.soft(self.bible, self.tags, self.layer, weights)

    def train(self, text: Given = (), *, seed: int = 0) -> Tagger:
        """A CRF trained on the votes. ``text`` is raw text of the kind that it will tag."""
        epochs = int(np.clip(round(TRAINING_WORDS / self.bible.size), 2, 6))
        # In another tagset only numbers are settled: it may have several tags for punctuation.
        settled = (
            {DIGIT: self.teacher.tags[int(self.teacher.probabilities(["12"]).argmax())]}
            if self.teacher
            else labels.SETTLED
        )
        tagger = Crf(
            schedule=Schedule(epochs, rate=0.12, dropout=0.2, word_dropout=0.1),
            settled=settled,
            seed=seed,
        )
        raw = Corpus.concatenate([self.rest, *corpora_of(text)])
        # A few chapters left out are not worth the time and room that context vectors take.
        useful = raw.size > self.rest.size or raw.size > self.bible.size / 4
        tagger.fit(
            self.evidence(), raw if useful else None, self.teacher.tagset if self.teacher else None
        )
        tagger.tokeniser, tagger.glosses = self.tokeniser, self.glosses
        details = {"verses": len(self.bible), "sources": self.sources, "source licence": LICENCE}
        tagger.provenance = provenance("bootstrap", self.bible, seed=seed, **details)
        return tagger

    def summary(self) -> dict[str, Any]:
        return {
            "verses": len(self.bible),
            "words": self.bible.size,
            "sources": self.sources,
            "confidence": float(self.probabilities.max(axis=1).mean()),
            "changes": self.changes,
            "mixed_script_words": mixed_script_words(self.bible.forms.values),
        }

    def tagged(self) -> Corpus:
        """The Bible with each word's winning tag, and that tag's share of the vote."""
        confidence = self.probabilities.max(axis=1)
        winners = np.where(confidence > 0, self.probabilities.argmax(axis=1), len(self.tags))
        tags = Layer([*self.tags, ""], winners.astype(np.int32))
        return replace(self.bible.with_layers(**{self.layer: tags}), confidence=confidence)

    def dictionary(self, least: float = 0.1) -> list[tuple[str, str, float, int]]:
        """Each word, commonest first, with each tag that has at least that share of its votes."""
        return voted_entries(self.bible, self.tags, self.probabilities, least)


def bootstrap(
    bible: Given,
    *,
    text: Given = (),
    sources: Sequence[OwnSource] = (),
    exclude: Collection[str] = (),
    pack: PathLike | None = SHIPPED,
    seed: int = 0,
    threads: int | None = None,
) -> Tagger:
    """A tagger for the language of ``bible``, with no labels from that language.

    ``text`` is raw text of the kind you will tag. ``sources`` adds tagged languages of your own,
    ``exclude`` leaves out some of the pack's, and ``pack=None`` all of them.
    """
    texts = corpora_of(text)
    projection = project(bible, sources=sources, exclude=exclude, pack=pack, threads=threads)
    return projection.train(texts, seed=seed)


def project(
    bible: Given,
    *,
    sources: Sequence[OwnSource] = (),
    exclude: Collection[str] = (),
    pack: PathLike | None = SHIPPED,
    tokeniser: Tokeniser | None = None,
    threads: int | None = None,
    poll: Callable[[Corpus, Sequence[Source], int | None], votes.Votes] = votes.collect,
) -> Projection:
    """The first half of ``bootstrap``: align the Bible with the sources and count their votes.

    A batch gives its own ``poll``, to keep the votes and later add to them without aligning again.
    """
    tokeniser = tokeniser or Tokeniser()
    corpus = bible_of(bible, tokeniser)
    shipped = SourcePack.load(pack or SHIPPED)
    yardstick = [(source.verses, source.lengths) for source in shipped.sources]
    matched = match(corpus, yardstick)
    _check_size(matched.verses, corpus)

    tags = _tagset([tagger for _, tagger in sources])
    if pack and not labels.is_universal(tags):
        notes.info("Your source has a tagset of its own, so the source pack does not vote.")
    voters = _chosen(shipped, exclude) if pack and labels.is_universal(tags) else []
    for other, tagger in sources:
        theirs = bible_of(other, tagger.tokeniser)
        verses = match(theirs, yardstick).verses
        _check_size(verses, theirs)
        name = Path(theirs.name).name or "own source"
        voters.append(Source.tagged(name, OWN_SOURCE_WEIGHT, verses, tagger, tags))
    if not voters:
        raise InputError("no source is left to vote. Exclude fewer, or add one of your own.")

    tally = poll(matched.verses, voters, threads)
    if not tally.direct.any():
        raise InputError("the sources have none of this Bible's verses.", corpus.name)
    return Projection(
        matched.verses,
        matched.rest,
        tags,
        labels.distributions(matched.verses, tally, tags),
        [source.name for source in voters],
        matched.changes,
        _glosses(matched.verses, shipped),
        tokeniser,
        None if labels.is_universal(tags) else sources[0][1],
    )


def _check_size(usable: Corpus, bible: Corpus) -> None:
    assert bible.verses is not None
    if len(usable) < MIN_VERSES:
        found = int(in_new_testament(bible.verses[:, 0]).sum())
        cause = f"only {len(usable)} of its {found:,} New Testament verses could be used"
        if found == len(usable):
            cause = f"it has only {found} New Testament verses"
        cause = cause if found else "it has no New Testament book"
        raise InputError(f"{cause}. Give at least one Gospel.", bible.name)
    if len(usable) < ENOUGH_VERSES:
        notes.warning("Only %d verses can be used. A whole Gospel gives far more.", len(usable))


def _tagset(taggers: Sequence[Tagger]) -> Sequence[str]:
    if all(tagger.layers[0] == "upos" for tagger in taggers):
        return UPOS
    shared = set.intersection(*(set(tagger.tags) for tagger in taggers))
    if not shared or len({tagger.layers[0] for tagger in taggers}) > 1:
        raise InputError("your sources' taggers have different tagsets, so they cannot vote.")
    return sorted({tag for tagger in taggers for tag in tagger.tags})


def _chosen(pack: SourcePack, exclude: Collection[str]) -> list[Source]:
    names = [source.name for source in pack.sources]
    unwanted = {name.lower() for name in ([exclude] if isinstance(exclude, str) else exclude)}
    if unknown := sorted(unwanted.difference(names)):
        raise InputError(f"there is no source {unknown[0]!r}. Choose from: {', '.join(names)}.")
    return [source for source in pack.sources if source.name not in unwanted]


def _glosses(bible: Corpus, pack: SourcePack) -> dict[str, dict[str, str]]:
    assert bible.verses is not None
    ours = GlossIndex.of(bible)
    return {
        source.name: ours.verse_glosses(bible.verses, pack.glosses[source.name], source.verses)
        for source in pack.sources
        if source.name in pack.glosses
    }
