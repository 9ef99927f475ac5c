"""CoNLL-U, read into layers and written back byte for byte if it is valid.

Three private layers keep the rows that are not words: ``_range`` has the last eight columns of
a multiword token, and ``_before`` and ``_after`` the empty nodes around a word. Layers that
have no column stand in MISC. CoNLL-U Plus is turned into these ten columns as it is read.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import compress, repeat
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from baat.corpus import CONTINUED, Corpus, Layer
from baat.corpus.arrays import COLUMNS, LAYERS
from baat.corpus.misc import layer_name, layers_of, space_of, value_setter, with_space, with_value
from baat.corpus.verses import parse
from baat.formats.corpora.identifiers import sentence_ids
from baat.messages import Message
from baat.storage import InputFile

INTERNAL = tuple(name for name in LAYERS if name == "misc" or name not in COLUMNS)
"""The layers that a column of a table cannot fill."""

_STANDARD = ("id", "form", *COLUMNS)
_DECLARATION = re.compile(r"\s*# ?global\.columns ?=(.*)")
_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")
_SIGNS = re.compile(r"^(?:# ?(?:sent_id|text) ?=|[0-9]+(?:\t[^\t\n]*){9}$)", re.MULTILINE)
_PADDED = re.compile(r'^(?:"?#[^\t\n]*)?\t{9}$', re.MULTILINE)
_QUOTED = re.compile(r'(?<![^\t\n])"((?:[^"\t\n]|"")++)"(?![^\t\n])')
_PREAMBLE = re.compile(r"#|[ \t]*\n|1-|0\.|1\t.*\n1\t")
_BLANK, _GAP = re.compile(r"\s+"), re.compile(r"\s{2,}|[\t\n\r]")
_WORD, _RANGE, _EMPTY_NODE, _INVALID = range(4)
_WORDS_AT_ONCE = 8192
_composed = partial(unicodedata.normalize, "NFC")


def matches(preview: str) -> bool:
    if _DECLARATION.match(preview):
        return True
    rows = [line for line in preview.split("\n", 200)[:200] if line.strip('"\t ')[:1] not in "#"]
    numbered = sum(bool(_ID.match(row)) and len(row.split()) >= 8 for row in rows)
    return 2 * numbered >= max(len(rows), 1) and bool(_SIGNS.search(preview))


def read(file: InputFile) -> Iterator[Corpus]:
    text, line = "", 1
    # A spreadsheet pads blank lines and comments to the width of the other rows.
    padded = _PADDED.search(file.preview())
    blocks = (_unpadded(block) if padded else block for block in file.blocks())
    declared = _DECLARATION.match(file.preview())
    is_plus = declared and tuple(declared[1].lower().split()) != _STANDARD
    for block in _in_ten_columns(blocks, file) if is_plus else blocks:
        text += block
        if cut := _last_sentence(text):
            yield _parse(text[:cut], file, line)
            line += text.count("\n", 0, cut)
            text = text[cut:]
    last = _parse(text, file, line)
    _check_end(last, text, file, line + text.rstrip().count("\n"))
    yield last


def _in_ten_columns(blocks: Iterable[str], file: InputFile) -> Iterator[str]:
    """CoNLL-U Plus as plain CoNLL-U, line for line, with its further columns in MISC."""
    names: list[str] = []
    line = position = 0
    for block in blocks:
        rows = []
        for row in block.removesuffix("\n").split("\n"):
            line += 1
            if declared := _DECLARATION.match(row):
                names, row = [], ""
                for title in declared[1].lower().split():
                    names.append(
                        layer_name(title, names if title in _STANDARD else [*names, *LAYERS])
                    )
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
    *columns, misc = (cells.get(name, "" if name == "form" else "_") for name in _STANDARD)
    for name, value in cells.items():
        if name not in _STANDARD and value != "_":
            misc = with_value(name, "" if misc == "_" else misc, value)
    return "\t".join([*columns, misc])


def _unpadded(block: str) -> str:
    """The lines as they were before a spreadsheet saved them, quoting every comma and quote."""
    block = "\n".join(line.rstrip("\t") for line in block.split("\n"))
    return _QUOTED.sub(lambda cell: cell[1].replace('""', '"'), block)


def _check_end(last: Corpus, text: str, file: InputFile, line: int) -> None:
    """A missing blank line at the end is harmless, unless the last sentence is unfinished."""
    if text.endswith("\n\n"):
        return
    heads = last.layer("head").take(last[len(last) - 1].span).tolist()
    beyond = any(head.isdecimal() and int(head[:9]) > len(heads) for head in heads)
    if beyond or re.search(r"^# ?(?:sent_id|text) ?=.*\s*\Z", text, re.MULTILINE):
        raise file.error("the last sentence is cut short. Copy the file again.", line)


def _last_sentence(text: str) -> int:
    """Where the last sentence begins, with its comments."""
    cut = text.rfind("\n1\t") + 1
    while cut and _PREAMBLE.match(text, previous := text.rfind("\n", 0, cut - 1) + 1):
        cut = previous
    return cut


def _parse(text: str, file: InputFile, first_line: int) -> Corpus:
    lines = text.split("\n")
    initials = Layer.of(map(itemgetter(slice(1)), lines))
    is_comment = initials.where("#".__eq__)
    is_row = initials.where(bool) & ~is_comment
    for line in np.flatnonzero(initials.where(str.isspace)).tolist():
        is_row[line] = not lines[line].isspace()
    rows, places = list(compress(lines, is_row.tolist())), np.flatnonzero(is_row)

    def check(faulty: NDArray[np.intp], message: Callable[[int], Message]) -> None:
        if len(faulty):
            raise file.error(message(faulty[0]), first_line + int(places[faulty[0]]))

    widths = np.fromiter(map(str.count, rows, repeat("\t")), np.int32, len(rows)) + 1
    for row in np.flatnonzero(widths > 10).tolist():
        rows[row] = rows[row].rstrip()
        widths[row] = rows[row].count("\t") + 1
    check(
        np.flatnonzero(widths != 10),
        lambda row: Message(
            "CoNLL-U has 10 columns separated by tabs, but this line has {count}.",
            count=widths[row],
        ),
    )
    cells = "\t".join(rows).split("\t") if rows else []
    ids, forms, *columns = (Layer.of(cells[column::10]) for column in range(10))
    kinds, numbers, lasts = np.array([*map(_id, ids.values)], np.int64).reshape(-1, 3)[ids.ids].T
    check(
        np.flatnonzero(kinds == _INVALID),
        lambda row: Message("{id!r} is not a word number.", id=ids[row]),
    )
    check(np.flatnonzero(~forms.where(str.strip)), lambda row: Message("the word is missing."))

    words = np.flatnonzero(kinds == _WORD)
    if not len(words):
        raise file.error("there are no words in this file.")
    # A word numbered 1 begins a sentence even where the blank line before it was lost.
    blanks = np.cumsum(~is_row & ~is_comment)[places[words]]
    previous = np.roll(numbers[words], 1)
    repeated = (previous == 1) & (np.diff(places[words], prepend=0) == 1)
    begins = (np.diff(blanks, prepend=-1) > 0) | ((numbers[words] == 1) & ~repeated)
    due = np.where(begins, 1, previous + 1)
    check(
        words[numbers[words] != due],
        lambda row: Message(
            "word {expected} should come here, not {id}.",
            expected=due[np.searchsorted(words, row)],
            id=ids[row],
        ),
    )
    offsets = np.append(np.flatnonzero(begins), len(words))
    layers = {name: _column(column, words) for name, column in zip(COLUMNS, columns, strict=True)}
    spaces = columns[-1].recode(map(space_of, columns[-1].values))
    layers["space"] = spaces.take(words)
    layers |= layers_of(layers["misc"])

    extras: dict[str, dict[int, str]] = {"token": {}, "_range": {}, "_before": {}, "_after": {}}
    others = np.flatnonzero(kinds != _WORD)
    number_of = [*numbers[words].tolist(), 0] if len(others) else []
    for row, word in zip(others.tolist(), np.searchsorted(words, others).tolist(), strict=True):
        first, last = int(numbers[row]), int(lasts[row])
        if kinds[row] == _RANGE:
            end = word + last - first
            fits = word <= end < len(words) and (number_of[word], number_of[end]) == (first, last)
            fits = fits and word not in extras["token"]
        else:
            name, word = ("_after", word - 1) if first else ("_before", word)
            fits = number_of[word] == max(first, 1)
        if not fits:
            check(
                np.array([row]),
                lambda row: Message("{id} does not fit the words around it.", id=ids[row]),
            )
        if kinds[row] == _RANGE:
            extras["token"] |= dict.fromkeys(range(word, end + 1), CONTINUED) | {word: forms[row]}
            extras["_range"][word] = rows[row].split("\t", 2)[2]
            layers["space"].ids[end] = spaces.ids[row]
        else:
            extras[name][word] = f"{extras[name].get(word, '')}{rows[row]}\n"
    layers |= {name: _sparse(values, len(words)) for name, values in extras.items() if values}

    comments = [""] * (len(offsets) - 1)
    comment_lines = np.flatnonzero(is_comment)
    owners = np.searchsorted(places[words[offsets[1:-1] - 1]], comment_lines)
    for line, sentence in zip(comment_lines.tolist(), owners.tolist(), strict=True):
        comments[sentence] += f"{lines[line]}\n"
    word_lines = (places[words] + first_line).astype(np.int32)
    return Corpus(forms.take(words).compact(), offsets, layers, comments, lines=word_lines)


def _id(text: str) -> tuple[int, int, int]:
    if not (match := _ID.fullmatch(text.strip())):
        return _INVALID, 0, 0
    return {None: _WORD, "-": _RANGE, ".": _EMPTY_NODE}[match[2]], int(match[1]), int(match[3] or 0)


def _column(cells: Layer, words: NDArray[np.intp]) -> Layer:
    values = ("" if value.strip() == "_" else value.strip(" ") for value in cells.values)
    return cells.take(words).recode(values).compact()


def _sparse(values: dict[int, str], size: int) -> Layer:
    given = Layer.of(["", *values.values()])
    ids = np.zeros(size, np.int32)
    ids[list(values)] = given.ids[1:]
    return Layer(given.values, ids)


def with_verses(corpus: Corpus) -> Corpus:
    """The corpus as a Bible, if the id of every sentence is a verse reference."""
    spans = [parse(sentence_id.replace("_", " ")) for sentence_id in sentence_ids(corpus)]
    return replace(corpus, verses=np.array(spans, np.int32)) if spans and all(spans) else corpus


def write(batches: Iterable[Corpus]) -> Iterator[str]:
    done = 0
    for corpus in batches:
        if corpus.size:
            yield from _render(corpus, done)
        done += len(corpus)


def _render(corpus: Corpus, done: int) -> Iterator[str]:
    corpus = _permitted(corpus)
    # Only CoNLL-U has a MISC column, and what came from CoNLL-U gets no new comments.
    comments = corpus.comments if "misc" in corpus.layers else _headers(corpus, done)
    filled = np.flatnonzero(corpus.lengths)
    firsts = corpus.offsets[filled]
    positions = np.arange(corpus.size) - np.repeat(corpus.offsets[:-1], corpus.lengths)
    numbers = [f"{position}\t" for position in range(1, corpus.lengths.max() + 1)]

    pieces = np.empty((corpus.size, 3), object)  # (what precedes the form, form, what follows)
    pieces[:, 0] = np.array(numbers, object)[positions]
    pieces[:, 1] = _strings(corpus.forms)
    pieces[:, 2] = _strings(_tails(corpus))
    if corpus.has("token"):
        words, rows = _ranges(corpus, positions)
        pieces[words, 0] = rows + pieces[words, 0]
    if "_before" in corpus.layers:
        pieces[firsts, 0] = _strings(corpus.layers["_before"].take(firsts)) + pieces[firsts, 0]
    if comments:
        composed = np.array(list(map(_composed, comments)), object)
        pieces[firsts, 0] = composed[filled] + pieces[firsts, 0]
    pieces[corpus.offsets[filled + 1] - 1, 2] += "\n"
    for start in range(0, corpus.size, _WORDS_AT_ONCE):
        yield "".join(pieces[start : start + _WORDS_AT_ONCE].ravel().tolist())


def _strings(layer: Layer) -> NDArray[np.object_]:
    return np.array(layer.values, object)[layer.ids]


def _permitted(corpus: Corpus) -> Corpus:
    """The corpus in NFC, with white space only where the format allows it."""

    def spelled(name: str, layer: Layer) -> Layer:
        values = list(map(_composed, layer.values))
        if name in ("form", *COLUMNS) and _BLANK.search("".join(values)):
            blanks, filler = (_GAP, " ") if name in ("form", "lemma", "misc") else (_BLANK, "_")
            values = [blanks.sub(filler, value.strip()) for value in values]
        return Layer([it or "_" for it in values] if name == "form" else values, layer.ids)

    layers = {name: spelled(name, layer) for name, layer in corpus.layers.items()}
    if tokens := layers.get("token"):  # What has a space in it is not one token.
        bounds = corpus.token_offsets()
        spaced = tokens.where(_BLANK.search)[bounds[:-1]].repeat(np.diff(bounds))
        ids = np.where(spaced, np.int32(len(tokens.values)), tokens.ids)
        layers["token"] = Layer([*tokens.values, ""], ids)
    return replace(corpus, forms=spelled("form", corpus.forms), layers=layers)


def _headers(corpus: Corpus, done: int) -> list[str]:
    """Each sentence's comments, with an id and its text unless it has them."""
    names: Iterable[object] = range(done + 1, done + len(corpus) + 1)
    if corpus.verses is not None:
        names = sentence_ids(corpus)
    named = zip(names, corpus.texts(), strict=True)
    headers = [f"# sent_id = {name}\n# text = {text}\n" for name, text in named]
    for sentence, given in filter(itemgetter(1), enumerate(corpus.comments or [])):
        lines = headers[sentence].split("\n", 1)
        lacking = [line.rstrip("\n") for line in lines if line.partition("=")[0] not in given]
        headers[sentence] = given + "".join(f"{line}\n" for line in lacking)
    return headers


