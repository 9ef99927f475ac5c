"""Choosing a translation method by name, training it and loading it."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

from baat.corpus import Bitext
from baat.corpus.bitext import Languages
from baat.errors import InputError
from baat.formats.arguments import Given
from baat.formats.bitexts import GivenPairs, bitexts_of
from baat.formats.divisions import files_of
from baat.messages import Message
from baat.storage import PathLike, container
from baat.translation.translator import KIND, Translator, turned

LSTMS = ("lstm", "bilstm", "lstm-attention", "bilstm-attention")
NEURAL = (*LSTMS, "transformer")
METHODS = ("phrase", *NEURAL)


def train(
    bitexts: GivenPairs | Sequence[GivenPairs],
    *,
    method: str = "phrase",
    dev: GivenPairs | Sequence[GivenPairs] = (),
    text: Given = (),
    languages: Languages | None = None,
    reverse: bool = False,
    letters: str | Sequence[str] = (),
    encoding: str | None = None,
    seed: int = 0,
    **settings: Any,
) -> Translator:
    """A model that translates the first column of the bitexts into the second.

    ``text`` is more text in the target language. ``settings`` go to the method's constructor.
    ``letters`` are marks that belong to words. Neural methods learn subwords, and do not use them.
    """
    if method.lower() not in NEURAL:
        settings["letters"] = letters
    translator = untrained(method, seed=seed, **settings)
    pairs = [turned(it) if reverse else it for it in bitexts_of(bitexts, languages, encoding)]
    held = pairs_of(dev, languages=languages, reverse=reverse, encoding=encoding) if dev else None
    lines = [line for part in files_of(text, None, encoding) for line in part.texts()]
    return translator.fit(pairs, held, lines)


def untrained(method: str, **settings: Any) -> Translator:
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
        return import_module("baat.translation.neural").NeuralTranslator(method, **settings)
    return import_module("baat.translation.phrase").PhraseTranslator(**settings)


def load(path: PathLike) -> Translator:
    with container.opened(path, KIND) as state:
        if state["method"] not in METHODS:
            raise InputError("this was made by a newer baat. Upgrade baat to open it.", str(path))
        return untrained(state["method"]).restore(state)


def pairs_of(
    given: GivenPairs | Sequence[GivenPairs],
    *,
    languages: Languages | None = None,
    reverse: bool = False,
    encoding: str | None = None,
) -> Bitext:
    """One bitext, which may be two files of one language each."""
    pairs, *others = bitexts_of(given, languages, encoding)
    if others:
        raise InputError("give one file of pairs here, or two of one language each.")
    return turned(pairs) if reverse else pairs
