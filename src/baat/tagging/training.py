"""Training a tagger by the name of its method, and opening a saved one."""

from collections.abc import Iterable, Mapping
from copy import copy
from functools import partial
from importlib.metadata import version
from typing import Any, TypeVar

import numpy as np

from baat.corpus import Corpus, Lexicon, Tagset, at_level, held_out
from baat.corpus.tagsets.levels import is_other_layer
from baat.errors import InputError, notes
from baat.formats import read, read_gold
from baat.formats.arguments import (
    Abbreviations,
    Given,
    GivenTagset,
    Letters,
    corpora_of,
    corpus_of,
    tagset_of,
    tokeniser_of,
)
from baat.formats.lexicons.categories import admitting
from baat.formats.lexicons.reading import GivenLexicon, read_lexicon
from baat.formats.reading import in_language
from baat.messages import Message, Technical
from baat.storage import InputFile, PathLike, container
from baat.tagging.crf.stacking import Prior
from baat.tagging.crf.tagger import Crf
from baat.tagging.evidence import Evidence
from baat.tagging.features.templates import FeatureNames
from baat.tagging.registry import WITHOUT_GOLD, method_called, method_names
from baat.tagging.tagger import Tagger
from baat.tagging.tokenisation.learning import learn_tokeniser
from baat.tagging.weak_supervision import from_lexicon, with_entries
from baat.text import Tokeniser

