"""A word and its tag on each row, and a blank row after each sentence: as text or as a table."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from baat.corpus import UPOS, Corpus, Layer
from baat.formats.tagged import NO_TAG, Builder, look_like_tags, missing_tag, sentences
from baat.storage import InputFile
from baat.text import fold, plain

Row = tuple[int, Sequence[str]]
"""A line number and the cells on that line. No cells end a sentence."""

_HEADERS = {
    "word": "words?|tokens?|forms?|wordform|mots?|formes?",
    "tag": "[ux]?pos(tags?)?|tags?|labels?|partofspeech|etiquettes?|categorie|category|nature",
    "lemma": "lemma|lemme",
    "sentence": "(sentence|sent|phrase)(id|no|number)?",
}
_COMMENT = re.compile(r"# ?(?:[\w.]+ ?)+= [^\t]*|# new(?:doc|par)")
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


def header(rows: Sequence[Row]) -> Columns | None:
    for place, (_, cells) in enumerate(rows[:_TITLE_ROWS]):
        names = [re.sub(r"[\W_]", "", name) for name in plain(fold(cells))]
        found = {
            role: column
            for role, pattern in _HEADERS.items()
            for column, name in reversed(list(enumerate(names)))
            if re.fullmatch(pattern, name)
        }
        if "word" in found and "tag" in found:
            return Columns(**found, skip=place + 1)
    return None


def guess(rows: Sequence[Row], *, marked: bool) -> Columns | None:
    """The columns of rows without a header, if one of them holds tags."""
    filled = [cells for _, cells in rows[:_SAMPLE] if cells]
    width = Counter(map(len, filled)).most_common(1)[0][0] if filled else 0
    regular = [cells for cells in filled if len(cells) == width]
    if width < 2 or len(regular) < 0.6 * len(filled):
        return None
    columns = list(zip(*regular, strict=True))
    word = int(width > 2 and all(map(str.isdigit, columns[0])))
    if 2 * sum(" " in cell for cell in columns[word]) > max(len(regular), 2):
        return None
    others = range(word + 1, width)
    tags = [n for n in others if look_like_tags(columns[word], columns[n], marked=marked)]
    if not tags:
        return None
    tag = next((n for n in tags if set(columns[n]) <= set(UPOS)), tags[0])

    def is_lemma(column: int) -> bool:
        pairs = zip(columns[word], columns[column], strict=True)
        return 3 * sum(a[:2].lower() == b[:2].lower() for a, b in pairs) > len(regular)

    return Columns(word, tag, next((n for n in others if n != tag and is_lemma(n)), None))


def gather(
    file: InputFile, rows: Sequence[Row], columns: Columns, *, at_stops: bool = False
) -> Corpus:
    def cell(cells: Sequence[str], column: int | None) -> str:
        return cells[column] if column is not None and column < len(cells) else ""

    built, lemmas, current = Builder(), [], ""
    for line, cells in rows[columns.skip :]:
        word, tag = cell(cells, columns.word), cell(cells, columns.tag)
        if not word and not tag:
            built.end_sentence()
            continue
        if len(cells) == 1 and _COMMENT.fullmatch(cells[0]):
            built.comment(cells[0])
            continue
        if not word:
            raise file.error(f"the tag {tag} has no word.", line)
        if not tag and columns.tag is not None:
            raise missing_tag(file, word, line, built.tags)
        if (sentence := cell(cells, columns.sentence)) and sentence != current:
            current = sentence
            built.end_sentence()
        built.add(word, tag, line)
        lemmas.append(cell(cells, columns.lemma))
    if at_stops:
        built.end_at_stops()
    corpus = built.corpus()
    if columns.lemma is None:
        return corpus
    return corpus.with_layers(lemma=Layer.of("" if it == NO_TAG else it for it in lemmas))


def _rows(text: str) -> tuple[list[Row], bool]:
    """The rows of a text, and whether tabs separate their cells."""
    lines = [line.strip(" ") for line in text.split("\n")]
    if not lines[-1]:
        lines.pop()
    filled = [line.strip() for line in lines[:_SAMPLE] if line.strip()]
    tabbed = 2 * sum("\t" in line for line in filled) > len(filled)
    widths = Counter(len(line.split()) for line in filled).most_common(1)
    pairs = not widths or widths[0][0] <= 2

    def cells(line: str) -> list[str]:
        if not line.strip() or _COMMENT.fullmatch(line):
            return [line] if line.strip() else []
        if tabbed and "\t" in line:
            return [cell.strip() for cell in re.split("\t+" if pairs else "\t", line.rstrip())]
        return line.strip().rsplit(None, 1) if pairs else line.split()

    return list(enumerate(map(cells, lines), 1)), tabbed


def matches(preview: str, *, expected: bool = False) -> bool:
    rows, tabbed = _rows("\n".join(preview.split("\n", _SAMPLE)[:_SAMPLE]))
    rows = [row for row in rows if len(row[1]) != 1 or not _COMMENT.fullmatch(row[1][0])]
    if tabbed and header(rows):
        return True
    if expected and tabbed:
        return all(" " not in cell for _, cells in rows for cell in cells[1:2])
    return guess(rows, marked=tabbed) is not None


def read(file: InputFile) -> Iterator[Corpus]:
    rows, tabbed = _rows(file.read_text())
    named = header(rows if tabbed else rows[:1])
    yield gather(file, rows, named or guess(rows, marked=True) or Columns())


def write(batches: Iterable[Corpus]) -> Iterator[str]:
    for corpus in batches:
        yield "".join(
            "".join(f"{word}\t{tag or NO_TAG}\n" for word, tag in sentence) + "\n"
            for sentence in sentences(corpus, corpus.forms, corpus.tags)
        )
