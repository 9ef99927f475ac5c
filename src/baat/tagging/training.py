"""Training a tagger.

``train`` is the public function: it reads the user's files and checks the options. It then calls
``train_tagger``, which other workflows, such as bootstrapping, call directly.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from typing import Any, TypeVar

from baat.corpus import Corpus, Layer, Lexicon, Tagset, at_level, held_out, learn_tokeniser
from baat.corpus.guesses import without_guesses
from baat.corpus.lexicon import Sense
from baat.corpus.morphemes import GLOSSES
from baat.corpus.tagsets.examples import USUAL_MARKS, punctuation_tags
from baat.corpus.tagsets.levels import is_other_layer
from baat.errors import InputError, notes
from baat.formats import read, read_gold
from baat.formats.arguments import (
    Abbreviations,
    CorpusLike,
    Letters,
    TagsetLike,
    corpora_of,
    corpus_of,
    tagset_of,
    tokeniser_of,
)
from baat.formats.lexicons.categories import extend_tagset
from baat.formats.lexicons.matching import tagged_words
from baat.formats.lexicons.reading import LexiconLike, read_for_tags, read_senses
from baat.formats.reading import in_language, with_fullest_tags
from baat.messages import Message, Technical
from baat.storage import PathLike
from baat.tagging.analysis.analyser import Analyser, AnalysisData
from baat.tagging.analysis.glossing.dictionary import is_only_for_glossing
from baat.tagging.analysis.glossing.glosser import Glosser
from baat.tagging.analysis.parts import train_analysers
from baat.tagging.crf.stacking import Stacking
from baat.tagging.equivalents import accepting_upos, lexicon_in_tagset, upos_among
from baat.tagging.evidence import Evidence, join_layers
from baat.tagging.features.templates import FeatureNames
from baat.tagging.loading import tagger_of
from baat.tagging.mapping import in_tagset, in_tagset_if_possible
from baat.tagging.registry import WITHOUT_GOLD, method_named, method_names
from baat.tagging.tagger import Tagger
from baat.tagging.tagless import Tagless, has_only_analyses
from baat.tagging.weak_supervision import add_lexicon_examples, from_lexicon
from baat.text import Tokeniser

# Gold with more than MANY_TAGS tags, and with fewer than MIN_WORDS_PER_TAG words for each, causes
# a warning. Its tag column probably holds something else, such as lemmas.
MANY_TAGS = 200
MIN_WORDS_PER_TAG = 3

RawTextReader = Callable[[Tokeniser], tuple[Tokeniser, Corpus | None]]
"""Completes a tokeniser with the user's settings, and reads any raw text with it."""
AnyTagger = TypeVar("AnyTagger", bound=Tagger)


def train_tagger(
    tagger: AnyTagger,
    evidence: Evidence | Corpus,
    *,
    text: Corpus | None = None,
    tagset: Tagset | None = None,
    lexicon: Lexicon | None = None,
    tokeniser: Tokeniser | None = None,
    glosses: Mapping[str, Mapping[str, str]] | None = None,
    provenance: Mapping[str, Any] | None = None,
    tags_new_marks: bool = False,
    analysis: AnalysisData | None = None,
    analysers: Mapping[str, Analyser] | None = None,
) -> AnyTagger:
    """Train a tagger, and return it with everything that it needs to be used and saved.

    Every workflow that makes a tagger ends here, so no caller sets attributes afterwards.

    Args:
        tagger: An untrained tagger with its settings, such as ``Crf(seed=1)`` or
            ``untrained("baseline")``.
        evidence: The tags to learn from, or a gold corpus.
        text: Raw text, for the methods that learn from it.
        tagset: The tagset of the tags.
        lexicon: Its words are added to the evidence, and the tagger keeps it.
        tokeniser: Splits into words the raw text that the tagger is later given.
        glosses: For each of some languages, the likely translations of folded words.
        provenance: How the model was made, as the function ``provenance`` records it.
        tags_new_marks: Punctuation that has no tag in the evidence gets its tag from ``tagset``.
        analysis: Data from which to learn lemmas, morphemes and glosses, if it has them.
        analysers: Analysers to keep and to build on, besides those of the tagger's ``start``.
    """
    if isinstance(evidence, Corpus):
        evidence = Evidence.gold(evidence)
    if lexicon:
        evidence = add_lexicon_examples(evidence, lexicon, tagset)
    if tagset and tags_new_marks:
        evidence = evidence.including(punctuation_tags(tagset, USUAL_MARKS).values())
    tagger = _attach_metadata(tagger.fit(evidence, text, tagset), tokeniser, glosses, provenance)
    tagger.tags_new_marks = tags_new_marks
    tagger.own_analysers = dict(analysers or {})
    if analysis:
        tagger = tagger.with_analysers(train_analysers(analysis, tagger.analysers))
    return tagger.with_lexicon(lexicon) if lexicon else tagger


