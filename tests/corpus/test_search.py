import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import baat
from baat.corpus import Corpus, Layer, Tagset
from baat.corpus.search import PatternError, quote, values
from baat.formats import tables
from baat.storage import InputFile

WOLOF = Tagset.built_in("wolof")
GOLD = "Lan_PW la_ICF gis_VVBP ?_$.\nKan_PW moo_ISUF gis_VVBP xale_NC bi_ARTD ._$.\n"


@pytest.fixture
def corpus():
    words = [["Ɔ̀rọ̀", "ba", "ŋa", "ba", "."], [], ["Ba", "tɛ́", "?"]]
    tags = [["NOUN", "DET", "ADJ", "VERB", "PUNCT"], [], ["VERB", "NOUN", "PUNCT"]]
    feats = ["Number=Plur|Number[psor]=Sing", *[""] * 5, "Number=Sing", ""]
    return Corpus.from_sentences(words, tags).with_layers(feats=Layer.of(feats))


def spans(matches):
    return list(zip(matches.starts.tolist(), matches.stops.tolist(), strict=True))


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("ba", [(1, 2), (3, 4), (5, 6)]),
        ('"Ba"', [(5, 6)]),
        ('"BA" %c', [(1, 2), (3, 4), (5, 6)]),
        ("« Ba » NOUN", [(5, 7)]),
        ("[word=“Ba”]", [(5, 6)]),
        ("[word='tɛ\u0301']", [(6, 7)]),
        ('"ORO|TE"%cd', [(0, 1), (6, 7)]),
        ('"Ɔ̀ro\u0300\u0323"', [(0, 1)]),
        (r'"\W"%c', [(4, 5), (7, 8)]),
        ('"?"%l', [(7, 8)]),
        (".", [(4, 5)]),
        ("NOUN DET", [(0, 2)]),
        ("N.* P.*", [(6, 8)]),
        ("PUNCT VERB", []),
        ("NO PUN", [(6, 8)]),
        ("<s> VERB", [(5, 6)]),
        ("[] [] </s>", [(3, 5), (6, 8)]),
        ("NOUN []{1,2} VERB", [(0, 4)]),
        ("NOUN (DET | ADJ)*", [(0, 3), (6, 7)]),
        ('[word="ba" & tag!="DET"]', [(3, 4)]),
        ('[!(word="ba"%c | upos="PUNCT|NOUN")]', [(2, 3)]),
        ('[number="Plur"]', [(0, 1)]),
        ('[Number[psor]="Sing"]', [(0, 1)]),
        ('[universal="\\."]', [(4, 5), (7, 8)]),
    ],
)
def test_patterns(corpus, pattern, expected):
    assert spans(baat.search(corpus, pattern)) == expected


def _patterns(parts):
    repeats = st.sampled_from(["?", "*", "+", "{2}", "{0,2}", "{2,}"])
    return st.one_of(
        st.tuples(parts, parts).map(" ".join),
        st.tuples(parts, parts).map(lambda it: f"({it[0]} | {it[1]})"),
        st.tuples(parts, repeats).map(lambda it: f"({it[0]}){it[1]}"),
    )


PATTERNS = st.recursive(st.sampled_from(["a", "b", "[]", "<s>", "</s>"]), _patterns, max_leaves=5)


@settings(max_examples=300)
@given(PATTERNS, PATTERNS, st.lists(st.text("abc", max_size=6), max_size=3))
def test_against_regular_expressions(left, right, sentences):
    def as_regex(pattern):
        return pattern.replace("[]", "[abc]").replace("</s>", ">").replace("<s>", "<")

    def stretches(pattern, text):
        test = re.compile(as_regex(pattern), re.VERBOSE).fullmatch
        places = range(len(text) + 1)
        return {(a, b) for a in places for b in places[a:] if test(text, a, b)}

    corpus, expected, marked = Corpus.from_sentences(map(list, sentences)), [], []
    for sentence, offset in zip(sentences, corpus.offsets.tolist(), strict=False):
        text = f"<{sentence}>"
        found = {(max(a - 1, 0), min(b - 1, len(sentence))) for a, b in stretches(left, text)}
        for a, b in sorted(found):
            if a < b and not any(c <= a and b <= d for c, d in found - {(a, b)}):
                expected.append((offset + a, offset + b))
        ends, starts = {b for _, b in stretches(left, text)}, {a for a, _ in stretches(right, text)}
        marked += [offset + n for n in range(len(sentence)) if n + 1 in ends and n + 2 in starts]
    assert spans(baat.search(corpus, left)) == expected
    assert baat.search(corpus, f"{left} @[] {right}").words.tolist() == marked


def test_all_sixty_four_slots_work():
    corpus = Corpus.from_sentences([["a"] * 65, ["a"] * 63])
    assert spans(baat.search(corpus, "a{64}")) == [(0, 64), (1, 65)]
    assert baat.search(corpus, "a{63} @a").words.tolist() == [63, 64]
    assert baat.search(corpus, "a{64}").words.tolist() == list(range(65))


