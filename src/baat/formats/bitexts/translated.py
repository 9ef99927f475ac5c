"""Between sentence pairs and texts that carry their translations: field texts and CoNLL-U."""

import re
from collections.abc import Iterator
from dataclasses import replace

from baat.corpus import Bitext, Corpus
from baat.formats import interlinear
from baat.formats.bitexts.units import SOURCE, TARGET, Unit
from baat.formats.corpora import conllu
from baat.formats.interlinear.phrases import UNKNOWN, Phrase, divide, to_corpus
from baat.storage import InputFile
from baat.text import Tokeniser

_TRANSLATION = re.compile(r"^# ?text(?:_|\[)([\w-]+)\]? ?= ?(.*)", re.MULTILINE)


def read(file: InputFile, format: str) -> Iterator[Unit]:
    """A sentence that is not translated has an empty target."""
    phrases = _conllu(file) if format == "conllu" else interlinear.read_phrases(file, format)
    languages = dict.fromkeys(name for phrase in phrases for name in phrase.translations)
    own = next((it.language for it in phrases if it.language != UNKNOWN), SOURCE)
    own = SOURCE if own in languages else own
    for phrase in phrases:
        if text := phrase.written():
            others = {
                TARGET if it == UNKNOWN else it: phrase.translations.get(it, "") for it in languages
            }
            yield Unit(phrase.line, {own: text, **(others or {TARGET: ""})})


def has_translations(text: str) -> bool:
    """Of CoNLL-U."""
    return bool(_TRANSLATION.search(text))


def _conllu(file: InputFile) -> list[Phrase]:
    corpus = Corpus.concatenate(list(conllu.read(file)))
    lines = (
        [0] * len(corpus) if corpus.lines is None else corpus.lines[corpus.offsets[:-1]].tolist()
    )
    return [
        Phrase(line, text, translations=dict(_TRANSLATION.findall(comments)))
        for line, text, comments in zip(
            lines, corpus.texts(), corpus.comments or [""] * len(corpus), strict=True
        )
    ]


def as_corpus(bitext: Bitext, tokeniser: Tokeniser) -> Corpus:
    """The source sentences, each with its translation as a comment."""
    phrases = [Phrase(0, pair.source, label=pair.reference) for pair in bitext]
    for phrase, target in zip(phrases, bitext.target, strict=True):
        phrase.translate(bitext.languages[1] or UNKNOWN, target)
    return replace(to_corpus(divide(phrases, tokeniser)), name=bitext.name, lines=None)
