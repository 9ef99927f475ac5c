"""Loading a saved tagger."""

from baat.errors import InputError
from baat.storage import InputFile, PathLike, container
from baat.tagging.tagger import Tagger


def load(path: PathLike | InputFile) -> Tagger:
    """Load the tagger that is saved at ``path``."""
    file = path if isinstance(path, InputFile) else InputFile.at(path)
    with container.opened(file, "tagger") as state:
        try:
            tagger = Tagger.from_state(state)
        except InputError as error:
            raise file.error(error.message) from None
        # A damaged model fails on this trial, where the error can still name the file.
        tagger.tag(["a"])
        return tagger


def tagger_of(model: Tagger | PathLike, *, needs_tags: bool = True) -> Tagger:
    """Return the argument if it is a tagger, and otherwise load the tagger at that path."""
    tagger = model if isinstance(model, Tagger) else load(model)
    if needs_tags and not tagger.gives_tags:
        raise InputError(
            "this needs a model that gives tags, but this model was trained without any.",
            "" if isinstance(model, Tagger) else InputFile.at(model).name,
        )
    return tagger
