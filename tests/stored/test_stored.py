"""Models as released versions wrote them, from the toy language. Never write these files again."""

import json
from pathlib import Path

import pytest

import baat

HERE = Path(__file__).parent
EXPECTED = json.loads((HERE / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", EXPECTED)
def test_a_released_model_tags_as_it_did(name):
    tagged = baat.load(HERE / name).tag(
        "Ŋɛ́ka la ɓaoon la , ci 12 Muɗa-bi l’akay .", confidence=True
    )
    assert tagged[0].tags == EXPECTED[name]["tags"]
    assert tagged.confidence.tolist() == pytest.approx(EXPECTED[name]["confidence"], abs=0.002)
