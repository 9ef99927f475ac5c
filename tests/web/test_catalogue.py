import io
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing

import docx
import pytest
from django.core.files.base import ContentFile

from baat.formats.bitexts import FORMATS, read_bitext
from baat.web.models import Project, Role
from baat.web.parallel.models import Segment, Source

PAIRS = [
    ("Il est parti.", "Dem na."),
    ("=1+1 <b>&", "Ñaar."),
    ("Elle mange du riz.", "Ceeb lay lekk."),
]
FULA = [("Elle mange du riz.", "O ñaama maaro."), ("Il est parti.", "O yahii.")]
EVERY = {"status": Source.Status.values, "licence": "CC0", "domain": ["news", "-"], "format": "tsv"}


def lines(pairs):
    return "".join(f"{source}\t{target}\n" for source, target in pairs)


@pytest.fixture
def manager(person):
    return person("manager")


@pytest.fixture
def upload(manager, run_jobs):
    def send(content, language="fr", name="file.txt", errors=(), **fields):
        file = ContentFile(content.encode() if isinstance(content, str) else content, name)
        form = {"language": language, "status": "done", "licence": "CC0", "tie": "on"}
        query = "?pairs=1" * ("target" in fields)
        assert manager.post(f"catalogue/add/{query}", form | fields | {"uploads": file}).url
        assert run_jobs() == list(errors)
        return Source.objects.last()

    return send


@pytest.fixture
def export(manager, tmp_path):
    def pairs(source="fr", target="wo", **options):
        domains = {it or "-" for it in Source.objects.values_list("domain", flat=True)}
        query = EVERY | {"source": source, "target": target, "domain": list(domains)} | options
        response = manager.get("export/", query)
        if not response.streaming:
            assert "No pair matches" in response.text
            return []
        file = tmp_path / f"pairs.{query['format']}"
        file.write_bytes(response.getvalue())
        if query["format"] == "docx":
            return [
                tuple(it.text for it in row.cells) for row in docx.Document(file).tables[0].rows[1:]
            ]
        return [pair[:2] for pair in read_bitext(file)]

    return pairs


def change(who, segment, kind="correct", status=200, **body):
    sent = {"kind": kind, "base": segment.text}
    return who.save(f"api/segments/{segment.pk}", sent | body, status)


def texts(source):
    return [it.text for it in source.sentences]


def test_a_word_file_is_read_as_sentences_and_only_once(upload, manager):
    word, file = docx.Document(), io.BytesIO()
    word.add_paragraph("Dem na. Ñëw na!")
    word.add_paragraph("Jërëjëf")
    word.save(file)
    source = upload(file.getvalue(), "WO", "léeb.docx", domain="tales")
    found = [(it.paragraph, it.text) for it in source.sentences]
    assert found == [(0, "Dem na."), (0, "Ñëw na!"), (1, "Jërëjëf")]
    assert (source.title, source.language.code, source.ocr) == ("léeb.docx", "wo", False)
    assert manager.get(f"catalogue/{source.pk}/original/").getvalue() == file.getvalue()
    twin = upload(file.getvalue(), "wo", errors=["The project already has this, as léeb.docx."])
    assert not twin.segments.exists()


def test_a_damaged_file_adds_nothing(upload, manager):
    message = "a.pdf: this is not what its name says, and may be damaged. Copy it again."
    assert not upload("Dem na.", name="a.pdf", errors=[message]).ready
    assert not Segment.objects.exists()
    assert not manager.project.changes.exists()
    page = manager.get("catalogue/").text
    assert "There are no documents yet" in page
    assert [job["error"] for job in manager.api("api/jobs")["jobs"]] == [message]


def test_an_upload_is_one_entry_of_the_history(upload, export, manager, project):
    upload(lines(PAIRS), target="wo")
    upload(lines(FULA), target="ff")
    assert [change.kind for change in project.changes.all()] == ["add_source"] * 2
    manager.reverse("undo", "catalogue")
    assert (export("wo", "ff"), export()) == ([], PAIRS)
    manager.reverse("redo", "catalogue")
    assert len(export("wo", "ff")) == 2


