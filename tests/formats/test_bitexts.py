import tracemalloc

import pytest

from baat.corpus import Bitext
from baat.formats.bitexts import read_bitext, render_bitext, write_bitext

AWKWARD = [
    ('"Viens", dit-il.', '"Kaay'),
    ("a\tb", 'c\nd."'),
    ("=SUM(A1)", "'=x"),
    ("- Oui ; non", "#N/A"),
    ("<b>&amp; ]]>", "_x0041_ \\t"),
    ("bell\x07 \x1c\r", " ŋ ẹ́  ɓ "),
    ("007", "1.50"),
    ("Pas traduit", ""),
    ("", "مرحبا\u2028𝐀"),
]


def sides(bitext):
    return list(zip(bitext.source, bitext.target, strict=True))


@pytest.mark.parametrize("format", ["tsv", "csv", "xlsx", "tmx", "xliff", "xliff2", "jsonl"])
@pytest.mark.parametrize("languages", [("fr", "wo"), ("", "")])
def test_awkward_text_comes_back(tmp_path, format, languages):
    path = tmp_path / f"pairs.{format}"
    write_bitext(iter(AWKWARD), path, languages=languages)
    bitext = read_bitext(path)
    assert sides(bitext) == AWKWARD
    assert bitext.languages == (("", "") if format == "tsv" else languages)


@pytest.mark.parametrize("format", ["csv", "xlsx", "jsonl"])
def test_confidence_and_references_come_back(tmp_path, format):
    bitext = Bitext(["a", "b"], ["c", "d"], confidence=[0.5, 1], references=["1:1", "1:2"])
    write_bitext(bitext, tmp_path / f"pairs.{format}")
    assert list(read_bitext(tmp_path / f"pairs.{format}")) == list(bitext)


@pytest.mark.parametrize("format", ["csv", "tmx", "docx"])
def test_pairs_are_streamed(format):
    pairs = ((f"{number} " * 100, "x" * 500) for number in range(10_000))
    tracemalloc.start()
    assert sum(map(len, render_bitext(pairs, format))) > 10_000
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8e6
