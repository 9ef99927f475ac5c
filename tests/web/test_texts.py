"""Adding, renaming, removing and putting back a project's texts."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from review_page import do, downloaded, edit, shown

from baat.corpus import Tagset
from baat.web.core.project import adjudication, batches, corpora
from baat.web.models import Project, Sentence
from baat.web.screens.search import concordance

TEXT = "Xale dem\n\nGóor ñëw\n\nJigéen toog"
UD = "1\tXale\t_\tNOUN\tNC\t_\t_\t_\t_\t_\n2\tdem\t_\tVERB\tVB\t_\t_\t_\t_\t_\n\n"


@pytest.fixture
def manager(person):
    return person("manager")


def upload(who, content, name="a.txt", kind="text", **fields):
    file = SimpleUploadedFile(name, content.encode())
    assert who.post("texts/", {"kind": kind, "uploads": file} | fields).status_code == 302


def texts(project):
    return [sentence.draft.text for sentence in project.sentences]


def double_batch(manager, *people):
    form = {"name": "Both", "way": "double", "order": "next", "words": 100}
    manager.post("batches/new/", form | {"annotators": [who.user.pk for who in people]})
    return manager.project.batches.get()


def test_adding_a_file_is_one_named_entry_with_undo_and_redo(project, manager, run_jobs):
    upload(manager, TEXT, "tales.txt")
    assert run_jobs() == []
    change = project.changes.get()
    assert (change.user, change.details["name"]) == (manager.user, "tales.txt")
    assert "Added a file" in manager.get("history/").text
    manager.reverse("undo", "documents")
    assert texts(project) == []
    manager.reverse("redo", "documents")
    assert texts(project) == TEXT.split("\n\n")


def test_a_file_is_renamed_unless_the_page_is_stale(project, add, manager):
    path = f"texts/{add(TEXT)[0].document_id}/rename/"
    manager.save(path, {"form": {"name": ["<i>Tales"], "was": ["file.txt"]}})
    assert "&lt;i&gt;Tales" in manager.get("texts/").text
    manager.save(path, {"form": {"name": [" "], "was": ["<i>Tales"]}}, 400)
    stale = manager.save(path, {"form": {"name": ["Other"], "was": ["file.txt"]}}, 409)
    assert stale["current"] == "<i>Tales"
    manager.reverse("undo", "documents")
    assert project.documents.get().name == "file.txt"


@pytest.mark.parametrize("way_back", ["put back", "undo"])
def test_a_file_with_work_in_it_goes_and_comes_back_as_it_was(project, add, manager, way_back):
    first, _second, third = add(TEXT)
    edit(manager, first, kind="merge_sentences")
    edit(manager, third, kind="accept", tags=["NOUN", "VERB"])
    edit(manager, first, kind="tag", word=0, tag="X")
    manager.reverse("undo")
    before, page = list(Sentence.objects.order_by("pk").values()), shown(manager)

    for _twice in range(2):
        assert manager.post(f"texts/{first.document_id}/remove/").status_code == 302
    assert project.changes.filter(kind="remove_document").count() == 1
    assert (texts(project), shown(manager)) == ([], [])
    refused = do(manager, page[0], 400, kind="tag", word=1, tag="X")
    assert refused["error"] == "That document was removed."
    assert manager.reverse("undo", status=400)["error"] == "That document was removed."

    if way_back == "undo":
        manager.reverse("undo", "documents")
    else:
        manager.post(f"texts/{first.document_id}/put-back/")
    assert list(Sentence.objects.order_by("pk").values()) == before
    assert "Jigéen\t_\tNOUN" in downloaded(manager)
    manager.reverse("undo")
    manager.reverse("undo")
    assert texts(project) == TEXT.split("\n\n")


def test_search_follows_a_file_that_goes_and_comes(project, add, manager, monkeypatch):
    monkeypatch.setattr(concordance, "PATIENCE", None)
    document, found = add(TEXT)[0].document_id, []
    for action in "remove", "put-back", "remove":
        manager.post(f"texts/{document}/{action}/")
        found.append(len(concordance.find(project, "dem", suggested=False).matches))
    assert found == [0, 1, 0]


def test_a_batch_neither_counts_nor_awaits_a_removed_file(project, add, manager, person):
    (kept,), (agreed, unfinished) = add("Mu nekk"), add("Xale dem\n\nGóor ñëw", name="b.txt")
    awa, bob = person("annotator", "awa"), person("annotator", "bob")
    batch = double_batch(manager, awa, bob)
    for who in awa, bob:
        edit(who, kept, kind="accept", tags=["PRON", "VERB"])
    edit(awa, agreed, kind="accept", tags=["NOUN", "VERB"])
    edit(bob, agreed, kind="accept", tags=["X", "X"])

    manager.post(f"texts/{unfinished.document_id}/remove/")
    progress = batches.progress(batch)
    assert [progress["total"], *(who["done"] for who in progress["people"])] == [1, 1, 1]
    adjudication.check_ready(batch)
    assert [copy.sentence for copy in adjudication.finished(batch)] == [kept, kept]
    assert awa.reverse("undo", status=400)["error"] == "That document was removed."

    manager.post(f"texts/{kept.document_id}/remove/")
    for page in "", f"{batch.pk}/", f"{batch.pk}/agreement/", f"{batch.pk}/adjudicate/":
        assert manager.get(f"batches/{page}", follow=True).status_code == 200
    manager.post(f"texts/{unfinished.document_id}/put-back/")
    assert {copy.sentence for copy in batches.unfinished_copies(batch)} == {unfinished}


def test_the_answers_in_a_removed_file_are_not_counted(project, add, manager):
    (row,), (other,) = add("Xale dem"), add("Góor ñëw", name="b.txt")
    for sentence in row, other:
        word = {"sentence": sentence.pk, "word": 0, "form": sentence.words[0]["form"], "size": 2}
        manager.save("api/interview/answer", {"seat": "a", "tag": "NOUN", "words": [word]})
    manager.post(f"texts/{row.document_id}/remove/")
    assert corpora.count_answers(project) == 1
    manager.reverse("undo", "documents")
    assert corpora.count_answers(project) == 2


def test_undo_does_not_bring_back_a_file_that_was_added_again(project, add, manager):
    manager.post(f"texts/{add(TEXT)[0].document_id}/remove/")
    add(TEXT, name="again.txt")
    assert "again.txt" in manager.reverse("undo", "documents", 400)["error"]
    assert len(texts(project)) == 3


def test_a_failed_upload_leaves_no_row_and_can_be_tried_again(project, manager, run_jobs):
    upload(manager, "Xale/N dem/V\nDem/V\n", "own.txt", "gold")
    assert "not in the tagset" in run_jobs()[0]
    assert "own.txt" not in manager.get("texts/").text
    assert not project.changes.exists()
    assert manager.post(f"texts/{project.documents.get().pk}/put-back/").status_code == 400

    project.tagset = Tagset.from_state({"tags": {"N": "noun", "V": "verb"}})
    project.save()
    manager.api("api/jobs", {"job": manager.api("api/jobs")["jobs"][0]["id"], "retry": True})
    assert run_jobs() == []
    assert "own.txt" in manager.get("texts/").text
    assert texts(project) == ["Xale dem", "Dem"]


@pytest.mark.parametrize(("column", "tags"), [("xpos", ["NC", "VB"]), ("upos", ["NOUN", "VERB"])])
def test_a_person_chooses_the_column_of_a_treebank(project, manager, run_jobs, column, tags):
    assert "UPOS" not in manager.get("texts/").text
    Project.objects.update(tagset_json="")
    assert "UPOS" in manager.get("texts/").text
    upload(manager, UD, "ud.conllu", "gold", column=column)
    assert run_jobs() == []
    assert [word["tag"] for word in project.sentences.get().words] == tags
    assert UD in downloaded(manager)


def test_a_refused_file_does_not_set_the_tagset(project, manager, run_jobs, monkeypatch):
    Project.objects.update(tagset_json="")
    monkeypatch.setattr("baat.web.core.project.documents.MAX_WORDS", 1)
    upload(manager, UD, "ud.conllu", "gold")
    assert "Divide this one" in run_jobs()[0]
    assert Project.objects.get().tagset_json == ""
