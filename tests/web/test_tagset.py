"""Renaming and merging tags, and moving a project to another tagset."""

import re
from dataclasses import replace
from html import unescape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect
from review_page import column, do, downloaded, edit, shown

from baat.annotation import morphology
from baat.corpus import Tagset
from baat.web.core.project import lexicons, taggers
from baat.web.models import Annotation, Project, Sentence
from baat.web.screens.audit.tasks import kept_tags

GOLD = "Xale/NOUN dem/VERB\nAwa/PROPN toog/VERB\n"
UD = (
    "1\tXale\t_\tNOUN\tNC|SG\t_\t_\t_\t_\t_\n"
    "2\tla\t_\tAUX\tCOP\t_\t_\t_\t_\tGloss=is\n"
    "3\tla\t_\tPRON\tCOP\t_\t_\t_\t_\t_\n\n"
)


@pytest.fixture
def manager(person):
    return person("manager")


def fields(who, path="tagset/"):
    """What the last form of a page would send."""
    found = {}
    field = r'(?:<input [^>]*|<textarea )name="(\w+)"(?: value="| rows.*?>)([^"<]*)'
    for name, value in re.findall(field, who.get(path).text):
        found.setdefault(name, []).append(unescape(value))
    return found


def rename(who, status=200, form=None, **codes):
    """Save the table. Gives the address that it leads to, or else the refusal."""
    form = form or fields(who)
    form = form | {"tag": [codes.get(tag, tag) for tag in form["tag"]]}
    answer = who.save("tagset/", {"form": form}, status)
    who.project.refresh_from_db()
    return answer.get("location") or answer["error"]


def choose(who, **choice):
    return who.post("tagset/", {"stamp": fields(who)["stamp"][0]} | choice)["Location"]


def proposal(who, page):
    form = fields(who, page)
    return dict(zip(form.get("old", []), form.get("new", []), strict=True))


def confirm(who, page, status=200, **tags):
    mapping = proposal(who, page) | tags
    answer = who.save(page, {"form": {"old": [*mapping], "new": [*mapping.values()]}}, status)
    who.project.refresh_from_db()
    return answer.get("error")


def tags(rows=Sentence):
    sentences = rows.objects.order_by("pk").values_list("words", flat=True)
    return [" ".join(word.get("tag", "_") for word in words) for words in sentences]


def entries(project):
    return sorted(f"{entry.word}/{entry.tag}" for entry in lexicons.lexicon(project))


def bring(who, kind, content):
    who.post("lexicon/upload/", {"kind": kind, "uploads": SimpleUploadedFile("a.csv", content)})


def add_entry(who, word, tag):
    who.post("lexicon/edit/", {"action": "add", "word": word, "tag": tag, "kind": "example"})


def test_a_renamed_tag_is_renamed_everywhere_and_undone(
    project, add, manager, person, run_jobs, tmp_path
):
    add(GOLD, "gold")
    removed = add("Fas/NOUN daw/VERB\nKër/NOUN\n", "gold", "removed.txt")[0].document_id
    (row,), awa, bob = add("Góor ñëw"), person("annotator", "awa"), person("annotator", "bob")
    batch = {"name": "Both", "way": "double", "order": "next", "words": 9}
    manager.post("batches/new/", batch | {"annotators": [awa.user.pk, bob.user.pk]})
    edit(awa, row, kind="tag", word=0, tag="NOUN")
    manager.post(f"texts/{removed}/remove/")
    bring(manager, "lexicon", b"word,tag\nfas,NOUN\n")
    bring(manager, "affixes", b"affix,tag,stem,harmony\n-kat,NOUN,VERB,a e\n")
    add_entry(awa, "kër", "NOUN")
    assert run_jobs() == []

    def everything():
        (affix,) = lexicons.affixes(project).affixes
        return " ".join([*tags(), *tags(Annotation), *entries(project), *affix.tags])

    before, changes = everything(), project.changes.count()
    assert before.count("NOUN") == 7
    rename(manager, NOUN="N")
    assert everything() == before.replace("NOUN", "N")
    assert project.changes.count() == changes + 1
    assert "NOUN → N" in manager.get("history/").text
    assert (project.tagset.name, project.tagset["N"].upos) == ("Toy", "NOUN")
    (tmp_path / "a.toml").write_bytes(manager.get("lexicon/download/?what=affixes").getvalue())
    again = morphology.read_morphology(tmp_path / "a.toml", project.tagset)
    assert again.affixes == lexicons.affixes(project).affixes

    manager.post(f"texts/{removed}/put-back/")
    assert "Fas\t_\tNOUN\tN\t" in downloaded(manager)
    manager.reverse("undo", "tagset")
    assert everything() == before
    assert Project.objects.get().tagset == Tagset.built_in("upos")
    manager.reverse("redo", "tagset")
    assert everything() == before.replace("NOUN", "N")


