"""The public interface of active learning: ``Interview``, and ``ask`` and ``teach`` for sheets."""

import math
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from baat.annotation.interview import sheets
from baat.annotation.interview.review import Review
from baat.annotation.interview.session import Question, Session
from baat.corpus import Corpus
from baat.errors import InputError, notes
from baat.formats.arguments import (
    Abbreviations,
    CorpusLike,
    Letters,
    TagsetLike,
    corpus_of,
    items_of,
    tokeniser_of,
)
from baat.formats.reading import read, read_lines
from baat.messages import Technical
from baat.reporting import Report, Result, Table
from baat.storage import PathLike
from baat.tagging import Tagger, tagger_of

Sheets = PathLike | Sequence[PathLike]


class Interview(Session):
    """Asks a speaker about the words of a text, and makes a tagger from the answers.

    This is active learning: baat asks first about frequent words whose tag is uncertain.

    Args:
        text: The raw text to ask about. Any tags in it are not used.
        tagger: The tagger to improve. If it came from an interview about this same text, it
            brings its answers with it.
        answers: Sheets that a speaker has filled in. A later sheet corrects an earlier one.
        tagset: The tags of the answers. By default they are the tagger's, or else UPOS.
        level: A coarser level of the tagset, to ask about instead.
        gloss: Show glosses and the translations of verses in this language only: eng or fra.
        translation: Your own translation to take glosses from, a line for each sentence.
        sheet: Every answer is saved here at once. If it exists, the interview goes on from it.
        pretokenized, letters, abbreviations, encoding, language: As for ``baat.read``.

    Attributes:
        asked: The questions that are in ``sheet``, the latest last.

    Example:
        >>> interview = baat.Interview("news.txt", "my.baat")
        >>> interview.answer(interview.next(), "NOUN")
        >>> interview.tagger().save("better.baat")
    """

    def __init__(
        self,
        text: CorpusLike,
        tagger: Tagger | PathLike | None = None,
        *,
        answers: Sheets = (),
        tagset: TagsetLike = None,
        level: str | None = None,
        gloss: str | None = None,
        translation: Corpus | PathLike | None = None,
        sheet: PathLike | None = None,
        pretokenized: bool = False,
        letters: Letters = (),
        abbreviations: Abbreviations = (),
        encoding: str | None = None,
        language: str | None = None,
    ) -> None:
        start = tagger_of(tagger) if tagger else None
        tokeniser = tokeniser_of(
            start.tokeniser if start else None,
            pretokenized=pretokenized,
            letters=letters,
            abbreviations=abbreviations,
        )
        if translation is not None and not isinstance(translation, Corpus):
            lines = filter(str.strip, read_lines(translation, encoding))
            translation = replace(Corpus.from_lines(lines), name=str(translation))
        read_text = partial(read, tokeniser=tokeniser, encoding=encoding, language=language)
        # Nothing is saved while earlier answers are read.
        self._sheet: PathLike | None = None
        super().__init__(
            corpus_of(text, read_text),
            start,
            # The new tagger keeps this tokeniser, and its later texts may not be pretokenized.
            replace(tokeniser, pretokenized=False),
            tagset=tagset,
            level=level,
            translation=translation,
            gloss=gloss,
        )
        for path in items_of(answers):
            sheets.read_answers(self, path)
        self.asked = sheets.resume(self, sheet) if sheet and Path(sheet).exists() else []
        self._sheet = sheet

    def answer(self, word: int | Question, tag: str) -> None:
        super().answer(word, tag)
        self._save(word, keep=True)

    def skip(self, word: int | Question) -> None:
        super().skip(word)
        self._save(word, keep=True)

    def forget(self, word: int | Question) -> None:
        super().forget(word)
        self._save(word, keep=False)

    def review(self) -> Review:
        """All the answers by tag, with how many words each settled. ``answer`` corrects one."""
        return Review(self)

    def _save(self, word: int | Question, *, keep: bool) -> None:
        """Write the sheet again, with this word as its last row or without it."""
        if not self._sheet:
            return
        question = (
            word if isinstance(word, Question) else self.questions_about([word % self.text.size])[0]
        )
        self.asked = [other for other in self.asked if other.index != question.index]
        if keep:
            self.asked.append(question)
        sheets.write_answers(self._sheet, self, self.asked)


