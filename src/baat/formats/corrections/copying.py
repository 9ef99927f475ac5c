"""Copying a tagged file with new tags, and with no other change.

A format's writer would lose what its reader skips, such as sentence numbers, line ends and the
encoding. So the tags are replaced in the file's own text.
"""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress

import numpy as np

from baat.corpus import Corpus
from baat.corpus.arrays import COLUMNS
from baat.errors import InputError, without_notes
from baat.formats.corpora.tagged import NO_TAG
from baat.formats.corrections.tags import changed_words
from baat.formats.reading import stream
from baat.storage import InputFile

_FIRST_COLUMN = 2  # In CoNLL-U, ``COLUMNS`` come after the id and the form.


def corrected_copy(file: InputFile, format: str, old: Corpus, new: Corpus) -> bytes | None:
    """The bytes of the file with the tags of ``new``. ``old`` is what was read from the file.

    Returns None if the copy does not read as ``new``, as when a new tag needs quotation marks.
    """
    if old.lines is None:
        return None
    changes = {name: found for name in new.layers if len(found := changed_words(old, new, name))}
    old_layers = {name: old.layer(name) for name in changes}
    new_layers = {name: new.layer(name) for name in changes}
    lines = "".join(file.blocks(verbatim=True)).split("\n")
    # The words of a line are replaced together, because each is searched after the one before.
    numbers = np.unique(np.concatenate([old.lines[:0], *(old.lines[w] for w in changes.values())]))
    bounds = np.searchsorted(old.lines, [numbers, numbers + 1]).tolist()
    if len(numbers) and numbers[-1] > len(lines):
        return None
    for number, start, stop in zip(numbers.tolist(), *bounds, strict=True):
        words = [
            (old.forms[w], {name: (old_layers[name][w], new_layers[name][w]) for name in changes})
            for w in range(start, stop)
        ]
        if format == "conllu" and changes.keys() <= set(COLUMNS):
            lines[number - 1] = _with_columns(lines[number - 1], words[0][1])
        else:
            lines[number - 1] = _with_tags(lines[number - 1], words)
    with suppress(InputError, UnicodeError), without_notes():
        data = "\n".join(lines).encode(file.encoding)
        batches = stream(InputFile.of(file.name, data, file.encoding), format=format)
        if _is_same(Corpus.concatenate(list(batches)), new, changes):
            return data
    return None


def _with_columns(line: str, values: Mapping[str, tuple[str, str]]) -> str:
    """A line of CoNLL-U. ``values`` has the old and the new value of some of its columns."""
    cells = line.split("\t")
    for name, (old, new) in values.items():
        if old != new and len(cells) > (column := _FIRST_COLUMN + COLUMNS.index(name)):
            cells[column] = new or NO_TAG
    return "\t".join(cells)


def _with_tags(line: str, words: Iterable[tuple[str, Mapping[str, tuple[str, str]]]]) -> str:
    """A line of any format in which each word is followed by its tags."""
    pieces = []
    copied = position = 0
    for form, values in words:
        if (found := line.find(form, position)) >= 0:
            position = found + len(form)
        for old, new in values.values():
            tag = re.compile(rf"(?<![^\s/_,;\"|<=]){re.escape(old or NO_TAG)}(?![^\s,;\"|>])")
            if match := tag.search(line, position):
                pieces += [line[copied : match.start()], new or NO_TAG]
                copied = position = match.end()
    return "".join(pieces) + line[copied:]


def _is_same(copy: Corpus, corpus: Corpus, changed_layers: Iterable[str]) -> bool:
    """Whether the copy has the words and the tags of the corpus."""
    if copy.forms.tolist() != corpus.forms.tolist():
        return False
    if copy.tag_layer != corpus.tag_layer:  # When its mistakes are corrected, XPOS may become UPOS.
        return copy.tags.tolist() == corpus.tags.tolist()
    names = {*changed_layers, *corpus.layers} - {"misc"}
    return not any(len(changed_words(copy, corpus, name)) for name in names)
