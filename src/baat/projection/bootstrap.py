"""Annotation projection from several source languages (after Agić, Hovy and Søgaard 2015).

The target text is a Bible, sentence pairs or both. Its words are aligned with the words of tagged
translations, called sources. Each source votes on the tags of the target words, and a tagger is
trained on the votes.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from baat.corpus import UPOS, Bitext, Corpus
from baat.corpus.tagsets.columns import with_implied_columns
from baat.corpus.verses import in_new_testament
from baat.distribution.language_check import note_mixed_languages
from baat.errors import InputError, notes
from baat.formats import read, write
from baat.formats.arguments import (
    Abbreviations,
    CorpusLike,
    Letters,
    TagsetLike,
    bible_of,
    bible_tokeniser,
    corpora_of,
    tagset_of,
    tokeniser_of,
)
from baat.formats.bitexts import bitexts_of
from baat.formats.writing import format_of
from baat.messages import Message, Technical
from baat.projection import labels, votes
from baat.projection.aligning import BibleAligner
from baat.projection.gloss_bible import sources_of
from baat.projection.glosses import LinkedText, interview_glosses, link_bible
from baat.projection.matching import MatchedBible, match
from baat.projection.pack import SHIPPED, SourcePack
from baat.projection.pairs import USER_LANGUAGE, Pairs, smooth_with_bible
from baat.projection.projected import Projection
from baat.projection.source import Source
from baat.storage import PathLike
from baat.storage.container import State
from baat.tagging import Tagger, in_tagset, tagger_of
from baat.text import Tokeniser

MIN_VERSES = 20  # A Bible with fewer usable verses is rejected.
ENOUGH_VERSES = 600  # With fewer, the user is warned. The shortest Gospel has 678.
OWN_SOURCE_WEIGHT = 6.0
"""The weight of the votes of a source that the user gives.

Users choose a related language, so it weighs about as much as half of the source pack.
"""
MAJOR_SOURCES = 12
"""How many sources of the pack are aligned with care. More do not make a tagger more accurate."""

OwnSource = tuple[CorpusLike, Tagger | PathLike]
"""Another language's Bible, and a tagger for that language."""
VoteCollector = Callable[[BibleAligner, Sequence[Source], int | None], votes.Votes]


