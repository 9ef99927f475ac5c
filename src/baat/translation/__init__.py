"""Machine translation: a phrase-based method by default, and neural methods that need PyTorch."""

import lazy_loader

# The public names are listed in __init__.pyi. Each is imported when it is first used,
# so that `--help` can read methods.py without loading NumPy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
