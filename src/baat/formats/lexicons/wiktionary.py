"""Reading one language of Wiktionary as wiktextract writes it (see kaikki.org).

Each line of the file is a JSON object for one entry.
"""

import json
from collections.abc import Iterator
from typing import Any

from baat.corpus.lexicon import Gloss
from baat.formats.lexicons.dictionaries import RawEntry, glosses_in, is_free_form
from baat.messages import Message
from baat.storage import InputFile

# Wiktionary does not distinguish coordinating from subordinating conjunctions.
_CATEGORIES = {"conj": ("coordinating conjunction", "subordinating conjunction")}
_NOT_WORDS = {"affix", "circumfix", "infix", "interfix", "prefix", "suffix", "root", "character"}
_NOT_WORDS |= {"phrase", "prep_phrase", "proverb", "romanization", "soft-redirect", "hard-redirect"}
# These tags mark rows of an inflection table that describe the word and are not forms of it.
_NOT_FORMS = {"table-tags", "inflection-template", "class", "classifier", "auxiliary"}
_NOT_FORMS |= {"romanization", "error-unrecognized-form"}


def entries(file: InputFile) -> Iterator[RawEntry]:
    """Yield each headword and its inflected forms.

    The file is read in blocks, because it is large and most of it is not needed.
    """
    language = None
    lines = (line for block in file.blocks() for line in block.removesuffix("\n").split("\n"))
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            entry = json.loads(line)
            if entry.get("pos") is None or entry["pos"] in _NOT_WORDS:  # As in a redirect.
                continue
            words = _words(entry)
            category = entry["pos"].strip()
            glosses = _glosses(entry)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise file.error(
                'each line must be one whole entry: {"word": "...", "pos": "..."}.', number
            ) from None
        code = entry.get("lang_code")
        language = language or code
        if code and code != language:
            cause = Message(
                "this mixes languages ({first}, {second}).",
                first=str(language)[:20],
                second=str(code)[:20],
            )
            raise file.error(cause + Message("Give the extract of one."), number)
        for name in _CATEGORIES.get(category, [category]):
            for word in words:
                yield RawEntry(number, word, name, glosses=glosses if word == entry["word"] else ())


def _glosses(entry: dict[str, Any]) -> tuple[Gloss, ...]:
    """Return an entry's glosses. Their language is "und", because the file does not name it."""
    texts = [text for sense in entry.get("senses") or () for text in sense.get("glosses") or ()]
    _check_encodable(texts)
    return glosses_in(("und", text) for text in texts)


def _words(entry: dict[str, Any]) -> list[str]:
    """Return the headword and the inflected forms of an entry, without affixes."""
    forms = (
        form for form in entry.get("forms") or () if _NOT_FORMS.isdisjoint(form.get("tags") or ())
    )
    words = [entry["word"].strip(), *(form.get("form", "").strip() for form in forms)]
    _check_encodable(words)
    return list(filter(is_free_form, dict.fromkeys(words)))


def _check_encodable(texts: list[str]) -> None:
    """Raise ``ValueError`` if JSON gave half of a surrogate pair, which could not be written."""
    "".join(texts).encode()
