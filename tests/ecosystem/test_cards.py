import json
from pathlib import Path

import pytest
import toy

import baat
from baat import translation
from baat.induction.naming import name_classes
from baat.projection.pack import SHIPPED
from baat.storage import container

STORED = Path(__file__).parents[1] / "stored"


@pytest.fixture
def card(baat_command):
    baat.write(toy.corpus(30, seed=2), "gold.conllu")
    return lambda *arguments: json.loads(baat_command("info", *arguments, "--json").stdout)


@pytest.mark.parametrize("path", [*sorted(STORED.glob("*.baat")), *STORED.glob("*.vec"), SHIPPED])
def test_every_kind_has_a_card_in_every_form(baat_command, card, path):
    title = f"{path.name}: {card(path)['kind']}\n"
    assert baat_command("info", path).stdout.startswith(title)
    baat_command("info", path, "-o", "card.md")
    assert Path("card.md").read_text("utf-8").startswith(f"# {title}")


def test_descendants_keep_the_packs_licence_and_credits_but_not_its_score(card, bootstrapped):
    first = baat.Tagger.from_state(bootstrapped.state())
    first.provenance = first.provenance | {"accuracy": [0.55, 0.75]}
    first.save("first.baat")
    assert "accuracy: 55.0% to 75.0%" in baat.describe("first.baat").text()
    interview = baat.Interview(toy.corpus(10), first)
    interview.answer(0, "NOUN")
    baat.train("gold.conllu", start=interview.tagger()).save("third.baat")

    found = card("third.baat")
    assert [it["made by"] for it in found["ancestors"]] == ["teach", "bootstrap"]
    assert (found["licence"], found["stored_scores"]) == ("CC BY-SA 4.0", {})
    repositories = {it["repository"] for it in found["credits"]}
    assert "UniversalDependencies/UD_French-GSD" in repositories
    assert "UniversalDependencies/UD_English-EWT" not in repositories  # It did not vote.


def test_a_tagger_from_gold_claims_no_licence_and_scores_as_evaluate_does(card, toy_tagger):
    toy_tagger.save("toy.baat")
    found = card("toy.baat", "--gold", Path("gold.conllu").resolve())
    assert (found["licence"], found["credits"]) == (None, [])
    assert found["scores"][0]["gold"] == "gold.conllu"
    assert found["scores"][0]["accuracy"] == baat.evaluate(toy_tagger, "gold.conllu").accuracy


def test_named_classes_keep_their_origin(card):
    name_classes(baat.load(STORED / "format1-classes.baat"), toy.corpus(30), {"C1": "NOUN"}).save(
        "x"
    )
    assert [it["made by"] for it in card("x")["ancestors"]] == ["induce"]


def test_a_translator_is_scored_in_the_direction_that_it_learned(card):
    pairs = [f"{it.text}\t{' '.join(word[::-1] for word in it.words)}\n" for it in toy.corpus(60)]
    Path("pairs.tsv").write_text("".join(pairs), "utf-8")
    translation.train("pairs.tsv", reverse=True).save("mt.baat")
    found = card("mt.baat", "--gold", "pairs.tsv")
    assert (found["kind"], found["facts"]["method"]) == ("translator", "phrase")
    assert found["scores"][0]["chrf"] > 20 + found["scores"][0]["copy"]["chrf"]


def test_other_kinds_have_scores_of_their_own(card):
    (classes,) = card(STORED / "format1-classes.baat", "--gold", "gold.conllu")["scores"]
    assert 0.3 < classes["many-to-one"] <= 1
    marks = card(STORED / "format1-diacritics.baat", "--gold", STORED / "format1-text.txt")
    assert marks["scores"][0]["accuracy"] > marks["scores"][0]["accuracy with no marks"]
    Path("a.vec").write_text("a 1 0\nb 1 1\nc 0 1\n", "utf-8")
    Path("pairs.txt").write_text("a b\na z\n", "utf-8")
    assert card("a.vec", "--gold", "pairs.txt")["scores"][0]["share"] == 0.5


def test_a_kind_from_a_later_release_and_its_text_stays_text(baat_command, card):
    container.save("x.baat", "parser", {"provenance": {"note": "<b>\x1b[2J\n# x", "bleu": 4.25}})
    assert card("x.baat")["stored_scores"] == {"bleu": 4.25}
    assert "- note: \\<b> \\[2J # x\n" in baat_command("info", "x.baat", "--to", "markdown").stdout
    assert "no score" in baat_command("info", "x.baat", "--gold", "gold.conllu", status=1).stderr


def test_what_is_no_model_is_refused(baat_command, card):
    Path("cut.baat").write_bytes(SHIPPED.read_bytes()[:5000])
    container.save("odd.baat", "tagger", {"provenance": 3})
    for path, cause in [
        ("gold.conllu", "neither a baat model"),
        (STORED / "format1-backup.zip", "not a baat model"),
        ("cut.baat", "damaged"),
        ("odd.baat", "damaged"),
    ]:
        assert cause in baat_command("info", path, status=1).stderr


def test_the_packs_credits_ship_with_it(baat_command):
    shipped = SHIPPED.with_name("sources-credits.txt").read_text("utf-8")
    advice = "Run: baat sources list --credits > src/baat/projection/sources-credits.txt"
    assert shipped == baat_command("sources", "list", "--credits").stdout, advice


def test_a_card_is_a_page_and_a_table_too(toy_tagger, tmp_path):
    tagger = baat.Tagger.from_state(toy_tagger.state())
    tagger.provenance = {"note": "<script>"}
    tagger.save(tmp_path / "my.baat")
    card = baat.describe(tmp_path / "my.baat")
    baat.write(card, tmp_path / "card.html")
    assert "note: &lt;script&gt;" in (tmp_path / "card.html").read_text("utf-8")
    assert "method: crf" in card.to_pandas()["item"].tolist()
    assert (str(card), repr(card)) == (card.text(), "<Card my.baat: tagger>")
