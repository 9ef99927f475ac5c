"""Training a tagger by the name of its method, and opening a saved one."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from functools import partial
from importlib.metadata import version
from typing import Any, TypeVar

import numpy as np

from baat.corpus import Corpus, Lexicon, Tagset, at_level, held_out
from baat.errors import InputError, notes
from baat.formats import read, read_gold
from baat.formats.arguments import Given, GivenTagset, corpora_of, corpus_of, tagset_of
from baat.formats.lexicons.categories import admitting
from baat.formats.lexicons.reading import GivenLexicon, read_lexicon
from baat.messages import Message, Technical
from baat.storage import InputFile, PathLike, container
from baat.tagging import classic, neural  # noqa: F401 - importing a method registers it.
from baat.tagging.crf.stacking import Prior
from baat.tagging.crf.tagger import Crf
from baat.tagging.evidence import Evidence
from baat.tagging.tagger import METHODS, Tagger
from baat.tagging.tokenisation.learning import learn_tokeniser
from baat.tagging.weak_supervision import WITHOUT_GOLD, from_lexicon, with_entries
from baat.text import Tokeniser

MANY_TAGS, FEW_WORDS_A_TAG = 200, 3
QUICK_METHODS = tuple(name for name in METHODS if name != neural.Neural.method)
"""Those that train in seconds, with no optional library."""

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
    tagger.fit(evidence, text, tagset)
    tagger.tokeniser = tokeniser or Tokeniser()
    tagger.glosses = glosses or {}
    tagger.provenance = dict(provenance or {})
    return tagger.with_lexicon(lexicon) if lexicon else tagger


def train(
    gold: Given = (),
    *,
    method: str | None = None,
    start: Tagger | None = None,
    text: Given = (),
    lexicon: GivenLexicon = (),
    tagset: GivenTagset = None,
    level: str | None = None,
    abbreviations: tuple[str, ...] = (),
    letters: str | Sequence[str] = (),
    encoding: str | None = None,
    seed: int = 0,
    include_held_out: bool = False,
) -> Tagger:
    """A tagger learned from ``gold``: a corpus, a path, or a list of them.

    ``crf`` and ``neural`` also learn from raw ``text`` and build on another tagger, ``start``.
    ``tagset`` limits and explains the tags; ``level`` picks columns or maps to coarser tags.
    A ``lexicon`` adds evidence and stays in the tagger. With ``text`` it can stand in for gold.
    Without gold, ``start`` is given the lexicon and made to write the tags of ``tagset``.
    ``letters`` are marks that belong to words, such as ``"= :"``, besides those that gold shows.
    Sentences that are marked as held out are not learned from, unless ``include_held_out``.
    """

    def with_text(base: Tokeniser) -> tuple[Tokeniser, Corpus | None]:
        """``base`` with all abbreviations and letters, and the raw text as it then cuts it."""
        tokeniser = base.including(Tokeniser(abbreviations=abbreviations, letters=letters))
        tokeniser = tokeniser.including(start.tokeniser) if start else tokeniser
        reader = partial(read, tokeniser=tokeniser, encoding=encoding)
        return tokeniser, held_out.without_sample(corpus_of(text, reader)) if text else None

    scheme = tagset_of(tagset)
    read_part = partial(read_gold, tagset=scheme, encoding=encoding, layer=level or "")
    parts = corpora_of(gold, read_part)
    method = method and method.lower()
    if not parts and (lexicon or (start and scheme)):
        if level:
            raise InputError(
                Technical(
                    "--level applies to tagged text, and none was given.",
                    elsewhere=Message("a level applies to tagged text, and none was given."),
                )
            )
        tokeniser, raw = with_text(start.tokeniser if start else Tokeniser())
        known = scheme
        if start:
            known = admitting((), scheme) if scheme else start.known_tags
        words = read_lexicon(lexicon, known, encoding)
        tagger = _without_gold(words, raw, method, scheme, start, seed)
        if tagger.tokeniser != tokeniser:
            tagger = copy(tagger)  # It may be ``start`` itself.
            tagger.tokeniser = tokeniser
        return tagger
    learns_sample = include_held_out and any(held_out.marked(part).any() for part in parts)
    if not include_held_out:
        parts = _training_parts(parts)
    levelled = [at_level(part, level, scheme) for part in parts]
    layers = _common_layers(levelled)
    corpus = Corpus.concatenate([part for part, _ in levelled])
    tagger = untrained(method or Crf.method, seed=seed, start=start)
    evidence = Evidence.gold(corpus, layers if level or isinstance(tagger, Crf) else layers[:1])
    _check_tagset_size(evidence)
    mapped = scheme is not None and level in scheme.levels and level != scheme.layer
    own = scheme.at_level(level) if scheme and level and mapped else scheme
    if start:  # Tags that the first few sentences happen to lack must stay possible.
        evidence = evidence.including(_inherited(start, corpus, layers[0], own))

    tokeniser, raw = with_text(learn_tokeniser(corpus))
    if raw and not isinstance(tagger, Crf):
        notes.warning("Only the methods crf and neural learn from raw text, so it was not used.")

    words = None
    if lexicon:
        tags = [tag for name in layers if name != "feats" for tag in corpus.layer(name).values]
        words = read_lexicon(lexicon, admitting(tags, own), encoding)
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
        lexicon=words,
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
    evidence = Evidence.soft(Corpus.from_sentences([["a"]]), tags, tagset.layer, no_evidence)
    mapped = Crf(start=tagger).fit(evidence, None, tagset)
    mapped.vocabulary, mapped.tokeniser = tagger.vocabulary, tagger.tokeniser
    mapped.glosses, mapped.provenance = (
        tagger.glosses,
        provenance("train", Corpus.from_sentences([])),
    )
    return mapped


def _training_parts(parts: list[Corpus]) -> list[Corpus]:
    """The gold without the sentences that are marked as held out."""
    if not (count := sum(int(held_out.marked(part).sum()) for part in parts)):
        return parts
    advice = Technical("To learn from them too, give --include-held-out.")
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


def _without_gold(
    lexicon: Lexicon,
    text: Corpus | None,
    method: str | None,
    tagset: Tagset | None,
    start: Tagger | None,
    seed: int,
) -> Tagger:
    if start:
        if text or method:
            raise InputError(
                Technical(
                    "without gold, --from only adds the lexicon. Leave out --text and --method.",
                    elsewhere=Message("without gold, only a lexicon can be added to a tagger."),
                )
            )
        tagger = in_tagset(start, tagset, lexicon.tags) if tagset else start
        return tagger.with_lexicon(lexicon) if lexicon else tagger
    if method and method not in WITHOUT_GOLD:
        raise InputError(
            Message("without gold, the method is one of: {choices}.", choices=WITHOUT_GOLD)
        )
    if not text:
        raise InputError(
            Technical(
                "to learn from a lexicon without gold, give some raw text with --text.",
                elsewhere=Message("to learn from a lexicon without gold, give some raw text."),
            )
        )
    method = method or WITHOUT_GOLD[0]
    tagger = from_lexicon(lexicon, text, method, tagset, seed=seed)
    tagger.provenance = provenance("train", text, seed=seed, method=method)
    return tagger


def untrained(method: str, *, seed: int = 0, start: Tagger | None = None) -> Tagger:
    if method.lower() in WITHOUT_GOLD:
        raise InputError(
            Technical(
                "the method {method} learns from --lexicon and --text, without gold.",
                elsewhere=Message(
                    "the method {method} learns from a lexicon and raw text.", method=method
                ),
                method=method,
            )
        )
    if method.lower() not in METHODS:
        raise InputError(
            Message(
                "there is no method {method!r}. Choose from: {choices}.",
                method=method,
                choices=METHODS,
            )
        )
    chosen: Any = METHODS[method.lower()]
    if start and not issubclass(chosen, Crf):
        raise InputError(
            Message(
                "only crf and neural can start from another tagger, not {method}.", method=method
            )
        )
    return chosen(seed=seed, start=start) if start else chosen(seed=seed)


def load(path: PathLike | InputFile) -> Tagger:
    """The tagger saved at ``path``."""
    file = path if isinstance(path, InputFile) else InputFile.at(path)
    with container.opened(file, "tagger") as state:
        if state["method"] not in METHODS:
            raise file.error("this was made by a newer baat. Upgrade baat to open it.")
        tagger = Tagger.from_state(state)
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
