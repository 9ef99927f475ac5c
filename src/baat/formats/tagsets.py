"""Reading and writing tagsets. A tagset file is TOML, or a table with one tag on each row."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path, PurePath
from typing import Any

from baat.corpus import UPOS, Tagset
from baat.corpus.tagsets.schema import TagsetError
from baat.corpus.tagsets.tagset import BUILT_IN
from baat.errors import InputError, notes
from baat.formats import tables
from baat.formats.naming import TAGSET, check_name
from baat.messages import Message, Technical
from baat.storage import InputFile, PathLike, atomic_write

_COLUMNS = {
    "tag": ["tags", "code", "étiquette", "étiquettes", "label", "xpos", "pos", "pos tag"],
    "description": ["meaning", "definition", "name", "sens", "signification", "nom"],
    "examples": ["example", "exemples", "exemple"],
    "upos": ["ud", "universal pos", "upos tag"],
    "feats": ["features", "ud features", "traits"],
    "open": ["class", "classe", "open class", "open/closed", "open or closed", "ouverte"],
}
_IS_OPEN_CLASS = dict.fromkeys(
    ["open", "ouvert", "ouverte", "yes", "oui", "true", "vrai", "1"], True
)
_IS_OPEN_CLASS |= dict.fromkeys(
    ["closed", "fermé", "fermée", "no", "non", "false", "faux", "0"], False
)
_EXAMPLE = re.compile(r"(?:\([^()]*\)|[^,;\n])+")
"""One example word in a list. Commas inside brackets do not separate examples."""
_TOML_TAGSET = re.compile(r"(?m)^[ \t]*+(?:\[tags[.\]]|name[ \t]*+=)")


def read_tagset(given: Tagset | PathLike, encoding: str | None = None) -> Tagset:
    """Read a tagset from a file, or get one that is built in.

    Args:
        given: A TOML file, a table with a tag on each row, or a name such as ``"upos"``.
            ``baat.show_tagset()`` lists the names.
        encoding: As for baat.read.

    Returns:
        A ``Tagset``.

    Example:
        >>> tagset = baat.read_tagset("upos")
        >>> "NOUN" in tagset, tagset.nearest("NUON")
        (True, 'NOUN')
    """
    if isinstance(given, Tagset):
        return given
    if isinstance(given, str) and given.lower() in BUILT_IN:
        return Tagset.built_in(given.lower())
    if given != "-" and not Path(given).exists():
        advice = Message("Give a file, or one of: {choices}.", choices=BUILT_IN)
        raise InputError(Message("there is no such tagset.") + advice, str(given))
    file = InputFile.at(given, encoding)
    name = PurePath(file.name).name.partition(".")[0]
    if file.suffix == ".toml" or (
        not tables.is_workbook(file) and _TOML_TAGSET.search(file.preview())
    ):
        return _from_toml(file, name)
    return _from_table(file, name)


def write_tagset(tagset: Tagset, path: PathLike) -> None:
    """Write a tagset as TOML."""
    check_name(path, TAGSET)
    with atomic_write(path) as stream:
        stream.write(to_toml(tagset).encode())


def to_toml(tagset: Tagset) -> str:
    return "\n".join(_toml_sections(tagset.state(), ()))


def _toml_sections(table: Mapping[str, Any], path: tuple[str, ...]) -> Iterator[str]:
    """Yield the TOML text of a table and then of its subtables. ``path`` holds the table's keys."""
    subtables = {key: value for key, value in table.items() if isinstance(value, dict)}
    lines = [
        f"{_toml_key(key)} = {_toml_value(value)}\n"
        for key, value in table.items()
        if key not in subtables
    ]
    if lines or not subtables:
        heading = f"[{'.'.join(map(_toml_key, path))}]\n" if path else ""
        yield heading + "".join(lines)
    for key, value in subtables.items():
        yield from _toml_sections(value, (*path, key))


def _toml_key(key: str) -> str:
    return key if re.fullmatch(r"[\w-]+", key, re.ASCII) else _toml_value(key)


def _toml_value(value: object) -> str:
    # Strings, lists and booleans are the same in JSON and TOML, except that TOML must escape DEL.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def parse_toml(file: InputFile) -> dict[str, Any]:
    """Parse a TOML file. A syntax error becomes an error for the user, with the line number."""
    text = file.read_text()
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).partition(" (at ")
        line_number = re.search(r"\d+", place)
        # An error at the end of the file has no line number.
        line = int(line_number[0]) if line_number else text.count("\n") or 1
        # A word processor inserts curly quotation marks and no-break spaces while one types.
        has_typographic_marks = re.search(
            "[“”«»‘’\u00a0]", "".join(text.split("\n")[line - 1 : line])
        )
        message: Message = Technical(
            "this is not valid TOML: {cause}.",
            elsewhere=Message(
                "this is not valid TOML. Check the brackets and quotation marks on this line, "
                "and that no name is given twice."
            ),
            cause=cause,
        )
        if has_typographic_marks:
            message += Message('Use straight quotation marks (") and plain spaces.')
        raise file.error(message, line) from None
    except ValueError:
        raise file.error("this has a number that is too long to be read.") from None
    except RecursionError:
        raise file.error("this is nested too deeply to be read.") from None


def _from_toml(file: InputFile, name: str) -> Tagset:
    try:
        return Tagset.from_state({"name": name} | parse_toml(file))
    except TagsetError as flaw:
        raise file.error(flaw.message, _line_of_keys(flaw.keys, file.read_text())) from None


