import json
from copy import deepcopy
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
import toy
from sacrebleu.metrics import CHRF

from baat import translation
from baat.corpus import Bitext
from baat.errors import InputError
from baat.formats.bitexts import write_bitext
from baat.storage import container
from baat.translation.phrase import tuning
from baat.translation.phrase.domains import group_domains
from baat.translation.phrase.options import _SpellingIndex
from baat.translation.translator import swap_sides


def bitext(*arguments, **options):
    return Bitext(*map(list, zip(*toy.pairs(*arguments, **options), strict=True)))


TRAIN, TEST = bitext(600), bitext(100, seed=1)


def right(translator, pairs):
    return np.mean(np.array(translator.translate(pairs.source)) == np.array(pairs.target))


@pytest.fixture(scope="module")
def translator():
    return translation.train(TRAIN)


def test_it_learns_words_their_order_capitals_and_spacing(translator):
    assert right(translator, TEST) > 0.9


def test_what_it_does_not_know_is_copied(translator):
    line = "Ŋaŋa (McDonald) 12,5% http://example.org/a?b=c d’Ivoire ሰላም 🙂"
    assert translator.translate([line]) == [line]


def test_a_heading_in_capitals_is_translated_and_stays_in_capitals(translator):
    line = next(it for it in bitext(30, seed=3).source if it[1:].islower())
    heading, plain = translator.translate([line.upper(), line])
    assert heading == plain.upper() != line.upper()


def test_files_in_different_languages_are_not_mixed():
    first = bitext(150)
    first = replace(first, source=[f"{it} {it}" for it in first.source])
    other = replace(first, source=[it[::-1] for it in first.source], name="other.tsv")
    with pytest.raises(InputError, match=r"other\.tsv.* source side is not in the language"):
        translation.train([first, other])


def test_a_number_is_never_changed_into_another():
    misled = Bitext([*TRAIN.source, *["en 7 !"] * 20], [*TRAIN.target, *["ci 8!"] * 20])
    assert translation.train(misled).translate(["en 7 !"]) == ["ci 7!"]


def test_a_number_in_groups_stays_whole(translator):
    assert "3 500 000" in translator.translate([TEST.source[0].replace("!", "en 3 500 000 !")])[0]


def test_quotation_marks_are_not_added():
    quoted = Bitext(TRAIN.source, [f"«{line}»" for line in TRAIN.target])
    assert set("«»").isdisjoint("".join(translation.train(quoted).translate(TEST.source)))


def test_two_files_of_one_language_each_are_one_bitext(tmp_path):
    for name, lines in ("a.fr", TEST.source), ("a.wo", TEST.target):
        (tmp_path / name).write_text("\n".join(lines), encoding="utf-8")
    write_bitext(TEST, tmp_path / "b.tsv")
    both = translation.train([tmp_path / name for name in ("b.tsv", "a.fr", "a.wo")])
    assert (both.provenance["pairs"], both.languages) == (200, ("fr", "wo"))
    with pytest.raises(InputError, match=r"a\.fr, line 1"):
        translation.train([tmp_path / "a.fr", tmp_path / "b.tsv"])


def test_two_such_files_serve_for_tuning_and_scoring(baat_command, tmp_path):
    for name, lines in ("a.fr", TEST.source), ("a.wo", TEST.target):
        (tmp_path / name).write_text("\n".join(lines), encoding="utf-8")
    write_bitext(TRAIN, "b.tsv")
    baat_command("mt", "train", "b.tsv", "--dev", "a.fr", "--dev", "a.wo", "-o", "m")
    assert "Scores on 100 pairs" in baat_command("mt", "score", "m", "a.fr", "a.wo").stdout
    assert "one file" in baat_command("mt", "score", "m", "b.tsv", "b.tsv", status=1).stderr


