"""Calls the student's function on each case. Only the hidden cases count."""

import json
from pathlib import Path

from noj_evaluator_sdk import SolutionRunner, result
from noj_evaluator_sdk.errors import RejectedError, SolutionTimeoutError, SystemError

runner = SolutionRunner()


def judge_case(row, hidden):
    case = {"case_id": row["id"], "hidden": hidden}
    try:
        actual = runner.call("longest_climb", row["input"])
        case["status"] = "Accepted" if actual == row["expected"] else "WrongAnswer"
    except SolutionTimeoutError:
        actual, case["status"] = None, "TimeLimitExceeded"
    except (RejectedError, SystemError) as error:
        actual, case["status"], case["message"] = None, "RuntimeError", str(error)
    return case | {
        "input": row["input"],
        "expected_output": row["expected"],
        "actual_output": actual,
    }


def judge_file(name, hidden):
    lines = Path(__file__).with_name(name).read_text().splitlines()
    return [judge_case(json.loads(line), hidden) for line in lines]


# Visible cases run first, so that the solution cannot leak hidden inputs through their output.
visible, hidden = judge_file("visible.jsonl", False), judge_file("hidden.jsonl", True)
passed = sum(case["status"] == "Accepted" for case in hidden)
result.accept(100 * passed / len(hidden), details={"cases": visible + hidden})
