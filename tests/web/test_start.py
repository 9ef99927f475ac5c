from dataclasses import replace

import pytest
import toy
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import override_settings
from review_page import do, edit

import baat
from baat.formats import render, writing
from baat.web.core.background import jobs
from baat.web.core.project import corpora, documents
from baat.web.models import Job, Project
from baat.web.parallel.core import catalogue

CONLLU = """\
# sent_id = one
# text = Vámonos  ya!
# text_en = Let's go.
1-2\tVámonos\t_\t_\t_\t_\t_\t_\t_\tSpacesAfter=\\s\\s
1\tVamos\tir\tVERB\tv\tMood=Imp\t0\troot\t_\t_
2\tnos\tyo\tPRON\tp\t_\t1\tobj\t_\tGloss=us
3\tya\tya\tADV\tr\t_\t1\tadvmod\t_\tSpaceAfter=No
3.1\tva\t_\tVERB\t_\t_\t_\t_\t1:conj\t_
4\t!\t!\tPUNCT\tf\t_\t1\tpunct\t_\t_

"""


@pytest.fixture
def manager(person):
    return person("manager")


def upload(who, kind, content, name="a.txt"):
    return who.post("texts/", {"kind": kind, "uploads": SimpleUploadedFile(name, content)})


def fetch(who, path):
    return b"".join(who.get(path).streaming_content)


def change_tagset(who, **fields):
    stamp = who.get("tagset/").content.decode().partition('name="stamp" value="')[2][:16]
    return who.post("tagset/", {"stamp": stamp} | fields)


def test_conllu_comes_back_as_it_was(add, manager):
    add(CONLLU, "gold")
    assert fetch(manager, "download/corpus/").decode() == CONLLU
    assert manager.api("api/sentences")["sentences"][0]["translation"] == "Let's go."


def test_notes_on_a_file_stay_beside_it_and_go_with_it(add, manager):
    (row,) = add(CONLLU)
    (job,) = manager.api("api/jobs")["jobs"]
    manager.api("api/jobs", {"job": job["id"]})
    assert "tags were left out" in manager.get("texts/").text
    Job.objects.update(dismissed=False)
    manager.post(f"texts/{row.document_id}/remove/")
    assert manager.api("api/jobs")["jobs"] == []


def test_a_bible_gives_a_tagger_and_every_format(project, add, manager, run_jobs, gospel, tmp_path):
    add(replace(gospel, layers={}), "bible")
    assert "Next step: Make a first tagger" in manager.get("").text
    manager.post("bootstrap/")
    assert run_jobs() == []
    assert "Next step: Answer questions" in manager.get("").text
    low, high = baat.load(project.first_tagger.path).provenance["expected accuracy"]
    for screen in "", "progress/":
        assert f"should give {low:.0%} to {high:.0%} of words" in manager.get(screen).text
    first, *_ = page = manager.api("api/sentences")["sentences"]
    for it in page:
        op = {"kind": "accept", "tags": [word["tag"] for word in it["words"]]}
        do(manager, it, **op)
    assert run_jobs() == []
    assert [it.bootstrapped for it in project.taggers.order_by("pk")] == [True, False]
    for format in writing.FORMATS:
        assert first["words"][0]["form"].encode() in fetch(
            manager, f"download/corpus/?format={format}"
        )
    for format in "word", "xlsx":
        assert fetch(manager, f"download/corpus/?format={format}").startswith(b"PK")
    (tmp_path / "t.baat").write_bytes(fetch(manager, "download/tagger/"))
    assert toy.accuracy(baat.load(tmp_path / "t.baat").tag(gospel), gospel) > 0.6
    add("A text comes first.")
    assert project.sentences.first().draft.text == "A text comes first."


def test_sentence_pairs_give_a_tagger_without_a_bible(project, manager, run_jobs):
    english, own = (catalogue.language(project, code) for code in ("en-GB", "xx"))
    make = f"catalogue/languages/{own.pk}/tagger/"
    manager.post(make)
    assert run_jobs() == ["Add sentence pairs with English or French first."]
    rows = "".join(f"{pair[0]}\t{pair[1]}\n" for pair in toy.translated(250)[0])
    file = ContentFile(rows.encode(), "pairs.tsv")
    source = catalogue.add(project, manager.user, [file], language=english, target=own)
    run_jobs()
    for language in english, own:
        page = manager.get(f"catalogue/{source.pk}/?language={language.pk}").text
        assert ("/tagger/" in page) == (language == own)
    manager.post(make)
    assert run_jobs() == []
    gold = toy.translated(50, seed=1)[1]
    assert toy.accuracy(baat.load(project.first_tagger.path).tag(gold), gold) > 0.9
    assert "An estimate" in manager.get("").text


def test_verse_formats_are_for_reviewed_verses(add, manager):
    add(CONLLU, "gold")
    assert "OSIS" not in manager.get("download/").text
    (verse,) = add("MAT 1:1\tAmen", "bible", "bible.tsv")
    op = {"kind": "accept", "tags": ["INTJ"]}
    edit(manager, verse, **op)
    assert "OSIS" in manager.get("download/").text
    assert b"Amen" in fetch(manager, "download/corpus/?format=osis")


def test_a_late_refusal_is_shown_instead_of_half_a_download(add, manager, monkeypatch):
    def refusing(*_arguments):
        yield "The first sentences"
        raise baat.InputError("The last does not fit.")

    add(CONLLU, "gold")
    monkeypatch.setattr("baat.formats.render", refusing)
    assert "The last does not fit" in manager.get("download/corpus/", follow=True).text


