"""``Speller``: a spelling checker that is saved in the form that the file's name asks for."""

import io
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path

from iso639 import Lang, is_language

from baat.errors import InputError
from baat.formats.bitexts.languages import code_of, is_code
from baat.formats.bitexts.units import language_tag
from baat.messages import Message, Technical
from baat.sharing.speller import hunspell, keyman, libreoffice
from baat.sharing.speller.checker import Checker
from baat.storage import PathLike, atomic_write
from baat.storage.outputs import check_writable

EXTENSIONS = (".dic", ".oxt", ".kpj", ".zip")
_PRIVATE_USE = re.compile("q[a-t][a-z]", re.IGNORECASE)  # For a language that ISO 639 lacks.


class Speller(Checker):
    """A spelling checker. ``baat.speller`` makes one."""

    def save(self, path: PathLike) -> None:
        """Write Hunspell's files (.dic), an extension (.oxt), a Keyman project (.kpj) or a .zip."""
        path = Path(path)
        files = _files(self, path)
        # The files belong together, so none is replaced if one cannot be.
        for file in files:
            check_writable(path.with_name(file))
        for file, data in files.items():
            with atomic_write(path.with_name(file)) as stream:
                stream.write(data)


def _files(speller: Speller, path: Path) -> dict[str, bytes]:
    code = language_for(path, speller.language)
    name = _language_name(code)
    match path.suffix.lower():
        case ".dic":
            files = hunspell.files(speller, path.stem)
        case ".oxt":
            files = {path.name: _zipped(libreoffice.files(speller, code, name))}
        case ".kpj":
            files = keyman.files(speller, code, name, path.stem)
        case _:
            project = keyman.files(speller, code, name, "words")
            contents = hunspell.files(speller, code.replace("-", "_"))
            contents[f"{code}.oxt"] = _zipped(libreoffice.files(speller, code, name))
            contents |= {f"keyman/{file}": data for file, data in project.items()}
            files = {path.name: _zipped(contents)}
    return files


def language_for(path: PathLike, language: str | None) -> str:
    """Check an output's name, and return the language tag that it needs. A .dic needs none."""
    suffix = Path(path).suffix.lower()
    if suffix not in EXTENSIONS:
        message = Message("choose a name that ends in: {choices}.", choices=" ".join(EXTENSIONS))
        raise InputError(message, str(path))
    if suffix == ".dic":
        return ""
    if code := bcp47(language or ""):
        return code
    advice = Technical("Give it with `language=`, such as wo or wo-SN.")
    if language in ("source", "target"):
        advice = Technical(
            "Name the two sides and choose one: `languages=('fr', 'wo')` and `language='wo'`."
        )
    raise InputError(Message("this needs the code of the language.") + advice, str(path))


def bcp47(language: str) -> str | None:
    """The tag of a language's code or name: ``wol_sn`` gives ``wo-SN``. None if it is unknown."""
    first, *rest = language.replace("_", "-").split("-") if is_code(language) else [language]
    code = code_of(first) or (first.lower() if _PRIVATE_USE.fullmatch(first) else None)
    return code and language_tag("-".join([code, *rest]))


def _language_name(code: str) -> str:
    language = code.partition("-")[0]
    return str(Lang(language).name) if language and is_language(language) else code


def _zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)  # It has a fixed date, so the file is reproducible.
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
