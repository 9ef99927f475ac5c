"""Interlinear texts from Toolbox and Shoebox, whose lines are aligned by column."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise

from baat.formats import toolbox
from baat.formats.bibles.collect import warn
from baat.formats.interlinear.phrases import UNKNOWN, Phrase, Word, stem_tag
from baat.formats.toolbox import Field
from baat.messages import Message, at_line
from baat.storage import InputFile
from baat.text.shapes import is_stop

_MARKERS = {
    "text": "tx t txt text",
    "morphemes": "mb m mph mrph morph",
    "tags": "ps p pos",
    "glosses": "ge g gl gn",
    "translation": "ft f fe fn fr fte ftn ftf",
    "record": "ref id name",
}
_ROLES = {marker: role for role, markers in _MARKERS.items() for marker in markers.split()}
_TEXT = re.compile(rb"(?im)^\\(?:%s)\s" % _MARKERS["text"].replace(" ", "|").encode())
_TOKEN = re.compile(r"[^ \t]+")
_SPACES, _PADDING = re.compile("[ \u00a0]+"), re.compile("[ \u00a0]{2,}")
_EDGES = re.compile(r'([«“"(¿¡]*+)(.*?[^.,;:!?…»”")])([.,;:!?…»”")]*)')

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
    return head.startswith(b"\\") and bool(_TEXT.search(head.replace(b"\r", b"\n")))


def phrases(file: InputFile) -> Iterator[Phrase]:
    """A phrase runs to the next reference or translation, over as many lines as it was wrapped."""
    fields = list(toolbox.fields(file))
    if fields and fields[0].marker.startswith("+"):
        raise file.error("this holds Toolbox's settings, and no text.")
    referenced = any(field.marker == "ref" for field in fields)
    translated = {it.marker for it in fields if _role(it) == "translation" and it.value}
    found: list[tuple[Phrase, list[dict[str, Field]]]] = [(Phrase(1), [])]
    for field in fields:
        role, (phrase, bundles) = _role(field), found[-1]
        ended = (
            bundles and not (referenced or translated) and is_stop(bundles[-1]["text"].value[-1:])
        )
        if role == "record" or (role == "text" and (phrase.translations or ended)):
            label = field.value.split("\n")[0].strip() if field.marker == "ref" else ""
            found.append((phrase := Phrase(field.line, label=label), bundles := []))
        if role == "text":
            bundles.append({role: field})
        elif role == "translation":
            phrase.translate(UNKNOWN if len(translated) == 1 else field.marker, field.value)
        elif role and bundles and field.value:
            bundles[-1].setdefault(role, field)
    crooked: list[int] = []
    strays: list[int] = []
    for phrase, bundles in found:
        lines = []
        for bundle in bundles:
            line, _, text = bundle["text"]
            if len(bundle) > 1 and "\n" in text:
                strays.append(line + 1)
            lines.append(text.split("\n")[0] if len(bundle) > 1 else text)
        phrase.text = " ".join(" ".join(lines).split())
        if any(len(bundle) > 1 for bundle in bundles):
            phrase.words = [word for bundle in bundles for word in _words(bundle, crooked)]
        yield phrase
    warn(
        [at_line(file.name, line) for line in crooked],
        Message("the tags do not line up and were left out."),
    )
    warn(
        [at_line(file.name, line) for line in strays],
        Message("this line has no marker and was left out."),
    )


def _role(field: Field) -> str:
    return _ROLES.get(field.marker.lower(), "")


def _words(bundle: dict[str, Field], crooked: list[int]) -> Iterator[Word]:
    forms = _TOKEN.findall(_row(bundle["text"]))
    tags = _tags(bundle) if "tags" in bundle else [""] * len(forms)
    if tags is None:
        crooked.append(bundle["tags"].line)
    line = bundle["text"].line
    for form, tag in zip(forms, tags or [""] * len(forms), strict=True):
        before, word, after = (
            edges.groups() if (edges := _EDGES.fullmatch(form)) else ("", form, "")
        )
        yield from (Word(mark, line) for mark in before)
        yield Word(word, line, tag)
        yield from (Word(mark[0], line) for mark in re.finditer(r"(.)\1*", after))


def _tags(bundle: dict[str, Field]) -> list[str] | None:
    """A tag for each word. The file has one for each morpheme, or one for each word."""
    text, tags = bundle["text"], _TOKEN.findall(_row(bundle["tags"]))
    size = len(_TOKEN.findall(_row(text)))
    pieces = bundle.get("morphemes", bundle["tags"])
    forms = _TOKEN.findall(_row(pieces))
    if len(tags) == size and (len(forms) != size or pieces is bundle["tags"]):
        return tags
    if len(forms) != len(tags):
        pieces, forms = bundle["tags"], tags
    owners = _by_column(text, pieces) or _by_hyphens(forms, size)
    if owners is None:
        return None
    morphemes: list[list[tuple[str, str]]] = [[] for _ in range(size)]
    for owner, form, tag in zip(owners, forms, tags, strict=True):
        morphemes[owner].append((form, tag))
    return list(map(stem_tag, morphemes))


def _row(field: Field) -> str:
    """Word and mail pad with no-break spaces. Only a single one inside text joins two words."""
    row = field.value.split("\n")[0]
    padding = _SPACES if _role(field) == "tags" else _PADDING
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


def _by_hyphens(forms: list[str], size: int) -> list[int] | None:
    """Where the columns have slipped, affixes still show which word they belong to."""
    owners = [0]
    for before, form in pairwise(forms):
        owners.append(owners[-1] + (before[-1] not in "-=" and form[0] not in "-="))
    return owners if forms and owners[-1] + 1 == size else None
