"""Training a tagger by the name of its method, and opening a saved one."""

from importlib.metadata import version
from typing import Any

from baat.corpus import Corpus
from baat.formats import read_gold
from baat.formats.given import Given, corpus_of
from baat.storage import PathLike, container
from baat.storage.container import State
from baat.tagging.crf import Crf
from baat.tagging.tagger import Tagger

METHODS: dict[str, type[Tagger]] = {Crf.method: Crf}


def train(gold: Given, *, text: Given | None = None, seed: int = 0) -> Tagger:
    """A tagger learned from ``gold``, and from raw ``text`` if there is any.

    Each may be a corpus, a path, or a list of them.
    """
    corpus = corpus_of(gold, read_gold)
    tagger = Crf(seed=seed).fit(corpus, corpus_of(text) if text else None)
    tagger.provenance = provenance("train", corpus, seed=seed)
    return tagger


def load(path: PathLike) -> Tagger:
    """The tagger saved at ``path``."""
    with container.opened(path, "tagger") as state:
        return restore(state)


def restore(state: State) -> Tagger:
    return METHODS[state["method"]].from_state(state)


def provenance(command: str, corpus: Corpus, **settings: Any) -> dict[str, Any]:
    """How a model was made. Models are shared, so it holds no path from its maker's computer."""
    return {"baat": version("baat"), "made by": command, "words": corpus.size, **settings}
