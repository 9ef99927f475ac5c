"""Feature templates: which properties of which words a tagger looks at.

A template is fully defined by its name. ``suffix2[-1]`` is the last two letters of the word before.
``word[0]+usual[1]`` is the word itself together with the most frequent tag of the next word.
The modules ``spelling``, ``type_statistics`` and ``relatives`` explain the properties. Each model
saves the names of its templates, so changing ``DEFAULT`` does not affect a stored model.

The *released* templates are those of baat's first model format. The module ``released`` lists them.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from baat.array_types import Array
from baat.errors import InputError
from baat.messages import Message
from baat.tagging.features import relatives, released, spelling
from baat.tagging.features.type_statistics import STATISTICS

DEFAULT = """
    word[0] plain[0] exact[0] shape[0] initial[0] kind[0] length[0]
    marked_prefix2[0] marked_suffix1[0] marked_suffix2[0]
    prefix1[0] prefix2[0] prefix3[0] prefix4[0] prefix5[0]
    suffix1[0] suffix2[0] suffix3[0] suffix4[0] suffix5[0]
    trigram0[0] trigram1[0] trigram2[0] trigram3[0] trigram4[0] trigram5[0]
    trigram6[0] trigram7[0] trigram8[0] trigram9[0]
    casing[0] ambiguity[0]
    head_length[0] head_rest[0] head_tags[0] head_affix[0] head_other_affix[0]
    tail_length[0] tail_rest[0] tail_tags[0]
    word[-1] shape[-1] prefix2[-1] suffix2[-1] ambiguity[-1]
    word[1] shape[1] prefix2[1] suffix2[1] ambiguity[1] usual[1]
    word[-2] word[2] usual[2]
    word[-1]+word[0] word[0]+word[1] word[-1]+word[1]
    word[0]+usual[-1] word[0]+usual[1]
    initial[-1]+initial[0]+initial[1]
"""
"""The templates of a new tagger. You can add a template anywhere in this list."""

WINDOW = (0, -1, 1, -2, 2)
"""The positions that a template can look at. A position's index here is called its slot."""

FeatureNames = str | Iterable[str] | None
"""Names of templates, in a list or with spaces or commas between them. ``default`` stands for all
of ``DEFAULT``, and so does None."""

_PART = re.compile(r"(\w+)(?:\[([-+]?[0-9]{1,9})\])?")
_IDENTIFYING = ("word", "plain", "exact", "ambiguity")
"""The properties that are useful only for a word that occurred in training."""


class Part(NamedTuple):
    """A property, and the position of the word that it is read from."""

    name: str
    position: int


@dataclass(frozen=True)
class Template:
    """A feature template: one property of one word, or a conjunction of several."""

    parts: tuple[Part, ...]

    @classmethod
    def parse(cls, name: str) -> "Template":
        """Parse the name of a template. A part without a position gets the position 0.

        >>> Template.parse("word[-1]+suffix3").name
        'word[-1]+suffix3[0]'
        """
        # A plus sign inside brackets belongs to the position.
        return cls(tuple(_parse_part(text, name) for text in re.split(r"(?<!\[)\+", name)))

    @property
    def name(self) -> str:
        return "+".join(f"{part.name}[{part.position}]" for part in self.parts)

    @property
    def salt(self) -> int:
        """The starting value of the hashes of its features. It depends only on the name."""
        if self.name in released.SALTS:
            return released.SALTS[self.name]
        digest = blake2b(self.name.encode(), digest_size=7).digest()
        return int.from_bytes(digest, "little") | 1 << 56  # Larger than any released salt.

    @property
    def is_lexical(self) -> bool:
        """Whether it depends on the identity of the word, so that word dropout must hide it."""
        return any(part.position == 0 and part.name in _IDENTIFYING for part in self.parts)


