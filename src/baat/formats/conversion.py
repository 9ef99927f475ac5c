"""Converting a file to another format. The target format decides how the input is read."""

import io
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import BinaryIO

from baat.corpus import Bitext, Corpus, Tagset
from baat.corpus.bitext import Languages
from baat.corpus.morphemes import GLOSSES, SEGMENTS
from baat.corpus.tagsets.conformity import conformity
from baat.corpus.tagsets.levels import with_only_level
from baat.errors import InputError, notes, without_notes
from baat.formats import detection, folders, registry
from baat.formats.arguments import CorpusLike, TagsetLike, tagged_files_of, tagset_of
from baat.formats.bitexts import quran, read_bitext, render_bitext, translated, verses
from baat.formats.corrections.applying import apply_corrections
from baat.formats.corrections.copying import corrected_copy
from baat.formats.interlinear import TaggedCopy
from baat.formats.naming import format_extension, format_for
from baat.formats.reading import (
    by_file,
    chosen_language,
    format_called,
    in_language,
    items_of,
    read_tagged,
    stream,
)
from baat.formats.registry import CORPORA, ContentType, Format
from baat.formats.replacing import TAGGED, check_replaceable
from baat.formats.writing import render, write
from baat.messages import Technical
from baat.storage import InputFile, PathLike, atomic_write, extension
from baat.text import Tokeniser
from baat.text.settings import Abbreviations, Letters, tokeniser_of

_TAKE_CORRECTIONS = ("eaf", "flextext")
_FOR_GLOSSED_TEXT = ("docx", "xlsx")
"""Under these names, a text with morphemes or glosses keeps them, and is not written as pairs."""


def convert(
    path: PathLike,
    other: PathLike | None = None,
    *,
    output: PathLike | BinaryIO | None = None,
    to: str | None = None,
    format: str | None = None,
    languages: Languages | None = None,
    tags: CorpusLike | None = None,
    overwrite: bool = False,
    corrections: PathLike | Sequence[PathLike] = (),
    tagset: TagsetLike = None,
    level: str | None = None,
    encoding: str | None = None,
    language: str | None = None,
    pretokenized: bool = False,
    letters: Letters = (),
    abbreviations: Abbreviations = (),
) -> str | None:
    """Convert text, tagged text, a Bible or sentence pairs to another format, or correct tags.

    Plain text and CoNLL-U go to ``output`` in batches, so they may be larger than the memory.

    Args:
        path: The file, folder or zip to convert.
        other: A translation of ``path``, line for line or verse for verse.
        output: The file to write, or a binary stream.
        to: The format to write, such as ``"conllu"``. By default, the name of ``output`` gives it.
        languages: As for baat.read_bitext.
        tags: Corrected tags, or their file, to put into a copy of an ELAN or FLEx file.
        overwrite: Let ``tags`` also replace the tags that a person gave.
        corrections: Filled-in sheets from ``search``, ``audit``, ``agree`` or ``check_tagset``,
            whose new tags go into the output. It keeps the format of ``path``, unless another is
            named.
        tagset: A tagset, its file or its built-in name. Every tag must belong to it. With
            ``corrections``, only the new tags must.
        level: Write only these tags: upos, xpos, feats, another layer, or a level of the tagset.
        format, encoding, language, pretokenized, letters, abbreviations: As for baat.read.

    Returns:
        The converted text if there is no ``output``, and otherwise None.

    Example:
        >>> baat.convert("gold.txt", output="converted.conllu")
        >>> baat.convert("french.txt", "wolof.txt", languages=("fr", "wo"), output="new.tmx")
        >>> baat.convert("wolof-tags.txt", to="columns")
        'lan\\tPWQ\\nla\\tICF\\n\\n'
    """
    destination = io.BytesIO() if output is None else output
    name = destination if isinstance(destination, str | os.PathLike) else None
    if corrections:
        if other or languages or tags is not None or overwrite:
            raise InputError(Technical("`corrections=` takes one tagged text, and no `tags=`."))
        file = folders.open_input(path, encoding)
        _correct(file, items_of(corrections), destination, to, format, tagset_of(tagset), level)
        return _text_of(destination) if output is None else None
    target = to or _format_of_name(name)
    writes_copy = target in _TAKE_CORRECTIONS
    has_tags = tags is not None
    if has_tags != writes_copy or (overwrite and not has_tags):
        raise InputError(Technical("`tags=` and an .eaf or .flextext output need each other."))
    tokeniser = tokeniser_of(
        pretokenized=pretokenized, letters=letters, abbreviations=abbreviations
    )
    tagset = tagset_of(tagset)
    with in_language(language):
        if tags is not None:
            copy = TaggedCopy(folders.one_file(path, encoding), target, tokeniser)
            tagged = Corpus.concatenate(tagged_files_of(tags))
            if tagset or level:
                tagged = with_only_level(tagged, level, tagset)
            copy.fill(tagged, corrected=True, overwrite=overwrite)
            _write_bytes([copy.render()], destination)
        else:
            # A name such as out.xlsx suits both tagged words and pairs, so the input decides.
            keep_tags = not to and target in ("xlsx", "tsv")
            file = folders.open_input(path, encoding)
            if (
                not (to or other or languages)
                and target in _FOR_GLOSSED_TEXT
                and _has_layer(file, format, tokeniser, SEGMENTS, GLOSSES)
            ):
                target, keep_tags = "conllu", False  # It is read for that, and written by its name.
            content = _read_for(
                "tsv" if keep_tags else target,
                file,
                other,
                keep_tags=keep_tags,
                format=format,
                languages=languages,
                tagset=tagset,
                level=level,
                encoding=encoding,
                tokeniser=tokeniser,
            )
            if isinstance(content, Bitext):
                _write_pairs(content, destination, target, as_text=output is None)
            elif name is None:
                _write_bytes(map(str.encode, render(content, target)), destination)
            else:
                write(content, name, to)
    return _text_of(destination) if output is None else None


