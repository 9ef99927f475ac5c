"""Filling the columns UPOS and FEATS from the tags of a tagset that maps to them."""

from dataclasses import replace

import numpy as np

from baat.corpus.corpus import Corpus
from baat.corpus.tagsets.mapping import upos_of
from baat.corpus.tagsets.tagset import Tagset


def with_implied_columns(corpus: Corpus, tagset: Tagset) -> Corpus:
    """Add the UPOS and FEATS that the tags imply. The tagset's own tags become the main tags.

    No value is replaced. Many words rightly have no features, so a sentence in which any word has
    features gets no more. Nor does a word whose UPOS differs from that of its tag.

    >>> from baat.corpus import Layer
    >>> text = Corpus.from_sentences([["мориноос"]]).with_layers(xpos=Layer.of(["NB"]))
    >>> filled = with_implied_columns(text, Tagset.built_in("mongolian"))
    >>> [filled.layer(name)[0] for name in ("xpos", "upos", "feats")]
    ['NB', 'NOUN', 'Case=Abl']
    """
    tags = corpus.layer(tagset.layer).compact()
    implied_upos = tags.recode(upos_of(tagset, tag) or "" for tag in tags.values)
    implied_feats = tags.recode(tagset.feats(tag) if tag in tagset else "" for tag in tags.values)
    if any(implied_upos.values):
        upos = corpus.layer("upos")
        corpus = corpus.with_layers(upos=upos.replaced(~upos.where(bool), implied_upos))
    if any(implied_feats.values):
        feats = corpus.layer("feats")
        sentences = np.repeat(np.arange(len(corpus)), corpus.lengths)
        has_feats = np.isin(sentences, sentences[feats.where(bool)])
        agrees = corpus.layer("upos").index_in(implied_upos.values) == implied_upos.ids
        agrees |= ~implied_upos.where(bool)
        corpus = corpus.with_layers(feats=feats.replaced(agrees & ~has_feats, implied_feats))
    is_beside_upos = tagset.layer == "xpos" and any(tags.values) and corpus.has("upos")
    return replace(corpus, main_layer="xpos") if is_beside_upos else corpus
