"""What is paired follows from the links that hold now."""

import pytest
from parallel_corpus import Corpus

from baat.web.parallel.models import Segment
from baat.web.parallel.screens.alignments import aligning

ENGLISH = ["He left.", "He ran.", "She eats.", "They sleep."]
FRENCH = ["Il est parti en courant.", "Elle mange.", "Ils dorment."]
WOLOF = ["Daw na dem.", "Mungi lekk.", "Ñungi nelaw."]
FRENCH_WOLOF = list(zip(FRENCH, WOLOF, strict=True))


@pytest.fixture
def corpus(person, run_jobs):
    return Corpus(person("manager"), run_jobs)


@pytest.fixture
def tale(corpus):
    """Its two alignments, both confirmed. The first English pair is 2:1."""
    english, french = corpus.document("en", *ENGLISH), corpus.document("fr", *FRENCH)
    first = corpus.align(english, french, (2, 1), (1, 1), (1, 1))
    second = corpus.align(french, corpus.document("wo", *WOLOF), (1, 1), (1, 1), (1, 1))
    corpus.confirm_all(first)
    corpus.confirm_all(second)
    return first, second


def test_pairs_follow_through_a_third_language_in_reading_order(corpus, tale):
    english = ["He left. He ran.", *ENGLISH[2:]]
    assert corpus.export("en", "wo") == list(zip(english, WOLOF, strict=True))
    assert corpus.export("wo", "en") == list(zip(WOLOF, english, strict=True))


def test_splitting_a_pair_leaves_the_other_alignment_whole(corpus, tale):
    corpus.edit(tale[0], "split")
    corpus.edit(tale[0], "confirm")
    assert corpus.export("fr", "wo") == FRENCH_WOLOF
    assert [pair[0] for pair in corpus.export("en", "wo")] == ["He left.", *ENGLISH[2:]]
    assert not Segment.objects.filter(joined=True).exists()
    for _ in range(2):
        corpus.manager.reverse("undo", aligning.screen_of(tale[0]))
    assert corpus.export("en", "wo")[0] == ("He left. He ran.", WOLOF[0])


def test_reopening_a_pair_leaves_the_other_alignment_whole(corpus, tale):
    corpus.edit(tale[0], "reopen", 1)
    assert corpus.export("fr", "wo") == FRENCH_WOLOF
    assert [pair[1] for pair in corpus.export("en", "wo")] == [WOLOF[0], WOLOF[2]]


def test_a_joined_text_follows_corrections(corpus, tale):
    corpus.correct(tale[0].source.sentences[1], "He hurried.")
    assert corpus.export("en", "fr")[0] == ("He left. He hurried.", FRENCH[0])
    corpus.manager.reverse("undo", "other")
    assert corpus.export("en", "fr")[0] == ("He left. He ran.", FRENCH[0])


def test_half_of_a_joined_side_is_not_paired_with_the_whole(corpus, tale):
    corpus.translate(tale[0].source.sentences[0], "ff", "O yahii.")
    assert corpus.export("en", "ff") == [("He left.", "O yahii.")]
    assert corpus.export("fr", "ff") == []


def test_two_translations_of_one_document_are_both_exported(corpus, tale):
    other = corpus.document("wo", "Dem na.", "Lekk na.", "Nelaw nañu.")
    corpus.edit(corpus.align(tale[1].source, other, (1, 1), (1, 1), (1, 1)), "confirm")
    assert corpus.export("fr", "wo") == [FRENCH_WOLOF[0], (FRENCH[0], "Dem na."), *FRENCH_WOLOF[1:]]


def test_a_translation_overwrites_no_documents_sentence(corpus, tale):
    corpus.translate(tale[1].source.sentences[1], "wo", "Lekk na.")
    corpus.edit(tale[1], "reopen", 1)
    assert corpus.export("fr", "wo")[1] == (FRENCH[1], "Lekk na.")
    assert [sentence.text for sentence in tale[1].target.sentences] == WOLOF


def test_missing_leaves_out_what_is_translated_within_a_joined_pair(corpus, tale):
    corpus.edit(tale[1], "reopen", 2)
    page = corpus.manager.get(f"sentences/?lacking={tale[1].target.language_id}").text
    assert [text for text in ENGLISH if text in page] == ["They sleep."]


def test_sentences_are_listed_once_in_reading_order_across_pages(corpus, contexts):
    french = [f"Phrase {number}." for number in range(60)]
    wolof = [f"Kàddu {number}." for number in range(60)]
    both = corpus.document("fr", *french), corpus.document("wo", *wolof)
    alignment = corpus.align(*both, *[(1, 1)] * 60)
    for op, index in ("confirm", 3), ("confirm", 40), ("reopen", 3):
        corpus.edit(alignment, op, index)
    listed, after = [], ""
    while after is not None:
        context = corpus.manager.get(f"sentences/?after={after}").context
        listed += [pivot[0][0].text for pivot in context["pivots"]]
        after = context["next"]
    assert listed == french + wolof[:40] + wolof[41:]


def test_a_pairs_file_keeps_its_own_sentences_and_licence(corpus):
    unlicensed = corpus.document("fr", *FRENCH, licence="")
    corpus.translate(unlicensed.sentences[0], "ff", "O doggii.")
    file = corpus.pairs_file("fr", "wo", *FRENCH_WOLOF, licence="CC BY 4.0")
    assert corpus.export("fr", "wo", licence="CC BY 4.0") == FRENCH_WOLOF
    assert corpus.export("fr", "wo", licence=["CC BY 4.0", "-"]) == FRENCH_WOLOF
    assert corpus.export("wo", "ff", licence=["CC BY 4.0", "-"]) == [(WOLOF[0], "O doggii.")]
    assert FRENCH[2] in corpus.manager.get(f"catalogue/{file.pk}/").text
    form = {"source": file.pk, "target": "en", "count": 9, "translator": corpus.manager.user.pk}
    assert corpus.manager.post("tasks/new/", form).url
    assert corpus.project.translation_tasks.get().items.count() == 3


def test_a_tie_holds_while_its_sentences_are_identical(corpus):
    first = corpus.pairs_file("fr", "wo", *FRENCH_WOLOF)
    second = corpus.pairs_file("fr", "ff", (FRENCH[1], "O ñaama."))
    corpus.correct(first.sentences[1], "Elle boit.")
    assert corpus.export("fr", "ff") == [(FRENCH[1], "O ñaama.")]
    assert corpus.export("wo", "ff") == []
    corpus.correct(second.sentences[0], "Elle boit.")
    assert corpus.export("wo", "ff") == [(WOLOF[1], "O ñaama.")]


def test_pairs_added_twice_are_exported_once_but_a_refrain_stays(corpus):
    song = [*FRENCH_WOLOF, FRENCH_WOLOF[0]]
    corpus.pairs_file("fr", "wo", *song)
    corpus.pairs_file("fr", "wo", *FRENCH_WOLOF, ("Il dort.", "Mungi nelaw."))
    assert corpus.export("fr", "wo") == [*song, ("Il dort.", "Mungi nelaw.")]
