import re

import pytest

from judging.models import Submission
from tests.factories.sum_problem import ACCEPTED_CODE


def test_submit_solution_redirects_to_detail_without_javascript(make_client, student, problem):
    form = {"language": "python3", "code": ACCEPTED_CODE.replace("\n", "\r\n"), "action": "submit"}
    response = make_client(student).post("/problems/U1/submit/", form, follow=True)
    assert re.search(r"data-summary>\s*Pending", response.text)
    assert Submission.objects.get().code == ACCEPTED_CODE


@pytest.mark.parametrize(
    ("fields", "expected_error"),
    [
        ({"code": ""}, "no code"),
        ({"code": "a\0"}, "NUL"),
        ({"action": "run"}, "no samples"),
        ({"action": "run", "use_custom_input": "on", "input": "1" * 300_000}, "input is longer"),
    ],
)
def test_submit_solution_explains_invalid_input(
    make_client, student, make_problem, fields, expected_error
):
    make_problem(samples=())
    form = {"language": "python3", "code": ACCEPTED_CODE, **fields}
    response = make_client(student).post("/problems/U1/submit/", form, headers={"X-Panel": "1"})
    assert response.status_code == 400
    assert expected_error in response.text
