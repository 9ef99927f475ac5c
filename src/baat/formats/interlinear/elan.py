"""ELAN's annotation format, ``.eaf``."""

import re
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from baat.errors import notes
from baat.formats import xml
from baat.formats.interlinear.editing import append, insert
from baat.formats.interlinear.phrases import UNKNOWN, Phrase, Word, stem_tag
from baat.formats.interlinear.tiers import Annotation, Tier, read_tiers, speech_tiers
from baat.messages import Message

_US = "baat"
_STEREOTYPES = {"words": "Symbolic_Subdivision", "pos": "Symbolic_Association"}
_SECTIONS = ["LICENSE", "HEADER", "TIME_ORDER", "TIER", "LINGUISTIC_TYPE", "LOCALE", "LANGUAGE"]
_SECTIONS += ["CONSTRAINT"]  # The schema's order, as far as anything is added.


class _Place(NamedTuple):
    tier: xml.Element
    id: str
    tag: "xml.Element | None" = None


def phrases(root: xml.Element) -> Iterator[Phrase]:
    """Of all speakers, in order of time."""
    tiers = read_tiers(root)
    spoken = [tier for tier in speech_tiers(tiers) if tier.annotations]
    if spoken:
        notes.info(
            Message(
                "Text was read from these tiers: {tiers}.", tiers=[tier.name for tier in spoken]
            )
        )
    found: dict[Annotation, Phrase] = {}
    for tier in spoken:
        for annotation in tier.annotations:
            found[annotation] = _phrase(tier, annotation)
    for tier in tiers:
        _translate(tier, spoken, found)
    return (found[annotation] for annotation in sorted(found, key=lambda it: it.start))


def _phrase(tier: Tier, annotation: Annotation) -> Phrase:
    place = _Place(tier.node, annotation.id)
    phrase = Phrase(xml.line(annotation.node), language=tier.language or UNKNOWN, node=place)
    if tier.role == "labels":
        phrase.label = annotation.value
    else:
        phrase.text = annotation.value
    for child in tier.children:
        if child.holds_words and not phrase.words:
            phrase.words = [_word(child, it) for it in child.under(annotation)]
    return phrase


def _tags(tier: Tier, annotation: Annotation) -> Iterator[tuple[Tier, Annotation]]:
    layers = (child for child in tier.children if child.role == "tags")
    return ((layer, tag) for layer in layers for tag in layer.under(annotation))


def _word(tier: Tier, annotation: Annotation) -> Word:
    morphemes = [
        (morpheme.value, tag.value)
        for child in tier.children
        for morpheme in child.under(annotation)
        for _, tag in _tags(child, morpheme)
    ]
    line, place = xml.line(annotation.node), _Place(tier.node, annotation.id)
    for layer, tag in _tags(tier, annotation):
        ours = layer.node.get("ANNOTATOR") == _US
        if (
            word := Word(annotation.value, line, tag.value, ours, place._replace(tag=tag.node))
        ).tag:
            return word
    return Word(annotation.value, line, stem_tag(morphemes), node=place)


def _translate(tier: Tier, spoken: list[Tier], found: dict[Annotation, Phrase]) -> None:
    """A translation hangs from the phrase or from what holds the phrase, or shares its time."""
    if tier.role not in ("translation", "glosses"):
        return
    for speech in spoken:
        if tier.parent and tier.parent not in (speech, speech.parent):
            continue
        speaker = tier.node.get("PARTICIPANT")
        if not tier.parent and speaker and speaker != speech.node.get("PARTICIPANT"):
            continue
        # A tier's locale is only its keyboard, so it means something just where two differ.
        own, other = (it.node.get("DEFAULT_LOCALE", "") for it in (speech, tier))
        own, other = (own, other) if own and other and own != other else ("", "")
        rivals = [
            it for it in (tier.parent.children if tier.parent else []) if it.role == tier.role
        ]
        language = tier.language or (tier.name if len(rivals) > 1 else other) or UNKNOWN
        for annotation in tier.annotations:
            said = annotation.parent
            if tier.parent is None:
                said = speech.at((annotation.start + annotation.end) / 2)
            elif said and tier.parent is not speech:
                said = next(iter(speech.under(said)), None)
            if said:
                found[said].translate(language, annotation.value)
                found[said].language = speech.language or own or UNKNOWN


