"""``baat publish``: ids, splits, guesses, licences, and loading the folder."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import toy

import baat
from baat import Bitext, Corpus, InputError
from baat.collection.fetching import Licence, Offer
from baat.collection.fetching.cache import Cache, copy
from baat.formats import render

GOLD = toy.corpus(60)
PAIRS = toy.pairs(60)


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def rows(folder):
    """Every row of a published folder, with its split."""
    return [
        json.loads(line) | {"split": file.stem}
        for file in sorted(Path(folder, "data").iterdir())
        for line in file.read_text("utf-8").split("\n")[:-1]
    ]


def published(files, folder="out", **options):
    baat.publish(files, folder, **{"licence": "CC0"} | options)
    return rows(folder)


def bitext(pairs):
    return Bitext(*zip(*pairs, strict=True), languages=("fr", "wo"))


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, "utf-8")
    return name


def conllu(*words, comments=""):
    """One sentence. Each word is its form, lemma, tag and MISC, with spaces between them."""
    cells = enumerate(map(str.split, words), 1)
    lines = [
        f"{n}\t{w}\t{lemma}\t{tag}\t_\t_\t_\t_\t_\t{misc}\n" for n, (w, lemma, tag, misc) in cells
    ]
    return comments + "".join(lines) + "\n"


GLOSSED = conllu(
    "demoon dem VERB MSeg=dem-oon|MGloss=go-PST", "ŋa ŋa PRON _", comments="# text_en = You went\n"
)


def test_datasets_loads_both_kinds_offline():
    # Only one split has glosses or references. The title and the code "no" are traps in YAML.
    files = [GOLD, write("test.conllu", GLOSSED)]
    tagged = published(files, "tagged", name='Wolof: "news"\n--- #1', language="no")
    with_verse = replace(bitext([("Oui", "Waaw")]), references=["MAT 1:1"])
    pairs = published([bitext(PAIRS), with_verse], "pairs")
    script = """
import datasets, json
loaded = [datasets.load_dataset(name) for name in ("tagged", "pairs")]
assert loaded[1]["train"].features["translation"] == datasets.Translation(["fr", "wo"])
files = datasets.load_dataset("json", data_files={"train": "pairs/data/train.jsonl"})
assert files["train"].to_list() == loaded[1]["train"].to_list()
print(json.dumps([[row | {"split": name} for name in sorted(splits) for row in splits[name]]
    for splits in loaded]))