def bootstrap(
    bible: CorpusLike | None = None,
    *,
    language: str | None = None,
    text: CorpusLike = (),
    tagset: TagsetLike = None,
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
        tagset: Give the tags of this tagset, through its mapping to UPOS and its examples.
        bitexts: Sentence pairs. One side is English, French or the language of ``tagger``.
        tagger: Tags the other side of the ``bitexts``.
        languages: Which two languages of a file of sentence pairs to read.
        sources: Pairs of another language's Bible and its tagger, which vote too.
        exclude: Languages of the source pack that must not vote.
        pack: A source pack to use in place of baat's own. With None, only your sources vote.
        tagged: Where to write the Bible with its projected tags.
        dictionary: Where to write the table of each word's tags and glosses.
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
    scheme = tagset_of(tagset)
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
    if on_projection:
        on_projection(projection)
    result = projection.train(texts, seed=seed)
    if scheme:
        result = in_tagset(result, scheme, text=Corpus.concatenate([*texts, projection.bible]))
        if dictionary or tagged:  # The votes are in other tags, so the tagger's own are written.
            probabilities = result.probabilities(projection.bible, threads=threads)
            projection = replace(projection, tags=result.tags, probabilities=probabilities)
    if dictionary:
        projection.write_dictionary(dictionary)
    if tagged:
        tagged_bible = projection.tagged()
        if scheme:
            tagged_bible = with_implied_columns(tagged_bible, scheme)
        guessed = tuple(filter(tagged_bible.has, ("feats", "upos", "xpos")))
        write(replace(tagged_bible, predicted=guessed), tagged, tagged_format)
    return result


def project(
    bible: CorpusLike | None = None,
    *,
    bitexts: Sequence[Bitext | PathLike] = (),
    tagger: Tagger | PathLike | None = None,
    sources: Sequence[OwnSource] = (),
    exclude: Collection[str] = (),
    pack: PathLike | None = SHIPPED,
    tokeniser: Tokeniser | None = None,
    threads: int | None = None,
    collect_votes: VoteCollector = votes.collect,
    glosses: Mapping[str, Mapping[str, str]] | None = None,
) -> Projection:
    """Align the text with its sources and collect their votes, without training a tagger.

    The arguments are those of ``bootstrap``. ``collect_votes`` collects the votes on a Bible.
    A batch replaces it, and gives the ``glosses`` too, so that its second stage does not align the
    Bible with the source pack again.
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
    source_pack = SourcePack.load(pack or SHIPPED)
    bitext_tagger = tagger_of(tagger) if tagger else None
    user_sources = [(text, tagger_of(model)) for text, model in sources]
    candidates = _bitext_taggers(source_pack, bitext_tagger) if bitexts else {}
    all_pairs = [Pairs.of(bitext, candidates, tokeniser) for bitext in bitexts_of(bitexts)]
    user_taggers = [model for _, model in user_sources]
    if bitext_tagger:
        user_taggers.append(bitext_tagger)
    tags = _common_tags(user_taggers + [pairs.tagger for pairs in all_pairs])

    # The Bible comes first in `texts` and in `text_votes`, and the sentence pairs follow.
    texts: list[Corpus] = []
    text_votes: list[votes.Votes] = []
    source_names: list[str] = []
    changes: list[str] = []
    linked: dict[str, list[LinkedText]] = {}
    unmatched = Corpus.concatenate([])
    if bible is not None:
        matched = _match_verses(bible_of(bible, tokeniser), source_pack)
        voters = _pack_sources(source_pack, exclude, tags) if pack else []
        minor = _minor_sources(voters, source_pack)
        voters += [_user_source(source, tags, source_pack) for source in user_sources]
        if not voters:
            raise InputError("no source is left to vote. Exclude fewer, or add one of your own.")
        # A pivot is used for the glosses only if it votes, and so is aligned anyway.
        gloss_bibles = {
            language: gloss_bible.with_pivots(voters)
            for language, gloss_bible in source_pack.glosses.items()
            if glosses is None
        }
        aligner = BibleAligner(matched.verses, sources_of(gloss_bibles.values()), minor=minor)
        text_votes.append(collect_votes(aligner, voters, threads))
        if not text_votes[0].direct.any():
            raise InputError("the sources have none of this Bible's verses.", matched.verses.name)
        texts.append(matched.verses)
        source_names += [source.name for source in voters]
        changes += matched.changes
        for language, gloss_bible in gloss_bibles.items():
            linked[language] = [link_bible(aligner, gloss_bible)]
        unmatched = matched.rest
    for pairs in all_pairs:
        texts.append(pairs.target)
        links = pairs.links(threads)
        text_votes.append(pairs.votes(links, tags, threads))
        source_names.append(pairs.language)
        linked.setdefault(pairs.language, []).append(pairs.linked_text(links))

    text = Corpus.concatenate(texts)
    if bible is not None and all_pairs:
        all_votes = smooth_with_bible(text, text_votes[0], text_votes[1:])
    else:
        all_votes = votes.Votes.concatenate(text_votes)
    acknowledgement = source_pack.acknowledgement(source_names)
    if user_taggers:
        acknowledgement["ancestors"] = [
            record for model in user_taggers for record in _ancestor_records(model)
        ]
    return Projection(
        bible=text,
        rest=unmatched,
        tags=tags,
        probabilities=labels.distributions(text, all_votes, tags),
        sources=list(dict.fromkeys(source_names)),
        changes=changes,
        glosses=interview_glosses(linked, source_pack) if glosses is None else glosses,
        tokeniser=tokeniser,
        source_tagger=None if labels.is_universal(tags) else user_taggers[0],
        pairs=sum(len(pairs.target) for pairs in all_pairs),
        acknowledgement=acknowledgement,
    )


def _bitext_taggers(pack: SourcePack, user_tagger: Tagger | None) -> dict[str, Tagger]:
    """Return the taggers that could tag one side of a bitext, by language."""
    if user_tagger:
        return {USER_LANGUAGE: user_tagger}
    if not pack.taggers:
        raise InputError(
            Message("this source pack has no taggers.") + Technical("Give one with `tagger=`.")
        )
    return {name: pack.tagger(name) for name in pack.taggers}


def _ancestor_records(tagger: Tagger | None) -> Iterator[State]:
    """Yield the provenance of a tagger and of each tagger that it was built on.

    These records hold the licences, which the new tagger must pass on.
    """
    while tagger:
        record = {name: value for name, value in tagger.provenance.items() if name != "interview"}
        yield {"method": tagger.method, "provenance": record}
        tagger = getattr(tagger, "start", None)


def _match_verses(bible: Corpus, pack: SourcePack) -> MatchedBible:
    """Match the verses with those of the pack, and check that enough of them are usable."""
    matched = match(bible, [(source.verses, source.lengths) for source in pack.sources])
    _check_size(matched.verses, bible)
    note_mixed_languages(bible)
    return matched


def _user_source(
    source: tuple[CorpusLike, Tagger], tags: Sequence[str], pack: SourcePack
) -> Source:
    """Tag a Bible that the user gave, so that it can vote like a source of the pack."""
    text, tagger = source
    bible = bible_of(text, tagger.tokeniser)
    name = Path(bible.name).name or "own source"
    return Source.tagged(name, OWN_SOURCE_WEIGHT, _match_verses(bible, pack).verses, tagger, tags)


def _check_size(usable: Corpus, bible: Corpus) -> None:
    """Raise an error if too few verses are usable, and warn if only few are."""
    assert bible.verses is not None
    if len(usable) < MIN_VERSES:
        new_testament_verses = int(in_new_testament(bible.verses[:, 0]).sum())
        cause = Message(
            "only {count} of its {found:,} New Testament verses could be used.",
            count=len(usable),
            found=new_testament_verses,
        )
        if new_testament_verses == len(usable):
            cause = Message("it has only {found} New Testament verses.", found=new_testament_verses)
        if not new_testament_verses:
            cause = Message("it has no New Testament book.")
        raise InputError(cause + Message("Give at least one Gospel."), bible.name)
    if len(usable) < ENOUGH_VERSES:
        notes.warning(
            Message(
                "Only {count} verses can be used. A whole Gospel gives far more.", count=len(usable)
            )
        )


def _common_tags(taggers: Sequence[Tagger]) -> Sequence[str]:
    """Return the tags to vote on: UPOS, or else all the tags of the taggers' own tagset."""
    if all(tagger.layers[0] == "upos" for tagger in taggers):
        return UPOS
    shared = set.intersection(*(set(tagger.tags) for tagger in taggers))
    if not shared or len({tagger.layers[0] for tagger in taggers}) > 1:
        raise InputError("your sources' taggers have different tagsets, so they cannot vote.")
    return sorted({tag for tagger in taggers for tag in tagger.tags})


def _pack_sources(pack: SourcePack, exclude: Collection[str], tags: Sequence[str]) -> list[Source]:
    """Return the sources of the pack that vote. None does unless the tags are UPOS."""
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


def _minor_sources(voters: Sequence[Source], pack: SourcePack) -> list[Source]:
    """Return the voters to align roughly: those with the least weight that give no glosses."""
    for_glosses = sources_of(pack.glosses.values())
    others = [source for source in voters if source not in for_glosses]
    others.sort(key=lambda source: source.weight)
    return others[: max(len(voters) - MAJOR_SOURCES, 0)]
