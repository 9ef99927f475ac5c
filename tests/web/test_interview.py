import json
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
import toy
from playwright.sync_api import expect

from baat.text import fold
from baat.web.core.background import caching
from baat.web.core.project import corpora
from baat.web.models import Project
from baat.web.screens.interview import interviews

KEYS = map(str, count())


def ask(who, seat="a"):
    while "preparing" in (state := who.api(f"api/interview?seat={seat}")):
        pass
    return state["question"]


def answer(who, question, tag, seat="a", status=200, key=None):
    word = {name: question[name] for name in ("sentence", "word", "form", "size")}
    body = {"change": key or next(KEYS), "seat": seat, "tag": tag, "words": [word]}
    return who.api("api/interview/answer", body, status)


def stored(project, question):
    return project.sentences.get(pk=question["sentence"]).words[question["word"]]


@pytest.fixture
def text(add):
    return add("\n".join(toy.corpus(60).texts()))


def test_a_sentence_that_is_cut_short_says_so(person, project, add):
    add(" ".join(["dem na"] * 15))
    question = ask(person("annotator"))
    assert question["before"].startswith("…") == (question["word"] > 12)
    assert question["after"].endswith("…") == (question["word"] < 17)


def test_a_sentence_is_spaced_as_written(person, project, add):
    add("Dem na (tey), ñëw.")
    question = ask(person("annotator"))
    assert question["before"] + question["form"] + question["after"] == "Dem na (tey), ñëw."


def test_an_answer_is_stored_once_and_trains_a_tagger(person, project, text, run_jobs):
    who = person("annotator")
    first = ask(who)
    assert ask(who) == first
    state = answer(who, first, "noun", key="once")
    assert answer(who, first, "noun", key="once")["answers"] == state["answers"] == 1
    assert fold([state["question"]["form"]]) != fold([first["form"]])
    assert stored(project, first).items() >= {"tag": "NOUN", "asked": True}.items()
    assert "NOUNS" in answer(who, state["question"], "NOUNS", status=400)["error"]
    assert run_jobs() == []
    assert project.taggers.get().answers == 1


def test_skip_and_undo(person, project, text):
    who = person("annotator")
    assert who.reverse("undo", "interview") is None
    first = ask(who)
    second = answer(who, first, "VERB")["question"]
    assert answer(who, second, "")["answers"] == 1
    assert stored(project, second).keys() & {"asked", "tag"} == {"asked"}
    for question in second, first:
        undone = who.reverse("undo", "interview")["id"]
        again = who.api(f"api/interview?seat=a&again={undone}")["question"]
        assert (again["sentence"], again["word"]) == (question["sentence"], question["word"])
    assert corpora.answers_in(project.sentences) == {}


def test_a_whole_interview_survives_restarts_and_spares_the_sample(
    person, project, add, monkeypatch
):
    Project.objects.update(held_out_percent=40)
    sentences = add("\n".join(toy.corpus(8).texts()))
    assert {it.held_out for it in sentences} == {True, False}
    who, asked = person("annotator"), []
    while question := ask(who):
        asked.append((question["sentence"], question["word"]))
        answer(who, question, "NOUN" if len(asked) % 3 else "")
        if len(asked) % 10 == 0:
            monkeypatch.setattr(interviews, "_sessions", caching.BackgroundCache())
    assert sorted(asked) == [(s.pk, n) for s in sentences if not s.held_out for n in range(s.size)]
    hidden = next(it for it in sentences if it.held_out)
    word = {"sentence": hidden.pk, "word": 0, "form": hidden.words[0]["form"], "size": hidden.size}
    assert "held-out sample" in answer(who, word, "X", status=400)["error"]


def test_speakers_at_once_get_different_words(person, project, text):
    speakers = [person("annotator", f"s{n}") for n in range(4)]
    held = [ask(who) for who in speakers] + [ask(speakers[0], "another tab")]
    assert len(set(fold([it["form"] for it in held]))) == 5

    def work(who):
        question = ask(who)
        for _ in range(8):
            question = answer(who, question, "NOUN")["question"]

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda who: caching.in_background(lambda: work(who)).result(), speakers))
    assert len(corpora.answers_in(project.sentences)) == 32


