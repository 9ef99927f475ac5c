"""Converting the English or French names of parts of speech in dictionaries to tags."""

import re
from collections.abc import Iterable
from dataclasses import replace

from baat.corpus import UPOS, Tag, Tagset
from baat.formats.tables.reading import normalise_names

# Commas separate groups of synonyms. The first group is the general name, if the tag has one.
# Names such as "conjunction" and "pro-form" cover several tags, so they are not here.
_NAMES = {
    "ADJ": "adjective adjectif",
    "ADP": "adposition, preposition prep, postposition postp post",
    "ADV": "adverb adverbe",
    "AUX": "auxiliary auxiliaire auxiliaries auxiliaryverb, copula copule cop",
    "CCONJ": "coordinatingconjunction coordinatingconnective coordconn conjonctiondecoordination",
    "DET": "determiner determinant, article art, definitearticle, indefinitearticle",
    "INTJ": "interjection interj",
    "NOUN": "noun n nom substantive substantif, nc commonnoun nomcommun, nm, nf",
    "NUM": "numeral number nombre numeraux, cardinalnumeral cardnum",
    "PART": "particle particule prt",
    "PRON": "pronoun pronom pro, personalpronoun pronompersonnel",
    "PROPN": "propernoun propername name nprop npr nompropre nomspropres",
    "PUNCT": "punctuation ponctuation",
    "SCONJ": "subordinatingconjunction subordinatingconnective subordconn subordinator "
    "conjonctiondesubordination, complementizer",
    "SYM": "symbol symbole",
    "VERB": "verb verbe v, vt vtr transitiveverb verbetransitif, "
    "vi vintr intransitiveverb verbeintransitif, ditransitiveverb",
}


def _meanings_by_name() -> dict[str, tuple[str, int]]:
    """Map each name and its plural to its universal tag and the number of its group of synonyms.

    Short abbreviations have no plural.
    """
    meanings = {}
    for tag, groups in _NAMES.items():
        for number, names in enumerate(f"{tag.lower()} {groups}".split(",")):
            for name in names.split():
                meanings[name] = tag, number
                if len(name) > 2:
                    meanings[f"{name}s"] = tag, number
    return meanings


_MEANINGS = _meanings_by_name()
_UPOS = {name: upos for name, (upos, _) in _MEANINGS.items()}


def tag_of(category: str, tagset: Tagset) -> str | None:
    """Return the tag whose code, description or part of speech is ``category``.

    Return None if there is no such tag, or more than one.
    """
    if tag := tagset.resolve(category):
        return tag
    key = normalise_names([category])[0]
    tags = list(tagset)
    upos = _UPOS.get(key)
    if upos and upos in tagset:
        return upos
    descriptions = normalise_names([tagset[tag].description for tag in tags])
    candidates = [
        tag
        for tag, description in zip(tags, descriptions, strict=True)
        if key and description == key
    ]
    candidates = candidates or [tag for tag in tags if upos and tagset[tag].upos == upos]
    return candidates[0] if len(candidates) == 1 else None


def synonymous_tag(category: str, tagset: Tagset) -> str | None:
    """Return the only tag that is a usual name for the category, as ``vt`` for Transitive verb."""
    meaning = _MEANINGS.get(normalise_names([category])[0])
    tags = list(tagset)
    candidates = [
        tag
        for tag, name in zip(tags, normalise_names(tags), strict=True)
        if meaning and _MEANINGS.get(name) == meaning and tagset[tag].upos in (None, "", meaning[0])
    ]
    return candidates[0] if len(candidates) == 1 else None


def general_tag(category: str, tagset: Tagset) -> str | None:
    """Return the tag for the category's whole part of speech, as ``v`` for Transitive verb."""
    upos = _UPOS.get(normalise_names([category])[0])
    return synonymous_tag(upos, tagset) if upos else None


def categories_in(cell: str, tagset: Tagset) -> list[str]:
    """Split a cell that may name several categories: ``NOUN VERB``, ``n, v`` or ``Name|Noun``."""
    if tag_of(cell, tagset) or not any(map(str.isalnum, cell)):
        return [cell] if cell else []
    categories = []
    for part in map(str.strip, re.split(r"[|,;/](?=.)", cell)):
        if part and tag_of(part, tagset):
            categories.append(part)
        else:
            categories += part.split()
    return categories


def extend_tagset(tags: Iterable[str], tagset: Tagset | None = None) -> Tagset:
    """Return the tagset extended with these tags.

    All UPOS tags are added too if the tagset maps to UPOS or, without a tagset, if the tags look
    universal.
    """
    tags = [tag for tag in tags if tag]
    if tagset:
        is_universal = "upos" in tagset.levels
    else:
        is_universal = {"NOUN", "VERB"} <= set(tags) or set(tags) <= set(UPOS)
        tagset = Tagset("of this tagger", {})
    additions = {tag: Tag() for tag in tags}
    if is_universal:
        additions.update(Tagset.built_in("upos").tags)
    new_tags = {code: tag for code, tag in additions.items() if code not in tagset}
    return replace(tagset, tags={**tagset.tags, **new_tags})


def is_name(tag: str, tagset: Tagset) -> bool:
    """Return whether this is a tag for proper nouns."""
    return tag == "PROPN" or (tag in tagset and tagset[tag].upos == "PROPN")
