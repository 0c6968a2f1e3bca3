"""Seed papers with submitted attempts, and students who are about to take one."""

import random

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from bench.seeding.manifest import SeedManifest
from bench.seeding.sessions import create_session_headers
from neuro_oj.bootstrap import initialize_site
from objective.models import Attempt, Paper
from objective.services.questions import replace_questions
from objective.services.versions import get_or_create_current_version
from problems.packages.questions import QuestionSpec

ATTEMPT_COUNT = 1000
CONCURRENT_STUDENT_COUNT = 300
QUESTION_COUNTS = {"small": 10, "large": 100, "huge": 500}


def seed_site(scale: float) -> SeedManifest:
    initialize_site()
    rng = random.Random(0)
    teacher = User.objects.get(is_superuser=True)
    students = User.objects.bulk_create(
        User(username=f"student{number}", password="!")
        for number in range(max(2, round(ATTEMPT_COUNT * scale)))
    )
    url_parameters: dict[str, str | int] = {}
    for name, question_count in QUESTION_COUNTS.items():
        paper = create_paper(teacher, question_count)
        attempts = create_attempts(paper, students[:30] if name == "small" else students, rng)
        paper_version = get_or_create_current_version(paper)
        open_attempt = Attempt.objects.create(
            user=students[0], paper=paper, version=paper_version, choices=[0] * question_count
        )
        url_parameters |= {
            name: paper.pk,
            f"{name}_open": str(open_attempt.uuid),
            f"{name}_done": str(attempts[0].uuid),
            f"{name}_question": paper_version.question_snapshots[0]["id"],
        }
    exam = create_paper(teacher, QUESTION_COUNTS["large"])
    with transaction.atomic():
        headers = {
            user.username: create_session_headers(user)
            for user in students[: round(CONCURRENT_STUDENT_COUNT * scale)]
        }
    return SeedManifest(
        summary=f"{len(students):,} students have taken the papers of 100 and 500 questions.",
        headers=headers | {"teacher": create_session_headers(teacher)},
        url_parameters=url_parameters | {"exam": exam.display_id, "exam_pk": exam.pk},
    )


def create_paper(teacher: User, question_count: int) -> Paper:
    paper = Paper(title=f"{question_count} questions", owner=teacher, visibility="public")
    paper.save()
    questions = (
        {
            "type": "multiple" if number % 4 == 3 else "single",
            "prompt": f"A loop doubles $x = {number}$ **twice**. Which of these can `x` be then?",
            "options": [{"key": key, "text": f"Value {number} {key}"} for key in "ABCD"],
            "answer": ["A", "C"] if number % 4 == 3 else ["A"],
            "explanation": f"Because $2 \\cdot 2 \\cdot {number} = {4 * number}$.",
        }
        for number in range(question_count)
    )
    replace_questions(paper, list(map(QuestionSpec.model_validate, questions)), author=teacher)
    return paper


def create_attempts(paper: Paper, students: list[User], rng: random.Random) -> list[Attempt]:
    paper_version = get_or_create_current_version(paper)
    attempts = []
    for student in students:
        ability = rng.betavariate(5, 3)
        choices = [
            rule.accepted_choices[0] if rng.random() < ability else rng.choice([0, 1, 2, 2, 4, 8])
            for rule in paper_version.scheme.rules
        ]
        attempt = Attempt(user=student, paper=paper, version=paper_version, choices=choices)
        attempt.score, attempt.submitted_at = (
            paper_version.scheme.compute_score(choices, {}),
            timezone.now(),
        )
        attempt.is_counted = attempt.has_seen_key = True
        attempts.append(attempt)
    return Attempt.objects.bulk_create(attempts)
