"""Tagset mapping: turning any tagger into one that gives the tags of the user's tagset.

The base tagger gives the probability of each word class, which is usually a UPOS tag. That
probability is divided among the user's tags of the class. A word that is an example of a tag gets
that tag. Any other word gets the class's default tag, unless its spelling or its contexts resemble
those of another tag's examples. This is a simple form of prototype-driven tagging.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from os.path import commonprefix

import numpy as np

from baat.array_types import Array
from baat.corpus import UPOS, Corpus, Layer, Lexicon, Tagset
from baat.corpus.tagsets.examples import (
    USUAL_MARKS,
    example_lexicon,
    example_words,
    is_punctuation,
    punctuation_tags,
)
from baat.corpus.tagsets.mapping import upos_of
from baat.corpus.word_types import word_types
from baat.errors import InputError, notes
from baat.messages import Message
from baat.storage.container import State
from baat.tagging.equivalents import default_tag, nearest_class, stated_upos
from baat.tagging.evidence import SEPARATOR, Evidence
from baat.tagging.tagger import Tagger
from baat.text import fold, has_letters

DEFAULT_SHARE = 0.7
"""The default tag's share of its class, for a word that resembles no example."""
OPEN_DEFAULT_SHARE = 0.9
"""The same, if the default tag is known to be an open class."""
OPEN_WEIGHT = 3.0
"""The other tags share the rest. An open class counts this many times as much as a closed one."""
FLOOR = 0.05
"""Added to the probability of a listed tag, as the base tagger may follow other conventions."""
EXAMPLE_ODDS = 40.0
"""Multiplies the probability of a word's listed tags. With ``FLOOR``, one of them always wins."""
SPELLING_WEIGHT = 3.0
CONTEXT_WEIGHT = 8.0
"""How much similarity to a tag's examples, from 0 to 1, adds to the tag's log probability."""
MAX_WORDS = 100_000
"""Only the beginning of a longer raw text is used."""
COMPARED_TYPES = 1000
"""The contexts of this many frequent words are compared with those of the examples."""
CONTEXT_TYPES = 50
"""A context is the class of each neighbour, and the neighbour itself if it is this frequent."""
MIN_COUNT = 3
"""A rarer word has too few contexts to compare."""


def in_tagset(
    tagger: Tagger, tagset: Tagset, extra_tags: Iterable[str] = (), *, text: Corpus | None = None
) -> Tagger:
    """Return a tagger that gives the tags of ``tagset``, through its mapping and its examples.

    Args:
        tagger: A tagger in any tagset. If it has learned these tags, it is returned as it is.
        tagset: The tags to give. A tag with no UPOS gets the class of its examples.
        extra_tags: Combinations with sub-tags that must be possible too, as for a lexicon.
        text: Raw text, which shows which words are used like the examples.
    """
    extra_tags = [tag for tag in extra_tags if tag in tagset]
    if gives_tags_of(tagger, tagset):
        gains = _is_projected(tagger) and example_lexicon(tagset).examples
        if set(extra_tags) <= set(tagger.tags) and (tagger.tagset == tagset or not gains):
            old = tagger.tagset or Tagset.built_in("upos")
            return tagger if old.state() == tagset.state() else tagger.with_tagset(tagset)
        if isinstance(tagger, Mapped) and not tagger.lexicon:
            tagger = tagger.start  # The tagset was edited, so the mapping is made again.
    own_tags = (tag for tag in _own_tags(tagger, tagset).values() if tag)
    tags = list(dict.fromkeys([*tagset, *own_tags, *extra_tags]))
    no_evidence = Evidence.soft(Corpus.from_sentences([]), tags, tagset.layer, np.zeros((0, 0)))
    mapped = Mapped(start=tagger).fit(no_evidence, text, tagset)
    mapped.tokeniser = tagger.tokeniser
    mapped.glosses = tagger.glosses
    mapped.vocabulary = tagger.vocabulary
    # These records are about the tags of the base tagger, and are not true of the new one.
    records = ["interview", "mapped from", *(["made by"] if tagger.induced else [])]
    mapped.provenance = {key: item for key, item in tagger.provenance.items() if key not in records}
    return mapped


