"""The methods for word vectors. ``--help`` reads them, so this module must load quickly."""

from typing import NamedTuple


class Settings(NamedTuple):
    """The hyperparameters of a method. Those that it does not use are 0."""

    dimensions: int
    window: int = 0
    epochs: int = 0


METHODS = {
    "svd": Settings(100, 5),
    "glove": Settings(100, 10, 25),
    "cbow": Settings(100, 5, 20),
    "skipgram": Settings(100, 5, 5),
    "subword": Settings(100, 5, 5),
    "context": Settings(32),
}
