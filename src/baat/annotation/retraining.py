"""One tagger from all that people have said: interview answers, reviewed sentences, a lexicon."""

from collections.abc import Mapping

from baat.annotation.interview import Interview
from baat.corpus import Corpus, Lexicon, Tagset, learn_tokeniser
from baat.tagging import Crf, Evidence, Tagger
from baat.tagging.methods import provenance
from baat.tagging.prior import Prior


def retrain(
    start: Tagger | None,
    tagset: Tagset,
    *,
    text: Corpus,
    answers: Mapping[int, str],
    gold: Corpus,
    lexicon: Lexicon,
) -> Tagger | None:
    """Build on ``start``, in any tagset. ``answers`` are about the words of ``text``."""
    tagger = start
    if answers:
        interview = Interview(text, start, tagset=tagset)
        for word, tag in answers.items():
            interview.answer(word, tag)
        tagger = interview.tagger()
    if gold.size:
        evidence = Evidence.gold(gold, [tagset.layer])
        if tagger:  # Tags that the first few sentences happen to lack must stay possible.
            evidence = evidence.including(Prior(tagger).stand_ins(tagset))
        tagger = Crf(start=tagger).fit(evidence, text if text.size else None, tagset)
        tagger.tokeniser, tagger.glosses = learn_tokeniser(gold), start.glosses if start else {}
        tagger.provenance = provenance("train", gold)
    if tagger and (known := [entry for entry in lexicon if entry.tag in tagger.tags]):
        return tagger.with_lexicon(Lexicon.of(known))
    return tagger
