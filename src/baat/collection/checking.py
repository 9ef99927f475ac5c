"""``baat.check``: a report of the faults in a user's files, and a repaired copy."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from baat.collection.faults import TITLES, Example, Finding, find_faults
from baat.collection.repairs import KINDS, SAFE, Repairer, read_character_map
from baat.collection.texts import check_copy, check_not_input, read_prose, text_of, texts_in
from baat.corpus import Corpus
from baat.errors import InputError, notes
from baat.formats.arguments import CorpusLike, Letters, items_of
from baat.formats.detection import holds, is_annotated
from baat.formats.reading import chosen_language, in_language
from baat.formats.registry import ContentType
from baat.messages import Message, Technical
from baat.reporting import Report, Result, Text
from baat.storage import InputFile, PathLike, atomic_write, mojibake
from baat.storage.limits import MAX_BYTES
from baat.storage.newlines import normalise_newlines

EXAMPLE_WIDTH = 70


@dataclass(frozen=True, repr=False)
class CheckResult(Result):
    """The faults that ``baat.check`` found.

    Attributes:
        files: The names of the texts that were checked.
        findings: For each kind of fault that was found, its ``count`` and ``examples``.
        stand_ins: The letters that were typed in place of others, with those others.
        repaired: The repaired text, if ``fix=True`` was given.
        repaired_kinds: The kinds of fault that were repaired in it.
    """

    files: list[str]
    findings: dict[str, Finding]
    stand_ins: Mapping[str, str]
    repaired: str | None = None
    repaired_kinds: Sequence[str] = ()

    @property
    def unrepaired_kinds(self) -> list[str]:
        return [kind for kind in self.findings if kind not in self.repaired_kinds]

    @property
    def is_repairable(self) -> bool:
        """Whether some of the faults are of a kind that ``fix=True`` can repair."""
        return any(kind in ("mojibake", *KINDS) for kind in self.findings)

    def save(self, path: PathLike) -> None:
        """Write the repaired copy. It never replaces the original."""
        if self.repaired is None:
            raise InputError(Technical("nothing was repaired. Give `fix=True` to `baat.check`."))
        check_copy(path)
        check_not_input(path, self.files)
        with atomic_write(path) as stream:
            stream.write(self.repaired.encode())

    def describe(self, kind: str) -> str:
        """The count and the examples of one kind of fault."""
        finding = self.findings[kind]
        lines = [f"{TITLES[kind]}: {finding.count:,}", *map(_example_line, finding.examples)]
        if kind == "stand-ins":
            pairs = (f"{typed} → {meant}" for typed, meant in self.stand_ins.items())
            lines.append(f"  The map: {', '.join(pairs)}")
        return "\n".join(lines)

    def report(self) -> Report:
        data: dict[str, dict[str, Any]] = {}
        for kind in TITLES:
            finding = self.findings.get(kind, Finding())
            examples = [example._asdict() for example in finding.examples]
            data[kind] = {"count": finding.count, "examples": examples}
        data["stand-ins"]["map"] = dict(self.stand_ins)
        rows: list[list[Any]] = []
        for kind, finding in self.findings.items():
            rows += [[kind, finding.count, *example] for example in finding.examples]
            if not finding.examples:
                rows.append([kind, finding.count, *[None] * len(Example._fields)])
        blocks = [Text(self.describe(kind)) for kind in self.findings]
        blocks = blocks or [Text("Nothing wrong was found.")]
        header = ["fault", "count", *Example._fields]
        return Report("Faults in the text", blocks, data, [header, *rows])

    def __repr__(self) -> str:
        counts = ", ".join(f"{kind} {found.count:,}" for kind, found in self.findings.items())
        return f"<CheckResult: {counts or 'no faults'}>"


def check(
    texts: CorpusLike,
    *,
    sample: CorpusLike = (),
    fix: bool = False,
    apostrophes: bool = False,
    map: Mapping[str, str] | PathLike | None = None,
    examples: int = 3,
    letters: Letters = (),
    encoding: str | None = None,
    language: str | None = None,
) -> CheckResult:
    """Find wrong characters, missing diacritics, foreign lines and repeated lines in a text.

    Args:
        texts: One or more corpora, or paths of texts, documents, folders or zips.
        sample: Correct text in the same language. Without it, the language, the letters and the
            diacritics are compared with the rest of ``texts``.
        fix: Also make a copy with the safe repairs. This takes only one text.
        apostrophes: With ``fix``, use the same apostrophe inside all words.
        map: For a legacy font, what each character stands for: a dict, or the path of a table.
        examples: How many examples of each kind of fault to keep.
        letters, encoding, language: As for ``baat.read``.

    Returns:
        A result with ``findings``. With ``fix``, ``repaired`` is the copy and ``save`` writes it.

    Example:
        >>> result = baat.check("old.txt", map={"ó": "ɔ"}, fix=True)
        >>> result.findings["map"].count
        10
        >>> result.save("repaired.txt")
    """
    if apostrophes and not fix:
        raise InputError(Technical("`apostrophes=True` is a repair, so it needs `fix=True`."))
    characters = map
    if isinstance(characters, str | os.PathLike):
        characters = read_character_map(InputFile.at(characters))
    with in_language(language):
        contents, annotated = _read_verbatim(texts, encoding)
        if fix and len(contents) != 1:
            raise InputError(Technical("`fix=True` makes one copy, so give it one file."))
        correct_text = "\n".join(read_prose(item, encoding) for item in items_of(sample))
    # The characters of a legacy font may look like mojibake.
    originals = {
        name: {} if characters else mojibake.find_mojibake(text) for name, text in contents.items()
    }
    decoded = [mojibake.repair(text, originals[name]) for name, text in contents.items()]
    repairer = Repairer.of(decoded, characters, correct_text)
    findings = find_faults(
        {name: normalise_newlines(text) for name, text in contents.items()},
        repairer,
        sample=correct_text,
        examples=examples,
        annotated=annotated,
        letters=letters,
        originals=originals,
    )
    if not fix:
        return CheckResult(list(contents), findings, repairer.stand_ins)
    [text] = decoded
    kinds = KINDS if apostrophes else SAFE
    repaired = repairer.repair(text, kinds)
    return CheckResult(list(contents), findings, repairer.stand_ins, repaired, ("mojibake", *kinds))


def _read_verbatim(texts: CorpusLike, encoding: str | None) -> tuple[dict[str, str], list[str]]:
    """The exact content of each text by its name, and the names of the annotated ones."""
    contents, annotated = {}, []
    for number, item in enumerate(items_of(texts), 1):
        if isinstance(item, Corpus):
            contents[f"corpus {number}"] = read_prose(item)
            continue
        for file in texts_in(item, encoding, _text_to_check):
            if is_annotated(file) or _is_garbled_bitext(file):
                annotated.append(file.name)
                cause = "is annotated" if is_annotated(file) else "has two languages"
                template = "{file} {cause}, so only its characters were checked."
                notes.warning(Message(template, file=file.name, cause=cause))
            contents[file.name] = "".join(file.blocks(MAX_BYTES // 4, verbatim=True))
    return contents, annotated


def _text_to_check(file: InputFile) -> InputFile:
    file.warns_of_garbling = False  # It is reported as a finding.
    text = file if _is_garbled_bitext(file) else text_of(file)
    text.warns_of_garbling = False
    return text


def _is_garbled_bitext(file: InputFile) -> bool:
    """Such a file is checked whole, and not one side of it, so that its copy keeps the pairs."""
    if chosen_language.get() or file.is_collection or holds(file) is not ContentType.PAIRS:
        return False
    return bool(mojibake.first_garbled_word(file.preview()))


def _example_line(example: Example) -> str:
    file, line, text, note = example
    if len(text) > EXAMPLE_WIDTH:
        text = f"{text[: EXAMPLE_WIDTH - 1]}…"
    shown = f"  {file}, line {line}: {text}"
    return f"{shown}  ({note})" if note else shown
