"""The tiers of an ELAN file, and what each holds, going by its name, its type and its place."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from baat.formats import xml
from baat.formats.interlinear.editing import content
from baat.formats.tables.reading import keys

# The first role that a word of the name has counts: "word-pos" holds tags, not words.
_ROLES = {
    "tags": "u?pos|xpos|ps|msa|partofspeech|wortart|cat|category|categorie|tags?",
    "translation": "trans|transl|translations?|trad|traduction|traduccion|traducao|ubersetzung|"
    "free|ft[a-z]?",
    "glosses": "gls|gl|ge|gloss|glosse|glosses|glose|gloses",
    "other": r"ipa|phon\w*|gest\w*|notes?|nt|comments?|commentaires?|title|lit|cf|hn|type|syll?\w*",
    "labels": "ref|segnum|id|paragraph",
    "morphemes": "mb|morph|morphs|morphem|morphemes?",
    "words": "words?|wd|mots?|wort|worter|tok|tokens?|palabras?",
    "speech": "tx|txt|text|texte|spch|speech|utterances?|transcription|phrases?|sentences?|"
    "enonces?",
}
_LANGUAGE = re.compile(r"(?:gls|txt|ft|translation|traduction)[-_ ]([a-z]{2,3})$", re.I)
_NUMBERED = re.compile(r"(.*[^\w]|.*_)?\d+")


@dataclass(eq=False)
class Annotation:
    id: str
    value: str
    node: xml.Element
    start: int = 0
    end: int = 0
    parent: "Annotation | None" = None


@dataclass(eq=False)
class Tier:
    node: xml.Element
    constraint: str
    parent: "Tier | None" = None
    children: list["Tier"] = field(default_factory=list)
    annotations: list[Annotation] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.node.get("TIER_ID", "")

    @property
    def kind(self) -> str:
        return self.node.get("LINGUISTIC_TYPE_REF", "")

    @property
    def speaker(self) -> str:
        return self.node.get("PARTICIPANT") or self.name.partition("@")[2]

    @cached_property
    def title(self) -> str:
        """The name without the speaker's, so that it is the same for all speakers."""
        title = self.name.partition("@")[0]
        # Tiers that are named like "K-Speech" and "K-Translation" have the speaker in common.
        above = re.split(r"[-_ ]", self.parent.name) if self.parent else []
        for speaker in filter(None, [self.speaker, *above[:1], *above[-1:]]):
            if not _role_named(speaker):
                speaker = re.escape(speaker)
                title = re.sub(f"^{speaker}[-_ ]|[-_ ]{speaker}$", "", title)
        return title

    @property
    def language(self) -> str:
        if (stated := self.node.get("LANG_REF", "")) not in ("", "und"):
            return stated
        named = _LANGUAGE.search(self.title)
        return named[1] if named else self._language_named

    @cached_property
    def _language_named(self) -> str:
        """The code of a dependent tier that is called "English", for example."""
        # Imported here because the readers of sentence pairs import this package.
        from baat.formats.bitexts.languages import code_of

        if self.constraint != "Symbolic_Association" or len(self.title) < 4:
            return ""
        return "" if _role_named(self.title) else code_of(self.title) or ""

    @cached_property
    def filled(self) -> list[Annotation]:
        return [annotation for annotation in self.annotations if annotation.value]

    @property
    def is_subdivision(self) -> bool:
        return self.constraint not in ("", "Symbolic_Association")

    @cached_property
    def role(self) -> str:
        role = _role_named(self.name.partition("@")[0]) or _role_named(self.kind)
        if role in ("", "speech") and self._holds_numbers():
            return "labels"
        # A type such as "phrase-item" says only that the tier depends on the phrase.
        if role in ("", "speech") and self._is_beside_speech() and self._language_named:
            return "translation"
        return role

    def _holds_numbers(self) -> bool:
        """Whether it only numbers the sentences, as in ``1``, ``2.3`` or ``story_004``."""
        if not self.filled or not all(_NUMBERED.fullmatch(it.value) for it in self.filled):
            return False
        prefixes = {re.sub(r"[\W\d]", "", annotation.value) for annotation in self.filled}
        return prefixes == {""} or (len(prefixes) == 1 and len(self.filled) > 1)

    def _is_beside_speech(self) -> bool:
        """Whether its parent has the text, itself or on an earlier or divided tier."""
        if self.parent is None or self.is_subdivision or self.parent.holds_words:
            return False
        siblings = self.parent.children
        return (
            self.parent.role in ("", "speech")
            or any(tier.is_subdivision or _role_named(tier.title) == "speech" for tier in siblings)
            or self is not siblings[0]
        )

    @cached_property
    def holds_words(self) -> bool:
        """Whether it divides phrases into single words."""
        if not self.is_subdivision or any(tier.holds_words for tier in self.ancestors()):
            return False
        words = sum(
            " " not in it.value
            and (self.role == "speech" or bool(it.parent and it.value in it.parent.value))
            for it in self.filled
        )
        return self.role == "words" or (
            self.role in ("", "speech") and words > 0.7 * len(self.filled)
        )

    @cached_property
    def by_parent(self) -> dict["Annotation | None", list[Annotation]]:
        found: dict[Annotation | None, list[Annotation]] = defaultdict(list)
        for annotation in self.annotations:
            found[annotation.parent].append(annotation)
        return {parent: _in_order(group) for parent, group in found.items()}

    def under(self, parent: Annotation) -> list[Annotation]:
        return [it for it in self.by_parent.get(parent, []) if it.value]

    def at(self, time: float) -> Annotation | None:
        place = bisect_right(self.annotations, time, key=lambda it: it.start) - 1
        return (
            self.annotations[place] if place >= 0 and time <= self.annotations[place].end else None
        )

    def ancestors(self) -> Iterator["Tier"]:
        tier = self.parent
        while tier:
            yield tier
            tier = tier.parent


