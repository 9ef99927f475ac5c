from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
import toy

import baat
from baat.corpus import Corpus, offsets_of
from baat.corpus.verses import BOOK, CHAPTER, parse
from baat.projection import SourcePack, aligning, project
from baat.projection.gloss_building import PIVOTS
from baat.projection.glosses import glosses_from, link_with_pivots
from baat.projection.verse_translations import verse_translations
from baat.storage import container

PACK = SourcePack.load()
VOTERS = ["eng", "fra", "spa"]
OTHERS = [source.name for source in PACK.sources if source.name not in VOTERS]


@pytest.fixture(scope="module")
def mark():
    """The real English of Mark."""
    text = PACK.glosses["eng"].text
    return text.select(text.verses[:, 0] // BOOK == parse("MRK 1:1")[0] // BOOK)


@pytest.fixture(scope="module")
def bible(mark):
    """Mark with each word spelled backwards, so that its right gloss is known."""
    backwards = (form[::-1].lower() for form in mark.forms.values)
    return replace(mark, forms=mark.forms.recode(backwards).compact(), layers={})


def test_the_text_in_the_pack_is_in_the_public_domain():
    licences = {Path(credit["file"]): credit["licence"] for credit in PACK.credits}
    assert {name: licences[Path(f"sources/bibles/{name}.tsv.gz")] for name in PACK.glosses} == {
        "eng": "Public Domain",
        "fra": "Public Domain",
    }


def test_the_pack_knows_lemmas():
    english, french = (bible.vocabulary.lemmas for bible in PACK.glosses.values())
    assert [english.get(word) for word in ("fell", "things", "treasurer")] == [
        "fall",
        "thing",
        None,
    ]
    assert [french.get(word) for word in ("vint", "portes", "voir")] == ["venir", "porte", None]


def test_a_bootstrap_glosses_with_the_links_of_its_votes(bible):
    with patch.object(aligning, "align", wraps=aligning.align) as align:
        glosses = project(bible, exclude=OTHERS).glosses
    assert align.call_count == len(VOTERS)
    first = [glosses[name][word].split(", ")[0] for name in glosses for word in ("esuoh", "retep")]
    assert first == ["house", "Peter", "maison", "Pierre"]


def test_a_tagger_and_a_dictionary_agree_on_the_first_gloss(bible):
    stored = project(bible, exclude=set(OTHERS) - set(PIVOTS)).glosses["fra"]
    linked = link_with_pivots(bible, PACK, ["fra"], 1)["fra"]
    drafted = glosses_from([linked], PACK.glosses["fra"].vocabulary)
    assert len(stored) > 500
    assert all(gloss.split(", ")[0] == drafted[word][0].text for word, gloss in stored.items())


def test_a_pack_of_an_earlier_release_still_glosses(bible, tmp_path):
    """Such a pack has only the set of words in each verse, and may have another English Bible."""
    source = replace(next(s for s in PACK.sources if s.name == "spa"), name="eng")
    sizes = np.ones(len(source.verses), np.uint8)
    index = {"words": ["casa"], "sizes": sizes, "ids": 0 * sizes}
    state = {"credits": [], "sources": [source.state()], "glosses": {"eng": index}, "taggers": {}}
    container.save(tmp_path / "old", "source pack", state)
    SourcePack.load(tmp_path / "old").save(tmp_path / "saved again")
    for name in "old", "saved again":
        projection = project(bible, pack=tmp_path / name)
        assert projection.sources == list(projection.glosses) == ["eng"]
        assert projection.glosses["eng"]["esuoh"].startswith("house")


def test_guessed_glosses_reach_a_lexicon_only_if_people_rename_their_column(bible, tmp_path):
    path = tmp_path / "voted.tsv"
    project(bible, exclude=OTHERS).write_dictionary(path)
    text = path.read_text("utf-8")
    assert text.startswith("word\ttag\tshare\tcount\tguessed gloss (en)\tguessed gloss (fr)\n")
    assert not any(baat.read_lexicon(path).glosses.values())
    path.write_text(text.replace("guessed gloss (fr)", "gloss (fr)"), "utf-8")
    assert dict(baat.read_lexicon(path).glosses["esuoh", "NOUN"]).keys() == {"fr"}


def test_each_verse_gets_its_english_and_french(bible, mark):
    translations = verse_translations(bible)
    assert translations["eng"] == mark.texts()
    assert translations["fra"][0].startswith("Commencement de l'Evangile")


def test_shifted_verses_get_the_translation_of_their_text(bible, mark):
    shifted = replace(bible, verses=bible.verses + (bible.verses % BOOK // CHAPTER == 6))
    assert verse_translations(shifted)["eng"] == mark.texts()


@pytest.mark.parametrize("is_declared", [True, False])
def test_a_bridge_gets_the_translation_of_both_verses(bible, mark, is_declared):
    verses = np.delete(bible.verses, 4, axis=0)
    verses[3, 1] += is_declared
    bridged = Corpus(bible.forms, np.delete(bible.offsets, 4), verses=verses)
    texts = mark.texts()
    assert verse_translations(bridged)["eng"][2:5] == [texts[2], " ".join(texts[3:5]), texts[5]]


def test_other_texts_get_no_translation(bible):
    old = replace(bible, verses=bible.verses % BOOK + BOOK)
    both = verse_translations(Corpus.concatenate([old, bible]))["fra"]
    assert list(map(bool, both)) == [False] * len(old) + [True] * len(bible)
    assert verse_translations(old) == verse_translations(toy.corpus(5)) == {}


def test_text_under_the_wrong_numbers_gets_no_translation(bible):
    lengths = np.random.default_rng(0).permutation(bible.lengths)
    shuffled = replace(bible, offsets=offsets_of(lengths))
    assert verse_translations(shuffled) == {}


def test_the_sources_of_glosses_and_the_best_others_are_aligned_with_care(bible):
    with patch.object(aligning, "align", wraps=aligning.align) as align:
        project(bible.select(range(30)), threads=1)
    efforts = [call.kwargs["effort"] for call in align.call_args_list]
    by_name = dict(zip((source.name for source in PACK.sources), efforts, strict=True))
    careful = {name for name, effort in by_name.items() if effort == "quick"}
    assert careful == {"eng", "fra", *PIVOTS, "rus", "lav", "nld", "swe"}
