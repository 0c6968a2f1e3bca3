"""Validates solutions and language settings."""

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _

from judging.engine.languages import OUTPUT_ONLY_LANGUAGE
from judging.models import Submission
from judging.selectors.languages import (
    NO_LANGUAGE_ERROR,
    format_languages,
    get_available_language_keys,
    get_supported_language_keys,
)
from problems.models import Problem
from problems.packages.bundles.artifact import validate_artifact
from problems.packages.output_zip import validate_output_zip

MAX_CODE_CHARS = 102_400


def get_archive_language(problem: Problem) -> str:
    return "python3" if problem.is_bundle else OUTPUT_ONLY_LANGUAGE


def validate_archive(problem: Problem, file: "UploadedFile[bytes]") -> None:
    """Validate the submitted zip `file`. Call this outside a transaction: it reads every byte."""
    if problem.is_bundle:
        validate_artifact(file, max_size_mb=problem.evaluation.artifact_size_limit_mb)
    else:
        validate_output_zip(file)


def validate_solution(submission: Submission, file: "UploadedFile[bytes] | None") -> None:
    """Check that the problem accepts this kind of solution: code, or a zip as `file`."""
    problem = submission.problem
    if submission.custom_input is not None and not problem.accepts_custom_input:
        raise ValidationError({"input": _("This problem does not accept custom input.")})
    if not problem.zip_size_limit_mb:
        if file:
            raise ValidationError({"file": _("This problem requires source code, not a zip file.")})
        _validate_code(submission)
    elif file is None:
        if problem.is_bundle:
            message = _("This problem requires a zip file that contains submission.py.")
        else:
            message = _("This problem requires a zip file that contains your output files.")
        raise ValidationError({"file": message})


def _validate_code(submission: Submission) -> None:
    errors = {}
    available_keys = get_available_language_keys(submission.problem)
    if not available_keys:
        errors["language"] = str(NO_LANGUAGE_ERROR)
    elif submission.language not in available_keys:
        message = _("This language is not available. Choose from: %(languages)s.")
        errors["language"] = message % {"languages": ", ".join(available_keys)}
    if not submission.code.strip():
        errors["code"] = _("There is no code to judge.")
    elif len(submission.code) > MAX_CODE_CHARS:
        message = _("The code is longer than %(limit)s characters.")
        errors["code"] = message % {"limit": f"{MAX_CODE_CHARS:,}"}
    if errors:
        raise ValidationError(errors)


def validate_default_language(default_key: str, allowed_keys: list[str]) -> None:
    if default_key and allowed_keys and default_key not in allowed_keys:
        message = _("The default language, %(language)s, must be one of the allowed languages.")
        raise ValidationError(message % {"language": format_languages([default_key])})


def validate_allowed_languages(problem: Problem, allowed_keys: list[str]) -> None:
    supported_keys = get_supported_language_keys(problem)
    if allowed_keys and supported_keys and not set(allowed_keys) & set(supported_keys):
        message = _("This problem can be judged only in %(languages)s. Allow at least one.")
        raise ValidationError(message % {"languages": format_languages(supported_keys)})
