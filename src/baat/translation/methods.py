"""Choosing a translation method by name, training it and loading it."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import Any

from baat.corpus import Bitext
from baat.corpus.bitext import Languages
from baat.errors import InputError
from baat.formats.bitexts import holds_pairs, read_bitext
from baat.formats.divisions import files_of
from baat.formats.given import Given
from baat.storage import InputFile, PathLike, container
from baat.translation.translator import KIND, Translator, turned

NEURAL = ("lstm", "bilstm", "lstm-attention", "bilstm-attention", "transformer")
METHODS = ("phrase", *NEURAL)

GivenPairs = Bitext | PathLike


def train(
    bitexts: GivenPairs | Sequence[GivenPairs],
    *,
    method: str = "phrase",
    dev: GivenPairs | None = None,
    text: Given = (),
    languages: Languages | None = None,
    reverse: bool = False,
    encoding: str | None = None,
    seed: int = 0,
    **settings: Any,
) -> Translator:
    """A model that translates the first column of the bitexts into the second.

    ``text`` is more text in the target language. ``settings`` go to the method's constructor.
    """
    translator = untrained(method, seed=seed, **settings)
    given = [bitexts] if isinstance(bitexts, Bitext | str | os.PathLike) else bitexts

    pairs = [turned(it) if reverse else it for it in _bitexts(given, languages, encoding)]
    if dev is not None:
        dev = pairs_of(dev, languages=languages, reverse=reverse, encoding=encoding)
    lines = [line for part in files_of(text, None, encoding) for line in part.texts()]
    return translator.fit(pairs, dev, lines)


def _bitexts(
    given: Sequence[GivenPairs], languages: Languages | None, encoding: str | None
) -> Iterator[Bitext]:
    """Two files in a row that each have one language, such as two Bibles, are one bitext."""
    left = deque(it if isinstance(it, Bitext) else InputFile.at(it, encoding) for it in given)
    while left:
        first = left.popleft()
        try:
            yield first if isinstance(first, Bitext) else read_bitext(first, languages=languages)
        except InputError:
            second = left.popleft() if left else None
            if not isinstance(first, InputFile) or not isinstance(second, InputFile):
                raise
            if holds_pairs(first) or holds_pairs(second):
                raise
            yield read_bitext(first, second, languages=languages)


def untrained(method: str, **settings: Any) -> Translator:
    method = method.lower()
    if method not in METHODS:
        raise InputError(f"there is no method {method!r}. Choose from: {', '.join(METHODS)}.")
    if method in NEURAL:
        return import_module("baat.translation.neural").NeuralTranslator(method, **settings)
    return import_module("baat.translation.phrase").PhraseTranslator(**settings)


def load(path: PathLike) -> Translator:
    with container.opened(path, KIND) as state:
        if state["method"] not in METHODS:
            raise InputError("this was made by a newer baat. Upgrade baat to open it.", str(path))
        return untrained(state["method"]).restore(state)


def pairs_of(
    given: GivenPairs,
    *,
    languages: Languages | None = None,
    reverse: bool = False,
    encoding: str | None = None,
) -> Bitext:
    if not isinstance(given, Bitext):
        given = read_bitext(given, languages=languages, encoding=encoding)
    return turned(given) if reverse else given
