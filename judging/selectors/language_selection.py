"""The options of the code editor's language menu, and its initial value."""

from dataclasses import dataclass

from accounts.models import Viewer
from judging.engine.languages import Language
from judging.engine.verdicts import Verdict
from judging.models import Submission
from judging.selectors.languages import NO_LANGUAGE_ERROR, list_available_languages
from problems.models import LanguageSettings, Problem

RECENT_SUBMISSION_COUNT = 20


@dataclass(frozen=True)
class LanguageSelection:
    languages: list[tuple[Language, str]]  # each with its version
    keys: list[str]
    default_key: str | None  # the activity's default, or else the problem's
    initial_key: str | None  # `default_key`, or else the user's last language
    error: str


def build_language_selection(
    user: Viewer, problem: Problem, activity: LanguageSettings | None
) -> LanguageSelection:
    sources = [activity, problem] if activity else [problem]
    languages = [
        (language, version)
        for language, version in list_available_languages(problem)
        if activity is None or activity.allows_language(language.key)
    ]
    keys = [language.key for language, _version in languages]
    default_keys = (source.default_language for source in sources)
    default_key = next((key for key in default_keys if key in keys), None)
    needs_language = problem.is_bundle or not problem.zip_size_limit_mb
    error = str(NO_LANGUAGE_ERROR) if needs_language and not keys else ""
    initial_key = default_key or _get_last_language(user, keys)
    return LanguageSelection(languages, keys, default_key, initial_key, error)


def _get_last_language(user: Viewer, keys: list[str]) -> str | None:
    """Skip compile errors, since their language may have been selected by mistake."""
    if not user.is_authenticated or len(keys) < 2:
        return None
    submissions = Submission.objects.filter(user=user).exclude(verdict=Verdict.CE)
    recent_keys = submissions.values_list("language", flat=True)[:RECENT_SUBMISSION_COUNT]
    return next((key for key in recent_keys if key in keys), None)
