"""`noj problems test`: judges a bundle's reference solutions and checks their scores."""

import os
import tempfile
import uuid
from contextlib import ExitStack
from pathlib import Path
from typing import IO

from common.diagnostics import Diagnostics, PackageError
from judging.engine.verdicts import Verdict
from judging.evaluation.budget import LlmBudget
from judging.evaluation.execution import EvaluationRequest
from judging.evaluation.file_stream import convert_zip_to_file_stream
from judging.evaluation.gateway import LlmGateway, LlmProvider
from judging.evaluation.preparation import ImageUnavailableError, choose_images, pack_solution
from judging.evaluation.results import EvaluationResult, evaluate_solution
from judging.sandbox import Sandbox, SandboxError
from neuro_oj.cli.base import exit_with_error
from neuro_oj.cli.local_judging import open_configured_sandbox
from problems.packages.archive import open_upload
from problems.packages.bundles.manifest import (
    DEFAULT_LLM_CALLS,
    DEFAULT_LLM_TOKENS,
    ProgrammingConfig,
)
from problems.packages.bundles.reader import Bundle
from problems.packages.bundles.solutions import (
    EXPECTATIONS_NAME,
    SOLUTIONS_DIRECTORY,
    BundleSolution,
    matches_expectation,
    read_bundle_solutions,
)

LOG_TAIL_CHARS = 2000


def verify_solutions(directory: Path, bundle: Bundle, package: IO[bytes]) -> bool:
    """Print each solution's result. Return whether all have their expected scores."""
    programming = bundle.manifest.programming
    if programming is None:
        exit_with_error("A paper has no solutions to test.")
    with ExitStack() as stack:
        try:
            solutions = read_bundle_solutions(
                stack.enter_context(open_upload(directory, Diagnostics()))
            )
        except PackageError as error:
            exit_with_error(str(error))
        if not solutions:
            path = directory / SOLUTIONS_DIRECTORY / EXPECTATIONS_NAME
            exit_with_error(
                f"{path} does not exist. Create it with the expected score of each solution."
            )
        sandbox = stack.enter_context(open_configured_sandbox())
        package_stream = stack.enter_context(tempfile.NamedTemporaryFile())
        convert_zip_to_file_stream(package, package_stream)
        results = [
            _report_result(
                solution,
                _evaluate_solution(sandbox, programming, Path(package_stream.name), solution),
            )
            for solution in solutions
        ]
    return all(results)


def _evaluate_solution(
    sandbox: Sandbox, programming: ProgrammingConfig, package_path: Path, solution: BundleSolution
) -> EvaluationResult:
    config = programming.runtime_config
    try:
        images = choose_images(config.evaluator.image, config.solution.image, sandbox.list_images())
        with tempfile.TemporaryFile() as artifact:
            if takes_artifact := programming.submission_mode != "code":
                solution.write_artifact(artifact)
            with pack_solution(
                artifact if takes_artifact else solution.read_code()
            ) as solution_stream:
                request = EvaluationRequest(
                    programming,
                    package_path,
                    solution_stream,
                    images,
                    _build_llm_gateway(programming),
                )
                return evaluate_solution(sandbox, request)
    except (ImageUnavailableError, PackageError, SandboxError) as error:
        exit_with_error(f"{solution.name} could not be judged. {error}")


def _build_llm_gateway(programming: ProgrammingConfig) -> LlmGateway | None:
    if programming.llm is None:
        return None
    url, model, api_key = (
        os.environ.get(f"NOJ_LLM_{name}", "") for name in ("BASE_URL", "MODEL", "API_KEY")
    )
    if not (url and model):
        exit_with_error(
            "This problem uses an LLM. Set NOJ_LLM_BASE_URL and NOJ_LLM_MODEL, "
            "and NOJ_LLM_API_KEY if the provider requires a key."
        )
    budget = LlmBudget(
        programming.llm.max_calls or DEFAULT_LLM_CALLS,
        programming.llm.max_tokens or DEFAULT_LLM_TOKENS,
    )
    environment = {"NOJ_SUBMISSION_ID": str(uuid.uuid4()), "NOJ_REJUDGE_SEQ": "0"}
    return LlmGateway(LlmProvider(url, model, api_key), budget, environment)


def _report_result(solution: BundleSolution, result: EvaluationResult) -> bool:
    name, expected = solution.name, solution.expectation
    # A failed evaluator also gives a score of 0, which must not satisfy an expected 0.
    is_ok = matches_expectation(expected, result.score / 100) and result.verdict != Verdict.IE
    summary = f"{result.verdict}, score {result.score / 100:g}, expected {expected}"
    print(f"{'ok  ' if is_ok else 'FAIL'}  {name}: {summary}", flush=True)
    if not is_ok:
        details = (
            result.note,
            result.internal_error,
            result.compile_log,
            result.evaluator_log[-LOG_TAIL_CHARS:],
        )
        print("\n".join(filter(None, details)))
    return is_ok
