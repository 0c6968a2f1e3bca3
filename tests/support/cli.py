"""Runs the `noj` command as a subprocess."""

import os
import subprocess
import sys
from pathlib import Path


def run_noj(*arguments, cwd=None, **environment):
    command = [Path(sys.executable).with_name("noj"), *arguments]
    environment = {**os.environ, "NOJ_SANDBOX": "bubblewrap", **environment}
    environment.pop("DJANGO_SETTINGS_MODULE", None)  # use the real settings, as a user does
    return subprocess.run(
        command, env=environment, cwd=cwd, capture_output=True, text=True, timeout=300
    )


def run_noj_checked(*arguments, **environment):
    result = run_noj(*arguments, **environment)
    assert result.returncode == 0, result.stderr
    return result
