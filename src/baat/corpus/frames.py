"""Converting a corpus to and from a pandas data frame that has a row for each word."""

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
from baat.errors import InputError, notes
from baat.extras import optional

EMPTY_SENTENCES = "empty sentences"
"""A key of the frame's ``attrs``, for the sentences that have no words and so no rows.

Its value gives the verse and comments of each such sentence, by the sentence's number.
"""
SENTENCE_COLUMNS = ("verse", "comments")
"""These columns describe a whole sentence. Each word of the sentence repeats the value."""
NOT_LAYERS = ("sentence", "position", "word", "tag", "confidence", *SENTENCE_COLUMNS)
_NO_TITLE = re.compile(r"Unnamed: \d+")
"""What pandas calls a column without a title, such as the row numbers that ``to_csv`` writes."""
READ_AS_TEXT_ADVICE = (
    "Read the table with dtype=str and keep_default_na=False, so that NA and 007 stay words."
)


def to_frame(corpus: CorpusArrays) -> Any:
    """A data frame with a row for each word and a column for each layer."""
    pd = optional("pandas")
    sentence_ids = corpus.sentence_ids
    sentence_values = {}
    if corpus.verses is not None:
        sentence_values["verse"] = [verses.label(*span) for span in corpus.verses.tolist()]
    if corpus.comments:
        sentence_values["comments"] = list(corpus.comments)
    layers = {"word": corpus.forms, **corpus.layers}
    for name, values in sentence_values.items():
        layers[name] = Layer(values, sentence_ids.astype(np.int32))

    columns: dict[str, Any] = {
        "sentence": sentence_ids + 1,
        "position": np.arange(corpus.size) - corpus.offsets[sentence_ids] + 1,
    }
    for name, layer in layers.items():
        columns[name] = pd.Series(layer.values, dtype=str).array.take(layer.ids)
    if corpus.confidence is not None:
        columns["confidence"] = corpus.confidence
    frame = pd.DataFrame(columns)
    for sentence in np.flatnonzero(corpus.lengths == 0).tolist():
        record = {name: values[sentence] for name, values in sentence_values.items()}
        frame.attrs.setdefault(EMPTY_SENTENCES, {})[sentence + 1] = record
    return frame


def from_frame(frame: Any, names: Mapping[str, str]) -> tuple[CorpusArrays, Layer | None]:
    """The corpus in a data frame, and separately its column of tags, if it has one.

    The tags are separate because the column does not say which layer they belong to. ``names``
    gives the frame's own names for the columns ``word``, ``tag`` and ``sentence``.
    """
    columns = _named_columns(frame, names)
    forms = _layer_of(columns["word"], strict=True)
    is_blank = forms.where(lambda form: not form.strip())
    _check_rows(columns["word"], is_blank, f"the word is missing. {READ_AS_TEXT_ADVICE}")
    starts, positions = _sentence_starts(columns)
    layers = {}
    for name, column in columns.items():
        if name in NOT_LAYERS:
            continue
        # Heads are numbers, and so are the tags of some tagsets.
        if name in ("xpos", "head") or _is_text(column):
            layers[name] = _layer_of(column)
        else:
            notes.warning("The column %r was left out, as it is not text. Use astype(str).", name)
    if "token" in layers:
        layers["token"] = _without_broken_tokens(layers["token"], starts, positions)
    corpus = CorpusArrays(forms, np.append(starts, len(forms)), layers)
    tags = _layer_of(columns["tag"]) if "tag" in columns else None
    if "confidence" in columns:
        corpus = replace(corpus, confidence=_numbers_of(columns["confidence"]).astype(np.float32))

    empty_sentences = frame.attrs.get(EMPTY_SENTENCES, {})
    return _with_sentence_values(corpus, columns, empty_sentences), tags


def _with_sentence_values(
    corpus: CorpusArrays, columns: Mapping[str, Any], empty_sentences: Mapping[int, Any]
) -> CorpusArrays:
    """Add the verses and comments, and put back the sentences that have no words."""
    starts = corpus.offsets[:-1]
    sentence_values = {
        name: _layer_of(columns[name].iloc[starts]).tolist()
        for name in SENTENCE_COLUMNS
        if name in columns
    }
    lengths = corpus.lengths.tolist()
    all_numbers = range(1, len(lengths) + len(empty_sentences) + 1)
    expected_numbers = [number for number in all_numbers if number not in empty_sentences]
    # If the user has dropped or moved sentences, we cannot know where the empty ones belong.
    if empty_sentences and columns["sentence"].iloc[starts].tolist() == expected_numbers:
        for number, record in sorted(empty_sentences.items()):
            lengths.insert(number - 1, 0)
            for name, values in sentence_values.items():
                values.insert(number - 1, record.get(name, ""))
    references = list(map(verses.parse, sentence_values.get("verse", ())))
    comments = sentence_values.get("comments")
    return replace(
        corpus,
        offsets=offsets_of(lengths),
        comments=None if comments is None else list(map(_as_comments, comments)),
        verses=np.array(references, np.int32) if references and all(references) else None,
    )


