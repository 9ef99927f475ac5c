"""The entries of a draft dictionary, and their grouping under headwords."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, NamedTuple

from baat.alignment.glosses import MAX_GLOSSES, Gloss
from baat.formats.lexicons.drafts import Example
from baat.formats.lexicons.guesses import LEMMA, TAG
from baat.sharing.dictionary.alphabet import Alphabet
from baat.text import fold

MAX_EXAMPLES = 2
MIN_INDEXED_CONFIDENCE = 0.1  # A less certain gloss is left out of the reverse index.


@dataclass(frozen=True)
class Entry:
    """One form of a word. A form has several entries only if people gave it several tags."""

    word: str
    tag: str = ""
    count: int = 0
    lemma: str = ""
    glosses: Mapping[str, Sequence[Gloss]] = field(default_factory=dict)
    """By language, such as ``en``, and best first."""
    examples: Sequence[Example] = ()
    confirmed: frozenset[str] = frozenset()
    """The fields that people have confirmed: ``word``, ``spelling``, ``tag``, ``lemma``,
    ``example`` or a language.
    """
    spelling: str = ""
    """The right spelling, if people have corrected that of ``word``."""

    def state(self) -> list[Any]:
        """The values of a guessed entry, for JSON."""
        return [self.word, self.tag, self.count, self.lemma, self.glosses, self.examples]

    @classmethod
    def from_state(cls, state: Sequence[Any]) -> "Entry":
        word, tag, count, lemma, glosses, examples = state
        glosses = {name: list(map(Gloss._make, found)) for name, found in glosses.items()}
        return cls(word, tag, count, lemma, glosses, list(map(Example._make, examples)))

    def gloss(self, language: str) -> str:
        return ", ".join(gloss.text for gloss in self.glosses.get(language, ()))

    def confidence(self, language: str) -> float | None:
        """The confidence of the first gloss."""
        return next((gloss.confidence for gloss in self.glosses.get(language, ())), None)

    @property
    def headword(self) -> str:
        """The lemma, unless that would put confirmed values under a headword that is a guess."""
        has_guessed_lemma = self.confirmed and LEMMA not in self.confirmed
        return self.word if has_guessed_lemma else self.lemma or self.word

    def values(self) -> dict[str, str]:
        """The tag, the lemma, and the glosses in each language."""
        glosses = {language: self.gloss(language) for language in self.glosses}
        return {TAG: self.tag, LEMMA: self.lemma} | glosses

    def guesses(self) -> dict[str, str]:
        """The value of each field that nobody has confirmed."""
        values = self.values()
        return {
            name: value for name, value in values.items() if value and name not in self.confirmed
        }


class Article(NamedTuple):
    """A headword with one part of speech. ``entry`` sums up the entries of all its forms."""

    entry: Entry
    forms: Sequence[Entry]
    """The forms other than the headword."""
    is_guess: bool = False
    """Whether the headword is only the tagger's guess: no text has it, and nobody gave it."""


def articles_of(entries: Sequence[Entry], alphabet: Alphabet) -> list[Article]:
    """Group the forms under their lemmas, in alphabetical order."""
    entries = _with_right_spellings(entries)
    groups: dict[tuple[str, str], list[Entry]] = {}
    headwords = fold([entry.headword for entry in entries])
    tags: dict[str, set[str]] = {}
    for headword, entry in zip(headwords, entries, strict=True):
        if entry.tag:
            tags.setdefault(headword, set()).add(entry.tag)
    for headword, entry in zip(headwords, entries, strict=True):
        # A lexicon may list a headword without the tag that its forms have.
        lacks_tag = not entry.tag and TAG not in entry.confirmed
        tag = min(tags[headword]) if lacks_tag and len(tags.get(headword, ())) == 1 else entry.tag
        groups.setdefault((headword, tag), []).append(entry)
    articles = map(_article, groups.values())
    return sorted(articles, key=lambda article: alphabet.key(article.entry.word))


def _with_right_spellings(entries: Sequence[Entry]) -> list[Entry]:
    """Respell the lemmas. A respelled form that is not a headword is listed in both spellings."""
    right = {fold([entry.word])[0]: entry.spelling for entry in entries if entry.spelling}
    words = {entry.word for entry in entries}
    lemmas = fold([entry.lemma for entry in entries])
    entries = [
        replace(entry, lemma=right[lemma]) if lemma in right else entry
        for entry, lemma in zip(entries, lemmas, strict=True)
    ]
    new_forms = [
        replace(entry, word=entry.spelling, spelling="", count=0, examples=())
        for entry in entries
        if entry.spelling not in ("", entry.headword) and entry.spelling not in words
    ]
    return [*entries, *new_forms]


def _article(entries: Sequence[Entry]) -> Article:
    headword = entries[0].headword
    if len(entries) == 1 and entries[0].word == headword:
        return Article(entries[0], ())
    is_form = {entry.word: fold([entry.word]) != fold([headword]) for entry in entries}
    forms = [entry for entry in entries if is_form[entry.word]]
    # The headword's own examples and glosses come first.
    entries = sorted(entries, key=lambda entry: is_form[entry.word])
    languages = dict.fromkeys(language for entry in entries for language in entry.glosses)
    summary = Entry(
        headword,
        max(entry.tag for entry in entries),  # They have one tag, or none.
        sum(entry.count for entry in entries),
        glosses={language: _merged_glosses(entries, language) for language in languages},
        examples=[example for entry in entries for example in entry.examples][:MAX_EXAMPLES],
        confirmed=frozenset().union(*(entry.confirmed for entry in entries)),
    )
    return Article(summary, forms, is_guess=len(forms) == len(entries) and not summary.confirmed)


def _merged_glosses(entries: Sequence[Entry], language: str) -> list[Gloss]:
    """The confirmed glosses of the headword, else those of its forms, else the best guesses."""
    if confirmed := [entry for entry in entries if language in entry.confirmed]:
        if confirmed[0].word == confirmed[0].headword:
            return list(confirmed[0].glosses[language])
        return list(dict.fromkeys(g for entry in confirmed for g in entry.glosses[language]))
    total = max(1, sum(entry.count for entry in entries))
    scores: dict[str, float] = {}
    for entry in entries:
        for text, confidence in entry.glosses.get(language, ()):
            scores[text] = scores.get(text, 0) + (confidence or 0) * entry.count / total
    best = sorted(scores, key=lambda text: -scores[text])[:MAX_GLOSSES]
    return [Gloss(text, round(scores[text], 2) or None) for text in best]


def reverse_index(articles: Sequence[Article], language: str) -> list[tuple[str, list[int]]]:
    """Return each gloss with the numbers of its articles: the confirmed, then the likeliest."""
    found: dict[str, list[tuple[bool, float, int]]] = {}
    for number, (entry, *_) in enumerate(articles):
        for text, confidence in entry.glosses.get(language, ()):
            if confidence is None or confidence >= MIN_INDEXED_CONFIDENCE:
                rank = language not in entry.confirmed, -entry.count * (confidence or 0.5), number
                found.setdefault(text, []).append(rank)
    glosses = sorted(found, key=Alphabet().key)
    return [(gloss, [number for *_, number in sorted(found[gloss])]) for gloss in glosses]


def by_initial(words: Sequence[str], alphabet: Alphabet) -> list[tuple[str, list[int]]]:
    """Divide sorted words by their first letter. Return each letter and its words' numbers."""
    groups = groupby(range(len(words)), lambda number: alphabet.initial(words[number]))
    return [(letter, list(numbers)) for letter, numbers in groups]
