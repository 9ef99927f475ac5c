"""Just-in-time compilation of kernels with Numba. No other module imports Numba or llvmlite.

Three things here use Numba's internals, which may change in any release. Each has a fallback
that gives the same results:

- a cache that loads quickly and detects damaged files. Without it, Numba's ordinary cache is used;
- a note that says why the first run is slow. Without it, nothing is said;
- ``prefetch`` and ``sum_lanes``, written in LLVM IR. Without that, their Python code is compiled.

Numba notices only edits to a kernel's own file. So the name of each cache file here includes a
fingerprint of all the code and constants that the kernel uses.
"""

import os
import pickle
import re
import tempfile
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numpy as np

from baat.array_types import Array
from baat.errors import notes
from baat.extras import optional
from baat.fingerprints import fingerprint
from baat.messages import Message

if TYPE_CHECKING:
    import numba
    from numba import extending
else:  # Numba has no wheels for some Pythons, and on Windows it may lack a system library.
    numba, extending = optional("numba"), optional("numba.extending")

F = TypeVar("F", bound=Callable[..., Any])

LANES = 8
"""How many columns ``sum_lanes`` adds at once."""

_FASTMATH = ("reassoc", "contract", "arcp", "nsz")
_CACHE_FILE = re.compile(r"(?P<module>\w+)\.(?P<kernel>\w+)-.*\.nb[ic]")
_opening_cache = threading.RLock()


def kernel(function: F) -> F:
    """Compile on first use, cache on disk and release the GIL.

    Sums may be reordered, so that loops vectorise, but infinities keep their meaning.
    """
    dispatcher = _njit(function)
    with suppress(AttributeError):  # The kernel still works, but it is compiled in every run.
        dispatcher.compile = _CachedCompiler(function, dispatcher).compile
        dispatcher.__wrapped__ = function  # The fingerprints of its callers follow this.
    return cast(F, dispatcher)


def _njit(function: Callable[..., Any]) -> Any:
    return numba.njit(nogil=True, fastmath=set(_FASTMATH), error_model="numpy")(function)


# The cache


class _CachedCompiler:
    """Gives a kernel its cache just before its first use.

    That cannot be done at import, because a kernel may use names that are defined after it.
    """

    def __init__(self, function: Any, dispatcher: Any) -> None:
        self.function, self.dispatcher = function, dispatcher
        self.compile_or_load = dispatcher.compile
        self.key = ""

    def compile(self, *args: Any, **kwargs: Any) -> Any:
        # Changed internals can raise any exception, so these handlers must be broad.
        with _opening_cache, suppress(Exception):
            if not self.key:
                self._open_cache()
        # First suspect the quick cache, and then a damaged file of the ordinary one.
        for recover in self._use_ordinary_cache, partial(self._delete_files, keep_current=False):
            try:
                return self.compile_or_load(*args, **kwargs)
            except numba.NumbaError:
                raise  # A fault in the kernel itself.
            except Exception:
                with _opening_cache, suppress(Exception):
                    recover()
        return self.compile_or_load(*args, **kwargs)

    def _open_cache(self) -> None:
        # Numba puts the line number into the file name, so a kernel that moves gets new files.
        line = self.function.__code__.co_firstlineno
        self.key = fingerprint(self.function, line, _njit, numba.__version__, np.__version__)
        with suppress(Exception):
            self._enable(self._set_quick_cache)
        if not _cache_folder(self.dispatcher):
            self._use_ordinary_cache()
        files = Path(_cache_folder(self.dispatcher)).iterdir()
        if not any(self.key in file.name for file in files):
            self._delete_files(keep_current=True)

    def _set_quick_cache(self) -> None:
        self.dispatcher._cache = _quick_cache_class()(self.function)

    def _use_ordinary_cache(self) -> None:
        if self.key:
            self._enable(self.dispatcher.enable_caching)  # This is what njit(cache=True) calls.

    def _enable(self, create_cache: Callable[[], None]) -> None:
        """Create a cache whose file names include the key, in a folder that can be written."""
        name, folder = self.function.__qualname__, numba.config.CACHE_DIR  # type: ignore[attr-defined]
        self.function.__qualname__ = f"{name}-{self.key}"  # Numba names the files after this.
        try:
            create_cache()
        except RuntimeError:  # Both the install and the home folder are read-only.
            numba.config.CACHE_DIR = str(_private_temporary_folder())  # type: ignore[attr-defined]
            create_cache()
        finally:
            self.function.__qualname__, numba.config.CACHE_DIR = name, folder  # type: ignore[attr-defined]

    def _delete_files(self, *, keep_current: bool) -> None:
        """Delete this kernel's files, and those of kernels and modules that no longer exist."""
        source = Path(self.function.__code__.co_filename)
        for path in Path(_cache_folder(self.dispatcher)).iterdir():
            found = _CACHE_FILE.fullmatch(path.name)
            if not found or (keep_current and self.key in path.name):
                continue
            if found["module"] == source.stem:
                name = found["kernel"]
                is_old = name == self.function.__name__ or name not in self.function.__globals__
            else:
                is_old = not source.with_stem(found["module"]).exists()
            if is_old:
                path.unlink(missing_ok=True)


