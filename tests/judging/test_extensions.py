import inspect

import pytest
from django.conf import settings
from django.utils.module_loading import import_string

from judging.extensions import get_judge_backend
from judging.models import Submission
from problems.models import Problem


@pytest.mark.parametrize(
    ("purpose", "kind", "class_name"),
    [
        ("normal", "classic", "ClassicBackend"),
        ("verification", "classic", "ClassicBackend"),
        ("test_run", "bundle", "BundleBackend"),
        ("hack_step", "classic", "HackStepBackend"),
    ],
)
def test_get_judge_backend_selects_by_purpose_then_problem_kind(purpose, kind, class_name):
    submission = Submission(purpose=purpose, problem=Problem(kind=kind))
    assert type(get_judge_backend(submission)).__name__ == class_name


@pytest.mark.parametrize("dotted_path", settings.PERIODIC_JOBS)
def test_periodic_job_is_callable_without_arguments(dotted_path):
    inspect.signature(import_string(dotted_path)).bind()
