"""Reviewing the draft dictionary in the Lexicon, and the web page that speakers get."""

import re
from dataclasses import replace
from html import unescape

import pytest
import toy
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from baat.alignment.glosses import Gloss
from baat.annotation.retagging import Retagging
from baat.corpus import Corpus, Layer
from baat.formats.bitexts.translated import with_translations
from baat.formats.lexicons.drafts import Example
from baat.formats.tables.reading import rows
from baat.formats.tables.writing import delimited
from baat.sharing.dictionary.draft import DraftDictionary
from baat.sharing.dictionary.entries import Entry
from baat.storage import InputFile
from baat.web.core.changes import history
from baat.web.core.project import lexicons, tagsets
from baat.web.screens.lexicon import drafts, reviews

PAIRS, GOLD = toy.translated(150)
PAGE = "lexicon/dictionary/"


@pytest.fixture
def manager(person, add, run_jobs):
    add(GOLD.select(range(1)), "gold")
    add(with_translations(GOLD.untagged(), PAIRS.source), name="text.conllu")
    manager = person("manager")
    assert "dictionary-word" not in manager.get(PAGE).text
    assert run_jobs() == []
    return manager


def form_of(who, query=""):
    """The fields that the page would send if nothing were changed."""
    form = who.get(PAGE + query).text.partition('id="words"')[2].partition("</form>")[0]
    fields = re.findall(r'<input (?!type="checkbox")[^>]*name="([^"]+)" value="([^"]*)"', form)
    return {name: unescape(value) for name, value in fields}


def save(who, form, status=200):
    return who.save(f"{PAGE}review/", {"form": {name: [it] for name, it in form.items()}}, status)


def sheet_of(who, tmp_path):
    path = tmp_path / "download.xlsx"
    path.write_bytes(who.get(f"{PAGE}download/?format=xlsx").content)
    header, *body = (row.cells for row in rows(InputFile.at(path)))
    return {row[0]: dict(zip(header, row, strict=False)) for row in body}


def test_reviews_reach_the_download_and_the_lexicon_and_can_be_undone(manager, project, tmp_path):
    form = form_of(manager)
    first, second, third, fourth = (form[f"{number}-word"] for number in range(4))
    before = sheet_of(manager, tmp_path)
    assert list(before)[:2] == [first, second]
    assert form["0-0-gloss"] in toy.ENGLISH["DET"].split()
    changes = {"0-0-gloss": "that; =yon", "0-0-tags": "pron det", "1-choice": "right"}
    save(manager, form | changes | {"2-choice": "omit"})
    sheet = sheet_of(manager, tmp_path)
    assert (sheet[first]["gloss"], sheet[first]["accept"]) == ("that, =yon", "yes")
    assert (sheet[second]["accept"], sheet[third]["accept"]) == ("yes", "no")
    assert sheet[fourth] == before[fourth]
    assert set(lexicons.lexicon(project).readings(first)) == {"PRON", "DET"}
    assert form_of(manager)["0-word"] == fourth
    assert "that, =yon" in manager.get("history/").text
    manager.reverse("undo", "lexicon")
    assert sheet_of(manager, tmp_path) == before
    assert not lexicons.lexicon(project)


def test_a_reviewed_word_can_be_changed_and_a_stale_page_is_refused(manager, person, project):
    form = form_of(manager)
    save(manager, form | {"0-0-tags": "PRON"})
    awa = person("annotator")
    save(awa, form | {"0-0-gloss": "mine"}, 409)
    (refused,) = awa.refused()
    awa.save(refused["url"], refused["body"] | {"change": "again"})
    again = form_of(manager, "?reviewed=1")
    assert again["0-0-gloss"] == "mine"
    save(manager, again | {"0-0-tags": "ADJ"})
    assert lexicons.lexicon(project).readings(form["0-word"]) == ("ADJ",)
    save(manager, form_of(manager) | {"0-0-tags": "NUON"}, 400)


