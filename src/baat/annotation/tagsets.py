"""Showing a tagset, checking tagged text against one, and drafting one from tagged text."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass

import click

from baat.corpus import Corpus, Tag, Tagset
from baat.corpus.tagsets.conformity import Conformity, conformity
from baat.corpus.tagsets.tagset import BUILT_IN
from baat.errors import notes
from baat.formats.arguments import CorpusLike, TagsetLike, items_of, tagged_files_of
from baat.formats.tagsets import read_tagset
from baat.reporting import Report, Result, Table, Text
from baat.reporting.blocks import Block
from baat.storage import PathLike


class BuiltInTagsets(Result):
    """The names and descriptions of the tagsets that come with baat."""

    def report(self) -> Report:
        descriptions = {name: Tagset.built_in(name).description for name in BUILT_IN}
        table = _definitions("Built-in tagsets", "tagset", descriptions.items())
        return Report(table.title, [table], descriptions, [table.header, *table.rows])

    def __repr__(self) -> str:
        return f"<Built-in tagsets: {', '.join(BUILT_IN)}>"


@dataclass(frozen=True, repr=False)
class TagsetDescription(Result):
    """A whole tagset explained, or some of its tags."""

    tagset: Tagset
    tags: Sequence[str] | None = None

    def report(self) -> Report:
        tagset, entries = self.tagset, self.tagset.entries(self.tags)
        meanings = [(code, _meaning(tag)) for code, tag in entries.items()]
        blocks: list[Block]
        if self.tags is None:
            blocks = [Text(self._summary()), _definitions("Tags", "tag", meanings)]
            for group, subtags in tagset.subtags.items():
                feats = tagset.subtag_feats.get(group, {})
                rows = [
                    (code, _meaning(Tag(about, feats=feats.get(code, ""))))
                    for code, about in subtags.items()
                ]
                blocks.append(_definitions(f"Sub-tags of {group}", "sub-tag", rows))
            data = tagset.state()
        else:
            blocks = [_definitions(tagset.name, "tag", meanings)]
            data = {
                code: asdict(tag) | {"parts": tagset.parts(code)} for code, tag in entries.items()
            }
        return Report(f"Tagset {tagset.name}", blocks, data, tagset.rows(self.tags))

    def __repr__(self) -> str:
        return f"<Description of the tagset {self.tagset.name}>"

    def _summary(self) -> str:
        tagset = self.tagset
        lines = [": ".join(filter(None, [tagset.name, tagset.description])), _size(tagset)]
        if tagset.levels:
            lines.append(f"Levels: {', '.join(tagset.levels)}.")
        if tagset.model_written:
            lines.append(f"Model-written mappings: {', '.join(tagset.model_written)}.")
        return "\n".join(lines)


def show_tagset(
    tagset: TagsetLike = None,
    tags: str | Sequence[str] = (),
    *,
    level: str | None = None,
    encoding: str | None = None,
) -> TagsetDescription | BuiltInTagsets:
    """List the tags of a tagset, or explain some of them.

    Args:
        tagset: A tagset, its file or its built-in name. Without it, those built in are listed.
        tags: One tag or several to explain. By default, all are listed.
        level: Show this coarser level of the tagset.
        encoding: As for baat.read.

    Returns:
        A result to print. To save the tagset as TOML, give its ``tagset`` to ``baat.write``.

    Example:
        >>> print(baat.show_tagset("mongolian", "NBS"))
        mongolian:
          NBS ...
    """
    if tagset is None:
        return BuiltInTagsets()
    found = _at_level(read_tagset(tagset, encoding), level)
    chosen = found.entries(found.resolve(tag) or tag for tag in items_of(tags))
    return TagsetDescription(found, list(chosen) or None)


def check_tagset(
    tagset: Tagset | PathLike,
    gold: CorpusLike,
    *,
    level: str | None = None,
    encoding: str | None = None,
) -> Conformity:
    """Find the tags in tagged text that a tagset does not have.

    Args:
        tagset: A tagset, its file or its built-in name.
        gold: Tagged text or its file, or a list of them.
        level: The text is tagged at this coarser level of the tagset.
        encoding: As for baat.read.

    Returns:
        A result whose ``faults`` give each wrong tag, its first place and the nearest valid tag.

    Example:
        >>> baat.check_tagset("upos", "gold.conllu").faults
        []
        >>> [fault.tag for fault in baat.check_tagset("upos", "wolof-tags.txt").faults]
        ['PWQ', 'ICF']
    """
    found = _at_level(read_tagset(tagset), level)
    return conformity(tagged_files_of(gold, encoding), found)


def infer_tagset(
    gold: CorpusLike, *, level: str | None = None, encoding: str | None = None
) -> Tagset:
    """Draft a tagset from the tags that tagged text uses.

    Args:
        gold: Tagged text or its file, or a list of them.
        level: The layer to describe, such as ``"upos"``. By default XPOS, if there is any.
        encoding: As for baat.read.

    Returns:
        A ``Tagset``. Save it with ``baat.write``, and then describe its tags in that file.

    Example:
        >>> tagset = baat.infer_tagset("wolof-tags.txt")
        >>> list(tagset)
        ['ICF', 'PWQ']
        >>> baat.write(tagset, "draft.toml")
    """
    tagset = Tagset.infer(Corpus.concatenate(tagged_files_of(gold, encoding)), level)
    notes.info("%s This is a draft: check it, and describe the tags.", _size(tagset))
    return tagset


class _Definitions(Table):
    """Terms with their meanings. In plain text, a long meaning is wrapped beside its term."""

    def text(self) -> str:
        formatter = click.HelpFormatter(max_width=120)
        with formatter.section(self.title):
            formatter.write_dl([(term, meaning) for term, meaning in self.rows] or [("", "")])
        return "\n".join(line.rstrip() for line in formatter.getvalue().splitlines())


def _definitions(title: str, term: str, rows: Iterable[tuple[str, str]]) -> Table:
    return _Definitions(title, [term, "description"], list(rows), labels=2)


def _at_level(tagset: Tagset, level: str | None) -> Tagset:
    return tagset.at_level(level) if level else tagset


def _meaning(tag: Tag) -> str:
    facts = [] if tag.open is None else ["open" if tag.open else "closed"]
    facts += [f"{level} {target}" for level, target in tag.levels.items()]
    if tag.feats:
        facts.append(tag.feats)
    if tag.takes:
        facts.append(f"takes {' '.join(tag.takes)}")
    if tag.reconstructed:
        facts.append(f"reconstructed: {tag.reconstructed}")
    meaning = ": ".join(filter(None, [tag.description, " | ".join(tag.examples)]))
    return f"{meaning} [{', '.join(facts)}]".strip() if facts else meaning


def _size(tagset: Tagset) -> str:
    if not tagset.subtags:
        return f"{len(tagset.tags):,} tags."
    combinations = sum(bool(tag.main) for tag in tagset.tags.values())
    subtags = sum(map(len, tagset.subtags.values()))
    listed = f", {combinations:,} listed combinations" if combinations else ""
    return f"{len(tagset.tags) - combinations:,} main tags, {subtags:,} sub-tag codes{listed}."
