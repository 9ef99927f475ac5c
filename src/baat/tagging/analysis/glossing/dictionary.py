"""The morphemes of the user's dictionary, in the form that the glosser learns from."""

from collections import Counter
from collections.abc import Collection, Sequence

from baat.corpus.lexicon import Sense
from baat.corpus.morphemes import (
    BOUNDARIES,
    CATEGORIES,
    GLOSSES,
    SEGMENTS,
    Morpheme,
    values_of,
)


def is_only_for_glossing(senses: Sequence[Sense]) -> bool:
    """Whether the dictionary has entries, but none with a part of speech."""
    return bool(senses) and not any(sense.category for sense in senses)


def dictionary_morphemes(senses: Sequence[Sense], glosses: Collection[str]) -> list[Morpheme]:
    """The glossed stems and affixes. An affix keeps its hyphen.

    If they are glossed in several languages, the one that best agrees with ``glosses`` is used.
    """
    votes: Counter[str] = Counter()
    for sense in senses:
        for language, gloss in sense.glosses:
            votes[language] += 1 + len(senses) * (gloss in glosses)
    languages = [language for language, _ in votes.most_common(1)]
    morphemes = []
    for sense in senses:
        bare = sense.form.strip(BOUNDARIES)
        before, after = sense.form.split(bare, 1) if bare else ("", "")
        for gloss in (text for language, text in sense.glosses if language in languages):
            values = values_of([Morpheme(bare, gloss, sense.category)])
            if SEGMENTS in values and GLOSSES in values:
                form = before + values[SEGMENTS] + after
                morphemes.append(Morpheme(form, values[GLOSSES], values.get(CATEGORIES, "")))
    return morphemes
