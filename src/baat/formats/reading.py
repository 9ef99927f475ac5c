"""Finding a file's format, and reading it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from difflib import get_close_matches
from pathlib import PurePosixPath

import numpy as np

from baat.corpus import UPOS, Corpus
from baat.errors import InputError, notes
from baat.formats import columns, conllu, plain, vertical
from baat.formats.inline import SLASH, UNDERSCORE
from baat.storage import InputFile, PathLike
from baat.text import Tokeniser

_TAGGED: dict[str, Callable[[InputFile], Iterator[Corpus]]] = {
    "conllu": conllu.read,
    "columns": columns.read,
    "vertical": vertical.read,
    "slash": SLASH.read,
    "underscore": UNDERSCORE.read,
}
_DOCUMENTS = {
    "a PDF": re.compile(rb"%PDF-"),
    "an RTF document": re.compile(rb"\{\\rtf"),
    "an old Word or Excel file": re.compile(rb"\xd0\xcf\x11\xe0"),
    "XML or HTML": re.compile(rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:\?xml|!doctype|html)"),
}
_PACKAGES = {"[Content_Types].xml": "a document", "mimetype": "a document", "baat.json": "a model"}
_ASIDES = re.compile(r"(?i)readme|licen[cs]e|copying|contributing|changelog")


def read(
    path: PathLike,
    *,
    format: str | None = None,
    encoding: str | None = None,
    tokeniser: Tokeniser | None = None,
) -> Corpus:
    """The text, tagged text or Bible in a file, folder or zip. ``-`` is standard input."""
    batches = stream(path, format=format, encoding=encoding, tokeniser=tokeniser)
    return _whole(list(batches), path)


def stream(
    path: PathLike,
    *,
    format: str | None = None,
    encoding: str | None = None,
    tokeniser: Tokeniser | None = None,
) -> Iterator[Corpus]:
    """What ``read`` gives, in batches of sentences. Text and CoNLL-U are never held whole."""
    return _stream(InputFile.at(path, encoding), format, tokeniser or Tokeniser(), gold=False)


def read_gold(path: PathLike, *, format: str | None = None, encoding: str | None = None) -> Corpus:
    """As ``read``, for a file in which every word must have a tag."""
    batches = list(_stream(InputFile.at(path, encoding), format, Tokeniser(), gold=True))
    corpus = _whole(batches, path)
    for batch in batches:
        _check_tags(batch, corpus.tag_layer)
    return corpus


def _whole(batches: list[Corpus], path: PathLike) -> Corpus:
    corpus = Corpus.concatenate(batches)
    one_file = all(batch.name == corpus.name for batch in batches)
    return corpus if one_file else replace(corpus, name=InputFile.at(path).name)


def _stream(
    file: InputFile, format: str | None, tokeniser: Tokeniser, *, gold: bool
) -> Iterator[Corpus]:
    if format is None and tokeniser.pretokenized:
        format = "tokens"
    empty = True
    for batch in _batches(file, format, tokeniser, gold=gold):
        if batch.size:
            empty = False
            yield batch
    if empty:
        raise file.error(
            "there are no words in this file."
            if file.folder is None
            else "there are no words in this folder."
        )


def _batches(
    file: InputFile, format: str | None, tokeniser: Tokeniser, *, gold: bool, nested: bool = False
) -> Iterator[Corpus]:
    if file.folder is None and not file.head:
        if nested:
            return
        raise file.error("this file is empty.")
    if format is None and not nested:
        pass  # BIBLES
    if file.is_collection:
        for member in _members(file, nested=nested):
            yield from _batches(member, format, tokeniser, gold=gold, nested=True)
        return
    format = format or _text_format(file, gold=gold)
    if format in _TAGGED:
        batches = _TAGGED[format](file)
    else:
        batches = plain.read(file, replace(tokeniser, pretokenized=format == "tokens"))
    for batch in batches:
        if gold and batch.size and not batch.has(batch.tag_layer):
            forms = "CoNLL-U, a word and its tag on each line, word/TAG or word_TAG"
            raise file.error(f"no tags were found here. Tagged text may be {forms}.")
        yield replace(batch, name=file.name)


def _members(file: InputFile, *, nested: bool) -> list[InputFile]:
    if nested:
        raise file.error("this is a zip inside a folder or a zip. Unpack it first.")
    for name, kind in _PACKAGES.items():
        if name in file.members:
            raise _not_text(file, kind)
    members = file.members.items()
    return [member for name, member in members if not _ASIDES.fullmatch(PurePosixPath(name).stem)]


def _not_text(file: InputFile, kind: str) -> InputError:
    return file.error(f"this is {kind}. Give plain text, tagged text or a Bible.")


def _text_format(file: InputFile, *, gold: bool) -> str:
    document = next((kind for kind, start in _DOCUMENTS.items() if start.match(file.head)), None)
    if document and "XML" not in document:
        raise _not_text(file, document)
    preview = file.preview()
    if conllu.matches(preview):
        return "conllu"
    if vertical.matches(preview):
        return "vertical"
    if document:
        raise _not_text(file, document)
    # Where tags are known to be there, a second look accepts those that look like words.
    for expected in [False, True] if gold else [False]:
        for name, kind in ("columns", columns), ("slash", SLASH), ("underscore", UNDERSCORE):
            if kind.matches(preview, expected=expected):
                return name
    return "conllu" if file.suffix == ".conllu" else "text"


def _check_tags(corpus: Corpus, layer: str) -> None:
    def place(word: int) -> tuple[str, int | None]:
        return corpus.name, None if corpus.lines is None else int(corpus.lines[word])

    if not corpus.has(layer):
        raise InputError("this file's tags are not of the same kind as the others'.", corpus.name)
    tags = corpus.layer(layer)
    if len(missing := np.flatnonzero(~tags.where(bool))):
        others = f" Nor have {len(missing) - 1:,} more words." if len(missing) > 1 else ""
        raise InputError(f"{corpus.forms[missing[0]]!r} has no tag.{others}", *place(missing[0]))
    if layer == "upos" and len(slips := np.flatnonzero(~tags.where(UPOS.__contains__))):
        tag = tags[slips[0]]
        advice = "".join(
            f" Did you mean {it}?" for it in get_close_matches(tag.upper(), UPOS, 1, 0.5)
        )
        notes.warning(
            "%s", InputError(f"{tag!r} is not a universal tag.{advice}", *place(slips[0]))
        )
