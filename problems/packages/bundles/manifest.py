"""Parses `problem.json`, a bundle's manifest. The API's write requests have the same fields."""

import math
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from common.diagnostics import Diagnostics
from common.i18n import gettext as _
from common.text import is_storable_text
from problems.packages.validation_messages import describe_validation_error

BUNDLE_MANIFEST_NAME = "problem.json"
DEFAULT_COMMAND = "python3 /workspace/evaluate.py"
DEFAULT_TEMPLATE = "template.py"
ALLOWED_EXECUTABLES = ("python3", "deno", "node", "bash", "sh")
PROGRAMMING_FIELDS = (
    "runtime_config",
    "template",
    "submission_mode",
    "artifact_max_size_mb",
    "llm",
)
DEFAULT_LLM_CALLS, DEFAULT_LLM_TOKENS = 100, 50_000
MAX_MANIFEST_NUMBER = 999_999_999
MAX_TITLE_CHARS = 200


def _parse_positive_number(value: object) -> int:
    """Return `value` rounded up."""
    if isinstance(value, bool) or not isinstance(value, int | float) or not value > 0:
        raise ValueError(_("The value must be a positive number."))
    if value > MAX_MANIFEST_NUMBER:
        raise ValueError(_("The value must be at most %(le)s.", le=f"{MAX_MANIFEST_NUMBER:,}"))
    return math.ceil(value)


def _parse_positive_integer(value: object) -> int:
    if (number := _parse_positive_number(value)) != value:
        raise ValueError(_("The value must be an integer."))
    return number


def _reject_invalid_characters(text: str) -> str:
    if not is_storable_text(text):
        raise ValueError(_("The value must not contain a null character or invalid Unicode."))
    return text


def _strip_nonblank(text: str) -> str:
    if not text.strip():
        raise ValueError(_("The value must not be blank."))
    return text.strip()


def _validate_file_name(name: str) -> str:
    if any(part in name for part in ("/", "\\", "..")):
        raise ValueError(_("The value must be a file name without “/”, “\\” or “..”."))
    return name


def validate_command(command: str) -> str:
    """Return `command`, or `DEFAULT_COMMAND` if it is blank. Raise ValueError if it is invalid."""
    command = command.strip() or DEFAULT_COMMAND
    if shlex.split(command)[0] not in ALLOWED_EXECUTABLES:
        choices = ", ".join(ALLOWED_EXECUTABLES)
        raise ValueError(_("The command must start with one of: %(choices)s.", choices=choices))
    return command


PositiveNumber = Annotated[int, BeforeValidator(_parse_positive_number)]
PositiveInteger = Annotated[int, BeforeValidator(_parse_positive_integer)]
Text = Annotated[str, AfterValidator(_reject_invalid_characters)]
NonblankText = Annotated[Text, AfterValidator(_strip_nonblank)]
Name = Annotated[
    str,
    Field(max_length=255),
    AfterValidator(_reject_invalid_characters),
    AfterValidator(_strip_nonblank),
]
Command = Annotated[
    str,
    Field(max_length=1000),
    AfterValidator(_reject_invalid_characters),
    AfterValidator(validate_command),
]


class StrictModel(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True)


class NetworkConfig(StrictModel):
    enabled: bool


class EvaluatorConfig(StrictModel):
    image: Name
    command: Command = DEFAULT_COMMAND
    time_limit_ms: PositiveNumber
    memory_limit_mb: PositiveNumber
    network: NetworkConfig = NetworkConfig(enabled=False)


class SolutionConfig(StrictModel):
    image: Name
    call_timeout_ms: PositiveNumber
    memory_limit_mb: PositiveNumber


class RuntimeConfig(StrictModel):
    evaluator: EvaluatorConfig
    solution: SolutionConfig


class LlmBudget(StrictModel):
    max_calls: PositiveInteger | None = None
    max_tokens: PositiveInteger | None = None


class ProgrammingConfig(StrictModel):
    """The fields that only a programming problem has. `full_score` extends Neuro OJ's format."""

    runtime_config: RuntimeConfig
    template: Annotated[Name, AfterValidator(_validate_file_name)] | None = None
    submission_mode: Literal["code", "artifact"] = "code"
    artifact_max_size_mb: PositiveInteger | None = None
    llm: LlmBudget | None = None
    full_score: Annotated[PositiveInteger, Field(le=100)] | None = None


class BundleMetadata(StrictModel):
    title: NonblankText
    description: Text | None = None
    number: PositiveInteger | None = None
    difficulty: Literal["easy", "medium", "hard"] = "medium"
    type: Literal["U", "P"] = "U"
    tags: Annotated[list[NonblankText], Field(max_length=1000)] | None = None
    is_objective: bool = False


@dataclass(frozen=True)
class BundleManifest:
    metadata: BundleMetadata
    programming: ProgrammingConfig | None


def parse_bundle_manifest(
    fields: Mapping[str, Any],
    diagnostics: Diagnostics,
    *,
    file: str = BUNDLE_MANIFEST_NAME,
    is_classic: bool = False,
) -> BundleManifest | None:
    """Return None if `fields` has errors. With `is_classic`, only the metadata is allowed."""
    initial_error_count = len(diagnostics.errors)
    metadata, programming = _parse_model(BundleMetadata, fields, diagnostics, file), None
    if fields.get("is_objective") is True or is_classic:
        message = (
            _("This field is not allowed in a problem with input and output files.")
            if is_classic
            else _("This field is not allowed in an objective paper.")
        )
        for name in filter(fields.__contains__, PROGRAMMING_FIELDS):
            diagnostics.add_error(file, name, message)
    else:
        programming = _parse_model(ProgrammingConfig, fields, diagnostics, file)
    if programming and programming.llm:
        if metadata and metadata.type != "P":
            diagnostics.add_error(file, "llm", _("This field requires a problem of type P."))
        if not programming.runtime_config.evaluator.network.enabled:
            message = _("This field requires runtime_config.evaluator.network.enabled: true.")
            diagnostics.add_error(file, "llm", message)
    if "samples" in fields:
        message = _("samples is deprecated and was not stored. Put examples in the statement.")
        diagnostics.add_warning(message)
    if metadata and len(metadata.title) > MAX_TITLE_CHARS:
        message = _("The title was truncated to %(limit)s characters.", limit=MAX_TITLE_CHARS)
        diagnostics.add_warning(message)
        metadata = metadata.model_copy(update={"title": metadata.title[:MAX_TITLE_CHARS]})
    is_valid = len(diagnostics.errors) == initial_error_count
    return BundleManifest(metadata, programming) if metadata and is_valid else None


def _parse_model[Model: StrictModel](
    model: type[Model], fields: Any, diagnostics: Diagnostics, file: str
) -> Model | None:
    try:
        return model.model_validate(_remove_nulls(fields))
    except ValidationError as error:
        for detail in error.errors():
            message = (
                _("The value must be an object.")
                if detail["type"] == "model_type"
                else describe_validation_error(detail)
            )
            diagnostics.add_error(file, ".".join(map(str, detail["loc"])), message)
        return None


def _remove_nulls(value: Any, max_depth: int = 4) -> Any:
    """Remove the null fields of `value` down to `max_depth`, since null means absent."""
    if not max_depth or not isinstance(value, Mapping):
        return value
    return {
        key: _remove_nulls(item, max_depth - 1) for key, item in value.items() if item is not None
    }
