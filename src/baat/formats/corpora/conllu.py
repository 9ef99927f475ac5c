"""Reading and writing CoNLL-U. A valid file is written back byte for byte.

Three private layers keep the rows that are not words. ``_range`` has the last eight columns of
a multiword token, and ``_before`` and ``_after`` have the empty nodes around a word. Layers that
have no column are written in MISC. CoNLL-U Plus is converted to the ten columns as it is read.

For speed, the code works on NumPy arrays for many sentences at once, and handles each distinct
value of a column only once.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress, repeat
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baat.corpus import CONTINUED, Corpus, Layer
from baat.corpus.arrays import COLUMNS, LAYERS
from baat.corpus.misc import layer_name, layers_of, space_of, value_setter, with_space, with_value
from baat.corpus.predicted import with_predicted_comments
from baat.corpus.verses import parse
from baat.errors import InputError
from baat.formats.corpora.identifiers import sentence_ids
from baat.messages import Message
from baat.storage import InputFile

INTERNAL = tuple(name for name in LAYERS if name == "misc" or name not in COLUMNS)
"""The layers that a column of a table cannot fill."""

_STANDARD_COLUMNS = ("id", "form", *COLUMNS)
_DECLARATION = re.compile(r"\s*# ?global\.columns ?=(.*)")
_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")
"""The ID column: a word (``3``), a multiword token (``3-4``) or an empty node (``3.1``)."""
_TYPICAL_LINE = re.compile(r"^(?:# ?(?:sent_id|text) ?=|[0-9]+(?:\t[^\t\n]*){9}$)", re.MULTILINE)
_PADDED = re.compile(r'^(?:"?#[^\t\n]*)?\t{9}$', re.MULTILINE)
_QUOTED = re.compile(r'(?<![^\t\n])"((?:[^"\t\n]|"")++)"(?![^\t\n])')
_BEFORE_FIRST_WORD = re.compile(r"#|[ \t]*\n|1-|0\.|1\t.*\n1\t")
"""A line that may precede word 1: a comment, a blank, a range, an empty node or another word 1."""
_WHITESPACE = re.compile(r"\s+")
_IRREGULAR_WHITESPACE = re.compile(r"\s{2,}|[\t\n\r]")
_WORD, _RANGE, _EMPTY_NODE, _INVALID = range(4)  # The kinds of row.
_WORDS_PER_PIECE = 8192
"""How many words are joined into one piece of output."""
_NO_OWN_SPACE = "\0"
"""The spacing of a word inside a multiword token. The token's own row has the real spacing."""
_to_nfc = partial(unicodedata.normalize, "NFC")


def matches(preview: str) -> bool:
    """Return whether the start of a file looks like CoNLL-U."""
    if _DECLARATION.match(preview):
        return True
    rows = [line for line in preview.split("\n", 200)[:200] if line.strip('"\t ')[:1] not in "#"]
    n_numbered = sum(bool(_ID.match(row)) and len(row.split()) >= 8 for row in rows)
    return 2 * n_numbered >= max(len(rows), 1) and bool(_TYPICAL_LINE.search(preview))


def read(file: InputFile) -> Iterator[Corpus]:
    """Yield a corpus for each block of the file.

    The last sentence of a block may be incomplete, so it is parsed with the next block.
    """
    text = ""
    line = 1
    # A spreadsheet pads blank lines and comments to the width of the other rows.
    is_padded = _PADDED.search(file.preview())
    blocks = (_undo_spreadsheet_changes(block) if is_padded else block for block in file.blocks())
    declaration = _DECLARATION.match(file.preview())
    is_plus = declaration and tuple(declaration[1].lower().split()) != _STANDARD_COLUMNS
    for block in _in_ten_columns(blocks, file) if is_plus else blocks:
        text += block
        if cut := _start_of_last_sentence(text):
            yield _parse(text[:cut], file, line)
            line += text.count("\n", 0, cut)
            text = text[cut:]
    last = _parse(text, file, line)
    _check_end(last, text, file, line + text.rstrip().count("\n"))
    yield last


