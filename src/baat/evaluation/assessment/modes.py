"""Judging tags that no speaker gave: induced classes, projected tags, and the two combined."""

from collections.abc import Callable, Collection, Mapping
from functools import partial

import numpy as np

from baat.corpus import Corpus, Layer, Tagset, at_level
from baat.errors import InputError
from baat.evaluation.assessment.comparative import analyse, from_exemplars
from baat.evaluation.assessment.perplexity import perplexity
from baat.evaluation.assessment.results import Assessment, Figures
from baat.evaluation.assessment.utility import utility
from baat.evaluation.score import sentences_to_score
from baat.formats import read, read_gold
from baat.formats.arguments import Given, GivenTagset, corpus_of, tagset_of
from baat.formats.lexicons.reading import GivenLexicon, read_lexicon
from baat.messages import Message, Technical
from baat.storage import PathLike
from baat.tagging import Tagger, tagger_of
from baat.tagging.evidence import joined

MODES = ("utility", "perplexity", "comparative")
COMBINATION = "combination"
CLASS_WEIGHT = 1.0
FEWEST_SENTENCES = 10

Tagging = Callable[[Corpus], Layer]


def assess(
    taggers: Mapping[str, Tagger | PathLike],
    sample: Given,
    modes: Collection[str] = MODES,
    *,
    text: Given = (),
    exemplars: GivenLexicon = (),
    tagset: GivenTagset = None,
    level: str | None = None,
    encoding: str | None = None,
) -> Assessment:
    """Judge each tagger, and if one is induced and one is not, their combination.

    ``sample`` is gold, except for perplexity or with ``exemplars``, when raw text will do. The
    language model is counted from ``text``, or else from all but the last tenth of the sample.
    """
    if not taggers or not modes or set(modes) - set(MODES):
        raise InputError(Message("give a tagger, and some of the modes {choices}.", choices=MODES))
    loaded = {name: tagger_of(tagger) for name, tagger in taggers.items()}
    scheme, tokeniser = tagset_of(tagset), next(iter(loaded.values())).tokeniser
    read_raw = partial(read, tokeniser=tokeniser, encoding=encoding)
    tagged = "utility" in modes or ("comparative" in modes and not exemplars)
    reader = partial(read_gold, tagset=scheme, encoding=encoding) if tagged else read_raw
    gold = sentences_to_score(corpus_of(sample, reader), *loaded.values())
    corpus, raw = _bare(gold), _bare(corpus_of(text, read_raw)) if text else None
    if not corpus.size or (raw is not None and not raw.size):
        raise InputError("there are no words here.", (raw if raw and corpus.size else corpus).name)
    levels = _levels(gold, level, scheme) if tagged else {}
    manual = next(iter(levels.values()), None)
    if exemplars:
        manual = from_exemplars(corpus, read_lexicon(exemplars, scheme))
    split = None
    if "perplexity" in modes:
        split = (raw, corpus) if raw else _last_tenth_apart(corpus)

    systems: dict[str, Tagging] = {name: partial(_tags, it) for name, it in loaded.items()}
    kinds = {tagger.induced: tagger for tagger in loaded.values()}
    if len(kinds) == 2:
        systems[COMBINATION] = combined(kinds[True], kinds[False], raw or corpus)

    def figures(tagging: Tagging) -> Figures:
        found = tagging(corpus)
        return Figures(
            {name: utility(found, tags) for name, tags in levels.items() if "utility" in modes},
            perplexity(split[0], tagging(split[0]), split[1]) if split else None,
            analyse(corpus, found, manual) if manual and "comparative" in modes else None,
        )

    return Assessment({name: figures(tagging) for name, tagging in systems.items()})


def combined(induced: Tagger, projected: Tagger, text: Corpus) -> Tagging:
    """The projected tags, drawn towards those usual in each word's class in the raw ``text``."""
    usual = np.full((len(induced.tags), len(projected.tags)), 0.01)
    np.add.at(usual, _tags(induced, text).index_in(induced.tags), projected.probabilities(text))
    usual /= usual.sum(axis=1, keepdims=True)

    def tagging(corpus: Corpus) -> Layer:
        classes = _tags(induced, corpus).index_in(induced.tags)
        scores = projected.probabilities(corpus) + CLASS_WEIGHT * usual[classes]
        return Layer(projected.tags, scores.argmax(axis=1).astype(np.int32))

    return tagging


def _tags(tagger: Tagger, corpus: Corpus) -> Layer:
    return tagger.tag(corpus).layer(tagger.layers[0])


def _bare(corpus: Corpus) -> Corpus:
    return Corpus(corpus.forms, corpus.offsets, name=corpus.name)


def _levels(gold: Corpus, level: str | None, tagset: Tagset | None) -> dict[str, Layer]:
    """The level named, or else every one that the gold has or maps to."""
    names = [level or at_level(gold, None, tagset)[1][0]]
    if not level:
        names += [name for name in ("upos", "xpos") if gold.has(name)]
        names += tagset.levels if tagset else ()
        upos = Tagset.built_in("upos")
        names += ["universal"] * (gold.has("upos") and not upos.strays(gold, "upos"))
    levelled = {name: at_level(gold, name, tagset) for name in dict.fromkeys(names)}
    return {name: joined(*pair) for name, pair in levelled.items()}


def _last_tenth_apart(corpus: Corpus) -> tuple[Corpus, Corpus]:
    filled = np.flatnonzero(corpus.lengths)
    if len(filled) < FEWEST_SENTENCES:
        cause = Technical(
            "perplexity needs at least {least} sentences, or more text with `text=`.",
            elsewhere=Message(
                "perplexity needs at least {least} sentences.", least=FEWEST_SENTENCES
            ),
            least=FEWEST_SENTENCES,
        )
        raise InputError(cause, corpus.name)
    cut = len(filled) - len(filled) // 10
    return corpus.select(filled[:cut]), corpus.select(filled[cut:])
