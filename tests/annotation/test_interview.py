import csv
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import openpyxl
import pytest
import toy

import baat
from baat.annotation.interview.covariance import Covariance
from baat.annotation.interview.gaussian_process import NOISE, GaussianProcess
from baat.annotation.interview.predictions import MIN_PROBABILITY, Predictions
from baat.annotation.interview.sampling import Sample
from baat.annotation.interview.sheets import read_answers, write_questions
from baat.annotation.interview.type_means import TypeMeans
from baat.corpus import Corpus, Layer, Tag, Tagset
from baat.corpus.word_types import word_types

GOLD, TEST = toy.corpus(300, seed=3), toy.corpus(100, seed=4)
TEXT = replace(GOLD, layers={})


@pytest.fixture(scope="module")
def rough():
    """A tagger that is sure of two wrong conventions."""
    corpus = toy.corpus(200)
    swaps = {"DET": "ADJ", "ADP": "PART"}
    tags = corpus.tags.recode(swaps.get(tag, tag) for tag in corpus.tags.values)
    return baat.train(replace(corpus, layers={"upos": tags}))


def answer(interview, count, gold=GOLD.tags):
    for _ in range(count):
        question = interview.next()
        interview.answer(question, gold[question.index])


def test_a_few_answers_put_conventions_right(rough):
    interview = baat.Interview(TEXT, rough)
    answer(interview, 15)
    assert toy.accuracy(rough.tag(TEST), TEST) < 0.8
    assert toy.accuracy(interview.tagger().tag(TEST), TEST) > 0.97


def test_a_review_lists_the_answers_by_effect_and_goes_back_into_teach(baat_command):
    Path("text.txt").write_text("la bi .\n" * 6 + "ci .\n" * 3, "utf-8")
    given = "none", "text.txt", "--pretokenized"
    interview = baat.Interview("text.txt", pretokenized=True, sheet="answers.tsv")
    for word, tag in {18: "ADP", 0: "DET", 3: "DET", 6: "DET", 9: "VERB", 1: "NOUN"}.items():
        interview.answer(word, tag)
    review = interview.review()
    assert [answer.tag for answer in review] == ["NOUN", "DET", "DET", "DET", "ADP", "VERB"]
    assert [answer.settled for answer in review] == [6, 2, 2, 1, 3, 1]
    assert [answer.tag for answer in review if answer.is_likely_slip] == ["VERB"]

    baat_command("ask", *given, "--review", "-o", "review.tsv", status=1)
    baat_command("ask", *given, "--answers", "answers.tsv", "--review", "-o", "review.tsv")
    sheet = Path("review.tsv").read_text("utf-8")
    assert sheet.endswith("\tVERB\t1\tyes\n")
    Path("review.tsv").write_text(sheet.replace("VERB", "DET").replace("ADP", ""), "utf-8")
    with pytest.raises(baat.InputError, match="may hold answers"):
        review.save("review.tsv")
    sheets = "--answers", "answers.tsv", "--answers", "review.tsv"
    said = baat_command("teach", *given, *sheets, "-o", "new.baat").stderr
    assert "5 answers settled 12 of 24 words (50.0%).\n      6  bi  NOUN" in said
    assert dict(baat.load("new.baat").provenance["interview"]["answers"])[9] == "DET"


def test_the_terminal_and_the_sheet_say_what_is_asked_again(baat_command, monkeypatch):
    Path("text.txt").write_text("la\n" * 6, "utf-8")
    questions_about = baat.Interview.questions_about

    def asked_again(interview, words):
        return [replace(question, again=True) for question in questions_about(interview, words)]

    monkeypatch.setattr(baat.Interview, "questions_about", asked_again)
    shown = baat_command("interview", "none", "text.txt", "--pretokenized", input="DET\n!\n").stdout
    assert "This answer settled 6 words. All answers: 6 of 6." in shown
    assert "This word is asked again" in shown
    assert baat.ask("text.txt", count=1).to_pandas()["gloss"].tolist() == ["(asked again)"]


def test_it_works_with_no_tagger():
    interview = baat.Interview(TEXT)
    assert interview.next().guess == ""
    answer(interview, 40)
    assert toy.accuracy(interview.tagger().tag(TEST), TEST) > 0.9


def test_the_tags_that_a_text_came_with_are_not_looked_at(rough):
    assert baat.Interview(GOLD, rough).questions(9) == baat.Interview(TEXT, rough).questions(9)


