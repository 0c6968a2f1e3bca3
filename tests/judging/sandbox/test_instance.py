import os
import signal
import threading
from dataclasses import replace
from pathlib import Path

import pytest

from judging.sandbox import Job, SandboxError
from tests.support.sandbox_processes import (
    LIMITS,
    find_supervisor_pid,
    get_pid_namespace,
    wait_until_supervisor_exits,
)


def test_run_restarts_instance_that_died_while_idle(sandbox):
    namespace = get_pid_namespace(sandbox)
    os.kill(find_supervisor_pid(namespace), signal.SIGKILL)
    wait_until_supervisor_exits(namespace)
    assert sandbox.run(Job(("echo", "hi"), LIMITS)).stdout == b"hi\n"


def test_run_raises_sandbox_error_when_supervisor_dies_during_job(sandbox):
    supervisor_pid = find_supervisor_pid(get_pid_namespace(sandbox))
    threading.Timer(0.3, os.kill, [supervisor_pid, signal.SIGKILL]).start()
    with pytest.raises(SandboxError):
        sandbox.run(Job(("sleep", "15"), LIMITS))
    assert sandbox.run(Job(("true",), LIMITS)).succeeded


@pytest.mark.parametrize("allows_processes", [False, True])
def test_run_raises_sandbox_error_when_job_is_killed_from_outside(sandbox, allows_processes):
    supervisor_pid = find_supervisor_pid(get_pid_namespace(sandbox))

    def kill_deepest_descendant():
        pid = supervisor_pid
        while children := Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            pid = int(children[0])
        os.kill(pid, signal.SIGKILL)

    threading.Timer(0.5, kill_deepest_descendant).start()
    command = ("sh", "-c", "sleep 15 && true") if allows_processes else ("sleep", "15")
    with pytest.raises(SandboxError, match="killed from outside"):
        sandbox.run(Job(command, replace(LIMITS, allows_processes=allows_processes)))


def test_run_raises_sandbox_error_when_exec_fails(sandbox):
    with pytest.raises(SandboxError, match="could not be started"):
        sandbox.run(Job(("/no/such/program",), LIMITS))
