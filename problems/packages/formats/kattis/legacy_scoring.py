"""Converts a legacy scoring problem's data tree to subtasks, if they give identical scores.

Each directory has a score and a verdict, which its `grader_flags` derive from those of its items.
A submission gets its score only if the verdict of the root is accepted.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from common.diagnostics import PackageError
from common.i18n import gettext as _
from problems.packages.formats.context import ReaderContext
from problems.packages.formats.groups import (
    Group,
    build_all_or_nothing_groups,
    build_pass_fail_group,
    build_sum_group,
    with_points,
)
from problems.packages.formats.kattis.data_tree import DataNode, parse_nonnegative_number
from problems.packages.formats.kattis.manifest import KattisManifest
from problems.packages.plan import SubtaskScoring

# The first of each is the default.
AGGREGATIONS = ("sum", "avg", "min", "max")
VERDICT_MODES = ("worst_error", "no_errors", "first_error", "always_accept")


def build_groups(root: DataNode, manifest: KattisManifest, context: ReaderContext) -> list[Group]:
    reject_unsupported_grading(root, manifest, context)
    builder = _GroupBuilder(context, has_test_scores="score" in manifest.validation)
    *samples, secret = root.children
    if not any(map(allows_failed_tests, root.iter_nodes())) and not builder.has_test_scores:
        message = _("No grader flag allows a failed test, so scoring is all or nothing.")
        context.add_warning("data", message)
        if samples and "ignore_sample" in root.settings.grader_flags:
            sample_groups = builder.build_sample_groups(samples[0], root)
            return [*sample_groups, *build_all_or_nothing_groups(secret.iter_cases())]
        return build_all_or_nothing_groups(root.iter_cases())

    secret_groups = builder.build(secret)
    if not (_is_always_accepted(root) or _is_accepted_when_scored(secret)):
        reason = _("The group gives partial scores, but loses its score if a test fails.")
        raise _build_conversion_error(secret, reason, context)
    sample_groups = [group for node in samples for group in builder.build_sample_groups(node, root)]
    return [*sample_groups, *secret_groups]


def reject_unsupported_grading(
    root: DataNode, manifest: KattisManifest, context: ReaderContext
) -> None:
    if "min" in (manifest.grading.objective, manifest.scoring.objective):
        message = _("Problems in which a lower score is better are not supported.")
        raise context.build_error("problem.yaml", "objective", message)
    for key in ("accept_score", "reject_score", "on_reject"):
        if key in manifest.grading.model_fields_set:
            message = _("This key belongs in data/testdata.yaml.")
            raise context.build_error("problem.yaml", f"grading.{key}", message)
    for node in root.iter_nodes():
        if node.settings.grading == "custom":
            raise context.build_error(node.path, "grading", _("Custom graders are not supported."))
        if node.settings.reject_score:
            raise context.build_error(node.path, "reject_score", _("A failed test must score 0."))


@dataclass(frozen=True)
class _GroupBuilder:
    context: ReaderContext
    has_test_scores: bool  # the output validator's score replaces accept_score

    def build(self, node: DataNode) -> list[Group]:
        aggregation = get_aggregation(node)
        if all(map(_uses_min_score, node.iter_nodes())):
            return [self._build_min_group(node)]
        if len(node.items) == 1:
            return self.build(node.children[0])
        if aggregation == "min" or (aggregation == "max" and node.children):
            raise build_aggregation_error(node, self.context)
        if aggregation == "max":
            points = self._get_case_points(node)
            cases = with_points(node.iter_cases(), points)
            groups = [Group(node.name, cases, points, SubtaskScoring.MAX)]
        else:
            weight = 1 / len(node.items) if aggregation == "avg" else 1
            groups = [
                replace(group, points=group.points * weight) for group in self._iter_summands(node)
            ]
        can_fail = not all(
            isinstance(item, DataNode) and _is_always_accepted(item) for item in node.items
        )
        has_points = any(group.points for group in groups)
        if node.settings.on_reject == "break" and can_fail and has_points:
            reason = _("With on_reject: break, the group keeps its score up to the first failure.")
            raise _build_conversion_error(node, reason, self.context)
        return groups

    def build_sample_groups(self, sample: DataNode, root: DataNode) -> list[Group]:
        is_ignored = "ignore_sample" in root.settings.grader_flags
        if not is_ignored and (aggregation := get_aggregation(root)) != "sum":
            reason = _(
                "The score is the %(aggregation)s of sample and secret.", aggregation=aggregation
            )
            raise _build_conversion_error(root, reason, self.context)
        must_pass = root.settings.on_reject == "break" or not (
            is_ignored or allows_failed_tests(root)
        )
        is_gate = must_pass and not _is_always_accepted(sample)
        if is_gate and allows_failed_tests(sample):
            reason = _("The group stops the judging only if all its tests fail.")
            raise _build_conversion_error(sample, reason, self.context)
        groups = [] if is_ignored else self.build(sample)
        if not any(group.points for group in groups):
            cases = [replace(case, points=0, is_gate=is_gate) for case in sample.iter_cases()]
            return [Group(sample.name, cases, 0)]
        if is_gate or not _is_always_accepted(root):
            reason = _("The group's accept_score depends on the results of other tests.")
            raise _build_conversion_error(sample, reason, self.context)
        return groups

    def _build_min_group(self, node: DataNode) -> Group:
        points = {self._get_case_points(inner) for inner in node.iter_nodes() if inner.direct_cases}
        if len(points) > 1 and self.has_test_scores:
            reason = _("The score is the minimum of scores that have different ranges.")
            raise _build_conversion_error(node, reason, self.context)
        return build_pass_fail_group(node.name, node.iter_cases(), min(points))

    def _iter_summands(self, node: DataNode) -> Iterator[Group]:
        if cases := node.direct_cases:
            yield build_sum_group(node.name, with_points(cases, self._get_case_points(node)))
        for child in node.children:
            yield from self.build(child)

    def _get_case_points(self, node: DataNode) -> float:
        if not self.has_test_scores:
            return node.settings.accept_score
        # Below sample and secret, an inherited range covers all the groups together.
        settings = node.settings if node.path.count("/") == 1 else node.declared_settings
        score_range = settings.range if settings else ()
        max_score = parse_nonnegative_number(score_range[-1]) if score_range else None
        if max_score is None:
            raise build_missing_range_error(node, self.context)
        return max_score / len(node.items) if get_aggregation(node) == "sum" else max_score


def build_aggregation_error(node: DataNode, context: ReaderContext) -> PackageError:
    reason = _(
        "The score is the %(aggregation)s of groups that give partial scores.",
        aggregation=get_aggregation(node),
    )
    return _build_conversion_error(node, reason, context)


def build_missing_range_error(node: DataNode, context: ReaderContext) -> PackageError:
    message = _("The maximum score is required, because the output validator scores each test.")
    return context.build_error(node.path, "range", message)


def _build_conversion_error(node: DataNode, reason: str, context: ReaderContext) -> PackageError:
    message = _("This scoring cannot be converted to subtasks. %(reason)s", reason=reason)
    return context.build_error(node.path, "", message)


def _get_last_flag(node: DataNode, choices: tuple[str, ...]) -> str:
    return next((flag for flag in node.settings.grader_flags[::-1] if flag in choices), choices[0])


def get_aggregation(node: DataNode) -> str:
    return _get_last_flag(node, AGGREGATIONS)


def _uses_min_score(node: DataNode) -> bool:
    return get_aggregation(node) == "min" or len(node.items) == 1


def _is_always_accepted(node: DataNode) -> bool:
    return _get_last_flag(node, VERDICT_MODES) == "always_accept"


def allows_failed_tests(node: DataNode) -> bool:
    return _is_always_accepted(node) or "accept_if_any_accepted" in node.settings.grader_flags


def _is_accepted_when_scored(node: DataNode) -> bool:
    """Return whether a positive score for `node` implies that its verdict is accepted."""
    if _is_always_accepted(node):
        return True
    follows_children = allows_failed_tests(node) or _uses_min_score(node)
    return follows_children and all(map(_is_accepted_when_scored, node.children))