def _text_of(stream: object) -> str:
    assert isinstance(stream, io.BytesIO)
    return stream.getvalue().decode()


def _correct(
    file: InputFile,
    sheets: Sequence[PathLike],
    destination: PathLike | BinaryIO,
    to: str | None,
    format: str | None,
    tagset: Tagset | None,
    level: str | None,
) -> None:
    """Write the corrected text. In its own format, nothing but the tags differs from the file."""
    name = destination if isinstance(destination, str | os.PathLike) else None
    if name:
        check_replaceable(Path(name), TAGGED)
    source = None
    if not folders.is_folder(file):
        source = format_called(format) if format else detection.detect(file, gold=True)
    originals = list(by_file(stream(file, format=format))) if format else read_tagged(file)
    corrected = apply_corrections(originals, sheets, tagset)
    if tagset and (n_left := conformity(corrected, tagset).faulty_words):
        notes.warning(Technical("Words that still have no tag of the tagset: {n:,}.", n=n_left))
    if level:
        corrected = [with_only_level(corpus, level, tagset) for corpus in corrected]
    if source and source.holds is ContentType.TAGGED and not source.binary:
        is_named_alike = not format_extension(name) or extension(name or "") == file.suffix
        if to == source.name or (not to and is_named_alike):
            to = source.name
            # A file keeps its encoding, but a stream is always UTF-8.
            if not level and (copy := corrected_copy(file, to, originals[0], corrected[0])):
                _write_bytes([copy if name else copy.decode(file.encoding).encode()], destination)
                return
            notes.info(Technical("The layout may differ from that of {file}.", file=file.name))
    if name:
        write(corrected, name, to)
    else:
        _write_bytes(map(str.encode, render(corrected, to or "conllu")), destination)


def _format_of_name(name: PathLike | None) -> str:
    """Return the format that the name of the output file gives."""
    if (editable := TaggedCopy.format_of(name, None)) in _TAKE_CORRECTIONS:
        return editable
    # Pairs come first: unlike `columns`, the name `tsv` lets the input decide what is written.
    if named := format_for(name, (ContentType.PAIRS, *CORPORA)):
        return named.name
    raise InputError(Technical("give `to=`, or an `output=` whose name says the format."))


