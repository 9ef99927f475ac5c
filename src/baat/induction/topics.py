"""The function ``topics``: topic modelling of files, where a tagger can remove function words."""

from collections.abc import Collection

from baat.corpus.tagsets.mapping import upos_of
from baat.distribution.topics import Topics, find_topics
from baat.formats.arguments import Abbreviations, CorpusLike, Letters, tokeniser_of
from baat.formats.divisions import files_of
from baat.formats.reading import in_language
from baat.storage import PathLike
from baat.tagging import Tagger, tagger_of

CONTENT_TAGS = ("NOUN", "PROPN", "VERB", "ADJ")


def topics(
    text: CorpusLike,
    topics: int = 10,
    *,
    drop: int | None = None,
    tagger: Tagger | PathLike | None = None,
    tags: str | Collection[str] = (),
    pretokenized: bool = False,
    letters: Letters = (),
    abbreviations: Abbreviations = (),
    encoding: str | None = None,
    language: str | None = None,
    seed: int = 0,
) -> Topics:
    """Find what a collection of texts is about, by latent Dirichlet allocation.

    Args:
        text: A corpus, a file or a folder, or a list of these.
        topics: How many topics to find.
        drop: How many of the commonest words to leave out. Without ``tags`` or ``tagger``,
            baat recognises the function words among them.
        tagger: A tagger or its path. Function words are then left out by their tags.
        tags: The tags of content words. With a tagger, the default is NOUN, PROPN, VERB and ADJ,
            or the tags that its tagset maps to these.
            Without a tagger, the text must have tags already.
        pretokenized, letters, abbreviations, encoding, language: As for baat.read.
        seed: The seed for random choices.

    Returns:
        The ``topics`` with their top words, and the ``documents`` with their shares of each.

    Example:
        >>> found = baat.topics("longer.txt", 2)
        >>> len(found.topics[0].words)
        10
        >>> baat.write(found, "topics.html")
    """
    model = tagger_of(tagger) if tagger else None
    tokeniser = tokeniser_of(
        model.tokeniser if model else None,
        pretokenized=pretokenized,
        letters=letters,
        abbreviations=abbreviations,
    )
    with in_language(language):
        parts = list(files_of(text, tokeniser, encoding))
    if model:
        parts = [model.tag(part.untagged(), analyse=False) for part in parts]
        tags = tags or _content_tags(model)
    tags = [tags] if isinstance(tags, str) else tags
    return find_topics(parts, topics, tags=tags, drop=drop, seed=seed)


def _content_tags(tagger: Tagger) -> Collection[str]:
    """Return the tagger's own tags for ``CONTENT_TAGS``, if its tagset names any."""
    tagset = tagger.tagset
    own_tags = [tag for tag in tagger.tags if tagset and upos_of(tagset, tag) in CONTENT_TAGS]
    return own_tags or CONTENT_TAGS
