"""Finding the input files of each language by their names, and reading them for a worker."""

import mimetypes
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from baat.errors import InputError, notes
from baat.formats.bibles.ebible import VREF_FILE_NAME
from baat.formats.bitexts.languages import names_language
from baat.formats.folders import is_documentation
from baat.storage import InputFile, PathLike
from baat.storage.archives import is_ignored_file
from baat.storage.limits import MB

Files = dict[str, bytes]
"""The contents of files, by their relative paths with forward slashes."""

MAX_BYTES = 256 * MB  # The size limit of one language's Bible, and of its raw text.
_NOT_BIBLES = {"copyright", "vref"}
_MEDIA_SUFFIXES = {
    suffix
    for suffix, kind in mimetypes.MimeTypes().types_map[True].items()
    if kind.startswith(("audio/", "image/", "video/", "application/pdf"))
}


def find_bibles(folder: PathLike, excluded: Collection[Path] = ()) -> dict[str, Path]:
    """Return each file or subfolder, by its name without the extension.

    The paths in ``excluded`` are not Bibles, and are left out.
    """
    skipped = {path.resolve() for path in excluded}
    bibles: dict[str, Path] = {}
    for path in _list_folder(folder):
        if path.resolve() not in skipped:
            first = bibles.setdefault(_language_name(path).casefold(), path)
            if first != path:
                cause = f"{first.name} and {path.name} would give taggers of one name."
                raise InputError(f"{cause} Rename or remove one.", str(folder))
    if not bibles:
        raise InputError("there is no Bible here.", str(folder))
    return {_language_name(path): path for path in bibles.values()}


def by_language(folder: PathLike | None, names: Collection[str]) -> dict[str, list[Path]]:
    """Return for each language the files ``NAME.*`` and the files in the subfolder ``NAME``.

    Upper and lower case are the same. A Universal Dependencies folder is recognised by the language
    code at the start of its file names.
    """
    files: dict[str, list[Path]] = {}
    folded = {name.casefold(): name for name in names}
    for path in _list_folder(folder) if folder else ():
        parts = path.name.casefold().split(".")
        stems = (".".join(parts[:size]) for size in range(len(parts), 0, -1))
        longest_match = [folded[stem] for stem in stems if stem in folded][:1]
        for name in longest_match or _languages_of_treebank(path, names):
            files.setdefault(name, []).extend(_list_folder(path) if path.is_dir() else [path])
    if folder and not files:
        example = next(iter(names))
        raise InputError(f"nothing here is named after a Bible, like {example}.txt.", str(folder))
    if folder and len(files) < len(names):
        notes.info("%s has files for %d of the %d languages.", folder, len(files), len(names))
    return files


def _languages_of_treebank(path: Path, names: Collection[str]) -> list[str]:
    """Return the languages that a Universal Dependencies folder is for."""
    codes = {file.name.partition("_")[0] for file in path.glob("*_*-ud-*.conllu")}
    return [name for name in names if any(names_language(name, code) for code in codes)]


def test_part(gold: Sequence[Path]) -> Sequence[Path]:
    """Return only the test files if the gold is split, as is done for published figures."""
    tests = [path for path in gold if "test" in path.name.lower().replace("-", ".").split(".")]
    return tests or gold


def bible_files(path: Path) -> Files:
    """Read a Bible, together with its list of verse references if it is in eBible format."""
    paths = [path]
    references = path.with_name(VREF_FILE_NAME)
    if InputFile.at(path).suffix == ".txt" and references.is_file():
        paths.append(references)
    return read_files({f"bible/{file.name}": file for file in paths})


def read_files(inputs: Mapping[str, Path]) -> Files:
    """Read the bytes of files, which are given by the relative paths that they will have.

    For a folder, all its files are read except sound, pictures, video and PDF.
    """
    paths: dict[str, Path] = {}
    for relative_path, path in inputs.items():
        if path.is_dir():
            members = InputFile.at(path).members
            text_files = [
                name for name, file in members.items() if file.suffix not in _MEDIA_SUFFIXES
            ]
            if not text_files:
                raise InputError("there is no text in this folder.", path.name)
            paths |= {f"{relative_path}/{name}": path / name for name in text_files}
        else:
            paths[relative_path] = path
    if sum(path.stat().st_size for path in paths.values()) > MAX_BYTES:
        name = next(iter(inputs.values())).name
        raise InputError(f"a batch takes at most {MAX_BYTES // MB} MB for a language.", name)
    return {relative_path: path.read_bytes() for relative_path, path in paths.items()}


def _list_folder(folder: PathLike) -> list[Path]:
    """Return the entries of a folder in order, without system files and licence notices."""
    if not Path(folder).is_dir():
        raise InputError("this is not a folder.", str(folder))
    return [
        path
        for path in sorted(Path(folder).iterdir(), key=lambda path: path.name)
        if not (
            is_ignored_file(path.name)
            or is_documentation(path.name)
            or _language_name(path).lower() in _NOT_BIBLES
        )
    ]


def _language_name(path: Path) -> str:
    if path.is_dir():
        return path.name
    return Path(path.stem if path.suffix.lower() == ".gz" else path.name).stem