def _write_pairs(
    pairs: Bitext, destination: PathLike | BinaryIO, format: str, *, as_text: bool
) -> None:
    """Write sentence pairs. A binary format is refused for a terminal, or if text is expected."""
    if isinstance(destination, str | os.PathLike):
        check_replaceable(Path(destination), None)  # Pairs must not replace tagged words.
        write(pairs, destination, format)
        return
    chosen = registry.find(format, ContentType.PAIRS)
    if chosen and chosen.binary and (as_text or destination.isatty()):
        advice = Technical("name the file to write: `output='pairs.{format}'`.", format=format)
        raise InputError(advice)
    _write_bytes(render_bitext(pairs, format), destination)


def _write_bytes(pieces: Iterable[bytes], destination: PathLike | BinaryIO) -> None:
    with (
        atomic_write(destination)
        if isinstance(destination, str | os.PathLike)
        else nullcontext(destination)
    ) as output:
        for piece in pieces:
            output.write(piece)


def _read_for(
    to: str,
    file: InputFile,
    other: PathLike | None,
    *,
    keep_tags: bool,
    format: str | None,
    languages: Languages | None,
    tagset: Tagset | None,
    level: str | None,
    encoding: str | None,
    tokeniser: Tokeniser,
) -> Bitext | Iterator[Corpus]:
    """Read a file as sentence pairs or as batches of a corpus, whichever suits the format ``to``.

    With ``keep_tags``, tagged text never becomes pairs, even if it has translations.
    """
    pairs_requested = bool(other or languages)
    if not pairs_requested and to == "tsv" and verses.is_quran(file):
        quran_verses = quran.read(file)
        labels = [quran.label(verse.first, verse.last) for verse in quran_verses]
        return Bitext(labels, [verse.text for verse in quran_verses])
    if pairs_requested or (
        _is_read_as_pairs(file, format, to)
        and not (keep_tags and _has_layer(file, format, tokeniser))
    ):
        pairs = read_bitext(file, other, languages=languages, encoding=encoding)
        if registry.find(to, ContentType.PAIRS):
            return pairs
        return iter([translated.as_corpus(pairs, tokeniser)])
    batches = stream(file, format=format, tokeniser=tokeniser)
    if tagset or level:
        # Every tag is checked before anything is written.
        return iter([with_only_level(part, level, tagset) for part in by_file(batches)])
    return batches


def _is_read_as_pairs(file: InputFile, input_format: str | None, to: str) -> bool:
    """Return whether the file must be read as sentence pairs to be written in the format ``to``.

    The input matters too, because a format such as ``tsv`` can hold either pairs or verses.
    """
    for_pairs = registry.find(to, ContentType.PAIRS) is not None
    if for_pairs and not registry.find(to, *CORPORA):
        return True
    if chosen_language.get():
        return False
    source = format_called(input_format) if input_format else detection.detect(file)
    if source.holds is ContentType.PAIRS:
        return for_pairs or to == "conllu"  # CoNLL-U keeps each translation as a comment.
    return (
        for_pairs and to != "csv" and not input_format and _may_have_translations(file, source, to)
    )


def _has_layer(
    file: InputFile, input_format: str | None, tokeniser: Tokeniser, *layers: str
) -> bool:
    """Return whether any word has a value in one of these layers. By default, it is the tags."""
    source = format_called(input_format) if input_format else detection.detect(file)
    if source.holds not in (ContentType.TAGGED, ContentType.INTERLINEAR):
        return False
    with without_notes():
        batches = stream(file, format=input_format, tokeniser=tokeniser)
        return any(batch.has(name) for batch in batches for name in layers or [batch.tag_layer])


def _may_have_translations(file: InputFile, source: Format, to: str) -> bool:
    if source.name == "conllu" and to == "tsv":  # Without translations, it may be a Bible.
        return not folders.is_folder(file) and translated.has_translations(file.preview())
    return source.name == "conllu" or source.holds in (ContentType.INTERLINEAR, ContentType.TEXT)
