"""The source pack: the tagged languages that come with baat."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from baat.projection.glosses import GlossIndex
from baat.projection.source import Source
from baat.storage import PathLike, container
from baat.storage.container import State
from baat.tagging import Tagger

SHIPPED = Path(__file__).with_name("sources.baat")
LICENCE = "CC BY-SA 4.0"


@dataclass(frozen=True, eq=False)
class SourcePack:
    sources: Sequence[Source]
    glosses: Mapping[str, GlossIndex]
    """For some of the sources, by name: the words in each of its verses."""
    credits: Sequence[Mapping[str, str]]
    taggers: Mapping[str, State] = field(default_factory=dict)
    """For the same sources, the states of their taggers."""

    @classmethod
    def load(cls, path: PathLike = SHIPPED) -> "SourcePack":
        with container.opened(path, "source pack") as state:
            return cls(
                [Source.from_state(source) for source in state["sources"]],
                {name: GlossIndex.from_state(index) for name, index in state["glosses"].items()},
                state["credits"],
                state.get("taggers", {}),
            )

    def acknowledgement(self, names: Collection[str]) -> dict[str, Any]:
        """What the provenance of a model must say if it learned from these sources."""
        if not any(source.name in names for source in self.sources):
            return {}
        return {"source licence": LICENCE, "credits": credits_of(names, self.credits)}

    def tagger(self, name: str) -> Tagger:
        tagger = Tagger.from_state(self.taggers[name])
        tagger.provenance = {"made by": "sources build"} | self.acknowledgement([name])
        return tagger

    def save(self, path: PathLike) -> None:
        state = {
            "licence": LICENCE,
            "credits": self.credits,
            "sources": [source.state() for source in self.sources],
            "glosses": {name: index.state() for name, index in self.glosses.items()},
            "taggers": self.taggers,
        }
        container.save(path, "source pack", state, tight=True)


def credits_of(
    names: Collection[str], credits: Sequence[Mapping[str, str]]
) -> list[Mapping[str, str]]:
    return [it for it in credits if Path(it["file"]).name.partition(".")[0] in names]
