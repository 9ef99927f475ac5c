"""Reading sentence pairs from one file, from two, or from a folder or zip."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, compress

from baat.corpus.bitext import Bitext, Languages
from baat.errors import InputError
from baat.formats import detection, documents, folders, reading, registry, tables
from baat.formats.bitexts import bilingual, table, translated, verses
from baat.formats.bitexts.languages import stands_for
from baat.formats.bitexts.units import to_bitext
from baat.formats.registry import Holds
from baat.messages import Message, Technical
from baat.storage import InputFile, PathLike

_ACCEPTED = Message(
    "Give two files of a sentence a line, TSV, CSV, XLSX, TMX, XLIFF or JSON Lines."
)
_CODE = re.compile(r"\.(?!txt|tsv|csv|src|tgt|trg|tok|raw|out|ref|md)([a-z]{2,3})")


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
    file = folders.opened(path, encoding)
    if other is not None:
        bitext = _two_files(file, folders.opened(other, encoding), languages, blanks=blanks)
    elif folders.is_folder(file):
        bitext = _folder(file, languages, blanks=blanks)
    else:
        bitext = _one_file(file, languages, blanks=blanks)
    if blanks:
        return bitext
    return bitext.select(at for at, it in enumerate(bitext) if (it.source + it.target).strip())


def read_bilingual(path: PathLike, encoding: str | None = None) -> tuple[list[str], list[str]]:
    """The paragraphs in each language of one document, whether or not they match one to one."""
    file = folders.opened(path, encoding)
    if detection.holds(file) is not Holds.TEXT or folders.is_folder(file):
        pairs = read_bitext(file)
        return list(filter(str.strip, pairs.source)), list(filter(str.strip, pairs.target))
    if not (found := bilingual.by_language(documents.as_text(file, "\n"))):
        raise file.error(
            "this is not a table in two languages, and its paragraphs do not alternate between "
            "two. Give its translation after it."
        )
    _, paragraphs, second = found
    return list(compress(paragraphs, ~second)), list(compress(paragraphs, second))


def _one_file(file: InputFile, languages: Languages | None, *, blanks: bool) -> Bitext:
    format = detection.detect(file) if detection.holds(file) else None
    if format and (format.holds is Holds.INTERLINEAR or format.name == "conllu"):
        return to_bitext(translated.read(file, format.name), file, languages)
    if format and format.holds is Holds.PAIRS:
        return to_bitext(format.reader(file, languages, blanks), file, languages)
    if format and format.holds is Holds.TEXT:
        text = documents.as_text(file, "\n")
        if "\t" not in text.preview() and (units := bilingual.alternating(text)):
            return to_bitext(units, file, languages)
    is_bible = format and format.holds is Holds.VERSES
    if format and is_bible and format is not registry.get("tsv", Holds.VERSES):
        raise file.error("these verses are in one language. Give their translation after them.")
    # A table that is too short or too irregular to be recognised gets the reader's own errors.
    if tables.is_workbook(file) or _is_text(file):
        return to_bitext(table.read(file, languages, blanks=blanks), file, languages)
    raise file.error(Message("there are no sentence pairs in here.") + _ACCEPTED)


def _folder(folder: InputFile, languages: Languages | None, *, blanks: bool) -> Bitext:
    """The pairs of all its files, or its two files if they are named as train.fr and train.wo."""
    if detection.holds(folder) is Holds.VERSES:
        raise folder.error("these verses are in one language. Give their translation after them.")
    files = list(folders.texts_of(folder).values())
    if len(files) == 2 and all(codes := _codes(files)):
        if languages and (codes[0] == languages[1] or stands_for(codes[0], languages[1])):
            files.reverse()
        return _two_files(files[0], files[1], languages, blanks=blanks)
    if not files:
        raise folder.error(Message("there are no sentence pairs in here.") + _ACCEPTED)
    parts = [_one_file(file, languages, blanks=blanks) for file in files]
    named = next((part.languages for part in parts if all(part.languages)), ("", ""))
    pairs = list(chain.from_iterable(_in_order(part, named) for part in parts))
    source, target, confidence, references = map(list, zip(*pairs, strict=True))
    return Bitext(
        source,
        target,
        named,
        confidence if any(value is not None for value in confidence) else None,
        folder.name,
        references=references if any(references) else None,
    )


def _in_order(bitext: Bitext, languages: Languages) -> Bitext:
    """With these languages in this order. Sides that have no name are taken as they come."""

    def are(names: Sequence[str]) -> bool:
        return all(
            not name or name == language or stands_for(name, language)
            for name, language in zip(names, languages, strict=True)
        )

    if not all(languages) or are(bitext.languages):
        return bitext
    if are(bitext.languages[::-1]):
        return replace(bitext, source=bitext.target, target=bitext.source)
    cause = Message(
        "these pairs are in {found}, but others in the folder are in {expected}.",
        found=bitext.languages,
        expected=languages,
    )
    raise InputError(cause, bitext.name)


def _codes(files: Sequence[InputFile]) -> Languages:
    """The languages of two files that are named as train.fr and train.wo."""
    ours, theirs = (code[1] if (code := _CODE.fullmatch(file.suffix)) else "" for file in files)
    known = {extension[1:] for format in registry.formats() for extension in format.extensions}
    named = ours and theirs and ours != theirs and not known & {ours, theirs}
    return (ours, theirs) if named else ("", "")


def _is_text(file: InputFile) -> bool:
    """A sentence may begin with a tag, so only a declaration marks XML."""
    if file.is_collection or tables.is_workbook(file) or documents.format_of(file):
        return False
    return not re.match(rb"\W*<(?:\?xml|!DOCTYPE)", file.head[:200].replace(b"\0", b""))


def _two_files(
    source: InputFile, target: InputFile, languages: Languages | None, *, blanks: bool
) -> Bitext:
    files = source, target
    kinds = [kind for file in files if (kind := verses.kind_of(file))]
    if len(kinds) == 2 and not (blanks and kinds == ["ebible", "ebible"]):
        bitext = verses.read(source, target, kinds)
    else:
        first, second = map(_lines, files)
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
                "`baat.align_documents` pairs whole documents.",
                elsewhere=Message(
                    "Each line must be the translation of the same line in the other file. "
                    "If they are whole documents, add them as documents and align them."
                ),
            )
            raise InputError(counts + advice)
        bitext = Bitext(first, second, lines=range(1, len(first) + 1))
    named = ("", "") if kinds else _codes(files)
    return replace(bitext, languages=languages or named, name=f"{source.name}, {target.name}")


def _lines(file: InputFile) -> list[str]:
    if detection.is_annotated(file):
        return reading.read(file).texts()
    if not _is_text(file):
        raise file.error("of two files, both must be in verses, or plain text, a sentence a line.")
    text = file.read_text()
    if not text.strip():
        raise file.error("this file is empty.")
    return text.removesuffix("\n").split("\n")
