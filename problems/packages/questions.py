"""Parses questions.json. The API, the admin and spreadsheet imports use the same validation."""

from collections import Counter
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from common.diagnostics import Diagnostics, format_names
from common.i18n import gettext as _
from common.i18n import gettext_noop
from problems.packages.validation_messages import describe_validation_error

MAX_QUESTIONS = 2_000
MAX_OPTIONS = 26
MAX_KEY_CHARS = 100
MAX_TEXT_CHARS = 20_000
MAX_PAPER_CHARS = 2_000_000
MAX_SORT_ORDER = 2**31 - 1
MAX_WEIGHT = 1_000
MAX_REPORTED_ERRORS = 100

MESSAGE_BY_ERROR_TYPE = {
    "missing": gettext_noop("This field is required."),
    "model_type": gettext_noop("The value must be an object."),
    "list_type": gettext_noop("The value must be an array."),
    "string_type": gettext_noop("The value must be text."),
    "too_short": gettext_noop("The value must not be empty."),
}


class QuestionType(StrEnum):
    SINGLE = "single"
    MULTIPLE = "multiple"
    JUDGE = "judge"  # true or false


JUDGE_OPTIONS = [{"key": "true", "text": "正确"}, {"key": "false", "text": "错误"}]


def _reject_null_character(text: str) -> str:
    if "\0" in text:
        raise ValueError(_("The value must not contain a null character."))
    return text


def _reject_blank(text: str) -> str:
    if not text.strip():
        raise ValueError(_("The value must not be blank."))
    return text


def _convert_integral_float(value: object) -> object:
    """Convert 3.0 to 3, since JSON does not distinguish them."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


Text = Annotated[str, Field(max_length=MAX_TEXT_CHARS), AfterValidator(_reject_null_character)]
Key = Annotated[
    str,
    Field(max_length=MAX_KEY_CHARS),
    AfterValidator(_reject_null_character),
    AfterValidator(_reject_blank),
]
SortOrder = Annotated[int, Field(ge=0, le=MAX_SORT_ORDER), BeforeValidator(_convert_integral_float)]


class OptionSpec(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True)

    key: Key
    text: Text


class QuestionSpec(BaseModel):
    """One item of questions.json. `weight`, `also_accept` and `void` extend Neuro OJ's format."""

    model_config = ConfigDict(strict=True, frozen=True)

    type: QuestionType = Field(strict=False)
    prompt: Annotated[Text, AfterValidator(_reject_blank)]
    options: list[OptionSpec] = Field(min_length=1, max_length=MAX_OPTIONS)
    answer: list[str]  # option keys; "true" or "false" for `QuestionType.JUDGE`
    also_accept: list[list[str]] = Field(default_factory=list, max_length=MAX_OPTIONS)
    explanation: Text = ""
    sort_order: SortOrder | None = None
    key: Key | None = None
    weight: float = Field(default=1, ge=0.01, le=MAX_WEIGHT, allow_inf_nan=False)
    void: bool = False

    @model_validator(mode="before")
    @classmethod
    def _apply_defaults(cls, data: object) -> object:
        if not isinstance(data, dict):
            return data
        fields = {name: value for name, value in data.items() if value is not None}
        return fields | {"options": JUDGE_OPTIONS} if fields.get("type") == "judge" else fields

    @field_validator("options")
    @classmethod
    def _validate_options(cls, options: list[OptionSpec]) -> list[OptionSpec]:
        if duplicates := _find_duplicates(option.key for option in options):
            message = _(
                "Option keys must be unique, but these are repeated: %(names)s.",
                names=format_names(duplicates),
            )
            raise ValueError(message)
        return options

    @field_validator("answer", mode="before")
    @classmethod
    def _validate_answer(cls, answer: object, info: ValidationInfo) -> list[str]:
        return _parse_answer(answer, info.data)

    @field_validator("also_accept", mode="before")
    @classmethod
    def _validate_also_accept(cls, answers: object, info: ValidationInfo) -> list[list[str]]:
        if not isinstance(answers, list):
            raise ValueError(_("The value must be an array of answers."))
        return [_parse_answer(answer, info.data) for answer in answers]

    @field_validator("weight")
    @classmethod
    def _validate_weight(cls, weight: float) -> float:
        if round(weight, 2) != weight:
            raise ValueError(_("A weight can have at most two decimal places."))
        return weight

    @property
    def char_count(self) -> int:
        option_chars = sum(len(option.text) for option in self.options)
        return len(self.prompt) + len(self.explanation) + option_chars

    def to_json(self) -> dict[str, Any]:
        """Return the questions.json item that parses back to this question."""
        item = self.model_dump(mode="json", exclude_defaults=True)
        item["answer"] = serialize_answer(self.type, self.answer)
        if self.also_accept:
            item["also_accept"] = [serialize_answer(self.type, keys) for keys in self.also_accept]
        if self.type == QuestionType.JUDGE:
            del item["options"]
        return item