def _in_ten_columns(blocks: Iterable[str], file: InputFile) -> Iterator[str]:
    """Convert CoNLL-U Plus to plain CoNLL-U, line by line. The additional columns go into MISC."""
    names: list[str] = []
    line = position = 0
    for block in blocks:
        rows = []
        for row in block.removesuffix("\n").split("\n"):
            line += 1
            if declaration := _DECLARATION.match(row):
                row = ""
                names = []
                for title in declaration[1].lower().split():
                    taken = names if title in _STANDARD_COLUMNS else [*names, *LAYERS]
                    names.append(layer_name(title, taken))
            if not row.strip():
                position = 0
            elif not row.startswith("#") or (names[:1] != ["id"] and "\t" in row):
                cells = row.rstrip().split("\t")
                if len(cells) != len(names):
                    problem = Message(
                        "expected {width} columns but found {count}.",
                        width=len(names),
                        count=len(cells),
                    )
                    raise file.error(problem, line)
                position += 1
                row = _standard_row({"id": str(position), **dict(zip(names, cells, strict=True))})
            rows.append(f"{row}\n")
        yield "".join(rows)


def _standard_row(cells: dict[str, str]) -> str:
    """Return the ten standard columns of a row whose cells are given by column name."""
    *columns, misc = (cells.get(name, "" if name == "form" else "_") for name in _STANDARD_COLUMNS)
    for name, value in cells.items():
        if name not in _STANDARD_COLUMNS and value != "_":
            misc = with_value(name, "" if misc == "_" else misc, value)
    return "\t".join([*columns, misc])


def _undo_spreadsheet_changes(block: str) -> str:
    """Remove the tabs and quotation marks that a spreadsheet added when it saved these lines."""
    block = "\n".join(line.rstrip("\t") for line in block.split("\n"))
    return _QUOTED.sub(lambda cell: cell[1].replace('""', '"'), block)


def _check_end(last: Corpus, text: str, file: InputFile, line: int) -> None:
    """Refuse a file that ends inside a sentence. A missing final blank line alone is accepted."""
    if text.endswith("\n\n"):
        return
    heads = last.layer("head").take(last[len(last) - 1].span).tolist()
    has_head_past_end = any(head.isdecimal() and int(head[:9]) > len(heads) for head in heads)
    if has_head_past_end or re.search(r"^# ?(?:sent_id|text) ?=.*\s*\Z", text, re.MULTILINE):
        raise file.error("the last sentence is cut short. Copy the file again.", line)


def _start_of_last_sentence(text: str) -> int:
    """Return the position at which the last sentence begins, including its comments."""
    cut = text.rfind("\n1\t") + 1
    while cut:
        previous_line = text.rfind("\n", 0, cut - 1) + 1
        if not _BEFORE_FIRST_WORD.match(text, previous_line):
            break
        cut = previous_line
    return cut


@dataclass(frozen=True)
class _Rows:
    """The lines that have columns: words, multiword tokens and empty nodes."""

    texts: list[str]
    lines: NDArray[np.intp]
    """The index of each row among all the lines of the parsed text."""
    file: InputFile
    first_line: int
    """The number in the file of the parsed text's first line."""

    def error(self, row: int, message: Message) -> InputError:
        return self.file.error(message, self.first_line + int(self.lines[row]))


class _Ids(NamedTuple):
    """The ID column. Each array has one value for each row."""

    texts: Layer
    kinds: NDArray[np.int64]
    numbers: NDArray[np.int64]
    """The first number of the ID."""
    range_ends: NDArray[np.int64]
    """The second number of the ID, or 0."""


