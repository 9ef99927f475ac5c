"""The records that all interlinear readers produce, and their conversion to a corpus.

A phrase is FLEx's term for a sentence or utterance, with its words, tags and free translations.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from baat.corpus import Corpus, Layer, guesses, morphemes
from baat.formats.corpora.identifiers import DETAILS
from baat.formats.corpora.tagged import CorpusBuilder
from baat.text import Tokeniser
from baat.text.shapes import CLOSING, COMMA_LIKE, OPENING, STOP, shape_of

UNKNOWN_LANGUAGE = "und"
"""The ISO 639 code for an undetermined language, used when a file does not name the language."""

NO_TAG = re.compile(r"\*+|\?+|-|<.*>")
"""The placeholders that programs and people write for a missing tag, such as ``***``."""
# The punctuation that is split from the start and from the end of a word of running text.
OPENING_MARKS = '«“"(¿¡'
CLOSING_MARKS = '.,;:!?…»”")'


def clean_tag(tag: str) -> str:
    """Return the tag with ``_`` for its spaces, or an empty string if it is a placeholder."""
    tag = "_".join(tag.split())
    return "" if NO_TAG.fullmatch(tag) else tag


def _single_spaced(text: str) -> str:
    """Replace line breaks, control characters and runs of spaces with single spaces."""
    return " ".join(filter(None, re.split(r"[\0-\x20\x85\u2028\u2029]", text)))


@dataclass
class Word:
    """A word of a phrase, with the line of the file that it was read from."""

    form: str
    line: int
    tag: str = ""
    guessed: bool = False
    """Whether a program gave the tag."""
    node: Any = None
    """Where the word is in the XML, for writing its tag. It is None if the file has no such word.
    """
    needs_tokenising: bool = False
    """Whether the form was split at spaces only, so that it may still include punctuation."""
    letters: str = ""
    """The punctuation marks at the word's edges that the file shows to be letters."""
    corrected: bool = False
    """Whether the tag is a person's, and has yet to be written into the file."""
    analysis: dict[str, str] = field(default_factory=dict)
    """The lemma, morphemes, glosses and categories, by the names of their layers."""
    guessed_layers: set[str] = field(default_factory=set)
    """The layers of ``analysis`` that a program gave."""

    def __post_init__(self) -> None:
        self.form = _single_spaced(self.form)
        self.tag = clean_tag(self.tag)

    @property
    def is_punctuation(self) -> bool:
        return not any(map(str.isalnum, self.form))

    def add_guesses(self, values: Mapping[str, str]) -> bool:
        """Fill the empty layers with a program's values, and return whether any was filled.

        Glosses and categories belong to their morphemes. So they are all left out if one of them
        differs from what the word already has.
        """
        agrees = all(
            values.get(layer) in (None, "", self.analysis[layer])
            for layer in morphemes.LAYERS
            if self.analysis.get(layer)
        )
        layers = morphemes.ANALYSIS_LAYERS if agrees else [morphemes.LEMMA]
        new = {
            layer: values[layer]
            for layer in layers
            if values.get(layer) and not self.analysis.get(layer)
        }
        self.analysis |= new
        self.guessed_layers |= new.keys()
        return bool(new)

    def guesses(self) -> dict[str, str]:
        """Return the guessed values, with the morphemes that guessed glosses belong to."""
        layers = set(self.guessed_layers)
        if layers.intersection(morphemes.LAYERS):
            layers.add(morphemes.SEGMENTS)
        return {layer: value for layer, value in self.analysis.items() if layer in layers}


