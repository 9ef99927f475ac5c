"""Reading users' files, writing files atomically, and the file format of saved models."""

from baat.storage.inputs import InputFile, PathLike, extension
from baat.storage.outputs import atomic_write, move, save_bytes

__all__ = ["InputFile", "PathLike", "atomic_write", "extension", "move", "save_bytes"]
