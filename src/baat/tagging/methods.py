"""Training a tagger by the name of its method, and opening a saved one."""

from dataclasses import replace
from functools import partial
from importlib.metadata import version
from typing import Any

from baat.corpus import Corpus, Lexicon, Tagset, at_level, learn_tokeniser
from baat.errors import InputError, notes
from baat.formats import read, read_gold
from baat.formats.categories import admitting
from baat.formats.given import Given, GivenTagset, corpora_of, corpus_of, tagset_of
from baat.formats.lexicons import GivenLexicon, read_lexicon
from baat.messages import ForCommands, Message
from baat.storage import InputFile, PathLike, container
from baat.tagging import classic, neural  # noqa: F401 - importing a method registers it.
from baat.tagging.crf import Crf
from baat.tagging.evidence import Evidence
from baat.tagging.lexical import WITHOUT_GOLD, from_lexicon, with_entries
from baat.tagging.tagger import METHODS, Tagger
from baat.text import Tokeniser

MANY_TAGS, FEW_WORDS_A_TAG = 200, 3
QUICK_METHODS = tuple(name for name in METHODS if name != neural.Neural.method)
"""Those that train in seconds, with no optional library."""


def train(
    gold: Given = (),
    *,
    method: str | None = None,
    start: Tagger | None = None,
    text: Given = (),
    lexicon: GivenLexicon = (),
    tagset: GivenTagset = None,
    level: str | None = None,
    abbreviations: tuple[str, ...] = (),
    encoding: str | None = None,
    seed: int = 0,
) -> Tagger:
    """A tagger learned from ``gold``: a corpus, a path, or a list of them.

    ``crf`` and ``neural`` also learn from raw ``text`` and build on another tagger, ``start``.
    ``tagset`` limits and explains the tags; ``level`` picks columns or maps to coarser tags.
    A ``lexicon`` adds evidence and stays in the tagger. With ``text`` it can stand in for gold.
    """

    def with_text(base: Tokeniser) -> tuple[Tokeniser, Corpus | None]:
        """``base`` with every abbreviation given, and the raw text as it then cuts it."""
        kept = abbreviations + (start.tokeniser.abbreviations if start else ())
        tokeniser = replace(base, abbreviations=base.abbreviations + kept)
        reader = partial(read, tokeniser=tokeniser, encoding=encoding)
        return tokeniser, corpus_of(text, reader) if text else None

    scheme = tagset_of(tagset)
    parts = corpora_of(gold, partial(read_gold, tagset=scheme, encoding=encoding))
    method = method and method.lower()
    if not parts and lexicon:
        if level:
            raise InputError(
                ForCommands(
                    "--level applies to tagged text, and none was given.",
                    elsewhere=Message("a level applies to tagged text, and none was given."),
                )
            )
        tokeniser, raw = with_text(start.tokeniser if start else Tokeniser())
        words = read_lexicon(lexicon, start.known_tags if start else scheme, encoding)
        tagger = _without_gold(words, raw, method, scheme, start, seed)
        tagger.tokeniser = tokeniser
        return tagger
    levelled = [at_level(part, level, scheme) for part in parts]
    layers = _common_layers(levelled)
    corpus = Corpus.concatenate([part for part, _ in levelled])
    tagger = untrained(method or Crf.method, seed=seed, start=start)
    evidence = Evidence.gold(corpus, layers if level or isinstance(tagger, Crf) else layers[:1])
    _check_tagset_size(evidence)
    if (
        start
        and set(start.tags) & set(corpus.layer(layers[0]).values)
        and start.layers[0] == layers[0]
    ):
        evidence = evidence.including(start.tags)

    tokeniser, raw = with_text(learn_tokeniser(corpus))
    if raw and not isinstance(tagger, Crf):
        notes.warning("Only the methods crf and neural learn from raw text, so it was not used.")

    mapped = scheme is not None and level in scheme.levels
    own = scheme.at_level(level) if scheme and level and mapped else scheme
    if lexicon:
        tags = [tag for name in layers if name != "feats" for tag in corpus.layer(name).values]
        words = read_lexicon(lexicon, admitting(tags, own), encoding)
        tagger = tagger.fit(with_entries(evidence, words, own), raw, own).with_lexicon(words)
    else:
        tagger.fit(evidence, raw, own)
    tagger.tokeniser, tagger.glosses = tokeniser, start.glosses if start else {}
    tagger.provenance = provenance("train", corpus, seed=seed, level=level)
    if mapped or level == "universal":
        tagger.provenance["mapped from"] = (scheme or Tagset.built_in("upos")).state()
    return tagger


