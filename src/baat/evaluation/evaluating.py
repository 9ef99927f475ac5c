"""``baat.evaluate``: choosing between a plain score, a score from raw text and an assessment."""

from collections.abc import Sequence
from pathlib import PurePath

from baat.errors import InputError
from baat.evaluation.assessment.modes import COMBINATION, MODES, assess
from baat.evaluation.assessment.results import Assessment
from baat.evaluation.raw import RawScore, evaluate_raw
from baat.evaluation.score import Score, evaluate_tags, gold_reader
from baat.formats.arguments import CorpusLike, TagsetLike, corpus_of, items_of, tagset_of
from baat.formats.lexicons.reading import LexiconLike
from baat.formats.reading import in_language
from baat.messages import Technical
from baat.storage import PathLike
from baat.tagging import Tagger, tagger_of


def evaluate(
    tagger: Tagger | PathLike,
    gold: CorpusLike,
    *,
    raw: bool = False,
    mode: str | Sequence[str] = (),
    other: Tagger | PathLike | None = None,
    exemplars: LexiconLike = (),
    text: CorpusLike = (),
    tagset: TagsetLike = None,
    level: str | None = None,
    encoding: str | None = None,
    language: str | None = None,
) -> Score | RawScore | Assessment:
    """Score a tagger against tagged text.

    If some sentences are marked as held out, only those are scored. BIO tags, such as those of
    named entities, also get the precision, recall and F1 of their spans.

    Args:
        tagger: A tagger, or the path of one.
        gold: Tagged text: a corpus, a path, or a list of them. Raw text is enough for the mode
            ``perplexity``, and with ``exemplars``.
        raw: Start from the running text, so that tokenising is scored too, as in CoNLL 2018.
        mode: Evaluate tags whose names may differ from the gold's: ``utility``, ``perplexity``,
            ``comparative``, or a list of these. Induced word classes get ``utility`` by default.
        other: A second tagger, to be judged beside the first. By default all modes are used.
        exemplars: Tags with example words, or any lexicon, for the mode ``comparative``.
        text: Raw text, from which the mode ``perplexity`` learns its language model.
        tagset: The tagset of the gold: a tagset, its file, or the name of a built-in one.
        level: Score these tags: ``upos``, ``xpos``, ``feats``, ``universal``, a level of the
            tagset, or another layer such as ``ner``. By default, the tagger's own.
        encoding, language: As for ``baat.read``.

    Returns:
        A ``Score``; with ``raw``, a ``RawScore``; with any mode, an ``Assessment``. Each has
        ``accuracy``. Print it, or write it with ``baat.write(score, "score.html")``.

    Example:
        >>> score = baat.evaluate("my.baat", "test.conllu")
        >>> score.accuracy > 0.9, score.signature
        (True, 'upos|gold:...')
    """
    if raw and level:
        raise InputError(Technical("`raw=` scores the tagger's own tags, so it takes no `level=`."))
    model = tagger_of(tagger, needs_tags=bool(raw or level or mode or other or exemplars))
    tagset = tagset_of(tagset)
    with in_language(language):
        if mode or other or exemplars or model.induced:
            if raw:
                raise InputError(
                    Technical("`raw=` scores named tags only, so it goes with no other mode.")
                )
            taggers = {_display_name(tagger, "tagger"): model}
            if other:
                name = _display_name(other, "other")
                if name in taggers or name == COMBINATION:
                    name = f"{name} (2)"
                taggers[name] = tagger_of(other)
            if not mode and exemplars:
                mode = "comparative"
            elif not mode:
                mode = MODES if other else "utility"
            return assess(
                taggers,
                gold,
                items_of(mode),
                text=text,
                exemplars=exemplars,
                tagset=tagset,
                level=level,
                encoding=encoding,
            )
        if text:
            raise InputError(Technical("`text=` goes with `mode=` or `other=`."))
        needs_tags = bool(raw or level or not model.analysers)
        corpus = corpus_of(gold, gold_reader(model.layers[0], tagset, encoding, needs_tags))
    if raw:
        return evaluate_raw(model, corpus, tagset=tagset)
    return evaluate_tags(model, corpus, tagset=tagset, level=level)


def _display_name(tagger: Tagger | PathLike, default: str) -> str:
    """A tagger's name in a report. It has no folder, because reports are shared with others."""
    return default if isinstance(tagger, Tagger) else PurePath(tagger).name
