import json
import random
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from baat.alignment.sentences import Bead, align_documents, align_sentences, lattice, search
from baat.alignment.sentences.band import Band
from baat.errors import InputError
from baat.evaluation.beads import score_beads
from baat.formats.beads import read_beads, render_beads
from baat.formats.bitexts import read_bitext
from baat.formats.lexicons.glossaries import read_glossary

_chance = random.Random(0)
WORDS = {
    "".join(_chance.choices("abdeiklmnoŋɛ", k=6)): "".join(_chance.choices("бвгджзиклмуя", k=7))
    for _ in range(200)
}


def story(size, seed=0, missing=(), words=(4, 16), joined=0.06):
    """Two texts that share no spelling, and their beads. ``missing`` ones have no translation."""
    chance, source, target, gold = random.Random(seed), [], [], []
    for number in range(size):
        shape = chance.choices([(1, 1), (2, 1), (1, 2)], [1, joined, joined])[0]
        shape = (1, 0) if number in missing else shape
        parts = [chance.choices(list(WORDS), k=chance.randint(*words)) for _ in range(max(shape))]
        sides = [[" ".join(map(spell, it)) for it in parts] for spell in (str, WORDS.get)]
        numbers = []
        for text, lines, count in zip((source, target), sides, shape, strict=True):
            numbers.append(tuple(range(len(text), len(text) + count)))
            text += [
                f"{it.capitalize()}." for it in ([" ".join(lines)] if count == 1 else lines[:count])
            ]
        gold.append(Bead(*numbers))
    return source, target, gold


def f1(found, gold):
    return score_beads([(found, gold)]).f1


def assert_whole(beads, *texts):
    for side, text in enumerate(texts):
        assert sorted(n for bead in beads for n in bead.sides[side]) == list(range(len(text)))
    assert all(0 <= bead.confidence <= 1 for bead in beads)


def write(name, lines):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("\n".join(lines) + "\n", "utf-8")


def test_joined_sentences_and_a_missing_section_are_found():
    source, target, gold = story(400, missing=range(150, 210))
    found = align_sentences(source, target)
    assert_whole(found, source, target)
    assert f1(found, gold) > 0.98
    assert found == align_sentences(source, target, threads=1)


def test_a_long_text_starts_from_what_the_last_round_settled(monkeypatch):
    monkeypatch.setattr(search, "LONG_SEGMENT", 200)
    source, target, gold = story(900, missing=range(300, 400))
    assert f1(align_sentences(source, target), gold) > 0.98


@pytest.mark.parametrize("turned", [False, True])
def test_one_text_may_be_ten_times_the_other(turned):
    source, target, gold = story(1200, missing={*range(700), *range(820, 1200)})
    if turned:
        source, target, gold = target, source, [Bead(*bead.sides[::-1]) for bead in gold]
    known = [pair[:: -1 if turned else 1] for pair in WORDS.items()]
    assert f1(align_sentences(source, target, known=known), gold) > 0.95


def test_unrelated_texts_give_no_confident_pairs():
    found = align_sentences(story(200, 1)[0], story(200, 2)[1])
    assert sum(bead.paired and bead.confidence > 0.9 for bead in found) < 5


def test_a_dictionary_or_other_documents_settle_what_lengths_cannot():
    source, target, gold = story(20, missing={3, 9, 15}, words=(6, 6), joined=0)
    assert f1(align_sentences(source, target), gold) < 0.9
    assert align_sentences(source, target, known=WORDS.items()) == gold
    assert align_documents([story(300, 1)[:2], (source, target)])[1] == gold


def test_numbers_settle_what_lengths_cannot():
    source = [f"Am na {number} xale." for number in range(10, 30)]
    target = [f"Есть {number} детей." for number in range(10, 30) if number != 17]
    assert [bead for bead in align_sentences(source, target) if not bead.paired] == [Bead((7,), ())]


