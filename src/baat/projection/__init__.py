"""Annotation projection: a tagger is trained on tags projected from tagged translations.

Start reading at ``bootstrap``. It matches the verses (``matching``), aligns their words and
collects the votes of the source languages (``votes``), turns the votes into tag probabilities
(``labels``), and trains a CRF on them (``projected``).
"""

from baat.projection.bootstrap import bootstrap, project
from baat.projection.pack import SourcePack
from baat.projection.projected import Projection
from baat.projection.source import Source

__all__ = ["Projection", "Source", "SourcePack", "bootstrap", "project"]
