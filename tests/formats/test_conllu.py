import subprocess
import sys
from dataclasses import replace

import conllu
import numpy as np
import pytest

from baat.corpus import CONTINUED, Corpus, Layer
from baat.errors import InputError
from baat.formats import read, read_gold, render, stream, write
from baat.storage import inputs

TREEBANK = """\
# newdoc
# sent_id = a
#text=Moo dem.
0.1|ki|_|PRON|_|_|_|_|3:dep|_
1-2|Moo|_|_|_|Typo=Yes|_|_|_|Gloss=he
1|Mu|mu|PRON|PRO|Person=3|3|nsubj|_|_
2|a|a|AUX|INFL|_|3|aux|_|_
3|dem|dem|VERB|V|_|0|root|_|SpaceAfter=No
3.1|na|_|AUX|_|_|_|_|3:aux|_
3.2|fa|_|ADV|_|_|_|_|3:advmod|_
4|.|.|PUNCT|_|_|3|punct|_|_

1|100 000|_|NUM|_|_|_|_|_|SpacesAfter=\\s\\t
2-2|_|_|_|_|_|_|_|_|SpaceAfter=No
2|_|_|SYM|_|_|_|_|_|_
3|#|_|SYM|_|_|_|_|_|_

""".replace("|", "\t")


def row(number, form="a", tag="X"):
    return f"{number}\t{form}\t_\t{tag}\t_\t_\t_\t_\t_\t_\n"


def test_layers_and_exact_round_trip(saved):
    corpus = read(saved(TREEBANK))
    assert corpus[0].words == ["Mu", "a", "dem", "."]
    assert corpus[0][0]["feats"] == "Person=3"
    assert corpus.texts() == ["Moo dem.", "100 000 _#"]
    assert corpus.lines.tolist() == [6, 7, 8, 11, 13, 15, 16]
    assert "".join(render(corpus)) == TREEBANK


@pytest.mark.parametrize("size", [7, 50, 333])
def test_blocks_may_fall_anywhere(saved, monkeypatch, size):
    path = saved(TREEBANK * 4)
    whole = read(path)
    monkeypatch.setattr(inputs, "HEAD_BYTES", size)
    monkeypatch.setattr(inputs, "MB", size)
    batches = list(stream(path, format="conllu", encoding="utf-8"))
    assert len(batches) > 3
    assert "".join(render(batches)) == TREEBANK * 4
    assert Corpus.concatenate(batches).lines.tolist() == whole.lines.tolist()


def test_what_is_unambiguous_is_read(saved):
    text = f"\n\n# x\n\n{row(1)}{row('02')[:-1]}\t\n \n\n\ufeff{row(1)}{row(2)}{row(1)[:-1]}"
    corpus = read(saved(text.replace("\n", "\r\n")))
    assert corpus.lengths.tolist() == [2, 2, 1]
    assert corpus.comments == ["# x\n", "", ""]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("2\tb\t_\tNO", "line 2: CoNLL-U has 10 columns .* has 4"),
        (row(3), "line 2: word 2 should come here, not 3"),
        (row(1), "line 2: word 2 should come here, not 1"),
        (row("x"), "line 2: 'x' is not a word number"),
        (row(2, ""), "line 2: the word is missing"),
        (row("2-3") + row(2), "line 2: 2-3 does not fit"),
        (row("2.1") + row(2), "line 2: 2.1 does not fit"),
    ],
)
def test_faults_name_their_line(saved, rows, message):
    with pytest.raises(InputError, match=message):
        read_gold(saved(row(1) + rows))


def test_new_conllu_is_valid(tmp_path):
    corpus = Corpus.from_text("Ba\u0300yyi  ko,\tte\u00a0dem la\nwax. Waaw.\n\n")
    corpus = corpus.with_layers(upos=Layer.filled("X", corpus.size))
    corpus = replace(corpus, confidence=np.full(corpus.size, 0.971, np.float32))
    path = tmp_path / "new.conllu"
    write([corpus, Corpus.from_lines(["", "x"])], path)

    parsed = conllu.parse(path.read_text("utf-8"))
    assert [sentence.metadata["sent_id"] for sentence in parsed] == ["1", "2", "4"]
    assert parsed[0].metadata["text"] == "Bàyyi  ko, te\u00a0dem la wax."
    assert parsed[0][1]["misc"] == {"Confidence": "0.97", "SpaceAfter": "No"}
    assert read(path).layer("space").tolist()[:-1] == corpus.layer("space").tolist()
    validator = "import sys; from udtools.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", validator, "--lang", "ud", "--level", "1", path]
    subprocess.run(command, check=True)


def test_new_multiword_tokens():
    layers = {"token": Layer.of(["moo", CONTINUED, ""]), "space": Layer.of([" ", "", " "])}
    text = "".join(render(Corpus.from_sentences([["mu", "a", "?"]]).with_layers(**layers)))
    assert "# text = moo?\n1-2\tmoo" + "\t_" * 7 + "\tSpaceAfter=No\n" + row(1, "mu", "_") in text


def test_retagging_changes_only_the_tags(saved):
    corpus = read(saved(row(1, tag="NOUN") + "\n"))
    assert "".join(render(corpus.with_layers(upos=Layer.of(["X"])))) == row(1) + "\n"


@pytest.mark.parametrize(
    "end", ["# sent_id = 2\n# text = Xale b", "1\tXale\t_\t_\t_\t_\t3\t_\t_\t_\n"]
)
def test_a_file_cut_inside_a_sentence_is_refused(tmp_path, end):
    (tmp_path / "cut.conllu").write_text("1\tdem" + "\t_" * 8 + "\n\n" + end, encoding="utf-8")
    with pytest.raises(InputError, match="cut short"):
        read(tmp_path / "cut.conllu")
