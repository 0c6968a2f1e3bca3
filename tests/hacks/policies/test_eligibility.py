"""Which problems can be hacked."""

from hacks.policies.access import PracticeHackPolicy
from hacks.policies.eligibility import get_eligibility_error
from judging.services.verifications import start_verification
from tests.factories.hacks import (
    HACKABLE_PACKAGE_FILES,
    JURY_MANIFEST,
)


def test_failed_verification_makes_problem_ineligible(create_hackable_problem, judge):
    problem = create_hackable_problem({"model.py": "print(4)"})
    start_verification(problem)
    judge.run_pending_judgements()
    assert "fails on its own tests" in get_eligibility_error(problem)


def test_hack_is_denied_without_validator_and_model_solution(create_hackable_problem, student):
    problem = create_hackable_problem(
        {"init.yml": HACKABLE_PACKAGE_FILES["init.yml"].replace(JURY_MANIFEST, "")}
    )
    assert "lacks one" in PracticeHackPolicy(problem).get_denial_reason(student)
