"""A translation memory: it finds earlier translations of similar sentences (fuzzy matches).

Candidates are retrieved from an inverted index, by cosine similarity with inverse document
frequency (IDF) weights. ``fuzzy_match_score`` then gives an exact score for each of them.
"""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

import numpy as np
import regex
from scipy import sparse

from baat.corpus import offsets_of
from baat.text import fold
from baat.text.normalisation import length_of
from baat.translation.cooccurrence import GlossIndex

MAX_CANDIDATES = 20  # The number of pairs that a search returns.
MIN_MATCH_SCORE = 0.45  # A sentence with a lower ``fuzzy_match_score`` is not worth showing.
MAX_WORDS = 120  # Longer sentences are cut, because comparing two takes quadratic time.
FEW_PAIRS = 20  # Fewer pairs than this do not show the length ratio, or which words are frequent.
MAX_DOCUMENT_FREQUENCY = 0.1
"""A word that is in a larger proportion of the pairs gets no gloss.

Such a word co-occurs with other frequent words by chance.
"""

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")


def words_of(text: str) -> list[str]:
    """Return the folded words of a sentence, without punctuation."""
    return _WORD.findall(fold([text])[0])[:MAX_WORDS]


def fuzzy_match_score(first: str, second: str) -> float:
    """Return the fuzzy match score of two sentences, from 0 to 1.

    It is the proportion of their letters that belong to words which both have in the same order.
    """
    first_words, second_words = words_of(first), words_of(second)
    matcher = SequenceMatcher(None, first_words, second_words, autojunk=False)
    shared_letters = 0
    for start, _, size in matcher.get_matching_blocks():
        shared_letters += sum(map(len, first_words[start : start + size]))
    all_letters = sum(map(len, first_words + second_words))
    return 2 * shared_letters / max(1, all_letters)


def differences(text: str, match: str) -> list[tuple[str, bool]]:
    """Split ``match`` into pieces, and say of each whether it is a word that ``text`` lacks."""
    known = set(words_of(text))
    pieces = regex.split(f"({_WORD.pattern})", match)  # The words are at the odd indices.
    is_new = (index % 2 == 1 and word not in known for index, word in enumerate(fold(pieces)))
    return [(piece, new) for piece, new in zip(pieces, is_new, strict=True) if piece]


class TranslationMemory:
    """An inverted index of sentence pairs. It keeps their words, but not their text."""

    def __init__(self, sources: Sequence[str], targets: Sequence[str]) -> None:
        self.source = _index(sources)
        self.target = _index(targets)
        self.ids = {word: number for number, word in enumerate(self.source.words)}
        self.pairs_with = self.source.members.T.tocsr()  # (words, pairs)
        self.counts = np.diff(self.pairs_with.indptr)  # The document frequency of each word.
        self.weights = np.log1p(len(sources) / self.counts) ** 2  # The squared IDF.
        self.norms = np.sqrt(self.source.members @ self.weights).clip(1e-9)
        self.ratio = 1.0
        """The mean length of a translation divided by the mean length of its source."""
        if len(sources) >= FEW_PAIRS:
            self.ratio = max(1, sum(map(length_of, targets))) / max(1, sum(map(length_of, sources)))

    def candidates(self, text: str) -> list[int]:
        """Return the indices of the pairs whose source is most similar to ``text``, best first."""
        ids = self._word_ids(words_of(text))
        scores = (self.weights[ids] @ self.pairs_with[ids]) / self.norms
        pairs = np.flatnonzero(scores)
        if len(pairs) > MAX_CANDIDATES:
            pairs = pairs[np.argpartition(-scores[pairs], MAX_CANDIDATES)[:MAX_CANDIDATES]]
        return [int(pair) for pair in pairs[np.lexsort((pairs, -scores[pairs]))]]

    def glosses(self, text: str) -> dict[str, str]:
        """Return the likely translations of the words of ``text``, in the order of the words."""
        known = self._word_ids(word for word in words_of(text) if not word.isdecimal())
        max_count = max(FEW_PAIRS, MAX_DOCUMENT_FREQUENCY * len(self.norms))
        ids = [word_id for word_id in known if self.counts[word_id] <= max_count]
        if not ids:
            return {}
        words = [self.source.words[word_id] for word_id in ids]
        glosses = GlossIndex(words, self.pairs_with[ids].T.tocsr()).glosses(self.target)
        return {word: glosses[word] for word in words if word in glosses}

    def _word_ids(self, words: Iterable[str]) -> list[int]:
        """Return the ids of the distinct words that the index has."""
        return [self.ids[word] for word in dict.fromkeys(words) if word in self.ids]


def _index(texts: Sequence[str]) -> GlossIndex:
    """Record which words occur in each text."""
    ids: dict[str, int] = {}
    word_ids: list[int] = []
    sizes = []
    for text in texts:
        words = dict.fromkeys(words_of(text))
        word_ids += [ids.setdefault(word, len(ids)) for word in words]
        sizes.append(len(words))
    members = np.ones(len(word_ids), np.float32), np.array(word_ids, np.int32), offsets_of(sizes)
    return GlossIndex(list(ids), sparse.csr_array(members, (len(texts), len(ids))))
