"""A page gives the same text on every system, although lxml for Windows has an older parser."""

import pytest

from baat.errors import InputError
from baat.formats.documents import html
from baat.storage import InputFile


def page(text):
    return InputFile.of("page.html", text.encode())


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("&eng;aam &ccaron;a &ENG;", "ŋaam ča Ŋ"),
        ("ng&#146;ombe &#x1E900;", "ng’ombe \U0001e900"),
        ("caf&eacute au lait", "café au lait"),
        ("&amp;eng; &LT;b&GT; &#60;i&#62; &nosuch; R&D", "&eng; <b> <i> &nosuch; R&D"),
    ],
)
def test_character_references_are_read_as_a_browser_reads_them(markup, text):
    assert html.read(page(f"<p>{markup}")).paragraphs == [text]


def test_an_address_keeps_its_parameters():
    link = html.parse(page('<a href="?a=1&copy=2&amp;q=&quot;&notes">a</a>')).find(".//a")
    assert link.get("href") == '?a=1&copy=2&q="&notes'


def test_text_after_the_end_of_the_page_is_kept():
    assert html.read(page("<html><body><p>Dem</body></html><p>na")).paragraphs == ["Dem", "na"]


def test_the_limit_on_depth():
    assert len(html.read(page("<div>a" * 1990)).paragraphs) == 1990
    with pytest.raises(InputError, match="nested"):
        html.read(page("<div>a" * 2010))