def in_tagset_if_possible(
    tagger: Tagger, tagset: Tagset, *, text: Corpus | None = None
) -> Tagger | None:
    """As ``in_tagset``, but return None if nothing connects the two sets of tags."""
    try:
        return in_tagset(tagger, tagset, text=text)
    except InputError:
        return None


def gives_tags_of(tagger: Tagger, tagset: Tagset) -> bool:
    """Whether all the main tags of the tagger belong to the tagset, and go in its column."""
    return tagger.layers[0] == tagset.layer and all(tag in tagset for tag in tagger.tags)


class Mapped(Tagger):
    """A tagger that maps the tags of ``start`` to another tagset. ``in_tagset`` makes one."""

    method = "mapped"

    start: Tagger
    tagset: Tagset

    def __init__(self, *, start: Tagger | None = None) -> None:
        if start:
            self.start = start

    def _fit(self, evidence: Evidence, text: Corpus | None) -> None:
        start, tagset = self.start, self.tagset
        text = _beginning(text or Corpus.from_sentences([]))
        base_classes = _base_classes(start)
        names = list(dict.fromkeys(base_classes))
        to_classes = np.eye(len(names), dtype=np.float32)[[*map(names.index, base_classes)]]
        in_text = start.probabilities(text) @ to_classes if text.size else to_classes[:0]
        classes = self._tag_classes(names, to_classes, text, in_text)

        class_names = list(dict.fromkeys(classes))
        self._classes = np.array([*map(class_names.index, classes)], np.int32)
        self._shares = self._default_shares(classes)
        # A row has a column for each tag, followed by one for each class.
        self._table = np.zeros((len(start.tags), len(classes) + len(class_names)), np.float32)
        own_tags = _own_tags(start, tagset)
        lost = []
        for row, tag, name in zip(self._table, start.tags, base_classes, strict=True):
            if own_tag := own_tags.get(tag):
                row[self.labels.index(own_tag)] = 1
            elif nearest := nearest_class(name, class_names):
                row[len(classes) + class_names.index(nearest)] = 1
            else:
                lost.append(name)
        if not self._table.any():
            raise InputError(
                Message(
                    "no tag of the tagset {name} stands for any of the tagger's: {tags}.",
                    name=tagset.name,
                    tags=start.tags[:20],
                )
                + Message("Give each tag its UPOS, or some example words.")
            )
        if missing := [name for name in ("NOUN", "VERB", "PUNCT") if name in lost]:
            notes.warning(
                Message(
                    "No tag of the tagset {name} stands for {tags}, so such words get wrong tags.",
                    name=tagset.name,
                    tags=missing,
                )
            )
        self._compared, self._similarity = _context_similarity(text, in_text, self._examples)

    def _tag_classes(
        self, names: Sequence[str], to_classes: Array, text: Corpus, in_text: Array
    ) -> list[str]:
        """Return each tag's class: its UPOS, or else the base tagger's class for its examples."""
        types = word_types(text)
        has_upos = not set(names).isdisjoint(UPOS)
        marks = set(punctuation_tags(self.tagset, USUAL_MARKS).values())
        classes = []
        for tag, examples in zip(self.labels, self._examples, strict=True):
            name = "PUNCT" if tag in marks else stated_upos(self.tagset, tag)
            if examples and not (name and has_upos):
                alone = self.start.probabilities([[word] for word in examples]) @ to_classes
                votes = np.zeros(len(names))
                for word, row in zip(examples, alone, strict=True):
                    found = in_text[types.where(word.__eq__)]
                    votes += (row + found.sum(axis=0)) / (1 + len(found))
                name = names[int(votes.argmax())]
            classes.append(name or "")
        return classes

    def _default_shares(self, classes: Sequence[str]) -> Array:
        """Return each tag's share of its class, for a word that resembles no example."""
        shares = np.array([OPEN_WEIGHT if self.tagset[tag].open else 1 for tag in self.labels])
        shares = shares.astype(np.float32)
        for name in set(classes):
            members = np.flatnonzero(np.array(classes) == name)
            default = default_tag(self.tagset, [self.labels[tag] for tag in members.tolist()], name)
            others = members[members != self.labels.index(default)]
            share = OPEN_DEFAULT_SHARE if self.tagset[default].open else DEFAULT_SHARE
            shares[others] *= (1 - share) / max(shares[others].sum(), 1)
            shares[self.labels.index(default)] = share
        return shares

    def _probabilities(self, corpus: Corpus) -> Array:
        forms, n_tags = corpus.forms, len(self.labels)
        base = self.start.probabilities(corpus, threads=1)
        direct = self._own_layer_probabilities(corpus, base)
        mapped = base @ self._table
        direct += mapped[:, :n_tags]
        of_class = mapped[:, n_tags:][:, self._classes]
        words = fold(forms.values)
        # The small constant decides if the tagset has no tag for the base tagger's classes.
        probabilities = direct + (of_class + np.float32(1e-4)) * self._word_shares(words)[forms.ids]

        # The examples count only as far as the base tagger has not learned the user's tags.
        learned = np.zeros_like(direct[:, 0]) if _is_projected(self.start) else direct.sum(axis=1)
        example_weight = (1 - learned[:, None]).clip(0)
        rows = forms.recode(words).index_in(self._compared)
        compared = rows >= 0
        similarity = example_weight[compared] * self._similarity[rows[compared]]
        probabilities[compared] *= np.exp(CONTEXT_WEIGHT * similarity)
        probabilities = _normalised(probabilities)
        listed = (self._lexicon.arrays(forms, self.labels)[0] > 0)[forms.ids]
        odds = EXAMPLE_ODDS * example_weight
        probabilities += listed * odds * (direct + of_class + np.float32(FLOOR))
        self._fix_punctuation(forms, probabilities, listed, learned < 0.5)

        if penalties := self._penalties(corpus):
            penalty = penalties.of()
            probabilities = _normalised(probabilities)
            in_entry = (penalty == 0) & penalty.any(axis=1, keepdims=True)
            probabilities += FLOOR * _normalised(probabilities * in_entry)
            probabilities *= np.exp(-penalty)
        return _normalised(probabilities)

    def _own_layer_probabilities(self, corpus: Corpus, base: Array) -> Array:
        """Use the user's tags if the base tagger predicts them beside its main tags.

        The probability of each word's best main tag is moved from ``base`` to the result.
        """
        result = np.zeros((corpus.size, len(self.labels)), np.float32)
        if layer := _own_layer(self.start, self.tagset):
            labels = self.start._best(corpus)
            tags = layer.take(labels).index_in(self.labels)
            words = np.flatnonzero(tags >= 0)
            main_tags = self.start._layer_values[0].ids[labels[words]]
            result[words, tags[words]] = base[words, main_tags]
            base[words, main_tags] = 0
        return result

    def _word_shares(self, words: Sequence[str]) -> Array:
        """Return, for each folded word, each tag's share of its class."""
        similarity = _spelling_similarity(words, self._examples)
        # A closed tag beside an open one, such as that of modal verbs, has no typical affixes.
        is_open = np.array([[bool(self.tagset[tag].open) for tag in self.labels]], np.float32)
        similarity *= (is_open > 0) | (self._class_totals(is_open) == 0)
        weights = self._shares * np.exp(SPELLING_WEIGHT * similarity)
        return weights / self._class_totals(weights)

    def _fix_punctuation(
        self, forms: Layer, probabilities: Array, listed: Array, selected: Array
    ) -> None:
        """Among the ``selected`` words, give each mark its tag, and no such tag to other words."""
        of_marks = np.isin(self.labels, list(punctuation_tags(self.tagset, USUAL_MARKS).values()))
        is_word = forms.where(has_letters) & selected
        probabilities[is_word[:, None] & of_marks & ~listed] = 1e-9

        tags = punctuation_tags(self.tagset, filter(is_punctuation, forms.values))
        columns = forms.recode(tags.get(form, "") for form in forms.values).index_in(self.labels)
        words = np.flatnonzero((columns >= 0) & selected)
        allowed = listed[words]  # A mark that is an example of several tags keeps them all.
        unlisted = ~allowed.any(axis=1)
        allowed[unlisted, columns[words[unlisted]]] = True
        probabilities[words] = np.where(allowed, probabilities[words] + 1, 1e-6)

    def _best(self, corpus: Corpus) -> Array:
        """Choose the class first, so that a class does not lose by having many tags."""
        probabilities = self._probabilities(corpus)
        totals = self._class_totals(probabilities)
        in_best_class = totals == totals.max(axis=1, keepdims=True)
        return (probabilities * in_best_class).argmax(axis=1)

    def _class_totals(self, weights: Array) -> Array:
        """Replace the weight of each tag by the total weight of its class."""
        membership = np.eye(self._classes.max() + 1, dtype=np.float32)[self._classes]
        return (weights @ membership)[:, self._classes]

    @cached_property
    def _lexicon(self) -> Lexicon:
        return example_lexicon(self.tagset)

    @cached_property
    def _examples(self) -> list[list[str]]:
        """The folded example words of each tag."""
        return [fold(example_words(self.tagset, tag)) for tag in self.labels]

    def _state(self) -> State:
        return {
            "start": self.start.state(),
            "classes": self._classes,
            "shares": self._shares,
            "table": self._table,
            "compared": self._compared,
            "similarity": self._similarity,
        }

    def _restore(self, state: State) -> None:
        self.start = Tagger.from_state(state["start"])
        self._classes = state["classes"]
        self._shares = state["shares"]
        self._table = state["table"]
        self._compared = state["compared"]
        self._similarity = state["similarity"]


