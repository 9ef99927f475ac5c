"""The texts in files and folders, each with the domain and language that its path gives."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path, PurePath

from baat.corpus import Corpus
from baat.errors import InputError, notes
from baat.formats.bitexts import holds_pairs, read_bitext
from baat.formats.bitexts.headers import is_pivot
from baat.formats.reading import is_aside, stream
from baat.storage import InputFile, PathLike
from baat.text import Tokeniser

_CODE = re.compile(
    r"(?!(?:txt|tsv|csv|xml|dev|src|tgt|raw|all|new|old|doc)$)[a-z]{2,3}(-[A-Z]\w+)?"
)
_CODES = re.compile(r"(?<![^\W_])([a-z]{2,3})[-_]([a-z]{2,3})(?![^\W_])")
_BATCH = 20_000


def labelled_texts(
    paths: Sequence[PathLike],
    languages: Sequence[str] = (),
    tokeniser: Tokeniser | None = None,
    encoding: str | None = None,
) -> Iterator[tuple[str, str, Corpus]]:
    """(domain, language, batch of sentences). A bad file among several is reported and skipped.

    A name is a language if it is among ``languages``, if it stands beside a widely used language,
    or if it and all its neighbours look like codes. The first other folder is the domain.
    """
    files = _files(paths, encoding)
    neighbours = defaultdict(set)
    for _, parts in files:
        for depth, name in enumerate(parts):
            neighbours[depth, depth + 1 == len(parts)].add(name)
    named = {it: any(map(is_pivot, names)) for it, names in neighbours.items()}
    coded = {it: all(map(_CODE.fullmatch, names)) for it, names in neighbours.items()}
    wanted = {language.casefold() for language in languages}
    found = False
    for file, parts in files:
        levels = [(depth, depth + 1 == len(parts)) for depth in range(len(parts))]
        *_, last = pieces = re.split(r"[._]", PurePath(file.name).name.removesuffix(".gz"))
        candidates = [
            *(name for name in (*parts, *pieces) if name.casefold() in wanted),
            *(name for name, level in zip(parts, levels, strict=True) if named[level]),
            *(name for name, level in zip(parts, levels, strict=True) if coded[level]),
            *(name for name in pieces[1:-1] if _CODE.fullmatch(name)),
            *([last] if len(last) == 2 and last != "md" else []),
            *(languages if len(languages) == 1 else []),
        ]
        language = next(iter(candidates), "")
        domain = next((name for name in parts[:-1] if name != language), "")
        try:
            for spoken, batch in _texts(file, language, languages, tokeniser or Tokeniser()):
                found = True
                yield domain, spoken, batch
        except InputError as error:
            if len(files) == 1:
                raise
            notes.warning("Not counted: %s", error)
    if not found:
        raise InputError("there is no text to count in here.", ", ".join(map(str, paths)))


def _files(paths: Sequence[PathLike], encoding: str | None) -> list[tuple[InputFile, list[str]]]:
    """Each file, with the folders that tell it from the others and its name up to a dot."""
    places = {Path(path).resolve(): path for path in paths}
    levels = zip(*(place.parts for place in places), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    found = []
    for place, path in places.items():
        file = InputFile.at(path, encoding)
        if file.is_collection and (file.folder or file.suffix == ".zip"):
            for name, member in file.members.items():
                if not is_aside(name):
                    found.append((member, [*place.parts[shared:], *name.split("/")]))
        else:
            found.append((file, [*place.parts[shared:-1], place.name]))
    return [(file, [*parts[:-1], parts[-1].partition(".")[0]]) for file, parts in found]


def _texts(
    file: InputFile, language: str, languages: Sequence[str], tokeniser: Tokeniser
) -> Iterator[tuple[str, Corpus]]:
    if not holds_pairs(file):
        yield from ((language, batch) for batch in stream(file, tokeniser=tokeniser))
        return
    chosen = (languages[0], languages[1]) if len(languages) == 2 else None
    bitext = read_bitext(file, languages=chosen)
    codes = _CODES.search(PurePath(file.name).name)
    names = codes.groups() if codes else ("source", "target")
    for side, name, default in zip(
        (bitext.source, bitext.target), bitext.languages, names, strict=True
    ):
        for start in range(0, len(side), _BATCH):
            yield name or default, Corpus.from_lines(side[start : start + _BATCH], tokeniser)
