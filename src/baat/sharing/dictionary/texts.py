"""Reading the texts of a dictionary, and aligning each with its translations."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from baat.alignment import Side, align, tokenise_pairs
from baat.corpus import Bitext, Corpus
from baat.corpus.bitext import Languages
from baat.corpus.tokenisation.edges import PUNCTUATION
from baat.corpus.translations import sentence_translations
from baat.errors import InputError, without_notes
from baat.formats import read
from baat.formats.arguments import bible_of
from baat.formats.bitexts import read_bitext
from baat.formats.bitexts.languages import code_of
from baat.formats.detection import holds
from baat.formats.interlinear.phrases import UNKNOWN_LANGUAGE
from baat.formats.registry import ContentType
from baat.messages import Message
from baat.projection.glosses import LANGUAGE_TAGS, LinkedText, link_with_pivots
from baat.projection.matching import match
from baat.projection.pack import SourcePack
from baat.projection.pairs import Pairs, coverage
from baat.storage import InputFile, PathLike
from baat.tagging import Tagger
from baat.text import Tokeniser

PACK_NAMES = {tag: name for name, tag in LANGUAGE_TAGS.items()}
MIN_COVERAGE = 0.25
"""A tagger knows at least this proportion of the words of a text in its language."""
MIN_COVERAGE_GAP = 0.1
"""A tagger knows this much more of the words on its own side of sentence pairs."""


class AlignedText(NamedTuple):
    """A text, with its links to each language that it has a translation in."""

    text: Corpus
    links: Mapping[str, LinkedText] = {}


def read_text(
    path: PathLike, tokeniser: Tokeniser, languages: Languages | None, encoding: str | None
) -> Corpus | Bitext:
    file = InputFile.at(path, encoding)
    content = holds(file)
    if content is ContentType.PAIRS:
        return read_bitext(file, languages=languages)
    if content is ContentType.VERSES:
        return bible_of(path, tokeniser, encoding)
    return read(path, tokeniser=tokeniser, encoding=encoding)


def without_attached_punctuation(text: Corpus, tokeniser: Tokeniser) -> Corpus:
    """Remove commas and the like from words. A glossed text is divided only at its spaces."""
    marks = "".join(mark for mark in PUNCTUATION if mark not in "".join(tokeniser.letters))
    bare = [form.strip(marks) or form for form in text.forms.values]
    if bare == list(text.forms.values):
        return text
    # The layer "token" keeps the spelling of the running text, for the examples.
    tokens = text.layer("token")
    spellings = text.forms.replaced(tokens.where(bool), tokens)
    return replace(text, forms=text.forms.recode(bare)).with_layers(token=spellings)


class Aligner:
    """Aligns texts in the language of ``tagger``. ``gloss`` is the only language to align with."""

    def __init__(self, tagger: Tagger, gloss: str | None, threads: int | None) -> None:
        self.pack = SourcePack.load()
        self._tagger = tagger
        self._gloss = gloss
        self._threads = threads

    def aligned(self, text: Corpus | Bitext) -> Iterator[AlignedText]:
        """Yield the part of a text that has translations, and then the rest."""
        if isinstance(text, Bitext):
            return self._pairs(text)
        text = without_attached_punctuation(text, self._tagger.tokeniser)
        if text.verses is not None:
            return self._bible(text)
        return self._translated(text, self._translations(text))

    def translation_language(self, text: Corpus) -> str | None:
        """The language of a text's free translations, or None if it has none."""
        return next(iter(self._translations(text)), None)

    def _bible(self, bible: Corpus) -> Iterator[AlignedText]:
        names = [name for name in self.pack.glosses if self._gloss in (None, LANGUAGE_TAGS[name])]
        matched = match(bible, [(source.verses, source.lengths) for source in self.pack.sources])
        links = {}
        if names and matched.verses.size:
            links = link_with_pivots(matched.verses, self.pack, names, self._threads)
        yield AlignedText(matched.verses, {LANGUAGE_TAGS[name]: links[name] for name in links})
        yield AlignedText(matched.rest)

    def _pairs(self, bitext: Bitext) -> Iterator[AlignedText]:
        sides = bitext.source, bitext.target
        own = own_side(self._tagger, bitext)
        if own is None:
            cause = Message("neither side is clearly in the language of the tagger.")
            raise InputError(cause, bitext.name)
        text = tokenise_pairs(bitext, self._tagger.tokeniser)[own]
        text = without_attached_punctuation(text, self._tagger.tokeniser)
        language = self._language_of(bitext.languages[1 - own], sides[1 - own], sides[own])
        return self._translated(text, {language: sides[1 - own]})

    def _translations(self, text: Corpus) -> dict[str, Sequence[str]]:
        """The free translations in each language. A sentence without one has ""."""
        found = sentence_translations(text)
        by_language: dict[str, Sequence[str]] = {}
        for label in dict.fromkeys(label for texts in found for label in texts):
            lines = [texts.get(label, "") for texts in found]
            by_language.setdefault(self._language_of(label, lines, text.texts()), lines)
        return by_language

    def _translated(
        self, text: Corpus, translations: Mapping[str, Sequence[str]]
    ) -> Iterator[AlignedText]:
        links = {}
        for language, lines in translations.items():
            if self._gloss in (None, language) and any(lines):
                name = PACK_NAMES.get(language, "")
                tokeniser = self.pack.tagger(name).tokeniser if name in self.pack.taggers else None
                other = Corpus.from_lines(lines, tokeniser)
                found = align(Side.of(other), Side.of(text), threads=self._threads)
                links[language] = LinkedText(
                    text, other, found.target, found.source, found.confidence
                )
        yield AlignedText(text, links)

    def _language_of(self, label: str, lines: Sequence[str], originals: Sequence[str]) -> str:
        """The language of translations: from their label, from their words, or else ``gloss``."""
        if (code := code_of(label.partition("-")[0])) not in (None, UNKNOWN_LANGUAGE):
            return str(code)
        taggers = {name: self.pack.tagger(name) for name in self.pack.taggers}
        with suppress(InputError), without_notes():
            pairs = Pairs.of(Bitext(lines, originals), taggers, self._tagger.tokeniser)
            return LANGUAGE_TAGS.get(pairs.language, UNKNOWN_LANGUAGE)
        return self._gloss or UNKNOWN_LANGUAGE


def own_side(tagger: Tagger, bitext: Bitext) -> int | None:
    """Which side of sentence pairs is in the tagger's language: 0, 1, or None if it is unclear."""
    source, target = coverage(tagger, bitext.source), coverage(tagger, bitext.target)
    if abs(source - target) < MIN_COVERAGE_GAP or max(source, target) < MIN_COVERAGE:
        return None
    return int(target > source)
