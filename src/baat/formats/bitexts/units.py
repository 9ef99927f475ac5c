"""Turning translation units, which may have any number of languages, into sentence pairs."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from baat.corpus.bitext import Bitext, Languages, Pair
from baat.errors import InputError
from baat.formats.bibles.verses import warn_once
from baat.formats.bitexts.control_characters import from_control_pictures
from baat.formats.bitexts.languages import code_of, is_code, names_language
from baat.messages import Message, Technical, at_line
from baat.storage import InputFile

SOURCE = "x-source"
TARGET = "x-target"
UNNAMED = (SOURCE, TARGET)
"""Private-use language tags, for formats that must name a language when none is known."""

_REFERENCE, _CONFIDENCE = "x-reference", "x-confidence"
_TAG_WITH_REGION = re.compile(r"([a-z]{2,3}(?:-[A-Z][a-z]{3})?)-(?:[A-Z]{2}|[0-9]{3})")
_LANGUAGE_TAG = re.compile(r"(?:[A-Za-z]{2,3}|x(?=-))(?:[-_][A-Za-z0-9]{1,8})*")


class Unit(NamedTuple):
    """A translation unit: one sentence in each of a file's languages, and its line number."""

    line: int
    texts: Mapping[str, str]
    """The text in each language. The source language comes first."""
    confidence: float | None = None
    reference: str = ""


def unit_with_notes(line: int, texts: Mapping[str, str], notes: Mapping[str, str]) -> Unit:
    """Make a unit with any confidence and reference that ``notes_of`` wrote."""
    confidence = notes.get(_CONFIDENCE, "").strip()
    is_probability = re.fullmatch(r"0(\.[0-9]+)?|1(\.0+)?", confidence)
    return Unit(
        line, texts, float(confidence) if is_probability else None, notes.get(_REFERENCE, "")
    )


def notes_of(pair: Pair) -> dict[str, str]:
    """A pair's reference and confidence, if it has them, under their names in TMX and XLIFF."""
    confidence = "" if pair.confidence is None else f"{pair.confidence:.4f}"
    notes = {_REFERENCE: pair.reference, _CONFIDENCE: confidence}
    return {name: text for name, text in notes.items() if text}


def language_tag(code: str) -> str:
    """Normalise the case and separators of a BCP 47 language tag: ``FR_ca`` becomes ``fr-CA``."""
    language, *subtags = code.strip().lower().replace("_", "-").split("-")
    case_by_length = {2: str.upper, 4: str.title}
    return "-".join(
        [language, *(case_by_length.get(len(subtag), str)(subtag) for subtag in subtags)]
    )


def language_code(language: str) -> str:
    """The code of a language that a user gave by its name or its code."""
    if code := language_tag(language) if is_code(language) else code_of(language):
        return code
    problem = Message("baat does not know the language {name!r}.", name=language)
    raise InputError(problem + Message("Give a code, such as fr, wo or ff-Adlm."))


def language_codes(labels: Languages) -> Languages:
    """Return two different language codes for a file's labels, which may be any column headings.

    >>> language_codes(("Français", "Our language"))
    ('fr', 'x-target')
    """

    def code(label: str) -> str | None:
        if not _LANGUAGE_TAG.fullmatch(label):
            return code_of(label) if label else None
        # Ewe and Twi have the form of a code, but their capital letter shows that they are names.
        return (label.istitle() and code_of(label)) or language_tag(label)

    source, target = code(labels[0]) or SOURCE, code(labels[1]) or TARGET
    return source, TARGET if target == source else target


def _merge_regions(units: list[Unit], wanted: Languages | None) -> list[Unit]:
    """Give one name to a language that the units call ``en``, ``en-US`` and ``en-GB``.

    The regions are not merged if one of them is asked for, or if a unit has two of them.
    """
    combinations = {tuple(unit.texts) for unit in units}
    tags_by_language = defaultdict(set)
    for tag in set().union(*combinations):
        match = _TAG_WITH_REGION.fullmatch(tag)
        tags_by_language[match[1] if match else tag].add(tag)
    wanted_tags = set(map(language_tag, wanted or ()))
    names: dict[str, str] = {}
    for language, tags in tags_by_language.items():
        region_is_wanted = not wanted_tags.isdisjoint(tags - {language})
        occur_together = any(len(tags.intersection(used)) > 1 for used in combinations)
        if len(tags) > 1 and not region_is_wanted and not occur_together:
            names |= dict.fromkeys(tags, language)
    if not names:
        return units
    return [
        unit._replace(texts={names.get(name, name): text for name, text in unit.texts.items()})
        for unit in units
    ]


