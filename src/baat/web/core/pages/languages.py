"""Translating the library's English messages into the language of the interface."""

import gettext as catalogues
import os
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

from django.conf import settings
from django.utils import formats
from django.utils.translation import get_language, gettext, pgettext, to_locale

from baat.corpus import Tagset
from baat.errors import InputError
from baat.messages import Message, Part, Technical

LIBRARY = "library"
"""The name of the catalogue that holds the library's templates."""
QUOTED = "'{text}'"
"""How a part marked ``!r`` is shown. Each language has its own quotation marks."""

GLOSS_LANGUAGES = {"en": "eng", "fr": "fra"}

Stored = dict[str, Any]
"""A message as JSON: its ``template`` and its ``parts``."""

TAGSET = "built-in tagset"
"""The catalogue's context for the built-in tagsets."""
BETWEEN_EXAMPLES = "; "


def translated(message: Exception | Message | Stored | str) -> str:
    """An error, a note or the label of a step, as a page shows it in the active language.

    A text that no catalogue has, such as one that is translated already, stays as it is.
    """
    message = message if isinstance(message, dict) else stored(message)
    template = _translated_template(message["template"])
    if not message["parts"]:
        return template
    return _PartFormatter().vformat(template, (), message["parts"]).strip(" ")


def stored(message: Exception | Message | str) -> Stored:
    """A message as JSON, so that it can be translated later.

    Advice that applies only to the command line is removed, and so are the paths of the server.
    """
    if isinstance(message, InputError):
        message = InputError(message.message, _file_name(message.file), message.line).located
    while isinstance(message, Technical):
        message = message.elsewhere or ""
    if not isinstance(message, Message):
        message = Message(str(message))
    parts = {name: _stored_part(part) for name, part in message.parts.items()}
    return {"template": _storable(message.template), "parts": parts}


def _stored_part(part: Part) -> Any:
    if isinstance(part, Message):
        return stored(part)
    if isinstance(part, list):
        return [_stored_part(item) for item in part]
    if isinstance(part, str) and _is_upload(part):
        part = _file_name(part) or "…"
    return _storable(part) if isinstance(part, str) else part


def _is_upload(path: str) -> bool:
    return path.startswith(f"{settings.WORKSPACE.uploads}{os.sep}")


def _file_name(path: str) -> str:
    """The name of a file without the server's folders. It is empty for an upload's own folder."""
    if _is_upload(path):
        return "/".join(Path(path).parts[len(settings.WORKSPACE.uploads.parts) + 1 :])
    return Path(path).name if Path(path).is_absolute() else path


def _storable(text: str) -> str:
    """Remove what PostgreSQL cannot store: null characters and halves of surrogate pairs."""
    return text.replace("\0", "").encode(errors="replace").decode()


@cache
def _library_catalogue(language: str) -> catalogues.NullTranslations:
    folder = Path(__file__).parents[2] / "locale"
    return catalogues.translation(LIBRARY, folder, [to_locale(language)], fallback=True)


def _translated_template(template: str) -> str:
    """The template in the active language, from the library's catalogue or else from Django's."""
    if not template:
        return ""
    translation = _library_catalogue(get_language() or "en").gettext(template)
    return gettext(template) if translation == template else translation


class _PartFormatter(Formatter):
    """Writes parts with the quotation marks and the numbers of the active language."""

    def convert_field(self, value: Any, conversion: str | None) -> Any:
        if conversion == "r" and isinstance(value, str):
            visible = (letter if letter.isprintable() else repr(letter)[1:-1] for letter in value)
            return _translated_template(QUOTED).format(text="".join(visible))
        return value

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, dict):
            return translated(value)
        if isinstance(value, list):
            return ", ".join(self.format_field(item, "") for item in value)
        if isinstance(value, str):
            return format(value, format_spec)
        separators = {
            ord(","): formats.get_format("THOUSAND_SEPARATOR"),
            ord("."): formats.get_format("DECIMAL_SEPARATOR"),
        }
        return format(value, format_spec).translate(separators)


def gloss_language() -> str:
    """The ISO 639-3 code of the active language, which is how a tagger labels its glosses."""
    return GLOSS_LANGUAGES.get(get_language() or "en", "eng")


def translated_wording(text: str) -> str:
    """Translate a description or the examples from a built-in tagset. Other text is unchanged."""
    return pgettext(TAGSET, text)


def describe_tag(tagset: Tagset, tag: str) -> dict[str, Any]:
    """A tag with its description and examples, as an annotator is shown it."""
    definition = tagset[tag]
    original = BETWEEN_EXAMPLES.join(definition.examples)
    translation = translated_wording(original)
    examples = (
        definition.examples if translation == original else translation.split(BETWEEN_EXAMPLES)
    )
    description = translated_wording(definition.description)
    return {"tag": tag, "description": description, "examples": examples}
