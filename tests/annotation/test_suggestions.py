import toy

import baat
from baat.annotation.suggestions import DOUBTFUL, likely_tags
from baat.corpus import UPOS, Corpus, Layer


def test_one_gold_sentence_does_not_make_every_word_doubtful():
    every_tag = Corpus.from_sentences([[tag.lower()] for tag in UPOS])
    every_tag = every_tag.with_layers(upos=Layer.of(UPOS))
    start, text = baat.train([toy.corpus(150), every_tag]), toy.corpus(30, seed=5)
    later = baat.train(toy.corpus(1), start=start)
    before, after = (
        sum(likely[0][1] < DOUBTFUL for likely in likely_tags(tagger, text))
        for tagger in (start, later)
    )
    assert after <= before + text.size / 10