def _cache_folder(dispatcher: Any) -> Any:
    """Where the kernel's machine code is kept, or None if it has no cache."""
    return dispatcher.stats.cache_path


def _private_temporary_folder() -> Path:
    user = os.getuid() if hasattr(os, "getuid") else None  # Windows gives each user a folder.
    folder = Path(tempfile.gettempdir(), f"baat-compiled-{user or 0}")
    folder.mkdir(mode=0o700, exist_ok=True)
    status = folder.lstat()
    # The code in this folder will be run, so no other user may be able to write there.
    if user is not None and (status.st_uid != user or status.st_mode & 0o077):
        raise PermissionError(f"{folder} is not private")
    return folder


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)


class _CheckedFiles:
    """Keeps the machine code for each signature in one file, which starts with a checksum.

    Numba's own files have none. It runs damaged code, which crashes or gives wrong results.
    """

    def __init__(self, prefix: Path, source_stamp: Any, dumps: Callable[[Any], bytes]) -> None:
        self.prefix, self.source_stamp, self.dumps = prefix, source_stamp, dumps

    def _path(self, key: Any) -> Path:
        return Path(f"{self.prefix}.{_checksum(repr(key).encode()).hex()}.nbc")

    def load(self, key: Any) -> Any:
        """The code, or None if it must be compiled. ``key`` names the types and the processor."""
        content = self._path(key).read_bytes()
        checksum, data = content[:4], content[4:]
        if not data or checksum != _checksum(data):
            return None
        stamp, saved_key, code = pickle.loads(data)
        return code if (stamp, saved_key) == (self.source_stamp, key) else None

    def save(self, key: Any, code: Any) -> None:
        data = self.dumps((self.source_stamp, key, code))
        # This need not be atomic: another process rejects a file that is half written.
        self._path(key).write_bytes(_checksum(data) + data)


@cache
def _quick_cache_class() -> Any:
    from numba.core.caching import FunctionCache
    from numba.core.runtime.nrt import rtsys
    from numba.core.serialize import dumps

    class QuickCache(FunctionCache):
        """Loads machine code without importing the whole compiler first, as Numba's cache does.

        That import includes SciPy's linear algebra, and takes half the time of a short command.
        """

        def __init__(self: Any, function: Any) -> None:
            cast(Any, super()).__init__(function)
            prefix = Path(self.cache_path, self._impl.filename_base)
            self._cache_file = _CheckedFiles(prefix, self._impl.locator.get_source_stamp(), dumps)

        def load_overload(self, sig: Any, target_context: Any) -> Any:
            rtsys.initialize(target_context)
            with suppress(OSError):  # If the file cannot be read, the kernel is compiled again.
                return cast(Any, self)._load_overload(sig, target_context)

        def save_overload(self, sig: Any, data: Any) -> None:
            with suppress(OSError):  # If the disk is full, the next run compiles again.
                cast(Any, super()).save_overload(sig, data)

    return QuickCache


# The note about the first run


def _announce_compilation() -> None:
    from numba.core import event

    class Announcer(event.Listener):
        """Says once why this run is slow. Numba sends no event when it loads from its cache."""

        has_announced = False

        def on_start(self, compiling: Any) -> None:
            with suppress(Exception):
                dispatcher = compiling.data["dispatcher"]
                if not self.has_announced and dispatcher.__module__.startswith("baat."):
                    self.has_announced = True
                    notes.info(_compiling_message(is_cached=bool(_cache_folder(dispatcher))))

        def on_end(self, compiling: Any) -> None:
            """Numba requires this method."""

    event.register("numba:compile", Announcer())


