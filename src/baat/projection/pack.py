"""The source pack: a file with the tagged New Testaments of the source languages."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from baat.errors import InputError
from baat.messages import Technical
from baat.projection.gloss_bible import GlossBible
from baat.projection.source import Source
from baat.reporting import Report, Result, Table, Text
from baat.storage import PathLike, container
from baat.storage.container import State
from baat.tagging import Tagger

SHIPPED = Path(__file__).with_name("sources.baat")
LICENCE = "CC BY-SA 4.0"
NOTICE = f"""\
baat's source pack is under {LICENCE}: https://creativecommons.org/licenses/by-sa/4.0/
It is adapted from the works below. Taggers were trained on the treebanks and run on the Bibles.
The pack keeps tag probabilities and word numbers. Its only text is the English and French Bibles.
Each line gives a file, where it came from, its licence, and its title or authors."""


@dataclass(frozen=True, eq=False)
class SourcePack:
    """The source languages that vote in annotation projection, with their credits."""

    sources: Sequence[Source]
    glosses: Mapping[str, GlossBible]
    """The text of the sources that words are glossed in, by name."""
    credits: Sequence[Mapping[str, str]]
    """The origin and the licence of each file that the pack was built from."""
    taggers: Mapping[str, State] = field(default_factory=dict)
    """For the same sources, the states of their taggers."""

    @classmethod
    def load(cls, path: PathLike = SHIPPED) -> "SourcePack":
        with container.opened(path, "source pack") as state:
            sources = [Source.from_state(source) for source in state["sources"]]
            glosses = {
                name: GlossBible.from_state(bible, name, sources)
                for name, bible in state.get("gloss bibles", {}).items()
            }
            # Earlier releases kept no text in a pack, so that of the built-in pack is used.
            if missing := [name for name in state.get("glosses", ()) if name not in glosses]:
                built_in = cls.load().glosses
                glosses |= {name: built_in[name] for name in missing}
            return cls(sources, glosses, state["credits"], state.get("taggers", {}))

    def acknowledgement(self, names: Collection[str]) -> dict[str, Any]:
        """Return the licence and credits for a model that learned from these sources."""
        if not any(source.name in names for source in self.sources):
            return {}
        return {"source licence": LICENCE, "credits": credits_of(names, self.credits)}

    def tagger(self, name: str) -> Tagger:
        """Return the pack's tagger for a language, with its credits."""
        tagger = Tagger.from_state(self.taggers[name])
        tagger.provenance = {"made by": "sources build"} | self.acknowledgement([name])
        return tagger

    def save(self, path: PathLike) -> None:
        state = {
            "licence": LICENCE,
            "credits": self.credits,
            "sources": [source.state() for source in self.sources],
            "glosses": list(self.glosses),
            "gloss bibles": {
                name: bible.with_pivots(self.sources).state()
                for name, bible in self.glosses.items()
                if bible.source in self.sources
            },
            "taggers": self.taggers,
        }
        container.save(path, "source pack", state, tight=True)


@dataclass(frozen=True, repr=False)
class SourceList(Result):
    """A result that lists either the languages of a source pack or their credits."""

    pack: SourcePack
    shows_credits: bool = False

    def report(self) -> Report:
        title = f"Source pack, {LICENCE}"
        header = ("source", "verses", "words", "weight")
        rows = [
            (source.name, len(source.verses), len(source.readings), source.weight)
            for source in self.pack.sources
        ]
        sources = [dict(zip(header, row, strict=True)) for row in rows]
        data = {"licence": LICENCE, "sources": sources, "credits": self.pack.credits}
        if self.shows_credits:
            blocks = [Text(NOTICE), Text("\n".join(map(credit_line, self.pack.credits)))]
            columns = ("file", "repository", "licence", "credit")
            credits = [[credit[name] for name in columns] for credit in self.pack.credits]
            return Report(title, blocks, data, [columns, *credits])
        table = Table(title, header, [[str(value) for value in row] for row in rows])
        return Report(title, [table], data, [header, *rows])

    def __repr__(self) -> str:
        return f"<SourceList: {' '.join(source.name for source in self.pack.sources)}>"


def list_sources(*, pack: PathLike | None = None, credits: bool = False) -> SourceList:
    """List the languages that vote in ``baat.bootstrap``.

    Args:
        pack: A source pack to list in place of baat's own.
        credits: Whether to show the origin and licence of each source, and not its size.

    Returns:
        A result with a row for each language, or for each credit.

    Example:
        >>> print(baat.list_sources())
        Source pack, CC BY-SA 4.0
        source  verses  words  weight
        ...
    """
    return SourceList(SourcePack.load(pack or SHIPPED), credits)


def source_tagger(language: str) -> Tagger:
    """The English or French tagger that comes with baat.

    Args:
        language: ``"eng"`` or ``"fra"``.

    Returns:
        A tagger that gives UPOS.

    Example:
        >>> [word.tag for word in baat.source_tagger("fra").tag("Le chat dort.")[0]]
        ['DET', 'NOUN', ...]
    """
    pack = SourcePack.load()
    if language.lower() not in pack.taggers:
        raise InputError(
            Technical(
                "baat has no tagger for {language!r}. Choose from: {choices}.",
                language=language,
                choices=pack.taggers,
            )
        )
    return pack.tagger(language.lower())


def credit_line(credit: Mapping[str, str]) -> str:
    """Format one credit as a line of text."""
    return "{file}: {repository}. {licence}. {credit}".format(**credit)


def credits_of(
    names: Collection[str], credits: Sequence[Mapping[str, str]]
) -> list[Mapping[str, str]]:
    """Return the credits of the files that belong to these source languages."""
    return [credit for credit in credits if Path(credit["file"]).name.partition(".")[0] in names]
