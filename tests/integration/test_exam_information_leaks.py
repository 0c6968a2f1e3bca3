"""Requests every URL with every matching real ID, as each user who must not see a secret."""

import io
import itertools
import re
import zipfile
from collections import defaultdict

import pytest
from django.core.files.base import ContentFile
from django.urls import URLResolver, get_resolver
from django.utils import timezone

from contests.services.clarifications import create_question
from contests.services.participations import finish_participation
from courses.services.courses import create_course
from grading.services.overrides import set_grade_override
from objective.services.attempts import create_submitted_attempt
from problems.models import StatementImage
from tests.contests.conftest import (
    advance_time,
    course,
    make_exam,
    make_homework,
    make_paper,
    paper,
    problem,
)
from tests.factories.contests import DAY, create_judged_submission, join_activity
from tests.factories.papers import (
    QUESTIONS,
    SECRET_EXPLANATION,
    SINGLE_CHOICE_QUESTION,
    build_answers,
    submit_answers,
)

__all__ = ["advance_time", "course", "make_exam", "make_homework", "make_paper", "paper", "problem"]


SECRETS = {
    "course": ["Thaumaturgy"],
    "join code": [],
    "student number": ["S0077123"],
    "draft": ["Quagmire"],
    "exam problems": ["Xylophone", "Ziggurat", "Wombat", "Pangolin"],
    "next exam's problem": ["Narwhal"],
    "key": [SECRET_EXPLANATION],
    "hidden test": ["7310001", "8420002"],
    "exam code": ["sent_in_exam"],
    "old code": ["sent_last_week"],
    "grades": ["43.21", ":4321,", "33.33", ":3333,", "Marmalade"],
    "question": ["Gazebo"],
}


OWN_EXAM_SECRETS = {"course", "exam problems", "exam code", "question"}


PARAMETER_PATTERN = re.compile(r"<(?:\w+:)?(\w+)>|\(\?P<(\w+)>[^)]*\)")


# These contain no data, and are slow to generate.
SKIPPED_ROUTES = ("api/v1/schema", "admin/jsi18n/")


def iter_routes(resolver=None, prefix=""):
    for pattern in (resolver or get_resolver()).url_patterns:
        route = prefix + str(pattern.pattern).removeprefix("^").removesuffix("$")
        yield from iter_routes(pattern, route) if isinstance(pattern, URLResolver) else [route]


def iter_paths(route, ids):
    """Yield paths. `ids` is keyed by the path segment before a parameter, or by its name."""

    def list_values(match):
        word = route[: match.start()].rstrip("/").rpartition("/")[2]
        return ids.get(word) or ids.get(match[1] or match[2]) or ["1"]

    for values in itertools.product(*map(list_values, PARAMETER_PATTERN.finditer(route))):
        remaining = iter(values)
        yield "/" + PARAMETER_PATTERN.sub(lambda _, rest=remaining: str(next(rest)), route)


def read_response_text(response):
    content = b"".join(response.streaming_content) if response.streaming else response.content
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            content = b"".join(map(archive.read, archive.namelist()))
    return re.sub(r"\d\d:\d\d:\d\d\.\d+", "", content.decode(errors="replace"))


