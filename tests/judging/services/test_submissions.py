import random

import pytest
from django.utils import timezone

from judging.models import Submission, Verification
from judging.services.hosts import register_worker
from judging.services.submissions import TEST_RUN_LIFETIME, delete_expired_test_runs
from problems.messages import catalog
from problems.models import AllowedImage
from tests.factories.bundles import LLM_MANIFEST_CHANGES, build_bundle_zip
from tests.factories.packages import make_zip
from tests.factories.sum_problem import ACCEPTED_CODE
from tests.factories.uploads import build_upload
from tests.support.problem_editor import save_files


def test_create_submission_rejects_other_language_or_zip_for_code_bundle(
    submit_and_judge, make_bundle
):
    problem, upload = make_bundle(), build_upload(make_zip({"submission.py": ""}))
    assert "python3" in submit_and_judge(problem, language="c")["error"]
    assert "requires source code" in submit_and_judge(problem, file=upload)["error"]


def test_create_submission_rejects_bundle_until_a_worker_has_its_image(
    submit_and_judge, make_bundle
):
    problem = make_bundle(build_bundle_zip({"solution.image": "noj-solution-ai"}))
    assert "Docker image noj-solution-ai" in submit_and_judge(problem)["error"]
    register_worker("docker", {"python3": ""}, ["noj-evaluator-python", "noj-solution-ai"])
    assert submit_and_judge(problem)["status"] == "pending"  # the test's runner lacks the image


def test_create_submission_rejects_llm_bundle_without_llm_settings(submit_and_judge, make_bundle):
    problem = make_bundle(build_bundle_zip(LLM_MANIFEST_CHANGES))
    assert catalog.LLM_NOT_CONFIGURED in submit_and_judge(problem)["error"]


def test_create_submission_rejects_bundle_whose_image_is_not_allowed(submit_and_judge, make_bundle):
    problem = make_bundle()
    AllowedImage.objects.all().delete()
    assert "not on the allowlist" in submit_and_judge(problem)["error"]


@pytest.mark.parametrize(
    ("content", "expected_error"),
    [
        (None, "requires a zip file"),
        (b"junk", "not a zip"),
        ({"main.py": ""}, "submission.py: The file is missing"),
        ({"submission.py": "", "../x": ""}, ".."),
        ({"submission.py": "", "noise": random.Random(0).randbytes(2 << 20)}, "1 MB"),
        ({"submission.py": "", "zeros": bytes(65 << 20)}, "unpacks to"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_create_submission_rejects_invalid_artifact(
    submit_and_judge, make_bundle, content, expected_error
):
    manifest_changes = {"submission_mode": "artifact", "artifact_max_size_mb": 1}
    problem = make_bundle(build_bundle_zip(manifest_changes))
    content = make_zip(content) if isinstance(content, dict) else content
    fields = {"file": build_upload(content)} if content else {}
    assert expected_error in submit_and_judge(problem, **fields)["error"]
    assert not Submission.objects.exists()


def test_create_test_run_rejects_custom_input_for_interactive_problem(
    submit_and_judge, setter_client, problem
):
    save_files(setter_client, problem, {"settings/interactor.default.py": "pass"})
    body = submit_and_judge(problem, is_test_run=True, code=ACCEPTED_CODE, input="1")
    assert "does not accept custom input" in body["error"]


def test_delete_expired_test_runs_keeps_submissions_verification_runs_and_recent_runs(
    student, problem
):
    verification = Verification.objects.create(problem=problem, version=problem.version)
    for purpose in Submission.Purpose:
        Submission.all_objects.create(
            user=student,
            problem=problem,
            purpose=purpose,
            verification=verification if purpose == "verification" else None,
            created_at=timezone.now() - 2 * TEST_RUN_LIFETIME,
        )
    Submission.all_objects.create(user=student, problem=problem, purpose="test_run")
    delete_expired_test_runs()
    purposes = Submission.all_objects.order_by("pk").values_list("purpose", flat=True)
    assert list(purposes) == ["normal", "verification", "test_run"]