def _normalised(weights: Array) -> Array:
    return weights / weights.sum(axis=1, keepdims=True).clip(1e-30)


def _is_projected(tagger: Tagger) -> bool:
    """Whether it comes from a Bible alone, and so knows nothing of the user's conventions."""
    return tagger.provenance.get("made by") == "bootstrap"


def _own_tags(tagger: Tagger, tagset: Tagset) -> Mapping[str, str | None]:
    """Map main tags of the tagger directly to tags of ``tagset``, where no class is needed.

    That is so if they are the same tags, or if ``tagset`` is a level of the tagger's tagset.
    """
    if gives_tags_of(tagger, tagset):
        return {tag: tag for tag in tagger.tags}
    if all(tag in UPOS for tag in tagger.tags) and tagset != Tagset.built_in("universal"):
        return {}
    source = tagger.tagset or (Tagset.built_in("upos") if tagger.layers[0] == "upos" else None)
    for level in source.levels if source else ():
        assert source
        if source.at_level(level).tags.keys() == tagset.tags.keys():
            return {tag: source.tag_at_level(tag, level) for tag in tagger.tags if tag in source}
    # Two tagsets may use one code for different classes.
    return {
        tag: tag
        for tag, name in zip(tagger.tags, _base_classes(tagger), strict=True)
        if tag in tagset and (name not in UPOS or upos_of(tagset, tag) in (name, None))
    }


