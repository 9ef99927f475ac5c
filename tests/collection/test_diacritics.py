import unicodedata
from pathlib import Path

import numpy as np
import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st

from baat.collection.changes import apply, pieces_of
from baat.collection.diacritics import Restorer, classifier, sample
from baat.collection.diacritics.letters import JOINT, LINE, Letters
from baat.storage import container
from baat.text import plain

TEXT = "Ọ̀rẹ́ mi ní ŋaaɓ.\nMo ni ɛkɔ ọ̀rẹ́.\nŊaaɓ ní ɛkɔ.\nMo ni ŋaaɓ.\n" * 20


@pytest.fixture(scope="module")
def model():
    return Restorer.train([TEXT])


def test_neighbours_decide_and_case_is_kept(model):
    assert model.restore("Ore mi ni naab.\nMo ni EKO ore.") == "Ọ̀rẹ́ mi ní ŋaaɓ.\nMo ni ƐKƆ ọ̀rẹ́."


def test_unseen_words_follow_their_letters():
    def marked(corpus):
        text = "\n".join(corpus.texts()).replace("ɛ", "e").replace("ɔ", "o")
        return plain([text.lower()])[0].replace("ki", "kĩ").replace("us", "ũs")

    known, gold = marked(toy.corpus(1500, stems=2000)), marked(toy.corpus(900, seed=1, stems=5000))
    unseen = {word for word in gold.split() if plain([word]) != [word]} - set(known.split())
    restored = set(Restorer.train([known]).restore(plain([gold])[0]).split())
    assert len(unseen & restored) > 0.85 * len(unseen) > 10


def test_acronyms_are_left_but_not_headings():
    model = Restorer.train(["mũndũ ũrĩa nĩ mũrũ ũna ũnĩ mũnũ\n" * 40])
    assert model.restore("mundu uria UN ni MURU\nUNU MUNDU") == "mũndũ ũrĩa UN nĩ MŨRŨ\nŨNŨ MŨNDŨ"


def test_marks_that_are_there_stay_and_are_completed(model):
    assert model.restore("Ọre mi") == "Ọ̀rẹ́ mi"
    assert model.restore("Mo ní ŋaâɓ") == "Mo ní ŋaâɓ"
    assert model.restore(TEXT) == TEXT
    assert model.restore("Mo ni\u0301\nOre") == unicodedata.normalize("NFD", "Mo ní\nỌ̀rẹ́")


def test_addresses_and_markup_are_left(model):
    text = "https://ore.example/eko www.eko.ng ore@eko.org eko.com #ore <ore> \\eko ORE 1:2"
    assert model.restore(text) == text


@given(st.text(st.sampled_from("orenabkOREN .\r\n\t-'1ẹ́ŋİß\u0323\ufeff😀\0한क़")))
def test_only_marks_are_added(model, text):
    restored = model.restore(text)
    assert apply(text, model.changes(text)) == restored
    bare = [plain([it.replace("\0", "").lower()]) for it in (text, restored)]
    assert bare[0] == bare[1]


def test_changes_are_whole_words(model):
    assert model.changes("Mo ni eko.") == [(6, 9, "eko", "ɛkɔ", "diacritics")]


def test_unmarked_training_text_is_left_out():
    bare = plain([TEXT.lower()])[0]
    assert Restorer.train([TEXT, bare * 5]).restore("Mo ni eko ore.") == "Mo ni ɛkɔ ọ̀rẹ́."


def test_the_spelling_of_the_most_similar_text_is_followed():
    model = Restorer.train(
        ["yàlla mooy boroom . a b c nu\n" * 90, "futbal ak xaalis . a b c ñu\n" * 30]
    )
    assert model.restore("futbal xaalis\na b c nu").endswith("ñu")
    assert model.restore("mooy boroom\na b c nu").endswith("nu")


def test_long_lines_are_cut_between_words():
    pieces = list(pieces_of("word " * 200_000))
    assert [piece[-1] for piece in pieces] == [" ", " "]
    assert sum(map(len, pieces)) == 1_000_000


def test_commands_keep_every_other_byte(baat_command):
    Path("good.txt").write_text(TEXT, "utf-8")
    Path("typed.txt").write_bytes("\ufeffMo  ni\teko.\r\n\r\nMo ni naab.\rOre".encode())
    assert "ŋ" in baat_command("diacritics", "train", "good.txt", "-o", "m.baat").stdout
    restored = baat_command("diacritics", "restore", "m.baat", "typed.txt").stdout_bytes.decode()
    assert restored.replace("ní", "ni") == "\ufeffMo  ni\tɛkɔ.\r\n\r\nMo ni ŋaaɓ.\rỌ̀rẹ́"
    baat_command("diacritics", "restore", "m.baat", "typed.txt", "-o", "typed.txt", status=1)
    assert (
        "no diacritics"
        in baat_command("diacritics", "train", "typed.txt", "-o", "x", status=1).stderr
    )


def test_a_damaged_model_is_refused(baat_command, model):
    state = {"spellings": model.spellings, "vocabulary": model.vocabulary, "counts": model.counts}
    state |= {"windows": model.windows, "tallies": model.tallies}
    container.save("m.baat", "diacritics model", state | {"weights": np.zeros(3)})
    assert "damaged" in baat_command("diacritics", "restore", "m.baat", input="a", status=1).stderr


def test_tags_get_no_marks(baat_command, model):
    model.save("m.baat")
    tagged = "1\tore\t_\tNOUN\t_\t_\t_\t_\t_\t_\n\n"
    result = baat_command("diacritics", "restore", "m.baat", input=tagged, status=1)
    assert "its tags would get marks" in result.stderr


def test_windows_have_the_hashes_that_stored_models_expect():
    symbols, found = Letters.of("ab'cd, efghijk lm-n\no").symbols, np.zeros(96, np.int64)
    for place in range(len(symbols)):
        classifier._window_features(symbols, place, found)
        for window, (left, right) in enumerate(classifier.WINDOWS.tolist()):
            gram = window + 1
            for symbol in symbols.take(
                range(place - left, place + right + 1), mode="clip"
            ).tolist():
                gram = gram * 1_000_003 + (symbol if symbol > LINE or symbol == JOINT else 0)
            assert found[16 + window] == classifier.mix((gram + 2**63) % 2**64 - 2**63, 1)


def test_only_frequent_letters_with_one_usual_spelling_are_subsampled():
    groups = np.repeat([0, 2, 2, 3], [1000, 500, 500, 5])
    choices = np.repeat([1, 0, 1, 1], [1000, 500, 500, 5])
    rates = sample.sampling_rates(groups, choices, 10_000)
    assert rates[0] < 0.05
    assert (rates[1000:] == 1).all()
    assert sample.sampling_rates(groups, choices, 100).sum() == pytest.approx(100)


def test_a_rare_word_is_learned_among_frequent_ones():
    model = Restorer.train(["bá ko bá\n" * 5000 + "ko bàlu ko\n" * 2])
    assert model.restore("ba ko ba\nko balu ko") == "bá ko bá\nko bàlu ko"
