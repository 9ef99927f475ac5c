"""Scoring from running text, by the rules of the CoNLL 2018 shared task (Zeman et al. 2018).

Tokens and sentences are right if they cover the same characters as the gold's. Words are matched
in the same way, except inside multiword tokens, where they are matched by spelling.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
import regex

from baat.corpus import Corpus, Layer
from baat.errors import InputError
from baat.evaluation.overlap import Overlap, overlap_rows, overlap_table
from baat.evaluation.score import comparable, gold_reader, score
from baat.formats.arguments import Given, GivenTagset, corpus_of, tagset_of
from baat.jit import Array
from baat.reporting import Block, Footer, Report, Result, Text, percent
from baat.storage import PathLike
from baat.tagging import Tagger, tagger_of

_FEATURES = {
    *("PronType", "NumType", "Poss", "Reflex", "Foreign", "Abbr", "Gender", "Animacy", "Number"),
    *("Case", "Definite", "Degree", "VerbForm", "Mood", "Tense", "Aspect", "Voice", "Evident"),
    *("Polarity", "Person", "Polite"),
}
"""The shared task leaves a language's own features out of the score."""

# With the invisible characters that a tokeniser may count either as spacing or as part of a word.
_BLANK = regex.compile(r"[\s\p{Cc}\p{Cf}\u180e]|፡")


@dataclass(frozen=True)
class RawScore(Result):
    """Shares run from 0 to 1. ``signature`` says what was scored, for comparing with others."""

    accuracy: float
    """The main layer's F1."""
    given_words: float
    """The main layer's accuracy on the gold's own words, to show what tokenising costs."""
    sentences: Overlap
    tokens: Overlap
    words: Overlap
    layers: dict[str, Overlap]
    """Words that are right and rightly tagged, in each layer that the tagger and the gold have."""
    signature: str

    def report(self) -> Report:
        units = {"sentences": self.sentences, "tokens": self.tokens, "words": self.words}
        units |= self.layers
        blocks: list[Block] = [
            overlap_table("From raw text", "", units),
            Text(f"Accuracy on the gold's own words: {percent(self.given_words, 2)}"),
            Footer(self.signature),
        ]
        return Report("Score from raw text", blocks, asdict(self), overlap_rows("unit", units))

    def __repr__(self) -> str:
        return f"<RawScore {self.accuracy:.2%} {self.signature}>"


def evaluate_raw(tagger: Tagger | PathLike, gold: Given, *, tagset: GivenTagset = None) -> RawScore:
    """Cut and tag the running text of ``gold``, its sentences one space apart, and compare."""
    tagger = tagger_of(tagger)
    main = tagger.layers[0]
    corpus = comparable(corpus_of(gold, gold_reader(main)), tagger, tagset_of(tagset))
    given = score(corpus, tagger.tag(corpus), tagger.layers, tagger.knows(corpus))
    tokeniser = replace(tagger.tokeniser, pretokenized=False)
    tagged = tagger.tag(Corpus.from_text(" ".join(corpus.texts()), tokeniser))
    found = overlaps(corpus, tagged, tagger.layers)
    sentences, tokens, words = map(found.pop, ("sentences", "tokens", "words"))
    signature = f"raw|{given.signature}"
    return RawScore(found[main].f1, given.accuracy, sentences, tokens, words, found, signature)


def overlaps(gold: Corpus, tagged: Corpus, layers: tuple[str, ...] = ()) -> dict[str, Overlap]:
    """How two analyses of one text agree on ``sentences``, ``tokens``, ``words`` and ``layers``."""
    theirs, ours = _Spans.of(gold), _Spans.of(tagged)
    if theirs.text != ours.text:
        raise InputError("the tagged text is not the text of this file.", gold.name)
    wanted, given = np.array(_align(theirs.words, ours.words), np.int64).reshape(-1, 2).T
    scores = {
        "sentences": _same_spans(theirs.sentences, ours.sentences),
        "tokens": _same_spans(theirs.tokens, ours.tokens),
        "words": Overlap.of(gold.size, tagged.size, len(wanted)),
    }
    for name in filter(gold.has, layers):
        pair = Layer.concatenate([gold.layer(name).take(wanted), tagged.layer(name).take(given)])
        if name == "feats":
            pair = pair.recode(map(_universal, pair.values))
        correct = np.equal(*pair.ids.reshape(2, -1)).sum()
        scores[name] = Overlap.of(gold.size, tagged.size, int(correct))
    return scores


