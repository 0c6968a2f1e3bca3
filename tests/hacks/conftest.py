import io

import pytest

from hacks.models import PracticeHackSettings
from hacks.services import hacks
from problems.models import Problem
from problems.services.imports import import_problem
from tests.contests.conftest import advance_time, course, make_contest, make_homework
from tests.factories.contests import create_judged_submission, submit_code
from tests.factories.hacks import HACKABLE_PACKAGE_FILES, HACKABLE_SOLUTION, create_hack
from tests.factories.packages import make_zip

__all__ = ["advance_time", "course", "make_contest", "make_homework"]


@pytest.fixture(autouse=True)
def _disable_rate_limit(monkeypatch):
    monkeypatch.setattr(hacks, "MAX_HACKS_PER_MINUTE", 0)


@pytest.fixture
def create_hackable_problem(setter, worker_languages):
    def create_problem(files=None):
        problem = Problem(title="Sums", owner=setter, visibility="public")
        import_problem(problem, io.BytesIO(make_zip(HACKABLE_PACKAGE_FILES | (files or {}))))
        PracticeHackSettings.objects.create(problem=problem)
        return problem

    return create_problem


@pytest.fixture
def problem(create_hackable_problem):
    return create_hackable_problem()


@pytest.fixture
def create_target(create_hackable_problem, judge, student, classmate):
    """Create the classmate's accepted submission to a problem that the student has solved."""

    def create_submission(files=None, code=HACKABLE_SOLUTION):
        problem = create_hackable_problem(files)
        create_judged_submission(student, problem, None, "AC")
        target = submit_code(classmate, problem, code=code)
        judge.run_pending_judgements()
        target.refresh_from_db()
        assert target.current_judgement.verdict == "AC"
        return target

    return create_submission


@pytest.fixture
def judge_hack(judge, student):
    def create_and_judge_hack(target, content=b"-4 9", *, user=student, policy=None):
        hack = create_hack(user, target, content, policy)
        judge.run_pending_judgements()
        hack.refresh_from_db()
        return hack

    return create_and_judge_hack
