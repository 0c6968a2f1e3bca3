import io

import pytest

from judging.evaluation.budget import LlmBudget
from judging.evaluation.execution import EvaluationRequest
from judging.evaluation.file_stream import convert_zip_to_file_stream
from judging.evaluation.gateway import LlmGateway, LlmProvider
from judging.evaluation.preparation import choose_images, pack_solution
from judging.evaluation.results import evaluate_solution
from problems.packages.bundles.reader import read_bundle
from tests.factories.bundles import DOUBLING_SOLUTION, EVALUATOR_PRELUDE, build_bundle_zip
from tests.support.llm_server import API_KEY

RAISES_HELPER = """
def raises(error_type, function, *args, **kwargs):
    try:
        function(*args, **kwargs)
    except error_type as error:
        return error
    raise AssertionError(f"{error_type} was not raised")
"""


@pytest.fixture
def evaluate_script(sandbox, tmp_path):
    """Evaluate a solution with a script, after a prelude that imports the SDK and sets `runner`.

    `changes` are changes to the default manifest, and `files` are added to the bundle.
    """

    def evaluate_bundle(
        script, solution=DOUBLING_SOLUTION, changes=None, *, files=None, gateway=None
    ):
        bundle_files = {"evaluate.py": EVALUATOR_PRELUDE + script, **(files or {})}
        upload, package = io.BytesIO(build_bundle_zip(changes, bundle_files)), io.BytesIO()
        config = read_bundle(upload, package).manifest.programming
        stream_path = tmp_path / "package_stream"
        with stream_path.open("wb") as stream:
            convert_zip_to_file_stream(package, stream)
        runtime = config.runtime_config
        images = choose_images(
            runtime.evaluator.image, runtime.solution.image, sandbox.list_images()
        )
        with pack_solution(solution) as packed_solution:
            request = EvaluationRequest(config, stream_path, packed_solution, images, gateway)
            return evaluate_solution(sandbox, request)

    return evaluate_bundle


@pytest.fixture
def assert_script_passes(evaluate_script):
    """Run a script of assertions, which can use `raises`. If one fails, show the script's log."""

    def run_assertions(script, solution=DOUBLING_SOLUTION, changes=None, **options):
        script = f"{RAISES_HELPER}{script}\nresult.accept()"
        result = evaluate_script(script, solution, changes, **options)
        assert result.verdict == "AC", result.evaluator_log + result.internal_error
        return result

    return run_assertions


@pytest.fixture
def create_gateway(llm_server):
    """`respond` replaces the mock provider's default response."""

    def build_gateway(respond=None, max_calls=100, max_tokens=50_000):
        llm_server.respond = respond
        provider = LlmProvider(llm_server.url, "tiny", API_KEY)
        return LlmGateway(provider, LlmBudget(max_calls, max_tokens), {"NOJ_REJUDGE_SEQ": "0"})

    return build_gateway
