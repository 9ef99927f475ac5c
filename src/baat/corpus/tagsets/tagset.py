"""A tagset: its tags, what they mean, how they combine, and the coarser levels they map to."""

import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from importlib.resources import files
from itertools import chain, zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from baat.corpus.arrays import place_of as place_of
from baat.corpus.corpus import Corpus
from baat.corpus.previews import table_html, to_data_frame
from baat.corpus.tagsets import codes, inference, schema
from baat.corpus.tagsets.schema import EXAMPLES, FILLER, Flaw, TagsetDefinition
from baat.corpus.tagsets.schema import Tag as Tag
from baat.errors import InputError
from baat.messages import Message, Technical

if TYPE_CHECKING:
    from pandas import DataFrame

BUILT_IN = ("upos", "universal", "wolof", "wolof-detailed", "mongolian")


class Stray(NamedTuple):
    """A tag that a corpus has and its tagset does not."""

    tag: str
    words: int
    first: int
    """The index of the first word that has it."""


@dataclass(frozen=True, repr=False)
class Tagset(TagsetDefinition):
    """The listed ``tags``, and every main class among them followed by sub-tags that it takes."""

    @staticmethod
    @cache
    def built_in(name: str) -> "Tagset":
        text = (files("baat.corpus.tagsets") / f"{name}.toml").read_text(encoding="utf-8")
        return Tagset.from_state(tomllib.loads(text))

    @staticmethod
    def infer(corpus: Corpus, layer: str | None = None) -> "Tagset":
        """The tagset that a corpus uses in ``layer``: by default XPOS if it has any, else UPOS."""
        layer = layer or ("xpos" if corpus.has("xpos") else corpus.tag_layer)
        described = Tagset.built_in("upos").tags if layer == "upos" else {}
        return Tagset(**vars(inference.infer(corpus, layer, described)))

    @staticmethod
    def from_state(state: Mapping[str, Any]) -> "Tagset":
        """The reverse of ``state``. Raises ``ValueError`` if that makes no sense."""
        tagset = Tagset(**vars(schema.from_state(state)))
        _check_meaning(tagset)
        return tagset

    def state(self) -> dict[str, Any]:
        """JSON values, laid out as in a TOML file."""
        return schema.state_of(self)

    def __repr__(self) -> str:
        return f"<Tagset {self.name} of {len(self.tags):,} tags>"

    def _repr_html_(self) -> str:
        return table_html(f"Tagset {self.name} of {len(self.tags):,} tags", self.rows())

    def to_pandas(self) -> "DataFrame":
        """A row for each listed tag, with the columns of ``rows``."""
        return to_data_frame(self.rows())

    def rows(self, tags: Iterable[str] | None = None) -> list[list[str]]:
        """A header, and each tag with its description, examples, class and coarser levels."""
        entries = self.entries(tags)
        levels = list(dict.fromkeys(level for tag in entries.values() for level in tag.levels))
        rows = [["tag", "description", "examples", "class", *levels]]
        for code, tag in entries.items():
            word_class = {True: "open", False: "closed", None: ""}[tag.open]
            coarser = (tag.levels.get(level, "") for level in levels)
            rows.append([code, tag.description, ", ".join(tag.examples), word_class, *coarser])
        return rows

    def entries(self, tags: Iterable[str] | None = None) -> dict[str, Tag]:
        """What is known of these tags, or else of all that are listed."""
        if tags is not None:
            return {code: self[code] for code in tags}
        return {code: self[code] if tag.main else tag for code, tag in self.tags.items()}

    def __hash__(self) -> int:
        return hash((self.name, *sorted(self.tags)))

    def __contains__(self, tag: object) -> bool:
        return isinstance(tag, str) and self.parse(tag) is not None

    def __iter__(self) -> Iterator[str]:
        """The listed tags, without main classes that cannot stand alone."""
        return filter(self.__contains__, self.tags)

    def __getitem__(self, tag: str) -> Tag:
        """What is known of a tag. A combination takes from its main class whatever it lacks."""
        main, _ = self._parsed(tag)
        own, parent = self.tags.get(tag, Tag(main=main)), self.tags[main]
        is_open = parent.open if own.open is None else own.open
        levels = {**parent.levels, **own.levels}
        return replace(own, description=self.explain(tag), open=is_open, levels=levels)

    def parse(self, tag: str) -> tuple[str, codes.Subtags] | None:
        """The main class and the sub-tags, or ``None`` for a tag outside the tagset."""
        listed = self.tags.get(tag)
        if listed and not listed.takes and not listed.main:
            return tag, ()
        return self._split(tag, str, listed.main if listed else "")

    def parts(self, tag: str) -> tuple[str, ...]:
        """The main class, then each sub-tag with its group: ``("N", "noun:B", "noun:S")``.

        A tag outside the tagset is its own only part.
        """
        main, subtags = self.parse(tag) or (tag, ())
        return main, *(f"{group}:{code}" for group, code in subtags if code != FILLER)

    def explain(self, tag: str) -> str:
        """The tag in words. Parts that have no description appear as their codes."""
        main, subtags = self._parsed(tag)
        if tag in self.tags and (self.tags[tag].description or not subtags):
            return self.tags[tag].description
        words = [self.subtags[group][code] or code for group, code in subtags if code != FILLER]
        return " + ".join([self.tags[main].description or main, *words])

    def to_level(self, tag: str, level: str) -> str:
        if mapped := self._mapped(tag, level):
            return mapped
        raise InputError(
            Message(
                "the tagset {name} does not say what {tag} is at the level {level}.",
                name=self.name,
                tag=tag,
                level=level,
            )
        )

    def at_level(self, level: str) -> "Tagset":
        """The tagset of a coarser level."""
        members: dict[str, list[str]] = defaultdict(list)
        for tag in self:
            if mapped := self._mapped(tag, level):
                members[mapped].append(tag)
        if level in ("upos", "universal"):
            return Tagset.built_in(level)
        if level == "main":
            mains = {code: tag for code, tag in self.tags.items() if not tag.main}
            tags = {code: replace(tag, takes=()) for code, tag in mains.items()}
        else:
            tags = {code: self._merged(code, level, it) for code, it in members.items()}
        kept = {name for tag in tags.values() for name in tag.levels}
        return Tagset(
            f"{self.name} ({level})",
            tags,
            coarser={name: about for name, about in self.coarser.items() if name in kept},
            model_written=tuple(name for name in self.model_written if name in kept),
        )

    def resolve(self, typed: str) -> str | None:
        """The one tag meant, forgiving blanks, look-alike letters and case; otherwise ``None``."""
        if typed in self:
            return typed
        for fold in codes.latin, codes.loose:
            key = fold(typed)
            if listed := [tag for tag in self if fold(tag) == key]:
                return listed[0] if len(listed) == 1 else None
            if parsed := self._split(key, fold):
                return self.separator.join([parsed[0], *(code for _, code in parsed[1])])
        return None

    def nearest(self, tag: str) -> str:
        """The valid tag that is spelled most like this one."""
        tag = tag[: codes.MAX_LENGTH]
        if meant := self.resolve(tag):
            return meant
        pieces = {self.separator, *self._mains(), *chain(*self.subtags.values())}
        edits = {*codes.neighbours(codes.latin(tag), pieces)} if self.subtags else set()
        candidates = [*self, *sorted(filter(self.__contains__, edits))]
        return min(candidates, key=partial(codes.remoteness, tag))

    def advice(self, tag: str) -> Message:
        """What to tell someone who wrote this tag."""
        tag, nearest = tag[: codes.MAX_LENGTH], self.nearest(tag)
        if codes.latin(tag) == nearest and not tag.isascii():
            return Message(
                "Did you mean {nearest}? Retype it: some character only looks the same.",
                nearest=nearest,
            )
        if 2 * codes.remoteness(tag, nearest)[0] <= max(len(tag), len(nearest)):
            return Message("Did you mean {nearest}?", nearest=nearest)
        return Message("The nearest valid tag is {nearest}, but none is close.", nearest=nearest)

    def layer_in(self, corpus: Corpus) -> str:
        """The layer of a corpus that holds these tags, or is meant to."""

        def fit(name: str) -> tuple[bool, bool, bool]:
            valid = corpus.layer(name).where(self.__contains__).sum()
            return corpus.has(name), bool(2 * valid > corpus.size), name == self.layer

        return max("upos", "xpos", corpus.tag_layer, key=fit)

    def strays(self, corpus: Corpus, layer: str, *, empty: bool = False) -> list[Stray]:
        """The tags outside the tagset, in the order in which they first occur.

        With ``empty``, having no tag counts as one of them.
        """
        tags = corpus.layer(layer)
        words = np.flatnonzero(tags.where(lambda tag: (tag or empty) and tag not in self))
        _, starts, counts = np.unique(tags.ids[words], return_index=True, return_counts=True)
        found = sorted(zip(words[starts].tolist(), counts.tolist(), strict=True))
        return [Stray(tags[first], count, first) for first, count in found]

    def check(self, corpus: Corpus, layer: str | None = None) -> None:
        """Raise an ``InputError`` at the first tag outside the tagset."""
        if strays := self.strays(corpus, layer or self.layer_in(corpus)):
            message = self.refusal(strays[0].tag)
            if (words := sum(stray.words for stray in strays)) > 1:
                message += Technical(
                    "{count:,} words have such tags; `baat.check_tagset` lists them.",
                    elsewhere=Message("{count:,} words have such tags.", count=words),
                    count=words,
                )
            raise InputError(message, *place_of(corpus, strays[0].first))

    def refusal(self, tag: str) -> Message:
        """Says that the tag is not one of these, and which one may have been meant."""
        message = Message(
            "{tag!r} is not in the tagset {tagset}.", tag=tag[: codes.MAX_LENGTH], tagset=self.name
        )
        return message + self.advice(tag)

    def _parsed(self, tag: str) -> tuple[str, codes.Subtags]:
        if parsed := self.parse(tag):
            return parsed
        raise InputError(self.refusal(tag))

    def _mapped(self, tag: str, level: str) -> str | None:
        if level not in self.levels:
            message = Message(
                "the tagset {tagset} has no level {level!r}.", tagset=self.name, level=level
            )
            choices = Message("It has: {choices}.", choices=self.levels)
            raise InputError(message + (choices if self.levels else Message("It has no levels.")))
        if level == "main":
            return self._parsed(tag)[0]
        known = {"upos": tag} if self.layer == "upos" else {}
        known |= self[tag].levels
        if level == "universal" and level not in known and "upos" in known:
            return Tagset.built_in("upos").tags[known["upos"]].levels[level]
        return known.get(level)

    def _merged(self, code: str, level: str, members: list[str]) -> Tag:
        """A tag of a coarser level. It keeps the mappings on which its members agree."""
        entries = [self[tag] for tag in members]
        examples = filter(None, chain(*zip_longest(*(it.examples for it in entries))))
        return Tag(
            self.coarser.get(level, {}).get(code, ""),
            tuple(dict.fromkeys(examples))[:EXAMPLES],
            max((it.open for it in entries if it.open is not None), default=None),
            {
                name: target
                for name, target in entries[0].levels.items()
                if name != level and all(it.levels.get(name) == target for it in entries)
            },
        )

    def _mains(self) -> list[str]:
        return [code for code, tag in self.tags.items() if tag.takes]

    @cached_property
    def _spellings(self) -> dict[Callable[[str], str], dict[str, dict[str, str]]]:
        """By fold and group, the codes by their spelling. The main classes are the group ``""``."""
        groups = {"": self._mains(), **self.subtags}
        folds: list[Callable[[str], str]] = [str, codes.latin, codes.loose]
        return {
            fold: {name: codes.spellings(group, fold) for name, group in groups.items()}
            for fold in folds
        }

    def _split(
        self, text: str, fold: Callable[[str], str], only: str = ""
    ) -> tuple[str, codes.Subtags] | None:
        groups = self._spellings[fold]
        for spelling, main in groups[""].items():
            if text.startswith(spelling) and only in ("", main):
                rest, slots = text[len(spelling) :], self.tags[main].takes
                if (subtags := codes.split(rest, slots, groups, fold(self.separator))) is not None:
                    return main, subtags
        return None


def _check_meaning(tagset: Tagset) -> None:
    """The checks of a tagset file that need tags to be parsed. ``schema`` checks its layout."""
    for code, tag in tagset.tags.items():
        for name, target in tag.levels.items():
            if name in ("upos", "universal") and target not in (known := Tagset.built_in(name)):
                raise Flaw(known.refusal(target), "tags", code, name)
    for code, tag in tagset.tags.items():
        if tag.main and (tag.takes or code not in tagset):
            message = Message(
                "{code} is not the main class {main} with sub-tags that it takes.",
                code=code,
                main=tag.main,
            )
            raise Flaw(message, "tags", code, "main")
    if not any(tagset):
        raise Flaw("there are no tags in here.")
