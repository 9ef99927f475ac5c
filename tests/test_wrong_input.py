"""Misaligned sides are refused, reversed rows are turned, and foreign text is remarked on."""

import json
import pickle
from dataclasses import replace
from random import Random

import numpy as np
import pytest

import baat
from baat import translation
from baat.alignment.direction import reversed_rows
from baat.alignment.misalignment import check_pairs, find_misalignment
from baat.collection.diacritics import Restorer
from baat.corpus import Bitext, Corpus
from baat.distribution.language_check import SpellingCheck
from baat.projection import SourcePack, project
from baat.text import fold

FEW = [source.name for source in SourcePack.load().sources[3:]]


def vocabulary(syllables):
    random = Random(0)
    return ["".join(random.choices(syllables.split(), k=random.randint(1, 4))) for _ in range(600)]


OURS = vocabulary("ka mé ndu ŋo ri bà ste lu wë jon")
THEIRS = vocabulary("al ons ique er ent ur ai pl oc is")
CYRILLIC = vocabulary("ба гэ лд ор ун хү цэ")


def sentences(words, count=400, seed=0):
    """With the same seed, the sentences of two vocabularies translate each other."""
    random, weights = Random(seed), 1 / np.arange(3, len(words) + 3)
    return [
        " ".join(random.choices(words, weights, k=random.randint(3, 25))) + "."
        for _ in range(count)
    ]


SOURCE, TARGET = sentences(THEIRS), sentences(OURS)


def write_pairs(path, source, target):
    path.write_text("".join(f"{a}\t{b}\n" for a, b in zip(source, target, strict=True)), "utf-8")


def slipped(rows, start, count):
    return [*rows[:start], *rows[len(rows) - count :], *rows[start : len(rows) - count]]


@pytest.mark.parametrize(("start", "count"), [(0, 1), (200, 1), (280, 10)])
def test_the_start_and_size_of_a_slip_are_found(start, count):
    lengths = [list(map(len, side)) for side in (SOURCE, slipped(TARGET, start, count))]
    found = find_misalignment(*lengths)
    assert (found.start, found.shift) == (pytest.approx(start, abs=3), count)
    assert find_misalignment(*lengths[::-1]).shift == -count


@pytest.mark.parametrize("key", [None, len])
def test_a_column_sorted_alone_is_refused(key):
    with pytest.raises(baat.InputError, match=r"rows seem shifted\. This starts at about line"):
        check_pairs(Bitext(SOURCE, sorted(TARGET, key=key)))


@pytest.mark.parametrize(
    ("source", "target"),
    [
        (SOURCE, TARGET),
        (SOURCE, [*TARGET[:100], *slipped(TARGET[100:140], 0, 1), *TARGET[140:]]),
        (SOURCE[:15] * 20, TARGET[1:16] * 20),
        (THEIRS, sorted(OURS)),
        tuple(zip(*sorted(zip(SOURCE, TARGET, strict=True), key=lambda p: len(p[0])), strict=True)),
    ],
    ids=["right", "a small part", "too few", "a word list", "sorted together"],
)
def test_pairs_that_are_right_or_tell_nothing_pass(source, target):
    assert check_pairs(Bitext(source, target)) is None


@pytest.mark.parametrize("command", [("mt", "train"), ("align", "words")])
def test_commands_refuse_slipped_pairs(baat_command, tmp_path, command):
    write_pairs(tmp_path / "pairs.tsv", SOURCE, slipped(TARGET, 200, 1))
    message = baat_command(*command, "pairs.tsv", "-o", "out", status=1).stderr
    assert "From about line 20" in message
    assert "too low, by this many rows: 1." in message
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda bible: bible.select(slipped(range(len(bible)), 0, 10)), "too low, .* rows: 10"),
        (lambda bible: bible.select(slipped(range(len(bible)), 350, 10)), "about MRK (9|10):"),
        (lambda bible: bible.select(np.argsort(bible.texts())), "This starts at about MRK 1:"),
    ],
)
def test_a_bible_with_its_text_out_of_place_is_refused(gospel, spoil, message):
    with pytest.raises(baat.InputError, match=message):
        project(replace(spoil(gospel), verses=gospel.verses), exclude=FEW)


def test_a_bible_with_raised_verse_numbers_is_refused(gospel):
    with pytest.raises(baat.InputError, match="wrong numbers"):
        project(replace(gospel, verses=gospel.verses + 10), exclude=FEW)


def swapped(rows):
    pairs = enumerate(zip(SOURCE, TARGET, strict=True))
    both = [pair[::-1] if row in rows else pair for row, pair in pairs]
    return Bitext(*zip(*both, strict=True))


@pytest.mark.parametrize("rows", [[], [77], range(200, 400), range(30), range(3, 400, 5)])
def test_reversed_rows_are_found(rows):
    assert reversed_rows(swapped(rows)) == list(rows)


