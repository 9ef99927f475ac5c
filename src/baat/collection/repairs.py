"""Rules that repair wrongly typed characters, such as homoglyphs and mixed Unicode forms."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import regex

from baat.collection.changes import Change, apply, verbatim_spans
from baat.collection.standins import LETTER, WORD, Sample, lower_nfc, stray_capitals
from baat.formats import tables
from baat.messages import Message
from baat.storage import InputFile
from baat.text import mixed_script_words

Form = Literal["NFC", "NFD"]

SAFE = ("map", "look-alikes", "capitals", "stand-ins", "normalisation")
KINDS = (*SAFE, "apostrophes")
"""Merging apostrophes is not safe: a spelling may use two, or one may be a quotation mark."""

# Greek, Cyrillic and Hebrew letters, and the Latin ones that they are typed for.
LOOK_ALIKES = dict(
    zip(
        "εєԑηכͻәοΑΒΕΖΗΙΚΜΝΟΡΤΥΧЄԐϽӘаеорсухіјѕАВЕКМНОРСТХІЈЅёӧїӓ",
        "ɛɛɛŋɔɔəoABEZHIKMNOPTYXƐƐƆƏaeopcyxijsABEKMHOPCTXIJSëöïä",
        strict=True,
    )
)
_LATIN = regex.compile(r"\p{Latin}")
_FOREIGN = regex.compile(r"[\p{Greek}\p{Cyrillic}\p{Hebrew}]")
_COMPOSABLE = regex.compile(r"(?:[\p{Latin}\p{Greek}\p{Cyrillic}\p{Hangul}]\p{M}*)+")
_APOSTROPHE = regex.compile(r"(?<=[\p{L}\p{M}])['’‘ʼʻ`´′ꞌ](?=\p{L})")
_CODE = re.compile(r"(?i)U\+(10[0-9A-F]{4}|[0-9A-F]{4,5}) ?")


@dataclass(frozen=True)
class Repairer:
    """Makes the characters of a text consistent. ``Repairer.of`` learns the settings."""

    form: Form = "NFC"
    apostrophe: str = ""
    """The most frequent apostrophe of the text."""
    latin: bool = True
    """Whether the text is mostly in the Latin alphabet."""
    characters: Mapping[str, str] = field(default_factory=dict)
    """What each character, or run of them, stood for in a legacy font."""
    stand_ins: Mapping[str, str] = field(default_factory=dict)
    """Small letters that a sample lacks, and the ones that they are typed for."""
    capitals: Mapping[str, str] = field(default_factory=dict)
    """Words that have a stray capital, and the same without it."""

    @classmethod
    def of(
        cls, texts: Iterable[str], characters: Mapping[str, str] | None = None, sample: str = ""
    ) -> "Repairer":
        """A repairer that follows the majority usage of these texts, or of these parts of one.

        A correctly written ``sample`` shows which letters are typed in place of others.
        """
        words = Counter[str]()
        forms, apostrophes, latin = Counter[str](), Counter[str](), 0
        for text in texts:
            apostrophes.update(_APOSTROPHE.findall(text))
            words.update(WORD.findall(text) if sample else ())
            for word, count in Counter(text.split()).items():
                latin += count * (bool(_LATIN.search(word)) - bool(_FOREIGN.search(word)))
                for form in "NFC", "NFD":
                    forms[form] += count * unicodedata.is_normalized(form, word)
        usual = max(apostrophes, key=apostrophes.__getitem__, default="")
        decomposed = forms["NFD"] > forms["NFC"]
        correct = Sample(sample)
        return cls(
            "NFD" if decomposed else "NFC",
            usual,
            latin >= 0,
            characters or {},
            correct.stand_ins(words),
            _without_stray_capitals(list(words), correct),
        )

    def changes(self, text: str, kinds: Sequence[str] = KINDS) -> list[Change]:
        """A change for each word that needs any of these repairs, with the kind of the first."""
        kinds = sorted(kinds, key=KINDS.index)
        return [change for change, _ in self.review(text, kinds) if change.new != change.old]

    def repair(self, text: str, kinds: Sequence[str] = SAFE) -> str:
        return apply(text, self.changes(text, kinds))

    def review(self, text: str, kinds: Sequence[str] = KINDS) -> Iterator[tuple[Change, list[str]]]:
        """The change and the faults of each faulty word. Some look-alikes are left unchanged."""
        faulty = {
            word: found
            for word in set(text.split())
            if (found := self._repair_word(word, kinds))[1]
        }
        for match in re.finditer(r"\S+", text) if faulty else ():
            if match[0] in faulty:
                new, faults = faulty[match[0]]
                yield Change(*match.span(), match[0], new, faults[0]), faults

    def _repair_word(self, word: str, kinds: Sequence[str]) -> tuple[str, list[str]]:
        faults = []
        if (word.isascii() and word.isalpha() and not self.characters) or any(verbatim_spans(word)):
            return word, []
        for kind in kinds:
            new = word
            if kind == "map" and self.characters:
                new = self._legacy_pattern.sub(lambda match: self.characters[match[0]], word)
            elif kind == "look-alikes" and self.latin and not word.isascii():
                new = WORD.sub(lambda match: _in_latin(match[0]), word)
            elif kind == "capitals" and self.capitals:
                new = WORD.sub(lambda match: self.capitals.get(match[0], match[0]), word)
            elif kind == "stand-ins" and self.stand_ins:
                new = LETTER.sub(lambda match: self._intended_letter(match[0]), word)
            elif kind == "normalisation":
                new = _normalised(word, self.form)
            elif kind == "apostrophes" and self.apostrophe:
                new = _APOSTROPHE.sub(self.apostrophe, word)
            if new != word or (kind == "look-alikes" and _mixes_look_alikes(word)):
                faults.append(kind)
            word = new
        return word, faults

    def _intended_letter(self, letter: str) -> str:
        if not (meant := self.stand_ins.get(lower_nfc(letter))):
            return letter
        return unicodedata.normalize(self.form, meant.upper() if letter.isupper() else meant)

    @cached_property
    def _legacy_pattern(self) -> "re.Pattern[str]":
        return re.compile("|".join(map(re.escape, sorted(self.characters, key=len, reverse=True))))


def _without_stray_capitals(words: list[str], sample: Sample) -> dict[str, str]:
    text = " ".join(words)
    letters = list(text)
    for place in stray_capitals(text, sample.knows):
        letters[place] = letters[place].lower()
    pairs = zip(words, "".join(letters).split(), strict=True)
    return {old: new for old, new in pairs if old != new}


def _in_latin(word: str) -> str:
    """Replace look-alikes with Latin letters, if the whole word is then in the Latin script."""
    latin_word = "".join(LOOK_ALIKES.get(letter, letter) for letter in word)
    return latin_word if _LATIN.search(word) and not _FOREIGN.search(latin_word) else word


def _mixes_look_alikes(word: str) -> bool:
    """Whether a word mixes scripts, and all its letters of one script are look-alikes (not μg)."""
    return any(
        set(_FOREIGN.findall(part)) <= LOOK_ALIKES.keys()
        or set(_LATIN.findall(part)) <= set(LOOK_ALIKES.values())
        for part in mixed_script_words(WORD.findall(word))
    )


def _normalised(word: str, form: Form) -> str:
    """The word in this Unicode form. Only scripts that have both forms are changed.

    Arabic and Hebrew points are typed in another order than Unicode's, and Indic keyboards
    give letters that normalisation would decompose. Neither is a fault.
    """
    if unicodedata.is_normalized(form, word):
        return word
    return _COMPOSABLE.sub(lambda match: unicodedata.normalize(form, match[0]), word)


def read_character_map(file: InputFile) -> dict[str, str]:
    """Read a table of typed characters and their meanings. Codes such as ``U+025B`` work too."""
    found: dict[str, str] = {}
    names = {"from": ["de", "old"], "to": ["vers", "new"]}
    rows = tables.rows(file, lambda rows: tables.find_header(rows, names))
    if header := tables.find_header(rows, names):
        columns = header.columns["from"], header.columns["to"]
        body = rows[header.row_index + 1 :]
        rows = [tables.Row(row.line, list(filter(None, map(row.cell, columns)))) for row in body]
    for row in rows:
        cells = row.cells if len(row.cells) != 1 else row.cells[0].split()
        if len(cells) < 2 or not cells[0] or any(cells[2:]):
            raise file.error("expected a character, a tab, and what it stands for.", row.line)
        old, new = (_CODE.sub(lambda code: chr(int(code[1], 16)), cell) for cell in cells[:2])
        if regex.search(r"[\p{Cs}\s]", old) or regex.search(r"\p{Cs}", new):
            raise file.error(
                Message("{old!r} to {new!r} is not a map of letters.", old=cells[0], new=cells[1]),
                row.line,
            )
        if found.setdefault(old, new) != new:
            raise file.error(
                Message("{old!r} already stands for {new!r}.", old=old, new=found[old]), row.line
            )
    if not found:
        raise file.error("there are no characters in this map.")
    return found