def test_two_tags_can_change_places(project, add, manager, run_jobs):
    add(GOLD, "gold")
    bring(manager, "lexicon", b"word,tag\nfas,NOUN\ndem,VERB\n")
    run_jobs()
    rename(manager, NOUN="VERB", VERB="NOUN")
    assert tags() == ["VERB NOUN", "PROPN NOUN"]
    assert entries(project) == ["dem/NOUN", "fas/VERB"]


def test_a_merge_waits_for_a_confirmation_and_is_undone_exactly(project, add, manager, run_jobs):
    add(GOLD, "gold")
    bring(manager, "lexicon", b"word,tag\nfas,NOUN\nfas,PROPN\n")
    run_jobs()
    for tag in "NOUN", "PROPN":
        add_entry(manager, "awa", tag)
    page = rename(manager, PROPN="NOUN")
    assert (tags()[1], "PROPN" in project.tagset) == ("PROPN VERB", True)
    assert page in manager.get("tagset/").text
    assert proposal(manager, page) == {"VERB": "VERB", "NOUN": "NOUN", "PROPN": "NOUN"}
    confirm(manager, page)
    assert (tags(), entries(project)) == (["NOUN VERB"] * 2, ["awa/NOUN", "fas/NOUN"])
    assert project.tagset["NOUN"] == Tagset.built_in("upos")["NOUN"]
    assert lexicons.size(project) == 2
    manager.reverse("undo", "tagset")
    assert tags() == ["NOUN VERB", "PROPN VERB"]
    assert entries(project) == ["awa/NOUN", "awa/PROPN", "fas/NOUN", "fas/PROPN"]


def test_nothing_changes_until_the_mapping_is_complete(project, add, manager):
    add(GOLD, "gold")
    (row,) = add("Mu ñëw")
    file = SimpleUploadedFile("own.csv", b"tag,upos\nN,NOUN\nV,VERB\nNP,\n")
    page = choose(manager, file=file)
    assert proposal(manager, page) == {"VERB": "V", "NOUN": "N", "PROPN": ""}
    assert confirm(manager, page, 400) == "Choose a new tag for PROPN."
    assert "Did you mean NP" in confirm(manager, page, 400, PROPN="NPP")
    form = {"old": ["VERB", "NOUN", "PROPN"], "new": ["V", "N", "np"]}
    edit(manager, row, kind="tag", word=0, tag="PRON")
    assert "PRON has come into use" in manager.save(page, {"form": form}, 400)["error"]
    assert tags() == ["NOUN VERB", "PROPN VERB", "PRON _"]
    assert Project.objects.get().tagset.name == "upos"
    confirm(manager, page, PRON="N")
    assert (tags(), project.tagset.name) == (["N V", "NP V", "N _"], "own")


def test_a_dropped_tag_needs_a_mapping_only_if_it_is_in_use(project, add, manager):
    add(GOLD, "gold")
    assert rename(manager, SYM="") == manager.url("tagset/")
    assert "SYM" not in project.tagset
    page = rename(manager, PROPN="")
    assert proposal(manager, page)["PROPN"] == ""
    manager.post(page, {"cancel": ""})
    assert manager.get(page).status_code == 404
    assert "PROPN" in Project.objects.get().tagset


