"""A corpus is arrays. Sentences and words are views of them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from baat.corpus.layer import Layer
from baat.text import Tokeniser
from baat.text.scripts import check_word_separators
from baat.text.sentences import split_lines, split_text
from baat.text.tokens import Sentences

if TYPE_CHECKING:
    from pandas import DataFrame

UPOS = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)

CONTINUED = "\t"
"""In the ``token`` layer: this word belongs to the multiword token that began before it."""

_BREAK = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Words in sentences. Sentence ``s`` is words ``offsets[s]`` to ``offsets[s + 1]``.

    ``layers`` has CoNLL-U's columns under their lower-case names (``upos``, ``xpos``, ``feats``,
    ``lemma``, ...) and two more. ``space`` is the white space after each word; without it, words
    are one space apart. ``token`` holds the spelling of a multiword token at its first word and
    ``CONTINUED`` at the others.
    """

    forms: Layer
    offsets: NDArray[np.int64]
    layers: Mapping[str, Layer] = field(default_factory=dict)
    comments: Sequence[str] | None = None
    """Each sentence's CoNLL-U comment lines, every one ending in a line break."""
    verses: NDArray[np.int32] | None = None
    """In a Bible each sentence is a verse: its first and last reference, equal unless bridged."""
    confidence: NDArray[np.float32] | None = None
    """The probability of each word's tag, when a tagger was asked for it."""
    name: str = ""
    """The file that this came from, for messages."""
    lines: NDArray[np.int32] | None = None
    """The line of that file on which each word stood."""

    @classmethod
    def from_sentences(
        cls, sentences: Iterable[Sequence[str]], tags: Iterable[Sequence[str]] | None = None
    ) -> "Corpus":
        """From lists of words, and lists of their tags if there are any."""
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
        """From running text, which is split into sentences and words."""
        batches = split_text([text], tokeniser or Tokeniser())
        return cls.concatenate(list(map(cls.from_tokens, batches)))

    @classmethod
    def from_lines(cls, lines: Iterable[str], tokeniser: Tokeniser | None = None) -> "Corpus":
        """From strings that are each exactly one sentence, even if empty."""
        return cls.from_tokens(split_lines(list(lines), tokeniser or Tokeniser()))

    @classmethod
    def from_tokens(cls, sentences: Sentences) -> "Corpus":
        tokens, offsets = sentences
        layers = {"space": Layer(tokens.spaces.values, tokens.space_ids).compact()}
        if tokens.wholes is not None:
            layers["token"] = Layer([CONTINUED, *tokens.forms.values], tokens.wholes + 1).compact()
        return cls(Layer(tokens.forms.values, tokens.form_ids).compact(), offsets, layers)

    @classmethod
    def from_pandas(
        cls, frame: "DataFrame", *, word: str = "word", tag: str = "tag", sentence: str = "sentence"
    ) -> "Corpus":
        """From a row for each word, as ``to_pandas`` gives. The keywords name the columns."""
        from baat.corpus.frames import from_frame

        return from_frame(frame, {"word": word, "tag": tag, "sentence": sentence})

    def to_pandas(self) -> "DataFrame":
        """A row for each word: its ``sentence`` and ``position`` from 1, ``word``, and layers."""
        from baat.corpus.frames import to_frame

        return to_frame(self)

    @classmethod
    def concatenate(cls, corpora: Sequence["Corpus"]) -> "Corpus":
        if len(corpora) == 1:
            return corpora[0]

        def joined(arrays: list[Any]) -> Any:
            whole = arrays and all(array is not None for array in arrays)
            return np.concatenate(arrays) if whole else None

        names = dict.fromkeys(name for corpus in corpora for name in corpus.layers)
        files = dict.fromkeys(corpus.name for corpus in corpora if corpus.name)
        comments = [line for corpus in corpora for line in corpus.comments or [""] * len(corpus)]
        return cls(
            Layer.concatenate([corpus.forms for corpus in corpora]),
            offsets_of(np.concatenate([[], *(corpus.lengths for corpus in corpora)])),
            {name: Layer.concatenate([corpus.layer(name) for corpus in corpora]) for name in names},
            comments if any(comments) else None,
            joined([corpus.verses for corpus in corpora]),
            joined([corpus.confidence for corpus in corpora]),
            ", ".join(files),
            joined([corpus.lines for corpus in corpora]) if len(files) == 1 else None,
        )

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, sentence: int) -> "Sentence":
        return Sentence(self, range(len(self))[sentence])

    def __iter__(self) -> Iterator["Sentence"]:
        return (Sentence(self, sentence) for sentence in range(len(self)))

    def __repr__(self) -> str:
        return f"<Corpus of {len(self):,} sentences and {self.size:,} words>"

    def _repr_html_(self) -> str:
        from baat.corpus.notebook import html

        return html(self)

    @property
    def size(self) -> int:
        """The number of words."""
        return len(self.forms)

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.offsets)

    @property
    def sentence_ids(self) -> NDArray[np.int64]:
        """The sentence that each word is in."""
        return np.repeat(np.arange(len(self)), self.lengths)

    @property
    def tag_layer(self) -> str:
        """Where the main tags are: ``upos`` if there are any, or else ``xpos``."""
        return "upos" if self.has("upos") else "xpos"

    @property
    def tags(self) -> Layer:
        return self.layer(self.tag_layer)

    def has(self, name: str) -> bool:
        """Whether any word has a value in that layer."""
        return name in self.layers and bool(self.layers[name].where(bool).any())

    def check_word_separators(self) -> None:
        """Raise an ``InputError`` if the text is written without spaces between its words."""
        check_word_separators(self.forms.values, self.forms.counts().tolist(), self.name)

    def layer(self, name: str) -> Layer:
        if name in self.layers:
            return self.layers[name]
        return Layer.filled(" " if name == "space" else "", self.size)

    def with_layers(self, **layers: Layer) -> "Corpus":
        return replace(self, layers={**self.layers, **layers})

    def untagged(self) -> "Corpus":
        kept = {name: it for name, it in self.layers.items() if name not in ("upos", "xpos")}
        return replace(self, layers=kept)

    def with_tags(self, tags: Layer) -> "Corpus":
        """Add tags from a format that does not say whether they are UPOS or another tagset."""
        # A few slips must not turn a UPOS corpus into one with a tagset of its own.
        universal = tags.where(UPOS.__contains__).sum() >= 0.98 * tags.where(bool).sum()
        return self.with_layers(**{"upos" if universal else "xpos": tags})

    def select(self, sentences: ArrayLike) -> "Corpus":
        """The sentences with these indices, in this order, or those that a mask marks."""
        chosen = np.asarray(sentences)
        chosen = np.flatnonzero(chosen) if chosen.dtype == bool else chosen.astype(np.int64)
        words = self.words_of(chosen)
        return Corpus(
            self.forms.take(words).compact(),
            offsets_of(self.offsets[chosen + 1] - self.offsets[chosen]),
            {name: layer.take(words).compact() for name, layer in self.layers.items()},
            self.comments and [self.comments[sentence] for sentence in chosen.tolist()],
            None if self.verses is None else self.verses[chosen],
            None if self.confidence is None else self.confidence[words],
            self.name,
            None if self.lines is None else self.lines[words],
        )

    def words_of(self, sentences: NDArray[Any]) -> NDArray[np.int64]:
        """The indices of all the words in these sentences."""
        return spans(self.offsets[sentences], self.offsets[sentences + 1])

    def context(self, word: int, width: int) -> tuple[int, int, str, str, str]:
        """A word's sentence and position from 1, some words before it, itself, and some after."""
        sentence = int(np.searchsorted(self.offsets, word, "right"))
        start, stop = self.offsets[sentence - 1 : sentence + 1].tolist()
        before = self.forms.take(slice(max(start, word - width), word)).tolist()
        after = self.forms.take(slice(word + 1, min(stop, word + 1 + width))).tolist()
        return sentence, word - start + 1, " ".join(before), self.forms[word], " ".join(after)

    def surface(self) -> tuple[Layer, Layer]:
        """Each word's part in the running text: its spelling there, and the space after it."""
        forms, spaces = self.forms, self.layer("space")
        if "token" not in self.layers:
            return forms, spaces
        tokens = self.layers["token"]
        spellings = ["" if token == CONTINUED else token for token in tokens.values]
        ids = np.where(tokens.where(bool), tokens.ids + len(forms.values), forms.ids)
        inner = np.roll(tokens.where(CONTINUED.__eq__), -1)
        gaps = np.where(inner, np.int32(len(spaces.values)), spaces.ids)
        return Layer([*forms.values, *spellings], ids), Layer([*spaces.values, ""], gaps)

    def token_offsets(self) -> NDArray[np.int64]:
        """The word at which each token of the running text begins, and where the last ends."""
        return np.append(np.flatnonzero(self.layer("token").where(CONTINUED.__ne__)), self.size)

    def texts(self) -> list[str]:
        """Each sentence as it was written, but on one line: breaks and tabs become a space."""
        forms, spaces = self.surface()
        gaps = [" " if _BREAK.search(gap) else gap for gap in spaces.values]
        pieces = np.empty((self.size, 2), object)
        pieces[:, 0] = np.array(forms.values, object)[forms.ids]
        pieces[:, 1] = np.array(gaps, object)[spaces.ids]
        flat, bounds = pieces.ravel().tolist(), (2 * self.offsets).tolist()
        return ["".join(flat[start : max(start, stop - 1)]) for start, stop in pairwise(bounds)]


