"""From the names that dictionaries give to parts of speech, in English or French, to tags."""

import re
from collections.abc import Iterable
from dataclasses import replace

from baat.corpus import UPOS, Tag, Tagset
from baat.formats.tables.reading import keys

# Names such as "conjunction" and "pro-form" cover several tags, so they are not here.
_NAMES = {
    "ADJ": "adjective adjectif",
    "ADP": "adposition preposition postposition prep postp post",
    "ADV": "adverb adverbe",
    "AUX": "auxiliary auxiliaire auxiliaries auxiliaryverb copula copule cop",
    "CCONJ": "coordinatingconjunction coordinatingconnective coordconn conjonctiondecoordination",
    "DET": "determiner determinant article art definitearticle indefinitearticle",
    "INTJ": "interjection interj",
    "NOUN": "noun n nom nc commonnoun nomcommun substantive substantif nm nf",
    "NUM": "numeral number nombre numeraux cardinalnumeral cardnum",
    "PART": "particle particule prt",
    "PRON": "pronoun pronom pro personalpronoun pronompersonnel",
    "PROPN": "propernoun propername name nprop npr nompropre nomspropres",
    "PUNCT": "punctuation ponctuation",
    "SCONJ": "subordinatingconjunction subordinatingconnective subordconn subordinator "
    "complementizer conjonctiondesubordination",
    "SYM": "symbol symbole",
    "VERB": "verb verbe v vi vt vtr vintr transitiveverb intransitiveverb ditransitiveverb "
    "verbetransitif verbeintransitif",
}
_UPOS = {
    name + plural: tag
    for tag, names in _NAMES.items()
    for name in [tag.lower(), *names.split()]
    for plural in ["", "s" * (len(name) > 2)]
}


def tag_of(category: str, tagset: Tagset) -> str | None:
    """The one tag with that code, that description or that part of speech."""
    if tag := tagset.resolve(category):
        return tag
    key, tags = keys([category])[0], list(tagset)
    upos = _UPOS.get(key)
    if upos and upos in tagset:
        return upos
    descriptions = keys([tagset[tag].description for tag in tags])
    found = [tag for tag, about in zip(tags, descriptions, strict=True) if key and about == key]
    found = found or [tag for tag in tags if upos and tagset[tag].upos == upos]
    return found[0] if len(found) == 1 else None


def categories_in(cell: str, tagset: Tagset) -> list[str]:
    """A cell may name several: ``NOUN VERB``, ``n, v`` or ``Proper noun|Noun``."""
    if tag_of(cell, tagset) or not any(map(str.isalnum, cell)):
        return [cell] * bool(cell)
    parts = [part.strip() for part in re.split(r"[|,;/](?=.)", cell) if part.strip()]
    return [it for part in parts for it in ([part] if tag_of(part, tagset) else part.split())]


def admitting(tags: Iterable[str], tagset: Tagset | None = None) -> Tagset:
    """The tagset with these tags too, and with all of UPOS if they are or map to UPOS."""
    tags = [tag for tag in tags if tag]
    scheme = tagset or Tagset("of this tagger", {})
    universal = (
        "upos" in tagset.levels
        if tagset
        else {"NOUN", "VERB"} <= set(tags) or set(tags) <= set(UPOS)
    )
    others = {tag: Tag() for tag in tags} | dict(Tagset.built_in("upos").tags if universal else {})
    return replace(
        scheme, tags={**scheme.tags, **{k: v for k, v in others.items() if k not in scheme}}
    )


def is_name(tag: str, tagset: Tagset) -> bool:
    return tag == "PROPN" or (tag in tagset and tagset[tag].upos == "PROPN")
