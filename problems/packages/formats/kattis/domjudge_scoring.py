"""DOMjudge's scoring, which gives the legacy format's `testdata.yaml` keys other meanings.

A group of tests scores its `accept_score` once, if all its tests pass, unless the output validator
scores each test. A group of groups aggregates its children's scores, regardless of their verdicts.
"""

from dataclasses import dataclass, replace

from problems.packages.formats.context import ReaderContext
from problems.packages.formats.groups import Group, build_pass_fail_group, with_points
from problems.packages.formats.kattis.data_tree import DataNode, parse_nonnegative_number
from problems.packages.formats.kattis.legacy_scoring import (
    allows_failed_tests,
    build_aggregation_error,
    build_missing_range_error,
    get_aggregation,
    reject_unsupported_grading,
)
from problems.packages.formats.kattis.manifest import KattisManifest
from problems.packages.plan import JuryProgram, SubtaskScoring

SCORING_BY_AGGREGATION = {
    "sum": SubtaskScoring.SUM,
    "avg": SubtaskScoring.SUM,
    "min": SubtaskScoring.MIN,
    "max": SubtaskScoring.MAX,
}


def uses_domjudge_scoring(root: DataNode, manifest: KattisManifest) -> bool:
    """Return whether the package relies on DOMjudge's scoring.

    No key identifies DOMjudge, so detect group scores that the legacy rules would ignore.
    """
    if not manifest.is_legacy or any(map(allows_failed_tests, root.iter_nodes())):
        return False
    secret = root.children[-1]
    if "score" in manifest.validation:
        return secret.settings.on_reject == "continue" and get_aggregation(secret) != "min"
    return any(
        node.settings.on_reject == "continue" and any(map(_get_accept_score, node.children))
        for node in secret.iter_nodes()
    )


def build_groups(
    root: DataNode, manifest: KattisManifest, validator: JuryProgram | None, context: ReaderContext
) -> list[Group]:
    reject_unsupported_grading(root, manifest, context)
    source_names = [name for name in validator.files if "testlib" not in name] if validator else []
    has_test_scores = "score" in manifest.validation or any(
        b"score.txt" in context.read_source(name) for name in source_names
    )
    *samples, secret = root.children
    builder = _GroupBuilder(context, has_test_scores)
    ignores_samples = "ignore_sample" in root.settings.grader_flags
    if not ignores_samples and any(map(builder.get_max_score, samples)):
        return builder.build(root)
    sample_groups = [build_pass_fail_group(node.name, node.iter_cases(), 0) for node in samples]
    return [*sample_groups, *builder.build(secret)]


def _get_accept_score(node: DataNode) -> float:
    """Return `accept_score` with DOMjudge's default of 0, not the legacy format's default of 1."""
    return node.settings.accept_score if "accept_score" in node.settings.model_fields_set else 0


@dataclass(frozen=True)
class _GroupBuilder:
    context: ReaderContext
    has_test_scores: bool  # the output validator writes score.txt

    def build(self, node: DataNode) -> list[Group]:
        groups_by_child = [self.build(child) for child in node.children]
        if node.direct_cases:
            groups_by_child.insert(0, [self._build_leaf_group(node)])
        groups = [group for child_groups in groups_by_child for group in child_groups]
        aggregation, child_count = get_aggregation(node), len(groups_by_child)
        if aggregation == "sum" or child_count == 1:
            return groups
        if aggregation == "avg":
            return [replace(group, points=group.points / child_count) for group in groups]
        if aggregation == "min" and len(groups) == child_count and not self.has_test_scores:
            points = min(group.points for group in groups)
            return [build_pass_fail_group(node.name, node.iter_cases(), points)]
        raise build_aggregation_error(node, self.context)

    def get_max_score(self, node: DataNode) -> float:
        # An inherited range covers all the groups together, unless this is the only group.
        settings = node.settings if node.path == "data/secret" else node.declared_settings
        if self.has_test_scores and settings and settings.range:
            return parse_nonnegative_number(settings.range[-1]) or _get_accept_score(node)
        return _get_accept_score(node)

    def _build_leaf_group(self, node: DataNode) -> Group:
        cases, points = node.direct_cases, self.get_max_score(node)
        if not self.has_test_scores:
            return build_pass_fail_group(node.name, cases, points)
        if not points and node.path.startswith("data/secret"):
            raise build_missing_range_error(node, self.context)
        aggregation = get_aggregation(node)
        case_points = points / len(cases) if aggregation == "sum" else points
        scoring = SCORING_BY_AGGREGATION[aggregation]
        return Group(node.name, with_points(cases, case_points), points, scoring)
