import os

from judging.sandbox import Job, open_sandbox
from judging.sandbox.workspace import Workspace
from tests.support.sandbox_processes import LIMITS


def test_workspace_is_readable_in_sandbox_under_strict_umask():
    previous_umask = os.umask(0o077)
    try:
        with open_sandbox("bubblewrap") as sandbox:
            assert sandbox.run(Job(None, LIMITS), {"main.py": b"print(1)"}).stdout == b"1\n"
    finally:
        os.umask(previous_umask)


def test_workspace_removes_only_abandoned_workspaces():
    live, abandoned = Workspace(None), Workspace(None)
    os.close(abandoned._lock_fd)
    Workspace(None).remove()
    assert (live.root.exists(), abandoned.root.exists()) == (True, False)
    live.remove()
