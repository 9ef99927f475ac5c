"""Finding the texts in files and folders, and the domain and language of each from its path."""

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
from baat.formats.registry import ContentType
from baat.messages import Message
from baat.storage import InputFile, PathLike
from baat.text import Tokeniser, has_letters

_LANGUAGE_CODE = re.compile(
    r"(?!(?:txt|tsv|csv|xml|dev|src|tgt|raw|all|new|old|doc)$)[a-z]{2,3}(-[A-Z]\w+)?"
)
"""A name that looks like a language code and is not a usual extension or folder name."""
_MIN_WORD_OVERLAP = 0.5
"""A side of a bitext is in a known language if more than this proportion of its words are."""
_BATCH_SENTENCES = 20_000


def labelled_texts(
    paths: Sequence[PathLike],
    languages: Sequence[str] = (),
    tokeniser: Tokeniser | None = None,
    encoding: str | None = None,
) -> Iterator[tuple[str, str, Corpus]]:
    """Yield the domain, the language and a batch of sentences for all the texts in ``paths``.

    A name in a path is a language if it is among ``languages``, if another name at the same level
    is a widely used language, or if all names at that level look like language codes. The first
    folder that is not the language is the domain.
    """
    files = _labelled_files(paths, languages, encoding, note_others=True)
    has_text = False
    vocabularies = _Vocabularies(languages, compare=len(files) > 1)
    unnamed_sides = []
    for file, domain, path_language in files:
        try:
            batches = _batches(file, path_language, languages, tokeniser or Tokeniser())
            for language, batch in batches:
                has_text = True
                if language in ("source", "target"):
                    unnamed_sides.append((domain, language, batch))
                else:
                    yield domain, vocabularies.add(language, batch), batch
        except InputError as error:
            if len(files) == 1 or not folders.is_picture(file):
                raise
            notes.warning(Message("Left out {error}", error=error.located))
    for domain, side, batch in unnamed_sides:
        yield domain, vocabularies.language_of(batch) or side, batch
    if not has_text:
        raise InputError("there is no text to count in here.", ", ".join(map(str, paths)))


def path_labels(
    paths: Sequence[PathLike], languages: Sequence[str] = (), encoding: str | None = None
) -> dict[str, tuple[str, str]]:
    """Map the name of each file to the domain and language that ``labelled_texts`` gives it."""
    labels = {}
    for file, domain, language in _labelled_files(paths, languages, encoding, note_others=False):
        for member in [file, *(file.members.values() if folders.is_folder(file) else ())]:
            labels[member.name] = domain, language
    return labels


def _labelled_files(
    paths: Sequence[PathLike], languages: Sequence[str], encoding: str | None, *, note_others: bool
) -> list[tuple[InputFile, str, str]]:
    """List each file with the domain and the language that its path gives."""
    files = _files(paths, encoding, note_others)
    names_by_level = defaultdict(set)
    for _, parts in files:
        for name, level in zip(parts, _levels(parts), strict=True):
            names_by_level[level].add(name)
    pivot_levels = {level for level, names in names_by_level.items() if any(map(is_pivot, names))}
    code_levels = {
        level
        for level, names in names_by_level.items()
        if all(map(_LANGUAGE_CODE.fullmatch, names))
    }
    labelled = []
    for file, parts in files:
        language = _language_in_path(file, parts, languages, pivot_levels, code_levels)
        domain = next((name for name in parts[:-1] if name != language), "")
        labelled.append((file, domain, language))
    return labelled


def _levels(parts: Sequence[str]) -> list[tuple[int, bool]]:
    """Return the level of each part of a path: its depth, and whether it is the file's name."""
    return [(depth, depth + 1 == len(parts)) for depth in range(len(parts))]


def _language_in_path(
    file: InputFile,
    parts: Sequence[str],
    languages: Sequence[str],
    pivot_levels: set[tuple[int, bool]],
    code_levels: set[tuple[int, bool]],
) -> str:
    """Return the language that a file's path gives, or "" if it gives none."""
    wanted = {language.casefold() for language in languages}
    names_and_levels = list(zip(parts, _levels(parts), strict=True))
    name_pieces = re.split(r"[._]", PurePath(file.name).name.removesuffix(".gz"))
    # The most reliable evidence comes first.
    candidates = [name for name in [*parts, *name_pieces] if name.casefold() in wanted]
    candidates += [name for name, level in names_and_levels if level in pivot_levels]
    candidates += [name for name, level in names_and_levels if level in code_levels]
    candidates += [name for name in name_pieces[1:-1] if _LANGUAGE_CODE.fullmatch(name)]
    extension = name_pieces[-1]
    if len(extension) == 2 and extension != "md":
        candidates.append(extension)
    if len(languages) == 1:
        candidates.append(languages[0])
    return candidates[0] if candidates else ""


