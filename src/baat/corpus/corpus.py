"""A corpus is arrays. Sentences and words are views of them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice, pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from baat.corpus import frames, misc, notebook
from baat.corpus.arrays import CONTINUED, UPOS, CorpusArrays
from baat.corpus.arrays import offsets_of as offsets_of
from baat.corpus.arrays import spans as spans
from baat.corpus.layer import Layer
from baat.corpus.verses import label
from baat.text import Tokeniser
from baat.text.scripts import check_word_separators
from baat.text.sentences import split_lines, split_text
from baat.text.tokens import Sentences

if TYPE_CHECKING:
    from pandas import DataFrame

_SPAN_TAG = re.compile(r"[BIESLU]-\S+")
_BREAK = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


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
        arrays, tags = frames.from_frame(frame, {"word": word, "tag": tag, "sentence": sentence})
        corpus = cls(**vars(arrays))
        return corpus if tags is None else corpus.untagged().with_tags(tags)

    def to_pandas(self) -> "DataFrame":
        """A row for each word: its ``sentence`` and ``position`` from 1, ``word``, and layers."""
        return frames.to_frame(self)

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
            next((corpus.main_layer for corpus in corpora if corpus.main_layer), ""),
        )

    def __getitem__(self, sentence: int) -> "Sentence":
        return Sentence(self, range(len(self))[sentence])

    def __iter__(self) -> Iterator["Sentence"]:
        return (Sentence(self, sentence) for sentence in range(len(self)))

    def __repr__(self) -> str:
        return f"<Corpus of {len(self):,} sentences and {self.size:,} words>"

    def _repr_html_(self) -> str:
        shown = [sentence._repr_html_() for sentence in islice(self, notebook.SENTENCES)]
        return notebook.corpus_html(shown, len(self), self.size)

    @cached_property
    def tag_layer(self) -> str:
        """Where the main tags are: ``main_layer``, or else the first of upos, xpos and ner."""
        return self.main_layer or next(filter(self.has, ("upos", "xpos", "ner")), "xpos")

    @property
    def tags(self) -> Layer:
        return self.layer(self.tag_layer)

    def has(self, name: str) -> bool:
        """Whether any word has a value in that layer."""
        layer = self._find_layer(name)
        return layer is not None and bool(layer.where(bool).any())

    def check_word_separators(self) -> None:
        """Raise an ``InputError`` if the text is written without spaces between its words."""
        check_word_separators(self.forms.values, self.forms.counts().tolist(), self.name)

    def layer(self, name: str) -> Layer:
        """The layer of that name, in any letter case. A key of CoNLL-U's MISC counts as one."""
        layer = self._find_layer(name)
        return Layer.filled(" " if name == "space" else "", self.size) if layer is None else layer

    def _find_layer(self, name: str) -> Layer | None:
        layer = self.layers.get(name, self.layers.get(name.lower()))
        if layer is None and "misc" in self.layers:
            return misc.layer_of_key(self.layers["misc"], name)
        return layer

    def with_layers(self, **layers: Layer) -> "Corpus":
        return replace(self, layers={**self.layers, **layers})

    def with_main_layer(self, name: str) -> "Corpus":
        """The same corpus, whose ``tags`` are that layer. Formats with one tag a word write it."""
        return replace(self, main_layer="" if name in ("upos", "xpos", "feats") else name)

    def untagged(self) -> "Corpus":
        dropped = ("upos", "xpos", self.tag_layer)
        kept = {name: layer for name, layer in self.layers.items() if name not in dropped}
        return replace(self, layers=kept, main_layer="")

    def with_tags(self, tags: Layer) -> "Corpus":
        """Add tags from a format that does not say whether they are UPOS, BIO or other tags."""
        # A few slips must not turn a UPOS corpus into one with a tagset of its own.
        if tags.where(UPOS.__contains__).sum() >= 0.98 * tags.where(bool).sum():
            name = "upos"
        else:
            name = "ner" if are_span_tags(tags.values) else "xpos"
        return replace(self, layers={**self.layers, name: tags}, main_layer="")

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
            self.main_layer,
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
        references = self.corpus.verses
        verse = "" if references is None else label(*references[self.index].tolist())
        return notebook.sentence_html(list(islice(self, notebook.WORDS)), len(self), verse)


@dataclass(frozen=True, repr=False)
class Word:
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
        layer = self.corpus.tag_layer
        return (self["upos"] or self["xpos"]) if layer == "upos" else self[layer]

    @property
    def confidence(self) -> float | None:
        confidence = self.corpus.confidence
        return None if confidence is None else float(confidence[self.index])

    def __repr__(self) -> str:
        return f"{self.form}/{self.tag}" if self.tag else self.form


def are_span_tags(tags: Iterable[str]) -> bool:
    """Whether these are BIO tags or a variant of them, such as ``B-PER``, ``I-PER`` and ``O``."""
    distinct = set(tags) - {"", "_"}
    inside = distinct - {"O"}
    return "O" in distinct and bool(inside) and all(map(_SPAN_TAG.fullmatch, inside))
