"""The tagging methods: the name of each, where its code is, and what it can do.

To add a method, write a subclass of ``Tagger`` in a new module, and add a line to ``METHODS``.
This module imports no method and no NumPy, so that ``baat --help`` can read it quickly.
"""

from dataclasses import dataclass, replace
from pkgutil import resolve_name
from typing import Any

from baat.errors import InputError
from baat.messages import Message


@dataclass(frozen=True)
class Method:
    """A tagging method and its capabilities.

    Other code checks these capabilities, and never the name or the class of a method.
    """

    code: str | type
    """The subclass of ``Tagger``, or where to find it: ``module:name`` in ``baat.tagging``."""
    needs_gold: bool = True
    """Whether it needs tagged text.

    If not, it learns from a lexicon and raw text, and its ``code`` is a function such as
    ``weak_supervision.graph``.
    """
    uses_raw_text: bool = False
    """It learns from raw text as well."""
    uses_aligned_tags: bool = False
    """It can learn from the tags of the aligned words in a translation."""
    uses_features: bool = False
    """Its constructor takes feature templates, as ``features``."""
    builds_on_tagger: bool = False
    """Its constructor takes another tagger, as ``start``."""
    learns_all_columns: bool = False
    """Unless a level is named, it learns UPOS, XPOS and FEATS together, not only the main tags."""
    needs_torch: bool = False
    """Training needs PyTorch, and takes minutes rather than seconds."""

    def load(self) -> Any:
        """Import the method's code."""
        if isinstance(self.code, str):
            return resolve_name(f"baat.tagging.{self.code}")
        return self.code


_CRF_CAPABILITIES = {
    "uses_raw_text": True,
    "uses_aligned_tags": True,
    "uses_features": True,
    "builds_on_tagger": True,
    "learns_all_columns": True,
}

METHODS = {
    "crf": Method("crf.tagger:Crf", **_CRF_CAPABILITIES),
    "baseline": Method("classic.baseline:Baseline"),
    "svm": Method("classic.classifiers:Svm", uses_aligned_tags=True, uses_features=True),
    "maxent": Method("classic.classifiers:MaxEnt", uses_aligned_tags=True, uses_features=True),
    "hmm": Method("classic.hmm:Hmm", uses_aligned_tags=True),
    "tnt": Method("classic.hmm:Tnt", uses_aligned_tags=True),
    "tree": Method("classic.tree:Tree", uses_aligned_tags=True),
    "neural": Method("neural.tagger:Neural", needs_torch=True, **_CRF_CAPABILITIES),
    "graph": Method("weak_supervision:graph", needs_gold=False, uses_raw_text=True),
    "hmm2": Method("weak_supervision:hmm2", needs_gold=False, uses_raw_text=True),
    "minimised": Method("weak_supervision:minimised", needs_gold=False, uses_raw_text=True),
}
"""All methods, by name. The first that needs gold is the default with gold, and the first that
needs none is the default without it.
"""


WRAPPERS = {"mapped": Method("mapping:Mapped"), "tagless": Method("tagless:Tagless")}
"""Taggers that only carry other models. They are saved and loaded, but nobody chooses them."""


def method_names(**capabilities: bool) -> tuple[str, ...]:
    """The names of the methods that have, or lack, these capabilities.

    >>> method_names(needs_gold=False)
    ('graph', 'hmm2', 'minimised')
    """
    return tuple(
        name
        for name, method in METHODS.items()
        if all(getattr(method, capability) == wanted for capability, wanted in capabilities.items())
    )


QUICK_METHODS = method_names(needs_gold=True, needs_torch=False)
"""Those of baat's own methods that train on gold in seconds, with no optional library."""
WITHOUT_GOLD = method_names(needs_gold=False)
"""The methods that learn from a lexicon and raw text."""


def method_named(name: str) -> Method:
    """Look up a method by the name that a user gave, in upper or lower case."""
    if name.lower() not in METHODS:
        raise InputError(
            Message(
                "there is no method {method!r}. Choose from: {choices}.",
                method=name,
                choices=method_names(needs_gold=True),
            )
        )
    return METHODS[name.lower()]


def register(name: str, tagger: type, parent: str | None, **capabilities: bool) -> None:
    """Add a user's subclass of ``Tagger`` to ``METHODS``.

    It inherits the capabilities of the method ``parent``, and ``capabilities`` overrides them.
    """
    registered = (METHODS | WRAPPERS).get(name)
    location = f"{tagger.__module__}:{tagger.__qualname__}"
    if registered and f"baat.tagging.{registered.code}" == location:
        return  # One of baat's own methods, which is being imported.
    inherited = METHODS[parent] if parent else Method(tagger)
    METHODS[name] = replace(inherited, code=tagger, **capabilities)