class _WholeTextInterview(Interview):
    """An interview that asks no questions, and so needs no sample of a long text."""

    _sample_words = math.inf


class Questions(Result, list[Question]):
    """A list of questions for a speaker, the most useful first."""

    def __init__(self, interview: Interview, count: int) -> None:
        super().__init__(interview.questions(count))
        self._interview = interview

    def save(self, path: PathLike) -> None:
        """Write a sheet to fill in, as .xlsx, .csv or .tsv. It never replaces one with answers."""
        sheets.write_questions(path, self._interview, self)

    def report(self) -> Report:
        rows = sheets.sheet_rows([(question, "") for question in self])
        header, *cells = ([str(cell) for cell in row] for row in rows)
        table = Table("Questions", header, cells, labels=len(header))
        return Report("Questions", [table], [asdict(question) for question in self], rows)

    def __repr__(self) -> str:
        return f"<Questions: {len(self):,}>"


def ask(
    text: CorpusLike,
    tagger: Tagger | PathLike | None = None,
    *,
    count: int = 50,
    review: bool = False,
    answers: Sheets = (),
    tagset: TagsetLike = None,
    level: str | None = None,
    gloss: str | None = None,
    translation: Corpus | PathLike | None = None,
    pretokenized: bool = False,
    letters: Letters = (),
    abbreviations: Abbreviations = (),
    encoding: str | None = None,
    language: str | None = None,
) -> Questions | Review:
    """Choose the best next questions for a speaker.

    Args:
        text: The raw text to ask about.
        tagger: The tagger to improve, if there is one.
        count: How many questions.
        review: List all the answers so far instead, by tag, for a linguist to correct.
        answers: Sheets of earlier rounds, filled in. A later sheet corrects an earlier one.
        tagset, level, gloss, translation: As for ``baat.Interview``.
        pretokenized, letters, abbreviations, encoding, language: As for ``baat.read``.

    Returns:
        The questions, or the answers. Their ``save`` writes the sheet.

    Example:
        >>> questions = baat.ask("news.txt", "my.baat", count=20)
        >>> len(questions)
        20
        >>> questions.save("questions.xlsx")
    """
    if count < 1:
        raise InputError(Technical("`count=` must be at least 1."))
    interview = Interview(
        text,
        tagger,
        answers=answers,
        tagset=tagset,
        level=level,
        gloss=gloss,
        translation=translation,
        pretokenized=pretokenized,
        letters=letters,
        abbreviations=abbreviations,
        encoding=encoding,
        language=language,
    )
    if not review:
        return Questions(interview, count)
    if not interview.answers:
        raise InputError(Technical("there are no answers to review. Give sheets with `answers=`."))
    return interview.review()


def teach(
    text: CorpusLike,
    tagger: Tagger | PathLike | None = None,
    *,
    answers: Sheets = (),
    tagset: TagsetLike = None,
    level: str | None = None,
    pretokenized: bool = False,
    letters: Letters = (),
    abbreviations: Abbreviations = (),
    encoding: str | None = None,
    language: str | None = None,
    seed: int = 0,
) -> Tagger:
    """Make a better tagger from a speaker's answers.

    Args:
        text, tagger, tagset, level: Those that were given to ``baat.ask``.
        answers: The sheets, filled in. A later sheet corrects an earlier one.
        pretokenized, letters, abbreviations, encoding, language: As for ``baat.read``.
        seed: Seed for random choices.

    Returns:
        The new tagger.

    Example:
        >>> better = baat.teach("news.txt", "my.baat", answers="round1.xlsx")
        >>> better.save("better.baat")
    """
    interview = _WholeTextInterview(
        text,
        tagger,
        answers=answers,
        tagset=tagset,
        level=level,
        pretokenized=pretokenized,
        letters=letters,
        abbreviations=abbreviations,
        encoding=encoding,
        language=language,
    )
    better = interview.tagger(seed=seed)
    summary = interview.review().summary()
    notes.info(summary)
    return better
