from django.contrib.auth.models import AnonymousUser

from contests.services.activities import end_activity, release_results
from problems.models import Problem
from tests.factories.contests import (
    join_activity,
)


def test_public_paper_is_hidden_until_exam_results_are_released(
    make_exam, make_paper, client, setter, advance_time
):
    paper = make_paper()
    exam = make_exam(paper)
    assert client.get(paper.get_absolute_url()).status_code == 404
    advance_time(hours=2)
    release_results(exam, author=setter)
    assert client.get(paper.get_absolute_url()).status_code == 200


def test_own_problem_is_hidden_during_exam(
    make_exam, make_problem, student_client, student, advance_time
):
    notes = make_problem(owner=student, visibility="private", type="U")
    join_activity(make_exam(), student)
    paths = (notes.get_absolute_url(), f"/api/v1/problems/{notes.uuid}")
    assert [student_client.get(path).status_code for path in paths] == [404, 404]
    advance_time(hours=2)
    assert [student_client.get(path).status_code for path in paths] == [200, 200]


def test_is_visible_to_matches_visible_to_queryset_in_every_phase(
    make_exam,
    make_problem,
    make_paper,
    problem,
    paper,
    student,
    classmate,
    setter,
    other_setter,
    advance_time,
):
    third_party, unassigned = (make_problem(owner=other_setter) for _ in range(2))
    problems = [
        problem,
        paper,
        make_problem(),
        make_paper(visibility="public"),
        third_party,
        unassigned,
    ]
    exam = make_exam(*problems[:-1])
    visible_sets = set()
    for step in (
        lambda: None,
        lambda: join_activity(exam, student),
        lambda: end_activity(exam, author=setter),
        lambda: release_results(exam, author=setter),
    ):
        step()
        advance_time(minutes=1)
        for user in (AnonymousUser(), student, classmate, setter, other_setter):
            visible = frozenset(
                candidate for candidate in problems if candidate.is_visible_to(user)
            )
            assert visible == set(Problem.objects.visible_to(user))
            visible_sets.add(visible)
    assert len(visible_sets) >= 5