MANY_TAGS, FEW_WORDS_A_TAG = 200, 3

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
        tokeniser: Cuts the raw text that the tagger is later given.
        glosses: For each of some languages, the likely translations of folded words.
        provenance: How the model was made, as the function ``provenance`` records it.
    """
    if isinstance(evidence, Corpus):
        evidence = Evidence.gold(evidence)
    if lexicon:
        evidence = with_entries(evidence, lexicon, tagset)
    tagger = _finished(tagger.fit(evidence, text, tagset), tokeniser, glosses, provenance)
    return tagger.with_lexicon(lexicon) if lexicon else tagger


def _finished(
    tagger: AnyTagger,
    tokeniser: Tokeniser | None,
    glosses: Mapping[str, Mapping[str, str]] | None,
    provenance: Mapping[str, Any] | None,
) -> AnyTagger:
    tagger.tokeniser = tokeniser or Tokeniser()
    tagger.glosses = glosses or {}
    tagger.provenance = dict(provenance or {})
    return tagger


def train(
    gold: Given = (),
    *,
    method: str | None = None,
    start: Tagger | PathLike | None = None,
    text: Given = (),
    lexicon: GivenLexicon = (),
    tagset: GivenTagset = None,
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

    Args:
        gold: Tagged text: a corpus, a path, or a list of them.
        method: A name from ``baat.tagging.registry.METHODS``. The default is ``crf`` with gold,
            and ``graph`` without it.
        start: A tagger to build on, or its path. Without gold, the result is this tagger with
            the ``lexicon`` added, and it writes the tags of ``tagset``.
        text: Raw text of the kind that will be tagged.
        lexicon: Words with their tags. They add to the evidence, and the tagger keeps them.
            Together with ``text``, they can take the place of gold.
        tagset: Allow only these tags: a tagset, its file, or the name of a built-in one.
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
    start = tagger_of(start) if start else None
    scheme, method = tagset_of(tagset), method and method.lower()
    features = features or None  # A command passes an empty list for an option that is not given.

    def with_text(base: Tokeniser) -> tuple[Tokeniser, Corpus | None]:
        """``base`` with all abbreviations and letters, and the raw text as it then cuts it."""
        tokeniser = tokeniser_of(base, letters=letters, abbreviations=abbreviations)
        tokeniser = tokeniser.including(start.tokeniser) if start else tokeniser
        reader = partial(read, tokeniser=tokeniser, encoding=encoding)
        with in_language(language):
            return tokeniser, held_out.without_sample(corpus_of(text, reader)) if text else None

    parts = _read_parts(gold, level, scheme, encoding)
    if not parts and (lexicon or (start and scheme)):
        _check_no_gold_settings(level, features)
        tokeniser, raw = with_text(start.tokeniser if start else Tokeniser())
        known = scheme
        if start:
            known = admitting((), scheme) if scheme else start.known_tags
        words = read_lexicon(lexicon, known, encoding)
        if not start:
            return _from_lexicon(words, raw, method, scheme, tokeniser, seed)
        if raw or method:
            raise InputError(
                Technical(
                    "without gold, `start=` only adds the lexicon. "
                    "Leave out `text=` and `method=`.",
                    elsewhere=Message("without gold, only a lexicon can be added to a tagger."),
                )
            )
        return _with_lexicon(start, words, scheme, tokeniser)

    learns_sample = include_held_out and any(held_out.marked(part).any() for part in parts)
    if not include_held_out:
        parts = _training_parts(parts)
    levelled = [at_level(part, level, scheme) for part in parts]
    layers = _common_layers(levelled)
    corpus = Corpus.concatenate([part for part, _ in levelled])
    method = method or method_names(needs_gold=True)[0]
    tagger = untrained(method, seed=seed, start=start, features=features)
    capabilities = method_called(method)
    evidence = Evidence.gold(
        corpus, layers if level or capabilities.learns_all_columns else layers[:1]
    )
    _check_tagset_size(evidence)
    if level and is_other_layer(layers[0]):
        level = layers[0]
        _check_other_layer(corpus, level, scheme)
    mapped = scheme is not None and level in scheme.levels and level != scheme.layer
    own = scheme.at_level(level) if scheme and level and mapped else scheme
    if start:  # Tags that the first few sentences happen to lack must stay possible.
        evidence = evidence.including(_inherited(start, corpus, layers[0], own))

    tokeniser, raw = with_text(learn_tokeniser(corpus))
    if raw and not capabilities.uses_raw_text:
        notes.warning(
            Message(
                "Only the methods {methods} learn from raw text, so it was not used.",
                methods=_methods_that("uses_raw_text"),
            )
        )
    entries = None
    if lexicon:
        tags = [tag for name in layers if name != "feats" for tag in corpus.layer(name).values]
        entries = read_lexicon(lexicon, admitting(tags, own), encoding)
    record = provenance("train", corpus, seed=seed, level=level)
    if mapped or level == "universal":
        record["mapped from"] = (scheme or Tagset.built_in("upos")).state()
    if learns_sample:
        record["held out"] = "included"
    return train_tagger(
        tagger,
        evidence,
        text=raw,
        tagset=own,
        lexicon=entries,
        tokeniser=tokeniser,
        glosses=start.glosses if start else None,
        provenance=record,
    )


def in_tagset(tagger: Tagger, tagset: Tagset, more: Iterable[str] = ()) -> Tagger:
    """A tagger that gives the tags of ``tagset`` which stand for those of ``tagger``.

    It learns nothing. The tags in ``more`` become possible too, so that a lexicon can give them.
    """
    if not (stand_ins := Prior(tagger).stand_ins(tagset)):
        raise InputError(
            Message(
                "no tag of the tagset {name} stands for any of the tagger's: {tags}.",
                name=tagset.name,
                tags=tagger.tags[:20],
            )
        )
    tags = sorted({*stand_ins, *(tag for tag in more if tag in tagset)})
    if tags == sorted(tagger.tags) and tagger.layers[0] == tagset.layer:
        return tagger
    no_evidence = np.zeros((1, len(tags)), np.float32)
    mapped = train_tagger(
        Crf(start=tagger),
        Evidence.soft(Corpus.from_sentences([["a"]]), tags, tagset.layer, no_evidence),
        tagset=tagset,
        tokeniser=tagger.tokeniser,
        glosses=tagger.glosses,
        provenance=provenance("train", Corpus.from_sentences([])),
    )
    mapped.vocabulary = tagger.vocabulary  # It knows the words that the tagger inside it knows.
    return mapped


def _read_parts(
    gold: Given, level: str | None, tagset: Tagset | None, encoding: str | None
) -> list[Corpus]:
    if level and is_other_layer(level, tagset):
        # A file of named entities, for example, need not have parts of speech.
        return corpora_of(gold, partial(read, encoding=encoding))
    return corpora_of(gold, partial(read_gold, tagset=tagset, encoding=encoding, layer=level or ""))


def _training_parts(parts: list[Corpus]) -> list[Corpus]:
    """The gold without the sentences that are marked as held out."""
    if not (count := sum(int(held_out.marked(part).sum()) for part in parts)):
        return parts
    advice = Technical("To learn from them too, give `include_held_out=True`.")
    if not (kept := [part for part in map(held_out.without_sample, parts) if part.size]):
        raise InputError(Message("all sentences are marked as held out.") + advice, parts[0].name)
    note = Message("Sentences left out, as they are marked as held out: {count:,}.", count=count)
    notes.warning(note + advice)
    return kept


def _inherited(start: Tagger, gold: Corpus, layer: str, tagset: Tagset | None) -> Iterable[str]:
    """The tags of ``start``, or across tagsets those that stand for them."""
    tags = [tag for tag in gold.layer(layer).compact().values if tag]
    if tagset and all(tag in tagset for tag in tags):
        return Prior(start).stand_ins(tagset, sorted(tags))
    return start.tags if start.layers[0] == layer and set(start.tags) & set(tags) else ()


def _check_no_gold_settings(level: str | None, features: FeatureNames) -> None:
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
    start: Tagger, lexicon: Lexicon, tagset: Tagset | None, tokeniser: Tokeniser
) -> Tagger:
    """A copy of ``start`` that keeps to the lexicon and writes the tags of ``tagset``."""
    tagger = in_tagset(start, tagset, lexicon.tags) if tagset else start
    tagger = tagger.with_lexicon(lexicon) if lexicon else tagger
    if tagger.tokeniser == tokeniser:
        return tagger
    return _finished(copy(tagger), tokeniser, tagger.glosses, tagger.provenance)


def _from_lexicon(
    lexicon: Lexicon,
    text: Corpus | None,
    method: str | None,
    tagset: Tagset | None,
    tokeniser: Tokeniser,
    seed: int,
) -> Tagger:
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
    tagger = from_lexicon(lexicon, text, method, tagset, seed=seed)
    return _finished(tagger, tokeniser, None, provenance("train", text, seed=seed, method=method))


def untrained(
    method: str, *, seed: int = 0, start: Tagger | None = None, features: FeatureNames = None
) -> Tagger:
    """A tagger of the method with that name, ready for ``train_tagger``."""
    found = method_called(method)
    if not found.needs_gold:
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
        if not found.builds_on_tagger:
            raise InputError(
                Message(
                    "only {methods} can start from another tagger, not {method}.",
                    methods=_methods_that("builds_on_tagger"),
                    method=method,
                )
            )
        settings["start"] = start
    if features:
        if not found.uses_features:
            raise InputError(
                Message(
                    "only {methods} use feature templates, not {method}.",
                    methods=_methods_that("uses_features"),
                    method=method,
                )
            )
        settings["features"] = features
    tagger: Tagger = found.load()(**settings)
    return tagger


def _methods_that(capability: str) -> str | Message:
    """The methods that learn from gold and have this capability, as a part of a message."""
    *others, last = method_names(needs_gold=True, **{capability: True})
    return Message("{first} and {second}", first=others, second=last) if others else last


def load(path: PathLike | InputFile) -> Tagger:
    """The tagger saved at ``path``."""
    file = path if isinstance(path, InputFile) else InputFile.at(path)
    with container.opened(file, "tagger") as state:
        try:
            tagger = Tagger.from_state(state)
        except InputError as error:
            raise file.error(error.message) from None
        tagger.tag(["a"])  # Arrays that do not fit together fail here, where the file is known.
        return tagger


def tagger_of(given: Tagger | PathLike) -> Tagger:
    """A tagger, or the one that is saved at a path."""
    return given if isinstance(given, Tagger) else load(given)


def provenance(command: str, corpus: Corpus, **settings: Any) -> dict[str, Any]:
    """How a model was made. Models are shared, so it holds no path from its maker's computer."""
    return {"baat": version("baat"), "made by": command, "words": corpus.size, **settings}


