"""Training a diacritics model on files, and restoring a file with it."""

from collections.abc import Iterator

from baat.collection.diacritics.restorer import Restorer
from baat.collection.texts import read_prose, text_of
from baat.formats.arguments import CorpusLike, items_of
from baat.formats.detection import is_annotated
from baat.formats.reading import in_language
from baat.messages import Technical
from baat.storage import InputFile, PathLike


def train_diacritics(
    texts: CorpusLike, *, seed: int = 0, encoding: str | None = None, language: str | None = None
) -> Restorer:
    """Learn to restore diacritics and special letters from correctly written text.

    Args:
        texts: A corpus or a path, or a list of them.
        seed: The seed for random choices.
        encoding, language: As for ``baat.read``.

    Returns:
        A model. ``save`` writes it to a file, and ``restore`` restores a string.

    Example:
        >>> model = baat.train_diacritics("news.txt")
        >>> model.restore("goor")
        'góor'
        >>> model.save("new-marks.baat")
    """
    with in_language(language):
        return Restorer.train([read_prose(text, encoding) for text in items_of(texts)], seed=seed)


def restore_diacritics(
    model: Restorer | PathLike,
    file: PathLike,
    *,
    encoding: str | None = None,
    language: str | None = None,
) -> str:
    """Add the diacritics that a text lacks, and correct the marks that were typed in their place.

    Args:
        model: A model from ``baat.train_diacritics``, or its path.
        file: The path of a text or a document. For a string, use ``model.restore``.
        encoding, language: As for ``baat.read``.

    Returns:
        The restored text. Spaces and line breaks are not changed.

    Example:
        >>> "góor" in baat.restore_diacritics("marks.baat", "typed.txt")
        True
    """
    return "".join(restore_in_blocks(model, file, encoding=encoding, language=language))


def restore_in_blocks(
    model: Restorer | PathLike,
    file: PathLike,
    *,
    encoding: str | None = None,
    language: str | None = None,
) -> Iterator[str]:
    """As ``restore_diacritics``, a block at a time, so that a file of any size fits in memory."""
    restorer = model if isinstance(model, Restorer) else Restorer.load(model)
    with in_language(language):
        text = text_of(InputFile.at(file, encoding))
    if is_annotated(text):
        raise text.error(
            Technical(
                "this is annotated, and its tags would get marks too. Restore its text before "
                "tagging. `baat.convert` can write that text, with `to='text'`."
            )
        )
    return restorer.stream(text.blocks(verbatim=True), text.name)
