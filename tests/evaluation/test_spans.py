import json

import numpy as np
import pytest

from baat.corpus import Corpus, Layer
from baat.corpus.tagsets.bio import all_span_tags, are_bio, are_span_tags, find_spans
from baat.evaluation.score import score


def tagged(text):
    """Sentences of tags, with ``|`` between them. ``_`` is a word without a tag."""
    tags = [sentence.split() for sentence in text.split("|")]
    layer = Layer.of(tag.strip("_") for sentence in tags for tag in sentence)
    return Corpus.from_sentences(tags).with_layers(ner=layer)


def scored(gold, found):
    gold = tagged(gold)
    return score(gold, tagged(found), ("ner",), np.ones(gold.size, bool))


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("B-PER I-PER O B-LOC", {("PER", 0, 1), ("LOC", 3, 3)}),
        ("B-PER B-PER I-PER", {("PER", 0, 0), ("PER", 1, 2)}),
        ("O I-PER I-PER I-LOC", {("PER", 1, 2), ("LOC", 3, 3)}),
        ("B-PER | I-PER", {("PER", 0, 0), ("PER", 1, 1)}),
        ("S-A B-A I-A E-A I-A", {("A", 0, 0), ("A", 1, 3), ("A", 4, 4)}),
        ("B-A L-A U-A U-A", {("A", 0, 1), ("A", 2, 2), ("A", 3, 3)}),
        ("B-WORK-OF-ART NOUN I-WORK-OF-ART", {("WORK-OF-ART", 0, 0), ("WORK-OF-ART", 2, 2)}),
        ("O", set()),
    ],
)
def test_spans_are_found_as_conlleval_finds_them(tags, expected):
    corpus = tagged(tags)
    assert find_spans(corpus.layer("ner"), corpus.sentence_ids) == expected


def test_a_span_needs_its_type_and_both_ends():
    result = scored(
        "B-PER I-PER O B-LOC | B-PER O B-LOC I-LOC O",
        "B-PER I-PER O B-ORG | B-PER O B-LOC O     B-PER",
    )
    spans = json.loads(result.to_json())["spans"]
    assert spans["total"] == {
        "gold": 4,
        "found": 5,
        "correct": 2,
        "precision": 2 / 5,
        "recall": 1 / 2,
        "f1": 4 / 9,
    }
    assert {name: figures["f1"] for name, figures in spans["types"].items()} == {
        "LOC": 0,
        "PER": 4 / 5,
        "ORG": 0,
    }
    assert "Span F1 44.44% on 4 spans (precision 40.00%, recall 50.00%)" in str(result)
    assert result.to_pandas()["type"].tolist() == ["all spans", "LOC", "PER", "ORG"]


def test_a_span_among_words_without_gold_is_not_counted():
    assert scored("B-PER O | _ _", "B-PER O | B-LOC O").spans.total.found == 1


@pytest.mark.parametrize("tags", ["NOUN VERB", "B-PER NOUN", "O O"])
def test_other_tags_have_no_spans(tags):
    result = scored(tags, tags)
    assert result.spans is None
    assert "spans" not in json.loads(result.to_json())


@pytest.mark.parametrize(
    ("tags", "is_scored", "is_guessed", "is_bio"),
    [
        (["B-PER", "I-PER", "O"], True, True, True),
        (["B-WORK OF ART", "O"], True, True, True),
        (["B-PER", "I-PER"], True, False, True),
        (["S-PER", "O"], True, True, False),
        (["O"], True, False, False),
        (["B-", "O"], False, False, False),
        (["B-PER", "NOUN", "O"], False, False, False),
    ],
)
def test_scoring_reading_and_tagging_agree_on_span_tags(tags, is_scored, is_guessed, is_bio):
    assert (all_span_tags(tags), are_span_tags(tags), are_bio(tags)) == (
        is_scored,
        is_guessed,
        is_bio,
    )
