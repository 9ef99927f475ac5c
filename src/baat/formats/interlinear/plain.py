"""Plain interlinear text, as the SIGMORPHON glossing task has it.

A sentence has the lines ``\\t`` (words), ``\\m`` (morphemes), ``\\p`` (their categories, or else
the words' tags), ``\\g`` (glosses) and ``\\l`` (translation). baat adds ``\\cf`` for lemmas, which
is FLEx's name for them. The module ``toolbox`` does the reading.
"""

from collections.abc import Iterable, Iterator

from baat.corpus import Corpus
from baat.corpus.guesses import without_marked_guesses
from baat.corpus.morphemes import CATEGORIES, GLOSSES, LEMMA, SEGMENTS, free_translations
from baat.formats.interlinear import reading
from baat.formats.interlinear.toolbox_bundles import MISSING
from baat.storage import InputFile
from baat.text import Tokeniser


def read(file: InputFile) -> Iterator[Corpus]:
    yield reading.read(file, "toolbox", Tokeniser(pretokenized=True))


def write(batches: Iterable[Corpus]) -> Iterator[str]:
    # This format cannot mark a guess, which would be read back as gold.
    for corpus in map(without_marked_guesses, batches):
        tags = CATEGORIES if corpus.has(CATEGORIES) else corpus.tag_layer
        names = {"m": SEGMENTS, "p": tags, "g": GLOSSES, "cf": LEMMA}
        layers = {"t": corpus.forms}
        layers |= {marker: corpus.layer(name) for marker, name in names.items() if corpus.has(name)}
        columns = {
            marker: layer.recode(map(_item, layer.values)).tolist()
            for marker, layer in layers.items()
        }
        lines = []
        for sentence, translation in zip(corpus, free_translations(corpus), strict=True):
            if len(sentence):
                lines += [
                    f"\\{marker} {' '.join(items[sentence.span])}\n"
                    for marker, items in columns.items()
                ]
                lines.append(f"\\l {' '.join(translation.split())}\n\n")
        yield "".join(lines)


def _item(value: str) -> str:
    return "\u00a0".join(value.split()) or MISSING