def put_tags(root: xml.Element, changed: Sequence[tuple[Phrase, list[Word]]]) -> None:
    """New words and tags go on tiers of their own, as the user's may have a fixed vocabulary."""
    counter = root.find("HEADER/PROPERTY[@NAME='lastUsedAnnotationId']")
    used = [it.get("ANNOTATION_ID", "") for it in root.iterfind("TIER/ANNOTATION/*")]
    used += [] if counter is None else [counter.text or ""]
    numbers = count(max(map(int, re.findall(r"\d{1,15}", " ".join(used))), default=0) + 1)
    tiers: dict[tuple[xml.Element, str], xml.Element] = {}

    def annotate(parent: _Place, role: str, value: str, previous: _Place | None = None) -> _Place:
        if (parent.tier, role) not in tiers:
            tiers[parent.tier, role] = _tier(root, parent.tier, role)
        tier, name = tiers[parent.tier, role], f"a{next(numbers)}"
        holder = append(tier, "ANNOTATION")
        node = append(holder, "REF_ANNOTATION", ANNOTATION_ID=name, ANNOTATION_REF=parent.id)
        if previous:
            node.set("PREVIOUS_ANNOTATION", previous.id)
        append(node, "ANNOTATION_VALUE").text = value
        holder.tail = holder.tail or "\n"
        return _Place(tier, name)

    blanks = {
        node.get("ANNOTATION_REF"): node
        for node in root.iterfind(f"TIER[@ANNOTATOR='{_US}']/ANNOTATION/REF_ANNOTATION")
    }
    for phrase, words in changed:
        if phrase.words[0].node is None:
            previous = None
            for word in phrase.words:
                previous = word.node = annotate(phrase.node, "words", word.form, previous)
        for word in words:
            node = blanks.get(word.node.id) if word.node.tag is None else word.node.tag
            if node is None or (value := node.find("ANNOTATION_VALUE")) is None:
                annotate(word.node, "pos", word.tag)
            else:
                value.text = word.tag
                node.attrib.pop("CVE_REF", "")  # ELAN would show that entry, not the value.
    if counter is not None:
        counter.text = str(next(numbers) - 1)


def _tier(root: xml.Element, parent: xml.Element, role: str) -> xml.Element:
    """Our tier of words or of tags under ``parent``, made with its type if it is not there."""
    kind, above = f"{_US}-{role}", parent.get("TIER_ID", "")
    for tier in root.iterfind(f"TIER[@LINGUISTIC_TYPE_REF='{kind}']"):
        if tier.get("PARENT_REF") == above:
            return tier
    stereotype = _STEREOTYPES[role]
    if root.find(f"CONSTRAINT[@STEREOTYPE='{stereotype}']") is None:
        _add(root, "CONSTRAINT", STEREOTYPE=stereotype)
    if root.find(f"LINGUISTIC_TYPE[@LINGUISTIC_TYPE_ID='{kind}']") is None:
        fixed = {"GRAPHIC_REFERENCES": "false", "TIME_ALIGNABLE": "false"}
        _add(root, "LINGUISTIC_TYPE", CONSTRAINTS=stereotype, LINGUISTIC_TYPE_ID=kind, **fixed)
    taken = {tier.get("TIER_ID") for tier in root.iterfind("TIER")}
    names = (f"{kind}{number or ''}@{above.removeprefix(f'{_US}-words@')}" for number in count())
    name = next(name for name in names if name not in taken)
    tier = _add(
        root, "TIER", ANNOTATOR=_US, LINGUISTIC_TYPE_REF=kind, PARENT_REF=above, TIER_ID=name
    )
    if speaker := parent.get("PARTICIPANT"):
        tier.set("PARTICIPANT", speaker)
    return tier


def _add(root: xml.Element, tag: str, **attributes: str) -> xml.Element:
    earlier = _SECTIONS[: _SECTIONS.index(tag) + 1]
    place = max(place for place, child in enumerate(root) if child.tag in earlier)
    return insert(root, place + 1, tag, **attributes)
