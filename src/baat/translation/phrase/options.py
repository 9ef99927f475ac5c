"""Translation options: the ways to translate each span of a text, from which the decoder chooses.

There are three kinds of option: a pair from the phrase table, a translation that a rare word
borrows from a word with a similar spelling, and a copy of the source word.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from baat.array_types import Array
from baat.corpus import Corpus, Layer, offsets_of, spans
from baat.distribution.ngrams import Ngrams
from baat.text import fold, plain
from baat.translation.phrase import table
from baat.translation.phrase.decoder import SearchOptions
from baat.translation.phrase.spelling import NAME, NUMBER, UNKNOWN, is_capitalised
from baat.translation.phrase.table import MAX_SOURCE_WORDS, PhraseTable, ranks_in_groups

# The features of an option in the log-linear model.
FEATURES = (
    *table.FEATURES,
    "words",  # The number of target words (the word penalty).
    "letters",  # The number of letters in them.
    "phrases",  # Always 1 (the phrase penalty).
    "dropped",  # 1 if the translation is empty.
    "same",  # The number of target words that are the same as a source word.
    "copied",  # 1 if the option copies the source word.
    "copied name",  # 1 if it copies a capitalised word.
    "copied known",  # log(1 + n), if it copies a word that occurred n times in training.
    "guessed",  # 1 if the translation is borrowed from a similar word.
    "unlike",  # 1 minus the similarity of that word.
)
RARE = 3  # A word that occurred fewer times than this may borrow translations.
MAX_SIMILAR_WORDS = 3  # The number of words that it borrows from.
MIN_SIMILARITY = 0.5  # The lowest cosine similarity of their character n-grams.
MAX_BORROWED = 4  # The number of translations that it borrows from each.


@dataclass(frozen=True, eq=False)
class TranslationOptions:
    """All the options for a text."""

    search: SearchOptions
    """The part that the decoder needs. Its words are ids of the language models."""
    features: Array
    """(options, features): the value of each of ``FEATURES``."""
    words: Array
    """For each of ``search.words``, its id in the target vocabulary."""
    copies: Array
    """For each of ``search.words``, the source token that it is the same as, or -1."""


class Vocabularies:
    """The folded words of both languages, and a trie of the source phrases.

    ``language_model_ids`` holds the id that the language models use for each target word.
    """

    def __init__(
        self,
        source: Sequence[str],
        target: Sequence[str],
        phrases: Ngrams,
        language_model_ids: Array,
    ) -> None:
        self.source = source
        self.target = target
        self.phrases = phrases
        self.language_model_ids = language_model_ids
        self._source_ids = {word: number for number, word in enumerate(source) if word}
        self._target_ids = {word: number for number, word in enumerate(target) if word}
        self._target_lengths = np.array([len(word) for word in target])

    def ids(self, text: Corpus, *, target: bool = False) -> Array:
        """Return the id of each token in the source vocabulary, or in the target vocabulary."""
        index = self._target_ids if target else self._source_ids
        form_ids = [index.get(word, UNKNOWN) for word in fold(text.forms.values)]
        return np.array(form_ids, np.int32)[text.forms.ids]

    def options(self, text: Corpus, phrases: PhraseTable, counts: Array) -> TranslationOptions:
        """Collect the options for a text. ``counts`` holds each source word's training count."""
        source_ids = self.ids(text)
        copy_ids = self.ids(text, target=True)
        is_name = text.forms.where(is_capitalised)
        token_counts = counts[source_ids]
        # `nodes[k, i]` is the phrase of k + 1 words that starts at token i, or -1 if it is unknown.
        nodes = self.phrases.find(source_ids, text.offsets, MAX_SOURCE_WORDS)[1:]
        extra_words, span_starts = np.nonzero(nodes >= 0)
        known, known_spans = phrases.pairs_of(nodes[extra_words, span_starts])
        borrowed, borrowers, similarity = self._borrowed_pairs(
            text, token_counts < RARE, phrases, counts
        )

        # The options are listed as known pairs, then borrowed pairs, then one copy for each token.
        pairs = np.append(known, borrowed)
        tokens = np.arange(text.size)
        start = np.concatenate([span_starts[known_spans], borrowers, tokens])
        stop = start + 1
        stop[: len(known)] += extra_words[known_spans]
        # An option's target words are a span of the table's words followed by the copies.
        firsts = np.append(phrases.offsets[pairs], len(phrases.words) + tokens)
        sizes = np.append(phrases.lengths[pairs], np.ones(text.size, np.int64))

        # The decoder needs the options in the order of their source spans.
        order = np.lexsort((stop, start))
        positions = spans(firsts[order], (firsts + sizes)[order])
        target_words = np.append(phrases.words, copy_ids)[positions]
        is_number = text.forms.where(lambda form: form[0].isdigit())
        copy_classes = np.select(
            [copy_ids != UNKNOWN, is_number, is_name], [copy_ids, NUMBER, NAME], UNKNOWN
        )
        model_ids = self.language_model_ids[np.append(phrases.words, copy_classes)[positions]]
        search = SearchOptions(start[order], stop[order], model_ids, offsets_of(sizes[order]))

        # A word of a phrase pair also counts as a copy if the source span has the same word.
        copies = np.maximum(positions - len(phrases.words), -1)
        option_of_word = np.repeat(np.arange(len(order)), sizes[order])
        for shift in range(MAX_SOURCE_WORDS):
            token = np.minimum(search.start + shift, search.stop - 1)[option_of_word]
            copies = np.where((copies < 0) & (target_words == copy_ids[token]), token, copies)

        features = np.zeros((len(start), len(FEATURES)), np.float32)
        column = dict(zip(FEATURES, features.T, strict=True))  # These are views of `features`.
        borrowed_rows = slice(len(known), len(pairs))
        copy_rows = slice(len(pairs), None)
        features[: len(pairs), : len(table.FEATURES)] = phrases.features[pairs]
        column["words"][:] = sizes
        column["phrases"][:] = 1
        column["dropped"][:] = sizes == 0
        column["guessed"][borrowed_rows] = 1
        column["unlike"][borrowed_rows] = 1 - similarity
        column["copied"][copy_rows] = 1
        column["copied name"][copy_rows] = is_name
        column["copied known"][copy_rows] = np.log1p(token_counts)
        source_lengths = np.array([len(form) for form in text.forms.values])[text.forms.ids]
        letters = np.where(copies < 0, self._target_lengths[target_words], source_lengths[copies])
        column["letters"][order] = np.bincount(option_of_word, letters, len(order))
        column["same"][order] = np.bincount(option_of_word, copies >= 0, len(order))
        return TranslationOptions(search, features[order], target_words, copies)

    def _borrowed_pairs(
        self, text: Corpus, is_rare: Array, phrases: PhraseTable, counts: Array
    ) -> tuple[Array, Array, Array]:
        """Find the phrase pairs of the known words that are spelled like the rare tokens.

        Returns three arrays of equal length: the pair, the token that borrows it, and the
        similarity of the two words.
        """
        has_digit = text.forms.where(lambda form: any(map(str.isdigit, form)))
        tokens = np.flatnonzero(is_rare & ~has_digit)
        forms = text.forms.take(tokens).compact()
        folded = fold(forms.values)
        # A match is a rare form and a known word that share a character n-gram.
        matches = (self._spellings.vectors(folded) @ self._spellings.known).tocoo()
        form, word = matches.coords
        similarity = matches.data
        own_ids = np.array([self._source_ids.get(rare, UNKNOWN) for rare in folded], np.int32)
        # A name should be copied, unless it differs from a known word only in its diacritics.
        thresholds = np.where(list(map(is_capitalised, forms.values)), 0.999, MIN_SIMILARITY)
        is_good = (similarity >= thresholds[form]) & (counts[word] > 0) & (word != own_ids[form])
        best = np.flatnonzero(is_good)[
            np.lexsort((word[is_good], -similarity[is_good], form[is_good]))
        ]
        best = best[ranks_in_groups(form[best]) < MAX_SIMILAR_WORDS]

        # Each token gets the best matches of its form.
        starts = np.searchsorted(form[best], forms.ids, "left")
        stops = np.searchsorted(form[best], forms.ids, "right")
        token_matches = best[spans(starts, stops)]
        tokens = np.repeat(tokens, stops - starts)
        # In the trie, the phrase that consists of word w alone is node w + 1.
        pairs, rows = phrases.pairs_of(word[token_matches] + 1)
        is_kept = (ranks_in_groups(rows) < MAX_BORROWED) & (phrases.lengths[pairs] > 0)
        rows = rows[is_kept]
        return pairs[is_kept], tokens[rows], similarity[token_matches[rows]]

    @cached_property
    def _spellings(self) -> "_SpellingIndex":
        return _SpellingIndex(self.source)


