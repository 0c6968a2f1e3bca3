"""Describes the keys, defaults and enum values of stored JSON, one per line.

Class and module names are not stored, so they do not appear in the lines.
"""

import dataclasses
import inspect
import re
from enum import Enum
from typing import Any, get_args, get_type_hints, is_typeddict

from pydantic import BaseModel

from common.db.batching import _functions_by_name
from contests.scoring import SubtaskScore
from hacks.selectors.steps import HackStep
from judging.engine.results import CaseResult
from judging.engine.verification import ProgramRole
from objective.scoring import PartialCredit, ScoringRule
from objective.services.answers import AnswerUpdate
from objective.snapshots import QuestionSnapshot, RenderedText
from problems.judging_options import JudgingOptions
from problems.messages.catalog import MESSAGES_BY_CODE
from problems.models import StoredFile
from problems.packages.parsed_package import TimeLimitCalibration
from problems.packages.plan import JuryProgram, SignatureGrader, Subtask, TestCase, TestPlan
from problems.packages.questions import OptionSpec, QuestionType
from problems.selectors.snapshots import BUNDLE_FIELDS, CLASSIC_FIELDS, TEXT_FIELDS
from problems.selectors.summaries import build_test_summary

# JSON columns whose keys are the field names of a class.
OBJECT_COLUMNS = {
    "contests.LateWork.answer_update": AnswerUpdate,
    "hacks.Hack.case_row": CaseResult,
    "judging.Judgement.case_rows": list[CaseResult],
    "judging.Judgement.subtask_rows": list[SubtaskScore],
    "judging.Verification.calibration": TimeLimitCalibration,
    "objective.PaperVersion.explanations": list[RenderedText],
    "objective.PaperVersion.question_snapshots": list[QuestionSnapshot],
    "objective.Question.options": list[OptionSpec],
    "problems.ProblemVersion.plan_data": TestPlan,
}
# JSON columns that hold arrays in the field order of a class.
ARRAY_COLUMNS = {
    "objective.PaperVersion.scoring_rules": ScoringRule,
    "problems.ProblemVersion.file_rows": StoredFile,
}
# Types that are stored as strings, or hashed.
OTHER_TYPES = {
    "hacks.Hack.fingerprint": JudgingOptions,
    "hacks.Hack.steps": HackStep | ProgramRole,
    "objective.PaperVersion.partial_credit": PartialCredit,
    "objective.Question.type": QuestionType,
}
# JSON columns that `iter_schema_lines` describes from the code that writes them.
COMPUTED_COLUMNS = {
    "common.PendingJob.arguments",
    "problems.ProblemVersion.field_snapshot",
    "problems.ProblemVersion.test_summary",
}
# JSON columns whose keys are user data or documented API fields, or that have no keys.
UNTYPED_COLUMNS = {
    "contests.Activity.allowed_languages",
    "grading.ArchiveSources.files",
    "hacks.Hack.subtasks",
    "judging.JudgeHost.images",
    "judging.JudgeHost.languages",
    "judging.Judgement.details",
    "judging.Judgement.public_details",
    "judging.Verification.errors",
    "objective.Attempt.answer_times",
    "objective.Attempt.choices",
    "objective.Attempt.invalid_answers",
    "objective.PaperChange.score_changes",
    "objective.Question.also_accept",
    "objective.Question.answer",
    "problems.Problem.allowed_languages",
    "problems.ProblemVersion.samples",
    "remote.RemoteProblem.languages",
}


def iter_schema_lines():
    first_path_by_class = {}
    for path, annotation in (OBJECT_COLUMNS | OTHER_TYPES).items():
        yield from iter_type_lines(path, annotation, first_path_by_class)
    for path, row_class in ARRAY_COLUMNS.items():
        yield f"{path}: array of {', '.join(get_type_hints(row_class))}"
    for name in (*TEXT_FIELDS, *CLASSIC_FIELDS, *BUNDLE_FIELDS):
        yield f"problems.ProblemVersion.field_snapshot.{name}"
    test_summary = build_complete_test_summary()
    for key in (*test_summary, *(f"subtasks.{key}" for key in test_summary["subtasks"][0])):
        yield f"problems.ProblemVersion.test_summary.{key}"
    for code, message in MESSAGES_BY_CODE.items():
        placeholders = sorted(re.findall(r"%\((\w+)\)s", message.template))
        yield f"message: {code}({', '.join(placeholders)})"
    for name, function in _functions_by_name.items():
        if not function.__module__.startswith("tests."):
            yield f"common.PendingJob: {name}({', '.join(inspect.signature(function).parameters)})"


def iter_type_lines(path, annotation, first_path_by_class):
    """Describe each class once, at the first path that has it."""
    if arguments := get_args(annotation):
        for argument in arguments:
            yield from iter_type_lines(path, argument, first_path_by_class)
    elif annotation in first_path_by_class:
        yield f"{path}: same as {first_path_by_class[annotation]}"
    elif isinstance(annotation, type) and issubclass(annotation, Enum):
        yield from (f"{path}: value {member.value}" for member in annotation)
    elif field_types := get_field_types(annotation):
        first_path_by_class[annotation] = path
        for name, field_type in field_types.items():
            yield f"{path}.{name}{format_default(annotation, name)}"
            yield from iter_type_lines(f"{path}.{name}", field_type, first_path_by_class)


def get_field_types(annotation) -> dict[str, Any]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return {name: field.annotation for name, field in annotation.model_fields.items()}
    is_record = (
        dataclasses.is_dataclass(annotation)
        or is_typeddict(annotation)
        or hasattr(annotation, "_fields")
    )
    return get_type_hints(annotation) if is_record else {}


def format_default(record_class, name):
    """`plan_data` omits fields at their default, so changing a default changes stored plans."""
    if not dataclasses.is_dataclass(record_class):
        return ""
    default = record_class.__dataclass_fields__[name].default
    if default is dataclasses.MISSING:
        return ""
    return f" = {default.value if isinstance(default, Enum) else default!r}"


def build_complete_test_summary():
    """A test summary omits empty values, so this plan uses every feature."""
    plan = TestPlan(
        cases=(TestCase("", ""), TestCase("", "", subtask=1)),
        subtasks=(Subtask(1),),
        interactor=JuryProgram(("interactor.cpp",), "cpp"),
        input_file="input",
        output_file="output",
        is_output_only=True,
        signature=SignatureGrader("grader.cpp", "grader.h"),
    )
    return build_test_summary(plan)
