from collections import Counter
from pathlib import PurePosixPath
from typing import Any

from problems.packages.plan import TestPlan


def build_test_summary(plan: TestPlan) -> dict[str, Any]:
    """Return the part of `plan` that students may see, without keys whose value is empty.

    The keys are stored in `ProblemVersion.test_summary`, and the API returns them as `outline`.
    """
    test_counts = Counter(case.subtask for case in plan.cases)
    ungrouped_points = sum(case.points for case in plan.cases if not case.subtask)
    total_points = ungrouped_points + sum(subtask.points for subtask in plan.subtasks)
    subtasks = [
        {
            "name": subtask.name,
            "percent": 100 * subtask.points / total_points,
            "tests": test_counts[number],
            "dependencies": list(subtask.dependencies),
        }
        for number, subtask in enumerate(plan.subtasks, 1)
    ]
    summary = {
        "tests": len(plan.cases),
        # A single subtask with every test only means all-or-nothing scoring, so it is not listed.
        "subtasks": subtasks if len(test_counts) > 1 else [],
        "is_interactive": bool(plan.interactor),
        "is_output_only": plan.is_output_only,
        "input_file": plan.input_file,
        "output_file": plan.output_file,
        "header": plan.signature and PurePosixPath(plan.signature.header).name,
        "languages": plan.signature and list(plan.signature.languages),
        "jury_languages": sorted(
            {program.language for program in plan.iter_programs() if program not in plan.validators}
        ),
    }
    return {key: value for key, value in summary.items() if value}
