"""From one tagset to another: renamed and merged tags, and a proposed mapping through UPOS."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from baat.corpus.arrays import UPOS
from baat.corpus.tagsets.tagset import Tagset
from baat.errors import InputError
from baat.messages import Message


class Row(NamedTuple):
    """One row of a tagset's table, after a person has edited it."""

    was: str
    """The code that it had. It is empty for a new tag."""
    tag: str
    changes: Mapping[str, Any] = {}
    """New values for keys of the tag's TOML table, such as ``upos``. An empty one is left out."""


def edited(old: Tagset, rows: Sequence[Row]) -> tuple[Tagset, dict[str, str]]:
    """The tagset that has these rows, and the new code of each listed tag that it keeps.

    Tags that get the same code are merged. A combination follows its main class. What a row does
    not change, such as sub-tags and levels, is kept.

    >>> tagset, codes = edited(Tagset.built_in("upos"), [Row("NOUN", "N"), Row("PROPN", "N")])
    >>> list(tagset), tagset["N"].upos, codes
    (['N'], 'NOUN', {'NOUN': 'N', 'PROPN': 'N'})
    """
    state = old.state()
    typed = {row.was: row.tag for row in rows if row.was in old.tags}
    codes = {was: renamed(old, was, typed) for was in typed}
    chosen: dict[str, Row] = {}
    for row in rows:
        code = codes.get(row.was, row.tag)
        is_repeated = code in chosen and not (row.was in codes and chosen[code].was in codes)
        if is_repeated or len(code.split()) != 1:
            raise InputError(Message("{tag!r} is there twice, or has a space in it.", tag=code))
        if code not in chosen or row.was == code:  # A merge keeps the tag that had this code.
            chosen[code] = row
    tags = {}
    for code, row in chosen.items():
        entry = state.get("tags", {}).get(row.was, {}) | dict(row.changes)
        main = entry.pop("main", "")
        follows_main = main in codes and row.tag == row.was
        if follows_main and old.tags[chosen[codes[main]].was].takes == old.tags[main].takes:
            entry["main"] = codes[main]
        tags[code] = {key: value for key, value in entry.items() if value != ""}
    if not tags.keys() <= set(UPOS):
        # A tagger that gives UPOS can go on making suggestions only if each tag names its UPOS.
        for code, row in chosen.items():
            if (upos := row.was or code) in UPOS and (old.layer == "upos" or not row.was):
                tags[code].setdefault("upos", upos)
    return Tagset.from_state(state | {"tags": tags}), codes


def renamed(old: Tagset, tag: str, codes: Mapping[str, str]) -> str:
    """The new code of a tag. A combination that has none of its own follows its main class."""
    if codes.get(tag, tag) != tag:
        return codes[tag]
    main, _subtags = old.parse(tag) or (tag, ())
    return codes.get(main, main) + tag.removeprefix(main)


def upos_of(tagset: Tagset, tag: str) -> str | None:
    if tag not in tagset:
        return None
    return tag if tagset.layer == "upos" else tagset[tag].upos


def proposed(old: Tagset, tag: str, new: Tagset) -> str:
    """The tag of ``new`` with the same code, or else its first with the same UPOS. May be empty."""
    if tag in new:
        return tag
    upos = upos_of(old, tag)
    return next((other for other in new if upos and upos_of(new, other) == upos), "")