def _role_named(name: str) -> str:
    words = keys([name, *re.split(r"[\W_\d]+", name)])
    for role, pattern in _ROLES.items():
        if any(re.fullmatch(pattern, word) for word in words):
            return role
    return ""


def read_tiers(root: xml.Element) -> list[Tier]:
    """Parents come before their children."""
    constraints = {
        it.get("LINGUISTIC_TYPE_ID"): it.get("CONSTRAINTS", "")
        for it in root.iterfind("LINGUISTIC_TYPE")
    }
    times = {
        slot.get("TIME_SLOT_ID", ""): int(value)
        for slot in root.iterfind("TIME_ORDER/TIME_SLOT")
        if (value := slot.get("TIME_VALUE", "")[:15]).isdecimal()
    }
    waiting = defaultdict(list)
    for node in root.iterfind("TIER"):
        tier = Tier(node, constraints.get(node.get("LINGUISTIC_TYPE_REF"), ""))
        waiting[node.get("PARENT_REF", "")].append(tier)
    tiers = waiting.pop("", [])
    for tier in tiers:
        _fill(tier, times)
        tier.children = waiting.pop(tier.name, [])
        for child in tier.children:
            child.parent = tier
        tiers += tier.children
    return tiers


def _fill(tier: Tier, times: dict[str, int]) -> None:
    parents = {it.id: it for it in tier.parent.annotations} if tier.parent else {}
    reached: dict[str, int] = {}  # An unaligned slot takes the time of the annotation it ends.
    for node in tier.node.iterfind("ANNOTATION/*"):
        new = Annotation(
            node.get("ANNOTATION_ID", ""), content(node.find("ANNOTATION_VALUE")), node
        )
        if node.tag == "ALIGNABLE_ANNOTATION":
            first, last = node.get("TIME_SLOT_REF1", ""), node.get("TIME_SLOT_REF2", "")
            before = tier.annotations[-1].start if tier.annotations else 0
            new.start = reached[last] = times.get(first, reached.get(first, before))
            new.end = times.get(last, new.start)
            new.parent = tier.parent.at(new.start) if tier.parent else None
        elif parent := parents.get(node.get("ANNOTATION_REF", "")):
            new.parent, new.start, new.end = parent, parent.start, parent.end
        tier.annotations.append(new)
    tier.annotations.sort(key=lambda it: it.start)


def _in_order(group: list[Annotation]) -> list[Annotation]:
    """Each part of a symbolic subdivision names the one before it."""
    after = {it.node.get("PREVIOUS_ANNOTATION"): it for it in group}
    chain: list[Annotation] = []
    while following := after.pop(chain[-1].id if chain else None, None):
        chain.append(following)
    return chain if len(chain) == len(group) else group


def speech_tiers(tiers: list[Tier]) -> list[Tier]:
    """Those that hold what was said, a phrase at a time."""
    divided = [tier for tier in tiers if any(child.holds_words for child in tier.children)]
    taken = {it for tier in divided for it in (tier, *tier.ancestors())}
    for tier in tiers:
        if tier.role == "speech" and tier not in taken and not set(tier.ancestors()) & set(divided):
            divided.append(tier)
    # Under a tier of numbers, the first tier with no other role has the text.
    for tier in tiers:
        if tier.role == "labels" and not any(tier in (it, *it.ancestors()) for it in divided):
            divided += [child for child in tier.children if child.filled and not child.role][:1]
    # A tier named after its speaker is known by its type, or by there being nothing else.
    kinds = {tier.kind for tier in divided}
    return divided + [
        tier
        for tier in tiers
        if tier.role in ("", "words")
        and not tier.parent
        and not any(tier is it or tier in it.ancestors() for it in divided)
        and (not kinds or tier.kind in kinds)
    ]
