"""Tagsets in files: TOML, or a table with a tag on each row."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path, PurePath
from typing import Any

from baat.corpus import UPOS, Tagset
from baat.corpus.tagsets.schema import Flaw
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
    "open": ["class", "classe", "open class", "open/closed", "open or closed", "ouverte"],
}
_OPEN = dict.fromkeys(["open", "ouvert", "ouverte", "yes", "oui", "true", "vrai", "1"], True)
_OPEN |= dict.fromkeys(["closed", "fermé", "fermée", "no", "non", "false", "faux", "0"], False)
_EXAMPLE = re.compile(r"(?:\([^()]*\)|[^,;\n])+")
_TOML = re.compile(r"(?m)^[ \t]*+(?:\[tags[.\]]|name[ \t]*+=)")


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
    if file.suffix == ".toml" or (not tables.is_workbook(file) and _TOML.search(file.preview())):
        return _from_toml(file, name)
    return _from_table(file, name)


def write_tagset(tagset: Tagset, path: PathLike) -> None:
    check_name(path, TAGSET)
    with atomic_write(path) as stream:
        stream.write(to_toml(tagset).encode())


def to_toml(tagset: Tagset) -> str:
    return "\n".join(_sections(tagset.state(), ()))


def _sections(table: Mapping[str, Any], path: tuple[str, ...]) -> Iterator[str]:
    inner = {key: value for key, value in table.items() if isinstance(value, dict)}
    lines = [f"{_key(key)} = {_value(it)}\n" for key, it in table.items() if key not in inner]
    if lines or not inner:
        yield "".join([f"[{'.'.join(map(_key, path))}]\n" if path else "", *lines])
    for key, value in inner.items():
        yield from _sections(value, (*path, key))


def _key(key: str) -> str:
    return key if re.fullmatch(r"[\w-]+", key, re.ASCII) else _value(key)


def _value(value: object) -> str:
    # JSON's strings, lists and booleans are TOML's, but for the character DEL.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def parse_toml(file: InputFile) -> dict[str, Any]:
    text = file.read_text()
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).partition(" (at ")
        line = int(found[0]) if (found := re.search(r"\d+", place)) else text.count("\n") or 1
        # A word processor puts these in as one types.
        typeset = re.search("[“”«»‘’\u00a0]", "".join(text.split("\n")[line - 1 : line]))
        message: Message = Technical(
            "this is not valid TOML: {cause}.",
            elsewhere=Message(
                "this is not valid TOML. Check the brackets and quotation marks on this line, "
                "and that no name is given twice."
            ),
            cause=cause,
        )
        if typeset:
            message += Message('Use straight quotation marks (") and plain spaces.')
        raise file.error(message, line) from None
    except ValueError:
        raise file.error("this has a number that is too long to be read.") from None
    except RecursionError:
        raise file.error("this is nested too deeply to be read.") from None


def _from_toml(file: InputFile, name: str) -> Tagset:
    try:
        return Tagset.from_state({"name": name} | parse_toml(file))
    except Flaw as flaw:
        raise file.error(flaw.message, _line_of(flaw.keys, file.read_text())) from None


def _line_of(keys: Sequence[str], text: str) -> int | None:
    """Where each key has been met in turn, since ``tomllib`` keeps no places."""
    at = 0
    for key in keys:
        pattern = rf"""(?m)^[^#\n]*?(?<![\w-])["']?{re.escape(key)}["']?[ \t]*[=.\]]"""
        if found := re.compile(pattern).search(text, text.rfind("\n", 0, at) + 1):
            at = found.end()
    return text.count("\n", 0, at) + 1 if at else None


def _from_table(file: InputFile, name: str) -> Tagset:
    columns, rows = _layout(file, tables.rows(file, _header))
    if len(columns) > 1:
        rows = [row for row in rows if not tables.is_heading(file, row)]
    tags: dict[str, dict[str, Any]] = {}
    lines: dict[str, int] = {}
    for row in rows:
        entry: dict[str, Any] = {key: row.cell(at) for key, at in columns.items() if row.cell(at)}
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
            examples = [it.strip() for it in _EXAMPLE.findall(entry["examples"]) if it.strip()]
            entry["examples"] = examples or [entry["examples"]]
        if "upos" in entry:
            entry["upos"] = Tagset.built_in("upos").resolve(entry["upos"]) or entry["upos"]
        if "open" in entry:
            if entry["open"].lower() not in _OPEN:
                raise file.error(
                    Message("write open or closed, not {text!r}.", text=entry["open"]), row.line
                )
            entry["open"] = _OPEN[entry["open"].lower()]
        tags[code], lines[code] = entry, row.line
    levels: dict[str, Any] = {key: {} for key in columns if key not in _COLUMNS}
    try:
        return Tagset.from_state({"name": name, "tags": tags, "levels": levels})
    except Flaw as flaw:
        raise file.error(flaw.message, lines.get(flaw.keys[1]) if flaw.keys else None) from None


def _header(rows: list[tables.Row]) -> tables.Header | None:
    # POS is a heading in some tables and a tag in others, so a second heading must confirm it.
    headers = [tables.find_header(rows, _COLUMNS, ["tag", key]) for key in list(_COLUMNS)[1:]]
    headers.append(tables.find_header(rows, {"tag": ["tags", "étiquette", "étiquettes"]}))
    return next(filter(None, headers), None)


def _layout(file: InputFile, rows: list[tables.Row]) -> tuple[dict[str, int], list[tables.Row]]:
    """What each column holds, and the rows of tags."""
    if header := _header(rows):
        columns, titles = dict(header.columns), rows[header.place].cells
        rows = [row for row in rows[header.place + 1 :] if row.cells != titles]
        for at, title in enumerate(titles):
            if title and at not in columns.values():
                level = re.fullmatch(r"(?:level|niveau)[\s:_]+(.+)", title.lower())
                if level:
                    columns[level[1]] = at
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
    used = sorted({at for row in rows for at, cell in enumerate(row.cells) if cell})
    if len(used) > 3:
        advice = Message("Add a first row that names them: {columns}.", columns=_COLUMNS)
        raise file.error(Message("a tagset with more than three columns needs a header.") + advice)
    return _guess_columns(rows, used or [0]), rows


def _guess_columns(rows: list[tables.Row], used: list[int]) -> dict[str, int]:
    def mostly(at: int, test: Callable[[str], bool]) -> bool:
        cells = [row.cell(at) for row in rows if row.cell(at)]
        return 2 * sum(map(test, cells)) > len(cells)

    # Tags come first, unless a column of capitals that are not UPOS follows one of words.
    coded = (at for at in used if mostly(at, str.isupper) and not mostly(at, UPOS.__contains__))
    worded = mostly(used[0], lambda cell: not cell.isupper())
    columns = {"tag": next(coded, used[0]) if worded else used[0]}
    unnamed = ["description", "examples"]
    for at in (at for at in used if at != columns["tag"]):
        if mostly(at, UPOS.__contains__):
            columns["upos"] = at
        else:
            columns["open" if mostly(at, _OPEN.__contains__) else unnamed.pop(0)] = at
    return columns
