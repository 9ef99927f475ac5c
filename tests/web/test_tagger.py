"""The tagger follows from what a project has now, and the pages agree with the commands."""

import json
import random
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest
import toy
from django.apps import apps
from django.core.files.base import ContentFile
from django.db import connection
from django.utils import timezone
from playwright.sync_api import expect
from review_page import column, do, downloaded, edit, shown

import baat
from baat.annotation.retraining import TrainingData
from baat.corpus import Layer, Tagset
from baat.corpus.held_out import MARK
from baat.formats.corpora.identifiers import documents
from baat.web import migrations
from baat.web.core.project import adjudication
from baat.web.models import Project, Sentence
from baat.web.parallel.core import catalogue

pytestmark = pytest.mark.usefixtures("contexts")
RAW = "\n\n".join(toy.corpus(20, seed=7).texts())
BEHIND = "The tagger is behind"


@pytest.fixture
def manager(person, baat_command):
    """Their downloads go to a scratch folder."""
    return person("manager")


@pytest.fixture
def bible(add, manager, run_jobs, gospel, bootstrapped, monkeypatch):
    """Its first tagger is the one that the tests share, with an abbreviation."""
    first = baat.Tagger.from_state(bootstrapped.state())
    first.tokeniser = replace(first.tokeniser, abbreviations=("Mk.",))
    monkeypatch.setattr(baat, "bootstrap", lambda **given: first)
    rows = add(replace(gospel, layers={}).select(range(30)), "bible")
    manager.post("bootstrap/")
    assert run_jobs() == []
    return rows[0].document


def fetch(who, path, name):
    response = who.get(path)
    assert response.status_code == 200
    Path(name).write_bytes(response.getvalue())
    return name


def tagger_of(who):
    return baat.load(fetch(who, "download/tagger/", "tagger.baat"))


def noisy(sentences):
    """Gold on which no tagger is perfect."""
    gold, rng = toy.corpus(sentences), random.Random(0)
    tags = [rng.choice(["NOUN", "VERB"]) if rng.random() < 0.3 else t for t in gold.tags.tolist()]
    return gold.with_layers(upos=Layer.of(tags))


def with_sample(add, gold):
    Project.objects.update(held_out_percent=30)
    return add(gold, "gold")


def behind(who):
    return who.api("api/tagger")["behind"]


def test_the_tagger_is_what_the_command_makes_from_the_downloads(
    project, bible, add, manager, run_jobs, baat_command
):
    fetch(manager, "download/tagger/", "first.baat")
    with_sample(add, noisy(60))
    add(RAW)
    project.lexicon.create(word="waaw", tag="SYM", kind="complete")
    assert behind(manager)
    assert run_jobs() == []
    baat_command(
        *("train", fetch(manager, "download/corpus/", "gold.conllu"), "-o", "own.baat"),
        *("--from", "first.baat", "--level", "feats"),
        *("--text", fetch(manager, "download/corpus/?scope=all", "all.conllu")),
        *("--lexicon", fetch(manager, "lexicon/download/", "lexicon.csv")),
        *("--tagset", fetch(manager, "tagset/file/", "tagset.toml")),
    )
    assert "Mk." in tagger_of(manager).tokeniser.abbreviations
    assert Path("tagger.baat").read_bytes() == Path("own.baat").read_bytes()


def test_a_lexicon_entry_counts_though_the_gold_lacks_its_tag(project, add, manager):
    project.lexicon.create(word="waaw", tag="INTJ", kind="complete")
    add(toy.corpus(30), "gold")
    assert tagger_of(manager).tag(["waaw"])[0].tags == ["INTJ"]


def test_a_removed_tagged_file_takes_its_tagger_and_accuracy_along(project, add, manager, run_jobs):
    rows = with_sample(add, toy.corpus(150))
    manager.post("progress/")
    assert run_jobs() == []
    assert "probably between" in (page := manager.get("progress/").text)
    assert "<svg" in page[page.index("How good") :]
    add(RAW)
    manager.post(f"texts/{rows[0].document_id}/remove/")
    assert behind(manager)
    assert not {"score", "points"} & manager.get("progress/").context.keys()
    assert run_jobs() == []
    assert not behind(manager)
    assert manager.get("download/tagger/").status_code == 404
    assert not any(any(column(sentence, "tag")) for sentence in shown(manager))


@pytest.mark.parametrize("gold", [False, True])
def test_a_tagger_does_not_outlive_its_bible(project, bible, add, manager, run_jobs, gold):
    add(toy.corpus(20), "gold") if gold else add(RAW)
    manager.post(f"texts/{bible.pk}/remove/")
    assert run_jobs() == []
    assert "An estimate" not in manager.get("").text
    if gold:
        assert tagger_of(manager).start is None
    else:
        assert manager.get("download/tagger/").status_code == 404
    manager.post(f"texts/{bible.pk}/put-back/")
    assert run_jobs() == []
    assert tagger_of(manager).glosses


