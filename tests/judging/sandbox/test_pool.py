import errno
import threading
from pathlib import Path

import pytest

from judging.sandbox import (
    LAUNCHERS,
    SHARED_DIR,
    Job,
    SandboxError,
    open_sandbox,
)
from judging.sandbox.pool import PROBE_LIMITS
from tests.support.sandbox_markers import only_bubblewrap
from tests.support.sandbox_processes import LIMITS, get_pid_namespace, wait_until_supervisor_exits


def test_run_reuses_idle_instance(sandbox):
    assert get_pid_namespace(sandbox) == get_pid_namespace(sandbox)


@pytest.mark.parametrize("name", LAUNCHERS)
def test_close_kills_running_jobs_and_stops_instances(name):
    with open_sandbox(name) as sandbox:
        namespace = get_pid_namespace(sandbox)
        threading.Timer(0.3, sandbox.close).start()
        with pytest.raises(SandboxError):
            sandbox.run(Job(("sleep", "15"), LIMITS))
    wait_until_supervisor_exits(namespace)


@only_bubblewrap
@pytest.mark.parametrize("mode", [0o700, 0o755])
def test_share_toolchain_file_copies_when_link_is_unusable(sandbox, tmp_path, monkeypatch, mode):
    def reject_link(path, target):
        raise OSError(errno.EXDEV, "Invalid cross-device link")

    if mode == 0o755:
        monkeypatch.setattr(Path, "hardlink_to", reject_link)
    (tool := tmp_path / "tool").write_text("#!/bin/sh\necho 3")
    tool.chmod(mode)
    sandbox.share_toolchain_file(tool, f"tools/{mode}")
    assert sandbox.run(Job((f"{SHARED_DIR}/tools/{mode}",), PROBE_LIMITS)).stdout == b"3\n"
    assert tool.stat().st_mode & 0o777 == mode