def _parse(text: str, file: InputFile, first_line: int) -> Corpus:
    """Parse whole sentences. ``first_line`` is the number of the text's first line in the file."""
    lines = text.split("\n")
    initials = Layer.of(map(itemgetter(slice(1)), lines))  # The first character of each line.
    is_comment = initials.where("#".__eq__)
    is_row = initials.where(bool) & ~is_comment
    for line in np.flatnonzero(initials.where(str.isspace)).tolist():
        is_row[line] = not lines[line].isspace()
    rows = _Rows(list(compress(lines, is_row.tolist())), np.flatnonzero(is_row), file, first_line)

    id_column, forms, *columns = _split_columns(rows)
    ids = _parse_ids(id_column, rows)
    without_form = np.flatnonzero(~forms.where(str.strip))
    if len(without_form):
        raise rows.error(without_form[0], Message("the word is missing."))
    word_rows = np.flatnonzero(ids.kinds == _WORD)  # The row of each word.
    if not len(word_rows):
        raise file.error("there are no words in this file.")
    offsets = _sentence_offsets(rows, ids, word_rows, is_blank=~is_row & ~is_comment)

    layers = {
        name: _word_layer(column, word_rows) for name, column in zip(COLUMNS, columns, strict=True)
    }
    misc = columns[-1]
    row_spaces = misc.recode(map(space_of, misc.values))
    layers["space"] = row_spaces.take(word_rows)
    layers |= layers_of(layers["misc"])
    _add_other_rows(layers, rows, ids, word_rows, forms, row_spaces)

    word_lines = rows.lines[word_rows]
    # A comment belongs to the first sentence that has not ended before it.
    sentence_end_lines = word_lines[offsets[1:-1] - 1]
    comment_lines = np.flatnonzero(is_comment)
    comment_sentences = np.searchsorted(sentence_end_lines, comment_lines)
    comments = [""] * (len(offsets) - 1)
    for line, sentence in zip(comment_lines.tolist(), comment_sentences.tolist(), strict=True):
        comments[sentence] += f"{lines[line]}\n"
    line_numbers = (word_lines + first_line).astype(np.int32)
    return Corpus(forms.take(word_rows).compact(), offsets, layers, comments, lines=line_numbers)


def _split_columns(rows: _Rows) -> list[Layer]:
    """Return the ten columns, each with one value for each row."""
    texts = rows.texts
    widths = np.fromiter(map(str.count, texts, repeat("\t")), np.int32, len(texts)) + 1
    # Tabs at the end of a row are removed, and are not counted as columns.
    for row in np.flatnonzero(widths > 10).tolist():
        texts[row] = texts[row].rstrip()
        widths[row] = texts[row].count("\t") + 1
    wrong = np.flatnonzero(widths != 10)
    if len(wrong):
        message = Message(
            "CoNLL-U has 10 columns separated by tabs, but this line has {count}.",
            count=widths[wrong[0]],
        )
        raise rows.error(wrong[0], message)
    cells = "\t".join(texts).split("\t") if texts else []
    return [Layer.of(cells[column::10]) for column in range(10)]


def _parse_ids(column: Layer, rows: _Rows) -> _Ids:
    distinct = np.array([_parse_id(value) for value in column.values], np.int64).reshape(-1, 3)
    kinds, numbers, range_ends = distinct[column.ids].T
    invalid = np.flatnonzero(kinds == _INVALID)
    if len(invalid):
        raise rows.error(invalid[0], Message("{id!r} is not a word number.", id=column[invalid[0]]))
    return _Ids(column, kinds, numbers, range_ends)


def _sentence_offsets(
    rows: _Rows, ids: _Ids, word_rows: NDArray[np.intp], *, is_blank: NDArray[np.bool_]
) -> NDArray[np.int64]:
    """Return the first word of each sentence and then the word count, and check the numbering.

    ``is_blank`` has one value for each line of the text.
    """
    word_lines = rows.lines[word_rows]
    numbers = ids.numbers[word_rows]
    previous_numbers = np.roll(numbers, 1)
    follows_blank = np.diff(np.cumsum(is_blank)[word_lines], prepend=-1) > 0
    # A word numbered 1 begins a sentence even where the blank line before it was lost, unless
    # the line just above it is also a word numbered 1.
    follows_word_one = (previous_numbers == 1) & (np.diff(word_lines, prepend=0) == 1)
    starts_sentence = follows_blank | ((numbers == 1) & ~follows_word_one)
    expected = np.where(starts_sentence, 1, previous_numbers + 1)
    misnumbered = np.flatnonzero(numbers != expected)
    if len(misnumbered):
        word = misnumbered[0]
        row = word_rows[word]
        message = Message(
            "word {expected} should come here, not {id}.",
            expected=expected[word],
            id=ids.texts[row],
        )
        raise rows.error(row, message)
    return np.append(np.flatnonzero(starts_sentence), len(word_rows))