"""
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(Path("cache").absolute())}
    result = subprocess.run([sys.executable, "-c", script], env=offline, capture_output=True)
    assert result.returncode == 0, result.stderr.decode()
    assert json.loads(result.stdout) == [tagged, pairs]
    assert {row["split"] for row in pairs} == {"train", "validation", "test"}
    (glossed,) = (row for row in tagged if row["text_en"])
    assert (glossed["lemma"], glossed["mgloss"]) == (["dem", "ŋa"], ["go-PST", ""])


def test_baat_reads_the_folder_back_and_publishes_it_again():
    first = published([GOLD, write("glossed.conllu", GLOSSED)], licence="CC BY 4.0", credits="Awa")
    back = baat.read("out")
    assert sorted(map(repr, back)) == sorted([*map(repr, GOLD), "demoon/VERB ŋa/PRON"])
    assert "go-PST" in back.layer("mgloss").values
    again = published(shutil.make_archive("out", "zip", "out"), "again", licence=None)
    assert [row | {"origin": ""} for row in again] == [row | {"origin": ""} for row in first]
    assert "out (CC BY 4.0). Awa" in Path("again/LICENSE.txt").read_text("utf-8")

    published(bitext(PAIRS), "pairs")
    assert sorted(pair[:2] for pair in baat.read_bitext("pairs")) == sorted(map(tuple, PAIRS))


def test_ids_and_splits_survive_adding_reordering_and_correcting():
    before = {row["id"]: (row["text"], row["split"]) for row in published(GOLD)}
    retagged = GOLD.with_tags(GOLD.tags.recode("X" for _ in GOLD.tags.values))
    grown = [toy.corpus(60, seed=5), retagged.select(range(len(GOLD))[::-1])]
    after = {row["id"]: (row["text"], row["split"]) for row in published(grown, "later")}
    assert (len(before), len(after)) == (60, 120)
    assert before.items() <= after.items()


def test_duplicates_share_a_split_and_have_their_own_ids():
    shouted = Corpus.from_sentences(
        ([*map(str.upper, sentence.words), "!"] for sentence in GOLD),
        ([*sentence.tags, "PUNCT"] for sentence in GOLD),
    )
    found = published([GOLD, GOLD, shouted], split=30)
    assert len({row["id"] for row in found}) == 180
    texts = {(row["text"].upper().removesuffix(" !"), row["split"]) for row in found}
    assert len(texts) == len(dict(texts))

    chained = [*PAIRS, *((f"autre {n}", pair[1].upper()) for n, pair in enumerate(PAIRS))]
    found = published(bitext(chained), "pairs", split=30)
    targets = {(row["translation"]["wo"].upper(), row["split"]) for row in found}
    assert (len(found), len(targets)) == (120, len(dict(targets)))


def test_given_splits_are_kept_and_a_leak_leaves_the_training_set():
    write("c/train.txt", "".join(render(GOLD.select(range(50)), "slash")))
    write("c/dev/a.txt", "".join(render(GOLD.select(range(50, 55)), "slash")))
    write("c/wo-test.txt", "".join(render(GOLD.select([0, *range(55, 60)]), "slash")))
    summary = baat.publish("c", "out", licence="CC0").summary
    sizes = {name: split["sizes"]["sentences"] for name, split in summary["splits"].items()}
    assert sizes == {"train": 49, "validation": 5, "test": 6}
    assert summary["left_out"] == {"duplicate": 1}


def test_the_held_out_sample_is_the_whole_test_set():
    marked = replace(GOLD, comments=["# held_out = yes\n"] * 3 + [""] * 57)
    baat.write(marked, "gold.conllu")
    found = published("gold.conllu", split=30)
    assert [row["text"] for row in found if row["split"] == "test"] == GOLD.texts()[:3]
    assert len(found) == 60


def test_new_pairs_never_move_those_of_the_previous_release():
    before = published(bitext(PAIRS), split=30)
    train, test = (
        next(row["translation"] for row in before if row["split"] == split)
        for split in ("train", "test")
    )
    others = [(source, f"beneen {number}") for number, (source, _) in enumerate(PAIRS)]
    grown = bitext([(train["fr"], test["wo"]), *others, *PAIRS])
    after = published(grown, "later", split=30, previous="out")
    assert [row for row in before if row not in after] == []
    assert len(after) == len(grown) - 1


def test_a_taggers_output_is_published_only_when_people_have_checked_it(toy_tagger):
    baat.tag(toy_tagger, write("story.txt", "\n\n".join(GOLD.texts())), "story.conllu")
    baat.write(toy_tagger.tag(GOLD.texts()[0]), "python.conllu")
    old = write("old.conllu", conllu("dem _ VERB Confidence=0.90"))
    for guessed in "story.conllu", "python.conllu", old, toy_tagger.tag(GOLD.untagged()):
        with pytest.raises(InputError, match="program's guess"):
            published(guessed)
    assert len(published(["story.conllu", write("gold.conllu", GLOSSED)], "mixed")) == 1
    assert len(published(["story.conllu", old], reviewed=True)) == 61
    written = "".join(file.read_text("utf-8") for file in Path("out/conllu").iterdir())
    assert "predicted" not in written
    assert "Confidence" not in written
    # People correct such a file and train on it.
    assert baat.evaluate(toy_tagger, "story.conllu").accuracy == 1


def test_only_the_predicted_layers_are_removed(toy_tagger):
    baat.tag(toy_tagger, write("glossed.conllu", GLOSSED), "retagged.conllu")
    (row,) = published("retagged.conllu")
    assert ("upos" in row, row["lemma"], row["mseg"]) == (False, ["dem", "ŋa"], ["dem-oon", ""])


def test_marked_guesses_stay_out_even_if_reviewed():
    text = conllu("a a NOUN _", "b wrong VERB guessed=lemma") + conllu("c wrong X Reviewed=No")
    dataset = baat.publish(write("a.conllu", text), "out", licence="CC0", reviewed=True)
    assert [(row["upos"], row["lemma"]) for row in rows("out")] == [(["NOUN", "VERB"], ["a", ""])]
    assert dataset.summary["left_out"] == {"guessed": 1}
    assert "wrong" not in "".join(piece for _, pieces in dataset.files() for piece in pieces)


def test_an_aligners_pairs_need_review():
    aligned = write("a.tsv", "source (fr)\ttarget (wo)\tconfidence\nIl part.\tDem na.\t0.99\n")
    with pytest.raises(InputError, match="program's guess"):
        published(aligned)
    assert published(aligned, reviewed=True)[0]["translation"] == {
        "fr": "Il part.",
        "wo": "Dem na.",
    }


def fetched(name, terms):
    """A Bible of one verse, as ``baat fetch`` leaves it in the folder ``texts``."""
    offer = Offer("ebible", name, "wol", "Wolof", "Kàddu. Bible", "")
    verse = f"\\id MRK\n\\c 1\n\\v 1 Xale bi {name}.\n".encode()
    licence = Licence(terms, "https://example.org/copr.htm")
    cached = Cache(Path("cache").absolute()).put(offer, licence, {f"{name}.usfm": verse})
    return cached.files[0], copy(cached, Path("texts")).files[0]


@pytest.mark.parametrize(
    ("terms", "chosen", "outcome"),
    [
        ("Copyright © 2010 A. B. Society; CC BY-SA 4.0", None, "CC BY-SA 4.0"),
        ("Copyright © A; CC BY 4.0", "cc-by-nc-4.0", "cc-by-nc-4.0"),
        ("Copyright © A; CC BY-SA 4.0", "CC BY 4.0", "does not allow"),
        ("Copyright © A; CC BY-SA 4.0", "CC BY-SA 3.0", "does not allow"),
        ("Copyright © A; CC BY-ND 4.0", "CC BY 4.0", "not one that allows"),
        ("Copyright © A; not to be redistributed", "CC0", "not one that allows"),
        ("CC0 as a collection; the translation's own copyright is not stated", None, "is unknown"),
    ],
)
def test_the_licences_of_fetched_texts_are_respected(terms, chosen, outcome):
    in_cache, _ = fetched("fra", "public domain")
    files = [in_cache, fetched("wol", terms)[1]]
    options = {"languages": ("fr", "wo"), "licence": chosen}
    if outcome.upper().startswith("CC"):
        assert baat.publish(files, "out", **options).licence == outcome
        assert terms in Path("out/README.md").read_text("utf-8")
        return
    with pytest.raises(InputError, match=outcome):
        baat.publish(files, "out", **options)
    assert not Path("out").exists()
    assert published(files, languages=("fr", "wo"), permission=True)


def test_a_treebank_has_its_licence_in_its_readme():
    write("UD_Toy/README.md", "License: CC BY-NC-SA 4.0\nContributors: Diop, Awa\n")
    write("UD_Toy/wo_toy-ud-test.conllu", "# sent_id = toy-1\n" + GLOSSED)
    baat.publish("UD_Toy", "out")
    card = Path("out/README.md").read_text("utf-8")
    assert 'license: "cc-by-nc-sa-4.0"' in card
    assert "Diop, Awa" in card
    assert "# orig_sent_id = toy-1\n" in Path("out/conllu/test.conllu").read_text("utf-8")


def test_the_command_refuses_and_says_what_to_do(baat_command):
    baat.write(GOLD, "gold.conllu")
    write("pairs.tsv", "".join(f"{source}\t{target}\n" for source, target in PAIRS))
    write("story.txt", "Xale bi dem na.\n")
    write("mine/README.md", "Mine")
    for line, advice in [
        ("gold.conllu -o out", "--licence"),
        ("gold.conllu --licence CC0 -o mine", "was kept"),
        ("pairs.tsv --licence CC0 -o out", "--languages fr wo"),
        ("pairs.tsv gold.conllu --licence CC0 -o out", "each kind"),
        ("story.txt --licence CC0 -o out", "no tags and no translation"),
    ]:
        assert advice in baat_command("publish", *line.split(), status=1).stderr
    assert Path("mine/README.md").read_text("utf-8") == "Mine"
    assert not Path("out").exists()
    write("out/.git/HEAD", "kept")
    result = baat_command("publish", "gold.conllu", "--licence", "CC0", "-o", "out", "--json")
    assert json.loads(result.stdout)["licence"] == "CC0"


@pytest.mark.parametrize("name", ["tagged.xlsx", "tagged.csv", "tagged.vrt"])
def test_a_taggers_output_is_a_guess_in_tables_and_vertical_files_too(name, toy_tagger):
    baat.write(toy_tagger.tag(GOLD.untagged()), name)
    with pytest.raises(InputError, match="a program's guess"):
        published(name)
    assert len(published(name, reviewed=True)) == len(GOLD)
    assert baat.train(name, method="baseline").layers == ("upos",)


@pytest.mark.parametrize("format", ["tmx", "xliff", "xliff2"])
def test_an_aligners_pairs_are_guesses_in_translation_memories_too(format):
    pairs = Bitext(["Oui.", "Non.", "Viens."], ["Waaw.", "Déedéet.", "Kaay."], ("fr", "wo"))
    baat.write(replace(pairs, confidence=[0.0, None, 0.989]), "pairs.xml", format=format)
    assert list(baat.read_bitext("pairs.xml").confidence) == [0.0, None, 0.989]
    assert [row["translation"]["fr"] for row in published("pairs.xml")] == ["Non."]


def test_a_tagset_is_checked_explained_and_published():
    tagset = write("mine.tsv", "tag\tdescription\tupos\nTUR\ta name\tNOUN\nJËF\tan act\tVERB\n")
    gold = write("gold.csv", "word,tag\nxale,TUR\ndem,JËF\nwax,JËF\n")
    (row,) = published(gold, tagset=tagset)
    assert (row["xpos"], row["upos"]) == (["TUR", "JËF", "JËF"], ["NOUN", "VERB", "VERB"])
    card = Path("out/README.md").read_text("utf-8")
    assert "| JËF | an act |" in card
    assert "| JËF | 2 |" in card
    assert baat.show_tagset("out/tagset.toml").tagset == baat.show_tagset(tagset).tagset
    assert baat.read("out").size == 3

    wrong = write("wrong.csv", "word,tag\nxale,TUR\ndem,JEF\n")
    with pytest.raises(InputError, match="line 3: 'JEF' is not in the tagset"):
        published(wrong, "other", tagset=tagset)
    with pytest.raises(InputError, match="these are sentence pairs"):
        published(bitext([("Oui.", "Waaw.")]), "other", tagset=tagset)


def test_marked_guesses_stay_marked_in_a_spreadsheet():
    text = conllu("dem dem VERB _") + conllu("wax wax NOUN Reviewed=No")
    text += conllu("gis gisal VERB guessed=lemma")
    baat.write(baat.read(write("all.conllu", text)), "all.xlsx")
    found = published("all.xlsx", reviewed=True, split=0)
    assert [(row["tokens"], row["lemma"]) for row in found] == [(["dem"], ["dem"]), (["gis"], [""])]
