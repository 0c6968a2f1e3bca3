"""The languages of a problem. Each set is a subset of the previous one.

*Supported*: its grader, script or remote site accepts them. *Allowed*: its settings permit them.
*Available*: a worker or the remote site can run them.
"""

from collections.abc import Iterable

from django.utils.translation import gettext_lazy

from judging.engine.languages import LANGUAGES, Language
from judging.extensions import get_remote_backend
from judging.models import JudgeHost
from problems.models import Problem

NO_LANGUAGE_ERROR = gettext_lazy(
    "No language is available: the judge supports none of the languages that are allowed for this "
    "problem. Contact your teacher or the problem setter."
)


def get_supported_language_keys(problem: Problem) -> list[str]:
    """Return the languages that `problem` can judge: an empty list if it takes no program."""
    if problem.is_bundle:
        return ["python3"]
    if problem.is_paper or problem.test_summary.get("is_output_only"):
        return []
    if problem.is_remote:
        remote_keys = get_remote_backend().get_language_versions(problem)
        return [key for key in LANGUAGES if key in remote_keys]
    return list(problem.test_summary.get("languages", LANGUAGES))


def get_allowed_language_keys(problem: Problem) -> list[str]:
    """Return the supported languages that the settings of `problem` allow.

    A bundle always uses Python, so its language settings are ignored.
    """
    keys = get_supported_language_keys(problem)
    return keys if problem.is_bundle else [key for key in keys if problem.allows_language(key)]


def list_available_languages(problem: Problem | None = None) -> list[tuple[Language, str]]:
    """Return each language with its version, for `problem` or for the whole site."""
    if problem and problem.is_bundle:
        return [(LANGUAGES["python3"], "")]
    versions: dict[str, str] = {}
    if problem and problem.is_remote:
        versions |= get_remote_backend().get_language_versions(problem)
    else:
        for worker_versions in JudgeHost.objects.values_list("languages", flat=True):
            versions |= worker_versions
    keys = get_allowed_language_keys(problem) if problem else list(LANGUAGES)
    return [(LANGUAGES[key], versions[key]) for key in keys if key in versions]


def get_available_language_keys(problem: Problem | None = None) -> list[str]:
    return [language.key for language, _version in list_available_languages(problem)]


def format_languages(keys: Iterable[str]) -> str:
    return ", ".join(LANGUAGES[key].label if key in LANGUAGES else key for key in keys)
