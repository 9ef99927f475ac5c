"""Interlinear texts from Toolbox and Shoebox, whose lines are aligned by column."""

import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise

from baat.formats import sfm
from baat.formats.bibles.collect import warn
from baat.formats.interlinear.account import Account, Use, report
from baat.formats.interlinear.morphemes import owners_by_hyphens, word_tags
from baat.formats.interlinear.phrases import CLOSING_MARKS, OPENING_MARKS, UNKNOWN, Phrase, Word
from baat.formats.sfm import Field
from baat.messages import Message, at_line
from baat.storage import InputFile
from baat.text.shapes import is_stop

_MARKERS = {
    "text": "tx t txt text",
    "morphemes": "mb m mph mrph morph",
    "tags": "ps p pos",
    "glosses": "ge g gl gn",
    "translation": "f fe fn fr",
    "record": "ref id name",
}
_ROLES = {marker: role for role, markers in _MARKERS.items() for marker in markers.split()}
_TRANSLATION = re.compile(r"ft[-_]?[a-z]{0,3}")  # Letters after \ft stand for its language.
_LAST_RESORT = "l"
"""The translation in the SIGMORPHON glossing data. Beside another, it is a literal translation."""
_USES = {
    "text": Use.TEXT,
    "morphemes": Use.MORPHEMES,
    "tags": Use.TAGS,
    "translation": Use.TRANSLATIONS,
    "record": Use.REFERENCES,
}
_TEXT = re.compile(rb"(?im)^\\(?:%s)\s" % _MARKERS["text"].replace(" ", "|").encode())
_TOKEN = re.compile(r"[^ \t]+")
_SPACES, _PADDING = re.compile("[ \u00a0]+"), re.compile("[ \u00a0]{2,}")
_PUNCTUATED = re.compile(r"[^\W\d_][.,](?!\S)")

Bundle = dict[str, Field]
"""A line of text and the lines that are aligned under it, by role."""

# Toolbox pads by UTF-8 bytes; other programs and people pad by characters or by what they see.
_WIDTHS: list[Callable[[str], int]] = [
    lambda text: len(text.encode()),
    len,
    lambda text: sum(not unicodedata.combining(letter) for letter in text),
]


def matches(file: InputFile) -> bool:
    head = file.head[:65536].replace(b"\0", b"").lstrip(b" \t\r\n\xef\xbb\xbf\xfe\xff")
    if head.startswith(b"\\+"):
        return True  # Its settings, which deserve a message of their own.
    lines = [line for line in head.splitlines() if line.strip()]
    # A title may stand above the first marker.
    is_marked = head.startswith(b"\\") or 2 * sum(it.startswith(b"\\") for it in lines) > len(lines)
    return is_marked and bool(_TEXT.search(b"\n".join(lines) + b"\n"))


def phrases(file: InputFile) -> Iterator[Phrase]:
    source = file.read_text()
    fields = list(sfm.fields_in(source))
    if fields and fields[0].marker.startswith("+"):
        raise file.error("this holds Toolbox's settings, and no text.")
    roles = _roles(fields)
    found, unplaced = _gather(fields, roles)
    # Morphemes that were copied with their full stops do not show which marks are letters.
    copied = any(_PUNCTUATED.search(it.value) for it in fields if roles[it.marker] == "morphemes")
    title = source.split("\n")[: fields[0].line - 1] if fields else []
    strays = [number for number, line in enumerate(title, 1) if line.strip()]
    for phrase, bundles in found:
        lines = []
        for bundle in bundles:
            line, _, text = bundle["text"]
            if len(bundle) > 1 and "\n" in text:
                strays.append(line + 1)
            lines.append(text.split("\n")[0] if len(bundle) > 1 else text)
        phrase.text = " ".join(" ".join(lines).split())
        if any(len(bundle) > 1 for bundle in bundles):
            phrase.words = [word for bundle in bundles for word in _words(bundle, copied, unplaced)]
        yield phrase
    report(_account(fields, roles, set(unplaced)), file.name)
    warn(
        [at_line(file.name, field.line) for field in unplaced if roles[field.marker] == "tags"],
        Message("the tags do not line up and were left out."),
    )
    warn(
        [at_line(file.name, line) for line in strays],
        Message("this line has no marker and was left out."),
    )


def _roles(fields: list[Field]) -> dict[str, str]:
    """What each of the file's markers holds; an empty string if that is not known."""
    roles = {marker: _role(marker) for marker in {field.marker for field in fields}}
    if not any(roles[field.marker] == "translation" and field.value for field in fields):
        roles[_LAST_RESORT] = "translation"
    return roles


def _role(marker: str) -> str:
    marker = marker.lower()
    return "translation" if _TRANSLATION.fullmatch(marker) else _ROLES.get(marker, "")