def test_undo_names_the_tag_that_later_work_uses(project, add, manager):
    (row,) = add("Xale dem")
    rename(manager, NOUN="N")
    first = project.changes.last()
    edit(manager, row, kind="tag", word=0, tag="N")
    assert manager.reverse("undo", "tagset", 400)["error"].endswith("would remove: N.")
    assert "N" in Project.objects.get().tagset
    rename(manager, VERB="V")
    assert manager.save(f"history/{first.pk}/undo/", {}, 400)
    manager.reverse("undo", "tagset")
    manager.reverse("undo")
    manager.reverse("undo", "tagset")
    assert Project.objects.get().tagset == Tagset.built_in("upos")
    assert "is not in the tagset" in manager.reverse("redo", status=400)["error"]


def test_an_older_change_of_tagset_is_not_undone_by_halves(project, add, manager):
    add(GOLD, "gold")
    rename(manager, NOUN="N")
    first = project.changes.last()
    rename(manager, SYM="")
    assert "Undo that first" in manager.save(f"history/{first.pk}/undo/", {}, 400)["error"]
    assert tags()[0] == "N VERB"


def test_a_swap_of_two_tags_is_not_undone_by_halves(project, add, manager):
    add(GOLD, "gold")
    (row,) = add("Xale dem")
    edit(manager, row, kind="tag", word=0, tag="NOUN")
    rename(manager, NOUN="VERB", VERB="NOUN")
    edit(manager, row, kind="accept", tags=["VERB", "NOUN"])
    assert not manager.reverse("undo", "tagset")["changed"]
    assert tags() == ["VERB NOUN", "PROPN NOUN", "VERB NOUN"]


def test_a_removed_file_does_not_block_undo_and_comes_back_if_it_fits(project, add, manager):
    rename(manager, NOUN="N")
    document = add("Xale/N dem/VERB\nFas/N\n", "gold")[0].document_id
    manager.post(f"texts/{document}/remove/")
    manager.reverse("undo", "tagset")
    assert "still have these tags: N" in manager.post(f"texts/{document}/put-back/").text
    manager.reverse("redo", "tagset")
    manager.post(f"texts/{document}/put-back/")
    assert project.sentences.count() == 2


def test_stale_pages_and_old_tags_are_refused_and_kept(project, add, manager, person):
    add("Xale dem")
    awa, other = person("annotator", "awa"), person("manager", "other")
    (sentence,), table = shown(awa), fields(other)
    rename(manager, NOUN="N")
    do(awa, sentence, 400, kind="tag", word=0, tag="NOUN")
    assert "manager changed this" in rename(other, 409, table, VERB="V")
    assert (len(awa.refused()), len(other.refused())) == (1, 1)
    assert ("N" in project.tagset, "V" in project.tagset, tags()) == (True, False, ["_ _"])


def test_a_treebank_changes_between_its_two_columns(project, add, manager):
    Project.objects.update(tagset_json="")
    project.refresh_from_db()
    add(UD, "gold")
    assert tags() == ["NC|SG COP COP"]
    assert "Use the UPOS tags" in manager.get("tagset/").text
    confirm(manager, choose(manager, built_in="upos"))
    assert tags() == ["NOUN AUX PRON"]
    assert UD in downloaded(manager)
    confirm(manager, choose(manager, column="xpos"))
    assert tags() == ["NC|SG COP COP"]
    assert UD in downloaded(manager)


def test_a_correction_outranks_the_files_other_column(project, add, manager):
    row, _same = add(UD * 2, "gold")
    edit(manager, row, kind="tag", word=1, tag="NOUN")
    page = choose(manager, column="xpos")
    assert proposal(manager, page).keys() == {"NOUN"}
    confirm(manager, page, NOUN="NC|SG")
    assert "2\tla\t_\tNOUN\tNC|SG\t_\t_\t_\t_\tGloss=is|XPOS=COP\n" in downloaded(manager)


def test_a_column_that_the_new_tags_need_is_kept_and_returns(project, add, manager):
    add(UD, "gold")
    page = rename(manager, NOUN="N")
    assert "kept in the MISC column" in manager.get(page).text
    confirm(manager, page)
    assert "1\tXale\t_\tNOUN\tN\t_\t_\t_\t_\tXPOS=NC%7CSG\n" in downloaded(manager)
    rename(manager, N="NOUN")
    assert UD in downloaded(manager)


def test_a_column_of_other_tags_does_not_replace_the_mapping(project, add, manager):
    add(UD.replace("AUX\tCOP", "AUX\tV"), "gold")
    page = choose(manager, list="N, V, P")
    confirm(manager, page, NOUN="N", AUX="P", PRON="P")
    assert tags() == ["N P P"]


