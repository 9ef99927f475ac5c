"""Well-known taggers from the literature, to compare with the default CRF."""

from baat.tagging.classic.baseline import Baseline
from baat.tagging.classic.classifiers import MaxEnt, Svm
from baat.tagging.classic.hmm import Hmm, Tnt
from baat.tagging.classic.tree import Tree

__all__ = ["Baseline", "Hmm", "MaxEnt", "Svm", "Tnt", "Tree"]
