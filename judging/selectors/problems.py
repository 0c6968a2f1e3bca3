from judging.evaluation.preparation import ImageUnavailableError, choose_images
from judging.models import JudgeHost
from problems.messages import catalog
from problems.models import LlmSettings, Problem


def list_judging_errors(problem: Problem) -> list[str]:
    """Return the reasons why the site cannot judge any submission to `problem` now."""
    if not problem.is_bundle:
        return []
    evaluation = problem.evaluation
    errors = [error.message for error in evaluation.iter_image_errors()]
    if images_per_worker := list(JudgeHost.objects.values_list("images", flat=True)):
        available_images = {image for images in images_per_worker for image in images}
        try:
            choose_images(evaluation.evaluator_image, evaluation.solution_image, available_images)
        except ImageUnavailableError as error:
            errors.append(str(error))
    if evaluation.uses_llm and not LlmSettings.load().is_configured:
        errors.append(catalog.LLM_NOT_CONFIGURED)
    return errors
