"""``baat.search``, which reads files or corpora and searches them with a CQL pattern."""

from dataclasses import replace

from baat.corpus import Corpus
from baat.corpus.search import Matches
from baat.corpus.search import search as search_corpus
from baat.corpus.search.syntax import parse
from baat.errors import InputError
from baat.formats.arguments import (
    Abbreviations,
    CorpusLike,
    Letters,
    TagsetLike,
    items_of,
    tagset_of,
    tokeniser_of,
)
from baat.formats.reading import by_file, stream
from baat.messages import Technical


def search(
    corpus: CorpusLike,
    pattern: str,
    tagset: TagsetLike = None,
    level: str | None = None,
    *,
    frequency: bool = False,
    by: str | None = None,
    context: int = 5,
    limit: int | None = None,
    format: str | None = None,
    encoding: str | None = None,
    language: str | None = None,
    pretokenized: bool = False,
    letters: Letters = (),
    abbreviations: Abbreviations = (),
) -> Matches:
    """Find words, tags and features, and show them in context or count them.

    A match lies inside one sentence. A match inside a longer one is left out.

    Args:
        corpus: A corpus, the path of a file or folder, or a list of them.
        pattern: A pattern in CQL, such as ``[tag="NOUN"] [ner="B-PER"]``, or in short, ``NOUN bi``.
        tagset: A tagset, its file, or the name of a built-in one. Its levels can be searched.
        level: Which tags ``tag`` stands for in the pattern.
        frequency: Count the matches, or the word that is marked with ``@``.
        by: What to count: ``word``, ``tag``, a layer, a feature or a level. Implies ``frequency``.
        context: How many words to show on each side of a match.
        limit: Show only so many lines. All matches are still found and counted.
        format, encoding, language, letters: As for ``baat.read``.
        pretokenized: The text has one sentence a line, with spaces between its words.
        abbreviations: Words to keep whole, or the path of a list of them.

    Returns:
        The ``Matches``. Print them, or write them with ``baat.write(matches, "found.xlsx")``.

    Example:
        >>> print(baat.search("news.txt", "xale @[]", frequency=True))
             10  yaay
    """
    if context < 0 or (limit or 0) < 0:
        raise InputError(Technical("`context=` and `limit=` cannot be negative."))
    parse(pattern)  # A mistake in the pattern is reported before a large corpus is read.
    tokeniser = tokeniser_of(
        pretokenized=pretokenized, letters=letters, abbreviations=abbreviations
    )
    files: list[Corpus] = []
    for item in items_of(corpus):
        if isinstance(item, Corpus):
            files.append(item)
        else:
            batches = stream(
                item, format=format, encoding=encoding, tokeniser=tokeniser, language=language
            )
            files += by_file(batches)
    if not files:
        raise InputError(Technical("give at least one text to search."))
    matches = search_corpus(Corpus.concatenate(files), pattern, tagset_of(tagset), level)
    if frequency or by is not None:
        by = by or "word"
        matches.layer(by)  # An unknown name fails now, and not when the result is shown.
    return replace(matches, files=files, by=by, context=context, limit=limit)
