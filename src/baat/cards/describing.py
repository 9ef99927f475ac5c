"""Reading a card off a model file. Any kind will do, even one whose libraries are missing."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from baat.cards.card import Card, Facts
from baat.cards.scoring import scores_of
from baat.errors import InputError
from baat.formats.arguments import GivenTagset, items_of
from baat.formats.vectors import read_vectors
from baat.projection.pack import SHIPPED, credits_of
from baat.storage import InputFile, PathLike, container
from baat.storage.container import State
from baat.tagging.evidence import SEPARATOR

SCORES = ("accuracy", "bleu", "chrf", "score")
"""An entry of a provenance whose name has one of these is a score."""
CREDIT = ("file", "repository", "licence", "credit")

SHARE_ALIKE = "Whoever shares it must give the credits, under the same licence."
UNRECORDED = (
    "baat does not know the licence of the texts that it was made from, which may limit sharing."
)


def describe(
    path: PathLike,
    gold: PathLike | Sequence[PathLike] = (),
    *,
    tagset: GivenTagset = None,
    encoding: str | None = None,
) -> Card:
    """The card of a model: what it is, where it came from, its licence and its scores.

    Args:
        path: The file of any baat model, or of word vectors.
        gold: One file or several to score the model on: tagged text for a tagger, sentence pairs
            for a translator, correct text for a diacritics model, or word pairs for vectors.
        tagset: The tagset of tagged ``gold``: a tagset, its file, or the name of a built-in one.
        encoding: As for ``baat.read``.

    Returns:
        A ``Card``. Print it, or write it with ``baat.write(card, "card.md")``.

    Example:
        >>> card = baat.describe("my.baat", gold="test.conllu")
        >>> card.kind, card.scores[0]["gold"]
        ('tagger', 'test.conllu')
    """
    file = InputFile.at(path)
    if file.is_collection or file.suffix == ".baat" or not file.head:
        with container.manifest_of(file) as manifest:
            card = _card(Path(file.name).name, manifest)
    else:
        card = _vectors(file, encoding)
    golds = items_of(gold)
    return replace(card, scores=scores_of(path, card, golds, tagset, encoding) if golds else [])


def _vectors(file: InputFile, encoding: str | None) -> Card:
    try:
        words, matrix = read_vectors(file.name, encoding)
    except InputError:
        if file.suffix == ".vec":
            raise
        raise file.error("this is neither a baat model nor word vectors.") from None
    facts = {"words": len(words), "dimensions": matrix.shape[1]}
    return Card(Path(file.name).name, "word vectors", facts, UNRECORDED)


def _card(name: str, manifest: State) -> Card:
    kind, state = str(manifest["kind"]), manifest["state"]
    facts, lineage = _facts(state), [state, *_ancestors(state)]
    scores = {key: facts.pop(key) for key in list(facts) if _is_score(key)}
    ancestors = [
        {key: value for key, value in _facts(it).items() if key not in ("tags", "layers")}
        for it in lineage[1:]
    ]
    records = [it.get("provenance", {}) for it in lineage]
    inherited = dict.fromkeys(it["source licence"] for it in records if it.get("source licence"))
    licence, terms = state.get("licence") or " and ".join(inherited) or None, UNRECORDED
    if state.get("licence"):
        terms = f"{licence}. {SHARE_ALIKE}"
    elif licence:
        terms = f"It derives from a source pack under {licence}. {SHARE_ALIKE} {UNRECORDED}"
    credits = [*state.get("credits", ()), *(it for record in records for it in _credits(record))]
    rows = dict.fromkeys(tuple(str(credit[key]) for key in CREDIT) for credit in credits)
    credits = [dict(zip(CREDIT, row, strict=True)) for row in rows]
    facts["format"] = manifest["format"]
    return Card(name, kind, facts, terms, licence, ancestors, credits, scores)


def _is_score(name: str) -> bool:
    return any(word in name.lower() for word in SCORES)


def _ancestors(state: State) -> Iterator[State]:
    """A model holds those that it builds on, or else their records, each with its provenance."""
    for value in state.values():
        for part in value if isinstance(value, list) else [value]:
            if isinstance(part, dict):
                if isinstance(part.get("provenance"), dict) and "method" in part:
                    yield part
                yield from _ancestors(part)


def _facts(state: State) -> Facts:
    """What the model's own parts tell, and all its provenance, with long records counted."""
    record = dict(state.get("provenance", {}))
    for key in "source licence", "credits", "ancestors":
        record.pop(key, None)
    if interview := record.pop("interview", None):
        record["answers"] = len(interview["answers"])
    if mapping := record.pop("mapped from", None):
        record["mapped from"] = mapping["name"]
    if isinstance(record.get("classes"), list):
        record["classes"] = len(record["classes"])
    tags = sorted({label.split(SEPARATOR)[0] for label in state.get("labels", ())})
    facts: dict[str, Any] = {
        "made by": None,
        "method": state.get("method"),
        "languages": [it for it in state.get("languages", ()) if it],
        "layers": state.get("layers"),
        "tagset": (state.get("tagset") or {}).get("name"),
        "tags": tags,
        "lexicon": bool(state.get("lexicon")) or None,
        "glosses": list(state.get("glosses", ())),
        "restores": [it for _, row in sorted(state.get("spellings", {}).items()) for it in row[1:]],
        "sources": [source["name"] for source in state.get("sources", ())],
    }
    return {key: it for key, it in (facts | record).items() if it not in (None, "", [], {})}


def _credits(record: Facts) -> list[Any]:
    """Those of the sources that voted. Unless the model has them, they are the shipped pack's."""
    if "credits" in record or not record.get("source licence"):
        return list(record.get("credits", ()))
    with container.manifest_of(SHIPPED) as pack:
        return credits_of(record["sources"], pack["state"]["credits"])
