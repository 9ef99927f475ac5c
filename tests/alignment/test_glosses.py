import numpy as np
import pytest
from scipy import sparse

from baat.alignment.glosses import Vocabulary, glosses_of
from baat.corpus import Layer


def glosses(links, frequencies=None, **vocabulary):
    """The glosses of one word that has these links. A gloss occurs 10 times unless it is listed."""
    counts = dict.fromkeys(links, 10) | (frequencies or {})
    translation = Layer.of(word for word, count in counts.items() for _ in range(count))
    matrix = sparse.csr_array(np.array([[links[word] for word in translation.values]], float))
    return glosses_of(["kër"], translation, matrix, Vocabulary(**vocabulary)).get("kër", [])


@pytest.mark.parametrize(
    ("links", "options", "expected"),
    [
        ({"home": 4, "house": 6, "dog": 0.5}, {}, ["house", "home"]),
        ({"the": 6, "house": 4}, {"frequencies": {"the": 5000}}, ["house"]),
        ({",": 9, "12": 9, "house": 1}, {}, ["house"]),
        ({",": 9}, {}, []),
        (
            {"wrath": 5, "anger": 4},
            {"everyday_counts": {"anger": 9, "wrath": 2}},
            ["anger", "wrath"],
        ),
        ({"ox": 4, "oxen": 4, "cow": 5}, {"lemmas": {"oxen": "ox"}}, ["ox", "cow"]),
        ({"ox": 1, "oxen": 19}, {"lemmas": {"oxen": "ox"}}, ["oxen"]),
        ({"peter": 9}, {"names": {"peter": "Peter"}}, ["Peter"]),
    ],
)
def test_glosses_are_ranked(links, options, expected):
    assert [gloss.text for gloss in glosses(links, **options)] == expected


def test_confidence_grows_with_the_links_and_falls_with_rivals():
    rare, contested, sure = (
        glosses(links)[0].confidence
        for links in ({"house": 1}, {"house": 9, "home": 4}, {"house": 9})
    )
    assert 0 < max(rare, contested) < sure < 1