def to_bitext(all_units: Iterable[Unit], file: InputFile, wanted: Languages | None) -> Bitext:
    """Make a bitext in the two ``wanted`` languages, or in the file's only two.

    Units that lack one of these languages are left out with a warning.
    """
    units = _merge_regions(list(all_units), wanted)
    if not any(text.strip() for unit in units for text in unit.texts.values()):
        raise file.error("there are no sentences in here.")
    present = list(dict.fromkeys(language for unit in units for language in unit.texts))
    source, target = chosen = _choose_languages(present, wanted, file)
    one_sided = [unit for unit in units if (source in unit.texts) != (target in unit.texts)]
    in_other_languages = [
        unit for unit in units if unit.texts and unit.texts.keys().isdisjoint(chosen)
    ]
    units = [unit for unit in units if source in unit.texts and target in unit.texts]
    if not units:
        raise file.error(
            Message("no sentence is in both {source} and {target}.", source=source, target=target)
        )
    warn_once(
        [at_line(file.name, unit.line) for unit in one_sided],
        Message("left out, as it lacks one side."),
    )
    warn_once(
        [at_line(file.name, unit.line) for unit in in_other_languages],
        Message(
            "left out, as it is in neither {source} nor {target}.", source=source, target=target
        ),
    )
    names = [
        wanted_name if language in UNNAMED or (wanted_name and not is_code(language)) else language
        for language, wanted_name in zip(chosen, wanted or ("", ""), strict=True)
    ]
    confidence = [unit.confidence for unit in units]
    references = [unit.reference for unit in units]
    return Bitext(
        [from_control_pictures(unit.texts[source]) for unit in units],
        [from_control_pictures(unit.texts[target]) for unit in units],
        (names[0], names[1]),
        confidence if any(value is not None for value in confidence) else None,
        file.name,
        [unit.line for unit in units],
        references if any(references) else None,
    )


def _choose_languages(
    present: Sequence[str], wanted: Languages | None, file: InputFile
) -> Languages:
    """Return the source and the target language, as the file names them."""
    if len(present) == 1:
        raise file.error("this has text in one language, and no translation.")
    if not wanted:
        if len(present) > 2:
            problem = Message(
                "this has {count} languages: {languages}.", count=len(present), languages=present
            )
            advice = Technical(
                "Choose two: `languages=('{source}', '{target}')`.",
                elsewhere=Message("Name the two that you want."),
                source=present[0],
                target=present[1],
            )
            raise file.error(problem + advice)
        return present[0], present[1]
    source, target = (matching_languages(language, present) for language in wanted)
    if not source and SOURCE in present:
        source = [SOURCE]
    if not target and TARGET in present:
        target = [TARGET]
    if len(present) == 2 and not (source and target):
        # Labels that name no known language are taken in order.
        unknown = [name for name in present if _is_unknown(name) and name not in source + target]
        n_unmatched = [source, target].count([])
        if len(unknown) == n_unmatched:
            source = source or unknown[:1]
            target = target or unknown[-1:]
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
    """List the names in ``present`` that match a language.

    ``fr`` matches itself. If it is absent, it matches varieties such as ``fr-CA``, or else names
    such as ``Français``.
    """
    tag = language_tag(language)
    same = [name for name in present if language_tag(name) == tag]
    named = [name for name in present if name not in UNNAMED]
    varieties = [name for name in present if language_tag(name).startswith(f"{tag}-")]
    return same or varieties or [name for name in named if names_language(name, language)]


def _is_unknown(label: str) -> bool:
    return label not in UNNAMED and not is_code(label) and not code_of(label)
