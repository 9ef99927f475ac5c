"""Making the project's spelling checker, downloading it, and proofreading with it."""

import io
import zipfile

import pytest
from django.core.files.base import ContentFile
from playwright.sync_api import expect

from baat.web.core.project.lexicons import Status
from baat.web.parallel.core import spelling
from baat.web.parallel.models import Source

TEXT = "Xale bi ñëw na ci kër gi. " * 10 + "Xale bi dem ci ker gi."


@pytest.fixture
def manager(person):
    return person("manager")


@pytest.fixture
def catalogue(manager, run_jobs):
    def add_source(text, language):
        form = {"language": language, "status": "done", "licence": "CC0"}
        manager.post("catalogue/add/", form | {"uploads": ContentFile(text.encode(), "story.txt")})
        assert run_jobs() == []
        return Source.objects.last()

    return add_source


@pytest.fixture
def make(manager, add, run_jobs):
    document = add(TEXT)[0].document_id

    def make_speller(**fields):
        form = {"language": "Wolof", "documents": [document]} | fields
        assert manager.post("download/speller/", form).status_code == 302
        return run_jobs()

    return make_speller


def offered(who, source):
    answer = who.api(f"api/sources/{source.pk}/changes?ids={source.sentences[0].pk}")
    return {change["old"]: change["new"] for change in answer["sentences"][0]["changes"]}


def test_a_respelled_word_and_a_dictionary_without_tags_are_used(make, manager, project, run_jobs):
    files = {
        "words.db": "\\lx ŋaam\n\\ge jaw\n",
        "draft.csv": "word,accept,guessed\nxalé,,word=xale\n",
    }
    for name, text in files.items():
        upload = ContentFile(text.encode(), name)
        manager.post("lexicon/upload/", {"kind": "lexicon", "uploads": upload})
        assert run_jobs() == []
    assert make() == []
    checker = spelling.of_project(project)
    assert list(filter(checker.accepts, ["ŋaam", "jaw", "xale", "xalé"])) == ["ŋaam", "xalé"]


def test_the_download_and_proofreading_have_the_same_words(make, catalogue, manager, person):
    right, draft = catalogue("Góor gi toog.", "wo"), catalogue("Goor gi new ci dem ŋaam.", "wol-SN")
    french = catalogue("Il est venu.", "fr")
    assert offered(manager, draft) == {}
    assert make(sources=[right.pk], accept="ŋaam", reject="dem") == []
    assert offered(manager, draft) == {"Goor": "Góor", "new": "ñëw", "dem": "dem"}
    assert offered(manager, french) == {}

    viewer = person("viewer")
    for extension in "oxt", "zip":
        response = viewer.get(f"download/speller/{extension}/")
        archive = zipfile.ZipFile(io.BytesIO(response.getvalue()))
        words = archive.read("wo.dic").decode().split()[1:]
        assert words == [
            "bi",
            "ci",
            "dem/1",
            "gi",
            "góor",
            "kër",
            "na",
            "toog",
            "xale",
            "ñëw",
            "ŋaam",
        ]
    assert "<bdi>ker</bdi>" in viewer.get("download/speller/").text
    assert "ŋaam</textarea>" in manager.get("download/speller/").text


def test_words_that_people_confirmed_in_the_dictionary_are_right(make, project):
    project.word_reviews.create(word="ker", senses=[{"word": "ker"}])
    project.word_reviews.create(word="yeesu", senses=[{"word": "Yeesu", "lemma": "Yesu"}])
    project.word_reviews.create(word="xqz", omitted=True)
    assert make() == []
    checker = spelling.of_project(project)
    assert (checker.accepts("ker"), checker.accepts("xqz")) == (True, False)
    assert (checker.accepts("Yesu"), checker.accepts("yesu")) == (True, False)


def test_an_imported_sheet_gives_its_words_unless_people_removed_them(
    make, manager, project, run_jobs
):
    rows = ["word,tag,gloss,accept,guessed", "Yesu,,,yes,word=Yeesu", "ŋaam,,jaw,,word=ŋaam"]
    rows += ["xqz,,cat,,word=xqz", "fas,,horse,,word=fas | und=horse"]
    files = [ContentFile("\n".join(rows).encode(), "draft.csv"), ContentFile(b"zqx,NOUN", "a.csv")]
    manager.post("lexicon/upload/", {"kind": "lexicon", "uploads": files})
    assert run_jobs() == []
    project.word_reviews.filter(word="xqz").update(omitted=True)
    project.lexicon.create(word="zqx", tag="NOUN", status=Status.REJECTED)
    assert make() == []
    words = ["Yesu", "ŋaam", "xqz", "zqx", "fas"]
    assert list(filter(spelling.of_project(project).accepts, words)) == ["Yesu", "ŋaam"]


def test_a_lexicon_file_may_have_tags_that_are_not_universal(make, manager, project, run_jobs):
    rows = "word,tag\n" + "".join(f"a{letter},NOUN\n" for letter in "bcdfgjklmn")
    file = ContentFile(f"{rows}fuus,ADV".encode(), "words.csv")
    manager.post("lexicon/upload/", {"kind": "lexicon", "uploads": file})
    assert run_jobs() == []
    project.lexicon_files.get().path.write_text(f"{rows}fuus,IDEO", "utf-8")
    assert make() == []
    assert spelling.of_project(project).accepts("fuus")


def test_what_is_refused(make, catalogue, manager, person):
    assert manager.get("download/speller/oxt/").status_code == 404
    assert person("annotator").post("download/speller/", {"language": "wo"}).status_code == 403
    assert "at least one text" in manager.post("download/speller/", {"language": "wo"}).text
    assert "does not know" in manager.post("download/speller/", {"language": "../x"}).text
    assert "no sentence in wo" in make(sources=[catalogue("Il est venu.", "fr").pk])[0]


def test_accept_all_leaves_unknown_words_alone(make, catalogue, manager, visit):
    make()
    source = catalogue("𞤀 Xale bi new nа ci Ndakaaru.", "wo")  # With a Cyrillic letter.
    page = visit(manager, f"catalogue/{source.pk}/")
    field = page.get_by_label("Sentence 1")
    page.get_by_role("button", name="Accept all").click()
    expect(field).to_have_value("𞤀 Xale bi new na ci Ndakaaru.")
    page.get_by_role("button", name="ñëw").click()
    page.get_by_role("button", name="Ndakaaru").click()
    page.keyboard.type("kër")
    expect(field).to_have_value("𞤀 Xale bi ñëw na ci kër.")