def _line_of_keys(keys: Sequence[str], text: str) -> int | None:
    """Find the line of a nested key by searching for each of its parts in turn.

    This is needed because ``tomllib`` does not record line numbers.
    """
    position = 0
    for key in keys:
        pattern = rf"""(?m)^[^#\n]*?(?<![\w-])["']?{re.escape(key)}["']?[ \t]*[=.\]]"""
        if match := re.compile(pattern).search(text, text.rfind("\n", 0, position) + 1):
            position = match.end()
    return text.count("\n", 0, position) + 1 if position else None


def _from_table(file: InputFile, name: str) -> Tagset:
    """Read a tagset from a table. A column called "level NAME" maps the tags to that level."""
    columns, rows = _columns_and_rows(file, tables.rows(file, _find_header))
    if len(columns) > 1:
        rows = [row for row in rows if not tables.is_heading(file, row)]
    tags: dict[str, dict[str, Any]] = {}
    lines: dict[str, int] = {}
    for row in rows:
        entry: dict[str, Any] = {
            key: row.cell(column) for key, column in columns.items() if row.cell(column)
        }
        code = entry.pop("tag", "")
        if not code:
            raise file.error("this row has no tag.", row.line)
        if len(code.split()) > 1:
            raise file.error(
                Message("{code!r} is not a tag: it has a space in it.", code=code[:40]), row.line
            )
        if code in tags:
            raise file.error(
                Message("{code} is already on line {line}.", code=code, line=lines[code]), row.line
            )
        if "examples" in entry:
            entry["examples"] = _examples_in(entry["examples"])
        if "feats" in entry:  # People also separate features by spaces or semicolons.
            features = re.findall(r"[^\s|;_]+", re.sub(r"\s*=\s*", "=", entry["feats"]))
            entry["feats"] = "|".join(feature.strip(",") for feature in features)
        if "upos" in entry:
            entry["upos"] = Tagset.built_in("upos").resolve(entry["upos"]) or entry["upos"]
        if "open" in entry:
            if entry["open"].lower() not in _IS_OPEN_CLASS:
                raise file.error(
                    Message("write open or closed, not {text!r}.", text=entry["open"]), row.line
                )
            entry["open"] = _IS_OPEN_CLASS[entry["open"].lower()]
        tags[code], lines[code] = entry, row.line
    levels: dict[str, Any] = {key: {} for key in columns if key not in _COLUMNS}
    try:
        return Tagset.from_state({"name": name, "tags": tags, "levels": levels})
    except TagsetError as flaw:
        raise file.error(flaw.message, lines.get(flaw.keys[1]) if flaw.keys else None) from None


def _examples_in(cell: str) -> list[str]:
    """Split a cell of examples. Among punctuation marks, a comma may be an example itself."""
    if any(map(str.isalnum, cell)):
        return [example.strip() for example in _EXAMPLE.findall(cell) if example.strip()]
    *others, last = cell.split()
    if others and all(len(mark) > 1 and mark[-1] in ",;" for mark in others):
        others = [mark[:-1] for mark in others]
    # Marks may also stand with no space between them. A repeated mark, as in "...", is one.
    return [match[0] for marks in [*others, last] for match in re.finditer(r"(.)\1*", marks)]


def _find_header(rows: list[tables.Row]) -> tables.Header | None:
    # POS is a heading in some tables and a tag in others, so a second heading must confirm it.
    headers = [tables.find_header(rows, _COLUMNS, ["tag", key]) for key in list(_COLUMNS)[1:]]
    headers.append(tables.find_header(rows, {"tag": ["tags", "étiquette", "étiquettes"]}))
    return next(filter(None, headers), None)


def _columns_and_rows(
    file: InputFile, rows: list[tables.Row]
) -> tuple[dict[str, int], list[tables.Row]]:
    """Return the column number for each kind of information, and the rows that hold tags."""
    if header := _find_header(rows):
        columns = dict(header.columns)
        titles = rows[header.row_index].cells
        rows = [row for row in rows[header.row_index + 1 :] if row.cells != titles]
        for column, title in enumerate(titles):
            if title and column not in columns.values():
                level = re.fullmatch(r"(?:level|niveau)[\s:_]+(.+)", title.lower())
                if level:
                    columns[level[1]] = column
                else:
                    advice = Message(
                        "If it maps the tags to a level, call it 'level {title}'.", title=title
                    )
                    notes.warning(
                        Message(
                            "{file}: the column {title!r} was not read.",
                            file=file.name,
                            title=title,
                        )
                        + advice
                    )
        return columns, rows
    used = sorted({column for row in rows for column, cell in enumerate(row.cells) if cell})
    if len(used) > 3:
        advice = Message("Add a first row that names them: {columns}.", columns=_COLUMNS)
        raise file.error(Message("a tagset with more than three columns needs a header.") + advice)
    return _guess_columns(rows, used or [0]), rows


def _guess_columns(rows: list[tables.Row], used: list[int]) -> dict[str, int]:
    """Guess what each of the ``used`` columns holds in a table without a header."""

    def mostly(column: int, test: Callable[[str], bool]) -> bool:
        cells = [row.cell(column) for row in rows if row.cell(column)]
        return 2 * sum(map(test, cells)) > len(cells)

    # The tags are in the first column, unless that holds words and a later column holds codes in
    # capitals that are not UPOS tags.
    code_columns = (
        column
        for column in used
        if mostly(column, str.isupper) and not mostly(column, UPOS.__contains__)
    )
    starts_with_words = mostly(used[0], lambda cell: not cell.isupper())
    columns = {"tag": next(code_columns, used[0]) if starts_with_words else used[0]}
    remaining_roles = ["description", "examples"]
    for column in used:
        if column == columns["tag"]:
            continue
        if mostly(column, UPOS.__contains__):
            columns["upos"] = column
        elif mostly(column, _IS_OPEN_CLASS.__contains__):
            columns["open"] = column
        else:
            columns[remaining_roles.pop(0)] = column
    return columns
