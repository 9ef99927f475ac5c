"""A model card, and how its facts are worded."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from baat.projection.pack import credit_line
from baat.reporting import Report, Result, Section
from baat.text.scripts import one_line

MOST_LISTED = 50
SHARES = ("accuracy", "interval", "many-to-one", "share", "span f1")
"""A figure whose name has one of these runs from 0 to 1."""

Facts = dict[str, Any]


@dataclass(frozen=True, repr=False)
class Card(Result):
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

    def report(self) -> Report:
        sections = self._sections()
        rows = [[section.title, item] for section in sections for item in section.items]
        return Report("Model card", sections, asdict(self), [["section", "item"], *rows])

    def text(self) -> str:
        return self.report().text()

    def markdown(self) -> str:
        return self.report().markdown()

    def __repr__(self) -> str:
        return f"<Card {one_line(self.file)}: {one_line(self.kind)}>"

    def _sections(self) -> list[Section]:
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
            Section(one_line(title), list(map(one_line, lines)), level=2 if number else 1)
            for number, (title, lines) in enumerate(sections)
            if lines or not number
        ]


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
