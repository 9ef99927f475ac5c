"""What all Numba kernels share: one way to compile them, and one way to run them on every core."""

import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba import float32, int32, intp, types, void
from numba.core import cgutils, event
from numba.core.caching import CompileResultCacheImpl, FunctionCache, UserWideCacheLocator
from numba.core.runtime.nrt import rtsys
from numba.extending import intrinsic
from numpy.typing import NDArray

from baat.errors import notes
from baat.messages import Message

Array = NDArray[Any]
F = TypeVar("F", bound=Callable[..., Any])

LANES = 8


class _Announcer(event.Listener):
    """Says once why this run is slow. Numba sends no event for what it finds in its cache."""

    announced = False

    def on_start(self, compiling: Any) -> None:
        if not self.announced and compiling.data["dispatcher"].__module__.startswith("baat."):
            self.announced = True
            kept = isinstance(compiling.data["dispatcher"]._cache, _QuickCache)
            when = (
                Message("the first time only")
                if kept
                else Message("each time, as no folder can keep the result")
            )
            notes.info(
                Message("Compiling for this computer. This takes some seconds, {when}.", when=when)
            )

    def on_end(self, compiling: Any) -> None:
        """Nothing needs saying."""


event.register("numba:compile", _Announcer())


class _TemporaryLocator(UserWideCacheLocator):
    """Keeps compiled code among the temporary files, if the install and the home are read-only."""

    def get_cache_path(self) -> str:
        user = os.getuid() if hasattr(os, "getuid") else None  # Windows gives each user a folder.
        folder = Path(tempfile.gettempdir(), f"baat-compiled-{user or 0}")
        folder.mkdir(mode=0o700, exist_ok=True)
        found = folder.lstat()
        # What is found here gets run, so nobody else may have been able to put it there.
        if user is not None and (found.st_uid != user or found.st_mode & 0o077):
            raise PermissionError(f"{folder} is not private")
        return str(folder / Path(self._cache_path).name)


class _Anywhere(CompileResultCacheImpl):
    _locator_classes = (*CompileResultCacheImpl._locator_classes, _TemporaryLocator)  # type: ignore[assignment]


class _QuickCache(FunctionCache):
    """Loads compiled code without first importing all of the compiler, which Numba's cache does.

    That import, SciPy's linear algebra included, would be half the time of a short command.
    """

    _impl_class = _Anywhere

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with suppress(OSError):  # As in Numba: an unreadable cache only means compiling again.
            try:
                return self._load_overload(sig, target_context)
            except (EOFError, UnpicklingError):  # A power cut can leave a file cut short.
                self.flush()

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # A full disk costs only the next run's time.
            self._save_overload(sig, data)


def kernel(function: F) -> F:
    """Compile on first use, cache on disk and release the GIL.

    Sums may be reordered, so that loops vectorise, but infinities keep their meaning.
    """
    fastmath = {"reassoc", "contract", "arcp", "nsz"}
    compiled: Any = numba.njit(nogil=True, fastmath=fastmath, error_model="numpy")(function)
    with suppress(RuntimeError):  # Numba's error when no folder can be written.
        compiled._cache = _QuickCache(function)
    return cast(F, compiled)


def _emit_prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Ask for ``array[index]`` to be brought into the cache. Any index is harmless."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        byte, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
        form = ir.FunctionType(ir.VoidType(), [byte, flag, flag, flag])
        prefetch = builder.module.declare_intrinsic("llvm.prefetch", [byte], form)
        address = builder.bitcast(builder.gep(data, [arguments[1]]), byte)
        builder.call(prefetch, [address, flag(0), flag(3), flag(1)])

    return types.void(array, types.int64), generate


prefetch: Any = intrinsic(_emit_prefetch)


@intrinsic
def sum_lanes(_: Any, weights: Any, ids: Any, column: Any, totals: Any) -> Any:
    """``totals[column:][:LANES] = weights[ids, column:][:, :LANES].sum(axis=0)``, in one register.

    Numba does not vectorise rows as short as these, and this sum is most of what tagging costs.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        table, rows, out = (
            context.make_array(signature.args[n])(context, builder, arguments[n]) for n in (0, 1, 3)
        )
        lanes, width = ir.VectorType(ir.FloatType(), LANES), builder.extract_value(table.shape, 1)

        def lanes_at(array: Any, start: Any) -> Any:
            place = builder.gep(array.data, [builder.add(start, arguments[2])])
            return builder.bitcast(place, lanes.as_pointer())

        total = cgutils.alloca_once_value(builder, ir.Constant(lanes, None))
        with cgutils.for_range(builder, rows.nitems) as loop:
            row = builder.zext(builder.load(builder.gep(rows.data, [loop.index])), width.type)
            values = builder.load(lanes_at(table, builder.mul(row, width)), align=4)
            builder.store(builder.fadd(builder.load(total), values), total)
        builder.store(builder.load(total), lanes_at(out, width.type(0)), align=4)

    fits = weights.layout == ids.layout == "C" and (weights.dtype, ids.dtype) == (float32, int32)
    return (void(weights, ids, intp, totals), generate) if fits else None
