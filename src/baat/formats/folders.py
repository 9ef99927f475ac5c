"""Folders and zips, opened the same way for every job. Each file in them is accounted for."""

import io
import re
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from baat.errors import notes
from baat.formats import registry, signatures
from baat.formats.tables.workbooks import is_workbook
from baat.messages import Message
from baat.storage import InputFile, PathLike

_PACKAGE_PARTS = {"[Content_Types].xml", "mimetype", "baat.json"}
_ASIDES = re.compile(r"(?i)readme|lisez.?moi|licen[cs]e|copying|contributing|changelog")
_NOT_TEXTS = re.compile(
    r"\.(wav|mp3|m4a|ogg|opus|flac|aac|wma|amr|mp4|m4v|mov|avi|mkv|webm|3gp|gif|ico|svg|ttf|otf"
    r"|woff2?|css|js|sty|vrs|ldml|pfsx|asc|sql|exe|dll|lnk|baat)"
)
_WIDE_MARKS = (b"\xff\xfe", b"\xfe\xff")


class Contents(NamedTuple):
    texts: dict[str, InputFile]
    """By their paths inside the folder."""
    others: list[str]
    """The names of clutter, READMEs, empty files, recordings and other files that are not texts."""


def opened(path: PathLike | InputFile, encoding: str | None = None) -> InputFile:
    """What a user gave. A folder or zip that holds one text stands for that text."""
    file = InputFile.at(path, encoding)
    if file.folder is None and not file.head:
        raise file.error("this file is empty.")
    if is_folder(file) and len((found := contents(file)).texts) == 1:
        (only,) = found.texts.values()
        if not is_folder(only):
            note_others(file)
            return only
    return file


def one_file(path: PathLike | InputFile, encoding: str | None = None) -> InputFile:
    """As ``opened``, for a job that reads exactly one file."""
    if is_folder(file := opened(path, encoding)):
        cause = Message(
            "this folder or zip holds {count:,} files that could be read. Give one file.",
            count=len(contents(file).texts),
        )
        raise file.error(cause)
    return file


def files_in(path: PathLike | InputFile, encoding: str | None = None) -> list[InputFile]:
    """The file itself, or the texts of a folder or zip."""
    file = InputFile.at(path, encoding)
    if not (files := list(texts_of(file).values()) if is_folder(file) else [file]):
        raise file.error("there are no texts in here.")
    return files


def of_files(name: str, files: dict[str, InputFile]) -> InputFile:
    """A folder that holds these files, such as one level of a zip."""
    folder = InputFile(name, io.BytesIO, folder=Path(name))
    folder.members = files
    return folder


def is_folder(file: InputFile) -> bool:
    """Whether this is a folder or a zip of files. Documents, workbooks and models are zips too."""
    if file.folder is not None:
        return True
    if not file.is_collection or _PACKAGE_PARTS & file.members.keys():
        return False
    return not is_workbook(file) and not signatures.format_of(file)


def is_aside(name: str) -> bool:
    """Whether a file in a folder is about the texts, and not one of them."""
    return bool(_ASIDES.fullmatch(PurePosixPath(name).stem))


def contents(folder: InputFile) -> Contents:
    texts = {name: file for name, file in folder.members.items() if _may_be_text(name, file)}
    return Contents(texts, [name for name in folder.members if name not in texts] + folder.clutter)


def texts_of(folder: InputFile) -> dict[str, InputFile]:
    """The files to read. A note counts the others."""
    found = contents(folder)
    for file in found.texts.values():
        if file.suffix not in signatures.SUFFIXES and is_folder(file):
            raise file.error("this is a zip inside a folder or zip. Unpack it.")
    note_others(folder)
    return found.texts


def is_picture(file: InputFile) -> bool:
    """A picture in a folder may be a scanned page, but also a photograph or a logo."""
    return signatures.format_of(file) == "scans"


def note_others(folder: InputFile) -> None:
    if (found := contents(folder)).others:
        notes.info(
            Message(
                "{folder}: files left out, as they are not texts: {count:,} ({names}).",
                folder=folder.name,
                count=len(found.others),
                names=found.others[:3] + (["…"] if len(found.others) > 3 else []),
            )
        )


def _may_be_text(name: str, file: InputFile) -> bool:
    if is_aside(name) or _NOT_TEXTS.fullmatch(file.suffix) or not file.head:
        return False
    if b"\0" not in file.head[:1024] or file.head.startswith(_WIDE_MARKS):
        return True
    # Binary data counts as a text if its name or content says so. It may be a damaged one.
    known = {extension for format in registry.formats() for extension in format.extensions}
    packed = re.fullmatch(r"\.(zip|7z|bz2|rar|tar|tgz|xz|zst|xls|ods)|", file.suffix)
    return bool(file.suffix in known or packed or file.is_collection or signatures.format_of(file))
