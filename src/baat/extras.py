"""Libraries that only some users install."""

from importlib import import_module
from typing import Any

from baat.errors import InputError


def optional(module: str, extra: str = "", package: str = "") -> Any:
    """The module, or advice on getting it. ``package`` is its name for pip, if that differs."""
    package = package or module.partition(".")[0]
    try:
        return import_module(module)
    except ModuleNotFoundError:
        advice = f"Install baat's extra '{extra}', or run" if extra else "Run"
        message = f"this needs {package}, which is not installed. {advice}: pip install {package}"
    except (ImportError, OSError) as error:  # On Windows, often for want of a system library.
        cause = str(error).strip().partition("\n")[0]
        message = f"this needs {package}, which is installed but does not load: {cause}"
    raise InputError(message)
