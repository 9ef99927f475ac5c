"""Finding the format of a file or folder from its content, with the tests in the registry."""

from contextlib import suppress

from baat.errors import InputError
from baat.formats import bibles, documents, folders, registry, tables
from baat.formats.bibles import table as verse_table
from baat.formats.corpora import columns
from baat.formats.corpora.inline import SLASH, UNDERSCORE
from baat.formats.recognition import MARKUP, matching_format
from baat.formats.registry import ContentType, Format
from baat.messages import Message
from baat.storage import InputFile

_TAGGED_TEXT_TESTS = {
    "columns": columns.matches,
    "slash": SLASH.matches,
    "underscore": UNDERSCORE.matches,
}


def detect(file: InputFile, *, gold: bool = False) -> Format:
    """Return the format of a file. Set ``gold`` if the file is expected to have tags.

    A folder or zip has the format of the Bible in it, or else of its first text. It holds sentence
    pairs only if all of its texts do.
    """
    if folders.is_folder(file):
        return _detect_folder(file)
    format = matching_format(file)
    if format is registry.get("tsv", ContentType.VERSES) and verse_table.has_translation(file):
        return registry.get("tsv", ContentType.PAIRS)
    if tables.is_workbook(file) or (format and format.binary):
        return format or registry.get("xlsx", ContentType.TAGGED)
    if file.suffix in documents.SUFFIXES:  # Its reader will say that it is damaged.
        return registry.get(file.suffix[1:], ContentType.TEXT)
    if file.is_collection:
        kind = Message("a model") if "baat.json" in file.members else Message("not a text")
        raise _not_text_error(file, kind)
    if format and format is not registry.get("tsv", ContentType.PAIRS):
        return format
    # If tags are expected, a second and less strict test accepts tags that look like words.
    for name, matches in _TAGGED_TEXT_TESTS.items():
        if gold and matches(file.preview(), expected=True):
            return registry.get(name, ContentType.TAGGED)
    if file.suffix == ".conllu":
        return registry.get("conllu", ContentType.TAGGED)
    if MARKUP.match(file.preview()):
        raise _not_text_error(file, Message("XML"))
    return format or registry.get("text", ContentType.TEXT)


def holds(file: InputFile) -> ContentType | None:
    """Return the kind of content in a file, or None if it is in no known format."""
    try:
        return detect(file).holds
    except InputError:
        return None


def is_annotated(file: InputFile) -> bool:
    """Return whether the file has tags or glosses, so that its lines are not running text."""
    return holds(file) in (ContentType.TAGGED, ContentType.INTERLINEAR)


def _detect_folder(folder: InputFile) -> Format:
    if bible := bibles.detect(folder):
        return registry.get(bible, ContentType.VERSES)
    format = registry.get("text", ContentType.TEXT)
    for file in folders.contents(folder).texts.values():
        with suppress(InputError):  # The error is raised when the file is read.
            if folders.is_folder(file):
                continue
            format = detect(file)
            if format.holds is not ContentType.PAIRS:
                break
    return format


def _not_text_error(file: InputFile, kind: Message) -> InputError:
    return file.error(Message("this is {kind}. Give a text, tagged text or a Bible.", kind=kind))