def _add_other_rows(
    layers: dict[str, Layer],
    rows: _Rows,
    ids: _Ids,
    word_rows: NDArray[np.intp],
    forms: Layer,
    row_spaces: Layer,
) -> None:
    """Store each multiword token and empty node in ``layers``, with a neighbouring word.

    ``forms`` and ``row_spaces`` have one value for each row, and ``layers`` one for each word.
    """
    other_rows = np.flatnonzero(ids.kinds != _WORD)
    if not len(other_rows):
        return
    n_words = len(word_rows)
    word_numbers = [*ids.numbers[word_rows].tolist(), 0]  # The 0 matches no row at the very end.
    next_words = np.searchsorted(word_rows, other_rows)
    values: dict[str, dict[int, str]] = {"token": {}, "_range": {}, "_before": {}, "_after": {}}

    def misplaced(row: int) -> InputError:
        return rows.error(row, Message("{id} does not fit the words around it.", id=ids.texts[row]))

    for row, word in zip(other_rows.tolist(), next_words.tolist(), strict=True):
        first, last = int(ids.numbers[row]), int(ids.range_ends[row])
        if ids.kinds[row] == _RANGE:
            end = word + last - first
            if not word <= end < n_words or word in values["token"]:
                raise misplaced(row)
            if (word_numbers[word], word_numbers[end]) != (first, last):
                raise misplaced(row)
            values["token"] |= dict.fromkeys(range(word, end + 1), CONTINUED)
            values["token"][word] = forms[row]
            values["_range"][word] = rows.texts[row].split("\t", 2)[2]
            layers["space"].ids[end] = row_spaces.ids[row]
        else:
            # The empty node 0.1 comes before word 1. Any other comes after the word of its number.
            name = "_after" if first else "_before"
            neighbour = word - 1 if first else word
            if word_numbers[neighbour] != max(first, 1):
                raise misplaced(row)
            values[name][neighbour] = values[name].get(neighbour, "") + f"{rows.texts[row]}\n"
    for name, by_word in values.items():
        if by_word:
            layers[name] = _sparse_layer(by_word, n_words)


def _parse_id(text: str) -> tuple[int, int, int]:
    """Return the kind of row, the first number of its ID, and the second number or 0."""
    if not (match := _ID.fullmatch(text.strip())):
        return _INVALID, 0, 0
    kind = {None: _WORD, "-": _RANGE, ".": _EMPTY_NODE}[match[2]]
    return kind, int(match[1]), int(match[3] or 0)


def _word_layer(cells: Layer, word_rows: NDArray[np.intp]) -> Layer:
    """Make a layer from the words' cells in one column. ``_`` becomes the empty string."""
    values = ("" if value.strip() == "_" else value.strip(" ") for value in cells.values)
    return cells.take(word_rows).recode(values).compact()


def _sparse_layer(values: dict[int, str], size: int) -> Layer:
    """Make a layer of ``size`` words that is empty except at the positions in ``values``."""
    encoded = Layer.of(["", *values.values()])
    ids = np.zeros(size, np.int32)
    ids[list(values)] = encoded.ids[1:]
    return Layer(encoded.values, ids)


def with_verses(corpus: Corpus) -> Corpus:
    """Return the corpus as a Bible if the id of every sentence is a verse reference."""
    spans = [parse(sentence_id.replace("_", " ")) for sentence_id in sentence_ids(corpus)]
    return replace(corpus, verses=np.array(spans, np.int32)) if spans and all(spans) else corpus


def write(batches: Iterable[Corpus]) -> Iterator[str]:
    n_written = 0
    for corpus in batches:
        if corpus.size:
            yield from _render(corpus, n_written)
        n_written += len(corpus)


