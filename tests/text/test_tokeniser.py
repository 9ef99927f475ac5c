import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from baat.corpus import Corpus
from baat.errors import InputError
from baat.text import Tokeniser, mixed_script_words


def words(text, **settings):
    return Corpus.from_lines([text], Tokeniser(**settings))[0].words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("o\u0323\u0300ro\u0323\u0300, o\u0329ba.", "o\u0323\u0300ro\u0323\u0300|,|o\u0329ba|."),
        ("ky'ebyenjigiriza ky’ebyo ʻokina aꞌ", "ky'ebyenjigiriza|ky’ebyo|ʻokina|aꞌ"),
        ("well-known a--b - c", "well-known|a|--|b|-|c"),
        ("(3.5%, 1,000; 12:30 1/2/2024).", "(|3.5|%|,|1,000|;|12:30|1/2/2024|)|."),
        ("and/or", "and|/|or"),
        ("(https://a.org/x_(y)?q=1). a.b@c.sn,", "(|https://a.org/x_(y)?q=1|)|.|a.b@c.sn|,"),
        ("@awa #ŋ seneweb.com.", "@awa|#ŋ|seneweb.com|."),
        ("J. U.S.A. e.g. Ph.D. Dr. ዓ.ም. end.", "J.|U.S.A.|e.g.|Ph.D.|Dr.|ዓ.ም.|end|."),
        ("wait... what?!", "wait|...|what|?!"),
        ("ሰላም፡ነው። እሺ፣", "ሰላም|ነው|።|እሺ|፣"),
        ("राम आया।", "राम|आया|।"),
        ("\u200fمی\u200cروم، نعم؟", "می\u200cروم|،|نعم|؟"),
        ('צה"ל "כן"', 'צה"ל|"|כן|"'),
        ("ߒߞߏ߫߸ ߊ߬", "ߒߞߏ߫|߸|ߊ߬"),
        ("ᠮᠣᠩᠭᠣᠯ\u202fᠤᠨ ᠬᠠᠷ\u180eᠠ ᠠ\u180bᠨ", "ᠮᠣᠩᠭᠣᠯ\u202fᠤᠨ|ᠬᠠᠷ\u180eᠠ|ᠠ\u180bᠨ"),
        ("Oui\u202f! Non\u00a0? a\u202fb", "Oui|!|Non|?|a|b"),
        ("ǃXóõ ma˥˩ kɛ꞉", "ǃXóõ|ma˥˩|kɛ꞉"),
        ("ខ្ញុំ\u200bទៅ", "ខ្ញុំ|ទៅ"),
        ("ok👍🏾", "ok|👍🏾"),
        ("'yan sanda da ’Yan ng' tzij’.", "'yan|sanda|da|’Yan|ng'|tzij’|."),
        ("he said 'go home' and ‘stay’", "he|said|'|go|home|'|and|‘|stay|’"),
        ("anati, ‘Pitani", "anati|,|‘|Pitani"),
        ("‘go,’ 'a'", "‘|go|,|’|'|a|'"),
        ("’yan'uwa' x", "’yan'uwa'|x"),
    ],
)
def test_words(text, expected):
    assert words(text) == expected.split("|")


@pytest.mark.parametrize(
    ("joint", "expected"),
    [("whole", "l'ami"), ("left", "l' ami"), ("right", "l 'ami"), ("apart", "l ' ami")],
)
def test_conventions(joint, expected):
    assert words("l'ami", apostrophe=joint) == expected.split()
    assert words("l-ami", hyphen=joint) == expected.replace("'", "-").split()


def test_listed_words_stay_whole_in_any_case_and_unicode_form():
    found = words("Prof. e\u0301d. 'Yan profs. 'Yanzu", abbreviations=("prof", "éd.", "'yan"))
    assert found == ["Prof.", "e\u0301d.", "'Yan", "profs", ".", "'", "Yanzu"]


def test_pretokenized_words_are_left_alone():
    assert words(" a, 'b\t1\u00a0000 ", pretokenized=True) == ["a,", "'b", "1\u00a0000"]


def test_settings_round_trip_as_json():
    tokeniser = Tokeniser(abbreviations=("b.", "a."), apostrophe="left")
    assert Tokeniser.from_state(json.loads(json.dumps(tokeniser.state()))) == tokeniser
    with pytest.raises(ValueError, match="must be one of"):
        Tokeniser(hyphen="sideways")


@given(st.text(" \n\t\r\u00a0\u202f\u200b\u0301'’‘\".-aB1ᠠ፡") | st.text(), st.booleans())
def test_text_is_never_altered(text, pretokenized):
    corpus = Corpus.from_text(f"x{text}", Tokeniser(pretokenized))
    pairs = zip(corpus.forms.tolist(), corpus.layer("space").tolist(), strict=True)
    assert "".join(form + space for form, space in pairs) == f"x{text}"
    assert all(form and form == form.strip() for form in corpus.forms.values)


@pytest.mark.parametrize(
    "text",
    ["我们今天去北京，明天回到上海看朋友。", "วันนี้อากาศดีมากเราจะไปเที่ยวทะเล กับครอบครัวของเราทุกคน"],
)
def test_text_without_word_separators_is_refused(text):
    with pytest.raises(InputError, match="no spaces between its words"):
        Corpus.from_text(text).check_word_separators()


@pytest.mark.parametrize(
    "text", ["Dem na ca 中华人民共和国 daaw.", "我们 今天 去 北京", "ខ្ញុំ ទៅ ផ្សារ"]
)
def test_separated_words_pass(text):
    Corpus.from_text(text).check_word_separators()


def test_mixed_script_words():
    vocabulary = ["bεn", "kכ", "bɛn", "λόγος", "Wi-Fi-тэй", "iPhoneを", "мaма"]
    assert mixed_script_words(vocabulary) == ["bεn", "kכ", "мaма"]
