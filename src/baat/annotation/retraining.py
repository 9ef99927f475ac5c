"""One tagger from all that people have said: first the interview's tagger, and then ``train``."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from baat.annotation.interview import Interview
from baat.corpus import Corpus, Lexicon, Tagset
from baat.tagging import Tagger
from baat.tagging.crf.stacking import Prior
from baat.tagging.training import train


@dataclass(frozen=True)
class TrainingData:
    """What a project's tagger learns from. ``answers`` are about the words of ``text``."""

    tagset: Tagset
    text: Corpus
    answers: Mapping[int, str]
    gold: Corpus
    lexicon: Lexicon
    letters: Sequence[str] = ()

    def tagger(self, start: Tagger | None) -> Tagger | None:
        """Built on ``start``, which may have another tagset. None if there is nothing to learn."""
        return self.trained(self.taught(start))

    def taught(self, start: Tagger | None) -> Tagger | None:
        """As ``baat.teach`` makes it from the answers."""
        if not self.answers:
            return start
        interview = Interview(self.text, start, tagset=self.tagset)
        for word, tag in sorted(self.answers.items()):
            interview.answer(word, tag)
        return interview.tagger()

    def trained(self, start: Tagger | None) -> Tagger | None:
        """As ``baat.train`` makes it from the gold and the lexicon."""
        tagset, lexicon = self.tagset, self.lexicon
        if self.gold.size:
            # Files may have brought other columns, which the sentences reviewed here lack.
            text, level = self.text if self.text.size else (), tagset.layer
            return train(
                self.gold,
                start=start,
                text=text,
                lexicon=lexicon,
                tagset=tagset,
                level=level,
                letters=self.letters,
            )
        if start and Prior(start).stand_ins(tagset):
            return train(start=start, lexicon=lexicon, tagset=tagset, letters=self.letters)
        return None

    def digest(self) -> str:
        """Equal for data that give the same tagger."""
        parts = [self.tagset.state(), sorted(self.answers.items()), sorted(self.lexicon)]
        parts += [self.gold.layer(name).tolist() for name in (self.tagset.layer, "space", "token")]
        parts += self.letters
        for corpus in (self.gold, self.text) if self.gold.size or self.answers else ():
            parts += [corpus.forms.tolist(), corpus.offsets.tolist()]
        return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
