"""``baat.search``, which reads files or corpora and searches them with a CQL pattern."""

from dataclasses import replace

from baat.concordance.counterparts import align_translations
from baat.concordance.inputs import Inputs
from baat.corpus import Bitext, Corpus
from baat.corpus.search import Matches
from baat.corpus.search import search as search_corpus
from baat.corpus.search.matches import COUNTERPART
from baat.corpus.search.syntax import parse
from baat.errors import InputError
from baat.formats.arguments import (
    Abbreviations,
    CorpusLike,
    Letters,
    TagsetLike,
    tagset_of,
    tokeniser_of,
)
from baat.messages import Technical
from baat.storage import PathLike


def search(
    corpus: CorpusLike | Bitext,
    pattern: str,
    tagset: TagsetLike = None,
    level: str | None = None,
    *,
    frequency: bool = False,
    by: str | None = None,
    per: str | None = None,
    collocations: bool = False,
    translation: PathLike | None = None,
    monolingual: bool = False,
    context: int = 5,
    limit: int | None = None,
    tag: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
    language: str | None = None,
    pretokenized: bool = False,
    letters: Letters = (),
    abbreviations: Abbreviations = (),
) -> Matches:
    """Find words, tags and features, and show them in context or count them.

    A match lies inside one sentence. A match inside a longer one is left out. If the text has
    translations, each match is shown with its own, and its likely counterpart is marked.

    Args:
        corpus: A corpus, sentence pairs, the path of a file or folder, or a list of them.
        pattern: A pattern in CQL, such as ``[tag="NOUN"] [ner="B-PER"]``, or in short, ``NOUN bi``.
        tagset: A tagset, its file, or the name of a built-in one. Its levels and sub-tags
            can be searched.
        level: Which tags ``tag`` stands for in the pattern.
        frequency: Count the matches, or the word that is marked with ``@``.
        by: What to count: ``word``, ``tag``, ``subtag``, ``counterpart``, a layer, a feature or a
            level. Implies ``frequency``.
        per: Count in each ``"document"`` or ``"domain"``, also per million words.
        collocations: List the words within ``context`` of the matches, ranked by logDice.
        translation: A file that translates ``corpus`` line by line or verse by verse.
        monolingual: Show no translations, which saves the time of aligning them.
        context: How many words to show on each side of a match.
        limit: Show only so many lines, or so many for each part. All matches are still counted.
        tag: Fill in this new tag for every match, or for its word with ``@``, in the sheet that
            ``baat.write`` makes. ``baat.convert`` takes that sheet as ``corrections``.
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
    if per not in (None, "document", "domain"):
        raise InputError(Technical("`per=` must be document or domain."))
    parse(pattern)  # A mistake in the pattern is reported before a large corpus is read.
    tokeniser = tokeniser_of(
        pretokenized=pretokenized, letters=letters, abbreviations=abbreviations
    )
    inputs = Inputs(
        corpus, translation, tokeniser, format=format, encoding=encoding, language=language
    )
    matches = search_corpus(Corpus.concatenate(inputs.files), pattern, tagset_of(tagset), level)
    if by is None and (frequency or collocations):
        by = "word"
    if tag and (by or per or not matches.attributes.tagged):
        raise InputError(Technical("`tag=` corrects tagged text, and does not go with counts."))
    shows_translations = by == COUNTERPART or not (by or per)
    texts = inputs.translations() if shows_translations and not monolingual else []
    if any(texts):
        matches = replace(
            matches, translations=align_translations(matches.corpus, texts, tokeniser)
        )
    matches = replace(
        matches,
        files=inputs.files,
        by=by,
        tag=tag,
        per=per,
        parts=inputs.parts(per) if per else None,
        collocations=collocations,
        context=context,
        limit=limit,
    )
    matches.check()
    return matches
