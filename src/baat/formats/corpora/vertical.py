"""Vertical files, as TreeTagger and the Corpus Workbench use them.

Each word has a line of its own, and XML tags on other lines mark sentences and documents.
"""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from baat.corpus import Corpus, Layer
from baat.corpus.guesses import without_guessed_analyses
from baat.corpus.morphemes import ANALYSIS_LAYERS, LAYERS
from baat.formats.corpora.columns import Columns, build_corpus, columns_from_header, guess
from baat.formats.corpora.identifiers import comments_for, details, identifiers, is_detail
from baat.formats.corpora.tagged import NO_TAG, sentences
from baat.formats.tables.reading import Row
from baat.storage import InputFile
from baat.text.shapes import is_stop

_ELEMENT = re.compile(r"<[/?!]?([^\W\d][\w.:-]*|--)(?:\s[^<]*)?/?>")
_ENTITY = re.compile(r"&(?:lt|gt|amp|quot|apos|#[0-9]{1,7}|#x[0-9A-Fa-f]{1,6});")
_SENTENCES = {"s", "sent", "sentence", "seg", "u"}
_DOCUMENTS = {"text", "doc", "document"}
_DIVISIONS = {"p", "head", "div", *_DOCUMENTS}
_DECLARATION = re.compile(r"\s*<!-- #vrt positional-attributes:(.*)-->")
"""A comment that names the columns, as in the files of the Language Bank of Finland."""
_ATTRIBUTE = re.compile(r"""\s([\w-]+)=(["'])(.*?)\2""")
_ID = re.compile(r"""\sid=(["'])(.*?)\1""")


def matches(preview: str) -> bool:
    lines = [line for line in map(str.strip, preview.split("\n", 2000)[:2000]) if line]
    rows = [line for line in lines if not _ELEMENT.fullmatch(line)]
    if not rows or any("</" in row and row.endswith(">") for row in rows):
        return False
    if len(rows) < len(lines):
        return sum("\t" in row or " " not in row for row in rows) >= 0.9 * len(rows)
    # Without any markup, only the lines of punctuation distinguish this from a list of words.
    return len(rows) > 2 and all(len(row.split()) == 1 for row in rows) and any(map(is_stop, rows))


def read(file: InputFile) -> Iterator[Corpus]:
    rows = []
    titles: list[str] = []
    lines_without_space = set()  # The element <g/> says that no space follows a word.
    sentence_ends: list[int] = []
    paragraph_ends: list[int] = []
    comments: dict[int, str] = {}  # By the line on which they stand.
    for number, line in enumerate(file.read_text().rstrip().split("\n"), 1):
        element = _ELEMENT.fullmatch(line.strip())
        name = element[1].lower() if element else ""
        if name in _SENTENCES | _DOCUMENTS and (id_match := _ID.search(line)):
            value = _ENTITY.sub(_unescape, id_match[2])
            if name in _DOCUMENTS:
                comments[number] = comments_for(document=value)
            else:
                comments[number] = comments_for(sentence_id=value)
        if declaration := _DECLARATION.match(line):
            titles = declaration[1].lower().split()
        if name in _SENTENCES:
            for key, _, value in _ATTRIBUTE.findall(line):
                if is_detail(key):
                    comment = f"# {key} = {_ENTITY.sub(_unescape, value)}\n"
                    comments[number] = comments.get(number, "") + comment
            sentence_ends.append(number)
        elif name in _DIVISIONS or not line.strip():
            paragraph_ends.append(number)
        elif not element:
            cells = [_ENTITY.sub(_unescape, cell.strip()) for cell in line.rstrip().split("\t")]
            rows.append(Row(number, cells))
        elif name == "g" and rows:
            lines_without_space.add(rows[-1].line)
    if sentence_ends and not line.lstrip().startswith("</"):
        raise file.error("this file stops in the middle of a sentence. Copy it again.", number)
    has_tags = 2 * sum(len(row.cells) > 1 for row in rows) > len(rows)
    columns = guess(rows, marked=True) or Columns(tag=1 if has_tags else None)
    if named := columns_from_header([header := Row(0, titles)]):
        further = [column for column in named.further if titles[column] in LAYERS]
        columns, rows = replace(named, further=tuple(further)), [header, *rows]
    sentence_ends = sentence_ends or [row.line for row in rows if is_stop(row.cell(columns.word))]
    corpus = build_corpus(file, rows, columns, sentence_ends + paragraph_ends)
    if lines_without_space and corpus.lines is not None:
        spaces = Layer.of(
            "" if line in lines_without_space else " " for line in corpus.lines.tolist()
        )
        corpus = corpus.with_layers(space=spaces)
    yield _with_comments(corpus, comments) if comments else corpus


def _with_comments(corpus: Corpus, by_line: dict[int, str]) -> Corpus:
    """Add each comment to the first sentence that begins after the comment's line."""
    assert corpus.lines is not None
    comments = [*(corpus.comments or [""] * len(corpus)), ""]
    sentence_indices = np.searchsorted(corpus.lines[corpus.offsets[:-1]], list(by_line))
    for sentence, comment in zip(sentence_indices.tolist(), by_line.values(), strict=True):
        comments[sentence] += comment
    return replace(corpus, comments=comments[:-1])


def _unescape(entity: re.Match[str]) -> str:
    return re.sub(r"[\t\n\r]", " ", html.unescape(entity[0]))


def write(batches: Iterable[Corpus]) -> Iterator[str]:
    end_of_text = ""
    has_morphemes = False
    # This format cannot mark a guessed analysis, which would be read back as gold.
    for corpus in map(without_guessed_analyses, batches):
        if not has_morphemes and any(map(corpus.has, LAYERS)):
            has_morphemes = True
            yield f"<!-- #vrt positional-attributes: word pos {' '.join(ANALYSIS_LAYERS)} -->\n"
        layers = [corpus.forms]
        if has_morphemes:
            layers += [corpus.tags, *map(corpus.layer, ANALYSIS_LAYERS)]
        elif corpus.has(corpus.tag_layer):
            layers.append(corpus.tags)
            if corpus.has("lemma"):
                layers.append(corpus.layer("lemma"))
        cells = [
            layer.recode(html.escape(value or NO_TAG, quote=False) for value in layer.values)
            for layer in layers
        ]
        lines = []
        for names, found, rows in zip(
            identifiers(corpus), details(corpus), sentences(corpus, *cells), strict=True
        ):
            document, sentence_id = map(html.escape, names)
            if document:
                lines.append(f'{end_of_text}<text id="{document}">')
                end_of_text = "</text>\n"
            attributes = f' id="{sentence_id}"' if sentence_id else ""
            for key, value in found.items():
                if re.fullmatch(r"[\w-]+", key):
                    attributes += f' {key}="{html.escape(value)}"'
            lines += [f"<s{attributes}>", *map("\t".join, rows), "</s>"]
        yield "".join(f"{line}\n" for line in lines)
    yield end_of_text
