"""Training a tagger by the name of its method, and opening a saved one."""

from dataclasses import replace
from functools import partial
from importlib.metadata import version
from typing import Any

from baat.corpus import Corpus, Tagset, at_level, learn_tokeniser
from baat.errors import InputError, notes
from baat.formats import read, read_gold
from baat.formats.given import Given, GivenTagset, corpora_of, corpus_of, tagset_of
from baat.storage import PathLike, container
from baat.tagging import classic  # noqa: F401 - importing a method registers it.
from baat.tagging.crf import Crf
from baat.tagging.evidence import Evidence
from baat.tagging.tagger import METHODS, Tagger

MANY_TAGS, FEW_WORDS_A_TAG = 200, 3


def train(
    gold: Given,
    *,
    method: str = Crf.method,
    start: Tagger | None = None,
    text: Given = (),
    tagset: GivenTagset = None,
    level: str | None = None,
    abbreviations: tuple[str, ...] = (),
    encoding: str | None = None,
    seed: int = 0,
) -> Tagger:
    """A tagger learned from ``gold``: a corpus, a path, or a list of them.

    The default method also learns from raw ``text`` and builds on another tagger, ``start``.
    ``tagset`` limits and explains the tags; ``level`` picks columns or maps to coarser tags.
    """
    scheme = tagset_of(tagset)
    parts = corpora_of(gold, partial(read_gold, tagset=scheme, encoding=encoding))
    levelled = [at_level(part, level, scheme) for part in parts]
    layers = _common_layers(levelled)
    corpus = Corpus.concatenate([part for part, _ in levelled])
    tagger = untrained(method, seed=seed, start=start)
    evidence = Evidence.gold(corpus, layers if level or isinstance(tagger, Crf) else layers[:1])
    _check_tagset_size(evidence)
    if (
        start
        and set(start.tags) & set(corpus.layer(layers[0]).values)
        and start.layers[0] == layers[0]
    ):
        evidence = evidence.including(start.tags)

    tokeniser = learn_tokeniser(corpus)
    kept = abbreviations + (start.tokeniser.abbreviations if start else ())
    tokeniser = replace(tokeniser, abbreviations=tokeniser.abbreviations + kept)
    raw = corpus_of(text, partial(read, tokeniser=tokeniser, encoding=encoding)) if text else None
    if raw and not isinstance(tagger, Crf):
        notes.warning("Only the method crf learns from raw text, so it was not used.")

    mapped = scheme is not None and level in scheme.levels
    tagger.fit(evidence, raw, scheme.at_level(level) if scheme and level and mapped else scheme)
    tagger.tokeniser, tagger.glosses = tokeniser, start.glosses if start else {}
    tagger.provenance = provenance("train", corpus, seed=seed, level=level)
    if mapped or level == "universal":
        tagger.provenance["mapped from"] = (scheme or Tagset.built_in("upos")).state()
    return tagger


def untrained(method: str, *, seed: int = 0, start: Tagger | None = None) -> Tagger:
    if method.lower() not in METHODS:
        raise InputError(f"there is no method {method!r}. Choose from: {', '.join(METHODS)}.")
    chosen: Any = METHODS[method.lower()]
    if start and chosen is not Crf:
        raise InputError(f"only the method crf can start from another tagger, not {method}.")
    return Crf(seed=seed, start=start) if chosen is Crf else chosen(seed=seed)


def load(path: PathLike) -> Tagger:
    """The tagger saved at ``path``."""
    with container.opened(path, "tagger") as state:
        if state["method"] not in METHODS:
            raise InputError("this was made by a newer baat. Upgrade baat to open it.", str(path))
        tagger = Tagger.from_state(state)
        tagger.tag(["a"])  # Arrays that do not fit together fail here, where the file is known.
        return tagger


def provenance(command: str, corpus: Corpus, **settings: Any) -> dict[str, Any]:
    """How a model was made. Models are shared, so it holds no path from its maker's computer."""
    return {"baat": version("baat"), "made by": command, "words": corpus.size, **settings}


def _common_layers(parts: list[tuple[Corpus, tuple[str, ...]]]) -> tuple[str, ...]:
    """A layer that one file lacks would teach that its words have no value there."""
    if not parts:
        raise InputError("give at least one file of tagged text.")
    first = parts[0][1]
    shared = tuple(name for name in first if all(name in layers for _, layers in parts))
    if not set(shared) - {"feats"}:
        odd = next(corpus for corpus, layers in parts if first[0] not in layers)
        raise InputError("this file's tags are not of the same kind as the others'.", odd.name)
    return shared


def _check_tagset_size(evidence: Evidence) -> None:
    tags = len(evidence.corpus.layer(evidence.layers[0]).compact().values)
    if tags > MANY_TAGS and len(evidence.words) < FEW_WORDS_A_TAG * tags:
        message = "There are %d different tags in %d words. Are the tags in another column?"
        notes.warning(message, tags, len(evidence.words))
