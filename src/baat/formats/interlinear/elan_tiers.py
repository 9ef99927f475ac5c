"""The tiers of an ELAN file, and the rules that decide what each tier holds.

A tier is a row of annotations, and may depend on a parent tier. ELAN does not record what a tier
is for. So its role (speech, words, tags, translation and so on) is inferred from its name, its
linguistic type, its position among the tiers and its contents.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from baat.formats import xml
from baat.formats.interlinear.xml_editing import text_content
from baat.formats.tables.reading import normalise_names

# For each role, a pattern of the words that tier names use for it. The first role that matches any
# word of the name is chosen, so "word-pos" holds tags and not words.
_ROLES = {
    "tags": "u?pos|xpos|ps|msa|partofspeech|wortart|cat|category|categorie|tags?",
    "translation": "trans|transl|translations?|trad|traduction|traduccion|traducao|ubersetzung|"
    "free|ft[a-z]?",
    "glosses": "gls|gl|ge|gloss|glosse|glosses|glose|gloses",
    "lemmas": "lemmas?|lemmes?|lemmata|lem|lm|cf|headword|lexeme",
    "other": r"ipa|phon\w*|gest\w*|notes?|nt|comments?|commentaires?|title|lit|hn|type|syll?\w*",
    "labels": "ref|segnum|id|paragraph",
    "morphemes": "mb|morph|morphs|morphem|morphemes?",
    "words": "words?|wd|mots?|wort|worter|tok|tokens?|palabras?",
    "speech": "tx|txt|text|texte|spch|speech|utterances?|transcription|phrases?|sentences?|"
    "enonces?",
}
_LANGUAGE = re.compile(r"(?:gls|txt|ft|translation|traduction)[-_ ]([a-z]{2,3})$", re.I)
_SENTENCE_ID = re.compile(r"(.*[^\w]|.*_)?\d+")


@dataclass(eq=False)
class Annotation:
    """A value on a tier. ``start`` and ``end`` are in milliseconds."""

    id: str
    value: str
    node: xml.Element
    start: int = 0
    end: int = 0
    parent: "Annotation | None" = None


@dataclass(eq=False)
class Tier:
    """A tier with its annotations, which are sorted by start time."""

    node: xml.Element
    constraint: str
    """ELAN's stereotype, such as ``Symbolic_Association``. It is empty for an independent tier."""
    parent: "Tier | None" = None
    children: list["Tier"] = field(default_factory=list)
    annotations: list[Annotation] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.node.get("TIER_ID", "")

    @property
    def linguistic_type(self) -> str:
        return self.node.get("LINGUISTIC_TYPE_REF", "")

    @property
    def speaker(self) -> str:
        return self.node.get("PARTICIPANT") or self.name.partition("@")[2]

    @cached_property
    def title(self) -> str:
        """The tier's name without the speaker's name, so that it is the same for all speakers."""
        title = self.name.partition("@")[0]
        # Tiers that are named like "K-Speech" and "K-Translation" have the speaker in common.
        parent_words = re.split(r"[-_ ]", self.parent.name) if self.parent else []
        for speaker in filter(None, [self.speaker, *parent_words[:1], *parent_words[-1:]]):
            if not _role_from_name(speaker):
                speaker = re.escape(speaker)
                title = re.sub(f"^{speaker}[-_ ]|[-_ ]{speaker}$", "", title)
        return title

    @property
    def language(self) -> str:
        """The language code that the tier declares or has in its name, or an empty string."""
        declared = self.node.get("LANG_REF", "")
        if declared not in ("", "und"):
            return declared
        match = _LANGUAGE.search(self.title)
        return match[1] if match else self._language_from_title

    @cached_property
    def _language_from_title(self) -> str:
        """The language code of a dependent tier that is named after a language, as "English" is."""
        # Imported here because the readers of sentence pairs import this package.
        from baat.formats.bitexts.languages import code_of

        if self.constraint != "Symbolic_Association" or len(self.title) < 4:
            return ""
        return "" if _role_from_name(self.title) else code_of(self.title) or ""

    @cached_property
    def non_empty(self) -> list[Annotation]:
        return [annotation for annotation in self.annotations if annotation.value]

    @property
    def is_subdivision(self) -> bool:
        """Whether the tier can have several annotations under one annotation of its parent."""
        return self.constraint not in ("", "Symbolic_Association")

    @cached_property
    def role(self) -> str:
        """What the tier holds: a key of ``_ROLES``, or an empty string if that is unknown."""
        role = _role_from_name(self.name.partition("@")[0]) or _role_from_name(self.linguistic_type)
        if role in ("", "speech") and self._holds_numbers():
            return "labels"
        # A type such as "phrase-item" says only that the tier depends on the phrase.
        if (
            role in ("", "speech")
            and self._accompanies_transcription()
            and self._language_from_title
        ):
            return "translation"
        return role

    def _holds_numbers(self) -> bool:
        """Return whether the values are only sentence ids, such as ``2.3`` or ``story_004``."""
        if not self.non_empty or not all(
            _SENTENCE_ID.fullmatch(annotation.value) for annotation in self.non_empty
        ):
            return False
        prefixes = {re.sub(r"[\W\d]", "", annotation.value) for annotation in self.non_empty}
        return prefixes == {""} or (len(prefixes) == 1 and len(self.non_empty) > 1)

    def _accompanies_transcription(self) -> bool:
        """Return whether the tier gives one value for each phrase that is transcribed elsewhere.

        The transcription may be the parent tier, an earlier sibling, or a sibling that subdivides
        the parent.
        """
        if self.parent is None or self.is_subdivision or self.parent.is_word_tier:
            return False
        siblings = self.parent.children
        return (
            self.parent.role in ("", "speech")
            or any(
                tier.is_subdivision or _role_from_name(tier.title) == "speech" for tier in siblings
            )
            or self is not siblings[0]
        )

    @cached_property
    def is_word_tier(self) -> bool:
        """Whether the tier divides phrases into single words."""
        if not self.is_subdivision or any(tier.is_word_tier for tier in self.ancestors()):
            return False
        if self.role not in ("", "speech"):
            return self.role == "words"
        # The name does not decide, so most annotations must be single words of the phrase.
        single_words = 0
        for annotation in self.non_empty:
            is_in_parent = annotation.parent and annotation.value in annotation.parent.value
            if " " not in annotation.value and (self.role == "speech" or is_in_parent):
                single_words += 1
        return single_words > 0.7 * len(self.non_empty)

    @cached_property
    def by_parent(self) -> dict["Annotation | None", list[Annotation]]:
        """The annotations in reading order, grouped by the annotation that they depend on."""
        groups: dict[Annotation | None, list[Annotation]] = defaultdict(list)
        for annotation in self.annotations:
            groups[annotation.parent].append(annotation)
        return {parent: _in_order(group) for parent, group in groups.items()}

    def children_of(self, parent: Annotation) -> list[Annotation]:
        """Return this tier's non-empty annotations that depend on ``parent``."""
        return [annotation for annotation in self.by_parent.get(parent, []) if annotation.value]

    def at(self, time: float) -> Annotation | None:
        """Return the annotation that covers a time in milliseconds, if there is one."""
        index = bisect_right(self.annotations, time, key=lambda annotation: annotation.start) - 1
        if index >= 0 and time <= self.annotations[index].end:
            return self.annotations[index]
        return None

    def ancestors(self) -> Iterator["Tier"]:
        tier = self.parent
        while tier:
            yield tier
            tier = tier.parent


