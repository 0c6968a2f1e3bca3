"""A hack runs a package's PyPy solution on the interpreter that verified it."""

import pytest

from judging.models import JudgeHost
from judging.services.verifications import start_verification
from tests.factories.hacks import HACKABLE_PACKAGE_FILES, MODEL_SOLUTION, create_hack
from tests.support.sandboxes import prepare_language


@pytest.mark.parametrize(
    ("languages", "implementation"),
    [(["python3"], "cpython"), (["python3", "pypy3"], "pypy"), (["python3", "pypy3"], "cpython")],
)
def test_hack_succeeds_on_the_interpreter_that_can_run_the_model_solution(
    create_target, judge, student, languages, implementation
):
    for language in languages:
        prepare_language(judge.sandbox, language)
    judge.languages = languages
    JudgeHost.objects.update(languages=dict.fromkeys(languages, ""))
    manifest = HACKABLE_PACKAGE_FILES["init.yml"].replace(
        "[model.py]", "[{file: model.py, lang: pypy3}]"
    )
    model = f"import sys\nassert sys.implementation.name == '{implementation}'\n{MODEL_SOLUTION}"
    target = create_target({"init.yml": manifest, "model.py": model})
    start_verification(target.problem)
    judge.run_pending_judgements()
    hack = create_hack(student, target)
    judge.run_pending_judgements()
    hack.refresh_from_db()
    assert hack.outcome == "successful"
