from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

import click

from baat.cli import options
from baat.cli.group import Command

if TYPE_CHECKING:
    from baat.formats.documents import Document


@click.command(cls=Command)
@click.argument("files", type=options.INPUT, nargs=-1, required=True, metavar="FILE|FOLDER...")
@click.option(
    "-o",
    "--output",
    type=click.Path(),
    metavar="FILE|FOLDER",
    help="A file for all the text, or a folder (a name with no extension) for a file a document.",
)
@click.option("--no-footnotes", is_flag=True, help="Leave them out. Otherwise they come last.")
@click.option("--ocr", is_flag=True, help="Read every page of a PDF as a picture.")
@click.option("--no-ocr", is_flag=True, help="Leave out the pages of a PDF that are pictures.")
@click.option("--ocr-language", metavar="NAMES", help="Tesseract's models, such as fra+yor.")
@click.option("--json", "as_json", is_flag=True, help="Write each document as a line of JSON.")
@options.encoding
def extract(
    files: tuple[str, ...],
    output: str | None,
    no_footnotes: bool,
    ocr: bool,
    no_ocr: bool,
    ocr_language: str | None,
    as_json: bool,
    encoding: str | None,
) -> None:
    """Get the text out of PDFs, Word files, web pages and scans.

    A file that cannot be read is reported, the others are still read, and the exit status is 1.

    \b
    baat extract story.pdf
    baat extract documents -o texts
    baat extract scan.jpg --ocr-language fra -o scan.txt
    """
    import sys
    from dataclasses import replace

    from baat.cli.outputs import check_output
    from baat.cli.products import PLAIN_TEXT, check_product
    from baat.errors import InputError, notes
    from baat.formats.documents import Ocr, extract_each
    from baat.storage import InputFile, atomic_write

    if ocr and no_ocr:
        raise click.UsageError("give --ocr or --no-ocr, not both.")
    scans = Ocr(ocr_language, always=ocr, never=no_ocr)
    target = Path(output) if output and output != "-" else None
    is_folder = target and (target.is_dir() or not target.suffix or str(output)[-1] in "/\\")
    if target:
        check_output(target, [Path(file) for file in files])
    if target and not is_folder:
        check_product(target, PLAIN_TEXT, None, [])
    failures: list[InputError] = []

    def failed(error: InputError) -> None:
        failures.append(error)
        notes.warning("%s", error)

    def texts() -> Iterator[tuple[str, str]]:
        inputs = (InputFile.at(file, encoding) for file in files)
        done = 0
        for inside, file, document in extract_each(inputs, failed, scans):
            document = replace(document, footnotes=[]) if no_footnotes else document
            ending = ".ocr" * document.ocr + (".json" if as_json else ".txt")
            text = _json(file.name, document) if as_json else document.text()
            parted = "\n" * bool(done and not is_folder and not as_json)
            yield (inside or Path(file.name).name) + ending, parted + text
            done += 1
        if not done:
            raise click.exceptions.Exit(1)  # Before an empty file can take the output's place.
        if done + len(failures) > 1:
            notes.info("Read %d of %d files.", done, done + len(failures))

    if not target:
        sys.stdout.writelines(text for _, text in texts())
    elif is_folder:
        for name, text in texts():
            try:
                _save(target, name, text)
            except InputError as error:
                failed(error)
    else:
        with atomic_write(target) as stream:
            stream.writelines(text.encode() for _, text in texts())
    if failures:
        raise click.exceptions.Exit(1)


def _json(name: str, document: "Document") -> str:
    import json
    from dataclasses import asdict

    name = name.encode(errors="replace").decode()
    return json.dumps({"file": name, **asdict(document)}, ensure_ascii=False) + "\n"


def _save(folder: Path, name: str, text: str) -> None:
    from baat.errors import InputError
    from baat.storage import save_bytes

    path = folder.joinpath(*PurePosixPath(name).parts)
    if folder.resolve() not in path.resolve().parents:  # A zip may give its files any names.
        raise InputError(f"{name!r} would lie outside this folder.", str(folder))
    if not path.exists():
        save_bytes(path, text.encode())
    elif path.read_bytes() != text.encode():  # It may have been proofread since.
        raise InputError("this already holds another text, and was kept. Move it first.", str(path))
