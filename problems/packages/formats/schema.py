"""Validates other judges' manifests with pydantic, and reports each error with its field path."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from common.diagnostics import PackageError
from common.i18n import gettext as _
from problems.packages import limits
from problems.packages.formats.context import ReaderContext
from problems.packages.safe_yaml import ShortText, ensure_list, load_yaml
from problems.packages.validation_messages import describe_validation_error

MAX_REPORTED_ERRORS = 10


def _split_words(value: object) -> object:
    return value.split() if isinstance(value, str) else value


def _to_lowercase(value: object) -> object:
    return value.lower() if isinstance(value, str) else value


type OneOrMore[T] = Annotated[tuple[T, ...], BeforeValidator(ensure_list)]
type CaseInsensitive[T] = Annotated[T, BeforeValidator(_to_lowercase)]
WordList = Annotated[tuple[ShortText, ...], BeforeValidator(_split_words), Field(max_length=100)]
Points = Annotated[float, Field(ge=0, le=limits.MAX_POINTS)]
PositiveNumber = Annotated[float, Field(gt=0, le=1e15)]
# The name of a file in a submission's working directory.
BaseName = Annotated[str, Field(pattern=r"^(\w[\w.+-]{0,99})?$")]


class ManifestModel(BaseModel):
    """Undeclared keys are kept in `model_extra`."""

    model_config = ConfigDict(extra="allow", frozen=True, str_strip_whitespace=True)


def parse_model[Model: ManifestModel](
    model: type[Model], value: object, context: ReaderContext, file_name: str, field: str = ""
) -> Model:
    """Validate `value`, which is at the path `field` in the file `file_name`."""
    if not isinstance(value, Mapping):
        raise context.build_error(file_name, field, _("The value must be a mapping."))
    try:
        return model.model_validate(_remove_blank_values(value))
    except ValidationError as error:
        errors = [
            context.build_error(
                file_name, _format_path(field, detail["loc"]), _describe_error(detail)
            )
            for detail in error.errors()[:MAX_REPORTED_ERRORS]
        ]
        raise PackageError(*(field_error.diagnostics[0] for field_error in errors)) from error


def parse_yaml_file[Model: ManifestModel](
    model: type[Model], context: ReaderContext, file_name: str
) -> Model:
    """Parse `file_name` as `model`. An absent or empty file gives every field its default."""
    file = context.files.get(file_name)
    document = load_yaml(file, context.diagnostics, context.budget) if file else None
    return parse_model(model, document or {}, context, file_name)


def list_unknown_keys(instance: ManifestModel, ignored_keys: Iterable[str] = ()) -> list[str]:
    return sorted((instance.model_extra or {}).keys() - set(ignored_keys))


def merge_models[Model: ManifestModel](base: Model, overrides: Model) -> Model:
    """Return a copy of `base` with the fields that are explicitly set in `overrides`."""
    names = overrides.model_fields_set & type(overrides).model_fields.keys()
    return base.model_copy(update={name: getattr(overrides, name) for name in names})


def _remove_blank_values(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {
            key: _remove_blank_values(item) for key, item in value.items() if item not in (None, "")
        }
    return list(map(_remove_blank_values, value)) if isinstance(value, list) else value


def _format_path(prefix: str, location: tuple[int | str, ...]) -> str:
    steps = (f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in location)
    # Pydantic adds the type of a union's member, such as dict[str,str], to the location.
    return (prefix + "".join(step for step in steps if "[" not in step[1:])).lstrip(".")


def _describe_error(detail: Mapping[str, Any]) -> str:
    reason = describe_validation_error(detail)
    if detail["type"] == "missing" or not isinstance(detail["input"], str):
        return reason
    message = _('"%(value)s" is invalid.', value=detail["input"][:60])
    return message if detail["type"] == "string_pattern_mismatch" else f"{message} {reason}"