def test_each_tag_of_a_word_keeps_its_glosses_when_the_tagset_changes(manager, project):
    save(manager, form_of(manager) | {"0-0-tags": "DET SCONJ", "0-0-gloss": "the"})
    save(manager, form_of(manager, "?reviewed=1") | {"0-1-gloss": "when"})
    mapping = {tag: tag for tag in project.tagset} | {"SCONJ": "ADV"}
    retagging = Retagging(project.tagset, project.tagset)

    def edit(recorder):
        tagsets.move(project, recorder, retagging, mapping)

    history.apply(project, manager.user, edit, screen="tagset", kind="tagset")
    stored = drafts.StoredDraft([], ["en"], [], {})
    word = project.word_reviews.get().word
    entries = reviews.corrected(project, stored, [word]).entries
    assert [(it.tag, it.gloss("en")) for it in entries] == [("DET", "the"), ("ADV", "when")]


def test_a_word_that_no_text_has_can_be_added(manager, tmp_path):
    save(manager, form_of(manager, "?q=Xaj") | {"0-0-gloss": "puppy"})
    assert sheet_of(manager, tmp_path)["Xaj"]["gloss"] == "puppy"


def test_a_corrected_sheet_is_imported_without_its_guesses(manager, project, run_jobs, tmp_path):
    save(manager, form_of(manager) | {"0-0-gloss": "earlier", "0-0-tags": "ADJ"})
    first, second, *others = sheet_of(manager, tmp_path).values()
    table = [first | {"gloss": "yon", "tag": "PRON"}, second | {"accept": "no"}, *others]
    text = delimited([first, *(row.values() for row in table)])
    file = SimpleUploadedFile("draft.csv", text.encode())
    manager.post("lexicon/upload/", {"kind": "lexicon", "uploads": file})
    assert run_jobs() == []
    sheet = sheet_of(manager, tmp_path)
    assert (sheet[first["word"]]["gloss"], sheet[first["word"]]["tag"]) == ("yon", "PRON")
    assert sheet[second["word"]]["accept"] == "no"
    assert lexicons.lexicon(project).readings(first["word"]) == ("PRON",)
    assert lexicons.lexicon(project).words == [first["word"]]
    manager.reverse("undo", "lexicon")
    assert sheet_of(manager, tmp_path)[first["word"]]["gloss"] == "earlier"


def test_a_respelling_is_shown_and_can_be_taken_back(manager, run_jobs, tmp_path):
    word = form_of(manager)["0-word"]
    file = SimpleUploadedFile("draft.csv", f"word,accept,guessed\nðe,,word={word}\n".encode())
    manager.post("lexicon/upload/", {"kind": "lexicon", "uploads": file})
    assert run_jobs() == []
    assert f"<del>{word}</del> ðe" in manager.get(PAGE).text
    save(manager, form_of(manager) | {"0-0-gloss": "yon"})
    assert sheet_of(manager, tmp_path)["ðe"]["gloss"] == "yon"
    save(manager, form_of(manager, "?reviewed=1") | {"0-0-lemma": word})
    assert sheet_of(manager, tmp_path)[word]["gloss"] == "yon"


def test_only_the_download_has_the_tags_of_the_held_out_sample(person, project, add, run_jobs):
    add(GOLD.select(range(1)), "gold")
    (sentence,) = add(Corpus.from_sentences([["pat"]], [["INTJ"]]), "gold", name="more.conllu")
    project.sentences.filter(pk=sentence.pk).update(held_out=True)
    manager = person("manager")
    manager.get(PAGE)
    assert run_jobs() == []
    stored = drafts.latest(project)
    assert reviews.corrected(project, stored)["pat"].tag == "INTJ"
    assert not reviews.corrected(project, stored, ["pat"])["pat"].confirmed


