"""Whether a problem can be hacked, and which of its programs judge a hack."""

from judging.engine.hacks import get_template_cases, needs_answer_file
from judging.engine.verification import ProgramRef, ProgramRole
from judging.models import Verification
from judging.selectors.verifications import get_verification_error, list_verification_runs
from problems.messages import catalog
from problems.models import Problem, ProblemVersion
from problems.packages.plan import TestPlan

MAX_REFERENCE_SOLUTIONS = 3


def get_version_with_tests(problem: Problem) -> ProblemVersion | None:
    return problem.version if problem.version and problem.version.plan_data else None


def get_input_digests(version: ProblemVersion | None) -> set[str]:
    if not (version and version.plan_data):
        return set()
    return {version.files[case.input].digest for case in version.plan.cases if case.input}


def list_accepted_solutions(plan: TestPlan) -> list[ProgramRef]:
    """Return the first few reference solutions that expect AC. The first is the model solution."""
    indexes = [
        index for index, solution in enumerate(plan.solutions) if solution.expected == ("AC",)
    ]
    return [ProgramRef(ProgramRole.SOLUTION, index) for index in indexes[:MAX_REFERENCE_SOLUTIONS]]


def list_validators(plan: TestPlan) -> list[ProgramRef]:
    return [ProgramRef(ProgramRole.VALIDATOR, index) for index in range(len(plan.validators))]


def get_eligibility_error(problem: Problem) -> str:
    """Return why `problem` cannot be hacked, or "". The message is safe to show to students."""
    version = get_version_with_tests(problem)
    if version is None or version.plan.is_output_only:
        return catalog.HACK_PROBLEM_TYPE_UNSUPPORTED
    plan = version.plan
    if not (plan.validators and plan.model_solution):
        return catalog.HACK_PROGRAMS_MISSING
    if not (template_cases := get_template_cases(plan).values()):
        return catalog.HACK_SUBTASK_MISSING
    if any(
        case.answer and version.files[case.answer].size and not needs_answer_file(plan, case)
        for case in template_cases
    ):
        return catalog.HACK_INTERACTOR_READS_ANSWERS
    if _has_failed_verification(problem, plan):
        return catalog.HACK_VERIFICATION_FAILED
    return ""


def _has_failed_verification(problem: Problem, plan: TestPlan) -> bool:
    verification = Verification.objects.filter(
        problem=problem, state=Verification.State.FAILED
    ).first()
    required_programs = {
        str(program_ref)
        for program_ref in (*list_validators(plan), list_accepted_solutions(plan)[0])
    }
    return verification is not None and any(
        get_verification_error(verification, run)
        for run in list_verification_runs(verification)
        if run.file_name in required_programs
    )
