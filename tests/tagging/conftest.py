import pytest

import baat
from baat.tagging.neural import Plan, tagger


@pytest.fixture(scope="module")
def trained():
    """Trains by any method. In a module that asks for this, the networks are tiny."""

    def train(gold, method, **options):
        if method == "neural":
            pytest.importorskip("torch", reason="training needs the extra 'neural'")
        return baat.train(gold, method=method, **options)

    with pytest.MonkeyPatch.context() as patch:
        tiny = Plan(networks=1, size=16, steps=(50, 50), raw_steps=60, rate=0.03, enough_words=1000)
        patch.setattr(tagger, "DEFAULT_PLAN", tiny)
        yield train
