"""Each function takes paths, and gives a Python user the file that its command writes."""

import json
from pathlib import Path

import pytest
import toy

import baat
from baat.corpus import Layer


@pytest.fixture(autouse=True)
def files(baat_command):
    gold = toy.corpus(60)
    tags = ["X" if word % 9 == 0 else tag for word, tag in enumerate(gold.tags.tolist())]
    baat.write(gold, "gold.conllu")
    baat.write(gold.with_layers(upos=Layer.of(tags)), "noisy.conllu")
    texts = {
        "text.txt": "dem demoon demkat a:b\nbind bindkat jàng jàngkat\n",
        "words.tsv": "word\ttag\ndem\tVERB\nbind\tVERB\nbind\tNOUN\n",
        "rules.txt": "keep NOUN if <s> @bind\n",
    }
    for name, text in texts.items():
        Path(name).write_text(text, "utf-8")


SHEETS = {
    "agree gold.conllu noisy.conllu": lambda: baat.agree(["gold.conllu", "noisy.conllu"]),
    "audit noisy.conllu": lambda: baat.audit(Path("noisy.conllu")),
    "morphology suggest text.txt": lambda: baat.suggest_affixes("text.txt"),
    "morphology propose wolof text.txt --lexicon words.tsv": lambda: baat.propose_stems(
        "wolof", "text.txt", "words.tsv"
    ),
    "morphology generate wolof --lexicon words.tsv": lambda: baat.generate_forms(
        "wolof", "words.tsv"
    ),
    "lexicon words.tsv --gold gold.conllu": lambda: baat.merge_lexicons(
        "words.tsv", gold="gold.conllu"
    ),
}


@pytest.mark.parametrize("command", SHEETS)
def test_python_writes_the_sheet_of_the_command(baat_command, command):
    baat_command(*command.split(), "-o", "command.csv")
    result = SHEETS[command]()
    baat.write(result, "python.csv")
    sheet = Path("command.csv").read_text("utf-8")
    assert Path("python.csv").read_text("utf-8") == sheet
    assert len(sheet.splitlines()) > 1
    assert len(repr(result)) < 100
    assert "<" in result._repr_html_()


def test_saved_proposals_have_a_list_of_answers():
    openpyxl = pytest.importorskip("openpyxl")
    baat.propose_stems("wolof", "text.txt").save("round.xlsx")
    assert openpyxl.load_workbook("round.xlsx").sheetnames == ["Sheet", "accept list"]


def test_preannotate_reads_every_source_from_its_path(baat_command):
    corpus = baat.preannotate(
        "text.txt", lexicon="words.tsv", morphology="wolof", rules="rules.txt", pretokenized=True
    )
    baat.write(corpus, "python.txt", "preannotated")
    options = "--lexicon words.tsv --morphology wolof --rules rules.txt --pretokenized"
    printed = baat_command("preannotate", "text.txt", *options.split()).stdout
    assert Path("python.txt").read_text("utf-8") == printed
    assert printed.splitlines()[1].startswith("bind_<NOUN> bindkat_<NOUN>")


def test_select_adds_letters_to_those_of_a_saved_model(toy_tagger):
    toy_tagger.save("my.baat")
    plain = baat.select("text.txt", model="my.baat")
    with_letter = baat.select("text.txt", model="my.baat", letters=":")
    assert plain.words - with_letter.words == 2
    assert "corpus" not in json.loads(plain.to_json())
    assert baat.select(model="my.baat", corrected="gold.conllu").words == toy.corpus(60).size


def test_a_lexicon_is_written_and_compared_at_once(baat_command):
    checked = baat.merge_lexicons("words.tsv", reference=baat.Lexicon.of([("dem", "VERB")]))
    assert json.loads(checked.to_json())["upos"]["words"] == 1
    assert checked.lexicon.readings("dem") == ("VERB",)
    result = baat_command("lexicon", "words.tsv", "--reference", "words.tsv", "-o", "out.tsv")
    assert result.stdout.startswith("Against words.tsv")
    assert len(baat.read_lexicon("out.tsv")) == 2


def test_only_the_command_names_its_options(baat_command):
    agreement = baat.agree(["gold.conllu", "noisy.conllu"])
    hidden = len(agreement.disagreements) - 20
    printed = baat_command("agree", "gold.conllu", "noisy.conllu").stdout
    assert printed.endswith(f"and {hidden} more: see --all\n")
    assert baat_command("agree", "gold.conllu", "noisy.conllu", "--all").stdout == f"{agreement}\n"
    assert baat_command("audit", "noisy.conllu", "-n", 1).stdout.endswith("-n or -o gives more.\n")
    assert "-n" not in str(baat.audit("noisy.conllu", top=1))


@pytest.mark.parametrize(
    ("command", "function", "name"),
    [
        ("lexicon", baat.merge_lexicons, "gold"),
        ("morphology generate wolof", lambda: baat.generate_forms("wolof", []), "lexicon"),
        ("preannotate text.txt", lambda: baat.preannotate("text.txt"), "morphology"),
    ],
)
def test_a_missing_input_is_named(baat_command, command, function, name):
    assert f"--{name}" in baat_command(*command.split(), status=1).stderr
    with pytest.raises(baat.InputError, match=f"{name}="):
        function()
