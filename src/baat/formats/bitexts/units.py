"""From a file's units, which may be in any number of languages, to pairs in two of them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from baat.corpus.bitext import Bitext, Languages
from baat.formats.bibles.collect import warn
from baat.formats.bitexts.controls import restored
from baat.formats.bitexts.languages import code_of, is_code, stands_for
from baat.messages import Message, Technical, at_line
from baat.storage import InputFile

UNNAMED = SOURCE, TARGET = "x-source", "x-target"
"""Private-use language tags, for formats that must name a language when none is known."""

_REGION = re.compile(r"([a-z]{2,3}(?:-[A-Z][a-z]{3})?)-(?:[A-Z]{2}|[0-9]{3})")
_TAG = re.compile(r"(?:[A-Za-z]{2,3}|x(?=-))(?:[-_][A-Za-z0-9]{1,8})*")


class Unit(NamedTuple):
    line: int
    texts: Mapping[str, str]
    """By language, the source first."""
    confidence: float | None = None
    reference: str = ""


def language_tag(code: str) -> str:
    """In one spelling, as case does not matter: ``FR_ca`` is ``fr-CA``."""
    language, *rest = code.strip().lower().replace("_", "-").split("-")
    cases = {2: str.upper, 4: str.title}
    return "-".join([language, *(cases.get(len(part), str)(part) for part in rest)])


def language_codes(labels: Languages) -> Languages:
    """Two different codes for what a file calls its sides, which may be any column headers.

    >>> language_codes(("Français", "Our language"))
    ('fr', 'x-target')
    """

    def code(label: str) -> str | None:
        if not _TAG.fullmatch(label):
            return code_of(label) if label else None
        # Ewe and Twi have the form of a code, but are written as names.
        return (label.istitle() and code_of(label)) or language_tag(label)

    source, target = code(labels[0]) or SOURCE, code(labels[1]) or TARGET
    return source, TARGET if target == source else target


def _regions_joined(units: list[Unit], wanted: Languages | None) -> list[Unit]:
    """The units with one name for a language that they call ``en``, ``en-US`` and ``en-GB``.

    Regions stay apart if one of them is asked for, or if a unit has two of them.
    """
    combinations = {tuple(unit.texts) for unit in units}
    regions = defaultdict(set)
    for language in set().union(*combinations):
        regions[match[1] if (match := _REGION.fullmatch(language)) else language].add(language)
    asked = set(map(language_tag, wanted or ()))
    names = {
        variant: language
        for language, variants in regions.items()
        if len(variants) > 1
        and asked.isdisjoint(variants - {language})
        and all(len(variants.intersection(combination)) < 2 for combination in combinations)
        for variant in variants
    }
    if not names:
        return units
    return [
        unit._replace(texts={names.get(name, name): text for name, text in unit.texts.items()})
        for unit in units
    ]


def to_bitext(found: Iterable[Unit], file: InputFile, wanted: Languages | None) -> Bitext:
    units = _regions_joined(list(found), wanted)
    if not any(text.strip() for unit in units for text in unit.texts.values()):
        raise file.error("there are no sentences in here.")
    present = list(dict.fromkeys(language for unit in units for language in unit.texts))
    source, target = chosen = _choose(present, wanted, file)
    halves = [unit for unit in units if (source in unit.texts) != (target in unit.texts)]
    others = [unit for unit in units if unit.texts and unit.texts.keys().isdisjoint(chosen)]
    units = [unit for unit in units if source in unit.texts and target in unit.texts]
    if not units:
        raise file.error(
            Message("no sentence is in both {source} and {target}.", source=source, target=target)
        )
    warn(
        [at_line(file.name, unit.line) for unit in halves],
        Message("left out, as it lacks one side."),
    )
    warn(
        [at_line(file.name, unit.line) for unit in others],
        Message(
            "left out, as it is in neither {source} nor {target}.", source=source, target=target
        ),
    )
    names = [
        given if language in UNNAMED or (given and not is_code(language)) else language
        for language, given in zip(chosen, wanted or ("", ""), strict=True)
    ]
    confidence, references = [it.confidence for it in units], [it.reference for it in units]
    return Bitext(
        [restored(unit.texts[source]) for unit in units],
        [restored(unit.texts[target]) for unit in units],
        (names[0], names[1]),
        confidence if any(value is not None for value in confidence) else None,
        file.name,
        [unit.line for unit in units],
        references if any(references) else None,
    )


def _choose(present: Sequence[str], wanted: Languages | None, file: InputFile) -> Languages:
    if len(present) == 1:
        raise file.error("this has text in one language, and no translation.")
    if not wanted:
        if len(present) > 2:
            found = Message(
                "this has {count} languages: {languages}.", count=len(present), languages=present
            )
            advice = Technical(
                "Choose two: `languages=('{source}', '{target}')`.",
                elsewhere=Message("Name the two that you want."),
                source=present[0],
                target=present[1],
            )
            raise file.error(found + advice)
        return present[0], present[1]
    source, target = (matching_languages(language, present) for language in wanted)
    source, target = (
        found or [name for name in present if name == unnamed]
        for found, unnamed in zip((source, target), UNNAMED, strict=True)
    )
    if len(present) == 2 and not (source and target):
        # Labels that name no known language are taken in order.
        unknown = [name for name in present if _is_unknown(name) and name not in source + target]
        if len(unknown) == (not source) + (not target):
            source, target = source or unknown[:1], target or unknown[-1:]
    for language, matches in zip(wanted, (source, target), strict=True):
        if not matches:
            raise file.error(
                Message(
                    "{language!r} is not in here. Choose from: {choices}.",
                    language=language,
                    choices=present,
                )
            )
        if len(matches) > 1:
            raise file.error(
                Message(
                    "{language!r} matches several languages. Choose from: {choices}.",
                    language=language,
                    choices=matches,
                )
            )
    if source == target:
        raise file.error(
            Message("choose two different languages from: {choices}.", choices=present)
        )
    return source[0], target[0]


def matching_languages(language: str, present: Sequence[str]) -> list[str]:
    """The language itself, or else its varieties: ``fr`` finds ``fr-CA``, and then ``Français``."""
    tag = language_tag(language)
    same = [name for name in present if language_tag(name) == tag]
    named = [name for name in present if name not in UNNAMED]
    varieties = [name for name in present if language_tag(name).startswith(f"{tag}-")]
    return same or varieties or [name for name in named if stands_for(name, language)]


def _is_unknown(label: str) -> bool:
    return label not in UNNAMED and not is_code(label) and not code_of(label)
