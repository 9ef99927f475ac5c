"""A page or a notebook shows the content of a result, and not only its summary."""

import pytest
import toy

import baat


@pytest.mark.parametrize("function", ["align_sentences", "align_words", "select"])
def test_the_page_has_the_words(function, tmp_path):
    files = tmp_path / "source.txt", tmp_path / "target.txt"
    sides = list(zip(*toy.pairs(60), strict=True))
    for file, lines in zip(files, sides, strict=True):
        file.write_text("\n".join(lines) + "\n", "utf-8")
    result = getattr(baat, function)(*files[: 1 if function == "select" else 2])
    page = result._repr_html_()
    assert "<table>" in page
    assert sides[0][0].split()[1] in page
