"""Paratext projects: folders of USFM files with a ``Settings.xml``.

The settings give the names of the book files, their encoding and their versification.
"""

import io
from collections.abc import Mapping
from pathlib import PurePosixPath

from baat.corpus.verses import label
from baat.formats import xml
from baat.formats.bibles import ldml, usfm
from baat.formats.bibles.verses import Verse
from baat.formats.bibles.versification import to_english
from baat.messages import Message
from baat.storage import InputFile
from baat.text import Tokeniser

_ENGLISH_VERSIFICATION = "4"
_ENCODINGS = {"65001": "utf_8", "1200": "utf_16", "28591": "latin_1"}
_SHORT_2CO_MAPPING = "2CO 13:12 = 2CO 13:12-13\n2CO 13:13 = 2CO 13:14\n"
"""Maps 2 Corinthians 13 with 13 verses to the English numbering, which has 14."""


def find_settings(members: Mapping[str, InputFile]) -> list[str]:
    """Return the names of the Paratext settings files among the files of a folder or zip."""
    return [
        name
        for name, member in members.items()
        if name.lower().endswith(("settings.xml", ".ssf"))
        and xml.root_name(member) == "ScriptureText"
    ]


def add_project_letters(file: InputFile, tokeniser: Tokeniser | None = None) -> Tokeniser:
    """If ``file`` is a Paratext project, add the letters that it declares to the tokeniser."""
    tokeniser = tokeniser or Tokeniser()
    members = file.members if file.is_collection else {}
    paths = {PurePosixPath(name): member for name, member in members.items()}
    ldml_files = {path: member for path, member in paths.items() if path.suffix.lower() == ".ldml"}
    projects = find_settings(members) if ldml_files else []
    if not projects:
        return tokeniser
    settings_name = min(projects, key=lambda name: name.count("/"))
    in_project = [path for path in ldml_files if path.parent == PurePosixPath(settings_name).parent]
    # The folder may still have the file of an earlier language code, so the current code is
    # preferred. The code "wo:Latn::" has the file wo-Latn.ldml.
    code = xml.parse(members[settings_name]).findtext("LanguageIsoCode") or ""
    stem = "-".join(filter(None, code.strip().lower().split(":")))
    current = [path for path in in_project if path.stem.lower() == stem]
    for path in current or in_project:
        tokeniser = tokeniser.including(Tokeniser(letters=ldml.letters_in(ldml_files[path])))
    return tokeniser


def read(members: Mapping[str, InputFile], settings_name: str) -> list[Verse]:
    """Read the books of the project whose settings file is ``members[settings_name]``."""
    settings = xml.parse(members[settings_name])
    encoding = _encoding(settings, members[settings_name])
    naming = settings.find("Naming")
    ending = settings.findtext("FileNamePostPart") if naming is None else naming.get("PostPart")
    # Subfolders are skipped because they hold drafts and copies. Files with other endings are
    # backups.
    files = {
        PurePosixPath(name).name.lower(): member
        for name, member in members.items()
        if PurePosixPath(name).parent == PurePosixPath(settings_name).parent
    }
    books = [file for name, file in files.items() if name.endswith((ending or ".sfm").lower())]
    books = books or [file for name, file in files.items() if name.endswith((".sfm", ".usfm"))]
    verses = [verse for book in books for verse in usfm.read(_with_encoding(book, encoding))]
    mapping_table = files["custom.vrs"].read_text() if "custom.vrs" in files else ""
    is_english = (
        settings.findtext("Versification") or _ENGLISH_VERSIFICATION
    ).strip() == _ENGLISH_VERSIFICATION
    if not is_english and not any(label(verse.last) == "2CO 13:14" for verse in verses):
        mapping_table = _SHORT_2CO_MAPPING + mapping_table
    return to_english(verses, mapping_table)


def _encoding(settings: xml.Element, file: InputFile) -> str:
    """Return Python's name for the Windows code page that the settings give."""
    code_page = (settings.findtext("Encoding") or "65001").strip()
    if not code_page.isdecimal():
        raise file.error(
            Message(
                "the project needs the converter {page!r}. Convert it to Unicode first.",
                page=code_page,
            )
        )
    return _ENCODINGS.get(code_page, f"cp{code_page}")


def _with_encoding(file: InputFile, encoding: str) -> InputFile:
    return InputFile(file.name, lambda: io.BytesIO(file.read_bytes()), encoding)
