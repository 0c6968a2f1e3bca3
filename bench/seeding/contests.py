"""Seed a large frozen contest, a course at the end of its term, and plagiarized homework."""

import random
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Max
from django.utils import timezone

from accounts.models import User
from bench.programs import generate_program, obfuscate_program
from bench.seeding.manifest import SeedManifest
from bench.seeding.sessions import create_session_headers
from common.db.batching import resume_pending_jobs
from contests.models import Activity, ActivityProblem, ActivitySubmission, Participation
from contests.models.activity_submissions import compute_code_hash
from contests.services.activities import build_activity, save_activity, set_published
from contests.services.activity_problems import add_problems
from contests.services.deadlines import process_deadlines
from contests.services.scheduling import create_participations, reschedule_activity
from courses.models import Course, Enrollment
from courses.services.courses import create_course
from courses.services.enrollments import enroll_students
from judging.models import Judgement, Submission
from neuro_oj.bootstrap import initialize_site
from problems.models import Problem

PARTICIPANT_COUNT, PROBLEM_COUNT, SUBMISSION_COUNT = 2000, 12, 50_000
STUDENT_COUNT, ACTIVITY_COUNT, PROBLEMS_PER_ACTIVITY = 300, 15, 4
SIMILARITY_PROGRAM_COUNT, COPY_COUNT = 1000, 20
VERDICT_WEIGHTS = {"AC": 30, "WA": 45, "TLE": 15, "CE": 10}


class SubmissionSpec(NamedTuple):
    participation: Participation
    activity_problem: ActivityProblem
    submitted_at: datetime
    result: tuple[str, int]  # a verdict and its credit
    code: str = "int main() {}"


def seed_site(scale: float) -> SeedManifest:
    initialize_site()
    rng, teacher = random.Random(0), User.objects.get(is_superuser=True)
    participant_count, program_count = (
        max(2, round(PARTICIPANT_COUNT * scale)),
        max(2 * COPY_COUNT, round(SIMILARITY_PROGRAM_COUNT * scale)),
    )
    users = User.objects.bulk_create(
        User(username=f"student{number}", password="!")
        for number in range(max(participant_count, program_count))
    )
    problems = [Problem(title=f"Problem {n}", owner=teacher) for n in range(PROBLEM_COUNT)]
    for problem in problems:
        problem.save()
    contest = _create_contest(
        users[:participant_count], problems, round(SUBMISSION_COUNT * scale), rng
    )
    course = _create_completed_course(users[: max(2, round(STUDENT_COUNT * scale))], problems, rng)
    homework = _create_plagiarized_homework(users[:program_count], problems[0], rng)
    submission_count = ActivitySubmission.objects.filter(participation__activity=contest).count()
    return SeedManifest(
        summary=(
            f"A frozen contest with {participant_count:,} participants, {PROBLEM_COUNT} problems "
            f"and {submission_count:,} submissions; a course of {course.students.count()} students "
            f"with {ACTIVITY_COUNT} activities of {PROBLEMS_PER_ACTIVITY} problems."
        ),
        headers={
            "student": create_session_headers(users[0]),
            "teacher": create_session_headers(teacher),
        },
        url_parameters={
            "contest": str(contest.uuid),
            "course": str(course.uuid),
            "homework": str(homework.uuid),
            "program_count": program_count,
            "copy_count": COPY_COUNT,
            "example": Problem.objects.earliest("pk").display_id,
        },
    )


def _create_contest(
    users: list[User], problems: list[Problem], count: int, rng: random.Random
) -> Activity:
    start, hour = timezone.now() - timedelta(minutes=280), timedelta(hours=1)
    contest = create_activity(
        Activity.Kind.CONTEST, None, problems, start, 5 * hour, freeze_at=start + 4 * hour
    )
    create_participations(contest, [user.pk for user in users])
    participations, activity_problems = (
        list(contest.participations.all()),
        list(contest.activity_problems.all()),
    )
    submission_times = (start + timedelta(minutes=280) * number / count for number in range(count))
    _insert_submissions(
        SubmissionSpec(
            rng.choice(participations),
            rng.choice(activity_problems),
            submitted_at,
            _choose_result(rng),
        )
        for submitted_at in submission_times
    )
    _recompute_results(contest)
    return contest