def _attach_metadata(
    tagger: AnyTagger,
    tokeniser: Tokeniser | None,
    glosses: Mapping[str, Mapping[str, str]] | None,
    provenance: Mapping[str, Any] | None,
) -> AnyTagger:
    """Attach the tokeniser, glosses and provenance to a trained tagger, and return it."""
    tagger.tokeniser = tokeniser or Tokeniser()
    tagger.glosses = glosses or {}
    tagger.provenance = dict(provenance or {})
    return tagger


def train(
    gold: CorpusLike = (),
    *,
    method: str | None = None,
    start: Tagger | PathLike | None = None,
    text: CorpusLike = (),
    lexicon: LexiconLike = (),
    tagset: TagsetLike = None,
    level: str | None = None,
    features: FeatureNames = None,
    abbreviations: Abbreviations = (),
    letters: Letters = (),
    encoding: str | None = None,
    language: str | None = None,
    seed: int = 0,
    include_held_out: bool = False,
) -> Tagger:
    """Train a tagger on tagged text, or on a lexicon and raw text.

    If the gold has lemmas, morphemes or glosses, the tagger learns to give them too. Such gold
    needs no tags.

    Args:
        gold: Tagged text: a corpus, a path, or a list of them.
        method: A name from ``baat.tagging.registry.METHODS``. The default is ``crf`` with gold,
            and ``graph`` without it.
        start: A tagger to build on, or its path. Without gold, the result is this tagger with
            the ``lexicon`` added, and it writes the tags of ``tagset``.
        text: Raw text of the kind that will be tagged.
        lexicon: Words with their tags. They add to the evidence, and the tagger keeps them.
            Together with ``text``, they can take the place of gold. The stems and affixes of a LIFT
            or Toolbox dictionary are used for glossing.
        tagset: Allow only these tags: a tagset, its file, or the name of a built-in one.
            ``start`` is mapped to it, and so is a lexicon in UPOS.
        level: Which tags to learn: ``upos``, ``xpos``, ``feats``, ``universal``, a coarser level
            of the tagset, or another layer of the gold, such as ``ner``.
        features: The names of the feature templates, such as ``word[-1]+suffix2[0]``. The name
            ``default`` stands for all the usual ones, so ``["default", "suffix3[-1]"]`` adds one.
        abbreviations: Words to keep whole, or the path of a list of them.
        letters: Marks that belong to words, such as ``"= :"``, besides those that the gold shows.
        encoding, language: As for baat.read.
        seed: The seed for random choices.
        include_held_out: Also learn from sentences that are marked as held out.

    Returns:
        The tagger. Use its ``tag`` and ``save``.

    Example:
        >>> tagger = baat.train("gold.conllu", features=["default", "suffix3[-1]"])
        >>> tagger.method, tagger.layers[0]
        ('crf', 'upos')
        >>> tagger.save("trained.baat")
    """
    start = tagger_of(start, needs_tags=False) if start else None
    start_tokeniser = start.tokeniser if start else None
    tagset = tagset_of(tagset)
    method = method.lower() if method else None
    features = features or None  # A command passes an empty list for an option that is not given.

    def read_raw_text(base: Tokeniser) -> tuple[Tokeniser, Corpus | None]:
        """Add the user's settings to the tokeniser ``base``, and read the raw text with it."""
        tokeniser = tokeniser_of(base, letters=letters, abbreviations=abbreviations)
        tokeniser = tokeniser.including(start_tokeniser) if start_tokeniser else tokeniser
        reader = partial(read, tokeniser=tokeniser, encoding=encoding)
        with in_language(language):
            raw_text = held_out.without_held_out(corpus_of(text, reader)) if text else None
        return tokeniser, raw_text

    parts = _read_parts(gold, level, tagset, encoding)
    wants_tags = start.gives_tags if start else bool(text or method or tagset)
    if not parts and lexicon and not wants_tags:
        # With neither gold nor raw text, a dictionary can only teach glosses.
        tagger = _without_tags([], start, read_senses(lexicon, encoding), read_raw_text)
        if tagger.analysers:
            return tagger
    if not parts and (lexicon or (start and tagset)):
        if start:
            tagger_of(start)  # This refuses a model that gives no tags.
        _check_no_gold_settings(level, features)
        return _without_gold(lexicon, start, tagset, method, read_raw_text, encoding, seed)

    uses_held_out = include_held_out and any(held_out.held_out_mask(part).any() for part in parts)
    if not include_held_out:
        parts = _training_parts(parts)
    parts = list(map(without_guesses, parts))
    untagged = [part for part in parts if has_only_analyses(part) and not level]
    parts = [part for part in parts if level or not has_only_analyses(part)]
    if untagged and not parts:
        if method or features or tagset:
            notes.warning("The gold has no tags, so the settings for tags were not used.")
        senses = read_senses(lexicon, encoding)
        return _without_tags(untagged, start, senses, read_raw_text, uses_held_out=uses_held_out)
    analysers = start.analysers if start and not start.gives_tags else {}
    if start and not start.gives_tags:
        start = None
    parts = [_in_tags_of(start, with_fullest_tags(part)) for part in parts]
    parts_at_level = [at_level(part, level, tagset) for part in parts]
    layers = _common_layers(parts_at_level)
    corpus = Corpus.concatenate([part for part, _ in parts_at_level])
    method = method or method_names(needs_gold=True)[0]
    capabilities = method_named(method)
    evidence = Evidence.gold(
        corpus, layers if level or capabilities.learns_all_columns else layers[:1]
    )
    _check_tagset_size(evidence)
    if level and is_other_layer(layers[0]):
        level = layers[0]
        _check_other_layer(corpus, level, tagset)
    tags_are_mapped = tagset is not None and level in tagset.levels and level != tagset.layer
    output_tagset = tagset.at_level(level) if tagset and level and tags_are_mapped else tagset
    tokeniser, raw_text = read_raw_text(learn_tokeniser(corpus))
    if start:
        start, output_tagset = _start_for(start, corpus, layers[0], output_tagset, raw_text)
        # A small gold corpus may lack some tags of `start`, which must stay possible.
        evidence = evidence.including(_inherited_tags(start, corpus, layers[0], output_tagset))
    tagger = untrained(method, seed=seed, start=start, features=features)
    if raw_text and not capabilities.uses_raw_text:
        notes.warning(
            Message(
                "Only the methods {methods} learn from raw text, so it was not used.",
                methods=_methods_with("uses_raw_text"),
            )
        )
    senses = read_senses(lexicon, encoding) if untagged or corpus.has(GLOSSES) else []
    entries = None
    if lexicon and not is_only_for_glossing(senses):
        entries = read_for_tags(
            lexicon,
            extend_tagset(_tags_in(corpus, layers), output_tagset),
            encoding,
            tagged_words=tagged_words(corpus, layers[0]),
            may_add_tags=not tagset,
        )
    n_tagged = len(set(evidence.words.tolist()))
    record = provenance("train", corpus, words=n_tagged, seed=seed, level=level)
    if tags_are_mapped or level == "universal":
        record["mapped from"] = (tagset or Tagset.built_in("upos")).state()
    if uses_held_out:
        record["held out"] = "included"
    analysis = None
    if not is_other_layer(evidence.layers[0]):  # A tagger of names, for example, gives only those.
        analysed = Corpus.concatenate([evidence.corpus, *untagged])
        labels = join_layers(analysed, evidence.layers)
        senses = senses or read_senses(entries or ())
        analysis = AnalysisData(analysed, labels, raw_text, entries, senses)
    return train_tagger(
        tagger,
        evidence,
        text=raw_text,
        tagset=output_tagset,
        lexicon=entries,
        tokeniser=tokeniser,
        glosses=start.glosses if start else None,
        provenance=record,
        # With a starting tagger, that tagger already knows the punctuation.
        tags_new_marks=bool(output_tagset and output_tagset.layer == layers[0] and not start),
        analysis=analysis,
        analysers=analysers,
    )


