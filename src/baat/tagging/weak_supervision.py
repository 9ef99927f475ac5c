"""Learning from a lexicon: beside gold, or with nothing but raw text."""

import numpy as np

from baat.corpus import Corpus, Lexicon, Tagset
from baat.corpus.lexicon import Entry
from baat.corpus.word_types import word_types
from baat.errors import InputError, notes
from baat.formats.lexicons.categories import tag_of
from baat.jit import Array
from baat.messages import Message
from baat.tagging.classic.em import reestimated
from baat.tagging.constraints import matches
from baat.tagging.crf.linear_chain import Schedule
from baat.tagging.crf.tagger import Crf
from baat.tagging.evidence import Evidence
from baat.tagging.features.type_statistics import case_counts
from baat.tagging.label_propagation import propagate
from baat.tagging.registry import METHODS, WITHOUT_GOLD
from baat.tagging.tagger import Tagger
from baat.text import has_letters

MAX_WORDS = 400_000  # Bounds memory: there is a row of tags for each word.
ENTRY_TRUST = 0.3
HMM_ROUNDS, GRAPH_ROUNDS = 4, 4
SCHEDULE = Schedule(epochs=6)


def with_entries(gold: Evidence, lexicon: Lexicon, tagset: Tagset | None) -> Evidence:
    """The gold, and each word of the lexicon that it lacks as a sentence of its own."""
    pairs = zip(lexicon.tags, matches(lexicon.tags, gold.tags, tagset), strict=True)
    gold = gold.including(tag for tag, row in pairs if not row.any())
    seen = set(word_types(gold.corpus).values)
    words = [lexicon.spelling(word) for word in lexicon.words if word not in seen]
    entries = Corpus.from_sentences([word] for word in words)
    found = matches(lexicon.tags, gold.tags, tagset)
    found &= found.sum(axis=1, keepdims=True) == 1  # An entry cannot choose among finer labels.
    shares = lexicon.arrays(entries.forms, lexicon.tags)[0][entries.forms.ids]
    rows, tags = np.nonzero(shares * found.any(axis=1))
    if not len(rows):
        return gold
    weights = ENTRY_TRUST * shares[rows, tags]
    added = Evidence(entries, gold.tags, gold.layers, rows, found.argmax(axis=1)[tags], weights)
    return Evidence.concatenate([gold, added])


def from_lexicon(
    lexicon: Lexicon,
    text: Corpus,
    method: str = WITHOUT_GOLD[0],
    tagset: Tagset | None = None,
    *,
    seed: int = 0,
) -> Tagger:
    """A tagger learned from a lexicon and raw text alone."""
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
    scheme = tagset or (upos if all(tag in upos for tag in lexicon.tags) else None)
    known = lexicon | _evident(lexicon, text, scheme) if scheme else lexicon
    layer = scheme.layer if scheme else "xpos"
    tagger: Tagger = METHODS[method].load()(known, text, layer, tagset, seed)
    tagger.attested, tagger.lexicon = tagger.attested[:0], None  # Those tags were only guesses.
    return tagger.with_lexicon(lexicon, strict=True)


def graph(lexicon: Lexicon, text: Corpus, layer: str, tagset: Tagset | None, seed: int) -> Tagger:
    """Label propagation over a graph of words, then EM, then a CRF trained on the result."""
    propagated = propagate(text, *_listed_tags(lexicon, text))
    first = Evidence.soft(text, lexicon.tags, layer, propagated)
    evidence = reestimated(first, lexicon, GRAPH_ROUNDS)[1]
    no_more = Corpus.from_sentences([])  # Asks for context vectors from the text itself.
    return Crf(seed=seed, schedule=SCHEDULE).fit(evidence, no_more, tagset)


def hmm2(lexicon: Lexicon, text: Corpus, layer: str, tagset: Tagset | None, seed: int) -> Tagger:
    """A second-order HMM, trained by EM."""
    first = Evidence.soft(text, lexicon.tags, layer, _listed_tags(lexicon, text)[0])
    tagger = reestimated(first, lexicon, HMM_ROUNDS)[0]
    tagger.tagset = tagset
    return tagger


def _listed_tags(lexicon: Lexicon, text: Corpus) -> tuple[Array, Array]:
    """For each word of the text, the weight of each tag, and whether its entry is complete."""
    weights, complete = lexicon.arrays(text.forms, lexicon.tags)
    return weights[text.forms.ids], complete[text.forms.ids]


def _evident(lexicon: Lexicon, text: Corpus, tagset: Tagset) -> Lexicon:
    """Marks, numbers and names, which lexicons seldom list."""
    types = word_types(text)
    lower, capitalised = case_counts(text, types)
    mark, number, name = (tag_of(upos, tagset) for upos in ("PUNCT", "NUM", "PROPN"))
    listed, entries = set(lexicon.words), []
    for word, is_name in zip(types.values, (capitalised > 0) & (lower == 0), strict=True):
        if word in listed:
            continue
        if has_letters(word):
            entries += [Entry(word, name, kind="name")] if name and is_name else []
        elif tag := number if any(map(str.isdigit, word)) else mark:
            entries.append(Entry(word, tag))
    return Lexicon.of(entries)
