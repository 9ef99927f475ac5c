"""The texts in files and folders, each with the domain and language that its path gives."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path, PurePath

from baat.corpus import Corpus
from baat.errors import InputError, notes
from baat.formats import detection, folders
from baat.formats.bibles import ebible, paratext
from baat.formats.bitexts import read_bitext, sides
from baat.formats.bitexts.headers import is_pivot
from baat.formats.bitexts.languages import code_of
from baat.formats.reading import stream
from baat.formats.registry import Holds
from baat.messages import Message
from baat.storage import InputFile, PathLike
from baat.text import Tokeniser, has_letters

_CODE = re.compile(
    r"(?!(?:txt|tsv|csv|xml|dev|src|tgt|raw|all|new|old|doc)$)[a-z]{2,3}(-[A-Z]\w+)?"
)
_KNOWN_WORDS = 0.5
"""The share of a side's words that another text must have, to be in the same language."""
_BATCH = 20_000


def labelled_texts(
    paths: Sequence[PathLike],
    languages: Sequence[str] = (),
    tokeniser: Tokeniser | None = None,
    encoding: str | None = None,
) -> Iterator[tuple[str, str, Corpus]]:
    """(domain, language, batch of sentences).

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
    found, met = False, _Languages(languages, compare=len(files) > 1)
    unnamed = []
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
                if spoken in ("source", "target"):
                    unnamed.append((domain, spoken, batch))
                else:
                    yield domain, met.add(spoken, batch), batch
        except InputError as error:
            if len(files) == 1 or not folders.is_picture(file):
                raise
            notes.warning(Message("Left out {error}", error=error.located))
    for domain, side, batch in unnamed:
        yield domain, met.language_of(batch) or side, batch
    if not found:
        raise InputError("there is no text to count in here.", ", ".join(map(str, paths)))


class _Languages:
    """The languages met so far, so that one language is not counted under several names."""

    def __init__(self, given: Sequence[str], *, compare: bool) -> None:
        self.compare = compare
        self.words: dict[str, set[str]] = {name: set() for name in given}

    def add(self, name: str, batch: Corpus) -> str:
        """The name that this language had first: ``fr`` and ``French`` are one."""
        if not name or not self.compare:
            return name
        if self.words and name not in self.words and (code := code_of(name)):
            name = next((known for known in self.words if code_of(known) == code), name)
        self.words.setdefault(name, set()).update(batch.forms.values)
        return name

    def language_of(self, batch: Corpus) -> str | None:
        """For a side that has no name: the one language that has most of its words."""
        words = batch.forms.where(has_letters)
        shares = {
            name: batch.forms.where(known.__contains__)[words].sum() / max(words.sum(), 1)
            for name, known in self.words.items()
        }
        likely = [name for name, share in shares.items() if share > _KNOWN_WORDS]
        return likely[0] if len(likely) == 1 else None


def _files(paths: Sequence[PathLike], encoding: str | None) -> list[tuple[InputFile, list[str]]]:
    """Each file, with the folders that tell it from the others and its name up to a dot."""
    places = {Path(path).resolve(): path for path in paths}
    levels = zip(*(place.parts for place in places), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    found = []
    for place, path in places.items():
        file = InputFile.at(path, encoding)
        if folders.is_folder(file):
            for name, member in _members(file).items():
                found.append((member, [*place.parts[shared:], *name.split("/")]))
        else:
            found.append((file, [*place.parts[shared:-1], place.name]))
    return [(file, [*parts[:-1], parts[-1].partition(".")[0]]) for file, parts in found]


def _members(folder: InputFile) -> dict[str, InputFile]:
    """Its texts by their paths. A folder in it that holds a Bible is one text."""
    places: dict[str, dict[str, InputFile]] = defaultdict(dict)
    for name, file in folder.members.items():
        place, _, base = name.rpartition("/")
        places[place][base] = file
    found: dict[str, InputFile] = {}
    projects = [name.rpartition("/")[0] for name in paratext.find_settings(folder.members)]
    if not projects:
        folders.note_others(folder)
    for place, files in places.items():
        # The subfolders of a Paratext project hold drafts and copies.
        if any(place != top and f"{place}/".startswith(f"{top}/".lstrip("/")) for top in projects):
            continue
        part = folders.of_files(f"{folder.name}/{place}".rstrip("/"), files)
        if place in projects or any(name.endswith(ebible.REFERENCES) for name in files):
            found[f"{place}/{PurePath(part.name).name}".lstrip("/")] = part
        else:
            for base, file in folders.contents(part).texts.items():
                found[f"{place}/{base}".lstrip("/")] = file
    return found


def _texts(
    file: InputFile, language: str, languages: Sequence[str], tokeniser: Tokeniser
) -> Iterator[tuple[str, Corpus]]:
    if detection.holds(file) is not Holds.PAIRS:
        yield from ((language, batch) for batch in stream(file, tokeniser=tokeniser))
        return
    chosen = (languages[0], languages[1]) if len(languages) == 2 else None
    bitext = read_bitext(file, languages=chosen)
    names = sides.languages_in_name(file) or ("source", "target")
    for side, name, default in zip(
        (bitext.source, bitext.target), bitext.languages, names, strict=True
    ):
        for start in range(0, len(side), _BATCH):
            yield name or default, Corpus.from_lines(side[start : start + _BATCH], tokeniser)
