"""Schemas of Neuro OJ's API responses. The fields that only neuro_oj sends are optional."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field

from common.text import sanitize_text
from judging.engine.verdicts import Verdict
from judging.evaluation.details import MAX_PUBLIC_CHARS, format_value
from problems.packages.bundles.manifest import MAX_TITLE_CHARS


def _round_float(value: object) -> object:
    return round(value, 0) if isinstance(value, float) else value


def _build_truncator(max_chars: int) -> BeforeValidator:
    # A site written in JavaScript may truncate a string inside a surrogate pair.
    return BeforeValidator(lambda value: sanitize_text(format_value(value)[:max_chars]))


Id = Annotated[str, Field(pattern=r"^[\w-]{1,100}$", coerce_numbers_to_str=True)]
ShortText = Annotated[str, _build_truncator(100)]
Text = Annotated[str, _build_truncator(MAX_PUBLIC_CHARS)]
Markdown = Annotated[str, AfterValidator(lambda text: sanitize_text(text))]
BoundedFloat = Annotated[float, Field(ge=0, lt=2**31 - 1)]
BoundedInt = Annotated[int, Field(ge=0, lt=2**31 - 1), BeforeValidator(_round_float)]


class Session(BaseModel):
    token: Annotated[str, Field(pattern=r"^[!-~]{1,4096}$")]


class Language(BaseModel):
    id: str
    version: ShortText = ""


class Sample(BaseModel):
    input: Markdown
    output: Markdown


class TestSummary(BaseModel):
    languages: list[str] | None = None
    is_output_only: bool = False


class Problem(BaseModel):
    id: Id
    title: Annotated[str, _build_truncator(MAX_TITLE_CHARS)]
    description: Markdown | None = None
    difficulty: str | None = None
    is_objective: bool = False
    submission_mode: str = "code"
    has_support_package: bool = True
    runtime_config: Any = None  # sent only to users who may edit the problem
    kind: str = "bundle"
    time_limit_ms: BoundedInt | None = None
    memory_limit_mb: BoundedInt | None = None
    samples: list[Sample] = []
    outline: TestSummary = TestSummary()


class HiddenCase(BaseModel):
    case_id: ShortText = ""
    status: ShortText = "Unknown"
    hidden: bool = True
    time_ms: BoundedInt | None = None
    memory_kb: BoundedInt | None = None
    note: Text | None = None
    points: BoundedFloat | None = None
    share: BoundedFloat | None = None
    subtask: BoundedInt | None = None


class Case(HiddenCase):
    input: Text | None = None
    expected_output: Text | None = None
    actual_output: Text | None = None
    stderr: Text | None = None
    message: Text | None = None


class Subtask(BaseModel):
    name: ShortText = ""
    points: BoundedFloat
    earned: BoundedFloat


class Details(BaseModel):
    cases: list[Case] = []
    subtasks: list[Subtask] = []


class Result(BaseModel):
    status: str
    score: BoundedInt | None = None
    time_ms: BoundedInt | None = None
    memory_kb: BoundedInt | None = None
    output: Annotated[str, _build_truncator(8192)] | None = None
    details: Details | None = None
    verdict: Verdict | None = None
    credit: BoundedInt | None = None
    note: Text | None = None


class SubmissionReference(BaseModel):
    id: Id


class Submission(SubmissionReference):
    status: str
    language: str = ""
    code: str | None = None
    result: Result | None = None
