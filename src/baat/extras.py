"""Importing optional dependencies, with a helpful error if one is missing."""

import platform
import sys
from importlib import import_module
from typing import Any

from baat.errors import InputError
from baat.messages import Message, Technical


def _lacks_wheels(package: str) -> bool:
    """Whether installing the package here would need a compiler. pyproject.toml leaves it out."""
    is_intel_mac = sys.platform == "darwin" and platform.machine() == "x86_64"
    return sys.version_info >= (3, 14) and (
        package == "gensim" or (package == "numba" and is_intel_mac)
    )


def optional(module: str, extra: str = "", package: str = "") -> Any:
    """Import a module, or raise an ``InputError`` that says how to install it.

    Args:
        module: The name to import.
        extra: The extra of baat that installs it, if there is one.
        package: Its name for pip, if that is not the name of the module.
    """
    package = package or module.partition(".")[0]
    try:
        return import_module(module)
    except ModuleNotFoundError:
        advice = Technical(
            "Run: pip install {package}",
            elsewhere=Message("Ask whoever installed baat to add it."),
            package=package,
        )
        if _lacks_wheels(package):
            advice = Technical(
                "It is not available for this version of Python. Install baat with Python 3.13.",
                elsewhere=advice,
            )
        elif extra:
            advice = Technical(
                "Install baat's extra '{extra}', or run: pip install {package}",
                elsewhere=advice,
                extra=extra,
                package=package,
            )
        message = Message("this needs {package}, which is not installed.", package=package) + advice
    except (ImportError, OSError) as error:  # On Windows, a system library is often missing.
        cause = str(error).strip().partition("\n")[0]
        message = Technical(
            "this needs {package}, which is installed but does not load: {cause}",
            elsewhere=Message(
                "this needs {package}, which is installed but does not load. "
                "Ask whoever installed baat to repair it.",
                package=package,
            ),
            package=package,
            cause=cause,
        )
    raise InputError(message)
