"""Parses Hydro's `config.yaml`."""

import re
from collections.abc import Mapping
from math import ceil
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from common.diagnostics import format_names
from common.i18n import gettext as _
from common.i18n import gettext_noop
from problems.packages import limits
from problems.packages.files import normalize_path
from problems.packages.formats.context import ReaderContext
from problems.packages.formats.schema import (
    BaseName,
    CaseInsensitive,
    ManifestModel,
    OneOrMore,
    Points,
    list_unknown_keys,
    parse_yaml_file,
)
from problems.packages.plan import SubtaskScoring
from problems.packages.safe_yaml import ShortText

ERROR_BY_UNSUPPORTED_TYPE = {
    "submit_answer": gettext_noop("Hydro's answer-submission problems are not supported."),
    "communication": gettext_noop("Communication problems are not supported."),
    "objective": gettext_noop("Hydro's objective questions are not supported."),
    "remote_judge": gettext_noop("Problems that are judged on another site are not supported."),
}
SILENTLY_IGNORED_KEYS = {"detail", "score", "subtype", "num_processes"}
HEADER_EXTENSIONS = (".h", ".hpp")
MILLISECONDS_BY_UNIT = {"": 1, "ms": 1, "s": 1000}
MEGABYTES_BY_UNIT = {"": 1} | {
    prefix + suffix: megabytes
    for prefix, megabytes in {"k": 1 / 1024, "m": 1, "g": 1024}.items()
    for suffix in ("", "b", "ib")
}


def _build_unit_parser(factor_by_unit: Mapping[str, float], example: str) -> BeforeValidator:
    def parse_amount(value: object) -> int:
        match = re.fullmatch(r"(\d{1,12}(?:\.\d{1,9})?) *([a-z]*)", str(value).strip().lower())
        if not match or match[2] not in factor_by_unit or not float(match[1]):
            raise ValueError(_("Use a positive amount such as %(example)s.", example=_(example)))
        return max(1, ceil(round(float(match[1]) * factor_by_unit[match[2]], 6)))

    return BeforeValidator(parse_amount)


Milliseconds = Annotated[int, _build_unit_parser(MILLISECONDS_BY_UNIT, gettext_noop("1s or 500ms"))]
Megabytes = Annotated[int, _build_unit_parser(MEGABYTES_BY_UNIT, "256m")]
FileName = Annotated[
    ShortText, AfterValidator(lambda name: "" if name == "/dev/null" else normalize_path(name))
]


class ProgramSource(ManifestModel):
    file: FileName
    lang: ShortText = "auto"

    @property
    def declared_language(self) -> str:
        return "" if self.lang == "auto" else self.lang


FileNameOrSource = Annotated[
    ProgramSource,
    BeforeValidator(lambda value: {"file": value} if isinstance(value, str) else value),
]


class LimitsConfig(ManifestModel):
    time: Milliseconds | None = None
    memory: Megabytes | None = None


class CaseConfig(LimitsConfig):
    input: FileName
    output: FileName = ""
    score: Points | None = None


class SubtaskConfig(LimitsConfig):
    id: int | None = Field(default=None, ge=0, le=10**9)
    score: Points | None = None
    type: CaseInsensitive[SubtaskScoring] = SubtaskScoring.MIN
    dependencies: OneOrMore[ShortText] = Field(default=(), alias="if")
    cases: tuple[CaseConfig, ...] = Field(default=(), max_length=limits.MAX_CASES)


class HydroConfig(LimitsConfig):
    type: CaseInsensitive[ShortText] = "default"
    checker_type: CaseInsensitive[
        Literal["default", "strict", "testlib", "kattis", "qduoj", "hustoj", "lemon", "syzoj"]
    ] = "default"
    checker: FileNameOrSource | None = None
    interactor: FileNameOrSource | None = None
    validator: FileNameOrSource | None = None
    filename: BaseName = ""
    cases: tuple[CaseConfig, ...] = ()
    subtasks: tuple[SubtaskConfig, ...] = ()
    multi_pass: int = 0
    user_extra_files: OneOrMore[ShortText] = ()
    judge_extra_files: OneOrMore[ShortText] = ()


def read_config(context: ReaderContext, path: str) -> HydroConfig:
    config = parse_yaml_file(HydroConfig, context, path)
    unknown_keys = list_unknown_keys(config, SILENTLY_IGNORED_KEYS)
    if any(key.endswith(".in") for key in unknown_keys):
        raise context.build_error(path, "", _("Luogu test data is not supported."))
    if unknown_keys and not config.model_fields_set & HydroConfig.model_fields.keys():
        message = _(
            "The file has none of Hydro's keys, only %(names)s.", names=format_names(unknown_keys)
        )
        raise context.build_error(path, "", message)
    _reject_unsupported_features(config, context, path)
    context.warn_of_ignored_keys(path, unknown_keys)
    return config


def _reject_unsupported_features(config: HydroConfig, context: ReaderContext, path: str) -> None:
    if config.type in ERROR_BY_UNSUPPORTED_TYPE:
        raise context.build_error(path, "type", _(ERROR_BY_UNSUPPORTED_TYPE[config.type]))
    if config.type not in ("default", "interactive"):
        message = _('Problems of type "%(type)s" are not supported.', type=config.type)
        raise context.build_error(path, "type", message)
    has_checker_type = "checker_type" in config.model_fields_set
    if config.checker and config.type == "default" and not has_checker_type:
        message = _(
            "This field is required to use %(file)s. Its usual value is testlib.",
            file=config.checker.file,
        )
        raise context.build_error(path, "checker_type", message)
    if config.multi_pass > 1:
        raise context.build_error(path, "multi_pass", _("Multi-pass problems are not supported."))
    if config.user_extra_files:
        message = _("Extra files that are compiled or run with a submission are not supported.")
        raise context.build_error(path, "user_extra_files", message)
    if names := [name for name in config.judge_extra_files if not name.endswith(HEADER_EXTENSIONS)]:
        message = _("Only header files are supported, not %(names)s.", names=format_names(names))
        raise context.build_error(path, "judge_extra_files", message)