@dataclass
class Phrase:
    """A sentence or utterance, with the line of the file that it was read from."""

    line: int
    text: str = ""
    words: list[Word] = field(default_factory=list)
    """Empty if the file does not divide the text into words."""
    language: str = UNKNOWN_LANGUAGE
    translations: dict[str, str] = field(default_factory=dict)
    """The free translations, by language."""
    label: str = ""
    """The reference or number that the file gives to the phrase."""
    node: Any = None
    """Where the phrase is in the file, for writing its tags."""
    speaker: str = ""
    start_ms: int | None = None
    """Where the phrase begins in the recording, in milliseconds."""
    end_ms: int | None = None

    def translate(self, language: str, text: str) -> None:
        """Add a translation, after any that the phrase already has in that language."""
        if text.strip():
            earlier = self.translations.get(language, "")
            self.translations[language] = " ".join(f"{earlier} {text}".split())

    def spaces(self) -> list[str]:
        """Return what follows each word: a space or an empty string.

        The spacing is copied from ``text`` if all the words are found there. Otherwise it is
        guessed from the punctuation.
        """
        if not self.words:
            return []
        spans = []
        end = 0
        for word in self.words:
            start = self.text.find(word.form, end)
            if start < 0:
                break
            end = start + len(word.form)
            spans.append((start, end))
        if len(spans) == len(self.words):
            joined = [before[1] == after[0] for before, after in pairwise(spans)]
        else:
            shapes = [shape_of(word.form) for word in self.words]
            joined = [
                before & (OPENING | CLOSING) == OPENING
                or bool(after & (STOP | COMMA_LIKE | CLOSING))
                for before, after in pairwise(shapes)
            ]
        return ["" if is_joined else " " for is_joined in joined] + [" "]

    def surface_text(self) -> str:
        """Return the text on one line. If the file gives only words, they are joined."""
        spelled = (word.form + gap for word, gap in zip(self.words, self.spaces(), strict=True))
        return _single_spaced(self.text or "".join(spelled))


def tokenise_phrases(phrases: Sequence[Phrase], tokeniser: Tokeniser) -> list[Phrase]:
    """Tokenise the phrases in place, and return those that have at least one word."""
    without_words = [phrase for phrase in phrases if not phrase.words]
    corpus = Corpus.from_lines([phrase.surface_text() for phrase in without_words], tokeniser)
    tokens = corpus.surface()[0].tolist()
    for phrase, sentence in zip(without_words, corpus, strict=True):
        phrase.words = [Word(token, phrase.line) for token in tokens[sentence.span] if token]
    untokenised = [word for phrase in phrases for word in phrase.words if word.needs_tokenising]
    letters = _edge_letters([word.form for word in untokenised], tokeniser)
    for phrase in phrases:
        phrase.words = [part for word in phrase.words for part in _split_punctuation(word, letters)]
    _use_word_glosses([word for phrase in phrases for word in phrase.words])
    return [phrase for phrase in phrases if phrase.words]


def _use_word_glosses(words: Sequence[Word]) -> None:
    """In a text whose morphemes nobody glossed, take the glosses of whole words in their place."""
    if any(morphemes.GLOSSES in word.analysis.keys() - word.guessed_layers for word in words):
        return
    for word in words:
        if morphemes.GLOSSES not in word.analysis and morphemes.WORD_GLOSS in word.analysis:
            word.analysis[morphemes.GLOSSES] = ".".join(
                word.analysis.pop(morphemes.WORD_GLOSS).split()
            )


def _edge_letters(forms: Sequence[str], tokeniser: Tokeniser) -> dict[str, str]:
    """Map each form with marks at its edges to those marks that the tokeniser treats as letters."""
    marks = OPENING_MARKS + CLOSING_MARKS
    marked = [form for form in dict.fromkeys(forms) if form.strip(marks) != form]
    corpus = Corpus.from_lines(marked, tokeniser)
    tokens = corpus.surface()[0].tolist()
    letters = {}
    for form, sentence in zip(marked, corpus, strict=True):
        words = "".join(token for token in tokens[sentence.span] if any(map(str.isalnum, token)))
        edges = "".join(words.split(words.strip(marks))) if words else ""
        # The tokeniser keeps the dot of a possible initial. Here it more likely ends a sentence.
        letters[form] = edges if tokeniser.pretokenized else edges.replace(".", "")
    return letters


