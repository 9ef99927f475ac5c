"""From a Bible translation and a few hours of a speaker's time to a part-of-speech tagger."""

import lazy_loader

# The public names are listed in __init__.pyi. Each is imported when it is first used,
# so that `baat --help` never loads NumPy or Numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