def _without_gold(
    lexicon: Lexicon,
    text: Corpus | None,
    method: str | None,
    tagset: Tagset | None,
    start: Tagger | None,
    seed: int,
) -> Tagger:
    if start:
        if text or method:
            raise InputError(
                ForCommands(
                    "without gold, --from only adds the lexicon. Leave out --text and --method.",
                    elsewhere=Message("without gold, only a lexicon can be added to a tagger."),
                )
            )
        return start.with_lexicon(lexicon)
    if method and method not in WITHOUT_GOLD:
        raise InputError(
            Message("without gold, the method is one of: {choices}.", choices=WITHOUT_GOLD)
        )
    if not text:
        raise InputError(
            ForCommands(
                "to learn from a lexicon without gold, give some raw text with --text.",
                elsewhere=Message("to learn from a lexicon without gold, give some raw text."),
            )
        )
    method = method or WITHOUT_GOLD[0]
    tagger = from_lexicon(lexicon, text, method, tagset, seed=seed)
    tagger.provenance = provenance("train", text, seed=seed, method=method)
    return tagger


def untrained(method: str, *, seed: int = 0, start: Tagger | None = None) -> Tagger:
    if method.lower() in WITHOUT_GOLD:
        raise InputError(
            ForCommands(
                "the method {method} learns from --lexicon and --text, without gold.",
                elsewhere=Message(
                    "the method {method} learns from a lexicon and raw text.", method=method
                ),
                method=method,
            )
        )
    if method.lower() not in METHODS:
        raise InputError(
            Message(
                "there is no method {method!r}. Choose from: {choices}.",
                method=method,
                choices=METHODS,
            )
        )
    chosen: Any = METHODS[method.lower()]
    if start and not issubclass(chosen, Crf):
        raise InputError(
            Message(
                "only crf and neural can start from another tagger, not {method}.", method=method
            )
        )
    return chosen(seed=seed, start=start) if start else chosen(seed=seed)


def load(path: PathLike | InputFile) -> Tagger:
    """The tagger saved at ``path``."""
    file = path if isinstance(path, InputFile) else InputFile.at(path)
    with container.opened(file, "tagger") as state:
        if state["method"] not in METHODS:
            raise file.error("this was made by a newer baat. Upgrade baat to open it.")
        tagger = Tagger.from_state(state)
        tagger.tag(["a"])  # Arrays that do not fit together fail here, where the file is known.
        return tagger


def provenance(command: str, corpus: Corpus, **settings: Any) -> dict[str, Any]:
    """How a model was made. Models are shared, so it holds no path from its maker's computer."""
    return {"baat": version("baat"), "made by": command, "words": corpus.size, **settings}


def _common_layers(parts: list[tuple[Corpus, tuple[str, ...]]]) -> tuple[str, ...]:
    """A layer that one file lacks would teach that its words have no value there."""
    if not parts:
        raise InputError("give at least one file of tagged text, or a lexicon and raw text.")
    first = parts[0][1]
    shared = tuple(name for name in first if all(name in layers for _, layers in parts))
    if not set(shared) - {"feats"}:
        odd = next(corpus for corpus, layers in parts if first[0] not in layers)
        raise InputError("this file's tags are not of the same kind as the others'.", odd.name)
    for name in dict.fromkeys(layers[0] for _, layers in parts if layers[0] not in shared):
        odd = next(corpus for corpus, layers in parts if name not in layers)
        notes.warning(
            Message(
                "{file} has no {layer}, so that is not learned.",
                file=odd.name or Message("One file"),
                layer=name.upper(),
            )
        )
    return shared


def _check_tagset_size(evidence: Evidence) -> None:
    tags = len(evidence.corpus.layer(evidence.layers[0]).compact().values)
    if tags > MANY_TAGS and len(evidence.words) < FEW_WORDS_A_TAG * tags:
        notes.warning(
            Message(
                "There are {tags} different tags in {words} words. Are the tags in another column?",
                tags=tags,
                words=len(evidence.words),
            )
        )