def _role_from_name(name: str) -> str:
    words = normalise_names([name, *re.split(r"[\W_\d]+", name)])
    for role, pattern in _ROLES.items():
        if any(re.fullmatch(pattern, word) for word in words):
            return role
    return ""


def read_tiers(root: xml.Element) -> list[Tier]:
    """Read all tiers, in an order in which parents come before their children."""
    constraints = {
        node.get("LINGUISTIC_TYPE_ID"): node.get("CONSTRAINTS", "")
        for node in root.iterfind("LINGUISTIC_TYPE")
    }
    times = {
        slot.get("TIME_SLOT_ID", ""): int(value)
        for slot in root.iterfind("TIME_ORDER/TIME_SLOT")
        if (value := slot.get("TIME_VALUE", "")[:15]).isdecimal()
    }
    tiers_by_parent = defaultdict(list)
    for node in root.iterfind("TIER"):
        tier = Tier(node, constraints.get(node.get("LINGUISTIC_TYPE_REF"), ""))
        tiers_by_parent[node.get("PARENT_REF", "")].append(tier)
    tiers = tiers_by_parent.pop("", [])
    for tier in tiers:  # A breadth-first search: the list grows during the loop.
        _read_annotations(tier, times)
        tier.children = tiers_by_parent.pop(tier.name, [])
        for child in tier.children:
            child.parent = tier
        tiers += tier.children
    return tiers