def test_a_bad_file_fails_visibly_and_adds_nothing(project, manager, run_jobs):
    upload(manager, "gold", CONLLU.replace("ADV", "AVD").encode(), "<b>.conllu")
    (error,) = run_jobs()
    assert error.startswith("_b_.conllu, line 7: 'AVD' is not in the tagset")
    assert not project.sentences.exists()
    assert ".conllu" not in manager.get("texts/").text
    (job,) = manager.api("api/jobs")["jobs"]
    assert (
        manager.api("api/jobs", {"job": job["id"], "retry": True})["jobs"][0]["state"] == "queued"
    )
    run_jobs()
    assert manager.api("api/jobs", {"job": job["id"]})["jobs"] == []


def test_a_file_added_twice_is_read_once_and_can_be_removed(project, manager, run_jobs):
    for _ in range(2):
        upload(manager, "text", b"Dem na.")
    assert run_jobs() == ["The project already has this, as a.txt."]
    manager.post(f"texts/{project.sentences.get().document_id}/remove/")
    assert not project.sentences.exists()


@override_settings(MAX_UPLOAD=5)
def test_upload_limit(project, manager):
    assert "Upload at most" in upload(manager, "text", b"Dem na.").text
    assert not project.documents.exists()


def test_an_interrupted_import_goes_on_where_it_stopped(project, manager, run_jobs, monkeypatch):
    text = toy.corpus(500)
    upload(manager, "text", "".join(render(text)).encode())

    def dying(steps, label):
        yield steps[0]
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(documents, "track", dying)
        with pytest.raises(KeyboardInterrupt):
            jobs.run_next()
    assert 0 < project.documents.get().sentences.count() < 500
    assert not project.sentences.exists()
    jobs.recover()
    assert run_jobs() == []
    assert corpora.corpus_of(project.sentences).forms.tolist() == text.forms.tolist()
    assert "tags were left out" in manager.api("api/jobs")["jobs"][0]["notes"][0]
    assert not project.sentences.filter(tagged__gt=0).exists()


def test_the_end_of_a_job_does_not_cancel_a_slow_link(project, manager, visit):
    job, held = jobs.enqueue(project, "bootstrap"), []
    page = visit(manager, "")
    page.route("**/texts/", lambda route: held.append(route))
    with page.expect_request("**/texts/"):
        page.get_by_role("link", name="Add files").click(no_wait_after=True)
    with page.expect_response("**/api/jobs?*"):
        job.delete()
    page.wait_for_timeout(1500)  # For a reload that must not come.
    held[0].continue_()
    page.wait_for_url("**/texts/")
    assert page.title().startswith("Texts")


def test_a_job_that_keeps_dying_fails(project, run_jobs):
    project.jobs.create(task="retrain", state=Job.State.RUNNING, attempts=jobs.MAX_ATTEMPTS)
    jobs.recover()
    assert "interrupted" in run_jobs()[0]


def test_gold_can_bring_its_tagset(person, run_jobs):
    who = person("administrator")
    who.post("/new/", {"name": "Own", "tagset": "gold"})
    who.project = Project.objects.get(name="Own")
    upload(who, "gold", "".join(render(toy.corpus(30))).encode())
    assert run_jobs() == []
    assert "NS" in Project.objects.get(name="Own").tagset
    assert who.api("api/tags?q=na")[0]["tag"] == "NAME"


def test_tagsets_are_chosen_uploaded_and_edited(project, add, manager):
    change_tagset(manager, built_in="mongolian")
    file = SimpleUploadedFile("mine.csv", b"tag;description\nVb;verb\nN;<i>noun</i>\n")
    change_tagset(manager, file=file)
    assert "&lt;i&gt;noun" in manager.get("tagset/").text
    project.refresh_from_db()
    add("Xale/N dem/Vb\nBi/N\n", "gold")
    rows = {"was": ["Vb", "N"], "description": ["", ""], "examples": ["dem; lekk", ""]}
    rows["upos"] = ["VERB", ""]
    assert manager.post("tagset/", rows | {"tag": ["Vb", "N"], "stamp": "old"}).status_code == 409
    change_tagset(manager, **rows, tag=["Vb", "N"])
    project.refresh_from_db()
    assert list(project.tagset) == ["Vb", "N"]
    assert (project.tagset["Vb"].examples, project.tagset["Vb"].upos) == (("dem", "lekk"), "VERB")


def test_a_deleted_project_is_restored_whole(add, manager):
    add(CONLLU, "gold")
    manager.post("delete/")
    assert manager.get("").status_code == 404
    assert "Restore" in manager.get("/").text
    manager.post("restore/")
    assert fetch(manager, "download/corpus/").decode() == CONLLU


def test_a_document_that_was_added_again_is_not_put_back(project, add, manager):
    (row,) = add("Dem na.")
    manager.post(f"texts/{row.document_id}/remove/")
    add("Dem na.")
    assert "already has this" in manager.post(f"texts/{row.document_id}/put-back/").text
    assert project.sentences.count() == 1


def test_the_tagset_stays_while_a_file_is_read(manager):
    upload(manager, "gold", CONLLU.encode())
    assert "still being read" in change_tagset(manager, built_in="mongolian").text