def _own_layer(tagger: Tagger, tagset: Tagset) -> Layer | None:
    """The value in each label of a further layer of the tagger that has the tags of ``tagset``."""
    if tagset.layer not in tagger.layers[1:]:
        return None
    layer = tagger._layer_values[tagger.layers.index(tagset.layer)]
    return layer if 2 * sum(tag in tagset for tag in layer.values) > len(layer.values) else None


def _base_classes(tagger: Tagger) -> list[str]:
    """The class of each main tag of a tagger: its UPOS if that is known, or else the tag itself."""
    learned: dict[str, Counter[str]] = defaultdict(Counter)
    if "upos" in tagger.layers:
        counts = np.bincount(tagger.attested[:, 1], minlength=len(tagger.labels))
        for label, count in zip(tagger.labels, counts.tolist(), strict=True):
            values = label.split(SEPARATOR)
            if (upos := values[tagger.layers.index("upos")]) in UPOS:
                learned[values[0]][upos] += count + 1

    def class_of(tag: str) -> str:
        if learned[tag]:
            return learned[tag].most_common(1)[0][0]
        source = tagger.tagset
        return (stated_upos(source, tag) if source and tag in source else None) or tag

    return [class_of(tag) for tag in tagger.tags]


def _beginning(text: Corpus) -> Corpus:
    """The sentences that begin within the first ``MAX_WORDS`` words."""
    return text.select(np.flatnonzero(text.offsets[:-1] < MAX_WORDS))


