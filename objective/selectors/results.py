"""A paper's results: each student's best counted attempt, question by question."""

import statistics
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from django.utils.translation import gettext as _

from objective.models import PaperVersion
from objective.scoring import (
    FULL_CREDIT,
    FULL_SCORE,
    ScoringRule,
    classify_credit,
    convert_percent_to_credit,
)
from objective.snapshots import QuestionSnapshot, format_choice
from problems.models import Problem
from problems.packages.questions import QuestionType

from .papers import list_submitted_versions
from .scores import AttemptSummary, list_best_counted_attempts

HISTOGRAM_BIN_COUNT = 10
OUTCOME_SYMBOLS = {"correct": "✓", "incorrect": "✗", "partial": "◐", "void": "∅"}
MAX_CELL_ANSWER_CHARS = 8


class ResultQuestion(NamedTuple):
    """A question in the newest version that has it."""

    label: str
    snapshot: QuestionSnapshot
    rule: ScoringRule
    is_current: bool  # False if it has been removed from the paper


@dataclass(frozen=True, eq=False)
class AnswerResult:
    """One answer. Attempts with the same choice share an instance, which is hashed by identity."""

    snapshot: QuestionSnapshot
    choice: int
    credit: int
    is_void: bool
    is_overridden: bool = False

    @property
    def credit_fraction(self) -> float:
        return self.credit / FULL_CREDIT

    @property
    def outcome(self) -> str:
        return classify_credit(self.credit, is_void=self.is_void)

    @cached_property
    def text(self) -> str:
        return format_choice(self.choice, self.snapshot)

    @property
    def short_text(self) -> str:
        """The text of a cell in the results grid, such as "◐AC*"."""
        text = self.text.replace(", ", "")
        if self.snapshot["type"] == QuestionType.JUDGE:
            text = text[:1].upper()
        suffix = "*" if self.is_overridden else ""
        return f"{OUTCOME_SYMBOLS[self.outcome]}{text[:MAX_CELL_ANSWER_CHARS]}{suffix}"


class _AnswerResultTable(dict[int, AnswerResult]):
    """Maps a choice to its result, for the question at `index` in `version`. Filled lazily."""

    def __init__(self, version: PaperVersion, index: int) -> None:
        self._version, self._index = version, index

    def __missing__(self, choice: int) -> AnswerResult:
        scheme = self._version.scheme
        self[choice] = AnswerResult(
            self._version.question_snapshots[self._index],
            choice,
            scheme.credit_tables[self._index][choice],
            scheme.rules[self._index].is_void,
        )
        return self[choice]


class PaperResults:
    """Loads the results of `paper` in a fixed number of queries."""

    def __init__(self, paper: Problem, current_version: PaperVersion) -> None:
        self.attempts = list_best_counted_attempts(paper)
        # Read after the attempts, to include the version of one that was submitted just now.
        self.versions = {version.pk: version for version in list_submitted_versions(paper)}
        self.scores = sorted(attempt.score for attempt in self.attempts)
        self.questions = self._collect_questions(current_version)

    def _collect_questions(self, current_version: PaperVersion) -> dict[str, ResultQuestion]:
        used_ids = {attempt.version_id for attempt in self.attempts}
        used_versions = [version for version in self.versions.values() if version.pk in used_ids]
        questions: dict[str, ResultQuestion] = {}
        for version in [current_version, *used_versions]:
            is_current = version is current_version
            for number, rule in enumerate(version.scheme.rules, 1):
                if rule.question_id not in questions:
                    label = str(number) if is_current else _("old %(number)s") % {"number": number}
                    snapshot = version.question_snapshots[number - 1]
                    questions[rule.question_id] = ResultQuestion(label, snapshot, rule, is_current)
        return questions

    @property
    def mean_score(self) -> int | None:
        return round(statistics.fmean(self.scores)) if self.scores else None

    @property
    def median_score(self) -> int | None:
        return round(statistics.median(self.scores)) if self.scores else None

    @property
    def histogram(self) -> list[int]:
        """The number of students in each bin of ten points. The last bin includes a full score."""
        counts = Counter(
            min(HISTOGRAM_BIN_COUNT - 1, score * HISTOGRAM_BIN_COUNT // FULL_SCORE)
            for score in self.scores
        )
        return [counts[index] for index in range(HISTOGRAM_BIN_COUNT)]

    @cached_property
    def _tables_by_version_id(self) -> dict[int, list[_AnswerResultTable]]:
        return {
            pk: [_AnswerResultTable(version, index) for index in range(len(version.scoring_rules))]
            for pk, version in self.versions.items()
        }

    def list_answers(self, attempt: AttemptSummary) -> list[AnswerResult | None]:
        """Return one item for each of `questions`: None if the attempt's version lacks it."""
        indexes = self.versions[attempt.version_id].scheme.index_by_question_id
        tables = self._tables_by_version_id[attempt.version_id]
        answers = [table[choice] for table, choice in zip(tables, attempt.choices, strict=True)]
        for question_id, percent in attempt.overrides.items():
            index, credit = indexes[question_id], convert_percent_to_credit(percent)
            answers[index] = replace(answers[index], credit=credit, is_overridden=True)
        return [
            answers[indexes[question_id]] if question_id in indexes else None
            for question_id in self.questions
        ]


def sort_by_student_name(attempts: list[AttemptSummary]) -> list[AttemptSummary]:
    return sorted(attempts, key=lambda attempt: attempt.student_name.casefold())
