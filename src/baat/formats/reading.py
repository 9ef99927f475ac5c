"""Finding a file's format, and reading it."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import PurePosixPath

import numpy as np

from baat.corpus import Corpus, Tagset
from baat.corpus.tagset import place_of
from baat.errors import InputError, notes
from baat.formats import (
    bibles,
    columns,
    conllu,
    interlinear,
    plain,
    preannotated,
    sheet,
    tables,
    vertical,
    xml,
)
from baat.formats.documents import SUFFIXES, as_text, format_of
from baat.formats.identifiers import as_document, document_names
from baat.formats.inline import SLASH, UNDERSCORE
from baat.messages import ForCommands, Message
from baat.storage import InputFile, PathLike
from baat.text import Tokeniser

_TAGGED: dict[str, Callable[[InputFile], Iterator[Corpus]]] = {
    "conllu": conllu.read,
    "columns": columns.read,
    "table": sheet.read,
    "vertical": vertical.read,
    "slash": SLASH.read,
    "underscore": UNDERSCORE.read,
    "preannotated": preannotated.read,
}
_SHAPES = {"columns": columns.matches, "slash": SLASH.matches, "underscore": UNDERSCORE.matches}
FORMATS = (*_TAGGED, "text", "tokens", *bibles.FORMATS, *interlinear.FORMATS)

_MARKUP = re.compile(r"(?i)\s*<(?:\?xml|!doctype|html)")
_PACKAGES = {
    "[Content_Types].xml": Message("not a text"),
    "mimetype": Message("not a text"),
    "baat.json": Message("a model"),
}
_ASIDES = re.compile(r"(?i)readme|lisez.?moi|licen[cs]e|copying|contributing|changelog")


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
    path: PathLike | InputFile,
    *,
    format: str | None = None,
    encoding: str | None = None,
    tokeniser: Tokeniser | None = None,
) -> Iterator[Corpus]:
    """What ``read`` gives, in batches of sentences. Text and CoNLL-U are never held whole."""
    file = InputFile.at(path, encoding)
    return _stream(file, format, tokeniser or Tokeniser(), gold=False)


def read_gold(
    path: PathLike,
    *,
    format: str | None = None,
    encoding: str | None = None,
    tagset: Tagset | None = None,
    layer: str = "",
) -> Corpus:
    """As ``read``, for a file in which every word must have a tag, from ``tagset`` if given.

    If every word has a tag in ``layer``, the other columns may have gaps.
    """
    file = InputFile.at(path, encoding)
    batches = list(_stream(file, format, Tokeniser(), gold=True, complete=True))
    corpus = _whole(batches, path)
    if tagset or not corpus.layer(layer).where(bool).all():
        layer = tagset.layer_in(corpus) if tagset else corpus.tag_layer
    for part in by_file(batches):
        _check_tags(part, layer, tagset)
    return corpus


def read_tagged(path: PathLike, *, encoding: str | None = None) -> list[Corpus]:
    """Each file of tagged text apart, so that every word keeps its line. Some may lack a tag."""
    parts = list(by_file(_stream(InputFile.at(path, encoding), None, Tokeniser(), gold=True)))
    for part in parts:
        _check_tagged(part)
    return parts


def by_file(batches: Iterable[Corpus]) -> Iterator[Corpus]:
    """The batches of each file joined."""
    for _, parts in groupby(batches, lambda batch: batch.name):
        yield Corpus.concatenate(list(parts))


def _whole(batches: list[Corpus], path: PathLike) -> Corpus:
    corpus = Corpus.concatenate(batches)
    one_file = batches[0].name == batches[-1].name
    return corpus if one_file else replace(corpus, name=InputFile.at(path).name)


def _stream(
    file: InputFile, format: str | None, tokeniser: Tokeniser, *, gold: bool, complete: bool = False
) -> Iterator[Corpus]:
    format = {"tsv": "verses", "csv": "table", "xlsx": "table"}.get(format or "", format)
    if format not in (None, *FORMATS):
        raise InputError(
            Message(
                "cannot read {format!r}. Choose from: {choices}.", format=format, choices=FORMATS
            )
        )
    if file.folder is None and not file.head:
        raise file.error("this file is empty.")
    format = format or ("tokens" if tokeniser.pretokenized else None)
    parts: Iterable[InputFile] = [file]
    if _is_folder(file):
        for name in _PACKAGES.keys() & file.members.keys():
            raise _not_text(file, _PACKAGES[name])
        format = format or bibles.detect(file)
        parts = parts if format in bibles.FORMATS else _members(file)
    empty, documents = True, document_names(file, parts := list(parts))
    for part in parts:
        try:
            text = as_text(part, "\n\n" if format in (None, "text") and not gold else "\n")
        except InputError as error:
            if part is file or gold:
                raise
            notes.warning(Message("Left out {error}", error=error.located))
            continue
        is_prose = text is not part and not gold and not bibles.usfm.detect(text)
        found = format or ("text" if is_prose else detect(text, gold=gold))
        document = documents.get(part.name)
        for batch in _batches(text, found, tokeniser, complete):
            if batch.size:
                batch = as_document(batch, document) if document else batch
                empty, document = False, None
                yield replace(batch, name=part.name)
    if empty:
        raise file.error("there are no words in here.")


def _batches(
    file: InputFile, format: str, tokeniser: Tokeniser, complete: bool
) -> Iterable[Corpus]:
    if format in interlinear.FORMATS:
        return [interlinear.read(file, format, tokeniser, complete=complete)]
    if format in bibles.FORMATS:
        return [bibles.read_bible(file, format, tokeniser)]
    if format in _TAGGED:
        return _TAGGED[format](file)
    return plain.read(file, replace(tokeniser, pretokenized=format == "tokens"))


def _is_folder(file: InputFile) -> bool:
    return file.is_collection and not tables.is_workbook(file) and not format_of(file)


def is_aside(name: str) -> bool:
    """Whether a file in a folder is about the texts, and not one of them."""
    return bool(_ASIDES.fullmatch(PurePosixPath(name).stem))


def _members(folder: InputFile) -> Iterator[InputFile]:
    for name, member in folder.members.items():
        if not is_aside(name) and member.head:
            if member.suffix not in SUFFIXES and _is_folder(member):
                raise _not_text(member, Message("a zip"))
            yield member


def _not_text(file: InputFile, kind: Message) -> InputError:
    return file.error(Message("this is {kind}. Give a text, tagged text or a Bible.", kind=kind))


def detect(file: InputFile, *, gold: bool = False) -> str:
    if tables.is_workbook(file):
        return bibles.detect(file) or "table"
    if found := interlinear.detect(file):
        return found
    preview = file.preview()
    if conllu.matches(preview):
        return "conllu"
    if preannotated.matches(preview):
        return "preannotated"
    if bible := bibles.detect(file):
        return bible
    if vertical.matches(preview):
        return "vertical"
    if _MARKUP.match(preview):
        if xml.root_name(file) == "lift":
            advice = ForCommands(
                "`baat lexicon` converts it.", elsewhere=Message("Add it as a lexicon instead.")
            )
            raise file.error(Message("this is a LIFT dictionary, not a text.") + advice)
        raise _not_text(file, Message("XML"))
    if sheet.matches(file):
        return "table"
    # Where tags are known to be there, a second look accepts those that look like words.
    for expected in [False, True] if gold else [False]:
        for name, matches in _SHAPES.items():
            if matches(preview, expected=expected):
                return name
    return "conllu" if file.suffix == ".conllu" else "text"


def is_annotated(file: InputFile) -> bool:
    """Whether the format holds tags or glosses, so that the file's lines are not running text."""
    try:
        return detect(file) in (*_TAGGED, *interlinear.FORMATS)
    except InputError:
        return False


def _check_tagged(corpus: Corpus) -> None:
    if not corpus.has(corpus.tag_layer):
        raise InputError(
            "no tags were found. "
            "Tagged text may be CoNLL-U, a word and its tag on each line, word/TAG or word_TAG.",
            corpus.name,
        )


def _check_tags(corpus: Corpus, layer: str, tagset: Tagset | None) -> None:
    _check_tagged(corpus)
    if not corpus.has(layer):
        raise InputError("this file's tags are not of the same kind as the others'.", corpus.name)
    tags = corpus.layer(layer)
    if len(missing := np.flatnonzero(~tags.where(bool))):
        message = Message("{word!r} has no tag.", word=corpus.forms[missing[0]])
        if others := len(missing) - 1:
            message += Message("Nor have {count:,} more words.", count=others)
        raise InputError(message, *place_of(corpus, missing[0]))
    if tagset:
        tagset.check(corpus, layer)
    elif layer == "upos" and (slips := Tagset.built_in(layer).strays(corpus, layer)):
        tag, _, first = slips[0]
        message = Message("{tag!r} is not a universal tag.", tag=tag)
        message += Tagset.built_in(layer).advice(tag)
        notes.warning(InputError(message, *place_of(corpus, first)).located)
