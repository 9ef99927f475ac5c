"""What the commands about bootstraps and sources do, from Python."""

import json
from dataclasses import replace

import pytest

import baat
from baat.projection import SourcePack

ALL_BUT_TWO = [source.name for source in SourcePack.load().sources[2:]]


def test_a_bootstrap_gives_its_summary_tagged_bible_and_dictionary(gospel, tmp_path):
    bible, projections = replace(gospel.select(range(60)), layers={}), []
    baat.bootstrap(
        bible,
        exclude=ALL_BUT_TWO,
        tagged=tmp_path / "tagged.conllu",
        dictionary=tmp_path / "words.tsv",
        on_projection=projections.append,
    )
    (projection,) = projections
    assert json.loads(projection.to_json())["words"] == bible.size
    assert str(projection).startswith(f"Learned from 60 verses ({bible.size:,} words) and 2 source")
    assert baat.read(tmp_path / "tagged.conllu").tags.tolist() == projection.tagged().tags.tolist()
    assert "# predicted = upos" in (tmp_path / "tagged.conllu").read_text(encoding="utf-8")
    lines = (tmp_path / "words.tsv").read_text("utf-8").splitlines()
    assert len(lines) == 1 + len(projection.dictionary())

    many_changes = replace(projection, changes=[f"change {number}" for number in range(10)])
    assert str(many_changes).endswith("  change 7\n  and 2 more: to_json() lists all")


def test_the_list_of_sources_has_a_row_for_each_language_or_credit():
    pack = SourcePack.load()
    assert [row[0] for row in baat.list_sources().report().rows[1:]] == [
        source.name for source in pack.sources
    ]
    credits = baat.list_sources(credits=True)
    assert len(credits.report().rows) == 1 + len(pack.credits)
    assert pack.credits[0]["repository"] in str(credits)


def test_a_source_tagger_that_is_missing_names_those_that_exist():
    with pytest.raises(baat.InputError, match="Choose from: eng, fra"):
        baat.source_tagger("wol")
