"""Reading sentence pairs from one file, from two, or from a folder or zip."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, compress

from baat.corpus.bitext import Bitext, Languages
from baat.errors import InputError
from baat.formats import detection, documents, folders, reading, registry, tables
from baat.formats.bitexts import bilingual, column_order, table, translated, verses
from baat.formats.bitexts.languages import names_language
from baat.formats.bitexts.units import SOURCE, Unit, to_bitext
from baat.formats.registry import ContentType
from baat.messages import Message, Technical
from baat.storage import InputFile, PathLike

_FORMATS_ADVICE = Message(
    "Give two files of a sentence a line, TSV, CSV, XLSX, TMX, XLIFF or JSON Lines."
)
_LANGUAGE_EXTENSION = re.compile(r"\.(?!txt|tsv|csv|src|tgt|trg|tok|raw|out|ref|md)([a-z]{2,3})")


def read_bitext(
    path: PathLike | InputFile,
    other: PathLike | InputFile | None = None,
    *,
    languages: Languages | None = None,
    encoding: str | None = None,
    blanks: bool = False,
) -> Bitext:
    """Read sentence pairs from one file, or from two that match line by line or verse by verse.

    Args:
        path: A table, a TMX, XLIFF or JSON Lines file, or a folder or zip of them.
            With ``other``, a text of one sentence a line, or a Bible.
        other: The translation of ``path``.
        languages: Two codes, such as ``("fr", "wo")``. They choose two of the file's languages,
            or name them if the file does not.
        encoding: As for baat.read.
        blanks: A blank line gives an empty pair, so that pair ``i`` is on line ``i + 1``.

    Returns:
        A ``Bitext``.

    Example:
        >>> pairs = baat.read_bitext("french.txt", "wolof.txt", languages=("fr", "wo"))
        >>> len(pairs), pairs.languages
        (120, ('fr', 'wo'))
    """
    if path == other == "-":
        raise InputError("only one of the two texts can come from standard input.")
    file = folders.open_input(path, encoding)
    if other is not None:
        bitext = _read_two_files(
            file, folders.open_input(other, encoding), languages, blanks=blanks
        )
    elif folders.is_folder(file):
        bitext = _read_folder(file, languages, blanks=blanks)
    else:
        bitext = to_bitext(_read_units(file, languages, blanks=blanks), file, languages)
    if blanks:
        return bitext
    return bitext.select(
        index for index, pair in enumerate(bitext) if (pair.source + pair.target).strip()
    )


def read_bilingual(path: PathLike, encoding: str | None = None) -> tuple[list[str], list[str]]:
    """Return the paragraphs in each language of one document. They need not match one to one."""
    file = folders.open_input(path, encoding)
    if detection.holds(file) is not ContentType.TEXT or folders.is_folder(file):
        pairs = read_bitext(file)
        return list(filter(str.strip, pairs.source)), list(filter(str.strip, pairs.target))
    if not (clustered := bilingual.by_language(documents.as_text(file, "\n"))):
        raise file.error(
            "this is not a table in two languages, and its paragraphs do not alternate between "
            "two. Give its translation after it."
        )
    _, paragraphs, is_second_language = clustered
    return list(compress(paragraphs, ~is_second_language)), list(
        compress(paragraphs, is_second_language)
    )


def _read_units(file: InputFile, languages: Languages | None, *, blanks: bool) -> Iterable[Unit]:
    format = detection.detect(file) if detection.holds(file) else None
    if format and (format.holds is ContentType.INTERLINEAR or format.name == "conllu"):
        return translated.read(file, format.name)
    if format and format.holds is ContentType.PAIRS:
        return format.reader(file, languages, blanks)
    if format and format.holds is ContentType.TEXT:
        text = documents.as_text(file, "\n")
        if "\t" not in text.preview() and (units := bilingual.alternating(text)):
            return units
    is_bible = format and format.holds is ContentType.VERSES
    if format and is_bible and format is not registry.get("tsv", ContentType.VERSES):
        raise file.error("these verses are in one language. Give their translation after them.")
    # A table that is too short or too irregular to be recognised gets the reader's own errors.
    if tables.is_workbook(file) or _is_plain_text(file):
        return table.read(file, languages, blanks=blanks)
    raise file.error(Message("there are no sentence pairs in here.") + _FORMATS_ADVICE)


def _read_folder(folder: InputFile, languages: Languages | None, *, blanks: bool) -> Bitext:
    """Read the pairs of all files in a folder.

    Two files with names such as train.fr and train.wo are read as the two sides of one bitext.
    """
    if detection.holds(folder) is ContentType.VERSES:
        raise folder.error("these verses are in one language. Give their translation after them.")
    files = list(folders.texts_of(folder).values())
    if len(files) == 2 and all(codes := _languages_in_extensions(files)):
        if languages and (codes[0] == languages[1] or names_language(codes[0], languages[1])):
            files.reverse()
        return _read_two_files(files[0], files[1], languages, blanks=blanks)
    if not files:
        raise folder.error(Message("there are no sentence pairs in here.") + _FORMATS_ADVICE)
    parts, is_named = [], []
    for file in files:
        units = list(_read_units(file, languages, blanks=blanks))
        parts.append(to_bitext(units, file, languages))
        is_named.append(SOURCE not in units[0].texts)
    folder_languages = next((part.languages for part in parts if all(part.languages)), ("", ""))
    parts = [in_language_order(part, folder_languages) for part in parts]
    _check_order(parts, is_named)
    pairs = list(chain.from_iterable(parts))
    source, target, confidence, references = map(list, zip(*pairs, strict=True))
    return Bitext(
        source,
        target,
        folder_languages,
        confidence if any(value is not None for value in confidence) else None,
        folder.name,
        references=references if any(references) else None,
    )


def _check_order(parts: Sequence[Bitext], is_named: Sequence[bool]) -> None:
    """Refuse a file that does not name its languages, if it has them in the opposite order."""
    reference = max(list(compress(parts, is_named)) or parts, key=len)
    unnamed = (part for part, named in zip(parts, is_named, strict=True) if not named)
    if reversed_part := column_order.first_reversed(reference, unnamed):
        cause = Message(
            "this seems to have its languages in another order than {other}. "
            "Give each file a first row that names the language of each column.",
            other=reference.name,
        )
        raise InputError(cause, reversed_part.name)


def in_language_order(bitext: Bitext, languages: Languages) -> Bitext:
    """Swap the sides if that puts the languages in this order. Unnamed sides are not swapped."""

    def match_languages(names: Sequence[str]) -> bool:
        return all(
            not name or name == language or names_language(name, language)
            for name, language in zip(names, languages, strict=True)
        )

    if not all(languages) or match_languages(bitext.languages):
        return bitext
    if match_languages(bitext.languages[::-1]):
        return replace(bitext, source=bitext.target, target=bitext.source)
    cause = Message(
        "these pairs are in {found}, but others in the folder are in {expected}.",
        found=bitext.languages,
        expected=languages,
    )
    raise InputError(cause, bitext.name)


def _languages_in_extensions(files: Sequence[InputFile]) -> Languages:
    """Return the languages of two files named like train.fr and train.wo, or two empty strings."""
    matches = [_LANGUAGE_EXTENSION.fullmatch(file.suffix) for file in files]
    source, target = (match[1] if match else "" for match in matches)
    known = {extension[1:] for format in registry.formats() for extension in format.extensions}
    if source and target and source != target and not known & {source, target}:
        return source, target
    return "", ""


def _is_plain_text(file: InputFile) -> bool:
    """Return whether a file is plain text.

    A sentence may begin with an XML tag, so a file counts as XML only if it begins with a
    declaration.
    """
    if file.is_collection or tables.is_workbook(file) or documents.format_of(file):
        return False
    return not re.match(rb"\W*<(?:\?xml|!DOCTYPE)", file.head[:200].replace(b"\0", b""))


def _read_two_files(
    source: InputFile, target: InputFile, languages: Languages | None, *, blanks: bool
) -> Bitext:
    """Pair two files verse by verse if both have verses, and otherwise line by line."""
    files = source, target
    verse_formats = [format for file in files if (format := verses.kind_of(file))]
    if len(verse_formats) == 2 and not (blanks and verse_formats == ["ebible", "ebible"]):
        bitext = verses.read(source, target, verse_formats)
    else:
        first, second = map(_read_sentences, files)
        if len(first) != len(second):  # Editors leave blank lines at the end.
            first, second = ("\n".join(side).rstrip("\n").split("\n") for side in (first, second))
        if len(first) != len(second):
            counts = Message(
                "{source} has {first:,} lines but {target} has {second:,}.",
                source=source.name,
                first=len(first),
                target=target.name,
                second=len(second),
            )
            advice = Technical(
                "Each line must be the translation of the same line in the other file; "
                "`baat.align_sentences` pairs whole documents.",
                elsewhere=Message(
                    "Each line must be the translation of the same line in the other file. "
                    "If they are whole documents, add them as documents and align them."
                ),
            )
            raise InputError(counts + advice)
        bitext = Bitext(first, second, lines=range(1, len(first) + 1))
    file_languages = ("", "") if verse_formats else _languages_in_extensions(files)
    return replace(
        bitext, languages=languages or file_languages, name=f"{source.name}, {target.name}"
    )


def _read_sentences(file: InputFile) -> list[str]:
    """Return the lines of a plain text, or the sentences of an annotated text."""
    if detection.is_annotated(file):
        return reading.read(file).texts()
    if not _is_plain_text(file):
        raise file.error("of two files, both must be in verses, or plain text, a sentence a line.")
    text = file.read_text()
    if not text.strip():
        raise file.error("this file is empty.")
    return text.removesuffix("\n").split("\n")
