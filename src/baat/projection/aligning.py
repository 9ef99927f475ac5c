"""Aligning the words of a Bible with those of sources, verse by verse."""

from collections.abc import Collection

from baat.alignment import Links, align
from baat.array_types import Array
from baat.corpus import Corpus
from baat.projection.matching import parallel_passages
from baat.projection.source import Source
from baat.projection.stems import stemmed_side


class BibleAligner:
    """Aligns one Bible, whose verses are numbered as in the sources, with any source.

    The links to the sources in ``keep`` are computed only once, for both the votes and the glosses.
    The ``minor`` sources are aligned with less effort.
    """

    def __init__(
        self,
        bible: Corpus,
        keep: Collection[Source] = (),
        effort: str = "quick",
        minor: Collection[Source] = (),
    ) -> None:
        self.bible = bible
        self._side = stemmed_side(bible)
        self._effort = effort
        self._minor = minor
        self._keep = keep
        self._kept: dict[Source, tuple[Links, Array]] = {}

    def links(self, source: Source) -> tuple[Links, Array]:
        """Return the links from the source to the Bible.

        They number only the source's words that are in the Bible's verses. So the second result
        gives the index of each of these words in the whole source.
        """
        if source in self._kept:
            return self._kept[source]
        assert self.bible.verses is not None
        source_side, target_side, words = parallel_passages(
            source.side, source.verses, self._side, self.bible.verses
        )
        effort = "rough" if source in self._minor else self._effort
        result = align(source_side, target_side, effort=effort, threads=1), words
        if source in self._keep:
            self._kept[source] = result
        return result
