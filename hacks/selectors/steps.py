"""The steps of a hack, and the language of each."""

from enum import StrEnum

from hacks.models import Hack
from hacks.policies.eligibility import list_accepted_solutions, list_validators
from judging.engine.hacks import get_template_cases
from judging.engine.interpreters import CPYTHON, PYPY, with_available_interpreter
from judging.engine.verification import ProgramRef
from judging.models import Submission
from judging.selectors.languages import get_available_language_keys
from problems.models import Problem
from problems.packages.plan import TestPlan


class HackStep(StrEnum):
    """Besides these, a step may name a validator, or a solution that must pass the new test."""

    GENERATE = "generate"
    ANSWER = "answer"
    TARGET = "target"


def list_steps(hack: Hack, plan: TestPlan) -> list[str]:
    model_solution, *other_solutions = list_accepted_solutions(plan)
    available_languages = get_available_language_keys()
    plan = with_available_interpreter(plan, available_languages)
    runnable_solutions = [
        program_ref
        for program_ref in other_solutions
        if program_ref.get_file_and_language(plan)[1] in available_languages
    ]
    generator_steps = [] if hack.input else [HackStep.GENERATE]
    steps = [
        *generator_steps,
        *list_validators(plan),
        HackStep.ANSWER,
        HackStep.TARGET,
        model_solution,
        *runnable_solutions,
    ]
    return list(map(str, steps))


def get_step_language(step: str, hack: Hack, plan: TestPlan) -> str:
    if step == HackStep.GENERATE:
        return hack.generator_language
    if step == HackStep.TARGET:
        return hack.target.language
    program_ref = (
        list_accepted_solutions(plan)[0] if step == HackStep.ANSWER else ProgramRef.parse(step)
    )
    language = program_ref.get_file_and_language(
        with_available_interpreter(plan, get_available_language_keys())
    )[1]
    # Verification falls back to CPython for a solution that PyPy cannot run.
    verification = Submission.all_objects.filter(
        verification__problem=hack.problem, file_name=str(program_ref)
    )
    if language == PYPY and verification.filter(language=CPYTHON).exists():
        return CPYTHON
    return language


def has_binary_input(problem: Problem) -> bool:
    assert problem.version is not None
    return all(case.is_binary for case in get_template_cases(problem.version.plan).values())
