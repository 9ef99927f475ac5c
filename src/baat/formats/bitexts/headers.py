"""Recognising the header of a table of sentence pairs, and finding what each column holds."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from baat.corpus.bitext import Languages, Pair
from baat.formats.bitexts.languages import code_of, is_code, names_language
from baat.formats.bitexts.units import SOURCE, TARGET, UNNAMED, Unit
from baat.formats.tables.reading import normalise_names
from baat.formats.tables.writing import Cell

_HEADINGS_BY_ROLE = {
    SOURCE: "source src sourcetext sourcesentence textesource phrasesource original text texte "
    "sentence phrase",
    TARGET: "target tgt trg targettext targetsentence cible textecible phrasecible translation "
    "traduction",
    "confidence": "confidence confiance score",
    "reference": "reference ref verse verset",
    "other": "id no n number numero line ligne domain domaine genre note notes comment comments "
    "remarks remarque commentaire status statut translator traducteur date url title titre "
    "licence license split srclang tgtlang book livre chapter chapitre",
}
_ROLES = {word: role for role, words in _HEADINGS_BY_ROLE.items() for word in words.split()}
# Widely used (pivot) languages. Nearly every parallel text has one of them on one side, so their
# names distinguish a header from a first sentence pair.
_PIVOTS = re.compile(
    "en|eng|english|anglais|fr|fra|fre|french|francais|spa|spanish|espagnol|pt|portuguese|portugais"
    "|ara|arabic|arabe|deu|german|allemand|rus|russian|russe|zh|chinese|chinois"
)
_NAME_WITH_LANGUAGE = re.compile(r"(.+?) ?[(（](.+)[)）]")
_CONFIDENCE = re.compile(r"[01](?:[.,]\d+)?")


class Columns(NamedTuple):
    """The column numbers of the texts, the confidence and the reference in a table."""

    texts: dict[str, int]
    """The column of each language. The source language comes first."""
    confidence: int | None = None
    reference: int | None = None

    def unit(self, line: int, cells: Sequence[str]) -> Unit:
        """Make a translation unit from the cells of one row."""

        def cell(column: int | None) -> str:
            return cells[column] if column is not None and column < len(cells) else ""

        score = cell(self.confidence)
        confidence = float(score.replace(",", ".")) if _CONFIDENCE.fullmatch(score) else None
        texts = {language: cell(column) for language, column in self.texts.items()}
        return Unit(line, texts, confidence, cell(self.reference))


def _roles_and_languages(names: Sequence[str]) -> tuple[list[str | None], list[str]]:
    """Return each column's role, if its name gives one, and its language, as in ``source (fr)``."""
    parts = []
    for name in names:
        match = _NAME_WITH_LANGUAGE.fullmatch(name)
        parts.append((match[1], match[2]) if match else (name, ""))
    roles = [_ROLES.get(key) for key in normalise_names([name for name, _ in parts])]
    return roles, [language for _, language in parts]


def language_named(name: str) -> str | None:
    """Return the code of the language in a column's name, or None.

    Names such as "id" and "no" are usual headings, so they are not taken as language codes.
    """
    (role,), _ = _roles_and_languages([name])
    return None if role else code_of(_first_part(name))


def _first_part(name: str) -> str:
    """Return a column's name up to a hyphen, an underscore or a bracket."""
    return re.split(r"[-_]| ?\(", name)[0]


def is_pivot(name: str) -> bool:
    """Return whether this is the name or code of a widely used language."""
    return bool(_PIVOTS.fullmatch(normalise_names([name])[0]))


def names_both_sides(cells: Sequence[str]) -> bool:
    """Return whether a row has the headings "source" and "target", as baat's own sheets do."""
    return {SOURCE, TARGET} <= set(_roles_and_languages([cell.strip() for cell in cells])[0])


def is_header(cells: Sequence[str], wanted: Languages | None) -> bool:
    """Return whether a row is a header. ``wanted`` are the languages that the user asked for."""
    names = [cell.strip() for cell in cells if cell.strip()]
    if len(names) < 2 or any(len(name) > 60 or name[-1] in ".!?" for name in names):
        return False
    if names_both_sides(names) or (
        wanted and set(normalise_names(wanted)) <= set(normalise_names(names))
    ):
        return True
    roles, _ = _roles_and_languages(names)
    labels = [_first_part(name) for name in names]
    are_single_words = all(
        role or " " not in label for role, label in zip(roles, labels, strict=True)
    )
    if are_single_words and (TARGET in roles or any(map(is_pivot, labels))):
        return True
    # A language's name may be an ordinary word in another language, so it counts only if the user
    # asked for that language.
    return bool(wanted) and any(
        names_language(label, language) and (are_single_words or all(map(code_of, labels)))
        for label in labels
        if not is_code(label)
        for language in wanted or ()
    )


def names_two_languages(cells: Sequence[str]) -> bool:
    """Return whether a row has only the capitalised names of two different languages."""
    names = [cell.strip() for cell in cells if cell.strip()]
    if len(names) != 2 or not all(name[0].isupper() and name.isalpha() for name in names):
        return False
    if max(map(len, names)) <= 3:  # Many short words are codes of languages, as Yes and Oui are.
        return False
    return len({code_of(name) for name in names} - {None}) == 2


def find_columns(names: Sequence[str], texts: Sequence[int]) -> Columns:
    """Find what each column holds from the header's ``names``.

    ``texts`` are the columns whose cells look like text.
    """
    roles, languages = _roles_and_languages(names)
    # The order is reversed so that the first column with a role is the one that is kept.
    role_columns = {role: column for column, role in reversed(list(enumerate(roles)))}
    if SOURCE in role_columns and TARGET in role_columns:
        text_columns = {
            languages[role_columns[side]] or side: role_columns[side] for side in UNNAMED
        }
    else:
        text_columns = {}
        for column in texts:
            if column >= len(names) or roles[column] not in (None, *UNNAMED):
                continue
            role = roles[column]
            name = (languages[column] or role) if role else names[column]
            if not name or name in text_columns:
                name = f"column-{column + 1}"
            text_columns[name] = column
    return Columns(text_columns, role_columns.get("confidence"), role_columns.get("reference"))


def with_header(pairs: Iterator[Pair], languages: Languages) -> Iterator[list[Cell]]:
    """Yield a header and a row for each pair.

    The first pair decides whether there are columns for confidence and reference.
    """
    pair = next(pairs, None)
    has_confidence = bool(pair and pair.confidence is not None)
    has_reference = bool(pair and pair.reference)
    sides = zip(("source", "target"), languages, strict=True)
    header: list[Cell] = [f"{side} ({language})" if language else side for side, language in sides]
    if has_confidence:
        header.append("confidence")
    if has_reference:
        header.append("reference")
    yield header
    while pair:
        row: list[Cell] = [pair.source, pair.target]
        if has_confidence:
            row.append("" if pair.confidence is None else round(float(pair.confidence), 4))
        if has_reference:
            row.append(pair.reference)
        yield row
        pair = next(pairs, None)