class _Vocabularies:
    """The words of each language read so far, so that a language is not counted under two names.

    If ``compare`` is false, there is only one file and no words are stored.
    """

    def __init__(self, languages: Sequence[str], *, compare: bool) -> None:
        self.compare = compare
        self.words: dict[str, set[str]] = {name: set() for name in languages}

    def add(self, name: str, batch: Corpus) -> str:
        """Store the batch's words, and return the first name that was used for its language.

        For example, ``French`` becomes ``fr`` if an earlier text was called ``fr``.
        """
        if not name or not self.compare:
            return name
        if self.words and name not in self.words and (code := code_of(name)):
            name = next((known for known in self.words if code_of(known) == code), name)
        self.words.setdefault(name, set()).update(batch.forms.values)
        return name

    def language_of(self, batch: Corpus) -> str | None:
        """Return the language that has most of the batch's words, if exactly one does."""
        is_word = batch.forms.where(has_letters)
        overlaps = {
            name: batch.forms.where(known.__contains__)[is_word].sum() / max(is_word.sum(), 1)
            for name, known in self.words.items()
        }
        likely = [name for name, overlap in overlaps.items() if overlap > _MIN_WORD_OVERLAP]
        return likely[0] if len(likely) == 1 else None


def _files(
    paths: Sequence[PathLike], encoding: str | None, note_others: bool
) -> list[tuple[InputFile, list[str]]]:
    """List each file with the parts of its path.

    The folders that all paths have in common are left out, and the file's name ends at its first
    dot.
    """
    resolved_paths = {Path(path).resolve(): path for path in paths}
    levels = zip(*(resolved.parts for resolved in resolved_paths), strict=False)
    common_depth = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    files = []
    for resolved, path in resolved_paths.items():
        file = InputFile.at(path, encoding)
        if folders.is_folder(file):
            for name, member in _texts_in_folder(file, note_others).items():
                files.append((member, [*resolved.parts[common_depth:], *name.split("/")]))
        else:
            files.append((file, [*resolved.parts[common_depth:-1], resolved.name]))
    return [(file, [*parts[:-1], parts[-1].partition(".")[0]]) for file, parts in files]


def _texts_in_folder(folder: InputFile, note_others: bool) -> dict[str, InputFile]:
    """Return a folder's texts by their paths. A subfolder that holds a Bible counts as one text."""
    subfolders: dict[str, dict[str, InputFile]] = defaultdict(dict)
    for name, file in folder.members.items():
        subfolder, _, base = name.rpartition("/")
        subfolders[subfolder][base] = file
    texts: dict[str, InputFile] = {}
    projects = [name.rpartition("/")[0] for name in paratext.find_settings(folder.members)]
    if note_others and not projects:
        folders.note_others(folder)
    for subfolder, files in subfolders.items():
        # The subfolders of a Paratext project hold drafts and copies.
        if any(
            subfolder != top and f"{subfolder}/".startswith(f"{top}/".lstrip("/"))
            for top in projects
        ):
            continue
        part = folders.of_files(f"{folder.name}/{subfolder}".rstrip("/"), files)
        if subfolder in projects or any(name.endswith(ebible.VREF_FILE_NAME) for name in files):
            texts[f"{subfolder}/{PurePath(part.name).name}".lstrip("/")] = part
        else:
            for base, file in folders.contents(part).texts.items():
                texts[f"{subfolder}/{base}".lstrip("/")] = file
    return texts


def _batches(
    file: InputFile, language: str, languages: Sequence[str], tokeniser: Tokeniser
) -> Iterator[tuple[str, Corpus]]:
    """Yield the language and sentences of each batch. Sentence pairs give both their sides."""
    if detection.holds(file) is not ContentType.PAIRS:
        yield from ((language, batch) for batch in stream(file, tokeniser=tokeniser))
        return
    chosen = (languages[0], languages[1]) if len(languages) == 2 else None
    bitext = read_bitext(file, languages=chosen)
    names = sides.languages_in_name(file) or ("source", "target")
    for side, name, default in zip(
        (bitext.source, bitext.target), bitext.languages, names, strict=True
    ):
        for start in range(0, len(side), _BATCH_SENTENCES):
            yield (
                name or default,
                Corpus.from_lines(side[start : start + _BATCH_SENTENCES], tokeniser),
            )