@pytest.mark.parametrize(
    ("pattern", "column", "advice"),
    [
        ("", 0, "is missing"),
        ("ba ?? ", 4, r'write "\?"'),
        ('[tag="A"', 8, "add ]"),
        ("[tag=A]", 5, "quotation marks"),
        ("[NOUN]", 5, '[tag="NOUN"]'),
        ('tag="A"', 0, "square brackets"),
        ('ba "x', 3, "never closed"),
        ("(ba", 3, "add )"),
        ("ba{3,1}", 2, "{1,3}"),
        ("ba{0}", 2, "{1,3}"),
        ('"a"%x', 3, "%c"),
        ("@a @b", 3, "one word"),
        ('ba [Case="x"]', 4, "Number"),
        ('ba "(a"', 3, "no regular expression"),
        ("[]{99999999999}", 14, "64 words"),
        ("((a{9}){9}){9}", 9, "64 words"),
        ("(" * 500 + "a" + ")" * 500, 21, "20 deep"),
        ("[" + "!" * 500 + 'word="a"]', 22, "20 deep"),
        ("a " * 2000, 2000, "2,000 characters"),
        ('"((a{999}){999}){999}"', 0, "too much"),
        ('"' + "(" * 300 + ")" * 300 + '"', 0, "too much"),
        ('"(?R)"', 0, "may only"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_errors_say_where_and_what_to_do(corpus, pattern, column, advice):
    with pytest.raises(PatternError, match=re.escape(advice)) as caught:
        baat.search(corpus, pattern)
    assert caught.value.column == column


def test_a_catastrophic_value_is_stopped(monkeypatch):
    monkeypatch.setattr(values, "SECONDS", 0.05)
    with pytest.raises(PatternError, match="took over"):
        baat.search(Corpus.from_sentences([["a" * 80 + "!"]]), r'"(a|aa)+\1\d"')


def test_nested_repetition_is_linear():
    assert not baat.search(Corpus.from_sentences([["a"] * 200_000]), "((a*)* []*)+ b")


@given(st.text(st.characters(exclude_categories=["C"]), min_size=1, max_size=8))
def test_a_quoted_word_finds_itself(word):
    assert spans(baat.search(Corpus.from_sentences([[word, word + "x"]]), quote(word))) == [(0, 1)]


def test_concordance_frequencies_and_hints(corpus):
    matches = baat.search(corpus, "ba @[]")
    assert matches.concordance(1, slice(1, None)) == [
        (1, 4, "ŋa", "ba .", "", "VERB PUNCT"),
        (3, 1, "", "Ba tɛ́", "?", "VERB NOUN"),
    ]
    assert matches.frequencies("Number") == [("_", 2), ("Sing", 1)]
    assert baat.search(corpus, "ba").frequencies() == [("ba", 2), ("Ba", 1)]
    assert "Did you mean NOUN?" in str(baat.search(corpus, "NUON").hints[0])


def test_levels():
    corpus = Corpus.from_sentences([["lan", "la", "xale"]], [["PWQ", "ICF", "NC"]])
    assert spans(baat.search(corpus, "PW ICF NOUN", WOLOF)) == [(0, 3)]
    assert spans(baat.search(corpus, '[upos="NOUN" & tag="NC"]', WOLOF)) == [(2, 3)]
    assert spans(baat.search(corpus, '[tag="NOUN"]', WOLOF, "upos")) == [(2, 3)]


def test_command(baat_command, tmp_path):
    (tmp_path / "a.txt").write_text(GOLD, "utf-8")
    (tmp_path / "b.txt").write_text("=SUM(A1)_NC gis_VVBP كتاب_NC ._$.\n", "utf-8")
    assert "[Lan la]  gis ?  PW ICF" in baat_command("search", "PW ICF", "a.txt").stdout
    counted = baat_command("search", "PW @[]", "a.txt", "--by", "tag").stdout
    assert counted.split() == ["1", "ICF", "1", "ISUF"]
    result = baat_command("search", "gis", "a.txt", "b.txt", "--json", "-o", "found.xlsx")
    places = [(line["file"], line["sentence"]) for line in json.loads(result.stdout)["lines"]]
    assert places == [("a.txt", 1), ("a.txt", 2), ("b.txt", 1)]
    assert "=SUM(A1)" in tables.rows(InputFile.at("found.xlsx"))[-1].cells
    assert baat_command("search", "gis", "b.txt").stdout.endswith("\u2069  VVBP\n")
    assert "at character 2" in baat_command("search", "[", "a.txt", status=1).stderr


def test_a_folder_is_searched_file_by_file(baat_command):
    Path("texts").mkdir()
    Path("texts/a.txt").write_text("Lan la. Mu gis <i> la.", "utf-8")
    Path("texts/b.txt").write_text("Gis na ko.", "utf-8")
    matches = baat.search("texts", "gis", context=3)
    frame = matches.to_pandas()
    assert [Path(name).name for name in frame["file"]] == ["a.txt", "b.txt"]
    assert frame["sentence"].tolist() == [2, 1]
    assert baat_command("search", "gis", "texts", "--context", 3).stdout == f"{matches}\n"
    assert "&lt;" in matches._repr_html_()
    counted = baat.search(Path("texts"), "[]", frequency=True, limit=2)
    assert counted.report().rows == [["count", "word"], (3, "."), (2, "la")]
    assert len(counted) == counted.corpus.size


def test_a_notebook_shows_the_first_lines_and_a_file_has_them_all():
    matches = baat.search(Corpus.from_sentences([["a"]] * 150), "a")
    assert matches._repr_html_().count("<tr>") == 100
    assert "100 of 150" in matches._repr_html_()
    assert matches.report().html().count("<tr>") == 150


@pytest.mark.parametrize(
    ("settings", "cause"), [({"by": "colour"}, "no 'colour'"), ({"limit": -1}, "negative")]
)
def test_a_wrong_setting_fails_at_once(settings, cause):
    with pytest.raises(baat.InputError, match=cause):
        baat.search(Corpus.from_sentences([["a"]]), "a", **settings)
