"""Check the database for lost, duplicated or wrong results after the faults."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import docker

from bench.drill.cluster import Cluster
from bench.drill.load import SubmissionLoad
from bench.sandbox_processes import list_supervisor_pids

# A trigger records each stored result, which detects a judgement that finishes twice.
RESULT_TRIGGER_SQL = """
CREATE TABLE drill_result (submission bigint);
CREATE FUNCTION record_result() RETURNS trigger LANGUAGE plpgsql AS
    'BEGIN INSERT INTO drill_result VALUES (NEW.submission_id); RETURN NULL; END';
CREATE TRIGGER record_result AFTER UPDATE OF state ON judging_judgement
    FOR EACH ROW WHEN (NEW.state = 'done') EXECUTE FUNCTION record_result();
"""
SUBMISSIONS_SQL = """
SELECT s.uuid::text, s.file_name, j.state, j.verdict, j.score, j.attempt, j.internal_error,
    extract(epoch FROM j.finished_at - s.created_at)::float,
    (SELECT count(*) FROM drill_result WHERE submission = s.id)
FROM judging_submission s JOIN judging_judgement j ON j.id = s.judgement_id
WHERE s.user_id IN (SELECT id FROM accounts_user WHERE starts_with(username, 'student'))
"""
SOLVED_COUNTS_SQL = """
SELECT username, solved_count FROM judging_userstats JOIN accounts_user ON id = user_id
WHERE starts_with(username, 'student')
"""


class SubmissionRow(NamedTuple):
    uuid: str
    name: str
    state: str
    verdict: str
    score: int | None
    attempts: int
    internal_error: str
    seconds: float | None
    result_count: int


@dataclass(frozen=True)
class Report:
    rows: list[SubmissionRow]
    violations: dict[str, list[object]]  # the offending rows, by invariant


def check_invariants(cluster: Cluster, load: SubmissionLoad) -> Report:
    """Call this after the workers have stopped, when no sandbox should remain."""
    rows = [SubmissionRow(*row) for row in cluster.execute_sql(SUBMISSIONS_SQL)]
    stored_uuids = {row.uuid for row in rows}
    solves = {
        (f"student{record.student_index}", record.problem)
        for record in load.submissions.values()
        if record.solution.verdict == "AC"
    }
    wrong_solved_counts = Counter(name for name, _ in solves).items() ^ set(
        cluster.execute_sql(SOLVED_COUNTS_SQL)
    )

    def is_wrong(row: SubmissionRow) -> bool:
        expected = load.submissions[row.name].solution
        return (row.verdict, row.score) != (expected.verdict, expected.score)

    violations: dict[str, list[object]] = {
        "Lost": [record for record in load.submissions.values() if record.uuid not in stored_uuids],
        "Counted twice": [row for row in rows if row.result_count > 1],
        "Wrong verdicts": [row for row in rows if row.state == "done" and is_wrong(row)],
        "Wrong solved counts": [*wrong_solved_counts],
        "Left pending": [row for row in rows if row.state != "done"],
        "Leaked sandboxes": _list_leaked_sandboxes(cluster),
    }
    return Report(rows, violations)


def _list_leaked_sandboxes(cluster: Cluster) -> list[object]:
    leaks: list[object] = [*list_supervisor_pids(cluster.directory)]
    worker = cluster.workers[1]
    leaks += worker.temporary_directory.glob("noj-sandbox-*")
    if worker.environment["NOJ_SANDBOX"] == "docker":
        containers = docker.from_env().api.containers(all=True)
        leaks += [
            container["Id"]
            for container in containers
            if cluster.directory.name in str(container["Mounts"])
        ]
    return leaks
