"""Reading users' files, writing files atomically, and the file format of saved models."""

from baat.storage.inputs import InputFile, PathLike, extension
from baat.storage.outputs import atomic_write, save_bytes

__all__ = ["InputFile", "PathLike", "atomic_write", "extension", "save_bytes"]
