"""A paper's results as spreadsheet rows. The first row of each table is its header."""

from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from common.spreadsheets.writers import CellValue

from .analysis import compute_question_stats
from .results import PaperResults, sort_by_student_name


def iter_score_rows(results: PaperResults) -> Iterator[list[CellValue]]:
    """Give each question's credit from 0 to 1, or None if it is void or was not asked."""
    yield [_("Student"), _("Score"), *_build_question_headings(results)]
    for attempt in sort_by_student_name(results.attempts):
        credits = (
            round(answer.credit_fraction, 4) if answer and not answer.is_void else None
            for answer in results.list_answers(attempt)
        )
        yield [attempt.student_name, attempt.score / 100, *credits]


def iter_answer_rows(results: PaperResults) -> Iterator[list[CellValue]]:
    yield [_("Student"), *_build_question_headings(results)]
    for attempt in sort_by_student_name(results.attempts):
        texts = (answer.text if answer else None for answer in results.list_answers(attempt))
        yield [attempt.student_name, *texts]


def _build_question_headings(results: PaperResults) -> list[str]:
    heading = _("Q%(number)s")
    return [heading % {"number": question.label} for question in results.questions.values()]


def iter_analysis_rows(results: PaperResults) -> Iterator[list[CellValue]]:
    yield [
        pgettext("of a question", "Number"),
        _("Question"),
        _("Correct answer"),
        _("Weight"),
        _("Students"),
        _("Difficulty"),
        _("Discrimination"),
        _("Top students prefer"),
        _("No answer"),
        _("Options selected"),
    ]
    for stats in compute_question_stats(results):
        question = stats.question
        yield [
            question.label,
            question.snapshot["prompt"]["text"],
            _("void") if question.rule.is_void else stats.answer_key_text,
            question.rule.effective_weight_hundredths / 100,
            stats.all_students.student_count,
            _round_statistic(stats.difficulty),
            _round_statistic(stats.discrimination),
            stats.preferred_distractor,
            stats.unanswered_count,
            "; ".join(f"{option.label}: {option.total_count}" for option in stats.options),
        ]


def _round_statistic(value: float | None) -> float | None:
    return None if value is None else round(value, 3)
