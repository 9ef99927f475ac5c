"""Finding the tag for each category of a dictionary, when a text spells the categories otherwise.

The sources are tried from the most certain to the least: the names that the files declare, the
usual abbreviations, the words that dictionary and text share, and more general categories.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from baat.corpus import Corpus, Tagset
from baat.formats.lexicons.categories import general_tag, synonymous_tag, tag_of
from baat.formats.lexicons.dictionaries import RawEntry
from baat.formats.lexicons.ranges import Category
from baat.formats.tables.reading import normalise_names
from baat.text import fold

TaggedWords = Sequence[tuple[str, str]]
"""Pairs of a word and a tag that it has in some text."""

MIN_SHARED_WORDS = 2
"""One shared word may be a homonym, so it does not show that a category is a tag."""
MIN_AGREEMENT = 2 / 3
"""More than this proportion of a category's shared words must have the tag."""
MIN_PREFIX = 3
"""A shorter tag is not taken as the beginning of a category's name."""


def tagged_words(corpus: Corpus, layer: str) -> Iterator[tuple[str, str]]:
    """Yield each pair of a word and its tag once. Nothing is computed before the first is used."""
    pairs = zip(corpus.forms.tolist(), corpus.layer(layer).tolist(), strict=True)
    yield from (pair for pair in dict.fromkeys(pairs) if pair[1])


def match_categories(
    entries: Sequence[RawEntry],
    tagset: Tagset,
    declared: Mapping[str, Category],
    words: TaggedWords,
) -> dict[str, str]:
    """Return the tag of each category of the entries that has one."""
    categories = list(dict.fromkeys(entry.category for entry in entries if entry.category))

    def by_name(category: str) -> Iterator[str | None]:
        definition = declared.get(category, Category())
        for code in *definition.abbreviations, category:
            yield tagset.resolve("_".join(code.split()))  # As the readers of texts write a tag.
        for name in category, *definition.labels:
            yield tag_of(name, tagset) or synonymous_tag(name, tagset)

    tags = {category: tag for category in categories if (tag := _first(by_name(category)))}
    if unmatched := [category for category in categories if category not in tags]:
        shared = _by_shared_words(entries, tagset, words)
        unused = [tag for tag in tagset if tag not in tags.values()]
        abbreviated = _by_prefix(unmatched, unused, tagset)
        for category in unmatched:
            tag = shared.get(category) or abbreviated.get(category)
            for ancestor in _ancestors(category, declared):
                tag = tag or _first(by_name(ancestor))
            if tag := tag or general_tag(category, tagset):
                tags[category] = tag
    return tags


def new_tags(
    categories: Sequence[str], tags: Mapping[str, str], declared: Mapping[str, Category]
) -> dict[str, str]:
    """Return a code for each category that the text has not used yet.

    There are none unless most of the matched ``tags`` show which codes the text would use: the
    dictionary's own, or its abbreviations in one of its languages.
    """

    def code(category: str, language: int) -> str:
        codes = (category, *declared.get(category, Category()).abbreviations)
        return "_".join(codes[language].split()) if language < len(codes) else ""

    n_languages = 1 + max((len(item.abbreviations) for item in declared.values()), default=0)
    for language in range(n_languages):
        if 2 * sum(code(name, language) == tag for name, tag in tags.items()) > len(tags):
            codes = {name: code(name, language) for name in categories if name not in tags}
            return {name: tag for name, tag in codes.items() if any(map(str.isalnum, tag))}
    return {}


def _first(tags: Iterator[str | None]) -> str | None:
    return next(filter(None, tags), None)


def _ancestors(category: str, declared: Mapping[str, Category]) -> list[str]:
    chain = [category]
    while (parent := declared.get(chain[-1], Category()).parent) and parent not in chain:
        chain.append(parent)
    return chain[1:]


def _by_shared_words(
    entries: Sequence[RawEntry], tagset: Tagset, words: TaggedWords
) -> dict[str, str]:
    """Match each category to the tag that most of its words have, in a text or as examples."""
    pairs = [*words, *((word, tag) for tag in tagset for word in tagset[tag].examples)]
    tags_of: dict[str, set[str]] = defaultdict(set)
    for word, (_, tag) in zip(fold([word for word, _ in pairs]), pairs, strict=True):
        if tag in tagset:
            tags_of[word].add(tag)
    categories_of: dict[str, set[str]] = defaultdict(set)
    for word, entry in zip(fold([entry.word for entry in entries]), entries, strict=True):
        if entry.category and word in tags_of:
            categories_of[word].add(entry.category)
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for word, categories in categories_of.items():
        if len(categories) == 1:  # Otherwise we cannot tell which sense the text has.
            votes[categories.pop()].update(tags_of[word])
    matches = {}
    for category, counts in votes.items():
        tag, count = counts.most_common(1)[0]
        if count >= MIN_SHARED_WORDS and count > MIN_AGREEMENT * counts.total():
            matches[category] = tag
    return matches


def _by_prefix(categories: Sequence[str], tags: Sequence[str], tagset: Tagset) -> dict[str, str]:
    """Match ``Ideophone`` to ``ideo``, if neither could match anything else.

    A usual abbreviation keeps its meaning, so ``Adverbialiser`` is not ``adv``.
    """
    upos = Tagset.built_in("upos")
    pairs = [
        (category, tag)
        for tag, code in zip(tags, normalise_names(tags), strict=True)
        if len(code) >= MIN_PREFIX and not tagset[tag].description and not tag_of(tag, upos)
        for category, name in zip(categories, normalise_names(categories), strict=True)
        if name.startswith(code)
    ]
    uses = Counter(item for pair in pairs for item in enumerate(pair))
    return {category: tag for category, tag in pairs if uses[0, category] == uses[1, tag] == 1}
