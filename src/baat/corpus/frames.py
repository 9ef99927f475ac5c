"""Corpora as pandas tables, with a row for each word."""

import re
from collections.abc import Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baat.corpus import verses
from baat.corpus.arrays import CONTINUED, CorpusArrays, offsets_of
from baat.corpus.layer import Layer
from baat.errors import InputError
from baat.extras import optional

EMPTY = "empty sentences"
"""In a frame's ``attrs``: by number, the verse and comments of each sentence that has no row."""
OF_SENTENCES = ("verse", "comments")
NOT_LAYERS = ("sentence", "position", "word", "tag", "confidence", *OF_SENTENCES)
_NO_TITLE = re.compile(r"Unnamed: \d+")
"""What pandas calls a column without a title, such as the row numbers that ``to_csv`` writes."""
AS_TEXT = "Read the table with dtype=str and keep_default_na=False, so that NA and 007 stay words."


def to_frame(corpus: CorpusArrays) -> Any:
    pd = optional("pandas")
    sentences, wholes = corpus.sentence_ids, {}
    if corpus.verses is not None:
        wholes["verse"] = [verses.label(*span) for span in corpus.verses.tolist()]
    if corpus.comments:
        wholes["comments"] = list(corpus.comments)
    layers = {"word": corpus.forms, **corpus.layers}
    layers |= {name: Layer(values, sentences.astype(np.int32)) for name, values in wholes.items()}
    columns = {
        "sentence": sentences + 1,
        "position": np.arange(corpus.size) - corpus.offsets[sentences] + 1,
        **{name: pd.Series(it.values, dtype=str).array.take(it.ids) for name, it in layers.items()},
    }
    if corpus.confidence is not None:
        columns["confidence"] = corpus.confidence
    frame = pd.DataFrame(columns)
    if empty := np.flatnonzero(corpus.lengths == 0).tolist():
        frame.attrs[EMPTY] = {n + 1: {name: it[n] for name, it in wholes.items()} for n in empty}
    return frame


def from_frame(frame: Any, names: Mapping[str, str]) -> tuple[CorpusArrays, Layer | None]:
    """The frame's content, and apart from it the column ``tag``, which has no layer's name.

    ``names`` has the frame's names for the columns ``word``, ``tag`` and ``sentence``.
    """
    columns = _columns(frame, names)
    forms = _layer(columns["word"], strict=True)
    _refuse(columns["word"], ~forms.where(str.strip), f"the word is missing. {AS_TEXT}")
    starts, positions = _order(columns)
    layers = {
        name: _layer(column)
        for name, column in columns.items()
        if name not in NOT_LAYERS and (name in ("xpos", "head") or _is_text(column))
    }
    if "token" in layers:
        layers["token"] = _whole_tokens(layers["token"], starts, positions)
    corpus = CorpusArrays(forms, np.append(starts, len(forms)), layers)
    tags = _layer(columns["tag"]) if "tag" in columns else None
    if "confidence" in columns:
        corpus = replace(corpus, confidence=_numbers(columns["confidence"]).astype(np.float32))

    wholes = {n: _layer(columns[n].iloc[starts]).tolist() for n in OF_SENTENCES if n in columns}
    lengths, empty = corpus.lengths.tolist(), frame.attrs.get(EMPTY, {})
    # Once sentences are dropped or moved, the empty ones have no place to go back to.
    numbers = [n for n in range(1, len(lengths) + len(empty) + 1) if n not in empty]
    if empty and columns["sentence"].iloc[starts].tolist() == numbers:
        for number, record in sorted(empty.items()):
            lengths.insert(number - 1, 0)
            for name, values in wholes.items():
                values.insert(number - 1, record.get(name, ""))
    spans = list(map(verses.parse, wholes.get("verse", ())))
    corpus = replace(
        corpus,
        offsets=offsets_of(lengths),
        comments=list(map(_commented, wholes["comments"])) if "comments" in wholes else None,
        verses=np.array(spans, np.int32) if spans and all(spans) else None,
    )
    return corpus, tags