def without_confidence(corpus: Corpus) -> Corpus:
    """For text that is tagged anew, whose earlier probabilities were those of other tags."""
    if "misc" not in corpus.layers:
        return corpus
    misc = corpus.layers["misc"]
    return corpus.with_layers(misc=misc.recode("|".join(_unrated(it)) for it in misc.values))


def _unrated(misc: str) -> list[str]:
    return [item for item in misc.split("|") if not item.startswith("Confidence=")]


def _tails(corpus: Corpus) -> Layer:
    """All that follows each word's form, spelt out once for each distinct combination."""
    spaces, confidence = corpus.layer("space"), Layer.filled("", corpus.size)
    if "token" in corpus.layers:  # A multiword token's spacing is on its own row.
        inside = corpus.layers["token"].where(bool)
        ids = np.where(inside, np.int32(len(spaces.values)), spaces.ids)
        spaces = Layer([*spaces.values, "\0"], ids)
    if corpus.confidence is not None:
        percent = np.rint(np.nan_to_num(corpus.confidence).clip(0, 1) * 100).astype(np.int32)
        confidence = Layer([f"Confidence={n / 100:.2f}" for n in range(101)], percent)

    def tail(*values: str) -> str:
        *columns, misc, space, confidence, after = values
        misc = misc if space == "\0" else with_space(misc, space)
        items = [confidence, *_unrated(misc)] if confidence else misc.split("|")
        columns.append("|".join(filter(None, items)))
        return "".join(f"\t{column or '_'}" for column in columns) + f"\n{after}"

    *columns, misc = map(corpus.layer, COLUMNS)
    for name in sorted(corpus.layers.keys() - LAYERS):
        misc = _combine([misc, corpus.layers[name]], value_setter(name, misc))
    return _combine([*columns, misc, spaces, confidence, corpus.layer("_after")], tail)


