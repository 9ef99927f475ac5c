"""Finding each language's files by name, and reading them to be sent to a worker."""

import mimetypes
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from baat.errors import InputError, notes
from baat.formats.bibles.ebible import REFERENCES
from baat.formats.bitexts.languages import stands_for
from baat.formats.folders import is_aside
from baat.storage import InputFile, PathLike
from baat.storage.inputs import MB, is_clutter

Files = dict[str, bytes]
"""By relative path, with forward slashes."""

MAX_BYTES = 256 * MB  # For one language's Bible, or its raw text.
_BESIDE_BIBLES = {"copyright", "vref"}
_MEDIA = {
    suffix
    for suffix, kind in mimetypes.MimeTypes().types_map[True].items()
    if kind.startswith(("audio/", "image/", "video/", "application/pdf"))
}


def find_bibles(folder: PathLike, besides: Collection[Path] = ()) -> dict[str, Path]:
    """Each file or subfolder, under its name without the extension."""
    others = {path.resolve() for path in besides}
    found: dict[str, Path] = {}
    for path in _listed(folder):
        if path.resolve() not in others:
            rival = found.setdefault(_name(path).casefold(), path)
            if rival != path:
                cause = f"{rival.name} and {path.name} would give taggers of one name."
                raise InputError(f"{cause} Rename or remove one.", str(folder))
    if not found:
        raise InputError("there is no Bible here.", str(folder))
    return {_name(path): path for path in found.values()}


def by_language(folder: PathLike | None, names: Collection[str]) -> dict[str, list[Path]]:
    """For each name, the files ``NAME.*`` and those in the subfolder ``NAME``, in either case.

    A folder of Universal Dependencies is known by the language code that its files begin with.
    """
    found: dict[str, list[Path]] = {}
    folded = {name.casefold(): name for name in names}
    for path in _listed(folder) if folder else ():
        parts = path.name.casefold().split(".")
        stems = (".".join(parts[:size]) for size in range(len(parts), 0, -1))
        named = [folded[stem] for stem in stems if stem in folded][:1]
        for name in named or _languages_of_treebank(path, names):
            found.setdefault(name, []).extend(_listed(path) if path.is_dir() else [path])
    if folder and not found:
        example = next(iter(names))
        raise InputError(f"nothing here is named after a Bible, like {example}.txt.", str(folder))
    if folder and len(found) < len(names):
        notes.info("%s has files for %d of the %d languages.", folder, len(found), len(names))
    return found


def _languages_of_treebank(path: Path, names: Collection[str]) -> list[str]:
    codes = {file.name.partition("_")[0] for file in path.glob("*_*-ud-*.conllu")}
    return [name for name in names if any(stands_for(name, code) for code in codes)]


def test_part(gold: Sequence[Path]) -> Sequence[Path]:
    """Gold that comes in parts is scored on its test part, as published figures are."""
    tests = [it for it in gold if "test" in it.name.lower().replace("-", ".").split(".")]
    return tests or gold


def bible_files(path: Path) -> Files:
    listing = path.with_name(REFERENCES)
    beside = [listing] if InputFile.at(path).suffix == ".txt" and listing.is_file() else []
    return read_files({f"bible/{it.name}": it for it in [path, *beside]})


def read_files(places: Mapping[str, Path]) -> Files:
    """The bytes as they are on disk. A folder gives its files, without sound and pictures."""
    paths: dict[str, Path] = {}
    for place, path in places.items():
        if path.is_dir():
            members = InputFile.at(path).members
            kept = [name for name, file in members.items() if file.suffix not in _MEDIA]
            if not kept:
                raise InputError("there is no text in this folder.", path.name)
            paths |= {f"{place}/{name}": path / name for name in kept}
        else:
            paths[place] = path
    if sum(path.stat().st_size for path in paths.values()) > MAX_BYTES:
        name = next(iter(places.values())).name
        raise InputError(f"a batch takes at most {MAX_BYTES // MB} MB for a language.", name)
    return {place: path.read_bytes() for place, path in paths.items()}


def _listed(folder: PathLike) -> list[Path]:
    if not Path(folder).is_dir():
        raise InputError("this is not a folder.", str(folder))
    return [
        path
        for path in sorted(Path(folder).iterdir(), key=lambda path: path.name)
        if not (
            is_clutter(path.name) or is_aside(path.name) or _name(path).lower() in _BESIDE_BIBLES
        )
    ]


def _name(path: Path) -> str:
    if path.is_dir():
        return path.name
    return Path(path.stem if path.suffix.lower() == ".gz" else path.name).stem
