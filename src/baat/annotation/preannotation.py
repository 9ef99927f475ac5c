"""The tags that each word may have, for a person to choose from (Dione et al. 2010, section 5)."""

from collections.abc import Sequence

import numpy as np

from baat.annotation.morphology import Morphology
from baat.annotation.rules import Rule, narrow
from baat.corpus import Corpus, Layer, Lexicon, Tagset
from baat.errors import InputError, notes
from baat.formats.corpora.preannotated import BETWEEN, LAYER
from baat.jit import Array
from baat.progress import track
from baat.tagging import Tagger

THRESHOLD = 0.02
"""The least probability at which a tagger's tag is offered."""

_BATCH_CELLS = 2_000_000  # Words times tags held at once.
_OTHER = ""  # A word of which nothing is known may have any tag, even one that nobody has listed.


def preannotate(
    corpus: Corpus,
    tagger: Tagger | None = None,
    lexicon: Lexicon | None = None,
    morphology: Morphology | None = None,
    rules: Sequence[Rule] = (),
    *,
    tagset: Tagset | None = None,
    threshold: float = THRESHOLD,
) -> Corpus:
    """The corpus with each word's possible tags, which ``readings`` lists.

    A word that the lexicon has in full gets its tags there. Any other gets the tagger's likely
    tags and those of its examples or, if it is new to both, those that its affixes mark.
    """
    lexicon, morphology = lexicon or Lexicon(), morphology or Morphology()
    tagset = tagset or (tagger.tagset if tagger else None)
    tags = _tags(tagger, lexicon, morphology, tagset)
    lists, remarks = [], []
    for batch in track(_batches(corpus, _BATCH_CELLS // len(tags)), "Pre-annotating"):
        possible, scores = _candidates(batch, tags, tagger, lexicon, morphology, threshold)
        if rules:
            remarks.append(narrow(batch, possible, tags, rules, tagset))
        lists.append(_ranked(possible, scores, tags))
    for remark in sorted(set.intersection(*remarks)) if remarks else ():
        notes.warning("%s", remark)
    return corpus.with_layers(**{LAYER: Layer.concatenate(lists)})


def readings(corpus: Corpus) -> list[tuple[str, ...]]:
    """Each word's possible tags, the likeliest first. It has none if nothing is known of it."""
    layer = corpus.layers[LAYER]
    lists = [tuple(filter(None, value.split(BETWEEN))) for value in layer.values]
    return [lists[value] for value in layer.ids.tolist()]


def _tags(
    tagger: Tagger | None, lexicon: Lexicon, morphology: Morphology, tagset: Tagset | None
) -> list[str]:
    """The tagger's tags, then the others, then ``_OTHER``."""
    marked = [tag for affix in morphology.affixes for tag in affix.tags]
    sources = {"tagger": tagger.tags if tagger else (), "lexicon": lexicon.tags, "affixes": marked}
    sources = {name: tags for name, tags in sources.items() if tags}
    if not sources:
        raise InputError("give a tagger, a lexicon or a morphology to take the tags from.")
    for name, tags in sources.items():
        if tagger and set(tags).isdisjoint(tagger.tags) and not (tagset and tags[0] in tagset):
            examples = ", ".join(tags[:3])
            message = f"the tagger has none of the tags of the {name} ({examples}). Use one tagset."
            raise InputError(message)
    if tagger and tagset and not any(map(tagset.__contains__, tagger.tags)):
        raise InputError(f"the tagger's tags are not those of the tagset {tagset.name}.")
    found = [tag for tags in sources.values() for tag in tags]
    return [*dict.fromkeys([*found, *(tagset or ())]), _OTHER]


def _batches(corpus: Corpus, size: int) -> list[Corpus]:
    cuts = np.flatnonzero(np.diff(corpus.offsets[:-1] // size)) + 1
    parts = map(corpus.select, np.split(np.arange(len(corpus)), cuts))
    return [part for part in parts if part.size]


def _candidates(
    corpus: Corpus,
    tags: list[str],
    tagger: Tagger | None,
    lexicon: Lexicon,
    morphology: Morphology,
    threshold: float,
) -> tuple[Array, Array]:
    """For each word and tag, whether it is possible, and a score that orders the possible ones."""
    forms, columns = corpus.forms, {tag: column for column, tag in enumerate(tags)}
    shares, complete = lexicon.arrays(forms, tags)
    new = shares.sum(axis=1) == 0
    if tagger:
        new[forms.ids[tagger.knows(corpus)]] = False
    for form in np.flatnonzero(new).tolist():
        for rank, tag in enumerate(morphology.guess(forms.values[form]), 1):
            shares[form, columns[tag]] = 1 / rank
    scores = shares[forms.ids]
    possible = scores > 0
    if tagger:
        tagger.language.note(corpus)
        likely = tagger.probabilities(corpus)
        offered = likely >= np.minimum(threshold, likely.max(axis=1, keepdims=True))
        possible[:, : likely.shape[1]] |= offered & ~complete[forms.ids, None]
        scores *= THRESHOLD  # The tagger sees the context, so the lexicon only settles near ties.
        scores[:, : likely.shape[1]] += likely
    possible[~possible.any(axis=1)] = True
    return possible, scores


def _ranked(possible: Array, scores: Array, tags: list[str]) -> Layer:
    possible = possible & ~possible[:, -1:]
    words, columns = np.nonzero(possible)
    order = np.argsort(2.0 * words - scores[words, columns], kind="stable")  # No score reaches 2.
    flat = np.array(tags, object)[columns[order]].tolist()
    ends = np.cumsum(possible.sum(axis=1)).tolist()
    return Layer.of(BETWEEN.join(flat[a:b]) for a, b in zip([0, *ends], ends, strict=False))
