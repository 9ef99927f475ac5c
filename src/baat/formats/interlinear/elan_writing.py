"""Writing tags and analyses into ELAN's annotation format, on tiers of baat's own."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import count
from typing import NamedTuple

from baat.corpus.morphemes import GLOSSES, LEMMA, SEGMENTS
from baat.formats import xml
from baat.formats.interlinear.morphemes import with_hyphens
from baat.formats.interlinear.phrases import Phrase, Word
from baat.formats.interlinear.xml_editing import append, insert

ANNOTATOR = "baat"
"""The annotator named on the tiers that baat adds. Values on those tiers are read as guesses."""
_SUBDIVISIONS = ("words", "morphemes")
# The children of the root element, in the order that the EAF schema requires.
_SECTIONS = [
    "LICENSE",
    "HEADER",
    "TIME_ORDER",
    "TIER",
    "LINGUISTIC_TYPE",
    "LOCALE",
    "LANGUAGE",
    "CONSTRAINT",
]


class Location(NamedTuple):
    """Where a phrase or word is in the XML: its tier, its annotation id, and its tag's element."""

    tier: xml.Element
    id: str
    tag: "xml.Element | None" = None


def write_tags(root: xml.Element, changed: Sequence[tuple[Phrase, list[Word]]]) -> None:
    """Write the tags and guessed analyses of the changed words into the XML.

    New words and tags go on new tiers, because the user's tiers may have a controlled vocabulary.
    A tag that already has an annotation is replaced in place.
    """
    counter = root.find("HEADER/PROPERTY[@NAME='lastUsedAnnotationId']")
    # New annotation ids continue from the highest number that is in use.
    used_ids = [node.get("ANNOTATION_ID", "") for node in root.iterfind("TIER/ANNOTATION/*")]
    if counter is not None:
        used_ids.append(counter.text or "")
    numbers = count(max(map(int, re.findall(r"\d{1,15}", " ".join(used_ids))), default=0) + 1)
    tiers: dict[tuple[xml.Element, str], xml.Element] = {}

    def annotate(
        parent: Location, role: str, value: str, previous: Location | None = None
    ) -> Location:
        """Add an annotation under ``parent``, on baat's tier for this role."""
        if (parent.tier, role) not in tiers:
            tiers[parent.tier, role] = _find_or_add_tier(root, parent.tier, role)
        tier = tiers[parent.tier, role]
        annotation_id = f"a{next(numbers)}"
        wrapper = append(tier, "ANNOTATION")
        node = append(
            wrapper, "REF_ANNOTATION", ANNOTATION_ID=annotation_id, ANNOTATION_REF=parent.id
        )
        if previous:
            node.set("PREVIOUS_ANNOTATION", previous.id)
        append(node, "ANNOTATION_VALUE").text = value
        wrapper.tail = wrapper.tail or "\n"
        return Location(tier, annotation_id)

    own_annotations = defaultdict(list)  # By their parent and their role.
    for tier in root.iterfind(f"TIER[@ANNOTATOR='{ANNOTATOR}']"):
        role = tier.get("LINGUISTIC_TYPE_REF", "").removeprefix(f"{ANNOTATOR}-")
        for node in tier.iterfind("ANNOTATION/REF_ANNOTATION"):
            own_annotations[node.get("ANNOTATION_REF"), role].append(node)

    def associate(
        parent: Location, role: str, text: str, node: "xml.Element | None" = None
    ) -> None:
        """Give ``parent`` a value. An earlier run may have left an annotation, which is reused."""
        if node is None:
            node = next(iter(own_annotations[parent.id, role]), None)
        if node is None or (value := node.find("ANNOTATION_VALUE")) is None:
            annotate(parent, role, text)
        elif value.text != text:
            value.text = text
            node.attrib.pop("CVE_REF", "")  # ELAN would show that entry, not the value.

    def add_analysis(parent: Location, guesses: Mapping[str, str]) -> None:
        if LEMMA in guesses:
            associate(parent, "lemma", guesses[LEMMA])
        if GLOSSES in guesses and SEGMENTS not in guesses:
            associate(parent, "word-gloss", guesses[GLOSSES])
        if own_annotations[parent.id, "morphemes"]:  # Someone may have corrected these.
            return
        morph = None
        for form, gloss, category in with_hyphens(guesses):
            morph = annotate(parent, "morphemes", form, morph)
            for role, text in ("gloss", gloss), ("category", category):
                if text:
                    annotate(morph, role, text)

    for phrase, words in changed:
        if phrase.words[0].node is None:
            previous = None
            for word in phrase.words:
                previous = word.node = annotate(phrase.node, "words", word.form, previous)
        for word in words:
            if word.tag and (word.guessed or word.corrected):
                associate(word.node, "pos", word.tag, word.node.tag)
            add_analysis(word.node, word.guesses())
    if counter is not None:
        counter.text = str(next(numbers) - 1)


def _find_or_add_tier(root: xml.Element, parent: xml.Element, role: str) -> xml.Element:
    """Return baat's tier of a role under ``parent``. Add it and its type if needed."""
    type_name = f"{ANNOTATOR}-{role}"
    parent_name = parent.get("TIER_ID", "")
    for tier in root.iterfind(f"TIER[@LINGUISTIC_TYPE_REF='{type_name}']"):
        if tier.get("PARENT_REF") == parent_name and tier.get("ANNOTATOR") == ANNOTATOR:
            return tier
    stereotype = "Symbolic_Subdivision" if role in _SUBDIVISIONS else "Symbolic_Association"
    if root.find(f"CONSTRAINT[@STEREOTYPE='{stereotype}']") is None:
        _add_section(root, "CONSTRAINT", STEREOTYPE=stereotype)
    if root.find(f"LINGUISTIC_TYPE[@LINGUISTIC_TYPE_ID='{type_name}']") is None:
        attributes = {"GRAPHIC_REFERENCES": "false", "TIME_ALIGNABLE": "false"}
        _add_section(
            root,
            "LINGUISTIC_TYPE",
            CONSTRAINTS=stereotype,
            LINGUISTIC_TYPE_ID=type_name,
            **attributes,
        )
    used_names = {tier.get("TIER_ID") for tier in root.iterfind("TIER")}
    base_name = re.sub(rf"^{ANNOTATOR}-\w+@", "", parent_name)
    names = (f"{type_name}{number or ''}@{base_name}" for number in count())
    name = next(name for name in names if name not in used_names)
    tier = _add_section(
        root,
        "TIER",
        ANNOTATOR=ANNOTATOR,
        LINGUISTIC_TYPE_REF=type_name,
        PARENT_REF=parent_name,
        TIER_ID=name,
    )
    if speaker := parent.get("PARTICIPANT"):
        tier.set("PARTICIPANT", speaker)
    return tier


def _add_section(root: xml.Element, tag: str, **attributes: str) -> xml.Element:
    """Add a child to the root element, at the position that the schema requires."""
    earlier = _SECTIONS[: _SECTIONS.index(tag) + 1]
    index = max(index for index, child in enumerate(root) if child.tag in earlier)
    return insert(root, index + 1, tag, **attributes)
