"""Judges submissions to bundles, which bring their own evaluator script."""

from contextlib import ExitStack

from django.conf import settings

from judging.backends import package_cache
from judging.engine.results import TaskResult
from judging.engine.verdicts import Verdict
from judging.evaluation.execution import EvaluationRequest, find_syntax_error
from judging.evaluation.preparation import ImageUnavailableError, choose_images, pack_solution
from judging.evaluation.results import EvaluationResult, evaluate_solution
from judging.evaluation.visible_cases import restrict_to_visible_cases
from judging.extensions import ProgressReporter, get_submission_policy
from judging.models import Judgement
from judging.results import JudgementResult
from judging.sandbox import Sandbox
from judging.services.llm_usage import build_llm_gateway
from problems.messages import catalog
from problems.models import LlmSettings
from problems.packages.bundles.manifest import ProgrammingConfig


class BundleBackend:
    def judge(
        self, sandbox: Sandbox, judgement: Judgement, progress: ProgressReporter
    ) -> JudgementResult:
        result = _evaluate_submission(sandbox, judgement, progress)
        return JudgementResult(
            result.verdict,
            has_error=result.has_error,
            score=result.score,
            credit=result.credit,
            time_ms=result.time_ms,
            memory_kb=result.memory_kb,
            note=result.note,
            compile_log=result.compile_log,
            internal_error=result.internal_error,
            evaluator_log=result.evaluator_log,
            details=result.details,
            public_details=result.public_details,
        )


def _evaluate_submission(
    sandbox: Sandbox, judgement: Judgement, progress: ProgressReporter
) -> EvaluationResult:
    submission = judgement.submission
    evaluation, version = submission.problem.evaluation, submission.problem.version
    if version is None:
        return EvaluationResult(Verdict.IE, note=catalog.PACKAGE_MISSING)
    try:
        images = choose_images(
            evaluation.evaluator_image, evaluation.solution_image, sandbox.list_images()
        )
    except ImageUnavailableError as error:
        return EvaluationResult(Verdict.IE, note=str(error))
    gateway = None
    if evaluation.uses_llm:
        if not (llm_settings := LlmSettings.load()).is_configured:
            return EvaluationResult(Verdict.IE, note=catalog.LLM_NOT_CONFIGURED)
        gateway = build_llm_gateway(judgement, llm_settings)
    config = ProgrammingConfig.model_validate(evaluation.to_manifest())
    with ExitStack() as stack:
        artifact = submission.artifact
        source = stack.enter_context(artifact.open()) if artifact else submission.code
        solution = stack.enter_context(pack_solution(source, settings.FILE_UPLOAD_TEMP_DIR))
        judgements = Judgement.objects.filter(version=version)
        request = EvaluationRequest(
            config,
            package_cache.get_file_stream_path(version.packs.get()),
            solution,
            images,
            gateway,
            has_stored_score_above=lambda score: judgements.filter(score__gt=score).exists(),
        )
        # The evaluation reports a syntax error only at its end. For a hidden result, check first.
        if not (progress.is_result_hidden and find_syntax_error(sandbox, request)):
            progress.report_progress(TaskResult())
        result = evaluate_solution(sandbox, request)
    if submission.is_test_run and get_submission_policy().is_test_run_restricted(submission):
        return restrict_to_visible_cases(result)
    return result
