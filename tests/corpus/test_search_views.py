"""Searching by sub-tag, in sentence pairs, and by document or domain."""

import json
import math
from itertools import permutations
from pathlib import Path

import pytest

import baat
from baat.corpus import Bitext, Corpus, Layer

WORDS = {"chien": "xaj", "chat": "muus", "eau": "ndox", "lait": "meew", "roi": "buur", "<b>": "kër"}
ROWS = [(" ".join(row), " ".join(map(WORDS.get, row))) for row in permutations(WORDS, 3)]
TAGGED = Corpus.from_sentences([list("abcde")], [["NB", "NPBS", "VB", "PNG", "???"]])


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, "utf-8")
    return name


def found(corpus, pattern, tagset=None):
    return "".join(line.match for line in baat.search(corpus, pattern, tagset).concordance())


@pytest.mark.parametrize(
    ("pattern", "words"),
    [
        ("ablative", "ab"),
        ('[subtag="Ablative"]', "ab"),
        ('[subtag="B"]', "abc"),
        ('[noun="B"]', "ab"),
        ("verb:B", "c"),
        ('[subtag="ablative" & subtag!="plural"]', "a"),
        ('[subtag="infin.*|genitive"]', "cd"),
        ('[subtag="comitative"]', ""),
        ('[upos="NOUN"]', "ab"),
        ("PRON", "d"),
        ('[Case="Abl"]', "ab"),
        ('[Number="plural"]', "b"),
        ('[Tense="Past"]', ""),
    ],
)
def test_subtags_and_levels_are_found_in_spite_of_an_unknown_tag(pattern, words):
    assert found(TAGGED, pattern, "mongolian") == words


def test_features_are_found_by_name():
    corpus = TAGGED.with_layers(feats=Layer.of(["Case=Abl", "Case=Abl,Dat", "Case=Odd", "", ""]))
    for pattern in "ablative", "Case=Abl", '[case="ablative"]', '[subtag="Abl"]':
        assert found(corpus, pattern) == "ab"
    assert found(corpus, '[Case="Odd"]') == "c"
    assert found(corpus, '[Case="Abl,Dat"]') == "b"
    assert found(corpus, '[Case=""]') == "de"
    with pytest.raises(baat.InputError, match="Did you mean Dat, dative"):
        found(corpus, '[Case="datif"]')


def test_a_words_own_features_replace_those_that_its_tag_implies():
    corpus = TAGGED.with_layers(feats=Layer.of(["Case=Dat", "Animacy=Hum", "", "", ""]))
    assert found(corpus, '[Case="Abl" & Animacy="human"]', "mongolian") == "b"
    assert found(corpus, '[Case="Dat"]', "mongolian") == "a"
    assert found(corpus, '[Case="Abl"]', "mongolian") == "b"


def test_a_users_tagset_names_its_subtags(baat_command):
    tagset = '[subtags.case]\nE = "Élatif"\nI = "inessif"\n[tags.N]\ntakes = ["case?"]\n'
    write("own.toml", f'name = "own"\n{tagset}')
    corpus = Corpus.from_sentences([list("abc")], [["NE", "NI", "N"]])
    for pattern in "élatif", '[case="E"]', '[subtag="elatif"%cd]':
        assert found(corpus, pattern, "own.toml") == "a"


def test_subtags_are_counted_and_unknown_names_are_explained():
    counted = baat.search(TAGGED, "ablative", "mongolian", by="noun")
    assert counted.frequencies("noun") == [("ablative", 1), ("plural+ablative+possessive", 1)]
    assert "such as ???: 1." in str(counted.hints[0])
    for value, advice in ("ablatif", "mean ablative"), ("zzz", "It has: genitive"):
        with pytest.raises(baat.InputError, match=advice):
            found(TAGGED, f'[subtag="{value}"]', "mongolian")
    with pytest.raises(baat.InputError, match="need `tagset=`"):
        found(TAGGED, '[subtag="ablative"]')


def test_every_output_has_the_translation_and_its_counterpart(baat_command):
    write("pairs.tsv", "fr\two\n" + "".join(f"{french}\t{wolof}\n" for french, wolof in ROWS))
    matches = baat.search("pairs.tsv", "kër", language="wo", limit=1, pretokenized=True)
    assert str(matches).endswith("[kër]\n    chien chat [<b>]")
    assert "chien chat <mark>&lt;b&gt;</mark>" in matches._repr_html_()
    assert matches.report().rows[1][-2:] == ("chien chat [<b>]", "<b>")
    arguments = "search", "chien @chat", "pairs.tsv", "--language", "fr"
    line = json.loads(baat_command(*arguments, "--json", "-o", "a.html").stdout)["lines"][0]
    assert (line["translation"], line["counterpart_spans"]) == ("xaj muus ndox", [[4, 8]])
    assert "xaj <mark>muus</mark>" in Path("a.html").read_text("utf-8")
    assert baat_command(*arguments, "--by", "counterpart").stdout.split() == ["8", "muus"]
    assert "muus" not in baat_command(*arguments, "--monolingual").stdout
    assert not baat.read("pairs.tsv", language="wo").comments


