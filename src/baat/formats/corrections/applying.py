"""Applying correction sheets to tagged text. If any row does not fit, nothing is changed."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from baat.corpus import Corpus, Layer, Tagset
from baat.errors import InputError, notes
from baat.formats.corpora.tagged import NO_TAG
from baat.formats.corrections.matching import find_words, names_in_sheet
from baat.formats.corrections.sheets import Correction, Place, read_corrections
from baat.formats.corrections.tags import TagChecker, with_implied_columns
from baat.messages import Message, Technical
from baat.storage import InputFile, PathLike


class Edit(NamedTuple):
    """The value that a row gives to one word in one layer."""

    layer: str
    word: int
    value: str
    row: Correction


def apply_corrections(
    files: Sequence[Corpus], sheets: Sequence[PathLike], tagset: Tagset | None
) -> list[Corpus]:
    """Return the files with the new tags of these sheets, which are applied in order.

    Mappings come last. They would otherwise change the tags that the other sheets have seen.
    """
    filled = []
    for path in sheets:
        sheet = InputFile.at(path)
        if rows := read_corrections(sheet):
            filled.append(rows)
        else:
            raise sheet.error("the column tag is empty. Write the new tags there, and save.")
    checker = TagChecker(files, tagset)
    corrected = list(files)
    for rows in sorted(filled, key=lambda rows: not rows[0].places):
        edits = _edits_of_sheet(corrected, rows, checker)
        n_words = sum(len({edit.word for edit in of_file}) for of_file in edits)
        notes.info("%s: words changed: %s.", rows[0].sheet, f"{n_words:,}")
        corrected = list(map(_with_edits, corrected, edits))
    return with_implied_columns(files, corrected, tagset)


def _edits_of_sheet(
    files: Sequence[Corpus], rows: Sequence[Correction], checker: TagChecker
) -> list[list[Edit]]:
    """The edits of each file. A word that already has its new tag needs none."""
    by_name: dict[str, list[tuple[Correction, Place]]] = defaultdict(list)
    for row in rows:
        for place in row.places:
            by_name[place.file].append((row, place))
    if not by_name:
        return _edits_of_mapping(files, rows, checker)
    if mapping_row := next((row for row in rows if not row.places), None):
        cause = Message("this row names no place, as others do. Move it to a file of its own.")
        raise mapping_row.error(cause)
    edits = []
    used_names = set()
    for corpus, names in zip(files, names_in_sheet(files, by_name), strict=True):
        name, of_file = _first_that_fits(corpus, {name: by_name[name] for name in names}, checker)
        edits.append(of_file)
        used_names.add(name)
    left = [row for row in rows if not any(place.file in used_names for place in row.places)]
    if left:
        cause = Message(
            "{count:,} rows are about other files, such as {file}, and were not applied.",
            count=len(left),
            file=left[0].places[0].file,
        )
        if len(left) == len(rows):
            raise left[0].error(cause)
        notes.warning(left[0].error(cause).located)
    return edits


def _first_that_fits(
    corpus: Corpus, by_name: Mapping[str, list[tuple[Correction, Place]]], checker: TagChecker
) -> tuple[str | None, list[Edit]]:
    """The first of the sheet's file names whose rows all fit this corpus, and their edits."""
    errors = []
    layers = _Layers(corpus, checker.tagset)
    for name, rows in by_name.items():
        try:
            edits = [edit for row, place in rows for edit in _edits_at(layers, row, place, checker)]
        except InputError as error:
            errors.append(error)
        else:
            return name, _changes(layers, edits)
    if errors:
        raise errors[0]
    return None, []


class _Layers:
    """The layers of one file that rows are about. Each is looked up only once."""

    def __init__(self, corpus: Corpus, tagset: Tagset | None) -> None:
        self.corpus = corpus
        self.default = tagset.layer_in(corpus) if tagset else corpus.tag_layer
        self.values: dict[str, Layer] = {}
        self._names: dict[str, list[str]] = {}

    def names(self, row: Correction) -> list[str]:
        """The layers of the row's level. An audit of features has two: ``upos|feats``."""
        if row.level not in self._names:
            levels = (row.level.lower() or self.default).split("|")
            self._names[row.level] = [self._name(level, row) for level in levels]
            self.values |= {name: self.corpus.layer(name) for name in self._names[row.level]}
        return self._names[row.level]

    def tag(self, row: Correction, word: int) -> str:
        """The tag of a word, as this row would show it."""
        return _shown("|".join(self.values[name][word] for name in self.names(row)).strip("|"))

    def _name(self, level: str, row: Correction) -> str:
        if self.corpus.has(level) or (level == "feats" and level in self.corpus.layers):
            return level
        # A format with one tag for each word does not say whether that is UPOS or XPOS.
        if level in ("upos", "xpos"):
            return self.corpus.tag_layer
        cause = Message(
            "{file} has no column for the level {level}.", file=self.corpus.name, level=level
        )
        raise row.error(cause + Technical("Make the sheet without `level=`."))


def _shown(tag: str) -> str:
    return unicodedata.normalize("NFC", tag) or NO_TAG


