"""``Tagger``, the base class of every tagging method.

It does the work that the methods have in common: tokenising, batching, applying a lexicon and
saving. A method implements ``_fit``, ``_best``, ``_probabilities``, ``_state`` and ``_restore``.

A tagger may predict several layers together, such as UPOS and FEATS. A *label* is one combination
of their values, and the *main tag* is the value of the first layer. A tagger may also have
*analysers*, which add lemmas, morphemes and glosses to the tagged words (see ``analysis``).
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import Any, ClassVar, Self

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus, Layer, Lexicon, Tagset, distinct
from baat.corpus.aligned_tags import aligned_tag_layers
from baat.corpus.arrays import ALIGNED_TAGS_PREFIX
from baat.corpus.predicted import with_predicted_layers
from baat.corpus.tagsets import bio
from baat.corpus.tagsets.columns import with_implied_columns
from baat.corpus.tagsets.examples import is_punctuation, punctuation_tags
from baat.corpus.tagsets.levels import COLUMNS
from baat.corpus.word_types import word_types
from baat.distribution.language_check import SpellingCheck
from baat.errors import InputError, notes
from baat.formats.corpora.conllu import without_confidence
from baat.formats.lexicons.categories import extend_tagset
from baat.messages import Message, Technical
from baat.storage import PathLike, container
from baat.storage.container import State
from baat.tagging.analysis.analyser import Analyser, Analysis
from baat.tagging.analysis.parts import analysed_words, load_analysers, with_predictions
from baat.tagging.constraints import Constraints, Penalties
from baat.tagging.evidence import SEPARATOR, Evidence, join_layers
from baat.tagging.registry import METHODS, WRAPPERS, register
from baat.text import Tokeniser, fold
from baat.threads import in_threads

Text = Corpus | str | Sequence[str] | Sequence[Sequence[str]]
"""A corpus, raw text, the words of one sentence, or the words of several."""

OWN_FEATURES = " with own features"
"""Added to the saved name of the method, if the model has its own feature templates.

