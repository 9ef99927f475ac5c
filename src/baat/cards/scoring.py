"""The main score of each kind of model on a gold file.

Each function imports its own libraries, so that scoring one kind of model does not load the rest.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from baat.cards.card import Card, Facts
from baat.errors import InputError
from baat.formats.arguments import TagsetLike
from baat.messages import Message
from baat.storage import PathLike


def scores_of(
    path: PathLike,
    card: Card,
    gold_files: Sequence[PathLike],
    tagset: TagsetLike,
    encoding: str | None,
) -> list[Facts]:
    """Score the model at ``path`` on each gold file, in the way that suits its kind."""
    scorers: dict[str, Callable[[PathLike], Facts]] = {
        "tagger": lambda gold: _score_tagger(path, gold, tagset, encoding),
        "translator": lambda gold: _score_translator(path, gold, encoding),
        "diacritics model": lambda gold: _score_diacritics(path, gold, encoding),
        "word vectors": lambda gold: _score_vectors(path, gold, encoding),
    }
    if card.kind not in scorers:
        raise InputError(Message("a {kind} has no score on gold files.", kind=card.kind), str(path))
    return [{"gold": Path(gold).name, **scorers[card.kind](gold)} for gold in gold_files]


def _score_tagger(
    path: PathLike, gold: PathLike, tagset: TagsetLike, encoding: str | None
) -> Facts:
    from baat.evaluation import evaluate
    from baat.evaluation.assessment.results import Assessment

    score = evaluate(path, gold, tagset=tagset, encoding=encoding)
    if isinstance(score, Assessment):
        (system,) = score.systems.values()
        utility = next(iter(system.utility.values()))
        return {"words": utility.words, "many-to-one": utility.many_to_one}
    data = score.report().data
    facts = {name: data[name] for name in ("words", "accuracy", "interval", "signature")}
    if "spans" in data:
        facts["span f1"] = data["spans"]["total"]["f1"]
    for layer, analysis in data.get("analyses", {}).items():
        facts[f"{layer} accuracy"] = analysis["accuracy"]
    return facts


def _score_translator(path: PathLike, gold: PathLike, encoding: str | None) -> Facts:
    from baat.translation import load, pairs_of, score

    result = score(load(path), pairs_of(gold, encoding=encoding))
    proportions = {name: figure / 100 for name, figure in result.figures.items()}
    return replace(result, figures=proportions).as_dict()


def _score_diacritics(path: PathLike, gold: PathLike, encoding: str | None) -> Facts:
    from baat.collection.diacritics import Restorer
    from baat.collection.diacritics.scoring import without_diacritics, word_accuracy, words
    from baat.collection.texts import read_prose

    text = read_prose(gold, encoding)
    gold_words = words(text)
    if not gold_words:
        raise InputError("there are no words in this file.", str(gold))
    unmarked = without_diacritics(text)
    return {
        "words": len(gold_words),
        "accuracy": word_accuracy(words(Restorer.load(path).restore(unmarked)), gold_words),
        "accuracy with no marks": word_accuracy(words(unmarked), gold_words),
    }


def _score_vectors(path: PathLike, gold: PathLike, encoding: str | None) -> Facts:
    from baat.distribution.vectors import Vectors
    from baat.formats.vectors import read_pairs

    result = Vectors.load(path, encoding).score(read_pairs(gold, encoding))
    return {"pairs": len(result.ranks), "top": result.top, "share": result.share}
