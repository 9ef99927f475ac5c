"""Guessing the entries of a dictionary from a tagger and aligned texts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from baat.alignment.glosses import MAX_GLOSSES, Gloss, Vocabulary
from baat.corpus import Corpus, Layer, morphemes
from baat.corpus.word_types import case_counts, usual_spellings, word_types
from baat.errors import InputError
from baat.formats.lexicons.drafts import split_glosses
from baat.messages import Message
from baat.projection.glosses import LANGUAGE_TAGS, glosses_from
from baat.projection.pack import SourcePack
from baat.sharing.dictionary.entries import Entry
from baat.sharing.dictionary.examples import ExampleFinder, choose_examples
from baat.sharing.dictionary.stems import stem_categories, stem_glosses
from baat.sharing.dictionary.texts import PACK_NAMES, AlignedText
from baat.tagging import Tagger
from baat.text import has_letters

Glosses = dict[str, list[Gloss]]
"""The glosses of each folded word, best first."""


def guess_entries(
    tagger: Tagger,
    texts: Sequence[AlignedText],
    languages: Sequence[str],
    pack: SourcePack,
    threads: int | None,
) -> list[Entry]:
    """Return an entry for each word, the commonest first.

    If the tagger itself gives glosses, they are taken to be in the first of the ``languages``.
    """
    texts = [aligned for aligned in texts if aligned.text.size]
    if not any(aligned.text.forms.where(has_letters).any() for aligned in texts):
        raise InputError(Message("these texts have no words for a dictionary."))
    text = _without_repeated_sentences([aligned.text for aligned in texts])
    tagged = tagger.tag(text, threads=threads)
    types = word_types(text)
    vocabularies = {language: _vocabulary(pack, language) for language in languages}
    glosses = {name: _linked_glosses(texts, name, tagger, vocabularies[name]) for name in languages}
    if tagged.has(morphemes.GLOSSES):
        stems = _commonest(types, stem_glosses(tagged))
        _put_first(dict(zip(types.values, stems, strict=True)), glosses[languages[0]])
    finders = [ExampleFinder(*aligned) for aligned in texts]
    examples = choose_examples(finders, [finder.costs(glosses, vocabularies) for finder in finders])
    tag_layer = tagged.layer(tagger.layers[0]) if tagger.gives_tags else stem_categories(tagged)
    tags = _commonest(types, tag_layer)
    lemmas = _commonest(types, tagged.layer(morphemes.LEMMA))
    columns = types.values, _spellings(text, types), tags, types.counts().tolist(), lemmas
    entries = [
        Entry(
            spelling,
            tag,
            count,
            lemma,
            glosses={name: found[word] for name, found in glosses.items() if word in found},
            examples=examples[word],
        )
        for word, spelling, tag, count, lemma in zip(*columns, strict=True)
        if word in examples
    ]
    return sorted(entries, key=lambda entry: (-entry.count, entry.word))


def _without_repeated_sentences(texts: Sequence[Corpus]) -> Corpus:
    """Join the texts. A sentence that an earlier text also has is left out, so it counts once.

    The annotation is left out too, because another program may have made it.
    """
    seen: set[str] = set()
    parts = []
    for text in texts:
        sentences = text.texts() if len(texts) > 1 else []
        is_new = np.array([sentence not in seen for sentence in sentences], np.bool_)
        seen.update(sentences)
        bare = replace(text, layers={"space": text.layer("space")}, verses=None, confidence=None)
        parts.append(bare.select(is_new) if sentences else bare)
    return Corpus.concatenate(parts)


def _vocabulary(pack: SourcePack, language: str) -> Vocabulary:
    bible = pack.glosses.get(PACK_NAMES.get(language, ""))
    return bible.vocabulary if bible else Vocabulary()


def _linked_glosses(
    texts: Sequence[AlignedText], language: str, tagger: Tagger, vocabulary: Vocabulary
) -> Glosses:
    """The glosses from the links, and for other words those that the tagger has stored."""
    glosses = {
        word: [Gloss(text) for text in split_glosses(stored)]
        for name, by_word in tagger.glosses.items()
        if LANGUAGE_TAGS.get(name) == language
        for word, stored in by_word.items()
    }
    linked = [aligned.links[language] for aligned in texts if language in aligned.links]
    return glosses | glosses_from(linked, vocabulary) if linked else glosses


def _put_first(best: Mapping[str, str], glosses: Glosses) -> None:
    """A model that was trained on people's glosses is more reliable than word links."""
    for word, text in best.items():
        if text:
            others = [gloss for gloss in glosses.get(word, []) if gloss.text != text]
            glosses[word] = [Gloss(text), *others][:MAX_GLOSSES]


def _commonest(types: Layer, layer: Layer) -> list[str]:
    """For each word type, its most frequent value in a layer."""
    width = len(layer.values)
    pairs, counts = np.unique(types.ids.astype(np.int64) * width + layer.ids, return_counts=True)
    words, values = np.divmod(pairs[np.argsort(counts, kind="stable")], width)
    ids = np.zeros(len(types.values), np.int32)
    ids[words] = values  # Where an index is repeated, NumPy keeps the last value.
    return Layer(layer.values, ids).tolist()


def _spellings(text: Corpus, types: Layer) -> list[str]:
    """The spelling of each word type. It has a capital only if it has one inside sentences."""
    lower, capitalised = case_counts(text, types)
    has_capital = (capitalised > lower).tolist()
    usual = usual_spellings(text.forms, types)
    return [word if keep else word.lower() for word, keep in zip(usual, has_capital, strict=True)]
