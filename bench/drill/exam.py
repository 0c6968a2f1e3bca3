"""An exam ends while a large rejudge is being applied, and the process that applies it is killed.

Every student saves wrong answers first, and correct ones just before the deadline. One is offline
by then, and uploads them afterward.
"""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from typing import Any

import requests

from bench.drill.cluster import Cluster
from bench.drill.exam_fixture import ExamFixture, ExamStudent
from bench.drill.load import READ_INPUT_CODE
from bench.drill.nodes import WebNode, wait_until
from bench.errors import BenchError
from bench.server import REPOSITORY_ROOT

STUDENT_COUNT = 20
REMAINING_S = 10
APPLY_LEAD_S, LAST_SAVE_LEAD_S, KILL_DELAY_S = 1.5, 1.0, 0.5  # all relative to the deadline
FULL_POINTS = 20_000  # in hundredths, for two problems
SEED_SCRIPT = """from bench.exam_seeding import create_exam_fixture
print(create_exam_fixture({}, {}, {}).model_dump_json())"""


def run_exam(cluster: Cluster, rejudge_size: int) -> list[object]:
    """Return a description of each wrong exam or rejudge result."""
    exam = _seed_exam(cluster, rejudge_size)
    stable_web, killed_web = cluster.web_nodes
    offline_student, *online_students = exam.students
    with ThreadPoolExecutor(STUDENT_COUNT + 1) as pool:
        send_autosaves = partial(_send_autosaves, stable_web, exam)
        list(pool.map(partial(send_autosaves, is_final=False), exam.students))
        _sleep_until(exam.deadline - APPLY_LEAD_S)
        pool.submit(_apply_rejudge, killed_web, exam)
        _sleep_until(exam.deadline - LAST_SAVE_LEAD_S)
        last_saves = pool.map(partial(send_autosaves, is_final=True), online_students)
        _sleep_until(exam.deadline + KILL_DELAY_S)
        if _get_rejudge_state(cluster, exam) != "applying":
            raise BenchError("The rejudge was not being applied at the exam's deadline.")
        killed_web.crash_and_restart()
        list(last_saves)
    send_autosaves(offline_student, is_final=True)
    wait_until(lambda: _get_rejudge_state(cluster, exam) == "applied", "the rejudge to be applied")
    expected_points = {student.participation_id: FULL_POINTS for student in online_students}
    errors = _compare_points(cluster, exam, expected_points | {offline_student.participation_id: 0})
    _accept_late_work(cluster, exam)
    errors += _compare_points(cluster, exam, {offline_student.participation_id: FULL_POINTS})
    killed_web.wait_until_ready()
    return errors + _list_unapplied_submissions(cluster, exam)


def _seed_exam(cluster: Cluster, rejudge_size: int) -> ExamFixture:
    script = SEED_SCRIPT.format(STUDENT_COUNT, rejudge_size, REMAINING_S)
    command = [sys.executable, "-m", "neuro_oj", "shell", "-v0", "-c", script]
    output = subprocess.check_output(
        command, cwd=REPOSITORY_ROOT, env=cluster.web_nodes[0].environment
    )
    return ExamFixture.model_validate_json(output.splitlines()[-1])


def _send_autosaves(
    web: WebNode, exam: ExamFixture, student: ExamStudent, *, is_final: bool
) -> None:
    """Send the editor's and the paper's autosave at the same time, as two tabs do."""
    edited_at = min(time.time(), exam.deadline - LAST_SAVE_LEAD_S)
    draft = {
        "language": "python3",
        "code": READ_INPUT_CODE + ("print(a + b)" if is_final else "print(a - b)"),
        "edit_id": "drill",
        "sequence": 1 + is_final,
        "base_revision": int(is_final),
        "edited_at": edited_at,
    }
    answers = {
        "revision": exam.paper_revision,
        "answers": {exam.question_id: [str(is_final).lower()]},
        "changed_at": {exam.question_id: edited_at},
    }
    post = partial(_send_post, web, student.headers)
    with ThreadPoolExecutor(1) as pool:
        draft_save = pool.submit(post, f"{exam.url}problems/A/draft/", data=draft)
        post(f"{student.attempt_url}answers/", json=answers)
        draft_save.result()


def _apply_rejudge(web: WebNode, exam: ExamFixture) -> None:
    path = f"/admin/judging/rejudge/{exam.rejudge_id}/change/"
    with suppress(requests.ConnectionError):
        _send_post(web, exam.teacher_headers, path, data={"decision": "apply"})


def _accept_late_work(cluster: Cluster, exam: ExamFixture) -> None:
    participation_id = exam.students[0].participation_id
    for (pk,) in cluster.execute_sql(
        f"SELECT id FROM contests_latework WHERE participation_id = {participation_id}"
    ):
        form = {"decision": "accept", "late_work_id": pk}
        _send_post(cluster.web_nodes[0], exam.teacher_headers, f"{exam.url}late-work/", data=form)


def _compare_points(cluster: Cluster, exam: ExamFixture, expected: dict[int, int]) -> list[object]:
    unfinished_query = """
        SELECT 1 FROM contests_draft WHERE processed_at IS NULL
        UNION SELECT 1 FROM objective_attempt WHERE submitted_at IS NULL
        UNION SELECT 1 FROM judging_judgement WHERE state != 'done'"""
    wait_until(lambda: not cluster.execute_sql(unfinished_query), "the exam's work to be graded")
    query = (
        "SELECT participation_id, points FROM contests_standing"
        " WHERE activity_id = {} AND NOT is_public"
    )
    actual = dict(cluster.execute_sql(query.format(exam.activity_id)))
    return [
        f"Participation {participation_id} has {actual.get(participation_id)} points, not {points}."
        for participation_id, points in expected.items()
        if actual.get(participation_id) != points
    ]


def _list_unapplied_submissions(cluster: Cluster, exam: ExamFixture) -> list[object]:
    return cluster.execute_sql(f"""
        SELECT 'Submission ' || s.id || ' was not updated by the rejudge.'
        FROM judging_judgement j JOIN judging_submission s ON s.id = j.submission_id
        JOIN contests_activitysubmission h ON h.submission_id = s.id
        JOIN contests_standing t ON t.participation_id = h.participation_id
        WHERE j.rejudge_id = {exam.rejudge_id}
            AND (s.judgement_id != j.id OR s.verdict != 'AC' OR t.points != 10000)""")


def _get_rejudge_state(cluster: Cluster, exam: ExamFixture) -> str:
    return str(
        cluster.execute_sql(f"SELECT state FROM judging_rejudge WHERE id = {exam.rejudge_id}")[0][0]
    )


def _send_post(web: WebNode, headers: dict[str, str], path: str, **body: Any) -> None:
    with closing(requests.Session()) as session:
        session.trust_env = False
        options = {"headers": headers, "timeout": 120, "allow_redirects": False, **body}
        response = session.post(web.base_url + path, **options)
    if not response.ok:
        raise BenchError(f"POST {path} returned {response.status_code}: {response.text[:500]}")


def _sleep_until(unix_time: float) -> None:
    time.sleep(max(0, unix_time - time.time()))