def _create_completed_course(
    users: list[User], problems: list[Problem], rng: random.Random
) -> Course:
    course, week = _create_course("Algorithms", users), timedelta(weeks=1)
    for number in range(ACTIVITY_COUNT):
        start = timezone.now() - (ACTIVITY_COUNT - number - 0.5) * week
        homework_problems = rng.sample(problems, PROBLEMS_PER_ACTIVITY)
        homework = create_activity(
            Activity.Kind.HOMEWORK, course, homework_problems, start, week, late_days=1
        )
        activity_problems = list(homework.activity_problems.all())
        _insert_submissions(
            SubmissionSpec(
                participation,
                activity_problem,
                start + rng.uniform(0, 1.03) * week,
                _choose_result(rng),
            )
            for participation in homework.participations.all()
            if rng.random() < 0.95
            for activity_problem in activity_problems
        )
        _recompute_results(homework)
        process_deadlines(homework)
    return course


def _create_plagiarized_homework(
    users: list[User], problem: Problem, rng: random.Random
) -> Activity:
    now, day = timezone.now(), timedelta(days=1)
    homework = create_activity(
        Activity.Kind.HOMEWORK, _create_course("Programming", users), [problem], now, day
    )
    originals = [generate_program(rng) for _ in users[COPY_COUNT:]]
    codes = [
        *map("\n".join, originals),
        *(obfuscate_program(original, rng) for original in originals[:COPY_COUNT]),
    ]
    activity_problem = homework.activity_problems.get()
    pairs = zip(homework.participations.order_by("user"), codes, strict=True)
    _insert_submissions(
        SubmissionSpec(participation, activity_problem, now, ("AC", 10_000), code)
        for participation, code in pairs
    )
    _recompute_results(homework)
    return homework


def _create_course(name: str, users: list[User]) -> Course:
    course = create_course(name, teacher=User.objects.get(is_superuser=True))
    enrollments = [
        Enrollment(user=user, student_number=f"{user.pk:08}", name=f"Student {user.pk}")
        for user in users
    ]
    enroll_students(course, enrollments)
    return course


def create_activity(
    kind: Activity.Kind,
    course: Course | None,
    problems: list[Problem],
    start: datetime,
    duration: timedelta,
    **settings: object,
) -> Activity:
    activity, author = build_activity(kind, course), problems[0].owner
    title = f"Week {course.activities.count() + 1}" if course else "Open round"
    vars(activity).update(title=title, starts_at=start, ends_at=start + duration, **settings)
    save_activity(activity, author=author)
    add_problems(activity, [problem.display_id for problem in problems], author=author)
    set_published(activity, True, author=author)
    resume_pending_jobs()
    return activity


def _recompute_results(activity: Activity) -> None:
    reschedule_activity(activity)
    resume_pending_jobs()


def _choose_result(rng: random.Random) -> tuple[str, int]:
    (verdict,) = rng.choices(list(VERDICT_WEIGHTS), list(VERDICT_WEIGHTS.values()))
    return verdict, 10_000 if verdict == "AC" else rng.randrange(10_000)


@transaction.atomic
def _insert_submissions(specs: Iterable[SubmissionSpec]) -> None:
    first_pk = Submission.all_objects.aggregate(last=Max("pk", default=0))["last"] + 1
    submissions, judgements, activity_submissions = [], [], []
    # A submission and its judgement reference each other, so assign their primary keys here.
    for pk, (participation, activity_problem, submitted_at, (verdict, credit), code) in enumerate(
        specs, first_pk
    ):
        foreign_keys = {"user_id": participation.user_id, "problem_id": activity_problem.problem_id}
        submissions.append(
            Submission(
                pk=pk,
                judgement_id=pk,
                language="cpp",
                code=code,
                created_at=submitted_at,
                **foreign_keys,
            )
        )
        result = {"verdict": verdict, "credit": credit, "score": credit, "time_ms": 1}
        judgements.append(
            Judgement(pk=pk, submission_id=pk, queue_order_at=submitted_at, state="done", **result)
        )
        activity_submissions.append(
            ActivitySubmission(
                submission_id=pk,
                participation=participation,
                activity_problem=activity_problem,
                code_hash=compute_code_hash(code),
            )
        )
    Submission.objects.bulk_create(submissions)
    Judgement.objects.bulk_create(judgements)
    ActivitySubmission.objects.bulk_create(activity_submissions)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), [Submission, Judgement]):
            cursor.execute(statement)