def test_a_combination_follows_its_main_class(project, add, manager):
    state = {"tags": {"N": {"takes": ["case?"]}, "V": ""}, "subtags": {"case": {"G": "", "D": ""}}}
    state["tags"]["N.D"] = {"main": "N", "description": "dative noun"}
    project.tagset = Tagset.from_state(state | {"separator": "."})
    project.save()
    add("Xale/N.G dem/V\nFas/N kër/N.D\n", "gold")
    rename(manager, N="Nom")
    assert tags() == ["Nom.G V", "Nom Nom.D"]
    assert project.tagset["Nom.D"].description == "dative noun"


def test_a_tagger_from_before_a_rename_still_suggests(project, add, manager, run_jobs, gospel):
    add(replace(gospel, layers={}), "bible")
    manager.post("bootstrap/")
    assert run_jobs() == []
    before = column(shown(manager)[0], "tag")
    assert {"NOUN", "VERB"} & set(before)
    expected = [{"NOUN": "N", "VERB": "V"}.get(tag, tag) for tag in before]
    rename(manager, NOUN="N", VERB="V")
    taggers.current(project, wait=True)
    assert column(shown(manager)[0], "tag") == expected
    assert run_jobs() == []
    assert column(shown(manager)[0], "tag") == expected


def test_a_tag_kept_in_the_audit_stays_kept(project, add, manager):
    first, _second = add(GOLD, "gold")
    word = {"sentence": first.pk, "word": 0, "form": "Xale", "size": 2, "tag": "NOUN"}
    manager.save("api/audit", {"words": [word], "tag": "NOUN"})
    rename(manager, NOUN="N")
    assert [tag for _spot, tag in kept_tags(project)] == ["N"]
    manager.reverse("undo", "tagset")
    assert [tag for _spot, tag in kept_tags(project)] == ["NOUN"]


@pytest.mark.parametrize(
    ("pasted", "description"),
    [
        ("N a noun\nV: a verb\n\nP", "a noun"),
        ("N - a noun\nV = a verb\nP", "a noun"),
        ("N\ta noun\nV\ta verb\nP\tany other", "a noun"),
        ("N, V, P", ""),
    ],
)
def test_a_pasted_list_becomes_the_tagset(project, manager, pasted, description):
    choose(manager, list=pasted)
    tagset = Project.objects.get().tagset
    assert (tagset.name, list(tagset), tagset["N"].description) == ("Toy", [*"NVP"], description)


def test_own_tags_are_typed_into_an_empty_table_and_mapped(project, add, manager, visit):
    add(GOLD, "gold")
    page = visit(manager, "tagset/")
    page.get_by_role("link", name="Start from an empty table").click()
    page.get_by_label("Name of the tagset").fill("Dakar 2024")
    for row, (tag, upos) in enumerate([("N", "noun"), ("V", "VERB")]):
        page.locator("[name=tag]").nth(row).fill(tag)
        page.locator("[name=upos]").nth(row).fill(upos)
    page.get_by_role("button", name="Save the tagset").click()
    page.get_by_label("New tag for PROPN").fill("N")
    page.get_by_role("button", name="Apply the new tagset").click()
    expect(page.get_by_role("heading", name="Tagset Dakar 2024")).to_be_visible()
    assert tags() == ["N V", "N V"]
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("heading", name="Tagset upos")).to_be_visible()
    assert tags() == ["NOUN VERB", "PROPN VERB"]


@pytest.mark.parametrize(("screen", "ready"), [("review/", ".word:focus"), ("interview/", "#word")])
def test_an_open_page_learns_of_a_renamed_tag(add, manager, visit, screen, ready):
    add(GOLD, "gold")
    add("Góor gi ñëw na.\n\nJigéen ji toog na.", name="text.txt")
    page = visit(manager, screen)
    expect(page.locator(ready)).not_to_be_empty()
    with page.expect_navigation():
        rename(manager, NOUN="Nom")
        if screen == "interview/":  # It asks the server only for the next question.
            page.keyboard.press("0")
    page.get_by_role("button", name="All tags").click()
    expect(page.get_by_role("listbox", name="Tags")).to_contain_text("Nom")
