"""The aligner on a made-up language pair whose links are known."""

from dataclasses import replace

import numpy as np
import pytest

from baat.alignment import Side, align
from baat.alignment.words import chunks
from baat.alignment.words.aligner import MIN_CONFIDENCE
from baat.corpus import Corpus


def side(sentences):
    return Side.of(Corpus.from_sentences(sentences))


def translation(lengths, seed=0):
    """Another script, neighbours swapped, one of three endings, and a particle with no source."""
    rng = np.random.default_rng(seed)
    english, other = (
        ["".join(rng.choice(list(letters), 5)) for _ in range(300)]
        for letters in ("abcdefghijklm", "ሀለሐመሠረሰሸቀበተቸነ")
    )
    frequencies = 1 / np.arange(3, 303)
    source, target, gold = [], [], set()
    for sentence, length in enumerate(lengths):
        ids = rng.choice(300, length, p=frequencies / frequencies.sum())
        order = [min(i ^ 1, length - 1) for i in range(length)]
        source.append([english[word] for word in ids])
        target.append(["ኘ", *(other[ids[i]] + rng.choice(list("አከወ")) for i in order)])
        gold |= {(sentence, f"{i}-{j + 1}") for j, i in enumerate(order)}
    return source, target, gold


def found(links):
    return {(s, link) for s, line in enumerate(links.final().pharaoh()) for link in line.split()}


def f1(links, gold):
    return 2 * len(links & gold) / (len(links) + len(gold))


LENGTHS = [*range(1, 16)] * 30


@pytest.mark.parametrize("effort", ["full", "quick"])
def test_finds_the_links_and_doubts_the_wrong_ones(effort):
    source, target, gold = translation(LENGTHS)
    links = align(side(source), side(target), effort=effort)
    assert f1(found(links), gold) > 0.95
    assert MIN_CONFIDENCE <= links.confidence.min() <= links.confidence.max() <= 1
    sure = found(links.final(0.9))
    assert len(sure) > len(gold) / 2
    assert len(sure - gold) < len(sure) / 100


def test_a_rough_alignment_finds_most_links():
    source, target, gold = translation(LENGTHS)
    assert f1(found(align(side(source), side(target), effort="rough")), gold) > 0.9


def test_a_source_of_anonymous_ids_is_enough():
    source, target, gold = translation(LENGTHS)
    known = side(source)
    anonymous = Side(known.words.astype(np.uint16), known.offsets.astype(np.uint32), known.heads)
    assert f1(found(align(anonymous, side(target), effort="quick")), gold) > 0.95


def test_threads_change_nothing(monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_TOKENS", 500)
    sides = [side(text) for text in translation(LENGTHS)[:2]]
    one, three = (align(*sides, threads=threads) for threads in (1, 3))
    assert np.array_equal(one.target, three.target)
    assert np.array_equal(one.confidence, three.confidence)


def test_untranslated_sentences_get_no_links_and_do_no_harm():
    source, target, gold = translation(LENGTHS * 6)
    source[len(LENGTHS) :] = [[]] * (5 * len(LENGTHS))
    target[3] = []
    gold = {(s, link) for s, link in gold if source[s] and target[s]}
    links = found(align(side(source), side(target)))
    assert all(source[s] and target[s] for s, _ in links)
    assert f1(links, gold) > 0.95


def test_a_very_long_sentence_is_aligned_under_its_own_positions():
    source, target, gold = translation([1100, *LENGTHS])
    links = found(align(side(source), side(target), effort="quick"))
    assert f1(*({link for s, link in each if s == 0} for each in (links, gold))) > 0.8


def test_names_seen_once_are_linked_by_their_spelling():
    source = side([["Zorobabel", "Nathanaël", "Timothy"]])
    target = side([["TIMOTE", "Sorobabel", "Natanayel"]])
    assert list(align(source, target).final().pharaoh()) == ["0-1 1-2 2-0"]
    assert list(align(replace(source, spellings=None), target).final().pharaoh()) == ["0-0 1-1 2-2"]


@pytest.mark.parametrize(
    ("source", "target", "lines"),
    [
        ([], [], []),
        ([[]], [[]], [""]),
        ([["a"], []], [[], ["b"]], ["", ""]),
        ([["ŋ"]], [["ɓ"]], ["0-0"]),
    ],
)
def test_next_to_no_text(source, target, lines):
    assert list(align(side(source), side(target)).final().pharaoh()) == lines


def test_ways_of_typing_a_word_are_one_type():
    words = side([["Ọ̀rọ̀", "o\u0323\u0300ro\u0323\u0300", "oro"]])
    assert words.words.tolist() == [0, 0, 1]
    assert words.heads.tolist() == [0, 0]


def test_arrays_that_do_not_fit_are_refused():
    good = side([["a", "b"], ["c"]])
    for change in (
        {"offsets": np.array([0, 2])},
        {"offsets": np.array([0, 4, 3])},
        {"words": np.array([0, 1, 3])},
        {"spellings": ["a"]},
    ):
        with pytest.raises(ValueError, match=r"offsets|heads"):
            replace(good, **change)
    with pytest.raises(ValueError, match="2 and 1 sentences"):
        align(good, side([["a"]]))
    with pytest.raises(ValueError, match="full, quick"):
        align(good, good, effort="slow")
