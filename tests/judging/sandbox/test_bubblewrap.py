from pathlib import Path

from judging.sandbox import Job, Sandbox
from judging.sandbox.bubblewrap import BubblewrapLauncher
from tests.support.sandbox_processes import LIMITS


def test_launcher_masks_private_directory_below_toolchain_path(get_sandbox):
    list_job = Job(("ls", "/usr/include"), LIMITS)
    assert b"stdio.h" in get_sandbox("bubblewrap").run(list_job).stdout
    with Sandbox(BubblewrapLauncher([Path("/usr/include")])) as sandbox:
        assert sandbox.run(list_job).stdout == b""
