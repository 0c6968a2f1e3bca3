"""Reads the tree of tests under `data/`, in which each directory inherits its parent's settings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Any, Literal

from common.i18n import gettext as _
from problems.packages import limits
from problems.packages.formats.context import ReaderContext
from problems.packages.formats.kattis.manifest import KattisManifest
from problems.packages.formats.schema import (
    ManifestModel,
    OneOrMore,
    Points,
    WordList,
    list_unknown_keys,
    merge_models,
    parse_yaml_file,
)
from problems.packages.plan import BuiltinChecker, Checker, CheckerMethod, JuryProgram, TestCase
from problems.packages.plan_validation import describe_case_limit, describe_missing_files
from problems.packages.safe_yaml import ShortText

MAX_DEPTH = 10
MAX_SETTINGS_BYTES = 4 * limits.MIB
SETTINGS_FILE_NAMES = ("test_group.yaml", "testdata.yaml")
OPTIONS_BY_TOLERANCE_FLAG = {
    "float_absolute_tolerance": ("float_absolute_tolerance",),
    "float_relative_tolerance": ("float_relative_tolerance",),
    "float_tolerance": ("float_absolute_tolerance", "float_relative_tolerance"),
}


class GroupSettings(ManifestModel):
    output_validator_args: WordList = ()
    input_validator_args: WordList | dict[str, WordList] = ()
    args: WordList = ()
    max_score: Points | Literal["unbounded"] | None = None
    score_aggregation: Literal["pass-fail", "sum", "min"] | None = None
    require_pass: OneOrMore[ShortText] = ()
    # Only in the legacy format.
    output_validator_flags: WordList = ()
    input_validator_flags: WordList | dict[str, WordList] = ()
    grading: Literal["default", "custom"] = "default"
    grader_flags: WordList = ()
    on_reject: Literal["break", "continue"] = "break"
    accept_score: Points = 1
    reject_score: float = 0
    range: WordList = ()


@dataclass
class DataNode:
    """A directory of tests."""

    path: str
    settings: GroupSettings  # including the inherited ones
    declared_settings: GroupSettings | None  # from the directory's own file, not inherited
    items: list["TestCase | DataNode"] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.path.removeprefix("data/")

    @property
    def children(self) -> list["DataNode"]:
        return [item for item in self.items if isinstance(item, DataNode)]

    @property
    def direct_cases(self) -> list[TestCase]:
        return [item for item in self.items if isinstance(item, TestCase)]

    def iter_cases(self) -> Iterator[TestCase]:
        for item in self.items:
            yield from item.iter_cases() if isinstance(item, DataNode) else [item]

    def iter_nodes(self) -> Iterator["DataNode"]:
        yield self
        for child in self.children:
            yield from child.iter_nodes()


@dataclass(frozen=True)
class DataTreeReader:
    manifest: KattisManifest
    output_validator: JuryProgram | None
    input_validators: Sequence[JuryProgram]
    context: ReaderContext

    def read_tree(self) -> DataNode:
        stems = _find_case_stems(self.context)
        nodes = {"data": self._read_node("data", GroupSettings())}
        for stem in sorted(stems, key=lambda stem: f"{stem}.in".split("/")):
            parent = nodes["data"]
            for path in map(str, PurePosixPath(stem).parents[-3::-1]):  # from data/secret down
                if path not in nodes:
                    nodes[path] = self._read_node(path, parent.settings)
                    parent.items.append(nodes[path])
                parent = nodes[path]
            parent.items.append(self._read_case(stem, parent.settings))
        if "data/secret" not in nodes:
            message = _("The directory has no tests. Each test needs an .in and an .ans file.")
            raise self.context.build_error("data/secret", "", message)
        return nodes["data"]

    def _read_node(self, path: str, inherited_settings: GroupSettings) -> DataNode:
        for name in SETTINGS_FILE_NAMES:
            if (settings_path := f"{path}/{name}") in self.context.files:
                settings = parse_yaml_file(GroupSettings, self.context, settings_path)
                unknown_keys = list_unknown_keys(settings, ("full_feedback",))
                self.context.warn_of_ignored_keys(settings_path, unknown_keys)
                return DataNode(path, merge_models(inherited_settings, settings), settings)
        return DataNode(path, inherited_settings, None)

    def _read_case(self, stem: str, settings: GroupSettings) -> TestCase:
        manifest, context = self.manifest, self.context
        if not manifest.is_legacy and f"{stem}.yaml" in context.files:
            case_settings = parse_yaml_file(GroupSettings, context, f"{stem}.yaml")
            settings = merge_models(settings, case_settings)
        if settings.args:
            message = _("Command-line arguments for submissions are not supported.")
            raise context.build_error(stem, "args", message)
        arguments = settings.output_validator_args or settings.output_validator_flags
        output_mb = manifest.limits.output
        return TestCase(
            f"{stem}.in",
            f"{stem}.ans",
            checker=self._build_checker((*manifest.validator_flags, *arguments)),
            output_limit_bytes=max(1, int(output_mb * limits.MIB)) if output_mb else None,
            validator_arguments=self._get_validator_arguments(settings),
        )

    def _get_validator_arguments(self, settings: GroupSettings) -> tuple[str, ...]:
        arguments = settings.input_validator_args or settings.input_validator_flags
        if not isinstance(arguments, dict):
            return arguments
        distinct_arguments = {
            arguments.get(PurePosixPath(validator.files[0].split("/")[1]).stem.lower(), ())
            for validator in self.input_validators
        }
        if len(distinct_arguments) > 1:
            message = _("Ignored input validator arguments, because they differ by validator.")
            self.context.add_warning("data", message)
        return distinct_arguments.pop() if len(distinct_arguments) == 1 else ()

    def _build_checker(self, arguments: tuple[str, ...]) -> Checker:
        if self.output_validator:
            return replace(self.output_validator, arguments=arguments)
        options: dict[str, Any] = {}
        tokens = iter(arguments)
        for flag in tokens:
            if flag in ("case_sensitive", "space_change_sensitive"):
                options[flag] = True
            elif (
                flag in OPTIONS_BY_TOLERANCE_FLAG
                and (tolerance := parse_nonnegative_number(next(tokens, ""))) is not None
            ):
                options |= dict.fromkeys(OPTIONS_BY_TOLERANCE_FLAG[flag], tolerance)
            else:
                message = _(
                    'The flags "%(flags)s" are invalid for the default output validator.',
                    flags=" ".join(arguments),
                )
                raise self.context.build_error("", "", message)
        return BuiltinChecker(CheckerMethod.KATTIS, **options)


def _find_case_stems(context: ReaderContext) -> set[str]:
    """Return the path of each test without its extension."""
    paths = [path for path in context.files if path.startswith(("data/sample/", "data/secret/"))]
    if extra_path := next((path for path in paths if ".files/" in path), None):
        message = _("Extra files in a submission's working directory are not supported.")
        raise context.build_error(extra_path, "", message)
    if deep_path := next((path for path in paths if path.count("/") > MAX_DEPTH), None):
        message = _("The file is nested more than %(limit)s directories deep.", limit=MAX_DEPTH)
        raise context.build_error(deep_path, "", message)
    yaml_bytes = sum(context.files[path].size for path in paths if path.endswith(".yaml"))
    if yaml_bytes > MAX_SETTINGS_BYTES:
        limit = limits.format_size(MAX_SETTINGS_BYTES)
        message = _("The directory contains more than %(limit)s of YAML.", limit=limit)
        raise context.build_error("data", "", message)
    input_stems, answer_stems = (
        {path.removesuffix(extension) for path in paths if path.endswith(extension)}
        for extension in (".in", ".ans")
    )
    for unpaired_stems, missing_extension in (
        (input_stems - answer_stems, ".ans"),
        (answer_stems - input_stems, ".in"),
    ):
        if missing_paths := [stem + missing_extension for stem in sorted(unpaired_stems)]:
            raise context.build_error("", "", describe_missing_files(missing_paths))
    if len(input_stems) > limits.MAX_CASES:
        raise context.build_error("data", "", describe_case_limit(len(input_stems)))
    return input_stems


def parse_nonnegative_number(text: str) -> float | None:
    """Return None unless `text` is a number from 0 to `MAX_POINTS`."""
    try:
        number = float(text)
    except ValueError:
        return None
    return number if 0 <= number <= limits.MAX_POINTS else None
