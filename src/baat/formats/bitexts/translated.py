"""Converting between sentence pairs and texts that include translations.

Interlinear text has free translations, and CoNLL-U has comments such as ``# text_fr = ...``.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from baat.corpus import Bitext, Corpus
from baat.corpus.translations import COMMENT, sentence_translations
from baat.formats import interlinear
from baat.formats.bitexts.units import SOURCE, TARGET, Unit
from baat.formats.corpora import conllu
from baat.formats.interlinear.phrases import UNKNOWN_LANGUAGE, Phrase, to_corpus, tokenise_phrases
from baat.storage import InputFile
from baat.text import Tokeniser


def read(file: InputFile, format: str) -> Iterator[Unit]:
    """Yield a translation unit for each sentence. An untranslated one has an empty target."""
    phrases = (
        _conllu_phrases(file) if format == "conllu" else interlinear.read_phrases(file, format)
    )
    languages = dict.fromkeys(name for phrase in phrases for name in phrase.translations)
    known_languages = (phrase.language for phrase in phrases if phrase.language != UNKNOWN_LANGUAGE)
    source_language = next(known_languages, SOURCE)
    if source_language in languages:
        source_language = SOURCE
    for phrase in phrases:
        text = phrase.surface_text()
        if not text:
            continue
        texts = {source_language: text}
        for language in languages:
            name = TARGET if language == UNKNOWN_LANGUAGE else language
            texts[name] = phrase.translations.get(language, "")
        if not languages:
            texts[TARGET] = ""
        yield Unit(phrase.line, texts)


def has_translations(text: str) -> bool:
    """Return whether some CoNLL-U text has a comment with a translation."""
    return bool(COMMENT.search(text))


def with_translations(corpus: Corpus, texts: Sequence[str]) -> Corpus:
    """Put a translation in the comments of each sentence, in place of any that it has."""
    comments = []
    for existing, text in zip(corpus.comments or [""] * len(corpus), texts, strict=True):
        kept = [line for line in existing.split("\n") if line and not COMMENT.match(line)]
        if text.strip():
            kept.append(f"# text_{UNKNOWN_LANGUAGE} = {' '.join(text.split())}")
        comments.append("".join(f"{line}\n" for line in kept))
    return replace(corpus, comments=comments)


def _conllu_phrases(file: InputFile) -> list[Phrase]:
    corpus = Corpus.concatenate(list(conllu.read(file)))
    lines = (
        [0] * len(corpus) if corpus.lines is None else corpus.lines[corpus.offsets[:-1]].tolist()
    )
    return [
        Phrase(line, text, translations=translations)
        for line, text, translations in zip(
            lines, corpus.texts(), sentence_translations(corpus), strict=True
        )
    ]


def as_corpus(bitext: Bitext, tokeniser: Tokeniser) -> Corpus:
    """Return the source sentences as a corpus, each with its translation as a comment."""
    phrases = [Phrase(0, pair.source, label=pair.reference) for pair in bitext]
    for phrase, target in zip(phrases, bitext.target, strict=True):
        phrase.translate(bitext.languages[1] or UNKNOWN_LANGUAGE, target)
    return replace(to_corpus(tokenise_phrases(phrases, tokeniser)), name=bitext.name, lines=None)