def _read_annotations(tier: Tier, times: dict[str, int]) -> None:
    """Read a tier's annotations, and link each to its parent. ``times`` is keyed by time slot."""
    parents = (
        {annotation.id: annotation for annotation in tier.parent.annotations} if tier.parent else {}
    )
    # A time slot may have no time. It then takes the start time of the annotation that ends there.
    inferred_times: dict[str, int] = {}
    for node in tier.node.iterfind("ANNOTATION/*"):
        annotation = Annotation(
            node.get("ANNOTATION_ID", ""), text_content(node.find("ANNOTATION_VALUE")), node
        )
        if node.tag == "ALIGNABLE_ANNOTATION":
            start_slot, end_slot = node.get("TIME_SLOT_REF1", ""), node.get("TIME_SLOT_REF2", "")
            previous_start = tier.annotations[-1].start if tier.annotations else 0
            annotation.start = inferred_times[end_slot] = times.get(
                start_slot, inferred_times.get(start_slot, previous_start)
            )
            annotation.end = times.get(end_slot, annotation.start)
            annotation.parent = tier.parent.at(annotation.start) if tier.parent else None
        elif parent := parents.get(node.get("ANNOTATION_REF", "")):
            annotation.parent = parent
            annotation.start, annotation.end = parent.start, parent.end
        tier.annotations.append(annotation)
    tier.annotations.sort(key=lambda annotation: annotation.start)


def _in_order(group: list[Annotation]) -> list[Annotation]:
    """Order annotations by their ``PREVIOUS_ANNOTATION`` links, if those form one whole chain."""
    by_previous_id = {
        annotation.node.get("PREVIOUS_ANNOTATION"): annotation for annotation in group
    }
    ordered: list[Annotation] = []
    while following := by_previous_id.pop(ordered[-1].id if ordered else None, None):
        ordered.append(following)
    return ordered if len(ordered) == len(group) else group


def transcription_tiers(tiers: list[Tier]) -> list[Tier]:
    """Return the tiers that hold the text, with one annotation for each phrase."""
    # First, the tiers that are divided into words.
    chosen = [tier for tier in tiers if any(child.is_word_tier for child in tier.children)]
    # Second, the tiers whose names say that they hold speech, unless they repeat one of those.
    covered = _with_ancestors(chosen)
    for tier in tiers:
        if (
            tier.role == "speech"
            and tier not in covered
            and set(chosen).isdisjoint(tier.ancestors())
        ):
            chosen.append(tier)
    # Third, under a tier of sentence ids, the first child that has no other role.
    for tier in tiers:
        if tier.role == "labels" and tier not in _with_ancestors(chosen):
            chosen += [child for child in tier.children if child.non_empty and not child.role][:1]
    # Last, independent tiers that are only named after their speakers. They count if they have
    # the same type as a chosen tier, or if no tier has been chosen.
    types = {tier.linguistic_type for tier in chosen}
    covered = _with_ancestors(chosen)
    return chosen + [
        tier
        for tier in tiers
        if tier.role in ("", "words")
        and not tier.parent
        and tier not in covered
        and (not types or tier.linguistic_type in types)
    ]


def _with_ancestors(tiers: list[Tier]) -> set[Tier]:
    return set(tiers).union(*(tier.ancestors() for tier in tiers))
