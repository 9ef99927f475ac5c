"""Evaluating taggers and sentence alignments, and comparing tagging methods."""

import lazy_loader

# The names are listed in __init__.pyi. Each is imported when it is first used, so that
# `baat stats` does not load the taggers.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
