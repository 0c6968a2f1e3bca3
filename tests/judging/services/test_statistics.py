import io

from judging.models import ProblemStats, Solve, UserStats
from problems.models import Problem
from problems.services.uploads import replace_tests, stage_tests
from tests.factories.rejudges import run_and_apply_rejudge
from tests.factories.submissions import fetch_judgement, insert_submission, submit_python
from tests.factories.sum_problem import ACCEPTED_CODE, build_tests_zip


def get_solved_count():
    return UserStats.objects.get().solved_count


def create_public_problem(owner):
    return Problem.objects.create(title="Sums", owner=owner, visibility="public")


def test_solve_refers_to_fastest_accepted_submission(judge, student, problem):
    slow = submit_python(student, problem, "sum(range(9**7))\n" + ACCEPTED_CODE)
    fast = submit_python(student, problem)
    judge.run_pending_judgements()
    assert fetch_judgement(slow).verdict == "AC"
    assert Solve.objects.get().submission == fast


def test_solved_count_drops_after_rejudge(judge, student, setter, problem):
    insert_submission(student, problem, "AC", code=ACCEPTED_CODE)
    problem.submissions.update(language="python3")
    assert get_solved_count() == 1
    with stage_tests(io.BytesIO(build_tests_zip([("1 1\n", "5\n", 1)]))) as upload:
        replace_tests(problem, upload, author=setter)
    run_and_apply_rejudge(judge)
    assert get_solved_count() == 0


def test_solved_count_excludes_private_and_deleted_problems(
    student, setter, django_capture_on_commit_callbacks
):
    problems = [create_public_problem(setter) for _ in range(3)]
    for problem in problems:
        insert_submission(student, problem, "AC")
    assert get_solved_count() == 3
    problems[0].visibility = "private"
    problems[0].save()
    assert get_solved_count() == 2
    with django_capture_on_commit_callbacks(execute=True):
        problems[1].delete()
    assert get_solved_count() == 1


def test_solver_count_counts_each_existing_user_once(
    student, classmate, setter, django_capture_on_commit_callbacks
):
    problem = create_public_problem(setter)
    for user in (student, student, classmate):
        insert_submission(user, problem, "AC")
    assert ProblemStats.objects.get().solver_count == 2
    with django_capture_on_commit_callbacks(execute=True):
        classmate.delete()
    assert ProblemStats.objects.get().solver_count == 1
