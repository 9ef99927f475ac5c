"""Tables of pairs whose headers name their languages."""

import pytest

from baat.errors import InputError
from baat.formats.bitexts import read_bitext


def read(tmp_path, header, languages):
    file = tmp_path / "pairs.csv"
    file.write_text(f"{header}\nThe first one.;The second one.\n", encoding="utf-8")
    return read_bitext(file, languages=languages)


@pytest.mark.parametrize(
    ("header", "languages", "first"),
    [
        ("Français;Wolof", ("fr", "wo"), "first"),
        ("Français;Wolof", ("wo", "fr"), "second"),
        ("FRANCAIS;wolof", ("fra", "wol"), "first"),
        ("Peul;Anglais", ("en", "ff-Adlm"), "second"),
        ("Wolof;Pulaar", ("ff", "wo"), "second"),
        ("Haoussa;Yoruba", ("ha", "yo"), "first"),
        ("Sunulakk;Français", ("fr", "qaa"), "second"),
        ("Avant;Traduction", ("fr", "wo"), "first"),
    ],
)
def test_a_name_in_the_header_stands_for_its_code(tmp_path, header, languages, first):
    pairs = read(tmp_path, header, languages)
    assert (list(pairs.source), pairs.languages) == ([f"The {first} one."], languages)


def test_another_known_language_is_not_taken_for_the_wanted_one(tmp_path):
    with pytest.raises(InputError, match="'wo' is not in here"):
        read(tmp_path, "Français;Bambara", ("fr", "wo"))


@pytest.mark.parametrize(
    ("first_row", "body", "is_header"),
    [
        ("Wolof\tPulaar", "Dem na.\tO yahii.", True),
        ("Ewe\tAkan", "Eyi afi ma.\tƆkɔ hɔ.", True),
        ("Yes\tOui", "He left.\tIl est parti.", False),
        ("No\tNon", "He left.\tIl est parti.", False),
        ("Waaw\tEey", "Dem na.\tO yahii.", False),
        ("Wolof\tWolof", "Dem na.\tO yahii.", False),
        ("Male\tBench", "Góor\tToogu", False),
    ],
)
def test_two_languages_above_sentences_are_a_header(tmp_path, first_row, body, is_header):
    file = tmp_path / "pairs.tsv"
    file.write_text(f"{first_row}\n{body}\n", encoding="utf-8")
    pairs = read_bitext(file)
    assert len(pairs) == (1 if is_header else 2)
    assert all(pairs.languages) == is_header
