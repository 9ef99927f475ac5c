"""One language of Wiktionary as wiktextract writes it, a JSON object a line (see kaikki.org)."""

import json
from collections.abc import Iterator
from typing import Any

from baat.corpus.lexicon import Gloss
from baat.formats.lexicons.dictionaries import Listed, glosses_in, is_free
from baat.messages import Message
from baat.storage import InputFile

# Wiktionary does not say which kind a conjunction is.
_CATEGORIES = {"conj": ("coordinating conjunction", "subordinating conjunction")}
_NOT_WORDS = {"affix", "circumfix", "infix", "interfix", "prefix", "suffix", "root", "character"}
_NOT_WORDS |= {"phrase", "prep_phrase", "proverb", "romanization", "soft-redirect", "hard-redirect"}
# Rows of an inflection table that describe the word and are no form of it.
_NOT_FORMS = {"table-tags", "inflection-template", "class", "classifier", "auxiliary"}
_NOT_FORMS |= {"romanization", "error-unrecognized-form"}


def entries(file: InputFile) -> Iterator[Listed]:
    """Each headword and its inflected forms. The file is streamed, as most of it is not needed."""
    language = None
    lines = (line for block in file.blocks() for line in block.removesuffix("\n").split("\n"))
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            entry = json.loads(line)
            if entry.get("pos") is None or entry["pos"] in _NOT_WORDS:  # As in a redirect.
                continue
            words, category = _words(entry), entry["pos"].strip()
            glosses = _glosses(entry)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise file.error(
                'each line must be one whole entry: {"word": "...", "pos": "..."}.', number
            ) from None
        code = entry.get("lang_code")
        if (language := language or code) != code and code:
            cause = Message(
                "this mixes languages ({first}, {second}).",
                first=str(language)[:20],
                second=str(code)[:20],
            )
            raise file.error(cause + Message("Give the extract of one."), number)
        for name in _CATEGORIES.get(category, [category]):
            for word in words:
                yield Listed(number, word, name, glosses=glosses if word == entry["word"] else ())


def _glosses(entry: dict[str, Any]) -> tuple[Gloss, ...]:
    """They are in the language of that edition of Wiktionary, which the file does not name."""
    texts = [text for sense in entry.get("senses") or () for text in sense.get("glosses") or ()]
    "".join(texts).encode()  # As for the words.
    return glosses_in(("und", text) for text in texts)


def _words(entry: dict[str, Any]) -> list[str]:
    forms = (it for it in entry.get("forms") or () if _NOT_FORMS.isdisjoint(it.get("tags") or ()))
    words = [entry["word"].strip(), *(it.get("form", "").strip() for it in forms)]
    "".join(words).encode()  # Half of a character, from a \u escape, could never be written.
    return list(filter(is_free, dict.fromkeys(words)))
