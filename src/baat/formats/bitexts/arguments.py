"""Turning the arguments of library functions into bitexts.

Such an argument may be a bitext in memory, the path of a file, or a list of either.
"""

from collections import deque
from collections.abc import Iterator, Sequence

from baat.corpus.bitext import Bitext, Languages
from baat.errors import InputError
from baat.formats.bitexts.reading import read_bitext
from baat.formats.detection import holds
from baat.formats.reading import items_of
from baat.formats.registry import ContentType
from baat.storage import InputFile, PathLike

BitextLike = Bitext | PathLike


def bitexts_of(
    pairs: BitextLike | Sequence[BitextLike | InputFile],
    languages: Languages | None = None,
    encoding: str | None = None,
) -> Iterator[Bitext]:
    """Yield a bitext for each item.

    Two consecutive files that each have one language, such as two Bibles, make one bitext.
    """
    remaining = deque(
        item if isinstance(item, Bitext) else InputFile.at(item, encoding)
        for item in items_of(pairs)
    )
    while remaining:
        first = remaining.popleft()
        try:
            yield first if isinstance(first, Bitext) else read_bitext(first, languages=languages)
        except InputError:
            second = remaining.popleft() if remaining else None
            if not isinstance(first, InputFile) or not isinstance(second, InputFile):
                raise
            if ContentType.PAIRS in (holds(first), holds(second)):
                raise
            yield read_bitext(first, second, languages=languages)
