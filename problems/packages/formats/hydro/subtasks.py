"""Reads a Hydro problem's tests, listed or discovered by name, with their points and limits."""

import re
from collections import defaultdict
from collections.abc import Sequence

from common.diagnostics import format_names
from common.i18n import gettext as _
from problems.packages import limits
from problems.packages.formats.context import ReaderContext
from problems.packages.formats.groups import FULL_POINTS, Group, build_sum_group
from problems.packages.formats.hydro.config import CaseConfig, HydroConfig, SubtaskConfig
from problems.packages.plan import SubtaskScoring, TestCase
from problems.packages.plan_validation import describe_case_limit

DEFAULT_TIME_MS, DEFAULT_MEMORY_MB = 1000, 256
NO_SUBTASK = -1
ANSWER_TEMPLATES_BY_INPUT_PATTERN = {
    re.compile(r"([^/]+)\.in(\.txt|)", re.IGNORECASE): (r"\1.out\2", r"\1.ans\2"),
    re.compile(r"([^/]*)input(\d+\.txt)", re.IGNORECASE): (r"\1output\2",),
    re.compile(r"([^/]+)\.in(\d+)", re.IGNORECASE): (r"\1.ou\2", r"\1.out\2", r"\1.ans\2"),
}
SUBTASK_ID_PATTERN = re.compile(r"(?<!\d)(\d{1,9})[-_]\d+\.in(\.txt)?$", re.IGNORECASE)


def build_natural_sort_key(name: str) -> list[tuple[str, int]]:
    return [(text, int(digits or -1)) for text, digits in re.findall(r"(\D*)(\d*)", name)]


def read_subtasks(
    config: HydroConfig, context: ReaderContext, data_directory: str, config_path: str
) -> tuple[list[Group], int, int]:
    """Return the groups, and the time limit (ms) and memory limit (MB) that all tests share."""
    subtasks = list(config.subtasks)
    has_subtask_cases = any(subtask.cases for subtask in subtasks)
    if config.cases and has_subtask_cases:
        message = _("List the tests either here or in the subtasks, not in both.")
        raise context.build_error(config_path, "cases", message)
    if config.cases:
        subtask = SubtaskConfig(type=SubtaskScoring.SUM)
        subtasks = [subtask.model_copy(update={"cases": config.cases})]
    elif not has_subtask_cases:
        subtasks = _discover_subtasks(subtasks, context, data_directory)
    names = [str(_get_id(subtask, number)) for number, subtask in enumerate(subtasks, 1)]
    if len(set(names)) < len(names):
        raise context.build_error(config_path, "subtasks", _("Two subtasks have the same id."))
    scores = _distribute_points(FULL_POINTS, [subtask.score for subtask in subtasks])
    groups = [
        _build_group(subtask, name, score, context, data_directory, config_path)
        for subtask, name, score in zip(subtasks, names, scores, strict=True)
    ]

    def get_limit(key: str, default: int) -> int:
        values = {
            getattr(case, key) or getattr(subtask, key) or getattr(config, key) or default
            for subtask in subtasks
            for case in subtask.cases
        }
        if len(values) > 1:
            message = _("Per-test limits are not supported. Give all tests the same limit.")
            raise context.build_error(config_path, key, message)
        return max(values, default=default)

    return groups, get_limit("time", DEFAULT_TIME_MS), get_limit("memory", DEFAULT_MEMORY_MB)


def _get_id(subtask: SubtaskConfig, number: int) -> int:
    return number if subtask.id is None else subtask.id


def _distribute_points(total: float, scores: Sequence[float | None]) -> list[float]:
    """Divide the remainder of `total` equally among the unset `scores`. Hydro treats 0 as unset."""
    unset_count = sum(not score for score in scores)
    default_score = max(0, total - sum(filter(None, scores))) / max(1, unset_count)
    return [score or default_score for score in scores]


def _build_group(
    subtask: SubtaskConfig,
    name: str,
    score: float,
    context: ReaderContext,
    data_directory: str,
    config_path: str,
) -> Group:
    case_scores = [case.score for case in subtask.cases]
    if subtask.type == SubtaskScoring.SUM:
        case_points = _distribute_points(score, case_scores)
    else:
        case_points = [case_score or score for case_score in case_scores]
    cases = [
        TestCase(
            case.input and data_directory + case.input,
            case.output and data_directory + case.output,
            points,
        )
        for case, points in zip(subtask.cases, case_points, strict=True)
    ]
    if subtask.type == SubtaskScoring.SUM and cases:
        return build_sum_group(name, cases, subtask.dependencies)
    if len(set(case_points)) > 1:
        message = _("All tests of a %(type)s subtask must have the same score.", type=subtask.type)
        raise context.build_error(config_path, f"subtask {name}", message)
    return Group(name, cases, min(case_points, default=score), subtask.type, subtask.dependencies)


def _list_answer_names(input_name: str) -> list[str]:
    """Return the possible names of the answer, or none if `input_name` is not an input."""
    return [
        match.expand(template)
        for pattern, templates in ANSWER_TEMPLATES_BY_INPUT_PATTERN.items()
        if (match := pattern.fullmatch(input_name))
        for template in templates
    ]


def _discover_cases(context: ReaderContext, data_directory: str) -> dict[int, list[CaseConfig]]:
    """Return the tests by the subtask id in their names, or by `NO_SUBTASK`."""
    files = context.get_files_under(data_directory)
    name_by_lowercase = {name.lower(): name for name in files}
    cases_by_id: dict[int, list[CaseConfig]] = defaultdict(list)
    unpaired_names = []
    for name in sorted(files, key=build_natural_sort_key):
        if candidates := _list_answer_names(name):
            candidates += [name_by_lowercase.get(candidate.lower(), "") for candidate in candidates]
            if answer_name := next(filter(files.__contains__, candidates), None):
                match = SUBTASK_ID_PATTERN.search(name)
                case = CaseConfig.model_construct(input=name, output=answer_name)
                cases_by_id[int(match[1]) if match else NO_SUBTASK].append(case)
            else:
                unpaired_names.append(name)
    if unpaired_names:
        message = _(
            "There is no answer file (.out or .ans) for %(names)s.",
            names=format_names(unpaired_names),
        )
        raise context.build_error(data_directory, "", message)
    if (case_count := sum(map(len, cases_by_id.values()))) > limits.MAX_CASES:
        raise context.build_error(data_directory, "", describe_case_limit(case_count))
    return cases_by_id


def _discover_subtasks(
    configured_subtasks: list[SubtaskConfig], context: ReaderContext, data_directory: str
) -> list[SubtaskConfig]:
    cases_by_id = _discover_cases(context, data_directory)
    subtask_by_id = {
        _get_id(subtask, number): subtask for number, subtask in enumerate(configured_subtasks, 1)
    }
    # Tests without an id belong to subtask 1. If it has no other tests, its default type is sum.
    if ungrouped_cases := cases_by_id.pop(NO_SUBTASK, None):
        scoring = SubtaskScoring.MIN if 1 in cases_by_id else SubtaskScoring.SUM
        subtask_by_id.setdefault(1, SubtaskConfig(type=scoring))
        cases_by_id[1] += ungrouped_cases
    return [
        subtask_by_id.get(subtask_id, SubtaskConfig()).model_copy(
            update={"id": subtask_id, "cases": tuple(cases_by_id.get(subtask_id, ()))}
        )
        for subtask_id in sorted({*subtask_by_id, *cases_by_id})
    ]
