"""The headline score of each kind of model on a gold file."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from baat.cards.card import Card, Facts
from baat.errors import InputError
from baat.formats.arguments import GivenTagset
from baat.messages import Message
from baat.storage import PathLike


def scores_of(
    path: PathLike, card: Card, golds: Sequence[PathLike], tagset: GivenTagset, encoding: str | None
) -> list[Facts]:
    scorers: dict[str, Callable[[PathLike], Facts]] = {
        "tagger": lambda gold: _tagger(path, gold, tagset, encoding),
        "translator": lambda gold: _translator(path, gold, encoding),
        "diacritics model": lambda gold: _diacritics(path, gold, encoding),
        "word vectors": lambda gold: _vectors(path, gold, encoding),
    }
    if card.kind not in scorers:
        raise InputError(Message("a {kind} has no score on gold files.", kind=card.kind), str(path))
    return [{"gold": Path(gold).name, **scorers[card.kind](gold)} for gold in golds]


def _tagger(path: PathLike, gold: PathLike, tagset: GivenTagset, encoding: str | None) -> Facts:
    from baat.evaluation import evaluate
    from baat.evaluation.assessment.results import Assessment

    score = evaluate(path, gold, tagset=tagset, encoding=encoding)
    if isinstance(score, Assessment):
        (figures,) = score.systems.values()
        found = next(iter(figures.utility.values()))
        return {"words": found.words, "many-to-one": found.many_to_one}
    data = score.report().data
    facts = {name: data[name] for name in ("words", "accuracy", "interval", "signature")}
    if "spans" in data:
        facts["span f1"] = data["spans"]["total"]["f1"]
    return facts


def _translator(path: PathLike, gold: PathLike, encoding: str | None) -> Facts:
    from baat.translation import load, pairs_of, score

    found = score(load(path), pairs_of(gold, encoding=encoding))
    shares = {name: figure / 100 for name, figure in found.figures.items()}
    return replace(found, figures=shares).as_dict()


def _diacritics(path: PathLike, gold: PathLike, encoding: str | None) -> Facts:
    from baat.collection.diacritics import Restorer
    from baat.collection.diacritics.scoring import right, stripped, words
    from baat.collection.texts import prose_of

    text = prose_of(gold, encoding)
    if not (wanted := words(text)):
        raise InputError("there are no words in this file.", str(gold))
    bare = stripped(text)
    return {
        "words": len(wanted),
        "accuracy": right(words(Restorer.load(path).restore(bare)), wanted),
        "accuracy with no marks": right(words(bare), wanted),
    }


def _vectors(path: PathLike, gold: PathLike, encoding: str | None) -> Facts:
    from baat.distribution.vectors import Vectors
    from baat.formats.vectors import read_pairs

    found = Vectors.load(path, encoding).score(read_pairs(gold, encoding))
    return {"pairs": len(found.ranks), "top": found.top, "share": found.share}
