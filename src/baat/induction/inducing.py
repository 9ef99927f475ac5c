"""The function ``induce``, which finds word classes and can give them the names of tags."""

from collections.abc import Callable

from baat.errors import InputError
from baat.formats.arguments import (
    Abbreviations,
    CorpusLike,
    Letters,
    TagsetLike,
    tagset_of,
    tokeniser_of,
)
from baat.formats.lexicons.reading import LexiconLike, read_lexicon
from baat.formats.reading import in_language
from baat.induction.classes import WordClasses, check_settings, find_classes, raw_text, word_classes
from baat.induction.naming import name_classes, names_from, read_names, write_classes
from baat.messages import Technical
from baat.storage import PathLike
from baat.storage.outputs import check_no_overwrite
from baat.tagging import Tagger, tagger_of
from baat.text import Tokeniser

DEFAULT_CLASSES, DEFAULT_METHOD = 50, "spelling"


def induce(
    text: CorpusLike,
    classes: int | None = None,
    *,
    method: str | None = None,
    sheet: PathLike | None = None,
    start: Tagger | PathLike | None = None,
    names: PathLike | None = None,
    exemplars: LexiconLike = (),
    tagset: TagsetLike = None,
    on_classes: Callable[[WordClasses], object] | None = None,
    tokeniser: Tokeniser | None = None,
    pretokenized: bool = False,
    letters: Letters = (),
    abbreviations: Abbreviations = (),
    encoding: str | None = None,
    language: str | None = None,
    seed: int = 0,
) -> Tagger:
    """Find word classes in raw text, and give them the names of tags if you know some.

    Args:
        text: Raw text. Any tags in it are not used.
        classes: How many classes to find. The default is 50.
        method: ``"spelling"``, which is the default, or ``"brown"``.
        sheet: Where to write the classes, for a speaker to name.
        start: A model with classes that were found before.
        names: The sheet of ``start``, filled in.
        exemplars: Tags with example words, or any lexicon. They name the classes that they are in.
        tagset: The tags that names may have. The default is UPOS.
        on_classes: Is called with the classes and their names. ``on_classes=print`` lists them.
        tokeniser: Cuts the text into words, in place of the tokeniser of ``start``.
        pretokenized, letters, abbreviations, encoding, language: As for ``baat.read``.
        seed: Seed for random choices.

    Returns:
        A tagger. With ``names`` or ``exemplars`` it gives their tags. Otherwise it gives each word
        a class as XPOS, and C01 is the commonest.

    Example:
        >>> sorted(baat.induce("news.txt", 4).tags)
        ['C1', 'C2', 'C3', 'C4']
    """
    if start and (classes is not None or method is not None):
        raise InputError(
            Technical("`start=` gives the classes, so give no `classes=` or `method=`.")
        )
    if names and not start:
        raise InputError(
            Technical("`names=` needs `start=`, with the model that the sheet is for.")
        )
    if sheet and exemplars and not start:
        raise InputError(Technical("Save the classes first, then make their sheet with `start=`."))
    classes = DEFAULT_CLASSES if classes is None else classes
    method = method or DEFAULT_METHOD
    check_settings(classes, method)
    check_no_overwrite(sheet, "names")

    tagset = tagset_of(tagset)
    model = tagger_of(start) if start else None
    examples = read_lexicon(exemplars, tagset) if exemplars else None
    from_sheet = read_names(names, model, tagset) if names and model else {}
    tokeniser = tokeniser_of(
        tokeniser or (model.tokeniser if model else None),
        pretokenized=pretokenized,
        letters=letters,
        abbreviations=abbreviations,
    )
    with in_language(language):
        corpus = raw_text(text, tokeniser, encoding)

    model = model or find_classes(corpus, classes, method, tokeniser, seed)
    from_examples = {} if examples is None else names_from(examples, model, corpus)
    tags = from_examples | from_sheet
    tagger = model
    if tags:
        tagger = name_classes(model, corpus, tags, exemplars=examples, tagset=tagset, seed=seed)
    if sheet:
        write_classes(sheet, model, tags, tagset)
    if on_classes:
        named_classes = word_classes(model, tags)
        named_classes.text_size = corpus.size
        on_classes(named_classes)
    return tagger