def test_a_new_form_borrows_from_a_word_like_it_but_a_name_does_not(translator):
    source, target, *_ = next(
        it for it in translator.dictionary() if len(it.source) == 6 and it.links > 9
    )
    form, name = translator.translate([f"l'{source}s", f"l'{source.title()}s"])
    assert target in form.split()
    assert f"{source.title()}s" in name.split()


def test_there_is_a_line_for_each_line(translator):
    source, target = TEST.source[0], translator.translate(TEST.source[:1])[0]
    odd = ["\u200b", "a\nb\u2028c\0d", "x," * 5000, "en " * 3000]
    made = translator.translate(["", source, " \t", " ".join([source] * 300), *odd])
    assert made[:4] == ["", target, "", " ".join([target] * 300)]
    assert len("\n".join(made).splitlines()) == len(made) == 8
    # Whether a neighbouring word is added depends on the tuned weights, which vary by system.
    assert made[-1].split().count("ci") == 3000
    assert translator.translate([]) == []


def test_each_kind_of_text_keeps_its_senses_in_either_order(tmp_path):
    other = {"nouns": range(35, 100), "senses": {noun: noun - 30 for noun in range(35, 40)}}
    files = [bitext(350), bitext(900, 2, **other)]
    for name, given in ("one", files), ("two", files[::-1]):
        translation.train(given).save(tmp_path / name)
    one, two = (translation.load(tmp_path / name) for name in ("one", "two"))
    for pairs in TEST, bitext(100, 3, **other):
        made = one.translate(pairs.source)
        assert made == two.translate(pairs.source)
        ours, theirs = ([set(it.lower().split()) for it in side] for side in (made, pairs.target))
        assert np.mean(np.array(ours) >= np.array(theirs)) > 0.9


def test_small_files_join_the_kind_most_like_them():
    far = bitext(200, nouns=range(60, 100))
    kinds = group_domains([TRAIN, bitext(20, 5, nouns=range(60, 100)), far])
    assert [len(source) for source, _ in kinds] == [600, 220]


def test_misaligned_pairs_do_little_harm():
    noise = bitext(150, seed=4)
    noisy = Bitext([*TRAIN.source, *noise.source[1:]], [*TRAIN.target, *noise.target[:-1]])
    assert right(translation.train(noisy), TEST) > 0.75


def test_tuning_mends_bad_weights(monkeypatch):
    monkeypatch.setitem(tuning.INITIAL_WEIGHTS, "copied", 9.0)
    tuned = translation.score(translation.train(TRAIN, dev=bitext(150, seed=6)), TEST)
    untuned = translation.score(translation.train(TRAIN, dev=bitext(5, seed=6)), TEST)
    assert tuned.model.chrf > untuned.model.chrf + 1


def test_tuning_counts_as_sacrebleu_does(monkeypatch):
    monkeypatch.setattr(tuning, "CHRF_BETA", 2)
    made, wanted = TEST.target[:20], TEST.target[1:21]
    counts = np.zeros((1, 20, 3, tuning.CHRF_ORDER))
    letters = (tuning._code_points([it.replace(" ", "") for it in side]) for side in (made, wanted))
    tuning._count_ngrams(*(array for side in letters for array in side), counts)
    expected = CHRF().corpus_score(made, [wanted]).score
    assert 100 * tuning._chrf(counts[0].sum(axis=0)) == pytest.approx(expected, abs=0.05)


def test_held_out_pairs_are_learned_from_in_the_end(translator):
    nouns = translator._word_counts[0, translator._vocabularies.source.index("l'")]
    assert nouns == " ".join(TRAIN.source).lower().count("l'")


@pytest.mark.parametrize("pairs", [[("a", "b")], [("1", "2")], [("a b", "!"), ("", "c")]])
def test_the_least_text_makes_a_model(pairs, tmp_path):
    translation.train(Bitext(*zip(*pairs, strict=True))).save(tmp_path / "m")
    assert translation.load(tmp_path / "m").translate(["Zed 5", ""]) == ["Zed 5", ""]


