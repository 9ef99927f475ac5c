"""Writing a corpus, sentence pairs, a lexicon, a tagset or a result, in any format."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from baat.corpus import Bitext, Corpus, Lexicon, Tagset
from baat.errors import InputError
from baat.formats import registry
from baat.formats.bitexts.writing import write_bitext
from baat.formats.corpora import conllu
from baat.formats.lexicons.reading import write_lexicon
from baat.formats.naming import format_for
from baat.formats.registry import CORPORA, ContentType, Format
from baat.formats.reports import write_report
from baat.formats.tagsets import write_tagset
from baat.messages import Message, Technical
from baat.reporting import Result
from baat.storage import PathLike, atomic_write, extension

FORMATS = tuple(format.name for format in registry.writers(*CORPORA) if not format.binary)
"""The names of the formats that ``render`` accepts."""


def render(corpus: Corpus | Iterable[Corpus], format: str = "conllu") -> Iterator[str]:
    """Return the text of a file in that format, in pieces."""
    chosen = _choose_format(None, format)
    if chosen.binary:
        raise InputError(_needs_file(chosen))
    assert chosen.write
    return chosen.write(_writer_input([corpus] if isinstance(corpus, Corpus) else corpus, chosen))


def format_of(path: PathLike | None, format: str | None = None) -> str:
    """Return the format for tagged text that goes to ``path``, or to standard output for None."""
    chosen = _choose_format(path, format)
    if chosen.holds is ContentType.VERSES and not format:
        problem = Message("this format has no room for tags. Choose a name that ends in .conllu.")
        advice = Technical(
            "To write only the verses, use `baat.convert` with `to='{format}'`.", format=chosen.name
        )
        raise InputError(problem + advice, str(path))
    return chosen.name


def write(
    corpus: Corpus | Iterable[Corpus] | Bitext | Lexicon | Tagset | Result,
    path: PathLike,
    format: str | None = None,
) -> None:
    """Write a corpus, sentence pairs, a lexicon, a tagset or any result to a file.

    The end of the file's name gives the format, and a name that does not suit the content is
    refused. The file is written whole or not at all.

    Args:
        corpus: What to write. A corpus may also come in batches, as a list or a generator.
        path: The file. If its name gives no format, as ``a.txt`` does not, a corpus is written
            as CoNLL-U, sentence pairs and a lexicon as TSV, a tagset as TOML and a result as text.
        format: For a corpus or sentence pairs, a format such as ``"slash"`` or ``"xliff2"``.

    Example:
        >>> baat.write(baat.read("gold.conllu"), "corrected.xlsx")
        >>> baat.write(baat.read_bitext("pairs.tsv"), "copy.tmx")
        >>> baat.read_bitext("copy.tmx")
        <Bitext of 120 pairs>
    """
    if format and isinstance(corpus, Lexicon | Tagset | Result):
        message = Technical("the file's name gives the format of this. Leave out `format=`.")
        raise InputError(message, str(path))
    match corpus:
        case Result():
            write_report(corpus.report(), path)
        case Bitext():
            write_bitext(corpus, path, format)
        case Lexicon():
            write_lexicon(corpus, path)
        case Tagset():
            write_tagset(corpus, path)
        case _:
            _write_corpus(corpus, path, format)


def _write_corpus(corpus: Corpus | Iterable[Corpus], path: PathLike, format: str | None) -> None:
    """Write a corpus. A Bible without tags is written as verses if the extension allows that."""
    batches = iter([corpus] if isinstance(corpus, Corpus) else corpus)
    verse_formats = [
        candidate
        for candidate in registry.writers(ContentType.VERSES)
        if _has_extension_of(path, candidate)
    ]
    if verse_formats and not format:
        first = list(islice(batches, 1))
        batches = chain(first, batches)
        if first and first[0].verses is not None and not first[0].has(first[0].tag_layer):
            format = verse_formats[0].name
    chosen = _choose_format(path, format_of(path, format))
    if chosen.binary:
        if not _has_extension_of(path, chosen):
            raise InputError(_needs_file(chosen), str(path))
        assert chosen.write
        chosen.write(_writer_input(batches, chosen), path)
        return
    pieces = render(batches, chosen.name)
    with atomic_write(path) as stream:
        for piece in pieces:
            stream.write(piece.encode())


def _needs_file(format: Format) -> Message:
    return Message(
        "{format} needs a file whose name ends in {extension}.",
        format=format.name,
        extension=format.extensions[0],
    )


def _has_extension_of(path: PathLike, format: Format) -> bool:
    return extension(path) in format.extensions and extension(path) != ".xml"


def _choose_format(path: PathLike | None, stated: str | None) -> Format:
    """Return the format that is named, or else the one that the path implies, or else CoNLL-U."""
    return format_for(path, CORPORA, stated) or _choose_format(None, "conllu")


def _writer_input(batches: Iterable[Corpus], format: Format) -> Corpus | Iterable[Corpus]:
    """Return what the format's writer takes: a whole Bible, or batches of sentences."""
    if format.holds is ContentType.VERSES:
        bible = Corpus.concatenate(list(batches))
        return conllu.with_verses(bible) if bible.verses is None else bible
    return batches if format.name == "text" else map(_with_separate_words, batches)


def _with_separate_words(corpus: Corpus) -> Corpus:
    """Refuse a Bible without word separators, which can be read but not written word by word."""
    if corpus.verses is not None:
        corpus.check_word_separators()
    return corpus
