import pytest

from judging.selectors.queue import list_unfinished_judgements
from problems.models import Problem
from problems.services.skeletons import apply_skeleton
from tests.factories.bundles import DOUBLING_SOLUTION
from tests.factories.submissions import submit_python
from tests.factories.sum_problem import ACCEPTED_CODE, PARTIAL_CODE
from tests.support.problem_editor import save_files


@pytest.fixture
def setter_client(make_client, setter):
    return make_client(setter)


@pytest.fixture
def submit_and_judge(make_client, student, judge):
    """Submit through the API and judge. Return the submission's data, or the error's body."""

    def submit_solution(problem, user=student, *, is_test_run=False, **fields):
        client = make_client(user)
        if "file" not in fields:
            fields = {"language": "python", "code": DOUBLING_SOLUTION, **fields}
        path = f"problems/{problem.display_id}/self-test" if is_test_run else "submissions"
        response = client.post(f"/api/v1/{path}", {"problem_id": problem.display_id, **fields})
        if response.status_code != 201:
            return response.json()
        judge.run_pending_judgements()
        collection = "self-tests" if is_test_run else "submissions"
        return client.get(f"/api/v1/{collection}/{response.json()['data']['id']}").json()["data"]

    return submit_solution


@pytest.fixture
def run_and_drain_queue(judge, django_capture_on_commit_callbacks):
    """Call a function, judge everything that it causes, and return the function's result."""

    def run_function(function, *args, **kwargs):
        with django_capture_on_commit_callbacks(execute=True):
            result = function(*args, **kwargs)
        while list_unfinished_judgements().exists():
            with django_capture_on_commit_callbacks(execute=True):
                judge.run_pending_judgements()
        return result

    return run_function


@pytest.fixture
def make_verified_problem(run_and_drain_queue, setter):
    def create_problem(skeleton):
        problem = Problem.objects.create(title="New", owner=setter, visibility="public")
        run_and_drain_queue(apply_skeleton, problem, skeleton, author=setter)
        return Problem.objects.get(pk=problem.pk)

    return create_problem


@pytest.fixture
def changed_problem(judge, setter_client, student, classmate, problem):
    """It has an AC and a WA, which a rejudge would swap, because its last answer has changed."""
    submit_python(student, problem, ACCEPTED_CODE)
    submit_python(classmate, problem, PARTIAL_CODE)
    judge.run_pending_judgements()
    save_files(setter_client, problem, {"03.out": "10"})
    return problem
