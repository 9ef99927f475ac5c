"""Lemmas, features, morphemes and glosses as lines of the Review screen."""

from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from playwright.sync_api import expect
from review_page import column, do, downloaded, press, says, shown

from baat.web.core.project import corpora
from baat.web.models import Revision, Sentence
from benchmarks.visitor import seen_word

GLOSSED = """\\t xale demoon
\\m xale dem-oon
\\g child go-PST
\\l The child went.

\\t jigéen lekkoon
\\m jigéen lekk-oon
\\g woman eat-PST
\\l The woman ate.

\\t xale lekk
\\m xale lekk
\\g child eat
\\l The child eats.
"""
TREEBANK = """1\txale\txale\tNOUN\t_\tNumber=Sing\t_\t_\t_\tMSeg=xale
2\tdemoon\tdem\tVERB\t_\tTense=Past\t_\t_\t_\tMSeg=dem-oon|Note=1
3\tfa\tfa\tADV\t_\t_\t_\t_\t_\tMSeg=fa

"""


@pytest.fixture
def awa(person):
    return person("manager", "awa")


def analyse(who, sentence, word, status=200, **values):
    seen = seen_word(sentence, word) | {"given": sentence["words"][word]["given"]}
    return who.save("api/edit", {"kind": "analyse", "words": [seen], "values": values}, status)


def test_glossed_text_is_kept_shown_searched_and_downloaded(project, add, awa):
    add(GLOSSED, "gold")
    assert project.lines == ["mseg", "mgloss"]
    first, *_ = shown(awa)
    assert (first["translation"], first["reviewed"]) == ("The child went.", True)
    assert column(first, "given")[1] == {"mseg": "dem-oon", "mgloss": "go-PST"}
    assert shown(awa, "filter=todo") == []
    assert "MGloss=go-PST" in downloaded(awa)
    page = awa.get("search/", {"q": '[gloss="PST" & translation="woman"]'}).text
    assert "1 match" in page
    assert "eat-PST" in page


def test_suggestions_are_gold_only_once_they_are_accepted(project, add, awa, run_jobs):
    add(TREEBANK * 3, "gold")
    (row,) = add("xale demoon fa")
    (sentence,) = shown(awa, "filter=todo")
    suggested = [analysis["values"] for analysis in sentence["words"][1]["analyses"]]
    assert {"lemma": "dem"} in suggested
    assert {"tag": "VERB", "feats": "Tense=Past"} in suggested
    assert column(sentence, "given") == [{}] * 3

    # The marked guesses of a download are dropped when it is added again.
    everything = downloaded(awa, "scope=all")
    assert everything.count("\tdem\t") == 4
    *_, again = add(everything, "gold", "again.conllu")
    assert not any({"tag", "lemma", "mseg"} & word.keys() for word in again.words)

    # The tags alone do not finish the sentence.
    do(awa, sentence, kind="accept", tags=column(sentence, "tag"))
    assert shown(awa, "filter=todo")[0]["id"] == row.pk
    analyses = [{"lemma": form, "feats": "", "mseg": form} for form in ("xale", "demoon", "fa")]
    analyses[1] |= {"lemma": "demal", "feats": "Tense=Past"}
    do(awa, sentence, kind="accept", tags=column(sentence, "tag"), analyses=analyses)
    assert shown(awa, "filter=todo")[0]["id"] == again.pk
    assert run_jobs() == []
    suggested = [analysis["values"] for analysis in shown(awa)[0]["words"][1]["analyses"]]
    assert {"lemma": "demal"} in suggested


def test_like_words_that_wait_for_review_are_listed_first(add, awa):
    add(GLOSSED, "gold")
    (row,) = add("xale")
    first, *_ = awa.api(f"api/like?sentence={row.pk}&word=0")["occurrences"]
    assert first["seen"]["sentence"] == row.pk


def test_a_guessed_tag_does_not_make_a_guess_of_the_other_lines(add, awa):
    add(TREEBANK + "1\tlekk\tlekk\t_\t_\t_\t_\t_\t_\tGloss=eat\n\n", "gold")
    assert column(shown(awa)[1], "given") == [{"lemma": "lekk", "gloss": "eat"}]
    everything = downloaded(awa, "scope=all")
    assert "Reviewed=No" in everything
    *_, again = add(everything, "gold", "again.conllu")
    assert again.words == [{"form": "lekk", "lemma": "lekk", "gloss": "eat", "misc": "Gloss=eat"}]