@pytest.fixture
def crawl(
    course,
    make_exam,
    make_homework,
    make_problem,
    make_paper,
    make_client,
    student,
    setter,
    advance_time,
):
    """`student` is taking an exam. Return a function that maps each secret found to its paths."""
    course.name = "Thaumaturgy"
    course.save()
    course.enrollments.filter(user=student).update(student_number="S0077123")
    problem = make_problem(title="Xylophone", statement="Ziggurat", visibility="private")
    image = StatementImage.objects.create(problem=problem, file=ContentFile(b"Pangolin", "p.png"))
    paper = make_paper([SINGLE_CHOICE_QUESTION | {"prompt": "Wombat"}, *QUESTIONS[1:]])
    public_problem = make_problem()
    old_submission = create_judged_submission(
        student, public_problem, None, "AC", code="sent_last_week = 1"
    )
    old_attempt = submit_answers(student, paper, "A")
    advance_time(days=7)
    draft = make_homework(public_problem, title="Quagmire", publish=False)
    upcoming_problem = make_problem(title="Narwhal", visibility="private")
    tomorrow = timezone.now() + DAY
    upcoming = make_homework(upcoming_problem, starts_at=tomorrow, ends_at=tomorrow + DAY)
    exam = make_exam(problem, paper, public_problem)
    participation = join_activity(exam, student)
    submission = create_judged_submission(
        student, problem, exam, "WA", 4321, code="sent_in_exam = 1"
    )
    attempt = create_submitted_attempt(student, paper, build_answers(paper, "B"), exam.contest_id)
    set_grade_override(
        participation, exam.activity_problems.last(), points=1, comment="Marmalade", author=setter
    )
    create_question(participation, "Gazebo", None)
    problems = [problem, paper, public_problem, upcoming_problem]
    ids = {
        "classes": [course.uuid],
        **dict.fromkeys(["activities", "contests"], (exam.uuid, draft.uuid, upcoming.uuid)),
        **dict.fromkeys(["reference", "id"], tuple(target.display_id for target in problems)),
        "submissions": [submission.uuid, old_submission.uuid, attempt.uuid, old_attempt.uuid],
        **dict.fromkeys(["attempts", "scripts"], (attempt.uuid, old_attempt.uuid)),
        "self-tests": [submission.uuid],
        "pictures": [image.uuid],
        "label": ["A", "B"],
        "user_id": [student.pk],
        **dict.fromkeys(["first", "second", "submission"], (submission.pk,)),
        "extension": ["xlsx"],
        "kind": ["exam"],
        "problem": [problem.pk],
        "paper": [paper.pk],
        "attempt_id": [attempt.pk],
        "course": [course.pk],
        "activity": [exam.pk],
        "qid": [paper.questions.first().uuid],
    }
    paths = {
        path
        for route in iter_routes()
        if route not in SKIPPED_ROUTES
        for path in iter_paths(route, ids)
    }
    paths |= {"/problems/?keyword=Xylo", "/api/v1/problems?type=U", "/submissions/?verdict=WA"}
    paths |= {f"/api/v1/problems/submissions?user_id={student.pk}&paper_id={paper.uuid}"}
    secrets = SECRETS | {"join code": [course.join_code[:5] + "-"]}

    def find_secrets(user):
        client, found = make_client(user), defaultdict(list)
        for path in sorted(paths):
            if user and not user.is_staff and path.startswith("/admin/") and len(path) > 30:
                continue  # the shorter paths have tested the admin's login check
            content = read_response_text(client.get(path))
            for name, words in secrets.items():
                found[name] += [path] * any(word in content for word in words)
        return {name: paths for name, paths in found.items() if paths}

    return find_secrets


def test_no_url_leaks_secret_during_exam(
    crawl, student, classmate, setter, other_setter, advance_time
):
    def find_leaks(user, allowed=()):
        return {name: paths for name, paths in crawl(user).items() if name not in allowed}

    create_course("Another", teacher=other_setter)
    assert crawl(setter).keys() >= SECRETS.keys()  # so the crawl can detect each one
    assert not find_leaks(None)
    assert not find_leaks(other_setter)
    assert not find_leaks(classmate, {"course"})
    assert not find_leaks(student, OWN_EXAM_SECRETS)
    advance_time(minutes=1)
    finish_participation(student.participations.get(started_at__isnull=False))
    assert not find_leaks(student, {"course", "old code"})


def test_staff_actions_are_denied_to_student_and_other_teacher(
    course, make_exam, make_client, student, other_setter
):
    exam, enrollment = make_exam(), course.enrollments.get(user=student)
    ids = {"classes": [course.uuid], "activities": [exam.uuid], "user_id": [student.pk]}
    ids |= {"kind": ["exam"], "label": ["A"]}
    form = {
        "action": "end",
        "joining": "on",
        "enrollment": enrollment.pk,
        "delete": "",
        "starter_code": "x",
    }
    form |= {"activity_problem": exam.activity_problems.first().pk, "points": 1, "comment": "Mine"}
    course_routes = [route for route in iter_routes() if re.match("(classes|activities)/<", route)]
    for user in (student, other_setter):
        client = make_client(user)
        accepted = {
            route.rpartition(">/")[2]
            for route in course_routes
            for path in iter_paths(route, ids)
            if client.post(path, form).status_code not in (403, 404, 405)
        }
        assert accepted == ({"enter/", "finish/", "messages/"} if user == student else set())
