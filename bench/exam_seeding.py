"""Seed a finished rejudge that is ready to apply, and an exam that is about to end."""

import io
import uuid
import zipfile
from datetime import timedelta

from django.db.models import OuterRef, Subquery
from django.utils import timezone

from accounts.models import User
from bench.drill.exam_fixture import ExamFixture, ExamStudent
from bench.seeding.sessions import create_session_headers
from common.db.batching import resume_pending_jobs
from contests.models import Activity, ActivitySubmission
from contests.services.activities import build_activity, save_activity
from contests.services.activity_problems import add_problems
from contests.services.participations import start_participation
from courses.models import Enrollment
from courses.services.courses import create_course
from judging.models import Judgement, Rejudge, Submission
from objective.models import Paper
from objective.services.attempts import start_attempt
from objective.services.questions import replace_questions
from problems.models import Problem
from problems.packages.questions import QuestionSpec
from problems.services.imports import import_problem

SUBMISSIONS_PER_STUDENT = 10


def create_finished_rejudge(submission_count: int) -> int:
    """Return the id of a rejudge that turns `submission_count` homework answers from WA to AC."""
    problem = _create_problem()
    student_count = submission_count // SUBMISSIONS_PER_STUDENT
    homework = _create_activity(Activity.Kind.HOMEWORK, [problem], student_count)
    participations = list(homework.participations.all()) * SUBMISSIONS_PER_STUDENT
    submissions = Submission.objects.bulk_create(
        Submission(user_id=participation.user_id, problem=problem, language="python3", verdict="WA")
        for participation in participations
    )
    _create_judgements(submissions, verdict="WA", score=0)
    original = Judgement.objects.filter(submission=OuterRef("pk")).values("pk")
    problem.submissions.update(judgement=Subquery(original))
    activity_problem = homework.activity_problems.get()
    ActivitySubmission.objects.bulk_create(
        ActivitySubmission(
            submission=submission, participation=participation, activity_problem=activity_problem
        )
        for submission, participation in zip(submissions, participations, strict=True)
    )
    rejudge = Rejudge.objects.create(author=problem.owner, subject=str(problem))
    result = {"verdict": "AC", "score": 10_000, "credit": 10_000}
    _create_judgements(submissions, rejudge=rejudge, priority=Judgement.Priority.REJUDGE, **result)
    return rejudge.pk


def create_exam_fixture(student_count: int, rejudge_size: int, remaining_s: float) -> ExamFixture:
    """Problem A adds two numbers, and B is a paper whose one question has the key `true`."""
    rejudge_id, problem = create_finished_rejudge(rejudge_size), _create_problem()
    paper = Paper(title="Quiz", owner=problem.owner)
    paper.save()
    question = {"type": "judge", "prompt": "Zero is even.", "answer": [True]}
    replace_questions(paper, [QuestionSpec.model_validate(question)], author=paper.owner)
    exam, students = _create_activity(Activity.Kind.EXAM, [problem, paper], student_count), []
    for participation in exam.participations.select_related("user"):
        start_participation(exam, participation.user, ip_address="127.0.0.1")
        attempt = start_attempt(participation.user, paper, exam.contest_id)
        students.append(
            ExamStudent(
                participation.pk,
                attempt.get_absolute_url(),
                create_session_headers(participation.user),
            )
        )
    exam.ends_at = timezone.now() + timedelta(seconds=remaining_s)
    save_activity(exam, author=paper.owner)
    return ExamFixture(
        activity_id=exam.pk,
        url=exam.get_absolute_url(),
        deadline=exam.ends_at.timestamp(),
        question_id=attempt.version.question_snapshots[0]["id"],
        paper_revision=attempt.version.revision,
        rejudge_id=rejudge_id,
        students=students,
        teacher_headers=create_session_headers(paper.owner),
    )


def _create_problem() -> Problem:
    package = io.BytesIO()
    with zipfile.ZipFile(package, "w") as archive:
        archive.writestr("1.in", "1 2\n")
        archive.writestr("1.out", "3\n")
    package.seek(0)
    problem = Problem(title="Sums", owner=User.objects.get(username="admin"))
    import_problem(problem, package)
    return problem


def _create_activity(kind: Activity.Kind, problems: list[Problem], student_count: int) -> Activity:
    teacher, prefix = problems[0].owner, f"{kind}-{uuid.uuid4().hex[:8]}"
    course = create_course(prefix, teacher=teacher)
    users = User.objects.bulk_create(
        User(username=f"{prefix}-{index}", password="!") for index in range(student_count)
    )
    Enrollment.objects.bulk_create(Enrollment(course=course, user=user) for user in users)
    activity = build_activity(kind, course)
    activity.title, activity.starts_at = prefix, timezone.now()
    activity.ends_at, activity.is_published = activity.starts_at + timedelta(hours=1), True
    save_activity(activity, author=teacher)
    resume_pending_jobs()
    add_problems(activity, [problem.display_id for problem in problems], author=teacher)
    return activity


def _create_judgements(submissions: list[Submission], **fields: object) -> None:
    Judgement.objects.bulk_create(
        Judgement(
            submission=submission, state="done", queue_order_at=submission.created_at, **fields
        )
        for submission in submissions
    )