def test_guesses_carry_over_into_an_own_tagset(rough):
    upos = {"n": "NOUN", "v": "VERB", "name": "PROPN", "stop": "PUNCT", "det": "DET"}
    tagset = Tagset("own", {tag: Tag(levels={"upos": it}) for tag, it in upos.items()})
    interview = baat.Interview(TEXT, rough, tagset=tagset)
    verb, article = (GOLD.tags.tolist().index(tag) for tag in ("VERB", "DET"))
    assert interview.questions_about([verb])[0].guess == "v"
    interview.answer(article, "DET ")
    tagged = interview.tagger().tag(["muka", GOLD.forms[article], "guoon", "."])
    assert tagged.layer("xpos").tolist() == ["n", "det", "v", "stop"]


def test_corrections_skips_and_undo(rough):
    interview = baat.Interview(TEXT, rough)
    first = interview.next()
    interview.answer(first, "X")
    interview.answer(first, "intj")
    assert interview.answers == {first.index: "INTJ"}
    interview.skip(first)
    assert not interview.answers
    assert interview.next().word != first.word
    interview.forget(first)
    assert interview.next() == first


def test_a_sheet_has_different_words_and_a_text_can_be_exhausted(rough):
    assert len({it.word.lower() for it in baat.Interview(TEXT, rough).questions(50)}) == 50
    interview = baat.Interview(TEXT.select(range(3)), rough)
    questions = interview.questions(1000)
    assert sorted(it.index for it in questions) == list(range(interview.text.size))
    for question in questions:
        interview.answer(question, GOLD.tags[question.index])
    assert interview.next() is None


def test_a_taught_tagger_carries_its_answers_on(rough, tmp_path):
    first = baat.Interview(TEXT, rough)
    answer(first, 8)
    first.skip(first.next())
    first.tagger().save(tmp_path / "taught")
    second = baat.Interview(TEXT, baat.load(tmp_path / "taught"))
    assert (second.answers, second.skipped) == (first.answers, first.skipped)
    assert second.questions(5) == first.questions(5)
    assert not baat.Interview(TEST, baat.load(tmp_path / "taught")).answers


def test_a_reader_gets_the_glosses_in_their_own_language():
    tagger = baat.train(toy.corpus(20))
    tagger.glosses = {"eng": {"kër": "house", "bi": "the"}, "fra": {"kër": "maison"}}
    asked = baat.Interview(Corpus.from_lines(["kër bi"]), tagger).questions(2)
    shown = {it.word: (it.gloss, it.gloss_for("fra"), it.gloss_for("por")) for it in asked}
    assert shown == {
        "kër": ("house / maison", "maison", "house / maison"),
        "bi": ("the", "", "the"),
    }
    assert len(set(asked)) == 2


def test_glosses_come_from_the_bible_or_a_translation(bootstrapped, gospel):
    questions = baat.Interview(gospel, bootstrapped, gloss="eng").questions(60)
    known = bootstrapped.glosses["eng"]
    assert [it.gloss for it in questions] == [known.get(it.word, "") for it in questions]
    assert any(it.gloss for it in questions)
    respelled = Layer([f"<{word[::-1]}>" for word in TEXT.forms.values], TEXT.forms.ids)
    interview = baat.Interview(TEXT, translation=replace(TEXT, forms=respelled))
    assert all(it.gloss == f"<{it.word[::-1]}>" for it in interview.questions(3))


def test_a_translation_may_match_lines_that_hold_several_sentences():
    lines = [" ".join(TEXT.select([n, n + 1]).texts()).title() for n in range(0, len(TEXT), 2)]
    translation = Corpus.from_lines(line.lower() for line in lines)
    interview = baat.Interview(Corpus.from_text("\n".join(lines)), translation=translation)
    assert len(interview.text) > len(translation)
    assert all(it.gloss == it.word.lower() for it in interview.questions(3))