@pytest.mark.parametrize("code", ["es", "und"])
def test_glosses_are_saved_in_their_language_and_not_that_of_the_page(
    person, project, add, run_jobs, code
):
    text = Corpus.from_sentences([["dem"]], [["VERB"]]).with_layers(mgloss=Layer.of(["ir"]))
    add(replace(text, comments=[f"# text_{code} = ve\n"]), "gold")
    manager = person("manager")
    manager.get(PAGE)
    assert run_jobs() == []
    save(manager, form_of(manager) | {"0-0-gloss": "irse"})
    entry = reviews.corrected(project, drafts.latest(project))["dem"]
    assert {language: entry.gloss(language) for language in entry.glosses} == {code: "irse"}


def test_a_project_without_tags_keeps_the_categories_of_its_stems(
    person, project, add, run_jobs, tmp_path
):
    add("\\t demoon\n\\m dem-oon\n\\p VI-TAM\n\\g go-PST\n", "gold", name="story.txt")
    manager = person("manager")
    manager.get(PAGE)
    assert run_jobs() == []
    save(manager, form_of(manager) | {"0-0-gloss": "went"})
    row = sheet_of(manager, tmp_path)["demoon"]
    assert (row["tag"], row["accept"]) == ("VI", "yes")
    text = delimited([row, (row | {"tag": "VT"}).values()])
    file = SimpleUploadedFile("draft.csv", text.encode())
    manager.post("lexicon/upload/", {"kind": "lexicon", "uploads": file})
    assert run_jobs() == []
    assert sheet_of(manager, tmp_path)["demoon"]["tag"] == "VT"
    assert not lexicons.lexicon(project)


def test_the_page_asks_for_a_tagger_first(person):
    assert "Make a tagger first" in person("manager").get(PAGE).text


def test_a_new_text_is_drafted_and_the_alphabet_orders_the_download(
    manager, project, add, run_jobs
):
    add("zzz zzz", name="more.txt")
    manager.get(PAGE)
    assert run_jobs() == []
    type(project).objects.filter(pk=project.pk).update(alphabet="z a b")
    lift = manager.get(f"{PAGE}download/?format=lift&language=Wolof").text
    assert re.search(r'<form lang="(\w+)">\s*<text>(\w+)', lift).groups() == ("wo", "zzz")


def test_correcting_a_word_in_the_browser_marks_it_as_right(manager, visit):
    page = visit(manager, PAGE)
    row = page.locator(".dictionary-word").first
    row.get_by_label("Glosses").fill("yonder")
    expect(row.get_by_label("Right")).to_be_checked()
    page.get_by_role("button", name="Save the marked words").click()
    expect(page.get_by_text("Words saved: 1.")).to_be_visible()
    page.get_by_role("link", name="Reviewed").click()
    expect(page.get_by_label("Glosses", exact=True)).to_have_value("yonder")


def test_the_offline_page_is_searched_in_both_directions_on_a_phone(new_page, tmp_path):
    attack = "</script><img src=x onerror=alert(1)>"
    example = Example("Ɗaŋ la.", {"en": attack}, "MRK 1:1")
    entries = [
        Entry("ɗaŋ", "NOUN", 3, "", {"en": [Gloss("house", 0.9)]}, [example]),
        Entry("demoon", "VERB", 2, "dem", {"en": [Gloss("go", 1)]}, [], frozenset({"en", "lemma"})),
    ]
    DraftDictionary(entries, ["en"], title=attack).save(tmp_path / "words.html")
    page = new_page(viewport={"width": 360, "height": 640}, offline=True)
    page.goto((tmp_path / "words.html").as_uri())
    expect(page.locator("h1")).to_have_text(attack)
    results, search = page.locator("#results"), page.get_by_role("searchbox")
    for typed in "DAN", "hou":
        search.fill(typed)
        expect(results.locator("summary")).to_have_text(["ɗaŋ noun?house ?"])
    expect(results).to_contain_text(attack)
    search.fill("demoon")
    expect(results.locator("summary")).to_have_text(["dem verb?go"])
    search.fill("")
    page.get_by_role("button", name="English").click()
    page.get_by_role("button", name="h", exact=True).click()
    results.get_by_role("link").click()
    expect(search).to_have_value("ɗaŋ")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
