"""An upload that is not Unicode waits until a manager has chosen its encoding."""

import pytest
from django.core.files.base import ContentFile
from playwright.sync_api import expect

import baat
from baat.errors import InputError
from baat.formats.arguments import bible_of
from baat.web.core.background import jobs
from baat.web.core.project import lexicons
from baat.web.parallel.core import catalogue
from baat.web.parallel.models import Segment

TEXT = "Dem na.\nKër gi réy na.\nXale yi ñëw nañu.\n"


@pytest.fixture
def manager(person):
    return person("manager")


@pytest.fixture
def send(manager, run_jobs):
    """Upload files, and give the card of their job if it has one."""

    def upload(url, files, **fields):
        uploads = [ContentFile(content, name) for name, content in files.items()]
        assert manager.post(url, {"uploads": uploads, **fields}).status_code == 302
        run_jobs()
        return next(iter(manager.api("api/jobs")["jobs"]), None)

    return upload


@pytest.fixture
def choose(manager, run_jobs):
    def answer(card, encoding):
        manager.api("api/jobs", {"job": card["id"], "retry": True, "encoding": encoding})
        run_jobs()

    return answer


def words(project):
    return [word["form"] for sentence in project.sentences.all() for word in sentence.words]


def test_a_text_waits_for_its_encoding(project, send, choose):
    card = send("texts/", {"a.txt": TEXT.encode("cp1252")}, kind="text")
    guess = card["encodings"][0]
    assert (guess["encoding"], guess["lines"]) == ("cp1252", TEXT.splitlines()[1:])
    assert card["error"].startswith("a.txt: this file is not Unicode")
    assert not project.sentences.exists()
    choose(card, "cp1252")
    assert words(project)[3:6] == ["Kër", "gi", "réy"]


def test_the_choice_outweighs_the_guess(project, send, choose):
    choose(send("texts/", {"a.txt": TEXT.encode("mac-roman")}, kind="text"), "mac-roman")
    assert words(project)[3:6] == ["Kër", "gi", "réy"]


def test_a_bible_is_read_in_the_same_way_by_a_later_bootstrap(
    project, send, choose, run_jobs, monkeypatch
):
    books = {"MAT": "mac-roman", "MRK": "mac-roman", "LUK": "utf-8"}
    files = {
        f"{book}.usfm": f"\\id {book}\n\\c 1\n\\p\n\\v 1 Kër gi réy na.\n".encode(encoding)
        for book, encoding in books.items()
    }
    choose(send("texts/", files, kind="bible"), "mac-roman")
    assert words(project) == ["Kër", "gi", "réy", "na", "."] * 3
    verses = []

    def bootstrap(bible, **_others):
        verses.extend(bible_of(bible).texts())
        raise InputError("Only the reading matters here.")

    monkeypatch.setattr(baat, "bootstrap", bootstrap)
    jobs.enqueue(project, "bootstrap")
    run_jobs()
    assert verses == ["Kër gi réy na."] * 3


def test_a_paratext_project_names_its_own_encoding(project, send):
    files = {
        "Settings.xml": b"<ScriptureText><Encoding>1250</Encoding></ScriptureText>",
        "41MAT.SFM": "\\id MAT\n\\c 1\n\\p\n\\v 1 łe ő\n".encode("cp1250"),
    }
    card = send("texts/", files, kind="bible")
    assert words(project) == ["łe", "ő"], card


def test_a_lexicon_waits_for_its_encoding(project, send, choose):
    files = {"a.tsv": "word\ttag\nkër\tNOUN\n".encode("mac-roman")}
    card = send("lexicon/upload/", files, kind="lexicon")
    assert not project.lexicon.exists()
    choose(card, "mac-roman")
    assert [entry.word for entry in lexicons.accepted(project)] == ["kër"]


@pytest.mark.parametrize("target", [None, "fr"], ids=["document", "pairs"])
def test_the_catalogue_waits_for_an_encoding(project, manager, run_jobs, choose, target):
    text = "Kër gi réy na.\tLa maison est là.\n" if target else "Kër gi réy na.\n"
    catalogue.add(
        project,
        manager.user,
        [ContentFile(text.encode("mac-roman"), "a.txt")],
        language=catalogue.language(project, "wo"),
        target=target and catalogue.language(project, target),
    )
    run_jobs()
    assert not Segment.objects.exists()
    choose(manager.api("api/jobs")["jobs"][-1], "mac-roman")
    assert [segment.text for segment in Segment.objects.order_by("pk")] == text.strip().split("\t")


def test_only_a_manager_chooses_and_only_what_was_shown(project, person, manager, send, run_jobs):
    card = send("texts/", {"a.txt": TEXT.encode("cp1252")}, kind="text")
    answer = {"job": card["id"], "retry": True}
    person("annotator").api("api/jobs", answer | {"encoding": "cp1252"}, status=403)
    manager.api("api/jobs", answer | {"encoding": "rot13"}, status=400)
    manager.api("api/jobs", answer)
    run_jobs()
    assert manager.api("api/jobs")["jobs"][-1]["encodings"] == card["encodings"]
    assert not project.sentences.exists()


def test_choosing_on_a_phone(project, manager, send, visit, run_jobs):
    send("texts/", {"a.txt": f"<b>Été</b>\n{TEXT}".encode("cp1252")}, kind="text")
    page = visit(manager, "texts/", viewport={"width": 360, "height": 640})
    guess = page.get_by_role("button", name="Most likely")
    expect(guess).to_contain_text("<b>Été</b>")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    guess.click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    with page.expect_navigation():  # The page reloads itself when the job has ended.
        run_jobs()
    assert "Kër" in words(project)


def test_a_tagset_waits_for_its_encoding(project, manager, visit):
    content = "tag,description\nN,Nom <b>kër\nV,Verbe conjugué\n".encode("mac-roman")
    page = visit(manager, "tagset/", viewport={"width": 360, "height": 640})
    page.locator("#file").set_input_files({"name": "a.csv", "mimeType": "", "buffer": content})
    with page.expect_navigation():
        page.get_by_role("button", name="Upload", exact=True).click()
    choice = page.get_by_role("button", name="Mac Roman")
    expect(choice).to_contain_text("Nom <b>kër")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    choice.click()
    page.wait_for_url("**/tagset/")
    project.refresh_from_db()
    assert project.tagset.tags["V"].description == "Verbe conjugué"
