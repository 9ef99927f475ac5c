"""The class ``Card``, and the formatting of the facts on a model card."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from baat.projection.pack import credit_line
from baat.reporting import Report, Result, Section
from baat.text.scripts import one_line

MAX_LISTED = 50
"""The most items of a list that a card shows."""
PERCENTAGE_NAMES = ("accuracy", "interval", "many-to-one", "share", "span f1")
"""A number whose name contains one of these is a proportion, and is shown as a percentage."""

Facts = dict[str, Any]


@dataclass(frozen=True, repr=False)
class Card(Result):
    """A model card: what a model is, how it was made, its licence and its scores."""

    file: str
    kind: str
    facts: Facts
    """The model's properties by name, such as its method and its training data."""
    terms: str
    """A paragraph that explains the licence, and says what is not known about it."""
    licence: str | None = None
    ancestors: Sequence[Facts] = ()
    """The models that it builds on, the nearest first."""
    credits: Sequence[Mapping[str, str]] = ()
    stored_scores: Facts = field(default_factory=dict)
    """The scores that were measured or estimated when the model was made."""
    scores: Sequence[Facts] = ()
    """The model's scores on each gold file that was given to ``describe``."""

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
        scores = [f"Stored in the model: {line}" for line in _format_facts(self.stored_scores)]
        scores += ["; ".join(_format_facts(score)) for score in self.scores]
        sections = [
            (f"{self.file}: {self.kind}", _format_facts(self.facts)),
            ("Builds on", ["; ".join(_format_facts(facts)) for facts in self.ancestors]),
            ("Scores", scores),
            ("Licence", [self.terms]),
            ("Credits", list(map(credit_line, self.credits))),
        ]
        result = []
        for index, (title, lines) in enumerate(sections):
            is_first = index == 0
            if lines or is_first:
                # The file may be untrusted, so ``one_line`` removes terminal control characters.
                items = list(map(one_line, lines))
                result.append(Section(one_line(title), items, level=1 if is_first else 2))
        return result


def _format_facts(facts: Facts) -> list[str]:
    return [f"{name}: {_format_value(name, value)}" for name, value in facts.items()]


def _format_value(name: str, value: Any) -> str:
    """A fact's value as text. Its ``name`` decides how numbers are written."""
    if isinstance(value, dict):
        items = [f"{key} {_format_value(f'{name} {key}', item)}" for key, item in value.items()]
        return ", ".join(items)
    if isinstance(value, list | tuple):
        is_range = len(value) == 2 and all(isinstance(item, float) for item in value)
        separator = " to " if is_range else ", "
        text = separator.join(_format_value(name, item) for item in value[:MAX_LISTED])
        if len(value) > MAX_LISTED:
            text += f" and {len(value) - MAX_LISTED:,} more"
        return text
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        is_proportion = value <= 1 and any(word in name for word in PERCENTAGE_NAMES)
        return f"{value:.1%}" if is_proportion else f"{value:.3g}"
    if isinstance(value, int) and name != "seed":
        return f"{value:,}"
    return str(value)
