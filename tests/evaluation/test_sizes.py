import json
from pathlib import Path

import pytest
from lxml import etree

from baat.reporting.plots import bar_chart


def save(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


@pytest.mark.parametrize(
    "layout", ["{0}/{1}/a.txt", "{1}/{0}/a.txt", "{0}/{1}.txt", "{0}/story.{1}.txt"]
)
def test_folders_name_languages_and_domains(baat_command, layout):
    save("c/" + layout.format("law", "wo"), "Dem na. Awa dem na!")
    save("c/" + layout.format("law", "fr"), "Il part.")
    save("c/" + layout.format("tales", "wo"), "Léeb na.")
    save(
        Path("c", layout.format("tales", "wo")).with_name("fr-wo.tsv"),
        "Un conte, dit-on\tBenn léeb\n",
    )
    found = json.loads(baat_command("stats", "c", "--json").stdout)
    assert [list(row.values()) for row in found["rows"]] == [
        ["law", "fr", 1, 3, 2, 2, 2.0],
        ["law", "wo", 2, 7, 5, 3, 2.5],
        ["tales", "fr", 1, 4, 3, 3, 3.0],
        ["tales", "wo", 2, 5, 4, 3, 2.0],
    ]
    assert found["totals"][1]["vocabulary"] == 5


def test_reports_and_a_bad_file(baat_command):
    save("c/a&b/x.txt", "Dem na.")
    save("c/b/x.tmx", "<tmx>")
    assert "x.tmx, line 1: this XML is damaged" in baat_command("stats", "c", status=1).stderr
    Path("c/b/x.tmx").unlink()
    baat_command("stats", "c", "--language", "Wolof", "-o", "a.html", "-o", "a.csv")
    assert Path("a.csv").read_text("utf-8").splitlines()[1] == "a&b,Wolof,1,3,2,2,2.0"
    page = Path("a.html").read_text("utf-8")
    assert (page.count("<svg"), "a&b" in page) == (4, False)


def test_bars_are_in_proportion():
    svg = etree.fromstring(bar_chart({"<a>": {"x": 10, "y": 5}, "b": {"x": 0}}, title="&"))
    bars = [it.get("d").split("h")[1].split("v")[0] for it in svg if it.get("fill")]
    assert bars == ["540.0", "270.0", "0.0"]
