"""Finding sub-tags and morphological features by their code or by their name."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from baat.corpus.tagsets.schema import FILLER
from baat.corpus.tagsets.tagset import Tagset

# The commoner values of Universal Dependencies' features. Any other is found by its code.
_UD_NAMES = {
    "Animacy": "Anim animate, Inan inanimate, Hum human, Nhum non-human",
    "Aspect": "Hab habitual, Imp imperfective, Iter iterative, Perf perfective, Prog progressive, "
    "Prosp prospective",
    "Case": "Abe abessive, Abl ablative, Abs absolutive, Acc accusative, Ade adessive, "
    "All allative, Ben benefactive, Cau causative, Com comitative, Dat dative, Ela elative, "
    "Equ equative, Erg ergative, Ess essive, Gen genitive, Ill illative, Ine inessive, "
    "Ins instrumental, Lat lative, Loc locative, Nom nominative, Par partitive, "
    "Ter terminative, Tra translative, Voc vocative",
    "Clusivity": "In inclusive, Ex exclusive",
    "Definite": "Def definite, Ind indefinite, Cons construct, Spec specific",
    "Degree": "Pos positive, Cmp comparative, Sup superlative, Dim diminutive, Aug augmentative",
    "Deixis": "Prox proximate, Med medial, Remt remote",
    "Gender": "Masc masculine, Fem feminine, Neut neuter, Com common",
    "Mood": "Ind indicative, Imp imperative, Cnd conditional, Pot potential, Sub subjunctive, "
    "Jus jussive, Opt optative, Des desiderative, Nec necessitative, Irr irrealis",
    "NumType": "Card cardinal, Ord ordinal, Mult multiplicative, Frac fraction, Dist distributive",
    "Number": "Sing singular, Plur plural, Dual dual, Tri trial, Pauc paucal, Coll collective",
    "Person": "1 first person, 2 second person, 3 third person, 4 fourth person",
    "Polarity": "Pos affirmative, Neg negative",
    "Poss": "Yes possessive",
    "PronType": "Prs personal, Rcp reciprocal, Art article, Int interrogative, Rel relative, "
    "Dem demonstrative, Emp emphatic, Tot total, Neg negative, Ind indefinite",
    "Reflex": "Yes reflexive",
    "Tense": "Past past, Pres present, Fut future, Imp imperfect, Pqp pluperfect",
    "VerbForm": "Fin finite, Inf infinitive, Part participle, Conv converb, Ger gerund, "
    "Sup supine, Vnoun verbal noun",
    "Voice": "Act active, Mid middle, Pass passive, Antip antipassive, Cau causative, "
    "Rcp reciprocal",
}
UD_NAMES = {
    feature: dict(item.split(" ", 1) for item in values.split(", "))
    for feature, values in _UD_NAMES.items()
}
MAX_SUGGESTIONS = 5
MAX_CHOICES = 40


class Subtag(NamedTuple):
    """A sub-tag, such as ``noun``, ``B``, ``ablative``, or a feature, such as ``Case``, ``Abl``."""

    group: str
    code: str
    name: str

    @property
    def label(self) -> str:
        return self.name or f"{self.group}={self.code}"

    def spellings(self) -> list[str]:
        """What a pattern may call it."""
        names = [self.name, self.name.lower(), self.name.capitalize()] if self.name else []
        return [self.code, f"{self.group}={self.code}", f"{self.group}:{self.code}", *names]


def of_tag(tagset: Tagset, tag: str) -> list[Subtag]:
    """The sub-tags of a tag. A tag outside the tagset has none."""
    _main, subtags = tagset.parse(tag) or (tag, ())
    return [
        Subtag(group, code, tagset.subtags[group][code])
        for group, code in subtags
        if code != FILLER
    ]


def of_features(features: dict[str, str]) -> list[Subtag]:
    """The values of a word's features. ``Case=Acc,Dat`` gives two."""
    return [
        Subtag(feature, code, _ud_names(feature).get(code, ""))
        for feature, codes in features.items()
        for code in codes.split(",")
    ]


def defined(tagset: Tagset | None, features: Iterable[str]) -> list[Subtag]:
    """The sub-tags of the tagset and the usual values of these features, even if unused."""
    groups = [*(tagset.subtags.items() if tagset else ())]
    groups += [(feature, _ud_names(feature)) for feature in features]
    return [Subtag(group, *entry) for group, names in groups for entry in names.items()]


def nearest(typed: str, known: Sequence[Subtag]) -> list[str]:
    """The names and codes that contain the typed text, or are spelled like it."""
    by_lower_case = {text.lower(): text for subtag in known for text in (subtag.code, subtag.name)}
    typed = typed.lower()
    containing = [text for text in by_lower_case if len(typed) > 2 and typed in text]
    close = get_close_matches(typed, by_lower_case, MAX_SUGGESTIONS, cutoff=0.7)
    return [by_lower_case[text] for text in dict.fromkeys(containing + close)][:MAX_SUGGESTIONS]


def choices(known: Sequence[Subtag]) -> list[str]:
    labels = list(dict.fromkeys(subtag.label for subtag in known))
    return labels if len(labels) <= MAX_CHOICES else [*labels[:MAX_CHOICES], "…"]


def _ud_names(feature: str) -> dict[str, str]:
    """``Number[psor]`` has the values of ``Number``."""
    return UD_NAMES.get(feature.partition("[")[0], {})
