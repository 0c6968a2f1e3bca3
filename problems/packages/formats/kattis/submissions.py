"""Reads a Kattis package's example submissions and their expected results."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fnmatch import translate
from typing import Annotated, Literal

from pydantic import Field

from common.i18n import gettext as _
from problems.packages import limits
from problems.packages.files import PackageFile
from problems.packages.formats.context import ReaderContext
from problems.packages.formats.kattis.manifest import KattisManifest
from problems.packages.formats.kattis.programs import detect_shebang_language, find_programs
from problems.packages.formats.schema import (
    ManifestModel,
    OneOrMore,
    Points,
    merge_models,
    parse_model,
    parse_yaml_file,
)
from problems.packages.plan import ReferenceSolution
from problems.packages.safe_yaml import ShortText

RULES_PATH = "submissions/submissions.yaml"
MAX_PATTERN_CHARS = 20_000  # the total for all rules, after brace expansion
VERDICT_BY_KATTIS_VERDICT = {"AC": "AC", "WA": "WA", "TLE": "TLE", "RTE": "RE"}
# At least one test must get one of these verdicts.
REQUIRED_VERDICTS_BY_DIRECTORY: dict[str, tuple[str, ...]] = {
    "accepted": ("AC",),
    "wrong_answer": ("WA",),
    "time_limit_exceeded": ("TLE",),
    "run_time_error": ("RTE",),
    "brute_force": ("TLE", "RTE"),
    "rejected": ("WA", "TLE", "RTE"),
    "partially_accepted": ("WA", "TLE", "RTE"),
}
# The legacy format also permits these.
LEGACY_VERDICTS_BY_DIRECTORY = {"time_limit_exceeded": ("WA",), "run_time_error": ("WA", "TLE")}
VERDICT_BY_DOMJUDGE_RESULT = {
    **dict.fromkeys(("CORRECT", "ACCEPTED"), "AC"),
    **dict.fromkeys(("WRONG-ANSWER", "NO-OUTPUT"), "WA"),
    **dict.fromkeys(("TIMELIMIT", "TIME-LIMIT-EXCEEDED"), "TLE"),
    **dict.fromkeys(("RUN-ERROR", "RUN-TIME-ERROR"), "RTE"),
}
# DOMjudge's annotations in source comments.
EXPECTED_RESULTS_PATTERN = re.compile(rb"@EXPECTED_RESULTS@: *([\w ,-]+)")
EXPECTED_SCORE_PATTERN = re.compile(rb"@EXPECTED_SCORE@: *(\d{1,9}(?:\.\d{1,9})?)")

VerdictList = OneOrMore[Literal["AC", "WA", "TLE", "RTE"]]


class SubmissionRule(ManifestModel):
    permitted: VerdictList = ()
    required: VerdictList = ()
    score: Annotated[OneOrMore[Points], Field(max_length=2)] = ()
    language: ShortText = ""
    model_solution: bool = False


type _Rules = list[tuple[re.Pattern[str], SubmissionRule]]


def read_submissions(
    manifest: KattisManifest, max_score: float | None, context: ReaderContext
) -> tuple[ReferenceSolution, ...]:
    """Return the solutions, the model solution first. `max_score` is None for pass-fail."""
    rules = _read_rules(context)
    ranked_solutions = []
    for name, path in _iter_submissions(context):
        rule = _resolve_rule(name, rules, manifest, context.files[path])
        declared_language = rule.language or detect_shebang_language(path, context)
        if not (rule.required or rule.permitted or rule.score):
            context.add_warning(path, _("Skipped, because it has no expected verdict."))
        elif language := context.detect_language_or_warn(path, declared_language):
            # The format's reference verifier runs Python on PyPy, and time limits assume that.
            language = "pypy3" if language == "python3" else language
            solution = _build_solution(path, language, rule, max_score)
            if name.startswith("partially_accepted/"):
                solution = replace(solution, expected=(*solution.expected, "PAC"))
            rank = solution.expected != ("AC",), not rule.model_solution
            ranked_solutions.append((rank, solution))
    return tuple(solution for _rank, solution in sorted(ranked_solutions, key=lambda pair: pair[0]))


def _read_rules(context: ReaderContext) -> _Rules:
    """Return the rules by pattern length, so that a more specific one overrides the others."""
    values = parse_yaml_file(ManifestModel, context, RULES_PATH).model_extra or {}
    rules, char_count = [], 0
    for pattern in sorted(values, key=len):
        prefix, choices, suffix = re.split(r"\{([^{}]*)\}|$", pattern, maxsplit=1)
        globs = [prefix + choice + suffix for choice in (choices or "").split(",")]
        char_count += sum(len(glob) + 1 for glob in globs)
        if char_count > MAX_PATTERN_CHARS:
            message = _(
                "The patterns expand to more than %(limit)s characters.",
                limit=f"{MAX_PATTERN_CHARS:,}",
            )
            raise context.build_error(RULES_PATH, "", message)
        rule = parse_model(SubmissionRule, values[pattern] or {}, context, RULES_PATH, pattern)
        rules.append((re.compile("|".join(map(translate, globs)), re.IGNORECASE), rule))
    return rules


def _iter_submissions(context: ReaderContext) -> Iterator[tuple[str, str]]:
    """Yield each submission's name relative to submissions/, and the path of its source file."""
    programs = find_programs("submissions/", context, depth=2)
    # Many may be skipped, so `validate_plan` checks the exact limit later.
    if len(programs) > 10 * limits.MAX_SOLUTIONS:
        message = _(
            "There are %(count)s solutions, but the limit is %(limit)s.",
            count=f"{len(programs):,}",
            limit=limits.MAX_SOLUTIONS,
        )
        raise context.build_error("submissions", "", message)
    for program_path, source_paths in programs.items():
        if len(source_paths) > 1:
            message = _("Skipped, because a solution must be a single file.")
            context.add_warning(program_path, message)
        elif program_path.count("/") == 2:
            yield program_path.removeprefix("submissions/"), source_paths[0]


