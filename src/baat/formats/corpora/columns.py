"""A word and its tag on each row, and a blank row after each sentence."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from baat.corpus import UPOS, Corpus, Layer
from baat.corpus.corpus import are_span_tags
from baat.corpus.misc import layer_name
from baat.formats.corpora.conllu import INTERNAL
from baat.formats.corpora.tagged import NO_TAG, Builder, look_like_tags, missing_tag, sentences
from baat.formats.tables import Row, find_header
from baat.messages import Message
from baat.storage import InputFile
from baat.text.sentences import MAX_WORDS

_HEADERS = {
    "word": ["token", "form", "word form", "words", "tokens", "mot", "mots", "forme"],
    "tag": ["upos", "pos", "pos tag", "part of speech", "xpos", "tags", "label", "étiquette"],
    "lemma": ["lemme"],
    "sentence": ["sentence id", "sent id", "sentence no", "sentence number", "sent", "phrase"],
    "document": [],
    "sentence_name": [],
}
_NER_HEADERS = _HEADERS | {"tag": ["ner", "ner tag", "ner tags", "ne", "entity", "entité"]}
_DOCUMENT_START = "-DOCSTART-"
"""In CoNLL-2003, this stands in the place of a word on the row before each document."""
_COMMENT = re.compile(r"# ?\w[\w. ]*= [^\t]*|# \w[\w ]*:\s.*|# new(?:doc|par)")
_SAMPLE = 2000
_TITLE_ROWS = 10


@dataclass(frozen=True)
class Columns:
    """Which column holds what, and how many rows come before the words."""

    word: int = 0
    tag: int | None = 1
    lemma: int | None = None
    sentence: int | None = None
    skip: int = 0
    document: int | None = None
    sentence_name: int | None = None
    further: tuple[int, ...] = ()
    """The other columns that the header names. Each becomes a layer."""
    spans: tuple[int, ...] = ()
    """Other columns of BIO tags, where there is no header. CoNLL-2003 has chunks, then names."""


def header(rows: Sequence[Row]) -> Columns | None:
    found = find_header(rows[:_TITLE_ROWS], _HEADERS, ["word", "tag"])
    found = found or find_header(rows[:_TITLE_ROWS], _NER_HEADERS, ["word", "tag"])
    if not found:
        return None
    named = (column for column, title in enumerate(rows[found.place].cells) if title)
    further = tuple(column for column in named if column not in found.columns.values())
    return Columns(**found.columns, skip=found.place + 1, further=further, spans=())


def guess(rows: Sequence[Row], *, marked: bool) -> Columns | None:
    """The columns of rows without a header, if one of them holds tags."""
    sample = [row.cells for row in rows[:_SAMPLE] if not _is_comment(row)]
    sample = [cells for cells in sample if _DOCUMENT_START not in cells]
    width = Counter(map(len, sample)).most_common(1)[0][0] if sample else 0
    regular = [cells for cells in sample if len(cells) == width]
    if width < 2 or len(regular) < 0.6 * len(sample):
        return None
    columns = list(zip(*regular, strict=True))
    word = int(width > 2 and all(map(str.isdigit, columns[0])))
    if 2 * sum(" " in cell for cell in columns[word]) > max(len(regular), 2):
        return None
    spans = [n for n in range(word + 1, width) if are_span_tags(columns[n])]
    others = [n for n in range(word + 1, width) if n not in spans]
    tags = [n for n in others if look_like_tags(columns[word], columns[n], marked=marked)]
    if spans and not tags:
        tags = [spans.pop()]
    if not tags:
        universal = 10 * sum(cell in UPOS for cell in columns[0]) > 9 * len(regular)
        few = NO_TAG not in columns[0] and 1 < len(set(columns[0])) <= len(set(columns[1]))
        tag_first = universal or (few and look_like_tags(columns[1], columns[0], marked=marked))
        return Columns(word=1, tag=0) if tag_first and width == 2 and len(regular) > 1 else None
    tag = next((n for n in tags if set(columns[n]) <= set(UPOS)), tags[0])

    def is_lemma(column: int) -> bool:
        pairs = zip(columns[word], columns[column], strict=True)
        return 3 * sum(a[:2].lower() == b[:2].lower() for a, b in pairs) > len(regular)

    lemma = next((n for n in others if n != tag and is_lemma(n)), None)
    # A number that stays the same from word to word counts sentences.
    counts_sentences = word and columns[0][:1] == columns[0][1:2]
    return Columns(word, tag, lemma, 0 if counts_sentences else None, spans=tuple(spans))


def gather(file: InputFile, rows: Sequence[Row], columns: Columns, ends: Iterable[int]) -> Corpus:
    """The words in these rows, with sentences that end at the lines ``ends``, or else at stops."""
    built, words, current, document = Builder(), [], "", ""
    breaks = sorted(ends, reverse=True) if columns.sentence is None else []
    titles = rows[columns.skip - 1].cells if columns.skip else None
    for row in rows[columns.skip :]:
        while breaks and breaks[-1] < row.line:
            breaks.pop()
            built.end_sentence()
        word, tag = row.cell(columns.word), row.cell(columns.tag)
        if _is_comment(row):
            built.comment(row.cells[0])
        elif row.cells != titles and word != _DOCUMENT_START:
            if not word:
                raise file.error("this row has no word.", row.line)
            if not tag and columns.tag is not None:
                raise missing_tag(file, word, row.line, built.tags)
            if len(word.split()) > 1:
                _check_spaced(file, word, row.line)
            if (sentence := row.cell(columns.sentence)) and sentence != current:
                current = sentence
                built.end_sentence()
                # Anything but a number in that column is an id.
                name = row.cell(columns.sentence_name) or ("" if sentence.isdigit() else sentence)
                begun = row.cell(columns.document)
                built.identify("" if begun == document else begun, name)
                document = begun or document
            built.add(word, tag, row.line)
            words.append(row)
    if not built.ends and (len(words) > MAX_WORDS or not (breaks or current)):
        built.end_at_stops()
    corpus = built.corpus(file)
    layers = dict(corpus.layers)
    if columns.lemma is not None:
        layers["lemma"] = _layer(words, columns.lemma)
    for column in reversed(columns.spans):
        name = layer_name("chunk" if "ner" in layers else "ner", layers)
        layers[name] = _layer(words, column)
    for column in columns.further:
        name = layer_name(rows[columns.skip - 1].cells[column], [*layers, *INTERNAL])
        layer = _layer(words, column)
        numbers_words = name == "id" and all(map(str.isdigit, layer.values))
        if any(layer.values) and not numbers_words:
            layers[name] = layer
    return replace(corpus, layers=layers)


def _layer(rows: Sequence[Row], column: int) -> Layer:
    cells = (str(row.cell(column)) for row in rows)
    return Layer.of("" if cell == NO_TAG else cell for cell in cells)


def _check_spaced(file: InputFile, word: str, line: int) -> None:
    if re.search("[\t\n]", word) or any(part in UPOS and part != "X" for part in word.split()[1:]):
        raise file.error(
            Message("{word!r} looks like two words. Give each its own row.", word=word[:60]), line
        )


def _is_comment(row: Row) -> bool:
    return len(row.cells) == 1 and bool(_COMMENT.fullmatch(row.cells[0]))


def _rows(lines: Sequence[str]) -> tuple[list[Row], bool]:
    """The rows that are not blank, and whether tabs separate their cells."""
    sample = [line for line in map(str.strip, lines[:_SAMPLE]) if line]
    tabbed = 2 * sum("\t" in line for line in sample) > len(sample)
    widths = (len(re.split("\t+" if tabbed else r"\s+", line)) for line in sample)
    pairs = not sample or Counter(widths).most_common(1)[0][0] <= 2

    def cells(line: str) -> list[str]:
        if _COMMENT.fullmatch(line):
            return [line]
        if tabbed and "\t" in line:
            return [cell.strip() for cell in re.split("\t+" if pairs else "\t", line.rstrip())]
        return line.strip().rsplit(None, 1) if pairs else line.split()

    return [Row(n, cells(line)) for n, line in enumerate(lines, 1) if line.strip()], tabbed


def matches(preview: str, *, expected: bool = False) -> bool:
    rows, tabbed = _rows(preview[: 1 << 15].split("\n")[:_SAMPLE])
    if expected and tabbed:
        return all(" " not in row.cell(1) for row in rows)
    # A large tagset may not repeat itself in the sample, but no prose has two words to every line.
    pairs = (len(row.cells) == 2 and " " not in row.cell(0) for row in rows[:-1])
    return (expected and len(rows) > 100 and all(pairs)) or guess(rows, marked=tabbed) is not None


def read(file: InputFile) -> Iterator[Corpus]:
    lines = file.read_text().removesuffix("\n").split("\n")
    rows, _ = _rows(lines)
    blanks = [number for number, line in enumerate(lines, 1) if not line.strip()]
    columns = header(rows[:1]) or guess(rows, marked=True)
    corpus = gather(file, rows, columns or Columns(), blanks)
    # The word usually comes first, but then the first column has the more different values.
    if not columns and 1 < len(set(corpus.tags.values)) >= len(set(corpus.forms.values)):
        raise file.error(
            "it is not clear which column holds the words and which the tags. Add a first row "
            "with 'word' and 'tag' above their columns."
        )
    yield corpus


def write(batches: Iterable[Corpus]) -> Iterator[str]:
    for corpus in batches:
        yield "".join(
            "".join(f"{word}\t{tag or NO_TAG}\n" for word, tag in sentence) + "\n"
            for sentence in sentences(corpus, corpus.forms, corpus.tags)
        )