def _compiling_message(*, is_cached: bool) -> Message:
    when = (
        Message("the first time only")
        if is_cached
        else Message("each time, as no folder can keep the result")
    )
    return Message("Compiling for this computer. This takes some seconds, {when}.", when=when)


with suppress(Exception):
    _announce_compilation()


# Functions for kernels, in LLVM IR and in Python


def _faster_version(build: Callable[[], Callable[..., None]]) -> Callable[[F], F]:
    """Let kernels call a Python function. They get ``build()`` instead, if that compiles."""

    def register(function: F) -> F:
        def choose(*argument_types: Any) -> Callable[..., None]:
            try:
                faster = build()
                numba.njit(argument_types)(faster)
            except Exception:
                return function
            return faster

        choose.__wrapped__ = function  # type: ignore[attr-defined]  # Numba reads its signature.
        extending.overload(function, inline="always")(choose)
        vars(function)["faster_version"] = build  # This makes it a part of the fingerprint.
        return function

    return register


def _prefetch_instruction() -> Callable[..., None]:
    from llvmlite import ir

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        pointer, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
        function_type = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], function_type)
        address = builder.bitcast(builder.gep(data, [arguments[1]]), pointer)
        builder.call(function, [address, flag(0), flag(3), flag(1)])  # Read, keep long, data.

    def define(typing_context: Any, array: Any, index: Any) -> Any:
        return numba.void(array, numba.int64), generate

    instruction: Any = extending.intrinsic(define)

    def call(array: Array, index: int) -> None:
        instruction(array, index)

    return call


@_faster_version(_prefetch_instruction)
def prefetch(array: Array, index: int) -> None:
    """Ask the processor to load ``array[index]`` into its cache. Any index is safe.

    This is only a hint, so the Python version does nothing.
    """


def _vector_sum() -> Callable[..., None]:
    from llvmlite import ir
    from numba.core import cgutils

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        weights, ids, totals = (
            context.make_array(signature.args[n])(context, builder, arguments[n]) for n in (0, 1, 3)
        )
        vector, width = (
            ir.VectorType(ir.FloatType(), LANES),
            builder.extract_value(weights.shape, 1),
        )

        def vector_at(array: Any, start: Any) -> Any:
            address = builder.gep(array.data, [builder.add(start, arguments[2])])
            return builder.bitcast(address, vector.as_pointer())

        total = cgutils.alloca_once_value(builder, ir.Constant(vector, None))
        with cgutils.for_range(builder, ids.nitems) as loop:
            row = builder.zext(builder.load(builder.gep(ids.data, [loop.index])), width.type)
            values = builder.load(vector_at(weights, builder.mul(row, width)), align=4)
            builder.store(builder.fadd(builder.load(total), values), total)
        builder.store(builder.load(total), vector_at(totals, width.type(0)), align=4)

    def define(typing_context: Any, weights: Any, ids: Any, column: Any, totals: Any) -> Any:
        is_contiguous = weights.layout == ids.layout == totals.layout == "C"
        dtypes = weights.dtype, ids.dtype, totals.dtype
        if is_contiguous and dtypes == (numba.float32, numba.int32, numba.float32):
            return numba.void(weights, ids, numba.intp, totals), generate
        return None

    instructions: Any = extending.intrinsic(define)

    def call(weights: Array, ids: Array, column: int, totals: Array) -> None:
        instructions(weights, ids, column, totals)

    return call


@_faster_version(_vector_sum)
def sum_lanes(weights: Array, ids: Array, column: int, totals: Array) -> None:
    """Sum the rows ``ids`` of ``weights`` into ``totals``, for ``LANES`` columns from ``column``.

    This sum takes most of the time of tagging. Numba does not vectorise such short rows, so the
    faster version keeps the sum in one SIMD register.
    """
    for lane in range(column, column + LANES):
        totals[lane] = 0
    for row in ids:
        for lane in range(column, column + LANES):
            totals[lane] += weights[row, lane]
