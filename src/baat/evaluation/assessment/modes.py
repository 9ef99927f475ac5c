"""``assess``, which evaluates induced classes, projected tags, and their combination.

There are three modes, each with its own module: ``utility``, ``perplexity`` and ``comparative``.
"""

from collections.abc import Callable, Collection, Mapping
from functools import partial

import numpy as np

from baat.corpus import Corpus, Layer, Tagset, at_level
from baat.errors import InputError
from baat.evaluation.assessment.comparative import analyse, from_exemplars
from baat.evaluation.assessment.perplexity import perplexity
from baat.evaluation.assessment.results import Assessment, TaggerAssessment
from baat.evaluation.assessment.utility import utility
from baat.evaluation.score import sentences_to_score
from baat.formats import read, read_gold
from baat.formats.arguments import CorpusLike, TagsetLike, corpus_of, tagset_of
from baat.formats.lexicons.reading import LexiconLike, read_lexicon
from baat.messages import Message, Technical
from baat.storage import PathLike
from baat.tagging import Tagger, tagger_of
from baat.tagging.evidence import join_layers

MODES = ("utility", "perplexity", "comparative")
COMBINATION = "combination"
"""The name under which the combination of two taggers is reported."""
CLASS_WEIGHT = 1.0
"""In the combination, the weight of a word's class. That of the projected tagger is 1."""
CLASS_SMOOTHING = 0.01
"""The pseudo-count of each tag in each class."""
MIN_SENTENCES = 10
"""With fewer sentences, a tenth of them cannot be held out."""

TagFunction = Callable[[Corpus], Layer]
"""A function that gives a tag to each word of a corpus."""


def assess(
    taggers: Mapping[str, Tagger | PathLike],
    sample: CorpusLike,
    modes: Collection[str] = MODES,
    *,
    text: CorpusLike = (),
    exemplars: LexiconLike = (),
    tagset: TagsetLike = None,
    level: str | None = None,
    encoding: str | None = None,
) -> Assessment:
    """Evaluate each tagger. If one is induced and one is not, evaluate their combination too.

    Args:
        taggers: The taggers, or their paths, by the names under which they are reported.
        sample: Tagged text. Raw text is enough for ``perplexity``, and with ``exemplars``.
        modes: Any of ``utility``, ``perplexity`` and ``comparative``.
        text: Raw text, on which the language model for ``perplexity`` is trained. Without it, the
            model is trained on the first nine tenths of the sample.
        exemplars, tagset, level, encoding: As for ``baat.evaluate``.
    """
    if not taggers or not modes or set(modes) - set(MODES):
        raise InputError(Message("give a tagger, and some of the modes {choices}.", choices=MODES))
    loaded = {name: tagger_of(tagger) for name, tagger in taggers.items()}
    tagset = tagset_of(tagset)
    first_tagger = next(iter(loaded.values()))
    read_raw = partial(read, tokeniser=first_tagger.tokeniser, encoding=encoding)
    needs_gold = "utility" in modes or ("comparative" in modes and not exemplars)
    reader = partial(read_gold, tagset=tagset, encoding=encoding) if needs_gold else read_raw
    gold = sentences_to_score(corpus_of(sample, reader), *loaded.values())
    corpus = _words_only(gold)
    raw = _words_only(corpus_of(text, read_raw)) if text else None
    for part in corpus, raw:
        if part is not None and not part.size:
            raise InputError("there are no words here.", part.name)

    levels = _gold_levels(gold, level, tagset) if needs_gold else {}
    reference_tags = next(iter(levels.values()), None)
    if exemplars:
        reference_tags = from_exemplars(corpus, read_lexicon(exemplars, tagset))
    split = None
    if "perplexity" in modes:
        split = (raw, corpus) if raw else _hold_out_last_tenth(corpus)

    def assess_one(tag: TagFunction) -> TaggerAssessment:
        predicted = tag(corpus)
        utilities = {}
        perplexities = analysis = None
        if "utility" in modes:
            utilities = {name: utility(predicted, tags) for name, tags in levels.items()}
        if split:
            training, held_out = split
            perplexities = perplexity(training, tag(training), held_out)
        if reference_tags and "comparative" in modes:
            analysis = analyse(corpus, predicted, reference_tags)
        return TaggerAssessment(utilities, perplexities, analysis)

    systems = _systems(loaded, raw or corpus)
    return Assessment({name: assess_one(tag) for name, tag in systems.items()})


def _systems(taggers: Mapping[str, Tagger], text: Corpus) -> dict[str, TagFunction]:
    """Each tagger as a function, and the combination of an induced and a projected one."""
    systems: dict[str, TagFunction] = {
        name: partial(_main_tags, tagger) for name, tagger in taggers.items()
    }
    induced = [tagger for tagger in taggers.values() if tagger.induced]
    projected = [tagger for tagger in taggers.values() if not tagger.induced]
    if induced and projected:
        systems[COMBINATION] = combine(induced[-1], projected[-1], text)
    return systems


def combine(induced: Tagger, projected: Tagger, text: Corpus) -> TagFunction:
    """Combine two taggers by linear interpolation.

    P(tag | class) is estimated by running both taggers on the raw ``text``. It is then added to
    the probability that the projected tagger gives to each tag of a word.
    """
    tag_given_class = np.full((len(induced.tags), len(projected.tags)), CLASS_SMOOTHING)
    text_classes = _main_tags(induced, text).index_in(induced.tags)
    np.add.at(tag_given_class, text_classes, projected.probabilities(text))
    tag_given_class /= tag_given_class.sum(axis=1, keepdims=True)

    def tag(corpus: Corpus) -> Layer:
        classes = _main_tags(induced, corpus).index_in(induced.tags)
        scores = projected.probabilities(corpus) + CLASS_WEIGHT * tag_given_class[classes]
        return Layer(projected.tags, scores.argmax(axis=1).astype(np.int32))

    return tag


def _main_tags(tagger: Tagger, corpus: Corpus) -> Layer:
    return tagger.tag(corpus, analyse=False).layer(tagger.layers[0])


def _words_only(corpus: Corpus) -> Corpus:
    return Corpus(corpus.forms, corpus.offsets, name=corpus.name)


def _gold_levels(gold: Corpus, level: str | None, tagset: Tagset | None) -> dict[str, Layer]:
    """The gold tags at ``level``, or by default at every level that the gold has or maps to."""
    if level:
        names = [level]
    else:
        _, default_layers = at_level(gold, None, tagset)
        names = [default_layers[0]]
        names += [name for name in ("upos", "xpos") if gold.has(name)]
        if tagset:
            names += tagset.levels
        if gold.has("upos") and not Tagset.built_in("upos").unknown_tags(gold, "upos"):
            names.append("universal")
    tags_by_level = {}
    for name in dict.fromkeys(names):
        corpus, layers = at_level(gold, name, tagset)
        tags_by_level[name] = join_layers(corpus, layers)
    return tags_by_level


def _hold_out_last_tenth(corpus: Corpus) -> tuple[Corpus, Corpus]:
    """Split the non-empty sentences into a training part and a held-out part."""
    sentences = np.flatnonzero(corpus.lengths)
    if len(sentences) < MIN_SENTENCES:
        problem = Technical(
            "perplexity needs at least {least} sentences, or more text with `text=`.",
            elsewhere=Message("perplexity needs at least {least} sentences.", least=MIN_SENTENCES),
            least=MIN_SENTENCES,
        )
        raise InputError(problem, corpus.name)
    cut = len(sentences) - len(sentences) // 10
    return corpus.select(sentences[:cut]), corpus.select(sentences[cut:])
