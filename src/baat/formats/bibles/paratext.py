"""Paratext projects: USFM files whose names, encoding and versification ``Settings.xml`` gives."""

import io
from collections.abc import Mapping
from pathlib import PurePosixPath

from baat.corpus.verses import label
from baat.formats import xml
from baat.formats.bibles import ldml, usfm
from baat.formats.bibles.collect import Verse
from baat.formats.bibles.versification import to_english
from baat.messages import Message
from baat.storage import InputFile
from baat.text import Tokeniser

_ENGLISH = "4"
_ENCODINGS = {"65001": "utf_8", "1200": "utf_16", "28591": "latin_1"}
_SHORT_ENDING = "2CO 13:12 = 2CO 13:12-13\n2CO 13:13 = 2CO 13:14\n"


def find_settings(members: Mapping[str, InputFile]) -> list[str]:
    return [
        name
        for name, member in members.items()
        if name.lower().endswith(("settings.xml", ".ssf"))
        and xml.root_name(member) == "ScriptureText"
    ]


def with_its_letters(given: InputFile, tokeniser: Tokeniser | None = None) -> Tokeniser:
    """The tokeniser, with the letters that ``given`` declares if it is a Paratext project."""
    tokeniser = tokeniser or Tokeniser()
    members = given.members if given.is_collection else {}
    paths = {PurePosixPath(name): member for name, member in members.items()}
    languages = {path: member for path, member in paths.items() if path.suffix.lower() == ".ldml"}
    if not (languages and (projects := find_settings(members))):
        return tokeniser
    top = min(projects, key=lambda name: name.count("/"))
    beside = [path for path in languages if path.parent == PurePosixPath(top).parent]
    # The file of an earlier language code may remain. "wo:Latn::" has the file wo-Latn.ldml.
    code = xml.parse(members[top]).findtext("LanguageIsoCode") or ""
    stem = "-".join(filter(None, code.strip().lower().split(":")))
    for path in [path for path in beside if path.stem.lower() == stem] or beside:
        tokeniser = tokeniser.including(Tokeniser(letters=ldml.letters_in(languages[path])))
    return tokeniser


def read(members: Mapping[str, InputFile], settings_name: str) -> list[Verse]:
    settings = xml.parse(members[settings_name])
    encoding = _encoding(settings, members[settings_name])
    naming = settings.find("Naming")
    ending = settings.findtext("FileNamePostPart") if naming is None else naming.get("PostPart")
    # Subfolders hold drafts and copies, and other endings are backups.
    files = {
        PurePosixPath(name).name.lower(): member
        for name, member in members.items()
        if PurePosixPath(name).parent == PurePosixPath(settings_name).parent
    }
    books = [file for name, file in files.items() if name.endswith((ending or ".sfm").lower())]
    books = books or [file for name, file in files.items() if name.endswith((".sfm", ".usfm"))]
    verses = [verse for book in books for verse in usfm.read(_decoded_as(book, encoding))]
    declared = files["custom.vrs"].read_text() if "custom.vrs" in files else ""
    english = (settings.findtext("Versification") or _ENGLISH).strip() == _ENGLISH
    if not english and not any(label(verse.last) == "2CO 13:14" for verse in verses):
        declared = _SHORT_ENDING + declared
    return to_english(verses, declared)


def _encoding(settings: xml.Element, file: InputFile) -> str:
    page = (settings.findtext("Encoding") or "65001").strip()
    if not page.isdecimal():
        raise file.error(
            Message(
                "the project needs the converter {page!r}. Convert it to Unicode first.", page=page
            )
        )
    return _ENCODINGS.get(page, f"cp{page}")


def _decoded_as(file: InputFile, encoding: str) -> InputFile:
    return InputFile(file.name, lambda: io.BytesIO(file.read_bytes()), encoding)