class Templates:
    """The templates of one model, in the order of the columns of its feature ids.

    Templates with one part come first, grouped by slot. They are computed once for each word type.
    Conjunctions follow, and are computed for each word of the text.
    """

    def __init__(self, names: FeatureNames = None) -> None:
        templates = dict.fromkeys(map(Template.parse, _expand_names(names)))
        if not templates:
            raise InputError("give at least one feature template.")
        self.simple = sorted(
            (template for template in templates if len(template.parts) == 1),
            key=lambda template: WINDOW.index(template.parts[0].position),
        )
        self.conjunctions = [template for template in templates if len(template.parts) > 1]
        self.all = [*self.simple, *self.conjunctions]
        self.names = tuple(template.name for template in self.all)

    @classmethod
    def from_state(cls, names: Iterable[str] | None) -> "Templates":
        """Restore a model's templates. A model that lists none has the released ones."""
        try:
            return cls(released.SALTS if names is None else names)
        except UnknownTemplateError as error:
            raise InputError(
                Message(
                    "this model needs the feature {name}, which this baat does not have. "
                    "Use the baat that made the model, or a newer one.",
                    name=error.template,
                )
            ) from None

    @property
    def are_released(self) -> bool:
        """Whether these are the templates that baat assumed before models listed their own."""
        return set(self.names) == released.SALTS.keys()

    def columns(self, names: Iterable[str]) -> list[int]:
        """Return the column of the feature ids that each of these templates has."""
        return [self.names.index(name) for name in names]

    @cached_property
    def properties(self) -> tuple[str, ...]:
        """The names of the columns of the table of property values.

        A property of relatives or one computed in Python is included only if a template uses it.
        """
        used = (part.name for template in self.all for part in template.parts)
        return tuple(dict.fromkeys([*spelling.COMPILED, *STATISTICS, *used]))

    @cached_property
    def lexical(self) -> Array:
        """For each template, whether it is lexical (see ``Template.is_lexical``)."""
        return np.array([template.is_lexical for template in self.all])

    @cached_property
    def slots(self) -> Array:
        """The slot of each simple template."""
        return np.ascontiguousarray(self.simple_table[:, 2])

    def columns_at(self, slot: int) -> range:
        """The columns of the simple templates that look at this slot."""
        return range(*np.searchsorted(self.slots, [slot, slot + 1]))

    @cached_property
    def simple_table(self) -> Array:
        return self._table(self.simple)

    @cached_property
    def conjunction_table(self) -> Array:
        return self._table(self.conjunctions)

    def _table(self, templates: list[Template]) -> Array:
        """Encode templates as an array of integers, for the kernels.

        Each row has the salt, then the property column and the slot of each part. Shorter rows are
        padded with -1.
        """
        most_parts = max((len(template.parts) for template in templates), default=1)
        table = np.full((len(templates), 1 + 2 * most_parts), -1, np.int64)
        for row, template in zip(table, templates, strict=True):
            numbers = [template.salt]
            for part in template.parts:
                numbers += [self.properties.index(part.name), WINDOW.index(part.position)]
            row[: len(numbers)] = numbers
        return table


class UnknownTemplateError(InputError):
    """The name of a template is malformed, or has an unknown property or position."""

    def __init__(self, template: str, reason: Message) -> None:
        super().__init__(Message("there is no feature {name!r}.", name=template) + reason)
        self.template = template


def _expand_names(features: FeatureNames) -> list[str]:
    """Split the names into a list, and expand the name ``default``."""
    if features is None:
        features = "default"
    text = features if isinstance(features, str) else " ".join(features)
    names = []
    for name in text.replace(",", " ").split():
        names += DEFAULT.split() if name == "default" else [name]
    return names


def _parse_part(text: str, template: str) -> Part:
    """Parse one part of a template, such as ``suffix3[-1]``."""
    match = _PART.fullmatch(text)
    if not match:
        advice = Message("Write features like these: suffix3[0], word[-1]+shape[0].")
        raise UnknownTemplateError(template, advice)
    part = Part(match[1], int(match[2] or 0))
    known = [*spelling.COMPILED, *STATISTICS, *relatives.PROPERTIES, *spelling.PROPERTIES]
    if part.name not in known:
        close = get_close_matches(part.name, known, n=1)
        guess = Message("Did you mean {name}?", name=close[0]) if close else None
        choices = Message("The properties of a word are: {choices}.", choices=known)
        raise UnknownTemplateError(template, guess + choices if guess else choices)
    if part.position not in WINDOW:
        advice = Message(
            "Positions go from {first} to {last}.", first=min(WINDOW), last=max(WINDOW)
        )
        raise UnknownTemplateError(template, advice)
    return part
