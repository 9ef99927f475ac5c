"""What the columns of a table of sentence pairs hold."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from baat.corpus.bitext import Languages, Pair
from baat.formats.bitexts.languages import code_of, is_code, stands_for
from baat.formats.bitexts.units import SOURCE, TARGET, UNNAMED, Unit
from baat.formats.tables.reading import keys
from baat.formats.tables.writing import Cell

_WORDS = {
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
_ROLES = {word: role for role, words in _WORDS.items() for word in words.split()}
# Nearly every parallel text has one of these on a side, which tells its header from a first pair.
_PIVOTS = re.compile(
    "en|eng|english|anglais|fr|fra|fre|french|francais|spa|spanish|espagnol|pt|portuguese|portugais"
    "|ara|arabic|arabe|deu|german|allemand|rus|russian|russe|zh|chinese|chinois"
)
_NAMED = re.compile(r"(.+?) ?[(（](.+)[)）]")
_NUMBER = re.compile(r"[01](?:[.,]\d+)?")


class Columns(NamedTuple):
    texts: dict[str, int]
    """By language, the source first."""
    confidence: int | None = None
    reference: int | None = None

    def unit(self, line: int, cells: Sequence[str]) -> Unit:
        def cell(column: int | None) -> str:
            return cells[column] if column is not None and column < len(cells) else ""

        score = cell(self.confidence)
        confidence = float(score.replace(",", ".")) if _NUMBER.fullmatch(score) else None
        texts = {language: cell(column) for language, column in self.texts.items()}
        return Unit(line, texts, confidence, cell(self.reference))


def _parse(names: Sequence[str]) -> tuple[list[str | None], list[str]]:
    """Each column's role, if its name gives one, and its language, as in ``source (fr)``."""
    parts = [it.groups() if (it := _NAMED.fullmatch(name)) else (name, "") for name in names]
    roles = [_ROLES.get(key) for key in keys([name for name, _ in parts])]
    return roles, [language for _, language in parts]


def language_named(name: str) -> str | None:
    """The code of the language that a column's name gives. "id" and "no" give none."""
    return None if _parse([name])[0][0] else code_of(re.split(r"[-_]| ?\(", name)[0])


def is_pivot(name: str) -> bool:
    return bool(_PIVOTS.fullmatch(keys([name])[0]))


def names_both_sides(cells: Sequence[str]) -> bool:
    """Whether a row says "source" and "target", as baat's own sheets do. No pair reads so."""
    return {SOURCE, TARGET} <= set(_parse([cell.strip() for cell in cells])[0])


def is_header(cells: Sequence[str], wanted: Languages | None) -> bool:
    names = [cell.strip() for cell in cells if cell.strip()]
    if len(names) < 2 or any(len(name) > 60 or name[-1] in ".!?" for name in names):
        return False
    if names_both_sides(names) or (wanted and set(keys(wanted)) <= set(keys(names))):
        return True
    roles = _parse(names)[0]
    labels = [re.split(r"[-_]| ?\(", name)[0] for name in names]
    words = all(role or " " not in label for role, label in zip(roles, labels, strict=True))
    if words and (TARGET in roles or any(map(is_pivot, labels))):
        return True
    # A name may be a word of another language too, so it takes one of those that are wanted.
    return bool(wanted) and any(
        stands_for(label, language) and (words or all(map(code_of, labels)))
        for label in labels
        if not is_code(label)
        for language in wanted or ()
    )


def find_columns(names: Sequence[str], texts: Sequence[int]) -> Columns:
    """``texts`` are the columns that could be a language, going by their cells."""
    roles, languages = _parse(names)
    place = {role: column for column, role in reversed(list(enumerate(roles)))}
    if SOURCE in place and TARGET in place:
        found = {languages[place[side]] or side: place[side] for side in UNNAMED}
    else:
        found = {}
        for column in texts:
            if column < len(names) and (role := roles[column]) in (None, *UNNAMED):
                name = names[column] if role is None else languages[column] or role
                found[name if name and name not in found else f"column-{column + 1}"] = column
    return Columns(found, place.get("confidence"), place.get("reference"))


def with_header(pairs: Iterator[Pair], languages: Languages) -> Iterator[list[Cell]]:
    """Rows for a table. The first pair decides whether it has confidences and references."""
    pair = next(pairs, None)
    scored, labelled = bool(pair and pair.confidence is not None), bool(pair and pair.reference)
    sides = zip(("source", "target"), languages, strict=True)
    names = [f"{side} ({language})" if language else side for side, language in sides]
    yield [*names, *["confidence"] * scored, *["reference"] * labelled]
    while pair:
        score: Cell = "" if pair.confidence is None else round(float(pair.confidence), 4)
        yield [pair.source, pair.target, *[score] * scored, *[pair.reference] * labelled]
        pair = next(pairs, None)
