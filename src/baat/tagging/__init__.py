"""Taggers: their features, training and decoding.

Start with ``tagger``, which has the base class, and ``training``, which has ``baat.train``. The
methods are in ``crf`` (the default), ``classic``, ``neural`` and ``weak_supervision``. All of them
use the Viterbi and forward-backward algorithms in ``decoder``.
"""

import lazy_loader

# The names are listed in __init__.pyi. Each is imported when it is first used, so that
# `baat --help` can read the registry of methods without loading NumPy or Numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
