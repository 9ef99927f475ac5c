import conllu
import pytest
import toy

import baat
from baat.annotation import editing, suggestions
from baat.annotation.editing import EditableSentence
from baat.corpus import CONTINUED, Corpus, Tagset
from baat.errors import InputError
from baat.formats import render

TREE = """\
# newdoc id = d
# sent_id = a
# text = Il parle du chat.
# text_en = He speaks of the cat.
1\tIl\til\tPRON\t_\tPerson=3\t2\tnsubj\t2:nsubj\t_
2\tparle\tparler\tVERB\t_\t_\t0\troot\t0:root\t_
3\tdu\tde\tADP\t_\t_\t4\tcase\t4:case\tNote=x
4\tchat\tchat\tNOUN\t_\t_\t2\tobl\t2:obl|4.1:obj\tSpaceAfter=No
4.1\tvoit\t_\tVERB\t_\t_\t_\t_\t2:conj\t_
5\t.\t.\tPUNCT\t_\t_\t2\tpunct\t2:punct\t_

"""


@pytest.fixture
def draft(tmp_path):
    (tmp_path / "a.conllu").write_text(TREE, encoding="utf-8")
    return next(editing.from_corpus(baat.read(tmp_path / "a.conllu")))


def written(*drafts):
    return "".join(render(editing.to_corpus(drafts)))


def test_a_multiword_token_moves_the_syntax_and_merging_moves_it_back(draft):
    words = editing.split_word(draft.words, 2, ["de", "le"], multiword=True)
    (parsed,) = conllu.parse(written(draft._replace(words=words)))
    assert [(it["id"], it["form"], it["head"]) for it in parsed[2:]] == [
        ((3, "-", 4), "du", None),
        (3, "de", 5),
        (4, "le", None),
        (5, "chat", 2),
        ((5, ".", 1), "voit", None),
        (6, ".", 2),
    ]
    assert words[4]["deps"] == "2:obl|5.1:obj"
    assert EditableSentence(words).text == "Il parle du chat."
    assert written(draft._replace(words=editing.merge_words(words, 2))) == TREE == written(draft)


def test_splits_and_merges_never_change_the_text():
    words = [{"form": "e\u0301tait là", "tag": "VERB", "source": "chosen", "space": ""}]
    parts = editing.split_word(words, 0, ["é", "tait", "là"])
    assert EditableSentence(parts).text == EditableSentence(words).text
    assert [word.get("tag") for word in parts] == ["VERB", None, None]
    assert editing.merge_words(editing.merge_words(parts, 1), 0) == words


def test_a_part_of_a_token_can_be_split_again():
    words = editing.split_word([{"form": "damako"}], 0, ["dama", "ko"], multiword=True)
    words = editing.split_word(words, 0, ["da", "ma"])
    assert [word["token"] for word in words] == ["damako", CONTINUED, CONTINUED]
    with pytest.raises(InputError, match="inside a token"):
        editing.split_sentence(EditableSentence(words), 1, "-2")


@pytest.mark.parametrize("parts", [["du"], ["d", ""], ["de", "le"], ["d\t", "\0u"]])
def test_parts_that_make_no_sense(draft, parts):
    with pytest.raises(InputError):
        editing.split_word(draft.words, 2, parts)


def test_sentences_keep_ids_and_translations(draft):
    first, second = map(editing.with_text, editing.split_sentence(draft, 2, "-2"))
    one, two = conllu.parse(written(first, second))
    assert (one.metadata["text"], two.metadata["text"]) == ("Il parle", "du chat.")
    assert (one.metadata["sent_id"], two.metadata["sent_id"]) == ("a", "a-2")
    assert "newdoc id" not in two.metadata
    assert [word.get("head") for word in second.words] == ["2", None, None]
    merged = editing.with_text(editing.merge_sentences(first, second))
    assert merged.comments == f"{draft.comments}# merged_sent_id = a-2\n"
    assert merged.words[2] == draft.words[2]
    other = EditableSentence([{"form": "Oui"}], "# text_en = Yes.\n")
    assert editing.merge_sentences(draft, other).translation == "He speaks of the cat. Yes."


def test_completion_goes_a_subtag_at_a_time():
    tagset = Tagset.from_state(
        {
            "separator": ".",
            "tags": {"N": {"description": "noun", "takes": ["number", "case?"]}, "V": "verb"},
            "subtags": {"number": {"sg": "one", "pl": "many"}, "case": {"gen": "of"}},
        }
    )

    def offered(typed):
        return [(it.tag, it.complete) for it in suggestions.completions(tagset, typed)]

    assert offered("n") == [("N", False), ("N.sg", True), ("N.pl", True)]
    assert offered("N.p") == [("N.pl", True)]
    assert offered("N.pl") == [("N.pl", True), ("N.pl.gen", True)]
    assert offered("verb") == [("V", True)]


def test_suggestions_are_in_the_tagset_that_was_asked_for(toy_tagger):
    own = Tagset.from_state({"tags": {"Nom": {"upos": "NOUN"}, "Vb": {"upos": "VERB"}}})
    text = toy.corpus(5, seed=3)
    likely = suggestions.likely_tags(baat.train(start=toy_tagger, tagset=own), text)
    assert {tag for row in likely for tag, _ in row} == {"Nom", "Vb"}
    assert all(
        row[0][0] == "Vb"
        for row, tag in zip(likely, text.tags.tolist(), strict=True)
        if tag == "VERB"
    )


def test_script():
    assert suggestions.special_letters(Corpus.from_text("Ŋaay ẹ́ la")) == ["ŋ", "ẹ́"]
    assert suggestions.direction(Corpus.from_text("سلام عليكم 12 ok")) == "rtl"
