"""Training a translator, loading it, and using it on files."""

import os
from collections.abc import Iterable, Sequence
from typing import Any

from baat.corpus import Bitext
from baat.corpus.bitext import Languages
from baat.distribution.vectors import Vectors
from baat.errors import InputError
from baat.formats.arguments import CorpusLike, Letters, items_of
from baat.formats.bitexts import BitextLike, bitexts_of
from baat.formats.divisions import files_of
from baat.formats.reading import in_language, read_lines
from baat.messages import Message, Technical
from baat.storage import PathLike, container
from baat.translation.methods import METHODS, NEURAL, PHRASE
from baat.translation.phrase import PhraseTranslator
from baat.translation.phrase.dictionary import Dictionary
from baat.translation.scoring import Score, score_pairs
from baat.translation.translator import KIND, Translator, swap_sides


def train_translator(
    bitexts: BitextLike | Sequence[BitextLike],
    *,
    method: str = PHRASE,
    dev: BitextLike | Sequence[BitextLike] = (),
    text: CorpusLike = (),
    minutes: float | None = None,
    epochs: int | None = None,
    preset: str | None = None,
    vectors: Vectors | PathLike | Sequence[Vectors | PathLike] = (),
    curves: PathLike | None = None,
    checkpoint: PathLike | None = None,
    languages: Languages | None = None,
    reverse: bool = False,
    letters: Letters = (),
    encoding: str | None = None,
    language: str | None = None,
    seed: int = 0,
    **settings: Any,
) -> Translator:
    """Learn to translate the first column of sentence pairs into the second.

    Args:
        bitexts: Sentence pairs or their files, one for each kind of text. Two Bibles, or two
            files that match line by line, count as one.
        method: ``"phrase"``, or one that needs PyTorch: ``"lstm"``, ``"bilstm"``,
            ``"lstm-attention"``, ``"bilstm-attention"`` or ``"transformer"``.
        dev: Pairs to tune on. Without them, some of ``bitexts`` are held out.
        text: More text in the target language.
        minutes: Neural methods: fit the training into this time.
        epochs: Neural methods: the most passes over the pairs.
        preset: LSTMs: ``"sencorpus"`` gives the settings of the SenCorpus paper.
        vectors: Neural methods: word vectors of either language to start from.
        curves: Neural methods: an SVG file in which ``save`` draws the losses.
        checkpoint: A file from which interrupted neural training can continue.
        languages: As for baat.read_bitext.
        reverse: Translate the second column into the first.
        letters: Marks that belong to words. Neural methods learn subwords, and ignore them.
        encoding, language: As for baat.read.
        seed: The seed for random choices.
        settings: Neural methods: other fields of ``baat.translation.neural.settings.Settings``.

    Returns:
        A translator, with the methods ``translate`` and ``save``.

    Example:
        >>> translator = baat.train_translator("pairs.tsv")
        >>> translator.method
        'phrase'
        >>> translator.save("translator.baat")
    """
    neural = {"minutes": minutes, "epochs": epochs, "preset": preset, "curves": curves}
    settings |= {name: value for name, value in neural.items() if value is not None}
    if vectors:
        settings["vectors"] = [vectors] if isinstance(vectors, Vectors) else items_of(vectors)
    if method.lower() == PHRASE and settings:
        raise InputError(
            Message("these settings are only for neural methods: {names}.", names=sorted(settings))
            + Technical("Choose one with `method='transformer'`.")
        )
    if method.lower() in NEURAL:
        settings["checkpoint"] = checkpoint
    else:
        settings["letters"] = letters
    translator = untrained(method, seed=seed, **settings)

    with in_language(language):
        pairs = list(bitexts_of(bitexts, languages, encoding))
        dev_pairs = None
        if dev:
            dev_pairs = pairs_of(dev, languages=languages, reverse=reverse, encoding=encoding)
        lines = [line for part in files_of(text, None, encoding) for line in part.texts()]
    if reverse:
        pairs = [swap_sides(bitext) for bitext in pairs]
    return translator.fit(pairs, dev_pairs, lines)


