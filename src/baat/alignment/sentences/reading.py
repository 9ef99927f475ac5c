"""Reading documents, and the translations already known, for the sentence aligner."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from baat.corpus.beads import Bead
from baat.corpus.bitext import Bitext
from baat.errors import InputError, notes
from baat.formats import read
from baat.formats.beads import read_beads
from baat.progress import track
from baat.storage import InputFile, PathLike
from baat.text import Tokeniser, fold

_LANGUAGE_CODE = re.compile(r"[ ._-][a-z]{2,3}$")


class Document(NamedTuple):
    """A text and its translation."""

    name: str
    """What the two files are called in their folders. Empty for two files given by name."""
    source: list[str]
    target: list[str]


def read_documents(
    source: PathLike,
    target: PathLike,
    *,
    presplit: bool = False,
    encoding: str | None = None,
    tokeniser: Tokeniser | None = None,
) -> list[Document]:
    """Two files, or the files of the same name in two folders. A bad pair there is skipped."""

    def sentences(path: PathLike) -> list[str]:
        if not presplit:
            return read(path, encoding=encoding, tokeniser=tokeniser).texts()
        file = InputFile.at(path, encoding)
        if not (text := file.read_text()).strip():
            raise file.error("this file is empty.")
        return text.removesuffix("\n").split("\n")

    if source == target == "-":
        raise InputError("only one of the two texts can come from standard input.")
    if not Path(source).is_dir() and not Path(target).is_dir():
        return [Document("", sentences(source), sentences(target))]
    if not Path(source).is_dir() or not Path(target).is_dir():
        raise InputError(
            f"of {source} and {target} only one is a folder. Give two files or two folders."
        )
    documents = []
    for name, first, second in track(_matches(source, target), "Reading documents"):
        try:
            documents.append(Document(name, sentences(first), sentences(second)))
        except InputError as error:
            notes.warning("Skipped %s", error)
    if not documents:
        raise InputError(f"{source} and {target} have no readable documents of the same name.")
    return documents


def beads_for(documents: Sequence[Document], path: PathLike) -> list[list[Bead]]:
    """The beads in a file, or for two folders those in a third folder, by the documents' names."""
    paths: list[PathLike] = [path]
    if documents[0].name:
        files = _files_by_name(path) if Path(path).is_dir() else {}
        for document in documents:
            if document.name not in files:
                raise InputError(
                    f"this must be a folder with beads for {document.name}.", str(path)
                )
        paths = [files[document.name][0] for document in documents]
    return [
        read_beads(each, (len(document.source), len(document.target)))
        for each, document in zip(paths, documents, strict=True)
    ]


def _files_by_name(folder: PathLike) -> dict[str, list[str]]:
    """A folder's files by their paths in it, in lower case and without extensions."""
    files: dict[str, list[str]] = {}
    for name, member in InputFile.at(folder).members.items():
        bare = Path(unicodedata.normalize("NFC", name).lower().removesuffix(".gz")).with_suffix("")
        files.setdefault(bare.as_posix(), []).append(member.name)
    return files


def _matches(source: PathLike, target: PathLike) -> list[tuple[str, str, str]]:
    folders = _files_by_name(source), _files_by_name(target)
    groups: dict[str, tuple[list[str], list[str]]] = {}
    for side, files in enumerate(folders):
        for name, paths in files.items():
            groups.setdefault(_shared_name(name, folders, side), ([], []))[side].extend(paths)
    matches = []
    for name, (first, second) in sorted(groups.items()):
        if len(first) == len(second) == 1:
            matches.append((name, first[0], second[0]))
        else:
            cause = "several files have this name" if first and second else "no translation found"
            notes.warning("Skipped %s: %s.", ", ".join(first + second), cause)
    return matches


def _shared_name(name: str, folders: Sequence[dict[str, list[str]]], side: int) -> str:
    """``story-fr`` goes with ``story-wo``, but ``story-one`` not with ``story-two``.

    So an ending counts as a language code only if most names in its folder have it.
    """
    ending = _LANGUAGE_CODE.search(name)
    if not ending or name in folders[1 - side]:
        return name
    usual = 2 * sum(other.endswith(ending[0]) for other in folders[side]) > len(folders[side])
    return name[: ending.start()] if usual else name


def oriented(known: Bitext, documents: Sequence[Document]) -> list[tuple[str, str]]:
    """The pairs of a dictionary or bitext, turned round if it has the target language first."""

    def words(sentences: Iterable[str]) -> Counter[str]:
        return Counter(fold(" ".join(sentences).replace("\0", " ").split()))

    source = words(line for document in documents for line in document.source)
    target = words(line for document in documents for line in document.target)
    first, second = words(known.source), words(known.target)
    straight = (first & source).total() + (second & target).total()
    crossed = (first & target).total() + (second & source).total()
    columns = (known.source, known.target)[:: -1 if crossed > straight else 1]
    return [(ours, theirs) for ours, theirs in zip(*columns, strict=True) if ours and theirs]