def test_nothing_is_reversed_between_two_texts_of_one_language():
    assert reversed_rows(Bitext(TARGET, sentences(OURS, seed=1))) == []


def test_filter_turns_reversed_rows_round(baat_command, tmp_path):
    pairs = swapped(range(200, 400))
    write_pairs(tmp_path / "pairs.tsv", pairs.source, pairs.target)
    result = baat_command("filter", "pairs.tsv", "-o", "clean.tsv", "--json")
    assert json.loads(result.stdout)["turned"] == 200
    assert "turned round: 200, the first on line 201" in result.stderr
    kept = translation.pairs_of(tmp_path / "clean.tsv")
    assert len(kept) > 380
    assert set(kept.source) <= set(SOURCE)


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder, text = tmp_path_factory.mktemp("models"), Corpus.from_lines(TARGET)
    tags = text.forms.recode(["NOUN" if len(word) > 4 else "VERB" for word in text.forms.values])
    baat.train(text.with_layers(upos=tags)).save(folder / "tagger")
    translation.train(Bitext(TARGET, SOURCE)).save(folder / "translator")
    Restorer.train(["\n".join(TARGET)]).save(folder / "marks")
    return folder


def test_training_on_reversed_rows_gives_the_same_translator():
    first, second = (translation.train(swapped(rows)) for rows in ([], range(200, 400)))
    unseen = sentences(THEIRS, 5, seed=1)
    assert first.translate(unseen) == second.translate(unseen)


@pytest.mark.parametrize(
    "command",
    [
        "tag {models}/tagger {file}",
        "ask {models}/tagger {file} -n 2 -o {file}.tsv",
        "select {file} --model {models}/tagger -n 50",
        "preannotate {file} --model {models}/tagger",
        "mt translate {models}/translator {file}",
        "diacritics restore {models}/marks {file}",
    ],
)
def test_commands_remark_once_on_foreign_text(baat_command, tmp_path, models, command):
    for file, words, remarks in ("ours.txt", OURS, 0), ("theirs.txt", THEIRS, 1):
        (tmp_path / file).write_text("\n".join(sentences(words, 30, seed=1)), "utf-8")
        result = baat_command(*(word.format(models=models, file=file) for word in command.split()))
        assert result.stderr.count("Expect poor results") == remarks
        assert result.stderr.count("does not seem to be in the model's language") == remarks


@pytest.mark.parametrize(
    ("lines", "remark"),
    [
        (sentences(CYRILLIC, 10), "does not seem to be in the model's language"),
        (TARGET + SOURCE, "partly in another language"),
        (TARGET + SOURCE[:20], None),
        ([" ".join(THEIRS[:12])], None),
    ],
    ids=["another script", "half", "a quotation", "too short"],
)
def test_how_much_foreign_text_is_remarked_on(models, caplog, lines, remark):
    tagger = baat.load(models / "tagger")
    tagger.tag(" ".join(lines))
    assert [remark in message for message in caplog.messages] == ([True] if remark else [])
    assert pickle.loads(pickle.dumps(tagger.language)).foreign_share(SOURCE)[0] == 1


def test_a_language_of_like_spelling_is_told_by_the_commonest_words():
    related = [word + "s" for word in OURS[100:]]
    text = sentences([word for word in related if word not in OURS])
    assert SpellingCheck(fold(OURS)).foreign_share(text)[0] == 0
    check = pickle.loads(pickle.dumps(SpellingCheck(fold(OURS), fold(OURS[:100]))))
    assert check.foreign_share(text)[0] > 0.75
    new = [word + other for word, other in zip(OURS[:300], OURS[300:], strict=True)]
    assert check.foreign_share(new)[0] == 0


def test_an_apostrophe_that_is_a_letter_does_not_make_words_foreign():
    words = vocabulary("kʼa chʼo bʼe qʼi tzʼu la min")
    check = SpellingCheck(fold(words[:300]))
    new = [word for word in words[300:] if word not in words[:300]]
    assert check.foreign_share(sentences(new))[0] == 0
    assert check.foreign_share(SOURCE)[0] == 1


def test_bootstrap_remarks_on_foreign_text_and_on_a_bible_in_two_languages(gospel, caplog):
    projection = project(replace(gospel, layers={}), exclude=FEW)
    assert "language" not in caplog.text
    projection.train(replace(Corpus.from_lines(SOURCE[:30]), name="news.txt"))
    assert caplog.text.count("does not seem to be in the model's language") == 1
    assert "news.txt does not seem" in caplog.text

    verses = [verse.words for verse in gospel]
    foreign = dict(zip(gospel.forms.values, THEIRS * 100, strict=False))
    verses[340:] = [[foreign[word] for word in words] for words in verses[340:]]
    project(replace(Corpus.from_sentences(verses), verses=gospel.verses), exclude=FEW)
    assert "another language than its beginning" in caplog.text