def test_an_upload_that_an_earlier_release_queued_is_read(manager, project, run_jobs):
    form = {"language": "wo", "status": "done", "uploads": ContentFile(b"Dem na.", "a.txt")}
    manager.post("catalogue/add/", form)
    project.jobs.update(arguments={"source": Source.objects.get().pk, "tie": False})
    assert run_jobs() == []
    assert "a.txt" in manager.get("catalogue/").text


def test_removing_from_a_second_page_is_no_error(upload, manager, project):
    source = upload("Dem na.", "wo")
    for path in f"catalogue/{source.pk}/", f"catalogue/languages/{source.language_id}/":
        for _page in range(2):
            assert manager.post(f"{path}remove/").url == manager.url("catalogue/")
    kinds = project.changes.order_by("pk").values_list("kind", flat=True)
    assert list(kinds) == ["add_source", "remove_source", "remove_language"]


def test_an_edit_to_a_removed_document_says_so(upload, manager):
    source = upload("Dem na.", "wo")
    (segment,) = source.sentences
    manager.post(f"catalogue/{source.pk}/remove/")
    assert "was removed" in change(manager, segment, status=404, text="Ñëw na.")["error"]


def test_a_form_about_a_removed_document_leads_to_the_overview(upload, manager):
    source = upload("Dem na.", "wo")
    page = manager.url(f"catalogue/{source.pk}/")
    manager.post(f"{page}remove/")
    answer = manager.post(f"{page}tag/?language={source.language_id}", headers={"Referer": page})
    assert answer.url == manager.url("")
    assert "This was removed" in manager.get(answer.url).text


def test_filters(upload, manager):
    upload("Dem na.", "wo", title="<i>Léeb", domain="tales", licence="")
    upload(lines(PAIRS), target="wo", title="Xibaar", domain="news", status="revise")
    Source.objects.filter(title="Xibaar").update(ocr=True)
    for query, expected in [
        ("language=wo", ["Léeb", "Xibaar"]),
        ("language=fr", ["Xibaar"]),
        ("licence=-", ["Léeb"]),
        ("q=LÉEB", ["Léeb"]),
        ("ocr=on&status=revise", ["Xibaar"]),
        ("domain=tales&status=revise", []),
    ]:
        page = manager.get(f"catalogue/?{query}").text
        assert [it for it in ("Léeb", "Xibaar") if it in page] == expected, query
        assert "<i>" not in page


def test_french_into_wolof_and_fula_gives_wolof_fula(upload, export, manager):
    upload(lines(PAIRS), target="wo")
    fula = upload(lines(FULA), target="ff")
    expected = [("Dem na.", "O yahii."), ("Ceeb lay lekk.", "O ñaama maaro.")]
    assert export("wo", "ff") == expected
    page = manager.get(f"sentences/?lacking={fula.target_id}").text
    assert "Ñaar." in page
    assert "Dem na." not in page
    assert "Elle mange" in manager.get("sentences/?q=ÑAAMA").text

    manager.post(f"catalogue/{Source.objects.first().pk}/remove/")
    assert (export("wo", "ff"), export("fr", "ff")) == ([], FULA)
    manager.reverse("undo", "catalogue")
    assert export("wo", "ff") == expected


def test_two_files_keep_their_sides(upload, export):
    second = ContentFile(b"Dem na.\n\n", "a.txt")
    upload("Il est parti.\nSeul.\n", name="z.txt", target="wo", second=second)
    assert export() == PAIRS[:1]


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_reads_back(upload, export, format):
    upload(lines(PAIRS), target="wo")
    assert export(format=format) == PAIRS


def test_export_filters_and_an_unknown_licence_on_either_side(upload, export, manager, contexts):
    upload(lines(PAIRS), target="wo", domain="news")
    upload(lines(FULA), target="ff", licence="", status="revise")
    assert manager.get("export/").context["form"].initial["licence"] == ["CC0"]
    assert export("wo", "ff") == export("ff", "wo") == []
    assert len(export("ff", "wo", licence=["CC0", "-"], domain="news")) == 2
    assert export("ff", "wo", licence=["CC0", "-"], status="done") == []
    assert export(domain="-") == []
    query = EVERY | {"source": "wo", "target": "ff", "licence": ["CC0", "-"]}
    assert "not-to-share" in manager.get("export/", query)["Content-Disposition"]
    assert manager.get("api/parallel/selected", query).json() == {"pairs": 2}


