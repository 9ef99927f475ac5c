"""Reading any file, folder or zip as a corpus."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np

from baat.corpus import Bitext, Corpus, Lexicon, Tagset, guesses
from baat.corpus.arrays import file_and_line
from baat.corpus.morphemes import ANALYSIS_LAYERS
from baat.errors import InputError, notes
from baat.formats import bibles, folders, interlinear, registry
from baat.formats.corpora.identifiers import as_document, document_names
from baat.formats.detection import detect, holds
from baat.formats.documents import as_text
from baat.formats.recognition import is_pair_table
from baat.formats.registry import ContentType, Format
from baat.messages import Message, Technical
from baat.storage import InputFile, PathLike
from baat.text import Tokeniser
from baat.text.settings import Abbreviations, Letters, tokeniser_of

_READABLE_CONTENT = (*registry.CORPORA, ContentType.INTERLINEAR, ContentType.PAIRS)


chosen_language: ContextVar[str | None] = ContextVar("language", default=None)
"""The side of sentence pairs that is read as text. ``in_language`` sets it."""


@contextmanager
def in_language(language: str | None) -> Iterator[None]:
    """Inside this block, every function that reads text takes this side of sentence pairs."""
    token = chosen_language.set(language or chosen_language.get())
    try:
        yield
    finally:
        chosen_language.reset(token)


def read(
    path: PathLike | InputFile,
    *,
    format: str | None = None,
    encoding: str | None = None,
    tokeniser: Tokeniser | None = None,
    language: str | None = None,
    pretokenized: bool = False,
    letters: Letters = (),
    abbreviations: Abbreviations = (),
) -> Corpus:
    """Read text, tagged text or a Bible. The format is found from the content.

    The other functions of baat that read text take these same options.

    Args:
        path: A file, a folder or a zip. ``"-"`` is standard input.
        format: The name of the format, such as ``"conllu"``, if baat does not find it.
        encoding: The encoding, such as ``"cp1252"``, if baat does not find it.
        tokeniser: How to split text into sentences and words, such as ``tagger.tokeniser``.
            The next three options are added to it. Tagged text is already split.
        pretokenized: Each line is one sentence, and spaces separate all its words.
        letters: Marks that are letters or tone in this spelling, such as ``"= :"``.
            Beside a letter, as in ``"a:"``, a mark is part of a word only on that side.
        abbreviations: Words to keep whole, such as ``["Dr."]``, or a file that lists them.
        language: The side to read, if the file holds sentence pairs: a code or name such as
            ``"wo"``, or ``"source"`` or ``"target"``.

    Returns:
        A ``Corpus``. In a Bible, each verse is one sentence.

    Example:
        >>> gold = baat.read("gold.conllu")
        >>> len(gold), gold.tag_layer
        (40, 'upos')
        >>> len(baat.read("wolof.txt", pretokenized=True))
        120
    """
    tokeniser = tokeniser_of(
        tokeniser, pretokenized=pretokenized, letters=letters, abbreviations=abbreviations
    )
    batches = stream(path, format=format, encoding=encoding, tokeniser=tokeniser, language=language)
    return _join_batches(list(batches), path)


def stream(
    path: PathLike | InputFile,
    *,
    format: str | None = None,
    encoding: str | None = None,
    tokeniser: Tokeniser | None = None,
    language: str | None = None,
) -> Iterator[Corpus]:
    """Read as ``read`` does, but in batches of sentences.

    Plain text and CoNLL-U are never held in memory whole.
    """
    file = InputFile.at(path, encoding)
    return _stream(
        file, format, tokeniser or Tokeniser(), language=language or chosen_language.get()
    )


def read_gold(
    path: PathLike,
    *,
    format: str | None = None,
    encoding: str | None = None,
    tagset: Tagset | None = None,
    layer: str = "",
    needs_tags: bool = True,
) -> Corpus:
    """Read a person's tags, to train or to score a tagger. They must be in ``tagset``, if given.

    Some words may have no tag, and a note counts them. A program's guesses are removed. ``layer``
    names the tags that will be used, if they are not the main ones. Without ``needs_tags``, a file
    may have only lemmas, morphemes or glosses.
    """
    batches = _stream(InputFile.at(path, encoding), format, Tokeniser(), gold=True)
    parts = list(map(guesses.without_guesses, by_file(batches)))
    corpus = _join_batches(parts, path)
    if layer != "upos":
        corpus = with_fullest_tags(corpus)
    if tagset or not corpus.has(layer):
        layer = tagset.layer_in(corpus) if tagset else corpus.tag_layer
    for part in parts:
        if needs_tags or part.has(part.tag_layer) or not any(map(part.has, ANALYSIS_LAYERS)):
            _check_tags(part, layer, tagset)
    return corpus


def with_fullest_tags(gold: Corpus) -> Corpus:
    """Make XPOS the main layer if it is clearly fuller than UPOS.

    This happens when people go on tagging a treebank in their own tagset. A few gaps in UPOS are
    only slips, and change nothing.
    """
    n_upos, n_xpos = (gold.layer(name).where(bool).sum() for name in ("upos", "xpos"))
    is_fuller = gold.tag_layer == "upos" and n_upos < 0.99 * n_xpos
    return replace(gold, main_layer="xpos") if is_fuller else gold


def read_tagged(path: PathLike | InputFile, *, encoding: str | None = None) -> list[Corpus]:
    """Read tagged text as one corpus per file, so that every word keeps its line number.

    Some words may lack a tag, but each file must have tags, lemmas, morphemes or glosses.
    """
    parts = list(by_file(_stream(InputFile.at(path, encoding), None, Tokeniser(), gold=True)))
    for part in parts:
        if not any(map(part.has, ANALYSIS_LAYERS)):
            _check_has_tags(part)
    return parts


def read_lines(path: PathLike | InputFile, encoding: str | None = None) -> list[str]:
    """Return the unchanged lines of a plain text, including blank lines.

    For any other input, return the text of each sentence.
    """
    file = InputFile.at(path, encoding)
    if file.folder is None and not file.head:
        return []
    file = folders.open_input(file)
    if folders.is_folder(file):
        return read(file).texts()
    format = _pretokenized_format(file) if holds(file) is ContentType.PAIRS else detect(file)
    if format.holds is not ContentType.TEXT and format.name != "ebible":
        return read(file).texts()
    return as_text(file, "\n").read_text().removesuffix("\n").split("\n")


def items_of(argument: Any) -> Sequence[Any]:
    """Put a single object or path in a list. A list is returned unchanged."""
    is_single = isinstance(argument, Corpus | Bitext | Lexicon | str | os.PathLike)
    return [argument] if is_single else argument


def by_file(batches: Iterable[Corpus]) -> Iterator[Corpus]:
    """Join consecutive batches that come from the same file."""
    for _, parts in groupby(batches, lambda batch: batch.name):
        yield Corpus.concatenate(list(parts))


def _join_batches(batches: list[Corpus], path: PathLike | InputFile) -> Corpus:
    """Join all batches. If they come from several files, the corpus is named after the folder."""
    corpus = Corpus.concatenate(batches)
    one_file = batches[0].name == batches[-1].name
    return corpus if one_file else replace(corpus, name=InputFile.at(path).name)


def format_called(name: str) -> Format:
    """Return the readable format of this name, or raise an error that lists the names."""
    if format := registry.find(name, *_READABLE_CONTENT):
        return format
    choices = registry.names(registry.formats(*_READABLE_CONTENT))
    raise InputError(
        Message("cannot read {format!r}. Choose from: {choices}.", format=name, choices=choices)
    )


def _stream(
    file: InputFile,
    format: str | None,
    tokeniser: Tokeniser,
    *,
    language: str | None = None,
    gold: bool = False,
) -> Iterator[Corpus]:
    """Yield the batches of a file, or of every text in a folder.

    ``gold`` says that tags are expected.
    """
    known_format = format_called(format) if format else None
    original = file
    file = folders.open_input(file)
    parts = [file]
    if folders.is_folder(file):
        if not known_format and not tokeniser.pretokenized and (bible := bibles.detect(file)):
            known_format = format_called(bible)
        if not known_format or known_format.holds is not ContentType.VERSES:
            parts = list(folders.texts_of(file).values())
    is_empty = True
    documents = document_names(original, parts)
    for part in parts:
        document = documents.get(part.name)
        try:
            for batch in _read_file(part, known_format, tokeniser, language, gold=gold):
                if batch.size:
                    if document:  # Only the first batch of a file starts a document.
                        batch = as_document(batch, document)
                        document = None
                    is_empty = False
                    yield replace(batch, name=part.name)
        except InputError as error:
            if part is file or gold or not folders.is_picture(part):
                raise
            notes.warning(Message("Left out {error}", error=error.located))
    if is_empty:
        raise file.error("there are no words in here.")


def _read_file(
    file: InputFile,
    known_format: Format | None,
    tokeniser: Tokeniser,
    language: str | None,
    *,
    gold: bool,
) -> Iterable[Corpus]:
    """Read one file with the reader of its format, which is detected unless it is known."""
    from baat.formats.bitexts import sides  # Reading pairs depends on this module.

    format = known_format or (
        _pretokenized_format(file) if tokeniser.pretokenized else detect(file, gold=gold)
    )
    if format.holds is ContentType.PAIRS and not gold:
        return sides.read(file, format, language, tokeniser)
    if format.holds is ContentType.LEXICON:
        advice = Technical(
            "`baat.merge_lexicons` converts it.", elsewhere=Message("Add it as a lexicon instead.")
        )
        raise file.error(Message("this is a {format}, not a text.", format=format.title) + advice)
    is_prose = format.holds is ContentType.TEXT and format.name != "tokens" and not gold
    text = as_text(file, "\n\n" if is_prose else "\n")
    if text is not file and not known_format and format.binary:
        # Some people type tags or USFM markers in a word processor, so the extracted text is
        # checked.
        if bibles.usfm.detect(text):
            format = format_called("usfm")
        elif gold:
            format = detect(InputFile.of(f"{text.name}.txt", text.read_bytes(), "utf-8"), gold=True)
    # Plain text may be very long or come from a pipe, so it is checked for alternating languages
    # only if a language was asked for. Documents are always checked.
    may_alternate = is_prose and not known_format and (language or text is not file)
    if may_alternate and (side := sides.alternating(text, language)):
        return sides.batches(side, tokeniser)
    match format.holds:
        case ContentType.INTERLINEAR:
            return [interlinear.read(text, format.name, tokeniser, gold=gold)]
        case ContentType.VERSES:
            return [bibles.read_bible(text, format.name, tokeniser)]
        case ContentType.TAGGED:
            return format.reader(text)
        case ContentType.TEXT:
            return format.reader(text, replace(tokeniser, pretokenized=format.name == "tokens"))
    raise file.error("no tags were found: this holds sentence pairs. Give tagged text.")


def _pretokenized_format(file: InputFile) -> Format:
    """Return the format of input that the user says is pretokenized.

    It is plain lines of tokens, unless it is clearly sentence pairs or interlinear text.
    """
    if name := interlinear.detect(file):
        return format_called(name)
    if holds(file) is ContentType.PAIRS:
        format = detect(file)
        if format.name != "tsv" or is_pair_table(file, phrases=True):
            return format
    return format_called("tokens")


def _check_has_tags(corpus: Corpus) -> None:
    if not corpus.has(corpus.tag_layer):
        if guesses.GUESSED_LAYERS in corpus.layers and not any(map(corpus.has, ANALYSIS_LAYERS)):
            raise InputError("every analysis here is only a program's guess.", corpus.name)
        raise InputError(
            "no tags were found. "
            "Tagged text may be CoNLL-U, a word and its tag on each line, word/TAG or word_TAG.",
            corpus.name,
        )


def _check_tags(corpus: Corpus, layer: str, tagset: Tagset | None) -> None:
    """Check that the tags in ``layer`` are in the tagset, and count the words that have none.

    Without a tagset, a UPOS tag that is not universal gives only a warning.
    """
    _check_has_tags(corpus)
    if not corpus.has(layer):
        raise InputError("this file's tags are not of the same kind as the others'.", corpus.name)
    tags = corpus.layer(layer)
    if len(missing := np.flatnonzero(~tags.where(bool))):
        message = Message(
            "{word!r} has no tag. Words with a tag: {tagged:,} of {total:,}. "
            "The others are only context.",
            word=corpus.forms[missing[0]],
            tagged=corpus.size - len(missing),
            total=corpus.size,
        )
        notes.warning(InputError(message, *file_and_line(corpus, missing[0])).located)
    if tagset:
        tagset.check(corpus, layer)
    elif layer == "upos" and (unknown_tags := Tagset.built_in(layer).unknown_tags(corpus, layer)):
        tag, _, first = unknown_tags[0]
        message = Message("{tag!r} is not a universal tag.", tag=tag)
        message += Tagset.built_in(layer).advice(tag)
        notes.warning(InputError(message, *file_and_line(corpus, first)).located)
