"""Invented languages whose right tags are known."""

import random
from dataclasses import replace

import numpy as np

from baat.corpus import UPOS, Bitext, Corpus, Layer
from baat.corpus.verses import BOOK, parse

SYLLABLES = [c + v for c in "bɓdgklmnŋrstw" for v in "aeɛioɔu"]


def corpus(sentences, seed=0, stems=600):
    """Nouns end in -ka or -kay and verbs in -oon. ``la`` is a pronoun only after a verb."""
    rng, spell = random.Random(seed), random.Random(0)
    roots = ["".join(spell.choices(SYLLABLES, k=2)) for _ in range(stems)]

    def root():
        return roots[int(stems * rng.random() ** 3)]

    def phrase():
        if rng.random() < 0.15:
            return [(root().title(), "PROPN", "NAME", "")]
        ending, number = rng.choice([("ka", "Sing"), ("kay", "Plur")])
        noun = [(root() + ending, "NOUN", "N" + number[0], f"Number={number}")]
        return noun + [(rng.choice(["la", "bi"]), "DET", "D", "")] * (rng.random() < 0.7)

    def sentence():
        verb = [(root() + "oon", "VERB", "V", "Tense=Past")]
        end = [("la", "PRON", "P", "")] if rng.random() < 0.3 else phrase()
        place = [("ci", "ADP", "A", ""), *phrase()] if rng.random() < 0.4 else []
        return [*phrase(), *verb, *end, *place, (".", "PUNCT", "$", "")]

    rows = [sentence() for _ in range(sentences)]
    text = Corpus.from_sentences([[word[0] for word in row] for row in rows])
    columns = [Layer.of(word[n] for row in rows for word in row) for n in (1, 2, 3)]
    return text.with_layers(**dict(zip(("upos", "xpos", "feats"), columns, strict=True)))


def gospel(source="eng", start="MRK 1:1"):
    """One book of a source in the pack, respelled as a new language, with that source's tags."""
    from baat.projection import SourcePack

    found = next(it for it in SourcePack.load().sources if it.name == source)
    tags = Layer(UPOS, found.probabilities.argmax(axis=1)[found.readings].astype(np.int32))
    size = len(found.side.heads)
    marks = np.bincount(found.side.words, tags.where("PUNCT".__eq__), size)
    rng = random.Random(source)
    spellings = [
        "," if 2 * mark > count else "".join(rng.choices(SYLLABLES, k=3))
        for mark, count in zip(marks, np.bincount(found.side.words, minlength=size), strict=True)
    ]
    forms = Layer(spellings, found.side.words).recode(spellings)
    bible = Corpus(forms, found.side.offsets, {"upos": tags}, verses=found.verses)
    return replace(bible.select(found.verses[:, 0] // BOOK == parse(start)[0] // BOOK), name="toy")


def accuracy(tagged, gold, layer="upos"):
    return np.mean(np.array(tagged.layer(layer).tolist()) == np.array(gold.layer(layer).tolist()))


def pairs(count, seed=0, nouns=range(40), senses=None):
    """French-like sentences and their translations, where an adjective comes before its noun.

    Names and numbers are new each time. ``senses`` gives some nouns another's translation.
    """
    rng, spell = random.Random(seed), random.Random(1)
    words = [["".join(spell.choices(SYLLABLES, k=k)) for k in (3, 4)] for _ in range(120)]

    def phrase():
        if rng.random() < 0.15:
            return ["".join(rng.choices("bcfhjpvxyz", k=6)).title()] * 2
        noun, adjective = rng.choice(nouns), words[rng.randrange(100, 110)]
        ours, theirs = words[noun][0], words[(senses or {}).get(noun, noun)][1]
        if rng.random() < 0.4:
            ours, theirs = f"{ours} {adjective[0]}", f"{adjective[1]} {theirs}"
        return f"l'{ours}", f"{theirs} bi"

    def sentence():
        parts = [phrase(), words[rng.randrange(110, 120)], phrase()]
        if rng.random() < 0.3:
            parts.append(
                [f"{word} {year}" for year in [rng.randrange(9999)] for word in ("en", "ci")]
            )
        ours, theirs = (" ".join(side) for side in zip(*parts, strict=True))
        return f"{ours[0].upper()}{ours[1:]} !", f"{theirs[0].upper()}{theirs[1:]}!"

    return [sentence() for _ in range(count)]


ENGLISH = {
    "NOUN": "man woman house city dog car book school road child teacher friend letter door",
    "VERB": "saw found bought wanted took needed brought sold visited loved",
    "ADJ": "big small old good new nice young great",
    "ADP": "in with from near",
    "DET": "the this every",
}


def translated(count, seed=0):
    """English sentences, and their tagged translations, whose adjectives follow the noun."""
    rng = random.Random(seed)

    def word(tag):
        return rng.choice(ENGLISH[tag].split()), tag

    def respelled(word):
        return "".join(random.Random(word).choices(SYLLABLES, k=3))

    english, ours = [], []
    for _ in range(count):
        theirs, own = [], []
        for link in [None, "VERB", *["ADP"] * rng.randrange(8)]:
            start = [word(link)] if link else []
            article, noun, adjectives = word("DET"), word("NOUN"), [word("ADJ")] * rng.randrange(2)
            theirs += [*start, article, *adjectives, noun]
            own += [*start, article, noun, *adjectives]
        english.append(" ".join(form for form, _ in theirs).capitalize())
        ours.append([(respelled(form), tag) for form, tag in own])
    gold = Corpus.from_sentences(*([[it[n] for it in line] for line in ours] for n in (0, 1)))
    return Bitext(english, [" ".join(sentence.words) for sentence in gold]), gold