def _tags_in(gold: Corpus, layers: Sequence[str]) -> list[str]:
    """The tags of the gold in which a lexicon may be written."""
    return [tag for name in layers if name != "feats" for tag in gold.layer(name).values]


def _without_gold(
    lexicon: LexiconLike,
    start: Tagger | None,
    tagset: Tagset | None,
    method: str | None,
    read_raw_text: RawTextReader,
    encoding: str | None,
    seed: int,
) -> Tagger:
    """Learn from the lexicon, or else add it and the tagset to the starting tagger."""
    tokeniser, raw_text = read_raw_text(start.tokeniser if start else Tokeniser())
    known_tags = start.known_tags if start else None
    allowed_tags = accepting_upos(tagset) if tagset else known_tags
    known_words = start.tagged_words() if start else ()
    dictionary = read_for_tags(lexicon, allowed_tags, encoding, tagged_words=known_words)
    if not start:
        tagger = _from_lexicon(dictionary, raw_text, method, tagset, tokeniser, seed)
    elif (raw_text and not tagset) or method:
        raise InputError(
            Technical(
                "without gold, `start=` only adds the lexicon. Leave out `text=` and `method=`.",
                elsewhere=Message("without gold, only a lexicon can be added to a tagger."),
            )
        )
    else:
        tagger = _with_lexicon(start, dictionary, tagset, tokeniser, raw_text)
    return with_dictionary(tagger, read_senses(dictionary))