def _gather(
    fields: list[Field], roles: dict[str, str]
) -> tuple[list[tuple[Phrase, list[Bundle]]], list[Field]]:
    """The phrases with their lines, and the fields that belong to none.

    A phrase runs to the next reference or translation, over as many lines as it was wrapped.
    """
    translated = Counter(
        it.marker for it in fields if roles[it.marker] == "translation" and it.value
    )
    texts = sum(roles[field.marker] == "text" for field in fields)
    # With no references a full stop ends a phrase, unless one translation may cover several lines.
    is_wrapped = translated and ("_sh" in roles or 2 * max(translated.values()) <= texts)
    by_stops = "ref" not in roles and not is_wrapped
    found: list[tuple[Phrase, list[Bundle]]] = [(Phrase(1), [])]
    unplaced: list[Field] = []
    translations: list[tuple[Field, list[Bundle]]] = []
    ended = False
    for field in fields:
        role, (phrase, bundles) = roles[field.marker], found[-1]
        if role == "text" and bundles and by_stops and is_stop(bundles[-1]["text"].value[-1:]):
            ended = True
        if role == "record" or (role == "text" and ended):
            label = field.value.split("\n")[0].strip() if field.marker == "ref" else ""
            found.append((phrase := Phrase(field.line, label=label), bundles := []))
            ended = False
        if role == "text":
            bundles.append({role: field})
        elif role == "translation":
            phrase.translate(UNKNOWN if len(translated) == 1 else field.marker, field.value)
            if bundles and (field.value or "ref" not in roles):
                ended = True
            translations.append((field, bundles))
        elif role and role != "record" and field.value:
            is_placed = bundles and bundles[-1].setdefault(role, field) is field
            if not is_placed:
                unplaced.append(field)
    for field, bundles in translations:
        if not any(bundle["text"].value for bundle in bundles):
            unplaced.append(field)
    return found, unplaced


def _account(fields: list[Field], roles: dict[str, str], unplaced: set[Field]) -> Account:
    counts: Account = Counter()
    for field in fields:
        if field.value and not field.marker.startswith("_"):  # Such as \_sh, Toolbox's header.
            name, use = f"\\{field.marker}", _USES.get(roles[field.marker])
            if use is None:
                counts[Use.OTHER, name] += 1
            elif field in unplaced:
                counts[Use.UNMATCHED, name] += 1
            else:
                counts[use, name] += 1
    return counts


def _words(bundle: Bundle, copied: bool, unplaced: list[Field]) -> Iterator[Word]:
    forms = _TOKEN.findall(_row(bundle["text"]))
    tags = _tags(bundle) if "tags" in bundle else [""] * len(forms)
    if tags is None:
        unplaced.append(bundle["tags"])
    morphemes = "" if copied or "morphemes" not in bundle else bundle["morphemes"].value
    for form, tag in zip(forms, tags or [""] * len(forms), strict=True):
        letters = _repeated_marks(form, morphemes)
        yield Word(form, bundle["text"].line, tag, as_written=True, letters=letters)


def _repeated_marks(form: str, morphemes: str) -> str:
    """The marks at a word's edges that its morphemes have too, such as ``:`` for a long vowel."""
    bare = form.lstrip(OPENING_MARKS).rstrip(CLOSING_MARKS)
    if not bare or bare == form:
        return ""
    before, _, after = form.partition(bare)
    first = before[-1:] if before[-1:] + bare[0] in morphemes else ""
    last = after[:1] if bare[-1] + after[:1] in morphemes else ""
    return first + last


def _tags(bundle: Bundle) -> list[str] | None:
    """A tag for each word. The file has one for each morpheme, or one for each word."""
    text, tags = bundle["text"], _TOKEN.findall(_row(bundle["tags"]))
    words = _TOKEN.findall(_row(text))
    size = len(words)
    pieces = bundle.get("morphemes", bundle["tags"])
    forms = _TOKEN.findall(_row(pieces))
    if len(tags) == size and (len(forms) != size or pieces is bundle["tags"]):
        return tags
    if len(forms) != len(tags):
        pieces, forms = bundle["tags"], tags
    # Where the columns have slipped, affixes still show which word they belong to.
    owners = _by_column(text, pieces) or owners_by_hyphens(forms, words)
    return None if owners is None else word_tags(zip(forms, tags, strict=True), owners, size)


def _row(field: Field) -> str:
    """Word and mail pad with no-break spaces. Only a single one inside text joins two words."""
    row = field.value.split("\n")[0]
    padding = _SPACES if _role(field.marker) == "tags" else _PADDING
    return padding.sub(lambda run: " " * len(run[0]), row) if "\u00a0" in row else row


def _by_column(text: Field, pieces: Field) -> list[int] | None:
    """The word that each piece stands under, if a piece begins where each word does."""
    for width in _WIDTHS:
        for with_marker in False, True:
            words, starts = (
                _columns(_row(it), width, with_marker * len(it.marker)) for it in (text, pieces)
            )
            owners = [bisect_right(words, start) - 1 for start in starts]
            firsts = dict(zip(reversed(owners), reversed(starts), strict=True))
            # A word may have nothing under it, but never a piece that begins in its middle.
            if all(owner >= 0 and words[owner] == start for owner, start in firsts.items()):
                return owners
    return None


def _columns(row: str, width: Callable[[str], int], margin: int) -> list[int]:
    """Where each token of a row begins."""
    edges = pairwise([0, *(token.start() for token in _TOKEN.finditer(row))])
    return [margin + column for column in accumulate(width(row[a:b]) for a, b in edges)]
