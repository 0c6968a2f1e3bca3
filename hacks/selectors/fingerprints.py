"""A stored hash of everything that determines a hack's outcome."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import MISSING, Field, fields, is_dataclass, replace
from typing import Any

from hacks.policies.eligibility import get_version_with_tests
from judging.engine.hacks import get_template_cases
from problems.models import Problem


def hash_canonical_form(value: object) -> str:
    """Return the SHA-256 of `value` as canonical JSON.

    Class names, field order and fields at their default do not affect it, so adding a field with
    a default keeps stored hashes valid. Renaming a field or changing a default needs a migration.
    """
    return hashlib.sha256(
        json.dumps(_build_canonical_form(value), sort_keys=True).encode()
    ).hexdigest()


def _build_canonical_form(value: object) -> object:
    if is_dataclass(value):
        return {
            field.name: _build_canonical_form(getattr(value, field.name))
            for field in fields(value)
            if getattr(value, field.name) != _get_default(field)
        }
    if isinstance(value, Mapping):
        return {key: _build_canonical_form(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_build_canonical_form(item) for item in value]
    if isinstance(value, float) and value.is_integer():
        return int(value)  # JSON columns and pydantic convert between 1 and 1.0
    return value


def _get_default(field: Field[Any]) -> object:
    return field.default if field.default_factory is MISSING else field.default_factory()


def compute_fingerprint(problem: Problem) -> str:
    """Hash the problem's programs, limits and subtasks, but not its test data."""
    if (version := get_version_with_tests(problem)) is None:
        return ""
    plan = version.plan
    template_cases = [
        replace(case, input="", answer="", points=0, is_gate=False)
        for case in get_template_cases(plan).values()
    ]
    sources = sorted((name, version.files[name].digest) for name in plan.get_source_names())
    return hash_canonical_form(
        (problem.judging_options, replace(plan, cases=()), template_cases, sources)
    )
