"""The lexicon follows from the files that are present and from people's own changes."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from baat.web.core.background import jobs
from baat.web.core.project import lexicons, taggers
from baat.web.screens.lexicon import tasks

FIRST = "word,tag,kind\nbi,DET,example\nci,ADP,example\nla,DET,example\n"
SECOND = "word,tag,kind\nbi,DET,complete\nci,ADP,example\nwaaw,INTJ,example\n"


@pytest.fixture
def manager(person):
    return person("manager")


@pytest.fixture
def bring(project, manager, run_jobs):
    """Import a file. Gives the path under which it is removed and put back."""

    def upload(content, name="words.csv", kind="lexicon"):
        file = SimpleUploadedFile(name, content.encode())
        manager.post("lexicon/upload/", {"kind": kind, "uploads": file})
        assert run_jobs() == []
        return f"lexicon/files/{project.lexicon_files.last().pk}/"

    return upload


def listed(who):
    rows = who.get("lexicon/download/").text.splitlines()[1:]
    return [" ".join(cells[:2] + cells[3:]) for cells in (row.split(",") for row in rows)]


def seen(who, word, tab=""):
    pattern = rf'name="entry" value="([\d ]+)"><bdi class="language">{word}<'
    return re.search(pattern, who.get(f"lexicon/{tab}").text)[1]


def act(who, action, status=200, **fields):
    form = {name: [value] for name, value in (fields | {"action": action}).items()}
    return who.save("lexicon/edit/", {"form": form}, status)


@pytest.mark.parametrize(("kind", "tab"), [("lexicon", ""), ("affixes", "affixes/")])
def test_a_file_is_renamed_unless_the_page_is_stale(manager, bring, kind, tab):
    path = bring(FIRST if kind == "lexicon" else "affix,tag\n-oon,VERB\n", kind=kind) + "rename/"
    assert path in manager.get(f"lexicon/{tab}").text
    answer = manager.save(path, {"form": {"was": ["words.csv"], "name": ["Fal 1990"]}})
    assert answer["location"] == manager.url(f"lexicon/{tab}")
    manager.save(path, {"form": {"was": ["words.csv"], "name": ["Diouf"]}}, 409)
    assert "Fal 1990" in manager.get(f"lexicon/{tab}").text
    manager.reverse("undo", "lexicon")
    assert "Fal 1990" not in manager.get(f"lexicon/{tab}").text


@pytest.mark.parametrize("other_tag", ["DET", "ADV"])
def test_a_refused_correction_can_be_applied(manager, person, bring, other_tag):
    bring("word,tag\nbi,DET\n")
    entry, awa = seen(manager, "bi"), person("annotator")
    act(manager, "correct", entry=entry, word="bi", tag=other_tag, kind="name")
    act(awa, "correct", 409, entry=entry, word="bi", tag="PRON", kind="example")
    (refused,) = awa.refused()
    awa.save(refused["url"], refused["body"] | {"change": "again"})
    assert set(listed(awa)) - {"bi ADV name"} == {"bi PRON example"}


def test_the_newer_file_wins_and_outlives_the_older(manager, bring):
    first, second = bring(FIRST), bring(SECOND)
    both = ["bi DET complete", "ci ADP example", "la DET example", "waaw INTJ example"]
    assert listed(manager) == both
    manager.post(f"{first}remove/")
    assert listed(manager) == ["bi DET complete", "ci ADP example", "waaw INTJ example"]
    manager.post(f"{first}put-back/")
    assert listed(manager) == both
    manager.post(f"{second}remove/")
    assert listed(manager) == ["bi DET example", "ci ADP example", "la DET example"]
    assert 'Entries <span class="badge">3<' in manager.get("lexicon/").text
    manager.reverse("undo", "lexicon")
    assert listed(manager) == both
    assert 'Entries <span class="badge">4<' in manager.get("lexicon/").text


def test_an_import_is_one_named_entry_and_counts_each_entry_once(project, manager, bring):
    words = "".join(f"w{number},NOUN,example\n" for number in range(450))
    bring(f"word,tag,kind\n{words}w1,NOUN,complete\n", "nouns.csv")
    assert project.changes.get().details == {"name": "nouns.csv"}
    assert manager.api("api/jobs")["jobs"][0]["notes"] == ["New entries: 450 of 450."]
    assert "w1 NOUN complete" in listed(manager)
    manager.reverse("undo", "lexicon")
    assert listed(manager) == []
    manager.reverse("redo", "lexicon")
    assert len(listed(manager)) == 450


def test_an_interrupted_import_shows_nothing_and_ends_whole(
    project, manager, bring, run_jobs, monkeypatch
):
    def dying(steps, label):
        yield steps[0]
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(tasks, "track", dying)
        with pytest.raises(KeyboardInterrupt):
            bring(FIRST)
    assert listed(manager) == []
    assert "words.csv" not in manager.get("lexicon/").text
    jobs.recover()
    assert run_jobs() == []
    assert (project.lexicon.count(), len(listed(manager))) == (3, 3)


def test_a_persons_changes_outrank_files(manager, bring):
    first = bring(FIRST)
    act(manager, "remove", entry=seen(manager, "ci"))
    act(manager, "correct", entry=seen(manager, "la"), word="La", tag="pron", kind="complete")
    act(manager, "correct", entry=seen(manager, "bi"), word="bi", tag="DET", kind="name")
    bring(SECOND)
    expected = ["bi DET name", "la PRON complete", "waaw INTJ example"]
    assert listed(manager) == expected
    manager.post(f"{first}remove/")
    assert listed(manager) == expected
    act(manager, "bring_back", entry=seen(manager, "ci", "removed/"))
    assert "ci ADP example" in listed(manager)
    assert "Only with a capital" in manager.get("history/").text
    for _step in range(6):
        manager.reverse("undo", "lexicon")
    assert listed(manager) == ["bi DET example", "ci ADP example", "la DET example"]


def test_an_entry_that_changed_meanwhile_is_not_overwritten(manager, person, bring):
    bring(FIRST)
    awa, bi, ci = person("annotator", "awa"), seen(manager, "bi"), seen(manager, "ci")
    act(awa, "correct", entry=bi, word="bi", tag="DET", kind="name")
    refused = act(manager, "remove", 409, entry=bi)
    assert refused["error"] == "“bi”: awa changed this in the meantime."
    assert refused["current"] == "bi/DET: Only with a capital"
    act(awa, "remove", entry=ci)
    act(manager, "correct", 409, entry=ci, word="ci", tag="ADV", kind="example")
    assert listed(manager) == ["bi DET name", "la DET example"]
    assert len(manager.refused()) == 2


def test_affixes_are_removed_and_a_rejected_proposal_returns(
    project, add, manager, bring, run_jobs
):
    add(" ".join(f"{stem} {stem}oon {stem}ul." for stem in ("dem", "lekk", "naan")))
    file = bring("affix,tag\n-oon,VERB\n-ul,VERB\n", "affixes.csv", "affixes")
    act(manager, "reject", entry=seen(manager, "dem", "proposals/"))
    act(manager, "bring_back", entry=seen(manager, "dem", "removed/"))
    act(manager, "accept", entry=seen(manager, "dem", "proposals/"))
    assert listed(manager) == ["dem VERB example"]

    manager.post(f"{file}remove/")
    assert run_jobs() == []
    assert not lexicons.affixes(project).affixes
    assert "lekk" not in manager.get("lexicon/proposals/").text
    manager.reverse("undo", "lexicon")
    assert run_jobs() == []
    assert len(lexicons.affixes(project).affixes) == 2
    assert "lekk" in manager.get("lexicon/proposals/").text


def test_an_entry_is_corrected_in_the_browser(manager, bring, visit):
    bring(FIRST)
    page = visit(manager, "lexicon/")
    page.get_by_role("link", name="Correct la DET").click()
    page.get_by_label("Tag", exact=True).fill("PRON")
    page.get_by_role("button", name="Save the correction").click()
    expect(page.get_by_role("link", name="Correct la PRON")).to_be_visible()
    expect(page.get_by_role("button", name="Add the entry")).to_be_visible()
    assert listed(manager)[-1] == "la PRON example"


def test_a_partly_tagged_text_trains_and_names_the_categories_of_its_dictionary(
    project, manager, add, run_jobs
):
    project.tagset_json = type(project)().tagset_json
    project.save()
    add("\\tx xale bi gi dem\n\\ps n cl cl ***\n", "gold")
    assert taggers.current(project, wait=True).tags == ["cl", "n"]
    entries = "".join(
        f'<entry><lexical-unit><form lang="wo"><text>{word}</text></form></lexical-unit>'
        f'<sense><grammatical-info value="{category}"/></sense></entry>'
        for word, category in [("kër", "Tur"), ("bi", "Marker"), ("gi", "Marker")]
    )
    ranges = (
        '<lift-ranges><range id="grammatical-info"><range-element id="Tur"><abbrev>'
        '<form lang="en"><text>n</text></form></abbrev></range-element></range></lift-ranges>'
    )
    files = {"words.lift-ranges": ranges, "words.lift": f"<lift>{entries}</lift>"}
    uploads = [SimpleUploadedFile(name, text.encode()) for name, text in files.items()]
    manager.post("lexicon/upload/", {"kind": "lexicon", "uploads": uploads})
    assert run_jobs() == []
    assert listed(manager) == ["bi cl complete", "gi cl complete", "kër n complete"]
