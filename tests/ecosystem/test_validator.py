"""Every command's CoNLL-U passes the official validator at level 1, whatever went in."""

import subprocess
import sys
from pathlib import Path

import toy

import baat
from baat.corpus import CONTINUED, Corpus, Layer

NASTY = (
    "Ba\u0300yyi\u2000ko,\u0301 a\x0bb\x1cc\x85d\u2028e\rf # _ | \\ =\u0338 <\u0338\t10\u202f000 "
    "\u200f سلام\u00a0\u00a0ሰላም። \u1100 \u1161 \ufeffx\x7f\x01 \u0301"
)
INPUTS = {
    "story.txt": f"{NASTY}\r\n\r\n# text = x\r\n",
    "bible.usfm": f"\\id MAT\n\\c 1\n\\v 1 {NASTY}\n\\v 2\n\\v 3-4 x\n",
    "sheet.csv": 'sentence,word,tag\n1,"New  York",n prop\n1,a,v\u00a0tr\n1,e\u0301,n\n',
    "pairs.tsv": "Ba\u0300yyi  ko\tLaisse\u0301  le\nmuka guoon\tla\u2028 bi\n" * 3,
    "old.conllu": "# text = e\u0301\n1-2\ta b" + "\t_" * 8 + "\n"
    "1\te\u0301 \t x  y\tNO UN\ta b\t_\t_\t_\t_\ta  b\n2\tb" + "\t_" * 8 + "\n\n\n",
}


def test_every_command_writes_valid_conllu(baat_command, toy_tagger):
    toy_tagger.save("toy.baat")
    for name, text in INPUTS.items():
        Path(name).write_bytes(text.encode())
    baat.write(toy.corpus(20), "gold.conllu")
    baat_command("train", "sheet.csv", "-o", "spaced.baat")
    side = "--language", "target"
    commands = [
        *(["convert", name, "--to", "conllu"] for name in INPUTS),
        *(["tag", "toy.baat", name, "--confidence", *side] for name in INPUTS),
        ["tag", "toy.baat", "story.txt", "--pretokenized"],
        ["tag", "spaced.baat", "gold.conllu"],
        ["select", "story.txt", "old.conllu", "-n", 99],
        ["align", "tags", "story.txt", "story.txt", "--tagger", "spaced.baat", "--name", "fra"],
    ]
    for number, command in enumerate(commands):
        baat_command(*command, "-o", f"out{number}.conllu")
    words = ["", " a", "b\n", "c\td", "e\r\nf"]
    tokens = Layer.of(["x y", CONTINUED, "", "", ""])
    baat.write(Corpus.from_sentences([words], [words]).with_layers(token=tokens), "out.conllu")

    files = sorted(Path().glob("out*.conllu"))
    assert all(file.stat().st_size for file in files)
    validator = "import sys; from udtools.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", validator, "--lang", "ud", "--level", "1", *files]
    subprocess.run(command, check=True)
    assert "\tNew York\t_\t_\tn_prop\t" in Path("out2.conllu").read_text("utf-8")
