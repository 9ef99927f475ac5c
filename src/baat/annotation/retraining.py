"""Training a project's tagger on all its annotation: interview answers, gold and the lexicon."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from baat.annotation.interview import Interview
from baat.corpus import Corpus, Lexicon, Tagset
from baat.corpus.morphemes import ANALYSIS_LAYERS
from baat.corpus.morphemes import LAYERS as MORPHEME_LAYERS
from baat.corpus.tagsets.examples import example_lexicon
from baat.corpus.translations import free_translations
from baat.tagging import Tagger
from baat.tagging.mapping import in_tagset_if_possible
from baat.tagging.training import train


@dataclass(frozen=True)
class TrainingData:
    """The data that a project's tagger is trained on.

    ``answers`` holds the tags from the interview, by the index of the word in ``text``.
    """

    tagset: Tagset
    text: Corpus
    answers: Mapping[int, str]
    gold: Corpus
    lexicon: Lexicon
    letters: Sequence[str] = ()
    features: bool = False
    """Whether to learn the morphological features together with the tags."""

    def tagger(self, start: Tagger | None) -> Tagger | None:
        """Train on the answers first, and then on the gold and the lexicon.

        The result builds on ``start``, which may have another tagset. It is None if there is
        nothing to learn from.
        """
        return self.train_on_gold(self.train_on_answers(start))

    def train_on_answers(self, start: Tagger | None) -> Tagger | None:
        """Train on the answers, as ``baat.teach`` does. Without answers, return ``start``."""
        if not self.answers:
            return start
        interview = Interview(self.text, start, tagset=self.tagset)
        for word, tag in sorted(self.answers.items()):
            interview.answer(word, tag)
        return interview.tagger()

    def train_on_gold(self, start: Tagger | None) -> Tagger | None:
        """Train on the gold and the lexicon, as ``baat.train`` does.

        Without tags in the gold, ``start`` is adapted to the tagset, and only analyses are learned.
        The result is None if neither is possible.
        """
        tagset, lexicon = self.tagset, self.lexicon
        text = self.text if self.text.size else ()
        if self.gold.has(tagset.layer):
            # Only the tagset's layer is trained. Imported files may have other layers, but the
            # sentences that were reviewed in the workbench do not.
            gold = self.gold
            level: str | None = tagset.layer
            if self.features and gold.has("feats"):
                gold, level = (gold, "feats") if level == "upos" else (_without_upos(gold), None)
            return train(
                gold,
                start=start,
                text=text,
                lexicon=lexicon,
                tagset=tagset,
                level=level,
                letters=self.letters,
            )
        if start and in_tagset_if_possible(start, tagset):
            start = train(
                start=start, text=text, lexicon=lexicon, tagset=tagset, letters=self.letters
            )
        else:
            start = None
        if any(map(self.gold.has, ANALYSIS_LAYERS)):
            gold = self.gold.untagged()
            return train(gold, start=start, text=text, lexicon=lexicon, letters=self.letters)
        return start

    def digest(self) -> str:
        """Return a hash that changes whenever the data would give a different tagger."""
        parts: list[object] = [self.tagset.state(), sorted(self.answers.items())]
        parts.append(sorted(self.lexicon))
        parts += [self.gold.layer(name).tolist() for name in (self.tagset.layer, "space", "token")]
        parts += self.letters
        learned = [*ANALYSIS_LAYERS, "feats"] if self.features else ANALYSIS_LAYERS
        parts += [[name, self.gold.layer(name).tolist()] for name in learned if self.gold.has(name)]
        if any(map(self.gold.has, MORPHEME_LAYERS)):
            parts += [free_translations(self.gold), list(self.lexicon.senses)]
        if self.gold.size or self.answers or example_lexicon(self.tagset).examples:
            for corpus in self.gold, self.text:
                parts += [corpus.forms.tolist(), corpus.offsets.tolist()]
        return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def _without_upos(gold: Corpus) -> Corpus:
    """The gold with only XPOS and features, as ``train`` has no level for those two."""
    return replace(gold, layers={name: gold.layers[name] for name in gold.layers if name != "upos"})