def test_anchors_are_kept_even_against_the_evidence():
    source, target, gold = story(120, joined=0)
    anchors = [Bead((50, 51), (53,)), Bead((10,), ()), Bead((), (90,)), Bead((0,), (0,))]
    found = align_sentences(source, target, anchors=anchors)
    assert_whole(found, source, target)
    assert [found[found.index(bead)].confidence for bead in anchors] == [1] * 4
    assert f1(found, gold) > 0.9
    assert align_sentences(source, target, anchors=gold) == gold


@pytest.mark.parametrize(
    ("anchors", "fault"),
    [
        ([Bead((9,), (0,))], "does not have"),
        ([Bead((0, 2), (0,))], "do not follow"),
        ([Bead((0,), (1,)), Bead((1,), (0,))], "crosses"),
        ([Bead((0,), (1,)), Bead((0,), ())], "shares"),
    ],
)
def test_impossible_anchors_are_refused(anchors, fault):
    with pytest.raises(InputError, match=fault):
        align_sentences(["a", "b", "c"], ["a", "b"], anchors=anchors)


def test_every_sentence_comes_back_from_the_smallest_texts():
    texts = [[], [""], ["\u200b"], ["Waaw."], ["", "Waaw.", "!", " "], ["baat " * 900, "a"]]
    for source, target in product(texts, repeat=2):
        assert_whole(align_sentences(source, target), source, target)
    assert align_sentences(["Oui."], ["Waaw."]) == [Bead((0,), (0,))]


def test_blank_lines_change_nothing_but_the_numbers():
    source, target, _ = story(80)
    spaced = [line for sentence in source for line in (sentence, "")]
    found = [bead for bead in align_sentences(spaced, target) if bead.paired]
    plain = [bead for bead in align_sentences(source, target) if bead.paired]
    assert found == [Bead(tuple(2 * n for n in bead.source), bead.target) for bead in plain]


def test_posteriors_match_a_sum_over_every_alignment():
    chance, shapes = np.random.default_rng(0), np.array([(1, 1), (1, 2), (2, 1)])
    band = Band.around(np.array([(0, 0), (3, 3)]), 0)
    odds, skips = chance.normal(-6, 2, (4, 4, 3)), tuple(chance.normal(-7, 1, (2, 3)))
    for shape, (a, b) in enumerate(shapes):
        odds[:a, :, shape] = odds[:, :b, shape] = lattice.NEVER

    def paths(i, j):
        if i == j == 0:
            yield [], 0.0
        steps = [(a, b, odds[i, j, n], [(i, j, n)]) for n, (a, b) in enumerate(shapes)]
        steps += [(1, 0, skips[0][i - 1], []), (0, 1, skips[1][j - 1], [])]
        for n in range(1, 4):
            section = lattice.GAP_OPENING + n * lattice.GAP_EXTENSION
            steps += [(n, 0, section, []), (0, n, section, [])]
        for a, b, cost, bead in steps:
            if a <= i and b <= j:
                yield from ((beads + bead, total + cost) for beads, total in paths(i - a, j - b))

    expected, whole = np.zeros_like(odds), 0
    for beads, total in paths(3, 3):
        whole += np.exp(total)
        for bead in beads:
            expected[bead] += np.exp(total)
    scores = odds.reshape(16, 3).astype(np.float32)
    lattice.search(band, shapes, scores, skips)
    np.testing.assert_allclose(scores.reshape(odds.shape), expected / whole, atol=1e-4)


def test_the_score_is_strict_and_ignores_one_sided_beads():
    gold = [Bead((0,), (0,)), Bead((2, 1), (1,)), Bead((3,), (2, 3)), Bead((), (4,))]
    found = [Bead((0,), (0,), 0.5), Bead((1, 2), (1,)), Bead((3,), (2,)), Bead((), (3,))]
    score = score_beads([(found, gold)])
    assert (score.f1, score.confident_precision) == pytest.approx((2 / 3, 1 / 2))


