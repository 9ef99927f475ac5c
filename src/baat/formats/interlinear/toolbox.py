"""Reading interlinear texts from Toolbox and Shoebox.

Each line starts with a marker: usually ``\\tx`` for the text, ``\\mb`` for its morphemes and
``\\ps`` for their categories. Spaces align these lines in columns, so a morpheme belongs to the
word that it is written under.
"""

import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise

from baat.corpus.morphemes import CATEGORIES, GLOSSES, SEGMENTS, split
from baat.formats import sfm
from baat.formats.bibles.verses import warn_once
from baat.formats.interlinear.import_summary import Use, UseCounts, log_summary
from baat.formats.interlinear.morphemes import word_indices_by_hyphens, word_tags
from baat.formats.interlinear.phrases import (
    CLOSING_MARKS,
    OPENING_MARKS,
    UNKNOWN_LANGUAGE,
    Phrase,
    Word,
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
    "translation": Use.TRANSLATIONS,
    "record": Use.REFERENCES,
}
_LAYERS = {"morphemes": SEGMENTS, "glosses": GLOSSES, "tags": CATEGORIES}
_TEXT_MARKER = re.compile(rb"(?im)^\\(?:%s)\s" % _MARKERS["text"].replace(" ", "|").encode())
_TOKEN = re.compile(r"[^ \t]+")
_SPACES = re.compile("[ \u00a0]+")
_PADDING = re.compile("[ \u00a0]{2,}")
_PUNCTUATED = re.compile(r"[^\W\d_][.,](?!\S)")

Bundle = dict[str, Field]
"""A line of text and the lines that are aligned under it, by role."""

# Ways to measure the width of a column. Toolbox counts UTF-8 bytes. Other programs count
# characters, and people count the letters that they see.
_WIDTH_MEASURES: list[Callable[[str], int]] = [
    lambda text: len(text.encode()),
    len,
    lambda text: sum(not unicodedata.combining(letter) for letter in text),
]


