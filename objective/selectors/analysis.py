"""Item analysis: each question's difficulty, discrimination and option frequencies."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from objective.models import PaperVersion
from objective.scoring import FULL_CREDIT, convert_percent_to_credit
from objective.snapshots import format_accepted_choices, format_choice, get_option_html, map_choice

from .results import PaperResults, ResultQuestion
from .scores import AttemptSummary

GROUP_FRACTION = 0.27  # Kelley's size for the upper and the lower group
MIN_STUDENTS_TO_FLAG = 2


@dataclass
class GroupStats:
    """One group's answers to one question."""

    student_count: int = 0
    total_credit: int = 0
    # The key None counts choices that are not possible in the question's newest version.
    choice_counts: Counter[int | None] = field(default_factory=Counter)

    @property
    def mean_credit(self) -> float | None:
        return self.total_credit / FULL_CREDIT / self.student_count if self.student_count else None

    def count_selections(self, option_index: int) -> int:
        return sum(
            count
            for choice, count in self.choice_counts.items()
            if choice and choice >> option_index & 1
        )


class OptionStats(NamedTuple):
    label: str
    html: str
    is_correct: bool
    total_count: int
    upper_count: int
    lower_count: int


@dataclass
class QuestionStats:
    """Covers every version that has the question."""

    question: ResultQuestion
    all_students: GroupStats
    upper_group: GroupStats
    lower_group: GroupStats

    @property
    def answer_key_text(self) -> str:
        return format_accepted_choices(self.question.rule.accepted_choices, self.question.snapshot)

    @property
    def difficulty(self) -> float | None:
        """The mean credit, so a higher value means an easier question."""
        return self.all_students.mean_credit

    @property
    def discrimination(self) -> float | None:
        upper_mean, lower_mean = self.upper_group.mean_credit, self.lower_group.mean_credit
        if upper_mean is None or lower_mean is None or self.all_students.student_count < 2:
            return None
        return upper_mean - lower_mean

    @property
    def unanswered_count(self) -> int:
        return self.all_students.choice_counts[0]

    @cached_property
    def preferred_distractor(self) -> str:
        """The incorrect answer that the upper group prefers to the key, or an empty string."""
        counts, rule = self.upper_group.choice_counts, self.question.rule
        distractors = [
            (count, choice)
            for choice, count in counts.items()
            if choice and choice not in rule.accepted_choices
        ]
        count, distractor = max(distractors, default=(0, 0))
        correct_count = sum(counts[choice] for choice in set(rule.accepted_choices))
        if rule.is_void or count < MIN_STUDENTS_TO_FLAG or count <= correct_count:
            return ""
        return format_choice(distractor, self.question.snapshot)

    @property
    def options(self) -> list[OptionStats]:
        snapshot, rule = self.question.snapshot, self.question.rule
        return [
            OptionStats(
                label=format_choice(1 << index, snapshot),
                html=get_option_html(snapshot["type"], option["key"], option["html"]),
                is_correct=any(choice >> index & 1 for choice in rule.accepted_choices),
                total_count=self.all_students.count_selections(index),
                upper_count=self.upper_group.count_selections(index),
                lower_count=self.lower_group.count_selections(index),
            )
            for index, option in enumerate(snapshot["options"])
        ]


def compute_question_stats(results: PaperResults) -> list[QuestionStats]:
    """Return the statistics of each question in `results`.

    Students who tie at the boundary of the upper or lower group all belong to that group.
    """
    upper_attempts, lower_attempts = [], []
    if results.attempts:
        group_size = max(1, round(GROUP_FRACTION * len(results.scores)))
        min_upper, max_lower = results.scores[-group_size], results.scores[group_size - 1]
        upper_attempts = [attempt for attempt in results.attempts if attempt.score >= min_upper]
        lower_attempts = [attempt for attempt in results.attempts if attempt.score <= max_lower]
    groups = [
        _compute_group_stats(results, attempts)
        for attempts in (results.attempts, upper_attempts, lower_attempts)
    ]
    return [
        QuestionStats(question, *(group[question_id] for group in groups))
        for question_id, question in results.questions.items()
    ]


def _compute_group_stats(
    results: PaperResults, attempts: Sequence[AttemptSummary]
) -> dict[str, GroupStats]:
    attempts_by_version_id: dict[int, list[AttemptSummary]] = defaultdict(list)
    for attempt in attempts:
        attempts_by_version_id[attempt.version_id].append(attempt)
    stats_by_question_id = {question_id: GroupStats() for question_id in results.questions}
    for version_id, version_attempts in attempts_by_version_id.items():
        version = results.versions[version_id]
        _add_choices(stats_by_question_id, results.questions, version, version_attempts)
        _apply_overrides(stats_by_question_id, version, version_attempts)
    return stats_by_question_id


def _add_choices(
    stats_by_question_id: Mapping[str, GroupStats],
    questions: Mapping[str, ResultQuestion],
    version: PaperVersion,
    attempts: Sequence[AttemptSummary],
) -> None:
    choices_by_question = zip(*(attempt.choices for attempt in attempts), strict=True)
    for snapshot, credit_table, choices in zip(
        version.question_snapshots, version.scheme.credit_tables, choices_by_question, strict=True
    ):
        stats = stats_by_question_id[snapshot["id"]]
        newest_snapshot = questions[snapshot["id"]].snapshot
        stats.student_count += len(attempts)
        for choice, count in Counter(choices).items():
            stats.total_credit += count * credit_table[choice]
            stats.choice_counts[map_choice(choice, snapshot, newest_snapshot)] += count


def _apply_overrides(
    stats_by_question_id: Mapping[str, GroupStats],
    version: PaperVersion,
    attempts: Sequence[AttemptSummary],
) -> None:
    for attempt in attempts:
        for question_id, percent in attempt.overrides.items():
            index = version.scheme.index_by_question_id[question_id]
            original_credit = version.scheme.credit_tables[index][attempt.choices[index]]
            difference = convert_percent_to_credit(percent) - original_credit
            stats_by_question_id[question_id].total_credit += difference
