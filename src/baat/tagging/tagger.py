"""The protocol that every tagging method follows: ``fit``, ``tag``, ``probabilities``, ``save``."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import Any, ClassVar, Self

import numpy as np

from baat.corpus import Corpus, Layer, Lexicon, Tagset, distinct
from baat.corpus.aligned_tags import CLUE, clue_layers
from baat.corpus.tagsets import bio
from baat.corpus.tagsets.levels import COLUMNS
from baat.corpus.word_types import word_types
from baat.distribution.foreign import SpellingCheck
from baat.errors import InputError, notes
from baat.formats.corpora.conllu import without_confidence
from baat.formats.lexicons.categories import admitting
from baat.jit import Array
from baat.messages import Message, Technical
from baat.storage import PathLike, container
from baat.storage.container import State
from baat.tagging.constraints import Constraints, Penalties
from baat.tagging.evidence import SEPARATOR, Evidence
from baat.tagging.registry import METHODS, register
from baat.text import Tokeniser, fold
from baat.threads import in_threads

Text = Corpus | str | Sequence[str] | Sequence[Sequence[str]]
"""A corpus, raw text, the words of one sentence, or the words of several."""

OWN_FEATURES = " with own features"
"""Added to the saved name of the method, if the model's templates are not the released ones.

The first release ignores saved templates, and would give wrong tags with such a model.
It refuses a method that it does not know, and asks the user to upgrade.
"""


class Tagger(ABC):
    """A method's constructor takes its settings; ``fit`` starts afresh and returns the tagger.

    A subclass that names its ``method`` is added to the registry, with the capabilities of its
    parent. It can declare others: ``class Mine(Tagger, uses_raw_text=True)``.
    """

    method: ClassVar[str]
    batch_cells: ClassVar[int] = 2_000_000  # Words times tags scored at once, to bound memory.

    layers: tuple[str, ...]
    """The layers that ``tag`` fills, the main one first."""
    labels: Sequence[str]
    """The combinations of values for those layers that the tagger can choose from."""
    vocabulary: Sequence[str]
    """The folded words that it had evidence for."""
    attested: Array = np.empty((0, 2), np.int32)
    """Rows of a place in ``vocabulary`` and one in ``labels``, for evidence at full trust."""
    lexicon: Lexicon | None = None
    strict = False
    """Whether the lexicon's complete entries allow no exception."""
    clues: tuple[str, ...]
    """The layers of parallel text that it was trained to consult."""
    _missed: frozenset[str] = frozenset()
    tagset: Tagset | None
    tokeniser: Tokeniser
    glosses: Mapping[str, Mapping[str, str]]
    """For each of some languages, the likely translations of folded words."""
    provenance: dict[str, Any]
    _valid_bio = False
    """Whether its tags are BIO tags, in which every span must begin with a B."""

    def __init_subclass__(cls, **capabilities: bool) -> None:
        if "method" in vars(cls):
            register(cls.method, cls, getattr(super(cls, cls), "method", None), **capabilities)

    def fit(
        self, evidence: Evidence | Corpus, text: Corpus | None = None, tagset: Tagset | None = None
    ) -> Self:
        """Learn from evidence or a gold corpus, and from raw ``text`` if the method can."""
        if isinstance(evidence, Corpus):
            evidence = Evidence.gold(evidence)
        for cached in "_values", "_constraints", "language":
            self.__dict__.pop(cached, None)
        self.layers, self.labels = evidence.layers, list(evidence.tags)
        self.clues, self.tagset = clue_layers(evidence.corpus), tagset
        taught = evidence.corpus.forms.take(evidence.words).compact()
        taught = taught.recode(fold(taught.values))
        self.vocabulary, self.lexicon, self.strict = sorted(taught.values), None, False
        cells = taught.index_in(self.vocabulary) * np.int64(len(self.labels)) + evidence.labels
        sure = distinct(cells[evidence.weights >= 1])
        self.attested = np.stack(np.divmod(sure, len(self.labels)), axis=1).astype(np.int32)
        self.tokeniser, self.glosses, self.provenance = Tokeniser(), {}, {}
        self._valid_bio = _is_valid_bio(evidence)
        self._fit(evidence, text)
        return self

    @property
    def tags(self) -> Sequence[str]:
        """The main layer's tags, in the order of the columns of ``probabilities``."""
        return self._values[0].values

    @property
    def induced(self) -> bool:
        """Whether its tags are classes found in raw text, which nobody has named."""
        return self.provenance.get("made by") == "induce"

    @cached_property
    def language(self) -> SpellingCheck:
        """Tells whether a text is in the language that the tagger learned."""
        return SpellingCheck(self.vocabulary)

    @property
    def known_tags(self) -> Tagset:
        """The tags in which a lexicon for this tagger may be written."""
        layers = zip(self.layers, self._values, strict=True)
        return admitting(
            [tag for name, layer in layers if name != "feats" for tag in layer.values], self.tagset
        )

    def with_lexicon(self, lexicon: Lexicon, *, strict: bool = False) -> Self:
        """A copy that keeps to the lexicon, and for other words to any that this one has.

        Unless ``strict``, a word may also have a tag that it had in gold, or one that its context
        strongly calls for.
        """
        tagger = copy(self)
        tagger.lexicon = self.lexicon.overruled_by(lexicon) if self.lexicon else lexicon
        tagger.strict = strict or self.strict
        tagger.__dict__.pop("_constraints", None)
        if strays := [tag for tag in lexicon.tags if tag not in tagger._constraints.tags]:
            if len(strays) == len(lexicon.tags):
                raise InputError(
                    Message(
                        "the tagger never learned these tags of the lexicon: {tags}. "
                        "It has: {known}.",
                        tags=strays[:10],
                        known=self.tags[:20],
                    )
                )
            note = Message(
                "The tagger never learned these tags of the lexicon: {tags}.", tags=strays[:10]
            )
            notes.warning(note + Technical("`baat.train` with `lexicon=` can teach them."))
        return tagger

    def tag(self, text: Text, *, confidence: bool = False, threads: int | None = None) -> Corpus:
        """``text`` as a corpus with tags, and if asked the probability of each main tag.

        Only the tagger's own ``layers`` are filled. A corpus keeps all its other layers.
        """
        corpus = self._corpus(text)
        if isinstance(text, Corpus | str):
            self._note_missing_clues(corpus)
            self.language.note(corpus)

        def work(batch: Corpus) -> tuple[Array, Array]:
            labels = self._best(batch)
            if self._valid_bio:
                labels = bio.made_valid(self.labels, labels, batch.offsets)
            if not confidence:
                return labels, np.empty(0, np.float32)
            chosen = self._values[0].ids[labels]
            return labels, self._probabilities(batch)[np.arange(batch.size), chosen]

        results = in_threads(work, list(self._batches(self._straightened(corpus))), threads)
        labels, certainty = map(np.concatenate, zip(*results, strict=True))
        layers = {n: layer.take(labels) for n, layer in zip(self.layers, self._values, strict=True)}
        if confidence or self.layers[0] in COLUMNS:
            # Otherwise the part-of-speech tags stay, and so do their probabilities in MISC.
            corpus = without_confidence(corpus)
        tagged = corpus.with_layers(**layers).with_main_layer(self.layers[0])
        return replace(tagged, confidence=certainty if confidence else None)

    def tag_sents(self, sentences: Iterable[Iterable[str]]) -> list[list[tuple[str, str]]]:
        """As in NLTK: for each list of words, a list of pairs of a word and its main tag."""
        given = list(sentences)
        if any(isinstance(sentence, str) for sentence in given):
            raise TypeError("tag_sents takes lists of words. For raw text, use tag.")
        words = list(map(list, given))
        tags = iter(self.tag(Corpus.from_sentences(words)).layer(self.layers[0]).tolist())
        return [list(zip(sentence, tags, strict=False)) for sentence in words]

    def probabilities(self, text: Text, *, threads: int | None = None) -> Array:
        """A row for each word and a column for each of ``tags``. Rows sum to 1."""
        batches = list(self._batches(self._straightened(self._corpus(text))))
        return np.concatenate(list(in_threads(self._probabilities, batches, threads)))

    def knows(self, corpus: Corpus) -> Array:
        """Which words of the corpus the tagger had evidence for."""
        folded = word_types(corpus)
        return folded.where(set(self.vocabulary).__contains__)

    def save(self, path: PathLike) -> None:
        container.save(path, "tagger", self.state())

    def state(self) -> State:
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
            "clues": self.clues,
            "tagset": self.tagset and self.tagset.state(),
            "glosses": self.glosses,
            "valid bio": self._valid_bio,
            "model": self._state(),
        }

    @staticmethod
    def from_state(state: State) -> "Tagger":
        method = METHODS.get(state["method"].removesuffix(OWN_FEATURES))
        if not method or not method.needs_gold:
            raise InputError("this was made by a newer baat. Upgrade baat to open it.")
        tagger: Tagger = method.load()()
        tagger.clues = tuple(state["clues"])
        tagger.tagset = state["tagset"] and Tagset.from_state(state["tagset"])
        tagger.layers, tagger.labels = tuple(state["layers"]), state["labels"]
        tagger.vocabulary, tagger.provenance = state["vocabulary"], state["provenance"]
        tagger.tokeniser = Tokeniser.from_state(state["tokeniser"])
        tagger.glosses = state["glosses"]
        tagger.attested, tagger.strict = state["attested"], state["strict"]
        tagger.lexicon = state["lexicon"] and Lexicon.from_state(state["lexicon"])
        tagger._valid_bio = state.get("valid bio", False)
        tagger._restore(state["model"])
        return tagger

    @abstractmethod
    def _fit(self, evidence: Evidence, text: Corpus | None) -> None: ...

    @abstractmethod
    def _best(self, corpus: Corpus) -> Array:
        """Each word's place in ``labels``."""

    @abstractmethod
    def _probabilities(self, corpus: Corpus) -> Array: ...

    @abstractmethod
    def _state(self) -> State: ...

    @abstractmethod
    def _restore(self, state: State) -> None: ...

    @property
    def _has_own_features(self) -> bool:
        """Whether it, or a tagger inside it, has other feature templates than the released ones."""
        return False

    def _penalties(self, corpus: Corpus) -> Penalties | None:
        """What every method takes off its scores."""
        return self._constraints.penalties(corpus) if self.lexicon else None

    @cached_property
    def _constraints(self) -> Constraints:
        lexicon, gold = self.lexicon or Lexicon(), (self.vocabulary, self.attested)
        return Constraints(lexicon, self.strict, self.labels, self.tagset, *gold)

    def _by_main_tag(self, probabilities: Array) -> Array:
        if len(self.layers) == 1:
            return probabilities
        return probabilities @ np.eye(len(self.tags), dtype=np.float32)[self._values[0].ids]

    @property
    def _width(self) -> int:
        """How many scores the method holds for a word while tagging."""
        return len(self.labels)

    @cached_property
    def _values(self) -> list[Layer]:
        """For each layer, its value in each label."""
        rows = [label.split(SEPARATOR, len(self.layers) - 1) for label in self.labels]
        return [Layer.of(column) for column in zip(*rows, strict=True)]

    def _corpus(self, text: Text) -> Corpus:
        if isinstance(text, Corpus):
            return text
        if isinstance(text, str):
            return Corpus.from_text(text, self.tokeniser)
        items: list[Any] = list(text)
        return Corpus.from_sentences([items] if items and isinstance(items[0], str) else items)

    def _straightened(self, corpus: Corpus) -> Corpus:
        """Features of a word's shape must not take ``ʼ`` for a letter where it is an apostrophe."""
        forms = corpus.forms.values
        if self.tokeniser.straighten(joined := "".join(forms)) == joined:
            return corpus
        return replace(corpus, forms=corpus.forms.recode(map(self.tokeniser.straighten, forms)))

    def _note_missing_clues(self, corpus: Corpus) -> None:
        """Once only, since a long text comes in many parts."""
        for clue in sorted(set(self.clues) - set(corpus.layers) - self._missed):
            self._missed |= {clue}
            note = Message(
                "The tagger learned with clues from a translation ({clue}), which this text lacks.",
                clue=clue.removeprefix(CLUE),
            )
            notes.warning(note + Technical("`baat.align_tags` adds them."))

    def _batches(self, corpus: Corpus) -> Iterator[Corpus]:
        size = self.batch_cells // max(self._width, 16)
        if corpus.size <= size and len(corpus.forms.values) <= size:
            yield corpus
            return
        cuts = np.searchsorted(corpus.offsets, np.arange(size, corpus.size, size))
        for start, stop in pairwise(np.unique([0, *cuts, len(corpus)])):
            words = slice(corpus.offsets[start], corpus.offsets[stop])
            offsets = corpus.offsets[start : stop + 1] - words.start
            clues = {name: corpus.layers[name].take(words) for name in clue_layers(corpus)}
            yield Corpus(corpus.forms.take(words).compact(), offsets, clues)


def _is_valid_bio(evidence: Evidence) -> bool:
    """Whether the evidence has BIO tags, and its spans nearly always begin with a B."""
    if len(evidence.layers) > 1 or not bio.are_bio(evidence.tags):
        return False
    ids = np.full(evidence.corpus.size, len(evidence.tags), np.int32)  # For words with no tag.
    rising = np.argsort(evidence.weights, kind="stable")
    ids[evidence.words[rising]] = evidence.labels[rising]
    tags = Layer([*evidence.tags, ""], ids)
    return bio.spans_begin_with_b(tags, evidence.corpus.offsets)
