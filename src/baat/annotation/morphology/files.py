"""Reading and writing declared affixes: as TOML, or as a table with an affix on each row."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from importlib.resources import as_file, files
from pathlib import Path
from typing import Any

from baat.annotation.morphology.affixes import Affix, Morphology
from baat.corpus import Tagset
from baat.corpus.tagsets.examples import example_words
from baat.formats import tables
from baat.formats.arguments import TagsetLike, tagset_of
from baat.formats.lexicons.categories import categories_in, tag_of
from baat.formats.lexicons.table import TAG_HEADINGS
from baat.formats.tables.writing import unescape_formula
from baat.formats.tagsets import parse_toml
from baat.messages import Message, Technical
from baat.storage import InputFile, PathLike
from baat.tagging.equivalents import accepting_upos, nearest_class, tags_by_upos, upos_among
from baat.text import fold

MorphologyLike = Morphology | PathLike

EXAMPLES = files("baat.annotation.morphology") / "examples"
_COLUMNS = {
    "affix": ["affixes", "affixe", "form", "forme"],
    "tag": TAG_HEADINGS,
    "stem": ["stem tag", "radical", "base"],
    "harmony": ["harmonie", "vowels", "voyelles"],
    "vowel": ["deciding vowel", "voyelle"],
    "beside": ["after", "before", "après", "avant"],
    "not_beside": ["not after", "not before", "pas après", "pas avant"],
    "meaning": ["gloss", "description", "sens"],
}
_DECIDING_VOWEL = {"": "nearest", "nearest": "nearest", "first": "first", "last": "last"}
_DECIDING_VOWEL |= {"proche": "nearest", "première": "first", "dernière": "last"}


def read_morphology(
    path: PathLike, tagset: TagsetLike = None, encoding: str | None = None
) -> Morphology:
    """The affixes in a file, or in an example that comes with baat, such as ``wolof``."""
    example = EXAMPLES / f"{str(path).lower()}.toml"
    if str(path).isalpha() and example.is_file() and not Path(path).is_file():
        with as_file(example) as example_path:
            return read_morphology(example_path, tagset)
    file, scheme = InputFile.at(path, encoding), tagset_of(tagset)
    scheme = scheme and accepting_upos(scheme)
    if file.suffix == ".toml" or (not tables.is_workbook(file) and "[[affix" in file.preview()):
        morphology = _from_toml(file, scheme)
    else:
        morphology = _from_table(file, scheme)
    if not morphology.affixes:
        raise file.error("this declares no affixes.")
    return morphology_of(morphology, tagset)


def morphology_of(
    given: MorphologyLike, tagset: TagsetLike = None, encoding: str | None = None
) -> Morphology:
    """Declared affixes, or those in the file at a path. Any UPOS is converted to the tagset."""
    if not isinstance(given, Morphology):
        return read_morphology(given, tagset, encoding)
    scheme = tagset_of(tagset)
    return _in_tagset(given, scheme) if scheme else given


def _in_tagset(morphology: Morphology, tagset: Tagset) -> Morphology:
    """Replace each UPOS by its tags whose examples have the affix, or else by its default tag."""
    used = (tag for affix in morphology.affixes for tag in (*affix.tags, *affix.stem))
    universal = upos_among(used, tagset)
    members = tags_by_upos(tagset)

    def converted(tags: tuple[str, ...], affix: Affix | None = None) -> tuple[str, ...]:
        result = []
        for tag in tags:
            own = members.get(nearest_class(tag, list(members)) or "", [])
            # A closed class beside an open one, such as the modal verbs, gets no new words.
            own = [other for other in own if tagset[other].open] or own
            marked = [other for other in own if affix and _has_example(tagset, other, affix)]
            result += (marked or own[:1]) if tag in universal else [tag]
        return tuple(dict.fromkeys(result))

    affixes = [
        replace(affix, tags=converted(affix.tags, affix), stem=converted(affix.stem))
        for affix in morphology.affixes
    ]
    return replace(morphology, affixes=tuple(affix for affix in affixes if affix.tags))


def _has_example(tagset: Tagset, tag: str, affix: Affix) -> bool:
    """Whether one of the tag's examples has the affix."""
    alone = Morphology((replace(affix, harmony=(), beside=(), not_beside=()),))
    return any(any(alone.analyses(word)) for word in fold(example_words(tagset, tag)))


def example_affixes() -> str:
    """A file of Wolof affixes, to copy and change for another language.

    Returns:
        The text of the file, in TOML.

    Example:
        >>> "[[affixes]]" in baat.example_affixes()
        True
    """
    return (EXAMPLES / "wolof.toml").read_text(encoding="utf-8")


