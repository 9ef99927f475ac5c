"""Pre-annotation: listing the possible tags of each word, for a person to choose from.

The tags come from a tagger, a lexicon and declared affixes, and context rules then remove some of
them (Dione et al. 2010, section 5).
"""

import os
from collections.abc import Sequence
from functools import partial

import numpy as np

from baat.annotation.morphology import Morphology, MorphologyLike, morphology_of
from baat.annotation.rules import Rule, apply_rules, read_rules
from baat.array_types import Array
from baat.corpus import Corpus, Layer, Lexicon, Tagset
from baat.errors import InputError, notes
from baat.formats.arguments import (
    Abbreviations,
    CorpusLike,
    Letters,
    LexiconLike,
    TagsetLike,
    corpus_of,
    tagset_of,
    tokeniser_of,
)
from baat.formats.corpora.preannotated import LAYER, TAG_SEPARATOR
from baat.formats.lexicons.reading import read_for_tags
from baat.formats.reading import read
from baat.messages import Technical
from baat.progress import track
from baat.storage import PathLike
from baat.tagging import Tagger, tagger_of
from baat.tagging.equivalents import (
    accepting_upos,
    implied_entries,
    lexicon_in_tagset,
    stated_upos,
    upos_among,
)
from baat.tagging.mapping import Mapped, in_tagset

THRESHOLD = 0.02
"""By default, a tagger's tag is offered if it has at least this probability."""

_LEXICON_WEIGHT = 0.02  # The tagger sees the context, so the lexicon only decides near ties.
_BATCH_CELLS = 2_000_000  # The most words times tags that are in memory at once.
_ANY_OTHER_TAG = ""  # A word of which nothing is known may also have a tag that nobody has listed.


