"""Taggers without labels: tags are carried over from other translations of the Bible."""

from baat.projection.bootstrap import bootstrap, project
from baat.projection.pack import SourcePack
from baat.projection.projected import Projection
from baat.projection.source import Source

__all__ = ["Projection", "Source", "SourcePack", "bootstrap", "project"]
