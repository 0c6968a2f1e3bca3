"""Time the transactions of regrades and of paper edits."""

import io
import random
from datetime import timedelta
from typing import TYPE_CHECKING

from django.utils import timezone

from accounts.models import User
from bench.seeding.contests import create_activity
from bench.seeding.papers import ATTEMPT_COUNT, create_attempts, create_paper
from contests.models import Activity
from courses.models import Enrollment
from courses.services.courses import create_course
from objective.services.questions import reorder_questions, replace_questions, save_question
from objective.services.regrades import regrade_paper, update_answer_key
from objective.services.scores import override_question_score
from objective.services.versions import get_or_create_current_version
from problems.models import Problem
from problems.packages.questions import MAX_QUESTIONS
from problems.selectors.exports import export_bundle
from problems.services.imports import import_bundle

if TYPE_CHECKING:
    from bench.locks.operations import LockTimer

QUESTION_COUNT = 100


def measure_papers(timer: "LockTimer", admin: User, scale: float) -> None:
    paper = _create_attempted_paper(admin, max(2, round(ATTEMPT_COUNT * scale)))
    _measure_regrades(timer, admin, paper)
    _measure_edits(timer, admin, paper)
    _measure_edits(timer, admin, create_paper(admin, max(2, round(MAX_QUESTIONS * scale))))


def _create_attempted_paper(admin: User, attempt_count: int) -> Problem:
    users = (User(username=f"examinee{index}", password="!") for index in range(attempt_count))
    students = User.objects.bulk_create(users)
    course, paper = (
        create_course("Quiz", teacher=admin),
        create_paper(admin, QUESTION_COUNT),
    )
    Enrollment.objects.bulk_create(Enrollment(course=course, user=user) for user in students)
    homework = create_activity(
        Activity.Kind.HOMEWORK, course, [paper], timezone.now(), timedelta(days=1)
    )
    create_attempts(paper, students, random.Random(0))
    paper.attempts.update(contest_id=homework.contest_id)
    return paper


def _measure_regrades(timer: "LockTimer", admin: User, paper: Problem) -> None:
    question, attempt = paper.questions.earliest("sort_order"), paper.attempts.earliest("pk")
    spec = question.spec.model_copy(update={"answer": ["B"]})
    revision = get_or_create_current_version(paper).revision
    with timer.measure(f"Fix a key of a paper with {paper.attempts.count():,} attempts"):
        update_answer_key(question, spec, revision=revision, author=admin)
    specs = [row.spec.model_copy(update={"answer": ["D"]}) for row in paper.questions.all()]
    replace_questions(paper, specs, author=admin)
    revision = get_or_create_current_version(paper).revision
    with timer.measure(f"Regrade all its {len(specs)} questions"):
        regrade_paper(paper, revision=revision, author=admin)
    with timer.measure("Override the grade of one answer"):
        override_question_score(
            attempt, str(question.uuid), percent=50, comment="Half", author=admin
        )


def _measure_edits(timer: "LockTimer", admin: User, paper: Problem) -> None:
    questions = list(paper.questions.all())
    specs, size = [question.spec for question in questions], f"{len(questions):,} questions"
    with timer.measure(f"Edit one of {size}"):
        spec = specs[0].model_copy(update={"prompt": "Edited"})
        save_question(questions[0], spec, author=admin)
    with timer.measure(f"Reverse {size}"):
        question_ids = [str(question.uuid) for question in reversed(questions)]
        reorder_questions(paper, question_ids, author=admin)
    with timer.measure(f"Store the rendering of {size}"):
        get_or_create_current_version(paper)
    with timer.measure(f"Import {size}"):
        replace_questions(paper, specs, author=admin)
    bundle = io.BytesIO()
    export_bundle(paper, bundle, with_number=False)
    with timer.measure(f"Import a bundle of {size}"):
        import_bundle(bundle, user=admin, target=paper)
