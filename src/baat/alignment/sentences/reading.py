"""Reading documents, and the translations already known, for the sentence aligner."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from baat.corpus.beads import Bead
from baat.corpus.bitext import Bitext
from baat.errors import InputError, notes
from baat.formats import bibles, folders, read
from baat.formats.beads import read_beads
from baat.formats.bitexts.reading import read_bilingual
from baat.formats.reading import read_lines
from baat.formats.registry import ContentType, formats
from baat.progress import track
from baat.storage import InputFile, PathLike
from baat.text import Tokeniser, fold

_LANGUAGE_CODE = re.compile(r"[ ._-][a-z]{2,3}$")


class Document(NamedTuple):
    """A text and its translation."""

    name: str
    """The name that the two files share in their folders. It is empty if no folders were given."""
    source: list[str]
    target: list[str]


def read_documents(
    source: PathLike,
    target: PathLike | None,
    *,
    presplit: bool = False,
    encoding: str | None = None,
    tokeniser: Tokeniser | None = None,
) -> list[Document]:
    """Read two files, the files of the same name in two folders or zips, or one bilingual file.

    With ``presplit``, each line is taken as one sentence.
    """

    def sentences(path: InputFile) -> list[str]:
        if not presplit:
            return read(path, encoding=encoding, tokeniser=tokeniser).texts()
        lines = read_lines(path, encoding)
        if not any(map(str.strip, lines)):
            raise path.error("this file is empty.")
        return lines

    if target is None:
        sides = read_bilingual(source, encoding)
        if presplit:
            return [Document("", sides[0], sides[1])]
        return [
            Document(
                "", _split_sentences(sides[0], tokeniser), _split_sentences(sides[1], tokeniser)
            )
        ]
    if source == target == "-":
        raise InputError("only one of the two texts can come from standard input.")
    inputs = InputFile.at(source, encoding), InputFile.at(target, encoding)
    by_name = [_holds_documents(file) for file in inputs]
    if all(file.folder for file in inputs) and not any(map(bibles.detect, inputs)):
        by_name = [True, True]
    if not any(by_name):
        return [Document("", sentences(inputs[0]), sentences(inputs[1]))]
    if not all(map(folders.is_folder, inputs)):
        raise InputError(
            f"of {source} and {target} only one is a folder. Give two files or two folders."
        )
    documents = [
        Document(name, sentences(first), sentences(second))
        for name, first, second in track(_pair_files(*inputs), "Reading documents")
    ]
    if not documents:
        raise InputError(f"{source} and {target} have no readable documents of the same name.")
    return documents


def _holds_documents(file: InputFile) -> bool:
    """Whether this is a folder or zip of several texts. A Bible's books are one text."""
    several = folders.is_folder(file) and len(folders.contents(file).texts) > 1
    return several and not bibles.detect(file)


def _split_sentences(paragraphs: Sequence[str], tokeniser: Tokeniser | None) -> list[str]:
    text = InputFile.of("", "\n\n".join(paragraphs).encode(), "utf-8")
    return read(text, format="text", tokeniser=tokeniser).texts()


def beads_for(documents: Sequence[Document], path: PathLike) -> list[list[Bead]]:
    """Read the beads of each document: from one file, or from a folder with a file for each."""
    paths: list[PathLike] = [path]
    if documents[0].name:
        files = _files_by_name(InputFile.at(path)) if Path(path).is_dir() else {}
        for document in documents:
            if document.name not in files:
                raise InputError(
                    f"this must be a folder with beads for {document.name}.", str(path)
                )
        paths = [files[document.name][0].name for document in documents]
    return [
        read_beads(beads_path, (len(document.source), len(document.target)))
        for beads_path, document in zip(paths, documents, strict=True)
    ]


def _files_by_name(folder: InputFile) -> dict[str, list[InputFile]]:
    """A folder's files by their paths in it, in lower case and without extensions.

    Files that would then have the same name lose only their last extension.
    """
    members = folders.texts_of(folder)
    stems = {name: _without_last_extension(name) for name in members}
    short_names = {name: _without_document_extensions(stem) for name, stem in stems.items()}
    counts = Counter(short_names.values())
    files: dict[str, list[InputFile]] = {}
    for name, short in short_names.items():
        key = short if counts[short] == 1 else str(stems[name])
        files.setdefault(key, []).append(members[name])
    return files


def _without_last_extension(name: str) -> PurePosixPath:
    path = PurePosixPath(unicodedata.normalize("NFC", name).lower().removesuffix(".gz"))
    return path.with_suffix("")


def _without_document_extensions(path: PurePosixPath) -> str:
    """``baat.extract`` adds to a document's name, so ``story.pdf.ocr`` must give ``story``."""
    extensions = {".ocr"}.union(*(format.extensions for format in formats(ContentType.TEXT)))
    while path.suffix in extensions:
        path = path.with_suffix("")
    return str(path)


def _pair_files(source: InputFile, target: InputFile) -> list[tuple[str, InputFile, InputFile]]:
    """Pair the files of two folders by name, and warn of each file that cannot be paired."""
    named = _files_by_name(source), _files_by_name(target)
    groups: dict[str, tuple[list[InputFile], list[InputFile]]] = {}
    for side, files in enumerate(named):
        for name, paths in files.items():
            groups.setdefault(_shared_name(name, named, side), ([], []))[side].extend(paths)
    matches = []
    for name, (first, second) in sorted(groups.items()):
        if not first or not second:
            cause = "no translation found"
        elif len(first) > 1 or len(second) > 1:
            cause = "several files have this name"
        elif not first[0].head.strip() or not second[0].head.strip():
            cause = "one of these is empty"
        else:
            matches.append((name, first[0], second[0]))
            continue
        notes.warning("Skipped %s: %s.", ", ".join(file.name for file in first + second), cause)
    return matches


def _shared_name(name: str, named: Sequence[dict[str, list[InputFile]]], side: int) -> str:
    """Return a file's name without its language code, so that ``story-fr`` matches ``story-wo``.

    An ending counts as a language code only if most names in its folder have it. So ``story-one``
    does not match ``story-two``.
    """
    ending = _LANGUAGE_CODE.search(name)
    if not ending or name in named[1 - side]:
        return name
    is_language_code = 2 * sum(other.endswith(ending[0]) for other in named[side]) > len(
        named[side]
    )
    return name[: ending.start()] if is_language_code else name


def in_order_of_documents(known: Bitext, documents: Sequence[Document]) -> list[tuple[str, str]]:
    """Return the pairs of a dictionary or bitext with the documents' source language first.

    The columns are swapped if they then share more words with the documents.
    """

    def words(sentences: Iterable[str]) -> Counter[str]:
        return Counter(fold(" ".join(sentences).replace("\0", " ").split()))

    source = words(line for document in documents for line in document.source)
    target = words(line for document in documents for line in document.target)
    first = words(known.source)
    second = words(known.target)
    overlap = (first & source).total() + (second & target).total()
    swapped_overlap = (first & target).total() + (second & source).total()
    pairs = [pair for pair in zip(known.source, known.target, strict=True) if all(pair)]
    if swapped_overlap > overlap:
        return [(right, left) for left, right in pairs]
    return pairs
