"""Searching a corpus, and the result as a concordance or a frequency list."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baat.corpus.arrays import spans
from baat.corpus.corpus import Corpus
from baat.corpus.layer import Layer
from baat.corpus.morphemes import GLOSSES, SEGMENTS
from baat.corpus.search.attributes import Attributes
from baat.corpus.search.automaton import Automaton
from baat.corpus.search.counts import Count, Parts, first_of_each_part, windows, words_near
from baat.corpus.search.display import Concordance, FrequencyList, counts_table
from baat.corpus.search.syntax import parse
from baat.corpus.search.translations import Translation, Translations
from baat.corpus.spellings import merge_spellings
from baat.corpus.tagsets.tagset import Tagset
from baat.corpus.verses import label
from baat.errors import InputError
from baat.messages import Message
from baat.reporting import Block, Report, Result

NOTEBOOK_LINES = 100
"""How many lines a notebook shows if the search has no ``limit``."""
COUNTERPART = "counterpart"
"""The value of ``by`` that counts how the matches are translated."""


class Line(NamedTuple):
    """A line of a concordance. ``sentence`` and ``position`` count from 1."""

    sentence: int
    position: int
    before: str
    match: str
    after: str
    tags: str


@dataclass(frozen=True, eq=False, repr=False)
class Matches(Result):
    """Match ``m`` is the words ``starts[m]`` to ``stops[m]``, in the order of the corpus."""

    attributes: Attributes
    starts: NDArray[np.int64]
    stops: NDArray[np.int64]
    marked: NDArray[np.int64] | None = None
    """The words that the pattern's ``@`` stands for, if it has one."""
    files: Sequence[Corpus] = ()
    """The parts that were joined into the corpus, if it came from several files."""
    by: str | None = None
    """The attribute whose values the report counts. If it is ``None``, there is a concordance."""
    tag: str | None = None
    """The new tag that the report's table proposes for all the ``words``."""
    context: int = 5
    """How many words the concordance shows on each side of a match."""
    limit: int | None = None
    """The most lines that the report has, or the most values that it has for each part."""
    translations: Translations | None = None
    per: str | None = None
    """What the ``parts`` are: ``document`` or ``domain``."""
    parts: Layer | None = None
    """The name of each sentence's part, if the matches are counted in each."""
    collocations: bool = False
    """Whether the words within ``context`` of the matches are counted, and not the matches."""

    def __len__(self) -> int:
        return len(self.starts)

    def __repr__(self) -> str:
        return f"<{len(self):,} matches>"

    @property
    def corpus(self) -> Corpus:
        return self.attributes.corpus

    @property
    def hints(self) -> list[Message]:
        """Sentences about the values in the pattern that no word has, and other warnings."""
        return [*self.attributes.hints, *(self.translations.hints if self.translations else ())]

    @property
    def sentences(self) -> NDArray[np.int64]:
        """The sentence of each match."""
        return np.searchsorted(self.corpus.offsets, self.starts, "right") - 1

    @property
    def words(self) -> NDArray[np.int64]:
        """The indices of the words marked with ``@``, or else of all the words in the matches.

        These are the words that a bulk edit changes.
        """
        if self.marked is not None:
            return self.marked
        previous_stops = np.append(0, self.stops)[:-1]  # Matches may overlap.
        return spans(np.maximum(self.starts, previous_stops), self.stops)

    def concordance(self, context: int = 5, page: slice = slice(None)) -> list[Line]:
        """A page of the matches, each with up to ``context`` words of its sentence either side."""
        starts, stops = self.starts[page], self.stops[page]
        offsets = self.corpus.offsets
        sentences = np.searchsorted(offsets, starts, "right") - 1
        context_starts, context_stops = windows(self.corpus, starts, stops, context)
        columns = (
            (sentences + 1).tolist(),
            (starts - offsets[sentences] + 1).tolist(),
            self._texts("word", context_starts, starts),
            self._texts("word", starts, stops),
            self._texts("word", stops, context_stops),
            self._texts("tag", starts, stops) if self.attributes.tagged else [""] * len(starts),
        )
        return list(map(Line._make, zip(*columns, strict=True)))

    def translated(self, page: slice = slice(None)) -> list[Translation]:
        """The translation of each match on a page, or an empty list if the text has none.

        Its counterpart is that of the word marked with ``@``, or else of the whole match.
        """
        return self._translated(self.starts[page], self.stops[page])

    def frequencies(self, attribute: str = "word") -> list[tuple[str, int]]:
        """Count the values of an attribute, and list the most frequent first.

        If the pattern has ``@``, only the marked words are counted. Otherwise whole matches are.
        """
        values = self._counted_values(attribute)
        counts = zip(values.values, values.counts().tolist(), strict=True)
        return sorted(counts, key=lambda item: (-item[1], item[0]))

    def counts(self) -> list[Count]:
        """What ``by``, ``parts`` and ``collocations`` ask for, part by part, with ``limit``."""
        self.check()
        parts = Parts(self.corpus, self.parts)
        starts, stops = self._counted_spans()
        if self.collocations:
            values = self.layer(self.by or "word")
            if values is self.corpus.forms:
                values = merge_spellings(values)
            near = words_near(self.corpus, starts, stops, self.context)
            counts = parts.collocations(starts, near, values)
        elif self.by:
            counts = parts.frequencies(starts, self._counted_values(self.by))
        else:
            return parts.totals(self.starts)[: self.limit]
        return first_of_each_part(counts, self.limit)

    def check(self) -> None:
        """Raise an ``InputError`` if the corpus does not have what ``by`` names."""
        if self.by != COUNTERPART:
            self.layer(self.by or "word")
        elif self.collocations or not self.translations:
            raise InputError(
                "counterparts are counted only in translated text, and not as collocations."
            )

    def summary(self) -> str:
        """One sentence that gives the number of matches."""
        noun = "match" if len(self) == 1 else "matches"
        return f"{len(self):,} {noun} in {self.corpus.size:,} words."

    def report(self) -> Report:
        if self.per or self.collocations:
            return self._counts_report()
        block: Block
        rows: Sequence[Sequence[Any]]
        translations: list[Translation] = []
        if self.by:
            title, key = "Frequency list", "frequencies"
            header = ["count", self.by]
            counts = self.frequencies(self.by)
            rows = [(count, value) for value, count in counts[: self.limit]]
            block = FrequencyList(self._caption(len(rows), len(counts)), self.by, rows)
        else:
            title, key = "Concordance", "lines"
            header = ["file", "verse", *Line._fields]
            rows = list(self._lines_by_file())
            caption = self._caption(len(rows), len(self))
            translations = self.translated(slice(self.limit))
            analyses = {
                name: self._texts(name, self.starts[: self.limit], self.stops[: self.limit])
                for name in (SEGMENTS, GLOSSES)
                if name in self.corpus.layers
            }
            block = Concordance(
                caption, rows, len(self.files) > 1, translations, list(analyses.values())
            )
            header += analyses
            rows = [(*row, *values) for row, *values in zip(rows, *analyses.values(), strict=True)]
            if self.translations:
                header += ["translation", "counterpart"]
                rows = [
                    (*row, translation.bracketed(), translation.counterpart)
                    for row, translation in zip(rows, translations, strict=True)
                ]
        lines = [dict(zip(header, row, strict=True)) for row in rows]
        for line, translation in zip(lines, translations, strict=False):
            line |= {"translation": translation.text, "counterpart_spans": translation.spans}
        data = {"matches": len(self), "words": self.corpus.size, key: lines}
        return Report(title, [block], data, self._as_sheet(header, rows), json_indent=None)

    def _counts_report(self) -> Report:
        columns = {
            "part": self.per,
            "value": self.by,
            "frequency": "count",
            "words": self.per and "words",
            "per_million": "per_million",
            "log_dice": self.collocations and "log_dice",
        }
        fields = [field for field, name in columns.items() if name]
        header = [str(columns[field]) for field in fields]
        if self.per == self.by:  # A layer may be called "domain" too.
            header[1] = "value"
        rows = [[getattr(count, field) for field in fields] for count in self.counts()]
        lines = [dict(zip(header, row, strict=True)) for row in rows]
        key = "collocations" if self.collocations else "frequencies"
        data = {"matches": len(self), "words": self.corpus.size, key: lines}
        table = counts_table(self.summary(), header, rows)
        return Report(key.capitalize(), [table], data, [header, *rows], json_indent=None)

    def _counted_spans(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The words marked with ``@``, or else the whole matches."""
        return (self.starts, self.stops) if self.marked is None else (self.marked, self.marked + 1)

    def _counted_values(self, attribute: str) -> Layer:
        """The value of each of the ``_counted_spans``, with ``_`` for an empty one."""
        starts, stops = self._counted_spans()
        if attribute == COUNTERPART and self.translations:
            translations = self._translated(starts, stops)
            return merge_spellings(Layer.of(found.counterpart or "_" for found in translations))
        single = stops - starts == 1  # These are counted without making a string of each.
        words = self.layer(attribute).take(starts[single]).compact()
        phrases = Layer.of(self._texts(attribute, starts[~single], stops[~single]))
        both = Layer.concatenate([words.recode(value or "_" for value in words.values), phrases])
        ids = np.empty_like(both.ids)
        ids[single], ids[~single] = both.ids[: len(words)], both.ids[len(words) :]
        return Layer(both.values, ids)

    def _translated(self, starts: NDArray[np.int64], stops: NDArray[np.int64]) -> list[Translation]:
        if not self.translations:
            return []
        sentences = np.searchsorted(self.corpus.offsets, starts, "right") - 1
        words = self.words
        firsts, lasts = np.searchsorted(words, [starts, stops]).tolist()
        return [
            self.translations.of(sentence, words[first:last])
            for sentence, first, last in zip(sentences.tolist(), firsts, lasts, strict=True)
        ]

    def _repr_html_(self) -> str:
        """A notebook cannot show a million lines, so it shows the first unless told otherwise."""
        limit = NOTEBOOK_LINES if self.limit is None else self.limit
        return replace(self, limit=limit).report().html_body()

    def _as_sheet(self, header: list[str], rows: Sequence[Sequence[Any]]) -> list[Sequence[Any]]:
        """The table. A concordance of tagged text gets the columns of a correction sheet."""
        if self.by or not self.attributes.tagged:
            return [header, *rows]
        tagset = self.attributes.tagset
        level = self.attributes.level
        level = level or (tagset.layer_in(self.corpus) if tagset else self.corpus.tag_layer)
        new_tags = [""] * len(rows)
        if self.tag:
            tags = self.layer("tag").with_values(dict.fromkeys(self.words.tolist(), self.tag))
            edited = replace(self, attributes=Attributes(self.corpus.with_layers(new=tags)))
            new_tags = edited._texts("new", self.starts[: self.limit], self.stops[: self.limit])
        filled = [(*row, tag, level) for row, tag in zip(rows, new_tags, strict=True)]
        return [[*header, "tag", "level"], *filled]

    def _caption(self, shown: int, lines: int) -> str:
        if shown == lines:
            return self.summary()
        return f"{self.summary()} Lines shown: {shown:,} of {lines:,}."

    def _lines_by_file(self) -> Iterator[Sequence[Any]]:
        """Each line with its file and verse. Sentences count from the start of their own file."""
        files = iter(self.files or [self.corpus])
        file = next(files)
        earlier_sentences = 0
        for line in self.concordance(self.context, slice(self.limit)):
            while line.sentence > earlier_sentences + len(file):
                earlier_sentences += len(file)
                file = next(files)
            sentence = line.sentence - earlier_sentences
            verse = "" if file.verses is None else label(*file.verses[sentence - 1])
            yield file.name, verse, sentence, *line[1:]

    def layer(self, name: str) -> Layer:
        """An attribute's value for every word of the corpus."""
        try:
            return self.attributes[name]
        except LookupError as error:
            raise InputError(error.args[0], self.corpus.name) from None

    def _texts(self, name: str, starts: NDArray[np.int64], stops: NDArray[np.int64]) -> list[str]:
        """For each span of words, the values of an attribute joined by spaces."""
        layer = self.layer(name)
        values = [value or "_" for value in layer.values]
        flat = np.array(values, object)[layer.ids[spans(starts, stops)]].tolist()
        ends = np.cumsum(stops - starts).tolist()
        return [" ".join(flat[start:end]) for start, end in zip([0, *ends], ends, strict=False)]


def search(
    corpus: Corpus, pattern: str, tagset: Tagset | None = None, level: str | None = None
) -> Matches:
    """Find a CQL pattern within sentences. ``level`` says which tags ``tag`` stands for.

    Each word begins its longest match only, and a match inside another is left out.
    """
    automaton = Automaton(parse(pattern))
    attributes = Attributes(corpus, tagset, level)
    word_masks = attributes.word_masks(automaton.slots)
    marked = automaton.marked_words(word_masks, corpus.offsets) if automaton.marked else None
    starts, stops = automaton.spans(word_masks, corpus.offsets)
    return Matches(attributes, starts, stops, marked)
