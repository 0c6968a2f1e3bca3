import io

import pytest
from django.conf import settings

from judging.engine.judge import judge_task
from judging.engine.task import JudgeTask, ProblemData
from problems.judging_options import JudgingOptions
from problems.packages.reader import read_packages
from tests.factories.packages import make_zip
from tests.support.sandboxes import prepare_language


@pytest.fixture
def build_problem(tmp_path):
    def read_problem(files):
        [package] = read_packages(io.BytesIO(make_zip(files)), tmp_path)
        return ProblemData(package.plan, package.get_paths(), settings.CACHE_DIR)

    return read_problem


@pytest.fixture
def judge_package(sandbox, build_problem):
    """Judge source code against a package's files, with a transcript for every test case."""

    def judge_source(files, source, language_key="python3", **options):
        problem = build_problem(files)
        test_cases = problem.list_test_cases(range(1, len(problem.plan.cases) + 1))
        language = prepare_language(sandbox, language_key)
        task = JudgeTask(language, source, test_cases, JudgingOptions(**options), problem)
        return judge_task(sandbox, task)

    return judge_source
