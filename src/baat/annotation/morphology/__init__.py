"""Building a lexicon from affixes: declare them, review the stems found, generate the forms."""

from baat.annotation.morphology.affixes import Affix, Morphology
from baat.annotation.morphology.files import (
    MorphologyLike,
    example_affixes,
    morphology_of,
    read_morphology,
)
from baat.annotation.morphology.proposals import (
    Proposal,
    Proposals,
    accept,
    generate_forms,
    propose,
    propose_stems,
)
from baat.annotation.morphology.suggestions import Suggestion, Suggestions, suggest_affixes

__all__ = [
    "Affix",
    "Morphology",
    "MorphologyLike",
    "Proposal",
    "Proposals",
    "Suggestion",
    "Suggestions",
    "accept",
    "example_affixes",
    "generate_forms",
    "morphology_of",
    "propose",
    "propose_stems",
    "read_morphology",
    "suggest_affixes",
]