def test_lines_conflict_only_with_themselves_and_can_be_undone(project, add, awa, person):
    (row,) = add(TREEBANK, "gold")
    (sentence,) = shown(awa)
    bob = person("annotator", "bob")
    analyse(awa, sentence, 1, mseg=" de - moon", feats="Tense=Past Mood=Ind")
    analyse(bob, sentence, 1, lemma="demu")
    assert analyse(bob, sentence, 1, 409, mseg="d-emoon")["current"] == "demoon/de-moon"
    accept = {"kind": "accept", "tags": column(sentence, "tag")}
    do(bob, sentence, 409, **accept, analyses=[{}, {"mseg": "dem-oon"}, {}])
    assert "\tdemu\tVERB\t_\tMood=Ind|Tense=Past\t_\t_\t_\tMSeg=de-moon|Note=1" in downloaded(awa)
    assert "de-moon" in awa.get("history/").text
    for bad in {"feats": "past"}, {"lemma": "a\0b"}, {"lemma": "a" * 501}, {"form": "x"}, {}:
        analyse(awa, sentence, 0, 400, **bad)
    bob.reverse("undo")
    awa.reverse("undo")
    assert project.sentences.get().words == row.words


@pytest.mark.parametrize(("parts", "kept"), [(["dem", "oon"], True), (["de", "moon"], False)])
def test_a_split_keeps_only_the_morphemes_that_spell_its_parts(add, awa, parts, kept):
    add(TREEBANK, "gold")
    answer = do(awa, shown(awa)[0], kind="split_word", word=1, parts=parts)
    assert ("MSeg=dem|" in downloaded(awa)) == ("MSeg=oon" in downloaded(awa)) == kept
    assert "dem-oon" not in downloaded(awa)
    do(awa, answer["sentences"][0], kind="merge_words", word=1)
    assert ("MSeg=dem-oon" in downloaded(awa)) == kept


def test_the_sample_has_no_suggestions_and_teaches_nothing(add, awa, monkeypatch):
    sample = "# held_out = yes\n" + TREEBANK.replace("\tdem\t", "\tsecret\t")
    add(TREEBANK + sample, "gold")
    training, held_out = shown(awa)
    monkeypatch.setattr(corpora, "ENOUGH_WORDS", 3)
    assert "<dt>Lemma</dt><dd>66.7%" in awa.get("progress/").text
    assert not any(column(held_out, "analyses"))
    assert all(column(training, "analyses"))
    assert "secret" not in str(training)
    assert "1 match" in awa.get("search/", {"q": '[lemma="secret"]'}).text


def test_an_upgrade_finds_the_lines_of_earlier_sentences(project, add, awa):
    add(TREEBANK, "gold")
    do(awa, shown(awa)[0], kind="tag", word=1, tag="X")
    row, revision = project.sentences.get(), Revision.objects.get(model="sentence")
    for word in *row.words, *revision.before["words"], *revision.after["words"]:
        del word["mseg"]  # A released workbench had it only in MISC.
    revision.save()
    Sentence.objects.update(words=row.words, analysed=False, unfinished_lines=31)
    upgrade = import_module("baat.web.migrations.0009_interlinear_lines").describe_lines
    upgrade(apps, SimpleNamespace(connection=connection))
    assert project.analysed.exclude(project.unfinished).exists()
    awa.reverse("undo")
    assert project.sentences.get().words[1].items() >= {("tag", "VERB"), ("mseg", "dem-oon")}


def test_glossing_by_keyboard(project, add, review):
    add(GLOSSED, "gold")
    add("xale bindoon\n\nbindoon")
    page = review(viewport={"width": 360, "height": 640})

    def saved():
        expect(page.locator("#saving")).to_have_text("Saved")
        words = [word for row in project.sentences[3:] for word in row.words]
        return [f"{word.get('mseg', '')}/{word.get('mgloss', '')}" for word in words]

    expect(page.locator(".current .line.untagged").last).to_have_text("???-PST")
    press(page, "Enter")
    says(page, "Fill in this line first")
    page.locator(".current .word [data-line=mseg]").last.click()
    press(page, *"bind-oon", "Tab", *"3write", "Enter", "=")
    expect(page.locator("#like h2")).to_contain_text("3write-PST")
    press(page, "Enter")
    says(page, "1 word analysed")
    assert saved() == ["/", "bind-oon/3write-PST", "bind-oon/3write-PST"]
    press(page, "Control+z")
    says(page, "Undone")
    assert saved() == ["/", "bind-oon/3write-PST", "/"]
    press(page, "PageUp", "Enter")
    says(page, "Sentence 4 accepted")
    assert saved()[0] == "xale/child"
    layout_faults = Path(__file__).with_name("layout_faults.js").read_text(encoding="utf-8")
    assert page.evaluate(layout_faults, 360) == []
    assert page.locator("#panel").bounding_box()["height"] < 0.45 * 640