def read_tsv(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def fill(path, target=None, encoding="utf-8", change=lambda rows: rows, **dialect):
    rows = read_tsv(path)
    for row in rows:
        row["tag"] = GOLD[int(row["sentence"]) - 1][int(row["position"]) - 1].tag
    lines = change([list(rows[0]), *(list(row.values()) for row in rows)])
    with Path(target or path).open("w", encoding=encoding, errors="replace", newline="") as file:
        csv.writer(file, **({"delimiter": "\t"} | dialect)).writerows(lines)


@pytest.mark.parametrize(
    "saving",
    [
        {"delimiter": ";", "encoding": "cp1252"},
        {"encoding": "utf-16", "change": lambda rows: [["Round 1"], [], *rows]},
        {"change": lambda rows: random.Random(0).sample(rows, len(rows))},
        {"change": lambda rows: [[cell.upper() for cell in row[::-1]] for row in rows]},
        {"delimiter": ",", "change": lambda rows: [[it.lower() for it in row] for row in rows]},
    ],
)
def test_sheets_read_back_however_they_were_saved(rough, tmp_path, saving):
    interview = baat.Interview(TEXT, rough)
    questions = interview.questions(20)
    write_questions(tmp_path / "q.tsv", interview, questions)
    fill(tmp_path / "q.tsv", tmp_path / "a.csv", **saving)
    read_answers(interview, tmp_path / "a.csv")
    assert interview.answers == {it.index: GOLD.tags[it.index] for it in questions}


def test_formulas_stay_text_and_xlsx_offers_the_tags(tmp_path):
    interview = baat.Interview(Corpus.from_sentences([["=SUM(A1)", "-1", "007"]]))
    write_questions(tmp_path / "q.tsv", interview, interview.questions_about([0, 1, 2]))
    assert not any(
        it[:1] in {"=", "-"} for row in read_tsv(tmp_path / "q.tsv") for it in row.values()
    )
    write_questions(tmp_path / "q.xlsx", interview, interview.questions_about([0, 1, 2]))
    book = openpyxl.load_workbook(tmp_path / "q.xlsx")
    sheet = book.active
    assert [(it.value, it.data_type) for it in sheet["D"][1:3]] == [("=SUM(A1)", "s"), ("-1", "s")]
    assert str(sheet.data_validations.dataValidation[0].sqref) == "H2:H4"
    sheet["H2"], sheet["H3"], sheet["H4"], sheet["D4"] = "sym", "?", "NUM", 7
    book.save(tmp_path / "q.xlsx")
    read_answers(interview, tmp_path / "q.xlsx")
    assert (interview.answers, interview.skipped) == ({0: "SYM", 2: "NUM"}, {1})


@pytest.fixture
def run(baat_command, rough):
    rough.save("rough.baat")
    baat.write(TEXT, "text.txt", "tokens")
    return baat_command


def test_two_rounds_of_ask_and_teach(run):
    given = ["rough.baat", "text.txt", "--pretokenized"]
    run("ask", *given, "-n", 10, "-o", "1.tsv")
    fill("1.tsv")
    run("ask", *given, "-n", 10, "-o", "2.tsv", "--answers", "1.tsv")
    fill("2.tsv")
    rows = read_tsv("1.tsv") + read_tsv("2.tsv")
    assert len({(row["sentence"], row["position"]) for row in rows}) == 20
    run("teach", *given, "--answers", "1.tsv", "--answers", "2.tsv", "-o", "new.baat")
    assert toy.accuracy(baat.load("new.baat").tag(TEST), TEST) > 0.97
    assert "already has answers" in run("ask", *given, "-o", "1.tsv", status=1).stderr


def test_wrong_sheets_are_refused_with_their_line(run):
    run("ask", "none", "text.txt", "--pretokenized", "-o", "q.tsv")
    baat.write(TEST, "other.txt", "tokens")

    def teach(text, sheet):
        return run("teach", "none", text, "--answers", sheet, "-o", "out", status=1).stderr

    assert "no answers yet" in teach("text.txt", "q.tsv")
    fill("q.tsv", "a.tsv")
    assert "made for another text" in teach("other.txt", "a.tsv")
    fill("q.tsv", "a.tsv", change=lambda rows: [*rows[:2], [*rows[2][:-1], "NUON"]])
    assert "a.tsv, line 3: 'NUON'" in teach("text.txt", "a.tsv")
    fill("q.tsv", "a.tsv", change=lambda rows: [*rows, [*rows[1][:-1], "X"]])
    assert "on line 2" in teach("text.txt", "a.tsv")
    fill("q.tsv", "a.tsv", change=lambda r: [r[0], [*r[1][:-1], "NC"], [*r[2][:-1], "AP"]])
    assert "made with --tagset" in teach("text.txt", "a.tsv")
    assert not Path("out").exists()


def test_the_terminal_saves_every_answer_and_resumes(run):
    command = ["interview", "rough.baat", "text.txt", "--pretokenized"]
    assert "Did you mean VERB" in run(*command, input="noun\nvreb\nX\n<\nverb\n?\n").stdout
    assert [row["tag"] for row in read_tsv("answers.tsv")] == ["NOUN", "VERB", "?"]
    run(*command, "-o", "new.baat", input="1\n!\n")
    assert len(read_tsv("answers.tsv")) == 4
    assert len(baat.load("new.baat").provenance["interview"]["answers"]) == 3


def test_the_terminal_does_not_rewrite_a_sheet_with_notes_or_open_questions(run):
    run("ask", "none", "text.txt", "--pretokenized", "-o", "q.tsv")
    fill("q.tsv", "noted.tsv", change=lambda rows: [[*row, "note"] for row in rows])
    for sheet in "q.tsv", "noted.tsv":
        command = "interview", "none", "text.txt", "--pretokenized", "--sheet", sheet
        assert "would lose" in run(*command, status=1, input="noun\n").stderr


def test_a_speaker_can_be_asked_at_a_coarser_level(baat_command):
    baat.write(toy.corpus(20), "text.txt", "text")
    given = "none", "text.txt", "--tagset", "mongolian", "--level"
    baat_command("interview", *given, "main", "--sheet", "answers.tsv", input="N\nV\n")
    baat_command("teach", *given, "main", "--answers", "answers.tsv", "-o", "main.baat")
    assert set(baat.load("main.baat").tagset) == set(Tagset.built_in("mongolian").at_level("main"))
    assert "Choose from" in baat_command("ask", *given, "feats", "-o", "q.tsv", status=1).stderr


def test_ask_and_teach_take_paths_and_never_replace_answers(rough, tmp_path):
    rough.save(model := tmp_path / "rough.baat")
    questions = baat.ask(TEXT, model, count=3)
    assert [row[3] for row in questions.report().rows[1:]] == [asked.word for asked in questions]
    questions.save(sheet := tmp_path / "round1.tsv")
    header, *rows = sheet.read_text("utf-8").splitlines()
    sheet.write_text("\n".join([header, *(row + "NOUN" for row in rows)]), "utf-8")
    with pytest.raises(baat.InputError, match="already has answers"):
        questions.save(sheet)
    taught = baat.teach(TEXT, model, answers=sheet)
    assert baat.Interview(TEXT, taught).answers == {asked.index: "NOUN" for asked in questions}


def test_an_interview_with_a_sheet_saves_each_step_and_goes_on(rough, tmp_path):
    first = baat.Interview(TEXT, rough, sheet=tmp_path / "answers.tsv")
    first.answer(0, "NOUN")
    first.answer(0, "VERB")
    first.skip(1)
    first.answer(2, "NOUN")
    first.forget(2)
    second = baat.Interview(TEXT, rough, sheet=tmp_path / "answers.tsv")
    assert (second.answers, second.skipped) == ({0: "VERB"}, {1})
    assert [question.index for question in second.asked] == [0, 1]


def test_one_wrong_answer_does_not_spread_to_other_words():
    good = baat.train(toy.corpus(200))
    interview = baat.Interview(TEXT, good)
    nouns = [word for word in range(GOLD.size) if GOLD.tags[word] == "NOUN"]
    interview.answer(nouns[0], "INTJ")
    before, after = (toy.accuracy(tagger.tag(TEST), TEST) for tagger in (good, interview.tagger()))
    assert after > before - 0.02


def test_a_slip_about_a_frequent_word_is_asked_again_and_outvoted(rough):
    interview = baat.Interview(TEXT, rough)
    answer(interview, 20)
    slip = next(word for word, tag in interview.answers.items() if tag == "DET")
    interview.answer(slip, "INTJ")
    again = []
    for _ in range(15):
        question = interview.next()
        if question.word == TEXT.forms[slip]:
            again.append(question.again)
        interview.answer(question, GOLD.tags[question.index])
    assert any(again)
    assert interview.likely_slips() == [slip]
    assert "INTJ" not in interview.tagger().tag(TEST).tags.tolist()


def test_predictions_do_not_depend_on_the_order_in_which_tokens_are_needed(rough):
    predictions, expected = Predictions(rough, TEXT, word_types(TEXT)), rough.probabilities(TEXT)
    for words in [], [TEXT.size - 1, 40, 40], [41, 0, 900], range(TEXT.size):
        found = predictions.of(np.array(words, np.int64)).toarray()
        np.testing.assert_allclose(found, expected[list(words)], atol=MIN_PROBABILITY)


def test_the_means_of_types_do_not_depend_on_the_size_of_a_block(rough, monkeypatch):
    types = word_types(TEXT)
    arguments = TEXT, Sample(TEXT, types, TEXT.size), Predictions(rough, TEXT, types)
    whole = TypeMeans(*arguments)
    monkeypatch.setattr("baat.annotation.interview.type_means.BLOCK_WORDS", 200)
    blocks = TypeMeans(*arguments)
    for name in "probabilities", "before", "after":
        assert abs(getattr(whole, name) - getattr(blocks, name)).max() < 1e-4
    np.testing.assert_allclose(blocks.probabilities.sum(axis=1), 1, atol=0.05)


@pytest.fixture
def small_sample(monkeypatch):
    """Makes TEXT a long text."""
    monkeypatch.setattr(baat.Interview, "_sample_words", TEXT.size // 4)


def test_only_a_sample_of_a_long_text_is_tagged_for_questions(rough, small_sample, monkeypatch):
    sizes, probabilities = [], type(rough).probabilities

    def counted(tagger, text, **options):
        sizes.append(text.size)
        return probabilities(tagger, text, **options)

    monkeypatch.setattr(type(rough), "probabilities", counted)
    interview = baat.Interview(TEXT, rough)
    answer(interview, 15)
    assert TEXT.size // 4 <= sum(sizes) < TEXT.size // 3
    assert toy.accuracy(interview.tagger().tag(TEST), TEST) > 0.95


def test_the_tagger_of_a_long_text_does_not_depend_on_the_sample(rough, small_sample, tmp_path):
    interview = baat.Interview(TEXT, rough, sheet=tmp_path / "answers.tsv")
    answer(interview, 5)
    taught = baat.teach(TEXT, rough, answers=tmp_path / "answers.tsv")
    found = interview.tagger().probabilities(TEST)
    np.testing.assert_allclose(found, taught.probabilities(TEST), atol=0.005)


@pytest.mark.parametrize("has_tagger", [True, False])
def test_a_word_outside_the_sample_can_be_answered(rough, small_sample, has_tagger):
    sentences = [sentence.words for sentence in TEXT]
    sample = Sample(TEXT, word_types(TEXT), TEXT.size // 4)
    outside = np.setdiff1d(np.arange(len(TEXT)), TEXT.sentence_ids[sample.words])[:3]
    for sentence in outside:
        sentences[sentence] = ["xyzzy", *sentences[sentence][1:]]
    interview = baat.Interview(Corpus.from_sentences(sentences), rough if has_tagger else None)
    first, *others = TEXT.offsets[outside].tolist()
    for word in first, others[0]:
        interview.answer(word, "INTJ")
    assert interview.questions_about(others)[1].guess == "INTJ"
    assert sum(interview.effects().values()) == 3
    assert interview.tagger().tag(interview.text).tags[first] == "INTJ"


def test_the_gaussian_process_agrees_with_the_textbook_formulas():
    types = word_types(TEXT)
    predictions = Predictions(None, TEXT, types)
    means = TypeMeans(TEXT, Sample(TEXT, types, TEXT.size), predictions)
    covariance = Covariance(TEXT, types, predictions, means, np.zeros(TEXT.size, np.bool_))
    pool, observed = np.arange(40), [3, 50, 7, 90, 11]
    process = GaussianProcess(covariance, pool, capacity=10)
    for words in [3, 50], [3, 50, 8, 9], observed:  # Adds two, and then replaces them.
        process.observe(words)
    values = np.random.default_rng(0).standard_normal((len(observed), 2))

    def prior(first, second):
        return covariance.between(*(covariance.features(np.array(w)) for w in (first, second)))

    def posterior(words, known, known_values):
        weights = prior(words, known) @ np.linalg.inv(
            prior(known, known) + NOISE * np.eye(len(known))
        )
        return weights @ known_values, np.diag(prior(words, words) - weights @ prior(known, words))

    means, variances = posterior(pool, observed, values)
    assert process.pool_mean(values) == pytest.approx(means, abs=1e-4)
    assert process.mean(values, pool) == pytest.approx(means, abs=1e-4)
    assert process.pool_variance() == pytest.approx(variances, abs=1e-4)
    for found, expected in zip(
        process.leave_one_out(values),
        posterior(observed[:1], observed[1:], values[1:]),
        strict=True,
    ):
        assert found[0] == pytest.approx(expected[0], abs=1e-4)
