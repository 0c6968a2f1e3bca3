"""Parses `problem.yaml` in both format versions, and DOMjudge's additional files."""

import re
from typing import Annotated, Literal

from pydantic import Field

from common.i18n import gettext as _
from common.i18n import gettext_noop
from problems.packages import limits
from problems.packages.files import read_text
from problems.packages.formats.context import ReaderContext
from problems.packages.formats.schema import (
    ManifestModel,
    PositiveNumber,
    WordList,
    list_unknown_keys,
    parse_model,
    parse_yaml_file,
)
from problems.packages.safe_yaml import ShortText

DOMJUDGE_INI_NAME = "domjudge-problem.ini"
LEGACY_VERSIONS = ("legacy", "legacy-icpc")
SUPPORTED_VALUES_BY_KEY = {
    "type": ("pass-fail", "scoring", "interactive"),
    "validation": ("default", "custom", "interactive", "score"),
}
SILENTLY_IGNORED_KEYS = (
    *("uuid", "version", "author", "credits", "source", "source_url", "license", "rights_owner"),
    *("embargo_until", "allow_file_writing"),
)
ERROR_BY_UNSUPPORTED_DIRECTORY = {
    "include/": gettext_noop("Adding code to submissions is not supported."),
    "static_validator/": gettext_noop("Static validators are not supported."),
}
# The files in which the manifest's `constants` are substituted.
TEMPLATE_PATH_PATTERN = re.compile(
    r"(input_validators|output_validator|submissions)/.*|data/.*test_group\.yaml|statement/.*\.(md|tex)"
)
CONSTANT_PATTERN = re.compile(rb"\{\{([\w.]{1,100})\}\}|\\constant\{([\w.]{1,100})\}")
MAX_SUBSTITUTED_BYTES = 64 * limits.MIB  # per upload

Multiplier = Annotated[float, Field(ge=1, le=1000)]
ConstantValue = Annotated[str, Field(max_length=100)]


class TimeMultipliers(ManifestModel):
    ac_to_time_limit: Multiplier = 2


class KattisLimits(ManifestModel):
    time_limit: PositiveNumber | None = None
    time_resolution: PositiveNumber = 1
    time_multiplier: Multiplier = 5
    time_multipliers: TimeMultipliers = TimeMultipliers()
    memory: PositiveNumber | None = None
    output: Annotated[float, Field(gt=0, le=1024)] | None = None
    validation_time: Annotated[float, Field(ge=0.001, le=600)] | None = None
    validation_memory: PositiveNumber | None = None


class GradingOptions(ManifestModel):
    objective: Literal["max", "min"] = "max"


class KattisManifest(ManifestModel):
    problem_format_version: Literal[
        "legacy", "legacy-icpc", "2023-07-draft", "2023-07", "2025-09"
    ] = "legacy"
    name: ShortText | dict[str, ShortText] = ""
    type: WordList = ()
    keywords: tuple[ShortText, ...] | str = ()
    limits: KattisLimits = KattisLimits()
    languages: WordList = ("all",)
    constants: dict[str, ConstantValue | dict[str, ConstantValue]] = {}
    # Only in the legacy format.
    validation: WordList = ()
    validator_flags: WordList = ()
    grading: GradingOptions = GradingOptions()
    scoring: GradingOptions = GradingOptions()

    @property
    def is_legacy(self) -> bool:
        return self.problem_format_version in LEGACY_VERSIONS

    @property
    def is_scoring(self) -> bool:
        return "scoring" in self.type

    @property
    def is_interactive(self) -> bool:
        return "interactive" in (*self.type, *self.validation)


class DomjudgeSettings(ManifestModel):
    timelimit: PositiveNumber | None = None


def read_manifest(context: ReaderContext, name: str) -> KattisManifest:
    """Parse the manifest, and substitute its constants in `context.files`."""
    manifest = parse_yaml_file(KattisManifest, context, name)
    for key, supported_values in SUPPORTED_VALUES_BY_KEY.items():
        for value in getattr(manifest, key):
            if value not in supported_values:
                message = _('Problems of type "%(type)s" are not supported.', type=value)
                raise context.build_error(name, key, message)
    for directory, message in ERROR_BY_UNSUPPORTED_DIRECTORY.items():
        if context.get_files_under(directory):
            raise context.build_error(directory, "", _(message))
    for key in ("special_run", "special_compare"):
        if key in read_domjudge_ini(context) and not manifest.validation:
            message = _(
                "The program is stored on the DOMjudge site. Add its source to output_validators/."
            )
            raise context.build_error(DOMJUDGE_INI_NAME, key, message)
    context.warn_of_ignored_keys(name, list_unknown_keys(manifest, SILENTLY_IGNORED_KEYS))
    if manifest.languages != ("all",):
        context.add_warning(name, _("Ignored languages. Select them in the problem's settings."))
    if context.get_files_under("attachments/"):
        context.add_warning("attachments", _("Attachments are not imported."))
    if manifest.constants:
        _substitute_constants(manifest, context)
    return manifest


def read_domjudge_ini(context: ReaderContext) -> dict[str, str]:
    file = context.files.get(DOMJUDGE_INI_NAME)
    lines = (line.partition("=") for line in (read_text(file) if file else "").splitlines())
    return {
        key.strip(): value
        for key, _separator, text in lines
        if (value := text.strip().strip("'\""))
    }


def read_time_limit_s(manifest: KattisManifest, context: ReaderContext) -> float | None:
    """Return the limit in problem.yaml, .timelimit or domjudge-problem.ini, in that order."""
    name, values = DOMJUDGE_INI_NAME, read_domjudge_ini(context)
    if ".timelimit" in context.files:
        name = ".timelimit"
        values = {"timelimit": read_text(context.files[name]).strip()}
    return (
        manifest.limits.time_limit or parse_model(DomjudgeSettings, values, context, name).timelimit
    )


def _substitute_constants(manifest: KattisManifest, context: ReaderContext) -> None:
    values: dict[str, str] = {}
    for name, constant in manifest.constants.items():
        variants = constant if isinstance(constant, dict) else {"value": constant}
        values |= {f"{name}.{variant}": value for variant, value in variants.items()}
        values[name] = variants.get("value", "")

    def get_replacement(match: re.Match[bytes]) -> bytes:
        value = values.get((match[1] or match[2]).decode().lower())
        return match[0] if value is None else value.encode(errors="replace")

    for path in filter(TEMPLATE_PATH_PATTERN.fullmatch, list(context.files)):
        if context.files[path].size <= limits.MAX_MANIFEST_BYTES:
            content, match_count = CONSTANT_PATTERN.subn(get_replacement, context.read_source(path))
            context.budget.substituted_bytes += len(content)
            if context.budget.substituted_bytes > MAX_SUBSTITUTED_BYTES:
                message = _(
                    "The files that can use constants exceed a total of %(limit)s.",
                    limit=limits.format_size(MAX_SUBSTITUTED_BYTES),
                )
                raise context.build_error(path, "", message)
            if match_count:
                context.files[path] = context.create_temp_file(path, content)
