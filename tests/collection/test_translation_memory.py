from baat.translation.memory import TranslationMemory, differences, fuzzy_match_score

PAIRS = [
    ("L'enfant est parti.", "Xale bi dem na."),
    ("L'enfant mange du riz.", "Xale bi ceeb lay lekk."),
    ("Le riz est cher.", "Ceeb dafa seer."),
    ("La femme est partie.", "Jigéen ji dem na."),
]


def test_the_closest_sentence_comes_first_however_it_is_typed():
    memory = TranslationMemory(*zip(*PAIRS, strict=True))
    assert memory.candidates("L’ENFANT mange du poisson")[0] == 1
    assert memory.candidates("Inconnu !") == TranslationMemory([], []).candidates("riz") == []


def test_glosses_need_more_than_one_sighting():
    memory = TranslationMemory(*zip(*PAIRS, strict=True))
    assert memory.glosses("Du riz, du poisson") == {"riz": "ceeb"}


def test_likeness_and_differences_keep_marks_within_words():
    assert (
        fuzzy_match_score("ọ̀rọ̀ kan", "Ọ̀rọ̀ kan.") == 1 > fuzzy_match_score("ọ̀rọ̀ kan", "ọrọ kan") > 0
    )
    assert differences("ọ̀rọ̀", "Ọ̀rọ̀ méjì") == [("Ọ̀rọ̀", False), (" ", False), ("méjì", True)]
