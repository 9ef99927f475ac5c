"""A neural translator as a release wrote it. Never write this file again."""

from pathlib import Path

import pytest

from baat import translation


def test_a_neural_translator_translates_as_it_did():
    pytest.importorskip("torch", reason="needs the extra 'neural'")
    translator = translation.load(Path(__file__).with_name("format1-neural-translator.baat"))
    found = translator.translate(["grand homme voit lion.", "noir cheval mord chat."])
    assert found == ["góor mag gis gaynde.", "fas ñuul màtt muus."]