def test_an_upgrade_finds_the_bible_of_an_earlier_tagger(project, bible):
    (file,) = Path(migrations.__file__).parent.glob("*_what_taggers_follow_from.py")
    project.taggers.update(sources={})
    upgrade = import_module(f"{migrations.__name__}.{file.stem}").name_the_bibles
    upgrade(apps, SimpleNamespace(connection=connection))
    assert project.first_tagger
    project.documents.update(removed=True)
    assert not project.first_tagger


def test_a_tagger_does_not_outlive_its_pairs(project, manager, run_jobs, bootstrapped, monkeypatch):
    monkeypatch.setattr(baat, "bootstrap", lambda **given: bootstrapped)
    english, own = (catalogue.language(project, code) for code in ("en", "xx"))
    rows = "".join(f"{pair[0]}\t{pair[1]}\n" for pair in toy.translated(30)[0])
    file = ContentFile(rows.encode(), "pairs.tsv")
    source = catalogue.add(project, manager.user, [file], language=english, target=own)
    run_jobs()
    manager.post(f"catalogue/languages/{own.pk}/tagger/")
    assert run_jobs() == []
    assert manager.api("api/tagger")["version"]
    manager.post(f"catalogue/{source.pk}/remove/")
    assert manager.get("download/tagger/").status_code == 404


def test_the_tagger_writes_the_tags_that_review_suggests(project, bible, manager, run_jobs):
    project.tagset = wolof = Tagset.built_in("wolof")
    project.save()
    assert behind(manager)
    early = [column(sentence, "tag") for sentence in shown(manager)]
    assert run_jobs() == []
    page, tagger = shown(manager), tagger_of(manager)
    tagged = tagger.tag([column(sentence, "form") for sentence in page])
    assert tagger.layers == ("xpos",)
    assert all(tag in wolof for tag in tagger.tags)
    assert [it.tags for it in tagged] == [column(sentence, "tag") for sentence in page] == early


def test_pages_say_that_the_tagger_is_behind_even_if_the_job_is_lost(
    project, add, manager, run_jobs
):
    add(toy.corpus(30), "gold")
    row, *_ = add(RAW)
    pages = "", "progress/", "search/", "download/"
    assert not any(BEHIND in manager.get(page).text for page in pages)
    edit(manager, row, kind="accept", tags=["X"] * row.size)
    project.jobs.all().delete()
    assert behind(manager)
    assert project.jobs.get().due > timezone.now()
    assert manager.get("download/tagger/")["Location"].endswith("/download/")
    assert project.jobs.get().due <= timezone.now()
    assert all(BEHIND in manager.get(page).text for page in pages)
    assert run_jobs() == []
    assert not any(BEHIND in manager.get(page).text for page in pages)
    assert "X" in tagger_of(manager).tags


def test_a_failed_training_leaves_the_tagger_behind(project, add, manager, run_jobs, monkeypatch):
    row, *_ = add(toy.corpus(30), "gold")
    edit(manager, row, kind="tag", word=0, tag="X")
    monkeypatch.setattr(TrainingData, "tagger", lambda data, start: 1 / 0)
    assert run_jobs()
    assert behind(manager)
    assert "last training failed" in manager.get("download/").text
    assert not project.jobs.filter(state="queued").exists()
    assert manager.get("download/tagger/?older=1").status_code == 200


def test_a_lost_file_is_made_again(project, add, manager, run_jobs):
    add(toy.corpus(30), "gold")
    project.tagger.path.unlink()
    assert behind(manager)
    assert run_jobs() == []
    assert tagger_of(manager).tags


def test_nothing_is_trained_when_nothing_that_matters_has_changed(project, add, manager, run_jobs):
    rows = with_sample(add, toy.corpus(40))
    raw = next(row for row in add(RAW) if not row.held_out)
    version = project.tagger
    edit(manager, raw, kind="tag", word=0, tag="X")
    edit(manager, next(row for row in rows if row.held_out), kind="tag", word=0, tag="X")
    assert not behind(manager)
    edit(manager, next(row for row in rows if not row.held_out), kind="tag", word=0, tag="X")
    manager.reverse("undo")
    assert run_jobs() == []
    assert (project.tagger, behind(manager)) == (version, False)
    assert project.tagger.sample_correct == version.sample_correct - 1


@pytest.mark.parametrize("tagset", ["upos", "own"])
def test_progress_gives_what_the_command_gives(
    project, add, manager, run_jobs, baat_command, tagset
):
    gold = noisy(200)
    if tagset == "own":  # The file keeps a column of UPOS, which a sentence reviewed here lacks.
        own = gold.tags.recode(tag.lower() for tag in gold.tags.values)
        gold = gold.with_layers(xpos=own)
        project.tagset = Tagset.infer(gold, "xpos")
        project.save()
    with_sample(add, gold)
    add(RAW)
    todo = next(it for it in shown(manager, "filter=todo") if not it["blind"])
    do(manager, todo, kind="accept", tags=column(todo, "tag"))
    manager.post("progress/")
    assert run_jobs() == []
    page = manager.get("progress/")
    fetch(manager, "download/tagger/", "tagger.baat")
    for query in "scope=gold", "scope=sample", "scope=sample&format=slash":
        file = fetch(manager, f"download/corpus/?{query}", "gold.txt")
        score = json.loads(baat_command("evaluate", "tagger.baat", file, "--json").stdout)
        figures = [100 * share for share in (score["accuracy"], *score["interval"])]
        assert list(page.context["score"].values()) == pytest.approx(figures)
        assert list(page.context["points"][-1][1:]) == pytest.approx(figures)
        assert f"{score['accuracy']:.1%}" in page.text
    file = fetch(manager, "download/corpus/", "gold.conllu")
    baat_command("train", file, "--level", project.tagset.layer, "-o", "again.baat")
    assert baat.load("again.baat").tags == baat.load("tagger.baat").tags
    assert "out of date" not in page.text
    edit(manager, project.sentences.first(), kind="tag", word=0, tag=project.tagset.resolve("adp"))
    assert "curve is out of date" in manager.get("progress/").text


