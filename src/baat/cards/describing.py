"""``baat.describe``, which makes the card of a model.

The card comes from the JSON manifest in the model's file. The model itself is loaded only to score
it, so a card can be made even if the model needs a library that is not installed.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from baat.cards.card import Card, Facts
from baat.cards.scoring import scores_of
from baat.errors import InputError
from baat.formats.arguments import TagsetLike, items_of
from baat.formats.vectors import read_vectors
from baat.projection.pack import SHIPPED, credits_of
from baat.storage import InputFile, PathLike, container
from baat.storage.container import State
from baat.tagging.evidence import SEPARATOR
from baat.tagging.tagger import OWN_FEATURES

SCORE_NAMES = ("accuracy", "bleu", "chrf", "score")
"""A fact is shown as a score if its name contains one of these."""
CREDIT_FIELDS = ("file", "repository", "licence", "credit")

SHARE_ALIKE = "Whoever shares it must give the credits, under the same licence."
UNKNOWN_LICENCE = (
    "baat does not know the licence of the texts that it was made from, which may limit sharing."
)


def describe(
    path: PathLike,
    gold: PathLike | Sequence[PathLike] = (),
    *,
    tagset: TagsetLike = None,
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
            card = _card_of_model(Path(file.name).name, manifest)
    else:
        card = _card_of_vectors(file, encoding)
    gold_files = items_of(gold)
    scores = scores_of(path, card, gold_files, tagset, encoding) if gold_files else []
    return replace(card, scores=scores)


def _card_of_vectors(file: InputFile, encoding: str | None) -> Card:
    try:
        words, matrix = read_vectors(file.name, encoding)
    except InputError:
        if file.suffix == ".vec":
            raise
        raise file.error("this is neither a baat model nor word vectors.") from None
    facts = {"words": len(words), "dimensions": matrix.shape[1]}
    return Card(Path(file.name).name, "word vectors", facts, UNKNOWN_LICENCE)


def _card_of_model(name: str, manifest: State) -> Card:
    state = manifest["state"]
    facts = _facts(state)
    stored_scores = {key: facts.pop(key) for key in list(facts) if _is_score(key)}
    facts["format"] = manifest["format"]

    provenances = [state.get("provenance", {})]
    ancestor_facts = []
    for ancestor in _ancestors(state):
        provenances.append(ancestor["provenance"])
        items = _facts(ancestor).items()
        ancestor_facts.append({key: value for key, value in items if key not in ("tags", "layers")})

    licence, terms = _licence_and_terms(state, provenances)
    return Card(
        file=name,
        kind=str(manifest["kind"]),
        facts=facts,
        terms=terms,
        licence=licence,
        ancestors=ancestor_facts,
        credits=_all_credits(state, provenances),
        stored_scores=stored_scores,
    )


def _licence_and_terms(state: State, provenances: list[Facts]) -> tuple[str | None, str]:
    """The model's own licence, or else those of its source packs, and a paragraph about it."""
    if licence := state.get("licence"):
        return licence, f"{licence}. {SHARE_ALIKE}"
    source_licences = (provenance.get("source licence") for provenance in provenances)
    inherited = " and ".join(dict.fromkeys(filter(None, source_licences)))
    if not inherited:
        return None, UNKNOWN_LICENCE
    terms = f"It derives from a source pack under {inherited}. {SHARE_ALIKE} {UNKNOWN_LICENCE}"
    return inherited, terms


def _all_credits(state: State, provenances: list[Facts]) -> list[dict[str, str]]:
    """The credits of the model and of its ancestors, without duplicates."""
    credits = list(state.get("credits", ()))
    for provenance in provenances:
        credits += _source_credits(provenance)
    distinct = {}
    for credit in credits:
        entry = {key: str(credit[key]) for key in CREDIT_FIELDS}
        distinct[tuple(entry.values())] = entry
    return list(distinct.values())


def _is_score(name: str) -> bool:
    return any(word in name.lower() for word in SCORE_NAMES)


def _ancestors(state: State) -> Iterator[State]:
    """The states of the models that this one was built on, found at any depth of its state.

    A model stores each ancestor either whole or as a short record. Both have the keys ``method``
    and ``provenance``.
    """
    for value in state.values():
        for part in value if isinstance(value, list) else [value]:
            if isinstance(part, dict):
                if isinstance(part.get("provenance"), dict) and "method" in part:
                    yield part
                yield from _ancestors(part)


def _facts(state: State) -> Facts:
    """The properties of a model and its provenance. Long records are replaced by their size."""
    provenance = dict(state.get("provenance", {}))
    for key in "source licence", "credits", "ancestors":
        provenance.pop(key, None)
    if interview := provenance.pop("interview", None):
        provenance["answers"] = len(interview["answers"])
    if mapping := provenance.pop("mapped from", None):
        provenance["mapped from"] = mapping["name"]
    if isinstance(provenance.get("classes"), list):
        provenance["classes"] = len(provenance["classes"])
    tags = sorted({label.split(SEPARATOR)[0] for label in state.get("labels", ()) if label})
    restored_letters = []  # A diacritics model lists each plain letter before its marked forms.
    for _, spellings in sorted(state.get("spellings", {}).items()):
        restored_letters += spellings[1:]
    facts: dict[str, Any] = {
        "made by": None,  # The provenance fills this in. It is listed here so that it comes first.
        "method": state.get("method", "").removesuffix(OWN_FEATURES) or None,
        "languages": [language for language in state.get("languages", ()) if language],
        "layers": state.get("layers") if tags else None,
        "analyses": _analyses(state),
        "tagset": (state.get("tagset") or {}).get("name"),
        "tags": tags,
        "lexicon": bool(state.get("lexicon")) or None,
        "glosses": list(state.get("glosses", ())),
        "restores": restored_letters,
        "sources": [source["name"] for source in state.get("sources", ())],
    }
    return {
        key: value for key, value in (facts | provenance).items() if value not in (None, "", [], {})
    }


def _analyses(state: State) -> list[str]:
    """The names of a tagger's analysers, with those that it keeps from the tagger it builds on."""
    start = state.get("model", {}).get("start") if "labels" in state else None
    return sorted({*state.get("analysers", ()), *(_analyses(start) if start else ())})


def _source_credits(provenance: Facts) -> list[Any]:
    """The credits of the source languages from which tags were projected.

    If the provenance has none of its own, they are those of the source pack that comes with baat.
    """
    if "credits" in provenance or not provenance.get("source licence"):
        return list(provenance.get("credits", ()))
    with container.manifest_of(SHIPPED) as pack:
        return credits_of(provenance["sources"], pack["state"]["credits"])