def _spelling_similarity(words: Sequence[str], examples: Sequence[Sequence[str]]) -> Array:
    """For each word and tag, the longest prefix or suffix that it shares with an example.

    The length is divided by the mean length of the two words. One letter alone does not count.
    """
    similarity = np.zeros((len(words), len(examples)), np.float32)
    for step in 1, -1:  # A suffix is a prefix of the reversed word.
        by_start = defaultdict(list)
        for tag, tag_examples in enumerate(examples):
            for example in tag_examples:
                by_start[example[::step][:2]].append((tag, example[::step]))
        for row, word in zip(similarity, words, strict=True):
            for tag, example in by_start.get(word[::step][:2], ()):
                shared = len(commonprefix([word[::step], example]))  # noqa: RUF071 (No path.)
                row[tag] = max(row[tag], 2 * shared / (len(word) + len(example)))
    return similarity


def _context_similarity(
    text: Corpus, classes: Array, examples: Sequence[Sequence[str]]
) -> tuple[list[str], Array]:
    """Return frequent words, and for each word and tag its best cosine with the tag's examples.

    ``classes`` has the base tagger's probabilities for each word of the text.
    """
    types = word_types(text)
    counts = np.bincount(types.ids, minlength=len(types.values))
    order = np.argsort(-counts, kind="stable")
    ranks = np.argsort(order)[types.ids]
    n_types = min(int((counts >= MIN_COUNT).sum()), COMPARED_TYPES)
    words = [types.values[word] for word in order[:n_types]]

    is_word = np.eye(CONTEXT_TYPES + 1, CONTEXT_TYPES, dtype=np.float32)
    contexts = np.hstack([classes, is_word[np.minimum(ranks, CONTEXT_TYPES)]])
    vectors = np.zeros((n_types + 1, 2, contexts.shape[1]), np.float32)
    rows = np.minimum(ranks, n_types)  # The last row collects the rare words.
    np.add.at(vectors[:, 0], rows[1:], contexts[:-1])
    np.add.at(vectors[:, 1], rows[:-1], contexts[1:])
    vectors = np.sqrt(vectors[:-1].reshape(n_types, 2 * contexts.shape[1]))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)

    index = {word: row for row, word in enumerate(words)}
    similarity = np.full((n_types, len(examples)), np.nan, np.float32)
    for tag, tag_examples in enumerate(examples):
        if found := [index[word] for word in tag_examples if word in index]:
            similarity[:, tag] = (vectors @ vectors[found].T).max(axis=1)
    if np.isnan(similarity).all():
        return [], similarity[:0]
    # A tag whose examples are not in the text gets the word's mean, so that it is not ruled out.
    return words, np.nan_to_num(similarity - np.nanmean(similarity, axis=1, keepdims=True))
