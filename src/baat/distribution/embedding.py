"""Learning word vectors (word embeddings) from raw text, by any of six methods.

``svd`` and ``glove`` are in ``cooccurrence``, and ``context`` is in ``contexts``. gensim provides
the others: ``cbow`` and ``skipgram`` are word2vec, and ``subword`` is fastText.
"""

from typing import Any

import numpy as np

from baat.array_types import Array
from baat.corpus import Corpus, Layer
from baat.distribution import cooccurrence
from baat.distribution.contexts import context_vectors
from baat.distribution.methods import METHODS, Settings
from baat.distribution.vectors import Vectors
from baat.distribution.words import check_size, merged_words
from baat.errors import InputError
from baat.extras import optional
from baat.formats.arguments import Abbreviations, CorpusLike, Letters, tokeniser_of
from baat.formats.divisions import files_of
from baat.formats.reading import in_language
from baat.messages import Message
from baat.text import has_letters
from baat.text.normalisation import fold

MIN_WORDS = 5_000
"""A text with fewer words is rejected."""
MIN_TYPES = 20
"""A text is also rejected if fewer different words would get a vector."""
MIN_COUNT = 3
"""By default, a word that occurs fewer times gets no vector."""
LONGEST_SENTENCE = 10_000
"""gensim ignores the words of a sentence beyond this number, so longer ones are cut."""
BUCKETS = 200_000
"""The number of vectors for fastText's hashed n-grams. The usual two million take 800 MB."""


def train_vectors(
    text: CorpusLike,
    method: str = "svd",
    *,
    dimensions: int | None = None,
    window: int | None = None,
    epochs: int | None = None,
    min_count: int = MIN_COUNT,
    pretokenized: bool = False,
    letters: Letters = (),
    abbreviations: Abbreviations = (),
    encoding: str | None = None,
    language: str | None = None,
    seed: int = 0,
) -> Vectors:
    """Learn a vector for each word from raw text.

    Args:
        text: A corpus, a file or a folder, or a list of these.
        method: ``"svd"``, ``"glove"`` or ``"context"``, or one that needs gensim: ``"cbow"``,
            ``"skipgram"`` or ``"subword"``.
        dimensions: How many numbers each word gets. The default depends on the method.
        window: How many words on each side count as context. The default depends on the method.
        epochs: How many passes to make over the text. The default depends on the method.
        min_count: Words that occur fewer times are left out.
        pretokenized, letters, abbreviations, encoding, language: As for baat.read.
        seed: The seed for random choices.

    Returns:
        The vectors, with the methods ``near``, ``analogy`` and ``save``.

    Example:
        >>> vectors = baat.train_vectors("longer.txt", dimensions=8)
        >>> "yaay" in vectors
        True
        >>> vectors.save("words.vec")
    """
    if method not in METHODS:
        raise InputError(
            Message(
                "there is no method {method!r}. Choose from: {choices}.",
                method=method,
                choices=METHODS,
            )
        )
    tokeniser = tokeniser_of(
        pretokenized=pretokenized, letters=letters, abbreviations=abbreviations
    )
    with in_language(language):
        corpus = Corpus.concatenate(list(files_of(text, tokeniser, encoding)))
    defaults = METHODS[method]
    settings = Settings(
        dimensions or defaults.dimensions, window or defaults.window, epochs or defaults.epochs
    )
    all_words = merged_words(corpus)
    check_size(all_words, MIN_WORDS, Message("vectors"), corpus.name)
    gets_vector = all_words.where(has_letters) & (all_words.counts() >= min_count)[all_words.ids]
    words = all_words.take(gets_vector).compact()
    sentences = corpus.sentence_ids[gets_vector]
    if len(words.values) < MIN_TYPES:
        message = Message(
            "vectors need {least} different words that occur {times} times or more. "
            "This text has {count}.",
            least=MIN_TYPES,
            times=min_count,
            count=len(words.values),
        )
        raise InputError(message, corpus.name)
    if not (np.diff(sentences) == 0).any():
        raise InputError("vectors need sentences, and this is a list of words.", corpus.name)
    if method == "context":
        matrix = context_vectors(all_words, corpus.offsets, settings.dimensions)
        matrix = matrix[np.unique(all_words.ids[gets_vector])]
    elif method in ("svd", "glove"):
        counts = cooccurrence.cooccurrences(
            words.ids, sentences, len(words.values), settings.window
        )
        if method == "svd":
            matrix = cooccurrence.svd(counts, settings.dimensions, seed)
        else:
            matrix = cooccurrence.glove(counts, settings.dimensions, settings.epochs, seed)
    else:
        matrix = _gensim_vectors(words, sentences, method, settings, seed)
    return Vectors(words.values, matrix.astype(np.float32))


def _gensim_vectors(
    words: Layer, sentences: Array, method: str, settings: Settings, seed: int
) -> Array:
    """Train word2vec or fastText with gensim, and return the centred vectors."""
    models = optional("gensim.models", "vectors")
    names = fold(words.values)
    cuts = np.flatnonzero(np.diff(sentences)) + 1
    cuts = np.union1d(cuts, np.arange(LONGEST_SENTENCE, len(words), LONGEST_SENTENCE))
    lines = [line.tolist() for line in np.split(np.array(names, object)[words.ids], cuts)]
    options: dict[str, Any] = {
        "vector_size": settings.dimensions,
        "window": settings.window,
        "epochs": settings.epochs,
        "sg": int(method != "cbow"),
        "alpha": 0.05,
        "min_count": 1,
        "seed": seed,
        "workers": 1,  # With more threads, the vectors would differ between runs.
    }
    if method == "subword":
        model = models.FastText(lines, bucket=BUCKETS, **options)
    else:
        model = models.Word2Vec(lines, **options)
    matrix = model.wv[names]
    return matrix - matrix.mean(axis=0)
