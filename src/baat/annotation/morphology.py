"""Morphology for pre-annotation: declare affixes, review the stems found, generate their forms."""

from baat.annotation.morphology_files import read_morphology
from baat.annotation.morphology_proposals import (
    Proposal,
    accept,
    propose,
    read_refusals,
    write_proposals,
)
from baat.annotation.morphology_rules import Affix, Morphology

__all__ = [
    "Affix",
    "Morphology",
    "Proposal",
    "accept",
    "propose",
    "read_morphology",
    "read_refusals",
    "write_proposals",
]
