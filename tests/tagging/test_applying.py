from pathlib import Path

import pytest
from samples import SAMPLES

import baat

TEXT = "Muka bi guoon la. Muka guoon."


@pytest.fixture(autouse=True)
def files(baat_command, toy_tagger):
    toy_tagger.save("my.baat")
    Path("my story").write_text(TEXT, "utf-8")


def test_a_path_a_text_and_a_corpus_get_the_same_tags(toy_tagger):
    expected = toy_tagger.tag(TEXT).tags.tolist()
    for text in TEXT, "my story", Path("my story"), baat.read("my story"):
        assert baat.tag("my.baat", text).tags.tolist() == expected
    assert baat.tag(toy_tagger, " ".join([TEXT] * 500)).tags.tolist() == expected * 500


@pytest.mark.parametrize("name", ["story.txt", "my story.txt", "texts"])
def test_a_mistyped_name_is_not_tagged_as_a_text(name):
    with pytest.raises(baat.InputError, match="cannot be read"):
        baat.tag("my.baat", name)


def test_the_command_never_takes_a_name_for_a_text(baat_command):
    assert "cannot be read" in baat_command("tag", "my.baat", "muka guoon", status=1).stderr


@pytest.mark.parametrize("name", ["story.eaf", "story.flextext"])
def test_a_copy_is_the_same_from_python_and_the_command(baat_command, name):
    Path(name).write_bytes(SAMPLES[name].data)
    assert baat.tag("my.baat", name, output=f"tagged-{name}") is None
    printed = baat_command("tag", "my.baat", name, "--to", Path(name).suffix[1:]).stdout_bytes
    assert Path(f"tagged-{name}").read_bytes() == printed != SAMPLES[name].data


def test_the_lexicon_and_the_reading_options_are_used():
    Path("words.tsv").write_text("word\ttag\nbi.\tADP\n", "utf-8")
    tagged = baat.tag(
        "my.baat",
        "muka bi. guoon",
        lexicon="words.tsv",
        strict=True,
        pretokenized=True,
        confidence=True,
    )
    assert (tagged[0].words[1], tagged[0].tags[1]) == ("bi.", "ADP")
    assert len(tagged.confidence) == 3


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"output": "a.csv", "confidence": True}, "only CoNLL-U"),
        ({"to": "slash"}, "goes with `output=`"),
        ({"output": "a.eaf"}, "Give its path"),
    ],
)
def test_an_output_that_cannot_hold_the_result_is_refused(settings, cause):
    with pytest.raises(baat.InputError, match=cause):
        baat.tag("my.baat", TEXT, **settings)
    assert not list(Path().glob("a.*"))