def _common_layers(parts: list[tuple[Corpus, tuple[str, ...]]]) -> tuple[str, ...]:
    """A layer that one file lacks would teach that its words have no value there."""
    if not parts:
        raise InputError("give at least one file of tagged text, or a lexicon and raw text.")
    first = parts[0][1]
    shared = tuple(name for name in first if all(name in layers for _, layers in parts))
    if not set(shared) - {"feats"}:
        odd = next(corpus for corpus, layers in parts if first[0] not in layers)
        raise InputError("this file's tags are not of the same kind as the others'.", odd.name)
    for name in dict.fromkeys(layers[0] for _, layers in parts if layers[0] not in shared):
        odd = next(corpus for corpus, layers in parts if name not in layers)
        notes.warning(
            Message(
                "{file} has no {layer}, so that is not learned.",
                file=odd.name or Message("One file"),
                layer=name.upper(),
            )
        )
    return shared


def _check_tagset_size(evidence: Evidence) -> None:
    tags = len(evidence.corpus.layer(evidence.layers[0]).compact().values)
    if tags > MANY_TAGS and len(evidence.words) < FEW_WORDS_A_TAG * tags:
        notes.warning(
            Message(
                "There are {tags} different tags in {words} words. Are the tags in another column?",
                tags=tags,
                words=len(evidence.words),
            )
        )


def _check_other_layer(gold: Corpus, layer: str, tagset: Tagset | None) -> None:
    """Readers check only the part-of-speech tags."""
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