def matches(file: InputFile) -> bool:
    """Return whether the file has backslash markers, including one for text."""
    head = file.head[:65536].replace(b"\0", b"").lstrip(b" \t\r\n\xef\xbb\xbf\xfe\xff")
    if head.startswith(b"\\+"):
        # This is a Toolbox settings file. It is accepted so that ``phrases`` can say so.
        return True
    lines = [line for line in head.splitlines() if line.strip()]
    # A title may stand above the first marker.
    is_marked = head.startswith(b"\\") or 2 * sum(line.startswith(b"\\") for line in lines) > len(
        lines
    )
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
    is_plain = {field.marker for field in fields} <= set("tmpgl")
    title = source.split("\n")[: fields[0].line - 1] if fields else []
    unmarked_lines = [number for number, line in enumerate(title, 1) if line.strip()]
    aligned = [bundle for _, bundles in groups for bundle in bundles if _is_word_aligned(bundle)]
    has_categories = is_plain and _has_morpheme_categories(aligned)
    for phrase, bundles in groups:
        lines = []
        for bundle in bundles:
            line, _, text = bundle["text"]
            if len(bundle) > 1 and "\n" in text:
                unmarked_lines.append(line + 1)
            lines.append(text.split("\n")[0] if len(bundle) > 1 else text)
        phrase.text = " ".join(" ".join(lines).split())
        if is_plain and all(map(_is_word_aligned, bundles)):
            phrase.words = [
                word for bundle in bundles for word in _read_plain_words(bundle, has_categories)
            ]
        elif any(len(bundle) > 1 for bundle in bundles):
            phrase.words = [
                word
                for bundle in bundles
                for word in _read_words(bundle, morphemes_have_punctuation, unmatched)
            ]
        yield phrase
    log_summary(_count_uses(fields, roles, set(unmatched)), file.name)
    warn_once(
        [at_line(file.name, field.line) for field in unmatched if roles[field.marker] == "tags"],
        Message("the tags do not line up and were left out."),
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
    return roles


def _marker_role(marker: str) -> str:
    marker = marker.lower()
    return "translation" if _TRANSLATION.fullmatch(marker) else _ROLES.get(marker, "")


def _group_into_phrases(
    fields: list[Field], roles: dict[str, str]
) -> tuple[list[tuple[Phrase, list[Bundle]]], list[Field]]:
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
    groups: list[tuple[Phrase, list[Bundle]]] = [(Phrase(1), [])]
    unmatched: list[Field] = []
    translations: list[tuple[Field, list[Bundle]]] = []
    ended = False
    for field in fields:
        role = roles[field.marker]
        phrase, bundles = groups[-1]
        if role == "text" and bundles and ends_at_stops and is_stop(bundles[-1]["text"].value[-1:]):
            ended = True
        if role == "record" or (role == "text" and ended):
            label = field.value.split("\n")[0].strip() if field.marker == "ref" else ""
            phrase = Phrase(field.line, label=label)
            bundles = []
            groups.append((phrase, bundles))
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
        elif role and role != "record" and field.value:
            if bundles and role not in bundles[-1]:
                bundles[-1][role] = field
            else:
                unmatched.append(field)
    for field, bundles in translations:
        if not any(bundle["text"].value for bundle in bundles):
            unmatched.append(field)
    return groups, unmatched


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


def _is_word_aligned(bundle: Bundle) -> bool:
    counts = {len(_TOKEN.findall(_first_line(field))) for field in bundle.values()}
    return len(bundle) > 1 and len(counts) == 1


def _has_morpheme_categories(bundles: list[Bundle]) -> bool:
    """Return whether the tags are for morphemes, as in ``COM-VT``, and not for whole words."""
    matches = [
        len(split(tag)) > 1
        for bundle in bundles
        for word in _read_plain_words(bundle, False)
        if (tag := word.tag) and len(split(word.analysis.get(SEGMENTS, ""))) > 1
    ]
    return 2 * sum(matches) > len(matches)


def _read_plain_words(bundle: Bundle, has_categories: bool) -> Iterator[Word]:
    """Yield the words of a bundle in which every line has one item for each word."""
    rows = {role: _TOKEN.findall(_first_line(field)) for role, field in bundle.items()}
    for cells in zip(*rows.values(), strict=True):
        cell = dict(zip(rows, cells, strict=True))
        analysis = {layer: cell[role] for role, layer in _LAYERS.items() if role in cell}
        tag = "" if has_categories else analysis.pop(CATEGORIES, "")
        yield Word(cell["text"], bundle["text"].line, tag, analysis=analysis)


def _read_words(
    bundle: Bundle, morphemes_have_punctuation: bool, unmatched: list[Field]
) -> Iterator[Word]:
    """Yield the words of a bundle. If its tags do not line up, add their field to ``unmatched``."""
    forms = _TOKEN.findall(_first_line(bundle["text"]))
    tags = _read_tags(bundle) if "tags" in bundle else [""] * len(forms)
    if tags is None:
        unmatched.append(bundle["tags"])
    morphemes = (
        "" if morphemes_have_punctuation or "morphemes" not in bundle else bundle["morphemes"].value
    )
    for form, tag in zip(forms, tags or [""] * len(forms), strict=True):
        letters = _repeated_marks(form, morphemes)
        yield Word(form, bundle["text"].line, tag, needs_tokenising=True, letters=letters)


def _repeated_marks(form: str, morphemes: str) -> str:
    """Return the marks at a word's edges that its morphemes have too, like ``:`` for length."""
    bare = form.lstrip(OPENING_MARKS).rstrip(CLOSING_MARKS)
    if not bare or bare == form:
        return ""
    before, _, after = form.partition(bare)
    first = before[-1:] if before[-1:] + bare[0] in morphemes else ""
    last = after[:1] if bare[-1] + after[:1] in morphemes else ""
    return first + last


def _read_tags(bundle: Bundle) -> list[str] | None:
    """Return a tag for each word, or None if the tags cannot be matched to the words.

    The file has either one tag for each morpheme, or one for each word.
    """
    text = bundle["text"]
    tags = _TOKEN.findall(_first_line(bundle["tags"]))
    words = _TOKEN.findall(_first_line(text))
    n_words = len(words)
    aligned_field = bundle.get("morphemes", bundle["tags"])
    forms = _TOKEN.findall(_first_line(aligned_field))
    if len(tags) == n_words and (len(forms) != n_words or aligned_field is bundle["tags"]):
        return tags
    if len(forms) != len(tags):
        aligned_field, forms = bundle["tags"], tags
    # If the columns are misaligned, the hyphens of affixes still show which word they belong to.
    word_indices = _word_indices_by_column(text, aligned_field) or word_indices_by_hyphens(
        forms, words
    )
    return (
        None
        if word_indices is None
        else word_tags(zip(forms, tags, strict=True), word_indices, n_words)
    )


def _first_line(field: Field) -> str:
    """Return a field's first line, with ordinary spaces as its padding.

    Word processors and email programs pad with no-break spaces. A single no-break space in a line
    of text is kept, because it joins two words.
    """
    row = field.value.split("\n")[0]
    padding = _SPACES if _marker_role(field.marker) == "tags" else _PADDING
    return padding.sub(lambda run: " " * len(run[0]), row) if "\u00a0" in row else row


def _word_indices_by_column(text: Field, aligned: Field) -> list[int] | None:
    """Return the index of the word above each token of ``aligned``, or None if they do not line up.

    Each measure of width is tried, with and without the width of the line's marker.
    """
    for width in _WIDTH_MEASURES:
        for margins in (0, 0), (len(text.marker), len(aligned.marker)):
            word_columns = _token_columns(_first_line(text), width, margins[0])
            columns = _token_columns(_first_line(aligned), width, margins[1])
            word_indices = [bisect_right(word_columns, column) - 1 for column in columns]
            first_columns: dict[int, int] = {}
            for index, column in zip(word_indices, columns, strict=True):
                first_columns.setdefault(index, column)
            # A word may have nothing under it. Otherwise its first token must start where it does.
            if all(
                index >= 0 and word_columns[index] == column
                for index, column in first_columns.items()
            ):
                return word_indices
    return None


def _token_columns(row: str, width: Callable[[str], int], margin: int) -> list[int]:
    """Return the column at which each token of a row begins."""
    edges = pairwise([0, *(token.start() for token in _TOKEN.finditer(row))])
    return [margin + column for column in accumulate(width(row[start:end]) for start, end in edges)]
