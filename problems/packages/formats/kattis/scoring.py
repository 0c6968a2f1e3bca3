"""Converts the test groups of a version 2025-09 scoring problem to subtasks."""

from dataclasses import replace

from common.i18n import gettext as _
from problems.packages.formats.context import ReaderContext
from problems.packages.formats.groups import (
    FULL_POINTS,
    Group,
    build_pass_fail_group,
    build_sum_group,
    with_points,
)
from problems.packages.formats.kattis.data_tree import DataNode, GroupSettings


def build_groups(root: DataNode, context: ReaderContext) -> list[Group]:
    *samples, secret = root.children
    _reject_legacy_keys(root, context)
    sample_groups = [_build_group(node, 0, "pass-fail") for node in samples]
    settings = secret.declared_settings or GroupSettings()
    max_score = _get_max_score(secret, context, FULL_POINTS)
    aggregation = settings.score_aggregation or "sum"
    # A directory without test_group.yaml is not a group: it only organizes files.
    group_nodes = [node for node in secret.children if node.declared_settings]
    for node in secret.iter_nodes():
        if node.declared_settings and node.path.count("/") > 2:
            message = _("A test group must be directly inside data/secret.")
            raise context.build_error(node.path, "", message)
    if not group_nodes or aggregation == "pass-fail":
        return [*sample_groups, _build_group(secret, max_score, aggregation)]
    if len(group_nodes) < len(secret.items):
        message = _("The directory must contain either groups or tests, not both.")
        raise context.build_error(secret.path, "", message)
    if aggregation != "sum":
        message = _("The minimum of several groups' scores is not supported.")
        raise context.build_error(secret.path, "score_aggregation", message)

    groups = []
    for node in group_nodes:
        node_aggregation = (node.declared_settings or GroupSettings()).score_aggregation
        group = _build_group(node, _get_max_score(node, context), node_aggregation or "pass-fail")
        groups.append(replace(group, dependencies=(*settings.require_pass, *group.dependencies)))
    if abs((total_points := sum(group.points for group in groups)) - max_score) > 1e-6:
        message = _(
            "The value is %(value)s, but the groups' max_score values add up to %(total)s.",
            value=f"{max_score:g}",
            total=f"{total_points:g}",
        )
        raise context.build_error(secret.path, "max_score", message)
    # `require_pass` may name the samples even if they are only transcripts, which cannot fail.
    return [*(sample_groups or [Group("sample", (), 0)]), *groups]


def _reject_legacy_keys(root: DataNode, context: ReaderContext) -> None:
    for node in root.iter_nodes():
        settings = node.declared_settings
        if settings and ("scoring" in settings.model_fields_set or settings.grader_flags):
            message = _(
                "scoring and grader_flags belong to an older format version. "
                "Use max_score and score_aggregation."
            )
            raise context.build_error(node.path, "", message)


def _get_max_score(node: DataNode, context: ReaderContext, default: float | None = None) -> float:
    settings = node.declared_settings
    score = default if settings is None or settings.max_score is None else settings.max_score
    if score is None or score == "unbounded":
        message = _("The value must be a number. Unbounded scores are not supported.")
        raise context.build_error(node.path, "max_score", message)
    return score


def _build_group(node: DataNode, points: float, aggregation: str) -> Group:
    cases = list(node.iter_cases())
    dependencies = node.declared_settings.require_pass if node.declared_settings else ()
    if aggregation == "sum":
        group = build_sum_group(node.name, with_points(cases, points / len(cases)), dependencies)
        return replace(group, points=points)  # exact, whereas the sum has rounding errors
    return build_pass_fail_group(node.name, cases, points, dependencies)