That means any others than those in ``features/released.py``. The first release of baat ignores
saved templates, and would give wrong tags with such a model. The changed name makes that release
refuse the model as an unknown method, and ask the user to upgrade.
"""


MIN_BATCH_WIDTH = 16
"""Batch sizes assume at least this many scores per word, because features need memory too."""


class Tagger(ABC):
    """A model that gives a tag to each word of a sentence.

    As in scikit-learn, the constructor only stores settings. ``fit`` discards any earlier training
    and returns the tagger.

    A subclass that sets ``method`` is added to the registry, with the capabilities of its parent.
    It can declare others: ``class Mine(Tagger, uses_raw_text=True)``.
    """

    method: ClassVar[str]
    gives_tags: ClassVar[bool] = True
    """False if it was trained without tags, and gives only lemmas, morphemes or glosses."""
    batch_cells: ClassVar[int] = 2_000_000
    """The usual number of scores (words times tags) in one batch. It limits the memory used."""

    layers: tuple[str, ...]
    """The layers that ``tag`` fills, the main one first."""
    labels: Sequence[str]
    """The combinations of values for those layers that the tagger can choose from."""
    vocabulary: Sequence[str]
    """The words that had a tag in training, folded (see ``baat.text.fold``) and sorted."""
    attested: Array = np.empty((0, 2), np.int32)
    """The (word, label) pairs that had full weight in training, as gold tags do.

    Each row holds an index into ``vocabulary`` and an index into ``labels``.
    """
    lexicon: Lexicon | None = None
    strict = False
    """Whether a word with a complete lexicon entry must get one of the tags of that entry."""
    aligned_layers: tuple[str, ...]
    """The layers of aligned tags that it was trained with (see ``baat.align_tags``)."""
    _reported: frozenset[str] = frozenset()
    """The layers that a warning has already been given about. A long text comes in many parts."""
    start: "Tagger | None" = None
    """The tagger that this one builds on."""
    own_analysers: Mapping[str, Analyser] = {}
    """The analysers that were trained on this tagger's labels, by name."""
    tagset: Tagset | None
    tokeniser: Tokeniser
    glosses: Mapping[str, Mapping[str, str]]
    """For each of some languages, the likely translations of folded words."""
    provenance: dict[str, Any]
    """How the model was made: the version of baat, the command and its settings."""
    tags_new_marks = False
    """Whether a punctuation mark that had no tag in training gets its tag from the tagset."""
    _valid_bio = False
    """Whether its tags are BIO tags, in which every span must begin with a B."""

    def __init_subclass__(cls, **capabilities: bool) -> None:
        if "method" in vars(cls):
            register(cls.method, cls, getattr(super(cls, cls), "method", None), **capabilities)

    def fit(
        self, evidence: Evidence | Corpus, text: Corpus | None = None, tagset: Tagset | None = None
    ) -> Self:
        """Train on weighted tags or a gold corpus, and on raw ``text`` if the method can."""
        if isinstance(evidence, Corpus):
            evidence = Evidence.gold(evidence)
        for cached in "_layer_values", "_constraints", "language":
            self.__dict__.pop(cached, None)
        self.layers = evidence.layers
        self.labels = list(evidence.tags)
        self.aligned_layers = aligned_tag_layers(evidence.corpus)
        self.tagset = tagset
        self.vocabulary, self.attested = _vocabulary_and_gold_pairs(evidence)
        self.lexicon = None
        self.strict = False
        self.tags_new_marks = False
        self.tokeniser = Tokeniser()
        self.glosses = {}
        self.provenance = {}
        self.own_analysers = {}
        self._valid_bio = _is_valid_bio(evidence)
        self._fit(evidence, text)
        return self

    @property
    def tags(self) -> Sequence[str]:
        """The main layer's tags, in the order of the columns of ``probabilities``."""
        return self._layer_values[0].values

    @property
    def analysers(self) -> dict[str, Analyser]:
        """Its own analysers and those that it keeps from ``start``: ``lemma`` and ``morphemes``."""
        return {**(self.start.analysers if self.start else {}), **self.own_analysers}

    @property
    def analysis_layers(self) -> tuple[str, ...]:
        """The layers that ``tag`` fills beside the tags, such as ``lemma``."""
        return tuple(name for analyser in self.analysers.values() for name in analyser.layers)

    @property
    def induced(self) -> bool:
        """Whether its tags are unnamed word classes that were induced from raw text."""
        return self.provenance.get("made by") == "induce"

    @cached_property
    def language(self) -> SpellingCheck:
        """A check of whether a text is in the language that the tagger was trained on."""
        return SpellingCheck(self.vocabulary)

    @property
    def known_tags(self) -> Tagset:
        """The tags in which a lexicon for this tagger may be written."""
        tags: list[str] = []
        for name, layer in zip(self.layers, self._layer_values, strict=True):
            if name != "feats":
                tags += layer.values
        return extend_tagset(tags, self.tagset)

    def tagged_words(self) -> Iterator[tuple[str, str]]:
        """Yield each word of the tagger's gold with each main tag that it had."""
        main_tags = self._layer_values[0].tolist()
        for word, label in self.attested.tolist():
            yield self.vocabulary[word], main_tags[label]

    def with_lexicon(self, lexicon: Lexicon, *, strict: bool = False) -> Self:
        """Return a copy of the tagger that is constrained by a lexicon.

        If the tagger already has a lexicon, the two are merged, and the new one takes priority.
        Unless ``strict`` is true, a word may still get a tag that it had in the gold, or a tag that
        is very likely in its context.
        """
        tagger = copy(self)
        tagger.lexicon = self.lexicon.overruled_by(lexicon) if self.lexicon else lexicon
        tagger.strict = strict or self.strict
        tagger.__dict__.pop("_constraints", None)
        unknown_tags = [tag for tag in lexicon.tags if tag not in tagger._constraints.tags]
        if unknown_tags:
            if len(unknown_tags) == len(lexicon.tags):
                raise InputError(
                    Message(
                        "the tagger never learned these tags of the lexicon: {tags}. "
                        "It has: {known}.",
                        tags=unknown_tags[:10],
                        known=self.tags[:20],
                    )
                )
            note = Message(
                "The tagger never learned these tags of the lexicon: {tags}.",
                tags=unknown_tags[:10],
            )
            notes.warning(note + Technical("`baat.train` with `lexicon=` can teach them."))
        return tagger

    def with_analysers(self, analysers: Mapping[str, Analyser]) -> Self:
        """Return a copy of the tagger that has these analysers too, in place of any like them."""
        tagger = copy(self)
        tagger.own_analysers = {**self.own_analysers, **analysers}
        return tagger

    def with_tagset(self, tagset: Tagset) -> Self:
        """Return a copy of the tagger that has this tagset. ``in_tagset`` also maps the tags."""
        tagger = copy(self)
        tagger.tagset = tagset
        tagger.__dict__.pop("_constraints", None)
        return tagger

    def tag(
        self,
        text: Text,
        *,
        confidence: bool = False,
        analyse: bool = True,
        overwrite: bool = False,
        threads: int | None = None,
    ) -> Corpus:
        """Tag a text, and return it as a corpus.

        The tagger's own ``layers`` are filled. A corpus keeps all its other layers, and gains the
        UPOS and FEATS that the tagset implies where it has none. With ``confidence``, the result
        also has the probability of each word's main tag.

        The ``analysis_layers`` are filled too, unless ``analyse`` is false. A word keeps the lemma
        or the morphemes that it already has, unless ``overwrite`` is true.
        """
        corpus = self._as_corpus(text)
        if isinstance(text, Corpus | str):
            self._warn_of_missing_aligned_tags(corpus)
            self.language.note(corpus)
        labels, confidences = self._predict(corpus, confidence, threads)
        given = corpus
        if self.gives_tags:
            corpus = self._with_tags(corpus, labels, confidences if confidence else None)
        if analyse:
            label_layer = Layer(self.labels, labels)
            corpus = self._with_analyses(corpus, label_layer, confidence, overwrite, threads)
        replaced = [*self.layers] if self.gives_tags else []
        if analyse and overwrite:
            replaced += self.analysis_layers
        return with_predicted_layers(corpus, given, replaced)

    def _with_tags(self, corpus: Corpus, labels: Array, confidence: Array | None) -> Corpus:
        layers = {
            name: layer.take(labels)
            for name, layer in zip(self.layers, self._layer_values, strict=True)
        }
        if confidence is not None or self.layers[0] in COLUMNS:
            # The MISC column of CoNLL-U may hold the confidences of an earlier tagger. They are
            # removed when the tags that they describe are replaced, or new confidences are added.
            corpus = without_confidence(corpus)
        tagged = corpus.with_layers(**layers).with_main_layer(self.layers[0])
        if self.tagset and self.layers[0] == self.tagset.layer:
            tagged = with_implied_columns(tagged, self.tagset)
        return replace(tagged, confidence=confidence)

    def analyses(self, corpus: Corpus, words: Sequence[int]) -> list[dict[str, list[Analysis]]]:
        """Return the likely analyses of some words, which are given by their index in the corpus.

        Each word gets a dictionary with a list for each of the ``analysers``, the best first. If a
        word already has another tag than the tagger would give it, its own tag is used.
        """
        indices = np.asarray(words, np.int64)
        sentences = distinct(np.searchsorted(corpus.offsets, indices, "right") - 1)
        positions = np.searchsorted(corpus.words_of(sentences), indices).tolist()
        corpus = corpus.select(sentences)
        predicted = self._predict(corpus, False, 1)[0]
        tags = corpus.layer(self.layers[0])
        differs = tags.where(bool) & (
            tags.index_in(self.tags) != self._layer_values[0].ids[predicted]
        )
        labels = Layer(self.labels, predicted).replaced(differs, join_layers(corpus, self.layers))
        lists = {
            name: analyser.alternatives(corpus, own, positions)
            for name, (analyser, own) in self._analysers_with_labels(corpus, labels, 1).items()
        }
        return [{name: lists[name][word] for name in lists} for word in range(len(positions))]

    def tag_sents(self, sentences: Iterable[Iterable[str]]) -> list[list[tuple[str, str]]]:
        """Tag lists of words, as NLTK does. Return (word, main tag) pairs for each sentence."""
        sentence_list = list(sentences)
        if any(isinstance(sentence, str) for sentence in sentence_list):
            raise TypeError("tag_sents takes lists of words. For raw text, use tag.")
        words = list(map(list, sentence_list))
        tagged = self.tag(Corpus.from_sentences(words), analyse=False)
        tags = iter(tagged.layer(self.layers[0]).tolist())
        return [list(zip(sentence, tags, strict=False)) for sentence in words]

    def probabilities(self, text: Text, *, threads: int | None = None) -> Array:
        """Return the marginal probabilities: a row per word, and a column for each of ``tags``."""
        batches = list(self._batches(self._with_plain_apostrophes(self._as_corpus(text))))
        return np.concatenate(list(in_threads(self._final_probabilities, batches, threads)))

    def knows(self, corpus: Corpus) -> Array:
        """Return, for each word of the corpus, whether it had a tag in the training data."""
        folded = word_types(corpus)
        return folded.where(set(self.vocabulary).__contains__)

    def save(self, path: PathLike) -> None:
        container.save(path, "tagger", self.state())

    def state(self) -> State:
        """Return everything that is saved in a model file."""
        analysers = {name: analyser.state() for name, analyser in self.own_analysers.items()}
        optional = {"new marks": self.tags_new_marks, "analysers": analysers}
        return {
            "method": self.method + OWN_FEATURES if self._has_own_features else self.method,
            "provenance": self.provenance,
            "layers": self.layers,
            "labels": self.labels,
            "vocabulary": self.vocabulary,
            "attested": self.attested,
            "lexicon": self.lexicon.state() if self.lexicon else None,
            "strict": self.strict,
            "tokeniser": self.tokeniser.state(),
            "clues": self.aligned_layers,
            "tagset": self.tagset and self.tagset.state(),
            "glosses": self.glosses,
            "valid bio": self._valid_bio,
            "model": self._state(),
        } | {key: value for key, value in optional.items() if value}

    @staticmethod
    def from_state(state: State) -> "Tagger":
        """Rebuild a tagger of any method from the result of ``state``."""
        method = (METHODS | WRAPPERS).get(state["method"].removesuffix(OWN_FEATURES))
        if not method or not method.needs_gold:
            raise InputError("this was made by a newer baat. Upgrade baat to open it.")
        tagger_class = method.load()
        tagger: Tagger = tagger_class()
        tagger.aligned_layers = tuple(state["clues"])
        tagger.tagset = state["tagset"] and Tagset.from_state(state["tagset"])
        tagger.layers = tuple(state["layers"])
        tagger.labels = state["labels"]
        tagger.vocabulary = state["vocabulary"]
        tagger.provenance = state["provenance"]
        tagger.tokeniser = Tokeniser.from_state(state["tokeniser"])
        tagger.glosses = state["glosses"]
        tagger.attested = state["attested"]
        tagger.strict = state["strict"]
        tagger.lexicon = state["lexicon"] and Lexicon.from_state(state["lexicon"])
        tagger._valid_bio = state.get("valid bio", False)
        tagger.tags_new_marks = state.get("new marks", False)
        tagger.own_analysers = load_analysers(state.get("analysers", {}))
        tagger._restore(state["model"])
        return tagger

    @abstractmethod
    def _fit(self, evidence: Evidence, text: Corpus | None) -> None:
        """Train the method's model. ``labels`` and the other attributes are already set."""

    @abstractmethod
    def _best(self, corpus: Corpus) -> Array:
        """Return the best label of each word, as an index into ``labels``."""

    @abstractmethod
    def _probabilities(self, corpus: Corpus) -> Array:
        """Return a row for each word, with the probability of each of ``tags``."""

    @abstractmethod
    def _state(self) -> State:
        """Return the method's model as arrays and JSON values, to be saved."""

    @abstractmethod
    def _restore(self, state: State) -> None:
        """Rebuild the method's model from the result of ``_state``."""

    @property
    def _has_own_features(self) -> bool:
        """Whether it, or a tagger inside it, has other feature templates than the released ones."""
        return False

    def _predict(
        self, corpus: Corpus, confidence: bool, threads: int | None
    ) -> tuple[Array, Array]:
        """Return the label of each word, and with ``confidence`` the probability of its tag."""

        def tag_batch(batch: Corpus) -> tuple[Array, Array]:
            labels = self._best(batch)
            marks, mark_labels = self._new_marks(batch)
            labels[marks] = mark_labels
            if self._valid_bio:
                labels = bio.repair_tags(self.labels, labels, batch.offsets)
            if not confidence:
                return labels, np.empty(0, np.float32)
            main_tags = self._layer_values[0].ids[labels]
            return labels, self._final_probabilities(batch)[np.arange(batch.size), main_tags]

        results = in_threads(
            tag_batch, list(self._batches(self._with_plain_apostrophes(corpus))), threads
        )
        labels, confidences = map(np.concatenate, zip(*results, strict=True))
        return labels, confidences

    def _analysers_with_labels(
        self, corpus: Corpus, labels: Layer, threads: int | None
    ) -> dict[str, tuple[Analyser, Layer]]:
        """Pair each analyser with the labels of the tagger that it was trained with."""
        pairs = {}
        if self.start and self.start.analysers.keys() - self.own_analysers.keys():
            start_labels = Layer(self.start.labels, self.start._predict(corpus, False, threads)[0])
            pairs = self.start._analysers_with_labels(corpus, start_labels, threads)
        return pairs | {name: (analyser, labels) for name, analyser in self.own_analysers.items()}

    def _with_analyses(
        self, corpus: Corpus, labels: Layer, confidence: bool, overwrite: bool, threads: int | None
    ) -> Corpus:
        for name, (analyser, own) in self._analysers_with_labels(corpus, labels, threads).items():
            kept = analysed_words(corpus, analyser) & (not overwrite)
            if kept.any() and name not in self._reported:
                self._reported |= {name}
                note = Message(
                    "Words that already have a value for {layers} keep it.", layers=analyser.layers
                )
                notes.warning(note + Technical("To replace them, give `overwrite=True`."))
            predictions = analyser.analyse(corpus, own)
            corpus = with_predictions(corpus, analyser, predictions, kept, confidence=confidence)
        return corpus

    def _new_marks(self, corpus: Corpus) -> tuple[Array, Array]:
        """Return the words to which ``tags_new_marks`` applies, and the label of each."""
        if not (self.tags_new_marks and self.tagset):
            return np.empty(0, np.int64), np.empty(0, np.int32)
        forms = corpus.forms
        known = {*self.vocabulary, *(self.lexicon.words if self.lexicon else ())}
        marks = (
            form for form in filter(is_punctuation, forms.values) if fold([form])[0] not in known
        )
        tags = punctuation_tags(self.tagset, marks)
        main_tags = self._layer_values[0].tolist()
        labels = forms.recode(tags.get(form, "") for form in forms.values).index_in(main_tags)
        return np.flatnonzero(labels >= 0), labels[labels >= 0]

    def _final_probabilities(self, corpus: Corpus) -> Array:
        """Return the method's probabilities, in which the tags of new marks are made certain."""
        probabilities = self._probabilities(corpus)
        marks, labels = self._new_marks(corpus)
        probabilities[marks] = 0
        probabilities[marks, self._layer_values[0].ids[labels]] = 1
        return probabilities

    def _penalties(self, corpus: Corpus) -> Penalties | None:
        """Return the lexicon's penalties, which every method subtracts from its scores."""
        return self._constraints.penalties(corpus) if self.lexicon else None

    @cached_property
    def _constraints(self) -> Constraints:
        lexicon = self.lexicon or Lexicon()
        return Constraints(
            lexicon, self.strict, self.labels, self.tagset, self.vocabulary, self.attested
        )

    def _by_main_tag(self, probabilities: Array) -> Array:
        """Sum the probabilities of the labels that have the same main tag."""
        if len(self.layers) == 1:
            return probabilities
        return probabilities @ np.eye(len(self.tags), dtype=np.float32)[self._layer_values[0].ids]

    @property
    def _scores_per_word(self) -> int:
        """How many scores the method holds for a word while tagging."""
        return len(self.labels)

    @cached_property
    def _layer_values(self) -> list[Layer]:
        """For each layer, its value in each label."""
        rows = [label.split(SEPARATOR, len(self.layers) - 1) for label in self.labels]
        return [Layer.of(column) for column in zip(*rows, strict=True)]

    def _as_corpus(self, text: Text) -> Corpus:
        """Convert any kind of ``Text`` to a corpus."""
        if isinstance(text, Corpus):
            return text
        if isinstance(text, str):
            return Corpus.from_text(text, self.tokeniser)
        items: list[Any] = list(text)
        return Corpus.from_sentences([items] if items and isinstance(items[0], str) else items)

    def _with_plain_apostrophes(self, corpus: Corpus) -> Corpus:
        """Replace ``ʼ`` by a plain apostrophe, unless it is a letter in this language.

        Unicode classes ``ʼ`` as a letter, which would give the word the wrong shape features.
        """
        forms = corpus.forms.values
        joined = "".join(forms)
        if self.tokeniser.normalise_apostrophes(joined) == joined:
            return corpus
        return replace(
            corpus, forms=corpus.forms.recode(map(self.tokeniser.normalise_apostrophes, forms))
        )

    def _warn_of_missing_aligned_tags(self, corpus: Corpus) -> None:
        """Warn if the text lacks aligned tags that the tagger was trained with.

        Each warning is given only once, because a long text is tagged in many parts.
        """
        for layer_name in sorted(set(self.aligned_layers) - set(corpus.layers) - self._reported):
            self._reported |= {layer_name}
            note = Message(
                "The tagger learned with clues from a translation ({clue}), which this text lacks.",
                clue=layer_name.removeprefix(ALIGNED_TAGS_PREFIX),
            )
            notes.warning(note + Technical("`baat.align_tags` adds them."))

    def _batches(self, corpus: Corpus) -> Iterator[Corpus]:
        """Split the corpus into runs of whole sentences, of about ``batch_cells`` scores each."""
        max_words = self.batch_cells // max(self._scores_per_word, MIN_BATCH_WIDTH)
        # The batches are equal, because a short last one would repeat the work for its word types.
        n_batches = max(round(corpus.size / max_words), 1)
        if n_batches == 1 and len(corpus.forms.values) <= max_words:
            yield corpus
            return
        cuts = np.searchsorted(corpus.offsets, np.arange(1, n_batches) * corpus.size // n_batches)
        for start, stop in pairwise(np.unique([0, *cuts, len(corpus)])):
            words = slice(corpus.offsets[start], corpus.offsets[stop])
            offsets = corpus.offsets[start : stop + 1] - words.start
            aligned_tags = {
                name: corpus.layers[name].take(words) for name in aligned_tag_layers(corpus)
            }
            yield Corpus(corpus.forms.take(words).compact(), offsets, aligned_tags)


def _vocabulary_and_gold_pairs(evidence: Evidence) -> tuple[list[str], Array]:
    """Compute ``Tagger.vocabulary`` and ``Tagger.attested``."""
    words = evidence.corpus.forms.take(evidence.words).compact()
    words = words.recode(fold(words.values))
    vocabulary = sorted(words.values)
    n_labels = len(evidence.tags)
    # Each (word, label) pair is encoded as one integer, so that duplicates are quick to remove.
    pairs = words.index_in(vocabulary) * np.int64(n_labels) + evidence.labels
    gold_pairs = distinct(pairs[evidence.weights >= 1])
    return vocabulary, np.stack(np.divmod(gold_pairs, n_labels), axis=1).astype(np.int32)


def _is_valid_bio(evidence: Evidence) -> bool:
    """Whether the evidence has BIO tags, and its spans nearly always begin with a B."""
    if len(evidence.layers) > 1 or not bio.are_bio(evidence.tags):
        return False
    ids = np.full(evidence.corpus.size, len(evidence.tags), np.int32)  # For words with no tag.
    by_weight = np.argsort(evidence.weights, kind="stable")
    ids[evidence.words[by_weight]] = evidence.labels[by_weight]
    tags = Layer([*evidence.tags, ""], ids)
    return bio.is_iob2(tags, evidence.corpus.offsets)