def _render(corpus: Corpus, n_written: int) -> Iterator[str]:
    """Yield the text of one batch. ``n_written`` counts the sentences of the earlier batches."""
    corpus = _normalise(corpus)
    # A corpus with a MISC layer was read from CoNLL-U, and its comments are kept unchanged.
    comments = corpus.comments if "misc" in corpus.layers else _sentence_comments(corpus, n_written)
    if corpus.predicted:
        comments = with_predicted_comments(comments or [""] * len(corpus), corpus.predicted)
    nonempty = np.flatnonzero(corpus.lengths)
    first_words = corpus.offsets[nonempty]
    positions = np.arange(corpus.size) - np.repeat(corpus.offsets[:-1], corpus.lengths)
    numbers = [f"{position}\t" for position in range(1, corpus.lengths.max() + 1)]

    # The lemmas are apart from the later columns, which have far fewer distinct values.
    lemmas = corpus.layer("lemma")
    pieces = np.empty((corpus.size, 4), object)  # (what precedes the form, form, lemma, the rest)
    pieces[:, 0] = np.array(numbers, object)[positions]
    pieces[:, 1] = _strings(corpus.forms)
    pieces[:, 2] = _strings(Layer([f"\t{lemma or '_'}" for lemma in lemmas.values], lemmas.ids))
    pieces[:, 3] = _strings(_columns_after_lemma(corpus))
    if corpus.has("token"):
        range_starts, range_rows = _multiword_token_rows(corpus, positions)
        pieces[range_starts, 0] = range_rows + pieces[range_starts, 0]
    if "_before" in corpus.layers:
        pieces[first_words, 0] = (
            _strings(corpus.layers["_before"].take(first_words)) + pieces[first_words, 0]
        )
    if comments:
        composed = np.array(list(map(_to_nfc, comments)), object)
        pieces[first_words, 0] = composed[nonempty] + pieces[first_words, 0]
    pieces[corpus.offsets[nonempty + 1] - 1, 3] += "\n"
    for start in range(0, corpus.size, _WORDS_PER_PIECE):
        yield "".join(pieces[start : start + _WORDS_PER_PIECE].ravel().tolist())


def _strings(layer: Layer) -> NDArray[np.object_]:
    """Return each word's value as an array of Python strings, which ``+`` joins word by word."""
    return np.array(layer.values, object)[layer.ids]


def _normalise(corpus: Corpus) -> Corpus:
    """Return the corpus in NFC, with white space only where CoNLL-U allows it."""

    def normalise_layer(name: str, layer: Layer) -> Layer:
        values = list(map(_to_nfc, layer.values))
        if name in ("form", *COLUMNS) and _WHITESPACE.search("".join(values)):
            if name in ("form", "lemma", "misc"):
                values = [_IRREGULAR_WHITESPACE.sub(" ", value.strip()) for value in values]
            else:
                values = [_WHITESPACE.sub("_", value.strip()) for value in values]
        return Layer([value or "_" for value in values] if name == "form" else values, layer.ids)

    layers = {name: normalise_layer(name, layer) for name, layer in corpus.layers.items()}
    if tokens := layers.get("token"):  # A multiword token may not contain a space.
        bounds = corpus.token_offsets()
        has_space = tokens.where(_WHITESPACE.search)[bounds[:-1]].repeat(np.diff(bounds))
        ids = np.where(has_space, np.int32(len(tokens.values)), tokens.ids)
        layers["token"] = Layer([*tokens.values, ""], ids)
    return replace(corpus, forms=normalise_layer("form", corpus.forms), layers=layers)


def _sentence_comments(corpus: Corpus, n_written: int) -> list[str]:
    """Return each sentence's comments, adding ``sent_id`` and ``text`` where they are missing."""
    names: Iterable[object] = range(n_written + 1, n_written + len(corpus) + 1)
    if corpus.verses is not None:
        names = sentence_ids(corpus)
    named = zip(names, corpus.texts(), strict=True)
    headers = [f"# sent_id = {name}\n# text = {text}\n" for name, text in named]
    for sentence, existing in enumerate(corpus.comments or []):
        if not existing:
            continue
        lines = headers[sentence].split("\n", 1)
        missing = [line.rstrip("\n") for line in lines if line.partition("=")[0] not in existing]
        headers[sentence] = existing + "".join(f"{line}\n" for line in missing)
    return headers


