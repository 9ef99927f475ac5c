import csv
import json
import re
from pathlib import Path

import pytest
import toy
from lxml import etree, html

import baat
from baat.evaluation.plots import Line, line_plot
from baat.evaluation.reports import report, write_report
from baat.reporting import Table

AWKWARD = {"NOUN": "<b>N</b>", "VERB": "A_B", "PUNCT": "$,"}
TABLE = Table("50% & up", ["tag", "n"], [["$,", "1 ± 2"], ["[A_B|\\", "<3"]])


@pytest.fixture
def compare(baat_command):
    gold = toy.corpus(40)
    tags = gold.tags.recode(AWKWARD.get(tag, tag) for tag in gold.tags.values)
    baat.write(gold.with_layers(xpos=tags), "a&lt;b.conllu")
    design = ["a&lt;b.conllu", "--threads", 1, "--method", "baseline", "--method", "hmm"]
    return lambda *more, **ending: baat_command("compare", *design, *more, **ending)


def test_every_format_tells_the_same_story(compare):
    outputs = ["-o", "r.json", "-o", "r.csv", "-o", "r.tex", "-o", "r.md", "-o", "r.html"]
    printed = compare("--level", "upos", "--level", "xpos", "--sizes", "30,90", *outputs).stdout
    texts = {path.suffix: path.read_text(encoding="utf-8-sig") for path in Path().glob("r.*")}
    accuracy = json.loads(texts[".json"])["levels"][1]["results"][1]["score"]["accuracy"]
    for text in printed, texts[".tex"], texts[".md"], texts[".html"]:
        assert f"{100 * accuracy:.2f}" in text
        assert "tokens affected" in text
    rows = csv.DictReader(texts[".csv"].splitlines())
    figures = {(row["level"], row["method"], row["size"]): float(row["accuracy"]) for row in rows}
    assert len(figures) == 12
    assert figures["xpos", "hmm", "all"] == pytest.approx(accuracy, abs=1e-6)


def test_the_page_stands_alone_and_markup_stays_text(compare):
    page = html.fromstring(compare("--level", "xpos", "--curve", "--to", "html").stdout)
    assert "<b>N</b>" in page.xpath("//td/text()")
    assert "a&lt;b.conllu" in page.findtext(".//title")
    assert len(page.xpath("//svg")) == 2
    assert not page.xpath("//script | //link | //*[@src] | //*[@href][not(starts-with(@href,'#'))]")


def test_bad_options_fail_before_the_work(compare):
    assert "name that ends in" in compare("-o", "r.pdf", "--method", "none", status=1).stderr
    assert "--sizes" in compare("--sizes", "10,many", status=2).stderr
    assert "--folds" in compare("--test", "t.txt", "--folds", 3, status=2).stderr


def test_latex_and_markdown_are_escaped():
    lines = TABLE.latex().splitlines()
    assert r"\$, & 1 $\pm$ 2 \\" in lines
    assert r"{[}A\_B\textbar{}\textbackslash{} & \textless{}3 \\" in lines
    assert r"\caption{50\% \& up.}" in lines
    assert TABLE.markdown().splitlines()[-1] == r"| \[A\_B\|\\ | \<3 |"


def plot(*lines, log_x=False):
    return etree.fromstring(line_plot(lines, title="<t>", x_label="x", y_label="y", log_x=log_x))


def test_a_log_axis_spaces_powers_evenly():
    svg = plot(Line("a & b", [10, 100, 1000], [1, 2, 3], [(0, 2), (1, 3), (2, 4)]), log_x=True)
    (path,) = svg.xpath("//*[@stroke-dasharray]/@d")
    x1, y1, x2, y2, x3, y3 = map(float, re.findall(r"[\d.]+", path)[:6])
    assert x2 - x1 == pytest.approx(x3 - x2)
    assert y1 > y2 > y3
    assert {"<t>", "a & b", "1,000"} <= set(svg.itertext())


@pytest.mark.parametrize("log_x", [False, True])
def test_one_point_can_be_plotted(log_x):
    assert b"nan" not in etree.tostring(plot(Line("a", [5], [100]), log_x=log_x))


@pytest.mark.parametrize("flags", [[], ["--raw"]])
def test_a_score_is_written_in_every_format(baat_command, flags):
    gold = toy.corpus(20)
    tags = gold.tags.recode(AWKWARD.get(tag, tag) for tag in gold.tags.values)
    baat.write(gold.untagged().with_layers(xpos=tags), "gold.conllu")
    baat.train("gold.conllu", method="baseline").save("my.baat")
    names = ["r.html", "r.json", "r.csv", "r.tex", "r.md", "r.txt"]
    outputs = [word for name in names for word in ("-o", name)]
    printed = baat_command("evaluate", "my.baat", "gold.conllu", *flags, *outputs).stdout
    page, data, sheet, latex, markdown, text = (Path(name).read_text("utf-8-sig") for name in names)
    score = baat.evaluate("my.baat", "gold.conllu", raw=bool(flags))
    assert printed == text == f"{score}\n"
    assert json.loads(data)["accuracy"] == score.accuracy
    assert all(f"{100 * score.accuracy:.2f}" in shown for shown in (page, latex, markdown))
    assert "<b>N</b>" not in page + score._repr_html_()
    assert sheet.splitlines()[0].split(",") == list(score.to_pandas().columns)


def test_the_released_writers_give_what_the_command_gives(compare):
    found = baat.compare("a&lt;b.conllu", methods=["baseline", "hmm"], folds=2, workers=1)
    assert report(found, "latex") == compare("--folds", 2, "--to", "latex").stdout
    write_report(found, "r.json")
    assert Path("r.json").read_text("utf-8") == found.to_json() + "\n"
    assert "spans" not in found.to_json()
    assert found.to_pandas()["method"].tolist() == ["baseline", "hmm"]
