"""Recognising a language by its code, or by its name in English or French."""

import re
from functools import cache

from baat.formats.tables.reading import keys

_CODE = re.compile(r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{1,8}){0,3}")


def is_code(text: str) -> bool:
    """Whether it has the form of a code, such as ``wo``, ``srr`` or ``ff-Adlm``."""
    return bool(_CODE.fullmatch(text))


def code_of(name: str) -> str | None:
    """The shortest ISO 639 code of the language with that name or code, if there is one.

    >>> code_of("Français"), code_of("WOLOF"), code_of("wol"), code_of("Column 1")
    ('fr', 'wo', 'wo', None)
    """
    return _codes().get(keys([name])[0])


def stands_for(label: str, language: str) -> bool:
    """Whether a label, such as ``Pulaar``, stands for a language or for one of its varieties.

    A script or region is ignored, since a name has none: ``Wolof`` stands for ``wo-Arab``.
    """
    wanted = code_of(re.split("[-_]", language)[0] if is_code(language) else language)
    found = code_of(label)
    return found is not None and wanted in (found, _macrolanguages().get(found, found))


@cache
def _codes() -> dict[str, str]:
    """By name or code. The Unicode CLDR has the usual names, and ISO 639-3 has all languages."""
    # These take a while to load, and most files need neither.
    from babel import Locale
    from iso639 import iter_langs

    languages = [(language, language.pt1 or language.pt3) for language in iter_langs()]
    languages = [(language, code) for language, code in languages if code]
    # Later entries replace earlier ones.
    entries = [(name, code) for language, code in languages for name in language.other_names()]
    entries += [(language.name, code) for language, code in languages]
    for locale in "en", "fr":
        usual = Locale(locale).languages.items()
        entries += [(name, code) for code, name in usual if code.isalpha()]
    for language, code in languages:
        entries += [(other, code) for other in (language.pt1, language.pt2b, language.pt3) if other]
    spellings = keys([name for name, _code in entries])
    return {key: code for key, (_name, code) in zip(spellings, entries, strict=True) if key}


@cache
def _macrolanguages() -> dict[str, str]:
    from iso639 import iter_langs

    return {
        language.pt1 or language.pt3: macro.pt1 or macro.pt3
        for language in iter_langs()
        if (macro := language.macro())
    }
