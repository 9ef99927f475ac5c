"""Library functions take sentence pairs, a path, or a list of either."""

from collections import deque
from collections.abc import Iterator, Sequence

from baat.corpus.bitext import Bitext, Languages
from baat.errors import InputError
from baat.formats.bitexts.reading import read_bitext
from baat.formats.detection import holds
from baat.formats.reading import items_of
from baat.formats.registry import Holds
from baat.storage import InputFile, PathLike

GivenPairs = Bitext | PathLike


def bitexts_of(
    given: GivenPairs | Sequence[GivenPairs],
    languages: Languages | None = None,
    encoding: str | None = None,
) -> Iterator[Bitext]:
    """Two files in a row that each have one language, such as two Bibles, are one bitext."""
    left = deque(
        it if isinstance(it, Bitext) else InputFile.at(it, encoding) for it in items_of(given)
    )
    while left:
        first = left.popleft()
        try:
            yield first if isinstance(first, Bitext) else read_bitext(first, languages=languages)
        except InputError:
            second = left.popleft() if left else None
            if not isinstance(first, InputFile) or not isinstance(second, InputFile):
                raise
            if Holds.PAIRS in (holds(first), holds(second)):
                raise
            yield read_bitext(first, second, languages=languages)
