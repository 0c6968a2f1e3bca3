"""`noj serve` as a real process: started, stopped and killed."""

import os
import re
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
import requests

from bench.sandbox_processes import list_sandbox_pids
from judging.sandbox import LAUNCHERS
from tests.factories.sum_problem import (
    ACCEPTED_CODE,
    ACCEPTED_CPP_CODE,
    PARTIAL_CODE,
    build_tests_zip,
)
from tests.factories.users import PASSWORD
from tests.support.polling import wait_for_verdict, wait_until

pytestmark = pytest.mark.long
SLEEP_CODE = "import time\ntime.sleep(0.3)\n"


def submit_code(server, code, problem_id="P1"):
    body = {"problem_id": problem_id, "language": "python3", "code": code}
    return server.api.call("POST", "submissions", json=body)["id"]


def wait_until_running(server, submission_id):
    wait_until(lambda: server.api.call("GET", f"submissions/{submission_id}")["state"] == "running")


def list_sandbox_processes(server):
    return list_sandbox_pids(server.directory)


def query_database(server, sql):
    if url := server.environment.get("DATABASE_URL"):
        with psycopg.connect(url) as database:
            return database.execute(sql).fetchall()
    path = Path(server.environment["NOJ_DATA_DIR"], "database/db.sqlite3")
    with closing(sqlite3.connect(path)) as database:
        return database.execute(sql).fetchall()


def test_serve_prints_password_once_and_resumes_after_interrupt(start_server):
    server = start_server(prepare=None, NOJ_ADMIN_PASSWORD="")
    password = re.search(r"password: (\S+)", server.log.read_text())[1]
    server.api.sign_in("admin", password)
    assert len(server.api.call("GET", "problems")) >= 3
    assert "Traceback" not in requests.get(f"{server.base_url}/nowhere").text
    submission_id, worker_pid = submit_code(server, SLEEP_CODE + ACCEPTED_CODE), server.worker_pid
    wait_until_running(server, submission_id)
    assert list_sandbox_processes(server)

    server.process.send_signal(signal.SIGINT)
    assert server.process.wait(30) == 0
    assert not Path(f"/proc/{worker_pid}").exists()
    assert not list(server.directory.glob("noj-sandbox-*"))
    wait_until(lambda: not list_sandbox_processes(server))
    assert query_database(server, "select state from judging_judgement") == [("pending",)]

    server.start()
    assert "password" not in server.log.read_text()
    server.api.sign_in("admin", password)
    assert wait_for_verdict(server, submission_id) == "AC"


@pytest.mark.parametrize(
    ("sandbox", "killed"), [("bubblewrap", "worker"), *((name, "all") for name in LAUNCHERS)]
)
def test_serve_judges_each_submission_once_after_sigkill(start_server, sandbox, killed):
    server = start_server(NOJ_SANDBOX=sandbox, NOJ_JUDGE_SLOTS="2")
    problem_id = server.api.import_problem(build_tests_zip(), visibility="public")
    assert server.api.judge(problem_id, "cpp", ACCEPTED_CPP_CODE)[1]["verdict"] == "AC"
    codes = (ACCEPTED_CODE, PARTIAL_CODE) * 3
    submission_ids = [submit_code(server, SLEEP_CODE + code, problem_id) for code in codes]
    wait_until_running(server, submission_ids[0])
    old_processes = set(list_sandbox_processes(server))

    os.kill(server.worker_pid, signal.SIGKILL)
    if killed == "all":
        server.process.kill()
        server.process.wait()
        for message in Path(server.environment["NOJ_DATA_DIR"]).glob("broker/*.celery"):
            message.unlink()
        server.start()

    verdicts = [wait_for_verdict(server, submission_id) for submission_id in submission_ids]
    assert verdicts == ["AC", "WA"] * 3
    judgements_sql = "select count(*), max(attempt) from judging_judgement"
    assert query_database(server, judgements_sql) == [(7, 2)]
    assert query_database(server, "select solved_count from judging_userstats") == [(1,)]
    assert not old_processes & set(list_sandbox_processes(server))
    assert len(list(server.directory.glob("noj-sandbox-*"))) == 1


@pytest.mark.services
def test_long_poll_returns_each_revision(server):
    path = f"submissions/{submit_code(server, SLEEP_CODE + ACCEPTED_CODE)}"
    statuses = [server.api.call("GET", path)]
    while statuses[-1]["state"] != "done":
        statuses.append(server.api.call("GET", f"{path}?wait={statuses[-1]['revision']}"))
    revisions = [status["revision"] for status in statuses]
    assert revisions == sorted(set(revisions))
    assert [status["state"] for status in statuses].count("running") > 1


@pytest.mark.parametrize(
    ("conflict", "expected_error"),
    [("port", "in use"), ("data directory", "Another `noj serve`"), ("sandbox", "Unknown sandbox")],
)
def test_serve_reports_startup_error_without_traceback(server, tmp_path, conflict, expected_error):
    port = server.base_url.rpartition(":")[2] if conflict == "port" else "0"
    environment = server.environment | {"NOJ_SANDBOX": "chroot"}
    if conflict != "data directory":
        environment["NOJ_DATA_DIR"] = str(tmp_path)
    command = [sys.executable, "-m", "neuro_oj", "serve", "--port", port]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert result.returncode == 2
    assert expected_error in result.stderr
    assert "Traceback" not in result.stderr


def test_serve_allows_public_host_and_secures_cookies(start_server):
    server = start_server(NOJ_PUBLIC_URL="https://judge.example/")
    url, headers = f"{server.base_url}/accounts/login/", {"Host": "judge.example"}
    assert requests.get(url, headers={"Host": "other.example"}).status_code == 400
    [cookie] = requests.get(url, headers=headers).cookies
    assert cookie.secure
    headers |= {"Origin": "https://judge.example", "Cookie": f"csrftoken={cookie.value}"}
    form = {"csrfmiddlewaretoken": cookie.value, "login": "admin", "password": PASSWORD}
    assert requests.post(url, form, headers=headers, allow_redirects=False).status_code == 302


@pytest.mark.services
def test_broker_message_wakes_worker(start_server, capfd):
    """Workers also poll the database, which would hide a broken broker. So this checks the log."""
    server = start_server(NOJ_LOG_LEVEL="debug", NOJ_LANGUAGES="python3")

    def is_wakeup_logged():
        wait_for_verdict(server, submit_code(server, ACCEPTED_CODE))
        return "The broker reported new work" in capfd.readouterr().err

    wait_until(is_wakeup_logged)
