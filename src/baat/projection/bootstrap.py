"""From a Bible or other translations to a tagger (after Agić, Hovy and Søgaard 2015)."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from pathlib import Path

from baat.corpus import UPOS, Bitext, Corpus
from baat.corpus.verses import in_new_testament
from baat.distribution.foreign import note_mixed_languages
from baat.errors import InputError, notes
from baat.formats import read, write
from baat.formats.arguments import (
    Abbreviations,
    Given,
    Letters,
    bible_of,
    bible_tokeniser,
    corpora_of,
    tokeniser_of,
)
from baat.formats.bitexts import bitexts_of
from baat.formats.writing import format_of
from baat.messages import Message, Technical
from baat.projection import labels, votes
from baat.projection.glosses import GlossIndex
from baat.projection.matching import Matched, match
from baat.projection.pack import SHIPPED, SourcePack
from baat.projection.pairs import OWN, Pairs, seconded
from baat.projection.projected import Projection
from baat.projection.source import Source
from baat.storage import PathLike
from baat.storage.container import State
from baat.tagging import Tagger, tagger_of
from baat.text import Tokeniser

MIN_VERSES, ENOUGH_VERSES = 20, 600  # The shortest Gospel has 678.
OWN_SOURCE_WEIGHT = 6.0
"""A user picks a related language, so it counts as much as about half the pack."""

OwnSource = tuple[Given, Tagger | PathLike]
"""Another language's Bible, and a tagger for that language."""


