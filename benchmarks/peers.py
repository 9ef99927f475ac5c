"""Other taggers, each behind ``train(sentences, tags)``, which returns a function that tags.

As a program it is CRFsuite's counterpart of `baat tag`: python -m benchmarks.peers MODEL TEXT
"""

import re
import sys
from collections.abc import Callable
from pathlib import Path

Sentences = list[list[str]]
Tag = Callable[[Sentences], Sentences]


def _features(words: list[str]) -> list[list[str]]:
    lower, rows = [word.lower() for word in words], []
    for at, (word, low) in enumerate(zip(words, lower, strict=True)):
        row = ["bias", f"w={low}", f"s1={low[-1:]}", f"s2={low[-2:]}", f"s3={low[-3:]}"]
        row += [f"s4={low[-4:]}", f"p1={low[:1]}", f"p2={low[:2]}", f"p3={low[:3]}"]
        row.append(f"case={word.istitle()}{word.isupper()}{word.isdigit()}")
        for step in -2, -1, 1, 2:
            if 0 <= at + step < len(words):
                row.append(f"{step}w={lower[at + step]}")
                if abs(step) == 1:
                    row += [
                        f"{step}s={lower[at + step][-2:]}",
                        f"{step}t={words[at + step].istitle()}",
                    ]
        rows.append(row)
    return rows


def crfsuite(sentences: Sentences, tags: Sentences, path: Path) -> Tag:
    import pycrfsuite

    trainer = pycrfsuite.Trainer(
        params={"c1": 0.1, "c2": 0.1, "max_iterations": 100}, verbose=False
    )
    for words, labels in zip(sentences, tags, strict=True):
        trainer.append(_features(words), labels)
    trainer.train(str(path))
    return _open_crfsuite(path)


def _open_crfsuite(path: Path) -> Tag:
    import pycrfsuite

    tagger = pycrfsuite.Tagger()
    tagger.open(str(path))
    return lambda sentences: [tagger.tag(_features(words)) for words in sentences]


def udpipe(sentences: Sentences, tags: Sentences, path: Path) -> Tag:
    from ufal import udpipe as ud

    def sentence(words: list[str], labels: list[str]) -> "ud.Sentence":
        made = ud.Sentence()
        for word, label in zip(words, labels, strict=True):
            made.addWord(word).upostag = label
        return made

    gold = ud.Sentences()
    for pair in zip(sentences, tags, strict=True):
        gold.push_back(sentence(*pair))
    options = "use_lemma=0;provide_lemma=0"
    model = ud.Trainer.train("morphodita_parsito", gold, ud.Sentences(), "none", options, "none")
    path.write_bytes(model)
    loaded = ud.Model.load(str(path))

    def tag(words: list[str]) -> list[str]:
        made = sentence(words, [""] * len(words))
        loaded.tag(made, ud.Model.DEFAULT)
        return [word.upostag for word in made.words[1:]]

    return lambda sentences: list(map(tag, sentences))


UDPIPE_LEMMAS = {
    "UDPipe 1": "",
    "UDPipe 1, for lemmas only": "templates=lemmatizer;use_xpostag=0;use_feats=0;"
    "provide_xpostag=0;provide_feats=0",
}


def udpipe_lemmatiser(conllu: Path, options: str) -> Callable[[Sentences], list[str]]:
    from ufal import udpipe as ud

    reader, gold = ud.InputFormat.newConlluInputFormat(), ud.Sentences()
    reader.setText(conllu.read_text("utf-8"))
    while reader.nextSentence(sentence := ud.Sentence()):
        gold.push_back(sentence)
    path = conllu.with_suffix(".udpipe")
    path.write_bytes(
        ud.Trainer.train("morphodita_parsito", gold, ud.Sentences(), "none", options, "none")
    )
    model = ud.Model.load(str(path))

    def lemmatise(words: list[str]) -> list[str]:
        sentence = ud.Sentence()
        for word in words:
            sentence.addWord(word)
        model.tag(sentence, ud.Model.DEFAULT)
        return [word.lemma for word in sentence.words[1:]]

    return lambda sentences: [lemma for words in sentences for lemma in lemmatise(words)]


def nltk_tnt(sentences: Sentences, tags: Sentences, path: Path) -> Tag:
    from nltk.tag import AffixTagger, DefaultTagger, tnt

    gold = [list(zip(*pair, strict=True)) for pair in zip(sentences, tags, strict=True)]
    unknown = DefaultTagger("NOUN")
    for letters in 1, 2, 3:
        unknown = AffixTagger(gold, affix_length=-letters, backoff=unknown)
    tagger = tnt.TnT(unk=unknown, Trained=True, N=100)
    tagger.train(gold)
    return lambda sentences: [[tag for _, tag in tagger.tag(words)] for words in sentences]


if __name__ == "__main__":
    tag_all, token = _open_crfsuite(Path(sys.argv[1])), re.compile(r"\w+(?:[-'’]\w+)*|\S")
    with Path(sys.argv[2]).open(encoding="utf-8") as lines:
        for line in lines:
            words = token.findall(line)
            pairs = enumerate(zip(words, tag_all([words])[0], strict=True), 1)
            rows = "".join(f"{n}\t{word}\t_\t{tag}\t_\t_\t_\t_\t_\t_\n" for n, (word, tag) in pairs)
            sys.stdout.buffer.write(f"# text = {line}{rows}\n".encode())
