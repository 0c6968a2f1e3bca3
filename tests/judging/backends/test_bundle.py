import random
import tracemalloc

from django.core.files.uploadedfile import TemporaryUploadedFile

from judging.models import Submission
from judging.services.submissions import create_submission
from problems.packages.file_trees import write_zip
from tests.factories.bundles import (
    DOUBLING_SOLUTION,
    EVALUATOR_PRELUDE,
    build_bundle_zip,
    build_example_bundle,
)
from tests.factories.packages import make_zip
from tests.factories.rejudges import run_and_apply_rejudge
from tests.factories.uploads import build_upload

ARTIFACT_MANIFEST_CHANGES = {"submission_mode": "artifact"}


def test_judge_shows_evaluator_log_and_hidden_cases_only_to_editor(
    submit_and_judge, make_client, make_bundle, student, admin
):
    problem = make_bundle(build_example_bundle("code"))
    data = submit_and_judge(problem, code="def longest_climb(heights): raise ValueError(heights)")
    result = data["result"]
    assert (data["status"], result["verdict"], result["output"]) == ("finished", "RE", "")
    assert result["note"] == "ValueError was raised at line 1 of main.py."
    for user in (student, admin):
        for path in (f"/submissions/{data['id']}/", f"/api/v1/submissions/{data['id']}"):
            text = make_client(user).get(path).text
            assert ("90417" in text, "---RESULT---" in text) == (user == admin,) * 2
            assert "plateau" in text


def test_judge_records_solve_for_submission_but_not_test_run(
    submit_and_judge, make_bundle, student
):
    problem = make_bundle()
    assert submit_and_judge(problem, is_test_run=True)["result"]["score"] == 10000
    assert not student.solves.exists()
    assert submit_and_judge(problem)["result"]["verdict"] == "AC"
    assert student.solves.exists()


def test_judge_returns_internal_error_when_script_gives_no_result(submit_and_judge, make_bundle):
    data = submit_and_judge(make_bundle(build_bundle_zip(files={"evaluate.py": "1 / 0"})))
    result = data["result"]
    assert (data["status"], result["verdict"], result["output"]) == ("error", "IE", "")


def test_judge_keeps_artifact_for_rejudge_and_download(
    submit_and_judge, judge, make_bundle, make_client, student, classmate
):
    content = make_zip({"submission.py": DOUBLING_SOLUTION})
    problem = make_bundle(build_bundle_zip(ARTIFACT_MANIFEST_CHANGES))
    data = submit_and_judge(problem, file=build_upload(content, "mine.zip"))
    assert (data["code"], data["file_name"], data["result"]["verdict"]) == ("", "mine.zip", "AC")
    run_and_apply_rejudge(judge)
    judgements = Submission.objects.get().judgements.all()
    assert [judgement.verdict for judgement in judgements] == ["AC", "AC"]
    download_url = f"/submissions/{data['id']}/artifact/"
    assert make_client(student).get(download_url).getvalue() == content
    assert make_client(classmate).get(download_url).status_code == 404


def test_judge_streams_large_artifact(judge, make_bundle, student):
    script = EVALUATOR_PRELUDE + "result.accept(100 * (runner.call('size') == 48 << 20))"
    problem = make_bundle(build_bundle_zip(ARTIFACT_MANIFEST_CHANGES, {"evaluate.py": script}))
    rng = random.Random(0)
    with TemporaryUploadedFile("big.zip", "application/zip", 0, None) as file:
        source = b"import os\ndef size(): return os.path.getsize('weights')"
        weights = (rng.randbytes(1 << 20) for _ in range(48))
        write_zip({"submission.py": [source], "weights": weights}, file)
        tracemalloc.start()
        create_submission(student, problem, file=file)
        judge.run_pending_judgements()
        peak_bytes = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert Submission.objects.get().current_judgement.verdict == "AC"
    assert peak_bytes < 10 << 20


def test_judge_reports_ambiguous_full_score_until_higher_score_is_stored(
    submit_and_judge, make_bundle
):
    script = f"{EVALUATOR_PRELUDE}result.accept(runner.call('f'))"
    problem = make_bundle(build_bundle_zip(files={"evaluate.py": script}))
    verdicts = [
        submit_and_judge(problem, code=f"def f(): return {score}")["result"]["verdict"]
        for score in (10, 40, 10)
    ]
    assert verdicts == ["IE", "WA", "WA"]
    assert "full_score" in Submission.objects.earliest("pk").current_judgement.internal_error