def serialize_answer(question_type: str, keys: Sequence[str]) -> list[str | bool]:
    return [key == "true" if question_type == QuestionType.JUDGE else key for key in keys]


def _find_duplicates(values: Iterable[str]) -> list[str]:
    return [value for value, count in Counter(values).items() if count > 1]


def _parse_answer(answer: object, valid_fields: dict[str, Any]) -> list[str]:
    """Return the option keys. `valid_fields` has the earlier fields that passed validation."""
    if not isinstance(answer, list) or not answer:
        raise ValueError(_('The answer must be a non-empty array, such as ["A"] or [true].'))
    if "type" not in valid_fields:
        return []
    if valid_fields["type"] == QuestionType.JUDGE:
        if len(answer) != 1 or not isinstance(answer[0], bool):
            raise ValueError(_("The answer to a true/false question must be [true] or [false]."))
        return ["true" if answer[0] else "false"]
    if not all(isinstance(key, str) for key in answer):
        raise ValueError(_("The answer must consist of option keys, which are text."))
    if valid_fields["type"] == QuestionType.SINGLE and len(answer) != 1:
        raise ValueError(_("The answer to a single-choice question must be exactly one option."))
    if duplicates := _find_duplicates(answer):
        names = format_names(duplicates)[:MAX_KEY_CHARS]
        raise ValueError(_("The answer repeats %(names)s.", names=names))
    keys = [option.key for option in valid_fields.get("options", ())]
    if keys and (unknown_keys := [key[:MAX_KEY_CHARS] for key in answer if key not in keys]):
        message = _(
            "%(names)s is not among the options (%(choices)s).",
            names=format_names(unknown_keys),
            choices=", ".join(keys),
        )
        raise ValueError(message)
    return answer


def list_validation_errors(error: ValidationError) -> list[tuple[str, str]]:
    """Return the field path, such as `options[1].key`, and the message of each error."""
    errors = []
    for detail in error.errors(include_url=False, include_input=False):
        steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in detail["loc"])
        template = MESSAGE_BY_ERROR_TYPE.get(detail["type"])
        message = _(template) if template else describe_validation_error(detail)
        errors.append(("".join(steps).removeprefix("."), message))
    return errors


def parse_questions(
    data: object, diagnostics: Diagnostics, *, file: str = "questions.json"
) -> list[QuestionSpec]:
    """Return the valid questions by `sort_order`. Error locations are 0-based: `[3].answer`."""
    if not isinstance(data, list) or not data:
        diagnostics.add_error(file, "", _("The questions must be a non-empty array."))
        return []
    if len(data) > MAX_QUESTIONS:
        message = _("A paper can have at most %(limit)s questions.", limit=f"{MAX_QUESTIONS:,}")
        diagnostics.add_error(file, "", message)
        return []
    questions: list[QuestionSpec] = []
    used_values: set[tuple[str, object]] = set()
    for index, item in enumerate(data):
        if len(diagnostics.errors) >= MAX_REPORTED_ERRORS:
            message = _("There are too many errors, so the remaining questions were not checked.")
            diagnostics.add_error(file, "", message)
            break
        try:
            question = QuestionSpec.model_validate(item)
        except ValidationError as error:
            for field, message in list_validation_errors(error):
                diagnostics.add_error(file, f"[{index}].{field}".removesuffix("."), message)
            continue
        if question.sort_order is None:
            question = question.model_copy(update={"sort_order": index})
        for field, value in (("sort_order", question.sort_order), ("key", question.key)):
            if value is not None and (field, value) in used_values:
                message = _("An earlier question already has the value %(value)s.", value=value)
                diagnostics.add_error(file, f"[{index}].{field}", message)
            used_values.add((field, value))
        questions.append(question)
    if sum(question.char_count for question in questions) > MAX_PAPER_CHARS:
        message = _("A paper can have at most %(limit)s characters.", limit=f"{MAX_PAPER_CHARS:,}")
        diagnostics.add_error(file, "", message)
    return sorted(questions, key=lambda question: question.sort_order or 0)
