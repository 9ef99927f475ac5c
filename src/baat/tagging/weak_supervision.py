"""Weak supervision: learning from a lexicon, which is also called a tag dictionary.

With gold, the entries become extra training examples. Without gold, the tagger is learned from the
lexicon and raw text, by label propagation and expectation maximisation (EM).
"""

from itertools import filterfalse

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus, Lexicon, Tagset
from baat.corpus.lexicon import Entry
from baat.corpus.tagsets.examples import punctuation_tags
from baat.corpus.word_types import case_counts, word_types
from baat.errors import InputError, notes
from baat.messages import Message
from baat.tagging.classic.em import train_by_em
from baat.tagging.constraints import matching_labels
from baat.tagging.crf.linear_chain import Schedule
from baat.tagging.crf.tagger import Crf
from baat.tagging.equivalents import implied_entries, tags_by_upos
from baat.tagging.evidence import Evidence
from baat.tagging.label_propagation import propagate
from baat.tagging.minimisation import minimise
from baat.tagging.registry import METHODS, WITHOUT_GOLD
from baat.tagging.tagger import Tagger
from baat.text import has_letters

MAX_WORDS = 400_000
"""A longer raw text is sampled, because each word needs a row of tag probabilities in memory."""
ENTRY_WEIGHT = 0.3
"""The weight of a lexicon entry as a training example. A word of the gold has the weight 1."""
HMM_ITERATIONS = 4
"""The number of EM iterations of the method ``hmm2``."""
GRAPH_ITERATIONS = 4
"""The number of EM iterations after label propagation, in the method ``graph``."""
SCHEDULE = Schedule(epochs=6)
"""The training settings of the final CRF of the method ``graph``."""


def add_lexicon_examples(gold: Evidence, lexicon: Lexicon, tagset: Tagset | None) -> Evidence:
    """Add to the gold each word of the lexicon that it lacks, as a one-word sentence."""
    pairs = zip(lexicon.tags, matching_labels(lexicon.tags, gold.tags, tagset), strict=True)
    gold = gold.including(tag for tag, row in pairs if not row.any())
    gold_words = set(word_types(gold.corpus).take(gold.words).compact().values)
    words = [lexicon.spelling(word) for word in lexicon.words if word not in gold_words]
    entries = Corpus.from_sentences([word] for word in words)
    is_match = matching_labels(lexicon.tags, gold.tags, tagset)
    # A tag that matches several finer labels is skipped, as we cannot tell which one is meant.
    is_match &= is_match.sum(axis=1, keepdims=True) == 1
    tag_weights = lexicon.arrays(entries.forms, lexicon.tags)[0][entries.forms.ids]
    rows, tags = np.nonzero(tag_weights * is_match.any(axis=1))
    if not len(rows):
        return gold
    weights = ENTRY_WEIGHT * tag_weights[rows, tags]
    added = Evidence(entries, gold.tags, gold.layers, rows, is_match.argmax(axis=1)[tags], weights)
    return Evidence.concatenate([gold, added])


def from_lexicon(
    lexicon: Lexicon,
    text: Corpus,
    method: str = WITHOUT_GOLD[0],
    tagset: Tagset | None = None,
    *,
    seed: int = 0,
) -> Tagger:
    """Train a tagger from a lexicon and raw text, without gold."""
    text = Corpus(text.forms.compact(), text.offsets, name=text.name)
    if text.size > MAX_WORDS:
        notes.info(
            Message(
                "Learning from about {count:,} words, spread evenly over the text.", count=MAX_WORDS
            )
        )
        text = text.select(np.arange(0, len(text) - 0.5, text.size / MAX_WORDS).astype(np.int64))
    if not lexicon.arrays(text.forms, lexicon.tags)[0].any():
        raise InputError(
            "no word of this text is in the lexicon. Is it the same language?", text.name
        )
    upos = Tagset.built_in("upos")
    effective_tagset = tagset or (upos if all(tag in upos for tag in lexicon.tags) else None)
    extended_lexicon = lexicon | implied_entries(lexicon, text, effective_tagset)
    if effective_tagset:
        extended_lexicon |= _entries_from_spelling(extended_lexicon, text, effective_tagset)
    layer = effective_tagset.layer if effective_tagset else "xpos"
    train_method = METHODS[method].load()
    tagger: Tagger = train_method(extended_lexicon, text, layer, tagset, seed)
    # The training tags and the added entries were only guesses, so the tagger must not keep them.
    tagger.attested = tagger.attested[:0]
    tagger.lexicon = None
    tagger.tags_new_marks = True
    return tagger.with_lexicon(lexicon, strict=True)