def test_translations_come_from_memory_a_second_file_or_comments(baat_command):
    french, wolof = zip(*ROWS, strict=True)
    write("fr.txt", "\n".join(french))
    write("wo.txt", "\n".join(wolof))
    write("tagged.txt", "\n".join(line.replace(" ", "_NOUN ") + "_NOUN" for line in wolof))
    for name, lines in ("fr.usfm", french), ("wo.usfm", wolof):
        verses = (f"\\c {n}\n\\p\n\\v 1 {line}\n" for n, line in enumerate(lines[:28], 1))
        write(name, "\\id MAT\n" + "".join(verses))
    bitext = Bitext(french, wolof, ("fr", "wo"))
    baat.write(Bitext(wolof, french, ("wo", "fr")), "pairs.tmx")
    baat_command("convert", "pairs.tmx", "-o", "pairs.conllu")
    for matches in [
        baat.search(bitext, "xaj", language="wo"),
        baat.search("wo.txt", "xaj", translation="fr.txt"),
        baat.search("tagged.txt", '[word="xaj" & tag="NOUN"]', translation="fr.txt"),
        baat.search("pairs.conllu", "xaj"),
    ]:
        assert matches.frequencies("counterpart") == [("chien", 60)]
    line = baat.search("wo.usfm", "xaj", translation="fr.usfm").to_pandas().iloc[1]
    assert (line["verse"], line["counterpart"]) == ("MAT 2:1", "chien")
    with pytest.raises(baat.InputError, match="only in translated text"):
        baat.search("wo.txt", "xaj", by="counterpart")


def test_counts_by_domain_are_relative_to_the_words_of_one_language(baat_command):
    write("corpus/laws/wo/a.txt", "Buur bi dem.")
    write("corpus/laws/fr/a.txt", "Le roi part.")
    write("corpus/tales/wo/a.txt", "Buur bi ak buur ba dem na.")
    write("corpus/weather/wo/a.txt", "Taw na.")
    result = baat_command("search", "buur", "corpus", "--language", "wo", "--per", "domain")
    assert "250,000.0" in result.stdout
    assert baat.search("corpus", "buur", language="wo", per="domain").report().rows == [
        ["domain", "count", "words", "per_million"],
        ["laws", 1, 4, 250_000],
        ["tales", 2, 8, 250_000],
        ["weather", 0, 3, 0],
    ]
    with pytest.raises(baat.InputError, match="no domains"):
        baat.search("corpus/laws/wo", "buur", per="domain")


def test_documents_are_books_and_newdocs(baat_command):
    write("b.tsv", "MAT 1:1\ta b\nMAT 2:1\ta c\nMRK 1:1\ta\n")
    word = "1\ta\t_\tX\t_\t_\t_\t_\t_\t_\n\n"
    write("t.conllu", f"# newdoc id = x\n# genre = law\n{word}{word}# newdoc id = y\n{word}")
    counts = baat.search(["b.tsv", "t.conllu"], "a", per="document").counts()
    assert [(count.part, count.frequency) for count in counts] == [
        ("b.tsv, MAT", 2),
        ("b.tsv, MRK", 1),
        ("t.conllu, x", 2),
        ("t.conllu, y", 1),
    ]
    counts = baat.search("t.conllu", "a", per="domain", by="tag").counts()
    assert [count[:3] for count in counts] == [("law", "X", 2), ("", "X", 1)]


def test_collocations_stay_in_the_sentence_and_the_part():
    first = Corpus.from_sentences([["x", "b", "x", ","], ["c", "b"], ["B", "x", "d", "e"]])
    second = Corpus.from_sentences([["b", "x"]])
    matches = baat.search([first, second], "x", collocations=True, context=1, per="document")
    assert [(*count[:3], count.log_dice) for count in matches.counts()] == [
        ("text 1", "b", 2, round(14 + math.log2(2 * 2 / (3 + 3)), 2)),
        ("text 1", "d", 1, 13),
        ("text 2", "b", 1, 14),
    ]
    assert baat.search(first, "z", collocations=True).counts() == []