def test_speakers_share_a_sentence_but_never_overwrite_a_word(person, project, add):
    add("Xale bi dem na.")
    one, two = person("annotator", "one"), person("annotator", "two")
    first, second = ask(one), ask(two)
    answer(one, first, "NOUN")
    answer(two, second, "VERB")
    answer(two, first, "ADJ", status=409)
    one.reverse("undo", "interview")
    assert "tag" not in stored(project, first)
    assert stored(project, second)["tag"] == "VERB"


def test_a_batch_is_not_asked_about(person, project, add):
    free, taken = add("Xale bi dem na.\nJigéen ji ñëw.")
    project.batches.create(name="Blind", suggestions=False).sentences.set([taken])
    who = person("manager")
    while question := ask(who):
        assert question["sentence"] == free.pk
        answer(who, question, "X")
    assert project.sentences.get(pk=free.pk).reviewed


def test_the_interview_by_keyboard(page, start_project):
    home = start_project(text="\n".join(toy.corpus(60).texts()))
    page.goto(f"{home}interview/")
    word, answers = page.locator("#word"), page.locator("#answers")
    expect(word).not_to_be_empty(timeout=120_000)
    sent = []
    page.on(
        "request", lambda it: it.url.endswith("answer") and sent.append(json.loads(it.post_data))
    )

    def press(key, shown):
        page.keyboard.press(key)
        expect(page.locator("#last")).to_contain_text(shown)
        expect(page.locator("#question")).to_have_attribute("aria-busy", "false")

    first = word.inner_text()
    page.keyboard.type("verb")
    press("Enter", f"{first} VERB")
    second = word.inner_text()
    press("0", f"{second} skipped")
    press("Backspace", "Undone")
    expect(word).to_have_text(second)
    press("1", f"{second} VERB")
    expect(answers).to_have_text("2 answers")
    assert [it["tag"] for it in sent] == ["VERB", "", "VERB"]

    third = word.inner_text()
    page.reload()
    expect(word).to_have_text(third)
    expect(answers).to_have_text("2 answers")


def test_answers_show_their_effect_and_are_corrected_in_a_list(page, start_project):
    home = start_project(text="la la la la la")
    page.goto(f"{home}interview/")
    expect(page.locator("#word")).to_have_text("la", timeout=120_000)
    page.keyboard.type("verb")
    page.keyboard.press("Enter")
    expect(page.locator("#last")).to_have_text("la VERB settled 5 words")
    page.get_by_role("link", name="1 answer").click()
    row = page.locator("[data-seen]")
    expect(row).to_contain_text("settled 5 words")
    for tag in "NOUN", "DET":
        row.get_by_role("button", name="Change").click()
        page.keyboard.type(tag)
        page.keyboard.press("Enter")
        expect(row).to_contain_text(f"Changed to {tag}.")
    row.get_by_role("button", name="Undo").click()
    expect(row).to_contain_text("Changed to NOUN.")
    page.reload()
    expect(page.locator(".answers h2 .tag")).to_have_text("NOUN")


def test_the_list_of_answers_marks_slips_and_has_no_tags_of_other_screens(person, project, add):
    add("la la la la la la bi")
    who = person("annotator")
    word = {"sentence": project.sentences.get().pk, "form": "la", "size": 7}
    for position, tag in enumerate(["DET", "DET", "DET", "VERB"]):
        answer(who, word | {"word": position}, tag)
    who.save("api/audit", {"words": [word | {"word": 6, "form": "bi"}], "tag": "NOUN"})
    ask(who)
    assert who.get("interview/answers/").text.count("data-seen") == 4
    assert who.get("interview/answers/?tag=DET").text.count("data-seen") == 3
    slips = who.get("interview/answers/?slips=1").text
    assert (slips.count("data-seen"), slips.count("badge slip")) == (1, 1)
    stale = {"words": [word | {"word": 3, "tag": "ADJ"}], "tag": "DET"}
    who.save("api/interview/correction", stale, 409)
    who.save("api/interview/correction", stale | {"words": [word | {"word": 3, "tag": "VERB"}]})
    assert "badge slip" not in who.get("interview/answers/").text
    assert corpora.count_answers(project) == 4