def _named_columns(frame: Any, names: Mapping[str, str]) -> dict[str, Any]:
    """The frame's columns under the names that baat uses for them. Letter case is ignored."""
    if not hasattr(frame, "iloc") or frame.ndim != 2:
        raise TypeError(f"from_pandas takes a pandas DataFrame, not a {type(frame).__name__}")

    def column_key(name: object) -> str:
        """The name in lower case, except after a colon, as in ``parallel:French``."""
        first, colon, rest = str(name).strip().partition(":")
        return first.lower() + colon + rest

    columns = {}
    for name, column in frame.items():
        if _NO_TITLE.fullmatch(str(name)) and name not in names.values():
            continue
        if column_key(name) in columns:
            raise InputError(f"two columns are named {name!r}. Drop or rename one.")
        columns[column_key(name)] = column
    for role, name in names.items():
        is_optional = role == "tag" and name == "tag"
        if column_key(name) not in columns and not is_optional:
            available = ", ".join(map(repr, frame.columns[:20])) or "none"
            advice = f"Name the right one, as in from_pandas(frame, {role}=...)."
            raise InputError(f"there is no column {name!r}; the frame has {available}. {advice}")
    keys_by_role = {
        role: column_key(name) for role, name in names.items() if column_key(name) in columns
    }
    others = {name: column for name, column in columns.items() if name not in keys_by_role.values()}
    return others | {role: columns[name] for role, name in keys_by_role.items()}


def _check_rows(column: Any, is_invalid: NDArray[np.bool_], cause: str) -> None:
    """Raise an ``InputError`` that names the first invalid row, if there is one."""
    if is_invalid.any():
        raise InputError(
            cause, f"row {column.index[is_invalid.argmax()]} of column {column.name!r}"
        )


def _is_text(column: Any) -> bool:
    from pandas.api.types import infer_dtype

    return infer_dtype(column) in ("string", "categorical", "empty")


def _layer_of(column: Any, *, strict: bool = False) -> Layer:
    """A column as a layer, in which a missing value becomes the empty string.

    An integer becomes a string of digits. With ``strict``, integers are refused.
    """

    def as_text(value: object) -> str | None:
        if isinstance(value, str):
            return None if "\0" in value else str(value)
        is_integer = isinstance(value, Real) and not strict and float(value).is_integer()
        return f"{value:.0f}" if is_integer else None

    # We avoid pandas.factorize, which merges strings that differ only after a U+0000.
    try:
        cells = Layer.of(column.astype(object).where(column.notna(), "").tolist())
    except TypeError:
        advice = "Give one word a row; see DataFrame.explode."
        raise InputError(f"the column {column.name!r} holds lists or sets. {advice}") from None
    values = list(map(as_text, cells.values))
    is_invalid = np.array([value is None for value in values], np.bool_)[cells.ids]
    _check_rows(column, is_invalid, f"this is not text. {READ_AS_TEXT_ADVICE}")
    return cells.recode(value or "" for value in values)


def _numbers_of(column: Any) -> NDArray[np.float64]:
    from pandas import to_numeric

    numbers = to_numeric(column, errors="coerce")
    _check_rows(column, numbers.isna().to_numpy(), "this is not a number.")
    return numbers.to_numpy(np.float64)


def _sentence_starts(columns: Mapping[str, Any]) -> tuple[NDArray[np.intp], NDArray[Any]]:
    """The row at which each sentence begins, and the position of each word.

    Raises ``InputError`` if the rows are not in the order of the text.
    """
    column = columns["sentence"]
    sentences, _ = column.factorize()
    blank = (sentences < 0) | column.isin([""]).to_numpy()
    _check_rows(column, blank, "every word needs its sentence's number or name.")
    steps = np.diff(sentences, prepend=-1)
    advice = "Sort the rows by sentence and position, and give each sentence a number of its own."
    _check_rows(column, steps < 0, f"this sentence began earlier. {advice}")
    positions: NDArray[Any] = np.arange(len(column))
    if "position" in columns:
        positions = _numbers_of(columns["position"])
        backwards = (steps == 0) & (np.diff(positions, prepend=0) <= 0)
        _check_rows(columns["position"], backwards, f"this word is out of order. {advice}")
    return np.flatnonzero(steps), positions


def _without_broken_tokens(
    tokens: Layer, starts: NDArray[np.intp], positions: NDArray[Any]
) -> Layer:
    """The ``token`` layer without the multiword tokens that have lost one of their rows."""
    continues_token = tokens.where(lambda token: token == CONTINUED) & (
        np.diff(positions, prepend=0) == 1
    )
    continues_token[starts] = False
    token_starts = np.flatnonzero(~continues_token)
    sizes = np.diff(token_starts, append=len(tokens))
    is_intact = (tokens.where(str.strip)[token_starts] & (sizes > 1)).repeat(sizes)
    ids = np.where(is_intact, tokens.ids, np.int32(len(tokens.values)))
    return Layer([*tokens.values, ""], ids).recode([*tokens.values, ""])


def _as_comments(text: str) -> str:
    """The text as CoNLL-U comment lines, each of which begins with ``#``."""
    lines = filter(None, text.replace("\r", "\n").split("\n"))
    return "".join(f"{line}\n" if line.startswith("#") else f"# {line}\n" for line in lines)
