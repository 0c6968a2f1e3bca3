"""Start DMOJ's judge as `dmoj-cli` does, in its own virtual environment, and grade on request.

Each input line is a submission's fields as JSON. Each output line has the seconds and verdicts.
"""

import itertools
import json
import os
import sys
import time
from typing import Any

from dmoj import contrib, executors, judgeenv
from dmoj.cli import LocalJudge, LocalPacketManager
from dmoj.judge import Submission


class PacketRecorder(LocalPacketManager):  # type: ignore[misc]
    """Records the packets that the judge would send to DMOJ's site."""

    def __init__(self, judge: Any) -> None:
        super().__init__(judge)
        self.verdicts: list[str] = []
        self.log = ""
        self.finished_at = 0.0

    def test_case_status_packet(self, position: int, result: Any) -> None:
        self.verdicts.append(result.readable_codes()[0])

    def grading_end_packet(self) -> None:
        self.finished_at = time.perf_counter()  # the verdict is known, so cleanup is not counted

    def compile_error_packet(self, log: str) -> None:
        self.log = log

    def internal_error_packet(self, message: str) -> None:
        self.log = message
        self.verdicts.append("IE")


def grade_submission(judge: Any, submission: Any) -> dict[str, Any]:
    recorder = judge.packet_manager = PacketRecorder(judge)
    started_at = time.perf_counter()
    judge.begin_grading(submission, blocking=True, report=lambda line: None)
    return {
        "seconds": recorder.finished_at - started_at,
        "verdicts": recorder.verdicts,
        "log": recorder.log,
    }


def main() -> None:
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # DMOJ prints its self-tests
    judgeenv.load_env(cli=True)
    executors.load_executors()
    contrib.load_contrib_modules()
    judge = LocalJudge()
    judge.listen()
    submission_ids = itertools.count(1)
    try:
        print(json.dumps(list(executors.executors)), file=replies, flush=True)
        for line in sys.stdin:
            submission = Submission(
                next(submission_ids), **json.loads(line), short_circuit=False, meta={}
            )
            print(json.dumps(grade_submission(judge, submission)), file=replies, flush=True)
    finally:
        judge.murder()


if __name__ == "__main__":
    main()