def _resolve_rule(
    name: str, rules: _Rules, manifest: KattisManifest, source: PackageFile
) -> SubmissionRule:
    """Merge the directory's default, the annotations in `source`, and the matching `rules`."""
    directory = name.partition("/")[0]
    required = REQUIRED_VERDICTS_BY_DIRECTORY.get(directory, ())
    legacy_verdicts = LEGACY_VERDICTS_BY_DIRECTORY.get(directory, ()) if manifest.is_legacy else ()
    permitted = (*required, *legacy_verdicts, "AC") if required else ()
    first_chunk = next(source.iter_chunks(), b"")
    if match := EXPECTED_RESULTS_PATTERN.search(first_chunk):
        results = match[1].decode().upper().replace("_", "-").replace(",", " ").split()
        required = tuple(filter(None, map(VERDICT_BY_DOMJUDGE_RESULT.get, results))) or required
        permitted = tuple(VERDICT_BY_KATTIS_VERDICT) if required != ("AC",) else required
    score = tuple(map(float, EXPECTED_SCORE_PATTERN.findall(first_chunk)[:1]))
    merged_rule = SubmissionRule().model_copy(
        update={"required": required, "permitted": permitted, "score": score}
    )
    for pattern, rule in rules:
        if pattern.match(name) or pattern.match(directory):
            merged_rule = merge_models(merged_rule, rule)
    return merged_rule


def _build_solution(
    path: str, language: str, rule: SubmissionRule, max_score: float | None
) -> ReferenceSolution:
    permitted = [*(rule.permitted or VERDICT_BY_KATTIS_VERDICT)]
    required = [verdict for verdict in permitted if verdict in rule.required] or permitted
    if rule.required == ("AC",):  # one test must pass, and the others may get any permitted verdict
        required = permitted
    expected = [VERDICT_BY_KATTIS_VERDICT[verdict] for verdict in dict.fromkeys(required)]
    failures = [VERDICT_BY_KATTIS_VERDICT[verdict] for verdict in permitted if verdict != "AC"]
    score_range = None
    if rule.score and max_score:
        percentages = [min(100, 100 * score / max_score) for score in rule.score]
        score_range = min(percentages), max(percentages)
        if "AC" in expected and score_range[0] < 100:
            expected.append("PAC")
    allowed = tuple(verdict for verdict in dict.fromkeys(failures) if verdict not in expected)
    return ReferenceSolution(path, language, tuple(expected), allowed, score_range)
