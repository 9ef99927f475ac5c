"""What it costs to go through spaCy, NLTK's interface and pandas."""

import tempfile
from pathlib import Path

import baat
from benchmarks.common import table, timed


def run(data: Path) -> str:
    import spacy

    tagger = baat.train(data / "gold/ud/wo_wtb-ud-train.conllu")
    test, nlp = baat.read(data / "gold/ud/wo_wtb-ud-test.conllu"), spacy.blank("xx")
    with tempfile.TemporaryDirectory() as folder:
        tagger.save(model := str(Path(folder, "wol.baat")))
        nlp.add_pipe("baat", config={"model": model})

    def seconds(corpus: baat.Corpus) -> dict[str, float]:
        texts, words, frame = corpus.texts(), [it.words for it in corpus], corpus.to_pandas()
        jobs = {
            "spaCy's tokeniser alone": lambda: sum(map(len, map(nlp.make_doc, texts))),
            "`nlp.pipe` with baat": lambda: sum(map(len, nlp.pipe(texts))),
            "`tag_sents`": lambda: tagger.tag_sents(words),
            "`to_pandas`": corpus.to_pandas,
            "`from_pandas`": lambda: baat.Corpus.from_pandas(frame),
        }
        return {name: timed(job)[1] for name, job in jobs.items()}

    corpora = [baat.Corpus.concatenate([test] * copies) for copies in (1, 10, 100)]
    _, *columns = map(seconds, corpora)  # The first only warms up.
    rows = [[name, *(f"{column[name]:.2f}" for column in columns)] for name in columns[0]]
    return table(["CPU seconds", *(f"{it.size:,} words" for it in corpora[1:])], rows)
