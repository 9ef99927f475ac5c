import numpy as np
import pytest

from baat.alignment.verses import mean_lengths, repair
from baat.corpus.verses import CHAPTER, label, pair, parse, reference

VERSES = np.array([reference(40, c, v) for c in range(1, 21) for v in range(1, 31)])
MEANS = np.random.default_rng(0).gamma(5, 4.5, len(VERSES)) + 3


def ranges(*labels):
    return np.array([parse(text) for text in labels], np.int32).reshape(-1, 2)


def at(chapter, verse):
    return (chapter - 1) * 30 + verse - 1


@pytest.fixture
def lengths():
    noise = np.random.default_rng(1).normal(0, 0.25, len(VERSES))
    return np.round((0.8 * np.sqrt(MEANS) + noise) ** 2).astype(int)


def test_pair_chains_bridges_on_both_sides():
    a = ranges("MAT 1:1-2", "MAT 1:3", "MAT 1:4", "MAT 1:5")
    b = ranges("MAT 1:1", "MAT 1:2-3", "MAT 1:5", "MAT 1:6")
    assert [side.tolist() for side in pair(a, b)] == [[0, 0, -1, 1], [0, 0, 1, -1]]


def test_pair_takes_any_order_and_stops_at_the_end_of_a_book():
    a = np.array([[reference(40, 28, 20), reference(41, 1, 2)]])
    assert [side.tolist() for side in pair(a, ranges("MRK 1:1", "MAT 28:20"))] == [[0], [-1, 0]]


def test_pair_with_nothing():
    assert [side.tolist() for side in pair(ranges(), ranges("MAT 1:1"))] == [[], [-1]]
    assert [side.tolist() for side in pair(ranges(), ranges())] == [[], []]


def test_mean_lengths_skip_bridges_and_rare_verses():
    usual = (ranges("MAT 1:1", "MAT 1:2"), [4, 8])
    odd = (ranges("MAT 1:1-2", "MAT 1:99"), [50, 50])
    verses, means = mean_lengths([usual] * 5 + [odd])
    assert ([label(verse) for verse in verses], means.tolist()) == (["MAT 1:1", "MAT 1:2"], [4, 8])


def test_a_sound_bible_and_books_the_sources_lack_are_untouched(lengths):
    verses = np.r_[reference(1, 1, 1), VERSES]
    result = repair(verses, np.r_[9, lengths], VERSES, MEANS)
    assert (result.verses == verses[:, None]).all()
    assert not result.left_out.any()
    assert not result.report


def test_too_few_verses_to_judge_are_untouched():
    assert repair(VERSES[:3], [1, 90, 1], VERSES, MEANS).report == []
    assert repair(ranges(), [], VERSES, MEANS).verses.shape == (0, 2)


@pytest.mark.parametrize(("start", "shift"), [(1, 1), (1, 3), (12, 1), (12, 2)])
def test_offsets_are_undone(lengths, start, shift):
    verses = VERSES.copy()
    verses[at(5, start) : at(6, 1)] += shift
    result = repair(verses, lengths, VERSES, MEANS)
    assert (result.verses == VERSES[:, None]).all()
    assert list(map(str, result.report)) == [
        f"MAT 5: {start + shift}-{30 + shift} read as MAT 5:{start}-30"
    ]


@pytest.mark.parametrize("renumbered", [False, True])
def test_joined_verses_become_a_bridge(lengths, renumbered):
    verses, joined = VERSES.copy(), at(3, 10)
    lengths[joined] += lengths[joined + 1]
    verses[joined + 2 : at(4, 1)] -= renumbered
    result = repair(np.delete(verses, joined + 1), np.delete(lengths, joined + 1), VERSES, MEANS)
    assert label(*result.verses[joined]) == "MAT 3:10-11"
    assert (result.verses[:, 0] == np.delete(VERSES, joined + 1)).all()
    assert (result.bridges, len(result.report)) == (1, renumbered)


@pytest.mark.parametrize("omitted", [at(17, 21), int(MEANS.argmax())])
def test_an_omitted_verse_is_no_bridge(lengths, omitted):
    verses = np.delete(VERSES, omitted)
    result = repair(verses, np.delete(lengths, omitted), VERSES, MEANS)
    assert (result.verses == verses[:, None]).all()


def test_a_divided_verse_keeps_one_reference(lengths):
    cut = at(8, 5) + int(MEANS[at(8, 5) : at(8, 20)].argmax())
    lengths[cut] //= 2
    verses = np.insert(VERSES, at(9, 1), reference(40, 8, 31))
    result = repair(verses, np.insert(lengths, cut, lengths[cut]), VERSES, MEANS)
    assert (result.verses[:, 0] == np.insert(VERSES, cut, VERSES[cut])).all()


def test_a_moved_chapter_boundary(lengths):
    verses = VERSES.copy()
    verses[at(9, 1)] = reference(40, 8, 31)
    verses[at(9, 2) : at(10, 1)] -= 1
    result = repair(verses, lengths, VERSES, MEANS)
    assert (result.verses == VERSES[:, None]).all()
    assert [change.chapter for change in result.report] == ["MAT 8", "MAT 9"]


def test_mislabelled_chapters(lengths):
    verses = VERSES.copy()
    verses[at(2, 1) : at(3, 1)] += 9 * CHAPTER
    verses[at(11, 1) : at(12, 1)] -= 9 * CHAPTER
    verses[at(20, 1) :] += 30 * CHAPTER
    assert (repair(verses, lengths, VERSES, MEANS).verses == VERSES[:, None]).all()


def test_a_chapter_of_other_text_is_left_out(lengths):
    lengths[at(7, 1) : at(8, 1)] = np.random.default_rng(2).choice(lengths, 30)
    result = repair(VERSES, lengths, VERSES, MEANS)
    assert np.flatnonzero(result.left_out).tolist() == list(range(at(7, 1), at(8, 1)))
    assert [(change.chapter, change.left_out) for change in result.report] == [("MAT 7", True)]


@pytest.mark.parametrize("seed", range(20))
def test_nonsense_yields_well_formed_references(seed):
    random = np.random.default_rng(seed)
    wild = reference(40, random.integers(0, 25, 200), random.integers(0, 45, 200))
    verses = np.column_stack([wild, wild + random.choice([0, 0, 0, 2, 60], 200)])
    result = repair(verses, random.integers(0, 60, 200), VERSES, MEANS)
    assert (result.verses[:, 0] <= result.verses[:, 1]).all()
    assert np.isin(result.verses[~result.left_out], VERSES).all()
