"""What FLEx makes of baat's files, by a model of the rules of its importer."""

from dataclasses import dataclass, field
from pathlib import Path

import pytest
from formats.test_interlinear import item, morph, saved, scratch, shown  # noqa: F401
from lxml import etree

import baat
from baat.errors import InputError
from baat.formats import read_gold
from baat.formats.interlinear import TaggedCopy
from baat.storage import InputFile

GUESS = ' analysisStatus="guess"'
STATISTICAL = ' analysisStatus="guessByStatisticalAnalysis"'


def flextext(*sentences):
    phrases = "".join(
        f"<phrase><words>{''.join(f'<word>{word}</word>' for word in words)}</words></phrase>"
        for words in sentences
    )
    return f"<document><interlinear-text><phrases>{phrases}</phrases></interlinear-text></document>"


def glossed(form):
    return item("txt", form) + item("gls", "meaning", "en")


def analysed(form, category, status=""):
    return item("txt", form) + f"<morphemes{status}>{morph(form, category)}</morphemes>"


STORY = flextext(
    [glossed("Xale") + item("pos", "n", "en"), glossed("bi"), item("punct", ".")],
    [item("txt", "dem"), analysed("kër gi", ""), item("txt", "dem")],
)


@dataclass
class Project:
    """A FLEx project in which the words are new, after one text was imported."""

    categories: set = field(default_factory=lambda: {"n"})
    analyses: list = field(default_factory=list)
    """The form and category of each analysis that has a category."""
    exported: str = ""

    def __call__(self, text):
        root = etree.fromstring(text)
        for word in root.iter("word"):
            glosses, morphemes = word.findall("item[@type='gls']"), word.find("morphemes")
            # Only an approved gloss makes an analysis, and guessed morphemes take it away again.
            approved = any(it.get("analysisStatus") in (None, "humanApproved") for it in glosses)
            if morphemes is not None and morphemes.get("analysisStatus") == "guess":
                approved = False
            for category in word.findall("item[@type='pos']"):
                category.attrib.pop("analysisStatus", None)  # It is never looked at.
                if approved:
                    self.categories.add(category.text)
                    self.analyses.append((word.findtext("item[@type='txt']"), category.text))
                else:
                    word.remove(category)
        self.exported = etree.tostring(root, encoding="unicode")  # Notes are kept as they are.
        return self


def tagged_copy(text, tag, **options):
    copy = TaggedCopy(InputFile.of("story.flextext", text.encode()), "flextext")
    words = copy.corpus.forms.tolist()
    copy.fill(baat.Corpus.from_sentences([words], [[tag] * len(words)]), **options)
    return copy.render()


def test_the_model_approves_a_category_that_is_marked_as_a_guess():
    project = Project()(flextext([glossed("bi") + item("pos", "DET", "en", STATISTICAL)]))
    assert (project.analyses, project.categories) == ([("bi", "DET")], {"n", "DET"})


def test_guesses_make_no_analysis_and_no_category():
    project = Project()(tagged_copy(STORY, "X"))
    assert (project.analyses, project.categories) == ([("Xale", "n")], {"n"})


@pytest.mark.parametrize("through_flex", [False, True])
def test_guesses_come_back_but_not_as_gold(through_flex):
    copy = tagged_copy(STORY, "X")
    path = saved("back.flextext", Project()(copy).exported if through_flex else copy.decode())
    assert shown(baat.read(path)) == "Xale/n bi/X ./PUNCT | dem/X kër gi/X dem/X"
    baat.convert(path, output="back.conllu")
    for file in path, "back.conllu":
        assert shown(read_gold(file)) == "Xale/n bi ./PUNCT | dem kër gi dem"
    assert baat.train(baat.read(path), method="baseline").tags == ["PUNCT", "n"]


def test_a_text_with_only_guesses_is_refused():
    path = saved("story", flextext([analysed("bi", "det", GUESS)]))
    with pytest.raises(InputError, match="only a program's guess"):
        read_gold(path)


def test_a_guess_yields_to_what_a_person_did_in_flex():
    text = tagged_copy(STORY, "X").decode().replace(">dem<", ">ñëw<", 1)
    text = text.replace(glossed("bi"), glossed("bi") + item("pos", "det", "en"))
    assert shown(baat.read(saved("back", text))) == "Xale/n bi/det ./PUNCT | ñëw kër gi/X dem/X"
    assert shown(read_gold("back")) == "Xale/n bi/det ./PUNCT | ñëw kër gi dem"


def test_guesses_that_stand_as_categories_move_to_the_note():
    old = flextext([glossed("bi") + item("pos", "DET", "en", STATISTICAL)])
    copy = tagged_copy(old, "DET")
    assert not Project()(copy).analyses
    assert shown(baat.read(saved("copy", copy.decode()))) == "bi/DET"


def test_corrections_become_categories_and_the_user_is_told_what_flex_will_do(caplog):
    copy = tagged_copy(tagged_copy(STORY, "X").decode(), "det", corrected=True)
    assert Project()(copy).analyses == [("Xale", "n"), ("bi", "det")]
    assert "any that it lacks: det." in caplog.text
    assert "FLEx may not import: 3." in caplog.text
    assert b"Guessed by baat" not in copy
    Path("copy").write_bytes(copy)
    assert len(read_gold("copy")) == 2


@pytest.mark.parametrize(
    "word",
    [
        analysed("bi", "det", GUESS) + item("pos", "det", "en"),
        analysed("bi", "det", ' analysisStatus="guessByHumanApproved"'),
        item("txt", "bi") + item("gls", "the", "en", GUESS) + item("pos", "det", "en"),
    ],
)
def test_the_guesses_of_flex_are_not_gold(word):
    path = saved("story", flextext([analysed("xar", "n")], [word]))
    assert shown(read_gold(path)) == "xar/n | bi"