def test_splits_share_no_sentence(upload, manager):
    pairs = [(f"Phrase {n // 2}{'.!'[n % 2]}", f"Kàddu {n}.") for n in range(200)]
    upload(lines(pairs), target="wo", domain="news")
    query = EVERY | {
        "source": "fr",
        "target": "wo",
        "split": 10,
        "format": "jsonl",
        "domain": "news",
    }
    package = zipfile.ZipFile(io.BytesIO(manager.get("export/", query).getvalue()))
    assert package.namelist() == ["train.jsonl", "dev.jsonl", "test.jsonl"]
    parts = [package.read(name).decode().splitlines() for name in package.namelist()]
    assert all(parts)
    assert sum(map(len, parts)) == 200
    assert sum(len({line.split('"')[5][:-1] for line in part}) for part in parts) == 100


def test_statistics(upload, manager, contexts):
    source = upload(lines(PAIRS), target="wo", domain="<i>news")
    upload("Dem na.", "wo")
    page = manager.get("statistics/")
    assert page.context["rows"] == [("<i>news", [(3, 9), (3, 6)]), ("No domain", [(0, 0), (1, 2)])]
    assert "<i>" not in page.text
    query = f"source={source.language_id}&target={source.target_id}"
    assert manager.api(f"api/parallel/pairs?{query}") == {"pairs": 3}


def test_either_language_goes_on_to_tagging(upload, manager, project, run_jobs):
    source = upload(lines(PAIRS), target="wo")
    manager.post(f"catalogue/{source.pk}/tag/?language={source.target_id}")
    assert run_jobs() == []
    assert [it.words[0]["form"] for it in project.sentences] == ["Dem", "Ñaar", "Ceeb"]


def test_another_project_is_out_of_reach(upload, person):
    source, who = upload("Dem na."), person("outsider")
    who.project = Project.objects.create(name="Other")
    who.project.memberships.create(user=who.user, role=Role.MANAGER)
    for page in "", "original/", "describe/":
        assert who.get(f"catalogue/{source.pk}/{page}").status_code == 404
    for query in "", f"source={source.pk}", "q=Dem":
        assert "Dem na" not in who.get(f"sentences/?{query}").text
    change(who, source.sentences[0], status=404, text="Mine.")


OLDER = """
import sys
from baat.web.workspace import Workspace
workspace = Workspace(sys.argv[1])
workspace.open()
from django.core.files.base import ContentFile
from django.core.management import call_command
from baat.web import server
from baat.web.core.changes import history
from baat.web.core.project import documents
from baat.web.models import Project, User
if sys.argv[2] == "upgrade":
    server.migrate(workspace)
    sys.exit(Project.objects.get().sources.count())
for app in "web", "sessions":
    call_command("migrate", app, verbosity=0)
project, user = Project.objects.create(name="Wolof"), User.objects.create(username="awa")
documents.read_in(documents.add(project, "text", [ContentFile(b"Dem na.", "a.txt")]))
row = project.sentences.get()
words = [word | {"tag": "X"} for word in row.words]
history.apply(project, user, lambda it: it.save(row, words=words), screen="review", kind="tag")
"""


def test_a_workspace_from_before_the_parallel_corpus_loses_nothing(tmp_path):
    def tables(step):
        subprocess.run([sys.executable, "-c", OLDER, tmp_path, step], check=True)
        with closing(sqlite3.connect(tmp_path / "baat.sqlite3")) as database:
            names = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
            return {it: set(database.execute(f"SELECT * FROM {it}")) for (it,) in list(names)}

    before, after = tables("make"), tables("upgrade")
    assert before["web_revision"]
    assert "parallel_segment" in after.keys() - before.keys()
    assert all(rows == after[name] for name, rows in before.items() if name.startswith("web_"))
    assert list((tmp_path / "backups").iterdir())
