"""``Dataset``: a corpus that is ready to share, with its statistics and its files."""

import json
import secrets
import shutil
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from baat.collection import licences
from baat.corpus import Tagset
from baat.errors import InputError
from baat.formats.folders import CONLLU_FOLDER, JSON_FOLDER, MANIFEST
from baat.formats.tagsets import to_toml
from baat.reporting import Report, Result, Text
from baat.sharing.publishing import card
from baat.sharing.publishing.credits import Credit
from baat.sharing.publishing.examples import Example, to_conllu
from baat.storage import move

_SPLIT_NAMES = {"train": "train", "dev": "validation", "test": "test"}
"""The names that Hugging Face's training scripts expect."""


@dataclass(frozen=True, repr=False)
class Dataset(Result):
    """A published corpus. ``summary`` has its licence, credits and statistics."""

    name: str
    languages: Sequence[str]
    splits: Mapping[str, Sequence[Example]]
    """The examples of each split that has any."""
    licence: str
    credits: Sequence[str]
    texts: Sequence[Credit]
    left_out: Mapping[str, int]
    """How many examples were left out, for each reason."""
    reviewed: bool
    permission: bool
    remarks: Sequence[str]
    tagset: Tagset | None = None

    def __repr__(self) -> str:
        return f"<Dataset of {sum(map(len, self.splits.values())):,} examples>"

    @cached_property
    def summary(self) -> dict[str, Any]:
        """All that is known about the data set, as plain values. The card is made from this."""
        statistics = {
            _SPLIT_NAMES[split]: self._statistics(examples)
            for split, examples in self.splits.items()
        }
        return {
            "name": self.name,
            "kind": "parallel" if self._is_parallel else "tagged",
            "languages": list(self.languages),
            "licence": self.licence,
            "credits": list(self.credits),
            "texts": [text._asdict() for text in self.texts],
            "reviewed": self.reviewed,
            "permission": self.permission,
            "remarks": list(self.remarks),
            "columns": self._columns,
            "splits": statistics,
            "tagset": self._tagset_summary(statistics),
            "left_out": dict(self.left_out),
        }

    def report(self) -> Report:
        rows = card.size_rows(self.summary)
        lines = [f"Licence: {self.licence}.", *card.provenance(self.summary)]
        blocks = [card.table(self.name, rows), Text("\n".join(lines))]
        return Report(self.name, blocks, self.summary, rows)  # type: ignore[arg-type]

    def files(self) -> Iterator[tuple[str, Iterable[str]]]:
        """Yield the path of each file in the folder, and its text in pieces."""
        yield "README.md", [card.data_card(self.summary)]
        yield "LICENSE.txt", [self._licence_notice()]
        yield MANIFEST, [json.dumps(self.summary, ensure_ascii=False, indent=1), "\n"]
        if self.tagset:
            yield card.TAGSET_FILE, [to_toml(self.tagset)]
        for split, examples in self.splits.items():
            yield f"{JSON_FOLDER}/{_SPLIT_NAMES[split]}.jsonl", map(self._json_line, examples)
            if not self._is_parallel:
                yield f"{CONLLU_FOLDER}/{_SPLIT_NAMES[split]}.conllu", to_conllu(examples)

    def save(self, folder: Path) -> None:
        """Write the files into a new or empty folder. After an error, none of them is there."""
        check_new_folder(folder)
        folder.mkdir(parents=True, exist_ok=True)
        # On Windows, files from a folder of ``tempfile`` stay readable only by their owner.
        temporary = folder / f".baat-{secrets.token_hex(4)}"
        temporary.mkdir()
        try:
            for name, pieces in self.files():
                path = temporary / name
                path.parent.mkdir(exist_ok=True)
                with path.open("w", encoding="utf-8", newline="\n") as file:
                    file.writelines(pieces)
            check_new_folder(folder)
            for path in list(temporary.iterdir()):
                move(path, folder / path.name)
        finally:
            shutil.rmtree(temporary, ignore_errors=True)

    def write_zip(self, stream: IO[bytes]) -> None:
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, pieces in self.files():
                archive.writestr(name, "".join(pieces))

    @cached_property
    def _is_parallel(self) -> bool:
        return next(iter(self.splits.values()))[0].corpus is None

    @cached_property
    def _columns(self) -> dict[str, str]:
        """The type of each column that has a value in any row: string, list or translation."""
        types: dict[type, str] = {str: "string", list: "list", dict: "translation"}
        columns: dict[str, str] = {}
        for examples in self.splits.values():
            for example in examples:
                for name, value in example.columns.items():
                    if name not in columns and any(value):
                        columns[name] = types[type(value)]
        return columns

    def _json_line(self, example: Example) -> str:
        """Every line has every column, because ``datasets`` needs the same columns in all files."""
        blanks = [""] * len(example.columns.get("tokens", ()))
        row = {
            name: example.columns.get(name, blanks if kind == "list" else "")
            for name, kind in self._columns.items()
        }
        return json.dumps(row, ensure_ascii=False) + "\n"

    def _statistics(self, examples: Sequence[Example]) -> dict[str, Any]:
        def count(values: Iterable[Sequence[str]]) -> Counter[str]:
            return Counter(value for sentence in values for value in sentence if value)

        if self._is_parallel:
            words = {
                code: count(row.columns["translation"][code].split() for row in examples)
                for code in self.languages
            }
            sizes = {"pairs": len(examples)}
            for code, counts in words.items():
                sizes |= {f"{code} words": counts.total(), f"{code} word types": len(counts)}
            return {"sizes": sizes}
        layers = {
            name: count(row.columns.get(name, ()) for row in examples)
            for name, kind in self._columns.items()
            if kind == "list"
        }
        tokens = layers.pop("tokens")
        sizes = {"sentences": len(examples), "words": tokens.total(), "word types": len(tokens)}
        main_layer = self.tagset.layer if self.tagset else "upos"
        tag_layer = next((name for name in (main_layer, "xpos", "ner") if name in layers), "")
        return {
            "sizes": sizes,
            "annotated words": {name: counts.total() for name, counts in layers.items()},
            "tags": dict(sorted(layers[tag_layer].items())) if tag_layer else {},
        }

    def _tagset_summary(self, statistics: Mapping[str, Any]) -> dict[str, Any] | None:
        """The name of the tagset, and the meaning of each tag that is used."""
        if not (tagset := self.tagset):
            return None
        used = sorted({tag for split in statistics.values() for tag in split["tags"]})
        meanings = {tag: tagset.explain(tag) for tag in used if tag in tagset}
        return {"name": tagset.name, "meanings": meanings}

    def _licence_notice(self) -> str:
        lines = [self.name, "", f"Licence: {self.licence}", licences.address(self.licence), ""]
        lines += ["Credits:", *card.credit_lines(self.summary)]
        return "\n".join(lines) + "\n"


def check_new_folder(folder: Path) -> None:
    """Refuse a folder that has files in it. Hidden ones, such as Git's, are never in the way."""
    if folder.exists() and (
        not folder.is_dir() or any(not path.name.startswith(".") for path in folder.iterdir())
    ):
        raise InputError("this exists already, and was kept. Name a new folder.", str(folder))
