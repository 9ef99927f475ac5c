from collections import Counter

import pytest

from baat.collection.duplicates import duplicate_key
from baat.collection.licences import is_shareable
from baat.collection.partition import partition

ROWS = [(pivot, duplicate_key(f"{side} {pivot}")) for pivot in range(5000) for side in ("fr", "wo")]


def test_shares_are_near_what_was_asked():
    sizes = Counter(partition(ROWS, 10).values())
    assert sizes.total() == 5000
    assert 430 < sizes["dev"] < 570
    assert 430 < sizes["test"] < 570


def test_duplicates_stay_together_even_through_another_language():
    chained = [(pivot, duplicate_key(f"Link {pivot // 2}!")) for pivot in range(5000)]
    chained += [
        (pivot, duplicate_key(f"other {pivot // 4}"))
        for pivot in range(5000)
        if pivot % 4 in (1, 2)
    ]
    parts = partition(ROWS + chained, 30)
    assert all(parts[pivot] == parts[pivot - pivot % 4] for pivot in range(5000))
    assert len(set(parts.values())) == 3


def test_a_part_does_not_depend_on_the_rest_of_the_corpus():
    assert partition(ROWS[:1000][::-1], 10).items() <= partition(ROWS, 10).items()
    assert partition([], 10) == {}


@pytest.mark.parametrize("licence", ["CC BY 4.0", "cc-by-nc-sa-3.0", "CC0", " Domaine public"])
def test_shareable_licences(licence):
    assert is_shareable(licence)


@pytest.mark.parametrize("licence", ["", "unknown", "CC BY-ND 4.0", "CC BY?", "not public domain"])
def test_other_licences(licence):
    assert not is_shareable(licence)
