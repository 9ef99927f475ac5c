"""Mapping one tagset to another, after a user has renamed or merged tags or chosen a new set."""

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


def apply_edits(old: Tagset, rows: Sequence[Row]) -> tuple[Tagset, dict[str, str]]:
    """Apply a user's edits. Return the new tagset, and the new code of each old tag that is kept.

    Tags that get the same code are merged. If a main class is renamed, so are its combinations with
    sub-tags. Whatever a row does not change, such as sub-tags and levels, is kept.

    >>> tagset, codes = apply_edits(Tagset.built_in("upos"), [Row("NOUN", "N"), Row("PROPN", "N")])
    >>> list(tagset), tagset["N"].upos, codes
    (['N'], 'NOUN', {'NOUN': 'N', 'PROPN': 'N'})
    """
    state = old.state()
    typed_codes = {row.was: row.tag for row in rows if row.was in old.tags}
    codes = {was: renamed(old, was, typed_codes) for was in typed_codes}
    rows_by_code = _rows_by_code(rows, codes)
    tags = {}
    for code, row in rows_by_code.items():
        entry = state.get("tags", {}).get(row.was, {}) | dict(row.changes)
        main = entry.pop("main", "")
        if main in codes and row.tag == row.was:
            # After a merge, the main class may take other sub-tags than it did before.
            new_main = rows_by_code[codes[main]].was
            if old.tags[new_main].takes == old.tags[main].takes:
                entry["main"] = codes[main]
        tags[code] = {key: value for key, value in entry.items() if value != ""}
    if not tags.keys() <= set(UPOS):
        # A tagger that gives UPOS can go on making suggestions only if each tag names its UPOS.
        for code, row in rows_by_code.items():
            upos = row.was or code
            if upos in UPOS and (old.layer == "upos" or not row.was):
                tags[code].setdefault("upos", upos)
    return Tagset.from_state(state | {"tags": tags}), codes


def _rows_by_code(rows: Sequence[Row], codes: Mapping[str, str]) -> dict[str, Row]:
    """The row that defines each new code. ``codes`` gives the new code of each old tag."""
    rows_by_code: dict[str, Row] = {}
    for row in rows:
        code = codes.get(row.was, row.tag)
        earlier = rows_by_code.get(code)
        # Two old tags with one code are a merge. Any other repeated code is a mistake.
        is_repeated = earlier is not None and not (row.was in codes and earlier.was in codes)
        if is_repeated or len(code.split()) != 1:
            raise InputError(Message("{tag!r} is there twice, or has a space in it.", tag=code))
        if earlier is None or row.was == code:  # A merge keeps the tag that had this code.
            rows_by_code[code] = row
    return rows_by_code


def renamed(old: Tagset, tag: str, codes: Mapping[str, str]) -> str:
    """The new code of a tag. If only its main class was renamed, its sub-tags are kept."""
    if codes.get(tag, tag) != tag:
        return codes[tag]
    main, _subtags = old.parse(tag) or (tag, ())
    return codes.get(main, main) + tag.removeprefix(main)


def upos_of(tagset: Tagset, tag: str) -> str | None:
    """The UPOS tag that corresponds to a tag, or ``None`` if the tagset does not say."""
    if tag not in tagset:
        return None
    return tag if tagset.layer == "upos" else tagset[tag].upos


def propose_tag(old: Tagset, tag: str, new: Tagset) -> str:
    """Propose a tag of ``new`` to replace a tag of ``old``, or return "" if none fits.

    This is the tag with the same code, or else the first one that has the same UPOS.
    """
    if tag in new:
        return tag
    upos = upos_of(old, tag)
    return next((other for other in new if upos and upos_of(new, other) == upos), "")