@pytest.mark.parametrize(
    "text", ["0\t0\n1,2\t1\n\t2\n3\t\n", 'Beads\nsrc;tgt\n0;0\n\n"1, 2";1;0.9\n;2\n3;\n']
)
def test_beads_are_read_and_written(tmp_path, text):
    (tmp_path / "gold").write_text(text, "utf-8")
    assert "".join(render_beads(read_beads(tmp_path / "gold"))) == "0\t0\n1,2\t1\n\t2\n3\t\n"


@pytest.mark.parametrize(
    "text",
    [
        "kër\tmaison; chez_soi\n",
        "\\lx kër\n\\ps n\n\\gn maison\n\\gn chez_soi\n",
        "<lift><entry><lexical-unit><form><text>kër</text></form></lexical-unit><sense>"
        "<gloss><text>maison, chez soi</text></gloss></sense></entry></lift>",
    ],
)
def test_dictionaries_give_a_pair_for_each_translation(tmp_path, text):
    (tmp_path / "words").write_text(text, "utf-8")
    pairs = [pair[:2] for pair in read_glossary(tmp_path / "words")]
    assert pairs == [("kër", "maison"), ("kër", "chez soi")]


def test_the_command_prints_beads_pairs_and_scores(baat_command):
    source, target, gold = story(20, missing={3, 9}, words=(6, 6))
    write("a.txt", source)
    write("b.txt", target)
    write("words.tsv", [f"{theirs}\t{ours}" for ours, theirs in WORDS.items()])
    start = "align", "sentences", "a.txt", "b.txt", "--dictionary", "words.tsv"
    baat_command(*start, "--presplit", "--to", "beads", "-o", "gold.tsv")
    assert read_beads("gold.tsv") == gold
    assert json.loads(baat_command(*start, "--gold", "gold.tsv", "--json").stdout)["f1"] == 1
    rows = [line.split("\t") for line in baat_command(*start).stdout.splitlines()]
    assert len(rows) == 18
    assert float(rows[0][2]) > 0.9
    for name in "pairs.tsv", "pairs.xlsx":
        baat_command(*start, "-o", name)
        assert [list(pair[:2]) for pair in read_bitext(name)] == [row[:2] for row in rows]
    assert len(baat_command(*start, "--unpaired").stdout.splitlines()) == 20


def test_folders_are_paired_by_name_and_an_empty_file_stops_nothing(baat_command):
    for seed, name in enumerate(["one", "two", "empty"]):
        source, target, _ = story(40, seed)
        write(f"fr/{name}-fr.txt", source)
        write(f"wo/{name.upper()}_wo.md", target if seed < 2 else [])
    write("fr/lonely-fr.txt", ["Seul."])
    result = baat_command("align", "sentences", "fr", "wo")
    assert {line.split("\t")[3] for line in result.stdout.splitlines()} == {"one", "two"}
    assert "lonely-fr.txt: no translation" in result.stderr
    assert "EMPTY_wo.md" in result.stderr


def test_extracted_documents_are_paired_whatever_their_first_formats_were(baat_command):
    names = {"one.docx.txt": "one.pdf.txt", "v1.2.html.txt": "v1.2.png.ocr.txt"}
    names |= {name: name for name in ("two.pdf.txt", "two.docx.txt")}
    for seed, (french, wolof) in enumerate(names.items()):
        source, target, _ = story(40, seed)
        write(f"fr/{french}", source)
        write(f"wo/{wolof}", target)
    result = baat_command("align", "sentences", "fr", "wo")
    documents = {line.split("\t")[3] for line in result.stdout.splitlines()}
    assert documents == {"one", "v1.2", "two.pdf", "two.docx"}


def test_bad_files_are_named(baat_command):
    write("a.txt", ["Waaw."])
    write("empty.txt", [])
    write("gold.tsv", ["0\t0", "1\t0"])
    start = "align", "sentences", "--presplit", "a.txt"
    assert "empty.txt: this file is empty" in baat_command(*start, "empty.txt", status=1).stderr
    refusal = baat_command(*start, "a.txt", "--gold", "gold.tsv", status=1).stderr
    assert "gold.tsv, line 2: there is no sentence 1" in refusal
