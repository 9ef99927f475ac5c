"""The data card: a README whose YAML header tells Hugging Face ``datasets`` how to load the folder.

Every function takes the ``summary`` of a data set.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from iso639 import Lang, is_language

from baat.collection import licences
from baat.formats.folders import CONLLU_FOLDER, JSON_FOLDER
from baat.reporting import Block, Heading, Section, Table, Text
from baat.reporting.tables import markdown_text
from baat.sharing.publishing.examples import GUESSED, LEAKED, UNFINISHED

Summary = Mapping[str, Any]
Rows = Sequence[Sequence[str | int]]

MAX_TAGS = 60
"""The card lists this many of the commonest tags. The manifest has them all."""

TAGSET_FILE = "tagset.toml"

_COLUMNS = {
    "id": "A hash of the text. It stays the same in later releases, unless the text changes.",
    "text": "The sentence as it was written",
    "tokens": "Its words. Every other list has a value for each word, which is empty if unknown.",
    "lemma": "Lemmas",
    "upos": "Universal part-of-speech tags",
    "xpos": "Tags in the corpus's own tagset",
    "feats": "Morphological features",
    "head": "The number of each word's head, or 0 for the root",
    "deprel": "Dependency relations",
    "mseg": "Morphemes, joined by - or =",
    "mgloss": "The gloss of each morpheme",
    "mpos": "The category of each morpheme",
    "gloss": "The gloss of each whole word",
    "ner": "Named entities",
    "translation": "The sentence in each language",
    "reference": "The verse, or another label",
    "origin": "The text that it comes from. See the credits.",
}
_REASONS = {
    GUESSED: "Left out as a program's guess",
    UNFINISHED: "Left out as not fully annotated or translated",
    LEAKED: "Left out because another split has the same sentence",
}


def data_card(summary: Summary) -> str:
    languages = " and ".join(map(_language_name, summary["languages"]))
    kind = f"A {summary['kind']} corpus" + (f" in {languages}." if languages else ".")
    columns = [
        (name, _COLUMNS.get(name, "A free translation" if name.startswith("text_") else ""))
        for name in summary["columns"]
    ]
    terms = " ".join(filter(None, [summary["licence"], licences.address(summary["licence"])]))
    splitting = (
        "No sentence is in two splits, even with other case, spacing or punctuation. Splits that "
        "the corpus already had were kept. Other sentences were assigned by a hash of their text, "
        "so one document may have sentences in several splits."
    )
    blocks: list[Block | str] = [
        f"# {markdown_text(summary['name'])}",
        Text(kind),
        Heading("Use"),
        _usage(summary),
        Table("Columns", ["Name", "Content"], columns, labels=2),
        *_tagset(summary),
        Heading("Statistics"),
        *_statistics(summary),
        Section("How it was made", [*provenance(summary), splitting]),
        Heading("Licence"),
        Text(terms),
        Section("Credits", credit_lines(summary)),
    ]
    body = [block if isinstance(block, str) else block.markdown() for block in blocks]
    return "\n\n".join([_header(summary), *body]) + "\n"


def table(title: str, rows: Rows) -> Table:
    header, *body = (
        [f"{cell:,}" if isinstance(cell, int) else cell for cell in row] for row in rows
    )
    return Table(title, header, body)


def size_rows(summary: Summary) -> Rows:
    splits = summary["splits"]
    names = list(next(iter(splits.values()))["sizes"])
    return [
        ["split", *names],
        *([name, *split["sizes"].values()] for name, split in splits.items()),
    ]


def provenance(summary: Summary) -> list[str]:
    """Who has checked the data, and what was left out."""
    work = "pairs" if summary["kind"] == "parallel" else "annotations"
    if summary["reviewed"]:
        checked = f"The publisher states that people have made or checked all the {work}."
    else:
        checked = f"The publisher has not stated that people checked the {work}."
    counts = [f"{_REASONS[reason]}: {count:,}." for reason, count in summary["left_out"].items()]
    return [checked, *summary["remarks"], *counts]


def credit_lines(summary: Summary) -> list[str]:
    lines = list(summary["credits"])
    for text in summary["texts"]:
        terms = text["licence"] or "shared on the publisher's word"
        lines.append(f"{text['title']} ({terms}). {text['credit']}")
    if summary["permission"]:
        lines.append("The publisher states that the owners of the texts have allowed this licence.")
    return [" ".join(line.split()) for line in lines]


def _language_name(code: str) -> str:
    """The English name of a language with its code, or only the code if it is not in ISO 639."""
    language = code.partition("-")[0]
    return f"{Lang(language).name} ({code})" if is_language(language) else code


def _header(summary: Summary) -> str:
    """The YAML header. Its values are JSON, which is valid YAML and keeps users' text as text."""
    types: dict[str, dict[str, Any]] = {
        "string": {"dtype": "string"},
        "list": {"sequence": "string"},
        "translation": {"dtype": {"translation": {"languages": summary["languages"]}}},
    }
    features = [{"name": name, **types[kind]} for name, kind in summary["columns"].items()]
    files = [{"split": name, "path": f"{JSON_FOLDER}/{name}.jsonl"} for name in summary["splits"]]
    codes = summary["languages"]
    fields = {
        "pretty_name": "".join(filter(str.isprintable, summary["name"])),
        # The Hub takes only plain ISO 639 codes as languages.
        "language": list(dict.fromkeys(code.partition("-")[0] for code in codes)),
        "language_bcp47": [code for code in codes if "-" in code],
        "license": licences.identifier(summary["licence"]),
        "task_categories": [
            "translation" if summary["kind"] == "parallel" else "token-classification"
        ],
        "configs": [{"config_name": "default", "data_files": files}],
        "dataset_info": {"features": features},
    }
    lines = [
        f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in fields.items() if value
    ]
    return "\n".join(["---", *lines, "---"])


def _usage(summary: Summary) -> str:
    code = 'import datasets\n\ncorpus = datasets.load_dataset("path/to/this/folder")'
    if summary["kind"] == "tagged":
        more = f"The folder `{CONLLU_FOLDER}` has the same sentences as CoNLL-U."
    else:
        source, target = summary["languages"]
        more = (
            "To fine-tune a model with `run_translation.py` of Hugging Face Transformers, give it "
            f"`--dataset_name path/to/this/folder --source_lang {source} --target_lang {target}`."
        )
    return f"```python\n{code}\n```\n\n{more}"


def _tagset(summary: Summary) -> list[Block]:
    if not (tagset := summary["tagset"]):
        return []
    meanings = list(tagset["meanings"].items())
    return [
        Heading("Tagset"),
        Text(f"The tagset is {tagset['name']}. The file {TAGSET_FILE} describes all its tags."),
        Table("Tags", ["tag", "meaning"], meanings[:MAX_TAGS], labels=2),
    ]


def _statistics(summary: Summary) -> list[Table]:
    splits = summary["splits"]
    tables = [table("Size", size_rows(summary))]
    for key, title, heading in (
        ("annotated words", "Words that have a value", "column"),
        ("tags", "Commonest tags", "tag"),
    ):
        counts = [split.get(key, {}) for split in splits.values()]
        names = dict.fromkeys(name for split in counts for name in split)
        rows = [[name, *(split.get(name, 0) for split in counts)] for name in names]
        rows.sort(key=lambda row: -sum(row[1:]))
        if rows:
            tables.append(table(title, [[heading, *splits], *rows[:MAX_TAGS]]))
    return tables
