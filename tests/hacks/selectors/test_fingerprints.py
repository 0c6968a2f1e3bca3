from dataclasses import field, make_dataclass
from importlib import import_module
from operator import attrgetter

import pytest
from django.apps import apps

from hacks.models import Hack
from hacks.selectors.fingerprints import compute_fingerprint, hash_canonical_form
from problems.models import Problem, ProblemVersion
from problems.packages.plan import BuiltinChecker, TestCase
from tests.factories.contests import create_judged_submission

migration = import_module("hacks.migrations.0002_canonical_fingerprints")

JUDGING_OPTIONS = {"time_limit_ms": 2000, "memory_limit_mb": 256, "comparison": "lines"}
FILE_ROWS = {
    name: [name * 2, 1, True, 1, name] for name in ("check.py", "v.cpp", "a.py", "g.c", "g.h")
}
CHECKER = {"files": ["check.py"], "language": "python3", "convention": "python"}
PLAN_DATA = {
    "cases": [
        {"input": "1.in", "answer": "1.out", "subtask": 1, "checker": {"method": "floatsabs"}},
        {"input": "2.in", "answer": "2.out", "subtask": 2, "points": 2, "is_binary": True},
        {"input": "3.in", "answer": "3.out", "subtask": 2, "points": 0},
        {"input": "4.in", "answer": "4.out", "subtask": 3},
    ],
    "subtasks": [
        {"points": 30, "name": "小"},
        {"points": 60.5, "scoring": "sum", "dependencies": [1]},
        {"points": 9.5, "scoring": "max"},
    ],
    "checker": CHECKER | {"keywords": {"tolerance": 0.5, "mode": "x"}},
    "signature": {"entry": "g.c", "header": "g.h"},
    "validators": [{"files": ["v.cpp"], "language": "cpp"}],
    "solutions": [{"file": "a.py", "language": "python3", "score": [100, 100]}],
}
# The fingerprint that version 0.1.0 stored for the values above.
RELEASED_FINGERPRINT = "41763642c034bc934891db618d679fb2ccd69d04cd60121890971736a2ac94a4"


def build_problem(plan_data=PLAN_DATA, **options):
    version = ProblemVersion(plan_data=plan_data, file_rows=FILE_ROWS)
    return Problem(version=version, **JUDGING_OPTIONS | options)


def test_hash_ignores_class_name_field_order_and_new_defaults():
    original = make_dataclass("Original", ["size", "name"])
    added_fields = [("flag", bool, False), ("options", dict, field(default_factory=dict))]
    extended = make_dataclass("Extended", ["name", "size", *added_fields])
    assert hash_canonical_form(original(1, "a")) == hash_canonical_form(extended("a", 1.0))
    assert hash_canonical_form(original(1, "a")) != hash_canonical_form(extended("a", 1, True))


def test_hash_distinguishes_default_checker_from_no_checker():
    with_checker = TestCase("", "", checker=BuiltinChecker())
    assert hash_canonical_form(with_checker) != hash_canonical_form(TestCase("", ""))


@pytest.mark.parametrize(
    "changes", [{"time_limit_ms": 1000}, {"plan_data": PLAN_DATA | {"checker": CHECKER}}]
)
def test_fingerprint_changes_with_limits_and_checker(changes):
    assert compute_fingerprint(build_problem(**changes)) != compute_fingerprint(build_problem())


@pytest.mark.parametrize(
    "keywords", [{"tolerance": 0.5, "mode": "x"}, {"mode": "x", "tolerance": 0.5}]
)
def test_migration_maps_released_fingerprint_to_current_one(keywords):
    """A failure means that a field was renamed or a default changed: add a data migration."""
    plan_data = PLAN_DATA | {"checker": CHECKER | {"keywords": keywords}}
    new_by_old = migration.map_fingerprints(JUDGING_OPTIONS, plan_data, FILE_ROWS)
    assert new_by_old[RELEASED_FINGERPRINT] == compute_fingerprint(build_problem())


def test_migration_converts_only_fingerprints_of_stored_versions(
    problem, student, classmate, monkeypatch
):
    # The field's name at the time of this migration.
    monkeypatch.setattr(ProblemVersion, "facts", property(attrgetter("field_snapshot")), False)
    Problem.objects.filter(pk=problem.pk).update(**JUDGING_OPTIONS)
    problem.versions.update(plan_data=PLAN_DATA, file_rows=FILE_ROWS)
    target = create_judged_submission(classmate, problem, None, "AC")
    for fingerprint in (RELEASED_FINGERPRINT, "stale"):
        Hack.objects.create(user=student, target=target, problem=problem, fingerprint=fingerprint)
    migration.convert_fingerprints(apps, None)
    stored = Hack.objects.order_by("pk").values_list("fingerprint", flat=True)
    assert list(stored) == [compute_fingerprint(build_problem()), "stale"]
