from importlib import import_module

import pytest
from django.apps import apps
from django.contrib.admin.models import DELETION, LogEntry

from problems.models import EvaluationSettings, NumberCounter, Problem, ProblemVersion
from tests.factories.bundles import build_bundle_zip
from tests.support.historical_models import load_historical_apps


@pytest.mark.parametrize(("stored_score", "expected_score"), [(100, None), (10, 10)])
def test_0014_clears_only_old_default_full_score(make_bundle, stored_score, expected_score):
    make_bundle(build_bundle_zip({"full_score": stored_score}))
    historical_apps = load_historical_apps(
        ("problems", "0014_optional_full_score"),
        tables={("problems", "evaluation"): EvaluationSettings._meta.db_table},
        columns={("problems", "problemversion", "facts"): "field_snapshot"},
    )
    migration = import_module("problems.migrations.0014_optional_full_score")
    migration.clear_default_full_scores(historical_apps, None)
    assert EvaluationSettings.objects.get().full_score == expected_score
    assert ProblemVersion.objects.get().field_snapshot["full_score"] == expected_score


def test_0012_seeds_counters_from_problems_and_admin_log(setter):
    *_, deleted_problem = (
        Problem.objects.create(title="Sums", owner=setter, type=problem_type, number=number)
        for problem_type, number in (("P", 4), ("U", 2), ("U", 9))
    )
    LogEntry.objects.log_actions(setter.pk, [deleted_problem], DELETION)
    deleted_problem.delete()
    NumberCounter.objects.all().delete()
    migration = import_module("problems.migrations.0012_languages_and_number_counter")
    migration.seed_number_counters(apps, None)
    assert dict(NumberCounter.objects.values_list()) == {"P": 4, "U": 9}
