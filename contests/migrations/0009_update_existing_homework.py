"""Applies calendar late days and shared attempts to homework from before they existed."""

from typing import Any

from django.conf import settings
from django.db import migrations
from django.db.models import Exists, OuterRef
from django.db.models.functions import Now


def set_time_zones(activities: Any) -> set[int]:
    """Homework that is past its deadline keeps UTC, by which its late work was graded."""
    upcoming = activities.filter(kind="homework", time_zone="UTC", ends_at__gt=Now())
    upcoming = upcoming.exclude(time_zone=settings.TIME_ZONE)
    changed_ids = set(upcoming.filter(late_days__gt=0).values_list("pk", flat=True))
    upcoming.update(time_zone=settings.TIME_ZONE)
    return changed_ids


def find_homework_with_shared_papers(items: Any) -> set[int]:
    papers = items.filter(activity__kind="homework", problem__kind="paper")
    others = papers.filter(problem=OuterRef("problem")).exclude(activity=OuterRef("activity"))
    # Where the last of several attempts counts, a shared attempt could lower a grade.
    shared = papers.filter(Exists(others)).exclude(
        activity__rule="last", activity__paper_attempts__gt=1
    )
    return set(shared.values_list("activity", flat=True))


def update_homework(apps: Any, schema_editor: object) -> None:
    activity_ids = set_time_zones(apps.get_model("contests", "Activity").objects)
    activity_ids |= find_homework_with_shared_papers(apps.get_model("contests", "Item").objects)
    for activity_id in activity_ids:
        apps.get_model("common", "PendingJob").objects.create(
            name="contests.reschedule_entries",
            arguments={"activity_id": activity_id},
            lease_expires_at=Now(),
        )


class Migration(migrations.Migration):
    dependencies = [("contests", "0008_shared_attempt_copies")]

    operations = [migrations.RunPython(update_homework, migrations.RunPython.noop)]
