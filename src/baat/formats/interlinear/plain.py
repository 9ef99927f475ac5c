"""Plain interlinear text, as the SIGMORPHON glossing task has it.

A sentence has the lines ``\\t`` (words), ``\\m`` (morphemes), ``\\p`` (their categories, or else
the words' tags), ``\\g`` (glosses) and ``\\l`` (translation). baat adds ``\\cf`` for lemmas, which
is FLEx's name for them. The module ``toolbox`` does the reading. Values that are marked as guesses
get lines of their own, as in a Toolbox file.
"""

from collections.abc import Iterable, Iterator

from baat.corpus import Corpus, guesses
from baat.corpus.morphemes import ANALYSIS_LAYERS, CATEGORIES, GLOSSES, LEMMA, SEGMENTS
from baat.corpus.translations import free_translations
from baat.errors import without_notes
from baat.formats.interlinear import reading, toolbox_guesses
from baat.formats.interlinear.phrases import Word
from baat.formats.interlinear.toolbox_bundles import MISSING
from baat.storage import InputFile
from baat.text import Tokeniser


def read(file: InputFile) -> Iterator[Corpus]:
    yield reading.read(file, "toolbox", Tokeniser(pretokenized=True))


def write(batches: Iterable[Corpus]) -> Iterator[str]:
    for corpus in batches:
        with without_notes():
            gold = guesses.without_marked_guesses(corpus)
        tags = CATEGORIES if gold.has(CATEGORIES) else gold.tag_layer
        names = {"m": SEGMENTS, "p": tags, "g": GLOSSES, "cf": LEMMA}
        layers = {"t": gold.forms}
        layers |= {marker: gold.layer(name) for marker, name in names.items() if gold.has(name)}
        columns = {
            marker: layer.recode(map(_item, layer.values)).tolist()
            for marker, layer in layers.items()
        }
        words = [] if gold is corpus else _with_guesses(corpus, gold)
        lines = []
        for sentence, translation in zip(corpus, free_translations(corpus), strict=True):
            if not len(sentence):
                continue
            span = sentence.span
            lines += [f"\\{marker} {' '.join(items[span])}" for marker, items in columns.items()]
            if any(word.guessed or word.guessed_layers for word in words[span]):
                lines += toolbox_guesses.lines_for(words[span])
            lines += [f"\\l {' '.join(translation.split())}", ""]
        yield "".join(f"{line}\n" for line in lines)


def _with_guesses(corpus: Corpus, gold: Corpus) -> list[Word]:
    """Return each word, with the values that the corpus has and its gold lacks as guesses."""
    tags = zip(corpus.tags.tolist(), gold.layer(corpus.tag_layer).tolist(), strict=True)
    words = [
        Word(form, 0, tag, guessed=tag != gold_tag)
        for form, (tag, gold_tag) in zip(corpus.forms.tolist(), tags, strict=True)
    ]
    for name in ANALYSIS_LAYERS:
        values = zip(words, corpus.layer(name).tolist(), gold.layer(name).tolist(), strict=True)
        for word, value, gold_value in values:
            word.analysis[name] = value
            if value != gold_value:
                word.guessed_layers.add(name)
    return words


def _item(value: str) -> str:
    return "\u00a0".join(value.split()) or MISSING
