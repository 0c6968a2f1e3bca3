from datetime import UTC, datetime
from importlib import import_module

import pytest
from django.db.migrations.loader import MigrationLoader

from common.db.batching import resume_pending_jobs
from contests.models import Activity, ActivityProblem, Participation, SharedAttempt
from contests.services.scores import recompute_scores
from objective.services.attempts import create_submitted_attempt
from tests.factories.contests import HOUR, get_total_points
from tests.factories.papers import CORRECT_ANSWERS, build_answers

migration = import_module("contests.migrations.0009_update_existing_homework")


@pytest.fixture(scope="module")
def apply_migration():
    """Run it with its historical models, mapped to the current table and column names."""
    loader = MigrationLoader(None)
    nodes = [*migration.Migration.dependencies, *loader.graph.leaf_nodes("common")]
    state = loader.project_state(nodes)
    state.models["contests", "item"].options["db_table"] = ActivityProblem._meta.db_table
    fields = state.models["contests", "activity"].fields
    for name, column in [("rule", "scoring_rule"), ("paper_attempts", "max_paper_attempts")]:
        fields[name] = fields[name].clone()
        fields[name].db_column = column

    def update_homework():
        migration.update_homework(state.apps, None)
        resume_pending_jobs()

    return update_homework


def test_migration_applies_site_time_zone_before_deadline(apply_migration, make_homework, settings):
    due_at = datetime(2060, 11, 7, tzinfo=UTC)  # daylight saving time ends 6 hours later
    activity = make_homework(ends_at=due_at, late_days=2, time_zone="UTC")
    settings.TIME_ZONE = "America/New_York"
    apply_migration()
    closing_times = Participation.objects.filter(activity=activity).values_list(
        "closes_at", flat=True
    )
    assert set(closing_times) == {due_at + 49 * HOUR}


def test_migration_keeps_utc_after_deadline(apply_migration, make_homework, settings):
    make_homework(late_days=2, time_zone="UTC")
    Activity.objects.update(
        starts_at=datetime(2020, 1, 1, tzinfo=UTC), ends_at=datetime(2020, 2, 1, tzinfo=UTC)
    )
    settings.TIME_ZONE = "America/New_York"
    apply_migration()
    assert Activity.objects.get().time_zone == "UTC"


@pytest.mark.parametrize(("rule", "expected_points"), [("best", 100), ("last", 0)])
def test_migration_shares_attempts_unless_grades_could_fall(
    apply_migration, make_homework, paper, student, rule, expected_points
):
    first, second = (
        make_homework(paper),
        make_homework(paper, scoring_rule=rule, max_paper_attempts=2),
    )
    create_submitted_attempt(
        student, paper, build_answers(paper, *CORRECT_ANSWERS), first.contest_id
    )
    SharedAttempt.objects.all().delete()
    recompute_scores(second.pk, [student.pk])
    assert get_total_points(second, student) == 0
    apply_migration()
    assert (get_total_points(first, student), get_total_points(second, student)) == (
        100,
        expected_points,
    )