class _SpellingIndex:
    """Represents words as TF-IDF vectors of their character 4-grams, without diacritics.

    Two words with the same stem are then similar, wherever in the word the stem is.
    """

    def __init__(self, words: Sequence[str]) -> None:
        ngrams = Layer.of(ngram for word in plain(words) for ngram in _character_ngrams(word))
        self.ids = {ngram: number for number, ngram in enumerate(ngrams.values)}
        # The last id is for all the n-grams that no known word has.
        self.idf = np.log(1 + len(words) / np.append(ngrams.counts(), 1))
        self.known = self.vectors(words).T.tocsr()  # (n-grams, known words)

    def vectors(self, words: Sequence[str]) -> sparse.csr_array:
        """Return a row for each word. Its product with a known word's row is their cosine."""
        word_ngrams = [Counter(_character_ngrams(word)) for word in plain(words)]
        unknown = len(self.ids)
        ids = [self.ids.get(ngram, unknown) for ngrams in word_ngrams for ngram in ngrams]
        counts = [count for ngrams in word_ngrams for count in ngrams.values()]
        columns = np.array(ids, np.int32)
        rows = np.repeat(np.arange(len(word_ngrams)), list(map(len, word_ngrams)))
        weights = self.idf[columns] * counts
        values = weights / np.sqrt(np.bincount(rows, weights**2))[rows]
        return sparse.csr_array((values, (rows, columns)), (len(word_ngrams), unknown + 1))


def _character_ngrams(word: str) -> list[str]:
    padded = f"<{word}>"
    return [padded[start : start + 4] for start in range(len(padded) - 3)]
