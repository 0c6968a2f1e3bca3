"""Convert `Hack.fingerprint` from a hash of `repr()` to a hash of canonical JSON.

The classes below are frozen copies: their names, field order and defaults define the old hash.
"""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import MISSING, dataclass, field, fields, is_dataclass, replace
from enum import StrEnum
from itertools import permutations
from typing import Any

from django.db import migrations
from pydantic import TypeAdapter

MAX_PERMUTED_KEYWORDS = 5

Comparison = StrEnum("Comparison", "TOKENS LINES STRICT")
Convention = StrEnum(
    "Convention", "TESTLIB DEFAULT PYTHON CMS KATTIS THEMIS COCI PEG HUSTOJ QDUOJ LEMON SYZOJ"
)
Scale = StrEnum("Scale", "POINTS PERCENT FRACTION_OR_PERCENT")
Scoring = StrEnum("Scoring", "MIN SUM MAX")


class Method(StrEnum):
    EASY = "easy"
    FLOATS = "floats"
    FLOATS_ABSOLUTE = "floatsabs"
    FLOATS_RELATIVE = "floatsrel"
    HYDRO = "hydro"
    HYDRO_STRICT = "hydro_strict"
    IDENTICAL = "identical"
    KATTIS = "kattis"
    LINE_COUNT = "linecount"
    LINE_MATCHES = "linematches"
    RIGHT_STRIPPED = "rstripped"
    SORTED = "sorted"
    STANDARD = "standard"
    UNORDERED = "unordered"


@dataclass
class Rules:
    time_limit_ms: int = 1000
    memory_limit_mb: int = 256
    comparison: Comparison = Comparison.TOKENS


@dataclass
class Program:
    files: tuple[str, ...]
    language: str
    convention: Convention = Convention.TESTLIB
    scale: Scale = Scale.POINTS
    arguments: tuple[str, ...] = ()
    argument_format: str = ""
    keywords: dict[str, object] = field(default_factory=dict)
    flags: tuple[str, ...] = ()
    time_limit_ms: int = 20_000
    memory_limit_mb: int = 512


@dataclass
class Builtin:
    method: Method = Method.STANDARD
    precision: int = 6
    pe_allowed: bool = True
    filter_new_line: bool = False
    point_distribution: tuple[float, ...] = (1,)
    filler_lines_required: bool = True
    case_sensitive: bool = False
    space_change_sensitive: bool = False
    float_absolute_tolerance: float | None = None
    float_relative_tolerance: float | None = None


@dataclass
class Subtask:
    points: float
    name: str = ""
    scoring: Scoring = Scoring.MIN
    dependencies: tuple[int, ...] = ()


@dataclass
class Case:
    input: str
    answer: str
    points: float = 1
    subtask: int = 0
    is_gate: bool = False
    is_binary: bool = False
    checker: Program | Builtin | None = None
    output_limit_bytes: int | None = None
    validator_arguments: tuple[str, ...] = ()


@dataclass
class Signature:
    entry: str
    header: str
    allow_main: bool = False
    entry_needs: tuple[str, ...] = ()
    header_needs: tuple[str, ...] = ()


@dataclass
class Solution:
    file: str
    language: str
    expected: tuple[str, ...] = ("AC",)
    allowed: tuple[str, ...] = ()
    score: tuple[float, float] | None = None


@dataclass
class Plan:
    cases: tuple[Case, ...]
    subtasks: tuple[Subtask, ...] = ()
    checker: Program | Builtin = field(default_factory=Builtin)
    interactor: Program | None = None
    input_file: str = ""
    output_file: str = ""
    is_output_only: bool = False
    signature: Signature | None = None
    validators: tuple[Program, ...] = ()
    solutions: tuple[Solution, ...] = ()


RULES_AND_PLAN = TypeAdapter(tuple[Rules, Plan])


