"""Correcting and removing documents, languages and alignments."""

import pytest
from parallel_corpus import Corpus
from playwright.sync_api import expect

from baat.web.parallel.models import Alignment, Source, Task

FRENCH, WOLOF = ["L’enfant part.", "Elle mange."], ["Xale bi dem na.", "Mungi lekk."]
PAIRS = list(zip(FRENCH, WOLOF, strict=True))


@pytest.fixture
def manager(person):
    return person("manager")


@pytest.fixture
def corpus(manager, run_jobs):
    return Corpus(manager, run_jobs)


@pytest.fixture
def alignment(corpus):
    both = corpus.document("fr", *FRENCH), corpus.document("wo", *WOLOF)
    made = corpus.align(*both, (1, 1), (1, 1))
    corpus.confirm_all(made)
    return made


def assign(manager, source, target):
    form = {"source": source.pk, "target": target, "count": 9, "translator": manager.user.pk}
    assert manager.post("tasks/new/", form).url
    return Task.objects.last()


def test_an_alignment_is_removed_and_put_back(corpus, alignment, manager):
    manager.post(f"alignments/{alignment.pk}/remove/")
    assert corpus.export("fr", "wo") == []
    assert manager.get(f"alignments/{alignment.pk}/").status_code == 404
    manager.reverse("undo", "alignments")
    assert corpus.export("fr", "wo") == PAIRS


def test_an_alignment_that_no_longer_fits_is_not_put_back(corpus, alignment, manager):
    manager.post(f"alignments/{alignment.pk}/remove/")
    removal, sentence = (
        f"history/{corpus.project.changes.last().pk}/undo/",
        alignment.source.sentences[1],
    )
    corpus.apply(lambda recorder: recorder.save(sentence, removed=True))
    assert "no longer fits" in manager.save(removal, {}, 400)["error"]
    manager.reverse("undo", "other")
    corpus.align(alignment.target, alignment.source, (2, 2))
    assert "another alignment" in manager.save(removal, {}, 400)["error"]
    assert Alignment.present.count() == 1


def test_a_document_takes_the_work_on_it_out_of_sight_and_back(corpus, alignment, manager):
    french, task = alignment.source, assign(manager, alignment.source, "ff")
    corpus.translate(french.sentences[0], "ff", "Cukalel yahii.")
    corpus.correct(french.sentences[1], "Elle boit.")
    manager.reverse("undo", "other")

    def visible():
        pages = f"alignments/{alignment.pk}/", f"tasks/{task.pk}/", f"catalogue/{french.pk}/"
        statuses = {manager.get(page).status_code for page in pages}
        return statuses, corpus.export("fr", "wo"), corpus.export("wo", "ff")

    manager.post(f"catalogue/{french.pk}/remove/")
    assert visible() == ({404}, [], [])
    manager.reverse("undo", "catalogue")
    assert visible() == ({200}, PAIRS, [(WOLOF[0], "Cukalel yahii.")])


def test_adding_a_document_is_one_entry_that_can_be_undone(corpus, manager):
    corpus.pairs_file("fr", "wo", *PAIRS)
    assert corpus.project.changes.count() == 1
    for action, expected in ("undo", []), ("redo", PAIRS):
        manager.reverse(action, "catalogue")
        assert corpus.export("fr", "wo") == expected


def test_a_code_is_corrected_unless_the_project_has_it(corpus, alignment):
    path = f"catalogue/languages/{alignment.target.language_id}/"
    refusal = corpus.send_form(path, {"version": 1, "code": "français"}, 400)
    assert "already has the language fr" in refusal["error"]
    corpus.send_form(path, {"version": 1, "code": "wol", "name": "Wolof"})
    assert corpus.export("fr", "wol") == PAIRS
    corpus.send_form(path, {"version": 1, "code": "wo"}, 409)
    corpus.manager.reverse("undo", "catalogue")
    assert corpus.export("fr", "wo") == PAIRS


def test_only_an_unused_language_is_removed(corpus, manager):
    source = corpus.document("wl", *WOLOF)
    path = f"catalogue/languages/{source.language_id}/remove/"
    assert "wl.txt uses it" in manager.post(path).text
    corpus.describe(source, language="Wolof")
    description = corpus.project.changes.last()
    assert manager.post(path).url
    assert [language.code for language in corpus.project.languages.all()] == ["wo"]
    refusal = manager.save(f"history/{description.pk}/undo/", {}, 400)
    assert refusal["error"] == "The language wl was removed. Undo that first."
    assert corpus.document("wl", "Beneen.").ready


def test_a_documents_language_is_changed_with_its_pairs_and_tasks(corpus, alignment, manager):
    task = assign(manager, alignment.target, "en")
    for taken, reason in ("fr", "must differ"), ("en", "being translated into en"):
        assert reason in corpus.describe(alignment.target, 400, language=taken)["error"]
    corpus.describe(alignment.target, language="srr")
    assert (corpus.export("fr", "wo"), corpus.export("fr", "srr")) == ([], PAIRS)
    assert Task.objects.get(pk=task.pk).language.code == "srr"
    manager.reverse("undo", "catalogue")
    assert corpus.export("fr", "wo") == PAIRS


def test_the_languages_of_a_pairs_file_are_swapped(corpus):
    source = corpus.pairs_file("wo", "fr", *PAIRS)
    corpus.describe(source, 400, language="fr")
    corpus.describe(source, language="fr", target="wo")
    assert corpus.export("fr", "wo") == PAIRS


@pytest.mark.parametrize("languages", [("fr", "wo"), ("Français", "Wolof"), ("french", "WOLOF")])
def test_a_table_may_name_its_languages(corpus, languages):
    table = "Wolof;Français\n" + "".join(f"{wolof};{french}\n" for french, wolof in PAIRS)
    corpus.upload(table, "?pairs=1", "pairs.csv", language=languages[0], target=languages[1])
    assert corpus.export("fr", "wo") == PAIRS


def test_counts_leave_out_removed_sentences(corpus, manager, contexts):
    source = corpus.document("fr", *FRENCH)
    corpus.apply(lambda recorder: recorder.save(source.sentences[0], removed=True))
    assert manager.get("catalogue/").context["rows"] == [(source, 1)]
    assert manager.get("statistics/").context["totals"] == [(1, 2)]


@pytest.mark.parametrize("query", ["l'enfant", "L’ENFANT", "lʼenfant", "ÉTÉ", "e\u0301te\u0301"])
def test_searching_ignores_apostrophes_case_and_unicode_form(corpus, manager, query):
    corpus.document("fr", "L’enfant part en été.", "Elle mange.", title="L’enfant et l’été")
    assert "L’enfant et l’été" in manager.get("catalogue/", {"q": query}).text
    page = manager.get("sentences/", {"q": query}).text
    assert ("part en été" in page, "Elle mange" in page) == (True, False)


def test_in_a_browser_a_stale_description_is_kept_until_it_is_applied(corpus, manager, visit):
    source = corpus.document("fr", *FRENCH)
    page = visit(manager, f"catalogue/{source.pk}/describe/")
    corpus.describe(source, domain="news")
    page.get_by_label("Domain").fill("tales")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#refused")).to_contain_text("tales")
    expect(page.locator("#refused")).to_contain_text("news")
    assert Source.objects.get().domain == "news"
    with page.expect_navigation():
        page.get_by_role("button", name="Apply my change").click()
    assert Source.objects.get().domain == "tales"
