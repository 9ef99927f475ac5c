"""Tag dictionaries from the votes, and how far they agree with a reference dictionary."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from baat.corpus import UPOS, Corpus, Lexicon, Tagset
from baat.corpus.word_types import usual_spellings, word_types
from baat.errors import InputError
from baat.formats.lexicons.reading import GivenLexicon, read_lexicon
from baat.jit import Array
from baat.reporting import Table, percent
from baat.text import has_letters

RELATIONS = ("same", "subset", "superset", "overlap", "disjoint")
"""How a word's tags can stand to those in the reference."""

Occurrences = Iterable[tuple[str, str, int]]
"""Rows of a folded word, a tag, and how often a text gives the word that tag."""


@dataclass(frozen=True)
class Agreement:
    """Shares run from 0 to 1, over the words with letters that both dictionaries have."""

    words: int
    best_tag: float
    """The share of words whose likeliest tag is in the reference."""
    relations: Mapping[str, float]
    coverage: float | None
    """The share of the text's running words that the reference has."""
    tokens: float | None
    """The share of those whose tag is in the reference."""


def voted_entries(
    bible: Corpus, tags: Sequence[str], probabilities: Array, least: float
) -> list[tuple[str, str, float, int]]:
    """Rows of a word's usual spelling, a tag, that tag's share of its votes, and its count."""
    types = word_types(bible)
    spellings = usual_spellings(bible.forms, types)
    counts = types.counts()
    shares = np.stack([np.bincount(types.ids, p) / counts for p in probabilities.T], 1)
    rows = [
        (spellings[word], tags[tag], shares[word, tag], counts[word])
        for word, tag in np.argwhere(shares >= least).tolist()
    ]
    rows.sort(key=lambda row: (-row[3], row[0], -row[2]))
    return [(word, tag, round(float(share), 2), int(n)) for word, tag, share, n in rows]


def occurrences(tagged: Corpus) -> list[tuple[str, str, int]]:
    counts = Counter(zip(word_types(tagged).tolist(), tagged.tags.tolist(), strict=True))
    return [(word, tag, count) for (word, tag), count in counts.items() if tag]


def read_reference(
    given: GivenLexicon, tagset: Tagset | None = None, encoding: str | None = None
) -> Lexicon:
    """Any lexicon. Published tag dictionaries often have the 12 older universal tags."""
    try:
        return read_lexicon(given, tagset, encoding)
    except InputError as refusal:
        try:
            return read_lexicon(given, tagset or "universal", encoding)
        except InputError:
            raise refusal from None


def agreement(words: Lexicon, reference: Lexicon, text: Occurrences = ()) -> dict[str, Agreement]:
    """By level: ``upos`` and ``universal`` where both dictionaries allow, or else ``own``."""
    upos, universal = Tagset.built_in("upos"), Tagset.built_in("universal")
    tags, counted = {*words.tags, *reference.tags}, list(text)
    levels: dict[str, Callable[[str], str]] = {"upos": str} if tags <= set(UPOS) else {}
    if tags <= {*UPOS, *universal}:
        levels["universal"] = lambda tag: upos.to_level(tag, "universal") if tag in upos else tag
    if not levels and set(words.tags).isdisjoint(reference.tags):
        raise InputError("the reference dictionary has another tagset.")
    return {
        level: _agreement(words, reference, counted, rename)
        for level, rename in (levels or {"own": str}).items()
    }


def agreement_table(rows: Mapping[str, Agreement], title: str, label: str) -> Table:
    header = [label, "words", "best tag", *RELATIONS, "coverage", "tokens"]
    cells = [
        [name, f"{it.words:,}"]
        + [percent(x) for x in (it.best_tag, *it.relations.values(), it.coverage, it.tokens)]
        for name, it in rows.items()
    ]
    note = (
        "Of the words in both: those whose best tag is in the reference, and how their tags stand "
        "to its tags. Of the running words: those it covers, and of these, those it agrees with."
    )
    return Table(title, header, cells, note=note)


def _agreement(
    words: Lexicon, reference: Lexicon, text: Occurrences, rename: Callable[[str], str]
) -> Agreement:
    def tags_by_word(lexicon: Lexicon) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for entry in sorted(lexicon, key=lambda it: -it.weight):
            found.setdefault(entry.word, []).append(rename(entry.tag))
        return found

    ours, theirs = tags_by_word(words), tags_by_word(reference)
    pairs = [(ours[it], theirs[it]) for it in ours if it in theirs and has_letters(it)]
    if not pairs:
        raise InputError("the reference dictionary has none of these words.")
    relations = Counter(_relation(set(tags), set(listed)) for tags, listed in pairs)
    total = covered = right = 0
    for word, tag, count in text:
        if has_letters(word):
            total += count
            covered += count * (word in theirs)
            right += count * (rename(tag) in theirs.get(word, ()))
    return Agreement(
        len(pairs),
        sum(tags[0] in listed for tags, listed in pairs) / len(pairs),
        {name: relations[name] / len(pairs) for name in RELATIONS},
        covered / total if total else None,
        right / covered if covered else None,
    )


def _relation(tags: set[str], listed: set[str]) -> str:
    holds = tags == listed, tags < listed, tags > listed, bool(tags & listed), True
    return RELATIONS[holds.index(True)]
