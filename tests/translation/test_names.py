import pytest

pytest.importorskip("torch", reason="needs the neural extra")
pytest.importorskip("sentencepiece", reason="needs the neural extra")

from baat.translation.neural.names import Names

NAMES = Names.learn(
    ["Il voit Dieu.", "Il voit Awa.", "Elle voit Dakar."],
    ["Gis na Yàlla.", "Gis na Awa.", "Gis na Dakar."],
)


@pytest.mark.parametrize(
    ("source", "translation", "expected"),
    [
        ("Il voit Moussa.", "Gis na Mousa.", "Gis na Moussa."),
        ("Il voit Moussa.", "Gis na.", "Gis na Moussa."),
        ("Il voit Awa Ndiaye ici.", "Awa la gis fii.", "Awa Ndiaye la gis fii."),
        ("Il voit Moussa et Moussa.", "Gis na Mousa.", "Gis na Moussa."),
        ("Moussa voit.", "Mousa gis na.", "Moussa gis na."),
        ("Il voit Moussa.", "Gis na uMoussa.", "Gis na uMoussa."),
        ("Il voit Dieu.", "Gis na Yàlla.", "Gis na Yàlla."),
        ("Il voit. Cependant il voit.", "Gis na.", "Gis na."),
    ],
)
def test_missing_names_are_put_back(source, translation, expected):
    assert NAMES.restore_names(source, translation) == expected


def test_names_are_not_copied_into_a_language_that_respells_them():
    names = Names.learn(["He sees Anna.", "He sees Bat."], ["Тэр Аннаг харав.", "Тэр Батыг харав."])
    assert names.restore_names("He sees Dorj.", "Тэр Доржийг харав.") == "Тэр Доржийг харав."