def to_toml(morphology: Morphology) -> str:
    """The text of a file that declares these affixes. Its harmony classes are numbered."""
    classes = [morphology.vowels, *(affix.harmony for affix in morphology.affixes)]
    names = {vowels: f"class{n}" for n, vowels in enumerate(dict.fromkeys(filter(None, classes)))}
    sections: list[tuple[str, dict[str, Any]]] = [
        ("[harmony]", {name: vowels for vowels, name in names.items()})
    ]
    for affix in morphology.affixes:
        values = vars(affix) | {"harmony": names.get(affix.harmony)}
        named = {"affix": values.pop("form"), "tag": values.pop("tags")}
        sections.append(("[[affixes]]", named | values))
    lines = []
    for title, table in sections:
        cells = {
            key: json.dumps(value, ensure_ascii=False) for key, value in table.items() if value
        }
        lines += [title, *(f"{key} = {cell}" for key, cell in cells.items()), ""]
    return "\n".join(lines)


def _from_toml(file: InputFile, tagset: Tagset | None) -> Morphology:
    def as_cells(table: Any, what: str | Message) -> dict[str, str]:
        """A TOML table, with each value as the text that a spreadsheet's cell would have."""
        if not isinstance(table, dict):
            advice = Technical("`baat.example_affixes` shows one.")
            raise file.error(Message("{what} must be a table.", what=what) + advice)
        lists = {key: _as_list(value) for key, value in table.items()}
        for key, values in lists.items():
            if not all(isinstance(value, str) for value in values):
                raise file.error(
                    Message("in {what}, {key} must be text in quotation marks.", what=what, key=key)
                )
        return {key: " ".join(values) for key, values in lists.items()}

    state = parse_toml(file)
    harmony = as_cells(state.pop("harmony", {}), "harmony")
    classes = harmony | as_cells(state.pop("letters", {}), "letters")
    rows = [as_cells(table, Message("each affix")) for table in _as_list(state.pop("affixes", []))]
    shared = as_cells(state, Message("the file"))
    unknown_keys = [key for row in rows for key in row if key not in _COLUMNS]
    unknown_keys += sorted(shared.keys() - {"vowel", "description"})
    if unknown_keys:
        raise file.error(
            Message(
                "{key!r} is not a setting. An affix has: {choices}.",
                key=unknown_keys[0],
                choices=_COLUMNS,
            )
        )
    affixes = []
    for row in rows:
        if set(row.get("harmony", "").split()) - set(harmony) and harmony:
            raise file.error(
                Message(
                    "{name!r} is not among the harmony classes: {choices}.",
                    name=row["harmony"],
                    choices=harmony,
                )
            )
        affixes += _affixes(file, None, shared | row, classes, tagset)
    return Morphology(tuple(affixes), _letters(" ".join(harmony.values()), {}))


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _from_table(file: InputFile, tagset: Tagset | None) -> Morphology:
    find = partial(tables.find_header, names=_COLUMNS, required=["affix", "tag"])
    rows = tables.rows(file, find)
    header = find(rows)
    if not header:
        raise file.error("a table of affixes needs a first row with the columns affix and tag.")
    affixes = []
    for row in rows[header.row_index + 1 :]:
        cells = {
            name: unescape_formula(row.cell(column)) for name, column in header.columns.items()
        }
        # A row without a tag is a suggested affix that the user did not accept.
        if cells["tag"] and row.cells != rows[header.row_index].cells:
            affixes += _affixes(file, row.line, cells, {}, tagset)
    return Morphology(tuple(affixes))


def _affixes(
    file: InputFile,
    line: int | None,
    cells: Mapping[str, str],
    classes: Mapping[str, str],
    tagset: Tagset | None,
) -> list[Affix]:
    """The affixes of one row, which may list several forms."""

    def tags(column: str) -> tuple[str, ...]:
        scheme = tagset or Tagset.built_in("upos")
        names = categories_in(cells.get(column, ""), scheme)
        if not tagset:
            return tuple(name if name.isupper() else tag_of(name, scheme) or name for name in names)
        for name in names:
            if not tag_of(name, tagset):
                raise file.error(tagset.unknown_tag_message(name), line)
        return tuple(tag_of(name, tagset) or "" for name in names)

    forms = _letters(cells.get("affix", "").replace("–", "-"), {})
    for form in forms or [""]:
        if form.startswith("-") == form.endswith("-"):
            advice = Message(
                "Write a suffix as -oon and a prefix as ma-. In a spreadsheet, type '-oon."
            )
            raise file.error(Message("{form!r} is not an affix.", form=form[:40]) + advice, line)
    if not tags("tag"):
        raise file.error(Message("the affix {affix} has no tag.", affix=forms[0]), line)
    if not (vowel := _DECIDING_VOWEL.get(cells.get("vowel", "").lower())):
        raise file.error("the vowel that decides is the first, the last or the nearest.", line)
    harmony, beside, not_beside = (
        _letters(cells.get(column, ""), classes) for column in ("harmony", "beside", "not_beside")
    )
    stem, meaning = tags("stem") or tags("tag"), cells.get("meaning", "")
    return [
        Affix(form, tags("tag"), stem, harmony, vowel, beside, not_beside, meaning)
        for form in forms
    ]


def _letters(cell: str, classes: Mapping[str, str]) -> tuple[str, ...]:
    """The folded items in a cell. The name of a class stands for all its letters."""
    expanded = " ".join(classes.get(item, item) for item in cell.split())
    return tuple(fold(re.findall(r"[^\s,;/]+", expanded)))
