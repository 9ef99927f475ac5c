"""Where PyTorch computes, at what precision, and how its tensors are saved. Import this late."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def precision(device: torch.device) -> torch.dtype:
    """The quickest type for matrix products. Half precision that is emulated is slower."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if native else torch.float16
    # PyTorch has no public name for this question in every version.
    has_bfloat16 = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    return torch.bfloat16 if has_bfloat16() else torch.float32


def mixed_precision(device: torch.device) -> torch.autocast:
    kind = precision(device)
    half = kind != torch.float32
    return torch.autocast(device.type, kind if half else None, enabled=half)


def as_arrays(tensors: Mapping[str, torch.Tensor]) -> dict[str, NDArray[Any]]:
    """Copies, for the model container."""
    return {name: np.array(tensor.numpy(force=True)) for name, tensor in tensors.items()}


def as_tensors(arrays: Mapping[str, NDArray[Any]]) -> dict[str, torch.Tensor]:
    return {name: torch.tensor(array) for name, array in arrays.items()}
