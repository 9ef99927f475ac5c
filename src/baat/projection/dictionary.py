"""Making a tag dictionary from projected tags, and comparing it with a reference dictionary."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from baat.array_types import Array
from baat.corpus import UPOS, Corpus, Lexicon, Tagset
from baat.corpus.word_types import usual_spellings, word_types
from baat.errors import InputError
from baat.formats.lexicons.reading import LexiconLike, read_lexicon
from baat.reporting import Table, percent
from baat.text import has_letters

RELATIONS = ("same", "subset", "superset", "overlap", "disjoint")
"""The possible relations between a word's set of tags and its set in the reference."""

Occurrences = Iterable[tuple[str, str, int]]
"""Rows of a folded word, a tag, and how often a text gives the word that tag."""


@dataclass(frozen=True)
class Agreement:
    """How well a dictionary agrees with a reference. All proportions are between 0 and 1."""

    words: int
    """The number of words that both dictionaries have. Words without letters are ignored."""
    best_tag: float
    """The proportion of those words whose most probable tag is in the reference."""
    relations: Mapping[str, float]
    """The proportion of those words for each of ``RELATIONS``."""
    coverage: float | None
    """The proportion of the text's tokens that the reference has."""
    tokens: float | None
    """The proportion of the covered tokens whose tag is in the reference."""


def voted_entries(
    bible: Corpus, tags: Sequence[str], probabilities: Array, min_share: float
) -> list[tuple[str, str, float, int]]:
    """Return rows of a word, a tag, the tag's share of the votes, and the word's count.

    Frequent words come first. A tag is left out if it has less than ``min_share`` of the votes.
    """
    types = word_types(bible)
    spellings = usual_spellings(bible.forms, types)
    counts = types.counts()
    mean_probabilities = np.stack(
        [np.bincount(types.ids, column) / counts for column in probabilities.T], 1
    )
    rows = [
        (spellings[word], tags[tag], mean_probabilities[word, tag], counts[word])
        for word, tag in np.argwhere(mean_probabilities >= min_share).tolist()
    ]
    rows.sort(key=lambda row: (-row[3], row[0], -row[2]))
    return [(word, tag, round(float(share), 2), int(count)) for word, tag, share, count in rows]


def occurrences(tagged: Corpus) -> list[tuple[str, str, int]]:
    """Return rows of a folded word, a tag, and how often the word has that tag."""
    counts = Counter(zip(word_types(tagged).tolist(), tagged.tags.tolist(), strict=True))
    return [(word, tag, count) for (word, tag), count in counts.items() if tag]


def read_reference(
    lexicon: LexiconLike, tagset: Tagset | None = None, encoding: str | None = None
) -> Lexicon:
    """Read a reference dictionary in any lexicon format.

    If that fails, the 12 universal tags of Petrov et al. (2012) are tried, because many published
    tag dictionaries use them.
    """
    try:
        return read_lexicon(lexicon, tagset, encoding)
    except InputError as first_error:
        try:
            return read_lexicon(lexicon, tagset or "universal", encoding)
        except InputError:
            raise first_error from None


def agreement(words: Lexicon, reference: Lexicon, text: Occurrences = ()) -> dict[str, Agreement]:
    """Compare a dictionary with a reference, at each level of tags that both can be mapped to.

    The levels are ``upos`` and ``universal``. If neither is possible, the only level is ``own``.
    """
    upos, universal = Tagset.built_in("upos"), Tagset.built_in("universal")
    tags = {*words.tags, *reference.tags}
    text = list(text)  # It is read once for each level.
    # Each level has a function that converts a tag to that level.
    levels: dict[str, Callable[[str], str]] = {}
    if tags <= set(UPOS):
        levels["upos"] = str
    if tags <= {*UPOS, *universal}:
        levels["universal"] = lambda tag: upos.to_level(tag, "universal") if tag in upos else tag
    if not levels and set(words.tags).isdisjoint(reference.tags):
        raise InputError("the reference dictionary has another tagset.")
    return {
        level: _agreement(words, reference, text, rename)
        for level, rename in (levels or {"own": str}).items()
    }


def agreement_table(rows: Mapping[str, Agreement], title: str, label: str) -> Table:
    """Return a table with a row for each comparison. ``label`` heads the first column."""
    header = [label, "words", "best tag", *RELATIONS, "coverage", "tokens"]
    cells = []
    for name, row in rows.items():
        proportions = [row.best_tag, *row.relations.values(), row.coverage, row.tokens]
        cells.append([name, f"{row.words:,}", *map(percent, proportions)])
    note = (
        "Of the words in both: those whose best tag is in the reference, and how their tags stand "
        "to its tags. Of the running words: those it covers, and of these, those it agrees with."
    )
    return Table(title, header, cells, note=note)


def _agreement(
    words: Lexicon, reference: Lexicon, text: Occurrences, rename: Callable[[str], str]
) -> Agreement:
    """Compare the dictionaries after converting every tag with ``rename``."""

    def tags_by_word(lexicon: Lexicon) -> dict[str, list[str]]:
        tags_of_word: dict[str, list[str]] = {}
        for entry in sorted(lexicon, key=lambda entry: -entry.weight):
            tags_of_word.setdefault(entry.word, []).append(rename(entry.tag))
        return tags_of_word

    word_tags, reference_tags = tags_by_word(words), tags_by_word(reference)
    pairs = [
        (word_tags[word], reference_tags[word])
        for word in word_tags
        if word in reference_tags and has_letters(word)
    ]
    if not pairs:
        raise InputError("the reference dictionary has none of these words.")
    relations = Counter(_relation(set(tags), set(listed)) for tags, listed in pairs)
    total = covered = correct = 0
    for word, tag, count in text:
        if not has_letters(word):
            continue
        total += count
        if word in reference_tags:
            covered += count
            if rename(tag) in reference_tags[word]:
                correct += count
    return Agreement(
        len(pairs),
        sum(tags[0] in listed for tags, listed in pairs) / len(pairs),
        {name: relations[name] / len(pairs) for name in RELATIONS},
        covered / total if total else None,
        correct / covered if covered else None,
    )


def _relation(tags: set[str], listed: set[str]) -> str:
    if tags == listed:
        return "same"
    if tags < listed:
        return "subset"
    if tags > listed:
        return "superset"
    return "overlap" if tags & listed else "disjoint"