def _combine(layers: list[Layer], spell: Callable[..., str]) -> Layer:
    size = len(layers[0])
    keys, count = np.zeros(size, np.int64), 1
    for layer in layers:
        if len(layer.values) > 1:
            keys, count = keys * len(layer.values) + layer.ids, count * len(layer.values)
            if count > max(size, 1 << 16):
                distinct, keys = np.unique(keys, return_inverse=True)
                count = len(distinct)
    examples = np.full(count, -1)
    examples[keys] = np.arange(size)
    used = examples >= 0
    values = list(map(spell, *(layer.take(examples[used]).tolist() for layer in layers)))
    return Layer(values, (np.cumsum(used, dtype=np.int32) - np.int32(1))[keys])


def _ranges(
    corpus: Corpus, positions: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.object_]]:
    """The first word of each multiword token, and the token's row."""
    tokens, rests, spaces = map(corpus.layer, ("token", "_range", "space"))
    bounds = corpus.token_offsets()
    chosen = tokens.take(bounds[:-1]).where(bool)
    firsts, lasts = bounds[:-1][chosen], bounds[1:][chosen] - 1

    def tail(token: str, rest: str, space: str) -> str:
        columns, _, misc = (rest or "\t".join("_" * 8)).rpartition("\t")
        return f"\t{token}\t{columns}\t{with_space(misc, space) or '_'}\n"

    numbers = [str(position + 1) for position in range(positions.max() + 1)]
    ends = [Layer(numbers, positions[words].astype(np.int32)) for words in (firsts, lasts)]
    tails = _combine([tokens.take(firsts), rests.take(firsts), spaces.take(lasts)], tail)
    return firsts, _strings(_combine(ends, "{}-{}".format)) + _strings(tails)
