"""Opening the folders and zips that users give. Files that are left out are reported in a note."""

import io
import re
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from baat.errors import notes
from baat.formats import registry, signatures
from baat.formats.tables.workbooks import is_workbook
from baat.messages import Message
from baat.storage import InputFile, PathLike

_PACKAGE_PARTS = {"[Content_Types].xml", "mimetype", "baat.json"}
"""A zip with one of these files is a document, a workbook or a model, and not a folder."""
_DOCUMENTATION = re.compile(r"(?i)readme|lisez.?moi|licen[cs]e|copying|contributing|changelog")
_NON_TEXT_EXTENSIONS = re.compile(
    r"\.(wav|mp3|m4a|ogg|opus|flac|aac|wma|amr|mp4|m4v|mov|avi|mkv|webm|3gp|gif|ico|svg|ttf|otf"
    r"|woff2?|css|js|sty|vrs|ldml|pfsx|asc|sql|exe|dll|lnk|baat)"
)
MANIFEST = "baat-dataset.json"
"""A folder with this file is a data set that ``baat.publish`` wrote."""
CONLLU_FOLDER, JSON_FOLDER = "conllu", "data"
_UTF16_BYTE_ORDER_MARKS = (b"\xff\xfe", b"\xfe\xff")


class Contents(NamedTuple):
    """The files of a folder, divided into texts and other files."""

    texts: dict[str, InputFile]
    """The texts, by their paths inside the folder."""
    others: list[str]
    """The names of system files, READMEs, empty files, recordings and other non-texts."""


def open_input(path: PathLike | InputFile, encoding: str | None = None) -> InputFile:
    """Open a file, folder or zip. If a folder or zip holds just one text, return that text."""
    file = InputFile.at(path, encoding)
    if file.folder is None and not file.head:
        raise file.error("this file is empty.")
    if is_folder(file) and len(texts := contents(file).texts) == 1:
        (only_text,) = texts.values()
        if not is_folder(only_text):
            note_others(file)
            return only_text
    return file


def one_file(path: PathLike | InputFile, encoding: str | None = None) -> InputFile:
    """Open the one file that a job needs. A folder or zip with several texts is an error."""
    if is_folder(file := open_input(path, encoding)):
        cause = Message(
            "this folder or zip holds {count:,} files that could be read. Give one file.",
            count=len(contents(file).texts),
        )
        raise file.error(cause)
    return file


def files_in(path: PathLike | InputFile, encoding: str | None = None) -> list[InputFile]:
    """List the texts of a folder or zip. For any other file, list only that file."""
    file = InputFile.at(path, encoding)
    files = list(texts_of(file).values()) if is_folder(file) else [file]
    if not files:
        raise file.error("there are no texts in here.")
    return files


def of_files(name: str, files: dict[str, InputFile]) -> InputFile:
    """Make a folder in memory that holds these files, such as one subfolder of a zip."""
    folder = InputFile(name, io.BytesIO, folder=Path(name))
    folder.members = files
    return folder


def is_folder(file: InputFile) -> bool:
    """Return whether this is a folder or a zip of files.

    Documents, workbooks and models are also zips, but they do not count.
    """
    if file.folder is not None:
        return True
    if not file.is_collection or _PACKAGE_PARTS & file.members.keys():
        return False
    return not is_workbook(file) and not signatures.format_of(file)


def is_documentation(name: str) -> bool:
    """Return whether a file is documentation about the texts, such as a README or a licence."""
    return bool(_DOCUMENTATION.fullmatch(PurePosixPath(name).stem))


def contents(folder: InputFile) -> Contents:
    """Divide the files of a folder into texts and other files."""
    members = _without_dataset_extras(folder.members)
    texts = {name: file for name, file in members.items() if _may_be_text(name, file)}
    return Contents(texts, [name for name in members if name not in texts] + folder.ignored_files)


def _without_dataset_extras(members: Mapping[str, InputFile]) -> Mapping[str, InputFile]:
    """Keep only the splits of a published data set, and each of them in only one format."""
    for manifest in [name for name in members if PurePosixPath(name).name == MANIFEST]:
        root = manifest.removesuffix(MANIFEST)
        is_tagged = any(name.startswith(f"{root}{CONLLU_FOLDER}/") for name in members)
        splits = f"{root}{CONLLU_FOLDER if is_tagged else JSON_FOLDER}/"
        members = {
            name: file
            for name, file in members.items()
            if name.startswith(splits) or not name.startswith(root)
        }
    return members


def texts_of(folder: InputFile) -> dict[str, InputFile]:
    """Return the texts of a folder by their paths, and report the other files in a note."""
    texts = contents(folder).texts
    for file in texts.values():
        if file.suffix not in signatures.SUFFIXES and is_folder(file):
            raise file.error("this is a zip inside a folder or zip. Unpack it.")
    note_others(folder)
    return texts


def is_picture(file: InputFile) -> bool:
    """Return whether this is an image. It may be a scanned page, a photograph or a logo."""
    return signatures.format_of(file) == "scans"


def note_others(folder: InputFile) -> None:
    """Tell the user which files of a folder are left out because they are not texts."""
    if others := contents(folder).others:
        notes.info(
            Message(
                "{folder}: files left out, as they are not texts: {count:,} ({names}).",
                folder=folder.name,
                count=len(others),
                names=[*others[:3], "…"] if len(others) > 3 else others,
            )
        )


def _may_be_text(name: str, file: InputFile) -> bool:
    if is_documentation(name) or _NON_TEXT_EXTENSIONS.fullmatch(file.suffix) or not file.head:
        return False
    if b"\0" not in file.head[:1024] or file.head.startswith(_UTF16_BYTE_ORDER_MARKS):
        return True
    # Binary data is kept if its name or content suggests a text, so that a damaged text gives an
    # error and is not left out.
    known = {extension for format in registry.formats() for extension in format.extensions}
    is_archive = re.fullmatch(r"\.(zip|7z|bz2|rar|tar|tgz|xz|zst|xls|ods)|", file.suffix)
    return bool(
        file.suffix in known or is_archive or file.is_collection or signatures.format_of(file)
    )
