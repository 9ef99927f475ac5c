"""Using word vectors: nearest neighbours, the word-pair test, and a plot."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from baat.distribution.vectors import Neighbour, PairScore, Vectors
from baat.errors import InputError
from baat.formats.arguments import items_of
from baat.formats.vectors import read_pairs
from baat.reporting import Figure, Report, Result, Text
from baat.reporting.plots import word_map
from baat.storage import PathLike, atomic_write, extension

NEIGHBOURS = 10
COMMONEST_WORDS = 150
_PLOT_TITLE = "Words that are used alike lie close"


@dataclass(frozen=True, repr=False)
class Neighbours(Result):
    """The result of ``nearest_words``."""

    word: str
    neighbours: list[Neighbour]
    """The neighbours, with the nearest first."""

    def __repr__(self) -> str:
        return f"<{len(self.neighbours):,} neighbours of {self.word!r}>"

    def report(self) -> Report:
        lines = [f"{similarity:.2f}  {word}" for word, similarity in self.neighbours]
        data = [neighbour._asdict() for neighbour in self.neighbours]
        rows: list[Sequence[str | float]] = [Neighbour._fields, *self.neighbours]
        return Report(f"Neighbours of {self.word}", [Text("\n".join(lines))], data, rows)


@dataclass(frozen=True, repr=False)
class WordMap(Result):
    """The result of ``plot_vectors``."""

    places: dict[str, tuple[float, float]]
    """Each word's position on the first two principal components."""

    def __repr__(self) -> str:
        return f"<WordMap of {len(self.places):,} words>"

    def svg(self) -> str:
        return word_map(self.places, title=_PLOT_TITLE)

    def save(self, path: PathLike) -> None:
        """Write the plot as an SVG file."""
        if extension(path) != ".svg":
            raise InputError("the plot is SVG. Choose a name that ends in .svg.", str(path))
        with atomic_write(path) as stream:
            stream.write(self.svg().encode())

    def report(self) -> Report:
        blocks = Text(f"A map of {len(self.places):,} words."), Figure(self.svg())
        rows = [(word, x, y) for word, (x, y) in self.places.items()]
        return Report(_PLOT_TITLE, blocks, self.places, [("word", "x", "y"), *rows])


def nearest_words(
    vectors: Vectors | PathLike,
    word: str,
    *,
    like: tuple[str, str] | None = None,
    top: int = NEIGHBOURS,
    encoding: str | None = None,
) -> Neighbours:
    """List a word's nearest neighbours by cosine similarity, or complete an analogy.

    Args:
        vectors: Word vectors, or the path of their file.
        word: The word to look up.
        like: Two words, A and B. The question is then: what is to ``word`` as B is to A?
        top: How many words to list.
        encoding: As for baat.read.

    Returns:
        The ``neighbours``, each with its ``word`` and ``similarity``.

    Example:
        >>> baat.nearest_words("wolof.vec", "yaay", top=3)
        <3 neighbours of 'yaay'>
    """
    vectors = _vectors_of(vectors, encoding)
    if like:
        return Neighbours(word, vectors.analogy(like[0], like[1], word, top))
    return Neighbours(word, vectors.near(word, top))


def score_vectors(
    vectors: Vectors | PathLike,
    pairs: PathLike | Iterable[tuple[str, str]],
    *,
    top: int = NEIGHBOURS,
    encoding: str | None = None,
) -> PairScore:
    """Test whether related words are neighbours.

    Args:
        vectors: Word vectors, or the path of their file.
        pairs: Pairs of related words, or the path of a file with two words on each line.
        top: A pair is found if its second word is among this many neighbours of its first.
        encoding: As for baat.read.

    Returns:
        The rank of each pair, and the ``share`` of pairs that were found.

    Example:
        >>> baat.score_vectors("wolof.vec", "pairs.csv")
        <PairScore: 2 of 2 pairs in the top 10>
    """
    vectors = _vectors_of(vectors, encoding)
    if isinstance(pairs, str | os.PathLike):
        pairs = read_pairs(pairs, encoding)
    return vectors.score(pairs, top)


def plot_vectors(
    vectors: Vectors | PathLike,
    words: str | Sequence[str] = (),
    *,
    top: int | None = None,
    encoding: str | None = None,
) -> WordMap:
    """Draw words and their neighbours on a plane, by principal component analysis.

    Args:
        vectors: Word vectors, or the path of their file.
        words: The words to draw. Without any, the commonest words are drawn.
        top: How many neighbours of each word to add (10), or how many of the commonest words
            to draw (150).
        encoding: As for baat.read.

    Returns:
        A plot, which a notebook shows and ``save`` writes as SVG.

    Example:
        >>> plot = baat.plot_vectors("wolof.vec", ["yaay", "ndox"])
        >>> plot.save("words.svg")
    """
    vectors = _vectors_of(vectors, encoding)
    words = items_of(words)
    if not words:
        return WordMap(vectors.plane(vectors.words[: top or COMMONEST_WORDS]))
    top = NEIGHBOURS if top is None else top
    neighbours = [neighbour.word for word in words for neighbour in vectors.near(word, top)]
    return WordMap(vectors.plane([*words, *neighbours]))


def _vectors_of(source: Vectors | PathLike, encoding: str | None) -> Vectors:
    return source if isinstance(source, Vectors) else Vectors.load(source, encoding)
