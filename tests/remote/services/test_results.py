import pytest

from judging.models import Solve


def build_details(status, **fields):
    return {"details": {"cases": [{"case_id": "1", "status": status, **fields}]}}


@pytest.mark.parametrize(
    ("result", "verdict", "credit"),
    [
        ({"score": 10000}, "AC", 10000),
        ({"score": 7250.0}, "WA", 7250),
        ({"score": 0, **build_details("TimeLimitExceeded")}, "TLE", 0),
        ({"status": "Accepted", "score": 1000}, "AC", 10000),
        ({"score": 1000, **build_details("Accepted", hidden=True)}, "AC", 10000),
        ({"score": 1000, **build_details("Accepted", hidden=False)}, "WA", 1000),
        ({"score": 10000, "verdict": "WA", "credit": 5000}, "WA", 5000),
        ({"status": "error", "score": 10000}, "IE", 0),
    ],
)
def test_conversion_derives_verdict_and_credit(
    remote_judge, submission, run_attempt, result, verdict, credit
):
    remote_judge.result = {"status": "finished", **result}
    judgement = run_attempt()
    assert (judgement.verdict, judgement.credit) == (verdict, credit)
    assert Solve.objects.exists() == (verdict == "AC")


def test_conversion_drops_hidden_data_and_logs(
    remote_judge, submission, run_attempt, make_client, student
):
    cases = [
        {"case_id": "a", "status": "WrongAnswer", "hidden": False, "input": "<b>Visible\0"},
        {"case_id": "b", "status": "WrongAnswer", "hidden": True, "input": "Secret"},
        {"case_id": "c", "status": "WrongAnswer", "message": "Secret", "subtask": 9},
    ]
    details = {"cases": cases, "log": "Secret"}
    remote_judge.result |= {"score": 0, "output": "Secret", "details": details}
    assert "Secret" not in str(vars(run_attempt()))
    assert "&lt;b&gt;Visible" in make_client(student).get(submission.get_absolute_url()).text


def test_conversion_accepts_lone_surrogates(
    remote_judge, submission, run_attempt, make_client, student
):
    details = build_details("WrongAnswer", hidden=False, actual_output="\ud83d")
    remote_judge.result |= {"score": 0, "note": "\ud83d", **details}
    assert run_attempt().verdict == "WA"
    assert make_client(student).get(submission.get_absolute_url()).status_code == 200


def test_conversion_keeps_points_of_tests_outside_subtasks(remote_judge, submission, run_attempt):
    cases = [{"points": 30, "subtask": 1}, {"points": 70}]
    subtasks = [{"name": "", "points": 30, "earned": 0}]
    remote_judge.result |= {"score": 7000, "details": {"cases": cases, "subtasks": subtasks}}
    assert [row["earned"] for row in run_attempt().subtask_rows] == [0, 70]