def _columns(frame: Any, names: Mapping[str, str]) -> dict[str, Any]:
    """By baat's names for them, whatever their case."""
    if not hasattr(frame, "iloc") or frame.ndim != 2:
        raise TypeError(f"from_pandas takes a pandas DataFrame, not a {type(frame).__name__}")

    def key(name: object) -> str:
        first, colon, rest = str(name).strip().partition(":")
        return first.lower() + colon + rest

    columns = {}
    for name, column in frame.items():
        if _NO_TITLE.fullmatch(str(name)) and name not in names.values():
            continue
        if key(name) in columns:
            raise InputError(f"two columns are named {name!r}. Drop or rename one.")
        columns[key(name)] = column
    for role, name in names.items():
        if key(name) not in columns and (role, name) != ("tag", "tag"):
            found = ", ".join(map(repr, frame.columns[:20])) or "none"
            advice = f"Name the right one, as in from_pandas(frame, {role}=...)."
            raise InputError(f"there is no column {name!r}; the frame has {found}. {advice}")
    given = {role: key(name) for role, name in names.items() if key(name) in columns}
    others = {name: it for name, it in columns.items() if name not in given.values()}
    return others | {role: columns[name] for role, name in given.items()}


def _refuse(column: Any, faulty: NDArray[np.bool_], cause: str) -> None:
    if faulty.any():
        raise InputError(cause, f"row {column.index[faulty.argmax()]} of column {column.name!r}")


def _is_text(column: Any) -> bool:
    from pandas.api.types import infer_dtype

    return infer_dtype(column) in ("string", "categorical", "empty")


def _layer(column: Any, *, strict: bool = False) -> Layer:
    """A missing value is the empty string. Unless ``strict``, a whole number is its digits."""

    def spelled(value: object) -> str | None:
        if isinstance(value, str):
            return None if "\0" in value else str(value)
        whole = isinstance(value, Real) and not strict and float(value).is_integer()
        return f"{value:.0f}" if whole else None

    # pandas.factorize would take strings that differ after a U+0000 for one.
    try:
        cells = Layer.of(column.astype(object).where(column.notna(), "").tolist())
    except TypeError:
        advice = "Give one word a row; see DataFrame.explode."
        raise InputError(f"the column {column.name!r} holds lists or the like. {advice}") from None
    values = list(map(spelled, cells.values))
    faulty = np.array([value is None for value in values], np.bool_)[cells.ids]
    _refuse(column, faulty, f"this is not text. {AS_TEXT}")
    return cells.recode(value or "" for value in values)


def _numbers(column: Any) -> NDArray[np.float64]:
    from pandas import to_numeric

    numbers = to_numeric(column, errors="coerce")
    _refuse(column, numbers.isna().to_numpy(), "this is not a number.")
    return numbers.to_numpy(np.float64)


def _order(columns: Mapping[str, Any]) -> tuple[NDArray[np.intp], NDArray[Any]]:
    """The row at which each sentence begins, and each word's position."""
    column = columns["sentence"]
    sentences, _ = column.factorize()
    blank = (sentences < 0) | column.isin([""]).to_numpy()
    _refuse(column, blank, "every word needs its sentence's number or name.")
    steps = np.diff(sentences, prepend=-1)
    advice = "Sort the rows by sentence and position, and give each sentence a number of its own."
    _refuse(column, steps < 0, f"this sentence began earlier. {advice}")
    positions: NDArray[Any] = np.arange(len(column))
    if "position" in columns:
        positions = _numbers(columns["position"])
        backwards = (steps == 0) & (np.diff(positions, prepend=0) <= 0)
        _refuse(columns["position"], backwards, f"this word is out of order. {advice}")
    return np.flatnonzero(steps), positions


def _whole_tokens(tokens: Layer, starts: NDArray[np.intp], positions: NDArray[Any]) -> Layer:
    """Without the multiword tokens that dropping rows has broken up."""
    joined = tokens.where(CONTINUED.__eq__) & (np.diff(positions, prepend=0) == 1)
    joined[starts] = False
    firsts = np.flatnonzero(~joined)
    sizes = np.diff(firsts, append=len(tokens))
    whole = (tokens.where(str.strip)[firsts] & (sizes > 1)).repeat(sizes)
    ids = np.where(whole, tokens.ids, np.int32(len(tokens.values)))
    return Layer([*tokens.values, ""], ids).recode([*tokens.values, ""])


def _commented(text: str) -> str:
    lines = filter(None, text.replace("\r", "\n").split("\n"))
    return "".join(f"{line}\n" if line.startswith("#") else f"# {line}\n" for line in lines)