def can_cost_points(plan: Plan, case: Case) -> bool:
    if not case.subtask:
        return case.points > 0
    subtask = plan.subtasks[case.subtask - 1]
    has_weight = subtask.scoring == "min" or (subtask.scoring == "sum" and case.points != 0)
    return subtask.points > 0 and has_weight


def list_programs(plan: Plan) -> list[Program]:
    checkers = [plan.checker, *(case.checker for case in plan.cases)]
    candidates = [*checkers, plan.interactor, *plan.validators]
    return [program for program in candidates if isinstance(program, Program)]


def build_hash_input(rules: Rules, plan: Plan, file_rows: dict[str, Any]) -> object:
    last_cases = {case.subtask: case for case in plan.cases if can_cost_points(plan, case)}
    patterns = [
        replace(case, input="", answer="", points=0, is_gate=False)
        for case in reversed(last_cases.values())
    ]
    names = {name for program in list_programs(plan) for name in program.files}
    names.update(solution.file for solution in plan.solutions)
    if grader := plan.signature:
        names.update((grader.entry, grader.header), grader.entry_needs, grader.header_needs)
    sources = sorted((name, file_rows[name][0]) for name in names)
    return rules, replace(plan, cases=()), patterns, sources


def iter_repr_hashes(hash_input: object, programs: list[Program]) -> Iterator[str]:
    """Yield the old hash for each order of `Program.keywords`, which `jsonb` does not keep."""
    yield hashlib.sha256(repr(hash_input).encode()).hexdigest()
    keys = {key for program in programs for key in program.keywords}
    if 1 < len(keys) <= MAX_PERMUTED_KEYWORDS:
        for order in permutations(keys):
            for program in programs:
                keywords = program.keywords
                program.keywords = {key: keywords[key] for key in order if key in keywords}
            yield hashlib.sha256(repr(hash_input).encode()).hexdigest()


def build_canonical_form(value: Any) -> object:
    """A frozen copy of the serialization that defines the new hash."""
    if is_dataclass(value):
        defaults = {
            spec.name: spec.default if spec.default_factory is MISSING else spec.default_factory()
            for spec in fields(value)
        }
        value = {name: item for name, item in vars(value).items() if item != defaults[name]}
    if isinstance(value, dict):
        return {key: build_canonical_form(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [build_canonical_form(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def map_fingerprints(
    rules_data: object, plan_data: object, file_rows: dict[str, Any]
) -> dict[str, str]:
    """Return {old fingerprint: new fingerprint} for one problem version."""
    rules, plan = RULES_AND_PLAN.validate_python((rules_data, plan_data))
    hash_input = build_hash_input(rules, plan, file_rows)
    old_hashes = iter_repr_hashes(hash_input, list_programs(plan))
    canonical_json = json.dumps(build_canonical_form(hash_input), sort_keys=True)
    return dict.fromkeys(old_hashes, hashlib.sha256(canonical_json.encode()).hexdigest())


def convert_fingerprints(apps: Any, schema_editor: object) -> None:
    """Earlier versions are included, because restoring one makes its hacks current again."""
    hacks = apps.get_model("hacks", "Hack").objects
    versions = apps.get_model("problems", "ProblemVersion").objects.filter(
        problem__in=hacks.values("problem")
    )
    for version in versions.select_related("problem").iterator(chunk_size=20):
        if not version.plan_data:
            continue
        problem_hacks = hacks.filter(problem=version.problem)
        stored_hashes = set(problem_hacks.values_list("fingerprint", flat=True))
        current_rules = {name: getattr(version.problem, name) for name in Rules.__annotations__}
        for rules_data in (current_rules, version.facts):
            new_by_old = map_fingerprints(rules_data, version.plan_data, version.file_rows)
            for old_hash in stored_hashes & new_by_old.keys():
                problem_hacks.filter(fingerprint=old_hash).update(fingerprint=new_by_old[old_hash])


class Migration(migrations.Migration):
    dependencies = [("hacks", "0001_initial")]

    operations = [migrations.RunPython(convert_fingerprints, migrations.RunPython.noop)]
