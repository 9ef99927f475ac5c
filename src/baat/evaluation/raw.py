"""Scoring from running text, by the rules of the CoNLL 2018 shared task (Zeman et al. 2018).

The tagger's own tokeniser splits the text, so its errors count too. Tokens and sentences are
correct if they cover the same characters as in the gold. Words are matched in the same way, except
inside multiword tokens, where they are matched by spelling.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
import regex

from baat.array_types import Array
from baat.corpus import Corpus, Layer
from baat.errors import InputError
from baat.evaluation.overlap import Overlap, overlap_rows, overlap_table
from baat.evaluation.score import annotated, comparable, gold_reader, score, with_shared_ids
from baat.formats.arguments import CorpusLike, TagsetLike, corpus_of, tagset_of
from baat.reporting import Block, Footer, Report, Result, Text, percent
from baat.storage import PathLike
from baat.tagging import Tagger, tagger_of

_UNIVERSAL_FEATURES = {
    "PronType", "NumType", "Poss", "Reflex", "Foreign", "Abbr", "Gender", "Animacy", "Number",
    "Case", "Definite", "Degree", "VerbForm", "Mood", "Tense", "Aspect", "Voice", "Evident",
    "Polarity", "Person", "Polite",
}  # fmt: skip
"""The shared task scores only these features, and no language-specific ones."""

# White space, the Ethiopic word space, and the invisible characters that a tokeniser may count
# either as spacing or as part of a word.
_BLANK = regex.compile(r"[\s\p{Cc}\p{Cf}\u180e]|፡")


@dataclass(frozen=True)
class RawScore(Result):
    """The scores of tokenising and tagging together. Each is a proportion, from 0 to 1.

    ``signature`` identifies what was scored. Two scores are comparable if their signatures agree.
    """

    accuracy: float
    """The F1 of the main layer of tags."""
    given_words: float
    """The accuracy with gold tokenisation, which shows how much tokenising errors cost."""
    sentences: Overlap
    tokens: Overlap
    words: Overlap
    layers: dict[str, Overlap]
    """The score of each layer. A word is correct if both its span and its tag are."""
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


def evaluate_raw(
    tagger: Tagger | PathLike, gold: CorpusLike, *, tagset: TagsetLike = None
) -> RawScore:
    """Tokenise and tag the running text of ``gold``, and score the result against ``gold``.

    The running text is the gold's sentences, joined by single spaces.
    """
    tagger = tagger_of(tagger)
    main = tagger.layers[0]
    corpus = comparable(corpus_of(gold, gold_reader(main)), tagger, tagset_of(tagset))
    on_gold_words = score(
        corpus, tagger.tag(corpus, analyse=False), tagger.layers, tagger.knows(corpus)
    )
    tokeniser = replace(tagger.tokeniser, pretokenized=False)
    tagged = tagger.tag(Corpus.from_text(" ".join(corpus.texts()), tokeniser))
    scores = overlaps(corpus, tagged, (*tagger.layers, *tagger.analysis_layers))
    sentences, tokens, words = scores.pop("sentences"), scores.pop("tokens"), scores.pop("words")
    return RawScore(
        accuracy=scores[main].f1,
        given_words=on_gold_words.accuracy,
        sentences=sentences,
        tokens=tokens,
        words=words,
        layers=scores,
        signature=f"raw|{on_gold_words.signature}",
    )


def overlaps(gold: Corpus, tagged: Corpus, layers: tuple[str, ...] = ()) -> dict[str, Overlap]:
    """How two analyses of one text agree on ``sentences``, ``tokens``, ``words`` and ``layers``."""
    gold_units, tagged_units = _Segmentation.of(gold), _Segmentation.of(tagged)
    if gold_units.text != tagged_units.text:
        raise InputError("the tagged text is not the text of this file.", gold.name)
    alignment = _align_words(gold_units.words, tagged_units.words)
    gold_words, tagged_words = np.array(alignment, np.int64).reshape(-1, 2).T
    scores = {
        "sentences": _compare_spans(gold_units.sentences, tagged_units.sentences),
        "tokens": _compare_spans(gold_units.tokens, tagged_units.tokens),
        "words": Overlap.of(gold.size, tagged.size, len(gold_words)),
    }
    # A predicted word is scored only if the gold word at its place has a tag.
    gold_starts = [word.start for word in gold_units.words]
    tagged_starts = [word.start for word in tagged_units.words]
    at_same_place = np.searchsorted(gold_starts, tagged_starts, "right") - 1
    at_same_place[tagged_words] = gold_words
    for name in filter(gold.has, layers):
        has_gold = annotated(gold, name)
        gold_tags = gold.layer(name).take(gold_words)
        predicted_tags = tagged.layer(name).take(tagged_words)
        if name == "feats":
            gold_tags, predicted_tags = (
                _universal_features(gold_tags),
                _universal_features(predicted_tags),
            )
        gold_tags, predicted_tags = with_shared_ids(gold_tags, predicted_tags)
        correct = (gold_tags.ids == predicted_tags.ids) & has_gold[gold_words]
        counts = has_gold.sum(), has_gold[at_same_place].sum(), correct.sum()
        scores[name] = Overlap.of(*map(int, counts))
    return scores


class _Word(NamedTuple):
    """A word, with the span of characters of its token and its spelling in lower case."""

    start: int
    stop: int
    multiword: bool
    """Whether the token has several words."""
    form: str


@dataclass(frozen=True)
class _Segmentation:
    """A corpus's text without white space, and how that text is split.

    ``sentences`` and ``tokens`` hold the boundaries of those units, as character offsets.
    """

    text: str
    sentences: Array
    tokens: Array
    words: list[_Word]

    @classmethod
    def of(cls, corpus: Corpus) -> "_Segmentation":
        written, _ = corpus.surface()
        spellings = written.recode(_BLANK.sub("", form) for form in written.values).tolist()
        word_bounds = np.cumsum([0, *map(len, spellings)])
        token_offsets = corpus.token_offsets()
        token_bounds = word_bounds[token_offsets]
        words_per_token = np.diff(token_offsets)
        starts = np.repeat(token_bounds[:-1], words_per_token).tolist()
        stops = np.repeat(token_bounds[1:], words_per_token).tolist()
        is_multiword = np.repeat(words_per_token > 1, words_per_token).tolist()
        forms = [form.lower() for form in corpus.forms.tolist()]
        words = list(map(_Word, starts, stops, is_multiword, forms))
        return cls("".join(spellings), word_bounds[np.unique(corpus.offsets)], token_bounds, words)


def _compare_spans(gold_bounds: Array, predicted_bounds: Array) -> Overlap:
    """Count the units that have the same start and the same end in both segmentations."""
    gold = Counter(pairwise(gold_bounds.tolist()))
    predicted = Counter(pairwise(predicted_bounds.tolist()))
    return Overlap.of(gold.total(), predicted.total(), (gold & predicted).total())


def _universal_features(feats: Layer) -> Layer:
    """The layer ``feats`` with only the universal features, in alphabetical order."""
    values = []
    for value in feats.values:
        items = [item for item in value.split("|") if item.partition("=")[0] in _UNIVERSAL_FEATURES]
        values.append("|".join(sorted(items)))
    return feats.recode(values)


def _align_words(gold: list[_Word], predicted: list[_Word]) -> list[tuple[int, int]]:
    """The indices of each gold word and the predicted word that matches it.

    Here and below, ``i`` is an index into ``gold`` and ``j`` is an index into ``predicted``.
    """
    pairs = []
    i = j = 0
    while i < len(gold) and j < len(predicted):
        if gold[i].multiword or predicted[j].multiword:
            gold_span, predicted_span = _multiword_span(gold, predicted, i, j)
            gold_forms = [gold[index].form for index in gold_span]
            predicted_forms = [predicted[index].form for index in predicted_span]
            for in_gold, in_predicted in _longest_common_subsequence(gold_forms, predicted_forms):
                pairs.append((gold_span[in_gold], predicted_span[in_predicted]))
            i, j = gold_span.stop, predicted_span.stop
        elif gold[i].start == predicted[j].start and gold[i].stop == predicted[j].stop:
            pairs.append((i, j))
            i += 1
            j += 1
        elif gold[i].start <= predicted[j].start:
            i += 1
        else:
            j += 1
    return pairs


def _multiword_span(
    gold: list[_Word], predicted: list[_Word], i: int, j: int
) -> tuple[range, range]:
    """The words of each side in the shortest span of text that splits no multiword token.

    The span begins with ``gold[i]`` or ``predicted[j]``, one of which is in a multiword token.
    """
    first = gold[i] if gold[i].multiword else predicted[j]
    # An ordinary word that begins before the multiword token is outside the span.
    if not gold[i].multiword and gold[i].start < first.start:
        i += 1
    if not predicted[j].multiword and predicted[j].start < first.start:
        j += 1
    gold_start, predicted_start = i, j
    end = first.stop

    def is_inside(words: list[_Word], index: int) -> bool:
        if index == len(words):
            return False
        return words[index].start < end if words[index].multiword else words[index].stop <= end

    while is_inside(gold, i) or is_inside(predicted, j):
        if i < len(gold) and (j == len(predicted) or gold[i].start <= predicted[j].start):
            word = gold[i]
            i += 1
        else:
            word = predicted[j]
            j += 1
        if word.multiword:
            end = max(end, word.stop)
    return range(gold_start, i), range(predicted_start, j)


def _longest_common_subsequence(gold: list[str], predicted: list[str]) -> Iterator[tuple[int, int]]:
    """The index pairs of a longest common subsequence. In a tie, the gold word is skipped."""
    # lengths[i][j] is the length of the longest common subsequence of gold[i:] and predicted[j:].
    lengths = [[0] * (len(predicted) + 1) for _ in range(len(gold) + 1)]
    for i, j in product(reversed(range(len(gold))), reversed(range(len(predicted)))):
        matched = lengths[i + 1][j + 1] + (gold[i] == predicted[j])
        lengths[i][j] = max(matched, lengths[i + 1][j], lengths[i][j + 1])
    i = j = 0
    while i < len(gold) and j < len(predicted):
        if gold[i] == predicted[j]:
            yield i, j
            i, j = i + 1, j + 1
        elif lengths[i][j] == lengths[i + 1][j]:
            i += 1
        else:
            j += 1