def without_confidence(corpus: Corpus) -> Corpus:
    """Remove ``Confidence=`` from MISC. It is out of date when a text is tagged again."""
    if "misc" not in corpus.layers:
        return corpus
    misc = corpus.layers["misc"]
    return corpus.with_layers(
        misc=misc.recode("|".join(_items_except_confidence(value)) for value in misc.values)
    )


def _items_except_confidence(misc: str) -> list[str]:
    return [item for item in misc.split("|") if not item.startswith("Confidence=")]


def _columns_after_lemma(corpus: Corpus) -> Layer:
    """Return a layer with the text that follows each lemma: seven columns and empty nodes."""
    spaces = corpus.layer("space")
    confidence = Layer.filled("", corpus.size)
    if "token" in corpus.layers:
        inside = corpus.layers["token"].where(bool)
        ids = np.where(inside, np.int32(len(spaces.values)), spaces.ids)
        spaces = Layer([*spaces.values, _NO_OWN_SPACE], ids)
    if corpus.confidence is not None:
        percent = np.rint(np.nan_to_num(corpus.confidence).clip(0, 1) * 100).astype(np.int32)
        confidence = Layer([f"Confidence={value / 100:.2f}" for value in range(101)], percent)

    def format_columns(*values: str) -> str:
        *columns, misc, space, confidence, after = values
        if space != _NO_OWN_SPACE:
            misc = with_space(misc, space)
        items = [confidence, *_items_except_confidence(misc)] if confidence else misc.split("|")
        columns.append("|".join(filter(None, items)))
        return "".join(f"\t{column or '_'}" for column in columns) + f"\n{after}"

    *columns, misc = map(corpus.layer, COLUMNS[1:])
    for name in sorted(corpus.layers.keys() - LAYERS):
        misc = _combine([misc, corpus.layers[name]], value_setter(name, misc))
    return _combine([*columns, misc, spaces, confidence, corpus.layer("_after")], format_columns)


def _combine(layers: list[Layer], combine_values: Callable[..., str]) -> Layer:
    """Make a layer whose value for each word is ``combine_values`` of its values in ``layers``.

    The function is called once for each distinct combination. To find these, each word gets an
    integer key whose digits, in a mixed radix, are its ids in the layers.
    """
    size = len(layers[0])
    keys = np.zeros(size, np.int64)
    n_keys = 1
    for layer in layers:
        if len(layer.values) > 1:
            keys = keys * len(layer.values) + layer.ids
            n_keys *= len(layer.values)
            # The keys are renumbered from 0 before they grow too large to index an array.
            if n_keys > max(size, 1 << 16):
                distinct, keys = np.unique(keys, return_inverse=True)
                n_keys = len(distinct)
    # For each key, one word that has it, or -1 if no word does.
    examples = np.full(n_keys, -1)
    examples[keys] = np.arange(size)
    used = examples >= 0
    values = list(map(combine_values, *(layer.take(examples[used]).tolist() for layer in layers)))
    return Layer(values, (np.cumsum(used, dtype=np.int32) - np.int32(1))[keys])


def _multiword_token_rows(
    corpus: Corpus, positions: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.object_]]:
    """Return the index of the first word of each multiword token, and the text of the token's row.

    ``positions`` has each word's position in its sentence, from 0.
    """
    tokens, token_columns, spaces = map(corpus.layer, ("token", "_range", "space"))
    bounds = corpus.token_offsets()
    is_multiword = tokens.take(bounds[:-1]).where(bool)
    first_words, last_words = bounds[:-1][is_multiword], bounds[1:][is_multiword] - 1

    def format_columns(token: str, other_columns: str, space: str) -> str:
        columns, _, misc = (other_columns or "\t".join("_" * 8)).rpartition("\t")
        return f"\t{token}\t{columns}\t{with_space(misc, space) or '_'}\n"

    numbers = [str(position + 1) for position in range(positions.max() + 1)]
    ends = [
        Layer(numbers, positions[words].astype(np.int32)) for words in (first_words, last_words)
    ]
    tails = _combine(
        [tokens.take(first_words), token_columns.take(first_words), spaces.take(last_words)],
        format_columns,
    )
    return first_words, _strings(_combine(ends, "{}-{}".format)) + _strings(tails)
