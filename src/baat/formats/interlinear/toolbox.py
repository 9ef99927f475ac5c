"""Reading interlinear texts from Toolbox and Shoebox, and plain interlinear text.

Each line starts with a marker: usually ``\\tx`` for the text, ``\\mb`` for its morphemes, ``\\ge``
for their glosses and ``\\ps`` for their categories. This module groups the lines into phrases, and
``toolbox_bundles`` reads the words.
"""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from baat.formats import sfm
from baat.formats.bibles.verses import warn_once
from baat.formats.interlinear import toolbox_guesses
from baat.formats.interlinear.import_summary import Use, UseCounts, log_summary
from baat.formats.interlinear.phrases import UNKNOWN_LANGUAGE, Phrase
from baat.formats.interlinear.toolbox_bundles import (
    Bundle,
    aligned_words,
    has_morpheme_categories,
    is_word_aligned,
    plain_words,
)
from baat.formats.sfm import Field
from baat.messages import Message, at_line
from baat.storage import InputFile
from baat.text.shapes import is_stop

_MARKERS = {
    "text": "tx t txt text",
    "morphemes": "mb m mph mrph morph",
    "tags": "ps p pos",
    "glosses": "ge g gl gn",
    "lemmas": "lm lem lemma cf",
    "word tags": "wp",
    "speaker": "elanparticipant speaker",
    "start": "elanbegin",
    "end": "elanend",
    "translation": "f fe fn fr",
    "record": "ref id name",
}
"""The usual markers for each role."""
_ROLES = {marker: role for role, markers in _MARKERS.items() for marker in markers.split()}
_TRANSLATION = re.compile(r"ft[-_]?[a-z]{0,3}")  # Letters after \ft stand for its language.
_FALLBACK_TRANSLATION_MARKER = "l"
"""This marker holds the translation in the SIGMORPHON glossing data.

In a file with another translation marker it holds a literal translation, and is left out.
"""
_USES = {
    "text": Use.TEXT,
    "morphemes": Use.MORPHEMES,
    "glosses": Use.GLOSSES,
    "tags": Use.TAGS,
    "word tags": Use.TAGS,
    "lemmas": Use.LEMMAS,
    "guesses": Use.GUESSES,
    "speaker": Use.TIMES,
    "start": Use.TIMES,
    "end": Use.TIMES,
    "translation": Use.TRANSLATIONS,
    "record": Use.REFERENCES,
}
_PLAIN_MARKERS = {"t", "m", "p", "g", "l", "cf"}
"""A file with no other markers is plain interlinear text, whose lines are cut at spaces only."""
_TEXT_MARKER = re.compile(rb"(?im)^\\(?:%s)\s" % _MARKERS["text"].replace(" ", "|").encode())
_PUNCTUATED = re.compile(r"[^\W\d_][.,](?!\S)")


class _Group(NamedTuple):
    """A phrase with its lines."""

    phrase: Phrase
    bundles: list[Bundle]
    guesses: list[Field]


def matches(file: InputFile) -> bool:
    """Return whether the file has backslash markers, including one for text."""
    head = file.head[:65536].replace(b"\0", b"").lstrip(b" \t\r\n\xef\xbb\xbf\xfe\xff")
    if head.startswith(b"\\+"):
        # This is a Toolbox settings file. It is accepted so that ``phrases`` can say so.
        return True
    lines = [line for line in head.splitlines() if line.strip()]
    # A title may stand above the first marker.
    n_marked = sum(line.startswith(b"\\") for line in lines)
    is_marked = head.startswith(b"\\") or 2 * n_marked > len(lines)
    return is_marked and bool(_TEXT_MARKER.search(b"\n".join(lines) + b"\n"))


def phrases(file: InputFile) -> Iterator[Phrase]:
    """Yield the phrases of a file, and then log what was read and what was left out."""
    source = file.read_text()
    fields = list(sfm.fields_in(source))
    if fields and fields[0].marker.startswith("+"):
        raise file.error("this holds Toolbox's settings, and no text.")
    roles = _marker_roles(fields)
    groups, unmatched = _group_into_phrases(fields, roles)
    # If the morpheme lines repeat the text's punctuation, they cannot show which marks are letters.
    morphemes_have_punctuation = any(
        _PUNCTUATED.search(field.value) for field in fields if roles[field.marker] == "morphemes"
    )
    is_plain = {field.marker for field in fields} - toolbox_guesses.ROLES.keys() <= _PLAIN_MARKERS
    all_bundles = [bundle for group in groups for bundle in group.bundles]
    has_categories = is_plain and has_morpheme_categories(all_bundles)
    title = source.split("\n")[: fields[0].line - 1] if fields else []
    unmarked_lines = [number for number, line in enumerate(title, 1) if line.strip()]
    for phrase, bundles, guesses in groups:
        lines = []
        for bundle in bundles:
            line, _, text = bundle["text"]
            if len(bundle) > 1 and "\n" in text:
                unmarked_lines.append(line + 1)
            lines.append(text.split("\n")[0] if len(bundle) > 1 else text)
        phrase.text = " ".join(" ".join(lines).split())
        if is_plain and all(map(is_word_aligned, bundles)):
            phrase.words = [
                word for bundle in bundles for word in plain_words(bundle, has_categories)
            ]
        elif any(len(bundle) > 1 for bundle in bundles):
            phrase.words = [
                word
                for bundle in bundles
                for word in aligned_words(bundle, morphemes_have_punctuation, unmatched)
            ]
        toolbox_guesses.read(phrase, guesses, unmatched)
        ends = (
            field.line + field.value.count("\n") for bundle in bundles for field in bundle.values()
        )
        phrase.node = max(ends, default=0), [field.line for field in guesses]
        yield phrase
    log_summary(_count_uses(fields, roles, set(unmatched)), file.name)
    _warn_of_left_out(file, roles, unmatched, unmarked_lines)


