from typing import Any

from problems.models import Problem


def build_manifest(problem: Problem) -> dict[str, Any]:
    """Return the fields of `problem` as keys of problem.json, without tags or number."""
    return {
        "title": problem.title,
        "type": problem.type,
        "difficulty": problem.difficulty,
        "is_objective": problem.is_paper,
        **(problem.evaluation.to_manifest() if problem.is_bundle else {}),
    }
