import io
import zipfile

from judging.models import Solve, Submission
from judging.services.submissions import create_test_run
from tests.factories.packages import make_zip
from tests.factories.submissions import fetch_judgement, submit_python
from tests.factories.sum_problem import ACCEPTED_CODE, PARTIAL_CODE
from tests.factories.uploads import build_upload


def test_judge_stores_verdict_score_and_version(judge, student, problem):
    submission = submit_python(student, problem, PARTIAL_CODE)
    assert fetch_judgement(submission).state == "pending"
    judge.run_pending_judgements()
    judgement = fetch_judgement(submission)
    assert (judgement.state, judgement.verdict, judgement.score) == ("done", "WA", 5000)
    assert judgement.version == problem.version
    assert [case.verdict for case in judgement.cases] == ["AC", "AC", "WA"]


def test_judge_runs_test_run_on_samples_or_custom_input_without_solve(judge, student, problem):
    solution = {"language": "python3", "code": ACCEPTED_CODE}
    sample_run = create_test_run(student, problem, **solution)
    custom_run = create_test_run(student, problem, custom_input="20 22", **solution)
    judge.run_pending_judgements()
    assert [case.transcript.output for case in fetch_judgement(sample_run).cases] == ["3\n"]
    assert [case.transcript.output for case in fetch_judgement(custom_run).cases] == ["42\n"]
    assert not Submission.objects.exists()
    assert not Solve.objects.exists()


def test_judge_checks_zip_of_outputs_for_output_only_problem(
    make_verified_problem, submit_and_judge, make_client, student
):
    problem, client = make_verified_problem("types/output-only"), make_client(student)
    inputs_zip = client.get(f"{problem.get_absolute_url()}inputs.zip").getvalue()
    input_names = zipfile.ZipFile(io.BytesIO(inputs_zip)).namelist()
    assert input_names == ["output-names.txt", "tests/1.in", "tests/2.in"]
    assert "requires a zip file" in submit_and_judge(problem, code=ACCEPTED_CODE)["error"]
    assert "not a zip" in submit_and_judge(problem, file=build_upload(b"1.out"))["error"]
    outputs_zip = make_zip({"mine/1.OUT": "the door is open\r\n".encode("utf-16")})
    submit_and_judge(problem, file=build_upload(outputs_zip))
    submission = Submission.objects.get()
    assert [(case.verdict, case.note) for case in submission.current_judgement.cases] == [
        ("AC", ""),
        ("WA", "The zip has no 2.out."),
    ]
    assert "Output files" in client.get(submission.get_absolute_url()).text