def bootstrap(
    bible: Given | None = None,
    *,
    language: str | None = None,
    text: Given = (),
    bitexts: Bitext | PathLike | Sequence[Bitext | PathLike] = (),
    tagger: Tagger | PathLike | None = None,
    languages: tuple[str, str] | None = None,
    sources: Sequence[OwnSource] = (),
    exclude: Collection[str] = (),
    pack: PathLike | None = SHIPPED,
    tagged: PathLike | None = None,
    dictionary: PathLike | None = None,
    on_projection: Callable[[Projection], object] | None = None,
    letters: Letters = (),
    abbreviations: Abbreviations = (),
    encoding: str | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Tagger:
    """Make a tagger from a Bible, from sentence pairs or from both, with no tagged text.

    This is annotation projection: the words are aligned with those of tagged translations,
    whose tags then vote.

    Args:
        bible: A file, a folder, a zip or a corpus. One Gospel is enough.
        language: Without ``bible``, the language whose Bible is downloaded, as by ``baat.fetch``.
            It is also the side to read, where a ``text`` is a file of sentence pairs.
        text: Raw text of the kind that you will tag.
        bitexts: Sentence pairs. One side is English, French or the language of ``tagger``.
        tagger: Tags the other side of the ``bitexts``.
        languages: Which two languages of a file of sentence pairs to read.
        sources: Pairs of another language's Bible and its tagger, which vote too.
        exclude: Languages of the source pack that must not vote.
        pack: A source pack to use in place of baat's own. With None, only your sources vote.
        tagged: Where to write the Bible with its projected tags.
        dictionary: Where to write the table of each word's tags.
        on_projection: Is called with the ``Projection`` before the training. That holds the
            summary, the tagged Bible and the dictionary. ``on_projection=print`` shows the summary.
        letters, abbreviations, encoding: As for ``baat.read``. A Paratext project adds its letters.
        seed: Seed for random choices.
        threads: How many cores to use. The result is the same.

    Returns:
        The tagger.

    Example:
        >>> tagger = baat.bootstrap("bible.usfm", on_projection=print)
        Learned from 60 verses ...
        >>> tagger.save("first.baat")
    """
    tagged_format = format_of(tagged)
    tokeniser = bible_tokeniser(bible, tokeniser_of(letters=letters, abbreviations=abbreviations))
    read_text = partial(read, tokeniser=tokeniser, encoding=encoding, language=language)
    texts = corpora_of(text, read_text)
    pairs = list(bitexts_of(bitexts, languages, encoding))
    if bible is not None:
        bible = bible_of(bible, tokeniser, encoding)
    elif language:
        from baat.collection.fetching import Fetcher  # Its libraries are slow to import.

        bible = bible_of(Fetcher().bible(language), tokeniser)
    projection = project(
        bible,
        bitexts=pairs,
        tagger=tagger,
        sources=sources,
        exclude=exclude,
        pack=pack,
        tokeniser=tokeniser,
        threads=threads,
    )
    if dictionary:
        projection.write_dictionary(dictionary)
    if tagged:
        write(projection.tagged(), tagged, tagged_format)
    if on_projection:
        on_projection(projection)
    return projection.train(texts, seed=seed)


def project(
    bible: Given | None = None,
    *,
    bitexts: Sequence[Bitext | PathLike] = (),
    tagger: Tagger | PathLike | None = None,
    sources: Sequence[OwnSource] = (),
    exclude: Collection[str] = (),
    pack: PathLike | None = SHIPPED,
    tokeniser: Tokeniser | None = None,
    threads: int | None = None,
    poll: Callable[[Corpus, Sequence[Source], int | None], votes.Votes] = votes.collect,
) -> Projection:
    """The first half of ``bootstrap``: align the text with its sources and count their votes.

    A batch gives its own ``poll``, to keep the votes and later add to them without aligning again.
    """
    if bible is None and (sources or exclude or not bitexts):
        raise InputError(
            Message("give a Bible.")
            if bitexts
            else Message("give a Bible, sentence pairs or both.")
        )
    if tagger and not bitexts:
        raise InputError(
            Technical(
                "`tagger=` is for one side of a `bitexts=`, and none was given.",
                elsewhere=Message("a tagger was given for sentence pairs, but no pairs."),
            )
        )
    if bitexts and not (tagger or pack):
        raise InputError(
            Technical(
                "without the pack, nothing can read a `bitexts=`. Give `tagger=`.",
                elsewhere=Message(
                    "without the source pack, sentence pairs need a tagger for one side."
                ),
            )
        )
    tokeniser = bible_tokeniser(bible, tokeniser or Tokeniser())
    shipped = SourcePack.load(pack or SHIPPED)
    own_reader = tagger_of(tagger) if tagger else None
    own_sources = [(text, tagger_of(model)) for text, model in sources]
    readers = _readers(shipped, own_reader) if bitexts else {}
    pairs = [Pairs.of(it, readers, tokeniser) for it in bitexts_of(bitexts)]
    own = [*(model for _, model in own_sources), *filter(None, [own_reader])]
    tags = _tagset([*own, *(it.tagger for it in pairs)])
    lineage = {"ancestors": [record for it in own for record in _lineage(it)]} if own else {}

    texts, tallies = [it.target for it in pairs], []
    names, glosses = [it.language for it in pairs], {}
    rest, changes = Corpus.concatenate([]), []
    if bible is not None:
        matched = _matched(bible_of(bible, tokeniser), shipped)
        voters = _chosen(shipped, exclude, tags) if pack else []
        voters += [_own(source, tags, shipped) for source in own_sources]
        if not voters:
            raise InputError("no source is left to vote. Exclude fewer, or add one of your own.")
        tallies.append(poll(matched.verses, voters, threads))
        if not tallies[0].direct.any():
            raise InputError("the sources have none of this Bible's verses.", matched.verses.name)
        texts.insert(0, matched.verses)
        names[:0] = [source.name for source in voters]
        rest, changes, glosses = matched.rest, [*matched.changes], _glosses(matched.verses, shipped)
    for it in pairs:
        tallies.append(it.votes(tags, threads))
        glosses[it.language] = it.glosses() | glosses.get(it.language, {})

    text = Corpus.concatenate(texts)
    if bible is not None and pairs:
        tallies = [seconded(text, tallies[0], tallies[1:])]
    return Projection(
        text,
        rest,
        tags,
        labels.distributions(text, votes.Votes.concatenate(tallies), tags),
        list(dict.fromkeys(names)),
        changes,
        glosses,
        tokeniser,
        None if labels.is_universal(tags) else own[0],
        sum(len(it.target) for it in pairs),
        shipped.acknowledgement(names) | lineage,
    )


def _readers(pack: SourcePack, own: Tagger | None) -> dict[str, Tagger]:
    """The taggers that may read one side of a bitext, by language."""
    if own:
        return {OWN: own}
    if not pack.taggers:
        raise InputError(
            Message("this source pack has no taggers.") + Technical("Give one with `tagger=`.")
        )
    return {name: pack.tagger(name) for name in pack.taggers}


def _lineage(tagger: Tagger | None) -> Iterator[State]:
    """The records that carry the licences of a tagger and of those that it was built on."""
    while tagger:
        record = {name: it for name, it in tagger.provenance.items() if name != "interview"}
        yield {"method": tagger.method, "provenance": record}
        tagger = getattr(tagger, "start", None)


def _matched(bible: Corpus, pack: SourcePack) -> Matched:
    matched = match(bible, [(source.verses, source.lengths) for source in pack.sources])
    _check_size(matched.verses, bible)
    note_mixed_languages(bible)
    return matched


def _own(source: tuple[Given, Tagger], tags: Sequence[str], pack: SourcePack) -> Source:
    given, tagger = source
    bible = bible_of(given, tagger.tokeniser)
    name = Path(bible.name).name or "own source"
    return Source.tagged(name, OWN_SOURCE_WEIGHT, _matched(bible, pack).verses, tagger, tags)


def _check_size(usable: Corpus, bible: Corpus) -> None:
    assert bible.verses is not None
    if len(usable) < MIN_VERSES:
        found = int(in_new_testament(bible.verses[:, 0]).sum())
        cause = Message(
            "only {count} of its {found:,} New Testament verses could be used.",
            count=len(usable),
            found=found,
        )
        if found == len(usable):
            cause = Message("it has only {found} New Testament verses.", found=found)
        if not found:
            cause = Message("it has no New Testament book.")
        raise InputError(cause + Message("Give at least one Gospel."), bible.name)
    if len(usable) < ENOUGH_VERSES:
        notes.warning(
            Message(
                "Only {count} verses can be used. A whole Gospel gives far more.", count=len(usable)
            )
        )


def _tagset(taggers: Sequence[Tagger]) -> Sequence[str]:
    if all(tagger.layers[0] == "upos" for tagger in taggers):
        return UPOS
    shared = set.intersection(*(set(tagger.tags) for tagger in taggers))
    if not shared or len({tagger.layers[0] for tagger in taggers}) > 1:
        raise InputError("your sources' taggers have different tagsets, so they cannot vote.")
    return sorted({tag for tagger in taggers for tag in tagger.tags})


def _chosen(pack: SourcePack, exclude: Collection[str], tags: Sequence[str]) -> list[Source]:
    if not labels.is_universal(tags):
        notes.info("Your source has a tagset of its own, so the source pack does not vote.")
        return []
    names = [source.name for source in pack.sources]
    unwanted = {name.lower() for name in ([exclude] if isinstance(exclude, str) else exclude)}
    if unknown := sorted(unwanted.difference(names)):
        raise InputError(
            Message(
                "there is no source {name!r}. Choose from: {names}.", name=unknown[0], names=names
            )
        )
    return [source for source in pack.sources if source.name not in unwanted]


def _glosses(bible: Corpus, pack: SourcePack) -> dict[str, dict[str, str]]:
    assert bible.verses is not None
    ours = GlossIndex.of(bible)
    return {
        source.name: ours.verse_glosses(bible.verses, pack.glosses[source.name], source.verses)
        for source in pack.sources
        if source.name in pack.glosses
    }