def test_a_file_the_other_way_round_is_changed_over(translator, caplog):
    assert translation.score(translator, swap_sides(TEST)) == translation.score(translator, TEST)
    assert "other way round" in caplog.text
    both = translation.train([TRAIN, swap_sides(bitext(200, seed=7))])
    assert {it.source for it in both.dictionary()}.isdisjoint({"bi", "ci"})


def test_a_word_list_is_changed_over_by_its_header():
    words = Bitext(["ndox", "safara"], ["eau", "feu"], ("WO", "FR"))
    translator = translation.train([replace(TEST, languages=("fr", "wo")), words])
    assert ("eau", "ndox") in [entry[:2] for entry in translator.dictionary()]
    misnamed = replace(TRAIN, languages=("wo", "fr"))
    assert translator.oriented(misnamed) is misnamed


def test_pairs_that_are_learned_from_are_not_tuned_on(translator, caplog):
    assert (translation.train(TRAIN, dev=TRAIN)._weights == translator._weights).all()
    assert "not tuned on: 600 of 600" in caplog.text


def test_a_script_without_spaces_is_refused_by_its_file():
    unspaced = Bitext(
        TEST.source, ["我们的孩子今天都在家里学习新的语言"] * len(TEST), name="zh.tsv"
    )
    with pytest.raises(InputError, match=r"zh\.tsv: .* no spaces"):
        translation.train(unspaced)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda it: it["tables"][0]["words"].fill(10_000),
        lambda it: it["tables"][0]["features"].fill(np.nan),
        lambda it: it["tables"][0]["lengths"].fill(9),
        lambda it: it["models"]["parents"].fill(3),
        lambda it: it["models"]["logs"].fill(-np.inf),
        lambda it: it["weights"].fill(1e300),
        lambda it: it["entries"][0].fill(10_000),
        lambda it: it["headwords"].pop(),
    ],
)
def test_a_damaged_model_is_refused(translator, tmp_path, spoil):
    state = deepcopy(translator.state())
    spoil(state["model"])
    container.save(tmp_path / "m", "translator", state)
    with pytest.raises(InputError, match="damaged"):
        translation.load(tmp_path / "m")


def test_the_commands(baat_command, tmp_path):
    write_bitext(TRAIN, "train.tmx", languages=("fr", "wo"))
    write_bitext(TEST, "test.tsv")
    (tmp_path / "more.txt").write_text("\n".join(bitext(99, 8).source), encoding="utf-8")
    baat_command("mt", "train", "train.tmx", "--reverse", "--text", "more.txt", "-o", "m.baat")
    lines = f"{TEST.target[0]}\r\n\r\n{TEST.target[1]}".encode("utf-16")
    made = baat_command("mt", "translate", "m.baat", "-", input=lines).stdout
    assert made == f"{TEST.source[0]}\n\n{TEST.source[1]}\n"
    figures = json.loads(baat_command("mt", "score", "m.baat", "test.tsv", "--json").stdout)
    assert figures["chrf"] > 90 > 30 > figures["copy"]["chrf"]
    assert "nw:0" in figures["signatures"]["chrF2"]
    assert "copying the source" in baat_command("mt", "score", "m.baat", "test.tsv").stdout
    baat_command("mt", "dictionary", "m.baat", "-o", "words.xlsx")
    assert ("ci", "en") in [row[:2] for row in openpyxl.load_workbook("words.xlsx").active.values]
    assert "ci\ten\t" in baat_command("mt", "dictionary", "m.baat").stdout
    assert "not a baat translator" in baat_command("mt", "score", "test.tsv", "-", status=1).stderr


def test_a_reduplicated_word_is_no_more_similar_than_identical():
    index = _SpellingIndex(["walawala", "wala", "dem"])
    similarities = (index.vectors(["walawala", "walawalawala"]) @ index.known).toarray()
    assert similarities[0, 0] == pytest.approx(1)
    assert similarities[1].max() < 0.999
