"""Stems and forms that the declared affixes reveal in a text, for a person to review."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Literal, NamedTuple

from baat.annotation.morphology.rules import SHORTEST_STEM, Affix, Morphology
from baat.corpus import Corpus, Lexicon
from baat.corpus.lexicon import Entry
from baat.corpus.word_types import word_types
from baat.formats import tables
from baat.formats.folders import files_in
from baat.formats.lexicons.reading import COLUMNS, verdict
from baat.formats.tables.writing import Cell, unguarded, write_table
from baat.storage import InputFile, PathLike
from baat.text import fold

LEAST_SUPPORT = 3
"""In how many forms a new stem must occur. Standing alone counts as one."""
SHOWN = 6


class Proposal(NamedTuple):
    word: str
    tag: str
    role: Literal["stem", "form"]
    occurrences: int
    """Of a form; of a stem, those of all its forms."""
    grounds: str
    """The forms in which a stem was found, or how a form is made."""


def propose(
    morphology: Morphology,
    corpus: Corpus,
    lexicon: Lexicon | None = None,
    refused: Collection[tuple[str, str]] = (),
    support: int = LEAST_SUPPORT,
) -> list[Proposal]:
    """The text's forms of stems in the lexicon, then new stems; of each, the commonest first.

    Accepting stems brings their forms into the next cycle, and those forms are stems in turn.
    ``refused`` has pairs of a folded word and a tag that are not to be proposed again.
    """
    known, counts = lexicon or Lexicon(), common_words(corpus)
    refusals = {(word, tag.upper()) for word, tag in refused}
    families: defaultdict[str, list[tuple[str, Affix]]] = defaultdict(list)
    for word in counts:
        for stem, affix in morphology.analyses(word):
            families[stem].append((word, affix))

    stems: list[Proposal] = []
    forms: dict[tuple[str, str], Proposal] = {}
    for stem, family in families.items():
        readings = known.readings(stem)
        by_tag: defaultdict[str, dict[str, int]] = defaultdict(dict)
        for word, affix in family:
            for tag in affix.stem:
                by_tag[tag][word] = counts[word]
            if set(affix.stem) & set(readings):
                made = f"{stem} + {affix.form} {affix.meaning}".strip()
                forms |= {
                    (word, t): Proposal(word, t, "form", counts[word], made) for t in affix.tags
                }
        for tag, found in by_tag.items():
            alone = counts.get(stem, 0)
            if len(stem) >= SHORTEST_STEM and len(found) + bool(alone) >= support:
                seen = ", ".join(sorted(found, key=lambda word: -found[word])[:SHOWN])
                stems.append(Proposal(stem, tag, "stem", alone + sum(found.values()), seen))

    def is_new(it: Proposal) -> bool:
        settled = it.word in known.complete or (it.word, it.tag.upper()) in refusals
        return not settled and it.tag not in known.readings(it.word)

    proposals = [*(it for it in stems if (it.word, it.tag) not in forms), *forms.values()]
    return sorted(filter(is_new, proposals), key=lambda it: (it.role, -it.occurrences, it))


def accept(lexicon: Lexicon, proposals: Iterable[Proposal]) -> Lexicon:
    """The lexicon with these readings added. Their words may still have others."""
    return lexicon | Lexicon.of(Entry(it.word, it.tag, kind="example") for it in proposals)


def proposal_rows(proposals: Sequence[Proposal]) -> list[tuple[Cell, ...]]:
    rows = [(it.word, it.tag, "", it.role, it.occurrences, it.grounds) for it in proposals]
    return [("word", "tag", "accept", "role", "occurrences", "grounds"), *rows]


def write_proposals(proposals: Sequence[Proposal], path: PathLike) -> None:
    """A sheet which, once reviewed, reads back as a lexicon of the rows marked yes."""
    choices = {"accept": {"yes": "the word can have this tag", "no": "it cannot"}}
    write_table(path, proposal_rows(proposals), choices)


def read_refusals(paths: Iterable[PathLike], encoding: str | None = None) -> set[tuple[str, str]]:
    """The words and tags marked no in those of the files that are reviewed sheets."""
    refused = set()
    for file in (file for path in paths for file in files_in(path, encoding)):
        rows = tables.rows(file, _reviewed) if tables.is_workbook(file) or _is_table(file) else []
        if header := _reviewed(rows):
            word, tag, answer = (header.columns[name] for name in ("word", "tag", "accept"))
            for row in rows[header.place + 1 :]:
                if row.cells != rows[header.place].cells and verdict(file, row, answer) is False:
                    refused.add((fold([unguarded(row.cell(word))])[0], row.cell(tag)))
    return refused


def common_words(corpus: Corpus) -> dict[str, int]:
    """How often each folded word occurs, leaving out names, numbers and marks."""
    types = word_types(corpus)
    lower = types.take(corpus.forms.where(lambda it: it[:1].isalpha() and not it[0].isupper()))
    found = zip(types.values, types.counts().tolist(), lower.counts().tolist(), strict=True)
    return {word: count for word, count, uncapitalised in found if uncapitalised}


def _reviewed(rows: list[tables.Row]) -> tables.Header | None:
    return tables.find_header(rows, COLUMNS, ["word", "tag", "accept"])


def _is_table(file: InputFile) -> bool:
    return not file.preview().lstrip().startswith(("<", "\\"))
