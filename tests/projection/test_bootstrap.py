from dataclasses import replace

import numpy as np
import pytest
import toy

import baat
from baat.alignment import Side
from baat.corpus import Corpus
from baat.corpus.verses import BOOK, CHAPTER
from baat.projection import SourcePack, project
from baat.projection.matching import parallel_passages
from baat.projection.pack import SHIPPED

FEW = [source.name for source in SourcePack.load().sources[3:]]


@pytest.fixture(scope="module")
def bible(gospel):
    return replace(gospel, layers={})


def test_one_gospel_gives_a_tagger_that_works_on_another(bootstrapped):
    luke = toy.gospel(start="LUK 1:1")
    assert toy.accuracy(bootstrapped.tag(luke), luke) > 0.65


def test_words_without_letters_are_settled_by_rule(bootstrapped):
    assert bootstrapped.tag(["2027", "३", "%", "«", "።"])[0].tags == [
        *("NUM", "NUM", "SYM", "PUNCT", "PUNCT")
    ]


def test_a_bible_all_in_capitals_is_not_all_names(bible, gospel):
    capitals = replace(bible, forms=bible.forms.recode(map(str.upper, bible.forms.values)))
    assert toy.accuracy(project(capitals, exclude=FEW).tagged(), gospel) > 0.5


def test_sources_with_different_tagsets_cannot_vote_together(bible, toy_tagger):
    own = baat.train(Corpus.from_sentences([["a", "b"]], [["NOUN", "COP"]]))
    with pytest.raises(baat.InputError, match="different tagsets"):
        project(bible, sources=[(bible, toy_tagger), (bible, own)])


def test_any_number_of_threads_gives_the_same_file(bible, tmp_path):
    for threads in 1, 3:
        baat.bootstrap(bible, exclude=FEW, threads=threads).save(tmp_path / str(threads))
    assert (tmp_path / "1").read_bytes() == (tmp_path / "3").read_bytes()


def test_a_shifted_chapter_is_repaired_and_reported(bible):
    shifted = bible.verses + (bible.verses % BOOK // CHAPTER == 6)
    found, clean = (project(replace(bible, verses=v), exclude=FEW) for v in (shifted, bible.verses))
    assert any(change.startswith("MRK 6") for change in found.changes)
    assert not clean.changes
    np.testing.assert_array_equal(found.bible.verses, clean.bible.verses)


def test_the_old_testament_is_only_raw_text(bible):
    old = replace(bible, verses=bible.verses % BOOK + BOOK)
    projection = project(Corpus.concatenate([old, bible]), exclude=FEW)
    assert (projection.bible.size, projection.rest.size) == (bible.size, bible.size)
    with pytest.raises(baat.InputError, match="no New Testament book"):
        project(old)


def test_an_own_source_brings_its_own_tagset(bible, gospel):
    def renamed(corpus):
        tags = corpus.tags.recode(f"x{tag.lower()}" for tag in corpus.tags.values)
        return replace(corpus, layers={"xpos": tags})

    french = renamed(toy.gospel("fra"))
    tagger = baat.bootstrap(bible, sources=[(french, baat.train(french))])
    assert tagger.provenance["sources"] == ["toy"]
    assert toy.accuracy(tagger.tag(bible), renamed(gospel), "xpos") > 0.6


@pytest.mark.parametrize(
    ("options", "message"),
    [({"exclude": ["xyz"]}, "no source 'xyz'"), ({"pack": None}, "no source")],
)
def test_impossible_choices_of_sources_are_refused(bible, options, message):
    with pytest.raises(baat.InputError, match=message):
        project(bible, **options)


def test_bridges_are_merged_on_both_sides():
    def side(*lines):
        return Side.of(Corpus.from_sentences([line.split() for line in lines]))

    theirs = np.array([[1, 2], [3, 3], [4, 4], [6, 6]]) + 41_001_000
    ours = np.array([[1, 1], [2, 2], [3, 4], [5, 5]]) + 41_001_000
    source, target, taken = parallel_passages(
        side("a b", "c", "d", "f"), theirs, side("A", "B", "C D", "E"), ours
    )
    assert (source.offsets.tolist(), target.offsets.tolist()) == ([0, 2, 4, 4], [0, 2, 4, 5])
    assert taken.tolist() == [0, 1, 2, 3]


def test_the_shipped_pack_is_small_and_credits_every_source():
    pack = SourcePack.load()
    credited = " ".join(credit["file"] for credit in pack.credits)
    assert len(pack.sources) >= 20
    assert SHIPPED.stat().st_size < 12_000_000
    for source in pack.sources:
        assert f"bibles/{source.name}." in credited
        assert f"treebanks/{source.name}." in credited


def test_a_pack_built_by_the_command_can_bootstrap(baat_command, tmp_path, bible, gospel):
    for part in "bibles", "treebanks":
        (tmp_path / "in" / part).mkdir(parents=True)
    for name in "fra", "spa":
        source = toy.gospel(name)
        baat.write(source, f"in/bibles/{name}.tsv", "tsv")
        baat.write(source, f"in/treebanks/{name}.conllu")
    baat_command("sources", "build", "in", "-o", "pack.baat")
    assert "spa" in baat_command("sources", "list", "--pack", "pack.baat").stdout
    tagger = baat.bootstrap(bible, pack="pack.baat")
    assert toy.accuracy(tagger.tag(bible), gospel) > 0.6
    assert list(tagger.glosses) == ["fra"]
    own_words = set(toy.gospel("fra").forms.values)
    assert {gloss.split(", ")[0].lower() for gloss in tagger.glosses["fra"].values()} <= own_words


def test_the_dictionary_sums_a_words_votes(bible):
    projection = project(bible, exclude=FEW)
    word, tag, share, count = projection.dictionary()[5]
    places = np.array(projection.bible.forms.tolist()) == word
    votes = projection.probabilities[places, list(projection.tags).index(tag)]
    assert (count, share) == (places.sum(), pytest.approx(votes.mean(), abs=0.006))
