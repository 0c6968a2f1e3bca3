from collections.abc import Sequence
from typing import Any

from problems.extensions import QuestionWriter
from problems.models import Problem
from problems.packages.questions import QuestionSpec

from .services.questions import prepare_question_writer


class PaperQuestionStore:
    """The `QUESTION_STORE`, which saves and exports the questions of a paper's package."""

    def prepare_replacement(
        self, paper: Problem | None, questions: Sequence[QuestionSpec]
    ) -> QuestionWriter:
        return prepare_question_writer(paper, questions)

    def export_questions(self, paper: Problem) -> list[dict[str, Any]]:
        return [question.spec.to_json() for question in paper.questions.all()]
