"""What the interlinear formats share: phrases of words, with their tags and translations."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from baat.corpus import Corpus, Layer
from baat.formats.corpora.tagged import Builder
from baat.text import Tokeniser
from baat.text.shapes import CLOSING, OPENING, PAUSE, STOP, shape_of

UNKNOWN = "und"
"""The language of a text or translation whose file does not say."""

NO_TAG = re.compile(r"\*+|\?+|-|<.*>")
OPENING_MARKS, CLOSING_MARKS = '«“"(¿¡', '.,;:!?…»”")'
"""The punctuation that is cut off a word of running text."""


@dataclass
class Word:
    form: str
    line: int
    tag: str = ""
    guessed: bool = False
    """Whether a program gave the tag."""
    node: Any = None
    """Its place in the file, if the file has it as a word."""
    as_written: bool = False
    """Whether it was found between spaces, so that ``divide`` must cut off its punctuation."""
    letters: str = ""
    """The marks at its edges that the file shows to be letters."""

    def __post_init__(self) -> None:
        self.form = " ".join(filter(None, re.split(r"[\0-\x20\x85\u2028\u2029]", self.form)))
        self.tag = "" if NO_TAG.fullmatch(tag := "_".join(self.tag.split())) else tag

    @property
    def is_punctuation(self) -> bool:
        return not any(map(str.isalnum, self.form))


@dataclass
class Phrase:
    line: int
    text: str = ""
    words: list[Word] = field(default_factory=list)
    """Empty if the file does not divide the text into words."""
    language: str = UNKNOWN
    translations: dict[str, str] = field(default_factory=dict)
    label: str = ""
    node: Any = None

    def translate(self, language: str, text: str) -> None:
        if text.strip():
            self.translations[language] = " ".join(
                f"{self.translations.get(language, '')} {text}".split()
            )

    def spaces(self) -> list[str]:
        """After each word: as in the text if the words are found there, or else by punctuation."""
        spans, end = [], 0
        for word in self.words:
            if (start := self.text.find(word.form, end)) < 0:
                break
            spans.append((start, end := start + len(word.form)))
        if len(spans) == len(self.words):
            joined = [before[1] == after[0] for before, after in pairwise(spans)]
        else:
            shapes = [shape_of(word.form) for word in self.words]
            joined = [
                a & (OPENING | CLOSING) == OPENING or bool(b & (STOP | PAUSE | CLOSING))
                for a, b in pairwise(shapes)
            ]
        return ["" if it else " " for it in [*joined, False]][: len(self.words)]

    def written(self) -> str:
        """The text on one line."""
        spelled = (word.form + gap for word, gap in zip(self.words, self.spaces(), strict=True))
        return Word(self.text or "".join(spelled), self.line).form


def divide(phrases: Sequence[Phrase], tokeniser: Tokeniser) -> list[Phrase]:
    """The phrases that have text, all with words."""
    whole = [phrase for phrase in phrases if not phrase.words]
    corpus = Corpus.from_lines([phrase.written() for phrase in whole], tokeniser)
    tokens = corpus.surface()[0].tolist()
    for phrase, sentence in zip(whole, corpus, strict=True):
        phrase.words = [Word(token, phrase.line) for token in tokens[sentence.span] if token]
    written = [word for phrase in phrases for word in phrase.words if word.as_written]
    letters = _marks_kept([word.form for word in written], tokeniser)
    for phrase in phrases:
        phrase.words = [part for word in phrase.words for part in _cut(word, letters)]
    return [phrase for phrase in phrases if phrase.words]


def _marks_kept(forms: Sequence[str], tokeniser: Tokeniser) -> dict[str, str]:
    """For each form with marks at its edges, those that the tokeniser takes for letters."""
    marks = OPENING_MARKS + CLOSING_MARKS
    marked = [form for form in dict.fromkeys(forms) if form.strip(marks) != form]
    corpus = Corpus.from_lines(marked, tokeniser)
    tokens = corpus.surface()[0].tolist()
    kept = {}
    for form, sentence in zip(marked, corpus, strict=True):
        words = "".join(token for token in tokens[sentence.span] if any(map(str.isalnum, token)))
        edges = "".join(words.split(words.strip(marks))) if words else ""
        # The tokeniser keeps the dot of a possible initial. Here it more likely ends a sentence.
        kept[form] = edges if tokeniser.pretokenized else edges.replace(".", "")
    return kept


def _cut(word: Word, letters: dict[str, str]) -> Iterator[Word]:
    """The word, with its opening and closing punctuation as words of their own."""
    if not word.as_written or word.form not in letters:
        yield word
        return
    kept = set(word.letters + letters[word.form])
    start = word.form.lstrip("".join(set(OPENING_MARKS) - kept))
    form = start.rstrip("".join(set(CLOSING_MARKS) - kept))
    if not form:
        yield word
        return
    yield from (Word(mark, word.line) for mark in word.form.removesuffix(start))
    yield replace(word, form=form, as_written=False)
    yield from (Word(run[0], word.line) for run in re.finditer(r"(.)\1*", start[len(form) :]))


def to_corpus(phrases: Sequence[Phrase]) -> Corpus:
    """From divided phrases. Linguists do not tag punctuation, so in a tagged text it gets PUNCT."""
    tagged = any(word.tag for phrase in phrases for word in phrase.words)
    builder = Builder()
    for phrase in phrases:
        if phrase.label:
            builder.comment(f"# ref = {phrase.label}")
        for language, text in phrase.translations.items():
            builder.comment(f"# text_{'_'.join(language.split())} = {text}")
        for word in phrase.words:
            builder.add(
                word.form, word.tag or "PUNCT" * (tagged and word.is_punctuation), word.line
            )
        builder.end_sentence()
    spaces = Layer.of(space for phrase in phrases for space in phrase.spaces())
    return builder.corpus().with_layers(space=spaces)