class _Word(NamedTuple):
    start: int
    stop: int
    """With ``start``, the characters of the word's token."""
    multiword: bool
    form: str


@dataclass(frozen=True)
class _Spans:
    """A corpus's text without its spacing, and the bounds of its units in that text."""

    text: str
    sentences: Array
    tokens: Array
    words: list[_Word]

    @classmethod
    def of(cls, corpus: Corpus) -> "_Spans":
        written, _ = corpus.surface()
        spellings = written.recode(_BLANK.sub("", form) for form in written.values).tolist()
        places = np.cumsum([0, *map(len, spellings)])
        bounds = corpus.token_offsets()
        tokens, sizes = places[bounds], np.diff(bounds)
        columns = (np.repeat(it, sizes).tolist() for it in (tokens[:-1], tokens[1:], sizes > 1))
        words = list(map(_Word, *columns, map(str.lower, corpus.forms.tolist())))
        return cls("".join(spellings), places[np.unique(corpus.offsets)], tokens, words)


def _same_spans(gold: Array, found: Array) -> Overlap:
    theirs, ours = (Counter(pairwise(bounds.tolist())) for bounds in (gold, found))
    return Overlap.of(theirs.total(), ours.total(), (theirs & ours).total())


def _universal(feats: str) -> str:
    return "|".join(sorted(it for it in feats.split("|") if it.partition("=")[0] in _FEATURES))


def _align(gold: list[_Word], found: list[_Word]) -> list[tuple[int, int]]:
    """The pairs of a gold word and a found word that are the same word."""
    pairs, g, f = [], 0, 0
    while g < len(gold) and f < len(found):
        if gold[g].multiword or found[f].multiword:
            theirs, ours = _multiword_stretch(gold, found, g, f)
            common = _common([gold[at].form for at in theirs], [found[at].form for at in ours])
            pairs += [(theirs[i], ours[j]) for i, j in common]
            g, f = theirs.stop, ours.stop
        elif gold[g][:2] == found[f][:2]:
            pairs.append((g, f))
            g, f = g + 1, f + 1
        elif gold[g].start <= found[f].start:
            g += 1
        else:
            f += 1
    return pairs


def _multiword_stretch(
    gold: list[_Word], found: list[_Word], g: int, f: int
) -> tuple[range, range]:
    """The words of each side in the shortest stretch, from here, that cuts no multiword token."""
    first = gold[g] if gold[g].multiword else found[f]
    g += not gold[g].multiword and gold[g].start < first.start
    f += not found[f].multiword and found[f].start < first.start
    starts, end = (g, f), first.stop

    def inside(words: list[_Word], at: int) -> bool:
        if at == len(words):
            return False
        return words[at].start < end if words[at].multiword else words[at].stop <= end

    while inside(gold, g) or inside(found, f):
        if g < len(gold) and (f == len(found) or gold[g].start <= found[f].start):
            word, g = gold[g], g + 1
        else:
            word, f = found[f], f + 1
        if word.multiword:
            end = max(end, word.stop)
    return range(starts[0], g), range(starts[1], f)


def _common(gold: list[str], found: list[str]) -> Iterator[tuple[int, int]]:
    """The places of a longest common subsequence, passing over gold words first in a tie."""
    longest = [[0] * (len(found) + 1) for _ in range(len(gold) + 1)]  # (from gold, from found)
    for g, f in product(reversed(range(len(gold))), reversed(range(len(found)))):
        matched = longest[g + 1][f + 1] + (gold[g] == found[f])
        longest[g][f] = max(matched, longest[g + 1][f], longest[g][f + 1])
    g = f = 0
    while g < len(gold) and f < len(found):
        if gold[g] == found[f]:
            yield g, f
            g, f = g + 1, f + 1
        elif longest[g][f] == longest[g + 1][f]:
            g += 1
        else:
            f += 1