def _without_tags(
    parts: list[Corpus],
    start: Tagger | None,
    senses: Sequence[Sense],
    read_raw_text: RawTextReader,
    *,
    uses_held_out: bool = False,
) -> Tagger:
    """Learn only analyses, from gold that has no tags. The tags of ``start`` stay as they are."""
    gold = Corpus.concatenate(parts)
    tokeniser, text = read_raw_text(learn_tokeniser(gold))
    evidence = Tagless.evidence(gold)
    record = provenance("train", gold, words=len(evidence.words))
    record |= {"held out": "included"} if uses_held_out else {}
    if start and start.gives_tags:
        labels = join_layers(start.tag(gold, analyse=False), start.layers)
        data = AnalysisData(gold, labels, text, senses=senses)
        tagger = start.with_analysers(train_analysers(data, start.analysers))
        return _attach_metadata(tagger, tokeniser, start.glosses, start.provenance | record)
    return train_tagger(
        Tagless(),
        evidence,
        tokeniser=tokeniser,
        provenance=record,
        analysis=AnalysisData(gold, Layer.filled("", gold.size), text, senses=senses),
        analysers=start.analysers if start else {},
    )


def with_dictionary(tagger: AnyTagger, senses: Sequence[Sense]) -> AnyTagger:
    """Return a tagger that also glosses with the stems and affixes of a dictionary."""
    data = AnalysisData(Corpus.from_sentences([]), Layer.of([]), senses=senses)
    start = tagger.analysers.get(Glosser.name)
    glosser = Glosser.train(data, start if isinstance(start, Glosser) else None)
    return tagger.with_analysers({Glosser.name: glosser}) if glosser else tagger


def _read_parts(
    gold: CorpusLike, level: str | None, tagset: Tagset | None, encoding: str | None
) -> list[Corpus]:
    """Read the gold, as one corpus for each file."""
    if level and is_other_layer(level, tagset):
        # A file of named entities, for example, need not have parts of speech.
        return corpora_of(gold, partial(read, encoding=encoding))
    reader = partial(read_gold, tagset=tagset, encoding=encoding, layer=level or "")
    return corpora_of(gold, partial(reader, needs_tags=bool(level)))


