"""The English and French of a Bible's verses, from the built-in source pack."""

from functools import cache

from baat.array_types import Array
from baat.corpus import Corpus
from baat.corpus.verses import in_new_testament, pair
from baat.errors import InputError
from baat.projection.matching import renumber
from baat.projection.pack import SourcePack


def verse_translations(bible: Corpus) -> dict[str, list[str]]:
    """Return the translation of each verse, by language, such as ``fra``.

    The verse numbers are corrected as for a bootstrap. A verse bridge gets the text of all its
    verses, and a verse that matches none gets "". The result is empty for a text without New
    Testament verses, and for a Bible whose text stands under the wrong numbers.
    """
    if bible.verses is None or not in_new_testament(bible.verses[:, 0]).any():
        return {}
    verse_lengths, texts = _built_in()
    try:
        repaired = renumber(bible, verse_lengths)
    except InputError:
        return {}
    translations = {}
    for language, (verses, verse_texts) in texts.items():
        own_passages, passages = pair(repaired.verses, verses)
        own_passages[repaired.left_out] = -1
        joined: dict[int, str] = {}
        for passage, text in zip(passages.tolist(), verse_texts, strict=True):
            if passage >= 0:
                joined[passage] = f"{joined[passage]} {text}" if passage in joined else text
        translations[language] = [joined.get(passage, "") for passage in own_passages.tolist()]
    return translations


@cache
def _built_in() -> tuple[list[tuple[Array, Array]], dict[str, tuple[Array, list[str]]]]:
    """The verse lengths of the sources, and the verses of each gloss language with their texts.

    Only these few megabytes of the pack stay in memory.
    """
    pack = SourcePack.load()
    texts = {
        name: (bible.source.verses, bible.text.texts()) for name, bible in pack.glosses.items()
    }
    return [(source.verses, source.lengths) for source in pack.sources], texts
