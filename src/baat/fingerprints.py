"""A hash of a function together with the code and the constants that it uses.

A compiler copies these into the machine code, even from other files. So the machine code can be
reused only while this hash stays the same. The hash is made from the bytecode in memory, because
the files on disk may have been updated since they were imported.
"""

import hashlib
import sys
from collections.abc import Iterator, Mapping
from enum import Enum
from types import CodeType, FunctionType, ModuleType
from typing import Any, get_args

import numpy as np

LIBRARIES = {"numpy", "numba", "llvmlite", *sys.stdlib_module_names}
"""Their functions are identified by name only. The caller adds their versions to the hash."""

_SCALARS = (type(None), int, float, complex, str, bytes, range, slice, Enum, np.generic, np.dtype)


def fingerprint(*values: object) -> str:
    """A short hash of these functions and constants, and of everything that they refer to."""
    hasher = _Hasher()
    hasher.add(values)
    return hasher.digest.hexdigest()[:16]


class _Hasher:
    def __init__(self) -> None:
        self.digest = hashlib.sha256()
        self.visited: dict[int, int] = {}
        """The functions and classes that are already hashed, by id, each with its number."""

    def write(self, *parts: object) -> None:
        self.digest.update(ascii(parts).encode())

    def add(self, value: Any) -> None:
        if isinstance(value, _SCALARS):
            self.write(value, type(value).__name__)
        elif isinstance(value, np.ndarray):
            self.write(value.dtype, value.shape, value.tobytes())
        elif isinstance(value, tuple):
            self.write(len(value), getattr(value, "_fields", ()))
            for item in value:
                self.add(item)
        elif isinstance(value, frozenset):
            self.write(sorted(map(fingerprint, value)))
        elif isinstance(value, CodeType):
            self.write(value.co_code, value.co_exceptiontable, value.co_names, value.co_varnames)
            self.add(value.co_consts)
        elif isinstance(value, FunctionType | type):
            self._add_definition(value)
        elif isinstance(wrapped := getattr(value, "__wrapped__", None), FunctionType):
            self._add_definition(wrapped)  # Another kernel.
        else:  # A module, a ufunc, an annotation, or an object that compiled code cannot use.
            self.write(getattr(value, "__name__", type(value).__name__))
            self.add(get_args(value))

    def _add_definition(self, value: FunctionType | type) -> None:
        if id(value) in self.visited:
            self.write(self.visited[id(value)])
            return
        self.visited[id(value)] = len(self.visited)
        self.write(value.__module__, value.__qualname__)
        if _is_library(value.__module__):
            return
        if isinstance(value, FunctionType):
            self._add_function(value)
        elif issubclass(value, Enum):
            self.add(tuple(value))
        elif issubclass(value, tuple):
            self.add(tuple(value.__annotations__.items()))
            self.add(getattr(value, "_fields", ()))
            self.add(tuple(getattr(value, "_field_defaults", {}).items()))

    def _add_function(self, function: FunctionType) -> None:
        cells = tuple(cell.cell_contents for cell in function.__closure__ or ())
        self.add((function.__code__, function.__defaults__, cells, tuple(vars(function).items())))
        # The code of a function that takes a named tuple depends on the order of its fields.
        for annotation in function.__annotations__.values():
            is_name = isinstance(annotation, str)
            self.add(function.__globals__.get(annotation) if is_name else annotation)
        self._add_names(function.__globals__, sorted(set(_names_in(function.__code__))), set())

    def _add_names(self, namespace: Mapping[str, Any], names: list[str], modules: set[str]) -> None:
        """Hash the globals with these names, and likewise the attributes of modules among them."""
        for name in filter(namespace.__contains__, names):
            value = namespace[name]
            self.write(name)
            self.add(value)
            is_own_module = isinstance(value, ModuleType) and not _is_library(value.__name__)
            if is_own_module and value.__name__ not in modules:
                self._add_names(vars(value), names, modules | {value.__name__})


def _names_in(code: CodeType) -> Iterator[str]:
    """The names of globals and attributes, including those in nested functions."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _is_library(module: str | None) -> bool:
    return (module or "").partition(".")[0] in LIBRARIES
