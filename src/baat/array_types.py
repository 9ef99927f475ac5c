"""The type of a NumPy array. It is not in ``jit``, because importing Numba takes a while."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