def preannotate(
    corpus: CorpusLike,
    tagger: Tagger | PathLike | None = None,
    lexicon: LexiconLike | None = None,
    morphology: MorphologyLike | None = None,
    rules: Sequence[Rule] | PathLike | None = (),
    *,
    tagset: TagsetLike = None,
    threshold: float = THRESHOLD,
    format: str | None = None,
    pretokenized: bool = False,
    letters: Letters = (),
    abbreviations: Abbreviations = (),
    encoding: str | None = None,
    language: str | None = None,
) -> Corpus:
    """List the possible tags of each word, for a person to choose from.

    If the lexicon has all the tags of a word, the word gets those. Any other word gets the likely
    tags of the tagger and its tags in the lexicon. Affixes are used for words that neither knows.

    Args:
        corpus: The text: a corpus, a file, a folder, or a list of these.
        tagger: A tagger or its file. It proposes tags, and puts all the tags in order.
        lexicon: A lexicon or its file, or a list of these.
        morphology: Declared affixes or their file.
        rules: Context rules that remove tags, or their file.
        tagset: A tagset, its file, or the name of a built-in one. By default, that of the tagger.
            The tagger is mapped to it, and so are a lexicon and affixes that are in UPOS.
        threshold: The least probability at which a tag of the tagger is offered.
        pretokenized: The text has one sentence on each line, with spaces between its words.
        abbreviations: Words to keep whole, or the path of a list of them.
        format, encoding, language, letters: As for baat.read.

    Returns:
        The corpus, with the layer ``readings``. Write it in the format ``preannotated``, or list
        the tags of each word with ``baat.annotation.preannotation.readings``.

    Example:
        >>> text = baat.Corpus.from_sentences([["ci", "la"]])
        >>> baat.write(baat.preannotate(text, lexicon="words.tsv"), "pre.txt", "preannotated")
        >>> from pathlib import Path
        >>> print(Path("pre.txt").read_text())
        ci_<ADP> la_<DET|PRON>
    """
    model = None if tagger is None else tagger_of(tagger)
    scheme = tagset_of(tagset) or (model.tagset if model else None)
    known_tags = model.known_tags if model else None
    allowed_tags = accepting_upos(scheme) if scheme else known_tags
    tagged_words = model.tagged_words() if model else ()
    entries = read_for_tags(lexicon or (), allowed_tags, tagged_words=tagged_words)
    words = lexicon_in_tagset(entries, scheme) if scheme else entries
    affixes = morphology_of(morphology, scheme) if morphology else Morphology()
    if isinstance(rules, str | os.PathLike):
        rules = read_rules(rules)
    if not (model or words or affixes.affixes):
        raise InputError(
            Technical("give a `tagger=`, a `lexicon=` or a `morphology=` to take the tags from.")
        )
    tokeniser = tokeniser_of(
        model.tokeniser if model else None,
        pretokenized=pretokenized,
        letters=letters,
        abbreviations=abbreviations,
    )
    reader = partial(read, format=format, encoding=encoding, tokeniser=tokeniser, language=language)
    text = corpus_of(corpus, reader)

    if model and scheme and tagset:
        model = in_tagset(model, scheme, text=text)
    if not model:
        affix_tags = [tag for affix in affixes.affixes for tag in affix.tags]
        words |= implied_entries(words, text, scheme, affix_tags)
    tags = _all_tags(model, words, affixes, scheme)
    # A word that the lexicon gives only a UPOS may have any tag of that UPOS.
    universal = upos_among(entries.tags, scheme) if scheme else set()
    classes = Lexicon.of(entry for entry in entries if entry.tag in universal)
    upos = [(scheme and tag in scheme and stated_upos(scheme, tag)) or "" for tag in tags]

    layers, warnings = [], []
    for batch in track(_batches(text, _BATCH_CELLS // len(tags)), "Pre-annotating"):
        possible, scores = _candidates(batch, tags, upos, model, words, classes, affixes, threshold)
        if rules:
            warnings.append(apply_rules(batch, possible, tags, rules, scheme))
        layers.append(_readings_layer(possible, scores, tags))
    if warnings:
        # A name in a rule is reported only if it matched nothing in any batch.
        for warning in sorted(set.intersection(*warnings)):
            notes.warning("%s", warning)
    layer = Layer.concatenate(layers)
    _note_ambiguity(layer)
    return text.with_layers(**{LAYER: layer})


def readings(corpus: Corpus) -> list[tuple[str, ...]]:
    """The possible tags of each word, the likeliest first. An unknown word may have none."""
    layer = corpus.layers[LAYER]
    lists = [tuple(filter(None, value.split(TAG_SEPARATOR))) for value in layer.values]
    return [lists[value] for value in layer.ids.tolist()]


def _all_tags(
    tagger: Tagger | None, lexicon: Lexicon, morphology: Morphology, tagset: Tagset | None
) -> list[str]:
    """The tagger's tags in its own order, then the other tags, and last ``_ANY_OTHER_TAG``."""
    affix_tags = [tag for affix in morphology.affixes for tag in affix.tags]
    tagger_tags = tagger.tags if tagger else ()
    sources = {"tagger": tagger_tags, "lexicon": lexicon.tags, "affixes": affix_tags}
    sources = {name: tags for name, tags in sources.items() if tags}
    for name, tags in sources.items():
        if tagger and set(tags).isdisjoint(tagger.tags) and not (tagset and tags[0] in tagset):
            examples = ", ".join(tags[:3])
            message = f"the tagger has none of the tags of the {name} ({examples}). Use one tagset."
            raise InputError(message)
    listed = [tag for tags in sources.values() for tag in tags]
    return [*dict.fromkeys([*listed, *(tagset or ())]), _ANY_OTHER_TAG]


def _batches(corpus: Corpus, size: int) -> list[Corpus]:
    """Runs of whole sentences, with about ``size`` words in each."""
    cuts = np.flatnonzero(np.diff(corpus.offsets[:-1] // size)) + 1
    batches = map(corpus.select, np.split(np.arange(len(corpus)), cuts))
    return [batch for batch in batches if batch.size]


def _candidates(
    corpus: Corpus,
    tags: list[str],
    upos: list[str],
    tagger: Tagger | None,
    lexicon: Lexicon,
    classes: Lexicon,
    morphology: Morphology,
    threshold: float,
) -> tuple[Array, Array]:
    """Two arrays (word, tag): whether the tag is possible, and a score by which to order it.

    ``upos`` has the UPOS of each tag, and ``classes`` has the entries that were given in UPOS.
    """
    forms, columns = corpus.forms, {tag: column for column, tag in enumerate(tags)}
    weights, complete = lexicon.arrays(forms, tags)
    names = sorted(set(upos))
    class_ids = [names.index(name) for name in upos]
    in_class = classes.arrays(forms, names)[0][:, class_ids] > 0

    guesses = np.zeros_like(weights)
    for form in np.flatnonzero(in_class.any(axis=1) | ~weights.any(axis=1)).tolist():
        for rank, tag in enumerate(morphology.guess(forms.values[form]), 1):
            guesses[form, columns[tag]] = 1 / rank
    guesses *= in_class | ~weights.any(axis=1, keepdims=True)
    guesses = guesses[forms.ids]
    scores = weights[forms.ids]
    if not tagger:
        scores = (scores + 2 * guesses) / 3  # An affix says more than the default tag of a UPOS.
        possible = scores > 0
        possible[~possible.any(axis=1)] = True
        return possible, scores

    tagger.language.note(corpus)
    probabilities = np.zeros_like(scores)
    probabilities[:, : len(tagger.tags)] = tagger.probabilities(corpus)
    # The best tag is always offered, even if it is below the threshold.
    offered = probabilities >= np.minimum(threshold, probabilities.max(axis=1, keepdims=True))
    offered[:, len(tagger.tags) :] = False
    offered &= (in_class | ~complete[:, None])[forms.ids]
    known = tagger.knows(corpus)
    if isinstance(tagger, Mapped):
        # It knows only the class of a word, so an affix may choose the tag within that class.
        membership = np.eye(len(names), dtype=np.float32)[class_ids]
        of_class = (probabilities @ membership)[:, class_ids]
        guesses[known] *= of_class[known] >= threshold
        probabilities = np.maximum(probabilities, guesses * of_class)
    else:
        guesses[known] = 0
    scores += guesses
    return offered | (scores > 0), probabilities + _LEXICON_WEIGHT * scores


def _readings_layer(possible: Array, scores: Array, tags: list[str]) -> Layer:
    """Each word's possible tags, best first. A word that may still have any tag gets none."""
    possible = possible & ~possible[:, -1:]
    words, columns = np.nonzero(possible)
    # Every score is below 2, so this sorts by word and then by falling score.
    order = np.argsort(2.0 * words - scores[words, columns], kind="stable")
    names = np.array(tags, object)[columns[order]].tolist()
    stops = np.cumsum(possible.sum(axis=1)).tolist()
    bounds = zip([0, *stops], stops, strict=False)
    return Layer.of(TAG_SEPARATOR.join(names[start:stop]) for start, stop in bounds)


def _note_ambiguity(layer: Layer) -> None:
    several = np.count_nonzero(layer.where(lambda tags: TAG_SEPARATOR in tags))
    none = np.count_nonzero(layer.where(lambda tags: not tags))
    one = len(layer.ids) - several - none
    notes.info("%s", f"Words with one reading: {one:,}; several: {several:,}; none: {none:,}.")
