"""Detecting the format of an interlinear text, and reading it as a corpus."""

from dataclasses import replace

from baat.corpus import Corpus
from baat.errors import notes
from baat.formats import recognition, registry, xml
from baat.formats.interlinear import elan, flex, gate, toolbox
from baat.formats.interlinear.phrases import Phrase, to_corpus, tokenise_phrases
from baat.formats.registry import ContentType
from baat.messages import Message
from baat.storage import InputFile
from baat.text import Tokeniser

XML_READERS = {"flextext": flex.phrases, "eaf": elan.phrases}


def detect(file: InputFile) -> str | None:
    """Return the name of the file's interlinear format, or None if it has none."""
    format = None if file.folder else recognition.matching_format(file, ContentType.INTERLINEAR)
    return format.name if format else None


def read_phrases(file: InputFile, format: str) -> list[Phrase]:
    if format in XML_READERS:
        return list(XML_READERS[format](xml.parse(file), file))
    return list(gate.phrases(file) if format == "gate" else toolbox.phrases(file))


def read(file: InputFile, format: str, tokeniser: Tokeniser, *, gold: bool = False) -> Corpus:
    """Read an interlinear text as a corpus.

    With ``gold``, the tags that a program guessed are left out. Otherwise they are marked.
    """
    phrases = tokenise_phrases(
        registry.get(format, ContentType.INTERLINEAR).reader(file), tokeniser
    )
    if gold:
        _drop_guesses(phrases, file)
    return replace(to_corpus(phrases), name=file.name)


def _drop_guesses(phrases: list[Phrase], file: InputFile) -> None:
    guesses = [word for phrase in phrases for word in phrase.words if word.guessed and word.tag]
    for word in guesses:
        word.tag = ""
    words = (word for phrase in phrases for word in phrase.words)
    if guesses and not any(
        word.tag or word.analysis.keys() - word.guessed_layers for word in words
    ):
        raise file.error("every tag here is only a program's guess.")
    if guesses:
        message = Message(
            "tags that a program guessed were left out: {count:,}.", count=len(guesses)
        )
        notes.warning(file.error(message).located)
