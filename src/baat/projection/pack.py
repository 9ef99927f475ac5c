"""The source pack: the tagged languages that come with baat."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from baat.projection.glosses import GlossIndex
from baat.projection.source import Source
from baat.storage import PathLike, container

SHIPPED = Path(__file__).with_name("sources.baat")
LICENCE = "CC BY-SA 4.0"


@dataclass(frozen=True, eq=False)
class SourcePack:
    sources: Sequence[Source]
    glosses: Mapping[str, GlossIndex]
    """For some of the sources, by name: the words in each of its verses."""
    credits: Sequence[Mapping[str, str]]

    @classmethod
    def load(cls, path: PathLike = SHIPPED) -> "SourcePack":
        with container.opened(path, "source pack") as state:
            return cls(
                [Source.from_state(source) for source in state["sources"]],
                {name: GlossIndex.from_state(index) for name, index in state["glosses"].items()},
                state["credits"],
            )

    def save(self, path: PathLike) -> None:
        state = {
            "licence": LICENCE,
            "credits": self.credits,
            "sources": [source.state() for source in self.sources],
            "glosses": {name: index.state() for name, index in self.glosses.items()},
        }
        container.save(path, "source pack", state, tight=True)
