import pytest
from django.core.exceptions import ValidationError

from contests.services.activity_problems import remove_problem
from tests.factories.contests import (
    create_judged_submission,
    get_total_points,
)
from tests.support.pages import build_url


def test_add_problems_rejects_private_third_party_problem(
    make_homework, make_problem, other_setter
):
    with pytest.raises(ValidationError, match="not the ID of a public problem"):
        make_homework(make_problem(visibility="private", owner=other_setter))


def test_add_problems_rejects_third_party_paper_in_exam(make_exam, make_paper, other_setter):
    with pytest.raises(ValidationError, match="only to homework"):
        make_exam(make_paper(owner=other_setter))


def test_add_problems_accepts_public_third_party_problems_in_homework(
    make_homework, make_problem, make_paper, other_setter
):
    homework = make_homework(make_problem(owner=other_setter), make_paper(owner=other_setter))
    assert homework.activity_problems.count() == 2


def post_problem_update(client, activity_problem, **form):
    url = build_url("activity-problems-update", activity_problem.activity)
    client.post(url, {"activity_problem": activity_problem.pk} | form)


def test_move_problem_up_reassigns_labels(make_homework, teacher_client, problem, paper):
    homework = make_homework(paper, problem)
    post_problem_update(teacher_client, homework.activity_problems.last(), up="")
    assert list(map(str, homework.activity_problems.all())) == ["A. Sums", "B. Quiz"]


def test_set_problem_points_rescales_scores(make_homework, teacher_client, student, problem):
    homework = make_homework()
    create_judged_submission(student, problem, homework, "WA", 5000)
    post_problem_update(teacher_client, homework.activity_problems.get(), points=15)
    assert get_total_points(homework, student) == 7.5


def test_remove_problem_succeeds_when_only_others_have_work(
    make_homework, student, setter, problem, paper
):
    homework = make_homework(paper, problem)
    create_judged_submission(student, problem, homework, "WA", 5000)
    first, second = homework.activity_problems.all()
    remove_problem(first, author=setter)
    assert homework.activity_problems.get() == second