def _training_parts(parts: list[Corpus]) -> list[Corpus]:
    """Return the gold without the sentences that are marked as held out."""
    count = sum(int(held_out.held_out_mask(part).sum()) for part in parts)
    if not count:
        return parts
    advice = Technical("To learn from them too, give `include_held_out=True`.")
    training_parts = [part for part in map(held_out.without_held_out, parts) if part.size]
    if not training_parts:
        raise InputError(Message("all sentences are marked as held out.") + advice, parts[0].name)
    note = Message("Sentences left out, as they are marked as held out: {count:,}.", count=count)
    notes.warning(note + advice)
    return training_parts


def _in_tags_of(start: Tagger | None, gold: Corpus) -> Corpus:
    """Make XPOS the main tags if they are those of ``start``, even if the gold has UPOS too."""
    tagset = start.tagset if start else None
    if tagset and tagset.layer == "xpos" and gold.has("xpos") and gold.tag_layer == "upos":
        return gold if tagset.unknown_tags(gold, "xpos") else replace(gold, main_layer="xpos")
    return gold


def _start_for(
    start: Tagger, gold: Corpus, layer: str, tagset: Tagset | None, text: Corpus | None
) -> tuple[Tagger, Tagset | None]:
    """Return the tagger to build on, and the tagset of the new tagger.

    If the gold is in ``tagset``, ``start`` is mapped to it. If no tagset is given and the gold is
    in that of ``start``, the new tagger keeps that one.
    """
    scheme = tagset or start.tagset
    if not scheme or layer != scheme.layer or scheme.unknown_tags(gold, layer):
        return start, tagset
    if not tagset or start.induced:  # Word classes say more than the tags they would map to.
        return start, scheme
    return in_tagset_if_possible(start, tagset, text=text or gold) or start, tagset


def _inherited_tags(
    start: Tagger, gold: Corpus, layer: str, tagset: Tagset | None
) -> Iterable[str]:
    """Return the tags of ``start`` that the new tagger should be able to give.

    If the gold is in ``tagset``, they are the equivalent tags of that tagset. Otherwise they are
    the tags of ``start`` itself, if it has some tag in common with the gold.
    """
    tags = [tag for tag in gold.layer(layer).compact().values if tag]
    if tagset and all(tag in tagset for tag in tags):
        return Stacking(start).equivalent_tags(tagset, sorted(tags))
    return start.tags if start.layers[0] == layer and set(start.tags) & set(tags) else ()


def _check_no_gold_settings(level: str | None, features: FeatureNames) -> None:
    """Refuse the settings that have no effect without gold."""
    if level:
        raise InputError(
            Technical(
                "`level=` applies to tagged text, and none was given.",
                elsewhere=Message("a level applies to tagged text, and none was given."),
            )
        )
    if features:
        raise InputError(Technical("`features=` applies to tagged text, and none was given."))


def _with_lexicon(
    start: Tagger,
    lexicon: Lexicon,
    tagset: Tagset | None,
    tokeniser: Tokeniser,
    text: Corpus | None,
) -> Tagger:
    """Return a copy of ``start`` that follows the lexicon and writes the tags of ``tagset``."""
    tagger = in_tagset(start, tagset, lexicon.tags, text=text) if tagset else start
    tagger = tagger.with_lexicon(lexicon) if lexicon else tagger
    if tagger.tokeniser == tokeniser:
        return tagger
    return _attach_metadata(copy(tagger), tokeniser, tagger.glosses, tagger.provenance)


def _from_lexicon(
    lexicon: Lexicon,
    text: Corpus | None,
    method: str | None,
    tagset: Tagset | None,
    tokeniser: Tokeniser,
    seed: int,
) -> Tagger:
    """Check the settings for training without gold, and train the tagger."""
    method = method or WITHOUT_GOLD[0]
    if method not in WITHOUT_GOLD:
        raise InputError(
            Message("without gold, the method is one of: {choices}.", choices=WITHOUT_GOLD)
        )
    if not text:
        raise InputError(
            Technical(
                "to learn from a lexicon without gold, give some raw text with `text=`.",
                elsewhere=Message("to learn from a lexicon without gold, give some raw text."),
            )
        )
    if tagset and upos_among(lexicon.tags, tagset) == set(lexicon.tags) and lexicon:
        # Learning UPOS and mapping the tagger is more accurate than mapping the lexicon.
        universal = _from_lexicon(lexicon, text, method, None, tokeniser, seed)
        return in_tagset(universal, tagset, text=text)
    lexicon = lexicon_in_tagset(lexicon, tagset) if tagset else lexicon
    tagger = from_lexicon(lexicon, text, method, tagset, seed=seed)
    return _attach_metadata(
        tagger, tokeniser, None, provenance("train", text, seed=seed, method=method)
    )


