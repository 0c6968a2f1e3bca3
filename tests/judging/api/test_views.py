from datetime import timedelta

import pytest
from django.utils import timezone

from judging.models import Submission
from tests.factories.sum_problem import ACCEPTED_CODE, PARTIAL_CODE


@pytest.fixture
def post_submission(make_client, student, problem):
    def send_request(user=student, **fields):
        body = {"problem_id": "u1", "language": "python", "code": ACCEPTED_CODE, **fields}
        return make_client(user).post("/api/v1/submissions", body, "application/json")

    return send_request


def get_detail_url(response):
    return f"/api/v1/submissions/{response.json()['data']['id']}"


def test_create_returns_pending_submission(post_submission, problem):
    response = post_submission(problem_id=str(problem.uuid))
    data = response.json()["data"]
    assert response.status_code == 201
    assert data.keys() >= {"public_id", "user_id", "contest_id", "created_at"}
    assert (data["status"], data["result"], data["queue_position"]) == ("pending", None, 1)
    assert (data["language"], data["problem_id"]) == ("python3", str(problem.uuid))


def test_detail_and_status_return_result_after_judging(
    post_submission, judge, make_client, student
):
    url = get_detail_url(post_submission(code=PARTIAL_CODE, file_name="a.py"))
    judge.run_pending_judgements()
    client = make_client(student)
    data = client.get(url).json()["data"]
    assert (data["status"], data["code"], data["file_name"]) == ("finished", PARTIAL_CODE, "a.py")
    assert (data["result"]["verdict"], data["result"]["score"]) == ("WA", 5000)
    status = client.get(f"{url}/status").json()
    assert (status["id"], status["status"]) == (data["id"], "finished")
    assert status["judge_started_at"] <= status["judge_finished_at"]


def test_detail_returns_log_after_compile_error(post_submission, judge, make_client, student):
    url = get_detail_url(post_submission(code="print("))
    judge.run_pending_judgements()
    result = make_client(student).get(url).json()["data"]["result"]
    assert (result["status"], result["verdict"], result["score"]) == ("finished", "CE", 0)
    assert "SyntaxError" in result["output"]


def test_detail_omits_code_and_details_for_other_user(
    post_submission, judge, make_client, classmate
):
    url = get_detail_url(post_submission())
    judge.run_pending_judgements()
    data = make_client(classmate).get(url).json()["data"]
    assert (data["code"], data["result"]["output"], data["result"]["details"]) == (None, None, None)


def test_detail_and_create_return_404_for_private_problem(
    post_submission, make_client, classmate, problem
):
    url = get_detail_url(post_submission())
    problem.visibility = "private"
    problem.save()
    assert make_client(classmate).get(url).status_code == 404
    assert post_submission(classmate).status_code == 404


@pytest.mark.parametrize(
    ("fields", "invalid_field"),
    [
        ({"language": "cobol"}, "language"),
        ({"language": "java"}, "language"),  # known, but no worker has it
        ({"code": " \n"}, "code"),
        ({"code": "x" * 102_401}, "code"),
        ({"code": "a\0b"}, "code"),
        ({"code": "\ud800"}, "code"),
        ({"problem_id": None}, "problem_id"),
    ],
)
def test_create_names_invalid_field(post_submission, fields, invalid_field):
    response = post_submission(**fields)
    assert (response.status_code, response.json()["code"]) == (400, "VALIDATION_ERROR")
    assert [error["field"] for error in response.json()["errors"]] == [invalid_field]
    assert not Submission.objects.exists()


def test_create_rate_limits_each_student_for_one_minute(post_submission, settings, classmate):
    settings.SUBMISSIONS_PER_MINUTE = 2
    assert [post_submission().status_code for _ in range(3)] == [201, 201, 429]
    response = post_submission()
    assert response.json()["code"] == "RATE_LIMITED"
    assert 0 < response.json()["retry_after"] == int(response["Retry-After"]) <= 60
    assert post_submission(classmate).status_code == 201
    Submission.objects.update(created_at=timezone.now() - timedelta(seconds=61))
    assert post_submission().status_code == 201


def test_create_exempts_setter_from_rate_limit(post_submission, settings, setter):
    settings.SUBMISSIONS_PER_MINUTE = 2
    assert [post_submission(setter).status_code for _ in range(3)] == [201] * 3


def test_list_paginates_and_filters_own_submissions(
    post_submission, judge, make_client, student, classmate
):
    post_submission()
    post_submission(classmate)
    judge.run_pending_judgements()
    post_submission(language="c")

    def fetch_list(query):
        return make_client(student).get(f"/api/v1/submissions?{query}").json()

    page = fetch_list("per_page=1&page=2")
    assert page["pagination"] == {"page": 2, "per_page": 1, "total": 2, "total_pages": 2}
    assert page["data"][0]["problem"]["title"] == "Sums"
    assert "code" not in page["data"][0]
    today = timezone.localdate()
    expected = {"status=pending": 1, "status=error": 0, "language=c": 1, "problem_id=U2": 0}
    expected |= {f"from={today}&to={today}": 2, "to=2001-01-01T00:00:00Z": 0, "page=9": 0}
    assert {query: len(fetch_list(query)["data"]) for query in expected} == expected


@pytest.mark.parametrize(
    ("name", "value"), [("from", "0001-01-01T00:00:00+08:00"), ("status", "nonsense")]
)
def test_list_names_invalid_filter(make_client, student, name, value):
    assert name in make_client(student).get("/api/v1/submissions", {name: value}).json()["error"]


def test_test_run_is_private_and_unlisted(judge, make_client, student, classmate, problem):
    client = make_client(student)
    body = {"language": "python3", "code": ACCEPTED_CODE, "input": "4 5"}
    test_run = client.post("/api/v1/problems/U1/self-test", body, "application/json").json()["data"]
    judge.run_pending_judgements()
    url = f"/api/v1/self-tests/{test_run['id']}"
    assert client.get(url).json()["data"]["result"]["details"]["cases"][0]["actual_output"] == "9\n"
    assert make_client(classmate).get(url).status_code == 404
    assert client.get("/api/v1/submissions").json()["data"] == []
