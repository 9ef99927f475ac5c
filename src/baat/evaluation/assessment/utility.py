"""The mode ``utility``: how well predicted classes match gold tags, whatever their names are.

The measures are the usual ones for part-of-speech induction: many-to-one accuracy, one-to-one
accuracy with the optimal assignment, and V-measure (Rosenberg and Hirschberg 2007).
"""

from dataclasses import dataclass

import numpy as np

from baat.array_types import Array
from baat.corpus import Layer

SAME_TAGSET = 0.9
"""The tagsets count as the same if this proportion of words get a tag that the gold also has."""


@dataclass(frozen=True)
class Utility:
    """The scores of the predicted classes, each from 0 to 1."""

    words: int
    classes: int
    tags: int
    many_to_one: float
    """The accuracy if each class is mapped to its most frequent gold tag."""
    one_to_one: float
    """The highest accuracy if no two classes may be mapped to the same tag."""
    v_measure: float
    """The harmonic mean of homogeneity and completeness."""
    same_name: float | None
    """The ordinary accuracy, with no mapping. It is ``None`` if the tagsets differ."""


def contingency(predicted: Layer, gold: Layer) -> Array:
    """The contingency table, of shape (classes, gold tags). Words with no gold tag are left out."""
    shape = (len(predicted.values), len(gold.values))
    is_tagged = gold.where(bool)
    cells = np.ravel_multi_index((predicted.ids[is_tagged], gold.ids[is_tagged]), shape)
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)


def utility(predicted: Layer, gold: Layer) -> Utility:
    """Compare the predicted class of each word with its gold tag."""
    # SciPy is imported here because it is slow to load, and an ordinary score does not need it.
    from scipy.optimize import linear_sum_assignment
    from scipy.special import entr

    counts = contingency(predicted, gold)
    total = counts.sum()
    joint = counts / total
    class_probabilities, tag_probabilities = joint.sum(axis=1), joint.sum(axis=0)

    # V-measure equals 2 I(class; tag) / (H(class) + H(tag)).
    entropy_sum = entr(class_probabilities).sum() + entr(tag_probabilities).sum()
    mutual_information = entropy_sum - entr(joint).sum()

    class_names = Layer(predicted.values, np.arange(len(counts), dtype=np.int32))
    tag_of_same_name = class_names.index_in(gold.values)
    named_classes = np.flatnonzero(tag_of_same_name >= 0)
    accuracy = None
    if class_probabilities[named_classes].sum() >= SAME_TAGSET:
        accuracy = float(joint[named_classes, tag_of_same_name[named_classes]].sum())

    return Utility(
        words=int(total),
        classes=int(np.count_nonzero(class_probabilities)),
        tags=int(np.count_nonzero(tag_probabilities)),
        many_to_one=float(counts.max(axis=1).sum() / total),
        one_to_one=float(counts[linear_sum_assignment(counts, maximize=True)].sum() / total),
        v_measure=float(2 * mutual_information / entropy_sum) if entropy_sum else 1.0,
        same_name=accuracy,
    )
