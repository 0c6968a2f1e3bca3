"""Filters for the Hacks tabs, which other apps' pages include."""

from django import template

from contests.models import Activity
from hacks.models import ContestHackSettings
from hacks.policies.access import PracticeHackPolicy
from problems.models import Problem

register = template.Library()


@register.filter
def allows_hacks(subject: Problem | Activity) -> bool:
    if isinstance(subject, Problem):
        return PracticeHackPolicy(subject).is_open()
    return ContestHackSettings.objects.filter(activity=subject).exists()
