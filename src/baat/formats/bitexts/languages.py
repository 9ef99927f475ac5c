"""Recognising a language by its code, or by its name in English or French."""

import re
from functools import cache

from baat.formats.tables.reading import normalise_names

_CODE = re.compile(r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{1,8}){0,3}")


def is_code(text: str) -> bool:
    """Return whether the text has the form of a code, such as ``wo``, ``srr`` or ``ff-Adlm``."""
    return bool(_CODE.fullmatch(text))


def code_of(name: str) -> str | None:
    """Return the shortest ISO 639 code of the language with that name or code, or None.

    >>> code_of("Français"), code_of("WOLOF"), code_of("wol"), code_of("Column 1")
    ('fr', 'wo', 'wo', None)
    """
    return _codes_by_name().get(normalise_names([name])[0])


def names_language(label: str, language: str) -> bool:
    """Return whether a label, such as ``Pulaar``, names this language or one of its varieties.

    The language's script or region is ignored, since a name has none: ``Wolof`` names ``wo-Arab``.
    """
    wanted = code_of(re.split("[-_]", language)[0] if is_code(language) else language)
    code = code_of(label)
    return code is not None and wanted in (code, _macrolanguages().get(code, code))


@cache
def _codes_by_name() -> dict[str, str]:
    """Map every normalised name and code of a language to its shortest code.

    The Unicode CLDR has the usual names, and ISO 639-3 has all languages.
    """
    # These take a while to load, and most files need neither.
    from babel import Locale
    from iso639 import iter_langs

    languages = [(language, language.pt1 or language.pt3) for language in iter_langs()]
    languages = [(language, code) for language, code in languages if code]
    # Later entries replace earlier ones.
    entries = [(name, code) for language, code in languages for name in language.other_names()]
    entries += [(language.name, code) for language, code in languages]
    for locale in "en", "fr":
        usual_names = Locale(locale).languages.items()
        entries += [(name, code) for code, name in usual_names if code.isalpha()]
    for language, code in languages:
        entries += [(other, code) for other in (language.pt1, language.pt2b, language.pt3) if other]
    spellings = normalise_names([name for name, _code in entries])
    return {key: code for key, (_name, code) in zip(spellings, entries, strict=True) if key}


@cache
def _macrolanguages() -> dict[str, str]:
    """Map the code of each variety to the code of its ISO 639 macrolanguage."""
    from iso639 import iter_langs

    return {
        language.pt1 or language.pt3: macro.pt1 or macro.pt3
        for language in iter_langs()
        if (macro := language.macro())
    }
