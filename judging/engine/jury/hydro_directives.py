"""Hydro's extension of testlib: a message can start with `score(20)` or `status(3)`."""

import re
from dataclasses import dataclass

from judging.engine.verdicts import Verdict

RESULT_PREFIX = re.compile(
    r"ok |wrong answer |wrong output format |partially correct \(\d+\) ?|points \S+ ?"
)
DIRECTIVE = re.compile(r"\s*(score|status)\(([^()\n]{1,40})\)")
HYDRO_STATUSES = (
    (1, "ACCEPTED", Verdict.AC),
    (2, "WRONG_ANSWER", Verdict.WA),
    (3, "TIME_LIMIT_EXCEEDED", Verdict.TLE),
    (4, "MEMORY_LIMIT_EXCEEDED", Verdict.MLE),
    (5, "OUTPUT_LIMIT_EXCEEDED", Verdict.OLE),
    (6, "RUNTIME_ERROR", Verdict.RE),
    (7, "COMPILE_ERROR", Verdict.WA),  # CE is not a verdict of a single test here
    (31, "FORMAT_ERROR", Verdict.PE),
)
VERDICT_BY_HYDRO_STATUS = {
    key: verdict
    for number, name, verdict in HYDRO_STATUSES
    for key in (str(number), f"STATUS_{name}")
}


@dataclass(frozen=True)
class HydroDirectives:
    score: str | None = None  # in the test's points
    verdict: Verdict | None = None


def parse_directives(stderr: bytes) -> HydroDirectives:
    """Parse the `score(...)` and `status(...)` directives that start the message in `stderr`.

    The last directive of each kind counts. An unknown status is ignored.
    """
    text = stderr.decode(errors="replace")
    arguments: dict[str, str] = {}
    match = RESULT_PREFIX.match(text)
    while match and (match := DIRECTIVE.match(text, match.end())):
        arguments[match[1]] = match[2].strip()
    verdict = VERDICT_BY_HYDRO_STATUS.get(arguments.get("status", ""))
    return HydroDirectives(arguments.get("score"), verdict)
