import pytest

from judging.models import LlmCall, Submission
from problems.models import LlmSettings
from tests.factories.bundles import BUNDLE_EXAMPLES_DIR, build_example_bundle
from tests.factories.rejudges import run_and_apply_rejudge
from tests.support.llm_server import API_KEY

LLM_SOLUTION = (BUNDLE_EXAMPLES_DIR / "llm/submissions/asks.py").read_text()

# The gateway records each call from its own thread, which sees only committed rows.
with_commits = pytest.mark.django_db(transaction=True, serialized_rollback=True)


@pytest.fixture
def llm_problem(llm_server, make_bundle):
    LlmSettings.objects.create(pk=1, base_url=llm_server.url, model="tiny", api_key=API_KEY)
    return make_bundle(build_example_bundle("llm"))


@with_commits
def test_gateway_records_calls_and_charges_rejudge_to_nobody(
    submit_and_judge, judge, llm_problem, llm_server, make_client, admin, student
):
    llm_server.statuses = [500, 500]
    data = submit_and_judge(llm_problem, code=LLM_SOLUTION)
    assert (data["status"], data["result"]["verdict"]) == ("error", "IE")
    run_and_apply_rejudge(judge)
    assert Submission.objects.get().current_judgement.score == 10000
    calls = LlmCall.objects.all()
    token_count = sum(call.prompt_tokens + call.completion_tokens for call in calls)
    assert token_count == sum(llm_server.tokens)
    assert [call.user for call in calls] == [student] * 5 + [None] * 4

    paths = ["judging/llmcall/", "problems/llmsettings/", "problems/llmsettings/1/history/"]
    text = "".join(make_client(admin).get(f"/admin/{path}").text for path in paths)
    assert ("9 calls" in text, llm_server.url in text, API_KEY in text) == (True, True, False)


@with_commits
def test_quota_stops_only_the_student_who_reached_it(
    submit_and_judge, llm_problem, llm_server, classmate
):
    LlmSettings.objects.update(daily_calls=6)
    assert submit_and_judge(llm_problem, code=LLM_SOLUTION)["result"]["verdict"] == "AC"
    interrupted = submit_and_judge(llm_problem, code=LLM_SOLUTION)["result"]
    assert interrupted["verdict"] == "IE"
    assert "quota for the day" in interrupted["note"]
    assert submit_and_judge(llm_problem, code=LLM_SOLUTION)["code"] == "RATE_LIMITED"
    assert len(llm_server.requests) == 6
    assert submit_and_judge(llm_problem, classmate, code=LLM_SOLUTION)["result"]["verdict"] == "AC"


def test_gateway_error_names_encryption_key_when_api_key_is_unreadable(
    submit_and_judge, llm_problem, settings, monkeypatch
):
    monkeypatch.setattr("judging.worker.runner.MAX_FAILED_ATTEMPTS", 1)
    settings.ENCRYPTION_KEY = "k" * 40
    assert submit_and_judge(llm_problem, code=LLM_SOLUTION)["result"]["verdict"] == "IE"
    assert "NOJ_ENCRYPTION_KEY" in Submission.objects.get().current_judgement.internal_error
