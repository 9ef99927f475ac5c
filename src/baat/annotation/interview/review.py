"""The answers of an interview with their effects, in the order in which a linguist checks them."""

from collections import Counter
from dataclasses import asdict, dataclass

from baat.annotation.interview import sheets
from baat.annotation.interview.session import Question, Session
from baat.formats.tables.writing import Cell
from baat.reporting import Report, Result, Table, Text, percent
from baat.reporting.plurals import counted
from baat.storage import PathLike
from baat.storage.outputs import check_no_overwrite

SUMMARY_ANSWERS = 5  # How many answers the summary names.


@dataclass(frozen=True)
class Answer:
    """A question, and the tag that the speaker gave."""

    question: Question
    tag: str
    settled: int
    """How many words of the text this answer settled, its own word included."""
    is_likely_slip: bool


class Review(Result, list[Answer]):
    """A list of all the answers by tag. Tags and answers that settled most words come first."""

    def __init__(self, interview: Session) -> None:
        effects, slips = interview.effects(), set(interview.likely_slips())
        by_tag: Counter[str] = Counter()
        answers = []
        for question in interview.questions_about(sorted(interview.answers)):
            tag, settled = interview.answers[question.index], effects[question.index]
            by_tag[tag] += settled
            answers.append(Answer(question, tag, settled, question.index in slips))
        answers.sort(key=lambda answer: (-by_tag[answer.tag], answer.tag, -answer.settled))
        super().__init__(answers)
        self._interview = interview

    @property
    def settled(self) -> int:
        """How many words of the text all the answers settled."""
        return sum(answer.settled for answer in self)

    def save(self, path: PathLike) -> None:
        """Write a sheet to correct, as .xlsx, .csv or .tsv. It never replaces a file."""
        check_no_overwrite(path, "answers")
        sheets.write_rows(path, self._interview, self._rows())

    def summary(self) -> str:
        """The effect of all the answers, and of those that settled most words."""
        size = self._interview.text.size
        lines = [
            f"{counted(len(self), 'answer')} settled {self.settled:,} of {counted(size, 'word')} "
            f"({percent(self.settled / size)})."
        ]
        for answer in sorted(self, key=lambda answer: -answer.settled)[:SUMMARY_ANSWERS]:
            lines.append(f"{answer.settled:>7,}  {answer.question.word}  {answer.tag}")
        if slips := [answer for answer in self if answer.is_likely_slip]:
            named = [f"{answer.question.word} {answer.tag}" for answer in slips[:SUMMARY_ANSWERS]]
            lines.append(f"Likely slips: {len(slips):,}, such as {', '.join(named)}.")
        return "\n".join(lines)

    def report(self) -> Report:
        rows = self._rows()
        header, *cells = ([str(cell) for cell in row] for row in rows)
        table = Table("Answers", header, cells, labels=len(header))
        data = [asdict(answer) for answer in self]
        return Report("Answers", [table, Text(self.summary())], data, rows)

    def _rows(self) -> list[list[Cell]]:
        rows: list[list[Cell]] = [[*sheets.CONTEXT, "tag", sheets.SETTLED, "likely slip"]]
        for answer in self:
            row = [getattr(answer.question, name) for name in sheets.CONTEXT]
            rows.append([*row, answer.tag, answer.settled, "yes" if answer.is_likely_slip else ""])
        return sheets.with_translations(rows, [answer.question for answer in self])

    def __repr__(self) -> str:
        return f"<Review of {counted(len(self), 'answer')}>"
