"""Reading and writing files. Each file format has a module, and ``read`` and ``write`` choose it.

The names are imported on first use, so that ``--help`` can list the formats without NumPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from baat.formats.reading import read, read_gold, stream
    from baat.formats.writing import render, write

__all__ = ["read", "read_gold", "render", "stream", "write"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "writing" if name in ("render", "write") else "reading"
    return getattr(import_module(f"{__name__}.{module}"), name)
