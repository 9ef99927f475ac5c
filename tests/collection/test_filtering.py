import json
import random
from pathlib import Path

import pytest

import baat
from baat.collection import filtering
from baat.collection.pairs import pair_warnings
from baat.corpus import Bitext


def translations(count):
    rng = random.Random(0)
    words = [
        ["".join(rng.choice(consonants) + rng.choice(vowels) for _ in "abc") for _ in range(150)]
        for consonants, vowels in [("ptkmnsl", "aiu"), ("bdgrvzh", "eoy")]
    ]
    meanings = [rng.choices(range(150), k=rng.randint(7, 12)) for _ in range(count)]
    return [[" ".join(side[it] for it in meaning) for meaning in meanings] for side in words]


@pytest.mark.parametrize(
    ("source", "target", "warnings"),
    [
        ("Il pleut.", "Mu ngi taw.", []),
        ("Il pleut.", " ", ["empty"]),
        ("Il pleut.", "il pleut", ["copied"]),
        ("Macky Sall", "Macky Sall", []),
        ("10 000 francs à 9 h", "١٠٬٠٠٠ dërëm, 09:00", []),
        ("En 1960.", "Ci 1990.", ["numbers"]),
        ("Oui.", "Waaw, dinaa ñëw suba ci suba si bu soobee Yàlla.", ["length"]),
    ],
)
def test_warnings_for_one_pair(source, target, warnings):
    assert pair_warnings(source, target) == warnings


def test_each_planted_fault_is_named_and_nothing_else_dropped():
    source, target = translations(400)
    assert not any(filtering.rejection_reasons(Bitext(source, target)))
    target[0], target[1] = "", source[1]
    source[3], target[3] = source[2].upper(), target[2]
    source[4], target[4] = target[4], source[4]
    target[5] = target[5][:6]
    source[6], target[6] = f"{source[6]} 12", f"{target[6]} 21"
    target[7:27] = target[8:27] + target[7:8]
    reasons = filtering.rejection_reasons(Bitext(source, target))
    assert reasons[:7] == ["empty", "copied", "", "duplicate", "language", "length", "numbers"]
    assert reasons[7:27].count("alignment") >= 18
    assert not any(reasons[27:])


def test_the_command_accounts_for_every_pair(baat_command):
    Path("a.txt").write_text("Il pleut.\nIl pleut.\nEn 1960.\nBonjour.\n", "utf-8")
    Path("b.txt").write_text("Mu ngi taw.\nMu ngi taw.\nCi 1990.\n\n", "utf-8")
    command = "filter", "a.txt", "b.txt", "-o", "out.tsv", "--rejected", "bad.tsv"
    report = json.loads(baat_command(*command, "--json").stdout)
    assert (report["pairs"], report["kept"], report["dropped"]["numbers"]) == (4, 1, 1)
    assert Path("out.tsv").read_text("utf-8") == "Il pleut.\tMu ngi taw.\n"
    assert "3\tnumbers\tEn 1960.\tCi 1990." in Path("bad.tsv").read_text("utf-8")
    assert "Kept 3 of 4" in baat_command(*command, "--keep", "numbers", "--keep", "empty").stdout


def test_held_out_pairs_share_no_sentence_with_the_rest(baat_command):
    source, target = translations(150)
    rows = [*zip(source, target, strict=True), *zip(source, target[1:], strict=False)]
    rows = rows[:150] + rows[150::3]  # Second translations, which tie pairs together.
    Path("all.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in rows), "utf-8")
    command = "filter", "all.tsv", "-o", "train.tsv", "--held-out", "test.tsv"
    kept = json.loads(baat_command(*command, "--json").stdout)["kept"]
    train, test = (Path(it).read_text("utf-8").splitlines() for it in ("train.tsv", "test.tsv"))
    assert len(train) + len(test) == kept
    assert 0.03 < len(test) / kept < 0.2
    assert not set("\t".join(train).split("\t")) & set("\t".join(test).split("\t"))
    Path("all.tsv").write_text("Il pleut.\tIl pleut.\n", "utf-8")
    assert "too few" in baat_command(*command, status=1).stderr


def test_the_function_gives_the_good_pairs_and_a_table_of_the_others():
    pairs = baat.Bitext(["Il dort.", "Il dort.", "Oui."], ["Mu ngi nelaw.", "Mu ngi nelaw.", ""])
    filtered = baat.filter_pairs(pairs)
    assert filtered.kept.source == ["Il dort."]
    assert filtered.report().rows[1:] == [
        (2, "duplicate", "Il dort.", "Mu ngi nelaw."),
        (3, "empty", "Oui.", ""),
    ]
    assert len(baat.filter_pairs(pairs, keep="duplicate").kept) == 2
    with pytest.raises(baat.InputError, match="there is no reason 'duplicates'"):
        baat.filter_pairs(pairs, keep="duplicates")
    with pytest.raises(baat.InputError, match="too few to hold any out"):
        baat.filter_pairs(pairs, held_out=True)
