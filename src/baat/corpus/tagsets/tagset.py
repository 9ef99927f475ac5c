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

from baat.corpus.arrays import file_and_line
from baat.corpus.corpus import Corpus
from baat.corpus.previews import table_html, to_data_frame
from baat.corpus.tagsets import codes, inference, schema
from baat.corpus.tagsets.schema import EXAMPLES, FILLER, Tag, TagsetDefinition, TagsetError
from baat.errors import InputError
from baat.messages import Message, Technical

if TYPE_CHECKING:
    from pandas import DataFrame

BUILT_IN = ("upos", "universal", "wolof", "wolof-detailed", "mongolian")


class UnknownTag(NamedTuple):
    """A tag that a corpus has and its tagset does not."""

    tag: str
    words: int
    """How many words have it."""
    first: int
    """The index of the first word that has it."""


@dataclass(frozen=True, repr=False)
class Tagset(TagsetDefinition):
    """A set of valid tags.

    A tag is valid if it is listed in ``tags``, or if it is a listed main class followed by sub-tags
    which that class takes. So a tagset need not list every combination.
    """

    @staticmethod
    @cache
    def built_in(name: str) -> "Tagset":
        """One of the tagsets that come with baat. ``BUILT_IN`` lists their names."""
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
        """The reverse of ``state``. Raises ``ValueError`` if the values are not a valid tagset."""
        tagset = Tagset(**vars(schema.from_state(state)))
        _check_meaning(tagset)
        return tagset

    def state(self) -> dict[str, Any]:
        """The tagset as JSON values, laid out as in a TOML file."""
        return schema.state_of(self)

    def __repr__(self) -> str:
        return f"<Tagset {self.name} of {len(self.tags):,} tags>"

    def _repr_html_(self) -> str:
        return table_html(f"Tagset {self.name} of {len(self.tags):,} tags", self.rows())

    def to_pandas(self) -> "DataFrame":
        """A row for each listed tag, with the columns of ``rows``."""
        return to_data_frame(self.rows())

    def rows(self, tags: Iterable[str] | None = None) -> list[list[str]]:
        """A header, and each tag with its description, examples, class, levels and features."""
        entries = self.entries(tags)
        levels = list(dict.fromkeys(level for tag in entries.values() for level in tag.levels))
        rows = [["tag", "description", "examples", "class", *levels]]
        for code, tag in entries.items():
            word_class = {True: "open", False: "closed", None: ""}[tag.open]
            coarser = (tag.levels.get(level, "") for level in levels)
            rows.append([code, tag.description, ", ".join(tag.examples), word_class, *coarser])
        feats = [self.feats(code) if code in self else tag.feats for code, tag in entries.items()]
        if any(feats):
            rows = [[*row, cell] for row, cell in zip(rows, ["feats", *feats], strict=True)]
        return rows

    def entries(self, tags: Iterable[str] | None = None) -> dict[str, Tag]:
        """The entries of these tags. By default, those of all the listed tags."""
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
        """The entry of a tag. A combination inherits what it lacks from its main class."""
        main, _ = self._parse_or_raise(tag)
        entry = self.tags.get(tag, Tag(main=main))
        parent = self.tags[main]
        is_open = parent.open if entry.open is None else entry.open
        levels = {**parent.levels, **entry.levels}
        return replace(
            entry, description=self.explain(tag), open=is_open, levels=levels, feats=self.feats(tag)
        )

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
        main, subtags = self._parse_or_raise(tag)
        if tag in self.tags and (self.tags[tag].description or not subtags):
            return self.tags[tag].description
        words = [self.subtags[group][code] or code for group, code in subtags if code != FILLER]
        return " + ".join([self.tags[main].description or main, *words])

    def feats(self, tag: str) -> str:
        """The features that a tag and its sub-tags stand for, as CoNLL-U writes them.

        If two parts give the same feature, the later one counts.

        >>> Tagset.built_in("mongolian").feats("NPB")
        'Case=Abl|Number=Plur'
        """
        main, subtags = self._parse_or_raise(tag)
        parts = [self.tags[main].feats]
        parts += [self.subtag_feats.get(group, {}).get(code, "") for group, code in subtags]
        parts.append(self.tags.get(tag, Tag()).feats)
        features = (feature for part in parts if part for feature in part.split("|"))
        by_name = {feature.partition("=")[0].lower(): feature for feature in features}
        return "|".join(by_name[name] for name in sorted(by_name))

    def to_level(self, tag: str, level: str) -> str:
        """Map a tag to a coarser level. Raises ``InputError`` if the tagset has no such mapping."""
        if mapped := self.tag_at_level(tag, level):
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
            if mapped := self.tag_at_level(tag, level):
                members[mapped].append(tag)
        if level in ("upos", "universal"):
            return Tagset.built_in(level)
        if level == "main":
            main_classes = {code: tag for code, tag in self.tags.items() if not tag.main}
            tags = {code: replace(tag, takes=()) for code, tag in main_classes.items()}
        else:
            tags = {code: self._coarser_tag(code, level, group) for code, group in members.items()}
        remaining_levels = {name for tag in tags.values() for name in tag.levels}
        return Tagset(
            f"{self.name} ({level})",
            tags,
            coarser={
                name: descriptions
                for name, descriptions in self.coarser.items()
                if name in remaining_levels
            },
            model_written=tuple(name for name in self.model_written if name in remaining_levels),
        )

    def resolve(self, typed: str) -> str | None:
        """The tag that a user typed, ignoring spaces, look-alike letters and case if necessary.

        Returns ``None`` if the text matches no tag, or several.
        """
        if typed in self:
            return typed
        for fold in codes.latin, codes.fold_tag:
            key = fold(typed)
            if listed := [tag for tag in self if fold(tag) == key]:
                return listed[0] if len(listed) == 1 else None
            if parsed := self._split(key, fold):
                main, subtags = parsed
                return self.separator.join([main, *(code for _, code in subtags)])
        return None

    def nearest(self, tag: str) -> str:
        """The valid tag that is spelled most like this one."""
        tag = tag[: codes.MAX_LENGTH]
        if resolved := self.resolve(tag):
            return resolved
        candidates = list(self)
        if self.subtags:
            # There are too many combinations to list, so we try those that are one edit away.
            pieces = {self.separator, *self._main_classes(), *chain(*self.subtags.values())}
            edits = set(codes.single_edits(codes.latin(tag), pieces))
            candidates += sorted(edit for edit in edits if edit in self)
        return min(candidates, key=partial(codes.dissimilarity, tag))

    def advice(self, tag: str) -> Message:
        """A sentence that suggests the valid tag which is nearest to this invalid one."""
        tag = tag[: codes.MAX_LENGTH]
        nearest = self.nearest(tag)
        if codes.latin(tag) == nearest and not tag.isascii():
            return Message(
                "Did you mean {nearest}? Retype it: some character only looks the same.",
                nearest=nearest,
            )
        edits = codes.dissimilarity(tag, nearest)[0]
        if 2 * edits <= max(len(tag), len(nearest)):
            return Message("Did you mean {nearest}?", nearest=nearest)
        return Message("The nearest valid tag is {nearest}, but none is close.", nearest=nearest)

    def layer_in(self, corpus: Corpus) -> str:
        """The name of the layer of a corpus that should hold the tags of this tagset.

        We prefer a layer that has any tags, then one in which most words have a valid tag, and then
        the tagset's usual column.
        """

        def preference(name: str) -> tuple[bool, bool, bool]:
            valid = corpus.layer(name).where(lambda tag: tag in self).sum()
            tagged = corpus.layer(name).where(bool).sum()
            return corpus.has(name), bool(2 * valid > tagged), name == self.layer

        return max("upos", "xpos", corpus.tag_layer, key=preference)

    def unknown_tags(self, corpus: Corpus, layer: str, *, empty: bool = False) -> list[UnknownTag]:
        """The tags outside the tagset, in the order in which they first occur.

        With ``empty``, having no tag counts as one of them.
        """
        tags = corpus.layer(layer)
        words = np.flatnonzero(tags.where(lambda tag: (tag or empty) and tag not in self))
        _, starts, counts = np.unique(tags.ids[words], return_index=True, return_counts=True)
        occurrences = sorted(zip(words[starts].tolist(), counts.tolist(), strict=True))
        return [UnknownTag(tags[first], count, first) for first, count in occurrences]

    def check(self, corpus: Corpus, layer: str | None = None) -> None:
        """Raise an ``InputError`` at the first tag outside the tagset."""
        if unknown_tags := self.unknown_tags(corpus, layer or self.layer_in(corpus)):
            message = self.unknown_tag_message(unknown_tags[0].tag)
            words = sum(tag.words for tag in unknown_tags)
            if words > 1:
                message += Technical(
                    "{count:,} words have such tags; `baat.check_tagset` lists them.",
                    elsewhere=Message("{count:,} words have such tags.", count=words),
                    count=words,
                )
            raise InputError(message, *file_and_line(corpus, unknown_tags[0].first))

    def unknown_tag_message(self, tag: str) -> Message:
        """The error message for a tag that is not in the tagset, with a suggestion."""
        message = Message(
            "{tag!r} is not in the tagset {tagset}.", tag=tag[: codes.MAX_LENGTH], tagset=self.name
        )
        return message + self.advice(tag)

    def _parse_or_raise(self, tag: str) -> tuple[str, codes.Subtags]:
        if parsed := self.parse(tag):
            return parsed
        raise InputError(self.unknown_tag_message(tag))

    def tag_at_level(self, tag: str, level: str) -> str | None:
        """The tag at a coarser level, or ``None`` if the tagset does not map this tag."""
        if level not in self.levels:
            message = Message(
                "the tagset {tagset} has no level {level!r}.", tagset=self.name, level=level
            )
            choices = Message("It has: {choices}.", choices=self.levels)
            raise InputError(message + (choices if self.levels else Message("It has no levels.")))
        if level == "main":
            return self._parse_or_raise(tag)[0]
        targets = {"upos": tag} if self.layer == "upos" else {}
        targets |= self[tag].levels
        if level == "universal" and level not in targets and "upos" in targets:
            return Tagset.built_in("upos").tags[targets["upos"]].levels[level]
        return targets.get(level)

    def _coarser_tag(self, code: str, level: str, members: list[str]) -> Tag:
        """The entry for a tag of a coarser level. ``members`` are the tags that map to it."""
        entries = [self[tag] for tag in members]
        # Take one example from each member in turn, so that they are all represented.
        rounds = zip_longest(*(entry.examples for entry in entries))
        examples = filter(None, chain.from_iterable(rounds))
        openness = [entry.open for entry in entries if entry.open is not None]
        shared_levels = {
            name: target
            for name, target in entries[0].levels.items()
            if name != level and all(entry.levels.get(name) == target for entry in entries)
        }
        return Tag(
            description=self.coarser.get(level, {}).get(code, ""),
            examples=tuple(dict.fromkeys(examples))[:EXAMPLES],
            open=any(openness) if openness else None,
            levels=shared_levels,
        )

    def _main_classes(self) -> list[str]:
        return [code for code, tag in self.tags.items() if tag.takes]

    @cached_property
    def _spellings(self) -> dict[Callable[[str], str], dict[str, dict[str, str]]]:
        """For each way of folding and each group of sub-tags, its ``codes.spellings``.

        The main classes are the group "". The fold ``str`` leaves a spelling as it is.
        """
        groups = {"": self._main_classes(), **self.subtags}
        folds: list[Callable[[str], str]] = [str, codes.latin, codes.fold_tag]
        return {
            fold: {name: codes.spellings(group, fold) for name, group in groups.items()}
            for fold in folds
        }

    def _split(
        self, text: str, fold: Callable[[str], str], required_main: str = ""
    ) -> tuple[str, codes.Subtags] | None:
        """Split a tag into a main class and sub-tags. ``text`` must already be folded."""
        groups = self._spellings[fold]
        for spelling, main in groups[""].items():
            if text.startswith(spelling) and required_main in ("", main):
                rest = text[len(spelling) :]
                subtags = codes.split(rest, self.tags[main].takes, groups, fold(self.separator))
                if subtags is not None:
                    return main, subtags
        return None


def _check_meaning(tagset: Tagset) -> None:
    """The checks of a tagset file that need tags to be parsed. ``schema`` checks its layout."""
    for code, tag in tagset.tags.items():
        for name, target in tag.levels.items():
            if name in ("upos", "universal") and target not in Tagset.built_in(name):
                raise TagsetError(
                    Tagset.built_in(name).unknown_tag_message(target), "tags", code, name
                )
    for code, tag in tagset.tags.items():
        if tag.main and (tag.takes or code not in tagset):
            message = Message(
                "{code} is not the main class {main} with sub-tags that it takes.",
                code=code,
                main=tag.main,
            )
            raise TagsetError(message, "tags", code, "main")
    if not any(tagset):
        raise TagsetError("there are no tags in here.")