def _split_punctuation(word: Word, letters: dict[str, str]) -> Iterator[Word]:
    """Yield the word, with its opening and closing punctuation as separate words.

    ``letters`` gives, for each form, the marks that must stay in the word.
    """
    if not word.needs_tokenising or word.form not in letters:
        yield word
        return
    word_marks = set(word.letters + letters[word.form])
    without_opening = word.form.lstrip("".join(set(OPENING_MARKS) - word_marks))
    form = without_opening.rstrip("".join(set(CLOSING_MARKS) - word_marks))
    if not form:
        yield word
        return
    yield from (Word(mark, word.line) for mark in word.form.removesuffix(without_opening))
    # A line of morphemes or glosses may repeat the punctuation.
    before, _, after = word.form.partition(form)
    analysis = {
        layer: value.removeprefix(before).removesuffix(after) or value
        for layer, value in word.analysis.items()
        if not value.endswith(morphemes.UNKNOWN)
    }
    yield replace(word, form=form, needs_tokenising=False, analysis=word.analysis | analysis)
    # A repeated mark, such as "...", stays one word.
    yield from (
        Word(run[0], word.line) for run in re.finditer(r"(.)\1*", without_opening[len(form) :])
    )


def to_corpus(phrases: Sequence[Phrase]) -> Corpus:
    """Convert tokenised phrases to a corpus.

    Linguists do not tag punctuation, so it gets the tag PUNCT. It gets none in a phrase that
    nobody has begun to tag, or such phrases would add only punctuation to training and to scores.
    """
    text_has_tags = any(word.tag for phrase in phrases for word in phrase.words)
    reviewed = []
    builder = CorpusBuilder()
    for phrase in phrases:
        details = (phrase.label, phrase.speaker, phrase.start_ms, phrase.end_ms)
        for key, value in zip(DETAILS, details, strict=True):
            if value not in ("", None):
                builder.comment(f"# {key} = {value}")
        for language, text in phrase.translations.items():
            builder.comment(f"# text_{'_'.join(language.split())} = {text}")
        tagged = [word for word in phrase.words if word.tag]
        is_begun = bool(tagged) or all(word.is_punctuation for word in phrase.words)
        has_only_guesses = bool(tagged) and all(word.guessed for word in tagged)
        for word in phrase.words:
            tag, is_guess = word.tag, word.guessed
            if not tag and text_has_tags and is_begun and word.is_punctuation:
                tag, is_guess = "PUNCT", has_only_guesses
            reviewed.append(guesses.GUESSED if tag and is_guess else "")
            builder.add(word.form, tag, word.line)
        builder.end_sentence()
    spaces = Layer.of(space for phrase in phrases for space in phrase.spaces())
    marks = {guesses.LAYER: Layer.of(reviewed)} if any(reviewed) else {}
    analyses = _analysis_layers([word for phrase in phrases for word in phrase.words])
    return builder.corpus().with_layers(space=spaces, **marks, **analyses)


def _analysis_layers(words: Sequence[Word]) -> dict[str, Layer]:
    names = sorted({name for word in words for name, value in word.analysis.items() if value})
    layers = {name: Layer.of(word.analysis.get(name, "") for word in words) for name in names}
    layers = {
        name: layer.recode(map(_single_spaced, layer.values)) for name, layer in layers.items()
    }
    marks = Layer.of(map(_guess_mark, words))
    return layers | ({guesses.GUESSED_LAYERS: marks} if any(marks.values) else {})


def _guess_mark(word: Word) -> str:
    names = sorted(word.guessed_layers)
    if word.guessed and word.tag and morphemes.LEMMA in word.analysis.keys() - word.guessed_layers:
        names.append(guesses.TAG)
    return ",".join(names)
