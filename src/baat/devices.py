"""Helpers for PyTorch: choosing the device and the precision, and saving tensors.

This module imports PyTorch, which is optional and slow to load. So import it only from code that
runs a neural model.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray


def best_device() -> torch.device:
    """The GPU if there is one, and otherwise the CPU."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def precision(device: torch.device) -> torch.dtype:
    """The fastest floating-point type for matrix products on this device.

    We use bfloat16 only where the hardware supports it, because emulating it is slow.
    """
    if device.type == "cuda":
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if is_native else torch.float16
    # Not every version of PyTorch has a public function for this check.
    has_bfloat16 = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    return torch.bfloat16 if has_bfloat16() else torch.float32


def mixed_precision(device: torch.device) -> torch.autocast:
    """A context for automatic mixed precision. It has no effect if float32 is the fastest."""
    dtype = precision(device)
    is_half = dtype != torch.float32
    return torch.autocast(device.type, dtype if is_half else None, enabled=is_half)


def as_arrays(tensors: Mapping[str, torch.Tensor]) -> dict[str, NDArray[Any]]:
    """Copy tensors to NumPy arrays, which a model file can store."""
    return {name: np.array(tensor.numpy(force=True)) for name, tensor in tensors.items()}


def as_tensors(arrays: Mapping[str, NDArray[Any]]) -> dict[str, torch.Tensor]:
    """The reverse of ``as_arrays``."""
    return {name: torch.tensor(array) for name, array in arrays.items()}
