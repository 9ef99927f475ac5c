"""Libraries that only some users install."""

from importlib import import_module
from typing import Any

from baat.errors import InputError
from baat.messages import Message, Technical


def optional(module: str, extra: str = "", package: str = "") -> Any:
    """The module, or advice on getting it. ``package`` is its name for pip, if that differs."""
    package = package or module.partition(".")[0]
    try:
        return import_module(module)
    except ModuleNotFoundError:
        command = Technical(
            "Run: pip install {package}",
            elsewhere=Message("Ask whoever installed baat to add it."),
            package=package,
        )
        if extra:
            command = Technical(
                "Install baat's extra '{extra}', or run: pip install {package}",
                elsewhere=command,
                extra=extra,
                package=package,
            )
        message = (
            Message("this needs {package}, which is not installed.", package=package) + command
        )
    except (ImportError, OSError) as error:  # On Windows, often for want of a system library.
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
