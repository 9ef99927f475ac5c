"""Limits on the size of an input, so that a bad file cannot use up all the memory."""

MB = 1 << 20
MAX_BYTES = 1024 * MB
"""The size of the largest file that is read into memory at once."""
MAX_LINE_LENGTH = 64 * MB
MAX_MEMBERS = 10_000
"""The largest number of files in a folder or zip."""
MAX_RATIO = 100
"""Data that unpacks to a larger multiple of its size is rejected. Text reaches about ten."""
HARMLESS_BYTES = 32 * MB
"""Data that unpacks to at most this size is accepted, whatever its compression ratio."""


def max_unpacked(packed: int) -> int:
    """The number of bytes to which ``packed`` bytes may unpack."""
    return max(HARMLESS_BYTES, MAX_RATIO * packed)