def _edits_at(layers: _Layers, row: Correction, place: Place, checker: TagChecker) -> list[Edit]:
    """The edits of a row that names a place. Its words must have the old tags or the new ones."""
    words = find_words(layers.corpus, row, place)
    old_tags = place.current.split() if len(words) > 1 else [place.current]
    typed_tags = row.tag.split() if len(words) > 1 else [row.tag]
    if len(typed_tags) != len(words):
        cause = Message(
            "this row has {count} words. Give a tag for each, with spaces between them.",
            count=len(words),
        )
        raise row.error(cause)
    edits = []
    for word, old, typed in zip(words, map(_shown, old_tags), typed_tags, strict=True):
        if len(words) > 1 and typed == old:  # Another row may change this word.
            continue
        values = checker.values(layers.corpus, layers.names(row), typed, row)
        present = layers.tag(row, word)
        if present not in (old, _shown("|".join(values.values()).strip("|"))):
            cause = Message(
                "this row has {word!r} as {old}, but {file} has it as {present}. "
                "Make a new sheet, or empty this row's tag.",
                word=layers.corpus.forms[word],
                old=old,
                file=layers.corpus.name,
                present=present,
            )
            raise row.error(cause)
        edits += [Edit(layer, word, value, row) for layer, value in values.items()]
    return edits


def _edits_of_mapping(
    files: Sequence[Corpus], rows: Sequence[Correction], checker: TagChecker
) -> list[list[Edit]]:
    """The edits of rows that name no place. A row with a word comes before a row without one."""
    by_key: dict[tuple[str, str], Correction] = {}
    for row in rows:
        first = by_key.setdefault((_shown(row.current), row.word and _shown(row.word)), row)
        if first.tag != row.tag:
            raise _conflict(first, first.tag, row, row.tag)
    _check_no_chain(by_key)
    used_lines: set[int] = set()
    edits = []
    for corpus in files:
        layers = _Layers(corpus, checker.tagset)
        of_file = list(_mapped(layers, by_key, checker))
        used_lines.update(edit.row.line for edit in of_file)
        edits.append(_changes(layers, of_file))
    if unused := [row for row in by_key.values() if row.line not in used_lines]:
        cause = Message("no word fits this row. Such rows: {count:,}.", count=len(unused))
        notes.warning(unused[0].error(cause).located)
    return edits


def _mapped(
    layers: _Layers, by_key: Mapping[tuple[str, str], Correction], checker: TagChecker
) -> Iterator[Edit]:
    """``by_key`` gives the row for a current tag and a word, which is "" for any word."""
    corpus = layers.corpus
    forms = corpus.forms.recode(map(_shown, corpus.forms.values))
    current_tags = {current for current, _ in by_key}
    for name in dict.fromkeys(layers.names(row)[0] for row in by_key.values()):
        tags = layers.values[name].recode(map(_shown, layers.values[name].values))
        for word in np.flatnonzero(tags.where(current_tags.__contains__)).tolist():
            row = by_key.get((tags[word], forms[word])) or by_key.get((tags[word], ""))
            if row and layers.names(row)[0] == name:
                yield Edit(name, word, checker.values(corpus, [name], row.tag, row)[name], row)


def _check_no_chain(by_key: Mapping[tuple[str, str], Correction]) -> None:
    """Refuse a mapping that would change a word again if it were applied a second time."""
    changing = {key: row for key, row in by_key.items() if row.tag != key[0]}
    by_current = {current: row for (current, _), row in changing.items()}
    for (_, word), row in changing.items():
        if word:
            second = by_key.get((row.tag, word)) or by_key.get((row.tag, ""))
        else:
            second = by_current.get(row.tag)
        if second and second.tag != row.tag:
            cause = Message(
                "this row gives the tag {tag}, which line {line} replaces. Give the final tag.",
                tag=row.tag,
                line=second.line,
            )
            raise row.error(cause)


def _changes(layers: _Layers, edits: Sequence[Edit]) -> list[Edit]:
    """The edits that change a value. Two rows must not give one word different values."""
    by_word: dict[tuple[str, int], Edit] = {}
    for edit in edits:
        first = by_word.setdefault((edit.layer, edit.word), edit)
        if first.value != edit.value:
            raise _conflict(first.row, first.value, edit.row, edit.value)
    return [edit for edit in by_word.values() if layers.values[edit.layer][edit.word] != edit.value]


def _conflict(first: Correction, first_tag: str, row: Correction, tag: str) -> InputError:
    cause = Message(
        "this gets {tag} here and {other} on line {line}. Keep one.",
        tag=tag,
        other=first_tag,
        line=first.line,
    )
    return row.error(cause)


def _with_edits(corpus: Corpus, edits: Sequence[Edit]) -> Corpus:
    by_layer: dict[str, dict[int, str]] = defaultdict(dict)
    for edit in edits:
        by_layer[edit.layer][edit.word] = edit.value
    layers = {name: corpus.layer(name).with_values(values) for name, values in by_layer.items()}
    return corpus.with_layers(**layers)