def test_downloads_mark_the_sample_or_leave_it_out(project, add, manager):
    rows = with_sample(add, toy.corpus(40))
    held = sum(row.held_out for row in rows)
    for scope in "gold", "all", "sample", "mixed":
        assert downloaded(manager, f"scope={scope}").count(MARK) == held > 0
    assert MARK not in downloaded(manager, "scope=training")
    counts = {"gold": 40 - held, "training": 40 - held, "sample": held, "mixed": 40}
    for scope, count in counts.items():
        assert len(downloaded(manager, f"format=slash&scope={scope}").splitlines()) == count
    assert "training.pos" in manager.get("download/corpus/?format=slash")["Content-Disposition"]
    assert len(downloaded(manager, "format=tokens").splitlines()) == 40


def test_a_marked_file_keeps_its_sample(project, add, manager):
    rows = with_sample(add, replace(toy.corpus(20), comments=[MARK] * 3 + [""] * 17))
    assert [row.held_out for row in rows] == [True] * 3 + [False] * 17
    assert downloaded(manager).count(MARK) == 3


def test_overview_and_progress_say_how_much_of_the_sample_is_enough(add, manager):
    with_sample(add, toy.corpus(30))
    for page in "", "progress/":
        assert "of the 200 needed" in manager.get(page).text


def double_batch(manager, *people):
    form = {"name": "One", "way": "double", "order": "next", "words": 100, "suggestions": "on"}
    manager.post("batches/new/", form | {"annotators": [who.user.pk for who in people]})
    return manager.project.batches.get()


def test_a_blind_annotator_gets_nothing_that_learned_the_hidden_tags(
    project, add, manager, person, run_jobs
):
    add(toy.corpus(30), "gold")
    answered, other = add("Waaw ɓaoon.\n\nŊaka ɓaoon.")
    answered.words[0] |= {"tag": "INTJ", "asked": True, "source": "chosen"}
    Sentence.objects.filter(pk=answered.pk).update(words=answered.words, **answered.derive())
    assert behind(manager)
    assert run_jobs() == []
    awa = person("annotator", "awa")
    batch = double_batch(manager, awa, person("annotator", "bob"))
    hidden, suggested = shown(awa, f"batch={batch.pk}")
    assert not any(column(hidden, "tag") + column(hidden, "likely"))
    assert suggested["id"] == other.pk
    assert all(column(suggested, "tag"))
    for query in "", "?older=1":
        assert awa.get(f"download/tagger/{query}").status_code == 302
    assert "once your blind batch" in awa.get("download/").text
    assert "INTJ" in tagger_of(manager).tags
    manager.post(f"batches/{batch.pk}/close/")
    assert awa.get("download/tagger/").status_code == 200


def test_agreement_tells_the_repeats_of_a_sentence_apart(add, manager, person):
    first, second = add("Dem na\n\nDem na")
    people = [person("annotator", name) for name in ("awa", "bob", "coumba")]
    batch = double_batch(manager, *people)
    for who in people[:2]:
        edit(who, first, kind="accept", tags=["VERB", "AUX"])
    for who in people:
        edit(who, second, kind="accept", tags=["NOUN", "DET"])
    assert adjudication.agreement(batch).fleiss == 1


def test_the_download_page_waits_for_the_tagger(project, add, manager, visit, run_jobs):
    row, *_ = add(toy.corpus(30), "gold")
    edit(manager, row, kind="tag", word=0, tag="X")
    page = visit(manager, "download/")
    expect(page.get_by_text(BEHIND)).to_be_visible()
    assert run_jobs() == []
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the tagger").click()
    assert "X" in baat.load(download.value.path()).tags


def test_a_download_of_several_texts_names_each_of_them(person, add, tmp_path):
    manager = person("manager")
    add(toy.corpus(3), "gold", "tales.conllu")
    assert "newdoc" not in manager.get("download/corpus/").getvalue().decode()
    add("Xale/NOUN bi/DET dem/VERB ./PUNCT", "gold", "news.txt")
    corpus = baat.read(fetch(manager, "download/corpus/", tmp_path / "gold.conllu"))
    assert documents(corpus, "") == [*["tales.conllu"] * 3, "news.txt"]