def _warn_of_left_out(
    file: InputFile, roles: dict[str, str], unmatched: list[Field], unmarked_lines: list[int]
) -> None:
    warn_once(
        [at_line(file.name, field.line) for field in unmatched if roles[field.marker] == "tags"],
        Message("the tags do not line up and were left out."),
    )
    warn_once(
        [
            at_line(file.name, field.line)
            for field in unmatched
            if roles[field.marker] in ("morphemes", "glosses", "lemmas", "guesses")
        ],
        Message("the morphemes, glosses or lemmas do not line up and were left out."),
    )
    warn_once(
        [at_line(file.name, line) for line in unmarked_lines],
        Message("this line has no marker and was left out."),
    )


def _marker_roles(fields: list[Field]) -> dict[str, str]:
    """Map each marker of the file to its role, or to an empty string if that is unknown."""
    roles = {marker: _marker_role(marker) for marker in {field.marker for field in fields}}
    if not any(roles[field.marker] == "translation" and field.value for field in fields):
        roles[_FALLBACK_TRANSLATION_MARKER] = "translation"
    if "cf" in roles and "t" not in roles:
        roles["cf"] = ""  # In Toolbox itself, this marks a cross-reference.
    return roles


def _marker_role(marker: str) -> str:
    if marker in toolbox_guesses.ROLES:
        return "guesses"
    marker = marker.lower()
    return "translation" if _TRANSLATION.fullmatch(marker) else _ROLES.get(marker, "")


def _group_into_phrases(
    fields: list[Field], roles: dict[str, str]
) -> tuple[list[_Group], list[Field]]:
    """Return each phrase with its bundles, and the fields that belong to no phrase.

    A long phrase is wrapped into several bundles. It ends at the next reference or after its
    translation.
    """
    translation_counts = Counter(
        field.marker for field in fields if roles[field.marker] == "translation" and field.value
    )
    n_text_lines = sum(roles[field.marker] == "text" for field in fields)
    # In a file without references, a full stop also ends a phrase. That does not apply if one
    # translation may cover several lines: when Toolbox wrote the file, or translations are few.
    is_wrapped = translation_counts and (
        "_sh" in roles or 2 * max(translation_counts.values()) <= n_text_lines
    )
    ends_at_stops = "ref" not in roles and not is_wrapped
    groups = [_Group(Phrase(1), [], [])]
    unmatched: list[Field] = []
    translations: list[tuple[Field, list[Bundle]]] = []
    ended = False
    for field in fields:
        role = roles[field.marker]
        phrase, bundles, _ = groups[-1]
        if role == "text" and bundles and ends_at_stops and is_stop(bundles[-1]["text"].value[-1:]):
            ended = True
        if role == "record" or (role == "text" and ended):
            label = field.value.split("\n")[0].strip() if field.marker == "ref" else ""
            phrase = Phrase(field.line, label=label)
            bundles = []
            groups.append(_Group(phrase, bundles, []))
            ended = False
        if role == "text":
            bundles.append({role: field})
        elif role == "translation":
            phrase.translate(
                UNKNOWN_LANGUAGE if len(translation_counts) == 1 else field.marker, field.value
            )
            if bundles and (field.value or "ref" not in roles):
                ended = True
            translations.append((field, bundles))
        elif role == "guesses":
            groups[-1].guesses.append(field)
        elif role == "speaker":
            phrase.speaker = field.value
        elif role == "start":
            phrase.start_ms = _milliseconds(field.value)
        elif role == "end":
            phrase.end_ms = _milliseconds(field.value)
        elif role and role != "record" and field.value:
            if bundles and role not in bundles[-1]:
                bundles[-1][role] = field
            else:
                unmatched.append(field)
    for field, bundles in translations:
        if not any(bundle["text"].value for bundle in bundles):
            unmatched.append(field)
    return groups, unmatched


def _milliseconds(time: str) -> int | None:
    """Read a time that ELAN exported, as ``83.5`` or ``00:01:23.500``."""
    with suppress(ValueError, OverflowError):
        parts = enumerate(reversed(time.split(":")))
        return round(1000 * sum(float(part) * 60**power for power, part in parts))
    return None


def _count_uses(fields: list[Field], roles: dict[str, str], unmatched: set[Field]) -> UseCounts:
    counts: UseCounts = Counter()
    for field in fields:
        if field.value and not field.marker.startswith("_"):  # Such as \_sh, Toolbox's header.
            name = f"\\{field.marker}"
            use = _USES.get(roles[field.marker])
            if use is None:
                counts[Use.OTHER, name] += 1
            elif field in unmatched:
                counts[Use.UNMATCHED, name] += 1
            else:
                counts[use, name] += 1
    return counts
