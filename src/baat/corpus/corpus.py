"""``Corpus``, with ``Sentence`` and ``Word``.

A corpus keeps all its words in a few flat arrays. A sentence or a word holds no data of its own: it
is only an index into those arrays.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice, pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from baat.corpus import frames, misc, notebook
from baat.corpus.arrays import CONTINUED, UPOS, CorpusArrays, offsets_of, spans
from baat.corpus.layer import Layer
from baat.corpus.tagsets.bio import are_span_tags
from baat.corpus.verses import label
from baat.text import Tokeniser
from baat.text.scripts import check_word_separators
from baat.text.sentences import split_lines, split_text
from baat.text.tokens import Sentences

if TYPE_CHECKING:
    from pandas import DataFrame

MIN_UPOS_PROPORTION = 0.98
"""Tags count as UPOS if this proportion of them are. The margin allows for typing mistakes."""
_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


@dataclass(frozen=True, eq=False, repr=False)
class Corpus(CorpusArrays):
    """Words in sentences. Sentence ``s`` is words ``offsets[s]`` to ``offsets[s + 1]``.

    ``layers`` has CoNLL-U's columns under their lower-case names (``upos``, ``xpos``, ``feats``,
    ``lemma``, ...) and two more. ``space`` is the white space after each word; without it, words
    are one space apart. ``token`` holds the spelling of a multiword token at its first word and
    ``CONTINUED`` at the others. A layer of any other name, such as ``ner``, may be added.
    """

    @classmethod
    def from_sentences(
        cls, sentences: Iterable[Sequence[str]], tags: Iterable[Sequence[str]] | None = None
    ) -> "Corpus":
        """Make a corpus from a list of words for each sentence, and optionally a list of tags."""
        sentences = list(sentences)
        lengths = list(map(len, sentences))
        corpus = cls(Layer.of(chain.from_iterable(sentences)), offsets_of(lengths))
        if tags is None:
            return corpus
        tags = list(tags)
        if list(map(len, tags)) != lengths:
            raise ValueError("each sentence needs as many tags as words")
        return corpus.with_tags(Layer.of(chain.from_iterable(tags)))

    @classmethod
    def from_text(cls, text: str, tokeniser: Tokeniser | None = None) -> "Corpus":
        """Make a corpus by splitting running text into sentences and words."""
        batches = split_text([text], tokeniser or Tokeniser())
        return cls.concatenate(list(map(cls.from_tokens, batches)))

    @classmethod
    def from_lines(cls, lines: Iterable[str], tokeniser: Tokeniser | None = None) -> "Corpus":
        """Make a corpus in which each string is exactly one sentence, even if it is empty."""
        return cls.from_tokens(split_lines(list(lines), tokeniser or Tokeniser()))

    @classmethod
    def from_tokens(cls, sentences: Sentences) -> "Corpus":
        """Make a corpus from the output of the tokeniser."""
        tokens, offsets = sentences
        layers = {"space": Layer(tokens.spaces.values, tokens.space_ids).compact()}
        if tokens.multiword_ids is not None:
            layers["token"] = Layer(
                [CONTINUED, *tokens.forms.values], tokens.multiword_ids + 1
            ).compact()
        return cls(Layer(tokens.forms.values, tokens.form_ids).compact(), offsets, layers)

    @classmethod
    def from_pandas(
        cls, frame: "DataFrame", *, word: str = "word", tag: str = "tag", sentence: str = "sentence"
    ) -> "Corpus":
        """Make a corpus from a data frame with a row for each word, as ``to_pandas`` gives.

        The keyword arguments give the names of the frame's columns.
        """
        arrays, tags = frames.from_frame(frame, {"word": word, "tag": tag, "sentence": sentence})
        corpus = cls(**vars(arrays))
        return corpus if tags is None else corpus.untagged().with_tags(tags)

    def to_pandas(self) -> "DataFrame":
        """A row for each word: its ``sentence`` and ``position`` from 1, ``word``, and layers."""
        return frames.to_frame(self)

    @classmethod
    def concatenate(cls, corpora: Sequence["Corpus"]) -> "Corpus":
        """Join corpora into one. Where one of them lacks a layer, its words get empty values."""
        if len(corpora) == 1:
            return corpora[0]

        def join_if_complete(arrays: list[Any]) -> Any:
            """An optional array is kept only if every corpus has it."""
            is_complete = arrays and all(array is not None for array in arrays)
            return np.concatenate(arrays) if is_complete else None

        layers = {}
        for name in dict.fromkeys(name for corpus in corpora for name in corpus.layers):
            layers[name] = Layer.concatenate([corpus.layer(name) for corpus in corpora])
        comments: list[str] = []
        for corpus in corpora:
            comments += corpus.comments or [""] * len(corpus)
        files = dict.fromkeys(corpus.name for corpus in corpora if corpus.name)
        lines = None
        if len(files) == 1:  # A line number is of no use unless we know its file.
            lines = join_if_complete([corpus.lines for corpus in corpora])
        return cls(
            forms=Layer.concatenate([corpus.forms for corpus in corpora]),
            offsets=offsets_of(np.concatenate([[], *(corpus.lengths for corpus in corpora)])),
            layers=layers,
            comments=comments if any(comments) else None,
            verses=join_if_complete([corpus.verses for corpus in corpora]),
            confidence=join_if_complete([corpus.confidence for corpus in corpora]),
            name=", ".join(files),
            lines=lines,
            main_layer=next((corpus.main_layer for corpus in corpora if corpus.main_layer), ""),
            predicted=tuple(sorted({name for corpus in corpora for name in corpus.predicted})),
        )

    def __getitem__(self, sentence: int) -> "Sentence":
        return Sentence(self, range(len(self))[sentence])

    def __iter__(self) -> Iterator["Sentence"]:
        return (Sentence(self, sentence) for sentence in range(len(self)))

    def __repr__(self) -> str:
        return f"<Corpus of {len(self):,} sentences and {self.size:,} words>"

    def _repr_html_(self) -> str:
        first_sentences = [
            sentence._repr_html_() for sentence in islice(self, notebook.MAX_SENTENCES)
        ]
        return notebook.corpus_html(first_sentences, len(self), self.size)

    @cached_property
    def tag_layer(self) -> str:
        """The name of the layer that holds the main tags.

        This is ``main_layer`` if it is set. Otherwise it is the first of ``upos``, ``xpos`` and
        ``ner`` in which any word has a value.
        """
        return self.main_layer or next(filter(self.has, ("upos", "xpos", "ner")), "xpos")

    @property
    def tags(self) -> Layer:
        """The main tag of each word."""
        return self.layer(self.tag_layer)

    def has(self, name: str) -> bool:
        """Whether any word has a value in that layer."""
        layer = self._find_layer(name)
        return layer is not None and bool(layer.where(bool).any())

    def check_word_separators(self) -> None:
        """Raise an ``InputError`` if the text is written without spaces between its words."""
        check_word_separators(self.forms.values, self.forms.counts().tolist(), self.name)

    def layer(self, name: str) -> Layer:
        """The layer with this name, in any letter case. A key of CoNLL-U's MISC is also a name.

        If there is no such layer, every word gets the empty string, or one space for ``space``.
        """
        layer = self._find_layer(name)
        return Layer.filled(" " if name == "space" else "", self.size) if layer is None else layer

    def _find_layer(self, name: str) -> Layer | None:
        layer = self.layers.get(name, self.layers.get(name.lower()))
        if layer is None and "misc" in self.layers:
            return misc.layer_of_key(self.layers["misc"], name)
        return layer

    def with_layers(self, **layers: Layer) -> "Corpus":
        """A copy of the corpus in which these layers are added or replaced."""
        return replace(self, layers={**self.layers, **layers})

    def with_main_layer(self, name: str) -> "Corpus":
        """A copy of the corpus whose ``tags`` are this layer.

        File formats that have only one tag for each word write the main layer.
        """
        return replace(self, main_layer="" if name in ("upos", "xpos", "feats") else name)

    def untagged(self) -> "Corpus":
        """A copy of the corpus without its parts of speech and its main tags."""
        dropped = ("upos", "xpos", self.tag_layer)
        layers = {name: layer for name, layer in self.layers.items() if name not in dropped}
        return replace(self, layers=layers, main_layer="")

    def with_tags(self, tags: Layer) -> "Corpus":
        """Add tags from a format that does not say whether they are UPOS, BIO or other tags."""
        if (
            tags.where(lambda tag: tag in UPOS).sum()
            >= MIN_UPOS_PROPORTION * tags.where(bool).sum()
        ):
            name = "upos"
        elif are_span_tags(tags.values):
            name = "ner"
        else:
            name = "xpos"
        return replace(self, layers={**self.layers, name: tags}, main_layer="")

    def select(self, sentences: ArrayLike) -> "Corpus":
        """The sentences with these indices, in this order, or those that a mask marks."""
        indices = np.asarray(sentences)
        indices = np.flatnonzero(indices) if indices.dtype == bool else indices.astype(np.int64)
        words = self.words_of(indices)
        return Corpus(
            forms=self.forms.take(words).compact(),
            offsets=offsets_of(self.offsets[indices + 1] - self.offsets[indices]),
            layers={name: layer.take(words).compact() for name, layer in self.layers.items()},
            comments=self.comments and [self.comments[sentence] for sentence in indices.tolist()],
            verses=None if self.verses is None else self.verses[indices],
            confidence=None if self.confidence is None else self.confidence[words],
            name=self.name,
            lines=None if self.lines is None else self.lines[words],
            main_layer=self.main_layer,
            predicted=self.predicted,
        )

    def words_of(self, sentences: NDArray[Any]) -> NDArray[np.int64]:
        """The indices of all the words in these sentences."""
        return spans(self.offsets[sentences], self.offsets[sentences + 1])

    def context(self, word: int, width: int) -> tuple[int, int, str, str, str]:
        """A concordance line for one word, with up to ``width`` words on each side.

        The result has the number of the sentence, the position in the sentence, the left context,
        the word and the right context. Both numbers count from 1.
        """
        sentence = int(np.searchsorted(self.offsets, word, "right"))
        start, stop = self.offsets[sentence - 1 : sentence + 1].tolist()
        before = self.forms.take(slice(max(start, word - width), word)).tolist()
        after = self.forms.take(slice(word + 1, min(stop, word + 1 + width))).tolist()
        return sentence, word - start + 1, " ".join(before), self.forms[word], " ".join(after)

    def surface(self) -> tuple[Layer, Layer]:
        """Two layers that give the running text: each word's spelling, and the space after it.

        The first word of a multiword token gets the spelling of the whole token, and the other
        words get "". For example, French ``de`` and ``le`` become ``du`` and "".
        """
        forms, spaces = self.forms, self.layer("space")
        if "token" not in self.layers:
            return forms, spaces
        tokens = self.layers["token"]
        spellings = ["" if token == CONTINUED else token for token in tokens.values]
        form_ids = np.where(tokens.where(bool), tokens.ids + len(forms.values), forms.ids)
        token_continues = np.roll(tokens.where(lambda token: token == CONTINUED), -1)
        space_ids = np.where(token_continues, np.int32(len(spaces.values)), spaces.ids)
        return Layer([*forms.values, *spellings], form_ids), Layer([*spaces.values, ""], space_ids)

    def token_offsets(self) -> NDArray[np.int64]:
        """The word at which each token of the running text begins, and where the last ends."""
        begins_token = self.layer("token").where(lambda token: token != CONTINUED)
        return np.append(np.flatnonzero(begins_token), self.size)

    def texts(self) -> list[str]:
        """Each sentence as it was written, but on one line: breaks and tabs become a space."""
        forms, spaces = self.surface()
        gaps = [" " if _CONTROL_CHARACTER.search(gap) else gap for gap in spaces.values]
        pieces = np.empty((self.size, 2), object)
        pieces[:, 0] = np.array(forms.values, object)[forms.ids]
        pieces[:, 1] = np.array(gaps, object)[spaces.ids]
        flat = pieces.ravel().tolist()  # Words and spaces alternate.
        bounds = (2 * self.offsets).tolist()
        # The last piece of a sentence is the space after it, which is left out.
        return ["".join(flat[start : max(start, stop - 1)]) for start, stop in pairwise(bounds)]


@dataclass(frozen=True, repr=False)
class Sentence:
    """One sentence of a corpus. Iterate over it, or index it, to get its words."""

    corpus: Corpus
    index: int

    @property
    def span(self) -> slice:
        """The indices of this sentence's words in the arrays of the corpus."""
        return slice(*self.corpus.offsets[self.index : self.index + 2].tolist())

    @property
    def words(self) -> list[str]:
        return self.corpus.forms.take(self.span).tolist()

    @property
    def tags(self) -> list[str]:
        return [word.tag for word in self]

    @property
    def text(self) -> str:
        return self.corpus.select([self.index]).texts()[0]

    def __len__(self) -> int:
        return self.span.stop - self.span.start

    def __iter__(self) -> Iterator["Word"]:
        return (Word(self.corpus, word) for word in range(self.span.start, self.span.stop))

    def __getitem__(self, position: int) -> "Word":
        return Word(self.corpus, range(self.span.start, self.span.stop)[position])

    def __repr__(self) -> str:
        return " ".join(map(repr, self))

    def _repr_html_(self) -> str:
        references = self.corpus.verses
        verse = "" if references is None else label(*references[self.index].tolist())
        return notebook.sentence_html(list(islice(self, notebook.MAX_WORDS)), len(self), verse)


@dataclass(frozen=True, repr=False)
class Word:
    """One word of a corpus. ``index`` counts from the start of the corpus."""

    corpus: Corpus
    index: int

    def __getitem__(self, layer: str) -> str:
        """This word's value in a layer such as ``feats``, or the empty string."""
        layers = self.corpus.layers
        name = layer if layer in layers else layer.lower()
        if name in layers:
            return layers[name][self.index]
        return misc.value_of_key(layers["misc"][self.index], name) if "misc" in layers else ""

    @property
    def form(self) -> str:
        return self.corpus.forms[self.index]

    @property
    def tag(self) -> str:
        """The main tag. A word that has no UPOS tag gives its XPOS tag."""
        layer = self.corpus.tag_layer
        return (self["upos"] or self["xpos"]) if layer == "upos" else self[layer]

    @property
    def confidence(self) -> float | None:
        confidence = self.corpus.confidence
        return None if confidence is None else float(confidence[self.index])

    def __repr__(self) -> str:
        return f"{self.form}/{self.tag}" if self.tag else self.form
