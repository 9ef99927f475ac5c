"""Features, the taggers and their one decoder."""

import lazy_loader

# The names are listed in __init__.pyi. Each is imported when it is first used, so that
# `baat --help` can read the registry of methods without loading NumPy or Numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
