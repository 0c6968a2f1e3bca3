"""Enable and disable hacks."""

from hacks.models import ContestHackSettings, PracticeHackSettings
from problems.models import Problem


def save_contest_hack_settings(hack_settings: ContestHackSettings) -> None:
    """Store no row for a contest that never had hacks, so that it has no Hacks tab."""
    if (
        hack_settings.is_enabled_during_contest
        or hack_settings.hours_after_contest
        or hack_settings.activity.hacks.exists()
    ):
        hack_settings.save()
    else:
        ContestHackSettings.objects.filter(activity=hack_settings.activity).delete()


def enable_practice_hacks(problem: Problem) -> None:
    PracticeHackSettings.objects.get_or_create(problem=problem)


def disable_practice_hacks(problem: Problem) -> None:
    PracticeHackSettings.objects.filter(problem=problem).delete()
