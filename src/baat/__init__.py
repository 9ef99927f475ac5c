"""From a Bible translation and a few hours of a speaker's time to a part-of-speech tagger."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from baat.annotation.interview import Interview as Interview
    from baat.cards import Card as Card
    from baat.cards import describe as describe
    from baat.corpus import Corpus as Corpus
    from baat.corpus import Tagset as Tagset
    from baat.corpus.search import search as search
    from baat.errors import InputError as InputError
    from baat.evaluation import Comparison as Comparison
    from baat.evaluation import Score as Score
    from baat.evaluation import compare as compare
    from baat.evaluation import evaluate as evaluate
    from baat.formats import read as read
    from baat.formats import write as write
    from baat.induction import induce as induce
    from baat.projection import bootstrap as bootstrap
    from baat.tagging import Tagger as Tagger
    from baat.tagging import load as load
    from baat.tagging import train as train
    from baat.text import Tokeniser as Tokeniser

# Names are imported when first used, so that `baat --help` never loads NumPy or Numba.
_HOMES = {
    "annotation.interview": ["Interview"],
    "cards": ["Card", "describe"],
    "corpus": ["Corpus", "Tagset"],
    "corpus.search": ["search"],
    "errors": ["InputError"],
    "evaluation": ["Comparison", "Score", "compare", "evaluate"],
    "formats": ["read", "write"],
    "induction": ["induce"],
    "projection": ["bootstrap"],
    "tagging": ["Tagger", "load", "train"],
    "text": ["Tokeniser"],
}
__all__ = sorted(name for names in _HOMES.values() for name in names)


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"baat.{home}"), name)
    raise AttributeError(f"module 'baat' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
