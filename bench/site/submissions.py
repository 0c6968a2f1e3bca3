"""Generate a year of judged submissions, and their solve statistics."""

from typing import Any

from django.utils import timezone

from bench.site.sql import (
    build_random_choice_sql,
    build_random_int_sql,
    build_skewed_key_sql,
    build_timestamp_sql,
    execute_sql,
    insert_copies,
    suspend_indexes,
)
from bench.workloads import SORT_IN_CPP
from judging.engine.results import CaseResult, TaskResult, Transcript
from judging.engine.scoring import compute_score
from judging.engine.verdicts import Verdict
from judging.models import Judgement, Solve, Submission
from judging.results import CASE_RESULTS_ADAPTER

VERDICTS = ("AC",) * 9 + ("WA",) * 7 + ("TLE", "TLE", "RE", "RE")
LANGUAGES = ("cpp",) * 6 + ("python3",) * 3 + ("java",)
TRANSCRIPT = Transcript(
    input="3 1 4 1 5\n" * 10, answer="9\n", output="2\n", stderr="", exit_code=0
)


def insert_submissions(count: int, users: range, problems: range) -> None:
    primary_keys, created_at = range(1, count + 1), build_timestamp_sql(count)
    verdict, problem = build_random_choice_sql(VERDICTS, 101), build_skewed_key_sql(problems, 211)
    with suspend_indexes(Submission, Judgement):
        insert_copies(
            Submission(code=SORT_IN_CPP),
            primary_keys,
            judgement_id="n",
            user_id=build_skewed_key_sql(users, 307),
            problem_id=problem,
            language=build_random_choice_sql(LANGUAGES, 401),
            verdict=verdict,
            created_at=created_at,
        )
        insert_copies(
            Judgement(
                queue_order_at=timezone.now(),
                **_build_result_fields([CaseResult(Verdict.AC, 100, 1, 3500)]),
            ),
            primary_keys,
            submission_id="n",
            version_id=problem,  # a version has the same primary key as its problem
            verdict=verdict,
            time_ms=build_random_int_sql(1000, 503),
            started_at=created_at,
            finished_at=created_at,
        )


def insert_statistics() -> None:
    """Use SQL, because the statistics service would take an hour for this many solves."""
    with suspend_indexes(Solve):
        execute_sql(
            "INSERT INTO judging_solve"
            " (user_id, problem_id, submission_id, time_ms, first_solved_at)"
            " SELECT user_id, problem_id, MIN(time_ms * 100000000000 + s.id) % 100000000000,"
            " MIN(time_ms), MIN(created_at)"
            " FROM judging_submission s JOIN judging_judgement j ON j.id = s.judgement_id"
            " WHERE j.verdict = 'AC' GROUP BY user_id, problem_id"
        )
    execute_sql(
        "INSERT INTO judging_userstats (user_id, solved_count, last_solved_at)"
        " SELECT user_id, COUNT(*), MAX(first_solved_at) FROM judging_solve GROUP BY user_id"
    )
    execute_sql(
        "INSERT INTO judging_problemstats (problem_id, solver_count)"
        " SELECT problem_id, COUNT(*) FROM judging_solve GROUP BY problem_id"
    )


def store_detailed_result(submission: Submission) -> None:
    """Give the timed submission ten tests with transcripts. For all, that would take gigabytes."""
    sample = CaseResult(Verdict.AC, 10, 20, 3500, transcript=TRANSCRIPT)
    failed = CaseResult(Verdict.WA, 10, 20, 3500, transcript=TRANSCRIPT)
    cases = [sample, *[CaseResult(Verdict.AC, 10, 20, 3500)] * 8, failed]
    submission.judgements.update(**_build_result_fields(cases))


def _build_result_fields(cases: list[CaseResult]) -> dict[str, Any]:
    result = TaskResult(cases)
    return {
        "state": Judgement.State.DONE,
        "verdict": result.verdict.value,
        "score": compute_score(result),
        "time_ms": result.time_ms,
        "memory_kb": result.memory_kb,
        "case_count": len(cases),
        "case_rows": CASE_RESULTS_ADAPTER.dump_python(cases, mode="json"),
    }
