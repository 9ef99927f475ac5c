"""A model card, in plain text, Markdown and JSON."""

import json
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from baat.reporting.tables import markdown_text
from baat.text.scripts import one_line

MOST_LISTED = 50
SHARES = ("accuracy", "interval", "many-to-one", "share")
"""A figure whose name has one of these runs from 0 to 1."""
_WRAPPER = textwrap.TextWrapper(80, "  ", "    ", break_long_words=False, break_on_hyphens=False)

Facts = dict[str, Any]


@dataclass(frozen=True, repr=False)
class Card:
    file: str
    kind: str
    facts: Facts
    terms: str
    """In words, what its licence is and what is not known of it."""
    licence: str | None = None
    ancestors: Sequence[Facts] = ()
    """The models that it builds on, the nearest first."""
    credits: Sequence[Mapping[str, str]] = ()
    stored_scores: Facts = field(default_factory=dict)
    """What its maker measured or estimated."""
    scores: Sequence[Facts] = ()
    """On each gold file given."""

    def to_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False, indent=2)

    def text(self) -> str:
        parts = []
        for title, lines in self._sections():
            wrapped = map(_WRAPPER.fill, lines)
            parts.append("\n".join([title, *wrapped]))
        return "\n\n".join(parts)

    def markdown(self) -> str:
        parts = []
        for number, (title, lines) in enumerate(self._sections()):
            parts.append(f"{'##' if number else '#'} {markdown_text(title)}")
            parts.append("\n".join(f"- {markdown_text(line)}" for line in lines))
        return "\n\n".join(parts)

    __repr__ = text
    _repr_markdown_ = markdown

    def _sections(self) -> list[tuple[str, list[str]]]:
        scores = [f"Stored in the model: {line}" for line in _lines(self.stored_scores)]
        scores += ["; ".join(_lines(score)) for score in self.scores]
        sections = [
            (f"{self.file}: {self.kind}", _lines(self.facts)),
            ("Builds on", ["; ".join(_lines(facts)) for facts in self.ancestors]),
            ("Scores", scores),
            ("Licence", [self.terms]),
            ("Credits", list(map(credit_line, self.credits))),
        ]
        # A model may come from a stranger, and must not steer the terminal.
        return [
            (one_line(title), list(map(one_line, lines)))
            for number, (title, lines) in enumerate(sections)
            if lines or not number
        ]


def credit_line(credit: Mapping[str, str]) -> str:
    return "{file}: {repository}. {licence}. {credit}".format(**credit)


def _lines(facts: Facts) -> list[str]:
    return [f"{name}: {_spelled(name, value)}" for name, value in facts.items()]


def _spelled(name: str, value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} {_spelled(f'{name} {key}', it)}" for key, it in value.items())
    if isinstance(value, list | tuple):
        is_range = len(value) == 2 and all(isinstance(it, float) for it in value)
        listed = (" to " if is_range else ", ").join(_spelled(name, v) for v in value[:MOST_LISTED])
        return listed + f" and {len(value) - MOST_LISTED:,} more" * (len(value) > MOST_LISTED)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        is_share = value <= 1 and any(word in name for word in SHARES)
        return f"{value:.1%}" if is_share else f"{value:.3g}"
    return f"{value:,}" if isinstance(value, int) and name != "seed" else str(value)
