"""Choosing short examples of each word, with their translations."""

from collections.abc import Mapping, Sequence

import numpy as np

from baat.alignment.glosses import Gloss, Vocabulary
from baat.array_types import Array
from baat.corpus import Corpus, Layer
from baat.corpus.tokenisation.edges import PUNCTUATION
from baat.corpus.verses import label
from baat.corpus.word_types import word_types
from baat.formats.lexicons.drafts import Example
from baat.projection.glosses import LinkedText
from baat.sharing.dictionary.entries import MAX_EXAMPLES
from baat.text import fold, has_letters

BEST_LENGTH = 8  # In tokens.
MAX_LENGTH = 20  # From a longer sentence, only the part around the word is shown.
MIN_CLAUSE = 5  # That part is not cut at a comma if fewer tokens would remain.
MIN_LINK = 0.5
UNLINKED_COST = 15  # An example that shows the first gloss may be this many tokens longer.
UNTRANSLATED_COST = 10
FREQUENT = 20  # A rarer word gets only one example.


class ExampleFinder:
    """Finds the examples in one text. ``linked`` has its links to each gloss language."""

    def __init__(self, text: Corpus, linked: Mapping[str, LinkedText]) -> None:
        self.text = text
        self._linked = linked
        self._sentences = text.sentence_ids
        self._quoted = _Quoter(text)
        self._translations = {name: _Quoter(links.translation) for name, links in linked.items()}
        self._partners = {name: _partners(links) for name, links in linked.items()}

    def costs(
        self, glosses: Mapping[str, Mapping[str, Sequence[Gloss]]], known: Mapping[str, Vocabulary]
    ) -> Array:
        """For each token, how poor an example it is."""
        lengths = np.repeat(self.text.lengths, self.text.lengths)
        costs = np.abs(lengths - BEST_LENGTH) * np.where(lengths < BEST_LENGTH, 3.0, 1.0)
        if not self._linked:
            return costs + UNLINKED_COST + UNTRANSLATED_COST
        language, links = next(iter(self._linked.items()))
        words, others = word_types(self.text), word_types(links.translation)
        lemmas = known[language].lemmas
        others = others.recode(lemmas.get(word, word) for word in others.values)
        first = fold([glosses[language].get(word, [Gloss("")])[0].text for word in words.values])
        wanted = words.recode(lemmas.get(word, word) for word in first).index_in(others.values)
        partners = self._partners[language]
        return costs + UNLINKED_COST * ((partners < 0) | (others.ids[partners] != wanted))

    def example(self, word: int) -> Example:
        start, stop = self._quoted.around(word)
        is_whole = (start, stop) == self._quoted.sentence(word, word + 1)
        translations = {}
        for language, quoter in self._translations.items():
            partners = self._partners[language][start:stop]
            if len(partners := partners[partners >= 0]):
                translations[language] = quoter.quote(*quoter.covering(partners, is_whole))
        verses = self.text.verses
        reference = "" if verses is None else label(*verses[self._sentences[word]].tolist())
        return Example(self._quoted.quote(start, stop), translations, reference)


def choose_examples(
    finders: Sequence[ExampleFinder], costs: Sequence[Array]
) -> dict[str, list[Example]]:
    """Return the best examples of each folded word, among the tokens of all the texts."""
    types = Layer.concatenate([word_types(finder.text) for finder in finders])
    starts = np.cumsum([0, *(finder.text.size for finder in finders)])
    order = np.lexsort((np.concatenate(costs), types.ids))
    counts = types.counts()
    examples = {}
    for word, count, end in zip(types.values, counts.tolist(), np.cumsum(counts), strict=True):
        if not has_letters(word):
            continue
        found: dict[str, Example] = {}
        wanted = MAX_EXAMPLES if count >= FREQUENT else 1
        for token in order[end - count : end][: 3 * wanted].tolist():
            text = np.searchsorted(starts, token, "right") - 1
            example = finders[text].example(token - starts[text])
            found.setdefault(example.text, example)
            if len(found) == wanted:
                break
        examples[word] = list(found.values())
    return examples


def _partners(links: LinkedText) -> Array:
    """For each token of the text, the token that it is most surely linked to, or -1."""
    partners = np.full(links.text.size, -1)
    order = np.argsort(links.confidence, kind="stable")
    order = order[links.confidence[order] >= MIN_LINK]
    partners[links.words[order]] = links.others[order]  # The last value for a token is kept.
    return partners


class _Quoter:
    """Cuts passages out of a text, at punctuation where it can."""

    def __init__(self, text: Corpus) -> None:
        forms, spaces = text.surface()
        self._forms = forms.tolist()
        self._gaps = spaces.recode(" " if gap else "" for gap in spaces.values).tolist()
        self._offsets = text.offsets.tolist()
        self._sentences = text.sentence_ids.tolist()
        ends_in_mark = forms.where(lambda form: form.endswith(tuple(PUNCTUATION)))
        is_mark = text.forms.where(lambda form: not any(map(str.isalnum, form)))
        self._ends_clause = ((is_mark | ends_in_mark) & spaces.where(bool)).tolist()

    def around(self, word: int) -> tuple[int, int]:
        """The whole of a short sentence, or else the word's clause."""
        first, end = self.sentence(word, word + 1)
        if end - first <= MAX_LENGTH:
            return first, end
        start, stop = self._clauses(word, word + 1, MAX_LENGTH // 2)
        if stop - start < MIN_CLAUSE:
            wider = max(first, start - 2), min(end, stop + 2)
            start, stop = self._clauses(*wider, MAX_LENGTH // 3)
        return start, stop

    def covering(self, words: Array, is_whole: bool) -> tuple[int, int]:
        """The sentence or the clauses that hold these words. A distant word is a wrong link."""
        positions = sorted(words.tolist())
        if is_whole:
            return self.sentence(positions[0], positions[-1] + 1)
        middle = positions[len(positions) // 2]
        near = [word for word in positions if abs(word - middle) <= MAX_LENGTH * 2 // 3]
        return self._clauses(near[0], near[-1] + 1, MIN_CLAUSE)

    def quote(self, start: int, stop: int) -> str:
        first, end = self.sentence(start, stop)
        pieces = map(str.__add__, self._forms[start:stop], self._gaps[start:stop])
        text = "".join(pieces).strip()
        if stop < end:
            text = f"{text.rstrip(',;:')} …"
        return f"… {text}" if start > first else text

    def sentence(self, start: int, stop: int) -> tuple[int, int]:
        """Widen a span to whole sentences."""
        return self._offsets[self._sentences[start]], self._offsets[self._sentences[stop - 1] + 1]

    def _clauses(self, start: int, stop: int, reach: int) -> tuple[int, int]:
        """Widen a span to the nearest punctuation, by at most ``reach`` tokens on each side."""
        first, end = self.sentence(start, stop)
        first, end = max(first, start - reach), min(end, stop + reach)
        while start > first and not self._ends_clause[start - 1]:
            start -= 1
        while stop < end and not self._ends_clause[stop - 1]:
            stop += 1
        return start, stop
