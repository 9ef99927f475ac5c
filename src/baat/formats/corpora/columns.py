"""Tagged text in columns: a word and its tag on each row, and a blank row after each sentence.

The functions that find the columns and build the corpus also serve spreadsheets and vertical files.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from baat.corpus import UPOS, Corpus, Layer
from baat.corpus.misc import layer_name
from baat.corpus.tagsets.bio import are_span_tags
from baat.formats.corpora.conllu import INTERNAL
from baat.formats.corpora.identifiers import is_detail
from baat.formats.corpora.tagged import (
    NO_TAG,
    CorpusBuilder,
    ends_in_tag,
    look_like_tags,
    missing_tag,
    sentences,
)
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
_SAMPLE_ROWS = 2000
"""How many rows are used to guess the columns."""
_TITLE_ROWS = 10
"""How many rows are searched for a header."""


@dataclass(frozen=True)
class Columns:
    """The number of each column, or None if it is absent.

    ``skip`` counts the rows above the words.
    """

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
    """Other columns of BIO tags in a file without a header, such as CoNLL-2003's chunks and names.
    """


def columns_from_header(rows: Sequence[Row]) -> Columns | None:
    """Return the columns that a header names, or None if no header names words and tags."""
    header_row = find_header(rows[:_TITLE_ROWS], _HEADERS, ["word", "tag"])
    header_row = header_row or find_header(rows[:_TITLE_ROWS], _NER_HEADERS, ["word", "tag"])
    if not header_row:
        return None
    named = (column for column, title in enumerate(rows[header_row.row_index].cells) if title)
    further = tuple(column for column in named if column not in header_row.columns.values())
    return Columns(**header_row.columns, skip=header_row.row_index + 1, further=further, spans=())


def guess(rows: Sequence[Row], *, marked: bool) -> Columns | None:
    """Guess the columns of rows without a header. Return None if no column looks like tags.

    ``marked`` says that the cells were separated by something that is rarer in prose than a space.
    """
    sample = [row.cells for row in rows[:_SAMPLE_ROWS] if not _is_comment(row)]
    sample = [cells for cells in sample if _DOCUMENT_START not in cells]
    if marked:  # A word that has no tag yet says nothing about the columns.
        sample = [cells for cells in sample if any(cells[1:]) or " " in cells[0]]
    width = Counter(map(len, sample)).most_common(1)[0][0] if sample else 0
    regular_rows = [cells for cells in sample if len(cells) == width]
    if width < 2 or len(regular_rows) < 0.6 * len(sample):
        return None
    columns = list(zip(*regular_rows, strict=True))
    starts_with_numbers = width > 2 and all(map(str.isdigit, columns[0]))
    word = 1 if starts_with_numbers else 0
    if 2 * sum(" " in cell for cell in columns[word]) > max(len(regular_rows), 2):
        return None
    span_columns = [column for column in range(word + 1, width) if are_span_tags(columns[column])]
    other_columns = [column for column in range(word + 1, width) if column not in span_columns]
    tag_columns = [
        column
        for column in other_columns
        if look_like_tags(columns[word], columns[column], marked=marked)
    ]
    if span_columns and not tag_columns:
        tag_columns = [span_columns.pop()]
    if not tag_columns:
        if width == 2 and len(regular_rows) > 1 and _tags_come_first(columns, marked=marked):
            return Columns(word=1, tag=0)
        return None
    tag = next(
        (column for column in tag_columns if set(columns[column]) <= set(UPOS)), tag_columns[0]
    )

    def is_lemma(column: int) -> bool:
        """A lemma often begins with the same two letters as its word."""
        pairs = zip(columns[word], columns[column], strict=True)
        n_similar = sum(form[:2].lower() == cell[:2].lower() for form, cell in pairs)
        return 3 * n_similar > len(regular_rows)

    lemma = next((column for column in other_columns if column != tag and is_lemma(column)), None)
    # If the first two words have the same number, the numbers count sentences and not words.
    counts_sentences = starts_with_numbers and columns[0][:1] == columns[0][1:2]
    return Columns(word, tag, lemma, 0 if counts_sentences else None, spans=tuple(span_columns))


def _tags_come_first(columns: Sequence[Sequence[str]], *, marked: bool) -> bool:
    """Return whether the first of two columns holds the tags and the second holds the words."""
    first, second = columns
    if 10 * sum(cell in UPOS for cell in first) > 9 * len(first):
        return True
    has_few_values = NO_TAG not in first and 1 < len(set(first)) <= len(set(second))
    return has_few_values and look_like_tags(second, first, marked=marked)


def build_corpus(
    file: InputFile, rows: Sequence[Row], columns: Columns, ends: Iterable[int]
) -> Corpus:
    """Build a corpus from rows that each hold one word.

    A sentence ends where the sentence column changes. Without that column, it ends at the line
    numbers ``ends``. If neither divides the text, it ends at sentence-final punctuation.
    """
    builder = CorpusBuilder()
    word_rows = []
    used_tags: set[str] = set()
    current_sentence = document = ""
    breaks = sorted(ends, reverse=True) if columns.sentence is None else []
    titles = rows[columns.skip - 1].cells if columns.skip else None
    # A column with a title such as "# text_fr" holds a comment of the sentence.
    keys = {column: _comment_key(titles[column]) for column in columns.further if titles}
    comment_columns = {column: key for column, key in keys.items() if is_detail(key)}
    columns = replace(
        columns,
        further=tuple(column for column in columns.further if column not in comment_columns),
    )
    for row in rows[columns.skip :]:
        while breaks and breaks[-1] < row.line:
            breaks.pop()
            builder.end_sentence()
        word, tag = row.cell(columns.word), row.cell(columns.tag)
        if _is_comment(row):
            builder.comment(row.cells[0])
        elif row.cells != titles and word != _DOCUMENT_START:
            if not word:
                raise file.error("this row has no word.", row.line)
            if not tag and columns.tag is not None and _is_stray(row, word, used_tags):
                raise missing_tag(file, word, row.line, builder.tags)
            if len(word.split()) > 1:
                _check_single_word(file, word, row.line)
            if (sentence := row.cell(columns.sentence)) and sentence != current_sentence:
                current_sentence = sentence
                builder.end_sentence()
                # Anything but a number in that column is an id.
                name = row.cell(columns.sentence_name) or ("" if sentence.isdigit() else sentence)
                row_document = row.cell(columns.document)
                builder.identify("" if row_document == document else row_document, name)
                document = row_document or document
            for column, key in comment_columns.items():
                if row.cell(column):
                    builder.comment(f"# {key} = {row.cell(column)}")
            builder.add(word, tag, row.line)
            word_rows.append(row)
            used_tags.add(tag)
    if not builder.ends and (len(word_rows) > MAX_WORDS or not (breaks or current_sentence)):
        builder.end_at_stops()
    return _with_further_layers(builder.corpus(file), word_rows, columns, titles or [])


def _comment_key(title: str) -> str:
    if not title.startswith("#"):
        return ""
    key = "_".join(title[1:].split())
    return key if is_detail(key) else key.lower()


def _with_further_layers(
    corpus: Corpus, word_rows: Sequence[Row], columns: Columns, titles: Sequence[str]
) -> Corpus:
    """Add a layer for the lemmas, for each column of BIO tags and for each other named column."""
    layers = dict(corpus.layers)
    filled = (column for column in columns.further if any(row.cell(column) for row in word_rows))
    further_names = {layer_name(titles[column], []) for column in filled}
    # Beside a column of UPOS, the tags are the user's own, even if they are spelled like UPOS.
    is_beside_upos = "upos" in further_names and "xpos" not in further_names
    if is_beside_upos and "upos" in layers:
        layers["xpos"] = layers.pop("upos")
    main_layer = "xpos" if is_beside_upos and "xpos" in layers else corpus.main_layer
    if columns.lemma is not None:
        layers["lemma"] = _layer(word_rows, columns.lemma)
    for column in reversed(columns.spans):
        name = layer_name("chunk" if "ner" in layers else "ner", layers)
        layers[name] = _layer(word_rows, column)
    for column in columns.further:
        name = layer_name(titles[column], [*layers, *INTERNAL])
        layer = _layer(word_rows, column)
        holds_word_numbers = name == "id" and all(map(str.isdigit, layer.values))
        if any(layer.values) and not holds_word_numbers:
            layers[name] = layer
    return replace(corpus, layers=layers, main_layer=main_layer)


def _layer(rows: Sequence[Row], column: int) -> Layer:
    cells = (str(row.cell(column)) for row in rows)
    return Layer.of("" if cell == NO_TAG else cell for cell in cells)


def _is_stray(row: Row, word: str, used_tags: set[str]) -> bool:
    """Whether a row without a tag is a mistake, such as a heading, and not an untagged word.

    An untagged word has ``_`` or an empty cell in the place of its tag.
    """
    is_phrase_alone = " " in word and sum(map(bool, row.cells)) == 1
    return len(row.cells) == 1 or is_phrase_alone or ends_in_tag(word, used_tags)


def _check_single_word(file: InputFile, word: str, line: int) -> None:
    """A word may contain a space, but not a tab, a line break or the tag of another word."""
    if re.search("[\t\n]", word) or any(part in UPOS and part != "X" for part in word.split()[1:]):
        raise file.error(
            Message("{word!r} looks like two words. Give each its own row.", word=word[:60]), line
        )


def _is_comment(row: Row) -> bool:
    return len(row.cells) == 1 and bool(_COMMENT.fullmatch(row.cells[0]))


def _split_rows(lines: Sequence[str]) -> tuple[list[Row], bool]:
    """Return the rows that are not blank, and whether tabs separate their cells."""
    sample = [line for line in map(str.lstrip, lines[:_SAMPLE_ROWS]) if line]
    has_tabs = 2 * sum("\t" in line for line in sample) > len(sample)
    widths = (len(re.split("\t+" if has_tabs else r"\s+", line.rstrip())) for line in sample)
    has_two_columns = not sample or Counter(widths).most_common(1)[0][0] <= 2

    def cells(line: str) -> list[str]:
        if _COMMENT.fullmatch(line):
            return [line]
        if has_tabs and "\t" in line:
            parts = re.split("\t+" if has_two_columns else "\t", line.rstrip())
            # A tab after a word that is alone says that its tag is empty.
            return [cell.strip() for cell in parts] + ([""] if len(parts) == 1 else [])
        return line.strip().rsplit(None, 1) if has_two_columns else line.split()

    return [
        Row(number, cells(line)) for number, line in enumerate(lines, 1) if line.strip()
    ], has_tabs


def matches(preview: str, *, expected: bool = False) -> bool:
    """Return whether the start of a file looks like columns of words and tags.

    The test is less strict if tags are ``expected``.
    """
    rows, has_tabs = _split_rows(preview[: 1 << 15].split("\n")[:_SAMPLE_ROWS])
    if expected and has_tabs:
        return all(" " not in row.cell(1) for row in rows)
    # The tags of a large tagset may not repeat in the sample. But prose never has exactly two words
    # on every line.
    are_pairs = (len(row.cells) == 2 and " " not in row.cell(0) for row in rows[:-1])
    return (expected and len(rows) > 100 and all(are_pairs)) or guess(
        rows, marked=has_tabs
    ) is not None


def read(file: InputFile) -> Iterator[Corpus]:
    lines = file.read_text().removesuffix("\n").split("\n")
    rows, _ = _split_rows(lines)
    blanks = [number for number, line in enumerate(lines, 1) if not line.strip()]
    columns = columns_from_header(rows[:1]) or guess(rows, marked=True)
    corpus = build_corpus(file, rows, columns or Columns(), blanks)
    # By default the words are in the first column. That is doubtful if the second column has at
    # least as many distinct values.
    if not columns and 1 < len(set(corpus.tags.values) - {""}) >= len(set(corpus.forms.values)):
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