def untrained(
    method: str, *, seed: int = 0, start: Tagger | None = None, features: FeatureNames = None
) -> Tagger:
    """Create a tagger of the method with that name, ready for ``train_tagger``."""
    capabilities = method_named(method)
    if not capabilities.needs_gold:
        raise InputError(
            Technical(
                "the method {method} learns from `lexicon=` and `text=`, without gold.",
                elsewhere=Message(
                    "the method {method} learns from a lexicon and raw text.", method=method
                ),
                method=method,
            )
        )
    settings: dict[str, Any] = {"seed": seed}
    if start:
        if not capabilities.builds_on_tagger:
            raise InputError(
                Message(
                    "only {methods} can start from another tagger, not {method}.",
                    methods=_methods_with("builds_on_tagger"),
                    method=method,
                )
            )
        settings["start"] = start
    if features:
        if not capabilities.uses_features:
            raise InputError(
                Message(
                    "only {methods} use feature templates, not {method}.",
                    methods=_methods_with("uses_features"),
                    method=method,
                )
            )
        settings["features"] = features
    tagger_class = capabilities.load()
    tagger: Tagger = tagger_class(**settings)
    return tagger


def _methods_with(capability: str) -> str | Message:
    """List, for a message, the methods that learn from gold and have this capability."""
    *others, last = method_names(needs_gold=True, **{capability: True})
    return Message("{first} and {second}", first=others, second=last) if others else last


def provenance(command: str, corpus: Corpus, **settings: Any) -> dict[str, Any]:
    """Record how a model was made. Users share models, so the record holds no file paths."""
    return {"baat": version("baat"), "made by": command, "words": corpus.size, **settings}


def _common_layers(parts: list[tuple[Corpus, tuple[str, ...]]]) -> tuple[str, ...]:
    """Return the layers that all the gold files have, and warn about the others.

    Each part is a corpus with the names of its layers. If a layer that one file lacks were learned,
    the tagger would learn to leave that layer empty for the words of that file.
    """
    if not parts:
        raise InputError("give at least one file of tagged text, or a lexicon and raw text.")
    first = parts[0][1]
    shared = tuple(name for name in first if all(name in layers for _, layers in parts))
    if not set(shared) - {"feats"}:
        lacking = next(corpus for corpus, layers in parts if first[0] not in layers)
        raise InputError("this file's tags are not of the same kind as the others'.", lacking.name)
    for name in dict.fromkeys(layers[0] for _, layers in parts if layers[0] not in shared):
        lacking = next(corpus for corpus, layers in parts if name not in layers)
        notes.warning(
            Message(
                "{file} has no {layer}, so that is not learned.",
                file=lacking.name or Message("One file"),
                layer=name.upper(),
            )
        )
    return shared


def _check_tagset_size(evidence: Evidence) -> None:
    """Warn if there are so many different tags that the wrong column was probably read."""
    n_tags = len(evidence.corpus.layer(evidence.layers[0]).compact().values)
    if n_tags > MANY_TAGS and len(evidence.words) < MIN_WORDS_PER_TAG * n_tags:
        notes.warning(
            Message(
                "There are {tags} different tags in {words} words. Are the tags in another column?",
                tags=n_tags,
                words=len(evidence.words),
            )
        )


def _check_other_layer(gold: Corpus, layer: str, tagset: Tagset | None) -> None:
    """Check a layer such as named entities. The file readers check only part-of-speech tags."""
    if tagset:
        tagset.check(gold, layer)
    if missing := int((~gold.layer(layer).where(bool)).sum()):
        notes.warning(
            Message(
                "Words with no value in the layer {layer}: {count:,}. They are not learned from, "
                "and the tagger will give every word a value. If having none is the right answer, "
                "give these words a value such as O.",
                layer=layer,
                count=missing,
            )
        )
