"""Morphology for pre-annotation: declare affixes, review the stems found, generate their forms."""

from baat.annotation.morphology.files import example, read_morphology
from baat.annotation.morphology.proposals import (
    Proposal,
    accept,
    propose,
    read_refusals,
    write_proposals,
)
from baat.annotation.morphology.rules import Affix, Morphology
from baat.annotation.morphology.suggestions import Suggestion, suggest_affixes

__all__ = [
    "Affix",
    "Morphology",
    "Proposal",
    "Suggestion",
    "accept",
    "example",
    "propose",
    "read_morphology",
    "read_refusals",
    "suggest_affixes",
    "write_proposals",
]
