"""Downloading tagged text and sentence pairs as a data set."""

import io
import json
import zipfile

import toy
from parallel_corpus import Corpus

from baat.corpus import Tagset


def download(person, path, query=None, **fields):
    """The rows of each split and the data card, or the page if it shows an error."""
    form = {f"dataset-{name}": value for name, value in ({"name": "Toy"} | fields).items()}
    response = person.get(path, (query or {}) | form)
    if not response.streaming:
        return None, response.text
    archive = zipfile.ZipFile(io.BytesIO(response.getvalue()))
    splits = {
        name.removeprefix("data/").removesuffix(".jsonl"): list(
            map(json.loads, archive.read(name).splitlines())
        )
        for name in archive.namelist()
        if name.startswith("data/")
    }
    return splits, archive.read("README.md").decode()


def test_gold_is_published_from_the_ticked_texts_with_the_sample_as_test(project, person, add):
    project.held_out_percent = 30
    project.save()
    gold = add(toy.corpus(30), "gold", "news.conllu")
    add(toy.corpus(5, seed=3), "gold", "private.conllu")
    add("Xale bi dem na.")
    viewer, path = person("viewer"), "download/dataset/"
    assert " checked" not in viewer.get(path).text.replace("have checked", "")
    assert download(viewer, path, licence="CC0")[0] is None
    assert download(viewer, path, documents=gold[0].document_id)[0] is None

    splits, card = download(
        viewer, path, documents=gold[0].document_id, licence="CC0", language="Wolof", credits="Awa"
    )
    assert sum(map(len, splits.values())) == 30
    held_out = [[word["tag"] for word in row.words] for row in gold if row.held_out]
    assert [row["upos"] for row in splits["test"]] == held_out
    assert all(part in card for part in ("Wolof (wo)", "- Awa", "has not stated"))


def test_a_projects_own_tagset_is_published_with_its_gold(project, person, add):
    project.tagset = Tagset.built_in("wolof")
    project.save()
    (sentence,) = add("xale/NC bi/ARTD dem/VVBP\n", "gold", "news.pos")
    fields = {"documents": sentence.document_id, "licence": "CC0"}
    splits, card = download(person("viewer"), "download/dataset/", **fields)
    assert [row["upos"] for rows in splits.values() for row in rows] == [["NOUN", "DET", "VERB"]]
    assert f"| NC | {project.tagset.explain('NC')} |" in card


def test_an_imported_output_of_a_tagger_needs_the_tick(person, add, toy_tagger):
    (sentence, *_) = add(toy_tagger.tag(toy.corpus(3).untagged()), "gold", "tagged.conllu")
    fields = {"documents": sentence.document_id, "licence": "CC0"}
    viewer = person("viewer")
    assert "tick that box" in download(viewer, "download/dataset/", **fields)[1]
    assert download(viewer, "download/dataset/", reviewed="on", **fields)[0]


def test_pairs_follow_the_catalogue(person, run_jobs):
    corpus = Corpus(person("manager"), run_jobs)
    corpus.pairs_file("fr", "wo", *toy.pairs(20), licence="CC BY-SA 4.0", translator="Awa Diop")
    corpus.pairs_file("fr", "wo", ("Un secret.", "Sekkere la."), licence="", title="Letters")
    aligned = "source\ttarget\tconfidence\nPeut-être oui.\tXëy na waaw.\t0.61\n"
    corpus.upload(aligned, "?pairs=1", "aligned.tsv", language="fr", target="wo")
    french, wolof = corpus.document("fr", "Il part."), corpus.document("wo", "Dem na.")
    corpus.align(french, wolof, (1, 1))  # Nobody confirms this link.

    def pairs(*licences, **fields):
        query = {"source": "fr", "target": "wo", "format": "tsv", "status": "done", "domain": "-"}
        query["licence"] = ["CC0", "CC BY-SA 4.0", *licences]
        splits, page = download(corpus.manager, "export/dataset/", query, **fields)
        return splits and sum(map(len, splits.values())), page

    count, card = pairs()
    assert count == 20
    assert all(part in card for part in ('"cc-by-sa-4.0"', "Awa Diop", "guess: 1."))
    assert pairs(reviewed="on")[0] == 21
    assert "is unknown: Letters" in pairs("-")[1]
    assert "does not allow" in pairs("-", licence="CC0")[1]
    assert pairs("-", licence="CC BY-SA 4.0")[0] == 21