def translate(
    translator: Translator | PathLike,
    text: PathLike | Iterable[str],
    *,
    encoding: str | None = None,
    language: str | None = None,
) -> str:
    """Translate a text line by line.

    Args:
        translator: A translator, or the path of one.
        text: The path of a text file, or a list of lines.
        encoding, language: As for baat.read.

    Returns:
        The translation, with one line for each line of ``text``.

    Example:
        >>> translation = baat.translate("fr-wo.baat", "article.txt")
        >>> len(translation.splitlines())
        120
    """
    translator = translator_of(translator)
    name = ""
    if isinstance(text, str | os.PathLike):
        name = str(text)
        with in_language(language):
            text = read_lines(text, encoding)
    return "".join(f"{line}\n" for line in translator.translate(text, name=name))


def score_translator(
    translator: Translator | PathLike,
    bitext: BitextLike | Sequence[BitextLike],
    *,
    languages: Languages | None = None,
    reverse: bool = False,
    encoding: str | None = None,
) -> Score:
    """Translate the first side of each pair, and compare the result with the second side.

    Args:
        translator: A translator, or the path of one.
        bitext: Sentence pairs that the translator has not seen, or their file, or a list of two
            files that match line by line.
        languages, encoding: As for baat.read_bitext.
        reverse: Translate the second column into the first.

    Returns:
        BLEU and chrF, for the translator (``model``) and for copying the source (``copy``).

    Example:
        >>> score = baat.score_translator("fr-wo.baat", "test.tsv")
        >>> score.model.chrf > score.copy.chrf
        True
    """
    translator = translator_of(translator)
    pairs = pairs_of(bitext, languages=languages, reverse=reverse, encoding=encoding)
    return score_pairs(translator, pairs)


def translator_dictionary(translator: Translator | PathLike) -> Dictionary:
    """List the translations that a phrase-based translator learned for each word.

    Args:
        translator: A translator of the method ``"phrase"``, or the path of one.

    Returns:
        The ``entries``, in alphabetical order, with the best translation of each word first.

    Example:
        >>> dictionary = baat.translator_dictionary("fr-wo.baat")
        >>> baat.write(dictionary, "translations.xlsx")
    """
    file = "" if isinstance(translator, Translator) else str(translator)
    translator = translator_of(translator)
    if not isinstance(translator, PhraseTranslator):
        raise InputError("only the method phrase has a dictionary.", file)
    return Dictionary(translator.dictionary())


# In the package baat.translation, the shorter names are clear enough.
train = train_translator
score = score_translator


def untrained(method: str, **settings: Any) -> Translator:
    """Return a new translator of this method, with these settings."""
    method = method.lower()
    if method not in METHODS:
        raise InputError(
            Message(
                "there is no method {method!r}. Choose from: {choices}.",
                method=method,
                choices=METHODS,
            )
        )
    if method in NEURAL:
        from baat.translation.neural import NeuralTranslator  # PyTorch is optional.

        return NeuralTranslator(method, **settings)
    return PhraseTranslator(**settings)


def load(path: PathLike) -> Translator:
    """Open a saved translator of any method."""
    with container.opened(path, KIND) as state:
        if state["method"] not in METHODS:
            raise InputError("this was made by a newer baat. Upgrade baat to open it.", str(path))
        return untrained(state["method"]).restore(state)


def translator_of(translator: Translator | PathLike) -> Translator:
    """Return the translator, after loading it if it is a path."""
    return translator if isinstance(translator, Translator) else load(translator)


def pairs_of(
    given: BitextLike | Sequence[BitextLike],
    *,
    languages: Languages | None = None,
    reverse: bool = False,
    encoding: str | None = None,
) -> Bitext:
    """Read exactly one bitext. It may be given as two files, one for each language."""
    pairs, *others = bitexts_of(given, languages, encoding)
    if others:
        raise InputError("give one file of pairs here, or two of one language each.")
    return swap_sides(pairs) if reverse else pairs