@dataclass(frozen=True, repr=False)
class Sentence:
    corpus: Corpus
    index: int

    @property
    def span(self) -> slice:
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
        from baat.corpus.notebook import sentence_html

        return sentence_html(self)


@dataclass(frozen=True, repr=False)
class Word:
    corpus: Corpus
    index: int

    def __getitem__(self, layer: str) -> str:
        """This word's value in a layer such as ``feats``, or the empty string."""
        return self.corpus.layers[layer][self.index] if layer in self.corpus.layers else ""

    @property
    def form(self) -> str:
        return self.corpus.forms[self.index]

    @property
    def tag(self) -> str:
        return self["upos"] or self["xpos"]

    @property
    def confidence(self) -> float | None:
        confidence = self.corpus.confidence
        return None if confidence is None else float(confidence[self.index])

    def __repr__(self) -> str:
        return f"{self.form}/{self.tag}" if self.tag else self.form


def offsets_of(lengths: ArrayLike) -> NDArray[np.int64]:
    """Where each of several runs starts, and where the last ends."""
    lengths = np.asarray(lengths, np.int64)
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def distinct(numbers: ArrayLike) -> NDArray[Any]:
    """``np.unique``, by sorting. Since 2.3 NumPy hashes instead, which takes many times longer."""
    rising = np.sort(numbers, axis=None)
    return np.delete(rising, np.flatnonzero(rising[1:] == rising[:-1]))


def spans(starts: NDArray[Any], stops: NDArray[Any]) -> NDArray[np.int64]:
    """The ranges ``start`` to ``stop``, one after another."""
    offsets = offsets_of(stops - starts)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], stops - starts)
