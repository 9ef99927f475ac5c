"""Sentence pairs as JSON Lines.

A line is ``{"translation": {"fr": ..., "wo": ...}}``, or the same without the outer object.
"""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from baat.corpus.bitext import Languages, Pair
from baat.formats.bitexts.headers import Columns, find_columns
from baat.formats.bitexts.units import Unit
from baat.storage import InputFile

_SURROGATE = re.compile("[\ud800-\udfff]")


def matches(preview: str) -> bool:
    return bool(re.match(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:', preview))


def read(file: InputFile) -> Iterator[Unit]:
    """Yield a translation unit for each object. Its keys are treated like a table's header."""
    columns_by_keys: dict[tuple[str, ...], Columns] = {}
    for number, parsed in _numbered_values(file):
        record = _flat_record(parsed, file, number)
        names = tuple(record)
        if names not in columns_by_keys:
            texts = [
                column
                for column, value in enumerate(record.values())
                if isinstance(value, str | None)
            ]
            columns_by_keys[names] = find_columns(names, texts)
        cells = ["" if value is None else str(value) for value in record.values()]
        if any(map(_SURROGATE.search, cells)):
            raise file.error("a \\u escape on this line is only half of a character.", number)
        yield columns_by_keys[names].unit(number, cells)


def _numbered_values(file: InputFile) -> Iterator[tuple[int, Any]]:
    """Parse each line, or each element if the file is one JSON array, and number them from 1."""
    text = file.read_text()
    if not text.lstrip().startswith("["):
        lines = enumerate(text.split("\n"), 1)
        return ((number, _parse_or_none(line)) for number, line in lines if line.strip())
    if not isinstance(values := _parse_or_none(text), list):
        raise file.error("this JSON is damaged or cut short.")
    return enumerate(values, 1)


def _parse_or_none(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _flat_record(record: Any, file: InputFile, number: int) -> dict[str, Any]:
    """Return an object's texts by language, together with its confidence and reference."""
    if not isinstance(record, dict):
        raise file.error('each line must be one whole object: {"fr": "...", "wo": "..."}.', number)
    if isinstance(texts := record.get("translation"), dict):
        return texts | {
            name: record[name] for name in ("confidence", "reference") if name in record
        }
    return record


def write(pairs: Iterable[Pair], languages: Languages) -> Iterator[str]:
    source, target = languages[0] or "source", languages[1] or "target"
    for pair in pairs:
        record: dict[str, object] = {"translation": {source: pair.source, target: pair.target}}
        if pair.confidence is not None:
            record["confidence"] = round(float(pair.confidence), 4)
        if pair.reference:
            record["reference"] = pair.reference
        yield json.dumps(record, ensure_ascii=False) + "\n"