def graph(lexicon: Lexicon, text: Corpus, layer: str, tagset: Tagset | None, seed: int) -> Tagger:
    """The method ``graph``: label propagation, then EM, then a CRF trained on the result."""
    seeds, complete = _listed_tags(lexicon, text)
    initial = Evidence.soft(text, lexicon.tags, layer, propagate(text, seeds, complete))
    return _em_then_crf(initial, lexicon, tagset, seed)


def minimised(
    lexicon: Lexicon, text: Corpus, layer: str, tagset: Tagset | None, seed: int
) -> Tagger:
    """The method ``minimised``: as ``graph``, with model minimisation before EM."""
    probabilities = propagate(text, *_listed_tags(lexicon, text))
    # The mean of the two results is a better start for EM than the minimised tags alone.
    probabilities[np.arange(text.size), minimise(text, probabilities)] += 1
    initial = Evidence.soft(text, lexicon.tags, layer, probabilities / 2)
    return _em_then_crf(initial, lexicon, tagset, seed)


def _em_then_crf(initial: Evidence, lexicon: Lexicon, tagset: Tagset | None, seed: int) -> Tagger:
    _, evidence = train_by_em(initial, lexicon, GRAPH_ITERATIONS)
    # Given raw text, even an empty one, the CRF also learns context vectors from the evidence.
    empty_text = Corpus.from_sentences([])
    return Crf(seed=seed, schedule=SCHEDULE).fit(evidence, empty_text, tagset)


def hmm2(lexicon: Lexicon, text: Corpus, layer: str, tagset: Tagset | None, seed: int) -> Tagger:
    """The method ``hmm2``: a second-order hidden Markov model, trained by EM."""
    seeds, _ = _listed_tags(lexicon, text)
    initial = Evidence.soft(text, lexicon.tags, layer, seeds)
    tagger, _ = train_by_em(initial, lexicon, HMM_ITERATIONS)
    tagger.tagset = tagset
    return tagger


def _listed_tags(lexicon: Lexicon, text: Corpus) -> tuple[Array, Array]:
    """For each word of the text, the weight of each tag, and whether its entry is complete."""
    weights, complete = lexicon.arrays(text.forms, lexicon.tags)
    return weights[text.forms.ids], complete[text.forms.ids]


def _entries_from_spelling(lexicon: Lexicon, text: Corpus, tagset: Tagset) -> Lexicon:
    """Guess entries for symbols, numbers and names, which lexicons seldom list."""
    types = word_types(text)
    lower, capitalised = case_counts(text, types)
    members = tags_by_upos(tagset)
    number_tag, name_tag = (members.get(upos, [""])[0] for upos in ("NUM", "PROPN"))
    symbol_tags = punctuation_tags(tagset, filterfalse(has_letters, types.values))
    listed = set(lexicon.words)
    entries = []
    for word, is_name in zip(types.values, (capitalised > 0) & (lower == 0), strict=True):
        if word in listed:
            continue
        if has_letters(word):
            if name_tag and is_name:
                entries.append(Entry(word, name_tag, kind="name"))
        else:
            tag = number_tag if any(map(str.isdigit, word)) else symbol_tags.get(word)
            if tag:
                entries.append(Entry(word, tag))
    return Lexicon.of(entries)
